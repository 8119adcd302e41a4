"""Two runs side by side: which differences are real, and how they are put."""

import pytest
from documents import document
from shootouts import CONTEXT, WALL, timed

from graybench.report import across, tabulate
from graybench.results.loader import parse
from graybench.shootout.ranking.jobs import contests
from graybench.shootout.ranking.runs import runs_of


def two_runs(first, second, clocks=("2500", "2500")):
    files = []
    for rates, compiler, clock in zip((first, second), ("GCC", "Clang"), clocks, strict=True):
        rows = [each for name, rate in rates.items() for each in timed(name, rate)]
        context = CONTEXT | {"gray_compiler": compiler, "gray_clock_mhz": clock}
        files.append(parse(document(rows, **context), compiler))
    return runs_of(files)


@pytest.mark.parametrize(
    ("name", "later", "expected"),
    [
        ("walk/xor/n:30", 10.4, "no clear change"),
        ("walk/xor/n:30", 11, "1.10x faster"),
        ("walk/xor/n:30", 4, "2.50x slower"),
        (f"write/write/pipe/block/n:24{WALL}", 11, "no clear change"),
        (f"write/write/pipe/block/n:24{WALL}", 12, "1.20x faster"),
    ],
)
def test_only_more_than_the_drift_between_runs_is_a_real_difference(name, later, expected):
    (contest,) = contests(two_runs({name: 10}, {name: later}))
    first, second = contest.rankings
    assert across.change(contest, first, first.standings[0]) is None
    assert str(across.change(contest, second, second.standings[0])) == expected


@pytest.mark.parametrize(
    ("clock", "ending"),
    [
        ("2400", "0 ran slower."),
        ("", "0 ran slower."),
        ("2180", "2.50 GHz with GCC, and 2.18 GHz with Clang."),
        ("2700", "2.50 GHz with GCC, and 2.70 GHz with Clang."),
    ],
)
def test_a_change_of_clock_is_not_passed_off_as_the_compilers_doing(clock, ending):
    rates = {"walk/xor/n:30": 10}
    runs = two_runs(rates, rates, clocks=("2500", clock))
    (comparison,) = across.comparisons(runs, contests(runs))
    assert comparison.sentence.partition(" Compare cycles per state")[0].endswith(ending)


def test_a_sentence_sums_the_differences_up_and_the_largest_follow():
    names = ["walk/a/n:30", "walk/b/n:30", "walk/c/n:30", "encode/a/n:30", "encode/b/n:30"]
    gcc, clang = (
        dict(zip(names, each, strict=True)) for each in ([9, 4, 1, 8, 6], [9, 1, 1, 4, 9])
    )
    runs = two_runs(gcc, clang)
    (comparison,) = across.comparisons(runs, contests(runs))
    assert comparison.question == "Does the compiler matter?"
    assert comparison.sentence == (
        "GCC and Clang have a winner in common in 1 of 2 main jobs; they differ in: Turn states "
        "into text, n=30. Of 5 rows in those jobs, 1 ran faster with Clang than with GCC, and 2 "
        "ran slower. Among the winners, encode/a/n:30 differs most: it ran 2.00x slower with Clang."
    )
    assert tabulate.differences(comparison).rows == [
        ["walk/b/n:30", "4.00x slower"],
        ["encode/a/n:30 (a winner)", "2.00x slower"],
        ["encode/b/n:30 (a winner)", "1.50x faster"],
    ]
