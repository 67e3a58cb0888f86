"""Sentences on whatever could make a run's numbers mislead."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from mark1.analysis.accuracy import Scorer
from mark1.analysis.card_notes import card_notes
from mark1.analysis.samples import sampled
from mark1.analysis.verdict import Verdict
from mark1.machine.clock import seconds
from mark1.machine.response import TIE
from mark1.results.record import Record
from mark1.results.steps import StepResult, step_results
from mark1.scenario.faults import TimedFault
from mark1.scenario.machine import MOST_GAIN
from mark1.scenario.perceptron import PerceptronScenario
from mark1.simulation.setup import PerceptronSetup
from mark1.simulation.tasks.trials import TrainTask
from mark1.wording import ASK_WHY, capitalised, counted, percent, span

FEW, MANY = 0.002, 0.9  # shares of A-units firing that leave little to learn from
USUAL = 0.05  # a share of A-units firing that would do, in a machine that had enough of them
SATURATED = 0.05  # the share of shafts at a stop that is worth a note
LONG_WAIT_S = 60
ROUNDING = 1e-10  # of their greatest size: weights that have decayed further may be mere rounding errors


def run_notes(setup: PerceptronSetup, record: Record[PerceptronScenario], failed: Mapping[int, Verdict]) -> list[str]:
    """All the notes on a run. `failed` has the verdicts on its failed trainings, by step number."""
    steps, at_stops = step_results(record.summary), record.summary["at_stops"]
    notes = card_notes(setup)
    if shares := [step.active_share for step in steps if step.passes]:
        notes += firing_note(min(shares), setup) + firing_note(max(shares), setup)
    if at_stops >= SATURATED:
        notes.append(f"{at_stops:.0%} of the weights sit at an end stop, where driving them further does nothing.")
    for number, (task, step) in enumerate(zip(setup.tasks, steps, strict=False)):
        reason = f" {failed[number].reason}" if number in failed else ""
        if isinstance(task, TrainTask) and task.goal and step.ended_by and not step.reached_goal:
            notes.append(f"{capitalised(setup.step_name(number))} ended before it reached its goal.{reason} {ASK_WHY}")
        elif reason:
            notes.append(f"{capitalised(setup.step_name(number))} did not learn all of its cards.{reason} {ASK_WHY}")
    if any(step.gain == MOST_GAIN for step in steps):
        notes.append(f"The gain reached its limit of {MOST_GAIN:,}, so auto did not restore the readings in full.")
    for more in (_undecided, _waits, _timing):
        notes += more(setup, record, steps)
    return list(dict.fromkeys(notes))


def _undecided(setup: PerceptronSetup, record: Record[PerceptronScenario], steps: list[StepResult]) -> Iterator[str]:
    """Explain undecided answers: all the weights were 0, or the sums had the right signs and were only too small."""
    low = {number: step.accuracy_after for number, step in enumerate(steps) if step.lasted_s is not None}
    low |= {number: step.accuracy for number, step in enumerate(steps) if step.undecided >= 0.1}
    if not low:
        return
    number = min(low, key=low.__getitem__)
    deck = steps[number].deck if steps[number].is_test else record.summary.get("measured_on")
    end = np.searchsorted(record.arrays["samples/step"], number + 1)
    sizes = abs(record.arrays["weights"][: end + 1]).max(axis=1)
    if not sizes[-1] and steps[number].is_test:
        yield f"Every answer in {setup.step_name(number)} was undecided, because all the weights were 0."
    if not sizes.any() or deck is None or deck not in setup.test_decks:
        return
    (then,) = sampled(setup, record, np.flatnonzero(sizes > ROUNDING * sizes.max())[-1:])
    if any(step.resets for step in steps[then.step : number + 1]):
        return
    machine = then.conditions.machine
    dead_zone = machine.response.dead_zone_in_use
    # Scaling all the weights changes no sign. Under read noise their size matters, and so they stay as they are.
    size = 1 if machine.potentiometers.read_noise else abs(then.weights).max()
    by_signs = replace(then, weights=then.weights / size)
    if dead_zone:
        by_signs = replace(by_signs, conditions=then.conditions.with_setting("machine.response.dead_zone", 0, ()))
    with_it, without = Scorer(setup, [deck]).scores([then, by_signs])[0]
    if without > with_it + 0.1:
        limit = (
            f"The size of the dead zone ({dead_zone:g}) is our assumption: machine.response.dead_zone."
            if dead_zone
            else f"That limit ({TIE:.2g}) is the simulation's, and says nothing of how long a real memory lasts."
        )
        yield (
            f"By the end of {setup.step_name(number)} many sums were too small to decide anything, and counted as "
            f"undecided. If their size did not matter, it would score {percent(without)}. {limit}"
        )


def _waits(setup: PerceptronSetup, record: Record[PerceptronScenario], steps: list[StepResult]) -> Iterator[str]:
    """Waits that outlast a retention curve, and a run in none of whose waits anything can happen."""
    drifting = []
    for task, step in zip(setup.tasks, steps, strict=False):
        if step.kind == "wait" and step.length_s >= LONG_WAIT_S:
            shafts = task.conditions.machine.potentiometers
            drifting.append(shafts.drifts)
            if shafts.retention and step.length_s > (last := shafts.retention[-1][0]):
                beyond = "continued as a power law" if sum(time > 0 for time, _ in shafts.retention) > 1 else "level"
                yield f"The retention curve ends at {span(last)}. Beyond that it is {beyond}, which nobody measured."
    has_faults = record.summary["faults"] or setup.scenario.faults
    if drifting and not (any(drifting) or setup.scenario.custom.law or has_faults):
        yield (
            "Nothing changes in a wait, because a sound shaft at rest stays put. For drift, set decay_time, "
            "creep_spread or retention under machine.potentiometers."
        )


def _timing(setup: PerceptronSetup, record: Record[PerceptronScenario], steps: list[StepResult]) -> Iterator[str]:
    """Rounds that ran over, and faults whose time never came."""
    if late := [step.late_s for step in steps if step.late_s]:
        yield f"{counted(len(late), 'round')} of a repeat ran over by up to {span(max(late))}, which delayed the next."
    for fault, (count, _) in zip(setup.scenario.faults, record.details["last"]["hazards"], strict=True):
        if not (count or record.summary["interrupted"]):
            yield f"{_named(fault)} never struck: the run was over in {span(record.summary['machine_time_s'])}."


def late_faults(setup: PerceptronSetup) -> Iterator[str]:
    """Before a run: the faults that are due after the steps must have ended."""
    longest = seconds(setup.tasks[-1].totals.ticks)
    for fault in setup.scenario.faults:
        if (fault.at or 0) > longest:
            yield f"{_named(fault)} never comes: the steps take {span(longest)} at most. Make it earlier."


def _named(fault: TimedFault) -> str:
    return f"The {fault.kind}" + (f" at {span(fault.at)}" if fault.at else " under faults")


def firing_note(share: float, setup: PerceptronSetup) -> list[str]:
    """A note, if so few or so many A-units fire that there is little to learn from."""
    units, threshold = setup.scenario.machine.units, setup.scenario.machine.association.threshold
    if share > MANY:
        return [f"Almost all A-units fire ({share:.0%}) at a threshold of {threshold}, so cards look alike to them."]
    if share >= FEW and share * units >= 1:
        return []
    if share >= USUAL:
        return [f"There are too few A-units: of {units}, the mean card fires less than one."]
    return [
        f"Almost no A-units fire ({share:.2%}): too few cells are lit for a threshold of {threshold}, or they are dead."
    ]
