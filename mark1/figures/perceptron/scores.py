"""Accuracies and causes in words, as the figures and the report both give them."""

from mark1.analysis.accuracy import exam_cards
from mark1.analysis.outcome import Outcome
from mark1.analysis.step_words import CAUSE_NAMES
from mark1.analysis.taught import cards_in_words
from mark1.wording import counted, isolated, score


def test_numbers(run: Outcome) -> list[int]:
    """The places of the tests among the steps."""
    return [number for number, step in enumerate(run.record.summary["steps"]) if "accuracy" in step]


def test_accuracy(run: Outcome, number: int) -> float:
    """A machine with no teacher is scored under the best relabelling of its answers."""
    test = run.record.summary["steps"][number]
    return float(test.get("matched_accuracy", test["accuracy"]))


def test_cards(run: Outcome, number: int) -> tuple[int, bool]:
    """How many different cards a test showed, and whether they stand for others."""
    test, deck = run.record.summary["steps"][number], run.setup.plans[number].deck
    count = min(test["trials"], len(deck)) if deck.finite else test["trials"]
    return count, test["cards"] != "training" or count < len(deck)


def test_score(run: Outcome, number: int) -> str:
    test = run.record.summary["steps"][number]
    (count, sampled), (noun, remark) = test_cards(run, number), cards_in_words(test)
    relabelled = ", under the best relabelling" if "matched_accuracy" in test else ""
    return score(test_accuracy(run, number), count, noun, sampled=sampled) + remark + relabelled


def curve_cards(run: Outcome, deck: str) -> tuple[int, bool]:
    """How many cards a deck's curve of accuracy is scored on, and whether they stand for others."""
    _, classes = exam_cards(run.setup)[list(run.decks).index(deck)]
    return len(classes), run.setup.test_decks[run.decks[deck]].kind != "training"


def cards_scored(run: Outcome, deck: str) -> str:
    return counted(curve_cards(run, deck)[0], _noun(run, deck)) + _of_deck(run, deck)


def curve_score(run: Outcome, deck: str, accuracy: float) -> str:
    count, sampled = curve_cards(run, deck)
    return score(accuracy, count, _noun(run, deck), sampled=sampled) + _of_deck(run, deck)


def _noun(run: Outcome, deck: str) -> str:
    return "held-out card" if run.setup.test_decks[run.decks[deck]].kind == "held-out" else "card"


def _of_deck(run: Outcome, deck: str) -> str:
    return f" of the deck {isolated(deck)}" if run.decks[deck] else ""


def cause_name(cause: str) -> str:
    return CAUSE_NAMES.get(cause, cause.replace("_", " "))
