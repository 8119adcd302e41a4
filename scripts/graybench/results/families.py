"""The families of rows, as bench_gray describes them in a result file's context.

This package knows no family by name. These classes mirror those in bench_gray's family.hpp, which
documents their members.
"""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Any

from graybench.errors import UserError
from graybench.results.legacy_families import description_for
from graybench.results.model import Results

BYTES = "B"
UNSAFE = "unsafe"
REFERENCE = "reference"
_PARTS = {
    "{contestant}": r"(?P<contestant>[^/]+)",
    "{n}": r"(?P<n>\d{1,2})",
    "{buffer}": r"(?P<buffer>\d{1,12})",
}


class Prominence(IntEnum):
    """How much a report shows of a job. Each level has all that the lower ones have."""

    MINOR = 0  # places in ranking.json, and points on curves
    SHOWN = 1  # a table and a chart
    HEADLINE = 2  # a line among the winners
    OVERVIEW = 3  # a panel in the overview chart


@dataclass(frozen=True)
class Job:
    """A task that several rows do in different ways, so that they can be ranked."""

    key: str
    title: str
    rows: str  # their names, with {contestant}, {n} and perhaps {buffer} for the parts that vary
    ceiling: str  # the name of a row, with {n} in it if each size has its own
    prominence: Prominence
    n: int
    threads: int
    ceiling_from: int  # the least n to which the ceiling applies
    ceiling_copies: int  # Release 1.0 had no threaded ceiling, so that of one thread is multiplied.
    ceiling_per_thread: bool = False  # whether it is multiplied by each row's own number of threads
    note: str = ""

    def ceiling_at(self, n: int) -> str:
        return self.ceiling.replace("{n}", str(n))

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        text = re.escape(self.rows)
        for part, group in _PARTS.items():
            text = text.replace(re.escape(part), group, 1)
        return re.compile(text)


@dataclass(frozen=True)
class Contestant:
    name: str
    summary: str = ""
    tag: str = ""
    code: str = ""


@dataclass(frozen=True)
class Curve:
    file: str
    title: str
    kind: str
    axis: str
    jobs: Sequence[str]


@dataclass(frozen=True)
class Pair:
    """A speed ratio worth stating."""

    top: str
    bottom: str
    also_at_worst: bool


@dataclass(frozen=True, eq=False)
class Family:
    name: str
    title: str
    lead: str
    unit: str
    chart: str
    jobs: Sequence[Job]
    contestants: Mapping[str, Contestant]
    curves: Sequence[Curve]
    ratios: Sequence[Pair]
    usual: str = ""


@dataclass(frozen=True)
class Entry:
    """A row's place in the catalogue, as read from its name."""

    name: str  # without Google Benchmark's suffixes
    family: Family
    job: Job
    contestant: Contestant
    n: int
    buffer: int  # 0 outside a sweep

    @property
    def unsafe(self) -> bool:
        """Whether it can corrupt data."""
        return self.contestant.tag == UNSAFE


@dataclass(frozen=True)
class RankGroup:
    """The rows that are ranked against each other: a job's at one size."""

    key: str
    n: int
    prominence: Prominence
    entries: Sequence[Entry]

    @property
    def job(self) -> Job:
        return self.entries[0].job

    @property
    def family(self) -> Family:
        return self.entries[0].family


@dataclass(frozen=True)
class Catalogue:
    families: Sequence[Family]

    def entry(self, name: str) -> Entry | None:
        """Finds the job of a row's short name. If several of a family match, the longest wins."""
        for family in self.families:
            for job in sorted(family.jobs, key=lambda job: -len(job.rows)):
                if found := job.pattern.fullmatch(name):
                    parts = found.groupdict()
                    who = parts.get("contestant", name)
                    contestant = family.contestants.get(who, Contestant(who))
                    n, buffer = (int(parts.get(key, 0)) for key in ("n", "buffer"))
                    return Entry(name, family, job, contestant, n, buffer)
        return None

    def groups(self, entries: Iterable[Entry]) -> list[RankGroup]:
        by_job = defaultdict(list)
        for entry in entries:
            by_job[entry.job].append(entry)
        jobs = [job for family in self.families for job in family.jobs if job in by_job]
        return [group for job in jobs for group in _rank_groups(job, by_job[job])]


def _rank_groups(job: Job, entries: Sequence[Entry]) -> Iterator[RankGroup]:
    """Splits a job's rows into rankings: a main one, and minor ones for the other sizes."""
    by_size = defaultdict(list)
    for entry in sorted(entries, key=lambda entry: entry.n):
        by_size[entry.n].append(entry)
    # A family without a unit has times and no rates, so rows of different sizes cannot be compared.
    if not entries[0].family.unit:
        for n, own in by_size.items():
            prominence = (
                job.prominence if n == max(by_size) else min(job.prominence, Prominence.SHOWN)
            )
            yield RankGroup(f"{job.key}-{n}", n, prominence, own)
        return

    main = _main_size(job, entries)
    # A contestant that lacks that size is shown at its nearest.
    furthest_first = sorted(entries, key=lambda entry: -abs(entry.n - main))
    nearest = {(entry.contestant, entry.buffer): entry for entry in furthest_first}
    shown = [entry for entry in entries if nearest[entry.contestant, entry.buffer] is entry]
    yield RankGroup(job.key, main, job.prominence, shown)
    for n, own in by_size.items():
        if others := [entry for entry in own if entry not in shown]:
            yield RankGroup(f"{job.key}-{n}", n, Prominence.MINOR, others)


def _main_size(job: Job, entries: Sequence[Entry]) -> int:
    """The size at which a job is shown.

    A size qualifies if half of the contestants have it or, failing that, if no size has more. The
    job's own size is taken if it qualifies, and otherwise the largest that does.
    """
    entrants = Counter(entry.n for entry in entries)
    enough = min(len({entry.contestant for entry in entries}) / 2, max(entrants.values()))
    sizes = [n for n, count in entrants.items() if count >= enough]
    return job.n if job.n in sizes else max(sizes)


def catalogue_of(results: Results) -> Catalogue:
    try:
        text = results.context.get("gray_families")
        described = json.loads(text) if text else description_for(results)
        return Catalogue([_family(each) for each in described])
    except (AttributeError, KeyError, TypeError, ValueError, OverflowError) as error:
        raise UserError(f"{results.source}: gray_families is damaged: {error!r}") from error


def _family(record: Any) -> Family:
    contestants = [_contestant(each) for each in record["contestants"]]
    name, title, lead, unit = _texts(record, "name", "title", "lead", "unit")
    # Older files call `xor` the usual strategy. It is not: it is built with the vectoriser off.
    usual = "" if record.get("usual") == "xor" else str(record.get("usual", ""))
    return Family(
        name,
        title,
        lead,
        unit,
        _file_name(record["chart"]),
        [_job(each) for each in record["jobs"]],
        {each.name: each for each in contestants},
        [_curve(each) for each in record["curves"]],
        [Pair(str(r["top"]), str(r["bottom"]), bool(r["also_at_worst"])) for r in record["ratios"]],
        usual,
    )


def _contestant(record: Any) -> Contestant:
    name, summary, tag = _texts(record, "name", "summary", "tag")
    return Contestant(name, summary, tag, str(record.get("code", "")))


def _job(record: Any) -> Job:
    key, title, rows, ceiling = _texts(record, "key", "title", "rows", "ceiling")
    # Result files call the prominence "billing".
    prominence = Prominence[record["billing"].upper()]
    n, threads, least = (int(record.get(key, 0)) for key in ("n", "threads", "ceiling_from"))
    copies = int(record.get("ceiling_copies", 1))
    per_thread = bool(record.get("ceiling_per_thread", False))
    threads, copies = max(1, threads), max(1, copies)
    note = str(record.get("note", ""))
    return Job(key, title, rows, ceiling, prominence, n, threads, least, copies, per_thread, note)


def _curve(record: Any) -> Curve:
    title, kind, axis = _texts(record, "title", "kind", "axis")
    return Curve(_file_name(record["file"]), title, kind, axis, tuple(map(str, record["jobs"])))


def _texts(record: Any, *keys: str) -> list[str]:
    return [str(record[key]) for key in keys]


def _file_name(text: str) -> str:
    """Checks a chart's name, so that a result file cannot make a report write elsewhere."""
    if not re.fullmatch(r"[\w-]{1,100}", text):
        raise ValueError(f"{text!r} cannot name a chart")
    return text
