"""A row's ceiling, which shows what the hardware allows, and the row's share of it."""

from dataclasses import dataclass, replace

from graybench.results.families import BYTES, catalogue_of
from graybench.results.model import Benchmark, Results
from graybench.results.rates import Rates, rates_of
from graybench.results.stats import Interval


@dataclass(frozen=True)
class Ceiling:
    benchmark: Benchmark
    copies: int

    @property
    def name(self) -> str:
        return self.benchmark.name + (f" x {self.copies}" if self.copies > 1 else "")

    def rates(self, unit: str) -> Rates:
        one = rates_of(self.benchmark, unit)
        return replace(one, values=[self.copies * rate for rate in one.values])

    @property
    def unit(self) -> str:
        """What shares of it are counted in. A ceiling of arithmetic has no bytes."""
        return BYTES if self.rates(BYTES) else "items"

    def in_terms_of(self, row: Benchmark, unit: str) -> Interval | None:
        """The rate, in the row's own unit, at which the row would reach this ceiling."""
        most, own, comparable = self.rates(self.unit), rates_of(row, unit), rates_of(row, self.unit)
        if not (most and own and comparable):
            return None
        return most.interval.scaled(own.interval.value / comparable.interval.value)


class Ceilings:
    """Finds the ceilings of the rows in one result file."""

    def __init__(self, results: Results) -> None:
        self.results = results
        self._catalogue = catalogue_of(results)
        self._measured = {benchmark.name: benchmark for benchmark in results.measured}

    def over(self, row: Benchmark) -> Ceiling | None:
        """The row's ceiling, if it has one and that was measured."""
        entry = self._catalogue.entry(row.name)
        if not entry or entry.n < entry.job.ceiling_from:
            return None
        limit = self._measured.get(entry.job.ceiling_at(entry.n))
        copies = entry.job.ceiling_copies
        if entry.job.ceiling_per_thread and row.points:
            copies *= max(1, int(row.points[0].counters.get("omp", 1)))
        return Ceiling(limit, copies) if limit else None

    def share(self, row: Benchmark) -> Interval | None:
        """The row's rate over its ceiling's, in the same run."""
        ceiling = self.over(row)
        if not ceiling:
            return None
        own, most = rates_of(row, ceiling.unit), ceiling.rates(ceiling.unit)
        return own.over(most) if own and most else None
