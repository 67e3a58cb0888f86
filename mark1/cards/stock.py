"""What was read from the user's files, kept so that a stored run never needs them again."""

import hashlib
import json
from collections.abc import Callable, Mapping

from mark1.arrays import Array


class Stock:
    def __init__(self, arrays: Mapping[str, Array] | None = None) -> None:
        self.arrays = dict(arrays or {})

    def get(self, what: tuple[str | float | None, ...], read: Callable[[], Array]) -> Array:
        """The array that `what` describes, read only if it is not in stock."""
        name = hashlib.sha256(json.dumps(what).encode()).hexdigest()[:16]
        if name not in self.arrays:
            self.arrays[name] = read()
        return self.arrays[name]
