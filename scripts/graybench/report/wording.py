"""How figures and winners are spelled, the same in charts, tables and pages."""

from graybench.report.certainty import certainty, percent
from graybench.results.families import BYTES
from graybench.results.stats import Interval
from graybench.shootout.ranking.jobs import Ranking, Standing
from graybench.tables import duration

_PREFIXES = (("T", 1e12), ("G", 1e9), ("M", 1e6), ("k", 1e3))


def digits(value: float) -> str:
    """Three significant digits, trailing zeros kept, so that a column looks even."""
    return f"{value:,.0f}" if value >= 99.95 else f"{value:#.3g}"


def times(ratio: float) -> str:
    return f"{digits(ratio)}x"


def _prefix(value: float) -> tuple[str, float]:
    return next((each for each in _PREFIXES if value >= 0.9995 * each[1]), ("", 1.0))


def rate(value: float, unit: str, brief: bool = False) -> str:
    """Such as "75.0 GB/s" or "18.7 G states/s", in brief "18.7 G/s"; with no unit, a time."""
    if not unit:
        return duration(1 / value)
    prefix, scale = _prefix(value)
    word = "" if brief and unit != BYTES else unit
    gap = " " if prefix and word not in (BYTES, "") else ""
    return f"{digits(value / scale)} {prefix}{gap}{word}/s"


def tick(value: float, unit: str = "") -> str:
    """A round number on an axis: "20 G", or "20 GB"."""
    prefix, scale = _prefix(value)
    return f"{value / scale:g} {prefix}{unit}".strip()


def rate_range(interval: Interval, unit: str) -> str:
    """The interval in the unit of its rate."""
    if not unit:
        return _between(duration(1 / interval.high), duration(1 / interval.low))
    return span(interval.scaled(1 / _prefix(interval.value)[1]))


def span(interval: Interval) -> str:
    return _between(digits(interval.low), digits(interval.high))


def _between(low: str, high: str, unit: str = "") -> str:
    """Such as "1 to 2", or "" if both ends read the same."""
    return f"{low} to {high}{unit}" if low != high else ""


def bracketed(text: str, remark: str) -> str:
    return f"{text} ({remark})" if remark else text


def share(interval: Interval | None) -> str:
    if not interval:
        return ""
    if interval.value < 0.001:
        return "<0.1%"
    return f"{interval.value:.{1 if interval.value < 0.0995 else 0}%}"


def share_range(interval: Interval | None) -> str:
    if not interval:
        return ""
    return _between(f"{100 * interval.low:.0f}", f"{100 * interval.high:.0f}", "%")


def byte_size(size: float) -> str:
    return f"{size / 2**20:g} MiB" if size >= 2**20 else f"{size / 2**10:g} KiB"


def contestant(standing: Standing) -> str:
    """Its name, with the size of its buffer in a sweep."""
    row = standing.row
    return row.contestant + (f", {byte_size(row.entry.buffer)}" if row.entry.buffer else "")


def best_buffer(standing: Standing) -> str:
    """The buffer size that the run chose for a writer; "" if it chose none."""
    return byte_size(standing.row.best_buffer) if standing.row.best_buffer else ""


def name(standing: Standing) -> str:
    return bracketed(
        contestant(standing), ", ".join(filter(None, [best_buffer(standing), standing.tag]))
    )


def effort(standing: Standing) -> str:
    """What the row spent: the nodes that a search visited, or a writer's CPU time."""
    if nodes := standing.row.benchmark.counter("nodes"):
        return f"{nodes:,.0f} nodes"
    cpu = standing.row.cpu_per_byte
    return f"{digits(cpu * 1e9)} CPU seconds per GB" if cpu else ""


def item(ranking: Ranking) -> str:
    """What cycles are counted for. A row that makes text is given states, and yields bytes."""
    return "state" if ranking.unit == BYTES else ranking.unit.removesuffix("s")


def cycles(ranking: Ranking, standing: Standing) -> str:
    count = ranking.cycles(standing)
    return digits(count) if count else ""


def cycles_per_item(ranking: Ranking, standing: Standing) -> str:
    count = cycles(ranking, standing)
    return count and f"{count} cycles per {item(ranking)}"


def place(ranking: Ranking, standing: Standing) -> str:
    """Such as "3", or "3=" for a shared place. A place that only the control has is skipped."""
    if not standing.place:
        return ""
    held = [other.place for other in ranking.standings if other.place]
    number = sorted(set(held)).index(standing.place) + 1
    return f"{number}{'=' * (held.count(standing.place) > 1)}"


def sureness(ranking: Ranking) -> str:
    """Such as "firm (0.6%)"."""
    noise = ranking.noise
    return bracketed(certainty(ranking).word, "" if noise is None else percent(noise))


def control(ranking: Ranking) -> str:
    """A sentence on the contestant that was entered twice."""
    if not ranking.control:
        return ""
    over_twin = ranking.control.over_twin
    spread = _between(f"{over_twin.low:.3f}", f"{over_twin.high:.3f}")
    figure = bracketed(f"{over_twin.value:.3f}", spread)
    twin = contestant(ranking.control.standing)
    return (
        f"To measure noise, {twin} was timed twice. The ratio of the two rates was {figure}, so "
        f"differences under {percent(ranking.control.resolution)} may be noise."
    )


def winners(ranking: Ranking) -> str:
    """Such as "simd" or "tie: write, stdio, fmt"."""
    names = [name(standing) for standing in ranking.winners]
    if len(names) < 2:
        return names[0] if names else "no safe row"
    return f"tie: {', '.join(names)}"
