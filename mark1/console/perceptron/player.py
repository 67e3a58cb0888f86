"""The player: it moves the cursor as the wall clock runs, and by the strides that a lecturer asks for."""

import math
import time
from dataclasses import dataclass
from typing import Literal

from mark1.console.constants import EARLY_S, GLIDE_S, LONG_WAIT_S, RACE_S, RACING, RESULT_S
from mark1.console.constants import MACHINE_SPEEDS as SPEEDS
from mark1.console.panel import Position
from mark1.console.perceptron.cursor import Cursor, Moment
from mark1.console.perceptron.hand import rehearses
from mark1.errors import InputError
from mark1.machine.clock import ticks

Stride = Literal["event", "trial", "step"]
REHEARSAL_S = 1.5  # that a rehearsal takes to watch
SLOWEST_GLIDE = 4  # trials a second
LINGER_S = 0.7  # between a lesson and its rehearsal
WORK_S = 0.008  # of simulation in one frame
SEEK_S = 0.05  # of simulation in one frame, on the way to a far position
SEARCH_S = 1.0  # the longest that the panel stands still, on its way to a mistake
WAIT_STOPS_S = (60, 3600, 6 * 3600, 86_400, 7 * 86_400, 30 * 86_400)  # into a wait, where a short stride stops
LOOK_AHEAD = 20_000_000  # beats × potentiometers that the timeline may be run ahead of the panel


@dataclass
class Playing:
    """At the chosen speed."""

    due: int  # the tick that the panel should have reached
    rest_s: float = 0.0  # of the wall clock, for which it still stands at something that must be seen


@dataclass
class Pulsing:
    """Playing a pulse to its end, no faster than it really was."""


@dataclass
class Lingering:
    """Standing still between two steps of a hand action."""

    seconds: float = 0.0


@dataclass
class Gliding:
    """Going through the rest of a step in a few seconds."""

    step: int
    trials: float  # that the panel should have shown by now


@dataclass
class Seeking:
    """Running as fast as it can, to a position that the timeline has not reached."""

    goal: Position
    moment: Moment | None = None  # to go back to, in the beat that ends there


class Player:
    def __init__(self, cursor: Cursor, speed: int = 1) -> None:
        self.cursor, self.timeline = cursor, cursor.timeline
        self.speed = speed  # one of SPEEDS, by number
        self.mode: Playing | Pulsing | Lingering | Gliding | Seeking | None = None  # None while it is paused
        self.action_end: Position | None = None  # of a hand action that is being shown

    @property
    def playing(self) -> bool:
        return isinstance(self.mode, Playing)

    @property
    def seeking(self) -> bool:
        return isinstance(self.mode, Seeking)

    @property
    def racing(self) -> bool:
        return isinstance(self.mode, Gliding | Seeking) or (self.playing and SPEEDS[self.speed] >= RACING)

    def play(self) -> None:
        self.pause()
        if self.cursor.at_end:
            self.cursor.go_to_end_of(None)
        self.mode = Playing(self.cursor.now)

    def pause(self) -> None:
        self.mode = self.action_end = None

    def seek(self, position: Position) -> None:
        """Go to a position. One that takes long to reach is approached frame by frame."""
        self.pause()
        self._approach(position, SEEK_S)

    def perform(self, until: Position) -> None:
        """Show a hand action up to its end: its pulse as long as it lasted, and any longer steps as a time-lapse."""
        self.pause()
        self.action_end = until
        if self.cursor.task.kind != "show":
            self._glide()
        elif not self.cursor.beat_over:
            self.mode = Pulsing()
        self._go_on_with_action()

    def catch_up(self, until: Position, moment: Moment | None = None) -> None:
        """Seek a position that must be reached before the next hand action, or a moment of the beat that ends there."""
        self.pause()
        self._approach(until, SEEK_S, moment)
        self.action_end = until if self.seeking else None

    def complete(self) -> None:
        """Go at once to the end of the hand action that is being shown, if one is."""
        if until := self.action_end:
            moment = self.mode.moment if isinstance(self.mode, Seeking) else None
            self.pause()
            self._approach(until, math.inf, moment)

    def forward(self, stride: Stride) -> None:
        cursor, mode, before = self.cursor, self.mode, self.cursor.position
        self.pause()
        if isinstance(mode, Gliding):  # a second press cuts a glide short
            self._approach((mode.step, self.timeline.length(mode.step)), SEARCH_S)
        if stride == "step" and not self.seeking:  # that counts as a step, so quick presses end where slow ones do
            self._glide()
        elif isinstance(mode, Gliding):
            return
        elif stride == "trial" or isinstance(mode, Pulsing):
            if not cursor.beat_over or cursor.next_beat():
                cursor.finish()
        elif (
            cursor.event().instant.motors is None
        ):  # it rests as the button goes down, and the next step runs the motors
            cursor.next_event()
        else:
            self.mode = Pulsing()
        if stride != "step" and (passed := self._wait_stops(cursor.position[0], before, cursor.position)):
            cursor.seek(*min(passed))

    def back(self, stride: Stride) -> None:
        self.pause()
        (step, trial), before = self.cursor.on_panel.place, self.cursor.position
        if stride == "event":
            self.cursor.last_event()
        else:
            self.cursor.go_to_end_of(self.timeline.before((step, trial if stride == "trial" else 0)))
        if stride != "step" and (passed := self._wait_stops(step, self.cursor.position, before)):
            self.cursor.seek(*max(passed))

    def _wait_stops(self, step: int, early: Position, late: Position) -> list[Position]:
        """The stops of a short stride in a wait, between two positions: round times, and the fall below good enough."""
        if self.timeline.setup.tasks[step].kind != "wait" or step >= len(self.timeline.results):
            return []
        times = (*WAIT_STOPS_S, self.timeline.results[step].lasted_s or 0)
        lasts = self.cursor.lasts(step)
        stops = [(step, ticks(each) / lasts) for each in times if 0 < ticks(each) < lasts]
        return [stop for stop in stops if early < stop < late]

    def to_mistake(self) -> None:
        """Go to the next wrong reading."""
        cursor, give_up = self.cursor, time.monotonic() + SEARCH_S
        if self.timeline.matched:
            raise InputError("This machine learns with no teacher, so no answer of its own is a mistake.")
        self.pause()
        began = cursor.moment
        while not cursor.at_end:
            cursor.next_event()
            if cursor.event().kind == "read" and cursor.mistaken:
                return
            if time.monotonic() > give_up:
                raise InputError("No mistake so far. Press again to look further.")
        cursor.go(began)
        raise InputError("The machine makes no more mistakes in this run.")

    def tick(self, elapsed: float) -> bool:
        """Do one frame's work, after so many seconds of the wall clock, and say whether there is more."""
        deadline = time.monotonic() + WORK_S
        while not isinstance(self.mode, Pulsing) and self._may_run_ahead() and time.monotonic() < deadline:
            self.timeline.extend()
        if self.mode and elapsed:  # an idle session's first frame takes no time
            self._move(elapsed)
        return bool(self.mode) or self._may_run_ahead()

    def _move(self, elapsed: float) -> None:
        cursor, speed = self.cursor, SPEEDS[self.speed]
        match self.mode:
            case Seeking(goal, moment):
                self._approach(goal, SEEK_S, moment)
                self.action_end = self.action_end if self.seeking else None
            case Pulsing():
                cursor.run_to(cursor.now + ticks(elapsed * min(1.0, speed)))
                self.mode = None if cursor.beat_over else self.mode
            case Gliding() as gliding:
                self._glide_on(gliding, elapsed)
            case Lingering() as lingering:
                lingering.seconds += elapsed
                if lingering.seconds >= LINGER_S:
                    self._glide()
            case Playing() as playing if speed < math.inf:
                self._play(playing, elapsed, speed)
            case Playing():
                cursor.seek(*self.timeline.frontier)
        self._go_on_with_action()
        if cursor.at_end:
            self.pause()

    def _go_on_with_action(self) -> None:
        """Pause at the end of a hand action, and linger between its steps."""
        if self.action_end and not self.seeking:
            if self.cursor.beat_over and self.cursor.simulation.place >= self.action_end:
                self.pause()
            elif not self.mode:
                self.mode = Lingering()

    def _approach(self, position: Position, allowed_s: float, moment: Moment | None = None) -> None:
        timeline, give_up = self.timeline, time.monotonic() + allowed_s
        self.mode = None
        while timeline.frontier < position and not timeline.finished:
            if time.monotonic() > give_up:
                self.mode = Seeking(position, moment)
                break
            timeline.extend()
        self.cursor.seek(*position)
        if moment and moment.place == self.cursor.beat.place:
            self.cursor.go(moment)

    def _glide(self) -> None:
        cursor, self.mode = self.cursor, None
        if cursor.beat_over and not cursor.next_beat():
            return
        step, trial = cursor.beat.place
        if cursor.task.kind == "wait" or self.timeline.length(step) > 1:
            self.mode = Gliding(step, trial)
        else:
            cursor.finish()

    def _glide_on(self, gliding: Gliding, elapsed: float) -> None:
        cursor, step, length = self.cursor, gliding.step, self.timeline.length(gliding.step)
        task = self.timeline.setup.tasks[step]
        if task.has_trials:
            takes = REHEARSAL_S if rehearses(task) else GLIDE_S
            gliding.trials += elapsed * max(length / takes, SLOWEST_GLIDE)
            cursor.seek(step, min(gliding.trials, length))
        else:
            cursor.run_to(cursor.now + self._time_lapse(elapsed))
        if cursor.position >= (step, length):
            self.mode = None

    def _time_lapse(self, elapsed: float) -> int:
        """The ticks of the present wait that one frame passes over, so that it crosses the timeline at an even pace."""
        cursor, share = self.cursor, elapsed / GLIDE_S
        lasts, early = cursor.lasts(cursor.beat.place[0]), ticks(EARLY_S)
        if lasts <= ticks(LONG_WAIT_S):
            return max(1, round(lasts * share))
        growth = math.expm1(min(1, share) * math.log1p(lasts / early))
        return math.ceil(growth * (early + cursor.now - cursor.beat.began))

    def _play(self, playing: Playing, elapsed: float, speed: float) -> None:
        cursor, deadline = self.cursor, time.monotonic() + WORK_S
        if playing.rest_s > 0:
            playing.rest_s -= elapsed
            return
        playing.due = max(playing.due, cursor.now - ticks(speed)) + ticks(elapsed * speed)
        while cursor.now < playing.due and (not cursor.beat_over or cursor.next_beat()):
            seen = cursor.beat.shown
            if not cursor.task.has_trials:  # a wait is a time-lapse, and any other step gets a frame
                cursor.run_to(cursor.now + max(ticks(elapsed * speed), self._time_lapse(elapsed)))
                playing.due = cursor.now
            elif speed < RACING:
                cursor.run_to(playing.due)
                playing.rest_s = self._stop_at_race(seen) * RACE_S / max(1, speed)
            else:  # only the ends of trials are shown, so that the lamps do not flicker
                cursor.finish()
            if cursor.beat_over and cursor.result_of is not None:
                playing.rest_s = RESULT_S
            if playing.rest_s > 0 or time.monotonic() > deadline:
                playing.due = min(playing.due, cursor.now)

    def _stop_at_race(self, seen: int) -> bool:
        """Go back to the first new event of a race, if there is one. On the machine they pass too fast to be seen."""
        for number, event in enumerate(self.cursor.beat.events[seen:], seen + 1):
            if event.kind in ("fire", "read") and event.instant.conditions.machine.response.feedback:
                self.cursor.go(Moment(self.cursor.beat.place, number))
                return True
        return False

    def _may_run_ahead(self) -> bool:
        most = max(1, LOOK_AHEAD // len(self.timeline.setup.parts.sets))
        return not self.timeline.finished and self.timeline.lead(self.cursor.beat.place) <= most
