"""What a sweep's figures are drawn from, and the words and units of its measures."""

import math
import re
import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from mark1.arrays import Floats
from mark1.errors import InputError
from mark1.figures.labels import Label, value_text
from mark1.results.measures import each_memory, each_test, measure_of, the_last_test, waits
from mark1.wording import SECONDS, capitalised, joined, percent

Row = Mapping[str, Any]
NAMED = ("scenario", "rule", "law")  # keys whose values are names, which speak for themselves
MOST_LINES, MOST_PANELS = 14, 48


class TooManyPanels(InputError):
    """A sweep with more combinations than one figure can show. None is ever left out."""


def check_panels(count: int) -> None:
    if count > MOST_PANELS:
        raise TooManyPanels(
            f"this figure would need {count:,} panels, past the limit of {MOST_PANELS}. "
            "Give fewer measures or values, or draw the tables in the sweep's folder with a tool of your own."
        )


@dataclass(frozen=True)
class Scale:
    """How a measure is shown: its label, and the factor that takes its values to the label's unit."""

    label: Label
    factor: float = 1.0

    @property
    def is_share(self) -> bool:
        return self.label.unit == "%"


@dataclass(frozen=True)
class Band:
    """One combination's mean accuracy over time, and the 95% interval of that mean."""

    cells: Row
    seeds: int
    times: Floats
    mean: Floats
    low: Floats
    high: Floats


@dataclass(frozen=True)
class SweepData:
    title: str
    keys: Mapping[str, Label]
    runs: Sequence[Row]  # the rows of sweep.csv
    means: Sequence[Row]  # and of means.csv
    good_enough: float | None  # the accuracy, if all runs have the same one
    deck: str  # that accuracy over time is measured on, unless it is the main one
    in_last_test: str = ""  # words that say which test plain `accuracy` is of, if there are several

    @property
    def on_deck(self) -> str:
        return f" on deck “{self.deck}”" if self.deck else ""

    def values(self, key: str) -> list[Any]:
        return list(dict.fromkeys(row[key] for row in self.means))

    def means_of(self, measure: str) -> list[Row]:
        return [row for row in self.means if row["measure"] == measure]

    def split(self, keys: Sequence[str]) -> dict[str, "SweepData"]:
        """The rows of each combination of some keys, which is named in words."""
        parts: dict[str, tuple[list[Row], list[Row]]] = {}
        for side, rows in enumerate((self.runs, self.means)):
            for row in rows:
                parts.setdefault(self.caption(row, keys), ([], []))[side].append(row)
        return {name: replace(self, runs=runs, means=means) for name, (runs, means) in parts.items()}

    def lines_and_panels(self, keys: Sequence[str]) -> tuple[list[str], list[str]]:
        """Those of some keys whose combinations are few enough to tell apart as lines, and the others."""
        as_lines: list[str] = []
        for key in keys:
            if math.prod(len(self.values(each)) for each in (*as_lines, key)) <= MOST_LINES:
                as_lines.append(key)
        return as_lines, [key for key in keys if key not in as_lines]

    def caption(self, row: Row, keys: Sequence[str]) -> str:
        """The name of a line or a panel. Of more than two keys it has only the values, and `order` names the keys."""
        return self.describe(row, keys) if len(keys) <= 2 else " · ".join(value_text(row[key]) for key in keys)

    def order(self, lines: Sequence[str], panels: Sequence[str]) -> list[str]:
        """Sentences that say how to read such names."""
        long = {what: keys for what, keys in (("line", lines), ("panel", panels)) if len(keys) > 2}
        return [f"Each {what}: {' · '.join(map(self.axis_label, keys))}." for what, keys in long.items()]

    def describe(self, row: Row, keys: Sequence[str]) -> str:
        """A row's values of some keys, in words."""
        return ", ".join(str(row[key]) if key in NAMED else self.keys[key].of(row[key]) for key in keys)

    def about(self, measures: Sequence[str]) -> str:
        """What a figure of some measures shows, for its caption."""
        what = capitalised(joined([self.scale(measure).label.words for measure in measures]))
        return f"{what}, by {joined([label.words for label in self.keys.values()])}" if self.keys else what

    def axis_label(self, key: str) -> str:
        """Values such as `0.5 per hour` carry the end of their unit, and words need none."""
        label, values = self.keys[key], self.values(key)
        if any(isinstance(value, str) and re.search(r"\d.*(/|per )", value) for value in values):
            return str(Label(label.words, label.unit.removesuffix(" a second")))
        return str(label) if any(re.search(r"\d", str(value)) for value in values) else label.words

    def scale(self, measure: str) -> Scale:
        """A column is named `measure`, `measure: test` or `measure = word`."""
        name, _, subject = measure.partition(": ")
        if " = " in name:
            return Scale(Label(f"runs with {measure.replace('_', ' ')}", "%"), 100)
        known = measure_of(measure)
        words = known.label.format(percent(self.good_enough) if self.good_enough else "good enough")
        if subject:
            words += f" in “{subject}”"
        elif known.of in (waits, each_memory):
            words += self.on_deck
        elif known.of in (each_test, the_last_test):
            words += self.in_last_test
        if known.unit == "share" or all(isinstance(run.get(measure, 0), bool) for run in self.runs):
            return Scale(Label(words, "%"), 100)
        if known.unit == "seconds":
            unit = time_unit(statistics.median(map(centre, self.means_of(measure))))
            return Scale(Label(words, unit), 1 / SECONDS[unit])
        return Scale(Label(words))


def time_unit(seconds: float) -> str:
    """The largest unit of which there are at least two."""
    return next((unit for unit, size in SECONDS.items() if seconds >= 2 * size), "s")


def is_median(row: Row) -> bool:
    """Whether a row of means.csv is of times that a run can outlast."""
    return "outlasted" in row


def is_beyond_wait(row: Row) -> bool:
    """Whether too many runs outlasted their wait for the median to be known."""
    return is_median(row) and row["median"] is None


def centre(row: Row) -> float:
    """The mean, or the least that the median can be."""
    return float(row["median_at_least"] if is_median(row) else row["mean"])
