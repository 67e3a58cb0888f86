"""A table's cells, as numbers, as text or as the names of classes."""

import math
import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Self

import numpy as np

from mark1.arrays import Array, Bools, Floats, Ints
from mark1.errors import InputError, quoted

MOST_VALUES, MOST_COLUMNS = 50_000_000, 10_000  # five copies of the values, which a run may hold, fit 2 GB
LARGEST = 1e15
CHUNK = 100_000  # cells that are converted at once
MISSING = frozenset(("", "?", "na", "nan", "n/a", "#n/a", "<na>", "null"))
TRUTH = {"false": 0.0, "true": 1.0}
TOTAL = re.compile(r"((grand|overall) )?(totals?|sum|summe|gesamt|mean|average):?", re.IGNORECASE)
LABEL_NAMES = ("class", "classes", "label", "labels", "target")
# As 1, 1.0 or NumPy's 1.000e+00. Not 1.000, which may be a thousand.
NUMBERED_CLASS = re.compile(r"[-+−]?((0|[1-9]\d*)([.,](0|00|0{4,}))?|\d\.\d+e[-+]\d\d)")
# Digits in threes, parted by spaces or by the mark that is not the decimal one.
GROUPED = {
    decimal: re.compile(rf"[-+]?[1-9]\d{{0,2}}([{other} \xa0\u202f'’])\d{{3}}(\1\d{{3}})*([{decimal}]\d*)?")
    for decimal, other in (".,", ",.")
}


def number(cell: str, decimal: str = ".") -> float | None:
    """The number in a cell, given its decimal mark."""
    text = cell.strip().replace("−", "-")
    if groups := GROUPED[decimal].fullmatch(text):
        text = text.replace(groups[1], "")
    try:
        value = float(_pointed(text, decimal))
    except ValueError:
        return TRUTH.get(text.lower())
    return value if abs(value) <= LARGEST else None


def _pointed(text: str, decimal: str) -> str:
    """Decimal commas become points. A point among them spoils its number, since it may part thousands."""
    return text if decimal == "." else text.replace(".", "?").replace(",", ".")


def is_number(cell: str) -> bool:
    return number(cell, ".") is not None or number(cell, ",") is not None


def rough_value(cell: str) -> float:
    """The number in a cell under either decimal mark, or 0."""
    return number(cell) or number(cell, ",") or 0.0


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in MISSING


def class_key(label: str) -> str | float:
    """What the spellings of one class share: 1 is 1.0 and +1, but 01 is a code of its own."""
    value = number(label.replace(",", ".")) if NUMBERED_CLASS.fullmatch(label) else None
    return unicodedata.normalize("NFC", label) if value is None else value


def check_size(rows: int, columns: int) -> None:
    if rows * columns > MOST_VALUES or columns > MOST_COLUMNS:
        raise InputError(
            f"about {rows:,} rows of {columns:,} columns are past the limit of {MOST_VALUES:,} values "
            f"or {MOST_COLUMNS:,} columns. Use fewer."
        )


class BadCell(InputError):
    """A cell that is missing, or is no number."""

    fix = "Mend it, or leave out the column. If this line is the header, give its number as `header`."


class UnclearMark(BadCell):
    """A point or a comma that may be for decimals or for thousands."""

    fix = "Give decimal: point, or decimal: comma."


@dataclass(frozen=True)
class Table(ABC):
    """Rows and columns are numbered from 0."""

    origin: str  # what messages call it
    names: list[str]  # of the columns; 1, 2, 3... if there is no header
    headed: bool
    lines: Ints  # what messages call each row
    _known_texts: dict[int, list[str]] = field(default_factory=dict, init=False)

    def __len__(self) -> int:
        return len(self.lines)

    @abstractmethod
    def row(self, row: int) -> list[str]: ...

    @abstractmethod
    def _texts(self, column: int) -> list[str]: ...

    @abstractmethod
    def where(self, kept: Bools) -> Self:
        """The table with only some of its rows."""

    @abstractmethod
    def _plain_numbers(self, rows: slice, columns: Sequence[int], decimal: str) -> Floats:
        """NumPy's conversion, which is quick, and raises ValueError at anything but a plain number."""

    def _decimal_mark(self, columns: Sequence[int]) -> str:
        return "."

    def refusal(self, message: str, row: int | None = None) -> InputError:
        return InputError(f"{self.origin}{'' if row is None else f':{self.lines[row]}'}: {message}")

    def texts(self, column: int) -> list[str]:
        """A column's cells, without the spaces around them."""
        if column not in self._known_texts:
            self._known_texts[column] = self._texts(column)
        return self._known_texts[column]

    def numbers(self, columns: Sequence[int]) -> Floats:
        """Rows × the given columns. True and false are 1 and 0."""
        decimal = self._decimal_mark(columns)
        values = np.empty((len(self), len(columns)))
        step = CHUNK // len(self.names)
        for start in range(0, len(self), step):
            part = slice(start, start + step)
            with suppress(ValueError):
                values[part] = self._plain_numbers(part, columns, decimal)
                if abs(values[part]).max() <= LARGEST:
                    continue
            values[part] = [self._row_numbers(row, columns, decimal) for row in range(len(self))[part]]
        return values

    def _row_numbers(self, row: int, columns: Sequence[int], decimal: str) -> list[float]:
        cells, values = self.row(row), []
        for column in columns:
            if (value := number(cells[column], decimal)) is None:
                raise self.bad_cell(row, column)
            values.append(value)
        return values

    def labels(self, column: int) -> list[str]:
        """Each row's class, in the shortest of the spellings that the class has."""
        texts = self.texts(column)
        names: dict[str | float, str] = {}
        spelled: dict[str, str] = {}
        for text in sorted(dict.fromkeys(texts), key=len):
            if is_missing(text):
                raise self.bad_cell(texts.index(text), column)
            if "\n" in text:
                raise self.refusal("a class runs over several lines. Look for an unclosed quote.", texts.index(text))
            key = class_key(text)
            name = f"{key:.15g}" if isinstance(key, float) and "e" in text else unicodedata.normalize("NFC", text)
            spelled[text] = names.setdefault(key, name)
        return [spelled[text] for text in texts]

    def ends_in_totals(self, label: int) -> bool:
        """Whether the last row is called a total, or adds up the rows above it. `label` is the column of classes."""
        if len(self) < 3:
            return False
        last = self.row(len(self) - 1)
        if any(TOTAL.fullmatch(cell) and self.texts(column).count(cell) == 1 for column, cell in enumerate(last)):
            return True
        totals = {column: rough_value(cell) for column, cell in enumerate(last) if column != label and is_number(cell)}
        largest = sorted(totals, key=totals.__getitem__)[-3:]
        first = self.row(0)  # it rules out most tables without a pass over all their rows
        if len(self) < 5 or not largest or any(totals[column] <= rough_value(first[column]) for column in largest):
            return False
        for column in largest:
            *values, total = map(rough_value, self.texts(column))
            if total <= max(values) or not math.isclose(sum(values), total, rel_tol=1e-6):
                return False
        return is_missing(last[label]) or self.texts(label).count(last[label]) == 1

    def complete(self, columns: Sequence[int]) -> Bools:
        """Which rows have a value in each of the columns."""
        rows = map(self.row, range(len(self)))
        return np.array([MISSING.isdisjoint(cells[column].lower() for column in columns) for cells in rows], bool)

    def bad_cell(self, row: int, column: int) -> BadCell:
        name, cell = quoted(self.names[column]), self.row(row)[column]
        message = f"column {name} holds {quoted(cell)}, which is not a number such as 1234.5 between -1e15 and 1e15."
        if is_missing(cell):
            message = f"column {name} has no value in this row."
        return BadCell(self.refusal(message, row).message)


@dataclass(frozen=True)
class FileTable(Table):
    """A table from a file. Each row is one string, since a string for each cell would take ten times the memory."""

    rows: list[str]  # each with a cell for every column
    separator: str
    decimal: str | None  # the decimal mark, if the user has said which
    point_is_decimal: bool  # as it must be in a workbook, or where commas part the cells

    def row(self, row: int) -> list[str]:
        return [cell.strip() for cell in self.rows[row].split(self.separator)]

    def _texts(self, column: int) -> list[str]:
        from_end = len(self.names) - column
        if column < from_end:
            return [row.split(self.separator, column + 1)[column].strip() for row in self.rows]
        return [row.rsplit(self.separator, from_end)[1].strip() for row in self.rows]

    def where(self, kept: Bools) -> Self:
        return replace(self, rows=list(compress(self.rows, kept.tolist())), lines=self.lines[kept])

    def _plain_numbers(self, rows: slice, columns: Sequence[int], decimal: str) -> Floats:
        lines = self.rows[rows] if decimal == "." else [_pointed(row, decimal) for row in self.rows[rows]]
        return np.loadtxt(lines, comments=None, delimiter=_pointed(self.separator, decimal), usecols=columns, ndmin=2)

    def _decimal_mark(self, columns: Sequence[int]) -> str:
        """The mark that the cells themselves show to be the decimal one."""
        if self.decimal:
            return self.decimal
        marks = ".,".replace(self.separator, "")
        first = {mark: found for mark in marks if (found := next(self._marked(mark, columns), None))}
        if not first or (self.point_is_decimal and "," not in first):
            return "."
        for mark in first:
            other = "," if mark == "." else "."
            if other in first:  # a cell such as 1,234.5 settles it
                proofs = (mark in cell and number(cell, mark) is not None for _, cell in self._marked(other, columns))
            else:  # so does one such as 0.125 or 1.5
                proofs = (not GROUPED[other].fullmatch(cell) for _, cell in self._marked(mark, columns))
            if any(proofs):
                return mark
        (row, cell), *others = sorted(first.values(), reverse=True)
        clash = f", as line {self.lines[others[0][0]]} has {quoted(others[0][1])}" if others else ""
        message = f"the mark in {quoted(cell)} may be for decimals or for thousands{clash}."
        raise UnclearMark(self.refusal(message, row).message)

    def _marked(self, mark: str, columns: Sequence[int]) -> Iterator[tuple[int, str]]:
        """The numbers that hold a mark, each with its row."""
        for row, text in enumerate(self.rows):
            if mark in text:
                cells = text.split(self.separator)
                marked = (cells[column] for column in columns if mark in cells[column])
                yield from ((row, cell.strip().replace("−", "-")) for cell in marked if is_number(cell))


@dataclass(frozen=True)
class ArrayTable(Table):
    """A table from Python, with an array for each column."""

    arrays: list[Array]

    def row(self, row: int) -> list[str]:
        return [str(array[row]).strip() for array in self.arrays]

    def _texts(self, column: int) -> list[str]:
        return [str(value).strip() for value in self.arrays[column].tolist()]

    def where(self, kept: Bools) -> Self:
        return replace(self, arrays=[array[kept] for array in self.arrays], lines=self.lines[kept])

    def refusal(self, message: str, row: int | None = None) -> InputError:
        return InputError(message if row is None else f"row {self.lines[row]}, counting from 0: {message}")

    def _plain_numbers(self, rows: slice, columns: Sequence[int], decimal: str) -> Floats:
        return np.array([self.arrays[column][rows] for column in columns], float).T
