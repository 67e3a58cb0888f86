"""A sweep's means and intervals, with each run as a dot behind them."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from mark1.figures.palette import SERIES, colour, dashes
from mark1.figures.styled_figure import StyledFigure
from mark1.figures.text import literal
from mark1.scenario.values import duration, ratio

Columns = Mapping[str, Sequence[Any]]
MOST_LINES, MOST_DOTS = 14, 3000


def draw_sweep(
    fig: StyledFigure, title: str, short: Mapping[str, str], measures: Sequence[str], runs: Columns, means: Columns
) -> None:
    """`runs` and `means` are the sweep's two tables, and `short` has a short name for each swept key."""
    keys, names = list(short), list(short.values())
    lines = list(dict.fromkeys(_places(runs, keys)[1]))
    left_out = f" The first {MOST_LINES} of {len(lines):,} lines." if len(lines) > MOST_LINES else ""
    lines = lines[:MOST_LINES]
    several = any(count > 1 for count in means["count"])
    what = "Means over seeds, with 95% intervals; each dot is one run." if several else "One run at each point."
    fig.heading(title, what + left_out)
    if keys[1:]:
        labels = [", ".join(f"{name} = {value}" for name, value in zip(names[1:], line, strict=True)) for line in lines]
        fig.key([(text, Line2D([], [], **_look(n))) for n, text in enumerate(labels)])

    rows = 1 if len(measures) <= 2 else 2
    across = -(-len(measures) // rows)
    panels = fig.panels([1] * rows, [1] * across, left=3.4, top=1.8, gap=(4.2, 3.4))
    foot = _Foot(list(dict.fromkeys(_places(runs, keys)[0])), len(lines))
    for place, axes in enumerate(panels):
        if place >= len(measures):
            axes.remove()
            continue
        axes.set_title(literal(measures[place], 100 // across), loc="left")
        axes.grid(axis="y")
        axes.yaxis.set_major_locator(MaxNLocator(8 // rows, steps=[1, 2, 2.5, 5, 10]))
        _panel(axes, foot, keys, lines, measures[place], runs, means)
        foot.mark(axes, 84 // across)
        if keys and place + across >= len(measures):
            axes.set_xlabel(literal(keys[0], 80 // across) + " (log scale)" * foot.logarithmic)


class _Foot:
    """Where the first key's values stand: to scale if all are numbers or durations, and otherwise side by side."""

    def __init__(self, values: Sequence[Any], lines: int) -> None:
        places, self.to_scale, self.logarithmic = np.arange(len(values), dtype=float), False, False
        for parse in (duration, ratio) if len(values) > 1 else ():
            with suppress(ValueError):
                places, self.to_scale = np.array([parse(value) for value in values]), True
        if self.to_scale and places.min() > 0 and len(values) > 2:  # whichever scale spreads them more evenly
            self.logarithmic = _evenness(np.log(places)) > _evenness(places)
        places = np.log(places) if self.logarithmic else places
        self.places = dict(zip(values, places.tolist(), strict=True))
        self.span = float(np.ptp(places)) or 1.0
        closest = float(np.diff(np.unique(places)).min(initial=self.span))
        self.apart = min(0.012 * self.span, 0.5 * closest / lines) if self.to_scale else 0.5 / lines
        self._middle = (lines - 1) / 2

    def at(self, value: Any, line: int) -> float:
        """Lines stand slightly apart, so that their intervals do not hide each other."""
        return float(self.places[value] + (line - self._middle) * self.apart)

    def mark(self, axes: Axes, letters: int) -> None:
        """Label as many of the values as there is room for, in a width of so many letters."""
        ticks: dict[float, str] = {}
        reached = -np.inf
        for value, place in sorted(self.places.items(), key=lambda pair: pair[1]):
            text = literal(value, 20 if self.to_scale else max(10, letters // len(self.places)))
            half = (len(text) + 1) / 2 * (self.span + (not self.to_scale)) / letters
            if place - half >= reached - 1e-9:
                ticks[place], reached = text, place + half
        axes.set_xticks(list(ticks), list(ticks.values()))
        if not self.to_scale:
            axes.set_xlim(-0.5, len(self.places) - 0.5)


def _panel(
    axes: Axes, foot: _Foot, keys: Sequence[str], lines: Sequence[Any], measure: str, runs: Columns, means: Columns
) -> None:
    numbers = {line: number for number, line in enumerate(lines)}
    points: dict[int, list[tuple[Any, ...]]] = {}
    for value, line, name, *stats in zip(
        *_places(means, keys), *(means[column] for column in ("measure", "mean", "low", "high")), strict=True
    ):
        if name == measure and line in numbers:
            points.setdefault(numbers[line], []).append((foot.at(value, numbers[line]), *stats))
    size = rcParams["lines.markersize"] * (1 if len(foot.places) <= 12 else 0.5)
    for number, own in points.items():
        x, mean, low, high = np.array(sorted(own, key=lambda point: point[0]), float).T
        axes.vlines(x, low, high, color=colour(number), zorder=3)
        axes.plot(x, mean, **_look(number, joined=foot.to_scale), ms=size, zorder=4)
    if measure in runs and len(runs[measure]) <= MOST_DOTS:
        dots = [
            (foot.at(value, numbers[line]), float(result), colour(numbers[line]))
            for value, line, result in zip(*_places(runs, keys), runs[measure], strict=True)
            if line in numbers and isinstance(result, int | float)
        ]
        if dots:
            across, up, colours = zip(*dots, strict=True)
            scattered = across + foot.apart * (np.arange(len(dots)) * 0.618 % 1 - 0.5) / 2  # so that ties show
            axes.scatter(scattered, up, c=colours, marker=".", alpha=0.4, linewidths=0)
    # A wide interval of a count or a share can reach past what is possible. The view does not follow it there.
    values = [value for value in runs.get(measure, (0, 1)) if isinstance(value, int | float)]
    bottom, top = axes.get_ylim()
    least, most = (0, 1 if max(values) <= 1 else np.inf) if min(values) >= 0 else (-np.inf, np.inf)
    margin = 0.06 * (min(top, most) - max(bottom, least))
    axes.set_ylim(max(bottom, least - margin), min(top, most + margin))


def _look(line: int, joined: bool = True) -> dict[str, Any]:
    return {"color": colour(line), "ls": dashes(line) * joined, "marker": "o" if line < len(SERIES) else "^"}


def _places(table: Columns, keys: Sequence[str]) -> tuple[Sequence[Any], list[tuple[Any, ...]]]:
    """For each row: its value along the foot, and its line."""
    count = len(next(iter(table.values())))
    lines = [tuple(table[key][row] for key in keys[1:]) for row in range(count)]
    return table[keys[0]] if keys else ["all seeds"] * count, lines


def _evenness(places: Any) -> float:
    return float(np.diff(np.sort(places)).min() / np.ptp(places))
