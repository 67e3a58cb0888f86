"""The figure of an explanation: a row for each change that makes a difference."""

import textwrap
from collections.abc import Sequence
from typing import Any

from matplotlib import rcParams
from matplotlib.lines import Line2D

from mark1.figures.palette import BLUE, INK, ORANGE
from mark1.figures.style import guide_look
from mark1.figures.styled_figure import ROW, StyledFigure
from mark1.figures.text import literal
from mark1.studies.sweep.figures.data import Scale
from mark1.studies.why.answer import Worded
from mark1.studies.why.outcomes import Outcome, centre
from mark1.wording import counted

MOST_ROWS = 7
LOOKS: dict[bool, dict[str, Any]] = {True: {"color": ORANGE, "marker": "D"}, False: {"color": BLUE, "marker": "o"}}


def draw(
    fig: StyledFigure,
    outcomes: Sequence[Outcome],
    before: float,
    good_enough: float | None,
    scale: Scale,
    worded: Worded,
) -> None:
    """Each bar runs from the scenario's own result to that of a change. The others share the last row."""
    shown = [each for each in outcomes if each.clear][:MOST_ROWS] or [each for each in outcomes if each.is_large][
        :MOST_ROWS
    ]
    others = [each for each in outcomes if each not in shown]
    names = [each.change.words for each in shown] + [
        counted(len(others), "other change" if shown else "change")
    ] * bool(others)
    labels = [textwrap.fill(literal(name, 120), 22 if fig.narrow else 42) for name in names]
    fig.about = f"The {scale.label.words} after each change, with the 95% interval of its difference"
    kinds = {True: "an assumption of ours", False: "another change"}
    key = [
        (kinds[kind], Line2D([], [], ls="", **LOOKS[kind]))
        for kind in kinds
        if any(each.change.assumed == kind for each in outcomes)
    ]
    key = key * any(each.change.assumed for each in outcomes) + [("as it is", Line2D([], [], color=INK))]
    fig.key(key + [("good enough", Line2D([], [], **guide_look()))] * bool(good_enough))

    lines = max((label.count("\n") + 1 for label in labels), default=1)
    (axes,) = fig.panels([len(labels) * (0.6 + 1.1 * lines) / ROW])
    start, thick = before * scale.factor, 2.5 * rcParams["lines.linewidth"]
    for row, each in enumerate(shown):
        end, look = centre(each.result) * scale.factor, LOOKS[each.change.assumed]
        axes.plot([start, end], [row, row], color=look["color"], alpha=0.3, lw=thick, solid_capstyle="butt")
        ends = [
            end if gap is None else start + gap * scale.factor for gap in (each.difference.low, each.difference.high)
        ]
        axes.plot([min(100, x) if scale.is_share else x for x in ends], [row, row], color=look["color"], lw=thick / 4)
        axes.plot(end, row, ls="", zorder=4, **look)
        words = worded(each.result)
        axes.annotate(words, (1, row), (0.4 * fig.em, 0), ("axes fraction", "data"), "offset points", va="center")
    for each in others:
        axes.plot(centre(each.result) * scale.factor, len(shown), ls="", alpha=0.5, **LOOKS[each.change.assumed])
    axes.axvline(start, color=INK, lw=thick / 4)
    if good_enough:
        axes.axvline(good_enough * scale.factor, **guide_look())
    axes.set_yticks(range(len(labels)), labels)
    axes.set_ylim(len(labels) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0, labelcolor=INK)
    axes.spines["left"].set_visible(False)
    axes.set_xlabel(literal(str(scale.label), 120))
