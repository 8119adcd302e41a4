"""The report's tables as plain text, for the terminal, the summary and the docs to share."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from graybench.report import across, wording, worth
from graybench.report.certainty import ROUGH, is_rough
from graybench.results.stats import Interval, median_interval
from graybench.shootout.ranking.jobs import Contest, Ranking, Standing, main_rankings
from graybench.shootout.ranking.ratios import ratios
from graybench.shootout.ranking.runs import Run
from graybench.tables import duration, markdown_table, terminal_table

_CYCLES = "Cycles per state"
_SHARE = "Share of ceiling"


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    right: Collection[int] = ()

    def markdown(self) -> str:
        return markdown_table(self.header, self.rows, self.right)

    def terminal(self) -> str:
        return terminal_table(self.header, self.rows, self.right)


def winners(contests: Sequence[Contest], run: Run, intervals: bool = True) -> Table:
    rows = []
    for ranking in main_rankings(contests, run):
        figures = ["", "", ""]
        if ranking.winners:
            best = ranking.winners[0]
            show_spread = intervals or (best.share and is_rough(best.share))
            spread = wording.share_range(best.share) if show_spread else ""
            figures = [
                _rate(best.rate, ranking.unit, intervals),
                wording.cycles(ranking, best),
                wording.bracketed(wording.share(best.share), spread),
            ]
        rows.append(
            [ranking.heading, wording.winners(ranking), *figures, wording.sureness(ranking)]
        )
    header = ["Job", "Winner", "Rate", _CYCLES, _SHARE, "How sure (noise)"]
    return _without_empty_columns(header, rows, first_figure=2)


def factors(rankings: Sequence[Ranking]) -> Table:
    """What Gray order, lanes and threads are worth, with a line for each real loop."""
    rows = []
    for ranking in rankings:
        if found := worth.gains(ranking):
            cells = [str(found.get(factor, "")) for factor in worth.Factor]
            rows.append([ranking.heading, *cells, wording.sureness(ranking)])
    header = ["Loop", *(factor.title for factor in worth.Factor), "How sure (noise)"]
    return _without_empty_columns(header, rows, first_figure=1)


def differences(comparison: across.Comparison) -> Table:
    header = ["Largest differences", f"{comparison.later.label}, against {comparison.first.label}"]
    rows = [[each.name + " (a winner)" * each.wins, str(each)] for each in comparison.largest]
    return Table(header, rows, [1])


def _without_empty_columns(
    header: Sequence[str], rows: Sequence[Sequence[str]], first_figure: int
) -> Table:
    kept = [index for index in range(len(header)) if any(row[index] for row in rows)]
    return Table(
        [header[index] for index in kept],
        [[row[index] for index in kept] for row in rows],
        range(first_figure, len(kept)),
    )


def _rate(rate: Interval, unit: str, interval: bool = True) -> str:
    text = wording.rate(rate.value, unit)
    remarks = [wording.rate_range(rate, unit) if interval else "", ROUGH * is_rough(rate)]
    return wording.bracketed(text, ", ".join(filter(None, remarks)))


def _cells(contest: Contest, ranking: Ranking, standing: Standing | None) -> list[str]:
    if not standing:
        return [""] * 6
    return [
        _rate(standing.rate, ranking.unit),
        wording.cycles(ranking, standing),
        str(across.change(contest, ranking, standing) or ""),
        wording.share(standing.share),
        wording.effort(standing),
        wording.place(ranking, standing),
    ]


def standings(contest: Contest, labelled: bool) -> Table:
    """Every contestant for a job, in the first run's order, with columns for each run."""
    names: dict[str, str] = {}
    header = ["Contestant"]
    for ranking in contest.rankings:
        for standing in ranking.standings:
            names.setdefault(wording.contestant(standing), wording.name(standing))
        first = "Rate" if ranking.unit else "Time"
        header += [f"{ranking.run.label}, {ranking.size}" if labelled else first]
        header += [
            f"Cycles per {wording.item(ranking)}",
            f"Against {contest.rankings[0].run.label}",
        ]
        header += [_SHARE, "Work", "Place"]
    rows = [[name] for name in names.values()]
    ceiling = next((each.ceiling_name for each in contest.rankings if each.ceiling), "")
    footers = [[f"ceiling: {ceiling}"], ["how sure (noise)"]]
    for ranking in contest.rankings:
        found = {wording.contestant(standing): standing for standing in ranking.standings}
        for contestant, row in zip(names, rows, strict=True):
            row += _cells(contest, ranking, found.get(contestant))
        footers[0] += [_rate(ranking.ceiling, ranking.unit) if ranking.ceiling else "", *[""] * 5]
        footers[1] += [wording.sureness(ranking), *[""] * 5]
    rows += [footer for footer in footers if any(footer[1:])]
    return _without_empty_columns(header, rows, first_figure=1)


def speed_ratios(runs: Sequence[Run]) -> Table:
    cells: dict[tuple[str, str], list[str]] = {}
    for index, run in enumerate(runs):
        for each in ratios(run):
            figure = wording.times(each.interval.value)
            text = f"{wording.bracketed(figure, wording.span(each.interval))} at n={each.n}"
            cells.setdefault((each.top, each.bottom), [""] * len(runs))[index] = text
    header = ["Speed of", "Over", *(run.label if runs[1:] else "Ratio" for run in runs)]
    return Table(header, [[*pair, *row] for pair, row in cells.items()], range(2, len(header)))


def machines(runs: Sequence[Run]) -> Table:
    facts = [run.facts for run in runs]
    titles = dict.fromkeys(title for each in facts for title in each)
    rows = [[title, *(each.get(title, "") for each in facts)] for title in titles]
    return Table(["", *(run.label for run in runs)], rows)


def other_times(runs: Sequence[Run]) -> Table:
    """The rows that are no part of the shoot-out."""
    cells: dict[str, list[str]] = {}
    for index, run in enumerate(runs):
        for row in run.others:
            time = median_interval(row.times("real"))
            spread = f"{duration(time.low)} to {duration(time.high)}" if row.samples[1:] else ""
            text = wording.bracketed(duration(time.value), spread + f", {ROUGH}" * is_rough(time))
            cells.setdefault(row.full_name, [""] * len(runs))[index] = text
    header = ["Benchmark", *(run.label if runs[1:] else "Real time" for run in runs)]
    return Table(header, [[name, *row] for name, row in cells.items()], range(1, len(header)))
