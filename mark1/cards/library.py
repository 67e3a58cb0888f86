"""The library: all of a scenario's cards, from which each step's deck is dealt."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from mark1.arrays import Bools
from mark1.cards import figures, shapes, typefaces
from mark1.cards.camera import Camera
from mark1.cards.deck import Deck, Kind, Pile
from mark1.cards.figures import Figures
from mark1.cards.stock import Stock
from mark1.errors import InputError, Key, blaming, quoted, suggest
from mark1.scenario import cards as settings
from mark1.scenario import limits
from mark1.scenario.cards import Look, Source, Vary, class_number
from mark1.scenario.experiment import Experiment
from mark1.scenario.plan import Task
from mark1.scenario.values import spelling

UNNOTICED = 0.25  # cells of overhang that no photocell's reading could show
NO_CLASS = -1  # of a card that is shown by hand and not taught


@dataclass(frozen=True)
class Request:
    """All that decides what is in a deck."""

    deck: str
    outer: Vary  # that of `cards`
    inner: Vary  # that of the step
    stated: frozenset[str]  # the keys that the step's own `vary` gives
    testing: bool


class Library:
    def __init__(self, scenario: Experiment, stock: Stock) -> None:
        self.scenario, self.stock = scenario, stock
        self.camera = Camera(scenario.machine.retina)
        self.sources = scenario.cards.listed
        self.classes = tuple(self.sources)
        self.has_cards = any(self.sources.values())
        self.codes = tuple(self._code(name) for name in self.classes)
        self._deal: Callable[[Request], Deck] = cache(self._dealt)
        self._drawn: dict[tuple[str, str, float], Figures] = {}

    def deck(self, task: Task) -> Deck:
        """The deck of a `train`, `test` or `show` step."""
        if show := task.step.show:
            taught = NO_CLASS if show.teach is None else class_number(show.teach, self.classes, (*task.key, "teach"))
            look = Look.model_construct().updated(self.scenario.cards).updated(show)
            piles = list(self._piles(show, look, show.vary, taught, task.key))
            if sum(len(pile.figures) for pile in piles) > 1:
                raise InputError("shows one card. Give one picture, or one typeface.", task.key)
            return Deck(piles, self.camera, self.scenario.seed, "fresh", self._cut_off({"the card shown": piles}))
        showing = task.step.train or task.step.test
        assert showing
        with blaming(task.key):
            return self.named(showing.deck, task.kind == "test", task.conditions.vary, showing.vary)

    def named(self, name: str, testing: bool, outer: Vary | None = None, inner: Vary | None = None) -> Deck:
        """A deck by its name; `cards` itself has the empty one."""
        inner = inner or Vary.model_construct()
        outer = outer or self.scenario.cards.placing
        return self._deal(Request(name, outer, inner, frozenset(inner.model_fields_set), testing))

    def _dealt(self, request: Request) -> Deck:
        changes = self.scenario.decks[request.deck] if request.deck else settings.Deck.model_construct()
        for part in ("only", "classes"):
            for name in getattr(changes, part) or ():
                class_number(name, self.classes, ("decks", request.deck, part))
        by_class: dict[str, list[Pile]] = {}
        for number, name in enumerate(self.classes):
            if changes.only and name not in changes.only:
                continue
            replaced = name in (changes.classes or {})
            for place, source in enumerate((changes.classes or {})[name] if replaced else self.sources[name]):
                key: Key = (*(("decks", request.deck) if replaced else ("cards",)), "classes", name, place)
                look = Look.model_construct().updated(self.scenario.cards).updated(source).updated(changes)
                vary = request.outer.updated(source.vary).updated(changes.placing).updated(request.inner)
                if request.testing and "copies" not in request.stated:
                    vary = vary.model_copy(update={"copies": None})
                blame = ("cards", "letters") if self.scenario.cards.letters and not replaced else key
                by_class.setdefault(f"class {quoted(name)}", []).extend(self._piles(source, look, vary, number, blame))
        if not by_class:
            raise InputError("has no cards to show. Give each class a source, such as {letter: E}.")
        piles = [pile for own in by_class.values() for pile in own]
        kind: Kind = "training" if all(pile.steady for pile in piles) else "fresh"
        return Deck(self._fixed(piles, request), self.camera, self.scenario.seed, kind, self._cut_off(by_class))

    def _fixed(self, piles: list[Pile], request: Request) -> list[Pile]:
        """The piles, with those that are always the same, or have `copies`, photographed once and for all."""
        copies = [1 if pile.steady else pile.vary.copies for pile in piles]
        count = sum(len(pile.figures) * (times or 0) for pile, times in zip(piles, copies, strict=True))
        if 4 * count * (self.camera.retina.cells + 32) > limits.MEMORY_BYTES:
            raise InputError(f"{count:,} fixed cards would not fit the memory limit of 2 GB. Give fewer copies.")
        fixed, seen = [], dict[int, int]()
        for pile, times in zip(piles, copies, strict=True):
            owner = int(pile.classes[0])
            seen[owner] = seen.get(owner, 0) + 1  # so a class's copies are the same in every deck that has it
            address = (owner, seen[owner], request.testing, 0)
            fixed.append(pile.fixed(self.camera, times, self.scenario.seed, *address) if times else pile)
        return fixed

    def _piles(self, source: Source, look: Look, vary: Vary, number: int, key: Key) -> Iterator[Pile]:
        retina = self.camera.retina
        with blaming(key):
            if source.letter:
                stacks = [self._drawing(source.letter, typeface, look.size) for typeface in look.typeface]
            elif source.shape:
                stacks = [self._drawing(source.shape, "", look.size)]
            else:
                stacks = [figures.from_bitmap(source.bitmap or ["."], retina)]
        for stack in stacks:
            yield Pile(stack, np.full(len(stack), number), vary, source.dots or 0.0)

    def _drawing(self, name: str, typeface: str, size: float) -> Figures:
        if (name, typeface, size) not in self._drawn:
            outline = self._letter(name, typeface) if typeface else shapes.outline(name)
            self._drawn[name, typeface, size] = figures.from_outline(outline, size, self.camera.retina)
        return self._drawn[name, typeface, size]

    def _letter(self, letter: str, typeface: str) -> Bools:
        if spelling(typeface) in typefaces.BUILT_IN:
            return typefaces.built_in(spelling(typeface), letter)

        def draw() -> Bools:
            from mark1.cards.typefaces.font_file import FontFile

            path = Path(self.scenario.relative_to, Path(typeface).expanduser())
            if not path.is_file():
                hint = suggest(typeface, typefaces.BUILT_IN)
                raise InputError(f"{quoted(typeface)} is neither a built-in typeface nor a font file. {hint}")
            return FontFile(path).outline(letter)

        return self.stock.get(("letter", typeface, letter), draw)

    def _cut_off(self, by_class: dict[str, list[Pile]]) -> list[str]:
        worst = {name: max(self.camera.overhang(p.figures, p.vary) for p in own) for name, own in by_class.items()}
        if not (names := [name for name, cells in worst.items() if cells > UNNOTICED]):
            return []
        listed = ", ".join(names[:4]) + (f" and {len(names) - 4} more" if len(names) > 4 else "")
        return [
            f"The retina's edge can cut off {listed}, by up to {max(worst.values()):.1f} cells. "
            "Use a smaller size or less shift, or wrap: true."
        ]

    def _code(self, name: str) -> str | None:
        codes = sorted({source.code for source in self.sources[name] if source.code})
        if len(codes) > 1:
            raise InputError(f'has two codes, "{codes[0]}" and "{codes[1]}". Keep one.', ("cards", "classes", name))
        return codes[0] if codes else None
