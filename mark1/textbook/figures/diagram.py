"""The network as units and connections."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D

from mark1.errors import InputError
from mark1.figures.palette import BLUE, INK, PAPER, RED
from mark1.figures.styled_figure import StyledFigure
from mark1.figures.text import literal
from mark1.textbook.figures import report_text
from mark1.textbook.figures.report_text import DRAWN_LAYERS, DRAWN_UNITS
from mark1.textbook.network import Network
from mark1.textbook.network_outcome import NetworkOutcome
from mark1.wording import true_minus

NUMBERED_UNITS, NUMBERED_WEIGHTS = 6, 9  # in one layer, up to which the numbers are written


def draw(fig: StyledFigure, run: NetworkOutcome) -> None:
    sizes, examples = run.network.sizes, run.examples
    if max(sizes) > DRAWN_UNITS or len(sizes) > DRAWN_LAYERS:
        raise InputError(
            f"a diagram holds {DRAWN_LAYERS} layers of {DRAWN_UNITS} units, and this network is larger. "
            "`mark1 export` writes its weights."
        )
    biases = "; biases are written in the units" if min(sizes[1:]) <= NUMBERED_UNITS else ""
    fig.heading(run.record.summary["title"], report_text.network_name(run.record.scenario) + biases)
    fig.key({"positive weight": Line2D([], [], color=RED), "negative weight": Line2D([], [], color=BLUE)})
    outputs = examples.classes if sizes[-1] > 1 else [examples.target]
    wires(fig, fig.panels((0.75 * min(max(sizes), NUMBERED_UNITS),))[0], run.network, examples.columns, outputs)


def wires(fig: StyledFigure, axes: Axes, network: Network, inputs: Sequence[str], outputs: Sequence[str]) -> None:
    heights = [1 - (np.arange(size) + 0.5) / size for size in network.sizes]
    small = {"size": 0.75 * fig.em, "ha": "center", "va": "center"}
    for n, (weights, biases) in enumerate(network.layers):
        pairs = [((n, start), (n + 1, end)) for start in heights[n] for end in heights[n + 1]]
        widths = fig.em * (0.03 + 0.22 * np.abs(weights.ravel()) / (np.abs(weights).max() or 1))
        axes.add_collection(LineCollection(pairs, colors=np.where(weights.ravel() > 0, RED, BLUE), linewidths=widths))
        for (start, end), weight in zip(np.array(pairs), weights.ravel(), strict=True):
            if weights.size <= NUMBERED_WEIGHTS:
                x, y = start + (end - start) * 0.29
                axes.text(x, y, _number(weight), small, bbox={"color": PAPER, "pad": 0.1 * fig.em})
        numbered = weights.shape[1] <= NUMBERED_UNITS
        look = {"markersize": fig.em * (2.9 if numbered else 1), "markerfacecolor": PAPER, "clip_on": False}
        axes.plot([n + 1] * weights.shape[1], heights[n + 1], "o", color=INK, zorder=4, **look)  # type: ignore[arg-type]
        for height, bias in zip(heights[n + 1] if numbered else (), biases[0], strict=False):
            axes.text(n + 1, height, _number(bias), small, zorder=5)
    axes.plot([0] * len(inputs), heights[0], "o", color=INK, clip_on=False)
    for x, names, shift, side in ((0, inputs, -0.7, "right"), (len(heights) - 1, outputs, 1.9, "left")):
        for name, height in zip(names, heights[x], strict=True):
            where = (x, height), (shift * fig.em, 0)
            axes.annotate(
                literal(name, 18), *where, textcoords="offset points", ha=side, va="center", size=0.85 * fig.em
            )
    axes.set(xlim=(0, len(heights) - 1), ylim=(0, 1))
    axes.set_axis_off()


def _number(value: float) -> str:
    return true_minus(f"{value:.0f}" if 10 <= abs(value) < 10_000 else f"{value:.2g}")
