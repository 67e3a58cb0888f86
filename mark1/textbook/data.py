"""The settings that say what a textbook model learns from."""

import hashlib
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import BeforeValidator, Field, PlainSerializer, PlainValidator, model_validator

from mark1.arrays import Array
from mark1.errors import InputError, quoted
from mark1.readers.tables.settings import TableSettings
from mark1.scenario.section import Section, setting
from mark1.scenario.values import (
    Number,
    OrNone,
    Several,
    Share,
    Switch,
    Text,
    Whole,
    accepts,
    number,
    path,
    word,
)

GATES = ("and", "or", "xor", "nand", "nor", "xnor", "majority")
GATE_INPUTS = 12
# Each source of examples, with the keys that belong to it alone.
SOURCES = {
    "gate": ("inputs",),
    "points": ("names",),
    "generated": (),
    "curve": (),
    "table": tuple(TableSettings.model_fields),
}
IN_MEMORY = "(a table in memory"  # how a stored scenario's name for one begins
Point = tuple[Any, ...]  # its coordinates, then its class


def _gate(value: Any) -> str:
    if not (isinstance(value, str) and value.isdecimal()):
        return word(value, GATES)
    if not re.fullmatch("[01]+", value) or len(value) not in [2**n for n in range(1, GATE_INPUTS + 1)]:
        raise ValueError(f'{quoted(value)} is not a truth table. Give a 0 or 1 for each of 2, 4, 8... rows, as "0110".')
    return value


def _points(value: Any) -> tuple[Point, ...]:
    """Rows that end in their class, or each class's name with its rows."""
    if isinstance(value, dict) and all(isinstance(rows, list) and rows for rows in value.values()):
        typed = [((name, n), row, [name]) for name, rows in value.items() for n, row in enumerate(rows)]
    elif isinstance(value, list | tuple):
        typed = [((n,), row, []) for n, row in enumerate(value)]  # type: ignore[misc]
    else:
        raise ValueError(f"expected rows such as [[0, 1, yes], [2, 0.5, no]], not {quoted(value)}.")
    points: list[Point] = []
    for key, row, name in typed:
        cells = [*(row if isinstance(row, list | tuple) else [row]), *name]
        if len(cells) < 2 or not isinstance(cells[-1], str) or not cells[-1].strip():
            raise InputError("a point is its coordinates and then its class, as in [0, 1, yes].", key)
        if points and len(cells) != len(points[0]):
            raise InputError(f"has {len(cells) - 1} coordinates, and the first point has {len(points[0]) - 1}.", key)
        try:
            points.append((*map(number, cells[:-1]), cells[-1].strip()))
        except ValueError as error:
            raise InputError(str(error), key) from None
    if not points:
        raise ValueError("is empty. Give rows such as [0, 1, yes].")
    return tuple(points)


@dataclass(frozen=True, eq=False)
class Columns:
    """A table that is given as columns, and not as a file."""

    names: list[str]
    arrays: list[Array]

    @cached_property
    def name(self) -> str:
        """What a stored scenario says in its place. Another table gets another name."""
        digest = hashlib.sha256(repr(self.names).encode())
        for array in self.arrays:
            digest.update(repr(array.tolist()).encode() if array.dtype == object else array.tobytes())
        return f"{IN_MEMORY}, {digest.hexdigest()[:12]})"


def _table(value: Any) -> str | Columns:
    """A path, a pandas DataFrame, or a dict of columns."""
    if isinstance(value, str):
        return path(value)
    if not hasattr(value, "items") or getattr(value, "ndim", 2) != 2:
        raise ValueError("expected a file's path, a DataFrame, or a dict of columns such as {x: [0, 1], y: [a, b]}.")
    names, arrays = [], []
    for name, column in value.items():
        names.append(str(name).strip())
        arrays.append(_column(column))
        if arrays[-1].ndim != 1 or not len(arrays[-1]):
            raise ValueError(f"column {quoted(name)} is not a list of values, one for each row.")
        if len(arrays[-1]) != len(arrays[0]):
            rows, first = len(arrays[-1]), len(arrays[0])
            raise ValueError(f"column {quoted(name)} has {rows:,} rows, and the first has {first:,}.")
    if len(names) < 2:
        raise ValueError("needs a column of inputs and a column of classes.")
    return Columns(names, arrays)


def _column(values: Any) -> Array:
    """Numbers as they are, and anything else as text, in which None is an empty cell."""
    array = np.asarray(values) if hasattr(values, "dtype") else np.array(values, object)
    if array.dtype.kind in "biuf" or array.ndim != 1:
        return array
    if all(type(value) is float for value in array):
        return array.astype(float)
    return np.array(["" if value is None else str(value) for value in array], object)


TableSource = Annotated[
    str | Columns,
    PlainValidator(_table),
    PlainSerializer(lambda table: table if isinstance(table, str) else table.name),
    accepts("string", "object"),
]


class Generated(Section):
    """Two classes of random points in the unit ball, whose best margin is exactly the one chosen."""

    points: Whole = setting(200, "How many.", "points", ge=2)
    dimensions: Whole = setting(2, "The coordinates of each.", ge=1)
    margin: Number = setting(0.1, "The gap between the best boundary and the nearest points.", ge=1e-6, lt=1)


class Curve(Section):
    """Evenly spaced samples of a curve from x = −1 to 1, for a network to fit."""

    shape: Literal["wave", "sine", "bump", "corner", "jump"] = setting(
        "wave", "Which curve; only `jump` is not continuous."
    )
    points: Whole = setting(100, "How many samples.", "points", ge=2)
    values: OrNone[Annotated[Several[Number], Field(min_length=2)]] = setting(
        None, "Your own heights, evenly spaced, in place of `shape` and `points`."
    )

    @classmethod
    def expand(cls, given: Any) -> Any:
        if isinstance(given, list):
            return {"values": given}
        return {"shape": given} if isinstance(given, str) else given


class Sources(Section):
    gate: Annotated[str, BeforeValidator(_gate), accepts("string", "integer")] | None = setting(
        None, f'A logic gate on 0/1 inputs: {", ".join(GATES)}, or a truth table such as `"0110"`.'
    )
    inputs: Whole | None = setting(None, "A named gate's inputs, if not two.", ge=1, le=GATE_INPUTS)
    points: Annotated[tuple[Point, ...], BeforeValidator(_points), accepts("array", "object")] | None = setting(
        None, "Rows such as `[0.5, 1, yes]`, with the class last; or each class's name with its rows."
    )
    names: Several[Text] | None = setting(None, "What the points' coordinates are called, and then their class.")
    generated: Generated | None = setting(None, "Random points with a chosen margin.")
    curve: Curve | None = setting(None, "A curve for a network to fit.")
    table: TableSource | None = setting(None, "A CSV file or a workbook with a row for each example; or a DataFrame.")


class Data(TableSettings, Sources):
    """The examples: one of `gate`, `points`, `generated`, `curve` and `table`."""

    signs: Switch = setting(True, "Take `+`, yes and true as the positive class, and not the later in the alphabet.")
    hold_out: OrNone[Share] = setting(None, "Keep this much of each class out of training, to test on.", "share", lt=1)

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        chosen = self.only_one(list(SOURCES), "names no examples", f"Give one of {', '.join(SOURCES)}.")
        for source, keys in SOURCES.items():
            if source != chosen and (stray := self.given(*keys)):
                owner = source if source == "points" else f"a {source}"
                raise InputError(f"belongs to {owner}, not to {chosen}. Remove it.", (stray[0],))
        if self.value_column is not None and (stray := self.given("label_column", "only")):
            raise InputError("is about classes, and value_column fits a number. Remove one.", (stray[0],))
        if self.columns and self.ignore:
            raise InputError("is not needed beside `columns`, which names every input. Remove one.", ("ignore",))
        if isinstance(self.table, Columns) and (stray := self.given("header", "decimal", "sheet")):
            raise InputError("is for a table in a file. Remove it.", (stray[0],))
        if self.gate and self.gate not in GATES and self.inputs and 2**self.inputs != len(self.gate):
            raise InputError(f"does not fit a truth table of {len(self.gate)} rows. Remove it.", ("inputs",))
        if self.points and self.names is not None and len(self.names) != len(self.points[0]):
            count = len(self.points[0]) - 1
            raise InputError(f"needs a name for each of {count} coordinates, and then one for the class.", ("names",))
        return self
