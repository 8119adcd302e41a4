"""Medians and ratios with intervals that assume nothing about the distribution.

Timings have long tails, and a pipe's can have two modes, so ranks serve where a mean would not.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median, quantiles

from scipy.special import bdtr

from graybench.comparison.unpaired import MIN_REPETITIONS, rank_estimate

TIE_MARGIN = 0.02  # code layout alone moves a row by about this much
_EACH_TAIL = 0.025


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


def scatter(samples: Sequence[float]) -> float:
    """The interquartile range of two or more samples, as a fraction of their median."""
    lower, middle, upper = quantiles(samples, method="inclusive")
    return (upper - lower) / middle
