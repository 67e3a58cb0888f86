"""What the runs of both textbook models share: the summary's common part, the examples and the predictions.

An outcome is the half of a run that the figures read. `mark1.textbook.run` adds the half that draws and saves.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mark1.arrays import Array, Floats
from mark1.errors import InputError, quoted
from mark1.results.record import Record
from mark1.textbook.examples import Examples
from mark1.textbook.scenario import Textbook
from mark1.wording import counted


def record_of(
    name: str, scenario: Textbook, examples: Examples, results: dict[str, Any], arrays: dict[str, Array]
) -> Record[Any]:
    """The record of a run. `results` is the model's own part of the summary."""
    data, details = examples.pack()
    summary = {"title": scenario.title, "model": scenario.model, "seed": scenario.seed}
    summary |= {"columns": list(examples.columns), "target": examples.target, "classes": list(examples.classes)}
    summary |= results
    summary["interrupted"] = results["ended_by"] == "interrupted"
    notes = [*examples.notes, *results["notes"], *_baseline_notes(scenario, results)]
    return Record(name, scenario, summary | {"notes": notes}, arrays | data, details)


def ending(ended_by: str, passes: int, updates: int | None = None) -> str:
    """Why training stopped, and when, as the start of a sentence."""
    done = counted(passes, "pass") if updates is None else f"{counted(updates, 'update')} in {counted(passes, 'pass')}"
    why = {"converged": "Converged", "cycle": "Caught in a cycle", "limit": "Stopped at the limit,"}
    return f"{why.get(ended_by, 'Interrupted')} after {done}"


def baselines(examples: Examples, held: Examples | None) -> dict[str, Any]:
    """The commonest class among the training examples, and the accuracy of always answering it."""
    if not examples.classes:
        return {}
    commonest = np.bincount(examples.targets).argmax()
    scores = {"commonest": examples.classes[commonest], "baseline": float((examples.targets == commonest).mean())}
    if held:
        scores["test_baseline"] = float((held.targets == commonest).mean())
    return scores


def _baseline_notes(scenario: Textbook, results: dict[str, Any]) -> list[str]:
    """A high accuracy on a table can mean no more than that one class is common."""
    if not scenario.data.table or "commonest" not in results:
        return []
    prefix = "test_" if "held_out" in results else ""
    if results[f"{prefix}accuracy"] > results[f"{prefix}baseline"]:
        return []
    which = "held-out" if prefix else "training"
    return [f"On the {which} examples, it does no better than always answering {quoted(results['commonest'])}."]


class Outcome(ABC):
    """Accessors for a textbook run's results. Passes and examples are numbered from 1."""

    record: Record[Any]

    @cached_property
    def _parts(self) -> tuple[Examples, Examples | None]:
        return Examples.unpack(self.record).split(self.record.scenario.data.hold_out, self.record.scenario.seed)

    @cached_property
    def examples(self) -> Examples:
        """The examples that were trained on."""
        return self._parts[0]

    @property
    def held_out(self) -> Examples | None:
        return self._parts[1]

    @abstractmethod
    def predict(self, inputs: ArrayLike) -> Array:
        """The class's name, or the fitted number, for each row of inputs."""

    @property
    def predictions(self) -> dict[str, Array]:
        """A row for each example, as columns. Those that were held out come last."""
        parts = [part for part in self._parts if part is not None]
        inputs, targets = (np.concatenate([getattr(part, key) for part in parts]) for key in ("inputs", "targets"))
        numbers, classes = np.arange(1, len(inputs) + 1), self.examples.classes
        return {
            "example": numbers,
            "held_out": numbers > len(self.examples),
            "target": self._names(targets) if classes else targets,
            "answer": self.predict(inputs),
        } | by_name("input", parts[0].columns, inputs)

    def _names(self, numbers: Array) -> Array:
        names: Array = np.array([*self.examples.classes, "undecided"], object)[numbers]
        return names

    def _rows(self, inputs: ArrayLike) -> Floats:
        count = len(self._parts[0].columns)
        try:
            rows = np.atleast_2d(np.asarray(inputs, float))
        except ValueError:
            rows = np.zeros((0, 0))
        if rows.ndim != 2 or rows.shape[1] != count or not np.isfinite(rows).all():
            raise InputError(f"give rows of {count} finite numbers, one for each of the run's columns.")
        return rows


def by_name(kind: str, names: Sequence[str], values: Floats) -> dict[str, Array]:
    """Columns such as "weight: x1". Any that share a name are told apart by their places."""
    distinct = len(set(names)) == len(names)
    return {f"{kind}: {name}" if distinct else f"{kind} {n + 1}: {name}": values[:, n] for n, name in enumerate(names)}
