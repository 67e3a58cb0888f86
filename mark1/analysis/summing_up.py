"""A whole run's accuracy over time, in sentences that the command, the report and the panel share."""

from collections.abc import Iterator, Sequence

import numpy as np

from mark1.analysis.outcome import Outcome
from mark1.results.measures import each_memory, memories
from mark1.results.steps import StepResult
from mark1.simulation.setup import PerceptronSetup
from mark1.wording import percent, span


def all_waits(setup: PerceptronSetup, steps: Sequence[StepResult], with_first_fall: bool = True) -> str:
    """How the present memory has fared in all of its waits, if it has had more than one."""
    numbers = memories(list(steps))[-1].waits(steps)
    if len(numbers) < 2:
        return ""
    line = percent(setup.scenario.probe.good_enough)
    so_far = " so far" * any(task.kind == "wait" for task in setup.tasks[len(steps) :])
    below = [number for number in numbers if steps[number].lasted_s is not None]
    if not below:
        return f"It stayed at {line} or better through all {len(numbers):,} waits{so_far}."
    said = f"It was below {line} in {len(below):,} of the {len(numbers):,} waits{so_far}."
    if not with_first_fall:
        return said
    lasted, wait = steps[below[0]].lasted_s or 0, setup.step_name(below[0])
    earlier = sum(steps[number].length_s for number in numbers if number < below[0])
    in_all = f", after {span(earlier + lasted)} of waiting in all" if earlier else ""
    return f"{said} " + (f"It first fell {span(lasted)} into {wait}{in_all}." if lasted else f"It began {wait} below.")


def _worst_step(run: Outcome, numbers: range) -> str:
    """The step in which the accuracy first reached its lowest, among some steps."""
    times, accuracy = run.record.arrays["retention/times"], run.record.arrays["retention/accuracy"]
    ends = np.array([run.steps[number].end_s for number in numbers])
    own = (times >= run.steps[numbers.start].start_s) & (times <= ends[-1])
    times, worst = times[own], accuracy[own].argmin()
    at_a_stroke = worst and times[worst - 1] == times[worst]  # then the step that ended at that time came before it
    step = ends.searchsorted(times[worst], "right" if at_a_stroke else "left")
    return run.setup.step_name(numbers[min(step, len(numbers) - 1)])


def over_time(run: Outcome) -> Iterator[str]:
    """A paragraph on each memory whose accuracy changed."""
    summary, good_enough = run.record.summary, percent(run.record.scenario.probe.good_enough)
    steps = {memory.name: memory.numbers for memory in memories(run.steps)}
    for name, _, stated in each_memory(run.steps, summary):
        if "mean_accuracy" in stated and not np.isclose(stated["worst_accuracy"], stated["mean_accuracy"]):
            deck = next(deck for deck, own in run.decks.items() if own == summary["measured_on"])
            numbers = steps.get(name, range(len(run.steps)))
            since = f"In “{name}”, between its first training and any reset," if name else "Since its first training"
            sentences = [
                f"{since} it has averaged {percent(stated['mean_accuracy'])} right on {run.cards_scored(deck)}, with "
                f"{percent(stated['worst_accuracy'])} at worst, in {_worst_step(run, numbers)}.",
                f"It was at least {good_enough} right for {percent(stated['good_share'])} of that time.",
                all_waits(run.setup, run.steps[: numbers.stop]),
                f"Retraining took {span(stated['retraining_s'])}." if stated["retraining_s"] else "",
            ]
            yield " ".join(filter(None, sentences))
