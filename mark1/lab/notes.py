"""Sentences on whatever could make a run's numbers mislead."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from mark1.arrays import Array, Ints
from mark1.errors import quoted
from mark1.lab.preview import untrained
from mark1.lab.setup import Setup
from mark1.lab.verdict import Verdict
from mark1.wording import first_few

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
        if all(job.only_mistakes for job in setup.jobs.values() if job.reinforces):
            remedy = "The ledger shows what took them there: creep, faults, or mistakes that go on being corrected."
        notes.append(f"{at_stops:.0%} of the weights sit at an end stop, where driving them does nothing. {remedy}")
    for number, entry in enumerate(entries):
        reason = f" {failed[number].reason}" if number in failed else ""
        if entry["kind"] == "train" and setup.jobs[number].goal and entry["ended_by"] not in ("perfect", "streak"):
            notes.append(f"Step {number + 1} ended before it reached its goal.{reason}")
        elif reason:
            notes.append(f"Step {number + 1} did not learn all of its cards.{reason}")
    if any(entry.get("undecided") == 1 for entry in shown):
        notes.append("Every answer in a test was undecided: the weights were untrained, or within the dead zone.")
    return list(dict.fromkeys(notes))


def card_notes(setup: Setup) -> list[str]:
    """Cards that are cut off, blank, or the same as those of another class."""
    machine, gain = untrained(setup)
    supply = setup.library.supply
    notes = [note for job in setup.jobs.values() for note in job.deck.notes]
    for deck in dict.fromkeys(job.deck for number, job in setup.jobs.items() if setup.tasks[number].kind != "show"):
        lit = np.packbits(machine.photocells.lit(deck.typical(), gain), axis=1)
        if (blank := ~lit.any(axis=1)).any():
            in_time = gain >= setup.scenario.machine.retina.threshold
            cause = "they are empty, faint or off the retina" if in_time else "the exposure is too short for the lag"
            notes.append(f"Blank cards in {_names(setup, deck.classes[blank])}: no S-unit comes on, because {cause}.")
        if len(alike := _lookalikes(lit[~blank], deck.classes[~blank])):
            notes.append(
                f"Some cards of {_names(setup, alike)} look the same on the retina, so no machine can tell them apart."
                + " If they differ only in place or size on the page, write fit: page." * bool(supply.files)
            )
    if supply.loose:
        notes.append(f"Not used, being in no class's subfolder: {first_few([quoted(name) for name in supply.loose])}.")
    if supply.blank:
        notes.append(f"No figure was found in {first_few([quoted(name) for name in supply.blank])}.")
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


def _lookalikes(lit: Array, classes: Ints) -> Ints:
    """The classes that share a pattern of lit cells with another."""
    first: dict[bytes, int] = {}
    alike: set[int] = set()
    for pattern, number in zip(map(bytes, lit), classes.tolist(), strict=True):
        if first.setdefault(pattern, number) != number:
            alike |= {first[pattern], number}
    return np.array(sorted(alike), int)


def _names(setup: Setup, classes: Ints) -> str:
    names = [quoted(setup.classes[number]) for number in np.unique(classes)]
    return f"class{'es' * (len(names) > 1)} {first_few(names)}"
