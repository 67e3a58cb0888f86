"""Train a network as its settings say, keep what it did, and say why it stopped."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise

import numpy as np

from mark1.arrays import Array, Bools, Floats
from mark1.errors import InputError
from mark1.rng import stream
from mark1.scenario import limits, textbook
from mark1.textbook.descent import METHODS, descend
from mark1.textbook.examples import Examples
from mark1.textbook.network import Network, count_parameters, layers_of, random_parameters
from mark1.textbook.neuron_training import Watch
from mark1.wording import counted

CHANGES, LEAST_PASSES = 3000, 20  # what `passes` defaults to
SNAPSHOTS, SNAPSHOT_VALUES = 60, 2_000_000
SINGLE_PRECISION = 20_000  # input values, from which on the sums are worth making twice as fast
TIE = 1e-9  # sums that are closer than this decide nothing
CHUNK = 2000  # examples that are judged at once


@dataclass(frozen=True)
class Pass:
    number: int
    loss: float

    def __str__(self) -> str:
        return f"pass {self.number}: loss {self.loss:.6g}"


@dataclass(frozen=True)
class Training:
    ended_by: str
    network: Network  # for the examples in their own units
    loss: Array  # at the end
    arrays: dict[str, Array]


def shape(settings: textbook.Network, examples: Examples) -> tuple[list[int], str, str]:
    """The sizes of the layers, and the kinds of the hidden and the output units."""
    classes = len(examples.classes)
    output = "softmax" if classes > 2 else "sigmoid"
    if not classes or settings.activation == "step":
        output = "step" if classes else "linear"
    return [len(examples.columns), *settings.hidden, classes if classes > 2 else 1], settings.activation, output


def check(settings: textbook.Network, examples: Examples, stacked: int = 1, key: tuple[str, ...] = ("mlp",)) -> None:
    sizes = shape(settings, examples)[0]
    rows = min(len(examples), max(settings.batch, CHUNK))
    values = 10 * count_parameters(sizes) + 4 * rows * sum(sizes) + 2 * (settings.passes or 0)
    if (need := 8 * (stacked * values + len(examples) * sizes[-1])) > limits.MEMORY_BYTES:
        raise InputError(f"needs {need / 1e9:,.1f} GB, which is past the memory limit of 2 GB. Use fewer units.", key)
    if settings.start is None:
        return
    if len(settings.start) != len(sizes) - 1:
        message = f"has {len(settings.start)} layers. Give {len(sizes) - 1}: each hidden layer, then the output."
        raise InputError(message, ("mlp", "start"))
    for n, (layer, (inputs, units)) in enumerate(zip(settings.start, pairwise(sizes), strict=True)):
        if [len(row) for row in layer.weights] != [inputs] * units or len(layer.biases) != units:
            needs = f"{counted(units, 'row')} of {counted(inputs, 'weight')} and {counted(units, 'bias')}"
            raise InputError(f"needs {needs}, to fit mlp.hidden and the data.", ("mlp", "start", n))


def settled(scenario: textbook.NetworkScenario, examples: Examples, **changes: object) -> textbook.Network:
    """The network's settings, with some changed, and with the defaults that depend on the examples worked out."""
    settings = scenario.mlp.model_copy(update=changes)
    method = settings.method
    if method == "auto":
        method = "adam" if scenario.data.given("table", "curve") else "gradient-descent"
    widest = max(len(examples.columns), *settings.hidden, 16)
    defaults = {
        "rate": (0.05 if method == "adam" else 0.3) * 16 / widest,
        "passes": max(LEAST_PASSES, math.ceil(CHANGES / math.ceil(len(examples) / settings.batch))),
        "goal": 0.01 if examples.classes else 0.0001,
    }
    unset = {key: value for key, value in defaults.items() if getattr(settings, key) is None}
    return settings.model_copy(update=unset | {"method": method})


def train(
    settings: textbook.Network,
    examples: Examples,
    seed: int | Sequence[int] = 0,
    watch: Watch = lambda done, limit: True,
    trace: Callable[[Pass], None] | None = None,
) -> Training:
    """Several seeds give a stack of networks, which train side by side until all have converged."""
    scales = _Scales(examples, standard=settings.start is None)
    x, targets = scales.inputs, scales.targets
    sizes, hidden, output = shape(settings, examples)
    network = Network(sizes, hidden, output, _first_parameters(settings, sizes, seed).astype(x.dtype))
    assert settings.rate and settings.passes is not None and settings.goal is not None, "settle the settings first"
    rate, limit, low = settings.rate, settings.passes, settings.goal
    method = METHODS[settings.method](rate, settings.momentum)
    snapshots = min(SNAPSHOTS, SNAPSHOT_VALUES // network.parameters.size)
    wanted = set(np.geomspace(1, max(limit, 1), snapshots).round().astype(int).tolist())

    def final_loss() -> Array:
        return network.loss(sums_of(network, x), targets)

    def converged() -> bool:
        low_enough = (final_loss() <= low).all()
        return bool(low_enough and (not examples.classes or (answers(network, x) == examples.targets).all()))

    alone = isinstance(seed, int)
    losses: list[Array] = []
    kept = {0: network.parameters.copy()}
    ended_by = "converged" if settings.start and converged() else "limit"
    order = stream(seed if isinstance(seed, int) else seed[0], "order")
    with np.errstate(over="ignore", invalid="ignore"):
        for loss in islice(descend(network, x, targets, method, settings.batch, order), limit * (ended_by == "limit")):
            losses.append(loss)
            if trace:
                trace(Pass(len(losses), float(loss)))
            if len(losses) in wanted:
                kept[len(losses)] = network.parameters.copy()
            if alone and not loss < 1e30:
                break
            if loss.max() <= low and converged():
                ended_by = "converged"
                break
            if not watch(len(losses), limit):
                ended_by = "interrupted"
                break
        last = final_loss()
        if alone and not last < 1e30:
            message = f"the weights grew without end, at a rate of {rate:g}. Give a smaller one, such as {rate / 10:g}."
            raise InputError(message, ("mlp", "rate"))
    kept[len(losses)] = network.parameters
    history = scales.in_own_units(np.array(list(kept.values()), float), sizes)
    arrays = {
        "passes/loss": np.array(losses, float),
        "snapshots/pass": np.array(list(kept)),
        "snapshots/parameters": history,
    }
    return Training(ended_by, network.having(history[-1]), last, arrays)


def sums_of(network: Network, x: Array) -> Array:
    """The output units' sums."""
    return np.concatenate([network.forward(x[at : at + CHUNK])[-1] for at in range(0, len(x), CHUNK)], axis=-2)


def class_scores(sums: Array) -> Array:
    """A column for each class. One output unit speaks for the second of two, against a sum of 0 for the first."""
    return sums if sums.shape[-1] > 1 else np.concatenate([np.zeros_like(sums), sums], axis=-1)


def answers(network: Network, x: Array) -> Array:
    """The number of each example's class, or −1 for a tie. A step unit reads its own tie as 0."""
    scores = class_scores(sums_of(network, x))
    tied = (scores >= scores.max(axis=-1, keepdims=True) - TIE).sum(axis=-1) > 1
    return np.where(tied & (network.output != "step" or network.sizes[-1] > 1), -1, scores.argmax(axis=-1))


def right_answers(network: Network, examples: Examples) -> Bools:
    right: Bools = answers(network, examples.inputs) == examples.targets
    return right


def rms_error(network: Network, examples: Examples) -> Floats:
    error: Floats = np.sqrt(((sums_of(network, examples.inputs)[..., 0] - examples.targets) ** 2).mean(axis=-1))
    return error


def _first_parameters(settings: textbook.Network, sizes: list[int], seed: int | Sequence[int]) -> Array:
    if not isinstance(seed, int):
        return np.array([_first_parameters(settings, sizes, each) for each in seed])
    if settings.start is None:
        return random_parameters(sizes, settings.activation, stream(seed, "start"))
    return np.concatenate([np.r_[np.array(layer.weights).T.ravel(), layer.biases] for layer in settings.start])


class _Scales:
    """The examples as the network trains on them. If `standard`, each column has mean 0 and deviation 1."""

    def __init__(self, examples: Examples, standard: bool) -> None:
        kind = np.float32 if standard and examples.inputs.size >= SINGLE_PRECISION else np.float64
        self.inputs, self._into = _scaled(examples.inputs, standard, kind)
        classes = len(examples.classes)
        if classes > 2:
            self.targets, self._out = np.eye(classes, dtype=kind)[examples.targets], (np.zeros(1), np.ones(1))
        else:
            self.targets, self._out = _scaled(examples.targets[:, None], standard and not classes, kind)

    def in_own_units(self, parameters: Array, sizes: list[int]) -> Array:
        """Fold the scaling into the first and last layers, so that the weights apply to the examples as given."""
        layers = layers_of(parameters, sizes)
        (weights, biases), (centre, spread) = layers[0], self._into
        weights /= spread[:, None]
        biases -= centre[None] @ weights
        (weights, biases), (centre, spread) = layers[-1], self._out
        weights *= spread
        biases[:] = biases * spread + centre
        return parameters


def _scaled(values: Array, standard: bool, kind: type) -> tuple[Array, tuple[Floats, Floats]]:
    if not standard:
        return values.astype(kind), (np.zeros(values.shape[1]), np.ones(values.shape[1]))
    centre = values.mean(axis=0)
    centred = values - centre
    spread = np.sqrt(np.einsum("ij,ij->j", centred, centred) / len(values))
    spread[spread <= 1e-12 * np.abs(centre)] = 1  # a constant column
    centred /= spread
    return centred.astype(kind, copy=False), (centre, spread)
