"""The models that a scenario can name, and where the code of each is. It is imported when it is first needed."""

import pkgutil
from typing import Any, Literal

MODELS = {
    "mark1": {
        "scenario": "mark1.scenario.perceptron:PerceptronScenario",
        "run": "mark1.api.perceptron:PerceptronRun",
        "terminal": "mark1.cli.perceptron_view",
    },
    "neuron": {
        "scenario": "mark1.textbook.scenario:NeuronScenario",
        "run": "mark1.textbook.run:NeuronRun",
        "terminal": "mark1.cli.textbook_view",
    },
    "mlp": {
        "scenario": "mark1.textbook.scenario:NetworkScenario",
        "run": "mark1.textbook.run:NetworkRun",
        "terminal": "mark1.cli.textbook_view",
    },
}


def code_of(model: str, job: Literal["scenario", "run", "terminal"]) -> Any:
    """A model's `Scenario` class, its `Run` class, or the module that has its `preview` and `summarise`."""
    return pkgutil.resolve_name(MODELS[model][job])
