"""The statistics: from slices to repetitions, from repetitions to places, and the gate's test.

Timings have long tails, and a pipe's can have two modes, so ranks serve where a mean would not.
"""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from statistics import NormalDist, median, quantiles

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtr, betainc, betaln, stdtrit

MIN_REPETITIONS = 5
TIE_MARGIN = 0.02  # code layout alone moves a row by about this much
UNDISTURBED = 0.02  # the quantile of slices that stands for a CPU with no neighbour
_DISTURBED_BY = 0.10
_EACH_TAIL = 0.025
_MAX_SAMPLES = 1000  # a side: every sample is set against every other


@dataclass(frozen=True)
class Estimate:
    """Head over base, so above 1 is slower. Too little evidence leaves the bounds open."""

    ratio: float
    low: float = 0.0
    high: float = math.inf


@dataclass(frozen=True)
class Interval:
    value: float
    low: float
    high: float

    def scaled(self, factor: float) -> "Interval":
        return Interval(self.value * factor, self.low * factor, self.high * factor)


def centre(samples: Sequence[float]) -> Interval:
    """The median, between the order statistics that hold it with 95% confidence.

    Under six samples none do, and the interval is the range.
    """
    ordered = sorted(samples)
    trimmed = 0
    while bdtr(trimmed + 1, len(ordered), 0.5) <= _EACH_TAIL:
        trimmed += 1
    return Interval(median(ordered), ordered[trimmed], ordered[-1 - trimmed])


def rank_estimate(old: Sequence[float], new: Sequence[float]) -> Estimate:
    """Hodges and Lehmann's ratio, with the interval that inverts the U-test."""
    before, after = (np.sort(side)[:: math.ceil(len(side) / _MAX_SAMPLES)] for side in (old, new))
    ratios = np.sort(np.divide.outer(after, before), axis=None)
    spread = math.sqrt(ratios.size * (before.size + after.size + 1) / 12)
    beyond = int(ratios.size / 2 - NormalDist().inv_cdf(1 - _EACH_TAIL) * spread - 0.5)
    return Estimate(float(np.median(ratios)), float(ratios[beyond]), float(ratios[-1 - beyond]))


def welch_estimate(old: tuple[float, float], new: tuple[float, float], count: int) -> Estimate:
    """A t interval on the logarithm, with the fewer degrees of freedom of the two sides."""
    ratio = new[0] / old[0]
    factor = math.exp(stdtrit(count - 1, 1 - _EACH_TAIL) * math.hypot(old[1], new[1]))
    return Estimate(ratio, ratio / factor, ratio * factor)


@cache
def wins_needed(pairs: int, alpha: float) -> int:
    """The fewest wins that refute a claim; more than `pairs` if none do."""

    def log_capital(wins: int) -> float:
        a, b = wins + 1, pairs - wins + 1
        return float((pairs + 1) * math.log(2) + betaln(a, b) + math.log(betainc(b, a, 0.5)))

    return bisect_left(range(pairs + 1), -math.log(alpha), lo=pairs // 2, key=log_capital)


def sequential_estimate(ratios: Sequence[float], alpha: float) -> Estimate:
    """The median ratio, in an interval that may be looked at after every pair.

    Each bound is ever wrong, over all the looks at a growing list, with chance at most alpha.

    An ordinary interval, looked at again and again, is sooner or later wrong. This one is a sign
    test turned into a bet. Against the claim "the median is at most m", bet that each next ratio is
    above m, at even odds, spreading the stake evenly over all winning chances p from 1/2 to 1.
    After k wins in n pairs, one unit has become

        the mean over p of (2p)^k (2(1 - p))^(n - k).

    If the claim is true the game is at best fair, and by Ville's inequality the chance that the
    capital *ever* reaches 1/alpha is at most alpha. Nothing is assumed about the shape of the
    noise; and when nothing changed, the random order within a pair makes each sign a fair coin,
    even under drift.
    """
    ordered = sorted(ratios)
    wins = wins_needed(len(ordered), alpha)
    if wins > len(ordered):
        return Estimate(median(ordered))
    return Estimate(median(ordered), ordered[-wins], ordered[wins - 1])


def ratio(top: Sequence[float], bottom: Sequence[float]) -> Interval:
    """The ratio of the medians, in the interval that inverts the U-test.

    With too few samples for that, the interval holds every ratio of one sample to another.
    """
    value = median(top) / median(bottom)
    if min(len(top), len(bottom)) < MIN_REPETITIONS:
        return Interval(value, min(top) / max(bottom), max(top) / min(bottom))
    estimate = rank_estimate(bottom, top)
    return Interval(value, min(value, estimate.low or value), max(value, estimate.high or value))


def is_tie(faster: Sequence[float], slower: Sequence[float]) -> bool:
    lead = ratio(faster, slower)
    return lead.low <= 1 or lead.value < 1 + TIE_MARGIN


def places(rates: Sequence[Sequence[float]]) -> list[int]:
    """Each row's place, from its samples: 1, 2, 2, 4.

    A new place begins only where every row above is told apart from every row below. So rows that
    cannot be told apart always share one, and places follow the rates.
    """
    order = sorted(range(len(rates)), key=lambda index: -median(rates[index]))
    numbers = [0] * len(rates)
    place, reach = 1, 0  # `reach` is the lowest position that ties with any so far
    for position, index in enumerate(order):
        if position > reach:
            place = position + 1
        numbers[index] = place
        below = range(position + 1, len(order))
        reach = max([reach, *(at for at in below if is_tie(rates[index], rates[order[at]]))])
    return numbers


@dataclass(frozen=True)
class Slices:
    """A row's timed slices. Each array has an entry for each, in the order in which they ran."""

    kinds: NDArray[np.int64]  # those of one kind do the same work
    steps: NDArray[np.int64]
    seconds: NDArray[np.float64]
    repetitions: NDArray[np.int64]  # which one it counts towards, from 0

    @property
    def paces(self) -> NDArray[np.float64]:
        return self.seconds / self.steps

    def by_repetition(self, values: NDArray[np.float64]) -> list[NDArray[np.float64]]:
        return [values[self.repetitions == each] for each in np.unique(self.repetitions)]


def _slowdowns(slices: Slices, steps: int, quantile: float) -> tuple[float, NDArray[np.float64]]:
    """The time of the whole work at that quantile of each kind, and each slice's against its kind.

    The first slices to cover the work say how much of it each kind is. So a costly kind counts in
    full, however rare it is.
    """
    kinds, which = np.unique(slices.kinds, return_inverse=True)
    paces = slices.paces
    floors = np.array([np.quantile(paces[slices.kinds == kind], quantile) for kind in kinds])
    one_pass = np.cumsum(slices.steps) - slices.steps < steps
    pace = np.average(floors[which][one_pass], weights=slices.steps[one_pass])
    return float(pace * steps), paces / floors[which]


def times_at(quantile: float, slices: Slices, steps: int) -> list[float]:
    """For each repetition, the time that the whole work takes at that quantile of its slices."""
    whole, slowdowns = _slowdowns(slices, steps, quantile)
    return [whole * float(np.quantile(each, quantile)) for each in slices.by_repetition(slowdowns)]


def disturbed_shares(slices: Slices, steps: int) -> list[float]:
    """For each repetition, the share of slices that ran well behind the fast ones of their kind."""
    _, slowdowns = _slowdowns(slices, steps, UNDISTURBED)
    return [float(np.mean(each > 1 + _DISTURBED_BY)) for each in slices.by_repetition(slowdowns)]


def scatter(samples: Sequence[float]) -> float:
    """The interquartile range of two or more samples, as a fraction of their median."""
    lower, middle, upper = quantiles(samples, method="inclusive")
    return (upper - lower) / middle
