"""`run --workload`: a user's own loop, from anywhere."""

import json
import re
from pathlib import Path

import pytest
from tools import graybench

# Each test writes own_workload.hpp in the build folder, so two must never run at once.
pytestmark = pytest.mark.xdist_group("workload")

ROOT = Path(__file__).parents[4]


@pytest.fixture(scope="module")
def knapsack():
    """The manual's example."""
    blocks = re.findall(r"```cpp\n(.*?)```", (ROOT / "docs" / "loops.md").read_text(), re.DOTALL)
    return next(block for block in blocks if "GRAY_WORKLOAD" in block)


@pytest.fixture
def run(tmp_path, build_dir, own_file):
    def run(name, source):
        words = ["--quick", "--filter", "/n:12", "--build", build_dir, "--out", tmp_path / "out"]
        return graybench("run", "--workload", own_file(name, source), *words)

    return run


def test_the_manuals_example_is_short(knapsack):
    assert len(knapsack.splitlines()) < 40


def test_a_renamed_copy_is_ranked_by_every_method(run, tmp_path):
    source = (ROOT / "strategies" / "workloads" / "qubo.cpp").read_text()
    assert run("max cut.cpp", "\ufeff" + source.replace("\n", "\r\n")) == 0
    (job,) = json.loads((tmp_path / "out" / "ranking.json").read_text())["jobs"]
    names = {row["name"] for row in job["rows"] if not row["control"]}
    assert {f"max_cut/{method}/n:12" for method in ("reflect", "dfs", "simd", "openmp")} < names
    assert len(names) == 11
    assert "Minimise a quadratic form" in (tmp_path / "out" / "report.html").read_text()


def test_the_manuals_example_is_right(run, knapsack):
    assert run("knapsack.cpp", knapsack) == 0


def test_a_wrong_flip_gives_the_mismatch(run, knapsack, tmp_path, capsys):
    assert run("wrong.cpp", knapsack.replace("on ? ", "!on ? ")) == 2
    assert re.search(r"wrong result at n=\d+: it gives .* and the oracle", capsys.readouterr().err)
    assert not list((tmp_path / "out").iterdir())


def test_a_slip_gives_the_compilers_message(run, knapsack, capsys):
    """This slip stops the compiler at once, which saves seconds: ccache keeps no failures."""
    assert run("slip.cpp", knapsack.replace("methods.hpp", "mehtods.hpp")) == 2
    assert re.search(r"slip.cpp:\d+:\d+: fatal error: .*mehtods", capsys.readouterr().err)


def test_a_missing_file_is_named(tmp_path, capsys):
    assert graybench("run", "--workload", tmp_path / "none.cpp", "--out", tmp_path) == 2
    assert "none.cpp is not a file" in capsys.readouterr().err
