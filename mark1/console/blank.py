"""The machine that is taught by hand from the start."""

from collections.abc import Sequence
from dataclasses import replace

from mark1.api.entry import prepare
from mark1.console.panel import Data
from mark1.errors import InputError, quoted
from mark1.results.setup import Setup

LONGEST_NAME = 40
# Each A-unit looks at a small patch, which recognises a wobbly line better than wires from all over the retina do.
BLANK_WIRING = {"window": 4, "excitatory": 7, "inhibitory": 1, "threshold": 1}
# In a longer code, one of the lamps is too often wrong. Each class then gets an R-unit, and the largest sum wins.
MOST_CODED = 4
MOST_DISJOINT = 8  # with more R-units than this, too few A-units would be left for each


def blank_machine(classes: Sequence[str]) -> Setup:
    """A Mark I that knows the names of some classes, and has no cards of its own."""
    names = [name.strip() for name in classes]
    if len(names) < 2 or not all(names):
        raise InputError("Give two or more names, with commas between them.")
    for name in names:
        if names.count(name) > 1:
            raise InputError(f"{quoted(name)} is there twice. Give each class a name of its own.")
        if len(name) > LONGEST_NAME:
            raise InputError(f"{quoted(name)} is too long for a button. Keep to {LONGEST_NAME} letters.")
    machine: Data = {"association": BLANK_WIRING}
    scenario: Data = {"title": "Taught by hand", "machine": machine, "cards": {"classes": {name: [] for name in names}}}
    if len(names) > MOST_CODED:
        sets = "shared" if len(names) > MOST_DISJOINT else "disjoint"
        machine["response"] = {"decision": "largest", "source_sets": sets}
        scenario["training"] = {"handicap": "30%"}
    return replace(prepare(scenario | {"steps": [{"wait": 0}]}), name="by-hand")
