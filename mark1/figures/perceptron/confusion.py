"""What a test answered for each class."""

import numpy as np
from matplotlib.colors import PowerNorm

from mark1.analysis.outcome import Outcome
from mark1.analysis.step_words import CARDS
from mark1.errors import InputError
from mark1.figures.palette import AMOUNT, GREY, INK, PAPER
from mark1.figures.perceptron.choices import Step, evenly, step_number
from mark1.figures.styled_figure import StyledFigure
from mark1.figures.text import literal, shortened
from mark1.wording import counted, percent

NAMED = 30  # classes, past which not all are named and no counts are written


def draw(fig: StyledFigure, run: Outcome, *, step: Step = None) -> None:
    steps = run.record.summary["steps"]
    tests = [number for number, entry in enumerate(steps) if "accuracy" in entry]
    if not tests:
        raise InputError("this run has no test. Add a step `test: {}` to its scenario, and run it again.")
    number = tests[-1] if step is None else step_number(run, step)
    if number not in tests:
        raise InputError(f"step {number + 1} is not a test. The last test is step {tests[-1] + 1}.")
    test, names = steps[number], run.classes
    _, shown, answers, counts = (entries := run.record.arrays["confusion"])[entries[:, 0] == number].T
    table = np.zeros((len(names), len(names) + 2), int)
    table[shown, answers] = counts  # INVALID and UNDECIDED count from the end
    rows = np.unique(shown)
    table = table[rows]
    shares = 100 * table / table.sum(axis=1, keepdims=True)

    result = f"{percent(test['accuracy'])} right of {counted(test['trials'], 'showing')} of {CARDS[test['cards']]}"
    if "matched_accuracy" in test:
        result += f"; {percent(test['matched_accuracy'])} under the best relabelling"
    fig.heading(f"{run.title}: answers by class", f"Step {number + 1}, {run.setup.tasks[number].label}: {result}")
    size = 0.85 if len(names) <= 12 else 0.62
    longest = 0.6 * size * max(len(shortened(name, 16)) for name in names)
    slanted = (len(names) + 2) * max(longest + 0.4, 5.2 * size) > 42 and longest > 42 / min(len(names) + 2, NAMED)
    foot = 2.2 + (0.6 * max(longest, 7 * size) if slanted else 2.2 * size)
    (axes,) = fig.panels(left=2.4 + longest, right=5.5, bottom=foot)

    # The two answers that name no class are set apart, and are wide enough for their labels.
    wide = max(1, len(names) * size / 5)
    edges = np.append(np.arange(len(names) + 1), len(names) + wide * np.array([1, 2]))
    # The colours follow the square root of the share, so that rare mistakes can be seen.
    cells = axes.pcolormesh(edges, np.arange(len(rows) + 1), shares, cmap=AMOUNT, norm=PowerNorm(0.5, 0, 100))
    cells.set(edgecolor=PAPER, linewidth=0.06 * fig.em * (len(names) <= NAMED))
    axes.axvline(len(names), color=GREY, linewidth=0.06 * fig.em)
    middles = (edges[1:] + edges[:-1]) / 2
    across, down = evenly(np.arange(len(names)), NAMED), evenly(np.arange(len(rows)), NAMED)
    others = ["no such code" if slanted else "no such\ncode", "undecided"]
    axes.set_xticks([*middles[across], *middles[-2:]], [*(literal(names[n], 16) for n in across), *others])
    axes.set_yticks(down + 0.5, [literal(names[rows[n]], 16) for n in down])
    axes.tick_params(length=0, labelsize=size * fig.em)
    for label in axes.get_xticklabels() if slanted else ():
        label.set(rotation=35, ha="right", rotation_mode="anchor")
    axes.set(xlabel="answer", ylabel="card shown", ylim=(len(rows), 0))
    axes.spines[:].set_visible(False)
    digits = len(f"{table.max():,}")
    points = fig.em * min(1.2, 14 / len(rows), 55 / edges[-1] / digits)
    for row, column in np.argwhere(table) if len(names) <= NAMED else ():
        ink = PAPER if shares[row, column] > 35 else INK
        count = f"{table[row, column]:,}"
        axes.text(middles[column], row + 0.5, count, size=points, color=ink, ha="center", va="center_baseline")
    fig.scale_beside(axes, cells, "share of the class's cards (%)")
