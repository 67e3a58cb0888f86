"""What was read from the user's files, kept so that a stored run never needs them again."""

import hashlib
import json
from collections.abc import Callable, Mapping

import numpy as np

from mark1.arrays import Array, Ints
from mark1.errors import InputError
from mark1.reporter import Reporter, silent

TRAINED_BEFORE = "trained-before"


class FileCache:
    """Named arrays. Their names are part of the format of stored runs."""

    def __init__(
        self, arrays: Mapping[str, Array] | None = None, progress: Reporter = silent, sealed: bool = False
    ) -> None:
        self.arrays, self.progress = dict(arrays or {}), progress
        self.sealed = sealed  # a stored run may be someone else's, and must not make this computer read its own files

    @property
    def trained_before(self) -> Ints:
        """The digests of the pictures that the machine was taught in earlier runs."""
        return self.arrays.get(TRAINED_BEFORE, np.zeros(0, np.int64))

    def get(self, what: tuple[str | float | None, ...], read: Callable[[], Mapping[str, Array]]) -> dict[str, Array]:
        """The arrays that `what` describes, read only if they are not here yet."""
        prefix = f"{what[0]}-{hashlib.sha256(json.dumps(what).encode()).hexdigest()[:16]}/"
        found = {name.removeprefix(prefix): array for name, array in self.arrays.items() if name.startswith(prefix)}
        if not found:
            if self.sealed:
                raise InputError("is not among the cards that the stored run keeps.")
            found = dict(read())
            self.arrays |= {prefix + name: array for name, array in found.items()}
        return found
