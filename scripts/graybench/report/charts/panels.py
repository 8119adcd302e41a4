"""The two kinds of panel, bars and lines, and the figure that sets panels out."""

import math
import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator

from graybench.report.charts import style
from graybench.results.stats import Interval
from graybench.tables import printable

Format = Callable[[float], str]

_INK = "#222222"
_FAINT = "#666666"
_LONGEST_LABEL = 44
_MOST_TICKS = 10
_MARGIN = 0.12  # inches
_FOOTER_LETTERS_PER_INCH = 16
# The longest line of a panel's title. A title that is not wrapped runs off the image.
_NARROW_TITLE_LETTERS = 36
_WIDE_TITLE_LETTERS = 60


def shortened(text: str) -> str:
    """Cuts the middle out of a long name, since names tend to differ at their ends."""
    text, half = printable(text), _LONGEST_LABEL // 2
    return text if len(text) <= _LONGEST_LABEL else f"{text[: half - 1]}…{text[-half:]}"


@dataclass(frozen=True)
class Bar:
    length: Interval
    text: str
    colour: str
    pale: bool = False
    hatched: bool = False
    bold: bool = False


@dataclass(frozen=True)
class Bars:
    """Horizontal bars with whiskers, in labelled groups, and each bar's figures on the right."""

    title: str
    groups: Sequence[tuple[str, Sequence[Bar]]]
    axis: str
    ticks: Format
    ceiling: float | None = None
    log: bool = False
    wide: bool = False  # its labels may be long

    @property
    def height(self) -> float:
        return 0.95 + sum(0.1 + 0.18 * len(bars) for _, bars in self.groups)

    def draw(self, axes: Axes) -> None:
        every = [bar for _, bars in self.groups for bar in bars]
        place, middles = 0.0, []
        for _, bars in self.groups:
            middles.append(place + (len(bars) - 1) / 2)
            for bar in bars:
                _draw_bar(axes, place, bar)
                place += 1
            place += 0.55
        axes.set_yticks(middles, [shortened(label) for label, _ in self.groups])
        axes.set_ylim(place - 0.7, -0.85)
        axes.tick_params(axis="y", length=0)
        axes.grid(axis="y", visible=False)
        longest = max(self.ceiling or 0, *(bar.length.high for bar in every))
        if self.log:
            axes.set_xscale("log")
            axes.set_xlim(min(bar.length.low for bar in every) / 3, longest * 1.5)
            axes.xaxis.set_major_locator(LogLocator(numticks=6))
        else:
            axes.set_xlim(0, longest * 1.04)
            axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 2.5, 5, 10]))
        style.plain_log_axis(axes.xaxis, self.ticks)
        if self.ceiling:
            axes.axvline(self.ceiling, color=_INK, linestyle="--", linewidth=1)
        axes.set_xlabel(self.axis, color=_FAINT, fontsize=9)


def _draw_bar(axes: Axes, place: float, bar: Bar) -> None:
    axes.barh(
        place,
        bar.length.value,
        height=0.92,
        color="white" if bar.hatched else bar.colour,
        edgecolor=bar.colour if bar.hatched else "none",
        hatch="/////" if bar.hatched else None,
        alpha=0.55 if bar.pale else 1,
    )
    whisker = ([bar.length.low, bar.length.high], [place, place])
    axes.plot(*whisker, color="white", linewidth=2.4, alpha=0.7)  # so that it shows on a dark bar
    axes.plot(*whisker, color=_INK, linewidth=1)
    axes.annotate(
        bar.text,
        (1, place),
        xycoords=("axes fraction", "data"),
        xytext=(5, 0),
        textcoords="offset points",
        va="center",
        fontsize=9,
        fontweight="bold" if bar.bold else "normal",
        color=_INK,
    )


@dataclass(frozen=True)
class Line:
    label: str
    colour: str
    marker: str
    points: Mapping[float, Interval]


@dataclass(frozen=True)
class Scale:
    label: str
    ticks: Format = "{:g}".format
    log: bool = False


@dataclass(frozen=True)
class Lines:
    """Lines with a band for each one's interval, and perhaps a dashed line for their ceiling."""

    title: str
    lines: Sequence[Line]
    x: Scale
    y: Scale
    bound: Line | None = None
    extent: tuple[float, float] | None = None  # of y, where panels are to be compared

    @property
    def height(self) -> float:
        return 3.5 + 0.2 * math.ceil(len(self.lines) / self._legend_columns)

    @property
    def own_extent(self) -> tuple[float, float]:
        every = [*self.lines, *filter(None, [self.bound])]
        points = [point for line in every for point in line.points.values()]
        return min(point.low for point in points), max(point.high for point in points)

    @property
    def _legend_columns(self) -> int:
        longest = max(len(line.label) for line in [*self.lines, *filter(None, [self.bound])])
        return 2 if longest <= 18 else 1  # so that it fits a phone

    def draw(self, axes: Axes) -> None:
        for line in self.lines:
            xs, ys = zip(*sorted(line.points.items()), strict=True)
            look = {"color": line.colour, "marker": line.marker, "label": shortened(line.label)}
            axes.plot(xs, [y.value for y in ys], markersize=4.5, linewidth=1.6, **look)
            lows, highs = [y.low for y in ys], [y.high for y in ys]
            axes.fill_between(xs, lows, highs, color=line.colour, alpha=0.14, linewidth=0)
        if self.bound:
            xs, ys = zip(*sorted(self.bound.points.items()), strict=True)
            values = [y.value for y in ys]
            axes.plot(xs, values, "--", color=_INK, linewidth=1, label=self.bound.label)
        self._set_scales(axes)
        drawn = axes.get_lines()
        legend = axes.legend(
            drawn,
            ["-"] * len(drawn),
            loc="upper left",
            bbox_to_anchor=(-0.02, -0.16),
            ncol=self._legend_columns,
            fontsize=9,
            columnspacing=1.2,
        )
        # Set the labels afterwards: matplotlib would drop any that starts with an underscore.
        for text, artist in zip(legend.get_texts(), drawn, strict=True):
            text.set_text(artist.get_label())

    def _set_scales(self, axes: Axes) -> None:
        low, high = self.extent or self.own_extent
        if self.y.log:
            axes.set_yscale("log")
            axes.set_ylim(low / 1.3, high * 1.3)
            steps = (1.0, 2.0, 5.0) if high / low < 200 else (1.0,)
            axes.yaxis.set_major_locator(LogLocator(subs=steps))
        else:
            axes.set_ylim(0, high * 1.06)
        style.plain_log_axis(axes.yaxis, self.y.ticks)
        if self.x.log:
            axes.set_xscale("log")
        xs = sorted({x for line in self.lines for x in line.points})
        if len(xs) < _MOST_TICKS:
            axes.set_xticks(xs)
        elif not self.x.log:
            axes.xaxis.set_major_locator(MaxNLocator(8, integer=True, steps=[1, 2, 4, 5, 10]))
        axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: self.x.ticks(value)))
        axes.xaxis.set_minor_locator(NullLocator())
        axes.set_xlabel(self.x.label, color=_FAINT, fontsize=9)
        axes.set_ylabel(self.y.label, color=_FAINT, fontsize=9)


Panel = Bars | Lines


@dataclass(frozen=True)
class Chart:
    stem: str
    title: str
    panels: Sequence[Panel]
    columns: int = 1
    panel_width: float = 6.4

    def figure(self, footer: str) -> Figure:
        columns = min(self.columns, len(self.panels))
        starts = range(0, len(self.panels), columns)
        heights = [max(each.height for each in self.panels[at : at + columns]) for at in starts]
        width = max(columns * self.panel_width, 7)
        lines = textwrap.wrap(footer, int(width * _FOOTER_LETTERS_PER_INCH) - 4)
        height = sum(heights) + 0.2 * len(heights) + 0.6 + 0.15 * len(lines)
        figure = style.new_figure(width, height)
        figure.set_layout_engine("constrained", w_pad=_MARGIN, h_pad=_MARGIN)
        grid = figure.add_gridspec(
            len(heights), columns, height_ratios=[each - 0.8 for each in heights]
        )
        for index, panel in enumerate(self.panels):
            _draw(panel, figure.add_subplot(grid[divmod(index, columns)]))
        figure.suptitle(self.title, x=_MARGIN / width, ha="left", fontsize=13, fontweight="bold")
        figure.supxlabel("\n".join(lines), x=_MARGIN / width, ha="left", fontsize=8, color=_FAINT)
        return figure


def is_wide(panel: Panel) -> bool:
    return isinstance(panel, Bars) and panel.wide


def lone_figure(panel: Panel) -> Figure:
    """A figure of one panel, as narrow as it can be, for report.html to arrange."""
    figure = style.new_figure(9 if is_wide(panel) else 4.1, panel.height)
    letters = _WIDE_TITLE_LETTERS if is_wide(panel) else _NARROW_TITLE_LETTERS
    _draw(panel, figure.add_subplot(), letters)
    return figure


def _draw(panel: Panel, axes: Axes, title_letters: int = _WIDE_TITLE_LETTERS) -> None:
    axes.set_title(textwrap.fill(printable(panel.title), title_letters), fontsize=10.5)
    axes.tick_params(labelsize=9)
    panel.draw(axes)
