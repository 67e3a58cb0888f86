"""Refuse, before anything is allocated, a run that would not fit the stated limits."""

from mark1.errors import InputError
from mark1.machine.clock import seconds
from mark1.machine.ledger import CAUSES
from mark1.scenario import limits
from mark1.scenario.faults import Fault
from mark1.scenario.perceptron import PerceptronScenario
from mark1.simulation.apparatus import Apparatus
from mark1.simulation.batch import BLOCK

SAMPLE_BYTES = 2 * 8 + 12 * 3  # for each potentiometer: its weight and three causes, each as kept and as stacked
SHAFT_BYTES = 8 * (20 + len(CAUSES))


def potentiometers(scenario: PerceptronScenario, r_units: int) -> int:
    machine = scenario.machine
    return (machine.units + 1) * r_units if machine.response.source_sets == "shared" else machine.units + r_units


def samples_of_step(scenario: PerceptronScenario, steps: int, r_units: int, number: int) -> int:
    """The most samples that a step may keep. Steps that are added by hand get ever smaller shares of the memory."""
    if (planned := scenario.probe.planned_steps) is not None:
        steps = planned if number < planned else 8 * (number + 1)
    share = scenario.probe.megabytes * 1e6 / steps
    return max(2, min(scenario.probe.samples, int(share / (SAMPLE_BYTES * potentiometers(scenario, r_units)))))


def check_memory(scenario: PerceptronScenario, steps: int, r_units: int) -> None:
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
    units = machine.units
    if first := machine.projection:
        needs["machine", "projection", "units"] = first.units * (32 * (first.excitatory + first.inhibitory) + 2 * BLOCK)
        units += first.units
    if (total := sum(needs.values())) > limits.MEMORY_BYTES:
        raise InputError(
            f"{units:,} A-units, with {samples:,} samples of their weights, need {total / 1e9:,.1f} GB, "
            f"which is past the memory limit of {limits.memory()}. Use fewer units, wires, steps or samples.",
            max(needs, key=lambda key: needs[key]),
        )


def parts_struck(fault: Fault, apparatus: Apparatus) -> float:
    """About how many parts the record of one such fault lists."""
    shafts = len(apparatus.parts.sets)
    each = len(fault.units or ()) or fault.count or (fault.share or 0) * shafts
    return 0 if fault.part == "lamp" else min(each, shafts)


def check_length(apparatus: Apparatus, trials: int, longest: int, parts: float) -> None:
    """Check the most trials and ticks that the steps can take, and the parts that their faults can strike."""
    if trials > limits.TRIALS:
        raise InputError(f"{trials:,} trials are past the limit of {limits.TRIALS:,}.", ("steps",))
    if (length := seconds(longest)) > limits.MACHINE_TIME:
        raise InputError(f"could take {length / limits.YEAR:,.0f} years, which is past the limit of 200.", ("steps",))
    occurrences, most_parts = 0.0, limits.MEMORY_BYTES // 100
    if parts > most_parts:
        raise InputError(f"their faults strike {parts:,.0f} parts, past the limit of {most_parts:,}.", ("steps",))
    for place, fault in enumerate(apparatus.scenario.faults):
        times = max(0, length - (fault.at or 0)) / fault.about_every if fault.about_every else 1
        occurrences, parts = occurrences + times, parts + times * parts_struck(fault, apparatus)
        if occurrences > limits.FAULTS or parts > most_parts:
            raise InputError(
                f"about {occurrences:,.0f} faults could strike in this run, past the limit of {limits.FAULTS:,} faults "
                f"or {most_parts:,} parts. Make them rarer, or the run shorter.",
                ("faults", place, "about_every"),
            )
