"""The speed ratios that the suite is judged by. Each holds within one run only."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from graybench.shootout.estimates import Interval, ratio
from graybench.shootout.rows import Row
from graybench.shootout.runs import Run

# Names without their size. Each pair is taken at the largest size, to 30, that both have.
_PAIRS = (
    ("walk/simd", "limit/store_l1"),
    ("walk/simd", "walk/xor_autovec"),
    ("table/simd", "limit/store_ram"),
    ("parallel/simd/omp:2", "parallel/simd/omp:1"),
    ("encode/simd", "encode/per_char"),
    ("encode/fused", "limit/store_l1"),
    ("emit/fused/null", "limit/store_l2"),
    ("write/vmsplice/pipe/block", "write/write/pipe/block"),
    ("write/write/file/block", "limit/file"),
    ("emit/fused/file", "limit/file"),
    ("subset_sum/for_each_flip", "subset_sum/ruler"),
    ("subset_sum/simd", "subset_sum/ruler"),
)
_AT_WORST_WIDTH = "encode/fused"
_LARGEST = 30


@dataclass(frozen=True)
class Ratio:
    top: str
    bottom: str
    n: int
    interval: Interval


def ratios(run: Run) -> Iterator[Ratio]:
    for top, bottom in _PAIRS:
        by_size = [
            Ratio(top, bottom, row.n, ratio(row.rates(), rates))
            for row in _named(run.rows, top)
            for other in _named(run.rows, bottom)
            if other.n in (0, row.n) and (rates := other.rates(row.unit))
        ]
        if usual := [each for each in by_size if each.n <= _LARGEST]:
            yield max(usual, key=lambda each: each.n)
        if top == _AT_WORST_WIDTH and len(by_size) > 1:
            worst = min(by_size, key=lambda each: each.interval.value)
            yield Ratio(f"{top} at its worst width", bottom, worst.n, worst.interval)


def _named(rows: Sequence[Row], name: str) -> list[Row]:
    return [row for row in rows if row.benchmark.name.replace(f"/n:{row.n}", "") == name]
