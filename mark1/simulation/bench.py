"""The bench: the one door through which steps, timed faults and hands change the machine."""

from collections.abc import Callable
from dataclasses import replace

import simpy

from mark1.arrays import Floats
from mark1.cards.library import NO_CLASS
from mark1.machine.activity import Activity
from mark1.machine.clock import seconds
from mark1.machine.perceptron import Perceptron
from mark1.machine.potentiometers import NO_SHAFTS
from mark1.scenario.machine import Machine
from mark1.simulation import events
from mark1.simulation.batch import TrialBatch
from mark1.simulation.events import Event, Instant
from mark1.simulation.setup import Setup
from mark1.simulation.sight import ActivityCache
from mark1.simulation.state import Progress, Snapshot

Listener = Callable[[Event], None]


class Bench:
    def __init__(self, setup: Setup, start: Snapshot, progress: Progress) -> None:
        self.setup, self.progress = setup, progress
        self.env = simpy.Environment(start.now)
        self.machine = Perceptron(
            setup.settings_at(progress.step), setup.parts, start.weights, start.anchor, start.ledger
        )
        self.sight = ActivityCache(self.machine, progress, patient=start is not setup.start)
        self.listener: Listener | None = None
        self._card: tuple[TrialBatch, int] | None = None
        self._gain: float | None = None  # at the reading, once there has been one
        self._motors = NO_SHAFTS

    @property
    def now(self) -> int:
        return int(self.env.now)

    def change_card(self) -> None:
        self._card = None
        self.tell("change")

    def expose(self, tray: TrialBatch, slot: int) -> None:
        self._card, self._gain = (tray, slot), None
        self.machine.photocells.expose(self.now)
        self.tell("expose")

    def read(self, tray: TrialBatch, slot: int) -> None:
        """Latch the A-units, and note their number and the R-units' sums in the tray."""
        machine = self.machine
        gain = machine.photocells.gain(self.now)
        if not self.listener and gain == machine.photocells.steady_gain(tray.job.exposure):
            activity, row = self.sight.of(tray), slot
        else:  # cards are being watched one by one, or the lamp changed during the exposure
            activity, row = machine.a_units.surviving(machine.excite(tray.light[slot : slot + 1], gain)), 0
        tray.sums[slot], tray.active[slot] = machine.sums(activity, row, row + 1, self.now)[0], activity.counts[row]
        self.latch(tray, slot, activity, row, gain)
        self.tell("read")

    def latch(self, tray: TrialBatch, slot: int, activity: Activity, row: int, gain: float) -> None:
        self._card, self._gain, self.machine.latched = (tray, slot), gain, activity.units(row)

    def press(self, directions: Floats, gamma: bool) -> None:
        self.machine.press(self.now, directions, gamma)
        self._motors = self.machine.shafts.driven[0]
        self.tell("press")

    def release(self) -> None:
        self.machine.release(self.now)
        self.tell("release")

    def set(self, settings: Machine, text: str) -> None:
        self.machine.adjust(self.now, settings)
        self.tell("set", text)

    def reset(self) -> None:
        self.machine.move(self.now, self.setup.parts.start(self.machine.settings.potentiometers), "reset")
        self.tell("reset", "every free shaft is turned back to its start")

    def tell(self, kind: events.Kind, text: str = "") -> None:
        if self.listener:
            instant = self.instant(self.now)
            text = text or events.describe(kind, instant, self.setup.classes, self._motors)
            self.listener(Event(kind, text, instant))

    def instant(self, now: int) -> Instant:
        """The panel at a time from the last event up to the next. Looking changes nothing."""
        machine = self.machine
        seen = Instant(seconds(now), self.progress.step, self.progress.trial, machine.shafts.position(now))
        if not self._card:
            return seen
        tray, slot = self._card
        light = tray.light[slot : slot + 1]
        lit = machine.photocells.lit(light, machine.photocells.gain(now) if self._gain is None else self._gain)
        shown, told = (None if each[slot] == NO_CLASS else int(each[slot]) for each in (tray.classes, tray.told))
        seen = replace(seen, light=light[0], lit=lit[0], shown=shown, told=told)
        if self._gain is None:
            return seen
        sums = machine.latched_sums(now)
        return replace(
            seen,
            active=machine.latched,
            sums=sums[0],
            lamps=machine.r_units.lamps(sums)[0],
            answer=int(machine.r_units.answers(sums)[0]),
            directions=machine.directions,
            motors=None if machine.directions is None else machine.shafts.driven,
        )
