"""The text that a demonstration was opened from: its comments, and the note that the console adds when it saves."""

import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any

import yaml

from mark1.console.packing import unpack
from mark1.console.panel import Data
from mark1.errors import InputError
from mark1.scenario.document import Document
from mark1.scenario.reader import read
from mark1.scenario.saved import NOTE, note_in, note_line
from mark1.scenario.values import seed
from mark1.scenario.yaml_tree import lines_of

COMMENT = re.compile("#.*")


@dataclass(frozen=True)
class Source:
    content: bytes | str = ""
    listed_as: str = ""  # the name of the listed scenario that this is, or that it was edited from
    handed_as: str = ""  # that scenario, packed, if its author may have changed it since

    @cached_property
    def note(self) -> Data:
        return note_in(self._lines)

    @property
    def name(self) -> str:
        name = self.noted("name")
        return name[:60] if name.isprintable() else ""

    @property
    def origin(self) -> str:
        """The listed scenario that the demonstration began as, if any."""
        return self.listed_as or self.noted("origin")

    @cached_property
    def handed(self) -> Data | None:
        """That scenario as it was when the demonstration began, if kept work has noted it."""
        with suppress(ValueError, OverflowError):
            return Source(unpack(self.handed_as or self.noted("handed"))).resolved
        return None

    def edited(self, text: str) -> "Source":
        """Another text, which began as this one did."""
        return Source(text, self.origin, self.handed_as or self.noted("handed"))

    def noted(self, key: str) -> str:
        """A text in the note, or an empty one."""
        text = self.note.get(key)
        return text if isinstance(text, str) else ""

    def with_note(self, note: Data) -> "Source":
        return replace(self, content=self.text + note_line(note))

    def uncommented(self) -> "Source":
        """The same without its author's comments. The console's note stays."""
        return replace(self, content=without_comments(self.text) + (note_line(self.note) if self.note else ""))

    @cached_property
    def text(self) -> str:
        """The text without the console's note."""
        return "".join(f"{line}\n" for line in self._lines if not line.startswith(NOTE))

    @cached_property
    def comments(self) -> str:
        return comments_in(self.text)

    def states(self, scenario: Data) -> bool:
        """Whether this text was typed by a person, and still describes the given resolved scenario exactly."""
        if not self.note.get("typed", not self.note) or not self.resolved:
            return False
        return self.resolved | {"title": self.resolved["title"] or scenario["title"]} == scenario

    def with_typed_seed(self, scenario: Data) -> Data:
        """A resolved scenario with its seed as the text that was typed for it, such as a student's number."""
        with suppress(ValueError):
            typed = str(self._document.get("seed") or "0")
            if not typed.isdecimal() and seed(typed) == scenario["seed"]:
                return scenario | {"seed": typed}
        return scenario

    @cached_property
    def _document(self) -> Document:
        return Document.from_text(self.text, "")

    @cached_property
    def _lines(self) -> list[str]:
        return lines_of(self.content)

    @cached_property
    def resolved(self) -> Data | None:
        """The scenario with its defaults, or None if the text has a mistake."""
        with suppress(InputError):
            return read(self._document).resolved()
        return None


NO_SOURCE = Source()


def _comments(text: str) -> Iterator[re.Match[str]]:
    """The comments of a YAML text. They stand between its tokens, or after the | or > that opens a block."""
    if "#" not in text:
        return
    with suppress(yaml.YAMLError):
        tokens: Iterable[Any] = yaml.scan(text, yaml.SafeLoader)
        for token, following in pairwise(tokens):
            if getattr(token, "style", None) in ("|", ">"):
                yield from COMMENT.finditer(text, token.start_mark.index, text.find("\n", token.start_mark.index))
            yield from COMMENT.finditer(text, token.end_mark.index, following.start_mark.index)


def comments_in(text: str, hidden: Collection[str] = ()) -> str:
    """A YAML text's comments, each on a line of its own.

    One that follows a setting brings that setting along, unless the setting holds one of the `hidden` texts.
    """
    comments = []
    for comment in _comments(text):
        line = text[text.rfind("\n", 0, comment.start()) + 1 : comment.end()].strip()
        if any(each in line.removesuffix(comment[0].strip()).replace("\\", "/") for each in hidden):
            line = comment[0].strip()
        comments.append(line if line.startswith("#") else f"# {line}")
    return "".join(f"{comment}\n" for comment in comments)


def without_comments(text: str) -> str:
    """A YAML text as it was typed, but without its comments, or the lines that held only a comment."""
    kept, start = [], 0
    for comment in _comments(text):
        before = text[start : comment.start()].rstrip(" \t")
        alone = not text[text.rfind("\n", 0, comment.start()) + 1 : comment.start()].strip()
        kept.append(before)
        start = comment.end() + alone
    return "".join([*kept, text[start:]])
