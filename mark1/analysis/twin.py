"""The ideal twin: the same wiring, cards and numbers of trials, with perfect parts and no faults."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mark1.analysis.accuracy import Scorer, scored_decks
from mark1.arrays import Array, Floats
from mark1.results.record import Record
from mark1.results.steps import StepResult, step_results
from mark1.scenario.perceptron import PerceptronScenario
from mark1.simulation.setup import PerceptronSetup
from mark1.simulation.simulation import Simulation
from mark1.simulation.state import Place, Snapshot
from mark1.simulation.tasks.trials import TrainTask
from mark1.simulation.tasks.upkeep import FaultTask
from mark1.threads import one_thread


def twin_setup(setup: PerceptronSetup) -> PerceptronSetup:
    no_law = setup.scenario.custom.model_copy(update={"law": ""})
    ideal = {"machine": setup.scenario.machine.with_perfect_parts, "faults": (), "custom": no_law}
    return replace(
        setup,
        scenario=setup.scenario.model_copy(update=ideal),
        tasks=tuple(task.ideal for task in setup.tasks),
        start=Snapshot(setup.start.weights, generation=setup.start.generation),
        law=None,
    )


def follow(twin: Simulation, place: Place, results: Sequence[StepResult]) -> None:
    """Bring the twin to a place that the real machine has reached. It skips faults, and trains for as many trials."""
    while (step := twin.place[0]) < place[0]:
        if isinstance(twin.task, TrainTask):
            twin.advance((step, results[step].trials))
        elif not isinstance(twin.task, FaultTask):
            twin.advance((step + 1, 0))
        if twin.place[0] == step:
            twin.end_step()
    twin.advance(place)


def compare(record: Record[PerceptronScenario], setup: PerceptronSetup) -> dict[str, Array]:
    """The twin after the same trials as the real machine, at each sample that fell while the button was up."""
    twin, results, instants = Simulation(twin_setup(setup)), step_results(record.summary), []
    chosen = np.flatnonzero(~record.arrays["samples/pressing"])
    steps, trials = (record.arrays[f"samples/{name}"][chosen].tolist() for name in ("step", "trial"))
    with one_thread():
        for place in zip(steps, trials, strict=True):
            follow(twin, place, results)
            instants.append(twin.instant(with_card=False))
    real, ideal = record.arrays["weights"][chosen], np.array([instant.weights for instant in instants])
    return {
        "sample": chosen,
        "times": record.arrays["times"][chosen],
        "weights": ideal,
        "distance": np.linalg.norm(real - ideal, axis=1),
        "angle_deg": np.degrees(list(map(_angle, real, ideal))),
        "accuracy": Scorer(twin.setup, scored_decks(setup)).scores(instants),
    }


def _angle(one: Floats, other: Floats) -> float:
    """The angle between two vectors in radians, or NaN if either is all zero."""
    if not (one.any() and other.any()):
        return math.nan
    one, other = one / np.linalg.norm(one), other / np.linalg.norm(other)
    return 2 * math.atan2(np.linalg.norm(one - other), np.linalg.norm(one + other))
