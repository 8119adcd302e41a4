"""`compare` on stored results."""

import random

import pytest
from documents import PUBLIC, aggregate, needs_public, row, write
from scipy.stats import mannwhitneyu
from tools import graybench, judged, verdicts

from graybench.comparison.unpaired import rank_estimate


def repeated(name, time, count=5, spread=0.002, **fields):
    return [row(name, time * (1 + spread * index), **fields) for index in range(count)]


@pytest.fixture
def compare(tmp_path):
    def words(old, new, old_context=(), new_context=()):
        before = write(tmp_path / "old.json", old, **dict(old_context))
        return "compare", before, write(tmp_path / "new.json", new, **dict(new_context))

    return words


@pytest.mark.parametrize(
    ("time", "status", "verdict"), [(108, 0, "unchanged"), (112, 1, "slower"), (80, 0, "faster")]
)
def test_the_threshold_is_ten_percent(compare, capsys, time, status, verdict):
    assert verdicts(*compare(repeated("a", 100), repeated("a", time))) == (status, {"a": verdict})
    assert "weaker evidence" in capsys.readouterr().out


def test_threshold_filter_and_units(compare):
    new = repeated("a", 0.108, time_unit="us")
    words = compare(repeated("a", 100) + repeated("gone", 1), new)
    assert verdicts(*words, "--threshold", "5", "--filter", "^a") == (1, {"a": "slower"})
    assert verdicts(*words, "--filter", "z") == (2, {})


def test_a_report_does_not_overwrite_an_input(compare):
    words = compare(repeated("a", 100), repeated("a", 100))
    assert graybench(*words, "--json", words[2]) == 2
    assert graybench(*words) == 0


def test_a_changed_row_is_also_set_against_its_ceiling(compare):
    def run(walk, limit):
        rows = repeated("walk/xor/n:8", walk, bytes_per_second=1 / walk)
        return rows + repeated("limit/store_l1", limit, bytes_per_second=1 / limit)

    _, rows = judged(*compare(run(100, 10), run(300, 20)))
    assert rows["walk/xor/n:8"]["note"] == "1.500 relative to its ceiling"


def test_few_or_scattered_samples_are_undecided(compare):
    status, rows = judged(*compare(repeated("a", 100), repeated("a", 200, count=4)))
    assert (status, rows["a"]["note"]) == (3, "needs 5 repetitions a side")
    assert rows["a"]["ratio"] == pytest.approx(2, rel=0.01)
    scattered = repeated("a", 100, spread=0.3)
    assert verdicts(*compare(scattered, scattered)) == (3, {"a": "undecided"})


@pytest.mark.parametrize(
    ("old", "new", "status"),
    [
        ({"gray_cpu_model": "A"}, {"gray_cpu_model": "B"}, 3),
        ({"num_cpus": 2}, {"num_cpus": 4}, 3),
        ({"host_name": "a"}, {"host_name": "b"}, 3),
        ({"mhz_per_cpu": 2000}, {"mhz_per_cpu": 3000}, 3),
        ({"mhz_per_cpu": 2000}, {"mhz_per_cpu": 2001}, 1),
        ({"gray_cpu_model": "A", "host_name": "a"}, {"gray_cpu_model": "A", "host_name": "b"}, 1),
    ],
)
def test_different_machines_are_undecided(compare, old, new, status):
    words = compare(repeated("a", 100), repeated("a", 200), old, new)
    assert graybench(*words) == status
    assert graybench(*words, "--same-machine") == 1


def test_rows_without_two_times_are_listed(compare):
    old = [each for name in ("broken", "skipped", "gone", "ring") for each in repeated(name, 100)]
    new = [
        row("broken", 0, error_occurred=True, error_message="wrong"),
        row("skipped", 0, skipped=True, skip_message="no GPU"),
        row("added"),
    ]
    words = compare(old, new, new_context={"unavailable: ring": "no io_uring"})
    expected = {"broken": "error", "skipped": "skipped", "added": "new", "ring": "unavailable"}
    assert verdicts(*words) == (2, expected | {"gone": "vanished"})
    allowed = verdicts(*words, "--filter", "gone|added", "--allow-removed", "gone")
    assert allowed == (0, {"gone": "removed", "added": "new"})


def test_aggregates_alone_give_a_t_interval(compare):
    def summary(mean):
        return [aggregate("a", "mean", mean, repetitions=9), aggregate("a", "stddev", mean * 0.03)]

    status, rows = judged(*compare(summary(100), summary(150)))
    assert status == 1
    # t(8 degrees, 97.5%) = 2.306, and each side's relative standard error is 1%.
    assert rows["a"]["interval"] == pytest.approx([1.5 / 1.03315, 1.5 * 1.03315], rel=1e-5)


@pytest.mark.parametrize("sizes", [(5, 5), (5, 9), (10, 10), (20, 13)])
def test_the_interval_ends_where_the_exact_u_test_starts_to_reject(sizes):
    rng = random.Random(1)
    old, new = ([rng.lognormvariate(0, 0.2) for _ in range(size)] for size in sizes)
    estimate = rank_estimate(old, new)

    def rejects(ratio):
        return mannwhitneyu([time * ratio for time in old], new, method="exact").pvalue <= 0.05

    for bound, outward in ((estimate.low, 1 - 1e-9), (estimate.high, 1 + 1e-9)):
        assert rejects(bound * outward)
        assert not rejects(bound / outward)


@needs_public
def test_public_examples():
    status, rows = judged("compare", *sorted(PUBLIC.glob("gbench_test1_run?.json")))
    assert status == 3
    assert rows["BM_2xSlower"]["ratio"] == pytest.approx(2)
    assert rows["BM_DifferentTimeUnit"]["ratio"] == pytest.approx(1e-9)
    summarised = PUBLIC / "real_mlkem_rpi_aggregates_only.json"
    assert graybench("compare", summarised, summarised) == 0
