"""Which row is timed when.

A run is a series of fresh processes. Each process times a batch of rounds, and in each round the
rows take one turn each, in random order. So every row is timed all through the run, and in many
processes, and neither a busy minute nor an unlucky address decides its figure.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from statistics import fmean, median
from typing import NamedTuple, TypeVar

from graybench.results.stats import MIN_REPETITIONS
from graybench.shootout.run.bench import Turn
from graybench.shootout.run.turns import ScheduledRow

_BISECTION_STEPS = 12

_Item = TypeVar("_Item")


class PlannedTurn(NamedTuple):
    round: int  # within its batch
    row: ScheduledRow
    turn: Turn


class Schedule:
    """Deals turns to one process after another, so that the last process ends on time.

    What a turn costs changes with the machine's load. So only one batch is planned at a time, from
    the costs that have been recorded so far. A row of weight 1 gets at most `most_seconds_a_row` in
    all, so a run with few rows ends early.
    """

    def __init__(
        self,
        rows: Sequence[ScheduledRow],
        processes: int,
        most_seconds_a_row: float,
        rng: random.Random,
    ) -> None:
        self._processes_left = processes
        self._most_seconds_a_row_and_process = most_seconds_a_row / processes
        self._rng = rng
        self._turns_dealt: Counter[ScheduledRow] = Counter()
        self._processes_joined: Counter[ScheduledRow] = Counter()
        self._recorded_seconds: dict[ScheduledRow, list[float]] = {row: [] for row in rows}
        self._priorities = dict.fromkeys(rows, 1.0)
        # The rows of one set all get the same number of turns. Most rows are a set by themselves.
        together = _split([row for row in rows if row.in_lockstep], lambda row: row.group)
        self._lockstep_sets = together + [[row] for row in rows if not row.in_lockstep]

    def set_priorities(self, priorities: Mapping[ScheduledRow, float]) -> None:
        """From now on, each of these rows' share of the time is multiplied by its priority."""
        self._priorities |= priorities

    def record(self, row: ScheduledRow, seconds: float) -> None:
        """Notes what a turn cost. Call it for every turn of a batch, before asking for the next."""
        self._recorded_seconds[row].append(seconds)

    def next_batch(self, seconds_left: float) -> list[PlannedTurn]:
        """The turns of the next process, in order. `seconds_left` is for the rest of the run."""
        remaining = self._remaining_turns(seconds_left)

        # A row's share of its remaining turns for this process is seldom a whole number. Adding a
        # random fraction before rounding down makes it right on average. Rows that are measured
        # against the same ceiling row get the same fraction, so equal shares give the same rounds.
        fraction = {row.ceiling: self._rng.random() for row in remaining}
        counts = {
            row: int(turns / self._processes_left + fraction[row.ceiling])
            for row, turns in remaining.items()
        }
        # Each process gives a row one repetition, and an interval needs several. So a row must not
        # sit out a process if too few others are left, even when the time has run out.
        for row in counts:
            if self._processes_joined[row] + self._processes_left <= MIN_REPETITIONS:
                counts[row] = max(counts[row], 1)
        self._processes_joined.update(row for row, count in counts.items() if count)
        self._processes_left -= 1

        # The row with most turns is in every round. The others' turns are evenly spaced among them,
        # and the same random fraction shifts where in its interval each turn falls.
        round_count = max(counts.values(), default=0)
        rounds: dict[int, list[ScheduledRow]] = defaultdict(list)
        for row, count in counts.items():
            for index in range(count):
                number = int((index + fraction[row.ceiling]) * round_count / count)
                rounds[number].append(row)

        batch = []
        for number, rows in sorted(rounds.items()):
            for row in self._shuffled_by_group(rows):
                batch.append(PlannedTurn(number, row, row.turn(self._turns_dealt[row])))
                self._turns_dealt[row] += 1
        return batch

    def _remaining_turns(self, seconds_left: float) -> dict[ScheduledRow, int]:
        """How many more turns each row should take, so that together they fill the time left.

        One number decides them all: the allowance, which is the seconds for a row of weight 1 and
        priority 1. A larger allowance never takes less time, so bisection finds the largest that
        fits. If none does, each row still gets its minimum of turns, and the run overruns.
        """
        costs = self._turn_costs()
        cap = self._most_seconds_a_row_and_process * self._processes_left

        def turns_for(allowance: float) -> dict[ScheduledRow, int]:
            turns = {}
            for rows in self._lockstep_sets:
                # The set pools its rows' seconds, and spends them on one turn for each at a time.
                pooled = sum(
                    row.weight * min(self._priorities[row] * allowance, cap) for row in rows
                )
                affordable = int(pooled / sum(costs[row] for row in rows))
                for row in rows:
                    turns[row] = max(affordable, row.min_turns - self._turns_dealt[row])
            return turns

        low, high = 0.0, cap
        for _ in range(_BISECTION_STEPS):
            middle = (low + high) / 2
            seconds = sum(count * costs[row] for row, count in turns_for(middle).items())
            if seconds <= seconds_left:
                low = middle
            else:
                high = middle
        return turns_for(low)

    def _turn_costs(self) -> dict[ScheduledRow, float]:
        """The seconds that each row's next turn is expected to take.

        A few turns cost far more than the rest, as when one is the first to touch memory that other
        rows then share. Rows in lockstep cause such costs for each other, so they go by their mean,
        which includes them. Other rows go by their median, which does not. All costs are then
        scaled to add up to the time really spent, which spreads what the medians left out.
        """
        typical = {}
        for row, recorded in self._recorded_seconds.items():
            samples = [row.turn_seconds, *recorded]
            typical[row] = fmean(samples) if row.in_lockstep else median(samples)
        expected = sum(typical[row] * len(each) for row, each in self._recorded_seconds.items())
        spent = sum(sum(each) for each in self._recorded_seconds.values())
        scale = spent / expected if expected else 1
        return {row: cost * scale for row, cost in typical.items()}

    def _shuffled_by_group(self, rows: Sequence[ScheduledRow]) -> Iterator[ScheduledRow]:
        """In random order, except that rows which are compared stay close in time.

        The rows of a group stay together, and so do the groups that share a ceiling.
        """
        for same_ceiling in self._shuffled(_split(rows, lambda row: row.ceiling)):
            for group in self._shuffled(_split(same_ceiling, lambda row: row.group)):
                yield from self._shuffled(group)

    def _shuffled(self, items: Sequence[_Item]) -> list[_Item]:
        return self._rng.sample(items, len(items))


def _split(
    rows: Sequence[ScheduledRow], key: Callable[[ScheduledRow], str]
) -> list[list[ScheduledRow]]:
    """One list for each value of the key."""
    by_key = defaultdict(list)
    for row in rows:
        by_key[key(row)].append(row)
    return list(by_key.values())
