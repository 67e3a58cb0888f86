"""The record of a finished run."""

from typing import Any

import numpy as np

from mark1.analysis.notes import run_notes
from mark1.analysis.verdict import verdicts
from mark1.arrays import Floats
from mark1.machine.clock import seconds
from mark1.results.record import Record, grouped
from mark1.scenario.experiment import Experiment
from mark1.simulation.lab import Lab


def record_of(lab: Lab, name: str) -> Record[Experiment]:
    setup, workshop = lab.setup, lab.workshop
    arrays = lab.probe.arrays()
    arrays |= grouped("wiring", setup.parts.arrays()) | grouped("cards", setup.library.file_cache.arrays)
    arrays["confusion"] = np.array(lab.logbook.confusion, np.int64).reshape(-1, 4)
    details: dict[str, Any] = {}
    for which, snapshot in (("first", setup.start), ("last", lab.snapshot())):
        details[which], state = snapshot.pack()
        arrays |= grouped(which, state)
    details["faults"] = [vars(damage) | {"repair": workshop.repairs.get(damage.number)} for damage in workshop.history]

    at_stops = _stops_share(arrays["weights"][-1], lab.bench.machine.settings.potentiometers.stops)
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
        "notes": run_notes(setup, lab.entries, at_stops, failed),
    }
    arrays |= grouped("trials", lab.logbook.columns())  # last, when the notes have freed what they used
    return Record(name, setup.scenario, summary, arrays, details)


def _stops_share(weights: Floats, stops: tuple[float, float]) -> float:
    """The share of shafts that sit at a stop. A stop at 0, where they start, is a floor and not counted."""
    return float(np.isin(weights, [stop for stop in stops if stop]).mean())
