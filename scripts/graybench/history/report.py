"""The history's report: lasting changes as a table and as JSON, and a page with every chart."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from graybench.charts import style
from graybench.files import write_atomically
from graybench.history import chart
from graybench.history.changes import LASTING
from graybench.history.series import MachineHistory, Series
from graybench.history.store import Commit, slug
from graybench.progress import status_line
from graybench.tables import escape_markdown, markdown_table, printable, terminal_table

FORMAT_VERSION = 1

_HEADER = ("benchmark", "measure", "kind", "change", "since commit", "subject")


@dataclass(frozen=True)
class _Mark:
    benchmark: str
    measure: str
    kind: str
    ratio: float
    commit: Commit

    def cells(self) -> list[str]:
        size, commit = f"{self.ratio - 1:+.1%}", self.commit
        return [self.benchmark, self.measure, self.kind, size, commit.label, commit.subject]


def _marks(history: MachineHistory) -> Iterator[_Mark]:
    for row in history.rows:
        for measure, series in (("time", row.times), ("share of ceiling", row.shares)):
            if series:
                for change in series.trend.changes:
                    commit = history.commits[series.positions[change.start]]
                    yield _Mark(row.name, measure, change.kind, change.ratio, commit)


def _overview(history: MachineHistory) -> str:
    counts = f"Commits: {len(history.commits)}. Benchmarks: {len(history.rows)}."
    if len(history.commits) < 2 * LASTING:
        return f"{counts} Finding a lasting change takes {2 * LASTING} commits."
    return f"{counts} Lasting changes: {len(list(_marks(history)))}."


def terminal(histories: Sequence[MachineHistory]) -> str:
    parts = []
    for history in histories:
        parts.append(f"{printable(history.machine)}\n{_overview(history)}")
        if rows := [mark.cells() for mark in _marks(history)]:
            parts.append(terminal_table(_HEADER, rows, right=[3]))
    return "\n\n".join(parts)


def markdown(histories: Sequence[MachineHistory], with_charts: bool) -> str:
    parts = ["# Benchmark history"]
    for history in histories:
        parts += [f"## {escape_markdown(history.machine)}", _overview(history)]
        if rows := [mark.cells() for mark in _marks(history)]:
            parts.append(markdown_table(_HEADER, rows, right=[3]))
        if with_charts:
            parts += [
                f"![{escape_markdown(row.name)}]({_chart_path(history, row.name)})"
                for row in history.rows
            ]
    return "\n\n".join(parts) + "\n"


def document(histories: Sequence[MachineHistory]) -> dict[str, Any]:
    def points(history: MachineHistory, series: Series | None) -> dict[str, float]:
        pairs = zip(series.positions, series.values, strict=True) if series else ()
        return {history.commits[position].id: value for position, value in pairs}

    machines = [
        {
            "machine": history.machine,
            "commits": [asdict(commit) for commit in history.commits],
            "changes": [asdict(mark) | {"commit": mark.commit.id} for mark in _marks(history)],
            "benchmarks": [
                {
                    "name": row.name,
                    "ceiling": row.ceiling,
                    "seconds": points(history, row.times),
                    "share_of_ceiling": points(history, row.shares),
                }
                for row in history.rows
            ],
        }
        for history in histories
    ]
    return {"format_version": FORMAT_VERSION, "machines": machines}


def write_page(histories: Sequence[MachineHistory], directory: Path) -> Path:
    with status_line() as show:
        for history in histories:
            for number, row in enumerate(history.rows, 1):
                show(f"drawing chart {number} of {len(history.rows)}")
                image = style.render(chart.draw(row, history.commits), "svg")
                write_atomically(directory / _chart_path(history, row.name), image)
    page = directory / "history.md"
    write_atomically(page, markdown(histories, with_charts=True))
    return page


def _chart_path(history: MachineHistory, name: str) -> str:
    return f"{slug(history.machine)}/{slug(name)}.svg"
