"""How figures and winners are spelled, the same in charts, tables and pages."""

from graybench.shootout.estimates import Interval
from graybench.shootout.jobs import Ranking, Standing
from graybench.shootout.rows import BYTES
from graybench.tables import duration

_MOST_NAMES = 3
_PREFIXES = (("T", 1e12), ("G", 1e9), ("M", 1e6), ("k", 1e3))


def digits(value: float) -> str:
    """Three significant digits, trailing zeros kept, so that a column looks even."""
    return f"{value:,.0f}" if value >= 99.95 else f"{value:#.3g}"


def _prefix(value: float) -> tuple[str, float]:
    return next((each for each in _PREFIXES if value >= 0.9995 * each[1]), ("", 1.0))


def rate(value: float, unit: str) -> str:
    """Such as "75.0 GB/s" or "18.7 G states/s"; with no unit, "18.7 G/s"."""
    prefix, scale = _prefix(value)
    gap = " " if prefix and unit not in (BYTES, "") else ""
    return f"{digits(value / scale)} {prefix}{gap}{unit}/s"


def tick(value: float, unit: str = "") -> str:
    """A round number on an axis: "20 G", or "20 GB"."""
    prefix, scale = _prefix(value)
    return f"{value / scale:g} {prefix}{unit}".strip()


def rate_range(interval: Interval) -> str:
    """The interval in the unit of its rate; nothing where there is no spread to show."""
    return span(interval.scaled(1 / _prefix(interval.value)[1]))


def span(interval: Interval) -> str:
    spread = interval.low < interval.high
    return f"{digits(interval.low)} to {digits(interval.high)}" if spread else ""


def bracketed(text: str, remark: str) -> str:
    return f"{text} ({remark})" if remark else text


def share(interval: Interval | None) -> str:
    if not interval:
        return ""
    if interval.value < 0.001:
        return "<0.1%"
    return f"{interval.value:.{1 if interval.value < 0.0995 else 0}%}"


def share_range(interval: Interval | None) -> str:
    spread = interval and interval.low < interval.high
    return f"{100 * interval.low:.0f} to {interval.high:.0%}" if interval and spread else ""


def byte_size(size: float) -> str:
    return f"{size / 2**20:g} MiB" if size >= 2**20 else f"{size / 2**10:g} KiB"


def name(standing: Standing) -> str:
    return bracketed(standing.row.contestant, standing.tag)


def effort(standing: Standing) -> str:
    """A search's time and the nodes that it visited, which say more than its rate."""
    benchmark = standing.row.benchmark
    nodes = benchmark.counter("nodes")
    return f"{duration(benchmark.time('real'))}, {nodes:,.0f} nodes" if nodes else ""


def verdict(ranking: Ranking, standing: Standing) -> str:
    """Nothing for a row that lost, or that had no rival."""
    if not standing.wins or len(ranking.standings) == 1:
        return ""
    return "tie" if ranking.winners[1:] else "winner"


def winners(ranking: Ranking) -> str:
    """Such as "simd" or "tie: write, stdio, fmt and 2 more"."""
    names = [name(standing) for standing in ranking.winners]
    if len(names) < 2:
        return names[0] if names else "no safe row"
    if len(names) > _MOST_NAMES + 1:
        return f"tie: {', '.join(names[:_MOST_NAMES])} and {len(names) - _MOST_NAMES} more"
    return f"tie: {', '.join(names)}"
