"""What the runs of every model have in common."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mark1.api.interrupts import held_back
from mark1.results import storage
from mark1.results.folder import new_folder
from mark1.results.record import Record
from mark1.scenario.document import Document

Reporter = Callable[[str, int, int], None]  # what is being done, how much of it is, and out of how much


def silent(what: str, done: int, total: int) -> None:
    """The reporter that tells no one."""


@dataclass(frozen=True)
class Request:
    """A scenario that someone wants run."""

    document: Document
    stored: Record[Any] | None  # the run that it comes from, if it does
    changed: bool  # by a seed or overrides
    progress: Reporter


class Ready(ABC):
    """A scenario that has passed every check."""

    name: str
    model: str

    @abstractmethod
    def run(self, trace: Callable[[Any], None] | None = None, progress: Reporter = silent) -> "Run": ...


class Run(ABC):
    """The result of a scenario."""

    def __init__(self, record: Record[Any]) -> None:
        self.record = record

    @classmethod
    @abstractmethod
    def prepare(cls, request: Request) -> Ready: ...

    @abstractmethod
    def headline(self) -> dict[str, Any]:
        """The main results as one flat row, for tables of many runs."""

    @property
    def summary(self) -> dict[str, Any]:
        """What `mark1 run --json` prints."""
        return self.record.summary

    @property
    def scenario(self) -> dict[str, Any]:
        """The scenario with its defaults filled in. `mark1.run` takes it."""
        resolved: dict[str, Any] = self.record.scenario.resolved()
        return resolved

    def save(self, path: str | os.PathLike[str], *, report: bool = True) -> Path:
        """Write the run to a new or empty folder, with its figures and report unless `report` is false."""
        with held_back(), new_folder(Path(path)) as draft:
            storage.write(self.record, draft)
        return Path(path)

    def __repr__(self) -> str:
        results = ", ".join(f"{key}={value!r}" for key, value in self.headline().items())
        return f"<Run {self.summary['title']!r}, seed {self.summary['seed']}: {results}>"


class Interrupted(KeyboardInterrupt):
    """Ctrl-C ended a run. `run` holds what was done."""

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self.run = run
