"""What came of a sweep, in numbers: a row for each run, the means over seeds, and their differences."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import Any

from mark1.errors import InputError, quoted, suggest
from mark1.results.export import columns
from mark1.studies.estimate import Estimate, Lifetime, MedianDifference
from mark1.studies.sweep.curves import band
from mark1.studies.sweep.figures.data import Band, SweepData, centre
from mark1.studies.sweep.grid import label
from mark1.studies.sweep.one_run import Result
from mark1.studies.sweep.over_seeds import BySeed, by_seed, contrasted, first_only, is_number, is_one_run, summarised
from mark1.studies.sweep.plan import Plan

USUAL_MEASURES = 4
ACCURACIES = ("matched_accuracy", "accuracy", "accuracy_after", "worst_accuracy")  # of which one is shown first
FIRST = ("accuracy", "lasted_s", "mean_accuracy", "retraining_s")  # are shown before other measures
LAST = ("undecided", "waited_s", "accuracy_before")  # and these after them


class Findings:
    """Rows are in the order of the values and then of the seeds, however the runs were shared out."""

    def __init__(self, plan: Plan, finished: Mapping[tuple[str, int], Result], runs: Sequence[Path] = ()) -> None:
        self.plan = plan
        self.runs = list(runs)  # the folder of each row's whole run, if they were kept
        groups = (
            (cells, [finished[mark, seed] for seed in plan.seeds if (mark, seed) in finished])
            for mark, cells in plan.combinations.items()
        )
        self._groups = [(cells, results) for cells, results in groups if results]
        self._results = [result for _, results in self._groups for result in results]

    def __len__(self) -> int:
        return len(self._results)

    @cached_property
    def rows(self) -> list[dict[str, Any]]:
        """For each run: the swept keys, `seed`, and the model's main results."""
        return [self._cells(cells, each) | each.measures for cells, results in self._groups for each in results]

    def _cells(self, cells: Mapping[str, Any], result: Result) -> dict[str, Any]:
        return {**cells, "seed": self.plan.as_typed(result.key[1])}

    @cached_property
    def one_run(self) -> list[bool]:
        """For each combination, whether the seed changed nothing."""
        return [is_one_run(results) for _, results in self._groups]

    @cached_property
    def table(self) -> dict[str, list[Any]]:
        """The rows as columns, ready for `pandas.DataFrame`."""
        return columns(self.rows)

    @cached_property
    def _by_seed(self) -> list[dict[str, BySeed]]:
        """For each combination, each measure's values."""
        measured = (pair for result in self._results for pair in result.measures.items())
        said = list(dict.fromkeys((name, value) for name, value in measured if isinstance(value, str)))
        return [by_seed(results, said) for _, results in self._groups]

    def is_whole(self, combination: int, measure: str) -> bool:
        """Whether every seed of a combination gave a measure."""
        return all(measure in result.measures for result in self._groups[combination][1])

    @cached_property
    def summaries(self) -> list[tuple[dict[str, Any], dict[str, Estimate | Lifetime]]]:
        """For each combination: its values, and each measure over the seeds."""
        groups = zip(self._groups, self._by_seed, self.one_run, strict=True)
        return [(cells, summarised(first_only(own) if one_run else own)) for (cells, _), own, one_run in groups]

    @cached_property
    def contrasts(self) -> list[dict[str, Estimate | MedianDifference]]:
        """For each combination, each measure's difference from the first combination, which itself has none."""
        later = zip(self._by_seed[1:], self.one_run[1:], strict=True)
        compared = (first_only(own) if one_run and self.one_run[0] else own for own, one_run in later)
        return [{}, *(contrasted(own, self._by_seed[0]) for own in compared)]

    @cached_property
    def means(self) -> dict[str, list[Any]]:
        """`summaries` as columns, with a row for each combination and `measure`."""
        return columns(self.data.means)

    @cached_property
    def differences(self) -> dict[str, list[Any]]:
        """`contrasts` in the same form."""
        return columns(self._rows_of(self.contrasts))

    def _rows_of(self, estimates: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
        return [
            cells | {"measure": name} | asdict(each)
            for (cells, _), own in zip(self._groups, estimates, strict=False)
            for name, each in own.items()
        ]

    @cached_property
    def data(self) -> SweepData:
        """What figures and reports are made from."""
        plan, means = self.plan, self._rows_of([own for _, own in self.summaries])
        return SweepData(plan.title, plan.labels, self.rows, means, plan.good_enough, plan.deck, plan.in_last_test)

    @cached_property
    def bands(self) -> list[Band]:
        """Each combination's accuracy over time."""
        curves = ((cells, [each.curve for each in results if each.curve]) for cells, results in self._groups)
        groups = zip(curves, self.one_run, strict=True)
        return [band(cells, own[:1] if one_run else own) for (cells, own), one_run in groups if own]

    @property
    def notes(self) -> list[str]:
        """What the runs' own summaries warned of, run by run."""
        return [
            f"{label(self._cells(cells, result))}: {note}"
            for cells, results in self._groups
            for result in results
            for note in result.notes
        ]

    def warnings(self, most: int) -> list[str]:
        """What could mislead in the sweep as a whole, and then an example of each kind of the runs' notes."""
        found = [f"No run had a value for {quoted(name)}." for name in self.plan.measures if not self._columns(name)]
        found += [
            f"{key} made no difference to any measure." for key in self.plan.keys if self._made_no_difference(key)
        ]
        kinds: dict[str, str] = {}  # notes that differ only in their numbers and names are of one kind
        for note in (notes := self.notes):
            kinds.setdefault(re.sub(r"\(.*?\)|[\d.,]+", "", note.split("seed=", 1)[1]), note)
        examples = list(kinds.values())[:most]
        if len(notes) > len(examples):
            examples.append(f"The runs gave {len(notes):,} notes in all, which are in finished.jsonl.")
        return found + examples

    def _made_no_difference(self, key: str) -> bool:
        """Whether runs that differ only in this key always measured the same."""
        alike: dict[tuple[Any, ...], list[dict[str, Any]]] = {}
        for cells, results in self._groups:
            others = [value for name, value in cells.items() if name != key]
            for result in results:
                alike.setdefault((*others, result.key[1]), []).append(result.measures)
        return len(alike) < len(self) and all(each == own[0] for own in alike.values() for each in own)

    @property
    def beyond_mark1(self) -> bool:
        return any(result.beyond_mark1 for result in self._results)

    def measures(self) -> list[str]:
        """The measures that were asked for, or else the accuracy that the keys changed and a few more that vary."""
        if asked := [column for name in self.plan.measures for column in self._columns(name)]:
            return list(dict.fromkeys(asked))
        shown: dict[tuple[float, ...], str] = {}  # a measure that repeats another adds nothing
        for name in [*self._changed_accuracy(), *sorted(self._summarised, key=_rank)]:
            if not shown or self._varies(name):
                shown.setdefault(self._centres(name), name)
        return list(shown.values())[:USUAL_MEASURES]

    def _changed_accuracy(self) -> list[str]:
        """The last test's accuracy, unless another varies twice as much, as it does when retraining hides a loss."""
        names = [name for kind in ACCURACIES for name in self._summarised if name.partition(": ")[0] == kind]
        ranges = {name: max(centres) - min(centres) for name in names if (centres := self._centres(name))}
        return [name for name, own in ranges.items() if own >= max(ranges.values()) / 2 - 0.01][:1]

    def _centres(self, measure: str) -> tuple[float, ...]:
        return tuple(centre(row) for row in self.data.means_of(measure))

    def _varies(self, measure: str) -> bool:
        """Whether a measure differs between combinations, or between seeds if there is only one combination."""
        own = self._centres(measure) if len(self._groups) > 1 else self.table.get(measure, ())
        values = [value for value in own if is_number(value)]
        return bool(values) and not math.isclose(min(values), max(values), rel_tol=1e-3)

    @cached_property
    def _summarised(self) -> list[str]:
        return list(dict.fromkeys(name for _, own in self.summaries for name in own))

    def _columns(self, measure: str) -> list[str]:
        """The measure itself, or for a column of words, the share of each word."""
        return [name for name in self._summarised if name == measure or name.startswith(f"{measure} = ")]

    def _chosen(self, measures: Sequence[str]) -> list[str]:
        """The columns of some measures, or else the usual ones."""
        for name in measures:
            if not self._columns(name):
                raise InputError(f"the sweep has no measure {quoted(name)}. {suggest(name, self._summarised)}")
        return list(dict.fromkeys(column for name in measures for column in self._columns(name))) or self.measures()


def _rank(measure: str) -> tuple[bool, bool]:
    """A key that sorts the measures in FIRST before the others, and those in LAST after them."""
    name = measure.partition(": ")[0]
    return measure not in FIRST and name != "lasted_s", name in LAST
