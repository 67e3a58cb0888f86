"""Runs of the Mark I."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from mark1.analysis import tables
from mark1.analysis.outcome import Outcome
from mark1.analysis.recording import record_of
from mark1.api.classify import Reading, classify
from mark1.api.interrupts import held_back
from mark1.api.run import Ready, Request, Run
from mark1.api.stored_machine import setup_of
from mark1.arrays import Array
from mark1.figures.catalogue import Catalogue
from mark1.figures.perceptron import FIGURES
from mark1.figures.perceptron.story import story
from mark1.figures.report import ReportContent
from mark1.reporter import Reporter, silent
from mark1.results.export import Table, columns
from mark1.results.record import Record
from mark1.scenario.experiment import Experiment
from mark1.scenario.section import Scenario
from mark1.simulation.batch import BLOCK
from mark1.simulation.lab import Lab
from mark1.simulation.setup import Setup


@dataclass
class ReadyPerceptron(Ready):
    name: str
    setup: Setup
    original: Record[Experiment] | None = None
    model: str = "mark1"

    def run(self, trace: Callable[[Any], None] | None = None, progress: Reporter = silent) -> "PerceptronRun":
        lab = Lab(self.setup, listener=trace)
        sizes = [job.most if (job := self.setup.plans.get(n)) else 1 for n in range(len(self.setup.tasks))]
        before = np.cumsum([0, *sizes]).tolist()
        with held_back() as interrupted:
            while not lab.finished and not interrupted.is_set():
                step, trial = lab.place
                progress(self.setup.tasks[step].label, before[step] + trial, before[-1])
                lab.advance((step, trial + (1 if trace else BLOCK)))
            lab.abandon()
            run = PerceptronRun(record_of(lab, self.name))
        self._conclude(run, interrupted.is_set(), ("times", "weights", "trials/answer"))
        return run

    def inputs(self) -> tuple[Scenario, list[Array]]:
        return self.setup.scenario, [*self.setup.library.file_cache.arrays.values(), self.setup.start.weights]


class PerceptronRun(Run, Outcome):
    """A run of the Mark I. Potentiometers, A-units, R-units and steps are numbered from 0."""

    record: Record[Experiment]

    @classmethod
    def prepare(cls, request: Request) -> ReadyPerceptron:
        name, stored = request.document.name, request.stored
        if stored and not request.changed:
            return ReadyPerceptron(name, Setup.again(stored), stored)
        return ReadyPerceptron(name, setup_of(request.document, stored, request.progress))

    def classify(self, cards: Any, *, ink: str | None = None) -> list[Reading]:
        """Show new cards to the machine as the run left it: paths, Pillow images or arrays. A `Reading` for each."""
        return classify(self.record, self.setup, cards, ink)

    @property
    def figures(self) -> Catalogue:
        return FIGURES

    def tables(self) -> dict[str, Table]:
        stored = {name: table(self.record) for name, table in tables.STORED.items()}
        accuracy = tables.accuracy(self.times, self.accuracy)
        steps = columns({"step": number} | step for number, step in enumerate(self.summary["steps"]))
        return {"trials": self.trials, "steps": steps, **stored, "accuracy": accuracy}

    def story(self) -> ReportContent:
        return story(self)

    def headline(self) -> dict[str, Any]:
        """`accuracy` is that of the last test, and each named test has a column of its own."""
        steps = self.summary["steps"]
        trainings, tests = (
            [step for step in steps if step["kind"] == kind and "trials" in step] for kind in ("train", "test")
        )
        measures = ("matched_accuracy", "accuracy")
        row = {key: tests[-1][key] for key in measures if tests and key in tests[-1]}
        named = [test for test in tests if test["name"] != "test"]
        row |= {f"{key}: {test['name']}": test[key] for test in named for key in measures if key in test}
        if trainings:
            row |= {key: sum(step[key] for step in trainings) for key in ("trials", "corrections")}
            row |= {key: trainings[-1][key] for key in ("passes", "running_accuracy", "ended_by", "active_share")}
        return row | {key: self.summary.get(key) for key in ("verdict", "at_stops", "faults", "machine_time_s")}
