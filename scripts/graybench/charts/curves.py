"""The shoot-out's line charts: how speed changes with size and with the buffer."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from graybench.charts import style
from graybench.charts.colours import colour, marker
from graybench.charts.panels import Chart, Line, Lines, Scale, shortened
from graybench.shootout import wording
from graybench.shootout.estimates import Interval, centre
from graybench.shootout.jobs import SINKS
from graybench.shootout.rows import Row
from graybench.shootout.runs import Run

_GIGABYTES = Scale("GB/s")
_WIDTH = 5.4


def charts(runs: Sequence[Run]) -> Iterator[Chart]:
    """Each chart has a column for each run, and panels in a row share their scale."""
    kinds: list[tuple[str, str, Sequence[Callable[[Run], Lines | None]]]] = [
        ("walk", "Time per state, from tiny walks to the largest", [_time_per_state]),
        ("widths", "Encoders at each width", [_widths]),
        ("buffers", "Writers by buffer size", [_sweep(sink) for sink in SINKS]),
    ]
    for stem, title, makers in kinds:
        panels: list[Lines] = []
        for make in makers:
            made = [(run, panel) for run in runs if (panel := make(run))]
            ends = [end for _, panel in made for end in panel.own_extent]
            for run, panel in made:
                prefix = f"{shortened(run.label)}: " if len(runs) > 1 else ""
                panels.append(
                    replace(panel, title=prefix + panel.title, extent=(min(ends), max(ends)))
                )
        if panels:
            columns = min(len(runs), 3) if len(runs) > 1 else 3
            yield Chart(stem, title, panels, columns, _WIDTH if len(panels) > 1 else 8)


def _lines(rows: Sequence[Row], x: Callable[[Row], int], y: Callable[[float], float]) -> list[Line]:
    points: dict[str, dict[float, Interval]] = defaultdict(dict)
    for row in rows:
        points[row.contestant][x(row)] = centre([y(rate) for rate in row.rates()])
    return [Line(name, colour(name), marker(name), each) for name, each in points.items()]


def _against_ceiling(
    run: Run,
    rows: Sequence[Row],
    x: Callable[[Row], int],
    y: Callable[[float], float],
    empty: Lines,
) -> Lines | None:
    """Fills a panel with `y` of each rate, unless one value of `x` makes it pointless."""
    xs = {x(row) for row in rows}
    if len(xs) < 2:
        return None
    lines = _lines(rows, x, y)
    name, rates = run.ceiling(rows[0])
    if not rates:
        return replace(empty, lines=lines)
    level = y(centre(rates).value)
    bound = Line(name, style.BLACK, "", dict.fromkeys(xs, Interval(level, level, level)))
    return replace(empty, lines=lines, bound=bound)


def _time_per_state(run: Run) -> Lines | None:
    y = Scale("nanoseconds per state (lower is faster)", log=True)
    empty = Lines("walk", [], Scale("n, for 2\u207f states"), y)
    return _against_ceiling(run, run.select("walk"), lambda row: row.n, lambda r: 1e9 / r, empty)


def _widths(run: Run) -> Lines | None:
    x, y = Scale("n, the letters in a line"), replace(_GIGABYTES, log=True)
    empty = Lines("encode", [], x, y)
    return _against_ceiling(run, run.select("encode"), lambda row: row.n, lambda r: r / 1e9, empty)


def _sweep(sink: str) -> Callable[[Run], Lines | None]:
    def panel(run: Run) -> Lines | None:
        rows = [row for row in run.rows if row.buffer and row.sink == sink]
        n = max((row.n for row in rows), default=0)
        x = Scale("buffer size", wording.byte_size, log=True)
        empty = Lines(f"to {SINKS[sink]}, n={n}", [], x, _GIGABYTES)
        largest = [row for row in rows if row.n == n]
        return _against_ceiling(run, largest, lambda row: row.buffer, lambda r: r / 1e9, empty)

    return panel
