"""The Markdown that fills each marked region of the manual."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from graybench.errors import UserError
from graybench.report import across, publish, tabulate, text, worth
from graybench.report.cautions import cautions
from graybench.report.charts import rankings
from graybench.report.charts.colours import Palette
from graybench.report.figures import gains, grid
from graybench.report.ranking_file import FILE_NAME
from graybench.results.families import Prominence
from graybench.results.loader import load
from graybench.results.model import PRIVATE_KEYS
from graybench.shootout.ranking.jobs import Contest, Ranking, contests, main_rankings
from graybench.shootout.ranking.runs import Run, runs_of
from graybench.system import process
from graybench.tables import escape_markdown

LISTS = {
    "strategies": "Strategy",
    "encoders": "Encoder",
    "decimals": "Encoder",
    "writers": "Writer",
}
_RANKING = "ranking-"
_ANSWER = "answer-"
_GAINS = "gains-"
_RATES = "rates-"
_RESULTS = "results"
_COMMON = "common-winners"
_BOLD = "Bold marks the winner and whatever ties with it."
_WRITER_JOB = re.compile(r"write-(?!null)(\w+)-(block|line)")
_UNPUBLISHED = "No results are published."


@dataclass(frozen=True)
class Published:
    """One machine's folder. Its first run gives the headline."""

    folder: Path
    runs: Sequence[Run]
    contests: Sequence[Contest]

    def link(self, name: str, page: Path) -> str:
        return quote(os.path.relpath(self.folder / name, page.parent))


def published(root: Path) -> list[Published]:
    """Every machine, beginning with the one that was measured last."""
    machines = []
    for folder in sorted((root / "results").glob("*/")):
        # GCC first: it is what scripts/run builds with unless told otherwise.
        paths = [path for path in folder.glob("*.json") if path.name != FILE_NAME]
        paths.sort(key=lambda path: (path.stem != "gcc", path))
        if folder.name == "local" or not paths:
            continue
        runs = runs_of([load(path) for path in paths])
        for run in runs:
            if private := [key for key in PRIVATE_KEYS if key in run.results.context]:
                raise UserError(
                    f"{run.results.source} holds {private[0]}; publish with scripts/run"
                )
        machines.append(Published(folder, runs, contests(runs)))
    return sorted(machines, key=lambda machine: machine.runs[0].context("date"), reverse=True)


def listing(gray: Path, kind: str) -> str:
    lines = process.check([gray, "list", kind], f"gray list {kind}").splitlines()
    entries = (line.partition(" ") for line in lines)
    rows = [f"| `{name}` | {escape_markdown(summary.strip())} |" for name, _, summary in entries]
    return "\n".join([f"| {LISTS[kind]} | What it does |", "| --- | --- |", *rows])


def figures(name: str, machines: Sequence[Published], page: Path) -> str:
    """The Markdown for a region of `page`, other than a list."""
    known = [*LISTS, *_REGIONS, _RESULTS, _COMMON]
    if name not in known and not name.startswith((_ANSWER, _RANKING, _GAINS, _RATES)):
        known += [f"{_ANSWER}JOB", f"{_RANKING}JOB", f"{_GAINS}FAMILY", f"{_RATES}JOB+JOB"]
        raise UserError(f"there is no region {name}; there are {', '.join(known)}")
    if not machines:
        return _UNPUBLISHED
    if name == _COMMON:
        return _common_winners(machines).markdown()
    if name == _RESULTS:
        return "\n\n".join(block for machine in machines for block in _results(machine, page))
    # The manual has one current set of figures: the newest machine's.
    return "\n\n".join(_blocks(name, machines[0], page)) or _UNPUBLISHED


def _blocks(name: str, machine: Published, page: Path) -> Iterator[str]:
    if name.startswith(_ANSWER):
        return iter([text.answer(_contest(machine, name.removeprefix(_ANSWER)).rankings[0])])
    if name.startswith(_RANKING):
        return _ranking(machine, name.removeprefix(_RANKING))
    if name.startswith(_GAINS):
        return _gains(machine, name.removeprefix(_GAINS))
    if name.startswith(_RATES):
        return _rates(machine, name.removeprefix(_RATES).split("+"))
    return _REGIONS[name](machine, page)


def _caption(runs: Sequence[Run]) -> str:
    names = "; ".join(dict.fromkeys(run.description for run in runs))
    return f"Measured on {escape_markdown(names)}."


def _headline(machine: Published, page: Path) -> Iterator[str]:
    run = machine.runs[0]
    yield tabulate.winners(machine.contests, run, intervals=False).markdown()
    summary = machine.link(publish.SUMMARY, page)
    yield f"{_caption([run])} [Every ranking, with confidence intervals]({summary})."


def _machine(machine: Published, _: Path) -> Iterator[str]:
    yield _caption(machine.runs[:1])


def _factors(machine: Published, _: Path) -> Iterator[str]:
    main = main_rankings(machine.contests, machine.runs[0])
    if worth.overall(main):
        yield from text.factors(main)


def _answer(machine: Published, _: Path) -> Iterator[str]:
    """The answers to the jobs that the overview chart shows."""
    every = _first_rankings(machine).values()
    yield text.answers([each for each in every if each.group.prominence is Prominence.OVERVIEW])


def _chart(machine: Published, page: Path) -> Iterator[str]:
    if chart := rankings.overview(contests(machine.runs[:1]), Palette(machine.runs)):
        yield f"![{chart.title}]({machine.link(f'{chart.stem}.svg', page)})"


def _ratios(machine: Published, _: Path) -> Iterator[str]:
    yield tabulate.speed_ratios(machine.runs).markdown()
    yield _caption(machine.runs)


def _contest(machine: Published, key: str) -> Contest:
    by_key = {contest.group.key: contest for contest in machine.contests}
    if key not in by_key:
        raise UserError(f"{machine.folder.name} has no job {key}; it has {', '.join(by_key)}")
    return by_key[key]


def _ranking(machine: Published, key: str) -> Iterator[str]:
    contest = _contest(machine, key)
    yield tabulate.standings(contest, labelled=len(machine.runs) > 1).markdown()
    yield f"{escape_markdown(contest.heading)}. {_caption(machine.runs)}"


def _gains(machine: Published, family: str) -> Iterator[str]:
    """A family's speed-ups in the machine's first run; nothing if that run lacks the family."""
    columns = [
        each for each in _first_rankings(machine).values() if each.group.family.name == family
    ]
    if columns and (table := gains.table(columns[0].group.family, columns)):
        yield table
        sizes = " or ".join(dict.fromkeys(ranking.size for ranking in columns))
        yield (
            f"Speed over the first row, which also gives its time for one state, at {sizes}. "
            f"{_BOLD} {_caption(machine.runs[:1])}"
        )


def _first_rankings(machine: Published) -> dict[str, Ranking]:
    every = (contest.of(machine.runs[0]) for contest in machine.contests)
    return {ranking.group.key: ranking for ranking in every if ranking}


def _rates(machine: Published, keys: Sequence[str]) -> Iterator[str]:
    """A table of these jobs' rates; nothing if the machine's first run lacks one of them."""
    known = _first_rankings(machine)
    if all(key in known for key in keys):
        columns = {f"{key}, {known[key].size}": known[key] for key in keys}
        yield grid.table(f"G {known[keys[0]].unit}/s", columns)
        yield f"{_BOLD} {_caption(machine.runs[:1])}"


def _writer_ranking(machine: Published, _: Path) -> Iterator[str]:
    columns = {
        _WRITER_JOB.sub(r"\1, by \2", key): ranking
        for key, ranking in _first_rankings(machine).items()
        if _WRITER_JOB.fullmatch(key)
    }
    yield grid.table("GB/s", columns)
    yield f"{_BOLD} {_caption(machine.runs[:1])}"


def _results(machine: Published, page: Path) -> Iterator[str]:
    yield f"## {escape_markdown(machine.folder.name)}"
    names = [
        publish.PAGE,
        publish.SUMMARY,
        *(Path(run.results.source).name for run in machine.runs),
    ]
    links = (f"[{escape_markdown(name)}]({machine.link(name, page)})" for name in names)
    yield f"Files: {', '.join(links)}."
    yield from _headline(machine, page)
    yield from (
        f"> {escape_markdown(each)}" for each in cautions(machine.runs[0], machine.contests)
    )
    if factors := list(_factors(machine, page)):
        yield from ("### Is Gray order worth it?", *factors)
    for comparison in across.comparisons(machine.runs, machine.contests):
        yield f"### {comparison.question}"
        yield from text.differences(comparison)


def _common_winners(machines: Sequence[Published]) -> tabulate.Table:
    """For each main job that every machine has: who is in first place in all of its runs."""
    by_key = [{each.group.key: each for each in machine.contests} for machine in machines]
    rows = []
    for ranking in main_rankings(machines[0].contests, machines[0].runs[0]):
        own = [found[ranking.group.key].rankings for found in by_key if ranking.group.key in found]
        if len(own) == len(machines):
            everywhere = [each for rankings in own for each in rankings]
            winners = [across.common_winners(each) for each in (everywhere, *own)]
            rows.append([ranking.title, *(", ".join(names) or "none" for names in winners)])
    header = ["Job", "First everywhere", *(f"On {machine.folder.name}" for machine in machines)]
    return tabulate.Table(header, rows)


_REGIONS: dict[str, Callable[[Published, Path], Iterator[str]]] = {
    "headline": _headline,
    "answer": _answer,
    "chart": _chart,
    "ratios": _ratios,
    "writer-ranking": _writer_ranking,
    "factors": _factors,
    "machine": _machine,
}
