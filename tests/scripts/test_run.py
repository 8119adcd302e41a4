"""`run`: what it selects, what it keeps, and what a failure leaves."""

import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from documents import aggregate, document, row
from tools import graybench

from graybench.loader import load
from graybench.results import short_name
from graybench.run import programs
from graybench.run.measure import Progress
from graybench.run.record import publishable
from graybench.run.selection import FULL, QUICK, choose

EVERYTHING = re.compile("")
SCRIPTS = Path(__file__).parents[2] / "scripts"


def offered(bench_gray, plan):
    sizes = [f"--gray_n={','.join(map(str, plan.sizes))}"] if plan.sizes else []
    listing = bench_gray("--benchmark_list_tests", *sizes)
    unavailable = re.findall(r"^unavailable: (\S+): ", listing.stderr.decode(), re.MULTILINE)
    return listing.stdout.decode().split() + unavailable


def fake_bench(folder, when_run):
    path = folder / "bench_gray"
    path.write_text(
        f'#!/bin/sh\ncase "$*" in *list_tests*) echo walk/a/n:4; exit;; esac\n{when_run}'
    )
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
def test_a_plan_takes_every_contestant_of_every_family(bench_gray, plan):
    names = offered(bench_gray, plan)
    chosen = choose(names, plan, EVERYTHING)
    assert {tuple(n.split("/")[:2]) for n in chosen} == {tuple(n.split("/")[:2]) for n in names}
    for pattern in plan.rows:
        assert any(re.fullmatch(pattern, short_name(name)) for name in chosen), pattern


def test_the_full_plan_takes_newcomers_to_30():
    names = ["walk/new/n:30", "table/new/n:30", "parallel/new/n:30/omp:8", "walk/dfs/n:30"]
    assert choose(names, FULL, EVERYTHING) == names


@pytest.mark.parametrize(
    ("plan", "pattern", "expected"),
    [
        (FULL, "^walk", ["walk/a/n:8", "walk/a/n:30", "limit/store_l1"]),
        (QUICK, "^walk", ["walk/a/n:8", "limit/store_l1"]),
        (QUICK, "walk.*30", ["walk/a/n:30", "limit/store_l1"]),
        (FULL, "n:20$", ["emit/a/pipe/n:20/real_time", "limit/pipe/real_time"]),
    ],
)
def test_a_filter_brings_its_ceilings(plan, pattern, expected):
    names = ["walk/a/n:8", "walk/a/n:30", "emit/a/pipe/n:20/real_time"]
    names += ["limit/store_l1", "limit/store_ram", "limit/pipe/real_time"]
    assert choose(names, plan, re.compile(pattern)) == expected


def test_a_real_run_is_kept_drawn_and_ranked(bench_gray, tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("BENCHMARK_REPORT_AGGREGATES_ONLY", "true")
    out = tmp_path / "a b"
    rows = "^walk/(xor|ruler)/n:8"
    words = ["--bench", bench_gray.path, "--out", out, "--name", "gcc", "--no-install"]
    assert graybench("run", "--quick", "--filter", rows, *words) == 0
    results = load(out / "gcc.json")
    counts = {each.name: len(each.samples) for each in results.measured}
    assert counts == {"walk/xor/n:8": 7, "walk/ruler/n:8": 7, "limit/store_l1": 7}
    stored = (out / "gcc.json").read_text()
    assert not any(str(private) in stored for private in (tmp_path, bench_gray.path, "host_name"))
    assert {path.suffix for path in out.iterdir()} == {".json", ".html", ".md", ".svg", ".png"}
    assert re.search(r"Walk every state, n=8 +(tie: )?(xor|ruler)", capsys.readouterr().out)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--filter", "nothing"], "no row matches 'nothing'"),
        (["--filter", "^write/mmap/pipe"], "not a regular file"),
        (["--scratch", "/no/such"], "/no/such is not a folder"),
        (["--out", "/dev/null/x"], "cannot write in the folder /dev/null/x"),
        (["--bench", "/no/such"], "cannot run /no/such"),
    ],
)
def test_a_run_that_cannot_start_says_why(bench_gray, earlier, capsys, words, cause):
    assert graybench("run", "--bench", bench_gray.path, "--out", earlier, *words) == 2
    assert cause in capsys.readouterr().err


def test_a_wrong_row_fails_the_run(tmp_path, earlier, capsys):
    bench = fake_bench(tmp_path, "echo 'bench_gray: walk/a/n:4 failed: wrong' >&2; exit 2")
    assert graybench("run", "--bench", bench, "--out", earlier) == 2
    assert "walk/a/n:4 failed: wrong" in capsys.readouterr().err


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_stops_its_child(tmp_path, earlier, number):
    os.mkfifo(tmp_path / "started")
    bench = fake_bench(tmp_path, f"echo $$ >'{tmp_path}/started'; exec sleep 100")
    command = [sys.executable, "-m", "graybench", "run", "--bench", bench, "--out", earlier]
    # A shell ignores SIGINT in what it starts in the background, and Python keeps to that.
    with subprocess.Popen(
        command, cwd=SCRIPTS, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as run:
        child = int((tmp_path / "started").read_text())
        run.send_signal(number)
        assert run.wait(60) == 128 + number
    with pytest.raises(ProcessLookupError):
        os.kill(child, 0)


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
        bench = fake_bench(folder, "")
        assert programs.provide(["bench_gray"]) == bench


def test_stored_results_lose_paths_and_keep_counts():
    context = {
        "host_name": "mine",
        "executable": "/home/me/bench_gray",
        "gray_flags": '-O3 -I/home/me/x -isystem "/home/me/a b" -fmap=/home/me=. -Wall',
        "unavailable: a": "/home/me/scratch is full, and /dev/null is no file",
    }
    rows = [row("a", 1.23456789, nodes=123456789.0), aggregate("a", "mean", 1)]
    stored = publishable(document(rows, **context), "full", Path("/home/me/scratch"))
    assert json.loads(stored) == document(
        [row("a", 1.23457, nodes=123456789)],
        gray_flags="-O3 -I<path> -isystem <path> -fmap=<path> -Wall",
        gray_selection="full",
        **{"unavailable: a": "<scratch> is full, and /dev/null is no file"},
    )


def test_progress_counts_the_real_programs_repetitions(bench_gray):
    flags = ["filter=^walk/(xor|ruler)/n:4$", "repetitions=3", "min_time=0.001"]
    flags.append("enable_random_interleaving=true")
    log = bench_gray(*(f"--benchmark_{flag}" for flag in flags), "--v=2").stderr.decode()
    progress = Progress(total=12)
    for line in log.splitlines():
        progress.read(line)
    assert progress.describe(65).startswith(" 50%  1:05  walk/")
