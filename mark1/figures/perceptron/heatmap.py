"""Every weight as a colour: a row for each potentiometer, and time across."""

from typing import Unpack

import numpy as np
from matplotlib.image import AxesImage

from mark1.analysis.outcome import Outcome
from mark1.figures.palette import INK, SIGNED
from mark1.figures.perceptron.choices import WEIGHT, Units, evenly, shafts, widest
from mark1.figures.perceptron.lanes import timed_panels
from mark1.figures.perceptron.time_axis import COLUMNS, TimeAxis, TimeOptions
from mark1.figures.styled_figure import StyledFigure

ROWS, NAMED_ROWS = 512, 20


def draw(fig: StyledFigure, run: Outcome, *, units: Units = None, **time: Unpack[TimeOptions]) -> None:
    time_axis, rows = TimeAxis([run], **time), shafts(run, units)
    count, about = run.weights.shape[1], "A row for each chosen potentiometer"
    if not len(rows) and count <= NAMED_ROWS:
        rows, about = np.arange(count), "A row for each potentiometer"
    elif not len(rows):
        rows = evenly(np.lexsort((-widest(run.weights[time_axis.visible(run.times)]), run.r_unit)), ROWS)
        which = f"each of the {count:,}" if len(rows) == count else f"{len(rows)} of the {count:,}"
        about = f"A row for {which} potentiometers, sorted within each R-unit by its weight when they were largest"
    fig.heading(f"{run.title}: every weight", about)
    (axes,) = timed_panels(fig, time_axis, run, (1,), right=5.5)

    times = time_axis.time((np.arange(2 * COLUMNS) + 0.5) / (2 * COLUMNS))
    nearest = np.interp(times, run.times, np.arange(len(run.times))).round().astype(int)
    table = run.weights[np.ix_(nearest, rows)].T
    peaks = abs(table).max(axis=1)
    reach = float(np.quantile(peaks, 0.98, method="higher") or peaks.max() or 1)  # a few giants would pale the rest
    image = AxesImage(axes, cmap=SIGNED, origin="upper", extent=(0, 1, 0, 1), transform=axes.transAxes)
    image.set(data=table, clim=(-reach, reach))
    axes.add_image(image)
    axes.set(xlim=(time_axis.start, time_axis.end), ylim=(len(rows), 0))
    if len(rows) <= NAMED_ROWS or units is not None:
        named = evenly(np.arange(len(rows)), NAMED_ROWS)
        axes.set_yticks(named + 0.5, [f"w{row}" for row in rows[named]])
    else:
        r_units, starts, sizes = np.unique(run.r_unit[rows], return_index=True, return_counts=True)
        named = evenly(np.arange(len(r_units)), 13)
        axes.set_yticks((starts + sizes / 2)[named], [f"R{unit}" for unit in r_units[named]])
        axes.hlines(starts[1:], time_axis.start, time_axis.end, color=INK, linewidth=0.05 * fig.em)
        axes.set_ylabel("potentiometers, by R-unit")
    fig.scale_beside(axes, image, WEIGHT, cut=bool(peaks.max() > reach))
