"""The scenarios that the page may open. It picks them by name from this list, and never names a file."""

from collections.abc import Sequence
from functools import cached_property

from mark1.api.entry import prepare
from mark1.api.perceptron import ReadyPerceptron
from mark1.console.script import IDLE, Script
from mark1.errors import InputError, quoted
from mark1.scenario import builtin
from mark1.scenario.document import Document, ScenarioSource
from mark1.scenario.reader import model_of


def ready_perceptron(
    source: ScenarioSource, seed: int | None = None, overrides: dict[str, object] | None = None
) -> ReadyPerceptron:
    ready = prepare(source, seed, overrides)
    if not isinstance(ready, ReadyPerceptron):
        raise InputError(f"{quoted(ready.name)} is a textbook model, which has no front panel. Use mark1 run.")
    return ready


def script_of(source: ScenarioSource, seed: int | None = None, overrides: dict[str, object] | None = None) -> Script:
    ready = ready_perceptron(source, seed, overrides)
    return Script(ready.name, ready.setup)


def blank(classes: Sequence[str]) -> Script:
    """A Mark I that knows the names of some classes, and has no cards of its own."""
    names = [name.strip() for name in classes]
    if len(names) < 2 or len(set(names)) < len(names) or not all(names):
        raise InputError("Give two or more classes, each with a name of its own.")
    cards: dict[str, object] = {"classes": {name: [] for name in names}}
    return Script("by-hand", script_of({"title": "Taught by hand", "cards": cards, "steps": [IDLE.written()]}).setup)


class Shelf:
    """The script that the console was started with, and the built-in scenarios of the Mark I."""

    def __init__(self, first: Script) -> None:
        self.first = first

    @cached_property
    def titles(self) -> dict[str, str]:
        documents = {name: Document.open(path) for name, path in builtin.paths().items()}
        own = {name: each.get("title") or name for name, each in documents.items() if model_of(each) == "mark1"}
        return own | {self.first.name: self.first.setup.scenario.title}

    def open(self, name: str) -> Script:
        if name not in self.titles:
            raise InputError(f"There is no scenario {quoted(name)} to open.")
        return self.first if name == self.first.name else script_of(builtin.paths()[name])
