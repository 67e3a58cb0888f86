"""A guide as plain data. `lecture/guide.py` reads one from Markdown, and `guide.js` shows it."""

import hashlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field

from mark1.console.panel import Data
from mark1.results.setup import Setup
from mark1.wording import counted


@dataclass
class Question:
    id: str  # as its author wrote it, such as 1a
    text: str  # without markup
    stop: int  # counted from 0
    scenario: str  # the last one that the guide opened before the question, or ""


@dataclass
class Passage:
    """Part of a stop. The next one appears once the reader has done what this waits for, or pressed its button."""

    html: str = ""
    actions: list[Data] = field(default_factory=list)  # sent to the session when the passage appears
    state: list[Data] | None = None  # the actions that put the machine as this passage says, if the stop owns it
    buttons: list[list[Data]] = field(default_factory=list)  # the actions of each button in the HTML
    point: str = ""  # the CSS selector of the part of the panel to outline
    wait: Sequence[str] = ()  # the names of actions, any one of which ends the wait


@dataclass
class Stop:
    title: str
    passages: list[Passage] = field(default_factory=lambda: [Passage()])


@dataclass
class Guide:
    name: str  # its file's, without the ending
    stops: list[Stop] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    scenarios: dict[str, Setup] = field(default_factory=dict)  # those that it opens, apart from the built-in ones

    @property
    def title(self) -> str:
        return self.stops[0].title

    @property
    def contents(self) -> str:
        return f"The guide has {counted(len(self.stops), 'stop')} and {counted(len(self.questions), 'question')}."

    @property
    def id(self) -> str:
        """It depends only on the name and the title, so that a corrected guide still finds its students' answers."""
        return hashlib.sha256(f"{self.name}\n{self.title}".encode()).hexdigest()[:12]


def as_data(guides: Sequence[Guide]) -> list[Data]:
    """What the page is told of its guides."""
    return [
        {
            "id": guide.id,
            "name": guide.name,
            "title": guide.title,
            "stops": [asdict(stop) for stop in guide.stops],
            "questions": [asdict(question) for question in guide.questions],
        }
        for guide in guides
    ]
