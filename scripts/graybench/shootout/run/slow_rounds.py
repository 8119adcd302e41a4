"""Corrects the samples of a job that writes to a pipe or a file for the machine's changing speed.

The job's rows take their samples together, in rounds. In a round that meets a neighbour or a slow
host, all of them are slow. So a sample is divided by how slow the other rows were in its round.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from statistics import median
from typing import NamedTuple

# Rows that correct each other share their noise, which makes their intervals too narrow. With this
# many rows in a round, the 95% interval of a ratio still holds the truth 95 times in 100.
_MIN_ROWS_A_ROUND = 6


class Sample(NamedTuple):
    round: Hashable
    seconds: float


def at_typical_speed(rows: Sequence[Sequence[Sample]]) -> list[list[float]]:
    """For each row of one job, the seconds that its samples would take in a typical round."""
    slowdowns: dict[Hashable, dict[int, float]] = defaultdict(dict)  # by round, then by row
    for row, samples in enumerate(rows):
        usual = median(sample.seconds for sample in samples)
        for sample in samples:
            slowdowns[sample.round][row] = sample.seconds / usual

    def corrected(row: int, sample: Sample) -> float:
        by_row = slowdowns[sample.round]
        if len(by_row) < _MIN_ROWS_A_ROUND:
            return sample.seconds
        # The row's own sample is left out, or it would cancel a part of its own noise.
        return sample.seconds / median(each for other, each in by_row.items() if other != row)

    return [[corrected(row, sample) for sample in samples] for row, samples in enumerate(rows)]
