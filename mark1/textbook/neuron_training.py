"""Train one neuron as its settings say, keep what it did, and say why it stopped."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from mark1.arrays import Array, Bools, Floats, Ints
from mark1.errors import InputError, plain, quoted
from mark1.rng import stream
from mark1.scenario import limits
from mark1.textbook.examples import Examples
from mark1.textbook.neuron import least_sums, one_pass, signed_rows, sums
from mark1.textbook.scenario import Neuron
from mark1.wording import first_few

KEPT_UPDATES, KEPT_VALUES = 100_000, 2_000_000  # later updates are kept only as the totals of each pass
PLACES = 6  # longer decimals are measurements, where exact ties do not arise
Watch = Callable[[int, int], bool]  # is told the passes done and their limit, and answers whether to go on


@dataclass(frozen=True)
class Update:
    """One correction. Passes and examples are numbered from 1."""

    pass_: int
    example: int
    inputs: Floats
    label: str
    sum: float  # before the correction
    weights: Floats  # after it, with the bias last

    def __str__(self) -> str:
        return (
            f"pass {self.pass_}, example {self.example} {vector(self.inputs)} is {plain(self.label)}: "
            f"sum {self.sum:.6g}, so w = {vector(self.weights[:-1])}, b = {self.weights[-1]:.6g}"
        )


@dataclass(frozen=True)
class Pass:
    """One pass through the examples, in detail."""

    order: Ints  # the examples as they were shown
    mistakes: list[int]  # places in that order
    weights: Floats  # at the start, and after each mistake


def check(settings: Neuron, examples: Examples) -> None:
    if len(names := examples.classes) > 2:
        raise InputError(
            f"there are {len(names)} classes ({first_few([quoted(name) for name in names])}), and "
            f"one neuron parts two. Choose two of a table's with only: [{plain(names[0])}, {plain(names[1])}] under "
            "data, or use model: mlp.",
            ("data",),
        )
    columns = len(examples.columns)
    if (given := len(settings.start.weights)) not in (0, columns):
        fix = f"Write start: {{weights: [...], bias: 0}} with {columns} weights."
        raise InputError(f"has {given} weights, and the neuron has {columns} inputs. {fix}", ("neuron", "start"))
    if settings.passes > (most := limits.MEMORY_BYTES // (40 * columns)):  # each pass keeps its weights, in five copies
        message = f"is past the memory limit of {limits.memory()}. Give {most:,} or fewer."
        raise InputError(message, ("neuron", "passes"))


class Trainer:
    """Trains a pass at a time. Weights have the bias last, and 0 there if the neuron has none.

    On examples known to be `separable`, weights can come back only by rounding, which is not taken for a cycle.
    """

    def __init__(self, settings: Neuron, examples: Examples, seed: int = 0, separable: bool = False) -> None:
        self.settings, self.examples, self.seed, self.separable = settings, examples, seed, separable
        start = [*(settings.start.weights or [0.0] * len(examples.columns)), settings.start.bias]
        self._z, self._w, self._unit = _as_whole_numbers(signed_rows(examples, settings.bias), start, settings.rate)
        self._least = least_sums(examples.targets == 1, settings.form)
        self._ends = [self._w.copy()]  # the start, and the end of each pass
        self._seen = {(self._w + 0.0).tobytes(): 0}  # the pass after which each was first seen
        self._corrected: list[int] = []  # the example behind each update, up to `_most_kept`
        self._most_kept = min(KEPT_UPDATES, KEPT_VALUES // len(start))
        self.mistakes: list[int] = []  # the count in each pass
        self.updates = 0
        self.shown = 0  # examples, over all passes
        self.ended_by: str | None = None
        self.cycle_from: int | None = None  # the pass after which the repeated weights were first seen

    def train(self, watch: Watch = lambda done, limit: True, trace: Callable[[Update], None] | None = None) -> None:
        while not self.ended_by:
            done = len(self.mistakes)
            self.train_pass()
            if trace and len(self.mistakes) > done:
                self._trace(done, trace)
            if not watch(len(self.mistakes), self.settings.passes):
                self.ended_by = self.ended_by or "interrupted"

    def train_pass(self) -> None:
        order, mistakes = self._run_pass(len(self.mistakes), self._w)
        rows = mistakes if order is None else order[mistakes].tolist()
        most = self.settings.updates
        if most is not None and len(rows) > (allowed := most - self.updates):  # stop short of one update too many
            self.shown += mistakes[allowed]
            self.ended_by = "limit"
            self._w = self._added_up(self._ends[-1], rows[:allowed])[-1]
            if allowed or not self.mistakes:
                self._keep(rows[:allowed])
            return

        self.shown += len(self._z)
        self._keep(rows)
        done = len(self.mistakes)
        first = self._seen.setdefault((self._w + 0.0).tobytes(), done)  # adding 0 turns −0 into 0
        if not rows:
            self.ended_by = "converged"
        elif first < done and not self.separable:
            self.ended_by, self.cycle_from = "cycle", first
        elif done == self.settings.passes:
            self.ended_by = "limit"

    def replay(self, number: int) -> Pass:
        """Work through an earlier pass again. They are numbered from 0 here."""
        order, mistakes = self._run_pass(number, self._ends[number].copy())
        order = np.arange(len(self._z)) if order is None else order
        return Pass(order, mistakes, self._unscaled(self._added_up(self._ends[number], order[mistakes])))

    @property
    def weights(self) -> Floats:
        return self._unscaled(self._w)

    @property
    def right(self) -> Bools:
        """Whether the weights now get each example right."""
        return np.ones(len(self._z), bool) if self.ended_by == "converged" else self._z @ self._w >= self._least

    def arrays(self) -> dict[str, Array]:
        """What a run keeps."""
        return {
            "passes/mistakes": np.array(self.mistakes, np.int64),
            "passes/weights": self._unscaled(np.array(self._ends)),
            "updates/example": np.array(self._corrected, np.int64),
            "updates/weights": self._unscaled(self._added_up(self._ends[0], self._corrected)),
        }

    def _run_pass(self, number: int, w: Floats) -> tuple[Ints | None, list[int]]:
        """Correct `w` in place. Gives the order, if it is shuffled, and the places in it of the mistakes."""
        if self.settings.order == "listed":
            return None, one_pass(self._z, w, self._least)
        order = stream(self.seed, "order", number).permutation(len(self._z))
        return order, one_pass(self._z[order], w, self._least[order])

    def _keep(self, rows: list[int]) -> None:
        self._ends.append(self._w.copy())
        self._corrected += rows[: self._most_kept - len(self._corrected)]
        self.mistakes.append(len(rows))
        self.updates += len(rows)

    def _added_up(self, w: Floats, rows: list[int] | Ints) -> Floats:
        """The weights `w`, and then those after an update for each of these rows."""
        return np.cumsum(np.vstack([w, self._z[rows]]), axis=0)

    def _unscaled(self, weights: Floats) -> Floats:
        return weights * float(self._unit.numerator) / float(self._unit.denominator) + 0.0

    def _trace(self, number: int, trace: Callable[[Update], None]) -> None:
        done, examples = self.replay(number), self.examples
        for n, row in enumerate(done.order[done.mistakes[: self.mistakes[number]]].tolist()):
            x, label = examples.inputs[row], examples.classes[examples.targets[row]]
            trace(Update(number + 1, row + 1, x, label, float(sums(x, done.weights[n])), done.weights[n + 1]))


def _as_whole_numbers(z: Floats, start: Sequence[float], rate: float) -> tuple[Floats, Floats, Fraction]:
    """The rows and the first weights as whole numbers for a rate of 1, and the factor that scales weights back.

    In binary, 0.1 + 0.2 − 0.3 is 6e-17 and not 0, so a tie would pass for a decision and a cycle would never close.
    Whole numbers add and multiply exactly up to 2⁵³, and a change of unit changes no sum's sign.
    """
    eta = Fraction(repr(rate))
    first = [Fraction(repr(weight)) / eta for weight in start]
    places = next((n for n in range(PLACES + 1) if _written_to(z[:50], n) and _written_to(z, n)), None)
    scale = math.lcm(10 ** (places or 0), *(weight.denominator for weight in first))
    if places is None or scale > 10 ** (2 * PLACES):
        return z, np.array(first, float), eta
    return z if scale == 1 else np.rint(z * scale), np.array([weight * scale for weight in first], float), eta / scale


def _written_to(z: Floats, places: int) -> bool:
    return all((part.round(places) == part).all() for part in np.split(z, range(1000, len(z), 1000)))


def vector(values: Floats | list[float], most: int = 8) -> str:
    """As `(1, 0.5)`."""
    shown = [f"{value:.6g}" for value in values[:most]]
    if len(values) > most:
        shown.append("...")
    return f"({', '.join(shown)})"
