"""What Gray order, SIMD lanes and threads are each worth in a real loop.

Each is the speed of one method over that of another, which differs from it in that alone.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

from graybench.report import wording
from graybench.results.rates import TIE_MARGIN
from graybench.shootout.ranking.jobs import Ranking, Standing
from graybench.shootout.ranking.ratios import Ratio, ratios
from graybench.shootout.ranking.runs import counted


class Factor(Enum):
    """A column's title, the method that has the factor, and the method that lacks it."""

    ORDER = ("Gain from Gray order, without lanes", "for_each_flip", "binary")
    ORDER_IN_LANES = ("Gain from Gray order, in lanes", "simd", "simd_binary")
    LANES = ("Gain from lanes", "simd", "for_each_flip")
    THREADS = ("Gain from all CPUs", "openmp", "simd")

    def __init__(self, title: str, having: str, lacking: str) -> None:
        self.title, self.having, self.lacking = title, having, lacking


@dataclass(frozen=True)
class Gain:
    having: Standing
    lacking: Standing

    @property
    def ratio(self) -> float:
        return self.having.rate.value / self.lacking.rate.value

    @property
    def is_tie(self) -> bool:
        return self.having.place == self.lacking.place

    def __str__(self) -> str:
        return wording.bracketed(wording.times(self.ratio), "a tie" * self.is_tie)


def gains(ranking: Ranking) -> dict[Factor, Gain]:
    """The factors that the job has both methods for; none unless it is a loop over all states."""
    if Factor.ORDER_IN_LANES.lacking not in ranking.group.family.contestants:
        return {}
    pairs = {each: (ranking.find(each.having), ranking.find(each.lacking)) for each in Factor}
    return {factor: Gain(a, b) for factor, (a, b) in pairs.items() if a and b}


def sentence(ranking: Ranking) -> str:
    """What each factor is worth in one loop; "" for a job that is no such loop."""
    found = gains(ranking)
    parts = []
    if lanes := found.get(Factor.LANES):
        parts.append(f"SIMD lanes are worth {lanes}")
    if (threads := found.get(Factor.THREADS)) and threads.having.row.threads > 1:
        parts.append(f"{threads.having.row.threads} threads are worth {threads}")
    order = [
        f"{found[factor]} {where}"
        for factor, where in ((Factor.ORDER_IN_LANES, "in lanes"), (Factor.ORDER, "without lanes"))
        if factor in found
    ]
    sentences = [f"{' and '.join(parts)}."] if parts else []
    if order:
        sentences.append(f"Over plain counting, Gray order is worth {' and '.join(order)}.")
    return " ".join(sentences)


def overall(rankings: Sequence[Ranking]) -> str:
    """The same over several loops; "" if the rankings do not show what Gray order is worth."""
    every = [gains(ranking) for ranking in rankings]
    order, lanes, threads = (
        [found[factor].ratio for found in every if factor in found]
        for factor in (Factor.ORDER_IN_LANES, Factor.LANES, Factor.THREADS)
    )
    if not order or not lanes:
        return ""
    sentences = [
        _verdict(max(order)),
        f"Across {counted(len(order), 'main loop')} in SIMD lanes, it is {_spread(order)} as fast "
        "as plain counting that also updates its result for each bit that changes.",
        f"There the lanes themselves are worth {_spread(lanes)}"
        + (f", and using every CPU another {_spread(threads)}." if threads else "."),
    ]
    if updating := [each for each in ratios(rankings[0].run) if _is_updating(each)]:
        sizes = " or ".join(dict.fromkeys(f"n={each.n}" for each in updating))
        sentences.append(
            "Updating the result is "
            f"{_spread([each.interval.value for each in updating])} as fast as computing it afresh "
            f"for each state ({sizes}). That includes Gray order's gain, but counting can "
            "update its result too."
        )
    return " ".join(sentences)


def _verdict(best_gain: float) -> str:
    if best_gain < 1 + TIE_MARGIN:
        return "Gray order does not help."
    return "Gray order helps a little." if best_gain < 2 else "Gray order can help a lot."


def _is_updating(ratio: Ratio) -> bool:
    """`scratch` runs only at a smaller size, so it is compared in the family's own ratios."""
    return ratio.bottom.endswith("/scratch")


def _spread(values: Sequence[float]) -> str:
    return " to ".join(dict.fromkeys(wording.times(each) for each in (min(values), max(values))))
