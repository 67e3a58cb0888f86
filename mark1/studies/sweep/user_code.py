"""The functions that a user gives a sweep from Python: a rule, a law, and measures."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from mark1.api.run import Run
from mark1.errors import InputError, PartError, plain, quoted

Measure = Callable[[Any], Any]
Measures = Mapping[str, Measure] | Iterable[str | Measure] | str | Measure


@dataclass(frozen=True)
class UserCode:
    parts: dict[str, Any] = field(default_factory=dict)  # the `rule` and the `law`, if given
    measures: dict[str, Measure] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.parts or self.measures)

    def measure(self, run: Run) -> dict[str, Any]:
        return {name: _measured(name, function, run) for name, function in self.measures.items()}

    def sources(self) -> list[str]:
        """The text of each function or class, where Python has it, so that an edited one is not resumed."""
        return [f"{name}: {_source(code)}" for name, code in [*self.parts.items(), *self.measures.items()]]


def named_measures(given: Measures) -> tuple[list[str], dict[str, Measure]]:
    """All of the names, and the functions among them. A function in a list goes by its own name."""
    if isinstance(given, Mapping):
        pairs: list[tuple[str, Any]] = [(str(name), function) for name, function in given.items()]
    else:
        listed = [given] if isinstance(given, str) or not isinstance(given, Iterable) else given
        pairs = [(each, each) if isinstance(each, str) else (getattr(each, "__name__", ""), each) for each in listed]
    functions: dict[str, Measure] = {}
    for name, function in pairs:
        if function is name:
            continue
        if not callable(function):
            raise InputError(f"measures: {quoted(function)} is not a function of a run.")
        if name in ("", "<lambda>", *functions):
            raise InputError('measures: each function needs a name of its own. Give a dict, as {"name": function}.')
        functions[name] = function
    return [name for name, _ in pairs], functions


def _measured(name: str, function: Measure, run: Run) -> Any:
    try:
        value = function(run)
    except Exception as error:
        raise PartError(f"the measure {quoted(name)} raised {plain(repr(error))}.") from error
    if isinstance(value, np.generic | np.ndarray) and value.size == 1:
        value = value.item()
    if not isinstance(value, int | float | str | None):
        kind = type(value).__name__
        raise PartError(f"the measure {quoted(name)} gave a {kind}. It must give one number, a word, or None.")
    return None if isinstance(value, float) and not np.isfinite(value) else value


def _source(code: Any) -> str:
    defined = code if inspect.isroutine(code) else type(code)
    try:
        return inspect.getsource(defined)
    except (OSError, TypeError):  # as for a class that is defined in a notebook
        return str(defined.__qualname__)
