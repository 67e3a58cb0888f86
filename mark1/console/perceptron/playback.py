"""Playback: it moves the playhead as the wall clock runs, and by the strides that a lecturer asks for."""

import math
import time
from typing import Literal

from mark1.console.panel import Position
from mark1.console.perceptron.playhead import Playhead
from mark1.console.perceptron.script import rehearses
from mark1.errors import InputError
from mark1.machine.clock import ticks

Stride = Literal["event", "trial", "step"]
SPEEDS = (0.25, 1.0, 5.0, 25.0, 100.0, 500.0, math.inf)  # machine seconds to a second; panel.js names them
WHOLE_TRIALS = 25.0  # from this speed on, only the ends of trials are shown, so that the lamps do not flicker
GLIDE_S = 3.0  # the most that a wait takes to watch, and a stride of one step
REHEARSAL_S = 1.5  # to watch one
LINGER_S = 0.7  # between a lesson and its rehearsal
WORK_S = 0.008  # of simulation in one frame
SEEK_S = 0.05  # of simulation in one frame, on the way to a far position
SEARCH_S = 1.0  # the longest that the panel stands still, on its way to a mistake
LOOK_AHEAD = 20_000_000  # beats × potentiometers that the lookahead may run ahead of the panel


class Playback:
    def __init__(self, playhead: Playhead, speed: int = 1) -> None:
        self.playhead, self.lookahead = playhead, playhead.lookahead
        self.speed = speed  # one of SPEEDS, by number
        self.playing = False
        self.goal: Position | None = None  # a position that the lookahead has not reached yet
        self.owed: Position | None = None  # the end of a hand action that is being shown
        self._gliding: int | None = None  # through this step
        self._done = 0.0  # of that step
        self._pulsing = False  # playing a pulse to its end
        self._lingered = 0.0
        self._due = 0

    @property
    def moving(self) -> bool:
        return self.playing or self._pulsing or self._gliding is not None or bool(self.goal or self.owed)

    @property
    def racing(self) -> bool:
        return self._gliding is not None or bool(self.goal) or (self.playing and SPEEDS[self.speed] >= WHOLE_TRIALS)

    def play(self) -> None:
        self.pause()
        if self.playhead.at_end:
            self.playhead.rewind()
        self.playing, self._due = True, self.playhead.now

    def pause(self) -> None:
        self.playing, self._pulsing, self._gliding, self.goal, self.owed = False, False, None, None, None

    def seek(self, position: Position) -> None:
        """Go to a position. One that takes long to reach is approached frame by frame."""
        self.pause()
        self._approach(position, SEEK_S)

    def perform(self, until: Position) -> None:
        """Show a hand action up to its end: its pulse as long as it lasted, and any longer steps as a time-lapse."""
        self.pause()
        head = self.playhead
        self.owed, self._lingered = until, 0.0
        if self.lookahead.setup.tasks[head.beat.place[0]].kind == "show":
            self._pulsing = not head.beat_over
        else:
            self._glide()
        self._end_if_performed()

    def catch_up(self, until: Position) -> None:
        """Seek a position that must be reached before the next hand action."""
        self.seek(until)
        self.owed = self.goal

    def complete(self) -> None:
        """Go at once to the end of the hand action that is being shown, if one is."""
        if until := self.owed:
            self.pause()
            self._approach(until, math.inf)

    def forward(self, stride: Stride) -> None:
        head, gliding, pulsing = self.playhead, self._gliding, self._pulsing
        self.pause()
        if gliding is not None:  # a second press cuts a glide short
            self._approach((gliding, self.lookahead.length(gliding)), SEARCH_S)
        if stride == "step" and not self.goal:  # and counts as a step too, so that quick presses end where slow ones do
            self._glide()
        elif gliding is not None:
            return
        elif stride == "trial" or pulsing:
            if not head.beat_over or head.next_beat():
                head.finish()
        else:
            if head.scene().instant.motors is None:
                head.next_event()
            self._pulsing = head.scene().instant.motors is not None

    def back(self, stride: Stride) -> None:
        head = self.playhead
        self.pause()
        step, trial = head.on_panel.place
        if stride == "event":
            head.last_event()
        else:
            head.go_to_end_of(self.lookahead.before((step, trial if stride == "trial" else 0)))

    def to_mistake(self) -> None:
        """Go to the next wrong reading."""
        head, give_up = self.playhead, time.monotonic() + SEARCH_S
        if self.lookahead.matched:
            raise InputError("This machine learns with no teacher, so no answer of its own is a mistake.")
        self.pause()
        began = head.moment
        while not head.at_end:
            head.next_event()
            if head.scene().kind == "read" and head.mistaken:
                return
            if time.monotonic() > give_up:
                raise InputError("No mistake so far. Press again to look further.")
        head.go(began)
        raise InputError("The machine makes no more mistakes in this run.")

    def tick(self, elapsed: float) -> bool:
        """Do one frame's work, after so many seconds of the wall clock, and say whether there is more."""
        deadline = time.monotonic() + WORK_S
        while not self._pulsing and self._may_look_ahead() and time.monotonic() < deadline:
            self.lookahead.extend()
        if self.moving:
            self._move(elapsed)
        return self.moving or self._may_look_ahead()

    def _move(self, elapsed: float) -> None:
        head, speed = self.playhead, SPEEDS[self.speed]
        if self.goal:
            self._approach(self.goal, SEEK_S)
            self.owed = self.goal and self.owed
        elif self._pulsing:
            head.run_to(head.now + ticks(elapsed * min(1.0, speed)))
            self._pulsing = not head.beat_over
        elif self._gliding is not None:
            self._glide_on(self._gliding, elapsed)
        elif self.owed:
            self._lingered += elapsed
            if self._lingered >= LINGER_S:
                self._glide()
        elif speed < math.inf:
            self._play(elapsed, speed)
        else:
            head.seek(*self.lookahead.frontier)
        self._end_if_performed()
        if head.at_end:
            self.pause()

    def _end_if_performed(self) -> None:
        head = self.playhead
        if self.owed and not self.goal and head.beat_over and head.simulation.place >= self.owed:
            self.pause()

    def _approach(self, position: Position, allowed_s: float) -> None:
        lookahead, give_up = self.lookahead, time.monotonic() + allowed_s
        self.goal = None
        while lookahead.frontier < position and not lookahead.finished:
            if time.monotonic() > give_up:
                self.goal = position
                break
            lookahead.extend()
        self.playhead.seek(*position)

    def _glide(self) -> None:
        """Go through the rest of the step in a few seconds."""
        head = self.playhead
        if head.beat_over and not head.next_beat():
            return
        step, trial = head.beat.place
        if self.lookahead.setup.tasks[step].kind == "wait":
            self._gliding, self._done = step, head.position[1] if head.on_panel is head.beat else 0
        elif self.lookahead.length(step) > 1:
            self._gliding, self._done = step, trial
        else:
            head.finish()

    def _glide_on(self, step: int, elapsed: float) -> None:
        length = self.lookahead.length(step)
        takes = REHEARSAL_S if rehearses(self.lookahead.setup.tasks[step].step) else GLIDE_S
        self._done += elapsed * max(length / takes, 4 if length > 1 else 0)
        self.playhead.seek(step, min(self._done, length))
        if self.playhead.position >= (step, length):
            self._gliding = None

    def _play(self, elapsed: float, speed: float) -> None:
        head, deadline = self.playhead, time.monotonic() + WORK_S
        self._due = max(self._due, head.now - ticks(speed)) + ticks(elapsed * speed)
        while head.now < self._due and (not head.beat_over or head.next_beat()):
            step = head.beat.place[0]
            if not self.lookahead.has_trials(step):  # a wait is a time-lapse, and any other step gets a frame
                head.run_to(head.now + max(ticks(elapsed * speed), round(head.lasts(step) * elapsed / GLIDE_S)))
                self._due = head.now
            elif speed < WHOLE_TRIALS:
                head.run_to(self._due)
            else:
                head.finish()
            if time.monotonic() > deadline:
                self._due = min(self._due, head.now)

    def _may_look_ahead(self) -> bool:
        lookahead = self.lookahead
        most = max(1, LOOK_AHEAD // len(lookahead.setup.parts.sets))
        return not lookahead.finished and lookahead.lead(self.playhead.beat.place) <= most
