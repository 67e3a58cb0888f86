"""The record of a finished simulation."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from mark1.analysis.curve import AccuracyCurve, Stopped, measured_deck
from mark1.analysis.notes import run_notes
from mark1.analysis.over_time import OverTime
from mark1.analysis.verdict import verdicts
from mark1.arrays import Floats
from mark1.machine.clock import seconds
from mark1.results.record import Record, grouped
from mark1.scenario.perceptron import PerceptronScenario
from mark1.simulation.logbook import Logbook
from mark1.simulation.simulation import Simulation


def record_of(simulation: Simulation, stop: Callable[[], bool] = lambda: False) -> Record[PerceptronScenario]:
    """Build the record. The measures over time can take long, and are left out if `stop` returns true meanwhile."""
    setup, log = simulation.setup, simulation.log
    assert log
    arrays = log.samples.arrays()
    arrays |= grouped("wiring", setup.parts.arrays()) | grouped("cards", setup.library.file_cache.arrays)
    arrays["confusion"] = np.array(log.confusion, np.int64).reshape(-1, 4)
    details: dict[str, Any] = {}
    last = replace(simulation.snapshot(), **vars(simulation.machine.shafts.state_at(simulation.now)))
    for which, snapshot in (("first", setup.start), ("last", last)):
        details[which], state = snapshot.pack()
        arrays |= grouped(which, state)
    details["faults"] = _fault_log(log)
    arrays |= grouped("trials", log.columns())
    summary: dict[str, Any] = {}
    record = Record(setup.name, setup.scenario, summary, arrays, details)

    steps, over_time, deck = list(log.results), {}, measured_deck(setup)
    if deck is not None and not simulation.abandoned:
        with suppress(Stopped):
            measured = OverTime(AccuracyCurve(setup, deck, stop), simulation, record)
            steps, over_time = measured.steps, measured.summary
            arrays |= grouped("retention", measured.arrays)
    failed = verdicts(setup, steps, arrays["times"], arrays["weights"])
    words = {number: verdict.word for number, verdict in failed.items() if verdict.word}
    for number, word in words.items():
        steps[number] = steps[number].plus(verdict=word)

    sets, machine = setup.parts.sets, setup.scenario.machine
    summary |= {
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
        "steps": [step.entry() for step in steps],
        "verdict": next(reversed(words.values()), None),
        "faults": len(log.faults),
        "repairs": len(log.repairs),
        "at_stops": _stops_share(arrays["weights"][-1], simulation.machine.settings.potentiometers.stops),
        **over_time,
        "interrupted": simulation.abandoned,
    }
    summary["notes"] = run_notes(setup, record, failed)
    return record


def _fault_log(log: Logbook) -> list[dict[str, Any]]:
    """The faults as JSON data. A jolt to every shaft has "all" for its parts, since a list would be long."""
    return [
        vars(damage)
        | {"parts": "all" if isinstance(damage.parts, range) else damage.parts}
        | {"repair": log.repairs.get(damage.number)}
        for damage in log.faults
    ]


def _stops_share(weights: Floats, stops: tuple[float, float]) -> float:
    """The share of shafts that sit at a stop. A stop at 0, where they start, is a floor and not counted."""
    return float(((weights != 0) & ((weights == stops[0]) | (weights == stops[1]))).mean())
