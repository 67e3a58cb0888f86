"""The numbers and class names in a table's cells."""

import re
from array import array
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from mark1.arrays import Floats
from mark1.errors import InputError, quoted
from mark1.scenario.values import LARGEST
from mark1.textbook.csv_file import CsvFile, is_number, pointed

MISSING = ("", "?", "nan", "n/a", "#n/a")
# Where each mark cannot be parting thousands.
DECIMAL = {mark: re.compile(rf"\b0[{mark}]|\d{{4}}[{mark}]|[{mark}](?!\d{{3}}\b)") for mark in ".,"}


def read_cells(table: CsvFile, numeric: Sequence[int], label: int | None) -> tuple[Floats, list[str]]:
    """The numbers of some columns, and the text of another."""
    if table.delimiter != ";":
        with suppress(ValueError):  # whatever is less than clean is read again, row by row
            return _clean(table, numeric, label)
    return _row_by_row(table, numeric, label)


def _clean(table: CsvFile, numeric: Sequence[int], label: int | None) -> tuple[Floats, list[str]]:
    """NumPy's reader, which is quick, and takes only plain numbers in full rows."""
    wanted = set(numeric)
    kinds = np.dtype([("", float if n in wanted else object) for n in range(len(table.names))])
    with table.opened() as file:
        rows = np.loadtxt(file, kinds, None, table.delimiter, skiprows=table.skipped, quotechar='"', ndmin=1)
    numbers = np.empty((len(rows), len(numeric)))
    for at in range(0, len(rows), 1000):  # a part that fits the cache
        np.stack([rows[at : at + 1000][f"f{n}"] for n in numeric], 1, out=numbers[at : at + 1000])
    labels = [] if label is None else [cell.strip() for cell in rows[f"f{label}"]]
    doubtful = any(name.lower() in MISSING or '"' in name or "\n" in name for name in set(labels))
    if doubtful or "\n" in str(rows[-1][-1]) or not -LARGEST <= numbers.min() <= numbers.max() <= LARGEST:
        raise ValueError
    return numbers, labels


def _row_by_row(table: CsvFile, numeric: Sequence[int], label: int | None) -> tuple[Floats, list[str]]:
    values, labels, width = array("d"), [], len(table.names)
    marks: dict[str, tuple[int, str]] = {}  # where each decimal mark was first seen
    sure = {"," if table.delimiter == ";" else "."}  # the marks that are known to be decimal
    for line, cells in table.rows():
        if cells[-1].endswith("\n") or (label is not None and "\n" in "".join(cells[label : label + 1])):
            raise table.refusal("a cell runs on over several lines. Look for an unclosed quote above.", line)
        if len(cells) > width:
            fix = "Quote cells that hold a comma, decimal commas too" if table.delimiter == "," else "Mend the row"
            raise table.refusal(f"this row has {len(cells)} cells, and the table has {width} columns. {fix}.", line)
        cells += [""] * (width - len(cells))
        text = "\0".join([cells[n] for n in numeric])
        for mark in ".,":
            if mark not in marks and mark in text:
                marks[mark] = line, next(cells[n] for n in numeric if mark in cells[n])
            if mark not in sure and mark in text and DECIMAL[mark].search(text):
                sure.add(mark)
        try:
            row = list(map(float, pointed(text).split("\0")))
        except ValueError:
            row = []
        if len(row) != len(numeric) or not sum(map(abs, row)) <= LARGEST:
            for n in numeric:
                if not is_number(cells[n]):
                    raise _bad_cell(table, line, n, cells[n])
        values.extend(row)
        if label is not None:
            labels.append(cells[label].strip())
            if labels[-1].lower() in MISSING:
                raise _bad_cell(table, line, label, "")
    if len(marks) > 1 or marks.keys() - sure:
        (line, cell), *other = marks.values()
        clash = f", as line {other[0][0]} has {quoted(other[0][1])}" if other else ""
        fix = "Save the table with commas between cells, decimal points, and no thousands separators."
        raise table.refusal(f"the mark in {quoted(cell)} may be for decimals or for thousands{clash}. {fix}", line)
    return np.frombuffer(values).reshape(-1, len(numeric)), labels


def _bad_cell(table: CsvFile, line: int, column: int, cell: str) -> InputError:
    name = quoted(table.names[column])
    if cell.strip().lower() in MISSING:
        return table.refusal(f"column {name} has no value in this row. Fill it in, or remove the row.", line)
    return table.refusal(
        f"column {name} holds {quoted(cell.strip())}, which is not a number such as 1234.5 between -1e15 and 1e15. "
        "Mend it; or, if the column is no input, name the classes with label_column and the inputs with columns.",
        line,
    )
