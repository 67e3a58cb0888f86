"""What every panel of accuracy has: a scale in per cent, the chance line, each deck's curve, and the tests."""

from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from mark1.analysis.accuracy import is_matched
from mark1.analysis.outcome import Outcome
from mark1.analysis.step_words import CARDS
from mark1.arrays import Array, Ints
from mark1.figures.palette import DASHES, GREEN, GREY, INK, ORANGE, PAPER, PINK, SKY
from mark1.figures.styled_figure import label_side

Key = list[tuple[str, Artist]]
DECK_COLOURS = (INK, GREEN, ORANGE, SKY, PINK)  # blue and red are for weights
MOST_DECKS, MOST_TESTS = 10, 150


def deck_look(number: int) -> dict[str, Any]:
    round_, place = divmod(number, len(DECK_COLOURS))
    return {"color": DECK_COLOURS[place], "linestyle": DASHES[round_ % len(DASHES)]}


def deck_key(run: Outcome) -> Key:
    names = list(run.decks)[:MOST_DECKS]
    labels = ["main deck" if name == "cards" else name for name in names]
    if len(names) == 1:
        labels = [f"accuracy on {CARDS[run.setup.test_decks[run.decks[names[0]]].kind]}"]
    return [(label, Line2D([], [], **deck_look(number))) for number, label in enumerate(labels)]


def scale(axes: Axes, run: Outcome | None, ticks: tuple[int, ...] = (0, 50, 100)) -> None:
    """With a run, the chance line too: what guessing evenly among its classes would score."""
    axes.set_ylim(-0.04, 1.06)
    axes.set_yticks([tick / 100 for tick in ticks], [str(tick) for tick in ticks])
    axes.grid(axis="y")
    label_side(axes, "matched (%)" if run and is_matched(run.setup) else "right (%)")
    if run and (count := len(run.classes)) > 1:
        axes.axhline(1 / count, color=GREY, linestyle=(0, (4, 3)), linewidth=0.5 * rcParams["lines.linewidth"])
        words: dict[str, Any] = {
            "size": "x-small",
            "color": GREY,
            "ha": "right",
            "va": "top" if count < 3 else "bottom",
        }
        axes.text(
            0.997,
            1 / count + (-0.04 if count < 3 else 0.01),
            f"chance, 1 in {count}",
            transform=axes.get_yaxis_transform(),
            **words,
        )


def curves(axes: Axes, run: Outcome, along: Array, samples: Ints) -> None:
    """Each deck's accuracy at some samples, which stand at `along` on the axis."""
    for number, scores in enumerate(list(run.accuracy_at(samples).values())[:MOST_DECKS]):
        axes.plot(along, scores, **deck_look(number))


def tests(axes: Axes, run: Outcome, along: Array) -> None:
    """A dot for each test, in its deck's colour, unless there are too many. `along` places each step on the axis."""
    decks = list(run.setup.test_decks)
    low, high = axes.get_xlim()
    found = [
        (place, step.get("matched_accuracy", step["accuracy"]), decks.index(step["deck"]) if step["deck"] else 0)
        for place, step in zip(along.tolist(), run.record.summary["steps"], strict=True)
        if "accuracy" in step and low <= place <= high
    ]
    for deck in {number for *_, number in found if number < MOST_DECKS and len(found) <= MOST_TESTS}:
        places, scores, _ = np.array([each for each in found if each[2] == deck]).T
        axes.add_line(test_dots(deck, len(found) > 40)).set_data(places, scores)


def test_dots(deck: int = 0, small: bool = False) -> Line2D:
    dots = Line2D([], [], marker="o", linestyle="", color=deck_look(deck)["color"], clip_on=False, zorder=4)
    dots.set(markerfacecolor=PAPER, markersize=dots.get_markersize() / (1 + small))
    dots.set_markeredgewidth(dots.get_markersize() / 4.5)
    return dots


def test_key(run: Outcome) -> Key:
    count = sum("accuracy" in step for step in run.record.summary["steps"])
    return [("a test", test_dots())] if 0 < count <= MOST_TESTS else []
