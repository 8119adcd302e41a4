"""Strategies are vectorised as their build lines say, by the evidence of their machine code."""

import platform
import re
import subprocess
from pathlib import Path

import pytest

LIST = (Path(__file__).parents[3] / "strategies/contestants.cmake").read_text()
SCALAR = re.findall(r"^gray_strategy\((\w+)\)", LIST, re.MULTILINE)
# Integer arithmetic on lanes, for x86 and for Arm. Zeroing or copying through a vector is not.
VECTOR_ARITHMETIC = re.compile(
    r"\bv?p(add|sub|srl|sll)[wdq]\s"
    r"|\bv?(pxor[dq]?|por|xorps|orps)\s++(?!(%[xyz]mm\d+),\3(,\3)?$)"
    r"|\b(add|ushr|shl|eor)\s+v\d+\.",
    re.MULTILINE,
)


def vector_instructions(build_dir, name):
    (code,) = build_dir.glob(f"strategies/**/walks/{name}.cpp.o")
    listing = subprocess.check_output(["objdump", "-d", "--no-show-raw-insn", code], text=True)
    return [match.group() for match in VECTOR_ARITHMETIC.finditer(listing)]


@pytest.fixture(autouse=True)
def optimised_builds_only(build_dir, sanitized):
    if (
        sanitized
        or "CMAKE_BUILD_TYPE:STRING=Release" not in (build_dir / "CMakeCache.txt").read_text()
    ):
        pytest.skip("only a Release build is vectorised at all")


def test_the_control_is_vectorised(build_dir):
    assert {"reflect", "xor", "ruler", "dfs", "loopless"} <= set(SCALAR)
    assert vector_instructions(build_dir, "xor_autovec")


@pytest.mark.parametrize("name", SCALAR)
def test_a_scalar_strategy_is_not(build_dir, name):
    assert vector_instructions(build_dir, name) == []


def test_a_plain_vectorised_file_gets_every_instruction_set(build_dir):
    """textbook_xor_native is built as a line with VECTORISED builds a file without Highway."""
    (code,) = build_dir.glob("bench/**/textbook_xor_native_for_each_isa.cpp.o")
    listing = subprocess.check_output(["objdump", "-dC", "--no-show-raw-insn", code], text=True)
    widths = {"baseline": "xmm", "avx2": "ymm", "avx512": "zmm"}
    if platform.machine() != "x86_64":
        widths = {"baseline": r"v\d+\.4s"}
    for isa, registers in widths.items():
        own = [each for each in listing.split("\n\n") if re.match(f".*<for_{isa}::", each)]
        assert re.search(registers, "".join(own))
    shared = [each for each in listing.split("\n\n") if not re.match(".*<for_avx", each)]
    assert not re.search("%[yz]mm", "".join(shared))
