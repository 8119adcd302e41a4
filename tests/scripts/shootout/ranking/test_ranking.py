"""Winners, ties, intervals and noise, on samples whose truth is known."""

import pytest
from documents import document, row
from shootouts import CONTEXT, STEADY, WALL, described_family, every_family, run_of, timed

from graybench.report import wording
from graybench.results.ceilings import Ceilings
from graybench.results.loader import parse
from graybench.shootout.ranking.jobs import contests
from graybench.shootout.ranking.ratios import ratios
from graybench.shootout.ranking.runs import runs_of

WIDE = (0.7, 0.8, 0.9, 1, 1.1, 1.2, 1.3)


def rankings(*rows):
    return {contest.group.key: contest.rankings[0] for contest in contests([run_of(*rows)])}


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ((10,), (9,), "a"),
        ((10,), (9.9,), "tie: a, b"),
        ((10, WIDE), (9, WIDE), "tie: a, b"),
        ((10, (0.2, 1, 1, 1, 1, 1, 1)), (9,), "a"),
        ((10, (0.5, 1.5)), (9, (0.9, 1.1)), "tie: a, b"),
        ((10, (1,)), (5, (1,)), "a"),
    ],
)
def test_a_lead_must_be_clear_to_win(first, second, expected):
    ranking = rankings(timed("walk/b/n:20", *second), timed("walk/a/n:20", *first))["walk"]
    assert wording.winners(ranking) == expected


@pytest.mark.parametrize(("name", "label"), [("vmsplice_reuse", ""), ("other", "UNSAFE here")])
def test_an_unsafe_row_is_shown_and_never_wins(name, label):
    unsafe = timed(f"write/{name}/pipe/block/n:24{WALL}", 11, label=label)
    ranking = rankings(unsafe, timed(f"write/write/pipe/block/n:24{WALL}", 2))["write-pipe-block"]
    assert [wording.name(each) for each in ranking.standings] == [f"{name} (unsafe)", "write"]
    assert wording.winners(ranking) == "write"
    assert not rankings(unsafe)["write-pipe-block"].winners


def test_a_row_of_another_size_is_marked_and_cannot_win():
    rates = {"a/n:12": 90, "a/n:30": 10, "b/n:30": 5, "c/n:8": 1, "c/n:12": 70}
    ranking = rankings(*(timed(f"table/{name}", rate) for name, rate in rates.items()))["table"]
    assert [wording.name(each) for each in ranking.standings] == ["c (n=12)", "a", "b"]
    assert wording.winners(ranking) == "a"


def test_a_slower_row_never_ties_where_a_faster_one_has_lost():
    rates = [("a", 10, STEADY), ("b", 9.5, STEADY), ("c", 9, WIDE), ("d", 3, STEADY)]
    ranking = rankings(*(timed(f"walk/{name}/n:20", *rest) for name, *rest in rates))["walk"]
    assert [wording.place(ranking, each) for each in ranking.standings] == ["1=", "1=", "1=", "2"]
    assert wording.winners(ranking) == "tie: a, b, c"


def test_a_chain_of_close_rows_shares_both_a_place_and_the_win():
    rates = [("a", 10), ("b", 9.85), ("c", 9.7), ("d", 9.55)]
    ranking = rankings(*(timed(f"walk/{name}/n:20", rate) for name, rate in rates))["walk"]
    assert {each.place for each in ranking.standings} == {1}
    assert wording.winners(ranking) == "tie: a, b, c, d"


def test_the_control_gives_the_resolution_and_is_no_contestant():
    twice = timed("walk/a/n:20", 10, (1, 0.99, 0.98, 0.7, 0.5), disturbed=0.5, control=1.01)
    ranking = rankings(twice, timed("walk/b/n:20", 5, (1, 1, 1, 1, 1), disturbed=0.3))["walk"]
    assert [(each.rate.value, each.place) for each in ranking.standings] == [
        (pytest.approx(2.5e9), 1),
        (pytest.approx(1.25e9), 2),
    ]
    assert ranking.control.standing.place == 1
    assert ranking.control.resolution == pytest.approx(1.01 / 0.98 - 1)


def test_a_control_that_differs_from_its_twin_does_not_share_its_place():
    ranking = rankings(timed("walk/a/n:20", 10, control=1.2))["walk"]
    assert (ranking.standings[0].place, ranking.control.standing.place) == (1, 2)


def test_a_control_that_beats_its_twin_leaves_it_the_winner():
    ranking = rankings(timed("walk/a/n:20", 10, control=0.8), timed("walk/b/n:20", 5))["walk"]
    assert wording.winners(ranking) == "a"
    assert [wording.place(ranking, each) for each in ranking.standings] == ["1", "2"]


def test_a_search_is_ranked_by_its_time_to_the_answer():
    credited = row("search/a/n:4", 2000, items_per_second=1e12)
    ranking = rankings([credited, row("search/b/n:4", 1000, items_per_second=1)])["search-4"]
    assert wording.winners(ranking) == "b"
    assert wording.rate(ranking.winners[0].rate.value, ranking.unit) == "1 us"


def test_the_report_compare_and_the_history_agree_on_a_share():
    run = run_of(every_family())
    name = f"parallel/simd/n:30/omp:2{WALL}"
    share = Ceilings(run.results).share(run.results.benchmarks[name])
    assert share == rankings(every_family())["parallel"].winners[0].share
    assert share.value == pytest.approx(133 / 160)


def test_rates_are_by_real_time_whichever_clock_the_row_has():
    times = {"real_time": 200.0, "cpu_time": 100.0, "bytes_per_second": 8e9}
    run = run_of([row("encode/a/n:30", **times), row(f"emit/a/null/n:30{WALL}", **times)])
    assert [each.rate.value for each in run.rows.values()] == pytest.approx([4e9, 8e9])


def test_shares_are_of_the_right_ceiling():
    best = {key: ranking.winners[0] for key, ranking in rankings(every_family()).items()}
    assert {key: each.share.value for key, each in best.items() if each.share} == pytest.approx(
        {
            "walk": 72 / 80,
            "parallel": 133 / 160,
            "table": 19 / 20,
            "encode": 76 / 80,
            "write-pipe-block": 6 / 12,
            "write-file-block": 1,
            "emit-null": 48 / 64,
        }
    )


def test_a_ceiling_is_shown_in_the_rows_own_unit():
    """A decimal number has about ten bytes, where an item of the ceiling has four."""
    numbers = [row("job/a/n:30", 1e9, items_per_second=2e9, bytes_per_second=20e9)]
    family = described_family("job", {"a": ""}, unit="numbers", ceiling="limit/l1")
    (ranking,) = contests([run_of(numbers, timed("limit/l1", 80), **family)])[0].rankings
    assert ranking.ceiling.value == pytest.approx(8e9)
    assert ranking.winners[0].share.value == pytest.approx(2 / 8)


def test_ratios_pair_rows_of_one_size():
    found = {(r.top, r.bottom): (r.n, r.interval.value) for r in ratios(run_of(every_family()))}
    assert found["walk/simd", "walk/xor_autovec"] == (30, pytest.approx(1.2))
    assert found["parallel/simd/omp:2", "parallel/simd/omp:1"] == (30, pytest.approx(1.9))
    assert found["encode/fused", "limit/store_l1"] == (30, pytest.approx(0.95))
    assert found["encode/fused at its worst width", "limit/store_l1"] == (8, pytest.approx(0.5))
    assert found["write/vmsplice/pipe/block", "write/write/pipe/block"] == (24, pytest.approx(3))
    assert ("subset_sum/simd", "subset_sum/ruler") not in found


def test_a_null_in_the_context_is_left_out():
    run = run_of(timed("walk/a/n:8", 1), gray_compiler=None, gray_simd_target=None)
    assert run.description == "Test CPU, 2 CPUs"


@pytest.mark.parametrize(("usable", "count"), [("1", "1 of 2"), ("2", "2"), (None, "2")])
def test_a_run_that_was_confined_to_some_cpus_says_so(usable, count):
    run = run_of(timed("walk/a/n:8", 1), gray_usable_cpus=usable)
    assert run.description.startswith(f"Test CPU, {count} CPUs, ")
    assert run.facts["Logical CPUs"] == count


@pytest.mark.parametrize(
    ("second", "source", "labels"),
    [
        ({"gray_compiler": "Clang 14"}, "b.json", ["GCC 12.2.0", "Clang 14"]),
        ({"gray_cpu_model": "Other"}, "b.json", ["Test CPU", "Other"]),
        ({}, "b.json", ["a", "b"]),
        ({}, "/home/me/new/a.json", ["old/a", "new/a"]),
        ({}, "old/a.json", ["a (1)", "a (2)"]),
    ],
)
def test_runs_are_labelled_by_what_differs(second, source, labels):
    rows = timed("walk/a/n:8", 1)
    first = parse(document(rows, **CONTEXT), "old/a.json")
    runs = runs_of([first, parse(document(rows, **CONTEXT | second), source)])
    assert [run.label for run in runs] == labels


@pytest.mark.parametrize(
    ("value", "unit", "text"),
    [
        (75e9, "B", "75.0 GB/s"),
        (999.7e6, "B", "1.00 GB/s"),
        (99.96e9, "B", "100 GB/s"),
        (470e6, "states", "470 M states/s"),
        (12, "walks", "12.0 walks/s"),
    ],
)
def test_rates_have_three_digits(value, unit, text):
    assert wording.rate(value, unit) == text


@pytest.mark.parametrize(("rate", "near"), [(60, True), (4, False)])
def test_a_ceiling_that_is_far_off_does_not_set_the_scale(rate, near):
    (contest,) = contests([run_of(timed("walk/xor/n:30", rate), timed("limit/store_l1", 80))])
    assert contest.rankings[0].nears_ceiling is near
