"""The headers that say they stand alone compile when pasted into a program, without a warning."""

import subprocess
from pathlib import Path

import pytest

HEADERS = Path(__file__).parents[2] / "strategies" / "include" / "gray"


@pytest.mark.parametrize(
    ("header", "call"),
    [
        ("core.hpp", "gray::for_each_flip(4, [](int) {})"),
        ("subsets.hpp", "gray::for_each_swap(4, 2, [](int, int) {})"),
    ],
)
def test_a_pasted_header_compiles(compiler, tmp_path, header, call):
    program = tmp_path / "main.cpp"
    program.write_text(f"{(HEADERS / header).read_text()}\nint main() {{ {call}; }}\n")
    flags = ["-std=c++20", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-fsyntax-only"]
    result = subprocess.run([compiler, *flags, program], capture_output=True, check=False)
    assert result.returncode == 0, result.stderr.decode()
