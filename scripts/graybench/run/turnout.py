"""What a row's turns come to, so far or in the end."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from graybench import stats
from graybench.run.bench import Offer, Taken

# A sink's fastest slices lie further apart than a CPU's, so more of them must bear a figure out.
_REPETITIONS_TO_A_SINK = 11


@dataclass(frozen=True)
class Timed:
    process: int
    taken: Taken


@dataclass(frozen=True)
class Turnout:
    times: Sequence[float]  # of the whole work, undisturbed, in the fastest processes; least first
    disturbed: float  # the share of the slices
    complete: bool  # whether there have been enough processes

    @property
    def doubt(self) -> float:
        """How far the times lie apart. They agree once the row has often enough been left alone."""
        return self.times[-1] / self.times[0] - 1 if self.complete else np.inf


def turnout(offer: Offer, turns: Sequence[Timed]) -> Turnout:
    kinds, steps, nanoseconds = np.concatenate([turn.taken.slices for turn in turns]).T
    numbers = np.repeat(np.arange(len(turns)), [len(turn.taken.slices) for turn in turns])
    processes = np.array([turn.process for turn in turns])[numbers]
    slices = stats.Slices(kinds, steps, np.maximum(nanoseconds, 1) / 1e9, numbers, processes)
    times, disturbed = stats.undisturbed_times(slices, offer.steps)
    wanted = _REPETITIONS_TO_A_SINK if offer.delivers else stats.MIN_REPETITIONS
    return Turnout(times[:wanted], disturbed, len(times) >= wanted)
