"""The two styles. Both are about 55 ems wide, so a layout that is measured in ems suits either."""

from typing import Any

from cycler import cycler

from mark1.errors import check_known
from mark1.figures.palette import FAINT, GREY, INK, PAPER, SERIES
from mark1.figures.text import families

# Inches, dots an inch, and the size of type in points.
STYLES = {"slide": ((12.8, 7.2), 150, 17.0), "paper": ((6.5, 4.0), 300, 8.5)}


def settings(style: str) -> dict[str, Any]:
    """Matplotlib's settings for a style."""
    check_known("style", style, STYLES)
    inches, dpi, em = STYLES[style]
    ticks = {"color": GREY, "labelcolor": INK, "labelsize": 0.85 * em, "major.size": 0.25 * em, "major.pad": 0.25 * em}
    ticks |= {"major.width": 0.06 * em, "minor.size": 0.13 * em, "minor.width": 0.04 * em}
    return {f"{axis}tick.{key}": value for axis in "xy" for key, value in ticks.items()} | {
        "figure.figsize": inches,
        "figure.dpi": dpi,
        "figure.facecolor": PAPER,
        "figure.autolayout": False,
        "figure.constrained_layout.use": False,
        "font.family": families(),
        "font.size": em,
        "text.color": INK,
        "text.usetex": False,
        "text.parse_math": True,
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
        "savefig.dpi": "figure",
        "savefig.bbox": "standard",
        "pdf.fonttype": 42,  # real text, which journals ask for
        "svg.hashsalt": "mark1",  # the same figure gives the same file
    }
