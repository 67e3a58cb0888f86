"""The convergence theorem, measured: updates against the bound, by margin and by dimension."""

import numpy as np
from matplotlib.lines import Line2D

from mark1.figures.palette import INK, colour
from mark1.figures.styled_figure import StyledFigure
from mark1.textbook.neuron_outcome import NeuronOutcome

PANELS = (
    ("margin", "dimensions", "Best margin γ", "Inputs"),
    ("dimensions", "margin", "Inputs", "Margin γ"),
)


def draw(fig: StyledFigure, run: NeuronOutcome) -> None:
    table = {key: np.array(column) for key, column in run.bounds.items()}
    fig.heading(
        "The bound follows the margin, not the dimension",
        f"Each dot is the most updates on any of {run.record.scenario.compare.seeds} generated sets "
        "of 200 points in the unit ball",
    )
    fig.key(
        {"the bound (R/γ)²": Line2D([], [], color=INK, ls="--"), "updates made": Line2D([], [], color=INK, marker="o")}
    )
    panels = fig.grid(2, 2, least_width=20, height=10)
    for axes, (across, apart, label, naming) in zip(panels, PANELS, strict=True):
        values = np.unique(table[across])
        for n, fixed in enumerate(np.unique(table[apart])):
            cells = [(table[apart] == fixed) & (table[across] == value) for value in values]
            updates, bounds = ([table[key][cell].max() for cell in cells] for key in ("updates", "bound"))
            axes.plot(values, updates, color=colour(n), marker="o", lw=0.1 * fig.em, label=f"{fixed:g}")
            shade = INK if across == "margin" else colour(n)  # there, one line serves every dimension
            axes.plot(values, bounds, "--", color=shade, lw=0.1 * fig.em, marker="_" if len(values) == 1 else "")
        axes.set(xscale="log", yscale="log", xlabel=label, ylim=(0.8, 1.6 * table["bound"].max()))
        axes.set_xticks(values, [f"{value:g}" for value in values])
        axes.yaxis.set_major_formatter("{x:,.0f}")
        axes.minorticks_off()
        axes.set_ylabel("Updates")
        fig.key_above(axes, naming)
