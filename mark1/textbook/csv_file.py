"""The layout of a CSV file as people save it: where its cells part, and where its rows begin."""

import csv
import io
import json
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import TextIO

from mark1.errors import InputError, plain
from mark1.scenario.values import LARGEST, spelling
from mark1.textbook.examples import check_size

FILE_BYTES = 1_000_000_000
HEAD, HEAD_ROWS = 1_000_000, 100  # the most characters and rows from which the layout is judged
DELIMITERS = "\t;|,"  # the comma is last, because between the others it may be a decimal comma
Row = tuple[int, list[str]]  # the line on which it ends, and its cells


class CsvFile:
    """`names` heads the columns. If `named` is one of them, it tells the header from any title above."""

    def __init__(self, path: Path, named: str | None = None) -> None:
        self.path, self.origin = path, plain(path.name)
        with self.opened() as file:
            if (size := path.stat().st_size) > FILE_BYTES:
                raise self.refusal("the file is past the limit of 1 GB for a table.")
            head = file.read(HEAD)
            lines = size * head.count("\n") // len(head.encode(file.encoding)) if head else 0
        if "\0" in head:
            raise self.refusal("this is not text. Save it as CSV in UTF-8.")
        readings = {mark: self._first_rows(head, mark) for mark in DELIMITERS}
        self.delimiter, rows = max(readings.items(), key=lambda reading: _likelihood(reading[1]))
        if (width := _width(rows)) < 2:
            raise self.refusal("no table was found. Give rows of inputs and a class, with commas, semicolons or tabs.")
        # A short row of numbers is a row with cells missing, and no title.
        wide = [row for row in rows if len(row[1]) >= width or all(map(is_number, row[1]))]
        marked = [row for row in wide if named and not is_number(named) and spelling(named) in map(spelling, row[1])]
        line, cells = (marked or wide)[0]
        self.headed = bool(marked) or not any(map(is_number, cells))
        self.names = [cell.strip() for cell in cells] if self.headed else [str(n + 1) for n in range(width)]
        self.skipped = line if self.headed else line - 1  # the lines before the first row
        if rows[-1][0] <= self.skipped:
            raise self.refusal("the table has a header and no rows.")
        check_size(lines, len(self.names))

    def refusal(self, message: str, line: int | None = None) -> InputError:
        return InputError(f"{self.origin}{f':{line}' if line else ''}: {message}")

    @contextmanager
    def opened(self) -> Iterator[TextIO]:
        try:
            with self.path.open("rb") as file:
                encoding = json.detect_encoding(file.read(4))  # UTF-8, unless a byte-order mark says otherwise
            with self.path.open(encoding=encoding) as text:
                yield text
        except OSError as error:
            raise InputError(f"{plain(str(self.path))} cannot be read: {error.strerror}.") from None
        except UnicodeError:
            raise self.refusal("this is not UTF-8 or UTF-16 text. Save it as CSV in UTF-8.") from None

    def rows(self) -> Iterator[Row]:
        """Those below the header."""
        with self.opened() as file:
            yield from (row for row in self._parsed(file, self.delimiter) if row[0] > self.skipped)

    def _first_rows(self, head: str, delimiter: str) -> list[Row]:
        with suppress(InputError):
            return list(islice(self._parsed(io.StringIO(head), delimiter), HEAD_ROWS))
        return []

    def _parsed(self, lines: Iterable[str], delimiter: str) -> Iterator[Row]:
        """Without the empty rows and last cells with which spreadsheets pad a table."""
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        try:
            for cells in reader:
                while cells and not cells[-1].strip():
                    cells.pop()
                if cells:
                    yield reader.line_num, cells
        except csv.Error:
            raise self.refusal("a cell runs on and on. Look for an unclosed quote above.", reader.line_num) from None


def _width(rows: list[Row]) -> int:
    """That of most of the later rows, which are past any title."""
    widths = Counter(len(cells) for _, cells in rows[len(rows) // 2 :])
    return max(widths, key=lambda width: (widths[width], width), default=0)


def _likelihood(rows: list[Row]) -> tuple[bool, int]:
    """The right delimiter gives columns, and the most numbers."""
    return _width(rows) > 1, sum(is_number(cell) for _, cells in rows[-10:] for cell in cells)


def pointed(text: str) -> str:
    """Numbers as Python writes them."""
    return text.replace(",", ".").replace("−", "-")


def is_number(cell: str) -> bool:
    try:
        return abs(float(pointed(cell))) <= LARGEST
    except ValueError:
        return False
