"""The shoot-out's bar charts: who is fastest at each job, against its ceiling."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from graybench.charts.colours import colour
from graybench.charts.panels import Bar, Bars, Chart, shortened
from graybench.shootout import wording
from graybench.shootout.jobs import Contest, Ranking, Standing
from graybench.shootout.rows import BYTES

OVERVIEW = "overview"
_OVERVIEW_JOBS = ("walk", "encode", "write-pipe-block")
_CHARTS = (
    ("ranking", "Strategies, against the hardware's limit", ("walk", "parallel", "table"), 1),
    ("encoders", "Encoders", ("encode",), 1),
    ("writers", "Writers, by sink and by how they are fed", ("write",), 2),
    ("emit", "The whole pipeline, by source of states", ("emit",), 1),
    ("subset_sum", "The walk at work: subset sums", ("subset_sum",), 1),
    ("search", "Search that backtracks", ("search",), 1),
)


def charts(contests: Sequence[Contest]) -> Iterator[Chart]:
    labelled = len({ranking.run.label for each in contests for ranking in each.rankings}) > 1
    for stem, title, families, columns in _CHARTS:
        panels = [_panel(each, labelled) for each in contests if each.job.family in families]
        if panels:
            yield Chart(stem, title, panels, columns, 7 if columns > 1 else 8.5)


def overview(contests: Sequence[Contest]) -> Chart | None:
    """The three stages of one run, side by side: wide and low, for a README."""
    panels = [
        _panel(replace(each, rankings=each.rankings[:1]), labelled=False, brief=True)
        for each in contests
        if each.job.key in _OVERVIEW_JOBS
    ]
    title = "The fastest way to walk, spell and write 2\u207f states"
    return Chart(OVERVIEW, title, panels, len(panels), 4.3) if panels else None


def _panel(contest: Contest, labelled: bool, brief: bool = False) -> Bars:
    first = contest.rankings[0]
    relative = all(ranking.ceiling for ranking in contest.rankings)
    groups: dict[str, tuple[str, list[Bar]]] = {}
    for index, ranking in enumerate(contest.rankings):
        scale = 1 / ranking.ceiling.value if relative and ranking.ceiling else 1
        for standing in ranking.standings:
            row = standing.row
            text = _figures(ranking, standing, brief)
            bar = Bar(
                row.rate.scaled(scale),
                f"{text}  {shortened(ranking.run.label)}" if labelled else text,
                colour(row.contestant),
                pale=index % 2 == 1,
                hatched=row.unsafe,
                bold=standing.wins,
            )
            label = row.contestant if brief and not row.unsafe else wording.name(standing)
            groups.setdefault(row.contestant, (label, []))[1].append(bar)

    sizes = " or ".join(dict.fromkeys(ranking.size for ranking in contest.rankings))
    title = f"{contest.job.title}, {sizes}"
    if relative:
        names = " or ".join(dict.fromkeys(ranking.ceiling_name for ranking in contest.rankings))
        return Bars(title, list(groups.values()), f"share of {names}", "{:.0%}".format, ceiling=1)
    unit = BYTES if first.unit == BYTES else ""
    axis = f"{'bytes' if unit else first.unit} per second"
    return Bars(title, list(groups.values()), axis, lambda tick: wording.tick(tick, unit))


def _figures(ranking: Ranking, standing: Standing, brief: bool) -> str:
    rate = wording.rate(standing.row.rate.value, ranking.unit)
    if brief:
        return rate
    return wording.effort(standing) or wording.bracketed(rate, wording.share(standing.share))
