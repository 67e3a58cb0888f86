"""The settings that really reach a scenario's steps. A swept key that changes none of them is refused."""

import zlib
from functools import cache
from typing import Any

import numpy as np

from mark1.analysis.curve import measured_deck
from mark1.cards.deck import Deck
from mark1.results.setup import Setup
from mark1.scenario.machine import Machine
from mark1.scenario.steps import Training
from mark1.simulation.setup import PerceptronSetup
from mark1.simulation.tasks.task import Task
from mark1.simulation.tasks.trials import TrialsTask

CELLS = 400_000  # of each deck's light that are compared: enough to show the least noise that can be set
OVERRIDABLE = ("machine", "operator", "training", "cards", "decks", "steps")  # by each step's own settings


def effective_settings(setup: Setup) -> list[Any]:
    """Two scenarios that give equal lists give the same run."""
    scenario, arrays = setup.scenario, setup.arrays_read()
    settings = scenario.resolved()
    if not isinstance(setup, PerceptronSetup):
        return [value for key, value in settings.items() if key != "compare"]  # `compare` only adds figures
    light = cache(_light)
    found = [value for key, value in settings.items() if key not in OVERRIDABLE]
    found += [setup.parts.codes, *(zlib.crc32(np.ascontiguousarray(array).data) for array in arrays)]
    measured = measured_deck(setup)
    over_time = setup.scenario.faults or any(task.kind in ("wait", "fault") for task in setup.tasks)
    for task in setup.tasks:
        if task.kind != "set":
            found += [_machine(task.conditions.machine), task.conditions.auto_gain, _step(task)]
            if over_time and measured in setup.test_decks:  # the cards that accuracy over time is measured on
                found.append(light(setup.library.named(measured or "", True, task.conditions.vary)))
        if isinstance(task, TrialsTask):
            found += [light(task.deck), _operator(task)]
    return found


def _machine(machine: Machine) -> dict[str, Any]:
    settings = machine.written(defaults=True)
    del settings["preset"]  # which only supplies defaults
    association = machine.association
    if association.wiring != "random":
        settings["association"] |= dict.fromkeys(("units", "excitatory", "inhibitory", "window"))
    if isinstance(association.wiring, tuple) and all(unit.threshold is not None for unit in association.wiring):
        settings["association"]["threshold"] = None
    return settings


def _step(task: Task) -> Any:
    """A step's own settings, apart from those that reach the run through its deck or its training."""
    return task.step.model_dump(exclude={task.kind: {"vary", *Training.model_fields}}, exclude_unset=True)


def _operator(task: TrialsTask) -> list[Any]:
    watches_lamps = task.reinforces and task.procedure.pulse is None
    pace = task.conditions.operator.model_dump(exclude=set() if watches_lamps else {"glance", "give_up"})
    return [pace, task.procedure.training.model_dump() if task.reinforces else None]


def _light(deck: Deck) -> tuple[bytes, bytes]:
    """The classes, and showings of cards from all through the deck."""
    cards = np.linspace(0, len(deck), CELLS // deck.camera.retina.cells, endpoint=False).astype(np.intp)
    return deck.classes.tobytes(), deck.light(cards, 0, 0).tobytes()
