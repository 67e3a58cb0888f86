"""What a sweep's figures are drawn from, and the words and units of its measures."""

import re
import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from mark1.arrays import Floats
from mark1.figures.labels import Label
from mark1.wording import SECONDS, percent

Row = Mapping[str, Any]

# Each measure's words. `{}` stands for the accuracy that is good enough.
SHARES = {
    "accuracy": "accuracy",
    "test_accuracy": "accuracy on held-out examples",
    "matched_accuracy": "accuracy under the best relabelling",
    "running_accuracy": "accuracy during training",
    "mean_accuracy": "mean accuracy",
    "worst_accuracy": "worst accuracy",
    "last_accuracy": "last accuracy",
    "accuracy_before": "accuracy before the wait",
    "accuracy_after": "accuracy after the wait",
    "good_share": "share of the time at {} or better",
    "undecided": "answers undecided",
    "active_share": "A-units firing",
    "at_stops": "weights at an end stop",
}
OTHERS = {
    "lasted_s": "time until accuracy falls below {}",
    "waited_s": "length of the wait",
    "retraining_s": "time spent retraining",
    "machine_time_s": "machine time",
    "late_rounds": "rounds that began late",
    "trials": "training trials",
    "rms_error": "RMS error",
    "test_rms_error": "RMS error on held-out examples",
}
OVER_TIME = ("lasted_s", "accuracy_before", "accuracy_after", "mean_accuracy", "worst_accuracy", "good_share")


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

    @property
    def on_deck(self) -> str:
        return f" on deck “{self.deck}”" if self.deck else ""

    def values(self, key: str) -> list[Any]:
        return list(dict.fromkeys(row[key] for row in self.means))

    def means_of(self, measure: str) -> list[Row]:
        return [row for row in self.means if row["measure"] == measure]

    def describe(self, row: Row, keys: Sequence[str]) -> str:
        """A row's values of some keys, in words."""
        return ", ".join(self.keys[key].of(row[key]) for key in keys)

    def axis_label(self, key: str) -> str:
        """Values such as `0.5 per hour` carry the end of their unit, and words need none."""
        label, values = self.keys[key], self.values(key)
        if any(isinstance(value, str) and re.search(r"\d.*(/|per )", value) for value in values):
            return str(Label(label.words, label.unit.removesuffix(" a second")))
        return str(label) if any(re.search(r"\d", str(value)) for value in values) else label.words

    def scale(self, measure: str) -> Scale:
        """A column is named `measure`, `measure: test` or `measure = word`."""
        name, _, test = measure.partition(": ")
        if " = " in name:
            return Scale(Label(f"runs with {measure.replace('_', ' ')}", "%"), 100)
        words = (SHARES | OTHERS).get(name, "").format(percent(self.good_enough) if self.good_enough else "good enough")
        words = words or name.removesuffix("_s").replace("_", " ")
        words += f" in “{test}”" if test else self.on_deck if name in OVER_TIME else ""
        if (
            name in SHARES
            or name.endswith("_matched_accuracy")
            or all(isinstance(run.get(measure, 0), bool) for run in self.runs)
        ):
            return Scale(Label(words, "%"), 100)
        if name.endswith("_s"):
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
