"""A contestant in one run, against itself in the first of the runs that stand side by side."""

import re
from dataclasses import dataclass
from enum import Enum

from graybench.shootout import wording
from graybench.shootout.jobs import Contest, Ranking, Standing
from graybench.shootout.rows import Row
from graybench.stats import Interval

_CPU_DRIFT = 0.05
_WALL_DRIFT = 0.15

MEANING = (
    f"A * marks a real difference: the ratio's whole interval is over {_CPU_DRIFT:.0%} from 1, "
    f"or {_WALL_DRIFT:.0%} for threads, pipes and files."
)


class Kind(Enum):
    CPU = "Rows on one CPU"
    THREADED = "Threaded rows"
    SINK = "Rows to a pipe or a file"

    @property
    def drift(self) -> float:
        """How far a row may move from one run to the next by itself, which no interval holds."""
        return _CPU_DRIFT if self is Kind.CPU else _WALL_DRIFT


def kind_of(row: Row) -> Kind:
    if re.search("/(pipe|file|synced)/", row.entry.name):
        return Kind.SINK
    return Kind.THREADED if row.threads > 1 else Kind.CPU


@dataclass(frozen=True)
class Change:
    ratio: Interval
    real: bool

    def __str__(self) -> str:
        return f"{wording.digits(self.ratio.value)}x{' *' * self.real}"


def change(contest: Contest, ranking: Ranking, standing: Standing) -> Change | None:
    first = contest.rankings[0]
    row = standing.row
    twin = next(
        (each.row for each in first.standings if each.row.entry.name == row.entry.name), None
    )
    if ranking is first or not twin:
        return None
    ratio = row.rates.over(twin.rates)
    bound = 1 + kind_of(row).drift
    return Change(ratio, ratio.low > bound or ratio.high < 1 / bound)
