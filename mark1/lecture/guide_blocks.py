"""A guide's `panel` and `button` blocks, which are YAML, as actions for the console's session."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Annotated, Any, TypeVar, get_args

from pydantic import BeforeValidator

from mark1.api.entry import prepare
from mark1.console import constants
from mark1.console.blank import blank_machine
from mark1.console.panel import Data, panel_class
from mark1.console.perceptron.player import Stride
from mark1.errors import InputError, check_known, quoted
from mark1.lecture.blocks import find_source, read_settings
from mark1.lecture.slides import Line
from mark1.models import code_of
from mark1.page import links
from mark1.results.folder import file_name
from mark1.results.measures import MEASURES, check_measure
from mark1.results.setup import Setup
from mark1.scenario import builtin, limits
from mark1.scenario.cards import SHAPES
from mark1.scenario.section import REQUIRED, Section, setting
from mark1.scenario.values import Seed, Several, Text, hyphenated, number, word
from mark1.simulation.setup import PerceptronSetup

KINDS = ("panel", "button")
# The parts that a guide can point at, and their CSS selectors.
PARTS = {
    "eye": "#sensory",
    "wires": "#board",
    "memory": "#association",
    "answer": "#response",
    "clock": "#clock",
    "accuracy": "#learning",
    "weights": "#drift",
    "sentence": "#sentence",
    "play": "#play",
    "speed": "#speed",
    "timeline": "#timeline",
    "scenario": "[data-command=scenarios]",
    "edit": "[data-command=edit]",
    "break": "[data-command=interventions]",
    "save": "[data-command=handouts]",
}
# What a guide can wait for, and the actions that count as it.
WAITS = {
    "card": ("draw", "pick", "specimen", "picture", "camera"),
    "move": ("nudge",),
    "lesson": ("press",),
    "play": ("play",),
    "step": ("step", "mistake"),
    "break": ("intervene", "harm"),
    "edit": ("open_edited",),
}
# What a block can do, on any model's panel. `_action` adds those that name something.
ACTIONS: dict[str, Data] = {
    "play": {"do": "play"},
    "mistake": {"do": "mistake"},
    "end": {"do": "seek", "step": limits.STEPS + 1, "done": 0},
}


def _speed(value: object) -> float:
    return math.inf if hyphenated(str(value)) == "flat-out" else number(value)


class Settings(Section):
    scenario: Text | dict[str, Any] | None = setting(None, "A built-in name, a file, or a whole scenario.")
    seed: Seed | None = setting(None, "In place of the scenario's own.", ge=0)
    set: dict[str, Any] = setting({}, "Dotted keys and their values, as for --set.")
    blank: Several[Text] | None = setting(None, "The classes of a blank machine, to open in place of a scenario.")
    at: Text | None = setting(None, "A step's name, or a moment as in a link.")
    after: Text | None = setting(None, "The name of a step, to whose end it goes.")
    speed: Annotated[float, BeforeValidator(_speed)] | None = setting(None, "One of the panel's speeds.")
    do: Several[Text] = setting((), "What to do, in order.")


class PanelSettings(Settings):
    point: Annotated[str, BeforeValidator(lambda value: word(value, tuple(PARTS)))] = setting("", "A part to outline.")
    wait: Annotated[str, BeforeValidator(lambda value: word(value, tuple(WAITS)))] = setting("", "What to wait for.")


class ButtonSettings(Settings):
    label: Text = setting(REQUIRED, "The words on the button.", min_length=1)


Kind = TypeVar("Kind", bound=Settings)


def opens(actions: Sequence[Data]) -> bool:
    return any(action["do"].startswith("open_") for action in actions)


class Blocks:
    """Reads the blocks of one guide, in order. Those scenarios that are not built in are added to `scenarios`."""

    def __init__(self, folder: Path, scenarios: dict[str, Setup]) -> None:
        self.folder, self.scenarios = folder, scenarios
        self.opened = ""  # the name of the last scenario opened
        self.setup: Setup | None = None  # and that scenario, against which later blocks are checked

    def panel(self, content: str, line: Line) -> tuple[list[Data], str, Sequence[str]]:
        """The actions, the selector of the part to point at, and the actions to wait for."""
        settings, actions = self._read(PanelSettings, content, line)
        return actions, PARTS.get(settings.point, ""), WAITS.get(settings.wait, ())

    def button(self, content: str, line: Line) -> tuple[str, list[Data]]:
        """The label and the actions."""
        settings, actions = self._read(ButtonSettings, content, line)
        if not actions:
            raise line.error("this button would do nothing. Add a line such as  scenario: e-vs-x  or  do: play")
        if self.setup and not opens(actions):  # the reader may have opened something else since
            classes = [] if self.opened or not isinstance(self.setup, PerceptronSetup) else list(self.setup.classes)
            actions = [{"do": "be_on", "name": self.opened, "classes": classes}, *actions]
        return settings.label, actions

    def check_measure(self, name: str) -> None:
        own = code_of(self.setup.model, "run").measures(self.setup) if self.setup else [each.name for each in MEASURES]
        check_measure(name, dict.fromkeys(["accuracy", *own]))

    def _read(self, kind: type[Kind], content: str, line: Line) -> tuple[Kind, list[Data]]:
        settings = read_settings(kind, content, line, self.folder)
        with line.blamed():
            return settings, self._opening(settings) + self._moves(settings)

    def _opening(self, settings: Settings) -> list[Data]:
        overrides = settings.set | ({} if settings.seed is None else {"seed": settings.seed})
        if settings.blank and settings.scenario:
            raise InputError("scenario: and blank: each open a machine. Keep one.")
        if overrides and not settings.scenario:
            raise InputError("seed: and set: change a scenario. Name it, with a line such as  scenario: e-vs-x")
        if settings.blank:
            classes = [name.strip() for names in settings.blank for name in names.split(",")]
            self.opened, self.setup = "", blank_machine(classes)
            return [{"do": "open_blank", "classes": classes}]
        if isinstance(settings.scenario, dict):
            self.setup = prepare(settings.scenario, overrides={"relative_to": str(self.folder)} | overrides)
            self.opened = self._add(file_name(self.setup.scenario.title).lower(), self.setup)
        elif settings.scenario:
            source = find_source(settings.scenario, self.folder, overrides)
            self.setup = prepare(source.path, overrides=source.overrides)
            unchanged = source.path in builtin.paths().values() and not overrides
            self.opened = source.path.stem if unchanged else self._add(self.setup.name, self.setup)
        else:
            return []
        return [{"do": "open_scenario", "name": self.opened}]

    def _add(self, name: str, setup: Setup) -> str:
        """Keep one of the guide's own scenarios, under a name that no other has."""
        for taken, other in self.scenarios.items():
            if other.scenario == setup.scenario:
                return taken
        names = (name if place == 1 else f"{name}-{place}" for place in count(1))
        free = next(each for each in names if each not in self.scenarios and each not in builtin.paths())
        self.scenarios[free] = replace(setup, name=free)
        return free

    @property
    def _model(self) -> str:
        return self.setup.model if self.setup else "mark1"

    def _moves(self, settings: Settings) -> list[Data]:
        if settings.at and settings.after:
            raise InputError("at: and after: each go to a moment. Keep one.")
        actions = []
        if settings.at and re.fullmatch(r"[\d:.]+", settings.at):
            actions.append(links.seek(settings.at))
        elif name := settings.at or settings.after:
            names = [task.name for task in self.setup.tasks] if isinstance(self.setup, PerceptronSetup) else []
            check_known("step", name, names)
            if names.count(name) > 1:
                raise InputError(f"several steps are called {quoted(name)}. Give the one that you mean its own name.")
            actions.append({"do": "seek_step", "name": name, "after": bool(settings.after)})
        if settings.speed is not None:
            speeds = constants.MACHINE_SPEEDS if self._model == "mark1" else constants.TEXTBOOK_SPEEDS
            if settings.speed not in speeds:
                listed = ", ".join(f"{speed:g}" for speed in speeds[:-1])
                raise InputError(f"this panel has no speed {settings.speed:g}. Use {listed} or flat out.")
            actions.append({"do": "speed", "number": speeds.index(settings.speed)})
        return actions + [self._action(text) for text in settings.do]

    def _action(self, text: str) -> Data:
        verb, _, name = text.strip().partition(" ")
        verb, name = verb.lower(), name.strip()
        check_known("action", verb, [*ACTIONS, "next", *(("show", "teach") if self._model == "mark1" else ())])
        if verb in ACTIONS:
            if name:
                raise InputError(f"{quoted(text)} is not one action. Write several as a list: do: [mistake, play]")
            return ACTIONS[verb]
        if verb == "next":
            check_known("kind of step", name, getattr(panel_class(self._model), "STRIDES", get_args(Stride)))
            return {"do": "step", "stride": name}
        if not isinstance(self.setup, PerceptronSetup):
            raise InputError(f"{quoted(text)} needs a machine. Open one first, with scenario: or blank:")
        classes = list(self.setup.classes)
        if verb == "teach":
            check_known("class", name, classes)
            return {"do": "press", "number": classes.index(name)}
        if self.opened and name in classes:
            return {"do": "specimen", "number": classes.index(name)}
        if len(name) != 1:
            check_known("shape", name, SHAPES)
        return {"do": "pick", "kind": "letter" if len(name) == 1 else "shape", "name": name}
