"""A CSV file as people save it: where its cells part, where its rows begin, and how it writes numbers."""

import csv
import json
import re
from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import TextIO

import numpy as np

from mark1.arrays import Floats
from mark1.errors import InputError, plain, quoted
from mark1.scenario.values import LARGEST, spelling
from mark1.textbook.examples import check_size

HEAD = 200_000  # characters from which the layout is judged
FILE_BYTES = 1_000_000_000
MISSING = ("", "?", "nan", "n/a", "#n/a")
Row = tuple[int, list[str]]  # the line on which it ends, and its cells


class Sheet:
    """`names` heads the columns. If `named` gives the name of one of them, that marks the header."""

    def __init__(self, path: Path, named: str | None = None) -> None:
        self.path, self.origin = path, plain(path.name)
        with self._opened() as file:
            head = file.readlines(HEAD) + list(islice(file, 10))
        if (size := path.stat().st_size) > FILE_BYTES:
            raise self.refusal("the file is past the limit of 1 GB for a table.")
        if any("\0" in line for line in head):
            raise self.refusal("this is not text. Save it as CSV in UTF-8.")
        # Commas come last, because they may be decimal commas between the other marks.
        for self.delimiter in "\t;|,":
            rows = list(islice(self._rows(iter(head)), 200))
            widths = Counter(len(_trimmed(cells)) for _, cells in rows[len(rows) // 2 :])
            if rows and (width := widths.most_common(1)[0][0]) > 1:
                break
        else:
            raise self.refusal("no table was found. Give rows of inputs and a class, with commas, semicolons or tabs.")
        marked = [row for row in rows if named and spelling(named) in map(spelling, row[1]) and len(row[1]) >= width]
        full = [row for row in rows if len(_trimmed(row[1])) >= width or _numeric(_trimmed(row[1]), least=2)]
        line, cells = min(marked or full, key=lambda row: (len(_trimmed(row[1])) < width and bool(marked), row[0]))
        cells = [cell.strip() for cell in _trimmed(cells)]
        numbered = len(cells) > 2 and cells[:-1] == [str(n) for n in range(len(cells) - 1)]  # as pandas names them
        self.headed = not _numeric(cells[:-1]) or (numbered and not _numeric(cells[-1:]) and len(cells) > 3)
        self.headed |= bool(marked) and not _numeric([named or ""])
        self.names = cells if self.headed else [str(n) for n in range(1, width + 1)]
        self._skipped = line if self.headed else line - 1
        check_size(size * len(head) // len("".join(head).encode(self._encoding)), len(self.names))

    def refusal(self, message: str, line: int | None = None) -> InputError:
        return InputError(f"{self.origin}{f':{line}' if line else ''}: {message}")

    def read(self, numeric: Sequence[int], label: int | None) -> tuple[Floats, list[str]]:
        """The numbers of some columns, and the text of another."""
        with suppress(ValueError):  # whatever is less than clean is read cell by cell
            return self._read_clean(numeric, label)
        return self._read_with_care(numeric, label)

    def _read_clean(self, numeric: Sequence[int], label: int | None) -> tuple[Floats, list[str]]:
        """NumPy's reader, which takes only plain numbers in full rows."""
        wanted = set(numeric)
        kinds = np.dtype([("", float if n in wanted else object) for n in range(len(self.names))])
        with self._opened() as file:
            lines = islice(file, self._skipped, None)
            if not any(line.strip() for line in islice(lines, 1)):
                raise ValueError
            file.seek(0)
            cells = np.loadtxt(file, kinds, None, self.delimiter, skiprows=self._skipped, quotechar='"', ndmin=1)
        numbers = np.concatenate(
            [np.stack([part[f"f{n}"] for n in numeric], 1) for part in np.split(cells, range(500, len(cells), 500))]
        )
        labels = [] if label is None else [cell.strip() for cell in cells[f"f{label}"]]
        if not _in_range(numbers) or any(name.lower() in MISSING or '"' in name for name in set(labels)):
            raise ValueError
        return numbers, labels

    def _read_with_care(self, numeric: Sequence[int], label: int | None) -> tuple[Floats, list[str]]:
        values, labels, width = array("d"), [], len(self.names)
        marks: dict[str, tuple[int, str]] = {}  # where each decimal mark was first seen
        sure = self.delimiter == ";"  # that a comma is a decimal mark, and does not part thousands
        for line, cells in self._body():
            if len(cells) != width and len(cells := _trimmed(cells)) > width:
                fix = "Quote cells that hold a comma, decimal commas too" if self.delimiter == "," else "Mend the row"
                raise self.refusal(f"this row has {len(cells)} cells, and the table {width} columns. {fix}.", line)
            cells += [""] * (width - len(cells))
            text = "\0".join([cells[n] for n in numeric])
            for mark in ".,":
                if mark in text and mark not in marks:
                    marks[mark] = line, next(cells[n] for n in numeric if mark in cells[n])
            sure = sure or ("," in text and bool(re.search(r"\b0,|\d{4},|,(?!\d{3}\b)", text)))
            try:
                row = [float(cell) for cell in text.replace(",", ".").replace("−", "-").split("\0")]
            except ValueError:
                row = []
            if len(row) != len(numeric) or not sum(map(abs, row)) <= LARGEST:
                self._check_numbers(line, cells, numeric)
            values.extend(row)
            if label is not None:
                labels.append(cells[label].strip())
                if labels[-1].lower() in MISSING:
                    raise self._missing(line, label)
        if not values:
            raise self.refusal("the table has a header and no rows.")
        if "," in marks and ("." in marks or not sure):
            line, cell = marks[","]
            other = f", as line {marks['.'][0]} has {quoted(marks['.'][1])}" if "." in marks else ""
            raise self.refusal(
                f"the comma in {quoted(cell)} may mark decimals or thousands{other}. "
                "Write every number with a decimal point and no thousands separator.",
                line,
            )
        return np.frombuffer(values).reshape(-1, len(numeric)), labels

    def _check_numbers(self, line: int, cells: list[str], numeric: Sequence[int]) -> None:
        for n in numeric:
            if cells[n].strip().lower() in MISSING:
                raise self._missing(line, n)
            if not _numeric([cells[n]]):
                raise self.refusal(
                    f"column {quoted(self.names[n])} holds {quoted(cells[n].strip())}, which is not a number such as "
                    "1234.5 between -1e15 and 1e15. Mend it; or, if the column is no input, name the classes' "
                    "column with label_column and the inputs with columns.",
                    line,
                )

    def _missing(self, line: int, column: int) -> InputError:
        return self.refusal(f"column {quoted(self.names[column])} has no value. Fill it in, or remove the row.", line)

    def _body(self) -> Iterator[Row]:
        with self._opened() as file:
            for line, cells in self._rows(islice(file, self._skipped, None)):
                yield line + self._skipped, cells

    def _rows(self, lines: Iterator[str]) -> Iterator[Row]:
        """Those that are not empty."""
        reader = csv.reader(lines, delimiter=self.delimiter, skipinitialspace=True)
        with suppress(csv.Error) if not hasattr(self, "names") else self._broken(reader):
            yield from ((reader.line_num, cells) for cells in reader if any(map(str.strip, cells)))

    @contextmanager
    def _broken(self, reader: "csv._reader") -> Iterator[None]:
        try:
            yield
        except csv.Error:
            raise self.refusal("a cell runs on and on. Look for an unclosed quote above.", reader.line_num) from None

    @contextmanager
    def _opened(self) -> Iterator[TextIO]:
        try:
            with self.path.open("rb") as file:
                self._encoding = json.detect_encoding(file.read(4))  # UTF-8, unless a byte-order mark says otherwise
            with self.path.open(encoding=self._encoding) as text:
                yield text
        except OSError as error:
            raise InputError(f"{plain(str(self.path))} cannot be read: {error.strerror}.") from None
        except UnicodeError:
            raise self.refusal("this is not UTF-8 or UTF-16 text. Save it as CSV in UTF-8.") from None


def _trimmed(cells: list[str]) -> list[str]:
    """Without the empty cells at the end, with which spreadsheets pad a row."""
    return cells[: max((n + 1 for n, cell in enumerate(cells) if cell.strip()), default=0)]


def _numeric(cells: list[str], least: int = 1) -> bool:
    try:
        return len(cells) >= least and _in_range(
            np.array([float(c.replace(",", ".").replace("−", "-")) for c in cells])
        )
    except ValueError:
        return False


def _in_range(numbers: Floats) -> bool:
    return bool(numbers.min() >= -LARGEST and numbers.max() <= LARGEST)  # false of NaN too
