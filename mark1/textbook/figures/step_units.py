"""Why backpropagation needs a smooth unit: a step has no slope."""

import numpy as np

from mark1.figures.palette import BLUE, ORANGE
from mark1.figures.styled_figure import StyledFigure
from mark1.textbook.comparisons import hand_wired_xor
from mark1.textbook.figures.diagram import wires
from mark1.textbook.figures.training import loss_curve
from mark1.textbook.network import UNITS
from mark1.textbook.network_outcome import NetworkOutcome
from mark1.textbook.sources import gate


def draw(fig: StyledFigure, run: NetworkOutcome) -> None:
    kinds = {run.network.hidden: BLUE, "step": ORANGE}
    table = gate("xor")
    xor = np.array_equal(run.examples.inputs, table.inputs) and np.array_equal(run.examples.targets, table.targets)
    wired = "Step units wired by hand compute XOR (biases are written in the units), but no gradient leads there"
    fig.heading("Step units have no slope to learn by", wired if xor else "The same network, with each kind of unit")
    slopes, losses, *rest = fig.grid(2 + xor, 3, least_width=16, height=10)
    sums = np.linspace(-6, 6, 400)
    for kind, shade in kinds.items():
        activate, slope = UNITS[kind]
        slopes.plot(sums, slope(activate(sums)), color=shade, label=f"{kind} units")
    fig.key_of(slopes)
    slopes.set(title="A unit's slope", xlabel="Its sum", xticks=[-5, 0, 5])
    stepped = run.step_units.trainer
    for curve, shade in ((loss_curve(run)[1], BLUE), (np.append(stepped.losses, stepped.loss()), ORANGE)):
        losses.plot(100 * curve / curve[0] if curve[0] else curve, color=shade)
    losses.set(title="Loss, as % of its start", xlabel="Passes made", ylim=(0, None))
    for axes in rest:
        wires(fig, axes, hand_wired_xor(), ("x1", "x2"), ("XOR",))
        axes.set(title="Step units, wired by hand", ylim=(-0.2, 1.2))
        for name, height, shift in (("OR", 0.75, 2.4), ("AND", 0.25, -2.4)):
            axes.annotate(
                name, (1, height), (0, shift), textcoords="offset fontsize", ha="center", va="center", size="small"
            )
