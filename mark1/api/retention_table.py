"""`retention: FILE`: a measured curve in a table, which becomes the scenario's own list of pairs."""

import re

from mark1.cards import listing
from mark1.errors import InputError, blaming
from mark1.scenario import limits
from mark1.scenario.document import Document
from mark1.scenario.values import duration, is_none, path, share

KEY = ("machine", "potentiometers", "retention")


def read_retention_table(document: Document) -> None:
    """The columns are the time and the share. A heading such as `time (h)` or `left %` gives the unit."""
    name = document.get(*KEY)
    if not isinstance(name, str) or not name or is_none(name):
        return
    from mark1.table_file import read_table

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
        time_unit, share_unit = "", "%" if "%" in table.names[1] else ""
        if table.headed and (words := re.findall("[a-z]+", table.names[0].lower())) and words[-1] not in ("time", "t"):
            time_unit = words[-1]
        pairs = []
        for row, (time, left) in enumerate(zip(table.texts(0), table.texts(1), strict=True)):
            pair = time if time[-1:].isalpha() else f"{time} {time_unit}", left if "%" in left else left + share_unit
            try:
                pairs.append([f"{duration(pair[0])} s", share(pair[1])])
            except ValueError as error:
                raise table.refusal(str(error), row) from None
    document.override(".".join(KEY), pairs)
