"""How sure a result is, in words."""

from dataclasses import dataclass

from graybench.results.stats import Interval
from graybench.shootout.ranking.jobs import Ranking
from graybench.shootout.ranking.tolerance import ROUGH_ABOVE, is_synced

FIRM_UP_TO = 0.03
ROUGH = "rough"
MEANING = (
    "The run times one contestant of each job twice. The noise is how far apart those two figures "
    "may be, given their confidence intervals. A result is called firm if the noise is at most "
    f"{FIRM_UP_TO:.0%}, fair if at most {ROUGH_ABOVE:.0%}, and otherwise rough. Writing with a "
    "sync to disk is always rough. The word grades only the noise, so a lead far above the noise "
    "holds even in a rough result. Contestants tie if their own intervals cannot separate them."
)


@dataclass(frozen=True)
class Certainty:
    word: str  # "firm", "fair" or "rough"
    reason: str

    @property
    def sentence(self) -> str:
        return f"This result is {self.word}: {self.reason}."


def is_rough(figure: Interval) -> bool:
    """Whether one row's figure is too uncertain to rely on."""
    return figure.uncertainty > ROUGH_ABOVE


def percent(noise: float) -> str:
    """Such as "0.6%", or "3.7x" where it is large. It is never 0.0%, which would mean exact."""
    return f"{1 + noise:.1f}x" if noise >= 1 else f"{max(noise, 0.001):.1%}"


def certainty(ranking: Ranking) -> Certainty:
    noise = ranking.noise
    if noise is None:
        return Certainty(ROUGH, "there are too few timings to measure its noise")
    reason = f"differences under {percent(noise)} may be noise"
    if is_synced(ranking.standings[0].row):
        return Certainty(ROUGH, f"{reason}, and a disk's speed changes with its other users")
    if noise > ROUGH_ABOVE:
        return Certainty(ROUGH, reason)
    return Certainty("fair" if noise > FIRM_UP_TO else "firm", reason)
