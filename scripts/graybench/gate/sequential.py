"""An interval for the median ratio that may be looked at after every pair.

An ordinary interval, looked at again and again, is sooner or later wrong. This one is a sign test
turned into a bet. Against the claim "the median is at most m", bet that each next ratio is above m,
at even odds, spreading the stake evenly over all winning chances p from 1/2 to 1. After k wins in n
pairs, one unit has become

    the mean over p of (2p)^k (2(1 - p))^(n - k).

If the claim is true the game is at best fair, and by Ville's inequality the chance that the capital
*ever* reaches 1/alpha is at most alpha. Nothing is assumed about the shape of the noise; and when
nothing changed, the random order within a pair makes each sign a fair coin, even under drift.
"""

import math
from bisect import bisect_left
from collections.abc import Sequence
from functools import cache
from statistics import median

from scipy.special import betainc, betaln

from graybench.comparison.verdicts import Estimate


@cache
def wins_needed(pairs: int, alpha: float) -> int:
    """The fewest wins that refute a claim; more than `pairs` if none do."""

    def log_capital(wins: int) -> float:
        a, b = wins + 1, pairs - wins + 1
        return float((pairs + 1) * math.log(2) + betaln(a, b) + math.log(betainc(b, a, 0.5)))

    return bisect_left(range(pairs + 1), -math.log(alpha), lo=pairs // 2, key=log_capital)


def estimate(ratios: Sequence[float], alpha: float) -> Estimate:
    """Each bound is ever wrong, over all the looks at a growing list, with chance at most alpha."""
    ordered = sorted(ratios)
    wins = wins_needed(len(ordered), alpha)
    if wins > len(ordered):
        return Estimate(median(ordered))
    return Estimate(median(ordered), ordered[-wins], ordered[wins - 1])
