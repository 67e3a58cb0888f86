"""The whole state of a lab between two trials, as plain data from which a fresh lab can go on."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from mark1.arrays import Array, Floats
from mark1.results.record import grouped
from mark1.scenario.faults import Kind

Place = tuple[int, int]  # steps finished, and trials finished of the next


@dataclass
class Progress:
    """How far the operator is, and the tallies of the step in hand."""

    step: int = 0
    trial: int = 0
    streak: int = 0  # trials since the last mistake
    right: int = 0
    undecided: int = 0
    corrections: int = 0
    active: int = 0  # A-units that fired, over all trials
    silent: int = 0  # trials in which none did
    answer: int = 0  # the last one
    lamps: dict[str, int] = field(default_factory=dict)  # "class code" → trials, after spontaneous learning


@dataclass(frozen=True)
class Damage:
    """A fault that has happened. Faults and repairs are numbered together, in the order that they happen."""

    number: int
    kind: Kind
    parts: list[int]
    share: float  # of its light that the lamp has lost
    struck: int
    due: int | None  # its repair


@dataclass(frozen=True)
class Snapshot:
    """Times are in ticks."""

    weights: Floats  # at the anchor
    anchor: int = 0
    now: int = 0
    ledger: Mapping[str, Floats] = field(default_factory=dict)  # up to the anchor
    progress: Progress = field(default_factory=Progress)
    starts: tuple[int, ...] = ()  # of each step that has begun
    damage: tuple[Damage, ...] = ()  # not yet repaired
    changes: int = 0  # faults and repairs so far
    hazards: tuple[tuple[int, int | None], ...] = ()  # each timed fault's occurrences so far, and the next one's time
    generation: int = 0  # earlier runs that this machine has been through

    def carried_over(self, weights: Floats) -> "Snapshot":
        """The start of a new run with this machine: its weights now, and its faults, on a clock set back to 0."""
        damage = tuple(
            replace(each, number=number, struck=0, due=None if each.due is None else each.due - self.now)
            for number, each in enumerate(self.damage, 1)
        )
        generation = self.generation + bool(self.starts)  # a run that began no step has used up no draws
        return Snapshot(weights, damage=damage, changes=len(damage), generation=generation)

    def pack(self) -> tuple[dict[str, Any], dict[str, Array]]:
        """As JSON data and arrays."""
        data = asdict(replace(self, ledger={}))
        arrays = {"weights": data.pop("weights"), **grouped("ledger", self.ledger)}
        return data, arrays

    @classmethod
    def unpack(cls, data: Mapping[str, Any], arrays: Mapping[str, Array]) -> "Snapshot":
        return cls(
            weights=arrays["weights"],
            anchor=data["anchor"],
            now=data["now"],
            ledger={name.removeprefix("ledger/"): total for name, total in arrays.items() if name != "weights"},
            progress=Progress(**data["progress"]),
            starts=tuple(data["starts"]),
            damage=tuple(Damage(**each) for each in data["damage"]),
            changes=data["changes"],
            hazards=tuple((count, due) for count, due in data["hazards"]),
            generation=data["generation"],
        )
