"""`figures`: regions are filled from the published results, and drift is caught."""

import json

import pytest
from shootouts import WALL, timed, write_run
from tools import graybench

from graybench.errors import UserError
from graybench.report import publish
from graybench.report.figures.regions import refill


def region(name):
    return f"<!-- figures:{name} -->\n<!-- /figures -->\n"


def publish_runs(root):
    rates = {
        "walk/simd/n:30": 72,
        "limit/store_l1": 80,
        f"write/write/pipe/block/n:24{WALL}": 2,
        f"write/vmsplice_reuse/pipe/block/n:24{WALL}": 9,
    }
    rows = [each for name, rate in rates.items() for each in timed(name, rate)]
    write_run(root / "results/a box/gcc.json", rows)
    write_run(root / "results/a box/clang.json", timed("walk/xor/n:30", 9), gray_compiler="Clang")


@pytest.fixture
def root(tmp_path, monkeypatch):
    """A small repository. Charts are left empty: drawing is slow, and has its own tests."""
    monkeypatch.setattr(publish.Chart, "figure", lambda *_: publish.style.new_figure(0.1, 0.1))
    (tmp_path / "docs").mkdir()
    (tmp_path / "README.md").write_text(f"before\n{region('headline')}after\n{region('encoders')}")
    names = ("results", "writer-ranking", "ranking-walk", "ratios", "chart", "rates-walk")
    (tmp_path / "docs/all.md").write_text("".join(map(region, names)))
    (tmp_path / "gray").write_text('#!/bin/sh\necho "one_of_$2    does <this> | that"')
    (tmp_path / "gray").chmod(0o755)
    publish_runs(tmp_path)
    write_run(tmp_path / "results/local/results.json", gray_cpu_model="Unpublished")
    return tmp_path


def figures(root, *words):
    return graybench("figures", "--root", root, "--gray", root / "gray", *words)


def test_regions_are_filled_from_published_runs(root):
    assert figures(root) == 0
    readme, page = (root / "README.md").read_text(), (root / "docs/all.md").read_text()
    assert readme.startswith("before\n<!-- figures:headline -->\n\n| Job |")
    assert "| Walk every state, n=30 | simd | 18.0 G states/s | 90% |" in readme
    assert "Measured on Test CPU, 2 CPUs, AVX2, GCC 12.2.0." in readme
    assert r"| `one_of_encoders` | does \<this\> \| that |" in readme
    assert "| vmsplice_reuse (unsafe) | 9.00 |\n| write | **2.00** |" in page
    assert "| G states/s | walk, n=30 |\n| --- | ---: |\n| simd | **18.0** |" in page
    assert "| walk/simd | limit/store_l1 | 0.900x (" in page
    assert "(../results/a%20box/overview.svg)" in page
    assert (root / "results/a box/overview.svg").exists()
    assert "Unpublished" not in readme + page
    assert figures(root, "--check") == 0


@pytest.mark.parametrize(
    ("path", "old", "new", "named"),
    [
        ("README.md", "18.0 G", "19.0 G", "README.md: the region headline"),
        ("gray", "one_of", "another_of", "README.md: the region encoders"),
        ("results/a box/clang.json", "walk/xor", "walk/new", "the region ranking-walk"),
        ("results/a box/summary.md", "simd", "dfs", "results/a box/summary.md"),
    ],
)
def test_check_names_what_has_drifted_and_writes_nothing(root, capsys, path, old, new, named):
    figures(root)
    (root / path).write_text((root / path).read_text().replace(old, new))
    before = {each: each.read_bytes() for each in root.rglob("*.md")}
    assert figures(root, "--check") == 1
    assert named in capsys.readouterr().err
    assert before == {each: each.read_bytes() for each in root.rglob("*.md")}


def test_a_bad_region_is_named_and_no_page_changes(root, capsys):
    (root / "docs/bad.md").write_text("\n" + region("headlines"))
    before = (root / "README.md").read_text()
    assert figures(root) == 2
    assert "docs/bad.md, line 2: there is no region headlines" in capsys.readouterr().err
    assert (root / "README.md").read_text() == before


def test_gains_follow_what_the_family_describes(root):
    (root / "docs/gains.md").write_text(region("gains-say"))
    assert figures(root) == 0
    assert "No results are published." in (root / "docs/gains.md").read_text()

    job = {"ceiling": "", "billing": "shown"}
    family = dict.fromkeys(("name", "title", "lead", "chart"), "say") | {
        "unit": "B",
        "jobs": [
            job | {"key": "a", "title": "Plain", "rows": "say/{contestant}/n:{n}"},
            job | {"key": "b", "title": "Loud", "rows": "say/{contestant}_loud/n:{n}"},
        ],
        "contestants": [
            {"name": name, "summary": "", "tag": "", "code": code}
            for name, code in [("usual", "f(x)"), ("best", "a | `b`"), ("absent", "")]
        ],
        "curves": [],
        "ratios": [],
    }
    rates = {"usual": 1, "best": 4, "usual_loud": 2, "best_loud": 1}
    rows = [each for name, rate in rates.items() for each in timed(f"say/{name}/n:8", rate)]
    write_run(root / "results/new/gcc.json", rows, gray_families=json.dumps([family]), date="2999")
    (root / "docs/all.md").unlink()
    assert figures(root) == 0
    assert (
        "| Method | What to type | Plain | Loud |\n| --- | --- | ---: | ---: |\n"
        "| usual | `f(x)` | 1x, 4 ns | **1x, 2 ns** |\n"
        "| best | `` a \\| `b` `` | **4.00x** | 0.500x |\n\nSpeed over"
    ) in (root / "docs/gains.md").read_text()


def test_the_newest_machine_gives_the_figures_and_all_give_the_common_winners(root):
    rows = timed("walk/ruler/n:30", 40.1) + timed("walk/simd/n:30", 40)
    write_run(root / "results/newer/gcc.json", rows, date="2999-01-01")
    (root / "results/a box/clang.json").unlink()
    (root / "docs/all.md").write_text(region("answer-walk") + region("common-winners"))
    assert figures(root) == 0
    page = (root / "docs/all.md").read_text()
    assert "**Use ruler or simd, which tie.** Of those, ruler reaches 10.0 G states/s" in page
    assert "18.0" not in page + (root / "README.md").read_text()
    assert "| On newer | On a box |" in page
    assert "| Walk every state | simd | ruler, simd | simd |" in page


def test_results_that_name_a_host_are_refused(root, capsys):
    write_run(root / "results/a box/gcc.json", host_name="mine")
    assert figures(root, "--check") == 2
    assert "gcc.json holds host_name" in capsys.readouterr().err


@pytest.mark.parametrize(
    "text",
    [
        "<!-- figures:a -->\n\nA\n\n<!-- /figures -->",
        "\ufeff<!-- figures:a -->\r\n\r\nA\r\n\r\n<!-- /figures -->\r\n",
        "`<!-- figures:b -->`\n<!--Figures: A--> \n\nA\n\n<!--/figures-->\nend\n",
    ],
)
def test_markers_are_read_as_people_type_them(text):
    assert refill(text, "page", str.upper) == (text, [])
    assert refill(text.replace("\nA", "\nold"), "page", str.upper) == (text, ["a"])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("<!-- figures:a -->\n", "line 1: the region a lacks"),
        ("<!-- figures:a -->\nprose\n" + region("b"), "line 1: the region a lacks"),
        ("\n<!-- /figures -->\n", "line 2: no region is open"),
        ("<!-- figures:a --> x <!-- /figures -->", "on a line of its own"),
    ],
)
def test_broken_markers_are_refused(text, cause):
    with pytest.raises(UserError, match=cause):
        refill(text, "page", str.upper)
