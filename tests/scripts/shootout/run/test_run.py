"""`run`: what it selects, what it keeps, and what a failure leaves."""

import errno
import json
import os
import re
import select
import signal
import subprocess
import sys
import tempfile
from pathlib import Path
from unittest.mock import Mock

import pytest
from documents import document, row
from shootouts import timed
from tools import graybench

from graybench.commands import run as run_command
from graybench.report import publish
from graybench.results.loader import load
from graybench.shootout.run.bench import Bench
from graybench.shootout.run.record import publishable
from graybench.shootout.run.selection import FULL, QUICK, choose
from graybench.system import programs

SCRIPTS = Path(__file__).parents[4] / "scripts"


@pytest.fixture(scope="module")
def description(bench_gray, tmp_path_factory):
    return Bench(bench_gray.path, tmp_path_factory.mktemp("scratch")).describe()


def chosen(description, plan, pattern):
    return [spec.short_name for spec in choose(description, plan, re.compile(pattern))]


def fake_bench(folder, real, when_run):
    """It describes the real program's rows."""
    path = folder / "bench_gray"
    path.write_text(f'#!/bin/sh\ncase "$*" in *describe*) exec "{real}" "$@";; esac\n{when_run}')
    path.chmod(0o755)
    return path


@pytest.fixture
def earlier(tmp_path):
    """An output folder, whose results must come through the test untouched and alone."""
    out = tmp_path / "out"
    out.mkdir()
    (out / "results.json").write_text("earlier")
    yield out
    assert {path.name: path.read_text() for path in out.iterdir()} == {"results.json": "earlier"}


@pytest.mark.parametrize("plan", [FULL, QUICK], ids=lambda plan: plan.name)
def test_a_plan_takes_every_contestant_and_the_ceilings_of_its_jobs(description, plan):
    names = chosen(description, plan, "")
    listed = [spec.short_name for spec in description.specs if spec.listed]
    contestants = [
        {
            (entry.family.name, entry.contestant)
            for entry in map(description.catalogue.entry, each)
            if entry
        }
        for each in (names, listed)
    ]
    assert contestants[0] == contestants[1]
    entries = filter(None, map(description.catalogue.entry, names))
    ceilings = {entry.job.ceiling_at(entry.n) for entry in entries}
    assert ceilings - {""} <= set(names)


def test_every_row_is_in_a_job_or_is_a_ceiling_and_has_a_description(description):
    catalogue = description.catalogue
    jobs = [job for family in catalogue.families for job in family.jobs]
    limits = {job.ceiling_at(n) for job in jobs for n in range(33)}
    limits.add("limit/store_ram")  # No job uses it now, but its name must keep working.
    for spec in description.specs:
        if entry := catalogue.entry(spec.short_name):
            assert entry.contestant.summary, spec.name
        elif spec.listed:
            assert spec.short_name in limits


@pytest.mark.parametrize(
    ("plan", "pattern", "expected"),
    [
        (FULL, "^walk/xor/n:(8|30)", ["walk/xor/n:8", "walk/xor/n:30", "limit/store_l1"]),
        (QUICK, "^walk/xor/n:(8|30)", ["walk/xor/n:8", "limit/store_l1"]),
        (QUICK, "^walk/xor/.*30", ["walk/xor/n:30", "limit/store_l1"]),
        (FULL, "^emit/xor/pipe/n:20$", ["emit/xor/pipe/n:20", "limit/pipe"]),
        (FULL, "^table/xor/n:30", ["table/xor/n:30", "limit/store_ram/n:30"]),
        (QUICK, "^table/xor/", ["table/xor/n:26", "limit/store_ram/n:26"]),
        (FULL, "^print/puts/pipe", ["print/puts/pipe/n:18", "limit/pipe_default"]),
        (QUICK, "-^[^s]|subset|/(p|o)", ["search/symmetry/n:4"]),
    ],
)
def test_a_filter_brings_its_ceilings(description, plan, pattern, expected):
    assert chosen(description, plan, pattern) == expected


def test_a_real_run_is_kept_drawn_and_ranked(bench_gray, tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("BENCHMARK_FORMAT", "nonsense")
    out = tmp_path / "a b"
    rows = "^walk/(xor|ruler)/n:8|^write/write/pipe/line"
    words = ["--bench", bench_gray.path, "--out", out, "--name", "gcc", "--no-install"]
    assert graybench("run", "--quick", "--filter", rows, *words) == 0
    results = load(out / "gcc.json")
    assert [each.name for each in results.measured if len(each.samples) >= 5] == [
        "walk/xor/n:8",
        "walk/ruler/n:8",
        "write/write/pipe/line/n:16",
        "limit/store_l1",
        "limit/pipe",
    ]
    xor = results.find("walk/xor/n:8").samples[0]
    assert xor.counters["items_per_second"] * xor.cpu_time == pytest.approx(256, rel=1e-4)
    assert results.find("limit/pipe").label.startswith("by ")
    written = results.find("write/write/pipe/line/n:16")
    kib = int(re.search(r"buffer=(\d+)", written.label)[1]) // 1024
    assert f"write ({kib} KiB)" in (out / "summary.md").read_text()
    assert not written.undisturbed
    stored = (out / "gcc.json").read_text()
    assert not any(str(private) in stored for private in (tmp_path, bench_gray.path, "host_name"))
    assert {path.suffix for path in out.iterdir()} == {".json", ".html", ".md", ".svg", ".png"}
    assert re.search(r"Walk every state, n=8. Use (xor|ruler)", capsys.readouterr().out)
    for job in json.loads((out / "ranking.json").read_text())["jobs"]:
        (control,) = [each for each in job["rows"] if each["control"]]
        assert control["twin"] in [each["name"] for each in job["rows"]]
        assert job["resolution"] >= 0


def test_a_quick_filter_may_ask_for_another_small_size(bench_gray, tmp_path):
    words = ["--quick", "--filter", "^subset_sum/xor/n:8$", "--bench", bench_gray.path]
    assert graybench("run", *words, "--out", tmp_path) == 0
    assert list(load(tmp_path / "results.json").benchmarks) == [
        "subset_sum/xor/n:8",
        "limit/subset_sum/n:8",
    ]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--filter", "nothing"], "no row matches 'nothing'"),
        (["--filter", "^write/mmap/pipe"], "no row matches"),
        (["--scratch", "/no/such"], "/no/such is not a folder"),
        (["--out", "/dev/null/x"], "cannot write in the folder /dev/null/x"),
        (["--bench", "/no/such"], "cannot run /no/such"),
        (["--bench", "/bin/true"], "is it bench_gray?"),
    ],
)
def test_a_run_that_cannot_start_says_why(bench_gray, earlier, capsys, words, cause):
    assert graybench("run", "--bench", bench_gray.path, "--out", earlier, *words) == 2
    assert cause in capsys.readouterr().err


def test_a_wrong_row_fails_the_run(bench_gray, tmp_path, earlier, capsys):
    bench = fake_bench(
        tmp_path, bench_gray.path, "echo 'bench_gray: walk/a/n:4 failed: wrong' >&2; exit 2"
    )
    assert graybench("run", "--bench", bench, "--out", earlier) == 2
    assert "walk/a/n:4 failed: wrong" in capsys.readouterr().err


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_an_interrupted_run_stops_its_child(bench_gray, tmp_path, earlier, number):
    os.mkfifo(tmp_path / "started")
    with_a_child = f"(echo; exec sleep 100) >'{tmp_path}/started' & wait"
    bench = fake_bench(tmp_path, bench_gray.path, with_a_child)
    command = [sys.executable, "-m", "graybench", "run", "--bench", bench, "--out", earlier]
    command += ["--filter", "^walk/xor/n:4$"]
    # A shell ignores SIGINT in what it starts in the background, and Python keeps to that.
    with (
        subprocess.Popen(
            command, cwd=SCRIPTS, preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)
        ) as run,
        (tmp_path / "started").open() as started,
    ):
        started.readline()
        run.send_signal(number)
        assert run.wait(60) == 128 + number
        assert select.select([started], [], [], 60)[0]  # The end comes once no writer is left.
        assert started.read() == ""


@pytest.fixture
def measured(bench_gray, earlier, tmp_path, monkeypatch):
    """Runs into the folder of earlier results, with made-up measurements."""
    monkeypatch.setattr(run_command, "measure", lambda *_, **__: {})
    monkeypatch.setattr(run_command, "document", lambda *_: document(timed("search/a/n:4", 1)))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    return lambda: graybench("run", "--bench", bench_gray.path, "--out", earlier)


def test_a_run_that_is_interrupted_while_drawing_changes_nothing(measured, monkeypatch):
    monkeypatch.setattr(publish.page, "render", Mock(side_effect=KeyboardInterrupt))
    assert measured() == 130


def test_a_disk_that_fills_midway_changes_nothing_and_loses_no_measurement(
    measured, monkeypatch, capsys
):
    full = OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    monkeypatch.setattr(os, "fsync", Mock(side_effect=[None, None, None, full, None]))
    assert measured() == 2
    message = capsys.readouterr().err
    assert re.search(r"cannot write \S+/out/report.html: No space left on device", message)
    assert load(re.search(r"measurements are in (\S+);", message)[1]).find("search/a/n:4")


def test_an_installed_package_finds_the_program_or_says_so(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(programs, "checkout", lambda: None)
    monkeypatch.setattr(sys, "executable", str(tmp_path / "bin" / "python"))
    monkeypatch.setattr(sys, "argv", [str(tmp_path / "bin" / "graybench")])
    monkeypatch.setenv("PATH", str(tmp_path / "empty"))
    monkeypatch.chdir(tmp_path)
    assert graybench("run") == 2
    assert "bench_gray is not on PATH" in capsys.readouterr().err
    for folder in (tmp_path / "bin", tmp_path / "empty"):
        folder.mkdir()
        bench = fake_bench(folder, "", "")
        assert programs.provide(["bench_gray"]) == bench


def test_stored_results_lose_paths_and_keep_counts():
    context = {
        "host_name": "mine",
        "executable": "/home/me/bench_gray",
        "gray_flags": '-O3 -I/home/me/x -isystem "/home/me/a b" -fmap=/home/me=. -Wall',
        "unavailable: a": "/home/me/scratch is full, and /dev/null is no file",
    }
    rows = [row("a", 1.23456789, nodes=123456789.0)]
    stored = publishable(document(rows, **context), "full", Path("/home/me/scratch"))
    assert json.loads(stored) == document(
        [row("a", 1.23457, nodes=123456789)],
        gray_flags="-O3 -I<path> -isystem <path> -fmap=<path> -Wall",
        gray_selection="full",
        **{"unavailable: a": "<scratch> is full, and /dev/null is no file"},
    )
