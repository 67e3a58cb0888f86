"""Racks whose drift depends on their history: under a curve of retention, or under a law of the user's own.

The rule for both is that a vanishing action has a vanishing effect. So nothing here depends on where the anchor falls:

- A pulse is one write, which is made when the button is released.
- What creep adds does not fade, and a user's law does not see it.
- The stops take away what pushes a shaft against them. Where fading alone would carry it past one, it is only held.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Self

import numpy as np

from mark1.arrays import Array, Bools, Floats, Ints
from mark1.machine.clock import TICKS_A_SECOND
from mark1.machine.laws import ALL, Seconds, Shafts, Which, drift_velocity
from mark1.machine.mechanics import Mechanics, Motors
from mark1.machine.potentiometers import Drifting, Potentiometers, RackState
from mark1.machine.retention import Stores


def rack(mechanics: Mechanics, state: RackState) -> Potentiometers:
    """The simplest kind of rack that obeys these mechanics."""
    if mechanics.law or mechanics.retention:
        return (UnderLaw if mechanics.law else Fading)(mechanics, state)
    return (Drifting if mechanics.decay else Potentiometers)(mechanics, state)


def refitted(state: RackState, old: Mechanics, new: Mechanics) -> RackState:
    """The state after the parts change. Each write keeps its age, and what it is worth."""
    history, now = dict(state.history), state.anchor / TICKS_A_SECOND
    if old.retention and "totals" in history:
        stores = Stores(old.retention, history.pop("totals"), history["moments"])
        if new.retention:
            history["totals"] = stores.totals_under(new.retention, now)
        else:
            history["rest"] = history["rest"] + stores.worth(now)
    return replace(state, history=history)


def carried_over(history: dict[str, Array], anchor: int, now: int) -> dict[str, Array]:
    """A rack's history on a clock that is set back from now to 0."""
    later = {"moments": -now / TICKS_A_SECOND, "idle": now - anchor, "decaying": now - anchor}
    return {name: each + later.get(name, 0) for name, each in history.items()}


class Fading(Potentiometers):
    """A shaft stands at what its stores are worth plus the `rest`, as far as the stops allow.

    The rest is what jolts and creep have added, and the pulse that is still `unwritten`. Decay acts on all of it.
    `at_anchor`, and the ledger's loss of retention, are brought up to date only when the state is asked for.
    """

    def __init__(self, mechanics: Mechanics, state: RackState) -> None:
        super().__init__(mechanics, state)
        history, now, nothing = state.history, state.anchor / TICKS_A_SECOND, np.zeros(len(state.weights))
        self.rest, self.unwritten = history.get("rest", state.weights).copy(), history.get("unwritten", nothing).copy()
        self.stores: Stores | None = None
        if mechanics.retention and "totals" in history:
            self.stores = Stores(mechanics.retention, history["totals"], history["moments"])
        elif mechanics.retention:
            written = self.rest - history.get("crept", 0)
            age = history["idle"] / TICKS_A_SECOND if _is_before_format_4(history) else nothing
            self.stores = Stores.worth_now(mechanics.retention, written, now, age)
            self.rest -= written
        # What the ledger takes the stores to be worth, and the stops to hold back.
        self._booked_worth = self._worth(state.anchor)
        self._booked_held = state.weights - (self.rest + self._booked_worth)

    def position(self, now: int) -> Floats:
        return self.mechanics.held(self._unstopped(now))

    def positions(self, times: range, needed: Bools) -> Floats:
        places = needed.ravel().nonzero()[0]
        rows = places // needed.shape[1]
        shafts = places - rows * needed.shape[1]
        positions = np.zeros(needed.shape)
        ticks = times.start + times.step * rows.astype(np.int64)  # in a browser, an index has only 32 bits
        positions.ravel()[places] = self.mechanics.held(self._unstopped(ticks, shafts))
        return positions

    def state(self) -> RackState:
        self._book(self._worth(self.anchor))
        history = {"rest": self.rest, "unwritten": self.unwritten}
        history |= {"totals": self.stores.totals, "moments": self.stores.moments} if self.stores else {}
        return replace(super().state(), history={name: each.copy() for name, each in history.items()})

    def _switch(self, now: int, motors: Motors | None) -> None:
        was_pressed = self._motors
        super()._switch(now, motors)
        if was_pressed and not motors:
            self._write(self.unwritten)
            self.unwritten = np.zeros(len(self.unwritten))

    def _write(self, amounts: Floats) -> None:
        """Take so much from the rest into the stores."""
        if self.stores:
            shafts = (amounts != 0).nonzero()[0]
            self.stores.write(self.anchor / TICKS_A_SECOND, shafts, amounts[shafts])
            self.rest -= amounts
            self._booked_worth += amounts

    def _worth(self, now: int | Ints, shafts: Which = ALL) -> Floats:
        return self.stores.worth(now / TICKS_A_SECOND, shafts) if self.stores else np.zeros_like(self.rest[shafts])

    def _unstopped(self, now: int | Ints, shafts: Which = ALL) -> Floats:
        """Where some shafts would be without the stops, at one time or at a time for each."""
        faded = self.rest[shafts] + self._worth(now, shafts)
        if self.mechanics.decay or self._motors:
            faded += self._movement(faded, (now - self.anchor) / TICKS_A_SECOND, shafts)
        return faded

    def _movement(self, position: Floats, seconds: Seconds, shafts: Which) -> Floats:
        """How far motors, creep and decay take some shafts from these positions."""
        if not (decay := self.mechanics.decay):
            return self.speed()[shafts] * seconds
        push = (decay.creep + self.speed())[shafts]
        return drift_velocity(position, push, decay.leak[shafts]) * decay.reach(seconds, shafts)

    def _advance(self, now: int, seconds: float) -> None:
        if self._motors:
            self.ledger.note_run(self._motors, seconds)
        if self.mechanics.decay:
            self._advance_all(now, seconds)
        elif self._motors:  # the stores need no attention, so only the driven shafts do
            shafts, turned = self._motors.shafts, self._motors.speed * seconds
            unstopped = self.rest[shafts] + self._worth(now, shafts) + turned
            if np.count_nonzero(beyond := unstopped - self.mechanics.held(unstopped)):
                lost = _up_to(beyond, turned)
                self.ledger.add({"stops": np.bincount(shafts, -lost, len(self.rest))})
                turned -= lost
            self.rest[shafts] += turned
            self.unwritten[shafts] += turned

    def _advance_all(self, now: int, seconds: float, added: Floats | float = 0.0) -> Floats:
        """Move every shaft, with whatever a user's law has `added`. Gives what the stops took from creep."""
        decay, speed, worth = self.mechanics.decay, self.speed(), self._worth(now)
        creep, leak, reach = (decay.creep, decay.leak, decay.reach(seconds)) if decay else (0.0, 0.0, seconds)
        undecayed, faded = 1 - leak * reach, self.rest + worth
        unstopped = faded + self._movement(faded, seconds, ALL) + added
        position = self.mechanics.held(unstopped)
        lost = _up_to(unstopped - position, self._movement(position, seconds, ALL) + added)
        if decay:
            before = self.rest + self._booked_worth
            area = decay.area(
                before[None], drift_velocity(before, creep + speed, decay.leak)[None], np.array([seconds])
            )
            self.ledger.add(decay.causes(area, seconds))
        self.ledger.add({"retention": (worth - self._booked_worth) * undecayed, "stops": -lost})

        from_motor = _up_to(lost, speed * reach)
        self.rest += self._movement(self.rest, seconds, ALL) + added - lost
        self.unwritten = self.unwritten * undecayed + speed * reach - from_motor
        self._booked_worth = worth * undecayed
        if self.stores:
            self.stores.totals *= undecayed
        return _up_to(lost - from_motor, creep * reach + np.zeros_like(lost))

    def _book(self, worth: Floats) -> None:
        self.at_anchor = self.mechanics.held(self.rest + worth)
        held = self.at_anchor - (self.rest + worth)
        self.ledger.add({"retention": worth - self._booked_worth, "stops": held - self._booked_held})
        self._booked_worth, self._booked_held = worth, held

    def _moved(self, before: Floats, jolted: bool, afresh: bool) -> None:
        """A jolt only adds to the rest. Setting a shaft keeps what it can of its history, and writes the remainder."""
        if jolted:
            self.rest += self.at_anchor - before
            return
        changed, unstopped = self._changed(before, afresh), self.rest + self._booked_worth
        kept = np.where(changed, 0 if afresh else _share(self.at_anchor, unstopped), 1)
        remainder = (self.at_anchor - kept * unstopped) * changed
        self._scale(kept)
        self.rest = self.rest * kept + remainder
        self._write(remainder)
        self._booked_held = self._booked_held * ~changed

    def _changed(self, before: Floats, afresh: bool) -> Bools:
        changed: Bools = (self.at_anchor != before) | (self.mechanics.free & afresh)
        return changed

    def _scale(self, share: Floats) -> None:
        """Keep a share of each shaft's stores."""
        self._booked_worth = self._booked_worth * share
        if self.stores:
            self.stores.totals *= share


class UnderLaw(Fading):
    """A user's law acts on what the built-in ones leave, so that the shares that are lost multiply."""

    def __init__(self, mechanics: Mechanics, state: RackState) -> None:
        super().__init__(mechanics, state)
        history, count = state.history, len(state.weights)
        self.crept = history.get("crept", np.zeros(count))  # the part of the rest that the law does not see
        self.idle = history.get("idle", np.zeros(count, np.int64))  # ticks since each shaft was driven or set
        self.when_driven = history.get("when_driven", state.weights)  # its position then, less any decay since
        if _is_before_format_4(history):
            _, self.when_driven = self._slipped(history.get("decaying", self.idle) / TICKS_A_SECOND)

    @property
    def known_until(self) -> int:
        return self._answer[0]

    def position(self, now: int) -> Floats:
        return self.mechanics.held(sum(self._ask(now).values(), self._unstopped(now)))

    def state(self) -> RackState:
        state, own = super().state(), {"crept": self.crept, "idle": self.idle, "when_driven": self.when_driven}
        return replace(state, history={**state.history, **own})

    def _copy(self) -> Self:
        other = super()._copy()
        other._answer = self._answer
        return other

    def _start(self, motors: Motors | None) -> None:
        super()._start(motors)
        self._answer: tuple[int, dict[str, Floats]] = self.anchor, {}

    def _ask(self, now: int) -> dict[str, Floats]:
        """The law's movements since the anchor. The last answer is kept, so that a run can end there if it fails."""
        if now == self.anchor:
            return {}
        if now != self._answer[0]:
            assert self.mechanics.law
            movements = self.mechanics.law(self._as_left(now), (now - self.anchor) / TICKS_A_SECOND)
            self._answer = now, {cause: each * self.mechanics.free for cause, each in movements.items()}
        return self._answer[1]

    def _as_left(self, now: int) -> Shafts:
        """The shafts as decay and retention leave them by now, without creep or the present turn of their motors."""
        parts, seconds, speed = self.mechanics, (now - self.anchor) / TICKS_A_SECOND, self.speed()
        idle_s, (crept, when_driven) = self.idle / TICKS_A_SECOND, self._slipped(seconds)
        return Shafts(self._unstopped(now) - crept - speed * seconds, speed, idle_s, when_driven, parts.normal)

    def _slipped(self, seconds: Seconds) -> tuple[Floats, Floats]:
        """`crept` and `when_driven` after so much creep and decay."""
        if not (decay := self.mechanics.decay):
            return self.crept, self.when_driven
        reach = decay.reach(seconds)
        undecayed = 1 - decay.leak * reach
        return self.crept * undecayed + decay.creep * reach, self.when_driven * undecayed

    def _advance(self, now: int, seconds: float) -> None:
        movements, driven = self._ask(now), self.speed() != 0
        added = sum(movements.values(), np.zeros(len(driven)))
        left = self._as_left(now).position if self.stores else None
        if self._motors:
            self.ledger.note_run(self._motors, seconds)
        self.ledger.add(movements)
        self.crept, self.when_driven = self._slipped(seconds)
        self.crept = self.crept - self._advance_all(now, seconds, added)
        if left is not None:  # the stores lose their share too, or they would go on fading by what is already gone
            kept = np.where(driven, 1, _share(left + added, left))
            self.rest += self._booked_worth * (1 - kept)
            super()._scale(kept)
        self.idle = self.idle + (now - self.anchor)
        self._restart(driven, self.mechanics.held(self.rest + self._booked_worth))

    def _moved(self, before: Floats, jolted: bool, afresh: bool) -> None:
        super()._moved(before, jolted, afresh)
        if not jolted:
            self._restart(self._changed(before, afresh), self.at_anchor)

    def _scale(self, share: Floats) -> None:
        super()._scale(share)
        self.crept = self.crept * share

    def _restart(self, shafts: Bools, position: Floats) -> None:
        self.idle = np.where(shafts, 0, self.idle)
        self.when_driven = np.where(shafts, position - self.crept, self.when_driven)


def _is_before_format_4(history: Mapping[str, Array]) -> bool:
    """Those runs kept one age for each shaft, and had yet to take decay off `when_driven`."""
    return "idle" in history and "rest" not in history


def _up_to(amount: Floats, most: Floats) -> Floats:
    """As much of each amount as lies between 0 and `most`."""
    part: Floats = np.minimum(np.maximum(amount, np.minimum(most, 0)), np.maximum(most, 0))
    return part


def _share(part: Floats, whole: Floats) -> Floats:
    """Their ratio, kept between 0 and 1. Of nothing, all is kept."""
    share: Floats = np.where(whole, _up_to(part, whole) / np.where(whole, whole, 1), 1)
    return share
