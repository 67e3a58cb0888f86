"""One step's entry in the summary."""

from typing import Any

from mark1.machine.clock import seconds
from mark1.simulation.events import answer_name
from mark1.simulation.logbook import matched_accuracy
from mark1.simulation.setup import Setup
from mark1.simulation.state import Progress


def step_entry(setup: Setup, progress: Progress, began: int, now: int) -> dict[str, Any]:
    task, job, trials = setup.tasks[progress.step], setup.plans.get(progress.step), progress.trial
    entry: dict[str, Any] = {"kind": task.kind, "name": task.name, "start_s": seconds(began), "end_s": seconds(now)}
    if not job or not trials:
        return entry
    entry |= {
        "trials": trials,
        "active_share": progress.active / trials / setup.scenario.machine.units,
        "silent_share": progress.silent / trials,
    }
    if showing := task.step.train or task.step.test:
        entry |= {"deck": showing.deck, "passes": trials / job.size}
    if task.kind == "test":
        entry |= {"accuracy": progress.right / trials, "undecided": progress.undecided / trials, "cards": job.deck.kind}
        if job.matching:
            entry["matched_accuracy"] = matched_accuracy(progress.lamps)
    elif task.kind == "train":
        entry |= {"rule": job.training.rule, "running_accuracy": progress.right / trials}
        entry["ended_by"] = job.ended_by(progress, now - began)
    else:
        entry["answer"] = answer_name(progress.answer, setup.classes)
    if job.reinforces:
        entry["corrections"] = progress.corrections
    return entry
