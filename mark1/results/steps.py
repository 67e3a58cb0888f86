"""What came of one step. docs/python.md says which kinds of step state what."""

from collections.abc import Mapping
from typing import Any

from mark1.wording import percent, score

CARD_NOUNS = {
    "training": "training card",  # taught, and shown as it was taught or as it is
    "altered": "altered training card",  # taught, and now moved or with noise added
    "fresh": "freshly placed card",  # a letter, shape or bitmap in a new place at each showing, or dots
    "held-out": "held-out card",  # a picture that is kept for tests, and was never taught
    "untaught": "untaught card",  # any other that was never taught
}


class StepResult:
    """A step's entry in the summary, with a type for each key. A key that the step does not state has its default."""

    kind: str
    name: str
    start_s: float = 0.0
    end_s: float = 0.0
    trials: int = 0
    passes: float = 0.0
    deck: str = ""
    active_share: float = 0.0
    silent_share: float = 0.0
    corrections: int = 0

    # Of training
    skipped: bool = False
    rule: str = ""
    running_accuracy: float = 0.0
    ended_by: str = ""
    verdict: str | None = None

    # Of a test
    accuracy: float = 0.0
    matched_accuracy: float | None = None
    undecided: float = 0.0
    count: int = 0  # different cards
    cards: str = ""  # one of CARD_NOUNS, or "mixed"
    taught: float = 1.0

    # Of a wait
    late_s: float = 0.0
    accuracy_before: float = 0.0
    accuracy_after: float = 0.0
    lasted_s: float | None = None

    gain: float = 1.0  # of the R-units, stated only under `auto`
    answer: str = ""  # to the card of a `show` step
    moved: int | None = None  # the shafts that the step turned by hand. Runs before format 3 do not state it

    def __init__(self, **stated: Any) -> None:
        vars(self).update(stated)

    def states(self, key: str) -> bool:
        return key in vars(self)

    def entry(self) -> dict[str, Any]:
        """The step's entry in the summary."""
        return dict(vars(self))

    def plus(self, **more: Any) -> "StepResult":
        return StepResult(**vars(self) | more)

    @property
    def length_s(self) -> float:
        return round(self.end_s - self.start_s, 6)

    @property
    def is_named(self) -> bool:
        return self.name != self.kind

    @property
    def is_test(self) -> bool:
        return self.states("accuracy")

    @property
    def reinforced(self) -> bool:
        return self.states("corrections")

    @property
    def reached_goal(self) -> bool:
        """Whether training was ended by its `until`."""
        return self.ended_by in ("perfect", "streak", "accuracy")

    @property
    def resets(self) -> bool:
        """Whether the step put other weights in place of what the machine had learned."""
        return self.kind in ("reset", "weights") if self.moved is None else self.moved > 0

    @property
    def best_accuracy(self) -> float:
        """A machine with no teacher is scored under the best relabelling of its answers."""
        return self.accuracy if self.matched_accuracy is None else self.matched_accuracy

    @property
    def different_cards(self) -> int:
        """How many different cards a test showed. Runs of format 1 do not state it."""
        return self.count or round(self.trials / (1 if self.cards == "fresh" else max(1, self.passes)))

    @property
    def sampled(self) -> bool:
        """Whether a test's cards are a sample of more that it could have shown."""
        return self.cards not in ("training", "")

    def score(self) -> str:
        """A test's accuracy in words, with the cards that it rests on."""
        words = score(
            self.best_accuracy, self.different_cards, CARD_NOUNS.get(self.cards, "card"), sampled=self.sampled
        )
        if self.cards == "fresh" and not self.taught:
            words += ", of figures that were never taught"
        elif self.cards == "mixed" or (self.cards == "fresh" and self.taught < 1):
            words += f", {percent(self.taught)} of them taught"
        return words if self.matched_accuracy is None else f"{words}, under the best relabelling"


def step_results(summary: Mapping[str, Any]) -> list[StepResult]:
    return [StepResult(**entry) for entry in summary["steps"]]
