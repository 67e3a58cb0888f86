"""What was read from the user's files, kept so that a stored run never needs them again."""

import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from typing import Protocol

import numpy as np

from mark1.arrays import Array, Ints
from mark1.errors import InputError
from mark1.scenario.cards import Look

TRAINED_BEFORE = "trained-before"


class Reader(Protocol):
    """What the engine is handed to read files with. `readers/card_files.py` has the one that does."""

    def folder(self, typed: str) -> dict[str, Array]: ...
    def deck_folder(self, typed: str) -> dict[str, Array]: ...
    def dataset(self) -> dict[str, Array]: ...
    def letter(self, letter: str, typeface: str) -> dict[str, Array]: ...
    def pictures(
        self, typed: str, look: Look, always_fit: bool, earlier: Sequence[tuple[Array, Array]], trained_before: Ints
    ) -> dict[str, Array]: ...


class FileCache:
    """Named arrays. Their names are part of the format of stored runs.

    A stored run has no reader: it may be someone else's, and must not make this computer read its own files.
    """

    def __init__(self, arrays: Mapping[str, Array] | None = None, reader: Reader | None = None) -> None:
        self.arrays, self.reader = dict(arrays or {}), reader

    @property
    def trained_before(self) -> Ints:
        """The digests of the pictures that the machine was taught in earlier runs."""
        return self.arrays.get(TRAINED_BEFORE, np.zeros(0, np.int64))

    def get(self, what: tuple[str | float | None, ...], read: Callable[[Reader], dict[str, Array]]) -> dict[str, Array]:
        """The arrays that `what` describes, read only if they are not here yet."""
        prefix = f"{what[0]}-{hashlib.sha256(json.dumps(what).encode()).hexdigest()[:16]}/"
        found = {name.removeprefix(prefix): array for name, array in self.arrays.items() if name.startswith(prefix)}
        if not found:
            if not self.reader:
                raise InputError("is not among the cards that the stored run keeps.")
            found = read(self.reader)
            self.arrays |= {prefix + name: array for name, array in found.items()}
        return found
