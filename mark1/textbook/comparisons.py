"""The further experiments that `compare` asks for. They are made when a figure or a table needs them."""

from itertools import product
from typing import Any

from mark1.results.export import columns
from mark1.textbook import network_training, neuron_training
from mark1.textbook import scenario as textbook
from mark1.textbook.data import Generated
from mark1.textbook.examples import Examples
from mark1.textbook.margin import measure
from mark1.textbook.network import Network
from mark1.textbook.neuron import signed_rows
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
    """Train from zero weights to the end, on the examples' own inputs."""
    changes = {"start": textbook.Start(), "passes": textbook.PASSES, "updates": None}
    settings = scenario.neuron.model_copy(update=changes)
    geometry = measure(signed_rows(examples, settings.bias))
    trainer = neuron_training.Trainer(settings, examples, seed)
    trainer.train()
    row = {"separable": geometry.separable, "ended_by": trainer.ended_by}
    last = dict(zip(("w1", "w2", "bias"), trainer.weights.tolist(), strict=True)) if weights else {}
    return row | {"updates": trainer.updates, "bound": geometry.bound} | last


class RandomStarts:
    """Networks of one shape, each trained from the start that its seed gives."""

    def __init__(self, settings: textbook.Network, examples: Examples, seeds: range) -> None:
        self.seeds = seeds
        self.trainer = network_training.trained(settings, examples, seeds)
        self._stack = self.trainer.network
        self.width = self._stack.sizes[1]
        self.scores = self._stack.score(examples)  # each one's accuracy, or its RMS error in fitting a number
        self.best = int(self.trainer.loss().argsort()[0])  # the place of the one with the least loss

    def network(self, place: int) -> Network:
        return self._stack.with_parameters(self._stack.parameters[place])


def widths(scenario: textbook.NetworkScenario, examples: Examples) -> list[RandomStarts]:
    seeds = _seeds(scenario, scenario.compare.seeds)
    return [RandomStarts(settings, examples, seeds) for settings in settings_by_width(scenario, examples)]


def settings_by_width(scenario: textbook.NetworkScenario, examples: Examples) -> list[textbook.Network]:
    return [
        network_training.with_defaults(scenario, examples, hidden=(n,), start=None) for n in scenario.compare.widths
    ]


def step_units(scenario: textbook.NetworkScenario, examples: Examples, passes: int) -> RandomStarts:
    settings = network_training.with_defaults(scenario, examples, activation="step", passes=passes)
    return RandomStarts(settings, examples, _seeds(scenario, 1))


def hand_wired_xor() -> Network:
    wiring = {"hidden": 2, "activation": "step", "start": HAND_WIRED_XOR, "passes": 0}
    scenario = textbook.NetworkScenario.model_validate({"model": "mlp", "data": {"gate": "xor"}, "mlp": wiring})
    return network_training.trained(network_training.with_defaults(scenario, gate("xor")), gate("xor")).network


def _seeds(scenario: textbook.Textbook, count: int) -> range:
    return range(scenario.seed, scenario.seed + count)
