"""Scenario text from a page, a link or a student, which must not make this computer read its files."""

import os
from collections.abc import Callable
from pathlib import Path

from mark1.api.entry import ready_for
from mark1.api.perceptron import ReadyPerceptron
from mark1.api.retention_table import read_retention_table
from mark1.api.run import Ready, Request
from mark1.arrays import Array
from mark1.cards.file_cache import TRAINED_BEFORE
from mark1.cards.typefaces import BUILT_IN
from mark1.errors import quoted
from mark1.reporter import silent
from mark1.scenario.document import Document
from mark1.scenario.experiment import Experiment
from mark1.scenario.plan import plan
from mark1.scenario.reader import model_of, read
from mark1.scenario.section import Scenario
from mark1.scenario.values import path_check, spelling


def untrusted(text: bytes | str, name: str, allowed: Ready | None = None) -> Ready:
    """Get a scenario ready. It may name the files that an `allowed` one of its model names, and no others."""
    document = Document.from_text(text, name)
    like = confine(document, allowed)
    stored = like.original if like else None
    return ready_for(Request(document, stored, True, silent, cards=_cards_read(like)))


def _cards_read(ready: Ready | None) -> dict[str, Array]:
    """Photographs are slow to read, so an edit takes those that its scenario has read."""
    arrays = ready.setup.library.file_cache.arrays if isinstance(ready, ReadyPerceptron) else {}
    return {name: array for name, array in arrays.items() if name != TRAINED_BEFORE}


def confine(document: Document, allowed: Ready | None) -> Ready | None:
    """Refuse a document that names other files than an allowed scenario does. If it names any, give that scenario."""
    for key in [key for key in document.tree if spelling(key) == "relative_to"]:
        del document.tree[key]
    document.folder = Path(os.devnull)
    like = allowed if allowed and allowed.model == model_of(document) else None
    known: set[str] = set()

    def refuse_others(path: str) -> None:
        if like and not known:
            known.update(files_named(like.inputs()[0]))
            document.folder = Path(like.inputs()[0].relative_to)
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
            if isinstance(scenario := read(document), Experiment):
                plan(scenario)  # which reads the settings of `set` steps
    finally:
        path_check.reset(token)
