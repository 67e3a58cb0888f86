"""Refusing a scenario that cannot be done, or that cannot mean what it says."""

from collections.abc import Mapping, Sequence

from mark1.errors import InputError, Key, check_known
from mark1.machine.clock import seconds
from mark1.machine.parts import Parts
from mark1.scenario.experiment import Experiment
from mark1.scenario.faults import Fault
from mark1.scenario.machine import Machine, Response
from mark1.scenario.plan import Task
from mark1.scenario.steps import Action
from mark1.scenario.vary import check_placements
from mark1.simulation import budget
from mark1.simulation.trial_plan import TrialPlan
from mark1.wording import counted, span


def check_against_parts(scenario: Experiment, tasks: Sequence[Task], parts: Parts, first: int = 0) -> None:
    """Refuse faults, and tasks from number `first` on, that name parts or classes that the machine does not have."""
    for place, fault in enumerate(scenario.faults):
        _check_victims(fault, parts.count(fault.kind, scenario.machine), ("faults", place))
    card_is_up = any(task.kind in ("train", "test", "show") or task.step.by_hand for task in tasks[:first])
    for task in tasks[first:]:
        step = task.step
        if step.fault:
            _check_victims(step.fault, parts.count(step.fault.kind, scenario.machine), task.key)
        if step.weights is not None:
            if len(step.weights) != len(parts.sets):
                raise InputError(f"gives {counted(len(step.weights), 'weight')}. Give {len(parts.sets):,}.", task.key)
            _check_between_stops(min(step.weights), max(step.weights), task.conditions.machine, task.key)
        for place, action in enumerate(step.by_hand or ()):
            check_action(action, scenario, parts, card_is_up, (*task.key, place))
            card_is_up = True
        card_is_up |= task.kind in ("train", "test", "show")


def check_action(action: Action, scenario: Experiment, parts: Parts, card_is_up: bool, key: Key = ()) -> None:
    if action.light is None and not card_is_up:
        raise InputError("no card is up. Show one first.", key)
    if action.light is not None and len(action.light) != scenario.machine.retina.cells:
        raise InputError(
            f"the card has {len(action.light)} cells, not the retina's {scenario.machine.retina.cells}.", key
        )
    for name in (action.class_, action.teach):
        if name is not None:
            check_known("class", name, parts.classes, key)
    if action.press is not None and len(action.press) != parts.sets.r_units:
        message = f"there are {counted(len(action.press), 'direction')} for {counted(parts.sets.r_units, 'R-unit')}."
        raise InputError(f"{message} Give one for each.", key)


def _check_victims(fault: Fault, total: int, key: Key) -> None:
    if fault.kind != "dim-lamp" and (fault.count or 0) > total:
        raise InputError(f"{fault.count} is more than the {total} parts that it could strike.", (*key, "count"))
    for unit in fault.units or ():
        if not 0 <= unit < total:
            raise InputError(f"there is no part {unit}. They are numbered from 0 to {total - 1}.", (*key, "units"))


def _check_between_stops(lowest: float, highest: float, machine: Machine, key: Key) -> None:
    low, high = machine.potentiometers.stops
    if lowest < low or highest > high:
        value, stop = (lowest, low) if lowest < low else (highest, high)
        raise InputError(f"puts a weight at {value:g}, beyond the end stop at {stop:g}. Change it or end_stops.", key)


# The checks below are not made on a stored run, which repeats as it ran.


def check_meaning(scenario: Experiment, tasks: Sequence[Task], plans: Mapping[int, TrialPlan]) -> None:
    """Refuse settings that would be ignored, clipped or stretched."""
    check_placements(scenario)
    shafts = scenario.machine.potentiometers
    if not scenario.machine.from_:
        lowest, highest = min(shafts.start) - shafts.start_spread, max(shafts.start) + shafts.start_spread
        key = ("machine", "potentiometers", "start_spread" if shafts.start_spread else "start")
        _check_between_stops(lowest, highest, scenario.machine, key)
    _check_machine([scenario.machine, *(task.conditions.machine for task in tasks if task.step.set)], scenario)
    for place, fault in enumerate(scenario.faults):
        _check_jolt(fault, ("faults", place))
    if scenario.probe.deck:
        check_known("deck", scenario.probe.deck, scenario.decks, ("probe", "deck"))
    check_steps(scenario, tasks, plans, range(len(tasks)))


def check_steps(scenario: Experiment, tasks: Sequence[Task], plans: Mapping[int, TrialPlan], numbers: range) -> None:
    """The same for some of the tasks."""
    for number in numbers:
        task = tasks[number]
        if scenario.custom.law and task.conditions.machine.potentiometers.drifts:
            key = task.key if task.step.set else ("machine", "potentiometers")
            raise InputError("a law from Python takes the place of creep, decay and retention. Turn those off.", key)
        if task.step.fault:
            _check_jolt(task.step.fault, task.key)
        if task.since is not None:
            _check_round(tasks, plans, number)
        plan = plans.get(number)
        if plan and plan.reinforces and plan.training.handicap and scenario.machine.response.decision == "sign":
            own = task.step.train and "handicap" in task.step.train.model_fields_set
            message = "has no effect where each R-unit decides alone. Remove it, or write decision: largest."
            raise InputError(message, (*task.key, "handicap") if own else ("training", "handicap"))


def check_complete(scenario: Experiment, tasks: Sequence[Task], plans: Mapping[int, TrialPlan]) -> None:
    """Refuse what could come into play only if there were more steps."""
    if scenario.probe.planned_steps is not None or any(task.step.show or task.step.by_hand for task in tasks):
        return  # a recorded demonstration ends wherever it was stopped
    length = budget.longest(tasks, plans)
    for place, fault in enumerate(scenario.faults):
        if (fault.at or 0) > length:
            message = f"{span(fault.at or 0)} never comes: the steps take {span(length)} at most."
            raise InputError(f"{message} Make it earlier, or add a wait.", ("faults", place, "at"))
    if scenario.custom.rule and not any(plan.reinforces and plan.only_mistakes for plan in plans.values()):
        raise InputError("a rule from Python takes the place of error correction, which no step here uses.")


def _check_machine(machines: Sequence[Machine], scenario: Experiment) -> None:
    """`machines` are the settings at the start and after each `set` step."""
    racks, key = [machine.potentiometers for machine in machines], ("machine", "potentiometers")
    for spread, needed in (("decay_spread", "decay_time"), ("retention_spread", "retention")):
        if any(getattr(rack, spread) for rack in racks) and not any(getattr(rack, needed) for rack in racks):
            raise InputError(f"has no effect without {needed}. Give that too, or remove it.", (*key, spread))
    dead_zones = {machine.response.dead_zone for machine in machines} - {0, Response.model_construct().dead_zone}
    if dead_zones and scenario.machine.response.decision == "largest":
        message = "has no effect where the largest sum wins. Remove it; training.handicap gives a margin."
        raise InputError(message, ("machine", "response", "dead_zone"))


def _check_jolt(fault: Fault, key: Key) -> None:
    if fault.kind == "jolt" and fault.lasts:
        raise InputError("a jolt is over at once, and leaves nothing to repair. Remove it.", (*key, "lasts"))


def _check_round(tasks: Sequence[Task], plans: Mapping[int, TrialPlan], number: int) -> None:
    """Refuse a round of a repeat that cannot be over when the next is due. Task `number` is the wait between them."""
    wait = tasks[number]
    assert wait.since is not None and wait.step.wait is not None
    if wait.closes_repeat:
        return
    least = 0.0
    for inside, task in enumerate(tasks[wait.since : number], wait.since):
        if inside in plans and not (task.step.train and task.step.train.if_below is not None):
            least += seconds(plans[inside].shortest)
        elif task.since is None:
            least += task.step.wait or 0
    if least > wait.step.wait + 1e-6:
        message = f"{span(wait.step.wait)} is shorter than one round, which takes at least {span(least)}."
        raise InputError(f"{message} Lengthen it, or shorten the steps.", (*wait.key, "every"))
