"""Runs of the Mark I."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from mark1.analysis import headline, tables
from mark1.analysis.outcome import Outcome
from mark1.api.classify import Classified, classify
from mark1.api.run import Ready, Request, Run
from mark1.api.stored_machine import setup_of
from mark1.arrays import Array, Floats
from mark1.errors import InputError, quoted
from mark1.figures.catalogue import Catalogue
from mark1.figures.perceptron import FIGURES
from mark1.figures.perceptron.report_text import report_content
from mark1.figures.report import ReportContent
from mark1.machine.custom import name_of
from mark1.machine.laws import Law
from mark1.reporter import Reporter, silent
from mark1.results.export import Table, columns
from mark1.results.record import Record
from mark1.scenario.experiment import Experiment
from mark1.scenario.section import Scenario
from mark1.simulation import checks
from mark1.simulation.rules import Rule
from mark1.simulation.setup import Setup


@dataclass
class ReadyPerceptron(Ready):
    name: str
    setup: Setup
    original: Record[Experiment] | None = None
    model: str = "mark1"

    @classmethod
    def of(cls, request: Request, earlier: Record[Experiment] | None = None) -> "ReadyPerceptron":
        """A stored run as it was; or a new scenario, which may be for the machine that an `earlier` run left."""
        stored, names = request.stored, _names(request.rule, request.law)
        if stored and not request.changed and names.items() <= stored.scenario.custom.written().items():
            setup = Setup.again(stored)
        else:
            setup, stored = setup_of(request, names, earlier), None
            checks.check_meaning(setup.scenario, setup.tasks, setup.plans)
        setup = replace(setup, rule=request.rule, law=request.law)
        setup.check_parts()
        return cls(request.document.name, setup, stored)

    def run(self, trace: Callable[[Any], None] | None = None, progress: Reporter = silent) -> "PerceptronRun":
        from mark1.api.simulator import Simulator  # which imports this module

        simulator = Simulator(self, trace=trace)
        simulator.finish(progress)
        run = simulator.result()
        self._conclude(run, False, ("times", "weights", "trials/answer"))
        return run

    def inputs(self) -> tuple[Scenario, list[Array]]:
        return self.setup.scenario, [*self.setup.library.file_cache.arrays.values(), self.setup.start.weights]

    def measures(self) -> list[str]:
        return headline.columns(self.setup.tasks)


def _names(rule: Rule | None, law: Law | None) -> dict[str, str]:
    """Of the user's own parts that are given."""
    given = {kind: part for kind, part in (("rule", rule), ("law", law)) if part is not None}
    for kind, part in given.items():
        if not callable(part):
            raise InputError(f"{kind}= takes a function, not {quoted(part)}. Built-in ones are chosen in the scenario.")
    return {kind: name_of(part) for kind, part in given.items()}


class PerceptronRun(Run, Outcome):
    """A run of the Mark I. Potentiometers, A-units, R-units and steps are numbered from 0."""

    record: Record[Experiment]

    def __init__(self, record: Record[Experiment], rule: Rule | None = None, law: Law | None = None) -> None:
        super().__init__(record)
        self.rule, self.law = rule, law
        for kind, name in _names(rule, law).items():
            if name != (own := getattr(record.scenario.custom, kind)):
                had = f"the {kind} {quoted(own)}" if own else f"no {kind} from Python"
                raise InputError(f"this run had {had}, not {quoted(name)}.")

    @classmethod
    def prepare(cls, request: Request) -> ReadyPerceptron:
        ready = ReadyPerceptron.of(request)
        if not ready.original:
            checks.check_complete(ready.setup.scenario, ready.setup.tasks, ready.setup.plans)
        return ready

    def classify(self, cards: Any, *, ink: str | None = None, fit: str | None = None) -> list[Classified]:
        """Show new cards to the machine as the run left it: paths, Pillow images or arrays. An answer for each."""
        return classify(self, cards, ink, fit=fit)

    @property
    def figures(self) -> Catalogue:
        return FIGURES

    def tables(self) -> dict[str, Table]:
        stored = {name: table(self.record) for name, table in tables.STORED.items()}
        accuracy = tables.accuracy(self.times, self.accuracy)
        steps = columns({"step": number} | step for number, step in enumerate(self.summary["steps"]))
        return {"trials": self.trials, "steps": steps, **stored, "accuracy": accuracy}

    def report_content(self) -> ReportContent:
        return report_content(self)

    def headline(self) -> dict[str, Any]:
        return headline.headline(self.summary)

    def accuracy_curve(self) -> tuple[Floats, Floats] | None:
        curve = self.record.group("retention")
        return (curve["times"], curve["accuracy"]) if curve else None
