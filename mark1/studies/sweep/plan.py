"""A sweep described as plain data: all that its tables and figures need, besides the runs' results."""

from dataclasses import dataclass, field
from typing import Any

from mark1.figures.labels import Label


@dataclass(frozen=True)
class Plan:
    name: str  # short, for folders and stamps
    title: str
    labels: dict[str, Label]  # of the swept keys
    combinations: dict[str, dict[str, Any]]  # by fingerprint, each key's value as the table shows it
    seeds: list[int]
    good_enough: float | None = None  # the accuracy, if all combinations have the same one
    deck: str = ""  # that accuracy over time is measured on, if all have the same one
    in_last_test: str = ""  # words that say which test plain `accuracy` is of, if there are several
    measures: list[str] = field(default_factory=list)  # those that the user asked to see
    changes: dict[str, Any] = field(default_factory=dict)  # the overrides that every run has
    own_parts: list[str] = field(default_factory=list)  # of "rule" and "law", those from the user's code
    seed_texts: dict[int, str] = field(default_factory=dict)  # of the seeds that were given as text

    def as_typed(self, seed: int) -> int | str:
        return self.seed_texts.get(seed, seed)

    @property
    def keys(self) -> list[str]:
        return list(self.labels)

    @property
    def runs(self) -> int:
        return len(self.combinations) * len(self.seeds)
