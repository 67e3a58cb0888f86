"""A scenario as it was typed: found, changed by overrides, and able to say on which line a key stands."""

import copy
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mark1.errors import InputError, Key, dotted, plain, quoted, suggest
from mark1.scenario import builtin, limits, saved
from mark1.scenario.section import Scenario
from mark1.scenario.steps import STEP_KINDS
from mark1.scenario.values import hyphenated, spelling
from mark1.scenario.yaml_tree import from_python, from_yaml, lines_of
from mark1.wording import first_few

ScenarioSource = str | os.PathLike[str] | Mapping[str, Any]
NAMED = ("classes", "decks")  # their keys are the user's names, which keep their spelling


@dataclass
class Document:
    tree: dict[str, Any]
    name: str  # short, for folders and figures
    origin: str  # what messages call it
    folder: Path  # where its paths start
    overridden: list[Key] = field(default_factory=list)
    note: dict[str, Any] = field(default_factory=dict)  # that the console added, if it saved this

    @classmethod
    def open(cls, source: ScenarioSource, overrides: Mapping[str, Any] | None = None) -> "Document":
        """Read a file, a built-in name or a dict, and lay dotted overrides on it."""
        if isinstance(source, Mapping):
            document = cls(from_python(source), "scenario", "scenario", Path.cwd())
        else:
            document = cls._read(os.fspath(source))
        for key, value in (overrides or {}).items():
            document.override(key, value)
        return document

    @classmethod
    def from_text(cls, text: bytes | str, name: str, origin: str = "", folder: Path | None = None) -> "Document":
        """Read YAML. By default messages call it by its name, and its paths start at the working folder."""
        origin = origin or plain(name)
        data = text.encode(errors="replace") if isinstance(text, str) else text
        if len(data) > limits.FILE_BYTES:
            raise InputError(f"{origin}: the file is past the limit of 1 MB for a scenario.")
        tree = from_yaml(data, origin)
        if tree == "":
            raise InputError(f"{origin}: the file is empty. `mark1 new NAME` writes a scenario to start from.")
        if not isinstance(tree, dict):
            raise InputError(f"{origin}:1: expected settings such as cards: and steps:, not {quoted(tree)}.")
        note = saved.note_in(lines_of(data))
        saved.upgrade(tree, note)
        return cls(tree, name, origin, folder or Path.cwd(), note=note)

    @classmethod
    def _read(cls, name: str) -> "Document":
        try:
            path = find(name)
            with path.open("rb") as file:
                data = file.read(limits.FILE_BYTES + 1)
        except OSError as error:
            raise InputError(f"{plain(name)}: cannot be read: {error.strerror}.") from None
        own_file = path == at_home(name)  # a built-in scenario's paths start at the working folder
        return cls.from_text(data, path.stem, plain(name), path.resolve().parent if own_file else None)

    def get(self, *key: str) -> Any:
        """What was typed at a key, or None."""
        return _at(self.tree, *key)

    @property
    def is_from_0_3(self) -> bool:
        """Whether the console of release 0.3.0 or earlier saved it. Later notes name their release."""
        return bool(self.note) and "release" not in self.note

    def states(self, scenario: Scenario) -> bool:
        """Whether this is a scenario's own settings, as `resolved` writes them, and nothing has been changed."""
        return not self.overridden and self.tree == from_python(scenario.resolved())

    def override(self, key: str, value: Any) -> None:
        """Replace what stands at a dotted key. Groups on the way are made; items of a list must exist."""
        parts = str(key).split(".")
        if len(parts) > limits.NESTING or not all(parts):
            raise InputError(f"{quoted(key)} is not a key. Write one such as machine.association.units.")
        node: Any = self.tree
        walked: Key = ()
        while parts:
            if walked[-1:] == ("set",):  # the keys of a `set` step are dotted themselves
                parts = [".".join(parts)]
            part, *parts = parts
            place: Any
            if isinstance(node, list) and walked[-1:] and spelling(walked[-1]) == "steps":
                place, parts = _step_place(node, part, parts, key)
            elif isinstance(node, list):
                if not part.isdecimal() or len(part) > 9 or int(part) >= len(node):
                    raise InputError(f"override {plain(key)}: {dotted(walked)} has items 0 to {len(node) - 1}.")
                place = int(part)
            elif part.isdecimal() and walked == ("faults",) and not node:
                raise InputError(f"override {plain(key)}: there are no faults yet. Write faults=[{{kind: jolt}}].")
            else:
                place = part if walked and spelling(walked[-1]) in NAMED else _typed(node, part)
            walked += (place,)
            inner = node[place] if isinstance(node, list) else node.get(place, "")
            if not parts:
                inner = from_python(value, walked)
            elif isinstance(inner, str):  # a short form: a bare `- test`, or `shift: 2` for both ways
                short = dict.fromkeys("xy", inner) if spelling(place) == "shift" and inner else {}
                inner = {inner: ""} if isinstance(place, int) and inner else short
            else:
                inner = copy.copy(inner)  # an alias elsewhere may share it
            node[place] = inner
            node = inner
        self.overridden.append(walked)

    def locate(self, error: InputError) -> InputError:
        """The error, with the file and line of its key in front."""
        node: Any = self.tree
        line = None
        shown: Key = ()
        for part in error.key:
            if isinstance(part, int) and node is not None and not isinstance(node, list):
                continue  # one item was typed where a list may stand
            if isinstance(node, dict):
                part = _typed(node, str(part))
            line = getattr(node, "lines", {}).get(part, line)
            shown += (part,)
            if isinstance(node, list) and isinstance(part, int) and part < len(node):
                node = node[part]
            else:
                node = node.get(part) if isinstance(node, dict) else None
        overridden = shown and any(
            key[: len(shown)] == shown[: len(key)] for key in self.overridden if node is not None
        )
        where = f"{self.origin} (override)" if overridden else f"{self.origin}:{line}" if line else self.origin
        if error.message.startswith("no setting"):  # the message names the key itself
            shown = shown[:-1]
        return InputError(": ".join(filter(None, [where, dotted(shown), error.message])))

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Give file and line to any error inside that names a key."""
        try:
            yield
        except InputError as error:
            raise (self.locate(error) if error.key else error) from None


def at_home(typed: str) -> Path:
    """A path with its leading ~ written out."""
    return Path(os.path.expanduser(typed))  # noqa: PTH111 (pathlib's raises for an unknown ~name)


def find(name: str) -> Path:
    """The file of a scenario. A file of that name comes before a built-in one."""
    path = at_home(name)
    if not path.is_file():
        path = builtin.paths().get(hyphenated(name), path)
    if not path.is_file():
        near = [*builtin.paths(), *(str(file) for file in path.parent.glob("*.y*ml"))]
        raise InputError(f"{quoted(name)} is neither a file nor a built-in scenario. {suggest(name, near)}")
    return path


def _at(node: Any, *key: str) -> Any:
    for part in key:
        node = node.get(_typed(node, part)) if isinstance(node, dict) else None
    return node


def _typed(mapping: dict[str, Any], key: str) -> str:
    """A key as the mapping spells it."""
    return key if key in mapping else next((typed for typed in mapping if spelling(typed) == spelling(key)), key)


def _step_place(steps: list[Any], part: str, rest: list[str], key: str) -> tuple[int, list[str]]:
    """The place of the step that a part of a dotted key means, by number or by name, and the parts that follow."""
    named = list(_named_steps(steps))
    found = [path for name, path in named if name == part]
    if part.isdecimal() and len(part) < 10 and int(part) < len(steps):
        if any(path != [part] for path in found):
            raise InputError(
                f"override {plain(key)}: {quoted(part)} is the name of one step, and the number of another, counting "
                "from 0. Give that step a name with a letter in it."
            )
        found = [[part]]
    if len(found) != 1:
        names = [name for name, _ in named]
        advice = suggest(part, [name for name in names if names.count(name) == 1])
        problem = f"{len(found)} steps go by {quoted(part)}" if found else f"there is no step {quoted(part)}"
        numbers = f"In a key, steps go by their names, or by numbers from 0 to {len(steps) - 1}."
        raise InputError(f"override {plain(key)}: {problem}. {numbers} {advice}")
    first, *inner = found[0]
    kind, asked = _kind_of(steps[int(first)]), spelling((inner or rest or [""])[0])
    if kind and asked in STEP_KINDS and asked != kind:
        places = [f"steps.{place}" for place, step in enumerate(steps) if _kind_of(step) == asked]
        advice = f" The {asked} step{' is' if len(places) == 1 else 's are'} {first_few(places)}." if places else ""
        raise InputError(
            f"override {plain(key)}: that is a {kind} step. In a key, steps count from 0, or go by their names.{advice}"
        )
    return int(first), inner + rest


def _kind_of(step: Any) -> str:
    """The kind of a step as typed, or "" if it has none."""
    keys = step if isinstance(step, dict) else [step]
    return next((spelling(key) for key in keys if spelling(key) in STEP_KINDS), "")


def _named_steps(steps: Any) -> Iterator[tuple[str, list[str]]]:
    """Each step's name, or else its kind, with the parts of its key. Those inside a repeat are included."""
    for place, step in enumerate(steps if isinstance(steps, list) else ()):
        kind = _kind_of(step)
        yield _at(step, "name") or _at(step, kind, "name") or kind, [str(place)]
        for name, inner in _named_steps(_at(step, "repeat", "steps")):
            yield name, [str(place), "repeat", "steps", *inner]


def assignment(text: str) -> tuple[str, Any]:
    """The key and value of a command line's KEY=VALUE. A value in [ ], { } or quotes is YAML; any other is text."""
    key, equals, value = text.partition("=")
    if not equals:
        raise InputError(f"{quoted(text)} has no value. Write KEY=VALUE, as in machine.association.units=128.")
    value = value.strip()
    enclosed = len(value) > 1 and value[0] + value[-1] in ("[]", "{}", "''", '""')
    return key.strip(), from_yaml(value, f"override {plain(key)}") if enclosed else value
