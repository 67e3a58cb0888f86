"""The ideal twin: the same wiring, cards and numbers of trials, with perfect parts and no faults."""

from dataclasses import replace
from functools import cache

import numpy as np

from mark1.analysis import accuracy
from mark1.arrays import Array
from mark1.results.record import Record
from mark1.scenario.experiment import Experiment
from mark1.scenario.machine import Machine
from mark1.scenario.steps import Step
from mark1.simulation.lab import Lab
from mark1.simulation.setup import Setup, trial_plans
from mark1.simulation.state import Snapshot


def twin_setup(setup: Setup, trials: dict[int, int]) -> Setup:
    """`trials` gives, by step, how many the real machine had."""
    perfect = cache(Machine.with_perfect_parts)
    tasks = []
    for number, task in enumerate(setup.tasks):
        step = task.step
        if step.train and number in trials:
            exactly = {"trials": trials[number], "passes": None, "for_": None, "until": None}
            step = Step.model_construct(train=step.train.model_copy(update=exactly))
        elif step.fault or step.repair:
            step = Step.model_construct(wait=0.0)
        conditions = replace(task.conditions, machine=perfect(task.conditions.machine))
        tasks.append(replace(task, step=step, conditions=conditions))
    ideal = {"machine": perfect(setup.scenario.machine), "faults": ()}
    scenario = setup.scenario.unwatched().model_copy(update=ideal)
    start = Snapshot(setup.start.weights, generation=setup.start.generation)
    return replace(setup, scenario=scenario, tasks=tasks, plans=trial_plans(tasks, setup.library), start=start)


def compare(record: Record[Experiment], setup: Setup) -> dict[str, Array]:
    """The twin after the same trials as the real machine, at each sample that fell while the button was up."""
    entries = enumerate(record.summary["steps"])
    twin = Lab(twin_setup(setup, {number: entry["trials"] for number, entry in entries if "trials" in entry}))
    chosen = np.flatnonzero(~record.arrays["samples/pressing"])
    samples = {name: column[chosen] for name, column in record.group("samples").items()}
    ideal = np.empty((len(chosen), len(setup.parts.sets)))
    for row, place in enumerate(zip(samples["step"].tolist(), samples["trial"].tolist(), strict=True)):
        twin.advance(place)
        ideal[row] = twin.bench.machine.shafts.position(twin.bench.now)
    real = record.arrays["weights"][chosen]
    with np.errstate(invalid="ignore"):  # no angle is defined while either has no weights
        own, its = (weights / np.linalg.norm(weights, axis=1, keepdims=True) for weights in (real, ideal))
    angle = 2 * np.arctan2(np.linalg.norm(own - its, axis=1), np.linalg.norm(own + its, axis=1))
    return {
        "sample": chosen,
        "times": record.arrays["times"][chosen],
        "weights": ideal,
        "distance": np.linalg.norm(real - ideal, axis=1),
        "angle_deg": np.degrees(angle),
        "accuracy": accuracy.accuracy(twin.setup, ideal, samples, []),
    }
