"""The record of a finished simulation."""

from collections.abc import Callable
from typing import Any

import numpy as np

from mark1.analysis import retention
from mark1.analysis.notes import run_notes
from mark1.analysis.taught import with_test_cards
from mark1.analysis.verdict import verdicts
from mark1.arrays import Floats
from mark1.machine.clock import seconds
from mark1.results.record import Record, grouped
from mark1.scenario.experiment import Experiment
from mark1.simulation.faults import FaultInjector
from mark1.simulation.simulation import Simulation


def record_of(simulation: Simulation, name: str, stop: Callable[[], bool] | None = None) -> Record[Experiment]:
    """Once `stop` says so, the measures of how long the machine lasted are left out, as they can take long."""
    assert simulation.probe
    setup, faults, entries = simulation.setup, simulation.faults, simulation.entries
    arrays = simulation.probe.arrays()
    arrays |= grouped("wiring", setup.parts.arrays()) | grouped("cards", setup.library.file_cache.arrays)
    arrays["confusion"] = np.array(simulation.logbook.confusion, np.int64).reshape(-1, 4)
    details: dict[str, Any] = {}
    for which, snapshot in (("first", setup.start), ("last", simulation.snapshot())):
        details[which], state = snapshot.pack()
        arrays |= grouped(which, state)
    details["faults"] = _fault_log(faults)

    arrays |= grouped("trials", trials := simulation.logbook.columns())
    steps = [dict(entry) for entry in with_test_cards(setup, entries, trials)]
    failed = verdicts(setup, entries, arrays["times"], arrays["weights"])
    words = {number: verdict.word for number, verdict in failed.items() if verdict.word}
    for number, word in words.items():
        steps[number]["verdict"] = word
    if remembered := retention.measure(simulation, arrays, details["faults"], stop):
        arrays |= grouped("retention", remembered.curve)
        for number, measures in remembered.waits.items():
            steps[number] |= measures

    sets, machine = setup.parts.sets, setup.scenario.machine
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
        "machine_time_s": seconds(simulation.now),
        "steps": steps,
        "verdict": next(reversed(words.values()), None),
        "faults": len(faults.history),
        "repairs": len(faults.repairs),
        "at_stops": _stops_share(arrays["weights"][-1], simulation.machine.settings.potentiometers.stops),
        **(remembered.summary if remembered else {}),
        "interrupted": simulation.abandoned,
    }
    record = Record(name, setup.scenario, summary, arrays, details)
    summary["notes"] = run_notes(setup, record, failed)
    return record


def _fault_log(faults: FaultInjector) -> list[dict[str, Any]]:
    """A jolt to every shaft does not list them."""
    return [
        vars(damage)
        | {"parts": "all" if isinstance(damage.parts, range) else damage.parts}
        | {"repair": faults.repairs.get(damage.number)}
        for damage in faults.history
    ]


def _stops_share(weights: Floats, stops: tuple[float, float]) -> float:
    """The share of shafts that sit at a stop. A stop at 0, where they start, is a floor and not counted."""
    return float(((weights != 0) & ((weights == stops[0]) | (weights == stops[1]))).mean())
