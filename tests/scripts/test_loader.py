"""The loader gives the right values for each trap in Google Benchmark's JSON, or a cause."""

import json
import math
import random

import pytest
from documents import PUBLIC, aggregate, document, needs_public, row, write

from graybench.ceilings import ceiling_name, share_of_ceiling
from graybench.errors import UserError
from graybench.loader import load, parse
from graybench.results import short_name


def benchmarks(*rows):
    return parse(document(rows), "test").benchmarks


@pytest.mark.parametrize(
    ("full", "short"),
    [
        ("emit/fused/pipe/n:20/process_time/real_time", "emit/fused/pipe/n:20"),
        ("copy/8/min_time:0.100/repeats:3/manual_time", "copy/8"),
        ("lock/real_time/threads:4", "lock/threads:4"),
        ("clock/real_time/8", "clock/real_time/8"),
    ],
)
def test_short_names(full, short):
    assert short_name(full) == short


def test_units_become_seconds_and_interleaved_rows_are_grouped():
    found = benchmarks(
        row("b", 2, time_unit="ms", family_index=1.0),
        row("a", 3, time_unit="us", family_index=0, repetition_index=1),
        row("a", 1000, family_index=0, repetition_index=0),
        aggregate("a", "stddev", 1414),
        aggregate("a", "cv", 0.7, aggregate_unit="percentage"),
    )
    assert list(found) == ["a", "b"]
    assert found["a"].times() == pytest.approx([1e-6, 3e-6])
    assert list(found["a"].aggregates) == ["stddev"]
    assert found["b"].time() == pytest.approx(2e-3)


def test_the_clock_is_the_one_the_benchmark_chose():
    found = benchmarks(row("a", real_time=300), row("a/real_time", real_time=300))
    assert [each.time() for each in found.values()] == pytest.approx([100e-9, 300e-9])


@pytest.mark.parametrize(
    ("fields", "state"),
    [
        ({"error_occurred": True, "error_message": "broke"}, "error"),
        ({"skipped": True, "skip_message": "no GPU"}, "skipped"),
        ({"cpu_time": math.nan}, "error"),
        ({"real_time": math.inf}, "error"),
        ({"cpu_time": 0}, "skipped"),
    ],
)
def test_one_bad_repetition_leaves_no_times(fields, state):
    found = benchmarks(row("a"), row("a", **fields))["a"]
    assert getattr(found, state)
    assert not found.measured
    assert found.times() == []


def test_bare_nan_counters_are_dropped(tmp_path):
    results = load(write(tmp_path / "r.json", [row("a", n=4, rate=math.nan, top=math.inf)]))
    assert results.benchmarks["a"].samples[0].counters == {"n": 4}


def test_old_aggregates_are_told_from_names_that_look_like_them():
    names = ["f", "f", "f_mean", "f_stddev", "f_max", "rolling_mean"]
    found = benchmarks(*({"name": name, "real_time": 1, "cpu_time": 1} for name in names))
    assert {name: len(each.samples) for name, each in found.items()} == {"f": 2, "rolling_mean": 1}


def test_context_gives_machine_unavailable_rows_and_ceilings():
    context = {
        "gray_cpu_model": "Zen",
        "caches": [{"type": "Data", "level": 1, "size": 32768}],
        "unavailable: table/xor/n:30": "too little memory",
    }
    rows = [row("emit/xor/pipe/n:8/real_time", bytes_per_second=1), row("walk/xor/n:8")]
    rows.append(row("limit/pipe/real_time", bytes_per_second=4))
    results = parse(document(rows, **context), "test")
    assert str(results.machine) == "Zen, 2 CPUs, L1 32 KiB"
    assert results.unavailable == {"table/xor/n:30": "too little memory"}
    assert [share_of_ceiling(each, results) for each in results.measured] == [0.25, None, None]
    assert ceiling_name("table/xor/n:30") == "limit/store_ram"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_saved_on_windows(tmp_path, encoding):
    path = tmp_path / "r.json"
    path.write_text(json.dumps(document([row("a")]), indent=1), encoding, newline="\r\n")
    assert load(path).benchmarks["a"].time() == pytest.approx(100e-9)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ('{"benchmarks": [{"name": "a"}\n', "cut short"),
        ("Running ./bench\n{}", "--benchmark_out"),
        ("[]", 'no "benchmarks" list'),
        ('{"benchmarks": [{"name": "a"}]}', '"a" has no real_time'),
        (json.dumps(document([row("a", "1,5")])), "invalid real_time: '1,5'"),
        (json.dumps(document([row("a", time_unit="min")])), "unknown time_unit"),
        (json.dumps(document([], gray_format_version="2")), "gray_format_version is 2"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, text, cause):
    path = tmp_path / "bad.json"
    path.write_text(text)
    with pytest.raises(UserError, match=rf"bad\.json: .*{cause}"):
        load(path)


def test_any_value_in_any_field_is_read_or_refused():
    rng = random.Random(1)
    refused = 0
    for _ in range(1000):
        rows = [row("a", label="x", family_index=0), aggregate("b", "mean", 1, repetitions=2)]
        cache = {"type": "Data", "level": 1, "size": 1}
        whole = document(rows, caches=[cache])
        target = rng.choice([whole, whole["context"], cache, *rows])
        target[rng.choice(list(target))] = rng.choice([None, "x", [1], {}, -1, 10**400, True, 0.5])
        try:
            assert all(each.time() > 0 for each in parse(whole, "test").measured)
        except UserError:
            refused += 1
    assert 0 < refused < 1000


@needs_public
@pytest.mark.parametrize(
    ("file", "count", "name", "samples", "seconds"),
    [
        ("gbench_test1_run1", 14, "BM_NotBadTimeUnit", 1, 0.5),
        ("gbench_test1_run2", 14, "BM_2xSlower", 1, 100e-9),
        ("gha_googlecpp_output", 2, "fib_10", 1, 213.655e-9),
        ("real_benchmarkviewer_2018_debug", 28, "Bool_ToString/8", 1, 1358.14e-9),
        ("real_dtoa_macos_1.9.4", 234, "zmij", 1, 6.68234e-3),
        ("real_mlkem_rpi_aggregates_only", 9, "ml_kem_768/encap", 0, 133.825e-6),
        ("real_scopeplot_2018_suffix_aggregates", 26, "UM_Coherence_GPUToGPU/8/0/1", 5, 106.505e-6),
        ("excerpt_scopeplot_error_row", 10, "UM_Prefetch_GPUToGPU/9/0/1", 1, 121.398e-6),
    ],
)
def test_public_examples(file, count, name, samples, seconds):
    results = load(PUBLIC / f"{file}.json")
    assert len(results.measured) == count
    assert len(results.find(name).samples) == samples
    assert results.find(name).time() == pytest.approx(seconds, rel=1e-5)


@needs_public
def test_public_example_without_times_is_refused():
    with pytest.raises(UserError, match=r"gbench_test4_run\.json: .* has no real_time"):
        load(PUBLIC / "gbench_test4_run.json")
