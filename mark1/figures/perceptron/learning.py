"""The learning curve: accuracy, and the corrections that it took, against training trials."""

import numpy as np
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from mark1.arrays import Floats
from mark1.figures.palette import BLUE, FAINT
from mark1.figures.perceptron import accuracy
from mark1.figures.perceptron.clock import thinned
from mark1.figures.sheet import Sheet
from mark1.lab.hindsight import is_matched
from mark1.lab.outcome import Outcome
from mark1.lab.wording import CARDS, counted, percent

STRETCHES, SHORTEST = 40, 10  # in which the operator's own score is counted, and the fewest trials in one
OWN_SCORE = "#9CC7E4"


def draw(sheet: Sheet, run: Outcome) -> None:
    steps, places = run.record.summary["steps"], run.record.group("samples")
    teaches = np.array(["corrections" in step for step in steps] + [False])
    taught = np.cumsum([0, *(step["trials"] if "corrections" in step else 0 for step in steps)])
    total = int(taught[-1])
    along = taught[places["step"]] + places["trial"] * teaches[places["step"]]
    own_score = total >= 2 * SHORTEST and not is_matched(run.setup)

    sheet.heading(f"{run.title}: learning", _result(run, total))
    decks = accuracy.deck_key(run)
    sheet.key(
        [("on a fixed sample of test cards", decks[0][1])] * (len(decks) == 1)
        + decks * (len(decks) > 1)
        + [("on the cards as they were taught", Line2D([], [], color=OWN_SCORE))] * own_score
        + accuracy.test_key(run)
    )
    above, below = sheet.panels((3, 1), right=1.5)
    for axes in (above, below):
        axes.set_xlim(-0.012 * max(total, 1), 1.012 * max(total, 1))
        axes.yaxis.set_label_coords(-0.06, 0.5)
    above.set_xticks([])
    accuracy.scale(above, run, (0, 25, 50, 75, 100))
    samples = thinned(along / max(total, 1))
    accuracy.curves(above, run, along[samples], samples)
    accuracy.tests(above, run, taught[:-1])

    trials, right, corrected = _totals(run, teaches)
    if own_score:
        edges = np.unique(np.linspace(0, total, min(STRETCHES, total // SHORTEST) + 1).round())
        shares = np.diff(np.interp(edges, trials, right)) / np.diff(edges)
        above.stairs(shares, edges, baseline=None, color=OWN_SCORE, linewidth=0.13 * sheet.em, zorder=1.5)
    scale = 1000 if corrected[-1] >= 2000 else 1
    below.plot(trials, corrected / scale, color=BLUE)
    below.fill_between(trials, corrected / scale, color=FAINT, alpha=0.5, linewidth=0)
    below.set(xlabel="training trials", ylabel="pulses" + " (1,000s)" * (scale > 1))
    below.set_ylim(0, 1.08 * max(1, corrected[-1] / scale))
    below.yaxis.set_major_locator(MaxNLocator(3, integer=True))
    below.xaxis.set_major_locator(MaxNLocator(7, integer=True, steps=[1, 2, 5, 10]))
    below.xaxis.set_major_formatter("{x:,.0f}")


def _totals(run: Outcome, teaches: Floats) -> list[Floats]:
    """Trials, right answers and pulses so far, at up to a thousand places in the training."""
    columns = run.record.group("trials")
    rows = np.flatnonzero(teaches[columns["step"]])
    starts = np.arange(0, len(rows), -(-len(rows) // 1000) or 1)
    parts = (np.add.reduceat(columns[name][rows], starts, dtype=float) for name in ("count", "right", "corrected"))
    return [np.append(0, part.cumsum()) for part in parts]


def _result(run: Outcome, total: int) -> str:
    steps = run.record.summary["steps"]
    pulses = sum(step.get("corrections", 0) for step in steps)
    words = f"{counted(pulses, 'pulse')} of the button in {counted(total, 'trial')}" if total else "No training"
    if not (tests := [step for step in steps if "accuracy" in step]):
        return words
    if "matched_accuracy" in tests[-1]:
        return f"{words}; the last test, under the best relabelling: {percent(tests[-1]['matched_accuracy'])}"
    return f"{words}; the last test: {percent(tests[-1]['accuracy'])} right on {CARDS[tests[-1]['cards']]}"
