"""A whole run's accuracy over time, in sentences that the command, the report and the panel share."""

from collections.abc import Iterator, Sequence

import numpy as np

from mark1.analysis.outcome import Outcome
from mark1.results.measures import each_memory, memories
from mark1.results.steps import StepResult
from mark1.simulation.setup import PerceptronSetup
from mark1.wording import percent, span


def all_waits(setup: PerceptronSetup, steps: Sequence[StepResult]) -> str:
    """How the present memory has fared in all of its waits, if it has had more than one."""
    numbers = memories(list(steps))[-1].waits(steps)
    if len(numbers) < 2:
        return ""
    line = percent(setup.scenario.probe.good_enough)
    below = [number for number in numbers if steps[number].lasted_s is not None]
    if not below:
        return f"It stayed at {line} or better through all {len(numbers):,} waits."
    lasted, wait = steps[below[0]].lasted_s, setup.step_name(below[0])
    first = f"{span(lasted)} into {wait}" if lasted else f"as {wait} began"
    return f"It was below {line} in {len(below):,} of the {len(numbers):,} waits, first {first}."


def over_time(run: Outcome) -> Iterator[str]:
    """A paragraph on each memory whose accuracy changed."""
    summary, good_enough = run.record.summary, percent(run.record.scenario.probe.good_enough)
    ends = {memory.name: memory.numbers.stop for memory in memories(run.steps)}
    for name, _, stated in each_memory(run.steps, summary):
        if "mean_accuracy" in stated and not np.isclose(stated["worst_accuracy"], stated["mean_accuracy"]):
            deck = next(deck for deck, own in run.decks.items() if own == summary["measured_on"])
            since = f"In “{name}”, between its first training and any reset," if name else "Since its first training"
            sentences = [
                f"{since} it has averaged {percent(stated['mean_accuracy'])} right on {run.cards_scored(deck)}, with "
                f"{percent(stated['worst_accuracy'])} at worst.",
                f"It was at least {good_enough} right for {percent(stated['good_share'])} of that time.",
                all_waits(run.setup, run.steps[: ends.get(name)]),
                f"Retraining took {span(stated['retraining_s'])}." if stated["retraining_s"] else "",
            ]
            yield " ".join(filter(None, sentences))
