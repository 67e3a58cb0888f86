"""The playhead: the moment that the panel shows. It can be put anywhere, since it replays from a checkpoint.

It plays one beat at a time, event by event. A beat is a trial, or a whole step that shows no cards.
"""

import math
from dataclasses import dataclass, field, replace

from mark1.analysis.verdict import Verdict
from mark1.arrays import Floats
from mark1.console.panel import Position
from mark1.console.perceptron.lookahead import Lookahead
from mark1.console.perceptron.scene import Scene, look, no_card
from mark1.console.perceptron.script import Cut
from mark1.machine.clock import seconds, ticks
from mark1.simulation.events import Event
from mark1.simulation.simulation import Simulation
from mark1.simulation.state import Place


@dataclass(frozen=True, order=True)
class Moment:
    place: Place  # at which its beat begins
    events: int  # of that beat, so far
    now: int


@dataclass
class Beat:
    place: Place
    began: int
    right: int  # answers in its step, before it
    scenes: list[Scene] = field(default_factory=list)  # one for each event that the simulation has been through
    shown: int = 0  # how many of them the panel has; several can fall on one tick


class Playhead:
    simulation: Simulation
    beat: Beat
    now: int
    _earlier: Beat | None  # the beat before, if the playhead has just played out of it

    def __init__(self, lookahead: Lookahead) -> None:
        self.lookahead = lookahead
        self._open((0, 0), None)

    @property
    def at_start(self) -> bool:
        return self.beat.place == (0, 0) and not self.beat.shown

    @property
    def beat_over(self) -> bool:
        return self.simulation.between_trials and self.beat.shown == len(self.beat.scenes)

    @property
    def at_end(self) -> bool:
        return self.beat_over and self.simulation.finished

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
        if self.lookahead.has_trials(step):
            return step, trial + min(0.9, self.beat.shown / 4)
        return step, (self.now - self.beat.began) / max(1, self.lasts(step))

    def lasts(self, step: int) -> int:
        entry = self.lookahead.entries[step]
        return ticks(entry["end_s"]) - ticks(entry["start_s"])

    def scene(self) -> Scene:
        beat, simulation = self.on_panel, self.simulation
        if not beat.shown:
            return Scene.of(simulation, "start", "", self.now, no_card(simulation, self.now))
        last = beat.scenes[beat.shown - 1]
        if last.now == self.now:
            return last
        if last.instant.light is None:
            instant = no_card(simulation, self.now)
        elif beat is self.beat:
            instant = simulation.instant(self.now)
        else:
            instant = look(simulation, self.now, last.instant.light, last.instant.shown)
        return replace(last, now=self.now, instant=instant)

    def ledger(self) -> dict[str, Floats]:
        """Each shaft's movement so far, by cause."""
        return self.simulation.machine.shafts.causes(self.now)

    @property
    def mistaken(self) -> bool:
        """Whether the trial on the panel has been read, and wrongly. With no teacher, no answer is wrong."""
        readings = (scene.instant for scene in self.on_panel.scenes[: self.on_panel.shown] if scene.kind == "read")
        return not self.lookahead.matched and any(each.shown not in (None, each.answer) for each in readings)

    @property
    def finished_up_to(self) -> Place:
        return self.lookahead.after(self.on_panel.place) if self.panel_beat_over else self.beat.place

    def verdict(self) -> Verdict | None:
        return self.lookahead.verdict(self.finished_up_to)

    def twin(self) -> Floats:
        """The ideal twin's weights after the trials that the real machine has finished."""
        return self.lookahead.twin_weights(self.finished_up_to)

    def cut(self) -> Cut:
        """Finish the trial in hand, and say where a hand action would go."""
        if self.at_start:
            return Cut(0)
        step, trial = self.on_panel.place
        if self.on_panel is not self.beat:
            self.go(self.moment)
        elif self.lookahead.has_trials(step) or not self.lasts(step):
            self.finish()
        if self.beat_over and self.simulation.place[0] > step:
            return Cut(step + 1)
        if self.now == self.simulation.starts[step]:  # a wait that has only just begun
            self.finish()
            return Cut(step + 1)
        return Cut(step, trial + 1, seconds(self.now - self.simulation.starts[step]))

    def go(self, moment: Moment) -> None:
        self._open(moment.place, self.simulation)
        while self.beat.shown < moment.events and not self.beat_over:
            self._next_scene()
        if moment.now > self.now:
            self.run_to(moment.now)

    def rewind(self) -> None:
        self._open((0, 0), self.simulation)

    def go_to_end_of(self, place: Place | None) -> None:
        """Show a beat as it ended, or with no place, the start."""
        self._open(place or (0, 0), self.simulation)
        if place:
            self.finish()

    def seek(self, step: int, done: float) -> None:
        """Go to a position, or as near to it as the lookahead has come."""
        lookahead = self.lookahead
        if (step, done) >= lookahead.frontier:
            self.go_to_end_of(lookahead.before(lookahead.frontier))
        elif lookahead.has_trials(step) or not 0 < done < 1:
            self.go_to_end_of(lookahead.before((step, min(math.ceil(done), lookahead.length(step)))))
        else:
            if self.beat.place != (step, 0) or self.position > (step, done):
                self._open((step, 0), self.simulation)
            self.run_to(self.beat.began + round(done * self.lasts(step)))

    def next_event(self) -> None:
        if self.beat_over and not self.next_beat():
            return
        self._next_scene()

    def last_event(self) -> None:
        moment = self.moment
        if moment.events and self.on_panel.scenes[moment.events - 1].now < moment.now:
            self.go(Moment(moment.place, moment.events, 0))
        elif moment.events > 1:
            self.go(Moment(moment.place, moment.events - 1, 0))
        else:
            self.go_to_end_of(self.lookahead.before(moment.place))

    def next_beat(self) -> bool:
        """Open the beat after one that is over, if there is one."""
        if self.simulation.finished:
            return False
        earlier = self.beat
        self._open(self.simulation.place, self.simulation)
        self._earlier = earlier
        return True

    def finish(self) -> None:
        while not self.beat_over:
            self._next_scene()

    def run_to(self, tick: int) -> None:
        """Play the beat up to a time, or to its end if that comes first."""
        self.simulation.run_until(tick)
        self._close()
        self.beat.shown = len(self.beat.scenes)
        self.now = self.simulation.now if self.simulation.between_trials else tick

    def play_trial_of(self, simulation: Simulation) -> None:
        """Play another simulation's next trial, and show that from now on."""
        step, trial = simulation.place
        self._begin(simulation, (step, trial + 1))
        self.finish()

    def _open(self, place: Place, spare: Simulation | None) -> None:
        end = self.lookahead.after(place)
        self._begin(self.lookahead.real_at(place, spare), end)

    def _begin(self, simulation: Simulation, end: Place) -> None:
        self.simulation, self.now = simulation, simulation.now
        self.beat = Beat(simulation.place, self.now, simulation.progress.right)
        self._earlier = None
        simulation.listener = self._hear
        simulation.head_for(end)

    def _next_scene(self) -> None:
        beat = self.beat
        while beat.shown == len(beat.scenes):
            self.simulation.env.step()
            self._close()
        self.now = beat.scenes[beat.shown].now
        beat.shown += 1

    def _hear(self, event: Event) -> None:
        simulation, task = self.simulation, self.lookahead.setup.tasks[self.beat.place[0]]
        kind = "wait" if event.kind == "step" and task.kind == "wait" else event.kind
        if kind not in ("step", "change", "glance"):
            now = simulation.now
            instant = event.instant if self.lookahead.has_trials(self.beat.place[0]) else no_card(simulation, now)
            self.beat.scenes.append(Scene.of(simulation, kind, event.text, now, instant))

    def _close(self) -> None:
        """A wait ends with no event, and a repair of nothing has none at all."""
        simulation, scenes = self.simulation, self.beat.scenes
        waited = self.lookahead.setup.tasks[self.beat.place[0]].kind == "wait"
        if simulation.between_trials and (not scenes or (waited and scenes[-1].kind != "done")):
            scenes.append(Scene.of(simulation, "done", "", simulation.now, no_card(simulation, simulation.now)))
