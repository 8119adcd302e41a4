"""Each run's ranking for each job: places, ratios to the winner, and the control's result."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from graybench.results.families import Prominence, RankGroup
from graybench.results.rates import Rates, places, rates_of
from graybench.results.stats import MIN_REPETITIONS, Interval
from graybench.shootout.ranking.rows import Row
from graybench.shootout.ranking.runs import Run
from graybench.shootout.ranking.tolerance import Kind, kind_of

_NEAR = 0.25  # of the ceiling


@dataclass(frozen=True)
class Standing:
    """One row's result in a ranking."""

    row: Row
    rate: Interval
    relative: Interval  # to the winner's rate
    share: Interval | None  # of the ceiling
    place: int | None
    wins: bool
    tag: str


@dataclass(frozen=True)
class Control:
    """One row, timed a second time to measure the run's own noise. The first is its *twin*."""

    standing: Standing
    over_twin: Interval

    @property
    def resolution(self) -> float:
        """The largest gap that noise may have put between the control and its twin."""
        return max(self.over_twin.high, 1 / self.over_twin.low) - 1


@dataclass(frozen=True)
class Ranking:
    """One run's contestants for one job at one size, fastest first."""

    group: RankGroup
    run: Run
    standings: Sequence[Standing]
    control: Control | None
    ceiling_name: str
    ceiling: Interval | None

    @property
    def winners(self) -> list[Standing]:
        """The rows in first place; more than one is a tie. Unsafe rows have no place."""
        return [standing for standing in self.standings if standing.wins]

    @property
    def noise(self) -> float | None:
        """The share by which rows must differ for it to mean anything; None if that is unknown.

        It is the control's resolution or, in a run with no control, the winner's own uncertainty.
        """
        if self.control:
            return self.control.resolution
        best = (self.winners or self.standings)[0]
        return best.rate.uncertainty if len(best.row.rates.values) >= MIN_REPETITIONS else None

    def find(self, contestant: str) -> Standing | None:
        """That contestant, if it has a place at the ranking's own size."""
        own_size = (each for each in self.standings if each.place and each.row.n == self.group.n)
        return next((each for each in own_size if each.row.contestant == contestant), None)

    def cycles(self, standing: Standing) -> float | None:
        """The CPU cycles that pass for each item. Only for rows that the CPU alone limits."""
        row = standing.row
        items = rates_of(row.benchmark, "items")
        if not (self.run.clock_hz and self.unit and items) or kind_of(row) is Kind.SINK:
            return None
        # The standing may be the row's control, which has a rate of its own.
        return self.run.clock_hz / (items.interval.value * standing.rate.value / row.rate.value)

    @property
    def nears_ceiling(self) -> bool:
        """Whether bars that are drawn against the ceiling would be long enough to compare."""
        return bool(self.ceiling and self.standings[0].rate.value >= _NEAR * self.ceiling.value)

    @property
    def title(self) -> str:
        return self.group.job.title

    @property
    def unit(self) -> str:
        return self.group.family.unit

    @property
    def size(self) -> str:
        threads = self.group.job.threads
        return f"n={self.group.n}" + (f", {threads} threads" if threads > 1 else "")

    @property
    def heading(self) -> str:
        return f"{self.title}, {self.size}"


@dataclass(frozen=True)
class Contest:
    """A job, and the ranking of each run that has rows for it."""

    rankings: Sequence[Ranking]

    @property
    def group(self) -> RankGroup:
        return self.rankings[0].group

    @property
    def heading(self) -> str:
        sizes = dict.fromkeys(ranking.size for ranking in self.rankings)
        return f"{self.rankings[0].title}, {' or '.join(sizes)}"

    def of(self, run: Run) -> Ranking | None:
        return next((ranking for ranking in self.rankings if ranking.run is run), None)


def contests(runs: Sequence[Run]) -> list[Contest]:
    """The jobs that get a table. Minor jobs get one only if a filter has left no others."""
    by_key = defaultdict(list)
    for run in runs:
        shown = [group for group in run.groups if group.prominence >= Prominence.SHOWN]
        for group in shown or run.groups:
            by_key[group.key].append(rank(run, group))
    return [Contest(rankings) for rankings in by_key.values()]


def headlines(every: Sequence[Contest]) -> Sequence[Contest]:
    """The main jobs; all of them, where a filter has left no main one."""
    return [each for each in every if each.group.prominence >= Prominence.HEADLINE] or every


def main_rankings(every: Sequence[Contest], run: Run) -> list[Ranking]:
    own = headlines([contest for contest in every if contest.of(run)])
    return [ranking for contest in own if (ranking := contest.of(run))]


def rank(run: Run, group: RankGroup) -> Ranking:
    """Ranks one run's rows of a group."""
    rows = sorted((run.rows[entry.name] for entry in group.entries), key=lambda r: -r.rate.value)
    # Only a safe row of the group's own size can win. A row of another size did different work, so
    # it gets a place only if it is slower than the winner.
    winner = next((row for row in rows if row.n == group.n and not row.unsafe), None)
    placed = [row for row in rows[rows.index(winner) :] if not row.unsafe] if winner else []
    twin = next((row for row in placed if row.control_rates), None)
    samples = [row.rates for row in placed] + ([twin.control_rates] if twin else [])
    numbers = places(samples)
    best = winner or rows[0]
    first_place = min(numbers[: len(placed)], default=None)  # The control may be ahead of all.
    ceiling = run.ceilings.over(best.benchmark)

    def standing(row: Row, rates: Rates, place: int | None) -> Standing:
        share = run.ceilings.share(row.benchmark)
        return Standing(
            row,
            rates.interval,
            Interval.exact(1) if rates is best.rates else rates.over(best.rates),
            share.scaled(rates.interval.value / row.rate.value) if share else None,
            place,
            place is not None and place == first_place,
            ", ".join(filter(None, [row.tag, f"n={row.n}" if row.n != group.n else ""])),
        )

    place_of = dict(zip(placed, numbers, strict=False))
    control = None
    if twin:
        again = standing(twin, twin.control_rates, numbers[-1])
        control = Control(again, twin.control_rates.over(twin.rates))
    return Ranking(
        group,
        run,
        [standing(row, row.rates, place_of.get(row)) for row in rows],
        control,
        ceiling.name if ceiling else "",
        ceiling.in_terms_of(best.benchmark, best.unit) if ceiling else None,
    )
