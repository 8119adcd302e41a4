"""Where several runs are shown side by side: how each later run differs from the first."""

from collections.abc import Sequence
from dataclasses import dataclass

from graybench.report import wording
from graybench.results.stats import Interval
from graybench.shootout.ranking.jobs import Contest, Ranking, Standing, headlines
from graybench.shootout.ranking.runs import Run, counted
from graybench.shootout.ranking.tolerance import CPU_TOLERANCE, WALL_TOLERANCE, kind_of

MEANING = (
    "A row is called faster or slower only if it surely differs by more than two runs of one "
    f"program do: {CPU_TOLERANCE:.0%}, or {WALL_TOLERANCE:.0%} with threads, pipes and files."
)
_MOST_LISTED = 10


@dataclass(frozen=True)
class Change:
    """A row's rate in a later run, against its rate in the first."""

    name: str
    ratio: Interval
    real: bool
    wins: bool  # whether the row is in first place in either run

    @property
    def size(self) -> float:
        return max(self.ratio.value, 1 / self.ratio.value)

    def __str__(self) -> str:
        if not self.real:
            return "no clear change"
        return f"{wording.times(self.size)} {'faster' if self.ratio.value > 1 else 'slower'}"


def change(contest: Contest, ranking: Ranking, standing: Standing) -> Change | None:
    first = contest.rankings[0]
    row = standing.row
    twin = next((each for each in first.standings if each.row.entry.name == row.entry.name), None)
    if ranking is first or not twin:
        return None
    ratio = row.rates.over(twin.row.rates)
    bound = 1 + kind_of(row).tolerance
    real = ratio.low > bound or ratio.high < 1 / bound
    return Change(row.entry.name, ratio, real, standing.wins or twin.wins)


@dataclass(frozen=True)
class Comparison:
    """A later run against the first, over the rows of the main jobs."""

    first: Run
    later: Run
    contests: Sequence[Contest]  # the main jobs that both have
    changes: Sequence[Change]

    @property
    def question(self) -> str:
        machine = self.first.results.machine
        same_machine = machine == self.later.results.machine
        if same_machine and self.first.compiler != self.later.compiler:
            return "Does the compiler matter?"
        return "How do the runs differ?"

    @property
    def largest(self) -> list[Change]:
        return self._real[:_MOST_LISTED]

    @property
    def sentence(self) -> str:
        faster = sum(each.ratio.value > 1 for each in self._real)
        slower = len(self._real) - faster
        parts = [
            self._winners,
            f"Of {counted(len(self.changes), 'row')} in those jobs, {faster} ran faster with "
            f"{self.later.label} than with {self.first.label}, and {slower} ran slower.",
        ]
        if moved := next((each for each in self._real if each.wins), None):
            parts.append(
                f"Among the winners, {moved.name} differs most: "
                f"it ran {moved} with {self.later.label}."
            )
        return " ".join(parts + self._clock_warning)

    @property
    def _clock_warning(self) -> list[str]:
        """A shared machine's clock can change between two runs, and that moves every rate."""
        first, later = self.first.clock_hz, self.later.clock_hz
        if not (first and later) or max(first / later, later / first) <= 1 + CPU_TOLERANCE:
            return []
        return [
            f"The CPU's clock also differed: {first / 1e9:.2f} GHz with {self.first.label}, and "
            f"{later / 1e9:.2f} GHz with {self.later.label}. Compare cycles per state to leave "
            "that out."
        ]

    @property
    def _real(self) -> list[Change]:
        """The changes that are more than noise, largest first."""
        return sorted((each for each in self.changes if each.real), key=lambda each: -each.size)

    @property
    def _winners(self) -> str:
        differing = [each.heading for each in self.contests if not self._share_a_winner(each)]
        same = len(self.contests) - len(differing)
        both = f"{self.first.label} and {self.later.label}"
        total = counted(len(self.contests), "main job")
        rest = f"; they differ in: {'; '.join(differing)}" if differing else ""
        return f"{both} have a winner in common in {same} of {total}{rest}."

    def _share_a_winner(self, contest: Contest) -> bool:
        return bool(common_winners([contest.of(run) for run in (self.first, self.later)]))


def common_winners(rankings: Sequence[Ranking | None]) -> list[str]:
    """The contestants that are in first place in every one of the rankings."""
    first, *others = (
        [each.row.contestant for each in ranking.winners] if ranking else [] for ranking in rankings
    )
    return [name for name in first if all(name in winners for winners in others)]


def comparisons(runs: Sequence[Run], contests: Sequence[Contest]) -> list[Comparison]:
    found = []
    for later in runs[1:]:
        shared = headlines([each for each in contests if each.of(runs[0]) and each.of(later)])
        changes = [
            moved
            for contest in shared
            if (ranking := contest.of(later))
            for standing in ranking.standings
            if (moved := change(contest, ranking, standing))
        ]
        if changes:
            found.append(Comparison(runs[0], later, shared, changes))
    return found
