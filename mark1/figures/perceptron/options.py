"""What a figure's options pick out of a run. Steps and trials count from 1, as `mark1 run` prints them."""

from collections.abc import Sequence

import numpy as np

from mark1.analysis.outcome import Outcome
from mark1.arrays import Floats, Ints
from mark1.errors import InputError, check_known, quoted, suggest
from mark1.wording import isolated, span

Step = int | str | None  # a number, or a name
Units = Sequence[int] | int | None
WEIGHT = "weight (seconds of turning)"


def step_number(run: Outcome, step: int | str) -> int:
    """The step's place in the summary. A name means the last step that has it."""
    steps = run.steps
    names = {entry.name: number for number, entry in enumerate(steps)}
    is_number = str(step).isdecimal() and len(str(step)) < 10
    if isinstance(step, str) and step in names:
        if is_number and 1 <= int(step) <= len(steps) and names[step] != int(step) - 1:
            message = f"{quoted(step)} is the name of step {names[step] + 1}, and the number of another."
            raise InputError(f"{message} Give that step a name with a letter in it.")
        return names[step]
    if not is_number:
        raise InputError(f"there is no step {quoted(step)}. {suggest(str(step), names)}")
    if not 1 <= int(step) <= len(steps):
        raise InputError(f"there is no step {step}. They are numbered from 1 to {len(steps)}.")
    return int(step) - 1


def sample_after(run: Outcome, step: Step) -> int:
    """The sample at the end of a step, or of the run."""
    if step is None:
        return len(run.times) - 1
    return int(np.searchsorted(run.record.arrays["samples/step"], step_number(run, step) + 1))


def moment(run: Outcome, sample: int) -> str:
    """A sample at the end of a step, in words."""
    done = int(run.record.arrays["samples/step"][sample])
    after = f"after step {done}, {isolated(run.setup.tasks[done - 1].label)}" if done else "at the start"
    return f"{after}, at {span(run.times[sample])}"


def shafts(run: Outcome, units: Units) -> Ints:
    """The potentiometers that were asked for, if any were."""
    count = run.weights.shape[1]
    asked = dict.fromkeys([] if units is None else np.ravel(units).tolist())
    for unit in asked:
        if not isinstance(unit, int) or not 0 <= unit < count:
            raise InputError(f"there is no potentiometer {quoted(unit)}. They are numbered from 0 to {count - 1}.")
    return np.array(list(asked), np.intp)


def widest(weights: Floats) -> Floats:
    """The weights at the last of the samples where they are largest."""
    row: Floats = weights[len(weights) - 1 - np.einsum("ij,ij->i", weights, weights)[::-1].argmax()]
    return row


def evenly(items: Ints, most: int) -> Ints:
    """At most so many, evenly spaced, with the first and the last."""
    places: Ints = np.linspace(0, len(items) - 1, min(most, len(items))).round().astype(int)
    return items[places]


def deck_name(run: Outcome, deck: str | None, shown: bool = True) -> str:
    """The deck that was asked for, or the first that a step shows. One that is to be `shown` needs cards of its own."""
    if not (run.setup.test_decks if shown else run.decks):
        raise InputError("this run has no deck: its cards were shown one by one.")
    if deck is not None:
        check_known("deck", deck, run.decks)
        return deck
    return run.used_decks[0]
