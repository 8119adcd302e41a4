"""Two runs side by side: which differences are real, and how they are put."""

import pytest
from documents import document
from shootouts import CONTEXT, WALL, timed

from graybench.report import across, tabulate
from graybench.results.loader import parse
from graybench.shootout.ranking.jobs import contests
from graybench.shootout.ranking.runs import runs_of


def two_runs(first, second):
    files = []
    for rates, compiler in ((first, "GCC"), (second, "Clang")):
        rows = [each for name, rate in rates.items() for each in timed(name, rate)]
        files.append(parse(document(rows, **CONTEXT | {"gray_compiler": compiler}), compiler))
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
