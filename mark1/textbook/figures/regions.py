"""Where a network gives each class."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb

from mark1.figures.palette import INK, colour
from mark1.figures.styled_figure import StyledFigure
from mark1.textbook.examples import Examples
from mark1.textbook.figures import report_text
from mark1.textbook.figures.plane import captioned, class_key, fit_axes, scatter
from mark1.textbook.network import Network, class_scores
from mark1.textbook.network_outcome import NetworkOutcome
from mark1.textbook.projection import Plane

CELLS = 200  # each way
SURE = 0.3  # the strength of a class's colour where the network has no doubt


def draw(fig: StyledFigure, run: NetworkOutcome) -> None:
    examples, summary = run.examples, run.record.summary
    plane = Plane.of(examples.inputs, examples.columns)
    what = (
        "Colours are the answers on this plane only"
        if plane.caption
        else f"{report_text.score(summary)}; paler is less sure"
    )
    fig.heading(summary["title"], captioned(what, plane, examples))
    fig.key(class_key(fig, examples))
    (axes,) = fig.panels((3.5,))
    paint(fig, axes, run.network, examples, plane)


def paint(
    fig: StyledFigure, axes: Axes, network: Network, examples: Examples, plane: Plane, cells: int = CELLS
) -> None:
    places = plane.project(examples.inputs)
    fit_axes(fig, plane, axes, places, 0.25 if len(examples) <= 16 else 0.08)
    across, up = np.linspace(*axes.get_xlim(), cells), np.linspace(*axes.get_ylim(), cells)
    sums = np.array([network.sums(plane.unproject(np.c_[across, np.full(cells, height)])) for height in up])
    scores = class_scores(sums.round(9))
    chosen = scores.argmax(axis=-1)
    colours = np.array([to_rgb(colour(n)) for n in range(len(examples.classes))])[chosen]
    picture = 1 - SURE * network.confidence(sums)[..., None] * (1 - colours)
    axes.imshow(
        picture, extent=(across[0], across[-1], up[0], up[-1]), origin="lower", aspect="auto", interpolation="bilinear"
    )
    for number in np.unique(chosen)[1:]:
        lead = scores[..., number] - np.delete(scores, number, -1).max(axis=-1)
        axes.contour(across, up, lead, [0], colors=INK, linewidths=0.1 * fig.em)
    scatter(fig, axes, places, examples.targets)
