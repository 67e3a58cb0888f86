"""A network that fits a number: its output against the truth, alone and by the number of hidden units."""

import numpy as np
from matplotlib.axes import Axes

from mark1.errors import InputError
from mark1.figures.palette import BLUE, GREY
from mark1.figures.styled_figure import StyledFigure
from mark1.figures.text import literal
from mark1.textbook.comparisons import RandomStarts
from mark1.textbook.examples import Examples
from mark1.textbook.figures import report_text
from mark1.textbook.network import Network
from mark1.textbook.network_outcome import NetworkOutcome
from mark1.textbook.projection import sample
from mark1.wording import counted


def draw(fig: StyledFigure, run: NetworkOutcome) -> None:
    summary = run.record.summary
    fig.heading(summary["title"], f"{report_text.network_name(run.record.scenario)}; {report_text.score(summary)}")
    (axes,) = fig.panels()
    plot(fig, axes, run.network, run.examples)
    fig.key_of(axes)


def by_width(fig: StyledFigure, run: NetworkOutcome) -> None:
    tried = widths_of(run)
    starts = counted(len(tried[0].seeds), "random start")
    fig.heading(
        run.record.summary["title"], f"One hidden layer; the best of {starts} for each size, with its RMS error"
    )
    rows = 1 + (len(tried) > 3)
    panels = fig.grid(len(tried), -(-len(tried) // rows), least_width=13, height=7)
    for axes, networks in zip(panels, tried, strict=True):
        plot(fig, axes, networks.network(networks.best), run.examples, 0.7)
        axes.set_title(f"{counted(networks.width, 'unit')}: error {networks.scores[networks.best]:.2g}")
        leftmost, lowest = fig.edges(axes, panels)
        if not leftmost:
            axes.set(ylabel="", yticklabels=[])
        if not lowest:
            axes.set(xlabel="", xticklabels=[])
    fig.key_of(*panels)


def widths_of(run: NetworkOutcome) -> list[RandomStarts]:
    if not run.widths:
        raise InputError("this run compares no sizes. Give compare: {widths: [1, 2, 4, 8]}, and run it again.")
    return run.widths


def plot(fig: StyledFigure, axes: Axes, network: Network, examples: Examples, scale: float = 1) -> None:
    """With one input, the curve itself; with more, each example's true value against the network's."""
    rows = sample(len(examples))
    inputs, targets = examples.inputs[rows], examples.targets[rows]
    room = 0.12 * (np.ptp(targets) or 1)
    limits = targets.min() - room, targets.max() + room
    if inputs.shape[1] == 1:
        across, x = inputs[:, 0], np.linspace(inputs.min(), inputs.max(), 400)
        axes.plot(x, network.sums(x[:, None]), color=BLUE, zorder=3, label="the network")
        axes.set_xlabel(literal(examples.columns[0]))
    else:
        across = network.sums(inputs)[:, 0]
        axes.plot(limits, limits, color=BLUE, zorder=3, label="a perfect fit")
        axes.set(xlabel="The network's output", xlim=limits)
    axes.plot(across, targets, "o", color=GREY, alpha=0.55, ms=0.45 * scale * fig.em, mew=0, label="examples")
    axes.set(ylabel=literal(examples.target, 24), ylim=limits)
    axes.locator_params(nbins=5)
