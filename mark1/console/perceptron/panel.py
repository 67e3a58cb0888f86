"""The Mark I's panel: the actions that a page may send, and what it is shown."""

import bisect
import copy
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import BaseModel, Field, ValidationError

from mark1.api.entry import perform
from mark1.console.constants import MACHINE_SPEEDS as SPEEDS
from mark1.console.panel import Data, Panel, Position, action, unpacked
from mark1.console.perceptron import hand, narration, view
from mark1.console.perceptron.asking import Asking
from mark1.console.perceptron.cursor import Cursor, Moment
from mark1.console.perceptron.hand import HeldCard, Ink, rehearses
from mark1.console.perceptron.player import Player, Stride
from mark1.console.perceptron.timeline import Timeline
from mark1.console.saving import SUFFIX
from mark1.console.untrusted import files_named
from mark1.errors import InputError, quoted
from mark1.machine.clock import seconds
from mark1.results.setup import Setup
from mark1.scenario import limits
from mark1.scenario.faults import KINDS
from mark1.scenario.steps import Step
from mark1.simulation import editing, script
from mark1.simulation.events import Instant
from mark1.simulation.setup import PerceptronSetup

Count = Annotated[int, Field(ge=0, le=limits.TRIALS)]
Done = Annotated[float, Field(ge=0, le=limits.TRIALS)]
Way = Annotated[int, Field(ge=-1000, le=1000)]
Name = Annotated[str, Field(max_length=40)]
Teaching = Literal["rehearse", "correct", "force"]

END: Position = (limits.STEPS + 1, 0)
STEP_BYTES = 200  # of a hand action in a scenario file, without its card
SHORTEST_HOLD_S, LONGEST_HOLD_S = 1.0, 10.0  # of a forced lesson
# The steps that have a button of their own, and what Undo calls them.
INTERVENTIONS: dict[str, tuple[str, Data]] = {
    "stick": ("sticking the motors", {"fault": {"kind": "stuck-motor", "share": "10%"}}),
    "pull": ("pulling the A-units", {"fault": {"kind": "dead-unit", "share": "25%"}}),
    "jolt": ("the jolt", {"fault": {"kind": "jolt"}}),
    "dim": ("dimming the lamp", {"fault": {"kind": "dim-lamp", "share": "30%"}}),
    "decay-on": ("switching on decay", {"set": {"machine.potentiometers.decay_time": "8 h"}}),
    "decay-off": ("switching off decay", {"set": {"machine.potentiometers.decay_time": "none"}}),
    "night": ("the night", {"wait": "16 h"}),
    "repair": ("the repair", {"repair": "all"}),
    "forget": ("resetting the weights", {"reset": "weights"}),
    "train": ("the training", {"train": {"trials": 200}}),
    "test": ("the test", {"test": {}}),
}
# Actions that leave the machine as it is. Any other lets go of a held button.
IN_PASSING = {"twin", "speed", "camera", "scenarios", "earlier", "present_work"}
# These cut short a hand action that is being shown. Any other first brings it to its end.
TRANSPORT = {"release", "play", "pause", "step", "seek"}


@dataclass(frozen=True)
class State:
    setup: PerceptronSetup
    moment: Moment | None = None  # with none, the start
    card: HeldCard | None = None


@dataclass(frozen=True)
class Hold:
    """A class's button, held down for a forced lesson."""

    step: int
    teach: str
    card: HeldCard
    pressed: int  # on the machine's clock


class Note(BaseModel, defer_build=True):
    """What a saved demonstration holds besides its scenario."""

    by_hand: list[Count] = []
    at: tuple[Count, Done]
    event: tuple[Count, Annotated[int, Field(ge=0, lt=2**62)]] | None = None  # in an unfinished beat: see `Moment`
    twin: bool = False
    card: Annotated[str, Field(max_length=20_000)] = ""  # in hand: its cells, as `HeldCard.text` gives them
    whole: bool = True  # or else it ends at that position


class PerceptronPanel(Panel):
    def __init__(self, state: State) -> None:
        self.with_twin = False
        self.last_card: HeldCard | None = None
        self._load(state.setup, speed=1)
        self._go(state)

    @classmethod
    def open(cls, setup: Setup, note: Data) -> Self:
        assert isinstance(setup, PerceptronSetup)
        saved = _as_saved(setup, note)
        by_hand = set(saved.by_hand)
        lines = [script.Line(task.step, task.key, number in by_hand) for number, task in enumerate(setup.tasks)]
        panel = cls(State(setup.with_tasks(0, lines) if by_hand else setup))
        panel.with_twin = saved.twin
        step, done = saved.at
        if saved.event:
            panel.player.catch_up((step, int(done) + 1), Moment((step, int(done)), *saved.event))
        else:
            panel.player.catch_up(saved.at)
        panel.card = panel.last_card = HeldCard.from_text(saved.card, setup)
        return panel

    @classmethod
    def film(cls, setup: Setup) -> Data:
        from mark1.console.perceptron.film import film

        assert isinstance(setup, PerceptronSetup)
        return film(setup)

    def _load(self, setup: PerceptronSetup, speed: int) -> None:
        self.name = setup.name
        self.timeline = Timeline(setup)
        self.cursor = Cursor(self.timeline)
        self.player, self._frames = Player(self.cursor, speed), view.Frames(self.cursor)
        self.card: HeldCard | None = None  # in front of the camera, in place of the script's
        self.asking: Asking | None = None  # about the result that is shown
        self._hold: Hold | None = None
        self._card_is_news = False  # then the sentence is about the card, not about the last step
        self._furthest: Position = (0, 0)
        self._parts: Data = {"layout": view.layout(self.timeline)}
        self._steps_known: int | None = None

    @property
    def setup(self) -> PerceptronSetup:
        return self.timeline.setup

    @property
    def position(self) -> Position:
        return self.cursor.position

    @property
    def classes(self) -> tuple[str, ...]:
        return self.setup.classes

    def state(self) -> State:
        return State(self.setup, self.cursor.moment, self.card)

    def restore(self, state: State) -> None:
        self.player.pause()
        if state.setup is self.setup:  # only the card has changed, so the clock stays where it is
            state = replace(state, moment=None)
        elif state.setup.parts is self.setup.parts:
            self._amend(state.setup)
        else:
            self._load(state.setup, self.player.speed)
        self._go(state)

    def _go(self, state: State) -> None:
        if state.moment:
            self.cursor.go(state.moment)
        self.card, self._card_is_news = state.card, True

    def work(self) -> PerceptronSetup | None:
        return self.setup if self.setup.edited or hand.hand_actions(self.setup) else None

    def tick(self, elapsed: float) -> bool:
        if self.asking and self.asking.step != self.cursor.result_of:
            self.asking = None
        return self.player.tick(elapsed) | bool(self.asking and self.asking.tick())

    def before_action(self, name: str) -> None:
        if name not in IN_PASSING:
            self._let_go()
        if name not in IN_PASSING | TRANSPORT:
            self.player.complete()

    # The transport

    @action
    def play(self) -> None:
        if self.cursor.at_end and (self.card or hand.hand_actions(self.setup)):
            raise InputError("The demonstration has come to its end. To see it again, first go to the start (Home).")
        self.card = None
        self.player.play()

    @action
    def pause(self) -> None:
        self.player.pause()

    @action
    def speed(self, number: Annotated[int, Field(ge=0, lt=len(SPEEDS))]) -> None:
        self.player.speed = number

    @action
    def step(self, stride: Stride, back: bool = False) -> None:
        self.card = None
        (self.player.back if back else self.player.forward)(stride)

    @action
    def mistake(self) -> None:
        self.card = None
        self.player.to_mistake()

    @action
    def seek(self, step: Count, done: Done) -> None:
        self.card = None
        self.player.seek((step, done))

    @action
    def seek_step(self, name: str, after: bool) -> None:
        """Go to the start or the end of the scenario's own step of that name, wherever hand actions have moved it."""
        named = [number for number, task in enumerate(self.setup.tasks) if task.name == name and not task.added]
        if not named:
            raise InputError(f"This machine has no step {quoted(name)}.")
        self.seek(named[-1] + 1 if after else named[0], 0)

    @action
    def twin(self, on: bool) -> None:
        self.with_twin = on

    @action
    def why(self) -> None:
        if (step := self.cursor.result_of) is None:
            raise InputError("Why? explains a result. First go to the end of a test.")
        if self.setup.tasks[step].kind == "test" and step not in self.setup.tests_after_training:
            raise InputError("It had nothing to remember in this test: it was not taught yet, or its dials were reset.")
        self.player.pause()
        self.asking = self.asking or Asking(self.scenario(whole=True), step)

    # The card in hand

    @action
    def draw(self, cells: Annotated[list[Count], Field(max_length=100_000)], erase: bool = False) -> str:
        goes_on = erase or (self.card and not self.card.taught)
        card = self._card_in_view() if goes_on else HeldCard.of(None, self.setup)
        self._hold_up(card.drawn_on(cells, erase))
        return "the stroke"

    @action
    def clear(self) -> str | None:
        drawn = self.card is not None and self.card.ink.any()
        self._hold_up(HeldCard.of(None, self.setup))
        return "clearing the card" if drawn else None

    @action
    def nudge(self, right: Way, down: Way) -> None:
        self._hold_up(self._card_in_view().moved(right, down))

    @action
    def pick(self, kind: Literal["letter", "shape"], name: Name) -> str:
        self._hold_up(HeldCard.of(hand.figure(self.setup, kind, name), self.setup))
        return "picking a card"

    @action
    def specimen(self, number: Count, turn: Count = 0) -> str:
        self._hold_up(HeldCard.of(hand.specimen(self.setup, number, turn), self.setup))
        return "picking a card"

    @action
    def picture(self, data: str) -> str:
        """A picture's file, in base64."""
        from mark1.api.classify_input import ClassifyInput

        light = ClassifyInput(self.setup).one(unpacked(data))
        self._hold_up(HeldCard.of(light.ravel(), self.setup))
        return "showing a picture"

    @action
    def camera(self, light: str, ink: Ink) -> None:
        """The mean light on each cell, in base64. It waits while a lesson is shown."""
        cells = np.frombuffer(unpacked(light), np.uint8)
        if len(cells) != self.setup.scenario.machine.retina.cells:
            raise InputError("The camera's frame does not fit this retina.")
        if not self.player.action_end:
            task, was_news = self.cursor.task, self._card_is_news
            self._hold_up(hand.through_camera(cells, ink, self.setup))
            if task.added and task.kind != "show" and not rehearses(task):  # what Break did stays in the sentence
                self._card_is_news = was_news

    @action
    def take_last_card(self) -> str:
        self._hold_up(replace(self.last_card or self._card_in_view(), taught=False))
        return "picking a card"

    @action
    def put_down(self) -> None:
        self.card = None

    def _card_in_view(self) -> HeldCard:
        return self.card or HeldCard.of(self.cursor.event().instant.light, self.setup)

    def _hold_up(self, card: HeldCard) -> None:
        """Put a card in front of the camera. The clock stands still while it is only looked at."""
        self.player.pause()
        if self.cursor.event().instant.motors is not None:
            self.cursor.finish()
        self.card, self._card_is_news = card, True
        if card.ink.any():
            self.last_card = card

    # Hand actions, which become steps of the script

    @action
    def press(self, number: Count, how: Teaching | None = None) -> str:
        """Teach the card in view as a class. A forced lesson lasts until the next action."""
        classes, card = self.setup.classes, self._card_in_view()
        how = how or ("correct" if self.setup.library.has_cards else "rehearse")
        if number >= len(classes):
            raise InputError(f"There are only {len(classes)} classes.")
        if not card.cells.any():
            raise InputError("There is nothing to teach yet. Draw on the eye, or pick a card.")
        name = classes[number]
        steps = [card.shown(teach=name, rule="error-correction")]
        if how == "force":
            steps = [_forced(card, name, LONGEST_HOLD_S)]
        elif how == "rehearse":
            earlier = sum(lesson <= self.position[0] for lesson in hand.lessons(self.setup))
            steps.append(hand.rehearsal(earlier + 1))
        self._hold_up(card)
        step = self._insert(steps)
        while self.cursor.event().kind != "press" and not self.cursor.beat_over:
            self.cursor.next_event()
        self.card = HeldCard.of(None, self.setup) if how == "rehearse" else replace(card, taught=True)
        self._hold = Hold(step, name, card, self.cursor.now) if how == "force" else None
        self.player.perform((step + len(steps), 0))
        return f"the lesson {narration.named(name)}"

    @action
    def release(self) -> None:
        """Does nothing: `before_action` has released the button."""

    def _let_go(self) -> None:
        hold, cursor, self._hold = self._hold, self.cursor, None
        if not hold or cursor.beat_over:
            return
        pulse = max(SHORTEST_HOLD_S, math.floor(100 * seconds(cursor.now - hold.pressed)) / 100)
        moment = cursor.moment
        self._amend(editing.replaced(self.setup, hold.step, _forced(hold.card, hold.teach, pulse)))
        cursor.go(moment)
        self.player.perform((hold.step + 1, 0))

    @action
    def remove_lesson(self, step: Count) -> str:
        """Take a taught card out of the demonstration, and run the rest again without it."""
        if not (lesson := hand.lessons(self.setup).get(step)):
            raise InputError("That card is no longer among those taught.")
        name = self.setup.classes[lesson.card.number]
        self._amend(hand.without_lesson(self.setup, step))
        self.cursor.go_to_end_of(None)
        self.player.catch_up((max([*hand.hand_actions(self.setup), step - 1]) + 1, 0))
        self._card_is_news = True
        return f"removing a card of {narration.named(name)}"

    @action
    def show(self) -> str:
        """Enter a reading of the card in view in the script."""
        self._perform(self._card_in_view().shown())
        return "the reading"

    @action
    def intervene(self, name: Name) -> str:
        if name not in INTERVENTIONS:
            raise InputError(f"There is no intervention {quoted(name)}.")
        if name in ("train", "test") and not self.setup.library.has_cards:
            raise InputError("This machine has no cards of its own. Teach it by hand.")
        what, stated = INTERVENTIONS[name]
        step = Step.model_validate(stated)
        if (fault := step.fault) and (total := self.setup.parts.count(fault.part, self.setup.scenario.machine)):
            step = step if fault.struck(total) else Step.model_validate({"fault": {"kind": fault.kind, "count": 1}})
        self._perform(step)
        return what

    @action
    def harm(self, kind: Literal["stuck-motor", "dead-unit"], dial: Count) -> str:
        """Break the motor, or the A-unit, of one dial on the rack."""
        parts, dials = self.setup.parts, self.timeline.dials
        if dial >= len(dials):
            raise InputError(f"There are only {len(dials)} dials.")
        part = int(dials[dial] if kind == "stuck-motor" else parts.sets.a_unit[dials[dial]])
        if part >= parts.count(KINDS[kind].part, self.setup.scenario.machine):
            raise InputError("A unit that is always on cannot be pulled.")
        self._perform(Step.model_validate({"fault": {"kind": kind, "units": [part]}}))
        return "sticking a motor" if kind == "stuck-motor" else "pulling an A-unit"

    @action
    def rewire(self) -> str:
        setup, scenario = self.setup, self.setup.scenario
        if scenario.machine.from_:
            raise InputError("This machine comes from a stored run, and keeps its wiring.")
        rewired = PerceptronSetup.of(
            setup.name, scenario.model_copy(update={"seed": setup.seed + 1}), setup.library.file_cache
        )
        lines = [script.Line(task.step, task.key, task.added) for task in setup.tasks]
        self._load(replace(rewired.with_tasks(0, lines), edited=setup.edited), self.player.speed)
        self.player.catch_up((0, 0) if setup.library.has_cards or not hand.hand_actions(setup) else END)
        self.say(f"This is a new wiring, with seed {self.setup.seed}.")
        return "the new wiring"

    def _perform(self, step: Step) -> None:
        """Do a step by hand, as soon as the trial in hand is over."""
        was_playing = self.player.playing
        if step.train or step.test:
            self.card = None
        elif not was_playing and (card := self._card_in_view()).ink.any():
            self._hold_up(card)  # so that the hall sees what the step does to the answer
        number = self._insert([step])
        if step.train or step.test or step.wait:
            self.player.perform((number + 1, 0))
        else:
            self.cursor.finish()
            if was_playing and not self.cursor.at_end:
                self.player.play()

    def _insert(self, steps: list[Step]) -> int:
        """Put a hand action into the script here, and bring the cursor to its first event."""
        self.player.pause()
        setup, (place, elapsed) = self.setup, self.cursor.pause_for_hand()
        added = [task for task in setup.tasks if task.added]
        card_bytes = 2 * setup.scenario.machine.retina.cells  # at most
        if (1 + sum(task.kind == "show" for task in added)) * card_bytes + len(added) * STEP_BYTES > limits.FILE_BYTES:
            raise InputError("One more hand action would not fit a scenario file. Save this one, and start another.")
        if place == (0, 0) and [task.step for task in setup.tasks] == [script.IDLE]:  # a blank machine's only step
            setup = editing.ended(setup, place, 0)
        setup, numbers = editing.inserted(setup, steps, place, elapsed)
        self._amend(setup)
        self.cursor.go(Moment((numbers.start, 0)))
        self.cursor.next_event()
        self._card_is_news = False
        return numbers.start

    def _amend(self, setup: PerceptronSetup) -> None:
        self.player.pause()
        self.timeline.amend(setup)
        self._furthest, self._steps_known, self.asking = (0, 0), None, None

    # What is saved

    def scenario(self, whole: bool) -> Data:
        scenario = self._saved(whole).scenario
        stated = scenario.resolved()
        if self._names_files:  # it may be saved anywhere
            stated["relative_to"] = Path(scenario.relative_to).resolve().as_posix()
        return stated

    @cached_property
    def _names_files(self) -> bool:
        return any(files_named(self.setup.scenario))

    def saved_setup(self, whole: bool) -> Setup:
        return copy.deepcopy(replace(self._saved(whole), original=None))

    def measures(self, names: Sequence[str]) -> Callable[[], Data]:
        """`accuracy` is the one on the panel: that of a test that has just ended, or else the chart's."""
        cursor, frame = self.cursor, self.view()["frame"]
        tested = cursor.result_of is not None and (test := self.timeline.results[cursor.result_of]).is_test
        shown = {"accuracy": test.best_accuracy} if tested else dict(zip(["accuracy"], frame["scores"], strict=False))
        place, waited = cursor.finished_up_to, 0 if cursor.task.has_trials else cursor.simulation.bench.elapsed
        if set(names) <= {"accuracy"} or not (any(place) or waited):
            return lambda: shown
        so_far = self.setup if cursor.at_end else editing.ended(self.setup, place, waited)
        own = copy.deepcopy(replace(so_far, original=None))
        return lambda: perform(own).headline() | shown

    def note(self) -> Data:
        cursor, heading_for = self.cursor, self.player.action_end
        note: Data = {"by_hand": hand.hand_actions(self.setup), "at": heading_for or self.position}
        if not (heading_for or cursor.at_start or cursor.panel_beat_over):
            note["event"] = cursor.moment.events, cursor.now
        if self.card and self.card.cells.any():
            note["card"] = self.card.text
        return note | ({"twin": True} if self.with_twin else {})

    def weights(self) -> dict[str, Any]:
        sets = self.setup.parts.sets
        return {"a_unit": sets.a_unit, "r_unit": sets.r_unit, "weight": self.cursor.event().instant.weights}

    def _saved(self, whole: bool) -> PerceptronSetup:
        """The setup as far as the panel has come, once the trial in hand is over. At the very start, all of it."""
        if whole:
            return self.setup
        self.player.pause()
        place, elapsed = self.cursor.pause_for_hand()
        at_an_end = not elapsed and place in ((0, 0), (len(self.setup.tasks), 0))
        return self.setup if at_an_end else editing.ended(self.setup, place, elapsed)

    # What is shown

    def view(self) -> Data:
        cursor, timeline, player = self.cursor, self.timeline, self.player
        self._furthest = max(self._furthest, cursor.position)
        if self._steps_known != len(timeline.results):  # a step's length is known once it has been run
            self._parts |= view.steps(timeline)
            self._steps_known = len(timeline.results)
        result = None if self.card or player.seeking else self._frames.result()
        controls = {
            "furthest": self._furthest,
            "moving": bool(player.mode) and not self._hold,
            "racing": player.racing,
            "seeking": player.seeking,
            "speed": player.speed,
            "inHand": self._shows_card,
            "withTwin": self.with_twin,
            "goesOn": not (cursor.at_start or cursor.at_end),
            "result": result,
            "why": self.asking.shown if result and self.asking and self.asking.step == result["step"] else None,
            "advice": "" if self.card else narration.advice(cursor, SPEEDS[player.speed] if player.playing else None),
        }
        frame = self._frames.frame(*self._shown(), self.with_twin) | controls
        seen = bisect.bisect(timeline.samples, self._furthest, key=lambda sample: sample["position"])
        return self._parts | {"samples": timeline.samples[:seen], "frame": frame}

    @property
    def _shows_card(self) -> bool:
        rehearsing = self.player.action_end and rehearses(self.setup.tasks[self.position[0]])
        return self.card is not None and not rehearsing

    def _shown(self) -> tuple[Instant, str]:
        """The machine with the card that is in view, and the sentence under it."""
        cursor, classes = self.cursor, self.setup.classes
        event = cursor.event()
        if self.player.seeking:
            return event.instant, "Not there yet: the machine is running as fast as it can. Pause stops it here."
        sentence = narration.narrate(cursor, event)
        teaching = self.setup.tasks[cursor.on_panel.place[0]].kind == "show" and not self._card_is_news
        if not self.card or not self._shows_card or teaching:
            return event.instant, sentence
        seen = cursor.look(self.card.light)
        if self._card_is_news:
            sentence = narration.by_hand(self.card, seen, classes)
        elif self.card.ink.any():
            sentence += f" On this card the machine {narration.says(seen, classes)}."
        else:
            sentence += " Draw the next card."
        return seen, sentence


def _as_saved(setup: PerceptronSetup, note: Data) -> Note:
    """Which steps are hand actions, and where to open. A file saved at the start opens after the last of them."""
    tasks = setup.tasks
    try:
        saved = Note.model_validate(note)
    except ValidationError:  # a demonstration that has no note, such as a stored run, is known by its name
        named, blank = setup.name.endswith(SUFFIX), not setup.library.has_cards
        lessons = [number for number, task in enumerate(tasks) if task.step.show or rehearses(task)]
        return Note(by_hand=lessons, at=END) if named or (blank and lessons) else Note(at=(0, 0))
    saved.by_hand = [number for number in saved.by_hand if number < len(tasks)]
    if not saved.whole:
        after_hand = (max(saved.by_hand, default=-1) + 1, 0)
        saved.at, saved.event = after_hand if saved.at == (0, 0) else END, None
    return saved


def _forced(card: HeldCard, teach: str, pulse: float) -> Step:
    return card.shown(teach=teach, rule="forced", pulse=f"{pulse} s")
