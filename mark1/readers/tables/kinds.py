"""What a table's columns look like: words, the names of rows, measured numbers or classes."""

import re
from collections.abc import Collection

import numpy as np

from mark1.readers.tables.table import Table, is_missing, is_number, number, rough_value

ROW_NAME = re.compile(r"(?i:|index|rownames|unnamed: \d+(\.\d+)?|(.*[ _.-])?id)|.*[a-z](Id|ID)")
NUMBERED = re.compile(r"\D{0,9}\d+")  # a heading such as 1, V1 or Column1, which says nothing of its column
FEW_ROWS = 8  # in fewer, any pattern may be chance
FEW_CLASSES = 30
SAMPLE = 100  # rows


class Kinds:
    """Guesses about a table's columns. Those that are asked of every column look only at a sample of the rows."""

    def __init__(self, table: Table) -> None:
        self.table = table
        rows = map(table.row, range(0, len(table), 1 + len(table) // SAMPLE))
        self._sample = [[cell for cell in cells if not is_missing(cell)] for cells in zip(*rows, strict=True)]

    def holds_words(self, column: int) -> bool:
        """Whether most of its cells are not numbers, or all are empty."""
        return 2 * sum(map(is_number, self._sample[column])) < max(1, len(self._sample[column]))

    def names_rows(self, column: int) -> bool:
        """Whether it is headed as row numbers are. Where a table is sorted by class, those give the classes away."""
        return bool(ROW_NAME.fullmatch(self.table.names[column])) and not _has_fractions(self._sample[column])

    def may_name_rows(self, column: int) -> bool:
        """Whether it may hold row or serial numbers: whole numbers that hardly repeat, and rise or are large."""
        sample = _whole_numbers(self._sample[column])
        rising = len(sample) >= FEW_ROWS and sample == sorted(sample)
        if not rising and (not NUMBERED.fullmatch(self.table.names[column]) or min(sample, default=0) < 1000):
            return False
        values = set(_whole_numbers(self.table.texts(column)))
        return len(values) > 0.9 * len(self.table) and (column == 0 or max(values) - min(values) < len(values))

    def is_measure(self, column: int, least: int = 5) -> bool:
        """Whether its values are too many for classes: nearly one a row, or fractions, or a wide range with gaps."""
        values = set(self.table.texts(column))
        codes = _whole_numbers(values)
        has_gaps = len(codes) > FEW_CLASSES and max(codes) - min(codes) >= len(codes)
        is_graded = has_gaps or (len(values) >= 10 and _has_fractions(values))
        return len(values) >= least and (len(values) > len(self.table) / 2 or is_graded)

    def rivals(self, first: int, last: int) -> bool:
        """Whether the first column looks as much like classes as the last does: a few whole numbers."""
        table = self.table
        values, classes = set(table.texts(first)), set(table.texts(last))
        if len(table) == len(values) ** (last - first) and values == set(table.texts(first + 1)):
            return False  # a truth table, with a row for each combination of its inputs
        if table.names[last].isdecimal():
            most = max(len(classes), FEW_CLASSES)
        else:  # whoever heads the columns of a small table puts the class last
            most = len(classes) - 1 if len(table) >= FEW_ROWS else 0
        repeats = len(values) <= max(len(classes), len(table) / 2) and not self.is_measure(first)
        return 2 <= len(values) <= most and repeats and bool(_whole_numbers(values))

    def one_hot(self, columns: list[int]) -> list[int]:
        """The last two or more of the columns, if each row has a 1 in exactly one of them and 0 in the others."""
        ones = np.zeros(len(self.table))
        for count, column in enumerate(reversed(columns[1:]), 1):
            if len(self.table) <= FEW_ROWS or {*map(number, set(self.table.texts(column)))} != {0, 1}:
                break
            ones += self.table.numbers([column])[:, 0]
            if ones.max() > 1 or ones.min() == 1:
                return columns[-count:] if ones.max() == 1 else []
        return []


def _whole_numbers(cells: Collection[str]) -> list[int]:
    """The values of the filled cells if all are whole numbers, and otherwise an empty list."""
    values = [number(cell) for cell in cells if not is_missing(cell)]
    whole = [int(value) for value in values if value is not None and not value % 1]
    return whole if len(whole) == len(values) else []


def _has_fractions(cells: Collection[str]) -> bool:
    return any(rough_value(cell) % 1 for cell in cells)
