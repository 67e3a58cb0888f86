"""A record's arrays as tables for people: dicts of equal-length columns."""

import numpy as np

from mark1.arrays import Array
from mark1.lab.events import answer_name
from mark1.machine.clock import seconds
from mark1.machine.response import INVALID, UNDECIDED
from mark1.results.record import Record
from mark1.scenario.experiment import Experiment


def trials(record: Record[Experiment]) -> dict[str, Array]:
    """Classes and answers are given by name."""
    columns, classes = record.group("trials"), list(record.summary["classes"])
    # Negative numbers pick from the end: MIXED, then INVALID, then UNDECIDED or NO_CLASS.
    shown = np.array([*classes, "", "", ""], object)
    answered = np.array([*classes, "", answer_name(INVALID, classes), answer_name(UNDECIDED, classes)], object)
    return columns | {
        "class": shown[columns["class"]],
        "told": shown[columns["told"]],
        "answer": answered[columns["answer"]],
    }


def faults(record: Record[Experiment]) -> dict[str, Array]:
    """`repaired_s` is NaN for a fault that was never repaired."""
    history = record.details["faults"]
    return {
        "kind": np.array([fault["kind"] for fault in history], object),
        "time_s": np.array([seconds(fault["struck"]) for fault in history]),
        "repaired_s": np.array([seconds(fault["repair"][1]) if fault["repair"] else np.nan for fault in history]),
        "parts": np.array([" ".join(map(str, fault["parts"])) for fault in history], object),
        "light_lost": np.array([fault["share"] for fault in history]),
    }
