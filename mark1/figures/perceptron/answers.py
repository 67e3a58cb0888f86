"""Figures of a test's answers: how many of each kind for each class, and the cards that were misread."""

import numpy as np
from matplotlib.colors import PowerNorm
from matplotlib.patches import Patch

from mark1.analysis.outcome import Outcome
from mark1.arrays import Ints, Light
from mark1.errors import InputError
from mark1.figures.palette import AMOUNT, GREY, INK, PAPER
from mark1.figures.perceptron import retina
from mark1.figures.perceptron.options import Step, evenly, sample_after, step_number
from mark1.figures.style import SMALLEST
from mark1.figures.styled_figure import StyledFigure
from mark1.figures.text import literal
from mark1.machine.response import INVALID, UNDECIDED
from mark1.simulation.batch import BLOCK
from mark1.wording import isolated

NAMED = 30  # classes, past which not all are named and no counts are written
MOST_MISTAKES = 40
ANSWERS = {UNDECIDED: "?", INVALID: "none"}


def mistakes(fig: StyledFigure, run: Outcome, *, step: Step = None) -> None:
    number = _test_number(run, step)
    test, trials = run.steps[number], run.record.group("trials")
    if test.matched_accuracy is not None:
        raise InputError("this machine had no teacher, so no answer is a mistake. Draw the figure `confusion`.")
    wrong = np.flatnonzero((trials["step"] == number) & (trials["count"] == 1) & (trials["right"] == 0))
    if run.setup.trial_tasks[number].deck.finite:  # a card that is shown again looks the same
        wrong = wrong[np.unique(trials["card"][wrong], return_index=True)[1]]
    by_class = wrong[np.lexsort((trials["answer"][wrong], trials["class"][wrong]))]
    rows = evenly(by_class, MOST_MISTAKES)
    which = f"{len(rows)} of the {len(wrong):,} misread cards" if len(rows) < len(wrong) else "misread cards"
    fig.heading(f"{run.title}: {which}", _about(run, number))
    if not len(rows):
        words = "No card was misread." if test.accuracy == 1 else "So long a run keeps only its later trials' totals."
        fig.text(0.5, 0.45, words, ha="center", color=GREY)
        return

    light = shown_light(run, number, rows)
    lit = run.setup.look(run.instant(sample_after(run, number + 1)), light).lit
    names = dict(enumerate(run.classes)) | ANSWERS
    pairs = zip(trials["class"][rows].tolist(), trials["answer"][rows].tolist(), strict=True)
    gap = " " if max(map(len, run.classes)) <= 2 else "\n"
    labels = [f"{isolated(names[shown])}{gap}→ {isolated(names[answer])}" for shown, answer in pairs]
    pictures = run.setup.trial_tasks[number].deck.names[trials["card"][rows]]
    files = [name.rpartition("/")[2] for name in pictures]
    labelled = "class → answer, ? if undecided" + ", none if no such code" * (INVALID in trials["answer"][rows])
    fig.key({"photocell on": Patch(color=retina.LIT), labelled: Patch(visible=False)})
    (axes,) = fig.panels()
    retina.tile(fig, axes, retina.colours(light.reshape(lit.shape), lit), labels, names=files)


def shown_light(run: Outcome, step: int, rows: Ints) -> Light:
    """The light of some of a step's trials, placed again by the same random draws. `rows` are those of the record."""
    trials, deck = run.record.group("trials"), run.setup.trial_tasks[step].deck
    light = np.empty((len(rows), run.setup.scenario.machine.retina.cells), np.uint8)
    blocks, slots = np.divmod(trials["trial"][rows], BLOCK)
    for block in np.unique(blocks).tolist():
        own = blocks == block
        first = int((rows - slots)[own][0])
        cards = trials["card"][first : rows[own].max() + 1].astype(np.intp)
        light[own] = deck.light(cards, run.setup.apparatus.address(step), block)[slots[own]]
    return light


def _test_number(run: Outcome, step: Step) -> int:
    """The test that was asked for, or the last."""
    tests = run.tests
    if not tests:
        raise InputError("this run has no test. Add a step `test: {}` to its scenario, and run it again.")
    number = tests[-1] if step is None else step_number(run, step)
    if number not in tests:
        raise InputError(f"step {number + 1} is not a test. The last test is step {tests[-1] + 1}.")
    return number


def _about(run: Outcome, number: int) -> str:
    return f"Step {number + 1}, {isolated(run.setup.tasks[number].label)}: {run.steps[number].score()}"


def confusion(fig: StyledFigure, run: Outcome, *, step: Step = None) -> None:
    number, names = _test_number(run, step), run.classes
    _, shown, answers, counts = (entries := run.record.arrays["confusion"])[entries[:, 0] == number].T
    table = np.zeros((len(names), len(names) + 2), int)
    table[shown, answers] = counts  # INVALID and UNDECIDED count from the end
    rows = np.unique(shown)
    table = table[rows]
    shares = 100 * table / table.sum(axis=1, keepdims=True)

    fig.heading(f"{run.title}: answers by class", _about(run, number))
    size = 0.85 if len(names) <= 12 else 0.62
    (axes,) = fig.panels()
    fig.least_height = max(fig.least_height, 1.1 * min(len(rows), NAMED))

    # The two answers that name no class are set apart, and are wider if their labels can then be level.
    wide = max(1, len(names) * size / (20 if fig.narrow else 5))
    edges = np.append(np.arange(len(names) + 1), len(names) + wide * np.array([1, 2]))
    # The colours follow the square root of the share, so that rare mistakes can be seen.
    cells = axes.pcolormesh(edges, np.arange(len(rows) + 1), shares, cmap=AMOUNT, norm=PowerNorm(0.5, 0, 100))
    cells.set(edgecolor=PAPER, linewidth=0.06 * fig.em * (len(names) <= NAMED))
    axes.axvline(len(names), color=GREY, linewidth=0.06 * fig.em)
    middles = (edges[1:] + edges[:-1]) / 2
    across, down = evenly(np.arange(len(names)), NAMED), evenly(np.arange(len(rows)), NAMED)
    others = ["no such code", "undecided"]
    axes.set_xticks([*middles[across], *middles[-2:]], [*(literal(names[n], 16) for n in across), *others])
    axes.set_yticks(down + 0.5, [literal(names[rows[n]], 16) for n in down])
    axes.tick_params(length=0, labelsize=size * fig.em)
    axes.set(xlabel="cards that got each answer", ylabel="card shown", ylim=(len(rows), 0))
    axes.spines[:].set_visible(False)
    fig.scale_beside(axes, cells, "colour: share of the class (%)")
    (width, height), digits = fig.room(axes), len(f"{table.max():,}")
    points = fig.em * min(0.9 if fig.narrow else 1.2, 0.85 * height / len(rows), 1.4 * width / edges[-1] / digits)
    for row, column in np.argwhere(table) if len(names) <= NAMED and points >= SMALLEST else ():
        ink = PAPER if shares[row, column] > 35 else INK
        count = f"{table[row, column]:,}"
        axes.text(middles[column], row + 0.5, count, size=points, color=ink, ha="center", va="center_baseline")
