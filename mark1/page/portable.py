"""A scenario as text that names no file, with its pictures or its table written into it."""

from typing import Any

from mark1.api.perceptron import ReadyPerceptron
from mark1.api.run import Ready
from mark1.api.textbook import ReadyTextbook
from mark1.console.saving import yaml_text
from mark1.errors import InputError, quoted
from mark1.scenario.textbook import NetworkScenario
from mark1.textbook.network_training import method_of


def portable_text(ready: Ready) -> str:
    try:
        return yaml_text(_with_pictures(ready) if isinstance(ready, ReadyPerceptron) else _with_points(ready))
    except InputError as error:
        raise InputError(f"{quoted(ready.name)} cannot go in a page: {error}") from None


def _with_pictures(ready: ReadyPerceptron) -> dict[str, Any]:
    from mark1.cards.inline import self_contained

    return self_contained(ready.setup.library)


def _with_points(ready: Ready) -> dict[str, Any]:
    assert isinstance(ready, ReadyTextbook)
    stated, data, examples = ready.scenario.written(), ready.scenario.data, ready.examples
    if not data.table:
        return stated
    if not examples.classes:
        raise InputError("a page takes only a table of classes.", ("data", "value_column"))
    rows = zip(examples.inputs.tolist(), examples.targets.tolist(), strict=True)
    points = [[*inputs, examples.classes[target]] for inputs, target in rows]
    if isinstance(ready.scenario, NetworkScenario):  # for points, `auto` would mean another method
        stated["mlp"] = stated.get("mlp", {}) | {"method": method_of(ready.scenario)}
    return stated | {"data": {"points": points, "hold_out": data.hold_out}}
