"""Refuse, before anything is allocated, a run that would not fit the stated limits."""

from collections.abc import Mapping, Sequence

from mark1.errors import InputError, Key
from mark1.machine.clock import seconds
from mark1.machine.ledger import CAUSES
from mark1.scenario import limits
from mark1.scenario.experiment import Experiment
from mark1.scenario.faults import Fault
from mark1.scenario.plan import Task
from mark1.simulation.trial_plan import BLOCK, TrialPlan

SAMPLE_BYTES = 2 * 8 + 12 * 3  # for each potentiometer: its weight and three causes, each as kept and as stacked
SHAFT_BYTES = 8 * (20 + len(CAUSES))


def potentiometers(scenario: Experiment, r_units: int) -> int:
    machine = scenario.machine
    return (machine.units + 1) * r_units if machine.response.source_sets == "shared" else machine.units + r_units


def samples_of_step(scenario: Experiment, steps: int, r_units: int, number: int) -> int:
    """The most samples of one step. Those that were not planned share what memory there is ever more thinly."""
    if (planned := scenario.probe.planned_steps) is not None:
        steps = planned if number < planned else 8 * (number + 1)
    share = scenario.probe.megabytes * 1e6 / steps
    return max(2, min(scenario.probe.samples, int(share / (SAMPLE_BYTES * potentiometers(scenario, r_units)))))


def check_memory(scenario: Experiment, steps: int, r_units: int) -> None:
    machine, shafts = scenario.machine, potentiometers(scenario, r_units)
    wires = machine.association.excitatory + machine.association.inhibitory
    samples, number = 1, 0
    while number < steps:  # no step has more samples than the one before it
        planned = steps if scenario.probe.planned_steps is None else scenario.probe.planned_steps
        alike = min(steps, max(planned, 2 * number + 1)) - number
        samples += alike * (samples_of_step(scenario, steps, r_units, number) - 1)
        number += alike
    needs = {
        ("machine", "association", "units"): machine.units * (32 * wires + 16 * r_units + 2 * BLOCK)
        + shafts * SHAFT_BYTES,
        ("steps",) if samples <= steps + 1 else ("probe",): samples * shafts * SAMPLE_BYTES,
    }
    if (total := sum(needs.values())) > limits.MEMORY_BYTES:
        raise InputError(
            f"{machine.units:,} A-units, with {samples:,} samples of their weights, need {total / 1e9:,.1f} GB, "
            f"which is past the memory limit of {limits.memory()}. Use fewer units, wires, steps or samples.",
            max(needs, key=lambda key: needs[key]),
        )


def longest(tasks: Sequence[Task], plans: Mapping[int, TrialPlan]) -> float:
    """The most machine seconds that the steps can take, hand actions apart."""
    ends = [0.0]
    for number, task in enumerate(tasks):
        if number in plans:
            ends.append(ends[-1] + seconds(plans[number].longest))
        else:
            ends.append(max(ends[-1], ends[-1 if task.since is None else task.since] + (task.step.wait or 0)))
    return ends[-1]


def check_length(scenario: Experiment, tasks: Sequence[Task], plans: Mapping[int, TrialPlan], r_units: int) -> None:
    if (trials := sum(plan.most for plan in plans.values())) > limits.TRIALS:
        raise InputError(f"{trials:,} trials are past the limit of {limits.TRIALS:,}.", ("steps",))
    length = longest(tasks, plans)
    if length > limits.MACHINE_TIME:
        raise InputError(f"could take {length / limits.YEAR:,.0f} years, which is past the limit of 200.", ("steps",))
    shafts, occurrences, parts = potentiometers(scenario, r_units), 0.0, 0.0
    counted: list[tuple[Key, Fault, float]] = [(task.key, task.step.fault, 1) for task in tasks if task.step.fault]
    for place, timed in enumerate(scenario.faults):
        often = max(0, length - (timed.at or 0)) / timed.about_every if timed.about_every else 1
        counted.append((("faults", place, "about_every"), timed, often))
    for key, fault, times in counted:
        each = len(fault.units or ()) or fault.count or (fault.share or 0) * shafts  # the parts that its record lists
        occurrences, parts = occurrences + times, parts + times * min(each, shafts) * (fault.kind != "dim-lamp")
        if occurrences > limits.FAULTS or 100 * parts > limits.MEMORY_BYTES:
            raise InputError(
                f"about {occurrences:,.0f} faults could strike in this run, past the limit of {limits.FAULTS:,} faults "
                f"or {limits.MEMORY_BYTES // 100:,} parts. Make them rarer, or the run shorter.",
                key,
            )
