"""One step's entry in the summary."""

from collections.abc import Sequence
from typing import Any

from mark1.machine.clock import seconds, ticks
from mark1.simulation.events import answer_name
from mark1.simulation.relabelling import matched_accuracy
from mark1.simulation.setup import Setup
from mark1.simulation.state import Progress


def step_entry(setup: Setup, progress: Progress, starts: Sequence[int], now: int, skipped: bool) -> dict[str, Any]:
    task, plan, trials = setup.tasks[progress.step], setup.plans.get(progress.step), progress.trial
    began = starts[progress.step]
    entry: dict[str, Any] = {"kind": task.kind, "name": task.name, "start_s": seconds(began), "end_s": seconds(now)}
    if skipped:
        entry["skipped"] = True
    if task.since is not None and (late := began - starts[task.since] - ticks(task.step.wait or 0)) > 0:
        entry["late_s"] = seconds(late)
    if any(action.light is None for action in task.step.by_hand or ()):
        entry["corrections"] = progress.corrections
    if not plan or not trials:
        return entry
    entry |= {
        "trials": trials,
        "active_share": progress.active / trials / setup.scenario.machine.units,
        "silent_share": progress.silent / trials,
    }
    if showing := task.step.train or task.step.test:
        entry |= {"deck": showing.deck, "passes": trials / plan.size}
    if task.kind == "test":
        entry |= {"accuracy": progress.right / trials, "undecided": progress.undecided / trials}
        entry |= {"cards": plan.deck.kind, "count": min(trials, plan.size) if plan.deck.finite else trials}
        if plan.matching:
            entry["matched_accuracy"] = matched_accuracy(progress.lamps)
    elif task.kind == "train":
        rule = (plan.only_mistakes and setup.scenario.custom.rule) or plan.training.rule
        entry |= {"rule": rule, "running_accuracy": progress.right / trials}
        entry["ended_by"] = plan.ended_by(progress, now - began)
    else:
        entry["answer"] = answer_name(progress.answer, setup.classes)
    if plan.reinforces:
        entry["corrections"] = progress.corrections
    return entry
