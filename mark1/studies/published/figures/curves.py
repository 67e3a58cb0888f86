"""Draws curves from a paper, with our simulated points and the paper's own values on them."""

from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from mark1.figures.fitting import kept_apart
from mark1.figures.palette import GREY, colour, dashes
from mark1.figures.styled_figure import StyledFigure, new_figure
from mark1.studies.published.curves import CurvePanel, PublishedCurves


def draw_curves(published: PublishedCurves, **look: Any) -> StyledFigure:
    with new_figure(stamp="Drawn by mark1", **look) as fig:
        _draw(fig, published)
    return fig


def _draw(fig: StyledFigure, published: PublishedCurves) -> None:
    dot: dict[str, Any] = {"ls": "", "marker": "o", "ms": 0.4 * fig.em, "clip_on": False, "zorder": 3}
    ring = dot | {"ms": 0.85 * fig.em, "mfc": "none"}
    curves = [curve for panel in published.panels for curve in panel.curves]
    key: dict[str, Artist] = {published.marks[0]: Line2D([], [], color=GREY)}
    for words, look, part in ((published.marks[1], dot, "simulated"), (published.marks[2], ring, "published")):
        if any(getattr(curve, part) for curve in curves):
            key[words] = Line2D([], [], color=GREY, **look)
    fig.heading(published.title, published.subtitle)
    fig.key(key)
    made = fig.grid(len(published.panels), len(published.panels), least_width=17, height=11)
    for axes, panel in zip(made, published.panels, strict=True):
        axes.set(xlabel=panel.x_label, ylabel=panel.y_label, ylim=panel.limits, xmargin=0)
        axes.set_title(panel.title, loc="left", pad=0.7 * fig.em)
        axes.grid(axis="y")
        if panel.logarithmic:
            axes.set_xscale("log")
            axes.xaxis.set_major_formatter("{x:,.0f}")
        for number, curve in enumerate(panel.curves):
            axes.plot(*zip(*curve.line, strict=True), color=colour(number), ls=dashes(number), clip_on=False)
            for points, look in ((curve.simulated, dot), (curve.published, ring)):
                if points:
                    axes.plot(*zip(*points, strict=True), color=colour(number), **look)
    for axes, panel in zip(made, published.panels, strict=True):  # last, when the panels' heights are known
        _name_curves(fig, axes, panel)


def _name_curves(fig: StyledFigure, axes: Axes, panel: CurvePanel) -> None:
    """Write each curve's label at its end, or else just under the place that the curve asks for."""
    low, high = panel.limits
    gap = (high - low) / fig.room(axes)[1]  # one em
    heights = kept_apart([curve.line[-1][1] for curve in panel.curves], gap, high + gap / 2)
    for number, (curve, height) in enumerate(zip(panel.curves, heights, strict=True)):
        place, offset = (curve.line[-1][0], height), (0.7 * fig.em, 0.0)
        if (at := curve.label_at) is not None:
            place, offset = min(curve.line, key=lambda point: abs(point[0] - at)), (0.45 * fig.em, -0.6 * fig.em)
        font: dict[str, Any] = {"color": colour(number), "size": 0.8 * fig.em, "va": "center"}
        axes.annotate(curve.label, place, offset, textcoords="offset points", annotation_clip=False, **font)
