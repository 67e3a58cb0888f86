"""Scenario text from a page, a link or a student, which must not make this computer read its files."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any, get_args

from pydantic import BaseModel

from mark1.api.entry import _run_class
from mark1.api.run import Ready, Request
from mark1.cards.typefaces import BUILT_IN
from mark1.errors import InputError, Key, quoted
from mark1.reporter import silent
from mark1.scenario import values
from mark1.scenario.document import Document
from mark1.scenario.reader import model_of, read


def untrusted(text: bytes | str, name: str, allowed: Sequence[Ready] = ()) -> Ready:
    """Get a scenario ready. It may name the files that one of the `allowed` scenarios names, and no others."""
    document = Document.from_text(text, name)
    with document.blamed():
        named = dict(files_named(read(document)))
        like = _source_of(named, allowed) if named else None
        document.override("relative_to", Path(like.inputs()[0].relative_to).resolve() if like else ".")
        return _run_class(model_of(document)).prepare(Request(document, like.original if like else None, True, silent))


def files_named(value: Any, key: Key = (), is_path: bool = False) -> Iterator[tuple[Key, str]]:
    """Each file or folder that a scenario's settings name, with the setting's key."""
    if isinstance(value, BaseModel):
        for name, (typed, holds_path) in _settings(type(value)).items():
            yield from files_named(getattr(value, name), (*key, typed), holds_path)
    elif isinstance(value, dict | tuple | list):
        for place, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from files_named(item, (*key, place), is_path)
    elif is_path and isinstance(value, str) and not ("typeface" in key[-2:] and values.spelling(value) in BUILT_IN):
        yield key, value


@cache
def _settings(section: type[BaseModel]) -> dict[str, tuple[str, bool]]:
    """Each setting's name as it is typed, and whether it holds paths."""
    fields = {name: field for name, field in section.model_fields.items() if name != "relative_to"}
    return {name: (field.alias or name, _is_path(field.rebuild_annotation())) for name, field in fields.items()}


def _is_path(annotation: Any) -> bool:
    """Whether a setting's type holds `PathText`."""
    return getattr(annotation, "func", None) is values.path or any(map(_is_path, get_args(annotation)))


def _source_of(named: dict[Key, str], allowed: Sequence[Ready]) -> Ready:
    """The allowed scenario that names all of these files."""
    strangers = named
    for ready in allowed:
        known = {path for _, path in files_named(ready.inputs()[0])}
        strangers = min(strangers, {key: path for key, path in named.items() if path not in known}, key=len)
        if not strangers:
            return ready
    key, path = next(iter(strangers.items()))
    raise InputError(f"{quoted(path)} is a file, which only a scenario given on the command line may name.", key)
