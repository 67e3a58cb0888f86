"""The text that a demonstration was opened from: its comments, and the note that the console adds when it saves."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import yaml

from mark1.console.panel import Data
from mark1.errors import InputError
from mark1.scenario.document import Document
from mark1.scenario.reader import read
from mark1.scenario.yaml_tree import lines_of

NOTE = "# mark1 console: "  # begins the comment that holds what a scenario cannot say


@dataclass(frozen=True)
class Source:
    content: bytes | str = ""

    @cached_property
    def note(self) -> Data:
        """One that is absent or damaged is empty."""
        line = next((line for line in self._lines if line.startswith(NOTE)), "")
        with suppress(ValueError, RecursionError):
            if isinstance(note := json.loads(line.removeprefix(NOTE)), dict):
                return note
        return {}

    @property
    def name(self) -> str:
        name = self.note.get("name")
        return name[:60] if isinstance(name, str) and name.isprintable() else ""

    @cached_property
    def text(self) -> str:
        """Without the note."""
        return "".join(f"{line}\n" for line in self._lines if not line.startswith(NOTE))

    @cached_property
    def comments(self) -> str:
        return comments_in(self.text)

    def states(self, scenario: Data) -> bool:
        """Whether someone typed this text, and it still says all that a resolved scenario does."""
        if not self.note.get("typed", not self.note) or not self._resolved:
            return False
        return self._resolved | {"title": self._resolved["title"] or scenario["title"]} == scenario

    @cached_property
    def _lines(self) -> list[str]:
        return lines_of(self.content)

    @cached_property
    def _resolved(self) -> Data | None:
        with suppress(InputError):
            return read(Document.from_text(self.text, "")).resolved()
        return None


NO_SOURCE = Source()


def comments_in(text: str) -> str:
    """A YAML text's comments, each on a line of its own. One that follows a setting brings that setting along."""
    if "#" not in text:
        return ""
    comments = []
    with suppress(yaml.YAMLError):
        tokens: Iterable[Any] = yaml.scan(text, yaml.SafeLoader)
        for token, following in pairwise(tokens):
            for comment in re.compile("#.*").finditer(text, token.end_mark.index, following.start_mark.index):
                line = text[text.rfind("\n", 0, comment.start()) + 1 : comment.end()].strip()
                comments.append(line if line.startswith("#") else f"# {line}")
    return "".join(f"{comment}\n" for comment in comments)
