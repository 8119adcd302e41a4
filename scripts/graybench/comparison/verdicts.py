"""The verdicts, and the one rule that turns a ratio and its interval into one of them."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from graybench.results import short_name


class Verdict(StrEnum):
    """In the order in which reports list them."""

    ERROR = "error"
    VANISHED = "vanished"
    SLOWER = "slower"
    UNDECIDED = "undecided"
    FASTER = "faster"
    UNCHANGED = "unchanged"
    NEW = "new"
    REMOVED = "removed"
    SKIPPED = "skipped"
    UNAVAILABLE = "unavailable"


@dataclass(frozen=True)
class Estimate:
    """Head over base, so above 1 is slower. Too little evidence leaves the bounds open."""

    ratio: float
    low: float = 0.0
    high: float = math.inf


@dataclass(frozen=True)
class Finding:
    """One line of a report."""

    name: str
    verdict: Verdict
    note: str = ""
    estimate: Estimate | None = None
    base: float | None = None  # seconds or instructions per iteration
    head: float | None = None
    samples: int = 0  # a side
    threshold_percent: float | None = None


@dataclass(frozen=True)
class Rule:
    """A change counts once it is shown to exceed the threshold.

    Showing that a change is *below* the threshold can take without end, so the margin lets a row
    pass once its ratio is within the threshold and its interval within threshold plus margin.
    """

    threshold_percent: float
    margin_percent: float = 0.0

    @property
    def _limit(self) -> float:
        return 1 + (self.threshold_percent + self.margin_percent) / 100

    def verdict(self, estimate: Estimate) -> Verdict:
        """The verdict while more evidence can still be had."""
        threshold = 1 + self.threshold_percent / 100
        if estimate.low > threshold:
            return Verdict.SLOWER
        if estimate.high < 1 / threshold:
            return Verdict.FASTER
        narrow = 1 / self._limit <= estimate.low and estimate.high <= self._limit
        if narrow and 1 / threshold <= estimate.ratio <= threshold:
            return Verdict.UNCHANGED
        return Verdict.UNDECIDED

    def final_verdict(self, estimate: Estimate) -> tuple[Verdict, str]:
        """The verdict and a note. Doubt that a row got faster is no reason to hold up a change."""
        verdict = self.verdict(estimate)
        if verdict is Verdict.UNDECIDED and estimate.high <= self._limit:
            return Verdict.UNCHANGED, f"may be {'faster' if estimate.ratio < 1 else 'a bit slower'}"
        return verdict, ""


def matches(pattern: re.Pattern[str], full_name: str) -> bool:
    """Users anchor patterns without thinking of suffixes, so either spelling of a name counts."""
    return any(pattern.search(name) for name in (full_name, short_name(full_name)))


def missing(name: str, allowed: Iterable[re.Pattern[str]]) -> Finding:
    """The finding for a row that only the base has."""
    if any(matches(pattern, name) for pattern in allowed):
        return Finding(name, Verdict.REMOVED, "its removal is allowed")
    return Finding(name, Verdict.VANISHED, "gone, and not among the allowed removals")
