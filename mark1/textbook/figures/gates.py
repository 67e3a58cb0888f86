"""All 16 gates of two inputs, each with the line that the neuron found."""

import numpy as np

from mark1.figures.palette import RED
from mark1.figures.styled_figure import StyledFigure
from mark1.textbook.figures.plane import Boundary, class_key, fit_axes, scatter
from mark1.textbook.neuron_outcome import NeuronOutcome
from mark1.textbook.projection import Plane
from mark1.textbook.sources import gate
from mark1.wording import counted


def draw(fig: StyledFigure, run: NeuronOutcome) -> None:
    table = run.gates
    through = "" if run.record.scenario.neuron.bias else " through the origin"
    fig.heading(
        f"A line{through} parts {sum(table['separable'])} of the 16 gates",
        "Inputs x1 (across) and x2 (up) are 0 or 1. Each line is the one that the neuron learned",
    )
    fig.key(class_key(fig, gate("and")))
    for n, axes in enumerate(fig.grid(16, 8, least_width=6.5, height=5.5)):
        axes.set_box_aspect(1)
        examples = gate(table["truth_table"][n])
        fit_axes(fig, Plane.of(examples.inputs, examples.columns), axes, examples.inputs, 0.4, labelled=False)
        scatter(fig, axes, examples.inputs, examples.targets, 0.75)
        if table["ended_by"][n] == "converged":
            Boundary(axes).move(np.array([table[key][n] for key in ("w1", "w2", "bias")]))
            axes.set_title(table["gate"][n])
            axes.set_xlabel(counted(table["updates"][n], "update"), size=0.7 * fig.em)
        else:
            axes.spines[:].set(color=RED, linewidth=0.18 * fig.em)
            axes.set_title(table["gate"][n], color=RED, weight="bold")
            axes.set_xlabel("cycles", color=RED, size=0.7 * fig.em)
