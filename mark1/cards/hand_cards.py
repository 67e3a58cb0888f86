"""Cards that are put up by hand. A run keeps only their light, from which their figures are recognised."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mark1.cards.deck import Deck
from mark1.cards.images import digest
from mark1.scenario.plan import Task
from mark1.scenario.steps import Action


@dataclass
class HandCards:
    decks: Callable[[], list[Deck]]  # those whose figures can be recognised, with the training side of `cards` first
    classes: tuple[str, ...]

    def taught(self, tasks: Sequence[Task]) -> dict[int, list[int]]:
        """The digests of the figures that each `by_hand` step teaches."""
        taught: dict[int, list[int]] = {}
        card: Action | None = None  # that is up, and not yet counted
        for number, task in enumerate(tasks):
            for action in task.step.by_hand or ():
                if action.light is not None:
                    card = action
                elif card:
                    taught.setdefault(number, []).extend(self._figures_of(card))
                    card = None
        return taught

    def _figures_of(self, card: Action) -> list[int]:
        """The figure that gives a card's light. One of a class's that was placed afresh may be any of them."""
        own = digest(np.frombuffer(card.light or b"", np.uint8))
        if own in self._by_light or card.class_ not in self.classes or not (decks := self.decks()):
            return [self._by_light.get(own, own)]
        figures: list[int] = decks[0].digests[decks[0].classes == self.classes.index(card.class_)].tolist()
        return figures

    @cached_property
    def _by_light(self) -> dict[int, int]:
        """Each figure's digest, by the digest of its typical light."""
        found: dict[int, int] = {}
        for deck in self.decks():
            found |= zip(map(digest, deck.typical()), deck.digests.tolist(), strict=True)
        return found
