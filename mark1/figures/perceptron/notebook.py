"""The pictures, as PNG, by which a simulator and a reading show themselves in a notebook."""

import numpy as np
from matplotlib.colors import ListedColormap

from mark1.figures.palette import FAINT, GREY
from mark1.figures.perceptron import retina
from mark1.figures.perceptron.panel import Panel
from mark1.figures.styled_figure import StyledFigure, new_figure
from mark1.machine.reading import Reading
from mark1.simulation.events import Instant, answer_name
from mark1.simulation.setup import PerceptronSetup
from mark1.wording import amount, counted, isolated

DPI = 64
MOST_SUMS = 12


def machine_png(setup: PerceptronSetup, now: Instant, trials: int) -> bytes:
    """The card that is up, the dials and the lamps, after so many trials."""
    with new_figure() as fig:
        fig.set_dpi(DPI)
        Panel(fig, setup, float(abs(now.weights).max()) or 1, "The machine now").show(
            now, f"{counted(trials, 'trial')} so far"
        )
        for artist in fig.findobj(lambda artist: artist.get_animated()):
            artist.set_animated(False)
    return fig.png()


def reading_png(reading: Reading) -> bytes:
    """One card, the A-units that it fires, and the sums."""
    with new_figure() as fig:
        fig.set_dpi(DPI)
        _draw_reading(fig, reading)
    return fig.png()


def _draw_reading(fig: StyledFigure, reading: Reading) -> None:
    fig.set_figheight(5)
    answer = answer_name(int(reading.class_number), reading.r_units.classes)
    fig.heading(f"The answer: {isolated(answer)}", f"The lamps read {reading.lamps}")
    cells, units, sums = fig.panels((1,), (1, 1, 1))
    cells.imshow(retina.colours(np.zeros(reading.lit.shape, np.uint8), reading.lit))
    cells.set_title(f"{reading.lit.sum():,} of {counted(reading.lit.size, 'photocell')} on")

    side = int(np.ceil(np.sqrt(len(reading.firing))))
    grid = np.full(-(-len(reading.firing) // side) * side, np.nan)
    grid[: len(reading.firing)] = reading.firing
    units.imshow(grid.reshape(-1, side), cmap=ListedColormap([FAINT, retina.LIT]), vmin=0, vmax=1)
    units.set_title(f"{reading.firing.sum():,} of {counted(len(reading.firing), 'A-unit')} firing")
    for axes in (cells, units):
        axes.set_axis_off()

    shown = np.sort(np.argsort(-reading.sums, kind="stable")[:MOST_SUMS])
    colours = [(FAINT, retina.LIT, retina.DARK)[int(sign)] for sign in reading.signs[shown]]
    bars = sums.barh(range(len(shown)), reading.sums[shown], 0.6, color=colours)
    sums.bar_label(bars, [amount(total, signed=True) for total in reading.sums[shown]], padding=4, size="small")
    sums.axvline(0, color=GREY, linewidth=0.06 * fig.em)
    reach, spare = 1.7 * float(abs(reading.sums).max()) or 1, max(0, 4 - len(shown)) / 2
    sums.set(xlim=(-reach, reach), ylim=(len(shown) - 0.5 + spare, -0.5 - spare), xticks=[])
    sums.set_yticks(range(len(shown)), [f"R{unit}" for unit in shown])
    sums.spines[:].set_visible(False)
    sums.set_title("The R-units' sums" if len(shown) == len(reading.sums) else f"The {len(shown)} largest sums")
