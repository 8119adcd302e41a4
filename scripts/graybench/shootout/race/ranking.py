"""Turns a race's timings into a job of the shoot-out, so that the same rules rank them."""

import math
from collections.abc import Sequence
from statistics import median

from graybench.results.ceilings import Ceilings
from graybench.results.families import Catalogue, Contestant, Entry, Family, Job, Prominence
from graybench.results.model import Benchmark, Machine, Results, Sample
from graybench.results.undisturbed import fastest_of_groups
from graybench.shootout.race.entrants import Entrant, Race
from graybench.shootout.race.runner import SINKS, Runner
from graybench.shootout.ranking.jobs import Ranking, rank
from graybench.shootout.ranking.rows import Row
from graybench.shootout.ranking.runs import Run

_KEY = "race"
# Threads are counted from CPU time over wall time, to which the shell and the kernel can add this.
_NOT_ANOTHER_CPU = 0.25


def ranked(runner: Runner, race: Race) -> Ranking:
    title = f"Race to {SINKS[runner.sink]}"
    job = Job(_KEY, title, "{contestant}", "", Prominence.HEADLINE, runner.n, 1, 0, 1)
    family = Family(_KEY, title, "", "states", _KEY, [job], {}, [], [])
    rows = {
        each.name: Row(
            _benchmark(each, race.control if each.is_gray else None, 2**runner.n),
            Entry(each.name, family, job, Contestant(each.name), runner.n, 0),
        )
        for each in race.entrants
        if not each.failure
    }
    results = Results(_KEY, {}, Machine(), {})
    run = Run(results, _KEY, Catalogue([family]), Ceilings(results), rows, [])
    return rank(run, run.groups[0])


def _benchmark(entrant: Entrant, control: Entrant | None, states: int) -> Benchmark:
    load = median(timing.cpu_seconds / timing.seconds for timing in entrant.timings)
    times = _repetitions(entrant)
    counters = [{"items_per_second": states / time} for time in times]
    if control:
        for each, time, again in zip(counters, times, _repetitions(control), strict=True):
            each["control"] = again / time
    return Benchmark(
        f"{_KEY}/real_time",
        tuple(
            Sample(time, time * load, 1, each) for time, each in zip(times, counters, strict=True)
        ),
        label=f"threads={max(1, math.ceil(load - _NOT_ANOTHER_CPU))}",
    )


def _repetitions(entrant: Entrant) -> Sequence[float]:
    return fastest_of_groups([timing.seconds for timing in entrant.timings])
