"""The report's tables as plain text, for the terminal, the summary and the docs to share."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from graybench.shootout import wording
from graybench.shootout.estimates import centre
from graybench.shootout.jobs import Contest, Ranking, Standing
from graybench.shootout.ratios import ratios
from graybench.shootout.runs import Run
from graybench.tables import duration, markdown_table, terminal_table

_ROUGH = 1.5  # a share whose interval is this wide would mislead without it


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
    """The winner of each main job; of every job, where a filter has left no main one."""
    rankings = [ranking for contest in contests if (ranking := contest.of(run))]
    rows = []
    for ranking in [each for each in rankings if each.job.headline] or rankings:
        figures = ["", ""]
        if ranking.winners:
            best = ranking.winners[0]
            rough = best.share and best.share.high > _ROUGH * best.share.low
            spread = wording.share_range(best.share) if intervals or rough else ""
            figures = [_rate(best, intervals), wording.bracketed(wording.share(best.share), spread)]
        rows.append([f"{ranking.job.title}, {ranking.size}", wording.winners(ranking), *figures])
    return Table(["Job", "Winner", "Rate", "Share of ceiling"], rows, (2, 3))


def _rate(standing: Standing, interval: bool = True) -> str:
    rate = standing.row.rate
    text = wording.rate(rate.value, standing.row.unit)
    return wording.bracketed(text, wording.rate_range(rate) if interval else "")


def _cells(ranking: Ranking, standing: Standing | None) -> list[str]:
    if not standing:
        return ["", "", ""]
    second = wording.effort(standing) or wording.share(standing.share)
    return [_rate(standing), second, wording.verdict(ranking, standing)]


def standings(contest: Contest, labelled: bool) -> Table:
    """Every contestant for a job, in the first run's order, with columns for each run."""
    names: dict[str, str] = {}
    header = ["Contestant"]
    for ranking in contest.rankings:
        for standing in ranking.standings:
            names.setdefault(standing.row.contestant, wording.name(standing))
        second = "Work" if contest.job.family == "search" else "Share" if ranking.ceiling else ""
        header += [f"{ranking.run.label}, {ranking.size}" if labelled else "Rate", second, ""]
    rows = [[name] for name in names.values()]
    limits = [next((r.ceiling_name for r in contest.rankings if r.ceiling), "")]
    for ranking in contest.rankings:
        found = {standing.row.contestant: standing for standing in ranking.standings}
        for contestant, row in zip(names, rows, strict=True):
            row += _cells(ranking, found.get(contestant))
        limits += [_ceiling(ranking), "", ""]
    if limits[0]:
        rows.append([f"ceiling: {limits[0]}", *limits[1:]])
    return Table(header, rows, [index for index in range(len(header)) if index % 3])


def _ceiling(ranking: Ranking) -> str:
    if not ranking.ceiling:
        return ""
    text = wording.rate(ranking.ceiling.value, ranking.unit)
    return wording.bracketed(text, wording.rate_range(ranking.ceiling))


def speed_ratios(runs: Sequence[Run]) -> Table:
    cells: dict[tuple[str, str], list[str]] = {}
    for index, run in enumerate(runs):
        for each in ratios(run):
            figure = f"{wording.digits(each.interval.value)}x"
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
            time = centre(row.times("real"))
            spread = f"{duration(time.low)} to {duration(time.high)}" if row.samples[1:] else ""
            text = wording.bracketed(duration(time.value), spread)
            cells.setdefault(row.full_name, [""] * len(runs))[index] = text
    header = ["Benchmark", *(run.label if runs[1:] else "Real time" for run in runs)]
    return Table(header, [[name, *row] for name, row in cells.items()], range(1, len(header)))
