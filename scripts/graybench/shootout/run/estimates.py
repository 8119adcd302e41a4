"""Estimates each row's time from the turns that it has taken.

A row that computes gets its undisturbed time. A row that writes to a pipe or a file gets its median
time, because its fastest samples are lucky ones, which do not repeat.

This is done several times during a run, to see which rows need more turns, and once at its end.
"""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import median

import numpy as np
from numpy.typing import NDArray

from graybench.results.stats import MIN_REPETITIONS, median_interval
from graybench.results.undisturbed import (
    Slices,
    at_usual_clock,
    undisturbed_times,
    usual_probe_time,
)
from graybench.shootout.run.bench import RowSpec, TurnResult
from graybench.shootout.run.slow_rounds import Sample, at_typical_speed
from graybench.shootout.run.turns import ScheduledRow

# How many of the fastest processes are kept as a row's repetitions. Its interval will reach to the
# middle one of these, so a speed has to be seen in five processes before it can beat another row.
_REPETITIONS = 9
# The samples of output are dealt into this many groups, and the median of each is a repetition.
_OUTPUT_REPETITIONS = 15


@dataclass(frozen=True)
class TimedTurn:
    process: int  # the number of the process in which it ran
    result: TurnResult
    round: int = 0  # within that process


Timings = Mapping[ScheduledRow, Sequence[TimedTurn]]  # each row's turns, in the order they ran


@dataclass(frozen=True)
class RowEstimate:
    times: Sequence[float]  # seconds for the whole work, one for each repetition; least first
    disturbed: float | None  # the share of its slices that other work slowed down; None for output
    # How uncertain the figure is: how much slower than the fastest process the fifth fastest was
    # or, for output, the relative width of the median's interval. It is infinite at first.
    spread: float

    @property
    def time(self) -> float:
        """The row's figure."""
        return median(self.times) if self.disturbed is None else self.times[0]


def usual_probe_nanoseconds(timings: Timings) -> float:
    """What the clock probe takes at the clock rate to which every row is corrected."""
    probes = [
        np.concatenate([turn.result.slices[:, -1] for turn in turns]) for turns in timings.values()
    ]
    return usual_probe_time(probes)


def estimate_rows(timings: Timings) -> dict[ScheduledRow, RowEstimate]:
    """Rows are estimated together, since all are corrected to the same clock rate."""
    if not timings:
        return {}
    tables = {
        row: np.concatenate([turn.result.slices for turn in turns])
        for row, turns in timings.items()
    }
    usual_probe = usual_probe_nanoseconds(timings)
    samples = _output_samples(timings)
    return {
        row: _from_samples(samples[row])
        if row.spec.writes_output
        else _from_slices(row.spec, _slices(turns, tables[row], usual_probe))
        for row, turns in timings.items()
    }


def _slices(turns: Sequence[TimedTurn], table: NDArray[np.int64], usual_probe: float) -> Slices:
    """`table` holds the slices of all these turns, joined in order."""
    kinds, steps, nanoseconds, probes = table.T
    seconds = at_usual_clock(np.maximum(nanoseconds, 1) / 1e9, probes, usual_probe)
    slice_counts = [len(turn.result.slices) for turn in turns]
    turn_numbers = np.repeat(np.arange(len(turns)), slice_counts)
    process_numbers = np.repeat([turn.process for turn in turns], slice_counts)
    return Slices(kinds, steps, seconds, turn_numbers, process_numbers)


def _from_slices(spec: RowSpec, slices: Slices) -> RowEstimate:
    times, disturbed = undisturbed_times(slices, spec.steps)
    enough = len(times) >= MIN_REPETITIONS
    spread = times[MIN_REPETITIONS - 1] / times[0] - 1 if enough else math.inf
    return RowEstimate(times[:_REPETITIONS], disturbed, spread)


def _output_samples(timings: Timings) -> dict[ScheduledRow, list[float]]:
    """Each turn of output is one sample: the seconds for the whole work, at that turn's rate."""
    jobs: dict[str, dict[ScheduledRow, list[Sample]]] = defaultdict(dict)
    for row, turns in timings.items():
        if row.spec.writes_output:
            jobs[row.group][row] = [
                Sample((turn.process, turn.round), turn.result.seconds_a_step * row.spec.steps)
                for turn in turns
            ]
    found: dict[ScheduledRow, list[float]] = {}
    for job in jobs.values():
        found.update(zip(job, at_typical_speed(list(job.values())), strict=True))
    return found


def _from_samples(samples: Sequence[float]) -> RowEstimate:
    """The samples are dealt like cards, so that every group spans the whole run.

    A slow minute then widens no row's interval, even in a job that is too small to be corrected.
    """
    count = min(_OUTPUT_REPETITIONS, len(samples))
    times = sorted(median(samples[first::count]) for first in range(count))
    interval = median_interval(times)
    spread = interval.high / interval.low - 1 if count == _OUTPUT_REPETITIONS else math.inf
    return RowEstimate(times, None, spread)
