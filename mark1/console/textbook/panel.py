"""What the panels of both textbook models do: move through the training, and take changes to the examples.

A change trains again from the start, as far as the same moment. So the panel always shows a run of one scenario.
"""

import math
import time
from abc import abstractmethod
from itertools import pairwise
from typing import Annotated, Any, ClassVar, Self

import numpy as np
from pydantic import Field

from mark1.console.constants import RACING
from mark1.console.constants import TEXTBOOK_SPEEDS as SPEEDS
from mark1.console.panel import Data, Panel, Position, action
from mark1.console.textbook import datasets, unfinished
from mark1.console.textbook.demonstration import Demonstration
from mark1.console.textbook.history import NOTHING_CHOSEN, Choice, History
from mark1.console.textbook.note import LIMIT_KEYS, Note
from mark1.errors import InputError, check_known
from mark1.results.record import check_repeats
from mark1.results.setup import Setup
from mark1.textbook.run import TextbookSetup

WORK_S = 0.006  # of training in one frame
State = tuple[Demonstration, float]  # and the moment that is shown, or headed for
Number = Annotated[int, Field(ge=0)]
Along = Annotated[float, Field(ge=-10, le=10)]  # one coordinate of a place in the window
Word = Annotated[str, Field(max_length=40)]


class TextbookPanel(Panel):
    HISTORY: ClassVar[type[History]]
    STRIDES: ClassVar[tuple[str, ...]]
    DATASETS: ClassVar[dict[str, tuple[str, Any]]]

    def __init__(self, state: State) -> None:
        self._frame: tuple[object, Data] | None = None  # a cache: its key, and the last frame
        self._choice = NOTHING_CHOSEN
        self._playing = False
        self._due = 0.0  # the part of an example or a pass that playing has yet to show
        self.restore(state)
        self._speed = SPEEDS.index(self._usual_speed())

    @classmethod
    def open(cls, setup: Setup, note: Data) -> Self:
        assert isinstance(setup, TextbookSetup)
        opened = Demonstration.of(setup.name, setup.scenario, setup.examples)
        noted = Note.read(note, opened)
        panel = cls((noted.applied_to(unfinished.restored(opened, note)), noted.moment))
        panel._choice = noted.choice
        return panel

    @classmethod
    def film(cls, setup: Setup) -> Data:
        assert isinstance(setup, TextbookSetup)
        panel, original = cls.open(setup, {}), setup.original
        if original and original.summary["interrupted"]:
            panel.restore((panel.demonstration.with_settings(passes=original.summary["passes"]), 0))
        history = panel.history
        end = history.reach(math.inf)
        if original:
            check_repeats(history.stored_weights(original), np.array(history.weights(end)["weight"]))
        frames = []
        for moment, following in pairwise([*history.filmed(), end]):
            panel._go(moment)
            frame = panel.view()["frame"]
            ends = history.strides_ending(moment)
            frames.append(frame | {"ends": ends, "lasts": max(1, following - moment), "mistake": "update" in ends})
        parts = panel.view()
        del parts["frame"]
        return parts | {"frames": frames}

    @abstractmethod
    def _settings(self) -> Data:
        """What the model's controls show."""

    @abstractmethod
    def _usual_speed(self) -> float:
        """One of SPEEDS, at which these examples are worth watching."""

    def state(self) -> State:
        return self.demonstration, self._wanted

    def restore(self, state: State) -> None:
        demonstration, moment = state
        self.history = History(demonstration) if demonstration.problem else self.HISTORY(demonstration)
        self.demonstration, self.name = demonstration, demonstration.name
        self._go(moment)
        self._train()
        self._just_trained = True  # so the next tick need not, which keeps a drag smooth

    def work(self) -> Demonstration:
        return self.demonstration

    def note(self) -> Data:
        note = Note.of(self.demonstration, self.moment, self.history.limit_to_stop(self.moment), self._choice)
        return dict(note) | unfinished.note(self.demonstration)

    @property
    def moment(self) -> float:
        return min(self._wanted, self.history.length)

    @property
    def position(self) -> Position:
        return 0, self.moment

    @property
    def classes(self) -> tuple[str, ...]:
        return self.demonstration.examples.classes

    @property
    def _at_end(self) -> bool:
        return bool(self.history.ended_by) and self._wanted >= self.history.length

    def tick(self, elapsed: float) -> bool:
        if not self._just_trained:
            self._train()
        self._just_trained = False
        if self._playing and self._wanted <= self.history.length:
            self._due += min(elapsed * SPEEDS[self._speed], self.history.length + 1) if elapsed else 0
            whole, self._due = divmod(self._due, 1)
            if whole:
                self._go(min(math.floor(self._wanted) + whole, self.history.length))
        self._playing = self._playing and not self._at_end
        return self._playing or not self.history.ended_by

    def view(self) -> Data:
        demonstration, history, scenario = self.demonstration, self.history, self.demonstration.scenario
        if self._frame is None or self._frame[0] != (self.moment, history.ended_by):
            choice = self._choice.among(len(demonstration.drawn))
            self._frame = (self.moment, history.ended_by), history.frame(self.moment, choice)
        catching_up = self._wanted > history.length and not history.ended_by
        layout = {"model": scenario.model, "name": self.name, "title": scenario.title, "about": scenario.about}
        examples = {"classes": demonstration.examples.classes, "columns": demonstration.examples.columns[:20]}
        offered = [[name, title] for name, (title, _) in self.DATASETS.items()]
        transport = {
            "position": self.position,
            "furthest": self.position,
            "moving": self._playing,
            "racing": catching_up or (self._playing and SPEEDS[self._speed] >= RACING),
            "speed": self._speed,
            "atEnd": self._at_end,
            "waysOn": history.ways_on(self._at_end),
            "choice": self._choice,
        }
        return {
            "layout": layout | examples | {"seed": scenario.seed, "datasets": offered},
            "timeline": [
                {"kind": "train", "name": "train", "length": max(1, history.length), "byHand": False, "instant": False}
            ],
            "points": demonstration.points,
            "settings": self._settings(),
            "overview": history.overview(),
            "frame": self._frame[1] | transport,
        }

    def scenario(self, whole: bool) -> Data:
        if self.demonstration.problem:
            return unfinished.scenario(self.demonstration)
        if whole or (self._at_end and self.history.ended_by in ("converged", "cycle", "limit")):
            return self.demonstration.stated()
        key = LIMIT_KEYS[self.demonstration.scenario.model]
        return self.demonstration.stated(**{key: self.history.limit_to_stop(self.moment)})

    def saved_setup(self, whole: bool) -> Setup:
        if self.demonstration.problem:
            raise InputError(self.demonstration.problem)
        return super().saved_setup(whole)

    def weights(self) -> Data:
        return self.history.weights(self.moment)

    # The transport

    @action
    def play(self) -> None:
        if self.history.ended_by and not self.history.length:
            raise InputError(self.demonstration.problem or "There is nothing to play: this run ends where it starts.")
        self._go(0 if self._at_end else self.moment)
        self._playing, self._due = not self._at_end, 0.9  # the first step comes soon

    @action
    def pause(self) -> None:
        self._stop_at(self.moment)

    @action
    def speed(self, number: Annotated[int, Field(ge=0, lt=len(SPEEDS))]) -> None:
        self._speed = number

    @action
    def step(self, stride: Word, back: bool = False) -> None:
        check_known("stride", stride, self.STRIDES)
        self._stop_at(self.history.next_stop(self.moment, stride, back))

    @action
    def seek(self, step: Number, done: Annotated[float, Field(ge=0)]) -> None:
        self._stop_at(math.inf if step else self.history.moment_near(done))

    @action
    def choose(self, point: Number | None, unit: Number, layer: Number = 0) -> None:
        """Pick out the example, and in a network the unit, whose numbers are written."""
        self._choice = Choice(point, unit, layer)
        self._go(self._wanted)

    # Changes

    @action
    def add_point(self, across: Along, up: Along, class_number: Number) -> str:
        self._change(self.demonstration.with_point(np.array([across, up]), class_number))
        return "the new point"

    @action
    def move_point(self, point: Number, across: Along, up: Along) -> str:
        self._change(self.demonstration.with_point_moved(point, np.array([across, up])))
        return "the move of a point"

    @action
    def relabel_point(self, point: Number) -> str:
        self._change(self.demonstration.with_point_relabelled(point))
        return "the change of class"

    @action
    def delete_point(self, point: Number) -> str:
        self._change(self.demonstration.without_points(point))
        return "the deletion of a point"

    @action
    def clear_points(self) -> str:
        self._change(self.demonstration.without_points())
        return "the deletion of all points"

    @action
    def choose_data(self, name: Word) -> str:
        check_known("data set", name, self.DATASETS)
        title, source = self.DATASETS[name]
        fresh = self.demonstration.with_settings(start=None)
        self.restore((fresh.with_data(title, datasets.data_of(source, fresh.scenario.seed)), 0))
        self._choice = NOTHING_CHOSEN
        self._playing, self._speed = False, SPEEDS.index(self._usual_speed())
        return "the choice of data"

    @action
    def next_seed(self) -> str:
        self._change(self.demonstration.with_next_seed())
        return "the new seed"

    def _change(self, demonstration: Demonstration) -> None:
        """Train again as far as the same moment; or to the end, if the panel was at the end."""
        self.restore((demonstration, math.inf if self._at_end and self._wanted else self._wanted))

    def _go_on_with(self, **settings: object) -> str:
        """Play on from this moment, with a limit raised."""
        self.restore((self.demonstration.with_settings(**settings), self.moment))
        self._playing = True
        return "the longer training"

    def _go(self, moment: float) -> None:
        self._wanted = moment
        self._frame = None

    def _stop_at(self, moment: float) -> None:
        self._playing = False
        self._go(moment)

    def _train(self) -> None:
        deadline = time.monotonic() + WORK_S
        while not self.history.ended_by and time.monotonic() < deadline:
            self.history.extend()
