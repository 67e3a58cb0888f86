"""Weight drift: the trajectories and their envelope, and under them what it all did to accuracy."""

from collections.abc import Sequence
from typing import Any, Unpack

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from mark1.analysis.outcome import Outcome
from mark1.arrays import Floats, Ints
from mark1.errors import InputError
from mark1.figures.palette import BLUE, GREY, RED, SERIES, colour, dashes
from mark1.figures.perceptron import accuracy, stops
from mark1.figures.perceptron.choices import WEIGHT, Units, evenly, shafts, widest
from mark1.figures.perceptron.lanes import timed_panels
from mark1.figures.perceptron.run_labels import labels
from mark1.figures.perceptron.time_axis import TimeAxis, TimeOptions
from mark1.figures.styled_figure import StyledFigure, label_side

LINES = 64  # more would be a smear
MOST_NAMED = 4 * len(SERIES)  # as many as have a look of their own
TONES = LinearSegmentedColormap.from_list("tones", ["#003F66", BLUE, "#A9B0B8", RED, "#8A3200"])
ENVELOPE = "#E4EBF4"


def draw(fig: StyledFigure, *runs: Outcome, units: Units = None, **time: Unpack[TimeOptions]) -> None:
    time_axis = TimeAxis(runs, **time)
    chosen = shafts(min(runs, key=lambda run: run.weights.shape[1]), units)
    if max(len(chosen), len(runs)) > MOST_NAMED:
        raise InputError(f"one figure can tell {MOST_NAMED} runs or units apart. Give fewer.")
    if len(runs) == 1:
        _one(fig, time_axis, runs[0], chosen)
    else:
        _several(fig, time_axis, runs, chosen)


def _one(fig: StyledFigure, time_axis: TimeAxis, run: Outcome, chosen: Ints) -> None:
    samples, count = time_axis.visible(run.times), run.weights.shape[1]
    times, weights = run.times[samples], run.weights[samples]
    drawn = evenly(widest(weights).argsort(kind="stable"), LINES)
    which = f"{len(drawn)} of the {count:,} weights, evenly by rank" if len(drawn) < count else "Every weight"
    tint = "" if len(chosen) else ": blue if mostly below zero, red if above"
    fig.heading(f"{run.title}: weight drift", which + tint)
    singled = [(f"w{unit}", Line2D([], [], color=colour(n), linestyle=dashes(n))) for n, unit in enumerate(chosen)]
    band = ("range of all weights", Patch(color=ENVELOPE))
    fig.key([*singled, band, *accuracy.deck_key(run), *accuracy.test_key(run)])
    above, below = timed_panels(fig, time_axis, run, (3, 1))

    above.fill_between(times, weights.min(axis=1), weights.max(axis=1), color=ENVELOPE, linewidth=0)
    usual = weights[:, drawn].mean(axis=0)
    tones: Any = (
        GREY if len(chosen) else TONES(0.5 + 0.5 * np.sign(usual) * (abs(usual) / (abs(usual).max() or 1)) ** 0.7)
    )
    width = fig.em * (0.14 if count <= 12 else 0.065)
    _lines(above, times, weights[:, drawn], colors=tones, linewidths=width, alpha=0.25 if len(chosen) else 0.8)
    for number, unit in enumerate(chosen):
        above.plot(times, weights[:, unit], color=colour(number), linestyle=dashes(number))
    label_side(above, WEIGHT)
    stops.mark(above, [run], weights.min(), weights.max())

    accuracy.scale(below, run)
    accuracy.curves(below, run, times, samples)
    accuracy.tests(below, run, np.array([(s["start_s"] + s["end_s"]) / 2 for s in run.record.summary["steps"]]))


def _several(fig: StyledFigure, time_axis: TimeAxis, runs: Sequence[Outcome], chosen: Ints) -> None:
    titles = {run.title for run in runs}
    what = "chosen weights" if len(chosen) else "highest and lowest weight"
    about = f"Each run's {what}, the mean size of all its weights, and its accuracy"
    fig.heading(f"{titles.pop()}: weight drift" if len(titles) == 1 else "Weight drift", about)
    widths = fig.em * np.linspace(0.22, 0.08, len(runs))  # each thinner than the last, so that none is hidden
    looks: list[dict[str, Any]] = [
        {"color": colour(n), "linestyle": dashes(n), "linewidth": width} for n, width in enumerate(widths)
    ]
    fig.key([(label, Line2D([], [], **look)) for label, look in zip(labels(runs), looks, strict=True)])
    above, middle, below = timed_panels(fig, time_axis, None, (2.2, 1, 1))
    low = high = 0.0
    for run, look in zip(runs, looks, strict=True):
        samples = time_axis.visible(run.times)
        times, weights = run.times[samples], run.weights[samples]
        lines = weights[:, chosen] if len(chosen) else np.column_stack([weights.min(axis=1), weights.max(axis=1)])
        above.plot(times, lines, **look)
        middle.plot(times, abs(weights).mean(axis=1), **look)
        below.plot(times, next(iter(run.accuracy_at(samples).values())), **look)
        low, high = min(low, lines.min()), max(high, lines.max())
    label_side(above, WEIGHT)
    stops.mark(above, runs, low, high)
    label_side(middle, "size (s)")
    middle.set_ylim(bottom=0)
    middle.locator_params("y", nbins=3, steps=[1, 2, 5, 10])
    middle.grid(axis="y")
    accuracy.scale(below, runs[0] if len({len(run.classes) for run in runs}) == 1 else None)


def _lines(axes: Axes, times: Floats, weights: Floats, **look: Any) -> None:
    """A point in the middle of a level stretch is left out, which is most of them."""
    level = np.diff(weights, axis=0) == 0
    needed = np.pad(~(level[1:] & level[:-1]), ((1, 1), (0, 0)), constant_values=True)[: len(times)]
    paths = [np.column_stack([times[keep], own[keep]]) for own, keep in zip(weights.T, needed.T, strict=True)]
    axes.add_collection(LineCollection(paths, **look), autolim=False)
