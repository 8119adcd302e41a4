"""A contestant in one run, against itself in the first of the runs that stand side by side."""

from dataclasses import dataclass

from graybench.shootout import wording
from graybench.shootout.jobs import Contest, Ranking, Standing
from graybench.stats import Interval

# How far a row may move from one run to the next by itself, which no run's interval holds.
CPU_DRIFT = 0.05
WALL_DRIFT = 0.15

MEANING = (
    f"A * marks a real difference: the ratio's whole interval is over {CPU_DRIFT:.0%} from 1, "
    f"or {WALL_DRIFT:.0%} for threads, pipes and files."
)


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
    bound = 1 + (WALL_DRIFT if row.benchmark.clock == "real" else CPU_DRIFT)
    return Change(ratio, ratio.low > bound or ratio.high < 1 / bound)
