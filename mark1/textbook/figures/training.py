"""How training went: the neuron's weights and mistakes, the network's loss, and its successes by width."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator, MaxNLocator

from mark1.figures.palette import BLUE, FAINT, GREY, INK, colour, dashes
from mark1.figures.styled_figure import StyledFigure
from mark1.textbook.figures import report_text
from mark1.textbook.figures.fit import widths_of
from mark1.textbook.network_outcome import NetworkOutcome
from mark1.textbook.neuron_outcome import NeuronOutcome

NAMED, DRAWN = 6, 100  # weights: those that end largest get a colour, and the next ones are grey
POINTS = 2000  # along a line
MARKED = 40  # points, up to which each gets a dot


def weights(fig: StyledFigure, run: NeuronOutcome) -> None:
    summary, names = run.record.summary, run.examples.columns
    later = run.passes["updates"] >= len(run.weights)  # past the updates that are kept one by one
    at = np.r_[np.arange(len(run.weights)), run.passes["updates"][later]]
    values = np.vstack([run.weights, run.record.arrays["passes/weights"][1:][later]])
    kept = np.unique(np.searchsorted(at, np.linspace(0, at[-1], POINTS)))
    at, values = at[kept], values[kept]
    largest = np.argsort(-np.abs(values[-1, :-1]), kind="stable")
    named = sorted(largest[:NAMED])
    others = largest[NAMED:DRAWN]
    sampled = f"; drawn at {len(at):,} of them" if len(at) <= summary["updates"] else ""
    fig.heading(summary["title"], report_text.ending(summary) + sampled)
    lines = {n: (f"weight of {names[n]}", colour(place)) for place, n in enumerate(named)}
    lines |= {len(names): ("bias", INK)} if run.record.scenario.neuron.bias else {}
    (axes,) = fig.panels()
    axes.axhline(0, color=GREY, lw=0.05 * fig.em)
    for place, (n, (label, shade)) in enumerate(lines.items()):
        few = len(at) <= MARKED  # then lines often coincide, so each is thinner than the last
        width = fig.em * (max(0.1, 0.26 - 0.07 * place) if few else 0.11)
        axes.plot(at, values[:, n], color=shade, lw=width, marker="o" if few else "", ms=2.4 * width, label=label)
    for line in axes.plot(at, values[:, others], color=GREY, alpha=0.4, lw=0.05 * fig.em, zorder=1):
        line.set_label(f"the next {len(others)} in size")
    if run.cycle:
        axes.axvspan(run.cycle[0], summary["updates"], color=FAINT, alpha=0.6, lw=0, zorder=0, label="the cycle")
    fig.key_of(axes)
    _counted(axes, "Updates")
    axes.set_ylabel("Weight")


def mistakes(fig: StyledFigure, *runs: NeuronOutcome) -> None:
    _head(fig, runs)
    (axes,) = fig.panels()
    for n, run in enumerate(runs):
        few = len(run.passes["pass"]) <= MARKED  # a line through many would be a solid block
        line, size = (dashes(n), 0.5 * fig.em) if few else ("none", 0.2 * fig.em)
        axes.plot(run.passes["pass"], run.passes["mistakes"], "o", color=colour(n), ls=line, ms=size, clip_on=False)
    _counted(axes, "Pass")
    axes.set(ylabel="Mistakes in the pass", ylim=(0, 1.08 * max(1, *(run.passes["mistakes"].max() for run in runs))))
    axes.yaxis.set_major_locator(MaxNLocator(6, integer=True))


def loss(fig: StyledFigure, *runs: NetworkOutcome) -> None:
    _head(fig, runs)
    (axes,) = fig.panels()
    for n, run in enumerate(runs):
        axes.plot(*loss_curve(run), color=colour(n), linestyle=dashes(n), marker="o", markevery=[-1])
    if goal := runs[0].record.summary["goal"]:
        axes.axhline(goal, color=GREY, linestyle=":", lw=0.08 * fig.em)
        axes.text(0.01, goal, "goal", transform=axes.get_yaxis_transform(), color=GREY, va="bottom")
    _counted(axes, "Passes made")
    crossed = runs[0].network.output in ("sigmoid", "softmax")
    positive = all(loss_curve(run)[1].min() > 0 for run in runs)
    axes.set(
        ylabel="Loss (cross-entropy)" if crossed else "Loss (squared error)", yscale="log" if positive else "linear"
    )
    if positive:  # in plain figures, since an exponent would be too small to read
        low, high = axes.get_ylim()
        axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 300 * low else (1,)))
        axes.yaxis.set_major_formatter("{x:.4g}")
        axes.tick_params(which="minor", labelleft=False)


def loss_curve(run: NetworkOutcome) -> tuple[np.ndarray, np.ndarray]:
    """The loss that each pass met, and then that of the finished network."""
    losses = np.append(run.passes["loss"], run.record.summary["loss"])
    return np.arange(len(losses)), losses


def widths(fig: StyledFigure, run: NetworkOutcome) -> None:
    tried = widths_of(run)
    starts, learned = len(tried[0].seeds), [int((networks.scores == 1).sum()) for networks in tried]
    fig.heading(run.record.summary["title"], f"Of {starts:,} random starts, those that end with every example right")
    (axes,) = fig.panels()
    bars = axes.bar(range(len(tried)), learned, 0.6, color=BLUE, tick_label=[str(each.width) for each in tried])
    axes.bar_label(bars, padding=0.2 * fig.em)
    axes.set(xlabel="Hidden units", ylabel="Starts that succeed", ylim=(0, starts))
    axes.locator_params("y", integer=True)


def _head(fig: StyledFigure, runs: Sequence[NeuronOutcome | NetworkOutcome]) -> None:
    summaries = [run.record.summary for run in runs]
    titles = dict.fromkeys(summary["title"] for summary in summaries)
    fig.heading("; ".join(titles), report_text.ending(summaries[0]) if len(runs) == 1 else f"{len(runs)} runs")
    if len(runs) > 1:
        labels = [f"{n}: {run.record.name}, seed {run.record.summary['seed']}" for n, run in enumerate(runs[:14], 1)]
        fig.key([(label, Line2D([], [], color=colour(n), linestyle=dashes(n))) for n, label in enumerate(labels)])


def _counted(axes: Axes, label: str) -> None:
    axes.set_xlabel(label)
    axes.xaxis.set_major_locator(MaxNLocator(8, integer=True, min_n_ticks=1, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.grid(axis="y")
