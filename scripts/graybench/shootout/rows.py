"""A row of bench_gray: its name taken apart, and its rates by the wall clock."""

import re
from dataclasses import dataclass

from graybench.results import Benchmark
from graybench.shootout.estimates import Interval, centre

BYTES = "B"
UNITS = {
    "walk": "states",
    "table": "states",
    "parallel": "states",
    "subset_sum": "subsets",
    "search": "walks",
    "encode": BYTES,
    "write": BYTES,
    "emit": BYTES,
    "limit": BYTES,
}
_NAME = re.compile(
    rf"(?P<family>{'|'.join(UNITS)})/(?P<contestant>[^/]+)"
    r"(/(?P<sink>null|pipe|file|synced))?(/(?P<feed>line|block))?"
    r"(/n:(?P<n>\d{1,2}))?(/omp:(?P<omp>\d{1,5}))?(/buf:(?P<buffer>\d{1,12}))?"
)
_REFERENCES = {"xor_autovec", "loopless"}


@dataclass(frozen=True)
class Row:
    benchmark: Benchmark
    family: str
    contestant: str
    sink: str
    feed: str
    n: int
    threads: int
    buffer: int  # 0 outside the buffer sweep

    @property
    def unit(self) -> str:
        return UNITS[self.family]

    @property
    def unsafe(self) -> bool:
        """Whether it can corrupt data. Such a row is shown, and never wins."""
        return "UNSAFE" in self.benchmark.label or self.contestant == "vmsplice_reuse"

    @property
    def tag(self) -> str:
        """What a reader must know wherever the contestant's name stands."""
        if self.unsafe:
            return "unsafe"
        if self.contestant in _REFERENCES and self.family != "subset_sum":
            return "reference"
        return f"{self.threads} threads" if self.threads > 1 and self.family != "parallel" else ""

    @property
    def rate(self) -> Interval:
        return centre(self.rates())

    def rates(self, unit: str = "") -> list[float]:
        """Each repetition's rate per second of real time, whichever clock the row is timed by."""
        key = "bytes_per_second" if (unit or self.unit) == BYTES else "items_per_second"
        rates = (
            point.counters.get(key, 0) * point.time(self.benchmark.clock) / point.real_time
            for point in self.benchmark.points
            if point.real_time > 0
        )
        return [rate for rate in rates if rate > 0]


def parse(benchmark: Benchmark) -> Row | None:
    """The row, if a measured benchmark is one of the shoot-out's."""
    name = _NAME.fullmatch(benchmark.name)
    if not name or bool(name["n"]) == (name["family"] == "limit"):
        return None
    labelled = re.search(r"\bthreads=(\d{1,5})", benchmark.label)
    threads = name["omp"] or benchmark.counter("omp") or (labelled[1] if labelled else 1)
    row = Row(
        benchmark,
        name["family"],
        name["contestant"],
        name["sink"] or "",
        name["feed"] or "",
        int(name["n"] or 0),
        max(1, int(threads)),
        int(name["buffer"] or 0),
    )
    return row if row.rates() else None
