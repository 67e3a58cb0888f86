"""The record of a finished run."""

from typing import Any

import numpy as np

from mark1.lab import preview
from mark1.lab.lab import Lab
from mark1.lab.verdict import Verdict, verdicts
from mark1.machine.clock import seconds
from mark1.results.record import Record, grouped
from mark1.scenario.experiment import Experiment

SATURATED = 0.05  # the share of shafts at a stop that is worth a note


def write_up(lab: Lab, name: str) -> Record[Experiment]:
    setup, workshop = lab.setup, lab.workshop
    arrays = lab.probe.arrays() | grouped("trials", lab.logbook.columns())
    arrays |= grouped("wiring", setup.parts.arrays()) | grouped("cards", setup.library.stock.arrays)
    arrays["confusion"] = np.array(lab.logbook.confusion, np.int64).reshape(-1, 4)
    details: dict[str, Any] = {}
    for which, snapshot in (("first", setup.start), ("last", lab.snapshot())):
        details[which], state = snapshot.pack()
        arrays |= grouped(which, state)
    details["faults"] = [vars(damage) | {"repair": workshop.repairs.get(damage.number)} for damage in workshop.history]

    at_stops = preview.stops_share(arrays["weights"][-1], lab.bench.machine.settings.potentiometers.stops)
    sets, machine = setup.parts.sets, setup.scenario.machine
    failed = verdicts(setup, lab.entries, arrays["times"], arrays["weights"])
    words = {number: verdict.word for number, verdict in failed.items() if verdict.word}
    summary = {
        "title": setup.scenario.title,
        "model": "mark1",
        "seed": setup.seed,
        "preset": machine.preset,
        "a_units": machine.units,
        "potentiometers": len(sets),
        "r_units": sets.r_units,
        "beyond_mark1": setup.parts.beyond_mark1(machine),
        "classes": dict(zip(setup.classes, setup.parts.codes, strict=True)),
        "machine_time_s": seconds(lab.bench.now),
        "steps": [entry | {"verdict": words[n]} if n in words else entry for n, entry in enumerate(lab.entries)],
        "verdict": next(reversed(words.values()), None),
        "faults": len(workshop.history),
        "repairs": len(workshop.repairs),
        "at_stops": at_stops,
        "interrupted": len(lab.entries) < len(setup.tasks) or lab.entries[-1].get("ended_by") == "interrupted",
        "notes": _notes(lab, at_stops, failed),
    }
    return Record(name, setup.scenario, summary, arrays, details)


def _notes(lab: Lab, at_stops: float, failed: dict[int, Verdict]) -> list[str]:
    """What could make the numbers mislead."""
    setup = lab.setup
    notes = preview.card_notes(setup)
    shown = [entry for entry in lab.entries if "passes" in entry]
    for extreme in (min, max) if shown else ():
        notes += preview.firing_note(extreme(entry["active_share"] for entry in shown), setup)[:1]
    if at_stops >= SATURATED:
        notes.append(
            f"{at_stops:.0%} of the weights sit at an end stop, where driving them further does nothing. "
            "Use shorter pulses, error correction, or wider end_stops."
        )
    for number, entry in enumerate(lab.entries):
        reason = f" {failed[number].reason}" if number in failed else ""
        if entry["kind"] == "train" and setup.jobs[number].goal and entry["ended_by"] not in ("perfect", "streak"):
            notes.append(f"Step {number + 1} ended before it reached its goal.{reason}")
        elif reason:
            notes.append(f"Step {number + 1} did not learn all of its cards.{reason}")
    if any(entry.get("undecided") == 1 for entry in shown):
        notes.append("Every answer in a test was undecided: the weights were untrained, or within the dead zone.")
    return list(dict.fromkeys(notes))
