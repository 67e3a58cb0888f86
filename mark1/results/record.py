"""Everything that a run leaves behind, whatever its model."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from mark1.arrays import Array
from mark1.scenario.section import Scenario

S = TypeVar("S", bound=Scenario, covariant=True)


@dataclass(frozen=True, eq=False)
class Record(Generic[S]):
    """A scenario, what came of it in words and numbers, and named arrays. docs/runs.md lists the names."""

    name: str  # the scenario's short name
    scenario: S
    summary: dict[str, Any]  # plain JSON data, for people
    arrays: dict[str, Array]  # related arrays share a prefix, as in "trials/right"
    details: dict[str, Any] = field(default_factory=dict)  # plain JSON data, for the model itself

    def group(self, prefix: str) -> dict[str, Array]:
        """The arrays under one prefix, by the rest of their names."""
        start = f"{prefix}/"
        return {name.removeprefix(start): array for name, array in self.arrays.items() if name.startswith(start)}


def grouped(prefix: str, arrays: Mapping[str, Array]) -> dict[str, Array]:
    """The arrays, named as `Record.group` finds them."""
    return {f"{prefix}/{name}": array for name, array in arrays.items()}
