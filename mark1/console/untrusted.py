"""Scenario text from a page, a link or a student, which must not make this computer read its files."""

import os
from collections.abc import Callable
from pathlib import Path

from mark1.api.entry import set_up
from mark1.cards.typefaces import BUILT_IN
from mark1.errors import quoted
from mark1.readers.retention_table import read_retention_table
from mark1.results.setup import Setup
from mark1.scenario.document import Document
from mark1.scenario.reader import model_of, read
from mark1.scenario.section import Scenario
from mark1.scenario.values import path_check, spelling


def untrusted(text: bytes | str, name: str, allowed: Setup | None = None) -> Setup:
    """Set up a scenario. It may name the files that an `allowed` one of its model names, and no others."""
    document = Document.from_text(text, name)
    return set_up(document, confine(document, allowed))


def confine(document: Document, allowed: Setup | None) -> Setup | None:
    """Refuse a document that names other files than an allowed scenario does. If it names any, give that scenario."""
    for key in [key for key in document.tree if spelling(key) == "relative_to"]:
        del document.tree[key]
    document.folder = Path(os.devnull)
    like = allowed if allowed and allowed.model == model_of(document) else None
    known: set[str] = set()

    def refuse_others(path: str) -> None:
        if like and not known:
            known.update(files_named(like.scenario))
            document.folder = Path(like.scenario.relative_to)
        if path not in known:
            raise ValueError(f"{quoted(path)} is a file, which only a scenario given on the command line may name.")

    _read_with(document, refuse_others)
    return like if known else None


def files_named(scenario: Scenario) -> set[str]:
    """The files and folders that a scenario names, as they are typed."""
    named: set[str] = set()
    _read_with(Document.open(scenario.resolved()), named.add)
    return named


def _read_with(document: Document, check: Callable[[str], object]) -> None:
    """Read all of a scenario's settings, with a check on each file that they name."""
    token = path_check.set(lambda path: spelling(path) in BUILT_IN or check(path))
    try:
        with document.blamed():
            read_retention_table(document)
            read(document)
    finally:
        path_check.reset(token)
