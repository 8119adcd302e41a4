"""A run: size the writers' buffers, verify every row, guess its speed, and time all in rounds.

Unlike the shuffled rounds of rounds.py, a run has hundreds of rows to fit into a fixed time, and
its timings are too short for a process each. So it plans its rounds, and sends them in batches.
"""

import random
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from graybench.results.families import Prominence, RankGroup
from graybench.shootout.run.bench import Bench, Description, RowSpec, Turn
from graybench.shootout.run.buffers import with_best_buffers
from graybench.shootout.run.estimates import TimedTurn, Timings, estimate_rows
from graybench.shootout.run.priorities import priorities
from graybench.shootout.run.schedule import Schedule
from graybench.shootout.run.selection import Plan
from graybench.shootout.run.turns import ScheduledRow, shape_for
from graybench.system.progress import status_line

_PLAIN_LINE_EVERY = 30  # seconds between lines of progress, where stderr is no terminal
_SHOWN_WEIGHT = 2  # for rows that get a table in the report, and for ceilings
_UNSHOWN_WEIGHT = 0.5  # for sizes that no chart or sentence uses
_THREADED_WEIGHT = 3  # All of such a row's CPUs are seldom quiet at once.
_PRIORITY_UPDATES = 12  # in a run
_MIN_TIMING_SHARE = 0.4  # of the plan's time, however long verifying took
_TRIAL_SHARE = 0.04  # of the plan's time, for finding the best buffer sizes
_MOST_PILOT_TURNS = 3
_FIRST_PILOT_SLICES = 256  # Work that cannot seek spends its first slices on setting up.


@dataclass(frozen=True)
class _Guess:
    """A row's rough speed, which is enough to size its turns."""

    seconds_a_step: float
    turn_seconds: float


class Progress:
    """The run's clock, and a line that says what the run is doing."""

    def __init__(self, show: Callable[[str], None]) -> None:
        self._show = show
        self._started = self._last_line = time.monotonic()

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._started

    def say(self, stage: str) -> None:
        minutes, seconds = divmod(int(self.seconds), 60)
        line = f"{minutes}:{seconds:02}  {stage}"
        self._show(line)
        if not sys.stderr.isatty() and time.monotonic() - self._last_line >= _PLAIN_LINE_EVERY:
            print(line, file=sys.stderr, flush=True)
            self._last_line = time.monotonic()


def measure(
    bench: Bench, description: Description, chosen: Sequence[RowSpec], plan: Plan
) -> Timings:
    """Verifies and times the chosen rows. A ceiling is timed as each of its candidate rows."""
    by_name = {spec.name: spec for spec in description.specs}
    wanted = [by_name[name] for spec in chosen for name in spec.candidate_rows or [spec.name]]
    specs = [spec for spec in wanted if not spec.unavailable]
    print(f"Verifying and timing {len(specs)} rows", file=sys.stderr)
    with status_line() as show:
        progress = Progress(show)
        progress.say("finding the writers' best buffer sizes")
        specs = with_best_buffers(bench, specs, _TRIAL_SHARE * plan.seconds)
        on_one_cpu = [spec for spec in specs if not spec.wall_clock]
        threads_and_output = [spec for spec in specs if spec.wall_clock]
        bench.verify(
            [batch for batch in (on_one_cpu, threads_and_output) if batch],
            lambda done: progress.say(f"verified {done} of {len(specs)} rows"),
        )
        progress.say("sizing the slices")
        rows = list(_rows_to_schedule(description, _pilot(bench, specs), plan))
        return _time(bench, rows, plan, progress)


def _time(bench: Bench, rows: Sequence[ScheduledRow], plan: Plan, progress: Progress) -> Timings:
    deadline = max(plan.seconds, progress.seconds + _MIN_TIMING_SHARE * plan.seconds)
    schedule = Schedule(rows, plan.processes, plan.seconds_a_row, random.Random())
    timings: dict[ScheduledRow, list[TimedTurn]] = defaultdict(list)
    for process in range(plan.processes):
        progress.say(f"timing, in process {process + 1} of {plan.processes}")
        if process % (plan.processes // _PRIORITY_UPDATES) == 0:
            schedule.set_priorities(priorities(estimate_rows(timings)))
        started = progress.seconds
        batch = schedule.next_batch(deadline - started)
        if not batch:
            continue
        results = bench.take([planned.turn for planned in batch])
        # Planning, and starting and ending the process, take time too. Its turns share that cost.
        overhead = (progress.seconds - started) / sum(result.seconds for result in results)
        for planned, result in zip(batch, results, strict=True):
            schedule.record(planned.row, result.seconds * overhead)
            timings[planned.row].append(TimedTurn(process, result, planned.round))
    return timings


def _pilot(bench: Bench, specs: Sequence[RowSpec]) -> dict[RowSpec, _Guess]:
    """Guesses each row's speed from a few trial turns.

    The first has the shortest slices that the row allows, which may be too short to show its real
    speed. So a row that warms up then tries the turn that this speed suggests, until the suggestion
    stops changing.
    """
    guesses: dict[RowSpec, _Guess] = {}
    turns = [_first_pilot_turn(spec) for spec in specs]
    for _ in range(_MOST_PILOT_TURNS):
        retries = []
        for turn, result in zip(turns, bench.take(turns), strict=True):
            slices = result.slices.tolist()
            nanoseconds_a_step = min(max(elapsed, 1) / steps for _, steps, elapsed, _ in slices)
            seconds_a_step = nanoseconds_a_step / 1e9
            shape = shape_for(turn.spec, seconds_a_step)
            # The suggested turn should cost what this one did, and its extra steps (or fewer).
            extra_steps = (shape.warm_up + shape.length) - (turn.warm_up + turn.end)
            turn_seconds = max(result.seconds + extra_steps * seconds_a_step, seconds_a_step)
            guesses[turn.spec] = _Guess(seconds_a_step, turn_seconds)
            if shape.warm_up and extra_steps:
                retries.append(Turn(turn.spec, 0, 0, shape.length, shape.slice, shape.warm_up))
        if not retries:
            break
        turns = retries
    return guesses


def _first_pilot_turn(spec: RowSpec) -> Turn:
    if spec.writes_output:
        end = spec.min_slice_steps
    else:
        end = min(spec.steps, _FIRST_PILOT_SLICES * spec.min_slice_steps)
    return Turn(spec, copy=0, first=0, end=end, slice=spec.min_slice_steps)


def _weight_of(group: RankGroup) -> float:
    """A group's share of the time follows how much the report makes of it."""
    if group.prominence > Prominence.MINOR:
        return _SHOWN_WEIGHT
    is_on_curve = any(group.job.key in curve.jobs for curve in group.family.curves)
    return 1 if is_on_curve else _UNSHOWN_WEIGHT


def _rows_to_schedule(
    description: Description, guesses: Mapping[RowSpec, _Guess], plan: Plan
) -> Iterator[ScheduledRow]:
    """The rows of every rank group, a control for each group, and then the ceilings."""

    def scheduled(
        spec: RowSpec, group: str, ceiling: str, weight: float, can_win: bool
    ) -> ScheduledRow:
        guess = guesses[spec]
        if spec.writes_output:
            weight *= plan.output_weight
        elif spec.threads > 1:
            weight *= _THREADED_WEIGHT
        shape = shape_for(spec, guess.seconds_a_step)
        return ScheduledRow(
            spec, shape, guess.turn_seconds, group, ceiling, weight=weight, can_win=can_win
        )

    catalogue = description.catalogue
    ungrouped = {spec.short_name: spec for spec in guesses}
    entries = [entry for name in ungrouped if (entry := catalogue.entry(name))]
    for group in catalogue.groups(entries):
        weight = _weight_of(group)
        ceiling = group.job.ceiling_at(group.n) or group.key
        rows = []
        for entry in group.entries:
            can_win = entry.n == group.n and not entry.unsafe
            rows.append(scheduled(ungrouped.pop(entry.name), group.key, ceiling, weight, can_win))
        yield from rows
        # The control is the likely winner, timed a second time.
        if contenders := [row for row in rows if row.can_win]:
            fastest = min(contenders, key=lambda row: guesses[row.spec].seconds_a_step)
            yield replace(fastest, copy=1)

    # What is left are ceilings and their candidate rows. Each ceiling is a group of its own.
    ceiling_of = {
        candidate: spec.short_name
        for spec in description.specs
        for candidate in spec.candidate_rows
    }
    for name, spec in ungrouped.items():
        ceiling = ceiling_of.get(spec.name, name)
        yield scheduled(spec, ceiling, ceiling, _SHOWN_WEIGHT, can_win=True)
