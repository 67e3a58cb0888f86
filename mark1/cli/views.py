"""Finds the module that prints a model's preview and summary."""

import importlib
from types import ModuleType

VIEWS = {"mark1": "perceptron_view", "neuron": "textbook_view", "mlp": "textbook_view"}


def view(model: str) -> ModuleType:
    """It has `preview(ready, full)` and `summarise(run)`."""
    return importlib.import_module(f"mark1.cli.{VIEWS[model]}")
