"""The cursor: the moment that the panel shows. It can be put anywhere, since it replays from a checkpoint.

It plays one beat at a time, event by event. A beat is a trial, or a whole step that has no trials.
"""

import math
from dataclasses import dataclass, field, replace

from mark1.analysis.verdict import Verdict
from mark1.arrays import Light
from mark1.cards.library import NO_CLASS
from mark1.console.panel import Position
from mark1.console.perceptron.timeline import Timeline
from mark1.machine.clock import ticks
from mark1.simulation.events import Event, Instant
from mark1.simulation.simulation import Simulation
from mark1.simulation.state import Card, Place
from mark1.simulation.tasks.task import Task


@dataclass(frozen=True, order=True)
class Moment:
    """Where a cursor is."""

    place: Place  # at which its beat begins
    events: int = 0  # of that beat, so far
    now: int = 0


@dataclass
class Beat:
    place: Place
    began: int
    right: int  # how many answers of its step were right before it
    events: list[Event] = field(default_factory=list)  # that the simulation has been through
    shown: int = 0  # how many of them the panel has; several can fall on one tick
    card: Card | None = None  # that was up at its end, with the noise of its last reading

    @property
    def so_far(self) -> list[Event]:
        return self.events[: self.shown]


class Cursor:
    """A simulation that can be moved to any moment. It adds three kinds of event: "start", "wait" and "done"."""

    simulation: Simulation
    beat: Beat
    _earlier: Beat | None  # the beat before, if the cursor has just played out of it

    def __init__(self, timeline: Timeline) -> None:
        self.timeline = timeline
        self._open((0, 0), None)

    @property
    def now(self) -> int:
        return self.simulation.now

    @property
    def at_start(self) -> bool:
        return self.beat.place == (0, 0) and not self.beat.shown

    @property
    def beat_over(self) -> bool:
        return self.simulation.halted and self.beat.shown == len(self.beat.events)

    @property
    def at_end(self) -> bool:
        return self.beat_over and self.simulation.finished

    @property
    def task(self) -> Task:
        """The task of the beat that is being played."""
        return self.timeline.setup.tasks[self.beat.place[0]]

    @property
    def on_panel(self) -> Beat:
        """The beat on the panel. While a card is being changed, the lamps still show the one before."""
        return self._earlier if self._earlier and not self.beat.shown else self.beat

    @property
    def moment(self) -> Moment:
        beat = self.on_panel
        return Moment(beat.place, beat.shown, self.now if beat is self.beat else self.beat.began)

    @property
    def panel_beat_over(self) -> bool:
        return self.on_panel is not self.beat or self.beat_over

    @property
    def position(self) -> Position:
        step, trial = self.on_panel.place
        if self.panel_beat_over:
            return step, trial + 1
        if self.task.has_trials:
            return step, trial + min(0.9, self.beat.shown / 4)
        return step, (self.now - self.beat.began) / max(1, self.lasts(step))

    def lasts(self, step: int) -> int:
        return ticks(self.timeline.results[step].length_s)

    def event(self) -> Event:
        """The last event that the panel has been shown, with the machine as it is by now."""
        beat, simulation = self.on_panel, self.simulation
        if not beat.shown:
            return Event("start", "", simulation.instant(with_card=False))
        last = beat.events[beat.shown - 1]
        if last.instant.now == self.now:
            return last
        if last.instant.lit is None or beat.card is None:
            return replace(last, instant=simulation.instant(with_card=last.instant.light is not None))
        reading = simulation.machine.read(last.instant.lit, self.now, beat.card.noise)  # the next card is not up yet
        return replace(last, instant=simulation.instant(with_card=False).reading(beat.card, reading))

    def look(self, light: Light) -> Instant:
        """What the machine would read from a card now. Looking takes no time and moves nothing."""
        simulation = self.simulation
        return simulation.instant(with_card=False).reading(Card(light, NO_CLASS, NO_CLASS), simulation.look(light))

    @property
    def reading(self) -> Instant | None:
        """The machine as it answered in the trial on the panel, before any correction."""
        return next((event.instant for event in self.on_panel.so_far if event.kind in ("read", "press")), None)

    @property
    def mistaken(self) -> bool:
        """Whether the trial on the panel has been read, and wrongly. With no teacher, no answer is wrong."""
        readings = (event.instant for event in self.on_panel.so_far if event.kind == "read")
        return not self.timeline.matched and any(each.shown not in (None, each.answer) for each in readings)

    @property
    def finished_up_to(self) -> Place:
        return self.timeline.after(self.on_panel.place) if self.panel_beat_over else self.beat.place

    @property
    def result_of(self) -> int | None:
        """The step that has just ended, if it is a test or the last of the scenario's own."""
        step, setup = self.on_panel.place[0], self.timeline.setup
        if self.at_start or self.finished_up_to != (step + 1, 0) or not setup.test_decks:
            return None
        return step if setup.tasks[step].kind == "test" or (self.at_end and not setup.tasks[step].added) else None

    def verdict(self) -> Verdict | None:
        return self.timeline.verdict(self.finished_up_to)

    def pause_for_hand(self) -> tuple[Place, int]:
        """Finish the trial in hand. Gives the place where a hand action would go, and the ticks into its step."""
        if self.at_start:
            return (0, 0), 0
        if self.on_panel is not self.beat:
            self.go(self.moment)
        elif self.task.has_trials or self.now == self.beat.began:
            self.finish()
        return self.simulation.place, self.simulation.bench.elapsed

    # Moving

    def go(self, moment: Moment) -> None:
        self._open(moment.place, self.simulation)
        while self.beat.shown < moment.events and not self.beat_over:
            self._show_next()
        if moment.now > self.now:
            self.run_to(moment.now)

    def go_to_end_of(self, place: Place | None) -> None:
        """Show a beat as it ended, or with no place, the start."""
        self._open(place or (0, 0), self.simulation)
        if place:
            self.finish()

    def seek(self, step: int, done: float) -> None:
        """Go to a position, or as near to it as the timeline has been run."""
        timeline = self.timeline
        if (step, done) >= timeline.frontier:
            self.go_to_end_of(timeline.before(timeline.frontier))
        elif timeline.setup.tasks[step].has_trials or not 0 < done < 1:
            self.go_to_end_of(timeline.before((step, min(math.ceil(done), timeline.length(step)))))
        else:
            if self.beat.place != (step, 0) or self.position > (step, done):
                self._open((step, 0), self.simulation)
            self.run_to(self.beat.began + round(done * self.lasts(step)))

    def next_event(self) -> None:
        if not self.beat_over or self.next_beat():
            self._show_next()

    def last_event(self) -> None:
        moment = self.moment
        if moment.events and self.on_panel.events[moment.events - 1].instant.now < moment.now:
            self.go(Moment(moment.place, moment.events))
        elif moment.events > 1:
            self.go(Moment(moment.place, moment.events - 1))
        else:
            self.go_to_end_of(self.timeline.before(moment.place))

    def next_beat(self) -> bool:
        """Open the beat after one that is over, if there is one."""
        if self.simulation.finished:
            return False
        earlier = replace(self.beat, card=self.simulation.operator.card)
        self._open(self.simulation.place, self.simulation)
        self._earlier = earlier
        return True

    def finish(self) -> None:
        while not self.beat_over:
            self._show_next()

    def run_to(self, tick: int) -> None:
        """Play the beat up to a time, or to its end if that comes first."""
        self.simulation.run_until(tick)
        self._close()
        self.beat.shown = len(self.beat.events)

    def _open(self, place: Place, spare: Simulation | None) -> None:
        end = self.timeline.after(place)
        self.simulation = simulation = self.timeline.real_at(place, spare)
        self.beat, self._earlier = Beat(place, simulation.now, simulation.bench.progress.right), None
        simulation.listener = self._hear
        simulation.head_for(end)

    def _show_next(self) -> None:
        while self.beat.shown == len(self.beat.events):
            self.simulation.env.step()
            self._close()
        self.beat.shown += 1

    def _hear(self, event: Event) -> None:
        kind = "wait" if event.kind == "step" and self.task.kind == "wait" else event.kind
        if kind not in ("step", "change", "glance"):
            instant = event.instant if self.task.has_trials else event.instant.without_card()
            self.beat.events.append(replace(event, kind=kind, instant=instant))

    def _close(self) -> None:
        """Add an event for the end of a wait, and of any step that had none."""
        events = self.beat.events
        if self.simulation.halted and (not events or (self.task.kind == "wait" and events[-1].kind != "done")):
            events.append(Event("done", "", self.simulation.instant(with_card=False)))
