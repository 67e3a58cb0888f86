"""What a sweep can range over: the values of a dotted key, whole scenarios, and the user's own rules and laws."""

import itertools
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mark1.api.entry import open_document
from mark1.errors import InputError, plain, quoted
from mark1.machine.custom import name_of
from mark1.results import storage
from mark1.scenario.document import Document, ScenarioSource
from mark1.scenario.yaml_tree import as_typed, from_python

MOST_RUNS = 100_000
SCENARIO, PARTS = "scenario", ("rule", "law")  # the keys that are not settings
BUILT_IN = {"rule": "built-in rule", "law": "no added law"}  # what None is called
Frozen = dict[str, Any] | Path


@dataclass(frozen=True)
class Source:
    """A scenario as it was given, and as it was when the sweep began."""

    given: ScenarioSource
    frozen: Frozen

    @classmethod
    def of(cls, scenario: ScenarioSource) -> "Source":
        """The frozen form means the same in another folder, and after its file has been edited."""
        document, _ = open_document(scenario, None, None)
        if not isinstance(scenario, Mapping) and storage.is_run(Path(scenario)):
            return cls(scenario, Path(scenario).resolve())
        document.override("relative_to", document.folder / str(document.get("relative_to") or "."))
        document.override("title", document.get("title") or document.name)
        return cls(scenario, from_python(document.tree))


@dataclass(frozen=True)
class Choice:
    """One value of one swept key: what the table calls it, and what it changes."""

    cell: Any
    overrides: dict[str, Any] = field(default_factory=dict)
    parts: dict[str, Any] = field(default_factory=dict)
    source: Source | None = None


def choices(key: str, given: Any) -> list[Choice]:
    if key == SCENARIO:
        raise InputError('to compare scenarios, list them: mark1 sweep a.yaml b.yaml, or mark1.sweep(["a", "b"]).')
    if key in PARTS:
        return _parts(key, given)
    if isinstance(given, Mapping):  # values with names
        values = map(from_python, listed(key, given.values()))
        return [Choice(str(name), {key: value}) for name, value in zip(given, values, strict=True)]
    return [Choice(cell(value), {key: value}) for value in map(from_python, listed(key, given))]


def scenario_choices(scenarios: Sequence[ScenarioSource]) -> list[Choice]:
    """Scenarios go by their titles. Where those are alike they go by their names, or else by their places."""
    sources = list(map(Source.of, scenarios))
    documents: list[Document] = [open_document(each, None, None)[0] for each in scenarios]
    titles = [str(each.get("title") or each.name) for each in documents]
    numbered = [f"{title} ({number})" for number, title in enumerate(titles, 1)]
    ways = (titles, [each.name for each in documents], [each.origin for each in documents], numbered)
    names = next(way for way in ways if len(set(way)) == len(way))
    return [Choice(name, source=source) for name, source in zip(names, sources, strict=True)]


def _parts(kind: str, given: Any) -> list[Choice]:
    """Functions go by their own names, or by the keys of a dict. A rule may also be the name of a built-in one."""
    parts = listed(kind, given.values() if isinstance(given, Mapping) else given)
    own_names = [BUILT_IN[kind] if part is None else part if isinstance(part, str) else name_of(part) for part in parts]
    names = list(map(str, given)) if isinstance(given, Mapping) else own_names
    if len(set(names)) < len(names) or "<lambda>" in names:
        raise InputError(f'{kind}: each function needs a name of its own. Give a dict, as {{"name": function}}.')
    if not any(map(callable, parts)):
        example = "training.rule" if kind == "rule" else "machine.potentiometers.decay_time"
        raise InputError(f"{kind}: takes functions from Python. For the built-in ones, sweep a key such as {example}.")
    return [
        Choice(name, {"training.rule": part})
        if kind == "rule" and isinstance(part, str)
        else Choice(name, parts={kind: part})
        for name, part in zip(names, parts, strict=True)
    ]


def listed(key: str, given: Any) -> list[Any]:
    if isinstance(given, str | Mapping) or not isinstance(given, Iterable):
        raise InputError(f"{plain(key)}: expected a list of values to try, not {quoted(given)}.")
    if not (values := list(itertools.islice(given, MOST_RUNS + 1))):
        raise InputError(f"{plain(key)}: has no values to try.")
    return values


def cell(value: Any) -> Any:
    """A value for the table: a number if it is plainly one, and otherwise its text."""
    if isinstance(value, list | dict):
        return as_typed(value)
    if not isinstance(value, str):  # data in memory
        return type(value).__name__
    if re.fullmatch(r"-?(0|[1-9]\d{0,15})(\.\d+)?([eE][+-]?\d\d?)?", value):  # "011" is a code
        return json.loads(value)
    return value.lower() if value in ("True", "False") else value
