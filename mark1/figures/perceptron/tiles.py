"""Pictures of the retina, and many of them laid out as tiles."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb

from mark1.arrays import Bools, Floats, Light
from mark1.figures.palette import INK
from mark1.figures.styled_figure import StyledFigure
from mark1.figures.text import literal

LIT, DARK, DIM = "#FFC845", INK, "#8B949E"


def retina(light: Light, lit: Bools) -> Floats:
    """Colours for cells: amber where the S-unit is on, and elsewhere as grey as the light on it."""
    dark, dim = np.array(to_rgb(DARK)), np.array(to_rgb(DIM))
    return np.where(lit[..., None], to_rgb(LIT), dark + (dim - dark) * (light[..., None] / 255) ** 0.7)


def lay_out(fig: StyledFigure, axes: Axes, tiles: Floats, labels: Sequence[str], columns: int | None = None) -> None:
    """Tiles × rows × cells × colours, each under its label. Unless told, as many across as makes them largest."""
    count, rows, cells, _ = tiles.shape
    box, (width, height) = axes.get_position(), fig.ems
    type_size = 0.8 if count <= 40 else 0.55
    caption = 1.85 * type_size

    def cell_size(across: int) -> float:
        """In ems."""
        down = -(-count // across)
        return float(min(box.width * width / across / (cells * 1.08), (box.height * height / down - caption) / rows))

    columns = columns or max(range(1, count + 1), key=cell_size)
    cell = max(cell_size(columns), 0.2 / rows)
    pitch = np.array([cells * 1.08, rows + caption / cell])
    letters = int(pitch[0] * cell / (0.62 * type_size))
    for number, (tile, label) in enumerate(zip(tiles, labels, strict=True)):
        x, y = pitch * divmod(number, columns)[::-1]
        axes.imshow(tile, extent=(x, x + cells, y + rows, y))
        most = letters if number + 1 == count or labels[number + 1] else letters * columns
        words = literal(label, max(3, most))
        axes.text(x, y - 0.3 * type_size / cell, words, size=type_size * fig.em, va="bottom")
    bottom = pitch[1] * -(-count // columns) - caption / cell
    axes.set(xlim=(0, pitch[0] * (columns - 1) + cells), ylim=(bottom, -caption / cell))
    axes.set_axis_off()
