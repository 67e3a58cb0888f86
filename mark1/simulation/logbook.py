"""The logbook: a row for each trial, and the tallies of each step."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

from mark1.arrays import Array, Floats, Ints
from mark1.cards.library import NO_CLASS
from mark1.machine.clock import TICKS_A_SECOND
from mark1.machine.perceptron import Perceptron
from mark1.machine.response import UNDECIDED, lamp_text
from mark1.simulation.batch import BLOCK, TrialBatch
from mark1.simulation.state import Progress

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


class Logbook:
    def __init__(self, machine: Perceptron, progress: Progress) -> None:
        self.machine, self.progress = machine, progress
        self._rows: list[dict[str, Array]] = []
        self._trials = 0
        self._block: tuple[int, int] | None = None  # that the last row totals
        self.confusion: list[tuple[int, int, int, int]] = []  # each test's step, class, answer and count
        self._confused: Counter[tuple[int, int]] = Counter()

    def enter(self, tray: TrialBatch, first: int, began: int) -> None:
        """Write up the tray's trials from number `first`, which began at tick `began`, to the last one finished."""
        progress, job = self.progress, tray.job
        if first == progress.trial:
            return
        part = slice(first - tray.start, progress.trial - tray.start)
        held, classes = tray.held[part], tray.classes[part]
        answers = self.machine.r_units.answers(tray.sums[part])
        row = {
            "time_s": (began + (job.to_reading + held).cumsum() - held) / TICKS_A_SECOND,
            "step": np.full(len(held), job.number),
            "trial": np.arange(first, progress.trial),
            "card": tray.cards[part],
            "class": classes,
            "told": tray.told[part],
            "answer": answers,
            "count": np.ones(len(held)),
            "right": (answers == classes) & (classes != NO_CLASS),
            "corrected": held > 0,
            "pulse_s": held / TICKS_A_SECOND,
            "active": tray.active[part] - self.machine.sets.always_on,
        }
        progress.answer = int(answers[-1])
        progress.right += int(np.count_nonzero(row["right"]))
        progress.undecided += int(np.count_nonzero(answers == UNDECIDED))
        progress.corrections += int(np.count_nonzero(held))
        progress.active += int(row["active"].sum())
        progress.silent += int(np.count_nonzero(row["active"] == 0))
        if not job.reinforces:
            self._confused.update(zip(classes.tolist(), answers.tolist(), strict=True))
        if job.matching:
            seen = lamp_counts(classes, self.machine.r_units.lamps(tray.sums[part]))
            progress.lamps = dict(Counter(progress.lamps) + seen)
        self._keep({name: row[name].astype(kind) for name, kind in COLUMNS.items()}, (job.number, first // BLOCK))

    def end_step(self, is_test: bool) -> None:
        if is_test:
            self.confusion += [(self.progress.step, *pair, count) for pair, count in sorted(self._confused.items())]
        self._confused.clear()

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


def lamp_counts(classes: Ints, lamps: Floats) -> Counter[str]:
    """How often each class lit each pattern of lamps, keyed as "class pattern"."""
    pairs, counts = np.unique(np.column_stack([classes, lamps]), axis=0, return_counts=True)
    return Counter({f"{pair[0]:.0f} {lamp_text(pair[1:])}": int(n) for pair, n in zip(pairs, counts, strict=True)})


def matched_accuracy(counts: Mapping[str, int]) -> float:
    """The accuracy when each class is given the pattern of lamps, all different, that suits the machine best."""
    from scipy.optimize import linear_sum_assignment

    classes, patterns = (np.unique(each, return_inverse=True)[1] for each in zip(*map(str.split, counts), strict=True))
    table = np.zeros((classes.max() + 1, patterns.max() + 1))
    table[classes, patterns] = [0 if "?" in key else count for key, count in counts.items()]
    return float(table[linear_sum_assignment(table, maximize=True)].sum() / sum(counts.values()))
