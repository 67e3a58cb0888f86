"""A measure as a colour, over two swept keys."""

import math
import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm, Normalize

from mark1.errors import InputError
from mark1.figures.fitting import Note
from mark1.figures.labels import value_text
from mark1.figures.palette import AMOUNT, INK, PAPER
from mark1.figures.styled_figure import ROW, StyledFigure
from mark1.figures.text import literal
from mark1.studies.sweep.figures.data import Row, SweepData, centre, is_beyond_wait, is_median
from mark1.wording import amount, counted

MOST_COLUMNS, MOST_ROWS = 8, 8  # that have room for their numbers
SMALL_LETTER_EMS = 0.45  # the width of a digit of an interval
ENDS = {"low": "low end of its 95% interval", "high": "high end of its 95% interval"}


def draw(fig: StyledFigure, data: SweepData, measures: Sequence[str]) -> None:
    """The first key goes across and the second up, each with its values in the order given.

    An interval stands under its number. If the cells are too small for that, its two ends get a map each.
    """
    if len(data.keys) != 2 or len(measures) != 1:
        has = f"{counted(len(measures), 'measure')} and {counted(len(data.keys), 'key')}"
        raise InputError(f"a map shows one measure over two swept keys, and this would have {has}.")
    (measure,) = measures
    across, up = data.keys
    columns, rows, scale = data.values(across), data.values(up), data.scale(measure)
    cells = {(rows.index(row[up]), columns.index(row[across])): row for row in data.means_of(measure)}
    numbered = len(columns) <= MOST_COLUMNS and len(rows) <= MOST_ROWS
    letters = int(1.6 * fig.ems[0])  # across the figure
    row_ticks = _ticks(rows, 16, letters // 3)
    beside = 0.6 * max(len(line) for name in row_ticks[1] for line in name.split("\n")) + (4 if fig.narrow else 11)
    longest = max(len(_under(row, scale.factor).replace(" to ", "–")) for row in cells.values())
    in_cells = numbered and SMALL_LETTER_EMS * longest < 0.96 * (fig.ems[0] - beside) / len(columns)
    has_intervals = any(row["low"] not in (None, row["high"]) for row in cells.values())
    maps = {"": str(scale.label)} | (ENDS if has_intervals and not in_cells else {})
    grids = np.full((len(maps), len(rows), len(columns)), np.nan)
    for (y, x), row in cells.items():
        grids[:, y, x] = np.array([row[end] if end else centre(row) for end in maps], float) * scale.factor
    fig.about = data.about(measures)
    fig.heading(data.title, _subtitle(list(cells.values()), has_intervals, in_cells))

    fig.grows |= len(maps) > 1
    panels = fig.panels([max(1, (2.4 if in_cells else 1.4) * min(len(rows), MOST_ROWS) / ROW)] * len(maps))
    least, most = np.nanmin(grids), np.nanmax(grids)
    colours = LogNorm() if scale.factor < 1 and 0 < 30 * least < most else Normalize()
    colours.vmin, colours.vmax = least if least < most else min(0, least), most or 1
    for axes, (end, title), grid in zip(panels, maps.items(), grids, strict=True):
        picture = axes.imshow(grid, cmap=AMOUNT, norm=colours, origin="lower", aspect="auto")
        axes.set_title(literal(title, 90), loc="left")
        axes.set_xticks(*_ticks(columns, 8, max(10, int(0.8 * letters) // min(8, len(columns)))))
        axes.set_yticks(*row_ticks)
        axes.set_ylabel(literal(data.axis_label(up), 80))
        axes.spines[:].set_visible(False)
        for (y, x), row in cells.items() if numbered else ():
            if np.isfinite(value := grid[y, x]):
                number = f"{'> ' if is_beyond_wait(row) and not end else ''}{amount(value)}"
                under = _under(row, scale.factor) if in_cells else ""
                _write(axes, x, y, number, under, PAPER if colours(value) > 0.6 else INK)
    panels[-1].set_xlabel(literal(data.axis_label(across), 80))
    fig.scale_beside(panels, picture, "")


def _subtitle(rows: Sequence[Row], has_intervals: bool, in_cells: bool) -> str:
    seeds = max(row["count"] for row in rows)
    kind = "Medians" if is_median(rows[0]) else "Means"
    text = f"{kind} over {seeds:,} seeds" if seeds > 1 else "One run in each cell"
    if has_intervals:
        text += ", with 95% intervals"
    if any(map(is_beyond_wait, rows)):
        text += ". Under each > is how many runs outlasted the wait" if in_cells else ". Colours stop at the wait's end"
    return f"{text}."


def _ticks(values: Sequence[Any], most: int, letters: int) -> tuple[range, list[str]]:
    places = range(0, len(values), math.ceil(len(values) / most))
    names = (literal(value_text(values[place]), 200) for place in places)
    return places, [textwrap.fill(name, letters, max_lines=3, placeholder="…") for name in names]


def _under(row: Row, factor: float) -> str:
    """What stands under a cell's number."""
    if is_beyond_wait(row):
        return f"{row['outlasted']} of {row['count']}"
    if row["low"] is None or row["low"] == row["high"]:
        return ""
    return amount(row["low"] * factor) + (" or more" if row["high"] is None else f" to {amount(row['high'] * factor)}")


def _write(axes: Axes, x: int, y: int, number: str, under: str, colour: str) -> None:
    cell = (x - 0.48, x + 0.48)
    Note(axes, cell, y, number, "", color=colour, va="bottom" if under else "center", size="small")
    Note(axes, cell, y, under, under.replace(" to ", "–"), color=colour, va="top", size="x-small")
