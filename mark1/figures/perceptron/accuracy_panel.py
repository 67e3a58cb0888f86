"""What every panel of accuracy has: a scale in per cent, the chance line, each deck's curve, and the tests."""

from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.axes import Axes

from mark1.analysis.accuracy import is_matched
from mark1.analysis.outcome import Outcome
from mark1.arrays import Array, Ints
from mark1.figures.palette import DASHES, GREEN, GREY, INK, ORANGE, PAPER, PINK, RED, SKY
from mark1.figures.style import guide_look
from mark1.wording import SMALL_COUNT, counted, interval, isolated, percent, span

DECK_COLOURS = (INK, GREEN, ORANGE, SKY, PINK)  # blue and vermilion are for weights
MOST_DECKS, MOST_TESTS = 10, 150


def deck_look(number: int) -> dict[str, Any]:
    round_, place = divmod(number, len(DECK_COLOURS))
    return {"color": DECK_COLOURS[place], "linestyle": DASHES[round_ % len(DASHES)]}


def _is_uncertain(count: int, sampled: bool) -> bool:
    return sampled and count < SMALL_COUNT


def scale(axes: Axes, run: Outcome | None, ticks: tuple[int, ...] = (0, 50, 100), chance_in_key: bool = False) -> None:
    """Give a panel its scale of accuracy. With a run, draw the score of an even guess among its classes too."""
    axes.set_ylim(-0.04, 1.06)
    axes.set_yticks([tick / 100 for tick in ticks], [str(tick) for tick in ticks])
    axes.grid(axis="y")
    axes.set_ylabel("matched (%)" if run and is_matched(run.setup) else "right (%)")
    if run and (count := len(run.classes)) > 1:
        line = axes.axhline(1 / count, **guide_look())
        if chance_in_key:
            line.set_label("chance")
        else:
            look: dict[str, Any] = {"size": "xx-small", "color": GREY, "va": "center" if count < 5 else "bottom"}
            axes.annotate(f"chance,\n1 in {count}", (1, 0), (0.5, 0), line, "offset fontsize", **look)


def curves(axes: Axes, run: Outcome, along: Array, samples: Ints) -> None:
    """Each deck's accuracy at some samples, which stand at `along` on the axis."""
    if not (names := run.used_decks[:MOST_DECKS]):
        return
    scores = run.accuracy_at(samples)
    for number, name in enumerate(names):
        look, count, sampled = deck_look(number), run.accuracy_cards[name], run.is_sampled(name)
        label = f"{'main deck' if name == 'cards' else isolated(name)} ({count:,} cards)"
        axes.plot(along, scores[name], label=label if names[1:] else f"accuracy on {run.cards_scored(name)}", **look)
        if _is_uncertain(count, sampled):
            interval_band(axes, along, scores[name], count, look["color"])


def interval_band(axes: Axes, along: Array, scores: Array, count: int, colour: str) -> None:
    low, high = np.array([interval(score, count) for score in scores]).T
    axes.fill_between(along, low, high, color=colour, alpha=0.15, linewidth=0, label="95% interval")


def tests(axes: Axes, run: Outcome, along: Array) -> None:
    """A dot for each test, in its deck's colour, unless there are too many. `along` places each step on the axis."""
    low, high = axes.get_xlim()
    steps, seen = run.steps, [test for test in run.tests if low <= along[test] <= high]
    if not 0 < len(seen) <= MOST_TESTS:
        return
    counts = [steps[test].different_cards for test in seen]
    label = f"a test of {f'{min(counts):,} to ' if min(counts) < max(counts) else ''}{counted(max(counts), 'card')}"
    size = rcParams["lines.markersize"] / (2 if len(seen) > 40 else 1)
    dot: dict[str, Any] = {"ms": size, "mew": size / 4.5, "mfc": PAPER, "clip_on": False, "zorder": 4, "label": label}
    for number, name in enumerate(run.used_decks[:MOST_DECKS]):
        colour = deck_look(number)["color"]
        if own := [test for test in seen if steps[test].deck == run.decks[name]]:
            axes.plot(along[own], [steps[test].best_accuracy for test in own], "o", color=colour, **dot)
        for test in own:
            if _is_uncertain(count := steps[test].different_cards, steps[test].sampled):
                ends = interval(steps[test].best_accuracy, count)
                axes.vlines(along[test], *ends, color=colour, linewidth=0.5 * rcParams["lines.linewidth"])


def forgetting(axes: Axes, run: Outcome) -> None:
    """If some wait changed the accuracy: the level that is good enough, and where each wait first falls below it."""
    if not any(step.lasted_s or step.accuracy_before != step.accuracy_after for step in run.steps):
        return
    level, width = run.record.scenario.probe.good_enough, 0.7 * rcParams["lines.linewidth"]
    axes.axhline(level, color=RED, linestyle=":", linewidth=width, label=f"good enough: {percent(level)}")
    if falls := {number: step.lasted_s for number, step in enumerate(run.steps) if step.lasted_s}:
        times = " to ".join(dict.fromkeys([span(min(falls.values())), span(max(falls.values()))]))
        where = run.setup.step_name(*falls) if len(falls) == 1 else f"{len(falls):,} of the waits"
        label = f"fell below {percent(level)}, {times} into {where}"
        times_s = [run.steps[number].start_s + lasted for number, lasted in falls.items()]
        axes.plot(times_s, [level] * len(falls), "v", color=RED, zorder=5, label=label)
