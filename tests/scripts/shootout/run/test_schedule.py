"""The rounds: every row's whole work, spread over the run, in an order that favours none."""

import math
import random
from collections import Counter
from itertools import groupby, pairwise

import pytest

from graybench.shootout.run.bench import RowSpec
from graybench.shootout.run.schedule import Schedule
from graybench.shootout.run.turns import ScheduledRow, TurnShape, shape_for


def scheduled(name, seconds_a_step, group="a", **fields):
    spec = RowSpec(name, **{"steps": 2**30, "min_slice_steps": 2**12} | fields)
    shape = shape_for(spec, seconds_a_step)
    return ScheduledRow(
        spec, shape, (shape.warm_up + shape.length) * seconds_a_step, group, group[0]
    )


ROWS = [
    scheduled("quick", 4e-11),
    scheduled("slow", 2e-9),
    scheduled("cannot seek", 4e-9, can_seek=False),
    scheduled("tiny", 1e-9, "aa", steps=16, min_slice_steps=16),
    scheduled("tiny, and cannot seek", 1e-9, "aa", steps=16, min_slice_steps=16, can_seek=False),
    scheduled("table", 1e-9, "b", settling_steps=2**24),
    scheduled("opaque", 2.0, "c", steps=1, min_slice_steps=1),
    scheduled("pipe", 1e-8, "d", steps=2**24, min_slice_steps=2**21, writes_output=True),
    scheduled("slower pipe", 3e-8, "d", steps=2**24, min_slice_steps=2**21, writes_output=True),
]


def planned(seconds, rows=ROWS, load=lambda who, process: 1, priorities=None):
    """The batches, when a turn takes `load` times what was guessed. Priorities are set midway."""
    rounds, batches = Schedule(rows, 24, 3, random.Random(0)), []
    for process in range(24):
        if priorities and process == 12:
            rounds.set_priorities(priorities)
        batches.append(rounds.next_batch(seconds))
        for _, who, _ in batches[-1]:
            rounds.record(who, who.turn_seconds * load(who, process))
            seconds -= who.turn_seconds * load(who, process)
    return batches


def seconds_of(batches, load=lambda who, process: 1):
    numbered = ((process, who) for process, batch in enumerate(batches) for _, who, _ in batch)
    return sum(who.turn_seconds * load(who, process) for process, who in numbered)


@pytest.mark.parametrize("each", ROWS, ids=lambda each: each.spec.name)
def test_with_no_time_at_all_a_row_still_covers_its_work_in_five_processes(each):
    batches = [[turn for _, who, turn in batch if who is each] for batch in planned(0)]
    assert sum(map(bool, batches)) >= 5
    pieces = [(turn.first, turn.end) for batch in batches for turn in batch]
    first_pass = sorted(pieces[: math.ceil(each.spec.steps / each.shape.length)])
    assert first_pass[0][0] == 0
    assert all(before[1] == after[0] for before, after in pairwise(first_pass))
    assert first_pass[-1][1] >= each.spec.steps


def test_a_row_gets_five_processes_even_if_a_stall_in_the_first_uses_up_the_time():
    batches = planned(20, alike(1), load=lambda _, process: 1000 if process == 0 else 1)
    assert sum(map(bool, batches)) == 5


def test_every_stretch_of_a_slow_walk_is_timed_in_every_process():
    slow = ROWS[1]
    for batch in planned(0):
        eighths = {8 * turn.first // slow.spec.steps for _, who, turn in batch if who is slow}
        assert eighths == set(range(8))


def test_slices_are_short_on_the_cpu_and_whole_for_a_sink():
    shapes = {each.spec.name: each.shape for each in ROWS}
    assert (shapes["quick"].slice, shapes["slow"].slice, shapes["tiny"].slice) == (
        2**22,
        2**17,
        2**18,
    )
    assert shapes["cannot seek"] == TurnShape(2**16, 2**30, 0)
    assert shapes["table"].warm_up == 2**24
    assert shapes["pipe"] == TurnShape(2**21, 2**21, 0)


def alike(count):
    return [scheduled(f"{number}", 1e-8, steps=2**20) for number in range(count)]


def test_more_rows_share_the_time_and_do_not_add_to_it():
    for count in (30, 90):
        assert seconds_of(planned(20, alike(count))) == pytest.approx(20, rel=0.03)
    assert seconds_of(planned(20, alike(1))) == pytest.approx(3, rel=0.01)


def turns_in(batches):
    return Counter(who for batch in batches for _, who, _ in batch)


def test_rows_in_doubt_get_the_time_that_settled_ones_leave():
    rows = alike(30)
    batches = planned(20, rows, priorities=dict.fromkeys(rows[10:], 1 / 8))
    before, after = turns_in(batches[:12]), turns_in(batches[12:])
    assert before[rows[0]] == before[rows[-1]]
    assert after[rows[0]] / after[rows[-1]] == pytest.approx(8, rel=0.2)
    assert all(turns_in([batch])[rows[-1]] for batch in batches)
    assert seconds_of(batches) == pytest.approx(20, rel=0.03)


def test_with_time_to_spare_a_settled_row_ends_sooner_and_a_needy_one_no_later():
    rows = alike(1)
    for priority, seconds in ((1 / 8, 1.5 + 1.5 / 8), (5, 3)):
        batches = planned(20, rows, priorities={rows[0]: priority})
        assert seconds_of(batches) == pytest.approx(seconds, rel=0.02)


@pytest.mark.parametrize(
    "fields",
    [{"writes_output": True, "min_slice_steps": 2**26}, {"settling_steps": 2**26}],
    ids=["sink", "table"],
)
def test_rivals_stay_in_lockstep_whatever_their_cost_or_priority(fields):
    rows = [scheduled(f"{pace}", pace, **fields) for pace in (1e-10, 3e-10)]
    for batch in planned(20, rows, priorities={rows[0]: 1 / 8}):
        own, rivals = ([turn.first for _, who, turn in batch if who is each] for each in rows)
        assert own == rivals != []


def test_a_row_whose_least_slice_is_long_takes_fewer_in_a_turn():
    shape = scheduled("long", 1e-9, min_slice_steps=2**20).shape
    assert shape == TurnShape(2**20, 2**21, 2**20)


def test_a_run_ends_on_time_under_a_load_that_nobody_foresaw():
    def load(who, process):
        return (3 if who.spec.name < "2" else 1.5) * (1.3 if process > 10 else 1)

    assert seconds_of(planned(30, alike(30), load), load) == pytest.approx(30, rel=0.03)


def test_rounds_are_shuffled_and_keep_a_job_together():
    firsts = Counter()
    for batch in planned(100):
        for _, turns in groupby(batch, key=lambda each: each[0]):
            order = [who for _, who, _ in turns]
            groups = [group for group, _ in groupby(who.group for who in order)]
            assert len(groups) == len(set(groups))
            if pipes := [who.spec.name for who in order if who.group == "d"]:
                assert len(pipes) == 2
                firsts[pipes[0]] += 1
    assert min(firsts["pipe"], firsts["slower pipe"]) > 0.3 * firsts.total()


def test_a_short_walk_takes_short_turns_and_a_long_one_wastes_little_on_warming_up():
    short, long = (scheduled("walk", 3e-9, steps=2**n).shape for n in (20, 30))
    assert short.slice == long.slice
    assert (short.warm_up + short.length) * 3e-9 < 0.0015
    assert long.warm_up < 0.1 * long.length
