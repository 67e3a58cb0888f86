"""What a textbook model learns from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mark1.arrays import Array, Bools, Floats
from mark1.errors import InputError
from mark1.results.record import Record, grouped
from mark1.rng import stream
from mark1.scenario.values import POSITIVE, are_signs


@dataclass(frozen=True, eq=False)
class Examples:
    inputs: Floats  # examples × columns
    targets: Array  # each example's class number, or the number to fit
    columns: tuple[str, ...]
    classes: tuple[str, ...]  # sorted, so that the first is the negative one; none when a number is fitted
    target: str = "class"  # what the targets are called
    notes: tuple[str, ...] = ()  # what was decided in reading them

    @classmethod
    def labelled(
        cls, inputs: Floats, labels: Sequence[str], columns: Sequence[str] = (), signs: bool = True
    ) -> "Examples":
        classes = in_order(set(labels), signs)
        numbers = {name: number for number, name in enumerate(classes)}
        names = tuple(columns) or coordinates(inputs.shape[1])
        return cls(inputs, np.array([numbers[label] for label in labels], np.int32), names, classes)

    def __len__(self) -> int:
        return len(self.targets)

    def where(self, chosen: Bools) -> "Examples":
        return self if chosen.all() else replace(self, inputs=self.inputs[chosen], targets=self.targets[chosen])

    def split(self, share: float | None, seed: int) -> tuple["Examples", "Examples | None"]:
        """The examples to train on, and those to test on: a share of each class, which the seed chooses."""
        if not share:
            return self, None
        held, rng = np.zeros(len(self), bool), stream(seed, "hold-out")
        groups = self.targets if self.classes else np.zeros(len(self))
        for group in np.unique(groups):
            rows = rng.permutation(np.flatnonzero(groups == group))
            held[rows[: min(round(share * len(rows)), len(rows) - 1)]] = True
        if not held.any():
            raise InputError(f"keeps none of {len(self):,} examples. Raise it, or remove it.", ("data", "hold_out"))
        return self.where(~held), self.where(held)

    def pack(self) -> tuple[dict[str, Array], dict[str, Any]]:
        """The examples as arrays and JSON data, for a record."""
        names = {"columns": self.columns, "classes": self.classes, "notes": self.notes}
        details = {key: list(value) for key, value in names.items()} | {"target": self.target}
        return grouped("data", {"inputs": self.inputs, "targets": self.targets}), {"data": details}

    @classmethod
    def unpack(cls, record: Record[Any]) -> "Examples":
        arrays, names = record.group("data"), record.details["data"]
        columns, classes, notes = (tuple(names[key]) for key in ("columns", "classes", "notes"))
        return cls(arrays["inputs"], arrays["targets"], columns, classes, names["target"], notes)


def in_order(labels: set[str], signs: bool = True) -> tuple[str, ...]:
    """Class names in order. Numbers and signs are sorted by value, so that 2 comes before 10, and - before +."""
    if signs and are_signs(labels):
        return tuple(sorted(sorted(labels), key=lambda label: label.lower() in POSITIVE))
    try:
        return tuple(sorted(sorted(labels), key=lambda label: float(label.replace("−", "-"))))
    except ValueError:
        return tuple(sorted(labels))


def coordinates(count: int) -> tuple[str, ...]:
    return tuple(f"x{number}" for number in range(1, count + 1))
