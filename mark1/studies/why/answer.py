"""The answer in a sentence or two. A change is named only if its gain is clear, and large enough to matter."""

from collections.abc import Callable, Sequence

from mark1.studies.estimate import Estimate, Lifetime
from mark1.studies.why.outcomes import Outcome, centre
from mark1.studies.why.question import Question
from mark1.wording import capitalised, percent

Worded = Callable[[Estimate | Lifetime], str]
NAMED = 2  # causes, at most
NEARLY_AS_GOOD = 0.5  # of the best gain. An imperfection that does so much is named before a remedy


def as_it_is(question: Question, result: str, what: str, seeds: int) -> str:
    """The result as it is, over so many seeds. `what` names the measure, for one that is no accuracy at a moment."""
    if seeds == 1:
        return f"{question.where} it is {result} right" if question.where else f"it gives {result} as the {what}"
    if question.where:
        return f"{question.where} it averages {result} right over {seeds:,} seeds"
    return f"{seeds:,} seeds give {result} as the {what}"


def answer(
    question: Question, before: Estimate | Lifetime, found: Sequence[Outcome], state: str, worded: Worded
) -> str:
    level, helpful = question.good_enough, [each for each in found if each.matters]
    is_good = level is not None and centre(before) >= level
    if is_good:
        state += ", which is good enough" * (centre(before) < 0.995)
        helpful = [each for each in helpful if not each.change.is_remedy]
        if not helpful:
            return f"Nothing is wrong: {state}."
    if not helpful and (likely := [each for each in found if each.is_large]):
        unsure = f"No change clearly helps, but the seeds differ widely, and one reaches {worded(likely[0].result)}."
        return f"{capitalised(state)}. {unsure} More seeds would tell."
    if not helpful:
        perfect = ", and neither do perfect parts" * any(each.change.count > 2 for each in found)
        return f"{capitalised(state)}. None of the changes that were tried clearly helps{perfect}."

    causes = _causes([each for each in helpful if each.change.count == 1])
    sentences = [f"{capitalised(state)}.", _would_be(causes, worded), _standing(causes)]
    if level and not is_good and not any(each.enough for each in causes):
        rest = [each for each in helpful if each not in causes]
        best = min((each for each in rest if each.enough), key=lambda each: each.change.count, default=None)
        if best and best.change.count == 1:
            sentences.append(_would_be([best], worded))
        elif best:
            sentences.append(f"No one change is enough, but {best.change.words} it would be {worded(best.result)}.")
        else:
            nearest = f": the best is {worded(helpful[0].result)}, {helpful[0].change.words}" * (helpful[0] in rest)
            sentences.append(f"Nothing that was tried reaches {percent(level)}{nearest}.")
    return " ".join(filter(None, sentences))


def _causes(helpful: Sequence[Outcome]) -> list[Outcome]:
    """An imperfection says why the machine failed, where a remedy may only make up for it."""
    leading = [each for each in helpful if each.gain >= NEARLY_AS_GOOD * helpful[0].gain]
    return ([each for each in leading if not each.change.is_remedy] or leading)[:NAMED]


def _would_be(causes: Sequence[Outcome], worded: Worded) -> str:
    if not causes:
        return ""
    first, *others = causes
    more = "".join(f", and {each.change.words} {worded(each.result)}" for each in others)
    return f"{capitalised(first.change.words)} it would be {worded(first.result)}{more}."


def _standing(causes: Sequence[Outcome]) -> str:
    """Whether the result rests on something that is only assumed."""
    said: dict[tuple[bool, ...], str] = {
        (True,): "So the result rests on something that we assumed.",
        (True, True): "Both are our assumptions.",
        (True, False): "The first is our assumption.",
        (False, True): "The second is our assumption.",
    }
    return said.get(tuple(each.change.assumed for each in causes), "")
