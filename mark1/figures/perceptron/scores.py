"""Accuracies and causes in words, as the figures and the report both give them."""

from mark1.analysis import step_words
from mark1.analysis.outcome import Outcome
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
    test = run.record.summary["steps"][number]
    return step_words.card_count(test), test["cards"] != "training"


def test_score(run: Outcome, number: int) -> str:
    test = run.record.summary["steps"][number]
    words = step_words.test_score(test | {"accuracy": test_accuracy(run, number)})
    return f"{words}, under the best relabelling" if "matched_accuracy" in test else words


def curve_cards(run: Outcome, deck: str) -> tuple[int, bool]:
    """How many cards a deck's curve of accuracy is scored on, and whether they stand for others."""
    return run.accuracy_cards[deck], run.setup.test_decks[run.decks[deck]].kind != "training"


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
    return step_words.CAUSE_NAMES.get(cause, cause.replace("_", " "))
