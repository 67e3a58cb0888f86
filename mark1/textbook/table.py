"""Examples from a user's table: which column is the class, and which are inputs."""

import unicodedata
from dataclasses import replace
from pathlib import Path

import numpy as np

from mark1.errors import InputError, check_known, plain, quoted, suggest
from mark1.scenario.data import Data
from mark1.scenario.values import spelling
from mark1.textbook.cells import read_cells
from mark1.textbook.csv_file import CsvFile
from mark1.textbook.examples import Examples, in_order

ROW_NAMES = ("", "id", "index", "rownames", "unnamed:_0")  # such a column would give sorted classes away
LABEL_NAMES = ("class", "label", "target", "y")


def read_table(path: Path, data: Data) -> Examples:
    key = "label_column" if data.value_column is None else "value_column"
    named: str | None = getattr(data, key)
    table = CsvFile(path, named)
    names = table.names
    notes = [] if table.headed else [f"{table.origin} has no header, so its columns are named 1 to {len(names)}."]
    if named is None and spelling(names[-1]) not in LABEL_NAMES:
        notes.append(f"The classes are taken from the last column, {quoted(names[-1])}; label_column chooses another.")
    target = len(names) - 1 if named is None else _column(table, named, key)
    if data.columns:
        inputs = [_column(table, name, "columns") for name in data.columns]
        if target in inputs or len(set(inputs)) < len(inputs):
            raise InputError(f"must name each input once, and not {quoted(names[target])}.", ("data", "columns"))
    else:
        others = [n for n in range(len(names)) if n != target]
        inputs = [n for n in others if spelling(names[n]) not in ROW_NAMES]
        notes += [
            f"Column {quoted(names[n]) if names[n] else n + 1} is taken for row numbers and left out; "
            "`columns` chooses the inputs."
            for n in sorted(set(others) - set(inputs))
        ]
        if not inputs:
            raise table.refusal(f"there is no column of inputs beside {quoted(names[target])}.")
    columns = tuple(names[n] for n in inputs)
    if data.value_column is not None:
        numbers, _ = read_cells(table, [*inputs, target], None)
        examples = Examples(numbers[:, :-1].copy(), numbers[:, -1].copy(), columns, ())
    else:
        numbers, labels = read_cells(table, inputs, target)
        tidy = {label: unicodedata.normalize("NFC", label) for label in set(labels)}
        labels = [tidy[label] for label in labels]
        notes += _look_alikes(set(labels))
        if not table.headed and named is None and labels.count(labels[0]) == 1:
            fix = f"If it is, give label_column: {plain(labels[0])}; if not, label_column: {len(names)}."
            raise table.refusal(f"this row holds numbers, but may be the header. {fix}", table.skipped + 1)
        if data.only:
            kept = [unicodedata.normalize("NFC", name) for name in data.only]
            for name in kept:
                check_known("class", name, in_order(set(labels)), ("data", "only"))
            numbers = numbers[np.array([label in kept for label in labels])]
            labels = [label for label in labels if label in kept]
        examples = Examples.labelled(numbers, labels, columns)
    return replace(examples, target=names[target], notes=tuple(notes))


def _look_alikes(classes: set[str]) -> list[str]:
    """A note on the first two classes that may be one, typed in two ways."""
    seen: dict[str, str] = {}
    for name in sorted(classes):
        bare = spelling(unicodedata.normalize("NFKC", name)).rstrip(".")
        if len(bare) > 1 and seen.setdefault(bare, name) != name:
            return [
                f"{quoted(seen[bare])} and {quoted(name)} are taken for two classes. If they are one, mend the table."
            ]
    return []


def _column(table: CsvFile, name: str, key: str) -> int:
    """Another letter case or spacing will do, unless only that tells two columns apart."""
    found = [n for n, each in enumerate(table.names) if each == name]
    found = found or [n for n, each in enumerate(table.names) if spelling(each) == spelling(name)]
    if len(found) > 1:
        raise InputError(f"{table.origin} has {len(found)} columns named {quoted(name)}. Rename one.", ("data", key))
    if not found:
        raise InputError(f"{table.origin} has no column {quoted(name)}. {suggest(name, table.names)}", ("data", key))
    return found[0]
