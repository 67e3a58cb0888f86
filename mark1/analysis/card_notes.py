"""Sentences on cards that could make a run's numbers mislead."""

import numpy as np

from mark1.arrays import Array, Ints
from mark1.cards.library import NOTHING_HELD_OUT
from mark1.simulation.setup import PerceptronSetup


def card_notes(setup: PerceptronSetup) -> list[str]:
    """Cards that are cut off, blank, or the same as those of another class."""
    from_files = setup.library.from_files
    notes = [note for task in setup.trial_tasks.values() for note in task.deck.notes]
    if (
        NOTHING_HELD_OUT in notes
        and not np.isin(setup.test_decks[""].digests, setup.figures_taught(len(setup.tasks))).any()
    ):
        notes = [note for note in notes if note != NOTHING_HELD_OUT]  # training shows another deck's pictures
    for deck in dict.fromkeys(task.deck for task in setup.trial_tasks.values() if task.kind != "show"):
        lit = np.packbits(setup.lit(deck.typical()), axis=1)
        if (blank := ~lit.any(axis=1)).any():
            in_time = setup.lit(np.full(1, 255, np.uint8)).any()
            cause = "they are empty, faint or off the retina" if in_time else "the exposure is too short for the lag"
            notes.append(f"Blank cards in {_names(setup, deck.classes[blank])}: no S-unit comes on, because {cause}.")
        if len(alike := lookalikes(lit[~blank], deck.classes[~blank])):
            note = (
                f"Some cards of {_names(setup, alike)} look the same on the retina, so no machine can tell them apart."
            )
            if from_files.has_read_pictures:
                note += " If they differ only in place or size on the page, write fit: page."
            notes.append(note)
    return list(dict.fromkeys(notes + from_files.notes))


def lookalikes(lit: Array, classes: Ints) -> Ints:
    """The classes that share a pattern of lit cells with another."""
    first: dict[bytes, int] = {}
    alike: set[int] = set()
    for pattern, number in zip(map(bytes, lit), classes.tolist(), strict=True):
        if first.setdefault(pattern, number) != number:
            alike |= {first[pattern], number}
    return np.array(sorted(alike), int)


def _names(setup: PerceptronSetup, classes: Ints) -> str:
    return f"{'classes' if len(set(classes)) > 1 else 'class'} {setup.class_names(classes)}"
