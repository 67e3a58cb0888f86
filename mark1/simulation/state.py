"""The whole state of a simulation between two trials, as plain data from which a new one can go on."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any, NamedTuple

from mark1.arrays import Array, Floats, Ints, Light
from mark1.machine import fading
from mark1.machine.faults import Damage
from mark1.machine.potentiometers import RackState
from mark1.results.record import grouped

Place = tuple[int, int]  # steps finished, and trials finished of the next


class Card(NamedTuple):
    """One showing of a card."""

    light: Light
    shown: int  # its class, or NO_CLASS
    told: int  # the class that the operator takes it for
    coins: Floats | None = None  # for a rule that needs chance
    noise: Floats | None = None  # under read noise, a standard normal deviate for each R-unit, at the last reading

    def copy(self) -> "Card":
        """The same card without views into a batch's arrays, which would keep the whole batch in memory."""
        return Card(self.light.copy(), self.shown, self.told, None, None if self.noise is None else self.noise.copy())


@dataclass
class Progress:
    """How far the operator is, and the tallies of the current step."""

    step: int = 0
    trial: int = 0  # in a `by_hand` step, its actions
    streak: int = 0  # trials since the last mistake
    mistakes: tuple[int, ...] = ()  # the trials of the latest ones, as far as a goal of accuracy needs them
    right: int = 0
    undecided: int = 0
    corrections: int = 0
    active: int = 0  # A-units that fired, over all trials
    silent: int = 0  # trials in which none did
    answer: int = 0  # the last one
    moved: int = 0  # shafts that the step has turned by hand
    lamps: dict[str, int] = field(default_factory=dict)  # "class code" → trials, after spontaneous learning


@dataclass(frozen=True)
class Snapshot(RackState):
    """The rack's state, and everything else that a simulation needs to go on. Times are in ticks."""

    now: int = 0
    progress: Progress = field(default_factory=Progress)
    starts: tuple[int, ...] = ()  # of each step that has begun
    damage: tuple[Damage, ...] = ()  # not yet repaired
    changes: int = 0  # faults and repairs so far
    hazards: tuple[tuple[int, int | None], ...] = ()  # each timed fault's occurrences so far, and the next one's time
    generation: int = 0  # earlier runs that this machine has been through
    last_score: float | None = None  # of a test
    gain: float = 1.0  # of the R-units, which matters here only under `auto`
    trained_size: float = 0.0  # of the readings, at the end of the last training
    card_up: tuple[Card, float, Ints] | None = None  # with the gain at its reading, and the A-units that it latched

    def carried_over(self, weights: Floats) -> "Snapshot":
        """The start of a new run with this machine: its weights now, and its faults, on a clock set back to 0."""
        damage = tuple(
            replace(each, number=number, struck=0, due=None if each.due is None else each.due - self.now)
            for number, each in enumerate(self.damage, 1)
        )
        return Snapshot(
            weights,
            history=fading.carried_over(dict(self.history), self.anchor, self.now),
            damage=damage,
            trained_size=self.trained_size,
            changes=len(damage),
            generation=self.generation + bool(self.starts),  # a run that began no step has used up no draws
        )

    def pack(self) -> tuple[dict[str, Any], dict[str, Array]]:
        """A run's first or last state as JSON data and arrays. The last score and card are not kept."""
        data = {name: getattr(self, name) for name in ("anchor", "now", "starts", "changes", "hazards", "generation")}
        data |= {"gain": self.gain, "trained_size": self.trained_size}
        data |= {"progress": asdict(self.progress), "damage": [vars(damage) for damage in self.damage]}
        arrays = {"weights": self.weights, **grouped("ledger", self.ledger)}
        return data, arrays | dict(self.history)

    @classmethod
    def unpack(cls, data: Mapping[str, Any], arrays: Mapping[str, Array]) -> "Snapshot":
        progress = Progress(**data["progress"])
        return cls(
            weights=arrays["weights"],
            anchor=data["anchor"],
            ledger={name.removeprefix("ledger/"): each for name, each in arrays.items() if name.startswith("ledger/")},
            history={name: each for name, each in arrays.items() if name != "weights" and "/" not in name},
            now=data["now"],
            progress=replace(progress, mistakes=tuple(progress.mistakes)),
            starts=tuple(data["starts"]),
            damage=tuple(Damage(**each) for each in data["damage"]),
            changes=data["changes"],
            hazards=tuple((count, due) for count, due in data["hazards"]),
            generation=data["generation"],
            gain=data.get("gain", 1.0),
            trained_size=data.get("trained_size", 0.0),
        )
