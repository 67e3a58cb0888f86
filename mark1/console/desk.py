"""The desk: one demonstration, which every open page watches and works."""

import bisect
import math
import time
from collections import deque
from dataclasses import dataclass, replace

from mark1.console import frames, narration
from mark1.console.hand import Card
from mark1.console.history import History, Sample
from mark1.console.playhead import Moment, Playhead, Position
from mark1.console.scene import Scene, look
from mark1.console.script import Cut, Script
from mark1.console.shelf import Shelf
from mark1.console.transport import Transport
from mark1.errors import InputError
from mark1.machine.clock import seconds
from mark1.scenario.steps import Step

LONGEST_HOLD_S = 10.0
TAP_S = 0.2  # a press shorter than this, on the wall clock, gives a pulse of one second
UNDOS = 50


@dataclass(frozen=True)
class View:
    """Everything that a page shows. A part that has not changed is the same object as in the view before."""

    layout: frames.Data
    timeline: list[frames.Data]
    samples: tuple[Sample, ...]
    frame: frames.Data


@dataclass(frozen=True)
class Hold:
    """A class's button, held down by hand."""

    step: int
    teach: str
    card: Card
    pressed: int  # on the machine's clock
    wall_clock: float


class Desk:
    def __init__(self, script: Script) -> None:
        self.shelf = Shelf(script)
        self.with_twin = False
        self._undos: deque[tuple[Script, Moment]] = deque(maxlen=UNDOS)
        self._load(script, speed=1)

    def _load(self, script: Script, speed: int) -> None:
        self.history = History(script)
        self.head = Playhead(self.history)
        self.transport = Transport(self.head, speed)
        self.card: Card | None = None  # in front of the camera, in place of the script's
        self.last_card: Card | None = None
        self.hold: Hold | None = None
        self._card_is_news = False
        self._furthest: Position = (0, 0)
        self._layout = frames.layout(self.history)
        self._timeline: list[frames.Data] = []
        self._timeline_of: int | None = None

    def open(self, script: Script) -> None:
        """Begin another demonstration. Undo brings this one back."""
        earlier = self.history.script, self.head.moment
        self._load(script, self.transport.speed)
        self._undos = deque([earlier], UNDOS)

    def undo(self) -> None:
        if not self._undos:
            raise InputError("There is no hand action to take back.")
        script, moment = self._undos.pop()
        if self.history.script.by_hand and script.setup.parts is self.history.setup.parts:
            self._amend(script, moment)
        else:
            self._load(script, self.transport.speed)
        self.head.go(moment)
        self._card_is_news = True

    def card_in_view(self) -> Card:
        if self.card:
            return self.card
        return Card.of(self.head.scene().instant.light, self.history.setup)

    def hold_up(self, card: Card) -> None:
        """Put a card in front of the camera. The clock stands still while it is only looked at."""
        self.transport.pause()
        if self.head.scene().instant.motors is not None:
            self.head.finish()
        self.card, self.last_card, self._card_is_news = card, card, True

    def put_down(self) -> None:
        self.card = None

    def perform(self, step: Step) -> None:
        """Do a step by hand, as soon as the trial in hand is over."""
        was_playing = self.transport.playing
        if step.train or step.test:
            self.put_down()
        elif not was_playing and (card := self.card_in_view()).ink.any():
            self.hold_up(card)  # so that the hall sees what the step does to the answer
        self._insert(step)
        if step.train or step.test or step.wait:
            self.transport.glide()
        else:
            self.head.finish()
            if was_playing and not self.head.at_end:
                self.transport.play()

    def press(self, number: int) -> None:
        """Show the card in view, and run the motors toward a class until `release`."""
        classes, card = self.history.setup.classes, self.card_in_view()
        if number >= len(classes):
            raise InputError(f"There are only {len(classes)} classes.")
        if not card.cells.any():
            raise InputError("There is nothing to teach yet. Draw on the retina, or pick a card.")
        self.hold_up(card)
        step = self._insert(_lesson(card, classes[number], LONGEST_HOLD_S))
        while self.head.scene().kind != "press":
            self.head.next_event()
        self.hold = Hold(step, classes[number], card, self.head.now, time.monotonic())
        self.transport.pulse()

    def release(self) -> None:
        hold, head, self.hold = self.hold, self.head, None
        if not hold or head.beat_over:
            return
        tapped = time.monotonic() - hold.wall_clock < TAP_S
        pulse = 1.0 if tapped else max(0.01, math.floor(100 * seconds(head.now - hold.pressed)) / 100)
        moment = head.moment
        self._amend(self.history.script.replacing(hold.step, _lesson(hold.card, hold.teach, pulse)), moment)
        head.go(moment)
        if not head.beat_over:
            self.transport.pulse()

    def _insert(self, step: Step) -> int:
        """Put a hand action into the script here, and bring the playhead to its first event."""
        self.transport.pause()
        cut, earlier = self.head.cut(), self.history.script
        script, number = earlier.inserting(step, cut, self.history.entries)
        self._undos.append((earlier, self.head.moment))
        self._amend(script, self.head.moment)
        self.head.go(Moment((number, 0), 0, 0))
        self.head.next_event()
        self._card_is_news = False
        return number

    def _amend(self, script: Script, moment: Moment) -> None:
        self.transport.pause()
        self.history.amend(script, moment.place)
        self._furthest, self._timeline_of = (0, 0), None

    def demonstration(self) -> Script:
        """The script as far as the panel has come, or to the last hand action. Before anything is done, all of it."""
        self.release()
        self.transport.pause()
        script, head = self.history.script, self.head
        cut, last = head.cut(), max(script.by_hand, default=-1)
        if last >= cut.step and head.beat.place[0] != last:
            cut = Cut(last + 1)
        whole = cut in (Cut(0), Cut(len(script.setup.tasks)))
        return script if whole else script.ending(cut, self.history.entries)

    def view(self) -> View:
        head, history, transport = self.head, self.history, self.transport
        scene, sentence = self._scene()
        self._furthest = max(self._furthest, head.position)
        if self._timeline_of != len(history.entries):  # a step's length is known once it has been run
            self._timeline, self._timeline_of = frames.timeline(history), len(history.entries)
        controls = {
            "furthest": self._furthest,
            "moving": transport.moving and not self.hold,
            "racing": transport.racing,
            "speed": transport.speed,
            "inHand": self.card is not None,
            "withTwin": self.with_twin,
            "canUndo": bool(self._undos),
        }
        frame = frames.frame(head, scene, sentence, self.with_twin) | controls
        seen = bisect.bisect(history.samples, self._furthest, key=lambda sample: (sample.step, sample.done))
        return View(self._layout, self._timeline, tuple(history.samples[:seen]), frame)

    def _scene(self) -> tuple[Scene, str]:
        head, classes = self.head, self.history.setup.classes
        scene = head.scene()
        sentence = narration.narrate(head, scene)
        teaching = self.history.setup.tasks[head.told.place[0]].kind == "show" and not self._card_is_news
        if not self.card or teaching:
            return scene, sentence
        seen = look(head.lab, head.now, self.card.light)
        if self._card_is_news:
            return replace(scene, instant=seen), narration.by_hand(self.card, seen, classes)
        return replace(scene, instant=seen), f"{sentence} On this card the machine {narration.says(seen, classes)}."


def _lesson(card: Card, teach: str, pulse: float) -> Step:
    return card.shown(teach=teach, rule="forced", pulse=f"{pulse} s")
