"""What can be tried on the textbook's models. They have no imperfections, so each change is a remedy."""

from collections.abc import Iterator

from mark1.studies.why.change import Change
from mark1.textbook.network_training import longer, with_defaults
from mark1.textbook.run import TextbookSetup
from mark1.textbook.scenario import NetworkScenario, NeuronScenario

MORE, A_UNITS = 4, 50


def textbook_changes(setup: TextbookSetup) -> Iterator[Change]:
    if isinstance(scenario := setup.scenario, NeuronScenario):
        neuron = scenario.neuron
        yield Change(f"with up to {longer(neuron.passes):,} passes", {"neuron.passes": longer(neuron.passes)})
        if neuron.updates:
            yield Change("with no limit on its updates", {"neuron.updates": "none"})
        if not neuron.bias:
            yield Change("with a bias", {"neuron.bias": "true"})
        if not neuron.products:
            yield Change("with the inputs' products as added inputs", {"neuron.products": "true"})
        units = MORE * neuron.a_units or A_UNITS
        yield Change(f"with {units:,} A-units as added inputs", {"neuron.a_units": units})
        rate = neuron.rate
    else:
        assert isinstance(scenario, NetworkScenario)
        network = with_defaults(scenario, setup.examples)
        assert network.rate and network.passes is not None
        yield Change(f"with up to {longer(network.passes):,} passes", {"mlp.passes": longer(network.passes)})
        hidden = [MORE * units for units in network.hidden] or [2 * MORE]
        start = {"mlp.start": "none"} if network.start else {}
        yield Change(f"with {sum(hidden):,} hidden units", {"mlp.hidden": hidden} | start)
        if network.start:
            yield Change("with random first weights", start)
        if network.activation == "step":
            yield Change("with sigmoid units in place of steps", {"mlp.activation": "sigmoid"})
        rate = network.rate
        plain = scenario.model_copy(update={"mlp": scenario.mlp.model_copy(update={"rate": None})})
        if (usual := with_defaults(plain, setup.examples).rate) != rate:
            yield Change(f"with the usual rate of {usual:g}", {"mlp.rate": usual})
    for words, factor in {"with a fifth of the rate": 0.2, "with 5 times the rate": 5}.items():
        yield Change(words, {f"{scenario.model}.rate": float(f"{rate * factor:.3g}")})
