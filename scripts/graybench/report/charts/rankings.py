"""The shoot-out's bar charts: who is fastest at each job, against its ceiling."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from graybench.report import across, wording
from graybench.report.charts.colours import Palette
from graybench.report.charts.panels import Bar, Bars, Chart, shortened
from graybench.results.families import BYTES, Prominence
from graybench.shootout.ranking.jobs import Contest, Ranking, Standing

OVERVIEW = "overview"
_MOST_IN_A_COLUMN = 4


def charts(contests: Sequence[Contest], palette: Palette) -> Iterator[Chart]:
    labelled = len({ranking.run.label for each in contests for ranking in each.rankings}) > 1
    by_file = defaultdict(list)
    for contest in contests:
        by_file[contest.group.family.chart].append(contest)
    for stem, own in by_file.items():
        title = "; ".join(dict.fromkeys(each.group.family.title for each in own))
        columns = 2 if len(own) > _MOST_IN_A_COLUMN else 1
        panels = [_panel(each, palette, labelled) for each in own]
        # With several runs, the text beside each bar is longer, and must not squeeze the bars.
        width = (7 if columns > 1 else 8.5) + 2 * labelled
        yield Chart(stem, title, panels, columns, width)


def overview(contests: Sequence[Contest], palette: Palette) -> Chart | None:
    """One run's walking, encoding and writing side by side, in a wide chart for the README."""
    panels = [
        _panel(replace(each, rankings=each.rankings[:1]), palette, labelled=False, brief=True)
        for each in contests
        if each.group.prominence is Prominence.OVERVIEW
    ]
    title = "The fastest way to produce a Gray code, turn it into text and write it out"
    return Chart(OVERVIEW, title, panels, len(panels), 4.3) if panels else None


def _panel(contest: Contest, palette: Palette, labelled: bool, brief: bool = False) -> Bars:
    first = contest.rankings[0]
    relative = all(ranking.nears_ceiling for ranking in contest.rankings)
    groups: dict[str, tuple[str, list[Bar]]] = {}
    scale = 1 / first.ceiling.value if relative and first.ceiling else 1  # shared by all runs
    for index, ranking in enumerate(contest.rankings):
        for standing in ranking.standings:
            row = standing.row
            text = _figures(ranking, standing, brief)
            if labelled:
                text += f"  {shortened(ranking.run.label)}"
            change = across.change(contest, ranking, standing)
            if change and change.real:
                text += f", {change}"
            bar = Bar(
                standing.rate.scaled(scale),
                text,
                palette.colour(row.contestant),
                pale=index % 2 == 1,
                hatched=row.unsafe,
                bold=standing.wins,
            )
            label = row.contestant if brief and not row.unsafe else wording.name(standing)
            groups.setdefault(wording.contestant(standing), (label, []))[1].append(bar)

    title = contest.heading
    if relative:
        axis = f"share of {'the ceiling' if brief else first.ceiling_name}"
        axis += f" in {shortened(first.run.label)}" * labelled
        return Bars(title, list(groups.values()), axis, "{:.0%}".format, ceiling=1)
    unit = BYTES if first.unit == BYTES else ""
    axis = f"{'bytes' if unit else first.unit or 'answers'} per second"
    return Bars(title, list(groups.values()), axis, lambda tick: wording.tick(tick, unit))


def _figures(ranking: Ranking, standing: Standing, brief: bool) -> str:
    rate = wording.rate(standing.rate.value, ranking.unit)
    if brief:
        return rate
    return wording.bracketed(rate, wording.share(standing.share) or wording.effort(standing))
