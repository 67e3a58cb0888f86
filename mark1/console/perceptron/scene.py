"""A scene: the machine at one instant, with the state of its parts, and what has just happened."""

from dataclasses import dataclass, replace

from mark1.analysis.accuracy import steady_gain
from mark1.arrays import Bools, Ints, Light
from mark1.machine.clock import seconds
from mark1.scenario.faults import KINDS, Kind
from mark1.scenario.machine import Machine
from mark1.simulation.events import Instant
from mark1.simulation.lab import Lab
from mark1.simulation.state import Damage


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
    damage: Damage | None  # the latest

    @classmethod
    def of(cls, lab: Lab, kind: str, text: str, now: int, instant: Instant) -> "Scene":
        machine, history = lab.bench.machine, lab.workshop.history
        broken = {fault: parts for fault in KINDS if (parts := machine.broken(fault)) is not None}
        parts_now = machine.settings, machine.a_units.thresholds, machine.photocells.lamp, broken
        return cls(kind, text, now, instant, *parts_now, history[-1] if history else None)


def no_card(lab: Lab, now: int) -> Instant:
    return Instant(seconds(now), *lab.place, lab.bench.machine.shafts.position(now))


def look(lab: Lab, now: int, light: Light, shown: int | None = None) -> Instant:
    """What the machine would read from a card at this instant. Looking takes no time and moves nothing."""
    machine = lab.bench.machine
    lit = machine.photocells.lit(light[None], steady_gain(lab.setup, machine, lab.place[0]))
    activity = machine.a_units.surviving(machine.a_units.excited(lit))
    sums = machine.sums(activity, 0, 1, now)
    return replace(
        no_card(lab, now),
        light=light,
        lit=lit[0],
        shown=shown,
        told=shown,
        active=activity.units(0),
        sums=sums[0],
        lamps=machine.r_units.lamps(sums)[0],
        answer=int(machine.r_units.answers(sums)[0]),
    )
