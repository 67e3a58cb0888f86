"""A neuron's run: made into a record, and read back from it."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mark1.arrays import Array, Floats
from mark1.results.record import Record
from mark1.textbook import comparisons
from mark1.textbook.added_inputs import AddedInputs
from mark1.textbook.examples import Examples
from mark1.textbook.margin import Geometry, measure
from mark1.textbook.neuron import answers, signed_rows, sums
from mark1.textbook.neuron_training import Trainer, Watch
from mark1.textbook.outcome import Outcome, baselines, by_name, record_of
from mark1.textbook.scenario import NeuronScenario


def run_neuron(
    name: str, scenario: NeuronScenario, whole: Examples, watch: Watch, trace: Callable[[Any], None] | None
) -> Record[NeuronScenario]:
    settings = scenario.neuron
    examples, held = whole.split(scenario.data.hold_out, scenario.seed)
    added = AddedInputs.of(settings, examples, scenario.seed)
    examples = added.extend(examples)
    geometry = measure(signed_rows(examples, settings.bias))
    trainer = Trainer(settings, examples, scenario.seed, geometry.separable)
    trainer.train(watch, trace)
    arrays, passes = trainer.arrays(), len(trainer.mistakes)
    results: dict[str, Any] = {"columns": list(examples.columns), "examples": len(examples)}
    results["accuracy"] = float(trainer.right.mean())
    if held:
        right = answers(settings.form, added.append_to(held.inputs), trainer.weights) == held.targets
        results |= {"held_out": len(held), "test_accuracy": float(right.mean())}
    results |= baselines(examples, held)
    results |= {
        "ended_by": trainer.ended_by,
        "passes": passes,
        "updates": trainer.updates,
        "cycle_passes": None if trainer.cycle_from is None else passes - trainer.cycle_from,
        "weights": trainer.weights[:-1].tolist(),
        "bias": float(trainer.weights[-1]),
        "separable": geometry.separable,
        "radius": geometry.radius,
        "margin": geometry.margin,
        "bound": geometry.bound,
        "notes": _notes(trainer, arrays, geometry),
    }
    if geometry.direction is not None:
        arrays["best_weights"] = geometry.direction
    return record_of(name, scenario, whole, results, arrays)


def _notes(trainer: Trainer, arrays: dict[str, Array], geometry: Geometry) -> list[str]:
    """What could make the numbers mislead."""
    examples, separable = trainer.examples, geometry.separable
    rows, before = arrays["updates/example"], arrays["updates/weights"][:-1]
    ties = np.flatnonzero((sums(examples.inputs[rows], before) == 0) & before.any(axis=1))
    # Binary holds halves, quarters and so on exactly, but not tenths.
    rounds = len(ties) and ((examples.inputs[rows] * 64 % 1).any() or (before * 64 % 1).any())
    notes = []
    if separable and before[:1].any():
        notes.append("The bound is for a start from zero weights, which this was not.")
    if not geometry.exact:
        notes.append(
            "The gap between the classes is too thin to measure exactly. The margin given can be reached, so the "
            "bound holds, but the best may be wider."
        )
    if trainer.ended_by == "limit":
        notes.append(
            "Enough passes would converge, since a line parts the classes."
            if separable
            else "The last weights are only where training stopped: earlier ones may have done better."
        )
    if trainer.ended_by == "converged" and not separable and trainer.settings.form == "binary":
        notes.append("It converged only because the binary form reads a sum of 0 as the negative class.")
    if len(rows) < trainer.updates:
        notes.append(f"The first {len(rows):,} updates are kept one by one, and the rest as each pass's total.")
    if rounds:
        notes.append(
            f"At update {ties[0] + 1:,} the sum was exactly 0. A program that rounds, as scikit-learn does, may see "
            "a tiny number there and go another way."
        )
    return notes


class NeuronOutcome(Outcome):
    record: Record[NeuronScenario]

    @cached_property
    def examples(self) -> Examples:
        """The examples that were trained on, with any added inputs."""
        return self._added.extend(self._parts[0])

    @cached_property
    def _added(self) -> AddedInputs:
        return AddedInputs.of(self.record.scenario.neuron, self._parts[0], self.record.scenario.seed)

    @property
    def weights(self) -> Floats:
        """At the start and after each of `updates`: a column for each input, and then the bias."""
        return self.record.arrays["updates/weights"]

    @property
    def last_weights(self) -> Floats:
        weights: Floats = self.record.arrays["passes/weights"][-1]
        return weights

    @property
    def best_weights(self) -> Floats | None:
        """The unit vector with the best margin, the bias last; None if the examples are not separable."""
        return self.record.arrays.get("best_weights")

    @cached_property
    def updates(self) -> dict[str, Array]:
        """A row for each update, as columns: the example, its sum before the update, and the weights after it."""
        rows, examples = self.record.arrays["updates/example"], self.examples
        numbers = np.arange(1, len(rows) + 1)
        return {
            "update": numbers,
            "pass": np.searchsorted(self.passes["updates"], numbers) + 1,
            "example": rows + 1,
            "class": self._names(examples.targets[rows]),
            "sum": sums(examples.inputs[rows], self.weights[:-1]),
        } | self._named(self.weights[1:])

    @cached_property
    def passes(self) -> dict[str, Array]:
        """A row for each pass, as columns: its mistakes, and the updates and weights at its end."""
        mistakes, weights = self.record.arrays["passes/mistakes"], self.record.arrays["passes/weights"]
        counts = {"pass": np.arange(1, len(mistakes) + 1), "mistakes": mistakes, "updates": mistakes.cumsum()}
        return counts | self._named(weights[1:])

    @property
    def cycle(self) -> range:
        """The rows of `updates` that form a cycle, by leading back to the weights before them. It may be empty."""
        length = self.record.summary["cycle_passes"]
        first = int(self.passes["mistakes"][:-length].sum()) if length else len(self.weights)
        return range(first, len(self.weights) - 1)

    @cached_property
    def gates(self) -> dict[str, list[Any]]:
        """A row for each of the 16 gates of two inputs, which this neuron is trained on now, without added inputs."""
        return comparisons.gates(self.record.scenario)

    @cached_property
    def bounds(self) -> dict[str, list[Any]]:
        """A row for each generated set of `compare`, which this neuron is trained on now, without added inputs."""
        return comparisons.bounds(self.record.scenario)

    def predict(self, inputs: ArrayLike) -> Array:
        """The class's name for each row of inputs. In the signed form, a sum of 0 is "undecided"."""
        rows = self._added.append_to(self._rows(inputs))
        return self._names(answers(self.record.scenario.neuron.form, rows, self.last_weights))

    def _named(self, weights: Floats) -> dict[str, Array]:
        return by_name("weight", self.examples.columns, weights) | {"bias": weights[:, -1]}
