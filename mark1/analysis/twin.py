"""The ideal twin: the same wiring, cards and numbers of trials, with perfect parts and no faults."""

import math
from dataclasses import replace
from functools import cache

import numpy as np

from mark1.analysis.accuracy import Scorer
from mark1.arrays import Array, Floats
from mark1.results.record import Record
from mark1.scenario.experiment import Experiment
from mark1.scenario.machine import Machine
from mark1.scenario.steps import Step
from mark1.simulation.setup import Setup, trial_plans
from mark1.simulation.simulation import Simulation
from mark1.simulation.state import Snapshot
from mark1.threads import one_thread


def twin_setup(setup: Setup, trials: dict[int, int], earlier: Setup | None = None, same: int = 0) -> Setup:
    """`trials` gives, by step, how many the real machine had. An `earlier` twin supplies the first `same` tasks."""
    perfect = cache(Machine.with_perfect_parts)
    tasks = earlier.tasks[:same] if earlier else []
    kept = {number: plan for number, plan in earlier.plans.items() if number < same} if earlier else {}
    for number, task in enumerate(setup.tasks[same:], same):
        step = task.step
        if step.fault or step.repair or (step.train and trials.get(number) == 0):
            step = Step.model_construct(wait=0.0)
        elif step.train and number in trials:
            exactly = dict.fromkeys(("passes", "for_", "until", "if_below", "cut_after")) | {"trials": trials[number]}
            step = Step.model_construct(train=step.train.model_copy(update=exactly))
        conditions = replace(task.conditions, machine=perfect(task.conditions.machine))
        tasks.append(replace(task, step=step, conditions=conditions))
    no_law = setup.scenario.custom.model_copy(update={"law": ""})
    ideal = {"machine": perfect(setup.scenario.machine), "faults": (), "custom": no_law}
    return replace(
        setup,
        scenario=setup.scenario.model_copy(update=ideal),
        tasks=tasks,
        plans=kept | trial_plans(tasks, setup.library, same),
        start=Snapshot(setup.start.weights, generation=setup.start.generation),
        law=None,
    )


def compare(record: Record[Experiment], setup: Setup) -> dict[str, Array]:
    """The twin after the same trials as the real machine, at each sample that fell while the button was up."""
    trials = {number: entry.get("trials", 0) for number, entry in enumerate(record.summary["steps"])}
    twin = Simulation(twin_setup(setup, trials), recorded=False)
    chosen = np.flatnonzero(~record.arrays["samples/pressing"])
    samples = {name: column[chosen] for name, column in record.group("samples").items()}
    ideal, (distance, angle) = np.empty((len(chosen), len(setup.parts.sets))), np.empty((2, len(chosen)))
    with one_thread():
        for row, place in enumerate(zip(samples["step"].tolist(), samples["trial"].tolist(), strict=True)):
            twin.advance(place)
            ideal[row], real = twin.weights, record.arrays["weights"][chosen[row]]
            distance[row], angle[row] = np.linalg.norm(real - ideal[row]), _angle(real, ideal[row])
    return {
        "sample": chosen,
        "times": record.arrays["times"][chosen],
        "weights": ideal,
        "distance": distance,
        "angle_deg": np.degrees(angle),
        "accuracy": Scorer(twin.setup).at_samples(ideal, samples, []),
    }


def _angle(one: Floats, other: Floats) -> float:
    """NaN while either is all zero."""
    if not (one.any() and other.any()):
        return math.nan
    one, other = one / np.linalg.norm(one), other / np.linalg.norm(other)
    return 2 * math.atan2(np.linalg.norm(one - other), np.linalg.norm(one + other))
