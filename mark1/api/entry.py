"""`run` and `load`, for every model."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from mark1.api.run import Ready, Request
from mark1.errors import InputError
from mark1.models import code_of
from mark1.reporter import Reporter, silent
from mark1.results import storage
from mark1.scenario.document import Document, ScenarioSource
from mark1.scenario.reader import model_of
from mark1.scenario.values import spelling

Part = Callable[..., Any] | None  # a rule or a law from the user's own code


def request(
    scenario: ScenarioSource,
    seed: int | None,
    overrides: Mapping[str, Any] | None,
    progress: Reporter,
    rule: Part,
    law: Part,
) -> Request:
    """Open a scenario, or that of a stored run, and lay the changes on it."""
    if not isinstance(overrides or {}, Mapping):
        raise InputError('overrides is a dict of dotted keys, such as {"machine.association.units": 64}.')
    changes = dict(overrides or {}) | ({} if seed is None else {"seed": seed})
    if not isinstance(scenario, Mapping | str | os.PathLike):
        raise InputError(f"a scenario is a name, a path or a dict, not a {type(scenario).__name__}.")
    if isinstance(scenario, Mapping) or not storage.is_run(Path(scenario)):
        return Request(Document.open(scenario, changes), None, bool(changes), progress, rule, law)
    stored = storage.load(Path(scenario))
    if "machine.preset" in map(spelling, changes):
        raise InputError("a stored run gives every setting, so a preset would change nothing. Set the keys.")
    document = Document.open(stored.scenario.resolved(), changes)
    document.name = stored.name
    return Request(document, stored, bool(changes), progress, rule, law)


def ready_for(asked: Request) -> Ready:
    model = model_of(asked.document)
    _check_parts(model, asked.rule, asked.law)
    with asked.document.blamed():
        ready: Ready = code_of(model, "run").prepare(asked)
    return ready


def prepare(
    scenario: ScenarioSource,
    seed: int | None = None,
    overrides: Mapping[str, Any] | None = None,
    progress: Reporter = silent,
    *,
    rule: Part = None,
    law: Part = None,
) -> Ready:
    """Read a scenario and its cards, and refuse whatever is wrong with them, without running it."""
    return ready_for(request(scenario, seed, overrides, progress, rule, law))


def run(
    scenario: ScenarioSource,
    seed: int | None = None,
    overrides: Mapping[str, Any] | None = None,
    *,
    rule: Part = None,
    law: Part = None,
    trace: Callable[[Any], None] | None = None,
    progress: Reporter = silent,
) -> Any:
    """Run a built-in name, a scenario file, a dict, or a stored run over again. Nothing is written.

    `overrides` maps dotted keys to values. `trace` is called with each event: `print` will do.
    The result is a `Run` of the scenario's model.
    """
    return prepare(scenario, seed, overrides, progress, rule=rule, law=law).run(trace, progress)


def load(path: str | os.PathLike[str], *, rule: Part = None, law: Part = None) -> Any:
    """Open a stored run, as a `Run` of its model. Its own rule and law are needed only to run the machine again."""
    record = storage.load(Path(path))
    model = record.scenario.resolved()["model"]
    _check_parts(model, rule, law)
    return code_of(model, "run")(record, rule, law) if rule or law else code_of(model, "run")(record)


def _check_parts(model: str, rule: Part, law: Part) -> None:
    if (rule or law) and model != "mark1":
        raise InputError(f"rule= and law= are for the Mark I, and this is model: {model}.")
