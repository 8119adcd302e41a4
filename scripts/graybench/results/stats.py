"""Confidence intervals. Timings have long tails and can have two modes, so these go by rank.

There is one estimator for each shape that data can have:

    median_interval    one sample of a fixed size: a row's repetitions
    sequential_median  one sample that is tested as it grows: the gate's paired ratios
    rank_ratio         two samples that are not paired: two rows, or one row in two files
    welch_ratio        the same, where a file kept only the mean and the standard deviation

undisturbed.py comes before these: it turns raw timings into repetitions.
"""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from statistics import NormalDist, median

import numpy as np
from scipy.special import bdtr, betainc, betaln, stdtrit

MIN_REPETITIONS = 5
_EACH_TAIL = 0.025  # of a 95% interval
_MAX_SAMPLES = 1000  # on each side of rank_ratio, whose cost is the product of the two counts


@dataclass(frozen=True)
class Interval:
    """A positive quantity (a time, a rate or a ratio) and the bounds that are believed to hold it.

    With too little evidence for bounds, they are left at 0 and infinity.
    """

    value: float
    low: float = 0.0
    high: float = math.inf

    @classmethod
    def exact(cls, value: float) -> "Interval":
        return cls(value, value, value)

    @property
    def bounded(self) -> bool:
        return self.low > 0 and self.high < math.inf

    @property
    def uncertainty(self) -> float:
        """How far the further bound lies from the value, as a share of the value."""
        return max(self.high - self.value, self.value - self.low) / self.value if self.value else 0

    @property
    def inverse(self) -> "Interval":
        return Interval(1 / self.value, 1 / self.high, 1 / self.low if self.low else math.inf)

    def scaled(self, factor: float) -> "Interval":
        return Interval(self.value * factor, self.low * factor, self.high * factor)

    def times(self, other: "Interval") -> "Interval":
        """The product of two independent measurements. Their relative errors add in quadrature."""
        value = self.value * other.value
        if not (self.bounded and other.bounded):
            return Interval(value)
        below = math.hypot(math.log(self.value / self.low), math.log(other.value / other.low))
        above = math.hypot(math.log(self.high / self.value), math.log(other.high / other.value))
        return Interval(value, value / math.exp(below), value * math.exp(above))


def _trimmed_median(samples: Sequence[float], trimmed: int) -> Interval:
    """The median, in the range that is left when `trimmed` samples are dropped from each end."""
    ordered = sorted(samples)
    return Interval(median(ordered), ordered[trimmed], ordered[-1 - trimmed])


def median_interval(samples: Sequence[float]) -> Interval:
    """The median, with its 95% confidence interval from the sign test.

    Fewer than six samples cannot give 95% confidence; their interval is their whole range.
    """
    trimmed = 0
    # bdtr(k, n, 0.5) is the chance that at most k of n samples fall below the true median.
    while bdtr(trimmed + 1, len(samples), 0.5) <= _EACH_TAIL:
        trimmed += 1
    return _trimmed_median(samples, trimmed)


def sequential_median(samples: Sequence[float], alpha: float) -> Interval:
    """The median, in an interval that stays valid if it is checked after every new sample.

    An ordinary interval that is checked again and again is sooner or later wrong. Here, the chance
    that a bound is *ever* wrong, over all the checks of a growing list, is at most alpha.

    It is a sign test turned into a bet. Against the claim "the median is at most m", bet that each
    next sample is above m, at even odds, spreading the stake evenly over all winning chances p from
    1/2 to 1. After k wins in n samples, a capital of 1 has become

        the mean over p of (2p)^k (2(1 - p))^(n - k).

    If the claim is true the game is at best fair, and by Ville's inequality the chance that the
    capital ever reaches 1/alpha is at most alpha. The lower bound is where claims stop being
    refuted in this way, and the upper bound is its mirror image.

    Nothing is assumed about the shape of the noise. When the gate compares two equal builds, the
    random order within each pair makes every win a fair coin, even if the machine's speed drifts.
    """
    wins = wins_needed(len(samples), alpha)
    if wins > len(samples):
        return Interval(median(samples))
    return _trimmed_median(samples, len(samples) - wins)


@cache
def wins_needed(count: int, alpha: float) -> int:
    """How many of `count` bets must be won for sequential_median's capital to reach 1/alpha.

    The answer is `count` + 1 if even winning them all is not enough.
    """

    def log_capital(wins: int) -> float:
        a, b = wins + 1, count - wins + 1
        return float((count + 1) * math.log(2) + betaln(a, b) + math.log(betainc(b, a, 0.5)))

    return bisect_left(range(count + 1), -math.log(alpha), lo=count // 2, key=log_capital)


def rank_ratio(old: Sequence[float], new: Sequence[float]) -> Interval:
    """New over old, as the median of the ratios of all pairs (the Hodges-Lehmann estimator).

    Its 95% interval holds every ratio that the Mann-Whitney U-test would not reject.
    """
    old, new = _thinned(old), _thinned(new)
    ratios = np.sort(np.divide.outer(new, old), axis=None)
    u_deviation = math.sqrt(ratios.size * (len(old) + len(new) + 1) / 12)
    # The critical value of U, by the normal approximation with a continuity correction.
    trimmed = int(ratios.size / 2 - NormalDist().inv_cdf(1 - _EACH_TAIL) * u_deviation - 0.5)
    return Interval(float(np.median(ratios)), float(ratios[trimmed]), float(ratios[-1 - trimmed]))


def _thinned(samples: Sequence[float]) -> list[float]:
    """At most _MAX_SAMPLES of them, evenly spaced in rank."""
    return sorted(samples)[:: math.ceil(len(samples) / _MAX_SAMPLES)]


def welch_ratio(old: tuple[float, float], new: tuple[float, float], count: int) -> Interval:
    """New over old, where each is a mean and its relative standard error.

    The 95% interval is Welch's, on the logarithm. To be safe, its degrees of freedom are those of
    `count`, the size of the smaller sample.
    """
    (old_mean, old_error), (new_mean, new_error) = old, new
    ratio = new_mean / old_mean
    factor = math.exp(stdtrit(count - 1, 1 - _EACH_TAIL) * math.hypot(old_error, new_error))
    return Interval(ratio, ratio / factor, ratio * factor)
