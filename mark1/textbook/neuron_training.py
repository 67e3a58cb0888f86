"""Train one neuron as its settings say, keep what it did, and say why it stopped."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mark1.arrays import Array, Bools, Floats
from mark1.errors import InputError, plain, quoted
from mark1.rng import stream
from mark1.scenario.textbook import Neuron
from mark1.textbook.examples import VALUES, Examples
from mark1.textbook.neuron import least_sums, passes
from mark1.textbook.whole_numbers import true_size, whole_units
from mark1.wording import first_few

KEPT_UPDATES, KEPT_VALUES = 100_000, 2_000_000  # later updates are kept only as the totals of each pass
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
class Training:
    ended_by: str
    arrays: dict[str, Array]  # weights have the bias last, and 0 there if the neuron has none
    right: Bools  # for each example, at the end
    cycle_from: int | None  # the passes that had been made when the last weights first stood

    @property
    def weights(self) -> Floats:
        weights: Floats = self.arrays["passes/weights"][-1]
        return weights

    @property
    def updates(self) -> int:
        return int(self.arrays["passes/mistakes"].sum())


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
        raise InputError(f"has {given} weights, and the examples have {columns} inputs. {fix}", ("neuron", "start"))
    if settings.passes * columns > VALUES:
        raise InputError(f"is past the memory limit. Give {VALUES // columns:,} or fewer.", ("neuron", "passes"))


def signed_rows(examples: Examples, bias: bool) -> Floats:
    """The rows z = y·(x, 1). Without a bias the 1 is a 0, so that the last weight never moves."""
    signs = 2.0 * examples.targets - 1
    z = np.empty((len(examples), len(examples.columns) + 1))
    np.multiply(examples.inputs, signs[:, None], out=z[:, :-1])
    z[:, -1] = signs * bias
    return z


def sums(inputs: Floats, weights: Floats) -> Floats:
    """w·x + b for each row of inputs, under one row of weights or a row for each. What is only rounding is 0."""
    w, b = weights[..., :-1], weights[..., -1]
    total = np.vecdot(inputs, w) + b
    return np.where(np.abs(total) <= 4e-16 * weights.shape[-1] * (np.vecdot(abs(inputs), abs(w)) + abs(b)), 0.0, total)


def answers(form: str, inputs: Floats, weights: Floats) -> Array:
    """Each row's class number; −1 where the signed form is undecided."""
    total = sums(inputs, weights)
    return np.where((total == 0) & (form == "signed"), -1, total > 0)


def train(
    settings: Neuron,
    examples: Examples,
    seed: int = 0,
    watch: Watch = lambda done, limit: True,
    trace: Callable[[Update], None] | None = None,
    separable: bool = False,
) -> Training:
    """On examples known to be `separable`, weights come back only by rounding, which is no cycle."""
    start = [*(settings.start.weights or [0.0] * len(examples.columns)), settings.start.bias]
    z, w, unit = whole_units(signed_rows(examples, settings.bias), start, settings.rate)
    least = least_sums(examples.targets == 1, settings.form)
    shuffled = settings.order == "shuffled"
    orders = (stream(seed, "order", n).permutation(len(z)) if shuffled else None for n in range(settings.passes))
    room = min(KEPT_UPDATES, KEPT_VALUES // len(w))

    ends, counts = [w.copy()], []
    kept: list[int] = []
    seen = {(w + 0.0).tobytes(): 0}
    ended_by, cycle_from = "limit", None
    for done, mistakes in enumerate(passes(z, w, least, orders), 1):
        if trace:
            steps = true_size(np.cumsum([ends[-1], *z[mistakes]], axis=0), unit)
            for row, before, after in zip(mistakes, steps, steps[1:], strict=False):
                x, label = examples.inputs[row], examples.classes[examples.targets[row]]
                trace(Update(done, row + 1, x, label, float(sums(x, before)), after))
        ends.append(w.copy())
        counts.append(len(mistakes))
        kept += mistakes[: room - len(kept)]
        if not mistakes:
            ended_by = "converged"
        elif (first := seen.setdefault((w + 0.0).tobytes(), done)) < done and not separable:
            ended_by, cycle_from = "cycle", first
            break
        elif not watch(done, settings.passes):
            ended_by = "interrupted"
            break

    arrays = {
        "passes/mistakes": np.array(counts),
        "passes/weights": true_size(np.array(ends), unit),
        "updates/example": np.array(kept, np.int64),
        "updates/weights": true_size(np.cumsum(np.vstack([ends[0], z[kept]]), axis=0), unit),
    }
    right = np.ones(len(z), bool) if ended_by == "converged" else z @ w >= least
    return Training(ended_by, arrays, right, cycle_from)


def vector(values: Floats | list[float], most: int = 8) -> str:
    """As `(1, 0.5)`."""
    return f"({', '.join(f'{value:.6g}' for value in values[:most])}{', ...' * (len(values) > most)})"
