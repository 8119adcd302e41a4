"""Turns entries into one series per machine and benchmark."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from statistics import median

from graybench.ceilings import Ceilings
from graybench.comparison.verdicts import matches
from graybench.history.changes import Trend, find_trend
from graybench.history.store import Commit, Entry


@dataclass(frozen=True)
class Series:
    positions: list[int]  # indices into the machine's commits; a row may miss some
    values: list[float]
    trend: Trend


@dataclass(frozen=True)
class RowHistory:
    name: str
    times: Series
    shares: Series | None  # of the ceiling's rate in the same run
    ceiling: str | None  # its name, at the latest commit


@dataclass(frozen=True)
class MachineHistory:
    machine: str
    commits: list[Commit]
    rows: list[RowHistory]


def histories(
    entries: Iterable[Entry], selection: re.Pattern[str], least_percent: float
) -> list[MachineHistory]:
    """Takes entries oldest first. Several runs of one commit become one point, their median."""
    by_machine = defaultdict(list)
    for entry in entries:
        by_machine[entry.machine].append(entry)
    return [_history(each, selection, least_percent) for _, each in sorted(by_machine.items())]


def _history(entries: list[Entry], selection: re.Pattern[str], least: float) -> MachineHistory:
    commits = {entry.commit.id: entry.commit for entry in entries}
    positions = {name: position for position, name in enumerate(commits)}
    times: dict[str, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    shares: dict[str, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    ceiling_names = {}
    for entry in entries:
        position = positions[entry.commit.id]
        ceilings = Ceilings(entry.results)
        for row in entry.results.measured:
            if matches(selection, row.full_name):
                times[row.full_name][position].append(row.time())
                if (ceiling := ceilings.over(row)) and (share := ceilings.share(row)):
                    shares[row.full_name][position].append(share.value)
                    ceiling_names[row.full_name] = ceiling.name

    def series(runs: Mapping[int, list[float]]) -> Series:
        values = [median(runs[position]) for position in sorted(runs)]
        return Series(sorted(runs), values, find_trend(values, least))

    rows = [
        RowHistory(
            name,
            series(runs),
            series(shares[name]) if name in shares else None,
            ceiling_names.get(name),
        )
        for name, runs in times.items()
    ]
    return MachineHistory(entries[0].machine, list(commits.values()), rows)
