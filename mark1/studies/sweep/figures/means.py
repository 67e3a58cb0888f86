"""A sweep's means or medians and their intervals, with each run as a dot behind them."""

import textwrap
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter, SymmetricalLogLocator

from mark1.errors import InputError
from mark1.figures.labels import value_text
from mark1.figures.palette import GREY, PAPER, SERIES, colour, dashes
from mark1.figures.style import guide_look
from mark1.figures.styled_figure import StyledFigure
from mark1.figures.text import literal
from mark1.results.measures import measure_of
from mark1.scenario.values import duration, rate, ratio
from mark1.studies.sweep.figures.data import (
    MOST_LINES,
    Row,
    Scale,
    SweepData,
    centre,
    check_panels,
    is_beyond_wait,
    is_median,
)

MOST_MEASURES, MOST_DOTS = 6, 3000
MARKERS = "osDvPXp"  # so that lines differ in grey too. An upward triangle is kept for a wait that was outlasted
PANEL_EMS, LETTERS_AN_EM = 16, 1.9  # the least width of a panel; about how many of a tick's letters fill an em
COUNT_LETTERS, COUNTED_LINES = 8, 4  # the room that `7 of 10` takes above a point, and the most lines that get it


def draw(fig: StyledFigure, data: SweepData, measures: Sequence[str], log_time: bool | None) -> None:
    """A panel for each measure: the first key along the x axis, and a line for each combination of the others.

    Where those lines would be too many, some keys get a panel for each of their values.
    """
    if len(measures) > MOST_MEASURES:
        raise InputError(f"a figure shows at most {MOST_MEASURES} measures, not {len(measures)}.")
    columns = len(measures) if len(measures) <= 2 else -(-len(measures) // 2)
    letters = int(LETTERS_AN_EM * (fig.ems[0] / min(columns, max(1, fig.ems[0] // PANEL_EMS)) - 4))  # along an x axis
    if (layout := _Layout(data, letters)).panelled:
        columns = 3
        layout = _Layout(data, int(LETTERS_AN_EM * (fig.ems[0] / min(3, max(1, fig.ems[0] // PANEL_EMS)) - 4)))
    drawn = [(measure, *part) for measure in measures for part in data.split(layout.panelled).items()]
    drawn = [(measure, name, part) for measure, name, part in drawn if part.means_of(measure)]
    check_panels(len(drawn))
    fig.about = data.about(measures)
    fig.heading(data.title, _subtitle(data, measures))
    legend = [
        (name, Line2D([], [], **_look(number, layout.to_scale)))
        for number, name in enumerate(layout.lines.values())
        if name
    ]
    if any(is_beyond_wait(row) for row in data.means if row["measure"] in measures):
        legend.append(("the median is at least this", Line2D([], [], color=GREY, ls="", marker="^", mfc=PAPER)))
    fig.key(legend, letters=120)
    for words in data.order(layout.others, layout.panelled):
        fig.remark(words)

    panels = fig.grid(len(drawn), columns, least_width=PANEL_EMS, height=9)
    fig.grows |= bool(layout.panelled)
    rows, _ = panels[0].get_gridspec().get_geometry()  # type: ignore[union-attr]
    waits = []
    for axes, (measure, name, part) in zip(panels, drawn, strict=True):
        scale = data.scale(measure)
        axes.set_title(literal(f"{name}: {scale.label}" if name else scale.label, 120), loc="left")
        axes.grid(axis="y")
        axes.yaxis.set_major_locator(MaxNLocator(4 if rows > 1 else 6, steps=[1, 2, 2.5, 5, 10]))
        ceiling, means = _panel(axes, layout, part, measure, scale, log_time), part.means_of(measure)
        if is_median(means[0]):
            waits.append((axes, means, ceiling))
        layout.label_ticks(axes)
        _, lowest = fig.edges(axes, panels)
        axes.tick_params(labelbottom=lowest)
        if lowest and layout.key:
            axes.set_xlabel(literal(data.axis_label(layout.key) + ", log scale" * layout.logarithmic, 120))
    for measure in measures:  # the panels of one measure share their scale
        alike = [axes for axes, each in zip(panels, drawn, strict=True) if each[0] == measure]
        if len({axes.get_yscale() for axes in alike}) == 1:
            ends = np.array([axes.get_ylim() for axes in alike])
            for axes in alike:
                axes.set_ylim(ends.min(), ends.max())
    for axes, means, ceiling in waits:  # last, since these notes take a share of their panel's final height
        _mark_outlasted(axes, layout, means, ceiling, fig.room(axes)[1])


def _subtitle(data: SweepData, measures: Sequence[str]) -> str:
    shown = [row for row in data.means if row["measure"] in measures]
    most = max(row["count"] for row in shown)
    if most == 1:
        return "One run at each point."
    kinds = " and ".join(dict.fromkeys("medians" if is_median(row) else "means" for row in shown)).capitalize()
    intervals = ", with 95% intervals" if any(row["low"] is not None for row in shown) else " (too few for an interval)"
    return f"{kinds} over {most:,} seeds{intervals}; each dot is one run."


class _Layout:
    """Which line a row belongs to, and its place on the x axis: to scale if the values are quantities.

    The axis is so many `letters` long. Values that are too long to stand under it go into the legend instead.
    """

    def __init__(self, data: SweepData, letters: int) -> None:
        fitting = (key for key in data.keys if _places(data.values(key)) or _names(data.values(key), letters))
        self.key, self.letters = next(fitting, ""), letters
        if not self.key and len(data.means_of(data.means[0]["measure"])) > MOST_LINES:  # too many for a legend too
            self.key = next(iter(data.keys))
        self.others, self.panelled = data.lines_and_panels([key for key in data.keys if key != self.key])
        self.lines = {self._line(row): data.caption(row, self.others) for row in data.means}

        values = data.values(self.key) if self.key else [""]
        self.to_scale, self.logarithmic = bool(_places(values)), False
        places = np.array(_places(values) or range(len(values)), float)
        if self.to_scale and places.min() > 0 and len(values) > 2:  # whichever scale spreads them more evenly
            self.logarithmic = _evenness(np.log(places)) > _evenness(places)
        places = np.log(places) if self.logarithmic else places
        self.places = dict(zip(values, places.tolist(), strict=True))
        self.span = float(np.ptp(places)) or 1.0
        closest = float(np.diff(np.unique(places)).min(initial=self.span))
        count = len(self.lines)
        self.span_in_gaps = self.span / closest + (not self.to_scale)  # the axis, in gaps between the closest points
        self.apart = min(0.012 * self.span, 0.5 * closest / count) if self.to_scale else min(0.15, 0.5 / count)
        self.jitter = self.apart / 1.5  # of the dots
        if not self.key:
            self.apart = 1 / count

    def _line(self, row: Row) -> tuple[Any, ...]:
        return tuple(row[key] for key in self.others)

    def on_line(self, rows: Sequence[Row], number: int) -> tuple[list[Row], Any]:
        """A line's rows from left to right, and their places. Lines stand a little apart, so that intervals show."""
        line = list(self.lines)[number]
        own = sorted((row for row in rows if self._line(row) == line), key=self._place)
        offset = (number - (len(self.lines) - 1) / 2) * self.apart
        return own, np.array([self._place(row) + offset for row in own])

    def _place(self, row: Row) -> float:
        return float(self.places[row[self.key]]) if self.key else 0.0

    def label_ticks(self, axes: Axes) -> None:
        """Label every name, or as many quantities as there is room for."""
        if not self.to_scale:
            values = list(self.places) if self.key else []
            names = _names(values, self.letters) or [literal(value_text(value), 20) for value in values]
            axes.set_xticks(range(len(values)), names)
            axes.set_xlim(-0.5, len(self.places) - 0.5)
            return
        ticks: dict[float, str] = {}
        reached = -np.inf
        for value, place in sorted(self.places.items(), key=lambda pair: pair[1]):
            text = literal(value_text(value), 20)
            half = (len(text) + 1) / 2 * self.span / self.letters
            if place - half >= reached - 1e-9:
                ticks[place], reached = text, place + half
        axes.set_xticks(list(ticks), list(ticks.values()))


def _places(values: Sequence[Any]) -> list[float]:
    """The values as numbers, rates or durations. The list is empty if they are names, or if there is only one."""
    for parse in (ratio, rate, duration) if len(values) > 1 else ():
        with suppress(ValueError):
            return [parse(value) for value in values]
    return []


def _names(values: Sequence[Any], letters: int) -> list[str]:
    """Values as labels of up to three lines, if they can stand side by side in so many letters."""
    room = max(1, letters // max(1, len(values)) - 1)
    labels = [textwrap.wrap(literal(value_text(value), 200), room, break_long_words=False) for value in values]
    fit = all(len(lines) <= 3 and all(len(line) <= room for line in lines) for lines in labels)
    return ["\n".join(lines) for lines in labels] if fit else []


def _panel(axes: Axes, layout: _Layout, data: SweepData, measure: str, scale: Scale, log_time: bool | None) -> float:
    """Draw one measure. Gives the greatest value of any run."""
    means = data.means_of(measure)
    waited = measure.replace("lasted_s", "waited_s", 1) if is_median(means[0]) else measure
    runs = [row for row in data.runs if isinstance(_drawn(row, measure, waited), int | float)]
    heights = _numbers([_drawn(row, measure, waited) for row in runs], scale)
    for number in range(len(layout.lines)):
        _draw_centres(axes, layout, means, number, scale, ceiling=heights.max(initial=0))
        if len(runs) <= MOST_DOTS:
            own, x = layout.on_line(runs, number)
            x = x + layout.jitter * (np.arange(len(x)) * 0.618 % 1 - 0.5)  # so that ties show
            y = _numbers([_drawn(row, measure, waited) for row in own], scale)
            outlasted = np.array([row.get(measure) is None for row in own], bool)
            faint: dict[str, Any] = {"color": colour(number), "alpha": 0.4, "linewidths": 0}
            axes.scatter(x[~outlasted], y[~outlasted], marker=".", **faint)
            axes.scatter(x[outlasted], y[outlasted], marker="^", s=rcParams["lines.markersize"] ** 2 / 2, **faint)
    if is_median(means[0]) or (log_time and measure_of(measure).unit == "seconds"):
        _scale_times(axes, heights, log_time)
    else:
        _keep_to_the_possible(axes, heights, scale)
    if is_median(means[0]):
        waits = _numbers([row[waited] for row in runs], scale)
        if np.allclose(waits, heights.max(), rtol=1e-3):  # all are alike, and were outlasted
            axes.axhline(heights.max(), **guide_look(), zorder=1)
    if data.good_enough and measure in ("worst_accuracy", "mean_accuracy"):
        axes.axhline(100 * data.good_enough, **guide_look())
    return float(heights.max(initial=0))


def _drawn(run: Row, measure: str, waited: str) -> Any:
    """A run's value, or the length of its wait if it outlasted that."""
    return run.get(waited) if run.get(measure) is None else run[measure]


def _numbers(values: Sequence[Any], scale: Scale) -> Any:
    """In the scale's unit, with NaN for None."""
    return np.array(values, float) * scale.factor


def _draw_centres(axes: Axes, layout: _Layout, means: Sequence[Row], line: int, scale: Scale, ceiling: float) -> None:
    """A median beyond the wait is an open triangle, and an interval that reaches beyond it ends at `ceiling`."""
    rows, x = layout.on_line(means, line)
    y = _numbers([centre(row) for row in rows], scale)
    low, high = (_numbers([row[end] for row in rows], scale) for end in ("low", "high"))
    axes.vlines(x, low, np.nan_to_num(high, nan=ceiling), color=colour(line), zorder=3)
    beyond = np.array(list(map(is_beyond_wait, rows)), bool)
    size = rcParams["lines.markersize"] * (1 if len(layout.places) <= 12 else 0.5)
    axes.plot(x, np.where(beyond, np.nan, y), **_look(line, joined=layout.to_scale), ms=size, zorder=4)
    if beyond.any():
        axes.plot(x, y, color=colour(line), ls=":" if layout.to_scale else "", lw=size / 6, zorder=2)
        axes.plot(x[beyond], y[beyond], color=colour(line), ls="", marker="^", mfc=PAPER, ms=1.3 * size, zorder=4)


def _mark_outlasted(axes: Axes, layout: _Layout, means: Sequence[Row], ceiling: float, ems_high: float) -> None:
    """Say above each point how many of its runs outlasted the wait, with a row for each line."""
    lines = [layout.on_line(means, number) for number in range(len(layout.lines))]
    lines_outlasted = [number for number, (rows, _) in enumerate(lines) if any(row["outlasted"] for row in rows)]
    if not 0 < len(lines_outlasted) <= COUNTED_LINES or layout.letters < COUNT_LETTERS * layout.span_in_gaps:
        return
    em = rcParams["font.size"]
    look: dict[str, Any] = {"textcoords": "offset points", "size": "x-small"}
    counted_at = []
    for level, number in enumerate(lines_outlasted):
        for row, x in zip(*lines[number], strict=True):
            if row["outlasted"]:
                text, lift = f"{row['outlasted']} of {row['count']}", (0.6 + level) * em
                axes.annotate(text, (x, ceiling), (0, lift), ha="center", color=colour(number), **look)
                counted_at.append(x)
    left, right = axes.get_xlim()
    clear = (right - left) * COUNT_LETTERS / 2 / layout.letters  # so that a count at either end stays in the frame
    axes.set_xlim(min(left, min(counted_at) - clear), max(right, max(counted_at) + clear))
    lift = (0.6 + len(lines_outlasted)) * em
    corner = ("axes fraction", "data")
    x, side = (0.02, "left") if np.mean(counted_at) < (left + right) / 2 else (1, "right")
    axes.annotate("runs that outlasted the wait:", (x, ceiling), (0, lift), corner, ha=side, color=GREY, **look)
    room = min(0.6, (lift / em + 1) / ems_high)  # as a share of the panel
    scale = axes.yaxis.get_transform()
    bottom, top = scale.transform(np.array([axes.get_ylim()[0], ceiling]))
    axes.set_ylim(top=scale.inverted().transform(np.array([bottom + (top - bottom) / (1 - room)]))[0])


def _scale_times(axes: Axes, times: Any, logarithmic: bool | None) -> None:
    """Start an axis of times from zero, or make it logarithmic: by default, if the times differ a lot."""
    if logarithmic is None:
        logarithmic = times.min() > 0 and times.max() > 30 * times.min()
    if logarithmic and times.max() > 0:
        least = times[times > 0].min()
        subs = (1, 3) if times.max() < 1000 * least else (1,)
        if times.min() > 0:
            axes.set_yscale("log")
            axes.yaxis.set_major_locator(LogLocator(subs=subs))
            axes.set_ylim(bottom=max(axes.get_ylim()[0], least / 3))
        else:  # a time of 0 stands a little below the least of the others
            edge = 10 ** np.floor(np.log10(least))
            axes.set_yscale("symlog", linthresh=edge, linscale=0.4)
            axes.yaxis.set_major_locator(SymmetricalLogLocator(subs=subs, linthresh=edge, base=10))
            axes.set_ylim(-edge / 4, 1.4 * times.max())
        axes.yaxis.set_major_formatter("{x:,g}")
        axes.yaxis.set_minor_formatter(NullFormatter())
        axes.set_title(f"{axes.get_title('left')}, log scale", loc="left")
    else:
        axes.set_ylim(bottom=-0.03 * times.max())


def _keep_to_the_possible(axes: Axes, values: Any, scale: Scale) -> None:
    """A wide interval of a count or a share can reach past what is possible. The view does not follow it there."""
    least = 0 if values.min(initial=0) >= 0 else -np.inf
    most = 100 if scale.is_share else np.inf
    bottom, top = axes.get_ylim()
    margin = 0.06 * (min(top, most) - max(bottom, least))
    axes.set_ylim(max(bottom, least - margin), min(top, most + margin))


def _look(line: int, joined: bool = True) -> dict[str, Any]:
    marker = MARKERS[(line + line // len(SERIES)) % len(MARKERS)]  # another when the colours start again
    return {"color": colour(line), "ls": dashes(line) if joined else "", "marker": marker}


def _evenness(places: Any) -> float:
    """The smallest gap between places, as a share of their whole range."""
    return float(np.diff(np.sort(places)).min() / np.ptp(places))
