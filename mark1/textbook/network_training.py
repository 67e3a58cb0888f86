"""Train a network as its settings say, keep what it did, and say why it stopped."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from mark1.arrays import Array, Ints
from mark1.errors import InputError
from mark1.rng import stream
from mark1.scenario import limits
from mark1.textbook import scenario as textbook
from mark1.textbook.examples import Examples
from mark1.textbook.network import CHUNK, Network, count_parameters, random_parameters
from mark1.textbook.neuron_training import Watch
from mark1.textbook.optimisers import METHODS
from mark1.textbook.scaling import Scaled
from mark1.wording import counted

CHANGES, LEAST_PASSES = 3000, 20  # what `passes` defaults to
SNAPSHOTS, SNAPSHOT_VALUES = 60, 2_000_000
DIVERGED = 1e30  # a loss that shows the weights to be growing without end


@dataclass(frozen=True)
class Pass:
    number: int
    loss: float

    def __str__(self) -> str:
        return f"pass {self.number}: loss {self.loss:.6g}"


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
        message = f"needs {need / 1e9:,.1f} GB, which is past the memory limit of {limits.memory()}. Use fewer units."
        raise InputError(message, key)
    if settings.start is None:
        return
    if len(settings.start) != len(sizes) - 1:
        message = f"has {len(settings.start)} layers. Give {len(sizes) - 1}: each hidden layer, then the output."
        raise InputError(message, ("mlp", "start"))
    for n, (layer, (inputs, units)) in enumerate(zip(settings.start, pairwise(sizes), strict=True)):
        if [len(row) for row in layer.weights] != [inputs] * units or len(layer.biases) != units:
            needs = f"{counted(units, 'row')} of {counted(inputs, 'weight')} and {counted(units, 'bias')}"
            raise InputError(f"needs {needs}, to fit mlp.hidden and the data.", ("mlp", "start", n))


def method_of(scenario: textbook.NetworkScenario) -> str:
    if scenario.mlp.method != "auto":
        return scenario.mlp.method
    return "adam" if scenario.data.given("table", "curve") else "gradient-descent"


def with_defaults(scenario: textbook.NetworkScenario, examples: Examples, **changes: object) -> textbook.Network:
    """The network's settings, with some changed, and with the defaults that depend on the examples worked out."""
    settings = scenario.mlp.model_copy(update=changes)
    method = method_of(scenario)
    widest = max(len(examples.columns), *settings.hidden, 16)
    defaults = {
        "rate": (0.05 if method == "adam" else 0.3) * 16 / widest,
        "passes": max(LEAST_PASSES, math.ceil(CHANGES / math.ceil(len(examples) / settings.batch))),
        "goal": 0.01 if examples.classes else 0.0001,
    }
    unset = {key: value for key, value in defaults.items() if getattr(settings, key) is None}
    return settings.model_copy(update=unset | {"method": method})


def longer(passes: int) -> int:
    """The limit to try when this one has not been enough."""
    return min(textbook.PASSES, max(CHANGES, 3 * passes))


class Trainer:
    """Trains a pass at a time. Several seeds give a stack of networks, which trains until all converge."""

    def __init__(self, settings: textbook.Network, examples: Examples, seed: int | Sequence[int] = 0) -> None:
        assert settings.rate and settings.passes is not None and settings.goal is not None, "call with_defaults first"
        self.settings, self.examples, self.seed = settings, examples, seed
        self.rate, self.limit, self.goal = settings.rate, settings.passes, settings.goal
        self.scaled = Scaled(examples, standard=settings.start is None)
        sizes, hidden, output = shape(settings, examples)
        first = _first_parameters(settings, sizes, seed).astype(self.scaled.inputs.dtype)
        self.working = Network(sizes, hidden, output, first)  # for the scaled examples
        self.losses: list[Array] = []  # of each pass: the mean over its batches, before their steps
        self.optimiser = METHODS[settings.method](self.rate, settings.momentum)
        self._order = stream(seed if isinstance(seed, int) else seed[0], "order")
        self._snapshots = {0: first.copy()}
        self.ended_by: str | None = None if self.limit else "limit"
        with np.errstate(over="ignore", invalid="ignore"):
            if settings.start and self._converged():
                self.ended_by = "converged"

    def train(self, watch: Watch = lambda done, limit: True, trace: Callable[[Pass], None] | None = None) -> None:
        """Go on to the end, and keep snapshots at growing intervals."""
        count = min(SNAPSHOTS, SNAPSHOT_VALUES // self.working.parameters.size)
        wanted = set(np.geomspace(1, max(self.limit, 1), count).round().astype(int).tolist())
        while not self.ended_by:
            self.train_pass()
            done = len(self.losses)
            if trace:
                trace(Pass(done, float(self.losses[-1])))
            if done in wanted:
                self._snapshots[done] = self.working.parameters.copy()
            if not watch(done, self.limit):
                self.ended_by = self.ended_by or "interrupted"

    @np.errstate(over="ignore", invalid="ignore")
    def train_pass(self) -> Ints:
        """Change the weights once for each batch, and give the rows of the first batch."""
        network, x, targets, batch = self.working, self.scaled.inputs, self.scaled.targets, self.settings.batch
        order = self._order.permutation(len(x)) if batch < len(x) else None
        total = 0.0
        for at in range(0, len(x), batch):
            rows = None if order is None else order[at : at + batch]
            inputs, wanted = (x, targets) if rows is None else (x.take(rows, 0), targets.take(rows, 0))
            signals = network.forward(inputs)
            total += network.loss(signals[-1], wanted) * len(wanted)
            network.parameters -= self.optimiser(network.backward(signals, wanted))
        loss = np.asarray(total / len(x))
        self.losses.append(loss)

        alone, at_limit = isinstance(self.seed, int), len(self.losses) == self.limit
        if alone and not (self.loss() if at_limit else loss) < DIVERGED:
            self.ended_by = "diverged"
        elif loss.max() <= self.goal and self._converged():
            self.ended_by = "converged"
        elif at_limit:
            self.ended_by = "limit"
        return np.arange(len(x)) if order is None else order[:batch].copy()

    @np.errstate(over="ignore", invalid="ignore")
    def loss(self) -> Array:
        """The loss over all the examples, as the weights now stand."""
        return self.working.loss(self.working.sums(self.scaled.inputs), self.scaled.targets)

    @property
    def got_worse(self) -> bool:
        """Whether the loss has ended above the first pass's, as it does when the rate is too large."""
        if self.ended_by == "limit" and self.losses:
            return bool(self.loss() > 1.5 * self.losses[0])
        return self.ended_by == "diverged"

    def in_own_units(self, parameters: Array) -> Network:
        """The network that has these working parameters, with its weights converted for the unscaled examples."""
        return self.working.with_parameters(self.scaled.in_own_units(parameters.astype(float), self.working.sizes))

    @property
    def network(self) -> Network:
        """The network as it now stands, with weights for the unscaled examples."""
        return self.in_own_units(self.working.parameters)

    def arrays(self) -> dict[str, Array]:
        """What a run keeps."""
        kept = self._snapshots | {len(self.losses): self.working.parameters}
        return {
            "passes/loss": np.array(self.losses, float),
            "snapshots/pass": np.array(list(kept), np.int64),
            "snapshots/parameters": self.in_own_units(np.array(list(kept.values()))).parameters,
        }

    def _converged(self) -> bool:
        if not (self.loss() <= self.goal).all():
            return False
        if not self.examples.classes:
            return True
        return bool((self.working.answers(self.scaled.inputs) == self.examples.targets).all())


def trained(settings: textbook.Network, examples: Examples, seed: int | Sequence[int] = 0) -> Trainer:
    trainer = Trainer(settings, examples, seed)
    trainer.train()
    return trainer


def advice_on_rate(scenario: textbook.NetworkScenario, failed: Trainer, watch: Watch) -> str:
    """Try smaller rates, each to the end, for as long as they do better, and name the best."""
    usual = with_defaults(scenario, failed.examples, rate=None).rate
    assert usual
    best = None
    for tenths in range(8):
        rate = float(f"{min(usual, failed.rate / 10) / 10**tenths:.3g}")
        trainer = Trainer(with_defaults(scenario, failed.examples, rate=rate), failed.examples, failed.seed)
        trainer.train(watch)
        if trainer.ended_by == "converged":
            return f"Give a smaller one: {rate:g} converges."
        if trainer.ended_by == "interrupted" or (best and not trainer.loss() < best.loss()):
            break
        if not trainer.got_worse:
            best = trainer
    if best:
        return f"Give a smaller one: at {best.rate:g}, the loss falls to {float(best.loss()):.3g}."
    return "Give a smaller one, or smaller weights to start from."


def _first_parameters(settings: textbook.Network, sizes: list[int], seed: int | Sequence[int]) -> Array:
    if not isinstance(seed, int):
        return np.array([_first_parameters(settings, sizes, each) for each in seed])
    if settings.start is None:
        return random_parameters(sizes, settings.activation, stream(seed, "start"))
    return np.concatenate([np.r_[np.array(layer.weights).T.ravel(), layer.biases] for layer in settings.start])
