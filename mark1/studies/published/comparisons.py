"""Every comparison by name, and the running of them."""

from collections.abc import Callable, Generator, Sequence
from pathlib import Path
from typing import Any

from mark1.api.entry import prepare
from mark1.errors import InputError, check_known, quoted
from mark1.readers.dataset import MNIST
from mark1.reporter import Reporter, silent
from mark1.scenario.values import hyphenated
from mark1.studies.published import experiments, kussul, paper_1958, phase_change, photoperceptron, theorems
from mark1.studies.published.row import Finding
from mark1.studies.workers import shared_out

COMPARISONS: dict[str, Callable[[], Finding]] = {
    "figure-4": paper_1958.figure_4,
    "figure-5": paper_1958.figure_5,
    "figure-6": paper_1958.figure_6,
    "figure-7": photoperceptron.figure_7,
    "figure-8": photoperceptron.figure_8,
    "figure-10": photoperceptron.figure_10,
    "figure-11": paper_1958.figure_11,
    "random-stimuli": photoperceptron.random_stimuli,
    "similar-stimuli": photoperceptron.similar_stimuli,
    "left-or-right": experiments.left_or_right,
    "e-vs-x": experiments.e_vs_x,
    "e-vs-x-noise": experiments.e_vs_x_noise,
    "eight-letters": experiments.eight_letters,
    "alphabet": experiments.alphabet,
    "second-typeface": experiments.second_typeface,
    "two-typefaces": experiments.two_typefaces,
    "aerial-pictures": experiments.aerial_pictures,
    "bars": experiments.bars,
    "square-or-circle": experiments.square_or_circle,
    "spontaneous": experiments.spontaneous,
    "xor": theorems.xor,
    "parity": theorems.parity,
    "connectedness": theorems.connectedness,
    "new-positions": theorems.new_positions,
    "capacity": theorems.capacity,
    "phase-change": phase_change.a_year,
}
THEORY = {name for name, run in COMPARISONS.items() if run.__module__ in (paper_1958.__name__, theorems.__name__)}
PHOTOPERCEPTRON = {name for name, run in COMPARISONS.items() if run.__module__ == photoperceptron.__name__}
WITH_MNIST = {"kussul-mnist": kussul.table, "kussul-128000": kussul.largest}
USUAL_MNIST = Path("mnist.npz")


def choose(names: Sequence[str] = (), mnist: Path | None = None) -> list[str]:
    """The names, checked. With none: all that need no MNIST, and with `mnist`, Kussul's table too."""
    chosen = list(dict.fromkeys(hyphenated(name) for name in names))
    chosen = chosen or [*COMPARISONS, *(["kussul-mnist"] if mnist else [])]
    for name in chosen:
        check_known("comparison", name, [*COMPARISONS, *WITH_MNIST])
    if WITH_MNIST.keys() & chosen:
        _check_mnist(mnist or USUAL_MNIST)
    return chosen


def compare(
    names: Sequence[str], mnist: Path | None = None, progress: Reporter = silent
) -> Generator[tuple[str, Finding], None, None]:
    """Each finding as soon as it is ready. A later one of the same name replaces an earlier one."""
    with shared_out(_compare, [name for name in names if name in COMPARISONS]) as results:
        for count, result in enumerate(results, 1):
            yield result
            progress("comparing", count, len(names))
    for name in names:
        if name in WITH_MNIST:  # these share out their own runs
            for finding in WITH_MNIST[name](mnist or USUAL_MNIST, progress):
                yield name, finding


def _compare(name: str) -> tuple[str, Finding]:
    return name, COMPARISONS[name]()


def _check_mnist(path: Path) -> None:
    """Any data set would run, and be scored against a table that is not about it."""
    where = f"MNIST is at {MNIST}"
    if not path.expanduser().is_file():
        raise InputError(f"there is no file {quoted(path)}. Give the path of yours with --mnist. {where}")
    steps = [{"train": {"passes": 1}}, {"test": {}}]
    setup: Any = prepare({"cards": {"dataset": path, "crop": 20}, "steps": steps})
    if (sizes := [len(task.deck) for task in setup.tasks]) != [60_000, 10_000]:
        raise InputError(f"{quoted(path)} is not MNIST: it has {sizes[0]:,} and {sizes[1]:,} pictures. {where}")
