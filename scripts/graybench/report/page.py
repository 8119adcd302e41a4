"""report.html: one file, with its styles, script and charts inside."""

import base64
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import jinja2

from graybench.report import across, certainty, tabulate, text, wording, worth
from graybench.report.answer import Answer
from graybench.report.cautions import cautions
from graybench.report.charts import generic, style
from graybench.report.charts.colours import Palette
from graybench.report.charts.panels import Chart, is_wide, lone_figure
from graybench.results.families import BYTES, Contestant, Family, Prominence
from graybench.results.model import Benchmark
from graybench.results.rates import TIE_MARGIN, rates_of
from graybench.results.stats import Interval, median_interval
from graybench.shootout.ranking.jobs import Contest, Ranking, headlines, main_rankings, rank
from graybench.shootout.ranking.runs import Run, known_targets
from graybench.shootout.ranking.tolerance import ROUGH_ABOVE
from graybench.tables import duration, printable


@dataclass(frozen=True)
class Verdict:
    """One job in the page's opening: each run's answer, and the contestants that they name."""

    contest: Contest
    answers: Sequence[Answer]
    glossary: Sequence[Contestant]


@dataclass(frozen=True)
class Section:
    """A family's part of the page."""

    family: Family
    contests: Sequence[Contest]
    curves: Sequence[Chart]


@dataclass(frozen=True)
class Entry:
    """A line of the table of every row."""

    run: Run
    benchmark: Benchmark
    time: Interval
    rate: float
    unit: str
    share: Interval | None
    place: str
    cycles: float | None


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    environment.globals.update(
        wording=wording,
        across=across,
        certainty=certainty,
        ROUGH_ABOVE=ROUGH_ABOVE,
        tabulate=tabulate,
        text=text,
        describe_ceiling=_describe_ceiling,
        known_targets=known_targets,
        duration=duration,
        pictures=_pictures,
        full_width=_full_width,
    )
    return environment.get_template("report.html.j2")


def render(runs: Sequence[Run], contests: Sequence[Contest], charts: Sequence[Chart]) -> str:
    verdicts = list(_verdicts(contests))
    main = main_rankings(contests, contests[0].rankings[0].run) if contests else []
    return _template().render(
        runs=runs,
        colour=Palette(runs).colour,
        contests=contests,
        cautions=[(run, cautions(run, contests)) for run in runs],
        verdicts=verdicts,
        foremost=_foremost(verdicts),
        worth=worth.overall(main),
        factors=tabulate.factors(main),
        comparisons=across.comparisons(runs, contests),
        sections=list(_sections(contests, charts)),
        other_charts=list(generic.charts(runs)),
        ratios=tabulate.speed_ratios(runs),
        machines=tabulate.machines(runs),
        entries=_entries(runs),
        absences=text.absences(runs),
        tie_margin=f"{TIE_MARGIN:.0%}",
    )


def _pictures(chart: Chart) -> list[tuple[str, bool, str]]:
    """For each panel: its title, whether it is wide, and its image as a data URL.

    Panels are separate images so that they can be stacked on a narrow screen.
    """
    images = [style.render(lone_figure(panel), "svg") for panel in chart.panels]
    return [
        (
            panel.title,
            is_wide(panel),
            f"data:image/svg+xml;base64,{base64.b64encode(image).decode()}",
        )
        for panel, image in zip(chart.panels, images, strict=True)
    ]


def _full_width(contest: Contest) -> float:
    """The rate at the right edge of a job's bars, which is the same for every run."""
    rankings = contest.rankings
    ceilings = [each.ceiling.value for each in rankings if each.ceiling and each.nears_ceiling]
    return max(ceilings + [standing.rate.high for each in rankings for standing in each.standings])


def _describe_ceiling(ranking: Ranking) -> str:
    """What the job's ceiling does. Some family lists that row among its contestants."""
    name = ranking.ceiling_name.partition(" ")[0]
    families = ranking.run.catalogue.families
    return next(
        (each.contestants[name].summary for each in families if name in each.contestants), ""
    )


def _verdicts(contests: Sequence[Contest]) -> Iterator[Verdict]:
    for contest in headlines(contests):
        first, *others = answers = [Answer(ranking) for ranking in contest.rankings]
        named = [*first.named, *(each for other in others for each in other.choices)]
        contestants = dict.fromkeys(each.row.entry.contestant for each in named)
        yield Verdict(contest, answers, [each for each in contestants if each.summary])


def _foremost(verdicts: Sequence[Verdict]) -> list[Verdict]:
    """The answers for the page's first lines: those of the families in the overview chart."""
    groups = [each.contest.group for each in verdicts]
    families = {group.family.name for group in groups if group.prominence is Prominence.OVERVIEW}
    return [each for each in verdicts if each.contest.group.family.name in families]


def _sections(contests: Sequence[Contest], charts: Sequence[Chart]) -> Iterator[Section]:
    by_family = defaultdict(list)
    for contest in contests:
        by_family[contest.group.family.name].append(contest)
    for own in by_family.values():
        family = own[0].group.family
        files = {curve.file for curve in family.curves}
        yield Section(family, own, [chart for chart in charts if chart.stem in files])


def _entries(runs: Sequence[Run]) -> list[Entry]:
    """Every measured row, with those of one name together."""
    by_name: dict[str, list[Entry]] = {}
    for run in runs:
        rankings = [rank(run, group) for group in run.groups]
        ranked = {
            standing.row.benchmark.full_name: (
                wording.place(ranking, standing),
                ranking.cycles(standing),
            )
            for ranking in rankings
            for standing in ranking.standings
        }
        for benchmark in run.results.measured:
            entry = _entry(run, benchmark, *ranked.get(benchmark.full_name, ("", None)))
            by_name.setdefault(benchmark.full_name, []).append(entry)
    return [entry for entries in by_name.values() for entry in entries]


def _entry(run: Run, benchmark: Benchmark, place: str, cycles: float | None) -> Entry:
    time = median_interval(benchmark.times("real"))
    if (iterations := rates_of(benchmark, "")).undisturbed:
        time = iterations.interval.inverse
    row = run.rows.get(benchmark.name)
    for unit in [row.unit] if row else [BYTES, "items"]:
        if unit and (own := rates_of(benchmark, unit)):
            share = run.ceilings.share(benchmark)
            return Entry(run, benchmark, time, own.interval.value, unit, share, place, cycles)
    return Entry(run, benchmark, time, 0, "", None, place, cycles)
