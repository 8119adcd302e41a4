"""The rounds: every row's whole work, spread over the run, in an order that favours none."""

import math
import random
from collections import Counter
from itertools import groupby, pairwise

import pytest

from graybench.run import schedule
from graybench.run.bench import Offer
from graybench.run.schedule import Entrant


def entrant(name, seconds_a_step, heat="a", **fields):
    offer = Offer(name, **{"steps": 2**30, "least": 2**12} | fields)
    shape = schedule.shape_for(offer, seconds_a_step)
    return Entrant(offer, shape, (shape.warm_up + shape.length) * seconds_a_step, heat, heat[0])


FIELD = [
    entrant("quick", 4e-11),
    entrant("slow", 2e-9),
    entrant("cannot seek", 4e-9, seeks=False),
    entrant("tiny", 1e-9, "aa", steps=16, least=16),
    entrant("tiny, and cannot seek", 1e-9, "aa", steps=16, least=16, seeks=False),
    entrant("table", 1e-9, "b", settling=2**24),
    entrant("opaque", 2.0, "c", steps=1, least=1),
    entrant("pipe", 1e-8, "d", steps=2**24, least=2**21, delivers=True),
    entrant("slower pipe", 3e-8, "d", steps=2**24, least=2**21, delivers=True),
]


def planned(seconds, field=FIELD, load=lambda who, process: 1):
    """The batches, when a turn takes `load` times what was guessed."""
    rounds, batches = schedule.Schedule(field, 24, 3, random.Random(0)), []
    for process in range(24):
        batches.append(rounds.next_batch(seconds))
        for _, who, _ in batches[-1]:
            rounds.record(who, who.turn_seconds * load(who, process))
            seconds -= who.turn_seconds * load(who, process)
    return batches


def seconds_of(batches, load=lambda who, process: 1):
    numbered = ((process, who) for process, batch in enumerate(batches) for _, who, _ in batch)
    return sum(who.turn_seconds * load(who, process) for process, who in numbered)


@pytest.mark.parametrize("each", FIELD, ids=lambda each: each.offer.name)
def test_with_no_time_at_all_a_row_still_covers_its_work_in_five_processes(each):
    batches = [[turn for _, who, turn in batch if who is each] for batch in planned(0)]
    assert sum(map(bool, batches)) >= 5
    pieces = [(turn.first, turn.end) for batch in batches for turn in batch]
    first_pass = sorted(pieces[: math.ceil(each.offer.steps / each.shape.length)])
    assert first_pass[0][0] == 0
    assert all(before[1] == after[0] for before, after in pairwise(first_pass))
    assert first_pass[-1][1] >= each.offer.steps


def test_every_stretch_of_a_slow_walk_is_timed_in_every_process():
    slow = FIELD[1]
    for batch in planned(0):
        eighths = {8 * turn.first // slow.offer.steps for _, who, turn in batch if who is slow}
        assert eighths == set(range(8))


def test_slices_are_short_on_the_cpu_and_whole_for_a_sink():
    shapes = {each.offer.name: each.shape for each in FIELD}
    assert (shapes["quick"].slice, shapes["slow"].slice, shapes["tiny"].slice) == (
        2**22,
        2**17,
        2**18,
    )
    assert shapes["cannot seek"] == schedule.Shape(2**16, 2**30, 0)
    assert shapes["table"].warm_up == 2**24
    assert shapes["pipe"] == schedule.Shape(2**21, 2**21, 0)


def alike(count):
    return [entrant(f"{number}", 1e-8, steps=2**20) for number in range(count)]


def test_more_rows_share_the_time_and_do_not_add_to_it():
    for count in (30, 90):
        assert seconds_of(planned(20, alike(count))) == pytest.approx(20, rel=0.03)
    assert seconds_of(planned(20, alike(1))) == pytest.approx(3, rel=0.01)


def test_a_run_ends_on_time_under_a_load_that_nobody_foresaw():
    def load(who, process):
        return (3 if who.offer.name < "2" else 1.5) * (1.3 if process > 10 else 1)

    assert seconds_of(planned(30, alike(30), load), load) == pytest.approx(30, rel=0.03)


def test_rounds_are_shuffled_and_keep_a_job_together():
    firsts = Counter()
    for batch in planned(100):
        for _, turns in groupby(batch, key=lambda each: each[0]):
            order = [who for _, who, _ in turns]
            heats = [heat for heat, _ in groupby(who.heat for who in order)]
            assert len(heats) == len(set(heats))
            if pipes := [who.offer.name for who in order if who.heat == "d"]:
                assert len(pipes) == 2
                firsts[pipes[0]] += 1
    assert min(firsts["pipe"], firsts["slower pipe"]) > 0.3 * firsts.total()
