"""Who is timed when: shuffled rounds of short turns, spread over the run and over processes."""

import math
import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from graybench.run.bench import Offer, Turn
from graybench.stats import MIN_REPETITIONS

_SLICE_SECONDS = 0.0002  # short enough to fall between two bursts of a neighbour's work
_THREADED_SLICE_SECONDS = 0.0005  # long enough to hide sharing the work out
_SLICES_A_TURN = 8
_WARM_UP_SLICES = 4  # an Intel core is slow for a while after AVX-512
_LONG_PASS_SECONDS = 0.005  # what came before such a pass is soon forgotten

_Item = TypeVar("_Item")


@dataclass(frozen=True)
class Shape:
    """A row's turn, in steps."""

    slice: int
    length: int
    warm_up: int


def shape_for(offer: Offer, seconds_a_step: float) -> Shape:
    if offer.delivers:
        return Shape(offer.least, offer.least, 0)
    aim = _THREADED_SLICE_SECONDS if offer.threads > 1 else _SLICE_SECONDS
    size = max(offer.least, 1 << max(0, round(math.log2(aim / seconds_a_step))))
    piece = size if offer.seeks else max(size, offer.steps)  # the least that can be run
    if piece * seconds_a_step > _LONG_PASS_SECONDS:
        return Shape(size, piece, 0)
    length = max(piece, _SLICES_A_TURN * size, offer.settling)
    return Shape(size, length, max(piece, _WARM_UP_SLICES * size, offer.settling))


@dataclass(frozen=True, eq=False)
class Entrant:
    """A row, or the control that repeats it."""

    offer: Offer
    shape: Shape
    turn_seconds: float
    heat: str
    ceiling: str  # heats that share one are timed next to it
    copy: int = 0
    weight: float = 1

    def turn(self, number: int) -> Turn:
        """Each pass covers the work piece by piece. The pieces come in bit-reversed order, so that
        every stretch of it is spread over the run."""
        bits = max(self.offer.steps // self.shape.length, 1).bit_length() - 1
        piece = sum((number >> bit & 1) << (bits - 1 - bit) for bit in range(bits))
        first = piece * self.shape.length
        end = first + self.shape.length
        return Turn(self.offer, self.copy, first, end, self.shape.slice, self.shape.warm_up)

    def turns_in(self, seconds: float) -> int:
        """However short the time, enough to cover the whole work."""
        whole = math.ceil(self.offer.steps / self.shape.length)
        return max(int(self.weight * seconds / self.turn_seconds), whole, MIN_REPETITIONS)


def share_out(entrants: Sequence[Entrant], seconds: float, most_a_row: float) -> dict[Entrant, int]:
    """The number of turns for each, so that together they take that long if they can."""

    def counts(seconds_a_row: float) -> dict[Entrant, int]:
        turns = {each: each.turns_in(seconds_a_row) for each in entrants}
        # Rows that share a sink take their turns in the same rounds, and so under the same load.
        for same_sink in _grouped([e for e in entrants if e.offer.delivers], "ceiling"):
            time = sum(turns[each] * each.turn_seconds for each in same_sink)
            rounds = int(time / sum(each.turn_seconds for each in same_sink))
            turns |= {each: max(rounds, each.turns_in(0)) for each in same_sink}
        return turns

    low, high = 0.0, most_a_row
    for _ in range(16):
        middle = (low + high) / 2
        needed = sum(count * each.turn_seconds for each, count in counts(middle).items())
        low, high = (middle, high) if needed <= seconds else (low, middle)
    return counts(low)


def rounds(
    turns: Mapping[Entrant, int], processes: int, chance: random.Random
) -> list[list[tuple[int, Entrant, Turn]]]:
    """For each process, its turns in order, each with the number of its round."""
    total = max(processes, *turns.values())
    phases = {entrant.ceiling: chance.random() for entrant in turns}
    by_round: dict[int, dict[Entrant, Turn]] = defaultdict(dict)
    for entrant, count in turns.items():
        for number in range(count):
            at = int((number + phases[entrant.ceiling]) * total / count)
            by_round[at][entrant] = entrant.turn(number)

    batches: dict[int, list[tuple[int, Entrant, Turn]]] = defaultdict(list)
    for at, own in sorted(by_round.items()):
        order = _shuffled_together(list(own), chance)
        batches[at * processes // total] += [(at, entrant, own[entrant]) for entrant in order]
    return list(batches.values())


def _shuffled_together(entrants: Sequence[Entrant], chance: random.Random) -> Iterator[Entrant]:
    """In random order, but for a heat's rows staying together, and next to their ceiling."""

    def shuffled(items: Sequence[_Item]) -> list[_Item]:
        return chance.sample(items, len(items))

    for same_ceiling in shuffled(_grouped(entrants, "ceiling")):
        for heat in shuffled(_grouped(same_ceiling, "heat")):
            yield from shuffled(heat)


def _grouped(entrants: Sequence[Entrant], field: str) -> list[list[Entrant]]:
    groups = defaultdict(list)
    for entrant in entrants:
        groups[getattr(entrant, field)].append(entrant)
    return list(groups.values())
