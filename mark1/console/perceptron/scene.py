"""A scene: the machine at one instant, with the state of its parts, and what has just happened."""

from dataclasses import dataclass

from mark1.arrays import Bools, Ints, Light
from mark1.cards.library import NO_CLASS
from mark1.machine.clock import seconds
from mark1.scenario.faults import KINDS, Kind
from mark1.scenario.machine import Machine
from mark1.simulation.events import Instant
from mark1.simulation.simulation import Simulation
from mark1.simulation.state import Card, Damage


@dataclass(frozen=True)
class Scene:
    kind: str  # an event's, or "start", "wait" or "done"
    text: str
    now: int
    instant: Instant
    settings: Machine
    thresholds: Ints
    lamp: float
    broken: dict[Kind, Bools]
    damage: Damage | None  # that a fault did, or that a repair mended

    @classmethod
    def of(cls, simulation: Simulation, kind: str, text: str, now: int, instant: Instant) -> "Scene":
        machine, faults = simulation.machine, simulation.faults
        broken = {fault: parts for fault in KINDS if (parts := machine.broken(fault)) is not None}
        damage = faults.history[-1] if kind == "fault" else None
        if kind == "repair":
            mended = next(reversed(faults.repairs))
            damage = next(each for each in reversed(faults.history) if each.number == mended)
        parts_now = machine.settings, machine.a_units.thresholds, machine.photocells.lamp, broken
        return cls(kind, text, now, instant, *parts_now, damage)


def no_card(simulation: Simulation, now: int) -> Instant:
    return Instant(seconds(now), *simulation.place, simulation.machine.shafts.position(now))


def look(simulation: Simulation, now: int, light: Light, shown: int | None = None) -> Instant:
    """What the machine would read from a card at this instant. Looking takes no time and moves nothing."""
    number = NO_CLASS if shown is None else shown
    return no_card(simulation, now).reading(Card(light, number, number), simulation.look(light, now))
