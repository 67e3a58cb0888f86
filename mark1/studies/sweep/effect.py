"""What of a scenario reaches its steps, so that a swept key which cannot change a run is refused."""

import zlib
from functools import cache
from typing import Any

import numpy as np

from mark1.analysis.retention import measured_deck
from mark1.api.perceptron import ReadyPerceptron
from mark1.api.run import Ready
from mark1.cards.deck import Deck
from mark1.scenario.machine import Machine
from mark1.scenario.plan import Task
from mark1.scenario.steps import Training

CELLS = 400_000  # of each deck's light that are compared: enough to show the least noise that can be set
LAID_OVER = ("machine", "operator", "training", "cards", "decks", "steps")  # by each step's own settings
DRIFT = ("creep", "creep_spread", "decay_time", "decay_spread", "retention", "retention_spread")  # which a law replaces


def effective_settings(ready: Ready) -> list[Any]:
    """Two scenarios that give equal lists give the same run."""
    scenario, arrays = ready.inputs()
    settings = scenario.resolved()
    if not isinstance(ready, ReadyPerceptron):
        return [value for key, value in settings.items() if key != "compare"]  # `compare` only adds figures
    setup, light = ready.setup, cache(_light)
    found = [value for key, value in settings.items() if key not in LAID_OVER]
    found += [setup.parts.codes, *(zlib.crc32(np.ascontiguousarray(array).data) for array in arrays)]
    measured = measured_deck(setup)
    over_time = setup.scenario.faults or any(task.kind in ("wait", "fault") for task in setup.tasks)
    for number, task in enumerate(setup.tasks):
        if task.kind != "set":
            found += [_machine(task.conditions.machine, setup.law is not None), _step(task)]
        if task.kind != "set" and over_time and measured is not None:  # the cards that `lasted_s` and its like are on
            found.append(light(setup.library.named(measured, True, task.conditions.vary)))
        if plan := setup.plans.get(number):
            found += [light(plan.deck), _operator(task, plan.reinforces)]
    return found


def _machine(machine: Machine, own_law: bool) -> dict[str, Any]:
    settings = machine.written(defaults=True)
    del settings["preset"]  # which only supplies defaults
    if own_law:
        settings["potentiometers"] |= dict.fromkeys(DRIFT)
    association = machine.association
    if association.wiring != "random":
        settings["association"] |= dict.fromkeys(("units", "excitatory", "inhibitory", "window"))
    if isinstance(association.wiring, tuple) and all(unit.threshold is not None for unit in association.wiring):
        settings["association"]["threshold"] = None
    return settings


def _step(task: Task) -> Any:
    """A step's own settings, apart from those that reach the run through its deck or its training."""
    return task.step.model_dump(exclude={task.kind: {"vary", *Training.model_fields}}, exclude_unset=True)


def _operator(task: Task, reinforces: bool) -> list[Any]:
    watches_lamps = reinforces and task.training.pulse == "until-right"
    pace = task.conditions.operator.model_dump(exclude=set() if watches_lamps else {"glance", "give_up"})
    return [pace, task.training.model_dump() if reinforces else None]


def _light(deck: Deck) -> tuple[bytes, bytes]:
    """The classes, and showings of cards from all through the deck."""
    cards = np.linspace(0, len(deck), CELLS // deck.camera.retina.cells, endpoint=False).astype(np.intp)
    return deck.classes.tobytes(), deck.light(cards, 0, 0).tobytes()
