"""The report warns of what its answers rest on, and of nothing else."""

import pytest
from documents import row
from shootouts import every_family, run_of, timed

from graybench.report.cautions import cautions
from graybench.shootout.ranking.jobs import contests

WIDE = (0.7, 0.8, 0.9, 1, 1.1, 1.2, 1.3)
WINNER = timed("walk/a/n:30", 9)


def said(*rows, **context):
    run = run_of(*rows, **context)
    return " ".join(cautions(run, contests([run])))


@pytest.mark.parametrize(
    ("rows", "context", "words"),
    [
        (timed("walk/a/n:8", 1, WIDE), {}, "wide gaps: Walk every state, n=8."),
        (WINNER + timed("limit/store_l1", 1, WIDE), {}, "of them are rough: limit/store_l1."),
        (timed("walk/a/n:8", 1, (1, 0.97, 0.95, 0.94, 0.94), disturbed=0.8), {}, "hardly ever"),
        (WINNER + timed("walk/b/n:30", 1, (1, 1)), {}, "under 5 timings: walk/b/n:30."),
        (WINNER, {"gray_build_type": "Debug"}, "Debug"),
        (timed("write/a/file/line/n:8", 1), {"gray_scratch_fs": "tmpfs"}, "tmpfs"),
        ([*WINNER, row("b", 0, error_occurred=True)], {}, "1 row failed, and got no time: b."),
        (timed("BM_a", 1, WIDE) + timed("BM_b", 1), {}, "marked as rough: BM_a."),
        (timed("BM_a", 1, (1,)), {}, "under 5 timings: BM_a."),
    ],
)
def test_a_doubtful_run_says_why(rows, context, words):
    assert words in said(rows, **context)


@pytest.mark.parametrize(
    "rows",
    [
        every_family(),
        timed("walk/a/n:8", 1, (1, 0.99, 0.98, 0.96, 0.95), disturbed=0.8),
        WINNER + timed("walk/b/n:30", 5) + timed("walk/last/n:30", 1, (1, 1, 1, 1)),
        WINNER + timed("walk/a/n:8", 1, WIDE) + timed("limit/store_l2", 1, WIDE),
        # The ceiling's slower repetitions scatter widely, but its interval is only 3%.
        WINNER + timed("limit/store_l1", 10, (1, 1, 0.99, 0.98, 0.97, 0.5, 0.4), disturbed=0.5),
    ],
)
def test_what_no_answer_uses_draws_no_caution(rows):
    assert "rough" not in said(rows)
    assert "timings" not in said(rows)


def test_a_steady_run_has_no_cautions():
    assert said(every_family()) == ""
