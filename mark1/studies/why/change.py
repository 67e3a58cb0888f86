"""One thing that is tried."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Change:
    words: str  # as in "without creep", or "with 4 times the training"
    settings: dict[str, Any]  # dotted keys, as for --set
    assumed: bool = False  # whether what it changes is our assumption, and not known of the real machine
    is_remedy: bool = True  # or else it takes an imperfection away
    count: int = 1  # of the things that it changes
