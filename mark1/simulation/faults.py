"""Faults and repairs: at once, as steps, or as processes beside the operator."""

import math

import numpy as np
import simpy

from mark1.arrays import Ints
from mark1.machine.clock import ticks
from mark1.machine.perceptron import Perceptron
from mark1.rng import stream
from mark1.scenario.faults import Fault, TimedFault
from mark1.simulation.events import Tell, some
from mark1.simulation.setup import Setup
from mark1.simulation.state import Damage, Snapshot
from mark1.simulation.timing import FAULT, REPAIR, Alarm, Process

USUAL_DIMMING = 0.3


def apply(machine: Perceptron, now: int, damage: Damage, repaired: bool = False) -> None:
    """Give the machine a lasting fault, or take it away."""
    if damage.kind == "dim-lamp":
        machine.dim(now, damage.share, repaired)
    else:
        machine.harm(now, damage.kind, np.array(damage.parts, np.intp), repaired)


class FaultInjector:
    """Keeps the list of what is broken, and the processes that break and repair it."""

    def __init__(self, env: simpy.Environment, machine: Perceptron, tell: Tell, setup: Setup, start: Snapshot) -> None:
        self.env, self.machine, self.tell, self.setup = env, machine, tell, setup
        self.changes = start.changes
        self.broken: dict[int, Damage] = {}
        self.history: list[Damage] = []
        self.repairs: dict[int, tuple[int, int]] = {}  # a damage's number → its repair's number and time
        for damage in start.damage:
            self._inflict(damage, start.anchor)
        self.hazards = list(start.hazards)
        for place, fault in enumerate(setup.scenario.faults):
            if place == len(self.hazards):
                self.hazards.append((0, ticks(fault.at or 0) + (self._gap(place, fault, 0) or 0)))
            self.env.process(self._hazard(place, fault))

    @property
    def now(self) -> int:
        return int(self.env.now)

    @property
    def may_act(self) -> bool:
        """Whether a timed fault or repair could come in the middle of a step."""
        return bool(self.hazards) or any(damage.due for damage in self.broken.values())

    def strike(self, fault: Fault, generator: np.random.Generator) -> None:
        machine, now = self.machine, self.now
        parts = self._victims(fault, generator)
        share = (USUAL_DIMMING if fault.share is None else fault.share) if fault.kind == "dim-lamp" else 0.0
        self.changes += 1
        due = now + ticks(fault.lasts) if fault.lasts else None
        whole_rack = fault.kind == "jolt" and len(parts) == len(machine.sets)
        damage = Damage(self.changes, fault.kind, range(len(parts)) if whole_rack else parts.tolist(), share, now, due)
        if fault.kind == "jolt":
            shaken = machine.shafts.position(now)
            shaken[parts] += generator.normal(0, fault.size, len(parts))
            machine.shafts.move(now, shaken, "faults")
            self.history.append(damage)
        else:
            self._inflict(damage, now)
        self.tell("fault", _text(damage))

    def repair(self, kind: str) -> None:
        for damage in [damage for damage in self.broken.values() if kind in ("all", damage.kind)]:
            self._repair(damage)

    def _victims(self, fault: Fault, generator: np.random.Generator) -> Ints:
        total = self.setup.parts.count(fault.kind, self.machine.settings)
        if fault.units is not None:
            return np.unique(np.array(fault.units, np.intp))
        count = total if fault.kind == "jolt" else 1
        if fault.count is not None:
            count = fault.count
        elif fault.share is not None:
            count = math.floor(fault.share * total + 0.5)
        broken = self.machine.broken(fault.kind)
        sound = np.arange(total) if broken is None else np.flatnonzero(~broken)
        return np.sort(generator.choice(sound, min(count, len(sound)), replace=False))

    def _inflict(self, damage: Damage, now: int) -> None:
        apply(self.machine, now, damage)
        self.broken[damage.number] = damage
        self.history.append(damage)
        if damage.due is not None:
            self.env.process(self._repair_when_due(damage, damage.due))

    def _repair(self, damage: Damage) -> None:
        apply(self.machine, self.now, self.broken.pop(damage.number), repaired=True)
        self.changes += 1
        self.repairs[damage.number] = (self.changes, self.now)
        self.tell("repair", _text(damage))

    def _repair_when_due(self, damage: Damage, due: int) -> Process:
        yield Alarm(self.env, due - self.now, REPAIR)
        if damage.number in self.broken:  # a `repair` step may have come first
            self._repair(damage)

    def _hazard(self, place: int, fault: TimedFault) -> Process:
        count, due = self.hazards[place]
        while due is not None:
            yield Alarm(self.env, due - self.now, FAULT + place)
            self.strike(fault, self._chance("timed fault", place, count))
            count += 1
            gap = self._gap(place, fault, count)
            due = None if gap is None else due + gap
            self.hazards[place] = count, due

    def _gap(self, place: int, fault: TimedFault, count: int) -> int | None:
        if not fault.about_every:
            return None
        return max(1, ticks(self._chance("fault gap", place, count).exponential(fault.about_every)))

    def _chance(self, purpose: str, place: int, count: int) -> np.random.Generator:
        return stream(self.setup.seed, purpose, self.setup.address(place), count)


def _text(damage: Damage) -> str:
    what = f"{damage.share:.0%} of the light" if damage.kind == "dim-lamp" else some(damage.parts, len(damage.parts))
    return f"{damage.kind}: {what}"
