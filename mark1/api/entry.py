"""`run` and `load`, for every model."""

import os
import pkgutil
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from mark1.api.run import Ready, Request, Run
from mark1.errors import InputError
from mark1.reporter import Reporter, silent
from mark1.results import storage
from mark1.scenario.document import Document, ScenarioSource
from mark1.scenario.reader import model_of
from mark1.scenario.values import spelling

MODELS = {
    "mark1": "mark1.api.perceptron:PerceptronRun",
    "neuron": "mark1.api.textbook:NeuronRun",
    "mlp": "mark1.api.textbook:NetworkRun",
}


def _run_class(model: str) -> type[Run]:
    found: type[Run] = pkgutil.resolve_name(MODELS[model])
    return found


def prepare(
    scenario: ScenarioSource,
    seed: int | None = None,
    overrides: Mapping[str, Any] | None = None,
    progress: Reporter = silent,
) -> Ready:
    """Read a scenario and its cards, and refuse whatever is wrong with them, without running it."""
    changes = dict(overrides or {}) | ({} if seed is None else {"seed": seed})
    stored = None
    if not isinstance(scenario, Mapping) and storage.is_run(Path(scenario)):
        stored = storage.load(Path(scenario))
        if "machine.preset" in map(spelling, changes):
            raise InputError("a stored run gives every setting, so a preset would change nothing. Set the keys.")
        document = Document.open(stored.scenario.resolved(), changes)
        document.name = stored.name
    else:
        document = Document.open(scenario, changes)
    with document.blamed():
        return _run_class(model_of(document)).prepare(Request(document, stored, bool(changes), progress))


def run(
    scenario: ScenarioSource,
    seed: int | None = None,
    overrides: Mapping[str, Any] | None = None,
    *,
    trace: Callable[[Any], None] | None = None,
    progress: Reporter = silent,
) -> Any:
    """Run a built-in name, a scenario file, a dict, or a stored run over again. Nothing is written.

    `overrides` maps dotted keys to values. `trace` is called with each event: `print` will do.
    The result is a `Run` of the scenario's model.
    """
    return prepare(scenario, seed, overrides, progress).run(trace, progress)


def load(path: str | os.PathLike[str]) -> Any:
    """Open a stored run, as a `Run` of its model."""
    record = storage.load(Path(path))
    return _run_class(record.scenario.resolved()["model"])(record)
