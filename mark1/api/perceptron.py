"""Runs of the Mark I."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from mark1.api.interrupts import held_back
from mark1.api.run import Interrupted, Ready, Reporter, Request, Run, silent
from mark1.api.stored_machine import continued
from mark1.arrays import Array, Floats, Ints
from mark1.cards.stock import Stock
from mark1.lab import hindsight, tables, twin
from mark1.lab.lab import Lab
from mark1.lab.setup import Setup
from mark1.lab.tray import BLOCK
from mark1.lab.write_up import write_up
from mark1.machine.ledger import CAUSES
from mark1.results.record import Record
from mark1.scenario.experiment import Experiment
from mark1.scenario.reader import read


@dataclass
class ReadyPerceptron(Ready):
    name: str
    setup: Setup
    original: Record[Experiment] | None = None  # that this repeats
    model: str = "mark1"

    def run(self, trace: Callable[[Any], None] | None = None, progress: Reporter = silent) -> "PerceptronRun":
        lab = Lab(self.setup, listener=trace)
        sizes = [job.most if (job := self.setup.jobs.get(n)) else 1 for n in range(len(self.setup.tasks))]
        before = np.cumsum([0, *sizes]).tolist()
        with held_back() as interrupted:
            while not lab.finished and not interrupted.is_set():
                step, trial = lab.place
                progress(self.setup.tasks[step].label, before[step] + trial, before[-1])
                lab.advance((step, trial + (1 if trace else BLOCK)))
            lab.abandon()
            run = PerceptronRun(write_up(lab, self.name))
        if interrupted.is_set():
            raise Interrupted(run)
        if self.original:
            run.summary["same_as_original"] = all(
                np.array_equal(run.record.arrays[name], self.original.arrays[name])
                for name in ("times", "weights", "trials/answer")
            )
        return run


class PerceptronRun(Run):
    """A run of the Mark I. Potentiometers, A-units, R-units and steps are numbered from 0."""

    record: Record[Experiment]

    @classmethod
    def prepare(cls, request: Request) -> ReadyPerceptron:
        name, stored = request.document.name, request.stored
        if stored and not request.changed:
            return ReadyPerceptron(name, Setup.again(stored), stored)
        scenario, earlier = read(request.document), None
        assert isinstance(scenario, Experiment)
        if scenario.machine.from_:
            scenario, earlier = continued(scenario, request.document.get("machine"))
        return ReadyPerceptron(name, Setup.of(scenario, Stock(stored.group("cards") if stored else None), earlier))

    @cached_property
    def setup(self) -> Setup:
        """The decks and parts that the run had."""
        return Setup.again(self.record)

    @property
    def classes(self) -> list[str]:
        return list(self.summary["classes"])

    @cached_property
    def trials(self) -> dict[str, Array]:
        """A row for each trial, as columns ready for `pandas.DataFrame`."""
        return tables.trials(self.record)

    @property
    def times(self) -> Floats:
        """The machine seconds of each sample. The first is the start, and the last the end."""
        return self.record.arrays["times"]

    @property
    def weights(self) -> Floats:
        """Samples × potentiometers, in seconds of nominal motor travel."""
        return self.record.arrays["weights"]

    @property
    def a_unit(self) -> Ints:
        """The A-unit of each potentiometer."""
        return self.record.arrays["wiring/a_unit"]

    @property
    def r_unit(self) -> Ints:
        """The R-unit of each potentiometer."""
        return self.record.arrays["wiring/r_unit"]

    @property
    def ledger(self) -> dict[str, Floats]:
        """Each potentiometer's signed movement, by cause. Together they make last minus first weights."""
        return self.record.group("ledger")

    @property
    def ledger_over_time(self) -> dict[str, Array]:
        """The ledger at each sample: cause → samples × potentiometers, in single precision."""
        moved, nothing = self.record.group("ledger_over_time"), np.broadcast_to(np.float32(0), self.weights.shape)
        return {cause: moved.get(cause, nothing) for cause in CAUSES}

    @cached_property
    def faults(self) -> dict[str, Array]:
        """A row for each fault, as columns."""
        return tables.faults(self.record)

    @cached_property
    def accuracy(self) -> dict[str, Floats]:
        """Each deck's accuracy at each of `times`. That of `cards` itself is under "cards"."""
        samples, faults = self.record.group("samples"), self.record.details["faults"]
        return self._by_deck(hindsight.accuracy(self.setup, self.weights, samples, faults))

    @cached_property
    def twin(self) -> dict[str, Any]:
        """The ideal twin's `weights` and `accuracy`, and its `distance` and `angle_deg` from this run, at `times`."""
        compared: dict[str, Any] = twin.compare(self.record, self.setup)
        return compared | {"accuracy": self._by_deck(compared["accuracy"])}

    def _by_deck(self, rows: Floats) -> dict[str, Floats]:
        return {name or "cards": row for name, row in zip(self.setup.test_decks, rows, strict=True)}

    def headline(self) -> dict[str, Any]:
        """`accuracy` is that of the last test, and each named test has a column of its own."""
        steps = self.summary["steps"]
        trainings, tests = (
            [step for step in steps if step["kind"] == kind and "trials" in step] for kind in ("train", "test")
        )
        row = {key: tests[-1][key] for key in ("accuracy", "matched_accuracy") if tests and key in tests[-1]}
        row |= {f"accuracy: {test['name']}": test["accuracy"] for test in tests if test["name"] != "test"}
        if trainings:
            row |= {key: sum(step[key] for step in trainings) for key in ("trials", "corrections")}
            row |= {key: trainings[-1][key] for key in ("passes", "running_accuracy", "ended_by", "active_share")}
        return row | {key: self.summary[key] for key in ("at_stops", "faults", "machine_time_s")}
