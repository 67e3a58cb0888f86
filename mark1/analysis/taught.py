"""What each trial showed: which picture it was, and whether the machine had been taught it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from mark1.arrays import Array, Ints
from mark1.cards.deck import CardGroup, Deck
from mark1.simulation.setup import Setup
from mark1.wording import percent

NOUNS = {
    "training": "training card",  # taught, and shown as it was taught or as it is
    "altered": "altered training card",  # taught, and now moved or with noise added
    "fresh": "freshly placed card",  # a letter, shape or bitmap in a new place at each showing, or dots
    "held-out": "held-out card",  # a picture that is kept for tests, and was never taught
    "untaught": "untaught card",  # any other that was never taught
    "mixed": "card",
}


def with_test_cards(
    setup: Setup, entries: Sequence[dict[str, Any]], trials: Mapping[str, Array], first: int = 0
) -> list[dict[str, Any]]:
    """The summary's steps. Each test from step `first` on gets its `cards`, and the share of them that was `taught`."""
    found = list(entries)
    last_test = max((number for number, entry in enumerate(entries) if entry["kind"] == "test"), default=-1)
    by_hand = setup.library.by_hand.taught(setup.tasks[: last_test + 1])
    memory = Taught(set(setup.library.file_cache.trained_before.tolist()))
    for number, entry in enumerate(entries[: last_test + 1]):
        memory.digests.update(by_hand.get(number, ()))
        if entry["kind"] == "reset":
            memory = Taught(set())
        elif not (plan := setup.plans.get(number)) or not entry.get("trials"):
            continue
        elif plan.reinforces and plan.deck not in memory.whole_decks:
            memory.add(plan.deck, np.unique(_cards_shown(trials, number, plan.deck)))
        elif entry["kind"] == "test" and number >= first:
            kept_for_tests = plan.deck.kind == "held-out" or bool(entry["deck"])
            found[number] = entry | memory.describe(plan.deck, _cards_shown(trials, number, plan.deck), kept_for_tests)
    return found


@dataclass
class Taught:
    """The figures that a machine has been taught."""

    digests: set[int]
    placed: dict[object, set[int]] = field(default_factory=dict)  # those that were taught in each steady placement
    whole_decks: set[Deck] = field(default_factory=set)

    def add(self, deck: Deck, cards: Ints) -> None:
        if len(cards) == len(deck):
            self.whole_decks.add(deck)
        for source, digests, _ in _by_source(deck, cards):
            self.digests.update(digests)
            if source.steady and not source.unaltered:
                self.placed.setdefault(_placement(source), set()).update(digests)

    def describe(self, deck: Deck, shown: Ints, kept_for_tests: bool) -> dict[str, Any]:
        """`cards` and `taught`, for a test that showed these cards."""
        cards, showings = np.unique(shown, return_counts=True)
        kinds, known = set(), np.zeros(len(cards), bool)
        for source, digests, part in _by_source(deck, cards):
            known[part] = [digest in self.digests for digest in digests]
            if not source.is_pictures and (source.vary.moves or 0 < source.dots < 1):
                kinds.add("fresh")
                continue
            if not known[part].all():
                kinds.add("held-out" if source.is_pictures and kept_for_tests else "untaught")
            if taught := self.digests.intersection(digests):
                as_taught = source.unaltered or taught <= self.placed.get(_placement(source), set())
                kinds.add("training" if as_taught else "altered")
        if kinds == {"held-out", "untaught"}:
            kinds = {"untaught"}
        return {"cards": kinds.pop() if len(kinds) == 1 else "mixed", "taught": float(known @ showings / len(shown))}


def _cards_shown(trials: Mapping[str, Array], step: int, deck: Deck) -> Ints:
    """The card of each of a step's trials. Where a row totals many trials, every card counts as shown."""
    first, last = trials["step"].searchsorted(np.array([step, step + 1], trials["step"].dtype))
    cards: Ints = trials["card"][first:last]
    return np.arange(len(deck)) if not len(cards) or cards.min() < 0 else cards


def _by_source(deck: Deck, cards: Ints) -> list[tuple[CardGroup, list[int], slice]]:
    """Each source of some sorted cards, with the digests of its own and where they stand among them."""
    sources, starts = np.unique(deck.source_of[cards], return_index=True)
    parts = map(slice, starts, [*starts[1:], len(cards)])
    return [(deck.sources[n], deck.digests[cards[part]].tolist(), part) for n, part in zip(sources, parts, strict=True)]


def _placement(source: CardGroup) -> object:
    return source.vary.ranges, source.vary.wrap, source.vary.noise, source.dots


def cards_in_words(step: Mapping[str, Any]) -> tuple[str, str]:
    """What a test showed: a noun for one of its cards, and what must be said after it, if anything."""
    taught = step.get("taught", 1)
    if step["cards"] == "fresh" and not taught:
        return NOUNS["fresh"], ", of figures that were never taught"
    said = step["cards"] == "mixed" or (step["cards"] == "fresh" and taught < 1)
    return NOUNS[step["cards"]], f", {percent(taught)} of them taught" if said else ""


def picture_column(setup: Setup, trials: Mapping[str, Array]) -> dict[str, Array]:
    """`picture`, the name of each trial's picture; or no column, for a run without pictures."""
    decks = {number: plan.deck for number, plan in setup.plans.items()}
    if not any(source.is_pictures for deck in decks.values() for source in deck.sources):
        return {}
    names = np.full(len(trials["card"]), "", object)
    steps, starts = np.unique(trials["step"], return_index=True)
    for step, start, stop in zip(steps.tolist(), starts, [*starts[1:], len(names)], strict=False):
        cards = trials["card"][start:stop]
        names[start:stop] = np.where(cards >= 0, decks[step].names[cards.clip(0)], "")
    return {"picture": names}
