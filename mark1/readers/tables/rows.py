"""The rows of a text file or a workbook, each as one string.

Python's csv module reads the quotes, and calamine the workbooks. The delimiter is chosen here, because csv.Sniffer,
pandas, DuckDB and CleverCSV each choose wrongly for some common layout, such as columns lined up with spaces.
"""

import csv
import zipfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from mark1.errors import InputError, check_known, plain, quoted
from mark1.readers.tables.table import MOST_VALUES, check_size, is_number
from mark1.readers.text import text_of
from mark1.scenario.limits import WORKBOOKS
from mark1.wording import joined

WORKBOOK_OPENINGS = (b"PK\3\4", b"\xd0\xcf\x11\xe0")  # those of a zip archive and of an .xls
FILE_BYTES = 1_000_000_000
HEAD_BYTES, HEAD_ROWS = 1_000_000, 100  # the most from which a file's size and layout are judged
SEPARATOR = "\x1f"  # parts the cells of a row where the delimiter may stand inside one
SPACES = " \t\n\v\f\xa0\u202f\u3000"
DELIMITERS = "\t;|, "  # of two that do equally well the first is right: a comma or a space may stand inside a cell


@dataclass(frozen=True)
class Rows:
    texts: list[str]  # one for each line of the file, empty or not
    separator: str  # what parts their cells
    delimiter: str  # what parted them in the file; a comma for a workbook

    def filled(self) -> list[int]:
        """The lines that hold something, numbered from 1."""
        padding = self.separator + SPACES
        return [line for line, text in enumerate(self.texts, 1) if text.strip(padding)]

    def cells(self, line: int) -> list[str]:
        """A line's cells, without the empty ones with which spreadsheets pad a row."""
        text = self.texts[line - 1].rstrip(self.separator + SPACES)
        return [cell.strip() for cell in text.split(self.separator)]

    def head(self) -> list[list[str]]:
        return [self.cells(line) for line in self.filled()[:HEAD_ROWS]]


def file_rows(path: Path, sheet: str | None) -> Rows:
    try:
        if (size := path.stat().st_size) > FILE_BYTES:
            raise refusal(path, "the file is past the limit of 1 GB for a table.")
        with path.open("rb") as file:
            opening = file.read(4)
        if opening in WORKBOOK_OPENINGS:  # whatever it is called: many a program saves text as .xls
            return _workbook_rows(path, sheet)
        if sheet is not None:
            raise refusal(path, "this is no workbook, so it has no sheets. Remove the key `sheet`.")
        lines = _lines(path, size)
    except OSError as error:
        raise InputError(f"{plain(str(path))} cannot be read: {error.strerror or error}.") from None
    head = [line[:HEAD_BYTES] for line in islice(filter(str.strip, lines), HEAD_ROWS)]
    if any(line.lower().startswith("@relation") for line in head):
        raise refusal(path, "this is Weka's ARFF format. Open it in Weka's Explorer, and save it as CSV.")
    delimiter = max(DELIMITERS, key=lambda delimiter: _likelihood(path, head, delimiter))
    if delimiter != " " and not any('"' in line for line in lines):
        return Rows(lines, delimiter, delimiter)
    return Rows(list(_unquoted(path, lines, delimiter)), SEPARATOR, delimiter)


def refusal(path: Path, message: str, line: int | None = None) -> InputError:
    return InputError(f"{plain(path.name)}{f':{line}' if line else ''}: {message}")


def usual_width(rows: Sequence[Sequence[str]]) -> int:
    """The commonest width of the later rows, which are past any title. If some hold numbers, only those count."""
    later = rows[len(rows) // 2 :]
    widths = Counter(map(len, [cells for cells in rows[len(rows) // 4 :] if any(map(is_number, cells))] or later))
    return max(widths, key=lambda width: (widths[width], width), default=0)


def _lines(path: Path, size: int) -> list[str]:
    with path.open("rb") as file:
        head = file.read(HEAD_BYTES)
    cells = max(map(head.count, b"\t;|,")) + head.count(b"\n")
    if cells * size > MOST_VALUES * len(head):
        raise refusal(path, f"about {cells * size // len(head):,} values are past the limit of {MOST_VALUES:,}.")
    text = text_of(path.read_bytes())
    if "\0" in text or SEPARATOR in text:
        raise refusal(path, f"this is not text. Save it as CSV, or as a workbook: {', '.join(WORKBOOKS)}.")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    lines = text.split("\n")
    lines[0] = lines[0].removeprefix("# ")  # NumPy writes the header as a comment
    lines[-1] = lines[-1].rstrip("\x1a")
    return lines


def _unquoted(path: Path, lines: list[str], delimiter: str) -> Iterator[str]:
    """A row that runs over several lines is followed by empty ones, so that rows and lines keep the same numbers."""
    if delimiter == " ":
        lines = [line.replace("\t", " ").strip() for line in lines]
    reader = csv.reader((f"{line}\n" for line in [*lines, ""]), delimiter=delimiter, skipinitialspace=True)
    done = 0
    with suppress(csv.Error):  # a cell of enormous length
        for cells in reader:
            if reader.line_num > len(lines):
                if not cells:
                    return
                break
            yield SEPARATOR.join(cells)
            yield from [""] * (reader.line_num - done - 1)
            done = reader.line_num
    raise refusal(path, "a cell runs on and on. Look for an unclosed quote.", done + 1)


def _likelihood(path: Path, head: list[str], delimiter: str) -> tuple[bool, float]:
    """The right delimiter gives columns, and the largest share of cells that are numbers."""
    texts: list[str] = []
    with suppress(InputError):  # the head may end inside a quote
        texts.extend(_unquoted(path, head, delimiter))
    rows = Rows(texts, SEPARATOR, delimiter).head()
    cells = [cell for row in rows[-10:] for cell in row[:1000] if cell]
    if delimiter == " " and _is_otherwise_parted(head[-10:]):
        return False, 0
    return usual_width(rows) > 1, sum(map(is_number, cells)) / max(1, len(cells))


def _is_otherwise_parted(lines: list[str]) -> bool:
    """Whether another delimiter stands equally often in every line, so that spaces lie inside cells, as in `20 s`."""
    wordy = [" ".join(word for word in line.split(" ") if not is_number(word)) for line in lines]  # no decimal commas
    counts = ({line.count(delimiter) for line in wordy} for delimiter in DELIMITERS.strip(" "))
    return any(len(own) == 1 and 0 not in own for own in counts)


def _workbook_rows(path: Path, sheet: str | None) -> Rows:
    """The rows of the named sheet, or of the only visible one that holds numbers."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                if sum(part.file_size for part in archive.infolist()) > FILE_BYTES:
                    raise refusal(path, "unpacked, the workbook is past the limit of 1 GB for a table.")
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            if sheet is not None:
                check_known("sheet", sheet, book.sheet_names)
            visible = [each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
            names = visible if sheet is None else [sheet]
            sheets = {name: _sheet_rows(book.get_sheet_by_name(name, load_merged_cells=False)) for name in names}
    except (CalamineError, zipfile.BadZipFile) as error:
        raise refusal(path, f"this workbook cannot be read ({quoted(error)}). Save it as CSV.") from None
    tables = [name for name, rows in sheets.items() if _holds_numbers(rows)] or list(sheets)[:1]
    if len(tables) > 1:
        listed = joined([quoted(name) for name in tables[:10]])
        raise refusal(path, f"the sheets {listed} each hold a table. Choose one with the key `sheet`.")
    return sheets[tables[0]] if tables else Rows([], SEPARATOR, ",")


def _sheet_rows(sheet: Any) -> Rows:
    if sheet.start is None:
        return Rows([], SEPARATOR, ",")
    check_size(sheet.height, sheet.width)
    rows = [SEPARATOR.join(map(_cell_text, cells)) for cells in sheet.to_python()]
    return Rows([""] * sheet.start[0] + rows, SEPARATOR, ",")


def _cell_text(value: object) -> str:
    """A workbook keeps every number as a float, even a class or a heading."""
    return repr(value).removesuffix(".0") if isinstance(value, float) else str(value).replace(SEPARATOR, " ")


def _holds_numbers(rows: Rows) -> bool:
    return sum(len(cells) > 1 and any(map(is_number, cells)) for cells in rows.head()) > 1
