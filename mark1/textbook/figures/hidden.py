"""How the hidden layer bends the examples until a line parts them."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from mark1.errors import InputError
from mark1.figures.palette import GREY
from mark1.figures.styled_figure import StyledFigure
from mark1.textbook.examples import Examples
from mark1.textbook.figures.plane import Boundary, captioned, class_key, fit_axes, scatter
from mark1.textbook.figures.regions import CELLS, paint
from mark1.textbook.network import Network
from mark1.textbook.network_outcome import NetworkOutcome
from mark1.textbook.projection import Plane, sample

THREADS = 9  # of the net that is laid over the inputs, each way
NAMED = 8  # points, up to which each is labelled with its inputs


def draw(fig: StyledFigure, run: NetworkOutcome) -> None:
    if not run.record.scenario.mlp.hidden:
        raise InputError("this network has no hidden layer. Draw its regions instead.")
    _both(fig, run.record.summary["title"], "The last hidden layer", run.network, run.examples)


def two_units(fig: StyledFigure, run: NetworkOutcome) -> None:
    networks = next((each for each in run.widths if each.width == 2), None)
    if networks is None:
        raise InputError("this run does not try two hidden units. Put 2 among compare.widths, and run it again.")
    seed, learned = networks.seeds[int(networks.scores.argmax())], (networks.scores == 1).sum()
    what = f"{learned:,} of {len(networks.seeds):,} random starts got every example right; this is seed {seed}"
    _both(fig, "What two hidden units do to the examples", what, run.train_one(2, seed), run.examples)


def _both(fig: StyledFigure, title: str, what: str, network: Network, examples: Examples) -> None:
    inside = inner_plane(network, examples)
    fig.heading(title, captioned(what, inside, examples))
    fig.key(class_key(fig, examples))
    side_by_side(fig, two_panels(fig), network, examples, inside)


def two_panels(fig: StyledFigure) -> list[Axes]:
    return fig.grid(2, 2, least_width=20, height=13)


def inner_plane(network: Network, examples: Examples) -> Plane:
    outputs, weights = network.forward(examples.inputs[sample(len(examples))])[-2], network.layers[-1][0]
    normal = weights[:, 0] if weights.shape[1] == 1 else None
    return Plane.of(outputs, ("Hidden unit 1", "Hidden unit 2"), normal, "the output's weights")


def side_by_side(
    fig: StyledFigure,
    panels: list[Axes],
    network: Network,
    examples: Examples,
    inside: Plane,
    last: Network | None = None,
) -> None:
    """The inputs, and what the hidden layer makes of them. The frame is that of the `last` network, if one is given."""
    before, after = panels
    outside, rows = Plane.of(examples.inputs, examples.columns), sample(len(examples))
    paint(fig, before, network, examples, outside, CELLS // 2 if last else CELLS)
    before.set_title("The inputs, projected" if outside.caption else "The inputs")
    after.set_title("After the hidden layer")

    def moved(points: np.ndarray, by: Network = network) -> np.ndarray:
        return inside.project(by.forward(points)[-2])

    inputs = examples.inputs[rows]
    fit_axes(fig, inside, after, moved(inputs, last or network), 0.25)
    if len(examples.columns) == 2:
        across, up = (
            np.linspace(low, high, 12 * (THREADS - 1) + 1)
            for low, high in zip(inputs.min(0), inputs.max(0), strict=True)
        )
        net = np.stack(np.meshgrid(across, up), axis=-1)
        for thread in (*net[::12], *net.swapaxes(0, 1)[::12]):
            for axes, places in ((before, thread), (after, moved(thread))):
                axes.plot(*places.T, color=GREY, lw=0.04 * fig.em, alpha=0.7)
    weights, biases = network.layers[-1]
    if weights.shape[1] == 1:
        Boundary(after).move(inside.cut(np.append(weights, biases)))
    scatter(fig, after, moved(inputs), examples.targets[rows])
    if len(examples) <= NAMED and len(examples.columns) <= 3:
        _name(fig, after, moved(inputs), ["(" + ", ".join(f"{x:g}" for x in row) + ")" for row in inputs])


def _name(fig: StyledFigure, axes: Axes, places: np.ndarray, names: list[str]) -> None:
    """Points that land together share one label."""
    near = np.abs(places[:, None] - places) < 0.1 * np.ptp([axes.get_xlim(), axes.get_ylim()], axis=1)
    first = near.all(axis=-1).argmax(axis=1)
    for n in np.unique(first):
        words = " ".join(name for name, leader in zip(names, first, strict=True) if leader == n)
        above = places[n, 1] > np.mean(axes.get_ylim())
        shift = (0, fig.em * (1.3 if above else -1.3))
        look: dict[str, Any] = {"textcoords": "offset points", "ha": "center", "va": "center", "size": 0.8 * fig.em}
        axes.annotate(words, places[first == n].mean(axis=0), shift, **look)
