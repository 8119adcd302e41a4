"""Which `limit/` row of bench_gray bounds which other row, in bytes per second."""

from graybench.results import Benchmark, Results

_BY_FAMILY = {
    "walk": "limit/store_l1",
    "parallel": "limit/store_l1",
    "encode": "limit/store_l1",
    "table": "limit/store_ram",
}
_BY_SINK = {
    "null": "limit/store_l2",
    "pipe": "limit/pipe",
    "file": "limit/file",
    "synced": "limit/synced",
}


def ceiling_name(name: str) -> str | None:
    """The short name of a row's ceiling, if it has one."""
    match name.split("/"):
        case ["emit" | "write", _, sink, *_]:
            return _BY_SINK.get(sink)
        case parts:
            return _BY_FAMILY.get(parts[0])


def share_of_ceiling(benchmark: Benchmark, results: Results) -> float | None:
    """A row's rate as a fraction of its ceiling's in the same run, if both were measured."""
    name = ceiling_name(benchmark.name)
    ceiling = results.find(name) if name else None
    limit = ceiling.counter("bytes_per_second") if ceiling else None
    rate = benchmark.counter("bytes_per_second")
    return rate / limit if rate and limit else None
