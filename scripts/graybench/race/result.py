"""A race's laps as a job of the shoot-out, so that the same rules place them."""

import math
from collections.abc import Sequence
from statistics import median

from graybench import stats
from graybench.ceilings import Ceilings
from graybench.families import Billing, Catalogue, Contestant, Entry, Family, Job
from graybench.race.course import SINKS, Course
from graybench.race.field import Entrant, Field
from graybench.report import ranking as ranking_file
from graybench.report.tabulate import Table
from graybench.results import Benchmark, Machine, Results, Sample
from graybench.shootout import wording
from graybench.shootout.jobs import Ranking, rank
from graybench.shootout.rows import Row
from graybench.shootout.runs import Run
from graybench.tables import duration, printable

_KEY = "race"
_NOT_ANOTHER_CPU = 0.25  # as much as the shell and the kernel's accounting may add
_MOSTLY_STARTING = 0.02  # seconds


def ranked(course: Course, field: Field) -> Ranking:
    title = f"Race to {SINKS[course.sink]}"
    job = Job(_KEY, title, "{contestant}", "", Billing.HEADLINE, course.n, 1, 0, 1)
    family = Family(_KEY, title, "", "states", _KEY, [job], {}, [], [])
    rows = {
        each.name: Row(
            _benchmark(each, field.control if each.own else None, 2**course.n),
            Entry(each.name, family, job, Contestant(each.name), course.n, 0),
        )
        for each in field.entrants
        if not each.failure
    }
    results = Results(_KEY, {}, Machine(), {})
    run = Run(results, _KEY, Catalogue([family]), Ceilings(results), rows, [], [])
    return rank(run, run.heats[0])


def _benchmark(entrant: Entrant, control: Entrant | None, states: int) -> Benchmark:
    load = median(lap.cpu_seconds / lap.seconds for lap in entrant.laps)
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
    return stats.quiet_times([lap.seconds for lap in entrant.laps])


def document(ranking: Ranking, field: Field) -> str:
    job = ranking_file.job(ranking)
    by_name = {entrant.name: entrant for entrant in field.entrants}
    for row in job["rows"]:
        row["peak_memory_bytes"] = by_name[row.get("twin", row["name"])].checked.peak_memory
    job["failed"] = [
        {"name": each.name, "outcome": each.failure.outcome, "cause": each.failure.cause}
        for each in field.entrants
        if each.failure
    ]
    return ranking_file.document([job])


def terminal(ranking: Ranking, field: Field) -> str:
    by_name = {entrant.name: entrant for entrant in field.entrants}
    rows = []
    for standing in ranking.standings:
        rate = standing.rate.scaled(0.5**ranking.heat.n)  # walks a second
        relative = standing.relative
        entrant = by_name[standing.row.contestant]
        rows.append(
            [
                wording.place(ranking, standing),
                wording.bracketed(wording.rate(rate.value, ""), wording.rate_range(rate, "")),
                wording.bracketed(wording.digits(relative.value), wording.span(relative)),
                duration(standing.row.benchmark.time("cpu")),
                f"{entrant.checked.peak_memory / 2**20:.1f} MiB",
                str(len(entrant.laps)),
                wording.name(standing),
            ]
        )
    header = ["Place", "Time", "Speed", "CPU time", "Peak memory", "Runs", "Command"]
    lines = [
        f"{ranking.title}, {ranking.size}",
        Table(header, rows, range(1, len(header) - 1)).terminal(),
        "",
        wording.control(ranking),
    ]
    if ranking.winners[0].row.benchmark.time("real") < _MOSTLY_STARTING:
        lines.append("Starting a process is much of the winner's time. A larger N shows more.")
    lines += [
        printable(f"No place for {each.name}: {each.failure}")
        for each in field.entrants
        if each.failure
    ]
    return "\n".join(lines)
