"""Refusing settings that cannot be used, or that cannot mean what they say. Each kind of step checks itself."""

from __future__ import annotations

from itertools import chain
from typing import TYPE_CHECKING

from mark1.errors import InputError, Key, blaming, check_known, quoted
from mark1.scenario.faults import Fault
from mark1.scenario.machine import Machine, Response
from mark1.scenario.vary import check_placements
from mark1.wording import counted

if TYPE_CHECKING:
    from mark1.simulation.setup import PerceptronSetup

SHAFTS = ("machine", "potentiometers")


def check_meaning(setup: PerceptronSetup) -> None:
    """Refuse settings that would be ignored, clipped or stretched. A stored run is spared, and repeats as it ran."""
    scenario, shafts = setup.scenario, setup.scenario.machine.potentiometers
    check_placements(scenario)
    if not scenario.machine.from_:
        with blaming((*SHAFTS, "start_spread" if shafts.start_spread else "start")):
            reach = shafts.start_spread
            check_between_stops(min(shafts.start) - reach, max(shafts.start) + reach, scenario.machine)
        if len(setup.classes) < 2:
            message = f"has only the one class {quoted(setup.classes[0])}, which any machine gets right."
            raise InputError(f"{message} Give two or more.", ("cards",))
    check_machine(scenario.machine, setup)
    for place, fault in enumerate(scenario.faults):
        check_effect(fault, setup, ("faults", place))
    if scenario.probe.deck:
        check_known("deck", scenario.probe.deck, scenario.decks, ("probe", "deck"))
    for number, task in enumerate(setup.tasks):
        task.check(setup, number)


def check_machine(machine: Machine, setup: PerceptronSetup, step: Key = ()) -> None:
    """Check the settings at the start, or those that a `set` step with the key `step` leaves."""
    shafts = machine.potentiometers
    for spread, needed in (("decay_spread", "decay_time"), ("retention_spread", "retention")):
        ever = chain([machine, setup.scenario.machine], (task.conditions.machine for task in setup.tasks))
        if getattr(shafts, spread) and not any(getattr(each.potentiometers, needed) for each in ever):
            message = f"{spread} has no effect without {needed}. Give that too, or remove it."
            raise InputError(message, step or (*SHAFTS, spread))
    response, usual = machine.response, Response.model_construct()
    if response.has_winner and response.dead_zone not in (0, usual.dead_zone):
        message = "a dead zone has no effect where the largest sum wins. Remove it; training.handicap gives a margin."
        raise InputError(message, step or ("machine", "response", "dead_zone"))
    if response.delay != usual.delay and not response.feedback:
        message = "a delay has no effect without feedback. Give that too, or remove it."
        raise InputError(message, step or ("machine", "response", "delay"))


def check_victims(fault: Fault, setup: PerceptronSetup, key: Key) -> None:
    total = setup.parts.count(fault.part, setup.scenario.machine)
    if fault.part != "lamp" and (fault.count or 0) > total:
        raise InputError(f"{fault.count} is more than the {total} parts that it could strike.", (*key, "count"))
    for unit in fault.units or ():
        if not 0 <= unit < total:
            raise InputError(f"there is no part {unit}. They are numbered from 0 to {total - 1}.", (*key, "units"))


class StrikesNothing(InputError):
    """A fault whose share is less than half of one part."""


def check_effect(fault: Fault, setup: PerceptronSetup, key: Key) -> None:
    total = setup.parts.count(fault.part, setup.scenario.machine)
    if fault.share and fault.part != "lamp" and not fault.struck(total):
        message = f"{100 * fault.share:g}% of {counted(total, fault.part)} is none. Give a larger share, or count: 1."
        raise StrikesNothing(message, (*key, "share"))
    if fault.part == "shaft" and fault.lasts:
        raise InputError("a jolt is over at once, and leaves nothing to repair. Remove it.", (*key, "lasts"))


def check_between_stops(lowest: float, highest: float, machine: Machine) -> None:
    low, high = machine.potentiometers.stops
    if lowest < low or highest > high:
        value, stop = (lowest, low) if lowest < low else (highest, high)
        raise InputError(f"puts a weight at {value:g}, beyond the end stop at {stop:g}. Change it or end_stops.")
