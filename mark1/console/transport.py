"""The transport: it moves the playhead as the wall clock runs, and by the strides that a lecturer asks for."""

import math
import time
from typing import Literal

from mark1.console.playhead import Playhead
from mark1.errors import InputError
from mark1.machine.clock import ticks

Stride = Literal["event", "trial", "step"]
SPEEDS = (0.25, 1.0, 5.0, 25.0, 100.0, 500.0, math.inf)  # machine seconds to a second
WHOLE_TRIALS = 25.0  # from this speed on, only the ends of trials are shown, so that the lamps do not flicker
GLIDE_S = 3.0  # the most that a wait takes to watch, and a stride of one step
WORK_S = 0.008  # of simulation in one frame
LOOK_AHEAD = 20_000_000  # beats × potentiometers that the history may run ahead of the panel
SEARCH_S = 1.0  # the longest that the panel stands still, on its way to a mistake or a far position


class Transport:
    def __init__(self, playhead: Playhead, speed: int = 1) -> None:
        self.playhead, self.history = playhead, playhead.history
        self.speed = speed  # one of SPEEDS, by number
        self.playing = False
        self._gliding: int | None = None  # through this step
        self._done = 0.0  # of that step
        self._pulsing = False  # playing a pulse to its end
        self._due = 0

    @property
    def moving(self) -> bool:
        return self.playing or self._pulsing or self._gliding is not None

    @property
    def racing(self) -> bool:
        return self._gliding is not None or (self.playing and SPEEDS[self.speed] >= WHOLE_TRIALS)

    def play(self) -> None:
        self.pause()
        if self.playhead.at_end:
            self.playhead.rewind()
        self.playing, self._due = True, self.playhead.now

    def pause(self) -> None:
        self.playing, self._pulsing, self._gliding = False, False, None

    def seek(self, step: int, done: float) -> None:
        """Go to a position, or as far toward it as can be run in a moment."""
        self.pause()
        give_up = time.monotonic() + SEARCH_S
        while self.history.frontier < (step, done) and not self.history.finished and time.monotonic() < give_up:
            self.history.extend()
        self.playhead.seek(step, done)

    def glide(self) -> None:
        """Go through the rest of the step in a few seconds."""
        head = self.playhead
        self.pause()
        if head.beat_over and not head.next_beat():
            return
        step, trial = head.beat.place
        if self.history.setup.tasks[step].kind == "wait":
            self._gliding, self._done = step, head.position[1] if head.told is head.beat else 0
        elif self.history.length(step) > 1:
            self._gliding, self._done = step, trial
        else:
            head.finish()

    def pulse(self) -> None:
        """Let the motors run to the end of their pulse, no faster than they did."""
        self.pause()
        self._pulsing = True

    def forward(self, stride: Stride) -> None:
        head, gliding, pulsing = self.playhead, self._gliding, self._pulsing
        self.pause()
        if gliding is not None:  # a second press cuts a glide short
            self.seek(gliding, self.history.length(gliding))
        if stride == "step":  # and counts as a step too, so that quick presses end where slow ones do
            self.glide()
        elif gliding is not None:
            return
        elif stride == "trial" or pulsing:
            if not head.beat_over or head.next_beat():
                head.finish()
        else:
            if head.scene().instant.motors is None:
                head.next_event()
            if head.scene().instant.motors is not None:
                self.pulse()

    def back(self, stride: Stride) -> None:
        head = self.playhead
        self.pause()
        step, trial = head.told.place
        if stride == "event":
            head.last_event()
        else:
            head.go_to_end_of(self.history.before((step, trial if stride == "trial" else 0)))

    def to_mistake(self) -> None:
        """Go to the next wrong reading."""
        head, give_up = self.playhead, time.monotonic() + SEARCH_S
        self.pause()
        began = head.moment
        while not head.at_end:
            head.next_event()
            scene = head.scene()
            if scene.kind == "read" and scene.instant.shown not in (None, scene.instant.answer):
                return
            if time.monotonic() > give_up:
                raise InputError("No mistake so far. Press again to look further.")
        head.go(began)
        raise InputError("The machine makes no more mistakes in this run.")

    def look_ahead(self) -> bool:
        """Let the history run on for one frame's work, and say whether anything is left to do."""
        deadline = time.monotonic() + WORK_S
        while not self._pulsing and self._may_look_ahead() and time.monotonic() < deadline:
            self.history.extend()
        return self.moving or self._may_look_ahead()

    def tick(self, elapsed: float) -> None:
        """So many seconds have passed on the wall clock."""
        head, speed, deadline = self.playhead, SPEEDS[self.speed], time.monotonic() + WORK_S
        if self._pulsing:
            head.run_to(head.now + ticks(elapsed * min(1.0, speed)))
            self._pulsing = not head.beat_over
            return
        if self.playing and speed < math.inf:
            self._play(elapsed, speed, deadline)
        if self._gliding is not None:
            step, length = self._gliding, self.history.length(self._gliding)
            self._done += elapsed * max(length / GLIDE_S, 4 if length > 1 else 0)
            head.seek(step, min(self._done, length))
            if head.position >= (step, length):
                self.pause()
        elif self.playing and speed == math.inf:
            head.seek(*self.history.frontier)
        if head.at_end:
            self.pause()

    def _play(self, elapsed: float, speed: float, deadline: float) -> None:
        head = self.playhead
        self._due = max(self._due, head.now - ticks(speed)) + ticks(elapsed * speed)
        while head.now < self._due and (not head.beat_over or head.next_beat()):
            step = head.beat.place[0]
            if step not in self.history.setup.plans:  # a wait is a time-lapse, and any other step gets a frame
                head.run_to(head.now + max(ticks(elapsed * speed), round(head.lasts(step) * elapsed / GLIDE_S)))
                self._due = head.now
            elif speed < WHOLE_TRIALS:
                head.run_to(self._due)
            else:
                head.finish()
            if time.monotonic() > deadline:
                self._due = min(self._due, head.now)

    def _may_look_ahead(self) -> bool:
        history = self.history
        most = max(1, LOOK_AHEAD // len(history.setup.parts.sets))
        return not history.finished and history.lead(self.playhead.beat.place) <= most
