"""bench_gray: its rows, its flags and its output. No test depends on a timing."""

import contextlib
import csv
import json
import os
import re
import resource
import signal
import subprocess
import time
from functools import partial
from pathlib import Path

import pytest
from walks import assert_refused

ONCE = "--benchmark_min_time=0.000001"
SINKS = ["null", "pipe", "file", "synced"]
SUFFIX = "/process_time/real_time"
pytestmark = pytest.mark.xdist_group("bench_gray")  # so that the fixture `run` runs once


def listed(bench_gray, *words):
    text = bench_gray.output("--benchmark_list_tests", *words).decode()
    return [name.removesuffix(SUFFIX) for name in text.split()]


@pytest.fixture(scope="module")
def run(bench_gray, tmp_path_factory):
    """Every family once, at a size of several blocks."""
    folder = tmp_path_factory.mktemp("scratch")
    out = folder / "result.json"
    bench_gray.output(
        ONCE,
        "--gray_n=13",
        "--benchmark_filter=-store_ram",
        f"--gray_scratch={folder}",
        f"--benchmark_out={out}",
    )
    assert list(folder.iterdir()) == [out]
    return json.loads(out.read_text())


def test_every_contestant_has_its_rows(run, gray):
    names = {row["name"].removesuffix(SUFFIX) for row in run["benchmarks"]}
    names |= {key.removeprefix("unavailable: ").removesuffix(SUFFIX) for key in run["context"]}
    patterns = {
        "strategies": ["walk/{}/n:13", "table/{}/n:13", "emit/{}/null/n:13"],
        "encoders": ["encode/{}/n:13"],
        "decimals": ["decimal/{}/n:13"],
    }
    for kind, forms in patterns.items():
        for line in gray.output("list", kind).decode().splitlines():
            assert {form.format(line.split()[0]) for form in forms} <= names
    for line in gray.output("list", "writers").decode().splitlines():
        only = re.search("(file|pipe)s only", line)
        sinks = {"file": ["file", "synced"], "pipe": ["pipe"]}[only[1]] if only else SINKS
        prefix = f"write/{line.split()[0]}/"
        expected = {f"{prefix}{sink}/{feed}/n:13" for sink in sinks for feed in ("line", "block")}
        assert {name for name in names if name.startswith(prefix) and "buf" not in name} == expected
    assert {"walk/textbook_xor/n:13", "walk/textbook_xor_native/n:13"} <= names
    assert {"parallel/simd/n:13/omp:1", "write/write/pipe/block/n:13/buf:4096"} <= names
    assert {"limit/store_l1", "limit/store_l2", "limit/pipe", "limit/file"} <= names
    assert "limit/line_feed" in names


def test_rows_count_their_work(run):
    rows = {row["name"].removesuffix(SUFFIX): row for row in run["benchmarks"]}
    for name, row in rows.items():
        assert row["items_per_second"] > 0
        assert name.startswith("limit/") or f"/n:{row['n']:.0f}" in name
    for name, bytes_each in [("walk/xor/n:13", 4), ("encode/lut/n:13", 14)]:
        row = rows[name]
        assert row["bytes_per_second"] == pytest.approx(bytes_each * row["items_per_second"])
    decimal, text_bytes = rows["decimal/fused/n:13"], sum(len(f"{i}\n") for i in range(2**13))
    assert decimal["bytes_per_second"] / decimal["items_per_second"] == pytest.approx(
        text_bytes / 2**13
    )
    walk = rows["walk/xor/n:13"]
    assert walk["items_per_second"] * walk["cpu_time"] == pytest.approx(2**13 * 1e9)
    assert "encoder=fused writer=write" in rows["emit/fused/null/n:13"]["label"]


def test_gray_finds_the_target_that_highway_does(run, gray):
    best = gray.output("list", "targets").decode().split()[0]
    assert best == run["context"]["gray_simd_target"]


def test_the_context_describes_build_and_machine(run):
    context = run["context"]
    assert context["gray_format_version"] == "1"
    assert re.fullmatch(r"[0-9a-f]{40}(-dirty)?|unknown", context["gray_commit"])
    assert re.match(r"(GNU|Clang) \d", context["gray_compiler"])
    assert "-falign-loops" in context["gray_flags"]
    assert all(context[f"gray_{key}"] for key in ("cpu_model", "simd_target", "scratch_fs"))


def test_the_context_counts_only_the_cpus_that_may_be_used(bench_gray):
    allowed = os.sched_getaffinity(0)
    for cpus in (allowed, {min(allowed)}):
        confine = partial(os.sched_setaffinity, 0, cpus)
        described = json.loads(bench_gray.output("--gray_describe", preexec_fn=confine))
        assert described["context"]["gray_usable_cpus"] == str(len(cpus))


def test_a_forced_simd_target_is_used_and_recorded(bench_gray, gray):
    for target in gray.output("list", "targets").decode().split():
        words = ["--benchmark_filter=^walk/simd/n:12$", "--benchmark_format=json"]
        result = json.loads(bench_gray.output(ONCE, f"--gray_simd={target.lower()}", *words))
        assert result["context"]["gray_simd_target"] == result["benchmarks"][0]["label"] == target


def test_n_30_needs_only_a_filter_and_never_reaches_the_disk(bench_gray):
    names = listed(bench_gray, "--benchmark_filter=n:30")
    assert {"walk/simd/n:30", "emit/fused/null/n:30", "emit/fused/pipe/n:30"} <= set(names)
    names += listed(bench_gray, "--gray_n=30", "--benchmark_filter=n:30")
    assert not [name for name in names if re.search("/(file|synced)/", name)]


def test_a_row_too_large_for_memory_is_unavailable(bench_gray, sanitized):
    if sanitized:
        pytest.skip("a sanitizer cannot start under an address-space limit")
    result = bench_gray(
        ONCE,
        "--benchmark_filter=^(table/simd/n:(12|30)|walk/dfs/n:30)$",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30)),
    )
    assert result.returncode == 0
    assert b"table/simd/n:12" in result.stdout
    for name in (b"table/simd/n:30", b"walk/dfs/n:30"):
        assert b"unavailable: " + name + b": the row needs" in result.stderr


@pytest.mark.parametrize(
    ("word", "cause"),
    [
        ("--benchmark_filter=nothing", "no row"),
        ("--benchmark_filter=(", "not a regular expression"),
        ("--benchmark_filter=write/mmap/pipe", "no row"),
        ("--benchmark_format=nope", "bad value"),
        ("--gray_n=0", "from 1 to 32"),
        ("--gray_n=4,,5", "from 1 to 32"),
        ("--gray_simd=nope", "not a SIMD target"),
        ("--gray_scratch=/no/such/folder", "not a folder"),
        ("--nope", "'--nope'"),
    ],
)
def test_bad_usage_leaves_the_output_file_alone(bench_gray, tmp_path, word, cause):
    out = tmp_path / "result.json"
    out.write_text("old")
    assert_refused(bench_gray(word, f"--benchmark_out={out}"), cause)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("variable", "value"), [("OMP_DYNAMIC", "true"), ("OMP_MAX_ACTIVE_LEVELS", "0")]
)
def test_a_row_that_may_not_get_its_threads_is_unavailable(bench_gray, variable, value):
    env = os.environ | {"OMP_NUM_THREADS": "2", variable: value}
    result = bench_gray("--benchmark_list_tests", env=env)
    for row in ("parallel/simd/n:24/omp:2", "search/openmp/n:4", "limit/store_l1/omp:2"):
        assert re.search(f"unavailable: {row}{SUFFIX}: .*{variable}", result.stderr.decode())
        assert row not in result.stdout.decode()
    assert b"parallel/simd/n:24/omp:1" in result.stdout


@pytest.mark.parametrize("value", ["OFF", "off", "False", "NO", "n", "F", "0", "-"])
def test_every_spelling_of_not_listing_keeps_the_results(bench_gray, tmp_path, value):
    out = tmp_path / "result.json"
    words = [ONCE, "--benchmark_filter=^walk/xor/n:4$", f"--benchmark_out={out}"]
    for more, env in [
        ([f"--benchmark_list_tests={value}"], {}),
        ([], {"BENCHMARK_LIST_TESTS": value}),
    ]:
        bench_gray.output(*words, *more, env=os.environ | env)
        assert len(json.loads(out.read_text())["benchmarks"]) == 1
        out.unlink()


@pytest.mark.parametrize("value", ["", "ON", "nope", "00", "y"])
def test_every_spelling_of_listing_leaves_the_results(bench_gray, tmp_path, value):
    out = tmp_path / "result.json"
    words = ["--benchmark_filter=^walk/xor/n:4$", f"--benchmark_out={out}"]
    assert bench_gray.output(*words, f"--benchmark_list_tests={value}") == b"walk/xor/n:4\n"
    assert not out.exists()


def test_the_description_goes_to_json_and_not_to_the_terminal(bench_gray, run):
    assert "walk" in [family["name"] for family in json.loads(run["context"]["gray_families"])]
    result = bench_gray(ONCE, "--benchmark_filter=^walk/xor/n:4$", "--benchmark_out=/dev/null")
    assert result.returncode == 0
    assert b"gray_families" not in result.stdout + result.stderr


def test_an_interrupted_file_row_leaves_nothing(bench_gray, tmp_path):
    words = ["--benchmark_filter=^write/write/file/line", "--benchmark_min_time=100"]
    with subprocess.Popen(
        [bench_gray.path, *words, "--benchmark_out=result.json"],
        cwd=tmp_path,
        stderr=subprocess.PIPE,
    ) as process:
        process.stderr.readline()  # the run has begun
        time.sleep(0.2)
        process.terminate()
    assert process.returncode == -signal.SIGTERM
    assert list(tmp_path.iterdir()) == []


def test_results_that_cannot_be_written_whole_are_an_error(bench_gray, tmp_path):
    out = tmp_path / "result.json"
    out.write_text("old")
    words = [ONCE, "--benchmark_filter=^walk/xor/n:4$"]
    with Path("/dev/full").open("wb") as full:
        results = [
            bench_gray(*words, f"--benchmark_out={out}", stdout=full),
            bench_gray(*words, "--benchmark_out=/dev/full"),
            bench_gray(*words, f"--benchmark_out={out}", "--benchmark_repetitions=0"),
            bench_gray(
                *words,
                f"--benchmark_out={out}",
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1024, 1024)),
            ),
        ]
    assert [result.returncode for result in results] == [2] * 4
    bench_gray.output(*words, f"--benchmark_out={out}", env={"BENCHMARK_LIST_TESTS": "true"})
    assert out.read_text() == "old"


def test_csv_has_a_column_for_every_counter(bench_gray):
    rows = "--benchmark_filter=-/file|/synced|store_ram"
    text = bench_gray.output(ONCE, "--gray_n=3", rows, "--benchmark_format=csv").decode()
    table = {row["name"]: row for row in csv.DictReader(text.splitlines())}
    assert table["walk/xor/n:3"]["nodes"] == table["walk/xor/n:3"]["lanes"] == "0"
    assert int(table["search/plain/n:3"]["nodes"]) > 12


def test_on_a_terminal_rows_fit_and_the_ranking_is_pointed_to(bench_gray):
    screen, terminal = os.openpty()
    rows = "--benchmark_filter=^(walk/xor/|search/plain|write/vmsplice_reuse/pipe/block)"
    bench_gray.output(ONCE, "--gray_n=3", rows, "--benchmark_repetitions=2", stdout=terminal)
    os.close(terminal)
    text = b""
    with contextlib.suppress(OSError):  # which is how a terminal ends
        while chunk := os.read(screen, 4096):
            text += chunk
    os.close(screen)
    lines = text.decode().splitlines()
    assert max(map(len, lines)) <= 80
    figures = re.fullmatch(r"walk/xor/n:3 +(\S+) (\w?)s +(\S+) (\w?)s +(\S+) (\w?)/s", lines[1])
    scales = {"p": 1e-12, "n": 1e-9, "u": 1e-6, "m": 1e-3, "": 1, "k": 1e3, "M": 1e6, "G": 1e9}
    whole, per_state, rate = (float(figures[at]) * scales[figures[at + 1]] for at in (1, 3, 5))
    assert [whole / per_state, whole * rate] == pytest.approx([8, 8], rel=0.011)
    assert any(re.fullmatch(r"search/plain/n:3_cv +[\d.]+ % *", line) for line in lines)
    assert b"UNSAFE" in text
    assert "scripts/run" in lines[-1]
