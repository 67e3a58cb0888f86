"""Draws the candidates of a search as points: all that were tried, those that came near, and the best."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from mark1.arrays import Floats
from mark1.figures.palette import BLUE, GREY, INK, ORANGE, PAPER
from mark1.figures.styled_figure import StyledFigure, new_figure

GroupKind = Literal["tried", "near", "untuned", "fitted"]
LOOKS: dict[GroupKind, dict[str, Any]] = {  # sizes are in ems
    "tried": {"marker": "o", "ms": 0.2, "color": GREY, "alpha": 0.3, "mew": 0},
    "near": {"marker": "o", "ms": 0.41, "color": BLUE, "mec": PAPER, "mew": 0.03},
    "untuned": {"marker": "s", "ms": 0.65, "color": PAPER, "mec": INK, "mew": 0.12},
    "fitted": {"marker": "*", "ms": 1.12, "color": ORANGE, "mec": INK, "mew": 0.06},
}


@dataclass(frozen=True)
class Axis:
    key: str  # of a point's value
    label: str
    ticks: Mapping[float, str]
    jitter: float  # how far points are moved each way, so that those with one value can be told apart


@dataclass(frozen=True)
class Points:
    kind: GroupKind
    label: str
    values: Sequence[Mapping[str, float]]


def draw_scatter(
    heading: str, subtitle: str, panels: Sequence[tuple[Axis, Axis]], groups: Sequence[Points], **look: Any
) -> StyledFigure:
    with new_figure(stamp="mark1 simulation · fitted, not history", **look) as fig:
        fig.about = "Each point is a candidate machine"
        fig.heading(heading, subtitle)
        fig.key({group.label: Line2D([], [], **_look(group, fig.em)) for group in groups})
        made = fig.grid(len(panels), len(panels))
        for axes, (x, y) in zip(made, panels, strict=True):
            _draw_panel(axes, x, y, groups, fig.em)
    return fig


def _look(group: Points, em: float) -> dict[str, Any]:
    look = LOOKS[group.kind]
    return look | {"ls": "", "ms": look["ms"] * em, "mew": look["mew"] * em}


def _draw_panel(axes: Axes, x: Axis, y: Axis, groups: Sequence[Points], em: float) -> None:
    generator = np.random.default_rng(0)

    def places(group: Points, axis: Axis) -> Floats:
        jitter = axis.jitter if group.kind in ("tried", "near") else 0
        values = np.array([each[axis.key] for each in group.values], float)
        values += generator.uniform(-jitter, jitter, len(values))
        return values

    for group in groups:
        axes.plot(places(group, x), places(group, y), clip_on=False, in_layout=False, **_look(group, em))
    for drawn, axis in ((axes.xaxis, x), (axes.yaxis, y)):
        drawn.set_label_text(axis.label)
        drawn.set_ticks(list(axis.ticks), list(axis.ticks.values()))
