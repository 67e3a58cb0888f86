"""What each trial showed: which picture it was, and whether the machine had been taught it."""

from collections.abc import Mapping, Sequence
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
    setup: Setup, entries: Sequence[dict[str, Any]], trials: Mapping[str, Array]
) -> list[dict[str, Any]]:
    """The summary's steps, with each test's `cards` and the share of them that had been `taught`."""
    taught = set(setup.library.file_cache.trained_before.tolist())  # digests
    placed: dict[object, set[int]] = {}  # those of them that were taught in each steady placement
    found = list(entries)
    for number, entry in enumerate(entries):
        if entry["kind"] == "reset":
            taught, placed = set(), {}
        elif entry.get("trials") and (entry["kind"] == "test" or setup.plans[number].reinforces):
            deck = setup.plans[number].deck
            cards, showings = np.unique(_cards_shown(trials, number, deck), return_counts=True)
            if entry["kind"] == "test":
                kept_for_tests = deck.kind == "held-out" or bool(entry["deck"])
                found[number] = entry | _described(deck, cards, showings, taught, placed, kept_for_tests)
            else:
                for source, digests, _ in _by_source(deck, cards):
                    taught.update(digests)
                    if source.steady and not source.unaltered:
                        placed.setdefault(_placement(source), set()).update(digests)
    return found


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


def _described(
    deck: Deck, cards: Ints, showings: Ints, taught: set[int], placed: dict[object, set[int]], kept_for_tests: bool
) -> dict[str, Any]:
    kinds, known = set(), np.zeros(len(cards), bool)
    for source, digests, part in _by_source(deck, cards):
        known[part] = [digest in taught for digest in digests]
        if not source.is_pictures and (source.vary.moves or 0 < source.dots < 1):
            kinds.add("fresh")
            continue
        if not known[part].all():
            kinds.add("held-out" if source.is_pictures and kept_for_tests else "untaught")
        if known[part].any():
            as_taught = source.unaltered or placed.get(_placement(source), set()) >= taught.intersection(digests)
            kinds.add("training" if as_taught else "altered")
    if kinds == {"held-out", "untaught"}:
        kinds = {"untaught"}
    return {"cards": kinds.pop() if len(kinds) == 1 else "mixed", "taught": float(known @ showings / showings.sum())}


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
