"""Reasons to trust a run less. They concern only what the report's answers rest on."""

import re
from collections.abc import Iterable, Iterator, Sequence

from graybench.report import certainty
from graybench.report.answer import Answer
from graybench.results.stats import MIN_REPETITIONS, median_interval
from graybench.shootout.ranking.jobs import Contest, main_rankings
from graybench.shootout.ranking.runs import Run, counted
from graybench.shootout.ranking.tolerance import ROUGH_ABOVE

_MOST_NAMES = 5


def cautions(run: Run, contests: Sequence[Contest]) -> list[str]:
    """Each reason, as a sentence."""
    answers = [Answer(ranking) for ranking in main_rankings(contests, run)]
    return [*_about_the_run(run), *_about_answers(answers), *_about_other_rows(run)]


def _about_the_run(run: Run) -> Iterator[str]:
    if failed := [row.name for row in run.results.benchmarks.values() if row.error is not None]:
        yield f"{counted(len(failed), 'row')} failed, and got no time: {_listed(failed)}."
    if run.never_quiet:
        yield (
            "Other work on this machine hardly ever rested. That lowers some rows' rates more than "
            "others', so a quieter run may rank them differently."
        )
    if run.context("gray_selection").startswith("quick"):
        yield "This is a quick run, with small sizes and few timings."
    if all(row.aggregates_only for row in run.results.measured):
        yield "The file holds only aggregates, so there are no intervals."
    if (build_type := run.context("gray_build_type")) not in ("", "Release"):
        yield f"The build type is {build_type}, not Release."
    if run.results.context.get("cpu_scaling_enabled"):
        yield "CPU frequency scaling was on."
    wrote_files = any(re.search("/(file|synced)/", name) for name in run.rows)
    if wrote_files and run.context("gray_scratch_fs") == "tmpfs":
        yield "The file rows wrote to tmpfs, which is memory and not a disk."


def _about_answers(answers: Sequence[Answer]) -> Iterator[str]:
    rough = [each.ranking.heading for each in answers if each.certainty.word == certainty.ROUGH]
    if rough:
        yield f"The following answers are rough, so trust only their wide gaps: {'; '.join(rough)}."
    rankings = [each.ranking for each in answers]
    ceilings = [r.ceiling_name for r in rankings if r.ceiling and certainty.is_rough(r.ceiling)]
    if ceilings:
        yield f"These ceilings varied, so shares of them are rough: {_listed(ceilings)}."
    named = (standing.row.benchmark for each in answers for standing in each.named)
    yield from _too_few(row.name for row in named if 0 < len(row.samples) < MIN_REPETITIONS)


def _about_other_rows(run: Run) -> Iterator[str]:
    """Another program's results have no answers, so there every row counts."""
    if run.rows:
        return
    rough = [each for each in run.others if certainty.is_rough(median_interval(each.times("real")))]
    if rough:
        yield (
            f"The times of {counted(len(rough), 'row')} are uncertain by more than "
            f"{ROUGH_ABOVE:.0%}, and are marked as rough: "
            f"{_listed(each.name for each in rough)}."
        )
    yield from _too_few(row.name for row in run.others if 0 < len(row.samples) < MIN_REPETITIONS)


def _too_few(names: Iterable[str]) -> Iterator[str]:
    if listed := _listed(names):
        yield f"A lead may be chance where a row has under {MIN_REPETITIONS} timings: {listed}."


def _listed(names: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(names))
    more = len(distinct) - _MOST_NAMES
    return ", ".join(distinct[:_MOST_NAMES]) + (f" and {more} more" if more > 0 else "")
