"""`retention: FILE`: a measured curve in a table, which becomes the scenario's own list of pairs."""

import re
from typing import TYPE_CHECKING

from mark1.errors import InputError, blaming
from mark1.readers import listing
from mark1.scenario import limits
from mark1.scenario.document import Document
from mark1.scenario.values import TIME_UNITS, duration, is_none, path, share

if TYPE_CHECKING:
    from mark1.readers.tables import Table

KEY = ("machine", "potentiometers", "retention")


def read_retention_table(document: Document) -> None:
    """The columns are the time and the share. A heading such as `time (h)` or `left %` gives the unit."""
    name = document.get(*KEY)
    if not isinstance(name, str) or not name or is_none(name):
        return
    from mark1.readers.tables import read_table

    try:
        name = path(name)
    except ValueError as error:
        raise InputError(str(error), KEY) from None
    with blaming(KEY):
        table = read_table(listing.locate(document.folder / (document.get("relative_to") or "."), name))
        if len(table.names) != 2 or len(table) > limits.CURVE_POINTS:
            raise table.refusal(
                f"give two columns, the time and the share left, in up to {limits.CURVE_POINTS:,} rows."
            )
        headings = [re.findall("[a-z]+|%", name.lower()) for name in table.names]
        times = _cells(table, 0, next((word for word in reversed(headings[0]) if word in TIME_UNITS), ""))
        shares = _cells(table, 1, "%" if {"%", "percent"} & set(headings[1]) else "")
        pairs = []
        for row, (time, left) in enumerate(zip(times, shares, strict=True)):
            try:
                pairs.append([f"{duration(time)} s", share(left)])
            except ValueError as error:
                raise table.refusal(str(error), row) from None
    document.override(".".join(KEY), pairs)


def _cells(table: "Table", column: int, unit: str) -> list[str]:
    """A column as it would be typed in a scenario. Its cells have units of their own, or else are numbers."""
    texts = table.texts(column)
    if any(text[-1:].isalpha() or text.endswith("%") for text in texts):
        return texts
    return [f"{number}{unit}" for number in table.numbers([column]).ravel().tolist()]
