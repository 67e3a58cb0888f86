"""The session: one demonstration, which every open page watches and works.

It is synchronous, and knows no threads or sockets. The server drives it, and so does a browser's worker.
"""

import base64
import json
import operator
import secrets
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import count, takewhile
from typing import Annotated, Any

from pydantic import Field, ValidationError

from mark1.console import catalogue, saving
from mark1.console.blank import blank_machine
from mark1.console.catalogue import Entry
from mark1.console.changes import described
from mark1.console.constants import HOMEWORK_BYTES
from mark1.console.editor.actions import EDITING
from mark1.console.guide.actions import GUIDING
from mark1.console.homework import file as homework_file
from mark1.console.homework.actions import HOMEWORK
from mark1.console.packing import pack
from mark1.console.panel import Data, Panel, action, panel_class, unpacked
from mark1.console.perceptron.asking import ASKING
from mark1.console.source import NO_SOURCE, Source
from mark1.console.textbook.opening import OPENING
from mark1.console.untrusted import untrusted
from mark1.errors import InputError, dotted, quoted
from mark1.results.folder import file_name
from mark1.results.setup import Setup
from mark1.scenario import limits
from mark1.scenario.yaml_text import yaml_text

LONGEST_TICK_S = 0.25  # a laptop that has slept does not catch up
SAMPLES_AT_ONCE = 100
UNDONE_OPENINGS = 10  # how many earlier demonstrations Undo reaches, since each holds megabytes of cards and parts
SlowReply = Callable[[], Data]
Name = Annotated[str, Field(max_length=300)]


@dataclass(frozen=True)
class Opening:
    """How a demonstration began."""

    number: int
    source: Source
    is_work: bool  # whether its text is someone's work already, as an edited scenario is
    untouched: object  # what its panel's `work` gave then


@dataclass(frozen=True)
class Work:
    """A demonstration as it is kept."""

    demonstration: int
    name: str
    origin: str  # the listed scenario that it began as, if any
    about: str  # its classes, and what was changed
    text: str
    worked_on: bool  # False for a listed scenario as it was opened, also after all that was done to it is undone


@dataclass(frozen=True)
class Change:
    """Something that Undo or Redo can reverse, with the state that reversing it restores."""

    what: str
    opening: Opening
    panel: type[Panel]
    state: Any


class Session:
    """The demonstration on the panel, its undo history, and the actions that a page may ask for.

    `scenarios` are those that a page may open besides the first; by default, the built-in ones.
    """

    def __init__(self, first: Setup, scenarios: Mapping[str, Entry] | None = None, source: Source = NO_SOURCE) -> None:
        self.first, self._first_source = first, replace(source, listed_as=first.name)
        self.panel = panel_class(first.model).open(first, source.note)
        self.handouts = dict(saving.HANDOUTS)
        # More actions, each a function of the session.
        self.actions: dict[str, Callable[..., Any]] = EDITING | OPENING | HOMEWORK | ASKING | GUIDING
        self.admit: Callable[[Setup], None] = lambda setup: None  # may refuse what is about to be opened
        self.chosen: list[str] = []  # the scenarios that head the list
        self.kept = ""  # a sentence on where the demonstration is kept
        self._scenarios = scenarios
        self._originals: dict[str, Data] = {}
        self._last_work = self.panel.work()  # as it was when the session last checked for a change
        self._opening = Opening(0, self._first_source, False, self._last_work)
        self._undos: list[Change] = []
        self._redos: list[Change] = []
        self._numbers = count(1)
        self._unkept: dict[int, tuple[Opening, Panel]] = {}  # the demonstrations that changed since `take_work`
        self._id = secrets.token_hex(4)  # by which a page sees that the console was restarted
        self._notice = (0, "")  # numbered, so that each page shows it once
        self._view: Data | None = None
        self._busy = False

    @property
    def demonstration(self) -> int:
        """The number of the present demonstration. Each one that is opened gets a new number."""
        return self._opening.number

    @property
    def source(self) -> Source:
        return self._opening.source

    def connect(self) -> "Connection":
        return Connection(self)

    def tick(self, elapsed: float) -> bool:
        """Do one frame's work, after so many seconds of the wall clock, and say whether there is more."""
        self._view = None
        self._busy = self.panel.tick(min(elapsed, LONGEST_TICK_S) if self._busy else 0.0)
        return self._busy

    def obey(self, message: Data) -> Data | SlowReply | None:
        """Do what a message asks, and give any reply; or raise an InputError."""
        name = message.get("do")
        target, function = self._action(name)
        arguments = {key: value for key, value in message.items() if key not in ("do", "id", "continues")}
        self._view = None
        self.panel.before_action(str(name))
        self._note_change()
        before = self._change("")
        try:
            result: Data | SlowReply | str | None = function(target, **arguments)
        except ValidationError as failure:
            error = failure.errors()[0]
            problem = f"{dotted(error['loc'])}: {error['msg']}"
            raise InputError(f"The action {quoted(name)} is malformed: {problem}.") from None
        if isinstance(result, str):
            self._remember(result, before, continues=message.get("continues") is True)
        self._note_change()
        return None if isinstance(result, str) else result

    def view(self) -> Data:
        """The panel's view, and the session's own part."""
        if self._view is None:
            self._view = self.panel.view() | {"session": self._own_part()}
        if self.panel.notice:
            self._notice, self.panel.notice = (self._notice[0] + 1, self.panel.notice), ""
        return self._view

    @property
    def notice(self) -> tuple[int, str]:
        return self._notice

    def text(self) -> str:
        """The whole demonstration, as a scenario that `mark1 run` and `open_text` take."""
        return saving.text_of(self.panel, whole=True, source=self.source)

    def work(self) -> Work:
        """The demonstration as it is now."""
        return self._work_of(self._opening, self.panel)

    @property
    def has_unkept_work(self) -> bool:
        return bool(self._unkept)

    def take_work(self) -> list[Work]:
        """Each demonstration that has changed since the last call."""
        unkept, self._unkept = self._unkept, {}
        return [self._work_of(opening, panel) for opening, panel in unkept.values()]

    def listed(self, name: str) -> tuple[Setup, Source]:
        """One of the scenarios that a page may open."""
        if name not in (entries := self._entries()):
            raise InputError(f"There is no scenario {quoted(name)} to open.")
        setup, source = entries[name][1]()
        return setup, replace(source, listed_as=name)

    def original(self, name: str) -> Data | None:
        """A listed scenario as its panel states it before any change, or None if none of that name opens."""
        if name and name not in self._originals:
            with suppress(InputError):
                setup, _ = self.listed(name)
                self._originals[name] = panel_class(setup.model).open(setup, {}).scenario(whole=True)
        return self._originals.get(name)

    def read(self, source: Source, name: str = "") -> Setup:
        """Set up a scenario that a page has sent. It may name only the files that the first scenario does."""
        return untrusted(source.content, name or source.name or "scenario", self.first)

    def open(self, setup: Setup, source: Source = NO_SOURCE, *, is_work: bool = False) -> None:
        """Begin another demonstration. Undo brings the present one back."""
        self.admit(setup)
        before = self._change("")
        self.panel, self._view = panel_class(setup.model).open(setup, source.note), None
        self._last_work = self.panel.work()
        self._opening = Opening(next(self._numbers), source, is_work, self._last_work)
        self._remember(f"opening {quoted(setup.name)}", before)
        reachable = sorted({change.opening.number for change in self._undos})[-UNDONE_OPENINGS:]
        self._undos = [change for change in self._undos if change.opening.number in reachable]

    def open_as_work(self, source: Source, name: str = "") -> None:
        """Open a text that may itself be someone's work, and have it kept at once."""
        self.open(self.read(source, name), source, is_work=True)
        self._unkept[self.demonstration] = self._opening, self.panel

    @action
    def open_text(self, text: Annotated[str, Field(max_length=limits.FILE_BYTES)], name: Name = "") -> None:
        self.open_as_work(Source(text), name)

    @action
    def open_file(self, data: Annotated[str, Field(max_length=2 * HOMEWORK_BYTES)], name: Name) -> None:
        """A scenario's file in base64, so that it is read just as the command would read it."""
        self.open_as_work(Source(homework_file.scenario_in(unpacked(data))), name)

    @action
    def reopen(self, text: Annotated[str, Field(max_length=limits.FILE_BYTES)], is_work: bool) -> Data:
        """Open a text that the browser or a homework file holds already. It is kept again only when it changes."""
        source = Source(text)
        self.open(self.read(source), source, is_work=is_work)
        return {"demonstration": self.demonstration}

    @action
    def start_afresh(self) -> None:
        """Open the first scenario for someone else, who cannot undo their way back to what came before."""
        self.open(self.first, self._first_source)
        self._undos.clear()

    @action
    def scenarios(self) -> Data:
        return {"groups": catalogue.groups(self._entries(), self.chosen)}

    @action
    def open_scenario(self, name: Name) -> None:
        self.open(*self.listed(name))

    @action
    def open_blank(self, classes: Annotated[list[Name], Field(max_length=limits.CLASSES)]) -> None:
        self.open(blank_machine(classes))

    @action
    def handout(self, kind: Name, whole: bool = False) -> SlowReply:
        if kind not in self.handouts:
            raise InputError(f"There is no handout {quoted(kind)}.")
        handout = self.handouts[kind]
        name = file_name(saving.stem(self.panel.name)) + handout.suffix
        make = handout.prepare(self.panel, whole, self.source)
        return lambda: {"name": name, "data": base64.b64encode(make()).decode()}

    @action
    def undo(self) -> None:
        if not self._undos:
            raise InputError("There is nothing to take back.")
        what = self._swap(self._undos, self._redos)
        self.panel.say(f"Took back {what}. Redo (Y) puts it back.")

    @action
    def redo(self) -> None:
        if not self._redos:
            raise InputError("There is nothing to put back.")
        what = self._swap(self._redos, self._undos)
        self.panel.say(f"Put back {what}.")

    def _action(self, name: object) -> tuple[object, Callable[..., Any]]:
        """The function that a message names, and what it works on."""
        if isinstance(name, str):
            if function := self.actions.get(name):
                return self, function
            for target in (self, self.panel):
                if hasattr(function := getattr(type(target), name, None), "is_action"):
                    return target, function  # type: ignore[return-value]
        raise InputError(f"There is no action {quoted(name)}.")

    def _entries(self) -> dict[str, Entry]:
        if self._scenarios is None:
            self._scenarios = catalogue.built_ins()
        title = self.first.scenario.title
        return {**self._scenarios, self.first.name: (title, lambda: (self.first, self._first_source))}

    def _change(self, what: str) -> Change:
        return Change(what, self._opening, type(self.panel), self.panel.state())

    def _remember(self, what: str, before: Change, continues: bool = False) -> None:
        if not (continues and self._undos and self._undos[-1].what == what):
            self._undos.append(replace(before, what=what))
        self._redos.clear()

    def _swap(self, source: list[Change], target: list[Change]) -> str:
        """Reverse the last change in `source`, and record in `target` how to reverse that in turn."""
        change = source.pop()
        target.append(self._change(change.what))
        if change.opening is self._opening:
            self.panel.restore(change.state)
        else:
            self.panel, self._opening = change.panel(change.state), change.opening
            self._last_work = self.panel.work()
        return change.what

    def _note_change(self) -> None:
        if (work := self.panel.work()) is not self._last_work:
            self._last_work, self._unkept[self.demonstration] = work, (self._opening, self.panel)

    def _work_of(self, opening: Opening, panel: Panel) -> Work:
        source = opening.source
        scenario = source.with_typed_seed(panel.scenario(whole=True))
        handed = source.handed or self.original(source.origin)
        about = described(panel.classes, handed, scenario)
        text = saving.text_of(panel, True, source, about=about, handed=pack(yaml_text(handed)) if handed else "")
        worked_on = opening.is_work or panel.work() is not opening.untouched
        return Work(opening.number, panel.name, source.origin, about, text, worked_on)

    def _own_part(self) -> Data:
        return {
            "id": self._id,
            "undo": self._undos[-1].what if self._undos else None,
            "redo": self._redos[-1].what if self._redos else None,
            "kept": self.kept,
            "handouts": [[kind, each.label, each.about] for kind, each in self.handouts.items()],
        }


class Connection:
    """One open page: its messages in, and what it lacks out, each as JSON text."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self._known: Data = {}  # the parts of the view that the page has
        self._samples: Sequence[Data] = ()
        self._notices = session.notice[0]
        self._replies: deque[Data] = deque()  # a slow one is added by another thread

    def receive(self, text: str) -> Callable[[], object] | None:
        """Obey a message. If its reply is slow to make, give the function that makes it, which any thread may call."""
        message = _parsed(text)
        number = message["id"] if type(message.get("id")) is int else None
        return self._answer(number, partial(self.session.obey, message))

    def _answer(self, number: int | None, act: Callable[[], Data | SlowReply | None]) -> Callable[[], object] | None:
        try:
            if callable(result := act()):
                return partial(self._answer, number, result)
            reply: Data = {"result": result}
        except InputError as error:
            reply = {"error": str(error)}
        except ModuleNotFoundError as missing:
            reply = {"error": f"That needs {missing.name}, so it works only where mark1 is installed."}
        self._replies.append({"id": number} | reply)
        return None

    def update(self) -> str | None:
        """What has changed since the last update, or None. A slow page misses frames, and nothing queues up."""
        view = dict(self.session.view())
        samples = view.pop("samples", ())
        news: Data = {}
        if parts := {name: part for name, part in view.items() if not _same(part, self._known.get(name))}:
            news["parts"], self._known = parts, view
        kept = _shared_length(self._samples, samples)
        if not kept == len(samples) == len(self._samples):
            self._samples = samples[: kept + SAMPLES_AT_ONCE]
            news |= {"kept": kept, "samples": self._samples[kept:]}
        if self._notices != self.session.notice[0]:
            self._notices, news["notice"] = self.session.notice
        if self._replies:
            news["replies"] = [self._replies.popleft() for _ in range(len(self._replies))]
        return json.dumps(news, separators=(",", ":")) if news else None


def _parsed(text: str) -> Data:
    """A message as a dict. It is empty if the text is not a JSON object."""
    with suppress(ValueError, RecursionError):
        if isinstance(message := json.loads(text), dict):
            return message
    return {}


def _same(one: object, other: object) -> bool:
    return one is other or one == other


def _shared_length(one: Sequence[object], other: Sequence[object]) -> int:
    """How many items at the start of both are the very same."""
    return sum(takewhile(bool, map(operator.is_, one, other)))
