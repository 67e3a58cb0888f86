"""The library: all of a scenario's cards, from which each step's deck is made."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, reduce

import numpy as np

from mark1.arrays import Bools, Ints, Light
from mark1.cards import hold_out, shapes, typefaces
from mark1.cards.camera import Camera
from mark1.cards.deck import PLAIN, CardGroup, Deck, DeckKind
from mark1.cards.file_cache import FileCache
from mark1.cards.from_files import FileCards
from mark1.cards.images import Images, digest, from_bitmap, from_outline
from mark1.cards.pictures import Pictures, Use
from mark1.cards.style import Style
from mark1.errors import InputError, Key, blaming, quoted
from mark1.scenario import limits
from mark1.scenario.cards import DeckChanges, Look, Source, class_number
from mark1.scenario.machine import Retina
from mark1.scenario.perceptron import PerceptronScenario
from mark1.scenario.steps import Show
from mark1.scenario.values import spelling
from mark1.scenario.vary import Vary
from mark1.wording import first_few

UNNOTICED = 0.25  # cells of overhang that no photocell's reading could show
NO_CLASS = -1  # of a card that is shown by hand and not taught
NOTHING_HELD_OUT = "Tests show the same pictures as training. For a test on new ones, give hold_out: 25%."
Labelled = list[tuple[str, CardGroup]]  # each group, with what messages call it


@dataclass(frozen=True)
class DeckRequest:
    """All that decides what is in a deck."""

    name: str
    outer: Vary = PLAIN  # that of `cards`
    inner: Vary = PLAIN  # that of the step
    stated: frozenset[str] = frozenset()  # the keys that the step's own `vary` gives
    testing: bool = False

    def vary(self, source: Vary, deck: DeckChanges) -> Vary:
        """The `vary` of `cards`, overridden by the source's, the deck's and the step's. Tests inherit no `copies`."""
        whole = self.outer.updated(source).updated(deck.placing).updated(self.inner)
        return whole.model_copy(update={"copies": None}) if self.testing and "copies" not in self.stated else whole


@lru_cache(maxsize=256)  # a sweep draws the same ones for every seed
def _built_in(name: str, typeface: str, size: float, retina: Retina) -> Images:
    return from_outline(typefaces.built_in(typeface, name) if typeface else shapes.outline(name), size, retina)


class Library:
    def __init__(self, scenario: PerceptronScenario, file_cache: FileCache) -> None:
        self.scenario, self.file_cache = scenario, file_cache
        self.camera = Camera(scenario.machine.retina)
        self.from_files = FileCards(scenario, file_cache)
        self.sources = self.from_files.sources()
        self.classes = tuple(self.sources)
        self.has_cards = bool(scenario.cards.dataset) or any(self.sources.values())
        self.codes = tuple(self._code(name) for name in self.classes)
        self._decks: dict[DeckRequest, Deck] = {}
        self._shown: dict[str, Deck] = {}  # by the text of a `show` step
        self._joined: dict[tuple[tuple[Deck, ...], Vary], Deck] = {}
        self._drawn: dict[tuple[str, str, float], Images] = {}
        self._fixed_cards = 0  # in all the decks made so far

    def named(self, name: str, testing: bool, outer: Vary | None = None, inner: Vary | None = None) -> Deck:
        """A deck by its name; `cards` itself has the empty one."""
        request = self._request(name, testing, outer, inner)
        if request not in self._decks:
            self._decks[request] = self._build_deck(request)
        return self._decks[request]

    def groups(self, deck: str, outer: Vary | None = None, inner: Vary | None = None) -> list[CardGroup]:
        """All of a deck's figures, held out or not."""
        return [group for _, group in self._labelled_groups(self._request(deck, False, outer, inner))]

    def _request(self, name: str, testing: bool, outer: Vary | None, inner: Vary | None) -> DeckRequest:
        inner = inner or PLAIN
        stated = frozenset(inner.model_fields_set)
        return DeckRequest(name, outer or self.scenario.cards.placing, inner, stated, testing)

    def look(self, *inner: Look) -> Look:
        """The look of `cards`, with others laid over it."""
        return reduce(Look.updated, inner, Look.model_construct().updated(self.scenario.cards))

    @cached_property
    def style(self) -> Style:
        """How new pictures are made into cards: like the scenario's own pictures, or else to resemble its cards."""
        pictures = [source for sources in self.sources.values() for source in sources if source.images]
        if pictures or not self.has_cards:
            return Style(self.look(*pictures[:1]))
        if self.scenario.cards.dataset:
            return Style.like(self.from_files.dataset["x_train"], self.look(), of_dataset=True)
        cards = self.named("", testing=False).typical().reshape(-1, self.camera.retina.rows, self.camera.retina.columns)
        return Style.like(cards, self.look(), of_dataset=False)

    @cached_property
    def held_out(self) -> Ints:
        """The digests of the pictures that `hold_out` keeps for tests."""
        if not (share := self.scenario.cards.hold_out):
            return hold_out.NONE
        by_class = [[hold_out.NONE] for _ in self.classes]
        for group in self.groups(""):
            if group.digests is not None and group.use != Use.TESTS:
                for number in np.unique(group.classes):
                    by_class[number].append(group.digests[group.classes == number])
        digests = [np.concatenate(own) for own in by_class]
        return hold_out.choose(digests, share, self.scenario.seed, self.file_cache.trained_before)

    def held(self, group: CardGroup) -> Bools:
        """Which of a group's figures are kept for tests."""
        if group.use == Use.TESTS or group.digests is None:
            return np.full(len(group.classes), group.use == Use.TESTS)
        return np.isin(group.digests, self.held_out)

    def figures_behind(self, light: Light, number: int) -> list[int]:
        """The digests of the figures that a card shown by hand may be. `number` is its class, or NO_CLASS."""
        own = digest(light)
        if own in self._figure_by_light or number == NO_CLASS or not self._usual_decks:
            return [self._figure_by_light.get(own, own)]
        deck = self._usual_decks[0]  # it was placed afresh, and so may be any figure of its class
        figures: list[int] = deck.digests[deck.classes == number].tolist()
        return figures

    @cached_property
    def _usual_decks(self) -> list[Deck]:
        own = [self.named("", testing) for testing in (False, True) if self.has_cards]
        return own + [self.named(name, testing=True) for name in self.scenario.decks]

    @cached_property
    def _figure_by_light(self) -> dict[int, int]:
        """Each figure's digest, by the digest of its typical light."""
        found: dict[int, int] = {}
        for deck in self._usual_decks:
            found |= zip(map(digest, deck.typical()), deck.digests.tolist(), strict=True)
        return found

    def pictures(self, source: Source, deck: DeckChanges | None = None) -> Pictures:
        """The cards of an `images` or `pixels` source, as a deck shows them."""
        if not source.images:
            return Pictures.from_text(source.pixels or "", self.camera.retina)
        return self.from_files.pictures(source.images, self.look(source, deck) if deck else self.look(source))

    def folder_pictures(self, name: str) -> dict[str, Pictures]:
        """A deck's pictures that no source of `classes` names: its own folder, or else the test part of `cards`."""
        deck, found = self.changes(name), {}
        key: Key = ("decks", name, "folder") if deck.folder else ("cards", "folder")
        with blaming(key):
            folders = self.from_files.deck_folders(deck.folder) if deck.folder else self.from_files.test_folders
            for label, typed in folders.items():
                class_number(label, self.classes, key)
                if deck.folder:
                    pictures = self.from_files.pictures(typed, self.style.look.updated(deck), self.style.of_dataset)
                    light = self.style.applied(pictures.light, self.camera)
                    found[label] = replace(pictures, light=light, use=Use.WHOLE)
                elif label not in (deck.classes or ()):
                    found[label] = replace(self.from_files.pictures(typed, self.look(deck)), use=Use.TESTS)
        return found

    def changes(self, deck: str) -> DeckChanges:
        return self.scenario.decks[deck] if deck else DeckChanges.model_construct()

    def one_card(self, show: Show, key: Key = ()) -> Deck:
        """The deck of a `show` step."""
        if (stated := show.model_dump_json(exclude_unset=True)) in self._shown:
            return self._shown[stated]
        taught = NO_CLASS if show.teach is None else class_number(show.teach, self.classes, (*key, "teach"))
        with blaming(key):
            groups = self._groups_of(show, self.changes(""), show.vary, taught)
        if sum(len(group.figures) for group in groups) > 1:
            raise InputError("shows one card. Give one picture, or one typeface.", key)
        if taught != NO_CLASS and self.held(groups[0]).any():
            raise InputError("teaches a picture that is held out for tests. Teach another.", key)
        notes = self._overhang_notes({"the card shown": groups})
        self._shown[stated] = Deck(groups, self.camera, self.scenario.seed, "fresh", notes)
        return self._shown[stated]

    def joined(self, cards: tuple[Deck, ...], vary: Vary) -> Deck:
        """One deck of several that have one card each, placed in a new way."""
        if (cards, vary) not in self._joined:
            groups = [replace(card.sources[0], vary=vary) for card in cards]
            kind: DeckKind = "training" if all(group.steady for group in groups) else "fresh"
            groups = self._fixed(groups, testing=False) if vary.copies else groups
            self._joined[cards, vary] = Deck(groups, self.camera, self.scenario.seed, kind, [])
        return self._joined[cards, vary]

    def _build_deck(self, request: DeckRequest) -> Deck:
        if not (labelled := list(self._labelled_groups(request))):
            raise InputError("has no cards to show. Give each class a source, such as {letter: E}.")
        if request.testing:
            labelled, all_held_out, notes = self._test_groups(labelled, request.name)
        else:
            labelled, all_held_out, notes = self._training_groups(labelled), False, []
        by_label: dict[str, list[CardGroup]] = {}
        for label, group in labelled:
            by_label.setdefault(label, []).append(group)
        groups = [group for own in by_label.values() for group in own]
        kind: DeckKind = (
            "held-out" if all_held_out else "training" if all(group.steady for group in groups) else "fresh"
        )
        fixed = self._fixed(groups, request.testing)
        return Deck(fixed, self.camera, self.scenario.seed, kind, self._overhang_notes(by_label) + notes)

    def _training_groups(self, labelled: Labelled) -> Labelled:
        kept = [(label, group.only(~held)) for label, group in labelled if not (held := self.held(group)).all()]
        if not kept:
            raise InputError("has only held-out pictures, which are never trained on.")
        return kept

    def _test_groups(self, labelled: Labelled, deck: str) -> tuple[Labelled, bool, list[str]]:
        """What a test shows, whether all of that is held out, and notes on the classes of which nothing is."""
        cards = self.scenario.cards
        held = [self.held(group) | (group.use == Use.WHOLE) for _, group in labelled]
        classes = np.concatenate([group.classes for _, group in labelled])
        tested = np.unique(classes[np.concatenate(held)])  # the classes that have held-out pictures
        kept: Labelled = []
        left_out: set[int] = set()  # classes that would mix training pictures into a held-out score
        for (label, group), shown in zip(labelled, held, strict=True):
            if len(tested) and (group.is_pictures or cards.dataset):
                left_out |= set(np.setdiff1d(group.classes, tested).tolist())
            else:
                shown = shown | ~np.isin(group.classes, tested)
            if shown.any():
                kept.append((label, group.only(shown)))

        notes = []
        if left_out:
            notes.append(f"Tests leave out {self._class_list(sorted(left_out))}, of which no pictures are held out.")
        untested = np.setdiff1d(classes, [*tested, *left_out]).tolist()
        if untested and (len(tested) or (cards.hold_out and not deck)):
            names = self._class_list(untested)
            notes.append(f"No pictures could be held out of {names}, so tests show the training cards there.")
        elif untested and not deck and any(group.is_pictures for _, group in kept):
            notes.append(NOTHING_HELD_OUT)
        return kept, not untested and not any(group.use == Use.WHOLE for _, group in kept), notes

    def _class_list(self, numbers: list[int]) -> str:
        return first_few([f"class {quoted(self.classes[number])}" for number in numbers])

    def _labelled_groups(self, request: DeckRequest) -> Iterator[tuple[str, CardGroup]]:
        """All of a deck's groups, each with what messages call it."""
        cards, deck = self.scenario.cards, self.changes(request.name)
        for part in ("only", "classes"):
            for name in getattr(deck, part) or ():
                class_number(name, self.classes, ("decks", request.name, part))
        wanted = {name: number for number, name in enumerate(self.classes) if name in (deck.only or self.classes)}
        replaced = dict.fromkeys(self.classes, ()) if deck.folder else deck.classes or {}
        if cards.dataset and not deck.folder:
            numbers = [number for name, number in wanted.items() if name not in replaced]
            for group in self._dataset_groups(request.vary(PLAIN, deck)):
                yield "the data set's pictures", group.only(np.isin(group.classes, numbers))
        in_folder = self.folder_pictures(request.name)
        for name, number in wanted.items():
            label = f"class {quoted(name)}"
            for place, source in enumerate(replaced.get(name, self.sources[name])):
                key: Key = (*(("decks", request.name) if name in replaced else ("cards",)), "classes", name, place)
                if name not in replaced and not cards.classes:
                    key = ("cards", "letters" if cards.letters else "folder")
                with blaming(key):
                    groups = self._groups_of(source, deck, request.vary(source.vary, deck), number)
                yield from ((label, group) for group in groups)
            if name in in_folder:
                yield label, _picture_group(in_folder[name], request.vary(PLAIN, deck), number)

    def _dataset_groups(self, vary: Vary) -> Iterator[CardGroup]:
        """The data set in its own order."""
        for part, figures in self.from_files.dataset_parts.items():
            yield CardGroup(
                figures,
                self.from_files.dataset[f"y_{part}"].astype(np.intp),
                vary,
                digests=figures.digests if self.scenario.cards.hold_out else None,
                names=np.arange(len(figures)),
                name_format=f"x_{part}[{{}}]",
                use=Use.TESTS if part == "test" else Use.SPLIT,
            )

    def _groups_of(self, source: Source, deck: DeckChanges, vary: Vary, number: int) -> list[CardGroup]:
        """One source's figures, as cards of class `number`."""
        if source.images or source.pixels is not None:
            return [_picture_group(self.pictures(source, deck), vary, number)]
        look = self.look(source, deck)
        if source.letter:
            figures = [self._drawing(source.letter, typeface, look.size) for typeface in look.typeface]
        elif source.shape:
            figures = [self._drawing(source.shape, "", look.size)]
        else:
            figures = [from_bitmap(source.bitmap or ["."], self.camera.retina)]
        return [CardGroup(figure, np.full(1, number), vary, source.dots or 0.0) for figure in figures]

    def _fixed(self, groups: list[CardGroup], testing: bool) -> list[CardGroup]:
        """The groups, with those that are always the same, or have `copies`, photographed once and for all."""
        copies = [1 if group.steady else group.vary.copies for group in groups]
        count = sum(len(group.figures) * (times or 0) for group, times in zip(groups, copies, strict=True))
        if (self._fixed_cards + 4 * count) * (self.camera.retina.cells + 32) > limits.MEMORY_BYTES:
            total, limit = self._fixed_cards + count, limits.memory()
            raise InputError(
                f"{total:,} fixed cards would not fit the memory limit of {limit}. Give fewer copies or decks."
            )
        self._fixed_cards += count
        fixed, seen = [], dict[int, int]()
        for group, times in zip(groups, copies, strict=True):
            owner = int(group.classes[0])
            seen[owner] = seen.get(owner, 0) + 1  # so a class's copies are the same in every deck that has it
            address = (owner, seen[owner], testing, 0)
            fixed.append(group.fixed(self.camera, times, self.scenario.seed, *address) if times else group)
        return fixed

    def _drawing(self, name: str, typeface: str, size: float) -> Images:
        if not typeface or spelling(typeface) in typefaces.BUILT_IN:
            return _built_in(name, spelling(typeface), size, self.camera.retina)
        if (name, typeface, size) not in self._drawn:
            outline = self.from_files.letter(name, typeface)
            self._drawn[name, typeface, size] = from_outline(outline, size, self.camera.retina)
        return self._drawn[name, typeface, size]

    def _overhang_notes(self, by_label: dict[str, list[CardGroup]]) -> list[str]:
        """A note, if a placement can push figures off the retina."""
        worst = {name: max(self.camera.overhang(g.figures, g.vary) for g in own) for name, own in by_label.items()}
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


def _picture_group(pictures: Pictures, vary: Vary, number: int) -> CardGroup:
    classes = np.full(len(pictures.light), number)
    figures = Images(pictures.light)
    return CardGroup(figures, classes, vary, digests=pictures.digests, names=pictures.names, use=pictures.use)
