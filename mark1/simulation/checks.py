"""Refusing settings that cannot be used, or that cannot mean what they say. Each kind of step checks itself."""

from collections.abc import Iterable
from itertools import chain, tee

from mark1.errors import InputError, Key, blaming, check_known, quoted
from mark1.scenario.faults import Fault
from mark1.scenario.machine import Machine, Response
from mark1.scenario.vary import check_placements
from mark1.simulation.apparatus import Apparatus
from mark1.wording import counted

SHAFTS = ("machine", "potentiometers")


def check_meaning(apparatus: Apparatus, later: Iterable[Machine]) -> None:
    """Refuse settings that would be ignored, clipped or stretched. `later` are those under which the steps are done."""
    scenario, shafts = apparatus.scenario, apparatus.scenario.machine.potentiometers
    check_placements(scenario)
    if not scenario.machine.from_:
        with blaming((*SHAFTS, "start_spread" if shafts.start_spread else "start")):
            reach = shafts.start_spread
            check_between_stops(min(shafts.start) - reach, max(shafts.start) + reach, scenario.machine)
        if len(apparatus.classes) < 2:
            message = f"has only the one class {quoted(apparatus.classes[0])}, which any machine gets right."
            raise InputError(f"{message} Give two or more.", ("cards",))
    check_machine(scenario.machine, later)
    for place, fault in enumerate(scenario.faults):
        check_effect(fault, apparatus, ("faults", place))
    if scenario.probe.deck:
        check_known("deck", scenario.probe.deck, scenario.decks, ("probe", "deck"))


def check_machine(machine: Machine, ever: Iterable[Machine], step: Key = ()) -> None:
    """Check the settings at the start, or those that a `set` step leaves, among those that the run will `ever` have."""
    shafts, needs = machine.potentiometers, {"decay_spread": "decay_time", "retention_spread": "retention"}
    for (spread, needed), others in zip(needs.items(), tee(chain([machine], ever)), strict=True):
        if getattr(shafts, spread) and not any(getattr(each.potentiometers, needed) for each in others):
            message = f"{spread} has no effect without {needed}. Give that too, or remove it."
            raise InputError(message, step or (*SHAFTS, spread))
    response, usual = machine.response, Response.model_construct()
    if response.has_winner and response.dead_zone not in (0, usual.dead_zone):
        message = "a dead zone has no effect where the largest sum wins. Remove it; training.handicap gives a margin."
        raise InputError(message, step or ("machine", "response", "dead_zone"))
    if response.delay != usual.delay and not response.feedback:
        message = "a delay has no effect without feedback. Give that too, or remove it."
        raise InputError(message, step or ("machine", "response", "delay"))


def check_victims(fault: Fault, apparatus: Apparatus, key: Key) -> None:
    total = apparatus.parts_for(fault)
    if fault.part != "lamp" and (fault.count or 0) > total:
        raise InputError(f"{fault.count} is more than the {total} parts that it could strike.", (*key, "count"))
    for unit in fault.units or ():
        if not 0 <= unit < total:
            raise InputError(f"there is no part {unit}. They are numbered from 0 to {total - 1}.", (*key, "units"))


class StrikesNothing(InputError):
    """A fault whose share is less than half of one part."""


def check_effect(fault: Fault, apparatus: Apparatus, key: Key) -> None:
    total = apparatus.parts_for(fault)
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
