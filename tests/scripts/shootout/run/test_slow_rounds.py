"""What slows a whole round is taken out of its samples, and the intervals still hold."""

import numpy as np
import pytest

from graybench.results.rates import Rates
from graybench.shootout.run.bench import RowSpec, TurnResult
from graybench.shootout.run.estimates import TimedTurn, estimate_rows
from graybench.shootout.run.slow_rounds import Sample, at_typical_speed
from graybench.shootout.run.turns import ScheduledRow, TurnShape


def samples_of(table):
    return [[Sample(*pair) for pair in enumerate(row)] for row in table]


def timings_of(table, job="job"):
    """A line of nanoseconds for each row. Every process has three rounds."""
    spec, shape = RowSpec("row", writes_output=True), TurnShape(1, 1, 0)
    return {
        ScheduledRow(spec, shape, 1, job, "ceiling"): [
            TimedTurn(at // 3, TurnResult(np.array([(0, 1, round(time), 1)]), 1, 1, "", {}), at % 3)
            for at, time in enumerate(row)
        ]
        for row in table
    }


def test_a_slow_round_leaves_no_trace_and_a_rows_own_slow_sample_stays():
    table = np.outer([1, 2, 3, 4, 5, 6], [1, 1, 2.5, 1, 0.5])
    table[0, 2] *= 3
    expected = np.outer([1, 2, 3, 4, 5, 6], [1.0] * 5)
    expected[0, 2] = 3
    assert np.array(at_typical_speed(samples_of(table))) == pytest.approx(expected)


def test_a_round_of_few_rows_is_left_as_it_was():
    rows = samples_of([[1, 2, 1, 3, 1]] * 6)
    del rows[5][3]
    assert at_typical_speed(rows)[0] == [1, 1, 1, 3, 1]


def test_one_jobs_slow_round_does_not_correct_another_job():
    unsteady = timings_of([[1e6, 1e6, 3e6]] * 9, "file")
    steady = timings_of([[1e6] * 3] * 2, "pipe")
    for estimate in estimate_rows(unsteady | steady).values():
        assert estimate.times == pytest.approx([1e-3] * 3)


@pytest.mark.parametrize(("rows", "rounds"), [(3, 45), (6, 45), (10, 15)])
def test_the_interval_of_a_ratio_holds_the_truth_and_is_narrow_among_many_rows(rows, rounds):
    random = np.random.default_rng(rows)
    ratios = []
    for _ in range(200):
        slowdown = random.choice([0.6, 1, 2], rounds, p=[0.35, 0.4, 0.25])
        table = 1e6 * slowdown * random.lognormal(0, 0.05, (rows, rounds))
        table[1] *= 1.25
        first, second, *_ = estimate_rows(timings_of(table)).values()
        ratios.append(Rates(second.times).over(Rates(first.times)))
    assert np.mean([ratio.low <= 1.25 <= ratio.high for ratio in ratios]) >= 0.92
    assert (np.median([ratio.uncertainty for ratio in ratios]) < 0.06) == (rows >= 6)
