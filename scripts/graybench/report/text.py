"""The results as text: Markdown for a repository or a pull request, and the terminal's ranking."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence

from graybench.report import across, certainty, tabulate, worth
from graybench.report.answer import Answer
from graybench.report.cautions import cautions
from graybench.shootout.ranking.jobs import Contest, Ranking, headlines, main_rankings
from graybench.shootout.ranking.runs import Run
from graybench.shootout.ranking.tolerance import ROUGH_ABOVE
from graybench.tables import escape_markdown, printable

SIGNATURE = "<!-- Written by graybench, which replaces this file and the charts that it shows. -->"
_TERMINAL_WIDTH = 100
CEILING = (
    "A ceiling is a measurement of the hardware's limit for a job: a benchmark in the same run "
    "that only stores or writes constant bytes, or only does the loop's arithmetic."
)
BUFFERS = (
    "A size beside a writer is the buffer with which it was fastest. Writers buffer their output "
    "even when they are given a line at a time."
)
FACTORS = (
    "Each figure is the speed of a loop with that feature, over the speed of the same loop without "
    "it. Gray order is compared with plain counting (0, 1, 2, 3) that updates its result for each "
    "bit that changes. A loop in lanes works on a different state in each element of a SIMD "
    "vector. The noise is that of the fastest method, and is often larger if that uses threads."
)
_READING = (
    "Rates are by the wall clock, with their confidence intervals in brackets. A rate is marked as "
    f"rough if it is uncertain by more than {ROUGH_ABOVE:.0%}. "
    "A place such as 1= is a tie."
)


def summary(runs: Sequence[Run], contests: Sequence[Contest], charts: Mapping[str, str]) -> str:
    """A whole document. `charts` holds the title of each chart beside it, by its file's stem."""
    title = "# The gray shoot-out" if contests else "# Benchmark results"
    pictures = [f"![{escape_markdown(name)}]({stem}.svg)" for stem, name in charts.items()]
    blocks = [SIGNATURE, title, *sections(runs, contests, "##"), "## Charts", *pictures]
    return "\n\n".join(blocks) + "\n"


def sections(runs: Sequence[Run], contests: Sequence[Contest], hashes: str) -> Iterator[str]:
    """Blocks of Markdown, under headings of the given depth."""
    if contests:
        first = contests[0].rankings[0].run
        main = main_rankings(contests, first)
        yield from (f"{hashes} The answers", answers(main))
        yield f"{CEILING} {certainty.MEANING} {BUFFERS}"
        if worth.overall(main):
            yield from (f"{hashes} Is Gray order worth it?", *factors(main), FACTORS)
        for comparison in across.comparisons(runs, contests):
            yield f"{hashes} {comparison.question}"
            yield from differences(comparison)
        yield from (f"{hashes} Winners", _READING)
    for run in runs:
        label = f"**{escape_markdown(run.label)}:** " if runs[1:] else ""
        yield f"{label}{escape_markdown(run.description)}." + (
            f" {method(run)}" if run.rows else ""
        )
        yield from (f"> {escape_markdown(caution)}" for caution in cautions(run, contests))
        if (table := tabulate.winners(contests, run)).rows:
            yield table.markdown()
    if (table := tabulate.speed_ratios(runs)).rows:
        yield from (f"{hashes} Speed ratios", table.markdown())
    if contests:
        yield f"{hashes} Rankings"
    for contest in contests:
        yield f"{hashes}# {escape_markdown(contest.heading)}"
        yield tabulate.standings(contest, labelled=len(runs) > 1).markdown()
    if (table := tabulate.other_times(runs)).rows:
        yield from (f"{hashes} Times", table.markdown())
    if absent := absences(runs):
        yield f"{hashes} Not measured"
        rows = [[", ".join(names), reason] for reason, names in absent.items()]
        yield tabulate.Table(["Rows", "Reason"], rows).markdown()
    yield from (f"{hashes} Machine", tabulate.machines(runs).markdown())


def answers(rankings: Sequence[Ranking]) -> str:
    """A Markdown list, with the answer to each."""
    return "\n".join(f"- {answer(ranking)}" for ranking in rankings)


def answer(ranking: Ranking) -> str:
    found = Answer(ranking)
    job, advice, grounds = map(escape_markdown, (ranking.heading, found.advice, found.grounds))
    return f"{job}. **{advice}** {grounds}".strip()


def factors(rankings: Sequence[Ranking]) -> list[str]:
    return [escape_markdown(worth.overall(rankings)), tabulate.factors(rankings).markdown()]


def differences(comparison: across.Comparison) -> Iterator[str]:
    yield escape_markdown(comparison.sentence)
    if comparison.largest:
        yield tabulate.differences(comparison).markdown()
    yield across.MEANING


def method(run: Run) -> str:
    """What the run's figures mean."""
    if not run.in_rounds:
        return "Rates are medians of whole repetitions, with whatever disturbed them."
    meaning = "Rates are the fastest of many short timings, which leaves out other programs' work."
    if run.disturbed is not None:
        meaning += f" Such work slowed {run.disturbed:.0%} of the timings."
    if run.sampled:
        meaning += " Rates to a pipe or a file are medians instead."
    return meaning


def absences(runs: Sequence[Run]) -> dict[str, list[str]]:
    """The names of the rows that have no time, by the reason.

    A reason that does not hold for every run is followed by the labels of those for which it does.
    """
    labels: dict[tuple[str, tuple[str, ...]], list[str]] = {}
    for run in runs:
        for reason, names in run.absent.items():
            labels.setdefault((reason, tuple(names)), []).append(run.label)
    return {
        reason if len(where) == len(runs) else f"{reason} ({'; '.join(where)})": list(names)
        for (reason, names), where in labels.items()
    }


def terminal(runs: Sequence[Run], contests: Sequence[Contest]) -> str:
    """The main rankings in full, and then the answers, which stay on the screen."""
    blocks = [
        f"{contest.heading}\n{tabulate.standings(contest, len(runs) > 1).terminal()}"
        for contest in headlines(contests)
    ]
    if (table := tabulate.other_times(runs)).rows:
        blocks.append(table.terminal())
    for run in runs:
        lines = [f"{run.label}: {run.description}" if runs[1:] else run.description]
        for ranking in main_rankings(contests, run):
            lines.append(_wrapped(f"{ranking.heading}. {Answer(ranking).sentence}"))
        lines += [_wrapped(method(run))] if run.rows else []
        blocks.append("\n".join([*lines, *map(_wrapped, cautions(run, contests))]))
    blocks += [_wrapped(each.sentence) for each in across.comparisons(runs, contests)]
    return "\n\n".join(blocks)


def _wrapped(text: str) -> str:
    return textwrap.fill(
        printable(text),
        _TERMINAL_WIDTH,
        subsequent_indent="    ",
        break_long_words=False,
        break_on_hyphens=False,
    )
