"""A network's run: made into a record, and read back from it."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mark1.arrays import Array, Floats
from mark1.errors import InputError
from mark1.results.record import Record
from mark1.textbook import comparisons
from mark1.textbook.examples import Examples
from mark1.textbook.network import Network, connections
from mark1.textbook.network_training import Trainer, advice_on_rate, shape, trained, with_defaults
from mark1.textbook.neuron_training import Watch
from mark1.textbook.outcome import Outcome, baselines, record_of
from mark1.textbook.scenario import NetworkScenario
from mark1.wording import ASK_WHY


def run_network(
    name: str, scenario: NetworkScenario, whole: Examples, watch: Watch, trace: Callable[[Any], None] | None
) -> Record[NetworkScenario]:
    examples, held = whole.split(scenario.data.hold_out, scenario.seed)
    settings = with_defaults(scenario, examples)
    trainer = Trainer(settings, examples, scenario.seed)
    trainer.train(watch, trace)
    if trainer.ended_by == "diverged":
        advice = advice_on_rate(scenario, trainer, watch)
        raise InputError(f"the weights grew without end, at a rate of {trainer.rate:g}. {advice}", ("mlp", "rate"))
    network = trainer.network

    def scores(prefix: str, part: Examples) -> dict[str, float | None]:
        if part.classes:
            return {f"{prefix}accuracy": float(network.score(part))}
        return {f"{prefix}accuracy": None, f"{prefix}rms_error": float(network.score(part))}

    results: dict[str, Any] = {"examples": len(examples)} | scores("", examples)
    if held:
        results |= {"held_out": len(held)} | scores("test_", held)
    results |= baselines(examples, held)
    results |= {"ended_by": trainer.ended_by, "passes": len(trainer.losses)}
    results |= {"loss": float(trainer.loss()), "layers": list(network.sizes), "parameters": network.parameters.size}
    results |= {key: getattr(settings, key) for key in ("activation", "method", "rate", "goal")}
    return record_of(name, scenario, whole, results | {"notes": _notes(scenario, trainer, results)}, trainer.arrays())


def _notes(scenario: NetworkScenario, trainer: Trainer, results: dict[str, Any]) -> list[str]:
    """What could make the numbers mislead."""
    notes, stopped = [], results["ended_by"] == "limit" and results["passes"]
    if trainer.got_worse:
        notes.append(f"The loss ended higher than it began. {ASK_WHY}")
    elif stopped and scenario.mlp.activation == "step":
        moved = "only the output layer learned" if results["accuracy"] is None else "no weight moved"
        notes.append(f"A step has no slope, so the gradient behind it is zero and {moved}.")
    elif stopped and scenario.data.gate and results["accuracy"] < 1 and scenario.mlp.hidden:
        notes.append(f"Its passes ran out with some examples still wrong. {ASK_WHY}")
    if scenario.data.table and "held_out" not in results:
        notes.append("A network can learn a table by heart. To test it on other rows, give data.hold_out: 25%.")
    return notes


class NetworkOutcome(Outcome):
    record: Record[NetworkScenario]

    @cached_property
    def snapshots(self) -> dict[int, Network]:
        """The network after some of the passes: the start (0), the end, and at growing intervals between."""
        kept, kinds = self.record.group("snapshots"), shape(self.record.scenario.mlp, self.examples)
        return {int(done): Network(*kinds, row) for done, row in zip(kept["pass"], kept["parameters"], strict=True)}

    @property
    def network(self) -> Network:
        """The trained network. Its weights apply to the inputs in their own units."""
        return self.snapshots[self.record.summary["passes"]]

    @property
    def layers(self) -> list[tuple[Floats, Floats]]:
        """Each layer's weights (units × inputs, as in `mlp.start`) and biases."""
        return [(weights.T, biases[0]) for weights, biases in self.network.layers]

    @property
    def passes(self) -> dict[str, Array]:
        """A row for each pass, as columns, with its mean loss before the weights changed."""
        loss = self.record.arrays["passes/loss"]
        return {"pass": np.arange(1, len(loss) + 1), "loss": loss}

    @property
    def connections(self) -> dict[str, Array]:
        """A row for each weight, as columns. Input 0 is the bias."""
        return connections(self.network)

    @cached_property
    def widths(self) -> list[comparisons.RandomStarts]:
        """The networks of each of `compare.widths`, which are trained now."""
        return comparisons.widths(self.record.scenario, self.examples)

    def train_one(self, width: int, seed: int) -> Network:
        """One network of `widths`, trained by itself, so that it stops when it converges and not when all do."""
        settings = with_defaults(self.record.scenario, self.examples, hidden=(width,), start=None)
        return trained(settings, self.examples, seed).network

    @cached_property
    def step_units(self) -> comparisons.RandomStarts:
        """The same network with step units, which is trained now."""
        return comparisons.step_units(self.record.scenario, self.examples, self.record.summary["passes"])

    def predict(self, inputs: ArrayLike) -> Array:
        """The class's name, or the fitted number, for each row of inputs."""
        rows = self._rows(inputs)
        return self._names(self.network.answers(rows)) if self.examples.classes else self.network.sums(rows)[:, 0]
