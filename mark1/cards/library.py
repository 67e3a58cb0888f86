"""The library: all of a scenario's cards, from which each step's deck is dealt."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache, reduce

import numpy as np

from mark1.arrays import Bools, Ints
from mark1.cards import hold_out, shapes, typefaces
from mark1.cards.camera import Camera
from mark1.cards.deck import CardGroup, Deck, Kind
from mark1.cards.file_cache import FileCache
from mark1.cards.images import Images, from_bitmap, from_outline
from mark1.cards.loader import Loader
from mark1.errors import InputError, Key, blaming, quoted
from mark1.scenario import limits
from mark1.scenario.cards import DeckChanges, Look, Source, Vary, class_number
from mark1.scenario.experiment import Experiment
from mark1.scenario.machine import Retina
from mark1.scenario.plan import Task
from mark1.scenario.steps import Show
from mark1.scenario.values import spelling
from mark1.wording import first_few

UNNOTICED = 0.25  # cells of overhang that no photocell's reading could show
NO_CLASS = -1  # of a card that is shown by hand and not taught
PLAIN = Vary.model_construct()


@dataclass(frozen=True)
class Deal:
    """All that decides what is in a deck."""

    deck: str
    outer: Vary = PLAIN  # that of `cards`
    inner: Vary = PLAIN  # that of the step
    stated: frozenset[str] = frozenset()  # the keys that the step's own `vary` gives
    testing: bool = False


@lru_cache(maxsize=256)  # a sweep draws the same ones for every seed
def _built_in(name: str, typeface: str, size: float, retina: Retina) -> Images:
    return from_outline(typefaces.built_in(typeface, name) if typeface else shapes.outline(name), size, retina)


class Library:
    def __init__(self, scenario: Experiment, file_cache: FileCache) -> None:
        self.scenario, self.file_cache = scenario, file_cache
        self.camera = Camera(scenario.machine.retina)
        self.loader = Loader(scenario, file_cache)
        self.sources = self.loader.sources()
        self.classes = tuple(self.sources)
        self.has_cards = bool(scenario.cards.dataset) or any(self.sources.values())
        self.codes = tuple(self._code(name) for name in self.classes)
        self._deal: Callable[[Deal], Deck] = cache(self._dealt)
        self._fixed_cards = 0  # in all the decks dealt so far
        self._shown: dict[str, Deck] = {}
        self._drawn: dict[tuple[str, str, float], Images] = {}

    def deck(self, task: Task) -> Deck:
        """The deck of a `train`, `test` or `show` step."""
        if show := task.step.show:
            if (stated := show.model_dump_json(exclude_unset=True)) not in self._shown:
                self._shown[stated] = self._by_hand(show, task.key)
            return self._shown[stated]
        showing = task.step.train or task.step.test
        assert showing
        with blaming(task.key):
            return self.named(showing.deck, task.kind == "test", task.conditions.vary, showing.vary)

    def _by_hand(self, show: Show, key: Key) -> Deck:
        taught = NO_CLASS if show.teach is None else class_number(show.teach, self.classes, (*key, "teach"))
        piles = list(self._piles(show, self.look(show), show.vary, taught, key))
        if sum(len(pile.figures) for pile in piles) > 1:
            raise InputError("shows one card. Give one picture, or one typeface.", key)
        if taught != NO_CLASS and self.held(piles[0]).any():
            raise InputError("teaches a picture that is held out for tests. Teach another.", key)
        return Deck(piles, self.camera, self.scenario.seed, "fresh", self._cut_off({"the card shown": piles}))

    def named(self, name: str, testing: bool, outer: Vary | None = None, inner: Vary | None = None) -> Deck:
        """A deck by its name; `cards` itself has the empty one."""
        inner = inner or PLAIN
        outer = outer or self.scenario.cards.placing
        return self._deal(Deal(name, outer, inner, frozenset(inner.model_fields_set), testing))

    def look(self, *inner: Look) -> Look:
        """The look of `cards`, with others laid over it."""
        return reduce(Look.updated, inner, Look.model_construct().updated(self.scenario.cards))

    @cached_property
    def held_out(self) -> Ints:
        """The marks of the pictures that are kept for tests."""
        if not (share := self.scenario.cards.hold_out):
            return hold_out.NONE
        piles = self.piles("")
        by_class = [
            np.concatenate([hold_out.NONE, *(p.marks[p.classes == number] for p in piles if p.marks is not None)])
            for number in range(len(self.classes))
        ]
        return hold_out.choose(by_class, share, self.scenario.seed, self.file_cache.trained_before)

    def held(self, pile: CardGroup) -> Bools:
        """Which of a pile's figures are kept for tests."""
        return np.full(len(pile.classes), pile.for_tests) if pile.marks is None else np.isin(pile.marks, self.held_out)

    def piles(self, deck: str) -> list[CardGroup]:
        """All of a deck's figures, held out or not."""
        return [pile for _, pile in self._gather(Deal(deck, self.scenario.cards.placing))]

    def taught(self, tasks: Sequence[Task]) -> Ints:
        """The marks of the pictures that these steps, or earlier runs, may have taught the machine."""
        marks = [self.file_cache.trained_before]
        for deck in {task.step.train.deck for task in tasks if task.step.train}:
            marks += [pile.marks for pile in self.piles(deck) if pile.marks is not None]
            marks += [self.loader.dataset_marks] if self.scenario.cards.dataset else []
        for show in (task.step.show for task in tasks):
            if show and show.images and show.teach is not None:
                marks.append(self.loader.pictures(show.images, self.look(show)).marks)
        return np.setdiff1d(np.concatenate(marks), self.held_out)

    def _dealt(self, deal: Deal) -> Deck:
        labelled = list(self._gather(deal))
        if not labelled:
            raise InputError("has no cards to show. Give each class a source, such as {letter: E}.")
        held = [self.held(pile) for _, pile in labelled]
        classes = np.concatenate([pile.classes for _, pile in labelled])
        tested = np.unique(classes[np.concatenate(held)])  # the classes that have held-out pictures
        by_label: dict[str, list[CardGroup]] = {}
        left_out: set[int] = set()  # classes that would mix training pictures into a held-out score
        for (label, pile), own in zip(labelled, held, strict=True):
            kept = own if deal.testing else ~own
            if deal.testing and len(tested) and (pile.marks is not None or self.scenario.cards.dataset):
                left_out |= set(np.setdiff1d(pile.classes, tested).tolist())
            elif deal.testing:
                kept = own | ~np.isin(pile.classes, tested)
            if kept.any():
                by_label.setdefault(label, []).append(pile.only(kept))
        if not (piles := [pile for own in by_label.values() for pile in own]):
            raise InputError("has only held-out pictures, which are never trained on.")
        kind: Kind = "training" if all(pile.steady for pile in piles) else "fresh"
        notes = self._cut_off(by_label)
        if left_out:
            names = first_few([f"class {quoted(self.classes[number])}" for number in sorted(left_out)])
            notes.append(f"Tests leave out {names}, of which no pictures are held out.")
        if deal.testing and len(untested := np.setdiff1d(classes, [*tested, *left_out])) == 0:
            kind = "held-out"
        elif deal.testing and (len(tested) or (self.scenario.cards.hold_out and not deal.deck)):
            names = first_few([f"class {quoted(self.classes[number])}" for number in untested])
            notes.append(f"No pictures could be held out of {names}, so tests show the training cards there.")
        elif deal.testing and not deal.deck and (self.scenario.cards.dataset or self.loader.files):
            notes.append("Tests show the same pictures as training. For a test on new ones, give hold_out: 25%.")
        return Deck(self._fixed(piles, deal), self.camera, self.scenario.seed, kind, notes)

    def _gather(self, deal: Deal) -> Iterator[tuple[str, CardGroup]]:
        """Each pile, with what messages call it."""
        cards = self.scenario.cards
        changes = self.scenario.decks[deal.deck] if deal.deck else DeckChanges.model_construct()
        for part in ("only", "classes"):
            for name in getattr(changes, part) or ():
                class_number(name, self.classes, ("decks", deal.deck, part))
        wanted = {name: number for number, name in enumerate(self.classes) if name in (changes.only or self.classes)}
        others = changes.classes or {}

        def vary(own: Vary) -> Vary:
            whole = deal.outer.updated(own).updated(changes.placing).updated(deal.inner)
            fresh = deal.testing and "copies" not in deal.stated
            return whole.model_copy(update={"copies": None}) if fresh else whole

        if cards.dataset:
            numbers = [number for name, number in wanted.items() if name not in others]
            for pile in self._dataset_piles(vary(PLAIN)):
                yield "the data set's pictures", pile.only(np.isin(pile.classes, numbers))
        for name, number in wanted.items():
            for place, source in enumerate(others.get(name, self.sources[name])):
                key: Key = (*(("decks", deal.deck) if name in others else ("cards",)), "classes", name, place)
                if name not in others and not cards.classes:
                    key = ("cards", "letters" if cards.letters else "folder")
                for pile in self._piles(source, self.look(source, changes), vary(source.vary), number, key):
                    yield f"class {quoted(name)}", pile

    def _dataset_piles(self, vary: Vary) -> Iterator[CardGroup]:
        """The data set in its own order. With `hold_out`, its test part is left alone."""
        data, holding = self.loader.dataset, self.scenario.cards.hold_out
        marks = self.loader.dataset_marks if holding else None
        yield CardGroup(Images(data["x_train"]), data["y_train"].astype(np.intp), vary, marks=marks)
        if "x_test" in data and not holding:
            yield CardGroup(Images(data["x_test"]), data["y_test"].astype(np.intp), vary, for_tests=True)

    def _fixed(self, piles: list[CardGroup], deal: Deal) -> list[CardGroup]:
        """The piles, with those that are always the same, or have `copies`, photographed once and for all."""
        copies = [1 if pile.steady else pile.vary.copies for pile in piles]
        count = sum(len(pile.figures) * (times or 0) for pile, times in zip(piles, copies, strict=True))
        if (self._fixed_cards + 4 * count) * (self.camera.retina.cells + 32) > limits.MEMORY_BYTES:
            total = self._fixed_cards + count
            raise InputError(
                f"{total:,} fixed cards would not fit the memory limit of 2 GB. Give fewer copies or decks."
            )
        self._fixed_cards += count
        fixed, seen = [], dict[int, int]()
        for pile, times in zip(piles, copies, strict=True):
            owner = int(pile.classes[0])
            seen[owner] = seen.get(owner, 0) + 1  # so a class's copies are the same in every deck that has it
            address = (owner, seen[owner], deal.testing, 0)
            fixed.append(pile.fixed(self.camera, times, self.scenario.seed, *address) if times else pile)
        return fixed

    def _piles(self, source: Source, look: Look, vary: Vary, number: int, key: Key) -> Iterator[CardGroup]:
        retina, marks = self.camera.retina, None
        with blaming(key):
            if source.images:
                pictures = self.loader.pictures(source.images, look)
                stacks, marks = [Images(pictures.light)], pictures.marks
            elif source.letter:
                stacks = [self._drawing(source.letter, typeface, look.size) for typeface in look.typeface]
            elif source.shape:
                stacks = [self._drawing(source.shape, "", look.size)]
            else:
                stacks = [from_bitmap(source.bitmap or ["."], retina)]
        for stack in stacks:
            yield CardGroup(stack, np.full(len(stack), number), vary, source.dots or 0.0, marks)

    def _drawing(self, name: str, typeface: str, size: float) -> Images:
        if not typeface or spelling(typeface) in typefaces.BUILT_IN:
            return _built_in(name, spelling(typeface), size, self.camera.retina)
        if (name, typeface, size) not in self._drawn:
            outline = self.loader.letter(name, typeface)
            self._drawn[name, typeface, size] = from_outline(outline, size, self.camera.retina)
        return self._drawn[name, typeface, size]

    def _cut_off(self, by_class: dict[str, list[CardGroup]]) -> list[str]:
        worst = {name: max(self.camera.overhang(p.figures, p.vary) for p in own) for name, own in by_class.items()}
        if not (names := [name for name, cells in worst.items() if cells > UNNOTICED]):
            return []
        return [
            f"The retina's edge can cut off {first_few(names)}, by up to {max(worst.values()):.1f} cells. "
            "Use a smaller size or less shift, or wrap: true."
        ]

    def _code(self, name: str) -> str | None:
        codes = sorted({source.code for source in self.sources[name] if source.code})
        if len(codes) > 1:
            raise InputError(f'has two codes, "{codes[0]}" and "{codes[1]}". Keep one.', ("cards", "classes", name))
        return codes[0] if codes else None
