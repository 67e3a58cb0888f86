"""Columns as users name them in a scenario, and as messages name them to users."""

import json
import re
from collections.abc import Sequence
from itertools import groupby

from mark1.errors import InputError, plain, quoted, suggest
from mark1.readers.tables.table import Table
from mark1.scenario.values import spelling
from mark1.wording import first_few


def named(table: Table, names: Sequence[str] | str | None, key: str) -> list[int]:
    """The columns that `key` names, singly or in ranges such as `2-5` and `length-width`."""
    found: list[int] = []
    for name in [names] if isinstance(names, str) else names or ():
        splits = ((name[: dash.start()], name[dash.end() :]) for dash in re.finditer(r"-|–|\.\.", name))
        ends = next((pair for pair in splits if all(end and _matches(table, end) for end in pair)), (name, name))
        first, last = sorted(_column(table, end, key) for end in ((name, name) if _matches(table, name) else ends))
        found += range(first, last + 1)
    return found


def _column(table: Table, name: str, key: str) -> int:
    found = _matches(table, name)
    if len(found) > 1:
        raise InputError(f"{table.origin} has {len(found)} columns named {quoted(name)}. Rename one.", ("data", key))
    if not found:
        raise InputError(f"{table.origin} has no column {quoted(name)}. {suggest(name, table.names)}", ("data", key))
    return found[0]


def _matches(table: Table, name: str) -> list[int]:
    """The columns of exactly that name; or else of that name in another case or spacing; or at that place, from 1."""
    exact = [column for column, each in enumerate(table.names) if each == name]
    near = exact or [column for column, each in enumerate(table.names) if spelling(each) == spelling(name)]
    return near or [column for column in range(len(table.names)) if str(column + 1) == name.strip()]


def typed(table: Table, columns: list[int], as_range: bool = False) -> str:
    """The YAML that names some columns, which are in order. Three or more neighbours are given as a range."""
    names = [name if name and table.names.count(name) == 1 else str(n + 1) for n, name in enumerate(table.names)]
    runs = [[column for _, column in run] for _, run in groupby(enumerate(columns), lambda pair: pair[1] - pair[0])]
    texts: list[str] = []
    for run in runs:
        texts += [f"{names[run[0]]}-{names[run[-1]]}"] if len(run) > 2 or as_range else [names[n] for n in run]
    texts = [text if re.fullmatch(r"\w[\w .-]*", text) else json.dumps(text, ensure_ascii=False) for text in texts]
    return plain(texts[0] if len(texts) == 1 else f"[{', '.join(texts)}]")


def called(table: Table, columns: list[int]) -> str:
    names = [quoted(table.names[n]) if table.headed and table.names[n] else str(n + 1) for n in columns]
    return f"column{'s' * (len(names) > 1)} {first_few(names)}"
