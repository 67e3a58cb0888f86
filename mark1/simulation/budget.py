"""Refuse, before anything is allocated, a run that would not fit the stated limits."""

from collections.abc import Mapping, Sequence

from mark1.errors import InputError
from mark1.machine.clock import seconds
from mark1.machine.ledger import CAUSES
from mark1.scenario import limits
from mark1.scenario.experiment import Experiment
from mark1.scenario.plan import Task
from mark1.simulation.batch import BLOCK
from mark1.simulation.trial_plan import TrialPlan

SAMPLE_BYTES = 2 * 8 + 12 * 3  # for each potentiometer: its weight and three causes, each as kept and as stacked
SHAFT_BYTES = 8 * (20 + len(CAUSES))


def potentiometers(scenario: Experiment, r_units: int) -> int:
    machine = scenario.machine
    return (machine.units + 1) * r_units if machine.response.source_sets == "shared" else machine.units + r_units


def samples_a_step(scenario: Experiment, steps: int, r_units: int) -> int:
    share = scenario.probe.megabytes * 1e6 / steps
    return max(2, min(scenario.probe.samples, int(share / (SAMPLE_BYTES * potentiometers(scenario, r_units)))))


def check_memory(scenario: Experiment, steps: int, r_units: int) -> None:
    machine, shafts = scenario.machine, potentiometers(scenario, r_units)
    wires = machine.association.excitatory + machine.association.inhibitory
    samples = 1 + steps * (samples_a_step(scenario, steps, r_units) - 1)
    needs = {
        ("machine", "association", "units"): machine.units * (32 * wires + 16 * r_units + 2 * BLOCK)
        + shafts * SHAFT_BYTES,
        ("steps",) if samples <= steps + 1 else ("probe",): samples * shafts * SAMPLE_BYTES,
    }
    if (total := sum(needs.values())) > limits.MEMORY_BYTES:
        raise InputError(
            f"{machine.units:,} A-units, with {samples:,} samples of their weights, need {total / 1e9:,.1f} GB, "
            "which is past the memory limit of 2 GB. Use fewer units, wires, steps or samples.",
            max(needs, key=lambda key: needs[key]),
        )


def check_length(scenario: Experiment, tasks: Sequence[Task], plans: Mapping[int, TrialPlan], r_units: int) -> None:
    if (trials := sum(job.most for job in plans.values())) > limits.TRIALS:
        raise InputError(f"{trials:,} trials are past the limit of {limits.TRIALS:,}.", ("steps",))
    longest = sum(seconds(job.longest) for job in plans.values()) + sum(task.step.wait or 0 for task in tasks)
    if longest > limits.MACHINE_TIME:
        raise InputError(f"could take {longest / limits.YEAR:,.0f} years, which is past the limit of 200.", ("steps",))
    shafts, occurrences, parts = potentiometers(scenario, r_units), 0.0, 0.0
    for place, fault in enumerate(scenario.faults):
        times = max(0, longest - (fault.at or 0)) / fault.about_every if fault.about_every else 1
        each = len(fault.units or ()) or fault.count or (fault.share or (fault.kind == "jolt")) * shafts
        occurrences, parts = occurrences + times, parts + times * min(each, shafts) * (fault.kind != "dim-lamp")
        if occurrences > limits.FAULTS or 100 * parts > limits.MEMORY_BYTES:
            raise InputError(
                f"about {occurrences:,.0f} faults could strike in this run, past the limit of {limits.FAULTS:,} faults "
                "or 20 million parts. Make them rarer, or the run shorter.",
                ("faults", place, "about_every"),
            )
