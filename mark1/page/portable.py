"""A scenario as text that names no file, with its pictures or its table written into it."""

from typing import Any

from mark1.console.source import NO_SOURCE, Source, comments_in
from mark1.console.untrusted import files_named
from mark1.errors import InputError, quoted
from mark1.results.setup import Setup
from mark1.scenario.saved import note_line
from mark1.scenario.yaml_text import yaml_text
from mark1.simulation.setup import PerceptronSetup
from mark1.textbook.inline import with_points
from mark1.textbook.run import TextbookSetup


def portable_text(setup: Setup, source: Source = NO_SOURCE) -> str:
    """The `source` as it was typed, if that names no file. Otherwise its comments stand above the settings."""
    files = files_named(setup.scenario)
    if not files and "relative_to" not in source.text and source.states(setup.scenario.resolved()):
        return source.text
    try:
        settings = _with_pictures(setup) if isinstance(setup, PerceptronSetup) else _with_points(setup)
    except InputError as error:
        raise InputError(f"{quoted(setup.name)} cannot go in a page: {error}") from None
    text = comments_in(source.text, hidden={*files, "relative_to"}) + yaml_text(settings)
    if isinstance(setup, TextbookSetup) and source.note:  # without its note, a saved run would stop where it was saved
        text += note_line({key: value for key, value in source.note.items() if key not in ("origin", "about")})
    return text


def _with_pictures(setup: PerceptronSetup) -> dict[str, Any]:
    from mark1.cards.inline import self_contained

    return self_contained(setup.library)


def _with_points(setup: Setup) -> dict[str, Any]:
    assert isinstance(setup, TextbookSetup)
    if not setup.scenario.data.table:
        return setup.scenario.written()
    if not setup.examples.classes:
        raise InputError("a page takes only a table of classes.", ("data", "value_column"))
    return with_points(setup.scenario, setup.examples).written()
