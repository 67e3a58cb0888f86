"""A scenario as text that names no file, with its pictures or its table written into it."""

from typing import Any

from mark1.api.perceptron import ReadyPerceptron
from mark1.api.run import Ready
from mark1.api.textbook import ReadyTextbook
from mark1.console.saving import yaml_text
from mark1.errors import InputError, quoted
from mark1.textbook.inline import with_points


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
    if not ready.scenario.data.table:
        return ready.scenario.written()
    if not ready.examples.classes:
        raise InputError("a page takes only a table of classes.", ("data", "value_column"))
    return with_points(ready.scenario, ready.examples).written()
