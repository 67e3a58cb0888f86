"""The further experiments that `compare` asks for. They are made when a figure or a table needs them."""

from dataclasses import dataclass
from itertools import product
from typing import Any

from mark1.arrays import Floats
from mark1.results.export import columns
from mark1.scenario import textbook
from mark1.scenario.data import Generated
from mark1.textbook import network_training, neuron_training
from mark1.textbook.examples import Examples
from mark1.textbook.margin import measure
from mark1.textbook.network import Network
from mark1.textbook.sources import gate, generated

# By truth table, for the inputs (x1, x2) = 00, 01, 10 and 11.
GATE_NAMES = (
    *("false", "AND", "x1 > x2", "x1", "x1 < x2", "x2", "XOR", "OR"),
    *("NOR", "XNOR", "not x2", "x1 ≥ x2", "not x1", "x1 ≤ x2", "NAND", "true"),
)
# OR and AND, then "the first but not the second".
HAND_WIRED_XOR = [{"weights": [[1, 1], [1, 1]], "biases": [-0.5, -1.5]}, {"weights": [[1, -1]], "biases": [-0.5]}]


def gates(scenario: textbook.NeuronScenario) -> dict[str, list[Any]]:
    return columns(
        {"gate": name, "truth_table": f"{n:04b}"} | _tried(scenario, gate(f"{n:04b}"), scenario.seed, weights=True)
        for n, name in enumerate(GATE_NAMES)
    )


def bounds(scenario: textbook.NeuronScenario) -> dict[str, list[Any]]:
    compare, rows = scenario.compare, []
    for margin, dimensions, seed in product(compare.margins, compare.dimensions, _seeds(scenario, compare.seeds)):
        examples = generated(Generated(margin=margin, dimensions=dimensions), seed)
        rows.append({"margin": margin, "dimensions": dimensions, "seed": seed} | _tried(scenario, examples, seed))
    return columns(rows)


def _tried(scenario: textbook.NeuronScenario, examples: Examples, seed: int, weights: bool = False) -> dict[str, Any]:
    """From zero weights, and to the end."""
    settings = scenario.neuron.model_copy(update={"start": textbook.Start(), "passes": textbook.PASSES})
    geometry = measure(neuron_training.signed_rows(examples, settings.bias))
    training = neuron_training.train(settings, examples, seed)
    row = {"separable": geometry.margin is not None, "ended_by": training.ended_by}
    last = dict(zip(("w1", "w2", "bias"), training.weights.tolist(), strict=True)) if weights else {}
    return row | {"updates": training.updates, "bound": geometry.bound} | last


@dataclass(frozen=True)
class Rivals:
    """Networks of one shape, from different random starts."""

    seeds: range
    training: network_training.Training
    scores: Floats  # each one's accuracy, or its RMS error in fitting a number

    @property
    def width(self) -> int:
        return self.training.network.sizes[1]

    @property
    def best(self) -> int:
        """The place of the one with the least loss."""
        return int(self.training.loss.argsort()[0])

    def network(self, place: int) -> Network:
        return self.training.network.having(self.training.network.parameters[place])


def widths(scenario: textbook.NetworkScenario, examples: Examples) -> list[Rivals]:
    seeds = _seeds(scenario, scenario.compare.seeds)
    return [_rivals(settings, examples, seeds) for settings in settings_by_width(scenario, examples)]


def settings_by_width(scenario: textbook.NetworkScenario, examples: Examples) -> list[textbook.Network]:
    return [network_training.settled(scenario, examples, hidden=(n,), start=None) for n in scenario.compare.widths]


def step_units(scenario: textbook.NetworkScenario, examples: Examples, passes: int) -> Rivals:
    settings = network_training.settled(scenario, examples, activation="step", passes=passes)
    return _rivals(settings, examples, _seeds(scenario, 1))


def hand_wired_xor() -> Network:
    wiring = {"hidden": 2, "activation": "step", "start": HAND_WIRED_XOR, "passes": 0}
    scenario = textbook.NetworkScenario.model_validate({"model": "mlp", "data": {"gate": "xor"}, "mlp": wiring})
    return network_training.train(network_training.settled(scenario, gate("xor")), gate("xor")).network


def _rivals(settings: textbook.Network, examples: Examples, seeds: range) -> Rivals:
    training = network_training.train(settings, examples, seeds)
    if examples.classes:
        return Rivals(seeds, training, network_training.right_answers(training.network, examples).mean(axis=-1))
    return Rivals(seeds, training, network_training.rms_error(training.network, examples))


def _seeds(scenario: textbook.Textbook, count: int) -> range:
    return range(scenario.seed, scenario.seed + count)
