"""Faults and repairs: at once, as steps, or as processes beside the operator."""

import math
from collections.abc import Sequence

import numpy as np

from mark1.arrays import Ints
from mark1.machine.clock import ticks
from mark1.machine.perceptron import Perceptron
from mark1.rng import stream
from mark1.scenario.faults import Fault, TimedFault
from mark1.simulation.bench import Bench
from mark1.simulation.events import some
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

    def __init__(self, bench: Bench, start: Snapshot, timed: Sequence[TimedFault]) -> None:
        self.bench = bench
        self.changes = start.changes
        self.broken: dict[int, Damage] = {}
        self.history: list[Damage] = []
        self.repairs: dict[int, tuple[int, int]] = {}  # a damage's number → its repair's number and time
        for damage in start.damage:
            self._inflict(damage, start.anchor)
        self.hazards = list(start.hazards)
        for place, fault in enumerate(timed):
            if place == len(self.hazards):
                self.hazards.append((0, ticks(fault.at or 0) + (self._gap(place, fault, 0) or 0)))
            bench.env.process(self._hazard(place, fault))

    def strike(self, fault: Fault, generator: np.random.Generator) -> None:
        bench, machine, now = self.bench, self.bench.machine, self.bench.now
        parts = self._victims(fault, generator)
        share = (USUAL_DIMMING if fault.share is None else fault.share) if fault.kind == "dim-lamp" else 0.0
        self.changes += 1
        due = now + ticks(fault.lasts) if fault.lasts else None
        damage = Damage(self.changes, fault.kind, parts.tolist(), share, now, due)
        if fault.kind == "jolt":
            shaken = machine.shafts.position(now)
            shaken[parts] += generator.normal(0, fault.size, len(parts))
            machine.move(now, shaken, "faults")
            self.history.append(damage)
        else:
            self._inflict(damage, now)
        bench.tell("fault", _text(damage))

    def repair(self, kind: str) -> None:
        for damage in [damage for damage in self.broken.values() if kind in ("all", damage.kind)]:
            self._repair(damage)

    def _victims(self, fault: Fault, generator: np.random.Generator) -> Ints:
        total = self.bench.setup.parts.count(fault.kind, self.bench.machine.settings)
        if fault.units is not None:
            return np.unique(np.array(fault.units, np.intp))
        count = total if fault.kind == "jolt" else 1
        if fault.count is not None:
            count = fault.count
        elif fault.share is not None:
            count = math.floor(fault.share * total + 0.5)
        broken = self.bench.machine.broken(fault.kind)
        sound = np.arange(total) if broken is None else np.flatnonzero(~broken)
        return np.sort(generator.choice(sound, min(count, len(sound)), replace=False))

    def _inflict(self, damage: Damage, now: int) -> None:
        apply(self.bench.machine, now, damage)
        self.broken[damage.number] = damage
        self.history.append(damage)
        if damage.due is not None:
            self.bench.env.process(self._repair_when_due(damage, damage.due))

    def _repair(self, damage: Damage) -> None:
        apply(self.bench.machine, self.bench.now, self.broken.pop(damage.number), repaired=True)
        self.changes += 1
        self.repairs[damage.number] = (self.changes, self.bench.now)
        self.bench.tell("repair", _text(damage))

    def _repair_when_due(self, damage: Damage, due: int) -> Process:
        yield Alarm(self.bench.env, due - self.bench.now, REPAIR)
        if damage.number in self.broken:  # a `repair` step may have come first
            self._repair(damage)

    def _hazard(self, place: int, fault: TimedFault) -> Process:
        count, due = self.hazards[place]
        while due is not None:
            yield Alarm(self.bench.env, due - self.bench.now, FAULT + place)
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
        return stream(self.bench.setup.seed, purpose, self.bench.setup.address(place), count)


def _text(damage: Damage) -> str:
    what = f"{damage.share:.0%} of the light" if damage.kind == "dim-lamp" else some(damage.parts, len(damage.parts))
    return f"{damage.kind}: {what}"
