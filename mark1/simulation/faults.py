"""Faults and repairs: at once, as steps, or as processes beside the operator."""

import heapq
import math

import numpy as np
import simpy

from mark1.arrays import Ints
from mark1.machine.clock import ticks
from mark1.machine.faults import Damage
from mark1.machine.perceptron import Perceptron
from mark1.rng import stream
from mark1.scenario.faults import Fault, TimedFault
from mark1.simulation.apparatus import Apparatus
from mark1.simulation.events import Tell, some
from mark1.simulation.logbook import Logbook
from mark1.simulation.state import Snapshot
from mark1.simulation.timing import FAULT, REPAIR, Alarm, Process

USUAL_DIMMING = 0.3


class FaultInjector:
    """Keeps the list of what is broken, and the processes that break and repair it."""

    def __init__(
        self,
        env: simpy.Environment,
        machine: Perceptron,
        tell: Tell,
        apparatus: Apparatus,
        start: Snapshot,
        log: Logbook | None,
    ) -> None:
        self.env, self.machine, self.tell, self.apparatus, self.log = env, machine, tell, apparatus, log
        self.changes = start.changes  # faults and repairs so far
        self.broken: dict[int, Damage] = {}  # by their numbers
        self.hazards = list(start.hazards)  # each timed fault's occurrences so far, and the tick of the next
        self._alarms: list[int] = []  # a heap of the ticks at which faults and repairs are due
        for damage in start.damage:
            self._keep_until_repaired(damage)
        for place, fault in enumerate(apparatus.scenario.faults):
            if place == len(self.hazards):
                self.hazards.append((0, ticks(fault.at or 0) + (self._gap(place, fault, 0) or 0)))
            self.env.process(self._hazard(place, fault))

    @property
    def now(self) -> int:
        return int(self.env.now)

    @property
    def may_act(self) -> bool:
        """Whether the run has timed faults, or a repair is still to come."""
        return bool(self.hazards) or any(damage.due for damage in self.broken.values())

    @property
    def next_change(self) -> float:
        """The tick of the next timed fault or repair, or infinity."""
        while self._alarms and self._alarms[0] <= self.now:
            heapq.heappop(self._alarms)
        return self._alarms[0] if self._alarms else math.inf

    def strike(self, fault: Fault, generator: np.random.Generator) -> None:
        machine, now = self.machine, self.now
        parts = self._victims(fault, generator)
        share = (USUAL_DIMMING if fault.share is None else fault.share) if fault.part == "lamp" else 0.0
        self.changes += 1
        due = now + ticks(fault.lasts) if fault.lasts else None
        whole_rack = fault.part == "shaft" and len(parts) == len(machine.sets)
        damage = Damage(self.changes, fault.kind, range(len(parts)) if whole_rack else parts.tolist(), share, now, due)
        if fault.part == "shaft":
            shaken = machine.shafts.position(now)
            shaken[parts] += generator.normal(0, fault.size, len(parts))
            machine.shafts.move(now, shaken, "faults")
        else:
            machine.harm(now, damage)
            self._keep_until_repaired(damage)
        if self.log:
            self.log.faults.append(damage)
        self.tell("fault", _text(damage), damage)

    def repair(self, kind: str) -> None:
        for damage in [damage for damage in self.broken.values() if kind in ("all", damage.kind)]:
            self._repair(damage)

    def _victims(self, fault: Fault, generator: np.random.Generator) -> Ints:
        total = self.apparatus.parts_for(fault)
        if fault.units is not None:
            return np.unique(np.array(fault.units, np.intp))
        sound = np.delete(np.arange(total), self.machine.faults.struck(fault.kind))
        return np.sort(generator.choice(sound, min(fault.struck(total), len(sound)), replace=False))

    def _keep_until_repaired(self, damage: Damage) -> None:
        self.broken[damage.number] = damage
        if damage.due is not None:
            self._alarm(damage.due, REPAIR).callbacks.append(lambda _: self._repair(damage))

    def _repair(self, damage: Damage) -> None:
        if self.broken.pop(damage.number, None):  # a `repair` step may have come before its time
            self.machine.harm(self.now, damage, repaired=True)
            self.changes += 1
            if self.log:
                self.log.repairs[damage.number] = (self.changes, self.now)
            self.tell("repair", _text(damage), damage)

    def _hazard(self, place: int, fault: TimedFault) -> Process:
        count, due = self.hazards[place]
        while due is not None:
            yield self._alarm(due, FAULT + place)
            self.strike(fault, self._chance("timed fault", place, count))
            count += 1
            gap = self._gap(place, fault, count)
            due = None if gap is None else due + gap
            self.hazards[place] = count, due

    def _alarm(self, due: int, rank: int) -> Alarm:
        heapq.heappush(self._alarms, due)
        return Alarm(self.env, due - self.now, rank)

    def _gap(self, place: int, fault: TimedFault, count: int) -> int | None:
        if not fault.about_every:
            return None
        return max(1, ticks(self._chance("fault gap", place, count).exponential(fault.about_every)))

    def _chance(self, purpose: str, place: int, count: int) -> np.random.Generator:
        return stream(self.apparatus.seed, purpose, self.apparatus.address(place), count)


def _text(damage: Damage) -> str:
    what = f"{damage.share:.0%} of the light" if damage.part == "lamp" else some(damage.parts, len(damage.parts))
    return f"{damage.kind}: {what}"
