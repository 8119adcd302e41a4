"""What `plot` writes, for the shoot-out and for other projects' results."""

import html
import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from documents import OTHER_PROJECTS, document, row, write
from matplotlib.text import Text
from shootouts import WALL, every_family, run_of, timed, write_run
from tools import graybench

from graybench.report import publish
from graybench.report.charts import curves, generic, style, threads
from graybench.report.charts.colours import Palette
from graybench.report.charts.panels import lone_figure
from graybench.results.loader import load, parse
from graybench.shootout.ranking.jobs import contests
from graybench.shootout.ranking.runs import runs_of

pytestmark = pytest.mark.xdist_group("plot")  # so that the module's report is drawn once

CHARTS = "overview ranking encoders writers emit subset_sum search walk widths buffers threads"
HOSTILE = "<script>alert(1)</script>|$\\frac$\"'*[a](b)"


@pytest.fixture(scope="module")
def drawn(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plot")
    absent = {f"unavailable: write/io_uring/pipe/block/n:24{WALL}": "the kernel refuses it"}
    gcc = write_run(folder / "gcc.json", host_name="secret-host", **absent)
    clang = write_run(folder / "clang.json", every_family(0.5), gray_compiler="Clang 14.0.6")
    assert graybench("plot", gcc, clang, "--out", folder / "out") == 0
    return folder / "out"


def texts(svg):
    return [node.text for node in ElementTree.parse(svg).iter("{http://www.w3.org/2000/svg}text")]


@pytest.mark.parametrize("stem", CHARTS.split())
def test_every_chart_names_the_machine_and_the_spread(drawn, stem):
    assert (drawn / f"{stem}.png").read_bytes().startswith(b"\x89PNG")
    words = " ".join(texts(drawn / f"{stem}.svg"))
    assert "Test CPU" in words
    assert "95% interval of 7 repetitions" in words


def test_a_new_contestant_is_drawn_for_each_run(drawn):
    ranking = texts(drawn / "ranking.svg")
    assert "newcomer" in ranking
    assert "5.00 G states/s (25%)  GCC 12.2.0" in ranking
    assert "2.50 G states/s (25%)  Clang 14.0.6, 2.00x slower" in ranking
    assert texts(drawn / "walk.svg").count("newcomer") == 2


def test_no_title_is_cut_off_when_it_names_one_of_two_compilers():
    names = [f"write/write/null/block/n:22/buf:{size}{WALL}" for size in (4096, 65536)]
    rows = [each for name in names for each in timed(name, 9)]
    files = [parse(document(rows, gray_compiler=cc), cc) for cc in ("GNU 12.2.0", "Clang 14.0.6")]
    runs = runs_of(files)
    (chart,) = curves.charts(runs, Palette(runs))
    titles = {panel.title for panel in chart.panels}
    overhangs = []
    for figure in [chart.figure(""), *map(lone_figure, chart.panels)]:
        figure.draw_without_rendering()
        drawn = [t for t in figure.findobj(Text) if t.get_text().replace("\n", " ") in titles]
        overhangs += [each.get_window_extent().x1 - figure.bbox.x1 for each in drawn]
    assert len(overhangs) == 4
    assert max(overhangs) <= 0


def test_the_summary_has_winners_ties_and_absences(drawn):
    summary = (drawn / "summary.md").read_text()
    assert "| Walk every state, n=30 | simd | 18.0 G states/s (17.9 to 18.1) | 90% (" in summary
    assert "| Write blocks to a pipe, n=24 | vmsplice | 6.00 GB/s" in summary
    assert "| Write blocks to a file, n=24 | tie: write, stdio |" in summary
    assert "| write/io_uring/pipe/block/n:24 | the kernel refuses it (GCC 12.2.0) |" in summary
    assert "90,677 nodes" in summary
    assert "## The answers\n\n- Walk every state, n=30. **Use simd.** It reaches 18.0 G" in summary


def test_the_page_needs_nothing_else_and_names_nothing_private(drawn):
    page = (drawn / "report.html").read_text()
    addresses = re.findall(r'(?:src|href)="([^"]*)"', page)
    assert all(address.startswith(("data:", "#")) for address in addresses)
    assert all(f'id="{address[1:]}"' in page for address in addresses if address[0] == "#")
    assert not re.search(r"url\(|@import|https?:", page)
    for path in drawn.iterdir():
        assert not re.search(b"secret-host|" + re.escape(bytes(drawn.parent)), path.read_bytes())


def test_ranking_json_has_every_row_of_the_first_run_in_order(drawn):
    ranking = json.loads((drawn / "ranking.json").read_text())
    jobs = {job["key"]: job for job in ranking["jobs"]}
    assert ranking["format_version"] == 1
    assert jobs["walk"]["ceiling"] == "limit/store_l1"
    assert [
        (row["name"], row["rate"], row["relative"], row["share"], row["place"])
        for row in jobs["walk"]["rows"]
    ] == [
        ("walk/simd/n:30", 18e9, 1, 0.9, 1),
        ("walk/xor_autovec/n:30", 15e9, 0.833333, 0.75, 2),
        ("walk/newcomer/n:30", 5e9, 0.277778, 0.25, 3),
    ]
    assert (jobs["subset_sum"]["ceiling"], jobs["subset_sum"]["rows"][0]["share"]) == (None, None)
    (unsafe,) = jobs["write-pipe-block"]["unplaced"]
    assert (unsafe["place"], unsafe["relative"]) == (None, 1.83333)
    names = [row["name"] for job in jobs.values() for row in job["rows"] + job["unplaced"]]
    every = {each["name"].removesuffix(WALL) for each in every_family()}
    assert sorted(names) == sorted(name for name in every if not name.startswith("limit/"))


def test_a_result_called_ranking_is_not_overwritten(tmp_path, capsys):
    path = write_run(tmp_path / "ranking.json")
    before = path.read_text()
    assert graybench("plot", path, "--out", tmp_path) == 2
    assert "would overwrite" in capsys.readouterr().err
    assert path.read_text() == before


def test_a_ranking_among_the_results_is_passed_over(drawn, tmp_path, capsys):
    results, ranking = write_run(tmp_path / "a.json", timed("walk/xor/n:30", 9)), "ranking.json"
    assert graybench("plot", drawn / ranking, results, "--out", tmp_path) == 0
    assert "ranking.json: passed over" in capsys.readouterr().err
    assert graybench("plot", drawn / ranking, "--out", tmp_path) == 2
    assert "draw the results.json beside it" in capsys.readouterr().err


def new_family(**changes):
    job = {"key": "knit", "title": "Knit a <scarf>", "rows": "knit/{contestant}/n:{n}"}
    job |= {"ceiling": "limit/wool", "billing": "headline", "n": 0, "threads": 1}
    curve = {"file": "lengths", "title": "By length", "kind": "rate_by_size", "axis": "n"}
    described = {"purl": "goes <back>", "limit/wool": "all the wool"}
    family = {"name": "knit", "title": "Knitting", "lead": "Two needles.", "unit": "stitches"}
    family |= {
        "chart": "knit",
        "jobs": [job],
        "contestants": [{"name": k, "summary": v, "tag": ""} for k, v in described.items()],
        "curves": [curve | {"jobs": ["knit"]}],
        "ratios": [{"top": "knit/purl", "bottom": "knit/plain", "also_at_worst": False}],
    }
    return json.dumps([family | changes])


def test_a_family_that_describes_itself_needs_nothing_here(tmp_path):
    rates = {"knit/purl/n:4": 4, "knit/purl/n:8": 8, "knit/plain/n:8": 2, "limit/wool": 16}
    rows = [each for name, rate in rates.items() for each in timed(name, rate)]
    path = write_run(tmp_path / "r.json", rows, gray_families=new_family())
    assert graybench("plot", path, "--out", tmp_path) == 0
    summary = (tmp_path / "summary.md").read_text()
    assert r"| Knit a \<scarf\>, n=8 | purl | 2.00 G stitches/s (1.99 to 2.01) | 50% |" in summary
    assert "| knit/purl | knit/plain | 4.00x" in summary
    assert sorted(each.stem for each in tmp_path.glob("*.svg")) == ["knit", "lengths"]
    assert "<dd>goes &lt;back&gt;</dd>" in (tmp_path / "report.html").read_text()


@pytest.mark.parametrize("text", ["[", "[1]", new_family(chart="../x"), new_family(jobs=[{}])])
def test_a_damaged_description_is_refused(tmp_path, capsys, text):
    path = write_run(tmp_path / "r.json", gray_families=text)
    assert graybench("plot", path, "--out", tmp_path / "out") == 2
    assert "r.json: gray_families is damaged" in capsys.readouterr().err


def test_a_result_file_of_the_first_release_is_ranked_as_it_was():
    runs = runs_of([load(Path(__file__).with_name("release-1.0.json"))])
    assert not runs[0].others
    summary = publish.summary(runs)
    assert "| Walk every state, n=30 | simd | 23.2 G states/s" in summary
    assert re.search(r"every core, n=30, 2 threads \| simd \| 37.3 G states/s .*\| 80% ", summary)
    assert re.search(r"pipe, n=24 \| vmsplice \| 9.80 GB/s .*\| 68% ", summary)
    assert "medians of whole repetitions" in summary


def test_many_thread_counts_become_lines():
    run = run_of(*(timed(f"parallel/simd/n:30/omp:{t}{WALL}", 9 * t**0.5) for t in (1, 4, 16)))
    (chart,) = threads.charts([run], Palette([run]))
    (line,) = chart.panels[0].lines
    assert {x: y.value for x, y in line.points.items()} == pytest.approx({1: 1, 4: 2, 16: 4})
    assert b"ideal" in style.render(chart.figure(""), "svg")


def test_other_rows_are_drawn_over_the_argument_that_varies():
    long = "a_long_name_that_every_row_of_this_family_begins_with/"
    rows = [
        row(f"copy/{n}/d{k}/min_time:0.1/real_time", n) for n in (1, 2, 4, 8) for k in (0, 1, 2)
    ]
    rows += [row(f"{long}{kind}/{'x' * 30}") for kind in ("this", "that")]
    scaling, bars = generic.charts([run_of(rows)])
    lines = {line.label: sorted(line.points) for line in scaling.panels[0].lines}
    assert lines == {f"copy/N/d{k}": [1, 2, 4, 8] for k in (0, 1, 2)}
    assert [label[:4] for label, _ in bars.panels[0].groups] == ["this", "that"]


def test_names_stay_text(tmp_path, capsys):
    rows = [row(HOSTILE), row("\x1b[2Jwipe"), *(row(f"_size<$a$>/{n}", n + 1) for n in (0, 2, 4))]
    rows.append(row("broken", 0, error_occurred=True, error_message=HOSTILE))
    path = write(tmp_path / "r.json", rows, gray_cpu_model=HOSTILE)
    assert graybench("plot", path, "--out", tmp_path) == 0
    assert "\x1b" not in capsys.readouterr().out
    assert HOSTILE in texts(tmp_path / "times-1.svg")
    assert "_size<$a$>/N" in texts(tmp_path / "scaling-1.svg")
    assert "broken" not in texts(tmp_path / "times-1.svg")
    page = (tmp_path / "report.html").read_text()
    assert "<script>alert" not in page
    assert HOSTILE in html.unescape(page)
    summary = (tmp_path / "summary.md").read_text()
    assert r"\<script\>alert(1)\</script\>\|\$" in summary
    assert "<script" not in summary.replace(r"\<", "")


def test_charts_of_an_earlier_run_go_and_other_files_stay(tmp_path):
    (tmp_path / "mine.svg").write_text("mine")
    for name in ("subset_sum/a/n:4", "search/a/n:4"):
        path = write_run(tmp_path / "r.json", timed(name, 1))
        assert graybench("plot", path, "--out", tmp_path) == 0
    assert sorted(path.name for path in tmp_path.glob("*.svg")) == ["mine.svg", "search.svg"]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([], "no benchmark in it has a time"),
        ([row("a", 0, error_occurred=True, error_message="no disk")], "a: no disk"),
        ([{"name": "a"}], "has no real_time"),
    ],
)
def test_a_bad_file_is_named_and_nothing_is_written(tmp_path, capsys, rows, cause):
    good, bad = write_run(tmp_path / "good.json"), write(tmp_path / "bad.json", rows)
    assert graybench("plot", good, bad, "--out", tmp_path / "out") == 2
    assert re.search(f"bad.json: .*{cause}", capsys.readouterr().err)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("kind", OTHER_PROJECTS)
def test_other_projects_results_get_a_chart_and_every_row(tmp_path, kind):
    runs = runs_of([load(write(tmp_path / "r.json", OTHER_PROJECTS[kind]))])
    first, *_ = publish.charts(runs, contests(runs))
    assert b"real time per iteration" in style.render(first.figure(""), "svg")
    summary = publish.summary(runs).replace("\\", "")
    assert all(f"| {each.full_name} |" in summary for each in runs[0].results.measured)
    assert "Winner" not in summary
