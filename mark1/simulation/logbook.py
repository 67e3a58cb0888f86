"""The logbook: a row for each trial, and the tallies of each step."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from mark1.arrays import Array, Floats, Ints
from mark1.cards.library import NO_CLASS
from mark1.machine.clock import TICKS_A_SECOND
from mark1.machine.perceptron import Perceptron
from mark1.machine.reading import Reading
from mark1.machine.response import UNDECIDED
from mark1.simulation.batch import TrialBatch
from mark1.simulation.relabelling import lamp_counts
from mark1.simulation.state import Progress
from mark1.simulation.trial_plan import BLOCK

SINGLE_ROWS = 2_000_000  # after so many trials, a row holds the totals of a whole block
MIXED = -3  # the card, class or answer of such a row

COLUMNS = {
    "time_s": np.float64,  # of the reading
    "step": np.int16,
    "trial": np.int32,
    "card": np.int32,
    "class": np.int16,
    "told": np.int16,
    "answer": np.int16,
    "count": np.int16,  # trials in the row; this and the rest are totals
    "right": np.int16,
    "corrected": np.int16,
    "pulse_s": np.float64,
    "active": np.int64,
}
TOTALS = list(COLUMNS)[list(COLUMNS).index("count") :]


class ShownCard(NamedTuple):
    """A card that was shown by hand."""

    time: int
    sums: Floats
    active: int
    shown: int
    told: int
    held: int = 0


class Logbook:
    """Trials are written up many at a time. One that is not `recorded` keeps only the tallies."""

    def __init__(self, machine: Perceptron, progress: Progress, recorded: bool) -> None:
        self.machine, self.progress, self.recorded = machine, progress, recorded
        self._rows: list[dict[str, Array]] = []
        self._trials = 0
        self._block: tuple[int, int] | None = None  # that the last row totals
        self._following: tuple[TrialBatch, int, int] | None = (
            None  # with the first trial not yet written, and its start
        )
        self._by_hand: list[ShownCard] = []  # in the current step
        self.confusion: list[tuple[int, int, int, int]] = []  # each test's step, class, answer and count
        self._confused: Counter[tuple[int, int]] = Counter()

    def go_on_from(self, other: "Logbook") -> None:
        self._trials, self._block, self._by_hand = other._trials, other._block, list(other._by_hand)
        self._rows = other._rows[:-1] + [_joined([row]) for row in other._rows[-1:]]  # the last may yet be added to
        self.confusion, self._confused = list(other.confusion), other._confused.copy()

    def follow(self, batch: TrialBatch, now: int) -> None:
        """A trial of this batch is beginning."""
        if not self._following or self._following[0] is not batch:
            self.catch_up()
            self._following = batch, self.progress.trial, now

    def catch_up(self) -> None:
        """Write up the trials that have been finished."""
        if not self._following:
            return
        (batch, first, began), progress = self._following, self.progress
        self._following = None
        if first == progress.trial:
            return
        part, plan = slice(first - batch.start, progress.trial - batch.start), batch.plan
        held, classes, sums = batch.held[part], batch.classes[part], batch.sums[part]
        times = began + (plan.to_reading + held).cumsum() - held
        row = self._enter(first, times, batch.cards[part], classes, batch.told[part], sums, batch.active[part], held)
        progress.answer = int(row["answer"][-1])
        progress.right += int(np.count_nonzero(row["right"]))
        progress.undecided += int(np.count_nonzero(row["answer"] == UNDECIDED))
        progress.corrections += int(np.count_nonzero(held))
        progress.active += int(row["active"].sum())
        progress.silent += int(np.count_nonzero(row["active"] == 0))
        if not plan.reinforces:
            self._confused.update(zip(classes.tolist(), row["answer"].tolist(), strict=True))
        if plan.matching:
            progress.lamps = dict(Counter(progress.lamps) + lamp_counts(classes, self.machine.r_units.lamps(sums)))

    def enter_shown(self, now: int, number: int, reading: Reading) -> None:
        """A card of a class, or of NO_CLASS, has been read by hand."""
        if self.recorded:
            self._by_hand.append(ShownCard(now, reading.sums.copy(), len(self.machine.latched), number, number))

    def enter_lesson(self, told: int, held: int) -> None:
        """The card that is up has been taught as a class, or as NO_CLASS, with the button held for so many ticks."""
        self.progress.corrections += held > 0
        if self._by_hand:
            card = self._by_hand[-1]
            told = card.told if told == NO_CLASS else told
            shown = told if card.shown == NO_CLASS else card.shown
            self._by_hand[-1] = card._replace(shown=shown, told=told, held=card.held + held)

    def end_step(self, kind: str) -> dict[str, int]:
        """Gives what only the logbook knows of the step."""
        if kind == "test":
            self.confusion += [(self.progress.step, *pair, count) for pair, count in sorted(self._confused.items())]
        self._confused.clear()
        cards, self._by_hand = self._by_hand, []
        if cards:
            times, sums, active, shown, told, held = (np.array(each) for each in zip(*cards, strict=True))
            self._enter(0, times, np.arange(len(cards)), shown, told, sums, active, held)
        return {"trials": len(cards)} if kind == "by_hand" else {}

    def _enter(
        self, first: int, times: Ints, cards: Ints, classes: Ints, told: Ints, sums: Floats, active: Ints, held: Ints
    ) -> dict[str, Array]:
        answers = self.machine.r_units.answers(sums)
        row: dict[str, Array] = {
            "time_s": times / TICKS_A_SECOND,
            "step": np.full(len(held), self.progress.step),
            "trial": np.arange(first, first + len(held)),
            "card": cards,
            "class": classes,
            "told": told,
            "answer": answers,
            "count": np.ones(len(held)),
            "right": (answers == classes) & (classes != NO_CLASS),
            "corrected": held > 0,
            "pulse_s": held / TICKS_A_SECOND,
            "active": active - self.machine.sets.always_on,
        }
        if self.recorded:
            self._keep(
                {name: row[name].astype(kind) for name, kind in COLUMNS.items()}, (self.progress.step, first // BLOCK)
            )
        return row

    def _keep(self, rows: dict[str, Array], block: tuple[int, int]) -> None:
        room = max(0, SINGLE_ROWS - self._trials)
        self._trials += len(rows["count"])
        if room:
            self._rows.append({name: column[:room] for name, column in rows.items()})
        if room < len(rows["count"]):
            if block != self._block:
                first = {name: column[room : room + 1].copy() for name, column in rows.items()}
                for name in ("card", "class", "told", "answer", *TOTALS):
                    first[name][0] = 0 if name in TOTALS else MIXED
                self._block = block
                self._rows.append(first)
            for name in TOTALS:
                self._rows[-1][name][0] += rows[name][room:].sum()
        if len(self._rows) > 4096:  # many small arrays cost more than what is in them
            self._rows[:-1] = [_joined(self._rows[:-1])]

    def columns(self) -> dict[str, Array]:
        return _joined(self._rows)


def _joined(rows: list[dict[str, Array]]) -> dict[str, Array]:
    return {name: np.concatenate([np.zeros(0, kind), *(row[name] for row in rows)]) for name, kind in COLUMNS.items()}
