"""Sentences on whatever could make a run's numbers mislead."""

from collections.abc import Mapping
from typing import Any

from mark1.analysis.card_notes import card_notes
from mark1.analysis.verdict import Verdict
from mark1.simulation.setup import Setup

FEW, MANY = 0.002, 0.9  # shares of A-units firing that leave little to learn from
USUAL = 0.05  # a share of A-units firing that would do, in a machine that had enough of them
SATURATED = 0.05  # the share of shafts at a stop that is worth a note


def run_notes(setup: Setup, entries: list[dict[str, Any]], at_stops: float, failed: Mapping[int, Verdict]) -> list[str]:
    """`entries` are those of the summary's steps, and `failed` has the verdicts on some of them."""
    notes = card_notes(setup)
    shown = [entry for entry in entries if "passes" in entry]
    if shares := [entry["active_share"] for entry in shown]:
        notes += firing_note(min(shares), setup) + firing_note(max(shares), setup)
    if at_stops >= SATURATED:
        remedy = "Use error correction, shorter pulses or wider end_stops."
        if all(job.only_mistakes for job in setup.plans.values() if job.reinforces):
            remedy = "The ledger shows what took them there: creep, faults, or mistakes that go on being corrected."
        notes.append(f"{at_stops:.0%} of the weights sit at an end stop, where driving them does nothing. {remedy}")
    for number, entry in enumerate(entries):
        reason = f" {failed[number].reason}" if number in failed else ""
        if entry["kind"] == "train" and setup.plans[number].goal and entry["ended_by"] not in ("perfect", "streak"):
            notes.append(f"Step {number + 1} ended before it reached its goal.{reason}")
        elif reason:
            notes.append(f"Step {number + 1} did not learn all of its cards.{reason}")
    if any(entry.get("undecided") == 1 for entry in shown):
        notes.append("Every answer in a test was undecided: the weights were untrained, or within the dead zone.")
    return list(dict.fromkeys(notes))


def firing_note(share: float, setup: Setup) -> list[str]:
    """A word on a share of firing A-units that leaves little to learn from."""
    units = setup.scenario.machine.units
    if share > MANY:
        return [
            f"Almost all A-units fire ({share:.0%}), so cards look alike to them. Raise machine.association.threshold."
        ]
    if share >= FEW and share * units >= 1:
        return []
    if share >= USUAL:
        return [
            f"There are too few A-units: of {units}, the mean card fires less than one. Give the machine more of them."
        ]
    return [
        f"Almost no A-units fire ({share:.2%}): too few cells are lit for their threshold, or they are dead. "
        "Use larger or brighter cards, or a lower machine.association.threshold."
    ]
