"""The calibration's cases, their targets, and the order of its trials."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

ROWS = ("multiply", "store", "sort", "chase")


@dataclass(frozen=True)
class Case:
    key: str
    title: str
    runs: int
    percent: int = 0  # the slowdown, in one row
    instructions: bool = False
    must_catch: Fraction = Fraction(1)


CASES = (
    Case("same", "no change", 50),
    Case("slow5", "5% slower", 20, percent=5, must_catch=Fraction(18, 20)),
    Case("slow10", "10% slower", 20, percent=10),
    Case("count_same", "instructions, no change", 4, instructions=True),
    Case("count1", "instructions, 1% more", 8, percent=1, instructions=True),
)
MAY_BE_UNDECIDED = Fraction(5, 50)


@dataclass(frozen=True)
class Trial:
    case: Case
    index: int

    @property
    def key(self) -> str:
        return f"{self.case.key}-{self.index:02}"

    @property
    def slow_row(self) -> str | None:
        return ROWS[self.index % len(ROWS)] if self.case.percent else None

    @property
    def head(self) -> str:
        """The variant that is set against `base`."""
        if self.slow_row:
            return f"{self.slow_row}_{self.case.percent}"
        return "rebuilt" if self.index % 2 else "base"


def plan(cases: Sequence[Case], most_runs: int | None = None) -> list[Trial]:
    """Spreads each case over the whole calibration, so that all meet the same spells of noise."""
    trials = [Trial(case, index) for case in cases for index in range(case.runs)[:most_runs]]
    return sorted(trials, key=lambda trial: trial.index / trial.case.runs)
