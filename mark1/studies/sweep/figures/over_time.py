"""Accuracy against time: a mean and a band for each combination of a sweep."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, NullLocator

from mark1.errors import InputError
from mark1.figures.palette import colour, dashes
from mark1.figures.perceptron.time_axis import DECADES
from mark1.figures.style import guide_look
from mark1.figures.styled_figure import StyledFigure
from mark1.figures.text import literal
from mark1.studies.sweep.figures.data import NAMED, Band, SweepData, check_panels, time_unit
from mark1.wording import SECONDS, span

IN_GREY = ("-", (0, (5, 1)), (0, (1, 1)), (0, (4, 1, 1, 1)), (0, (2, 1)))


def draw(fig: StyledFigure, data: SweepData, bands: Sequence[Band], log_time: bool | None) -> None:
    """Each scenario, or else each value of the first key, gets a colour. Each combination of the others gets a panel.

    Curves that rise and fall again and again would hide each other, so with one key each gets its own panel.
    """
    if not bands:
        raise InputError("this sweep has no accuracy over time. That takes a Mark I with test cards.")
    keys = sorted(data.keys, key=lambda key: key not in NAMED)
    apart = len(keys) == 1 and sum(map(_rises_and_falls, bands)) > 1
    coloured, _ = data.lines_and_panels([] if apart else keys[:1])
    panelled = [key for key in keys if key not in coloured]
    lines = list(dict.fromkeys(data.caption(band.cells, coloured) for band in bands))
    titles = list(dict.fromkeys(data.caption(band.cells, panelled) for band in bands))
    check_panels(len(titles))
    shown = {(data.caption(band.cells, panelled), data.caption(band.cells, coloured)): band for band in bands}
    seeds = max(band.seeds for band in bands)
    what = f"Mean accuracy{data.on_deck} over {seeds:,} seeds, with 95% intervals."
    if seeds == 1:
        what = f"The accuracy{data.on_deck} of single runs."
    if data.means_of("matched_accuracy"):
        what += " Spontaneous learning is scored under the best relabelling."
    fig.about = "Accuracy over time, on a fixed sample of test cards"
    fig.heading(data.title, what)
    legend = [(line, Line2D([], [], **_look(n, fig))) for n, line in enumerate(lines) if line]
    if data.good_enough:
        legend.append(("good enough", Line2D([], [], **guide_look())))
    fig.key(legend, letters=120)
    for words in data.order(coloured, panelled):
        fig.remark(words)

    across = 1 if len(titles) == 1 or (fig.narrow and len(titles) == 3) else 2 if len(titles) in (2, 4) else 3
    panels = fig.grid(len(titles), 4 if len(titles) > 9 else across, least_width=12, height=6)
    rows, across = panels[0].get_gridspec().get_geometry()  # type: ignore[union-attr]
    logarithmic = _changes_early(bands) if log_time is None else log_time
    since_trained = all(band.times[0] > 0 for band in bands)
    first, longest = np.max([band.times[[1, -1]] - band.times[0] * since_trained for band in bands], axis=0)
    for (title, line), band in shown.items():
        _draw_band(panels[titles.index(title)], band, _look(lines.index(line), fig), since_trained)
    lowest = min(float(band.low.min()) for band in shown.values())
    for axes, title in zip(panels, titles, strict=True):
        axes.set_title(literal(title, 120), loc="left", size="small")
        axes.set_ylim(min(100 * lowest, 85) - 2, 102)
        axes.grid(axis="y")
        if data.good_enough:
            axes.axhline(100 * data.good_enough, **guide_look())
        unit = _time_axis(axes, first, longest, logarithmic, 9 // across + 1)
        leftmost, lowest_panel = fig.edges(axes, panels)
        axes.tick_params(labelleft=leftmost, labelbottom=lowest_panel)
        if lowest_panel:
            axes.set_xlabel(f"{'time since first trained' if since_trained else 'machine time'} ({unit})")
        if leftmost:
            axes.set_ylabel("accuracy (%)" if rows < 3 else "right (%)")


def _draw_band(axes: Axes, band: Band, look: dict[str, Any], from_own_start: bool) -> None:
    times = band.times - band.times[0] * from_own_start
    width = rcParams["lines.linewidth"] * (0.4 if _rises_and_falls(band) else 1)
    axes.fill_between(times, 100 * band.low, 100 * band.high, color=look["color"], alpha=0.2, lw=0)
    axes.plot(times, 100 * band.mean, **look, lw=width)


def _look(line: int, fig: StyledFigure) -> dict[str, Any]:
    """A journal's column may be printed in grey, so there the lines differ in their dashes too."""
    return {"color": colour(line), "ls": IN_GREY[line % len(IN_GREY)] if fig.narrow else dashes(line)}


def _time_axis(axes: Axes, first: float, longest: float, logarithmic: bool, most_ticks: int) -> str:
    """Set an axis whose data stay in seconds, and give the words for its unit. `first` is the first time after 0."""
    if logarithmic:
        axes.set_xscale("log", nonpositive="clip")
        axes.set_xlim(start := min(max(longest / 1e5, first), longest / 10), longest)
        ticks = [time for time in DECADES if start <= time <= longest]
        ticks = ticks[:: -(-len(ticks) // most_ticks) or 1]
        axes.set_xticks(ticks, [span(time) for time in ticks])
        axes.xaxis.set_minor_locator(NullLocator())
        return "log scale"
    unit = time_unit(longest)
    counts = MaxNLocator(most_ticks, steps=[1, 2, 5, 10]).tick_values(0, longest / SECONDS[unit])
    axes.set_xticks([count * SECONDS[unit] for count in counts], [f"{count:,g}" for count in counts])
    axes.set_xlim(0, longest)
    return unit


def _rises_and_falls(band: Band) -> bool:
    """Whether the curve goes over its range several times."""
    return bool(abs(np.diff(band.mean)).sum() > 5 * np.ptp(band.mean) + 0.1)


def _changes_early(bands: Sequence[Band]) -> bool:
    """Whether most curves make a third of their change in the first twentieth of their time."""
    early = []
    for band in bands:
        if np.ptp(band.mean) > 0.02 and not _rises_and_falls(band):
            soon = np.interp(0.95 * band.times[0] + 0.05 * band.times[-1], band.times, band.mean)
            early.append(abs(soon - band.mean[0]) > np.ptp(band.mean) / 3)
    return sum(early) > len(early) / 2
