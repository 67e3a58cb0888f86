"""What the figures draw on the plane of the examples: axes, points, a key and a boundary."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from mark1.arrays import Array, Floats
from mark1.figures.palette import INK, PAPER, colour
from mark1.figures.styled_figure import StyledFigure
from mark1.figures.text import literal
from mark1.textbook.examples import Examples
from mark1.textbook.projection import DRAWN, Plane, sample

KEYED = 10  # the most classes in a key
MARKERS = "os^DvP"
TINT = 0.13  # of a class's colour, for the region that is given to it


def fit_axes(
    fig: StyledFigure, plane: Plane, axes: Axes, places: Floats, room: float = 0.1, labelled: bool = True
) -> bool:
    """Fit the axes around the places. Say whether both have one scale, so that right angles look right."""
    low, high = places.min(axis=0), places.max(axis=0)
    span = np.where(high > low, high - low, (high - low).max() or 1)
    box = np.array([1, axes.get_box_aspect() or np.divide(*fig.room(axes)[::-1])])
    axes.set_box_aspect(box[1])
    one_scale = bool(span.max() < 6 * span.min())
    reach = (0.5 + room) * ((span / box).max() * box if one_scale else span)
    middle = (low + high) / 2
    axes.set(xlim=(middle[0] - reach[0], middle[0] + reach[0]), ylim=(middle[1] - reach[1], middle[1] + reach[1]))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10], integer=bool((places % 1 == 0).all())))
    if labelled:
        axes.set(xlabel=literal(plane.labels[0]), ylabel=literal(plane.labels[1]))
    if not labelled or not plane.labels[1]:
        axes.set_yticks([])
    if not labelled:
        axes.set_xticks([])
        axes.spines[:].set_visible(True)
    return one_scale


def captioned(words: str, plane: Plane, examples: Examples) -> str:
    """A subtitle that admits to what is projected or left out."""
    drawn = f"{DRAWN:,} of {len(examples):,} examples drawn" if len(examples) > DRAWN else ""
    return "; ".join(filter(None, [words, plane.caption, drawn]))


def look(number: int, size: float) -> dict[str, Any]:
    """How a class is marked: by shape as well as colour."""
    marker = {"marker": MARKERS[number % len(MARKERS)], "markersize": size, "markeredgewidth": size / 12}
    return marker | {"color": colour(number), "markeredgecolor": PAPER, "linestyle": "none"}


def class_key(fig: StyledFigure, examples: Examples) -> list[tuple[str, Artist]]:
    names = examples.classes[:KEYED]
    return [(f"{examples.target} {name}", Line2D([], [], **look(n, 0.7 * fig.em))) for n, name in enumerate(names)]


def scatter(fig: StyledFigure, axes: Axes, places: Floats, targets: Array, scale: float = 1) -> None:
    rows = sample(len(places))
    size = scale * fig.em * np.interp(np.log10(len(rows)), [0.6, 2, 3.3], [1.15, 0.55, 0.3])
    for some in np.split(rows, range(200, len(rows), 200)):  # a few at a time, so that no class buries another
        for number in np.unique(targets[some]):
            axes.plot(*places[some][targets[some] == number].T, **look(number, size), zorder=3)


class Boundary:
    """The line w·x + b = 0 on framed axes, with each side tinted in its class's colour."""

    def __init__(self, axes: Axes, animated: bool = False) -> None:
        self.low, self.high = np.array([axes.get_xlim(), axes.get_ylim()]).T
        self.sides = [axes.fill([0], [0], color=colour(n), alpha=TINT, lw=0, animated=animated)[0] for n in (0, 1)]
        (self.line,) = axes.plot([], [], color=INK, animated=animated)

    def move(self, weights: Floats) -> None:
        ends = self.ends(weights)
        self.line.set_data(*ends.T)
        for sign, side in zip((-1, 1), self.sides, strict=True):
            corners = [corner for corner in self._corners() if sign * (corner @ weights[:2] + weights[2]) > 0]
            outline = np.array([*corners, *ends] if corners else [self.low])
            side.set_xy(outline[np.argsort(np.arctan2(*(outline - outline.mean(axis=0)).T))])

    def ends(self, weights: Floats) -> Floats:
        """Where the line meets the frame; nowhere, if it misses it or w is zero."""
        corners = self._corners()
        sums, ends = corners @ weights[:2] + weights[2], []
        for a, b in ((0, 1), (1, 2), (2, 3), (3, 0)):
            if sums[a] != sums[b] and np.sign(sums[a]) * np.sign(sums[b]) <= 0:
                ends.append(corners[a] + (corners[b] - corners[a]) * sums[a] / (sums[a] - sums[b]))
        return np.array(ends).reshape(-1, 2)

    def _corners(self) -> Floats:
        (left, bottom), (right, top) = self.low, self.high
        return np.array([[left, bottom], [right, bottom], [right, top], [left, top]])
