"""Where a file's table stands: under which titles, with which header, and above which footnotes."""

from collections.abc import Sequence
from itertools import repeat
from pathlib import Path
from typing import Self

import numpy as np

from mark1.errors import InputError, plain
from mark1.readers.tables.rows import HEAD_ROWS, Rows, file_rows, refusal, usual_width
from mark1.readers.tables.table import LABEL_NAMES, FileTable, Table, check_size, is_missing, is_number

Head = dict[int, list[str]]  # the cells of the first rows that are not empty, by line


class UnclearHeader(InputError):
    """A first row that may be a header or may be data."""

    line: int

    @classmethod
    def at(cls, origin: str, line: int, sign: str) -> Self:
        error = cls(f"{origin}:{line}: this row {sign}, so it may be a header or data.")
        error.line = line
        return error


def read_table(
    path: Path,
    *,
    header: int | None = None,
    sheet: str | None = None,
    decimal: str | None = None,
    named: str | None = None,
) -> Table:
    """A text file or a workbook as a table. What is not given is found from the file, or refused as ambiguous.

    `header` is the line of the columns' names, or 0 if there is none. `named` is a name to look for in it.
    """
    rows = file_rows(path, sheet)
    lines = rows.filled()
    head = {line: rows.cells(line) for line in lines[:HEAD_ROWS]}
    width = usual_width(list(head.values()))
    if width < 2:
        raise refusal(path, "no table was found. Give rows of cells, parted by commas, semicolons, tabs or spaces.")
    check_size(len(lines), width)
    if header is None:
        header = _header_line(path, head, width, named)
    elif header and header not in lines:
        raise refusal(path, "this line is empty, so it cannot be the header.", header)

    first = header + 1 if header else _first_line(head, width)
    lines = [line for line in lines if line >= first]
    while lines and _is_footnote(rows.cells(lines[-1])):
        lines.pop()
    if not lines:
        raise refusal(path, "the table has a header and no rows.")
    names = [str(number) for number in range(1, width + 1)]
    if header:
        names = _names(rows, header, width, [rows.cells(line)[0] for line in lines[:HEAD_ROWS]])
    check_size(len(lines), len(names))
    body = [rows.texts[line - 1] for line in lines]
    for row, separators in enumerate(map(str.count, body, repeat(rows.separator))):
        if separators != len(names) - 1:
            body[row] = _filled_out(path, rows, lines[row], len(names))
    origin, point_is_decimal = plain(path.name), rows.delimiter == ","
    return FileTable(origin, names, bool(header), np.array(lines), body, rows.separator, decimal, point_is_decimal)


def _header_line(path: Path, head: Head, width: int, named: str | None) -> int:
    """The header stands above the first row that has numbers wherever the later rows have them, or is that row."""
    later = [cells for cells in list(head.values())[len(head) // 2 :] if len(cells) >= width]
    numeric = [n for n in range(width) if 2 * sum(is_number(cells[n]) for cells in later[:9]) > len(later[:9])]

    def is_data(cells: list[str]) -> bool:
        filled = [cells[n] for n in numeric if cells[n]] if len(cells) >= width else []
        return bool(filled) and all(is_number(cell) or is_missing(cell) for cell in filled)

    first = next((line for line, cells in head.items() if is_data(cells)), max(head))
    wanted = {*LABEL_NAMES, *([named.strip().lower()] if named and not is_number(named) else [])}
    words = [cell.lower() for cells in head.values() for cell in cells]
    for line, cells in head.items():
        is_named = any(cell.lower() in wanted and words.count(cell.lower()) == 1 for cell in cells)
        if line <= first and len(cells) >= max(2, width - 1) and is_named:
            return line

    texts = {line: cells for line, cells in head.items() if line <= first and not any(map(is_number, cells))}
    texts = {line: cells for line, cells in texts.items() if not is_data(cells)}
    for least in (width, max(2, width - 1)):
        if found := [line for line, cells in texts.items() if len(cells) >= least]:
            return max(line for line in found if line - 1 not in found)  # an empty row ends a title
    return first if _is_numbered(path, head, first) else 0


def _is_numbered(path: Path, head: Head, line: int) -> bool:
    """Whether a row names the columns 0, 1, 2..., as pandas does those of an array, or 1, 2, 3..."""
    cells = head[line]
    below = [row for other, row in head.items() if other > line and len(row) == len(cells)]
    indexed = not cells[0]
    numbers = [cell for cell in cells if is_number(cell)]
    start = int(numbers[:1] == ["1"])
    counted = [str(start + n) for n in range(max(len(numbers), 2 + start))]
    if cells[indexed : indexed + len(counted)] != counted:
        return False
    if not is_number(cells[-1]) and any(row[-1] == cells[-1] for row in below):
        return False  # it ends in a class
    # In a column of decimals or of words, a whole number is out of place.
    unlike = any(all("." in row[n] or not is_number(row[n]) for row in below) for n in range(len(numbers)))
    if indexed or unlike or (len(numbers) > 3 and not start):
        return True
    raise UnclearHeader.at(plain(path.name), line, f"counts from {start}")


def _first_line(head: Head, width: int) -> int:
    """Where a table with no header begins. A short row of numbers just above it has cells missing, and is no title."""
    first = next((line for line, cells in head.items() if len(cells) >= width), min(head))
    while first - 1 in head and all(is_number(cell) or is_missing(cell) for cell in head[first - 1]):
        first -= 1
    return first


def _is_footnote(cells: list[str]) -> bool:
    words = cells[0].split()
    return len(cells) == 1 and len(words) > 1 and not is_number(words[0])


def _names(rows: Rows, header: int, width: int, first_column: Sequence[str]) -> list[str]:
    """R's write.table gives no heading to its first column, which holds the rows' names or numbers."""
    names = [" ".join(cell.split()) for cell in rows.texts[header - 1].split(rows.separator)]
    numbered = list(first_column) == [str(n + 1) for n in range(len(first_column))]
    worded = len(set(first_column)) == len(first_column) and not any(map(is_number, first_column))
    if len(names) == width - 1 and (numbered or worded):
        return ["", *names]
    return names[: max(width, len(rows.cells(header)))]


def _filled_out(path: Path, rows: Rows, line: int, width: int) -> str:
    """The row with exactly one cell for each column."""
    cells = rows.cells(line)
    if len(cells) > width and rows.delimiter == "\t" and sum(map(bool, cells)) == width:
        cells = list(filter(None, cells))  # tabs were doubled to line the columns up
    if len(cells) > width:
        fix = "Quote cells that hold a comma, decimal commas too" if rows.delimiter == "," else "Mend the row"
        raise refusal(path, f"this row has {len(cells)} cells, and the table has {width} columns. {fix}.", line)
    return rows.separator.join(cells + [""] * (width - len(cells)))
