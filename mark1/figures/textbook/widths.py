"""How often a random start succeeds, by the number of hidden units."""

from mark1.figures.palette import BLUE
from mark1.figures.styled_figure import StyledFigure
from mark1.figures.textbook.fit import widths_of
from mark1.textbook.network_outcome import NetworkOutcome


def draw(fig: StyledFigure, run: NetworkOutcome) -> None:
    tried = widths_of(run)
    starts, learned = len(tried[0].seeds), [int((rivals.scores == 1).sum()) for rivals in tried]
    fig.heading(run.record.summary["title"], f"Of {starts:,} random starts, those that end with every example right")
    (axes,) = fig.panels(left=8, right=6, top=1.5)
    bars = axes.bar(range(len(tried)), learned, 0.6, color=BLUE, tick_label=[str(each.width) for each in tried])
    axes.bar_label(bars, padding=0.2 * fig.em)
    axes.set(xlabel="Hidden units", ylabel="Starts that succeed", ylim=(0, starts))
    axes.locator_params("y", integer=True)
