"""The neuron's boundary: as it ended, update by update, and moving."""

import textwrap
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Circle

from mark1.arrays import Floats
from mark1.errors import InputError
from mark1.figures.fitting import Note
from mark1.figures.palette import GREEN, GREY, INK, PAPER, PINK, RED
from mark1.figures.styled_figure import StyledFigure
from mark1.figures.text import literal
from mark1.textbook.figures import report_text
from mark1.textbook.figures.plane import Boundary, captioned, class_key, fit_axes, scatter
from mark1.textbook.neuron_outcome import NeuronOutcome
from mark1.textbook.neuron_training import vector
from mark1.textbook.projection import Plane
from mark1.wording import true_minus

STEPS = 8  # side by side
SLOW, QUICK_S = 4, 12.0  # updates that are animated in full, and the seconds that all the others share
ANIMATED = 40  # updates; of more, the first and the last half of this
TWEENS = 4  # frames while the line tilts
RING: dict[str, Any] = {"marker": "o", "markerfacecolor": "none", "color": RED, "linestyle": "none", "zorder": 4}
TAG = {"boxstyle": "circle, pad=0.15", "color": PAPER}
BEFORE: dict[str, Any] = {"color": GREY, "linestyle": "--"}


def last(fig: StyledFigure, run: NeuronOutcome) -> None:
    summary, examples, plane = run.record.summary, run.examples, _plane(run)
    places, weights = plane.project(examples.inputs), plane.cut(run.last_weights)
    fig.heading(summary["title"], captioned(report_text.ending(summary), plane, examples))
    best = run.best_weights if len(examples.columns) <= 2 else None
    radius = best is not None and not run.record.scenario.neuron.bias and len(examples.columns) == 2
    key = class_key(fig, examples)
    if weights[:2].any():
        key.append(("w·x + b = 0", Line2D([], [], color=INK)))
    if best is not None:
        # γ counts the bias as one more input. In the plane of the points, the same edges are further apart.
        reach = summary["margin"] / (float(np.linalg.norm(best[:-1])) or np.nan)
        key.append((f"nearest points to the best line: {reach:.3g} from it", Line2D([], [], color=GREY, linestyle=":")))
    if radius:
        key.append(("radius R", Line2D([], [], color=PINK, lw=0.08 * fig.em)))
    fig.key(key)
    axes, *side = fig.panels((3.2,)) if fig.narrow else fig.panels(widths=(2.1, 1))
    length = float(np.linalg.norm(weights[:2]))
    foot = -weights[2] * weights[:2] / (length**2 or 1)  # the boundary's nearest point to the origin
    near = np.abs([*places.mean(axis=0), *foot]).max() < 3 * np.ptp(places, axis=0).max()
    offset = bool(length and near and not plane.caption)
    one_scale = fit_axes(fig, plane, axes, np.vstack([places, [0, 0], foot]) if offset else places, 0.14)
    scatter(fig, axes, places, examples.targets)
    boundary = Boundary(axes)
    boundary.move(weights)
    if best is not None:
        for edge in (-summary["margin"], summary["margin"]):
            axes.plot(*boundary.ends(plane.cut(best) + np.array([0, 0, edge])).T, ":", color=GREY, lw=0.1 * fig.em)
    if radius:
        axes.add_patch(Circle((0, 0), summary["radius"], fill=False, color=PINK, lw=0.08 * fig.em))
    if one_scale and len(ends := boundary.ends(weights)):
        base = foot if offset else ends.mean(axis=0)
        tip = base + weights[:2] / length * 0.2 * np.ptp(axes.get_ylim())
        arrow = {"arrowstyle": "<|-", "color": INK, "lw": 0.13 * fig.em, "shrinkB": 0}
        axes.annotate("w", base, tip, arrowprops=arrow, weight="bold", ha="center", va="center", zorder=5, bbox=TAG)
    offset = offset and one_scale and bool(weights[2])
    if offset:
        axes.plot([0, foot[0]], [0, foot[1]], color=GREEN, zorder=2.5)

    lines = [(f"w = {_short(run.last_weights[:-1])}", INK), (f"b = {summary['bias']:.4g}", INK)]
    if length:
        lines.append((f"offset |b|/‖w‖ = {abs(summary['bias']) / length:.3g}", GREEN if offset else INK))
    else:
        lines.append(("w is zero: there is no line", RED))
    lines += [(f"{round(summary['accuracy'] * len(examples)):,} of {len(examples):,} right", INK), ("", INK)]
    if summary["separable"]:
        if run.record.scenario.neuron.bias:
            lines[-1] = ("with the bias as an input:", GREY)
        lines += [(f"R = {summary['radius']:.4g}", INK), (f"best margin γ = {summary['margin']:.4g}", INK)]
        lines += [
            (f"(R/γ)² = {report_text.bound_text(summary['bound'])}", INK),
            (f"updates = {summary['updates']:,}", INK),
        ]
    else:
        lines.append(("not separable", RED))
    if length and not one_scale:
        lines.append(("w not drawn: unequal scales", GREY))
    _write(fig, side, lines)


def steps(fig: StyledFigure, run: NeuronOutcome) -> None:
    summary, examples, plane = run.record.summary, run.examples, _cutting_plane(run)
    among = run.cycle or range(_count_updates(run))
    shown = among[:STEPS]
    what = f"Updates {shown[0] + 1:,} to {shown[-1] + 1:,} of {summary['updates']:,}"
    if run.cycle:
        what = "The cycle: these updates cancel out" if shown == among else f"{what}: the cycle begins"
    fig.heading(summary["title"], captioned(what, plane, examples))
    fig.key(_key(fig, run))
    rows = 1 + (len(shown) > 4)
    panels = fig.grid(len(shown), -(-len(shown) // rows), least_width=12, height=7)
    places = plane.project(examples.inputs)
    for axes, n in zip(panels, shown, strict=False):
        axes.set_box_aspect(0.62 if rows > 1 or fig.narrow else 1)
        fit_axes(fig, plane, axes, places, _room(run), labelled=False)
        scatter(fig, axes, places, examples.targets, 1 if rows == 1 else 0.65 if len(examples) <= 16 else 0.4)
        boundary = Boundary(axes)
        boundary.move(plane.cut(run.weights[n + 1]))
        axes.plot(*boundary.ends(plane.cut(run.weights[n])).T, **BEFORE)
        axes.plot(
            *places[run.updates["example"][n] - 1], ms=fig.em * (2 if rows == 1 else 1.3), mew=0.12 * fig.em, **RING
        )
        axes.set_title(true_minus(f"{n + 1:,}: the sum was {run.updates['sum'][n]:.3g}"))
        change = f"from {_weights(run.weights[n], ', ')}\nto {_weights(run.weights[n + 1], ', ')}"
        axes.set_xlabel(change, size="x-small")


def animation(fig: StyledFigure, run: NeuronOutcome) -> Iterator[float]:
    summary, examples, plane = run.record.summary, run.examples, _cutting_plane(run)
    count = _count_updates(run)
    shown = [n for n in range(count) if n < ANIMATED // 2 or n >= count - ANIMATED // 2]
    what = (
        "Each mistake tilts the line"
        if len(shown) == summary["updates"]
        else f"{len(shown)} of {summary['updates']:,} updates"
    )
    fig.heading(summary["title"], captioned(what, plane, examples))
    fig.key(_key(fig, run))
    axes, side = fig.panels((3.5, 2)) if fig.narrow else fig.panels(widths=(2.1, 1))
    side.set_axis_off()
    places = plane.project(examples.inputs)
    fit_axes(fig, plane, axes, places, _room(run))
    scatter(fig, axes, places, examples.targets)
    boundary = Boundary(axes, animated=True)
    (before,) = axes.plot([], [], animated=True, **BEFORE)
    (ring,) = axes.plot([], [], markersize=2 * fig.em, markeredgewidth=0.15 * fig.em, animated=True, **RING)
    words = side.text(0, 0.97, "", va="top", linespacing=1.3 if fig.narrow else 1.7, size=0.9 * fig.em, animated=True)
    words.set_in_layout(False)

    def frame(weights: Floats, *lines: str) -> None:
        boundary.move(plane.cut(weights))
        words.set_text("\n".join([_weights(weights, "\n"), "", *lines]))

    for n in shown:
        old, new, row = run.weights[n], run.weights[n + 1], run.updates["example"][n] - 1
        heading = f"Pass {run.updates['pass'][n]:,}, update {n + 1:,}"
        ring.set_data(*places[row][:, None])
        before.set_data([], [])
        mistake = (
            f"x = {_short(examples.inputs[row])}",
            f"is of class {literal(examples.classes[examples.targets[row]], 16)},",
        )
        frame(old, heading, *mistake, true_minus(f"but its sum is {run.updates['sum'][n]:.3g}"))
        pace = 1 if n < SLOW else min(1, QUICK_S / 2 / (len(shown) - SLOW))
        yield pace
        before.set_data(*boundary.ends(plane.cut(old)).T)
        correction = "add x to w" if examples.targets[row] else "take x from w"
        correction = correction if run.record.scenario.neuron.rate == 1 else correction.replace("x", "ηx")
        for share in np.arange(1, TWEENS + 1) / TWEENS if pace == 1 else [1]:
            frame(old + share * (new - old), heading, *mistake, f"so {correction}")
            yield 0.8 * pace if share == 1 else 0.07
    for line in (ring, before):
        line.set_data([], [])
    frame(run.last_weights, *textwrap.wrap(report_text.ending(summary), 24))
    yield 3.0


def _plane(run: NeuronOutcome) -> Plane:
    return Plane.of(run.examples.inputs, run.examples.columns, run.last_weights[:-1])


def _cutting_plane(run: NeuronOutcome) -> Plane:
    """Only the last boundary can be seen edge-on. A point may seem to be on the wrong side of an earlier one."""
    plane = _plane(run)
    caption = f"{len(run.examples.columns)} dimensions, projected; lines are only where each boundary cuts this plane"
    return replace(plane, caption=caption) if plane.caption else plane


def _count_updates(run: NeuronOutcome) -> int:
    if len(run.weights) == 1:
        raise InputError("this neuron was right from the start, so there is no update to show.")
    return len(run.weights) - 1


def _room(run: NeuronOutcome) -> float:
    """Around a few points, the line often passes outside them."""
    return 0.65 if len(run.examples) <= 16 else 0.1


def _key(fig: StyledFigure, run: NeuronOutcome) -> list[tuple[str, Artist]]:
    marks = {
        "the mistake": Line2D([], [], markersize=fig.em, **RING),
        "line before": Line2D([], [], **BEFORE),
        "line after": Line2D([], [], color=INK),
    }
    return [*class_key(fig, run.examples), *marks.items()]


def _short(values: Floats) -> str:
    return true_minus(vector([float(f"{value:.3g}") for value in values[:4]], most=3 if len(values) <= 3 else 2))


def _weights(weights: Floats, between: str) -> str:
    return true_minus(f"w = {_short(weights[:-1])}{between}b = {weights[-1]:.3g}")


def _write(fig: StyledFigure, side: list[Axes], lines: list[tuple[str, str]]) -> None:
    """In a panel at the side, or as one remark if the figure has no room for that."""
    lines = [(line.replace("= -", "= −"), colour) for line, colour in lines]
    if not side:
        fig.remark("Result: " + "; ".join(line for line, _ in lines if line).replace(":;", ","))
    for axes in side:
        axes.set_axis_off()
        for n, (line, colour) in enumerate(lines):
            Note(axes, (0, 1), 0.97 - 0.095 * n, line, color=colour, ha="left", va="top", size="small")
