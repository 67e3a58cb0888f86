"""The two styles. Both are about 55 ems wide, so a layout that is measured in ems suits either."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
from cycler import cycler

from mark1.errors import check_known
from mark1.figures.palette import FAINT, GREY, INK, PAPER, SERIES
from mark1.figures.text import FAMILY

# Inches, dots an inch, and the size of type in points.
STYLES = {"slide": ((12.8, 7.2), 150, 17.0), "paper": ((6.5, 4.0), 300, 8.5)}


@contextmanager
def applied(style: str) -> Iterator[None]:
    """Matplotlib's defaults with a style over them. A user's own settings could flip a card or reverse a scale."""
    log = logging.getLogger("matplotlib.font_manager")

    def is_not_about_weight(record: logging.LogRecord) -> bool:
        """A font that supplies another script often has no bold, and its one weight will do."""
        return "font weight" not in str(record.msg)

    log.addFilter(is_not_about_weight)
    try:
        with matplotlib.rc_context():
            matplotlib.rcdefaults()
            matplotlib.rcParams.update(settings(style))
            yield
    finally:
        log.removeFilter(is_not_about_weight)


def settings(style: str) -> dict[Any, Any]:
    """Matplotlib's settings for a style."""
    check_known("style", style, STYLES)
    inches, dpi, em = STYLES[style]
    ticks = {"color": GREY, "labelcolor": INK, "labelsize": 0.85 * em, "major.size": 0.25 * em, "major.pad": 0.25 * em}
    ticks |= {"major.width": 0.06 * em, "minor.size": 0.13 * em, "minor.width": 0.04 * em}
    return {f"{axis}tick.{key}": value for axis in "xy" for key, value in ticks.items()} | {
        "figure.figsize": inches,
        "figure.dpi": dpi,
        "figure.facecolor": PAPER,
        "font.family": FAMILY,
        "font.size": em,
        "text.color": INK,
        "axes.facecolor": "none",
        "axes.edgecolor": GREY,
        "axes.labelcolor": INK,
        "axes.labelsize": 0.9 * em,
        "axes.labelpad": 0.3 * em,
        "axes.linewidth": 0.06 * em,
        "axes.titlesize": 0.9 * em,
        "axes.titlepad": 0.4 * em,
        "axes.titley": 1.0,  # saves measuring every label to place it
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.axisbelow": True,
        "axes.formatter.useoffset": False,
        "axes.prop_cycle": cycler(color=SERIES),
        "grid.color": FAINT,
        "grid.linewidth": 0.05 * em,
        "lines.linewidth": 0.15 * em,
        "lines.markersize": 0.5 * em,
        "lines.markeredgewidth": 0.07 * em,
        "patch.linewidth": 0.06 * em,
        "legend.frameon": False,
        "legend.fontsize": 0.8 * em,
        "legend.handlelength": 1.5,
        "legend.handletextpad": 0.5,
        "legend.columnspacing": 1.3,
        "image.interpolation": "nearest",
        "pdf.fonttype": 42,  # real text, which journals ask for
        "svg.hashsalt": "mark1",  # the same figure gives the same file
    }
