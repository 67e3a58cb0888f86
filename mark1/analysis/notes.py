"""Sentences on whatever could make a run's numbers mislead."""

from collections.abc import Iterator, Mapping

import numpy as np

from mark1.analysis.accuracy import Scorer, machines
from mark1.analysis.card_notes import card_notes
from mark1.analysis.verdict import Verdict
from mark1.results.record import Record
from mark1.scenario.experiment import Experiment
from mark1.simulation.setup import Setup
from mark1.wording import counted, percent, span

FEW, MANY = 0.002, 0.9  # shares of A-units firing that leave little to learn from
USUAL = 0.05  # a share of A-units firing that would do, in a machine that had enough of them
SATURATED = 0.05  # the share of shafts at a stop that is worth a note
POOR = 0.8  # an accuracy that calls for an explanation
LONG_WAIT_S = 60


def run_notes(setup: Setup, record: Record[Experiment], failed: Mapping[int, Verdict]) -> list[str]:
    """`failed` has the verdicts on some of the steps."""
    entries, at_stops = record.summary["steps"], record.summary["at_stops"]
    notes = card_notes(setup)
    if shares := [entry["active_share"] for entry in entries if "passes" in entry]:
        notes += firing_note(min(shares), setup) + firing_note(max(shares), setup)
    if at_stops >= SATURATED:
        remedy = "Use error correction, shorter pulses or wider end_stops."
        if all(plan.only_mistakes for plan in setup.plans.values() if plan.reinforces):
            remedy = "The ledger shows what took them there: creep, faults, or mistakes that go on being corrected."
        notes.append(f"{at_stops:.0%} of the weights sit at an end stop, where driving them does nothing. {remedy}")
    for number, entry in enumerate(entries):
        reason = f" {failed[number].reason}" if number in failed else ""
        if "ended_by" in entry and setup.plans[number].goal and entry["ended_by"] not in ("perfect", "streak"):
            notes.append(f"Step {number + 1} ended before it reached its goal.{reason}")
        elif reason:
            notes.append(f"Step {number + 1} did not learn all of its cards.{reason}")
    for more in (_undecided, _many_classes, _waits, _timing):
        notes += more(setup, record)
    return list(dict.fromkeys(notes))


def _undecided(setup: Setup, record: Record[Experiment]) -> Iterator[str]:
    """Name the dead zone, where the machine would score much better without it."""
    entries = record.summary["steps"]
    low = {number: entry["accuracy_after"] for number, entry in enumerate(entries) if entry.get("lasted_s") is not None}
    low |= {number: entry["accuracy"] for number, entry in enumerate(entries) if entry.get("undecided", 0) >= 0.1}
    if not low:
        return
    number = min(low, key=low.__getitem__)
    deck = entries[number].get("deck", record.summary.get("measured_on"))
    end = np.searchsorted(record.arrays["samples/step"], [number + 1])
    (machine,) = machines(
        setup, np.array([number + 1]), record.arrays["samples/changes"][end], record.details["faults"]
    )
    weights, response = record.arrays["weights"][end], machine.r_units.settings
    if not weights.any():
        if "undecided" in entries[number]:
            yield f"Every answer in step {number + 1} was undecided, because all the weights were 0."
    elif response.dead_zone and deck in setup.test_decks:
        scorer = Scorer(setup, [deck])
        with_it = scorer.scores(machine, weights, number + 1).item()
        machine.r_units.settings = response.model_copy(update={"dead_zone": 0})
        # Scaling all the weights changes no sign, and lifts the sums of a long decay clear of rounding.
        without = scorer.scores(machine, weights / abs(weights).max(), number + 1).item()
        if without > with_it + 0.1:
            yield (
                f"By the end of step {number + 1} many sums were so small that they fell inside the dead zone, and "
                f"counted as undecided. By the signs of its sums alone, the machine would score {percent(without)}. "
                f"The size of the dead zone ({response.dead_zone:g}) is our assumption: machine.response.dead_zone."
            )


def _many_classes(setup: Setup, record: Record[Experiment]) -> Iterator[str]:
    """Blame a code of lamps that the machine could not learn even on its training cards."""
    entries, r_units = record.summary["steps"], setup.r_units
    trainings = [entry for entry in entries if entry.get("rule") == "error-correction"]
    scores = [entry["accuracy"] for entry in entries if "accuracy" in entry]
    coded = len(setup.classes) > 4 and setup.scenario.machine.response.decision == "sign"
    drifts = setup.scenario.custom.law or any(task.conditions.machine.potentiometers.drifts for task in setup.tasks)
    misled = any(plan.lies for plan in setup.plans.values())
    if drifts or misled or record.summary["faults"]:  # then the code may not be to blame
        return
    if coded and trainings and scores and max(*scores, trainings[-1]["running_accuracy"]) < POOR:
        yield (
            f"With {len(setup.classes)} classes a low score is usual: an answer counts only if all {r_units} lamps are "
            "right, and each R-unit decides alone. For one R-unit a class, with the largest sum winning, write "
            "machine: {preset: modern}. The real Mark I could not be wired that way."
        )


def _waits(setup: Setup, record: Record[Experiment]) -> Iterator[str]:
    """Waits that outlast a retention curve, and a run in none of whose waits anything can happen."""
    drifting = []
    for number, entry in enumerate(record.summary["steps"]):
        length = entry["end_s"] - entry["start_s"]
        if entry["kind"] == "wait" and length >= LONG_WAIT_S:
            shafts = setup.settings_at(number).potentiometers
            drifting.append(shafts.drifts)
            if shafts.retention and length > (last := shafts.retention[-1][0]):
                beyond = "continued as a power law" if sum(time > 0 for time, _ in shafts.retention) > 1 else "level"
                yield f"The retention curve ends at {span(last)}. Beyond that it is {beyond}, which nobody measured."
    has_faults = record.summary["faults"] or setup.scenario.faults
    if drifting and not (any(drifting) or setup.scenario.custom.law or has_faults):
        yield (
            "Nothing changes in a wait, because a sound shaft at rest stays put. For drift, set decay_time, "
            "creep_spread or retention under machine.potentiometers."
        )


def _timing(setup: Setup, record: Record[Experiment]) -> Iterator[str]:
    """Rounds that ran over, and faults whose time never came."""
    if late := [entry["late_s"] for entry in record.summary["steps"] if "late_s" in entry]:
        yield f"{counted(len(late), 'round')} of a repeat ran over by up to {span(max(late))}, which delayed the next."
    if not record.summary["interrupted"]:
        for place, (count, _) in enumerate(record.details["last"]["hazards"]):
            if not count:
                ended, kind = span(record.summary["machine_time_s"]), setup.scenario.faults[place].kind
                yield f"Fault {place + 1} ({kind}) never struck: the run was over in {ended}."


def firing_note(share: float, setup: Setup) -> list[str]:
    """A word on a share of firing A-units that leaves little to learn from."""
    units = setup.scenario.machine.units
    if share > MANY:
        return [
            f"Almost all A-units fire ({share:.0%}), so cards look alike to them. Raise machine.association.threshold."
        ]
    if share >= FEW and share * units >= 1:
        return []
    if share >= USUAL:
        return [
            f"There are too few A-units: of {units}, the mean card fires less than one. Give the machine more of them."
        ]
    return [
        f"Almost no A-units fire ({share:.2%}): too few cells are lit for their threshold, or they are dead. "
        "Use larger or brighter cards, or a lower machine.association.threshold."
    ]
