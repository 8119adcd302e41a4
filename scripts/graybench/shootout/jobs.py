"""The jobs that contestants compete for, and each run's ranking for each."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from graybench.shootout.estimates import Interval, centre, is_tie, ratio
from graybench.shootout.rows import Row
from graybench.shootout.runs import Run

SINKS = {
    "pipe": "a pipe",
    "file": "a file",
    "synced": "a synced file",
    "null": "/dev/null (never read)",
}
_MAIN_WIDTH = 30  # encoders run to 32, but 30 is the size that the other jobs share


@dataclass(frozen=True)
class Job:
    title: str
    family: str
    sink: str = ""
    feed: str = ""
    n: int = 0  # 0 leaves the size to the data
    headline: bool = True

    @property
    def key(self) -> str:
        return "-".join(filter(None, [self.family, self.sink, self.feed, str(self.n or "")]))


@dataclass(frozen=True)
class Standing:
    row: Row
    share: Interval | None  # of the ceiling
    wins: bool
    tag: str


@dataclass(frozen=True)
class Ranking:
    """One run's contestants for one job, fastest first."""

    job: Job
    run: Run
    n: int
    standings: Sequence[Standing]
    ceiling_name: str
    ceiling: Interval | None

    @property
    def winners(self) -> list[Standing]:
        """More than one is a tie. There is none if only unsafe rows ran."""
        return [standing for standing in self.standings if standing.wins]

    @property
    def unit(self) -> str:
        return self.standings[0].row.unit

    @property
    def size(self) -> str:
        threads = self.standings[0].row.threads if self.job.family == "parallel" else 0
        return f"n={self.n}" + (f", {threads} threads" if threads > 1 else "")


@dataclass(frozen=True)
class Contest:
    """A job, and the ranking of each run that has rows for it."""

    job: Job
    rankings: Sequence[Ranking]

    def of(self, run: Run) -> Ranking | None:
        return next((ranking for ranking in self.rankings if ranking.run is run), None)


def contests(runs: Sequence[Run]) -> list[Contest]:
    every = (
        Contest(job, [ranking for run in runs if (ranking := rank(run, job))])
        for job in _jobs(runs)
    )
    return [contest for contest in every if contest.rankings]


def _jobs(runs: Sequence[Run]) -> list[Job]:
    # A search's rate at one size says nothing of its rate at another, so each size is a job.
    searched = sorted({row.n for run in runs for row in run.select("search")})
    return [
        Job("Walk every state", "walk"),
        Job("Walk on every core", "parallel"),
        Job("Store the whole walk", "table"),
        Job("Turn states into text", "encode"),
        *(
            Job(f"Write {feed}s to {place}", "write", sink, feed, headline=main and sink != "null")
            for sink, place in SINKS.items()
            for feed, main in (("block", True), ("line", False))
        ),
        *(
            Job(f"Emit to {SINKS[sink]}", "emit", sink, headline=sink == "null")
            for sink in ("null", "pipe", "file", "synced")
        ),
        Job("Sum every subset", "subset_sum"),
        *(Job("Count closed walks", "search", n=n, headline=n == searched[-1]) for n in searched),
    ]


def rank(run: Run, job: Job) -> Ranking | None:
    rows = [row for row in run.select(job.family, job.sink, job.feed) if job.n in (0, row.n)]
    if not rows:
        return None
    if job.family == "parallel":
        most = max(row.threads for row in rows)
        rows = [row for row in rows if row.threads == most]
    n = _size(rows)
    # A contestant that lacks that size is shown at its nearest, where it cannot win.
    nearest = {row.contestant: row for row in sorted(rows, key=lambda row: -abs(row.n - n))}
    ranked = sorted(nearest.values(), key=lambda row: -row.rate.value)
    eligible = [row for row in ranked if row.n == n and not row.unsafe]
    ceiling_name, ceiling = run.ceiling(ranked[0])

    def standing(row: Row) -> Standing:
        return Standing(
            row,
            ratio(row.rates(), ceiling) if ceiling else None,
            row in eligible and is_tie(eligible[0].rates(), row.rates()),
            ", ".join(filter(None, [row.tag, f"n={row.n}" if row.n != n else ""])),
        )

    standings = [standing(row) for row in ranked]
    return Ranking(job, run, n, standings, ceiling_name, centre(ceiling) if ceiling else None)


def _size(rows: Sequence[Row]) -> int:
    """The largest size that half of the contestants reach, or failing that the commonest."""
    entrants = Counter(row.n for row in rows)
    enough = min(len({row.contestant for row in rows}) / 2, max(entrants.values()))
    sizes = [n for n, count in entrants.items() if count >= enough]
    return _MAIN_WIDTH if rows[0].family == "encode" and _MAIN_WIDTH in sizes else max(sizes)
