"""Draws the charts and reports for some result files, and moves them into a folder together."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from graybench.errors import UserError
from graybench.report import across, page, ranking_file, text
from graybench.report.charts import curves, generic, rankings, style, threads
from graybench.report.charts.colours import Palette
from graybench.report.charts.panels import Chart
from graybench.results.model import Results
from graybench.shootout.ranking.jobs import Contest, contests
from graybench.shootout.ranking.runs import Run, runs_of
from graybench.system.files import write_together

PAGE = "report.html"
SUMMARY = "summary.md"
_PICTURE = re.compile(r"^!\[.*\]\(([\w-]+)\.svg\)$", re.MULTILINE)
_FORMATS = ("svg", "png")


def announce(files: Sequence[Results], out: Path, beside: Mapping[str, str] | None = None) -> None:
    """Writes the report, with any files that go `beside` it, and prints the ranking."""
    target = (out / ranking_file.FILE_NAME).resolve()
    if any(Path(results.source).resolve() == target for results in files):
        raise UserError(f"the report would overwrite {target}, which is being drawn; rename it")
    runs = runs_of(files)
    write(runs, out, beside)
    print(f"{text.terminal(runs, contests(runs))}\n\nReport: {out / PAGE}")


def charts(runs: Sequence[Run], jobs: Sequence[Contest]) -> list[Chart]:
    palette = Palette(runs)
    overview = rankings.overview(contests(runs[:1]), palette)
    rest = [
        *rankings.charts(jobs, palette),
        *curves.charts(runs, palette),
        *threads.charts(runs, palette),
        *generic.charts(runs),
    ]
    return [overview, *rest] if overview else rest


def summary(runs: Sequence[Run]) -> str:
    jobs = contests(runs)
    return text.summary(runs, jobs, {chart.stem: chart.title for chart in charts(runs, jobs)})


def write(runs: Sequence[Run], out: Path, beside: Mapping[str, str] | None = None) -> None:
    jobs = contests(runs)
    drawn = charts(runs, jobs)
    files: dict[str, str | bytes] = dict(beside or {})
    for chart in drawn:
        shown = runs[:1] if chart.stem == rankings.OVERVIEW else runs
        paired = shown[1:] and any(chart.stem == job.group.family.chart for job in jobs)
        figure = chart.figure(_footer(shown) + (f" {across.MEANING}" if paired else ""))
        for image_format in _FORMATS:
            files[f"{chart.stem}.{image_format}"] = style.render(figure, image_format)
            figure.set_layout_engine("none")  # Reuse the layout, which is half of the cost.
    files[PAGE] = page.render(runs, jobs, drawn)
    files[SUMMARY] = summary(runs)
    files[ranking_file.FILE_NAME] = ranking_file.render(runs[0])

    outdated = [out / name for name in _earlier_charts(out) - files.keys()]
    write_together({out / name: content for name, content in files.items()}, remove=outdated)


def _footer(runs: Sequence[Run]) -> str:
    machines = "; ".join(dict.fromkeys(run.description for run in runs))
    if all(run.in_rounds for run in runs):
        return f"{machines}. Rates in memory are for a quiet CPU, and output rates are medians."
    samples = min(run.repetitions for run in runs)
    if samples == 1:
        return f"{machines}. A row with one time shows no spread."
    spread = "95% interval" if samples > 5 else "range"
    return f"{machines}. Median and {spread} of {samples} repetitions, by the wall clock."


def _earlier_charts(out: Path) -> set[str]:
    """The charts of the report now in the folder. Left there, one could be taken for new."""
    path = out / SUMMARY
    old = path.read_text(errors="replace") if path.is_file() else ""
    stems = _PICTURE.findall(old) if old.startswith(text.SIGNATURE) else []
    return {f"{stem}.{image_format}" for stem in stems for image_format in _FORMATS}
