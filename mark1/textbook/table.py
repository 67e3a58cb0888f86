"""Examples from a user's table, which is a file or columns given from Python."""

import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from mark1.errors import InputError, quoted
from mark1.readers.tables import Roles, Table, read_table
from mark1.readers.tables.layout import UnclearHeader
from mark1.readers.tables.roles import Choices, UnclearTable
from mark1.readers.tables.table import ArrayTable, check_size
from mark1.scenario.document import at_home
from mark1.scenario.values import spelling
from mark1.textbook.data import IN_MEMORY, Columns, Data
from mark1.textbook.examples import Examples


def table_examples(data: Data, folder: Path) -> Examples:
    """The examples of `data.table`, with a note on each thing that was decided. A path starts from the folder."""
    try:
        return _examples(data, folder)
    except UnclearHeader as doubt:
        raise _with_and_without_header(doubt, data, folder) from None


def _with_and_without_header(doubt: UnclearHeader, data: Data, folder: Path) -> UnclearTable:
    """The refusal of a table whose first row may be a header, with all the other keys that each reading needs."""
    problems: list[InputError] = []
    choices: Choices = []
    for header in (doubt.line, 0):
        ways: Choices = [[]]
        try:
            _examples(data.model_copy(update={"header": header}), folder)
        except UnclearTable as error:
            problems, ways = problems or error.problems, error.choices
        except InputError as error:
            problems = problems or [InputError(f"With header: {header}, {error.message}")]
        choices += [[f"header: {header}", *keys] for keys in ways]
    return UnclearTable.of([doubt, *problems], choices)


def _examples(data: Data, folder: Path) -> Examples:
    table = _opened(data, folder)
    roles = Roles(table, data)
    numbers, labels = roles.read()
    names = tuple(table.names[column] for column in roles.inputs)
    if labels:
        examples = Examples.labelled(numbers, labels, names, data.signs)
    else:
        examples = Examples(numbers[:, :-1].copy(), numbers[:, -1].copy(), names, ())
    notes = [] if table.headed else [f"{table.origin} has no header, so its columns are named 1 to {len(table.names)}."]
    target = table.names[roles.target[0]] if len(roles.target) == 1 else "class"
    return replace(examples, target=target, notes=(*notes, *roles.notes, *_look_alikes(examples.classes)))


def _opened(data: Data, folder: Path) -> Table:
    if isinstance(data.table, Columns):
        names, arrays = data.table.names, data.table.arrays
        check_size(len(arrays[0]), len(arrays))
        return ArrayTable("the table", names, True, np.arange(len(arrays[0])), arrays)
    assert data.table
    if data.table.startswith(IN_MEMORY):
        raise InputError("was given from Python, and only the examples taken from it were stored. Give it again.")
    decimal = {"point": ".", "comma": ",", None: None}[data.decimal]
    path, named = folder / at_home(data.table), data.value_column or data.label_column
    return read_table(path, header=data.header, sheet=data.sheet, decimal=decimal, named=named)


def _look_alikes(classes: Sequence[str]) -> list[str]:
    """A note on the first two classes that may be one, typed in two ways."""
    seen: dict[str, str] = {}
    for name in sorted(classes):
        bare = spelling(unicodedata.normalize("NFKC", name)).rstrip(".")
        if len(bare) > 1 and seen.setdefault(bare, name) != name:
            return [
                f"{quoted(seen[bare])} and {quoted(name)} are taken for two classes. If they are one, mend the table."
            ]
    return []
