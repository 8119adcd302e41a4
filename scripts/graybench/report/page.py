"""report.html: one file, with its styles, script and charts inside."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass

import jinja2

from graybench.charts import generic, style
from graybench.charts.colours import colour
from graybench.charts.panels import Chart, is_wide, lone_figure
from graybench.report import tabulate, text
from graybench.results import Benchmark
from graybench.shootout import estimates, wording
from graybench.shootout.estimates import Interval, centre, ratio
from graybench.shootout.jobs import Contest, Ranking
from graybench.shootout.rows import BYTES, Row
from graybench.shootout.runs import NOISY_SCATTER, NOISY_SHARE, Run
from graybench.tables import duration, printable


@dataclass(frozen=True)
class Section:
    key: str
    title: str
    families: Sequence[str]
    charts: Sequence[str]
    lead: str


_SECTIONS = (
    Section(
        "strategies",
        "Strategies",
        ("walk", "parallel", "table"),
        ("walk", "threads"),
        "Each makes the same states. A walk stores them block by block into one buffer in the L1 "
        "cache; storing the whole walk needs main memory. Reference rows are there for scale.",
    ),
    Section(
        "encoders",
        "Encoders",
        ("encode",),
        ("widths",),
        "Each spells states as lines of O and X, into a buffer in the L1 cache.",
    ),
    Section(
        "writers",
        "Writers",
        ("write",),
        ("buffers",),
        "Each gets the same text out, in large blocks or a line at a time. The ceilings for files "
        "are plain write(2) of a constant buffer, so a writer may pass them. A row marked unsafe "
        "corrupts data behind some readers, and never wins.",
    ),
    Section(
        "pipeline",
        "Pipeline",
        ("emit",),
        (),
        "Strategy, encoder and the default writer together, on one thread, as gray emit runs them.",
    ),
    Section(
        "problems",
        "Problems",
        ("subset_sum", "search"),
        (),
        "The walk at work. These do more than store, so no ceiling applies.",
    ),
)


@dataclass(frozen=True)
class Entry:
    """A line of the table of every row."""

    run: Run
    benchmark: Benchmark
    time: Interval
    rate: float
    unit: str
    share: Interval | None


def render(runs: Sequence[Run], contests: Sequence[Contest], charts: Sequence[Chart]) -> str:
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
        colour=colour,
        duration=duration,
        pictures=_pictures,
        full_width=_full_width,
    )
    sections = [
        (section, own, [chart for chart in charts if chart.stem in section.charts])
        for section in _SECTIONS
        if (own := [contest for contest in contests if contest.job.family in section.families])
        or any(chart.stem in section.charts for chart in charts)
    ]
    return environment.get_template("report.html.j2").render(
        runs=runs,
        contests=contests,
        headlines=[contest for contest in contests if contest.job.headline] or contests,
        sections=sections,
        other_charts=list(generic.charts(runs)),
        ratios=tabulate.speed_ratios(runs),
        machines=tabulate.machines(runs),
        entries=_entries(runs),
        absences=text.absences(runs),
        tie_margin=f"{estimates.TIE_MARGIN:.0%}",
        noisy_scatter=f"{NOISY_SCATTER:.0%}",
        noisy_share=f"{NOISY_SHARE:.0%}",
    )


def _pictures(chart: Chart) -> list[tuple[str, bool, str]]:
    """Each panel's title, whether it is wide, and its address. Apart, panels stack on a phone."""
    images = [style.render(lone_figure(panel), "svg") for panel in chart.panels]
    return [
        (
            panel.title,
            is_wide(panel),
            f"data:image/svg+xml;base64,{base64.b64encode(image).decode()}",
        )
        for panel, image in zip(chart.panels, images, strict=True)
    ]


def _full_width(ranking: Ranking) -> float:
    """The rate at the right edge of a ranking's bars."""
    ceiling = ranking.ceiling.value if ranking.ceiling else 0
    return max(ceiling, *(standing.row.rate.high for standing in ranking.standings))


def _entries(runs: Sequence[Run]) -> list[Entry]:
    """Every measured row, with those of one name together."""
    by_name: dict[str, list[Entry]] = {}
    for run in runs:
        rows = {row.benchmark.full_name: row for row in run.rows}
        for benchmark in run.results.measured:
            entry = _entry(run, benchmark, rows.get(benchmark.full_name))
            by_name.setdefault(benchmark.full_name, []).append(entry)
    return [entry for entries in by_name.values() for entry in entries]


def _entry(run: Run, benchmark: Benchmark, row: Row | None) -> Entry:
    time = centre(benchmark.times("real"))
    if row:
        _, ceiling = run.ceiling(row)
        share = ratio(row.rates(), ceiling) if ceiling else None
        return Entry(run, benchmark, time, row.rate.value, row.unit, share)
    to_real_time = benchmark.time() / time.value if time.value else 0
    for key, unit in (("bytes_per_second", BYTES), ("items_per_second", "items")):
        if rate := benchmark.counter(key):
            return Entry(run, benchmark, time, rate * to_real_time, unit, None)
    return Entry(run, benchmark, time, 0, "", None)
