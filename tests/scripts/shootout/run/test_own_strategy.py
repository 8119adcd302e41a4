"""`run --strategy`, and what becomes of a contestant that is wrong."""

import json
import re
from pathlib import Path

import pytest
from tools import graybench

from graybench.results.loader import load
from graybench.system import programs

MANUAL = (Path(__file__).parents[4] / "docs" / "strategies.md").read_text()


def ranked(out):
    jobs = json.loads((out / "ranking.json").read_text())["jobs"]
    return {row["name"] for job in jobs for row in job["rows"] if not row["control"]}


@pytest.mark.xdist_group("workload")  # A test that builds must not run beside another that does.
def test_the_manuals_strategy_is_ranked_or_else_named_and_left_out(
    build_dir, tmp_path, monkeypatch, capsys
):
    """One file serves for every case, since compiling it takes seconds."""
    (source,) = re.findall(r"```cpp\n(.*?)```", MANUAL, re.DOTALL)
    faults = """
        const std::string fault = std::getenv("FAULT");
        if (fault == "crash") std::abort();
        if (fault == "wrong") return;"""
    source = source.replace("std::span<State> block) {", "std::span<State> block) {" + faults)
    source = "#include <cstdlib>\n#include <string>\n" + source
    # A copy of one of the suite's own files has a symbol that the suite uses already.
    source = source.replace("batches_strategy", "xor_strategy")
    path, out = tmp_path / "my walk.cpp", tmp_path / "out"
    path.write_bytes(("\ufeff" + source.replace("\n", "\r\n")).encode())

    def run(fault, *words, n="8"):
        monkeypatch.setenv("FAULT", fault)
        rows = f"^walk/(my_walk|xor)/n:({n})$"
        return graybench(
            "run", "--quick", "--strategy", path, "--out", out, "--filter", rows, *words
        )

    # The example has a separate loop for a walk of fewer than 64 states.
    assert run("", "--build", build_dir, n="4|8") == 0
    assert ranked(out) == {f"walk/{name}/n:{n}" for name in ("my_walk", "xor") for n in (4, 8)}
    monkeypatch.setattr(programs, "provide_own", lambda *_: build_dir / "bench_strategy")
    for fault, cause in {"wrong": "wrong result", "crash": "it crashed"}.items():
        assert run(fault) == 2
        assert f"what was wrong: walk/my_walk/n:8 failed: {cause}" in capsys.readouterr().err
        assert ranked(out) == {"walk/xor/n:8"}
        assert f"walk/my_walk/n:8 failed: {cause}" in (out / "report.html").read_text()


def test_every_wrong_contestant_is_left_out_at_every_size(bench_wrong, tmp_path):
    """`swapped` is right up to n=15, and `flaky` fails only once it is being timed."""
    rows = "^walk/(right|swapped|flaky)/n:(12|16)$"
    words = ["--quick", "--bench", bench_wrong.path, "--out", tmp_path, "--filter", rows]
    assert graybench("run", *words) == 2
    results = load(tmp_path / "results.json")
    measured = [row.name for row in results.measured]
    assert measured == ["walk/right/n:12", "walk/right/n:16", "limit/store_l1"]
    assert "rank 40000" in results.benchmarks["walk/swapped/n:12"].error


def test_nothing_is_written_if_no_contestant_is_right(bench_wrong, tmp_path, capsys):
    words = ["--bench", bench_wrong.path, "--out", tmp_path, "--filter", "^walk/swapped/n:16$"]
    assert graybench("run", "--quick", *words) == 2
    assert "nothing was written" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("text", "words", "cause"),
    [
        ("int main() {}", [], "defines 0 strategies"),
        ("const Strategy a{};\nconst gray::Strategy b = {};", [], "defines 2 strategies"),
        ("", ["--record", "9"], "--strategy ranks strategies"),
        ("", ["--bench", "bench_gray"], "cannot go with --bench"),
    ],
)
def test_bad_usage_is_refused(tmp_path, capsys, text, words, cause):
    (tmp_path / "mine.cpp").write_text(text)
    assert graybench("run", "--strategy", tmp_path / "mine.cpp", "--out", tmp_path, *words) == 2
    assert cause in capsys.readouterr().err
