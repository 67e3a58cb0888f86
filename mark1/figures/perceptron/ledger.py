"""The ledger: how far each cause has moved the weights, over time and in all."""

from typing import Unpack

import numpy as np
from matplotlib.lines import Line2D

from mark1.analysis.outcome import Outcome
from mark1.analysis.step_words import CAUSE_NAMES
from mark1.figures.palette import BLUE, GREEN, GREY, INK, ORANGE, PINK, RED, SKY
from mark1.figures.perceptron.choices import Units, shafts
from mark1.figures.perceptron.lanes import timed_panels
from mark1.figures.perceptron.time_axis import TimeAxis, TimeOptions
from mark1.figures.styled_figure import StyledFigure, label_side
from mark1.wording import amount

COLOURS = dict(zip(CAUSE_NAMES, (BLUE, SKY, PINK, ORANGE, GREEN, RED, GREY), strict=True))


def draw(fig: StyledFigure, run: Outcome, *, units: Units = None, **time: Unpack[TimeOptions]) -> None:
    time_axis, chosen = TimeAxis([run], **time), shafts(run, units)
    samples, signed = time_axis.visible(run.times), len(chosen) == 1
    which = chosen if len(chosen) else slice(None)
    moved = {cause: over_time[samples][:, which] for cause, over_time in run.record.group("ledger_over_time").items()}
    moved["net"] = (run.weights[samples] - run.weights[0])[:, which]
    curves = {cause: each[:, 0] if signed else abs(each).mean(axis=1) for cause, each in moved.items()}
    about = (
        f"Potentiometer {chosen[0]}: its causes add up to its net movement"
        if signed
        else f"Each cause's mean size over {moved['net'].shape[1]:,} weights. Causes can cancel, so sizes do not add up"
    )
    fig.heading(f"{run.title}: why the weights moved", about)
    (axes,) = timed_panels(fig, time_axis, run, (1,), right=11.5)
    axes.grid(axis="y")
    label_side(axes, "movement so far (s of travel)")
    lines: dict[str, Line2D] = {}
    for cause, curve in curves.items():
        (lines[cause],) = axes.plot(run.times[samples], curve, color=COLOURS.get(cause, INK))
    lines["net"].set(dashes=(2, 1.5), linewidth=0.11 * fig.em)

    ends = {cause: float(np.interp(time_axis.end, run.times[samples], curve)) for cause, curve in curves.items()}
    low, high = axes.get_ylim()
    room = 1.15 * (high - low) / (axes.get_position().height * fig.ems[1])
    order = sorted(ends, key=lambda cause: ends[cause])
    for cause, height in zip(order, _apart([ends[cause] for cause in order], room, high - room / 2), strict=True):
        words = f"{CAUSE_NAMES.get(cause, 'net movement')}  {amount(ends[cause], signed)}"
        leader = {"arrowstyle": "-", "color": lines[cause].get_color(), "linewidth": 0.1 * fig.em, "relpos": (0, 0.5)}
        where = axes.get_yaxis_transform()
        axes.annotate(words, (1, ends[cause]), (1.04, height), where, where, leader, size="small", va="center")


def _apart(heights: list[float], room: float, top: float) -> list[float]:
    """Rising heights, moved as little as will leave room between them."""
    steps = room * np.arange(len(heights))
    raised = np.minimum(np.maximum.accumulate(np.array(heights) - steps), top - steps[-1]) + steps
    return [float(height) for height in raised]
