"""Runs of the single neuron and of the multilayer network."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from mark1.api.interrupts import held_back
from mark1.api.run import Ready, Request, Run
from mark1.arrays import Array
from mark1.figures.catalogue import Catalogue
from mark1.figures.report import ReportContent
from mark1.figures.textbook import CATALOGUES, report_text
from mark1.reporter import Reporter, silent
from mark1.results.export import Table, columns
from mark1.results.record import Record
from mark1.scenario.document import Document
from mark1.scenario.reader import read
from mark1.scenario.section import Scenario
from mark1.scenario.textbook import NetworkScenario, NeuronScenario
from mark1.textbook import comparisons, network_training, neuron_training
from mark1.textbook.added_inputs import AddedInputs
from mark1.textbook.examples import Examples
from mark1.textbook.network_outcome import NetworkOutcome, run_network
from mark1.textbook.neuron_outcome import NeuronOutcome, run_neuron
from mark1.textbook.sources import examples_of


@dataclass
class ReadyTextbook(Ready):
    name: str
    model: str
    scenario: NeuronScenario | NetworkScenario
    examples: Examples
    document: Document
    original: Record[Any] | None

    @classmethod
    def of(cls, request: Request) -> "ReadyTextbook":
        scenario, stored = read(request.document), request.stored
        assert isinstance(scenario, NeuronScenario | NetworkScenario)
        as_read = scenario.data.model_dump(exclude={"hold_out"})
        kept = stored and scenario.data.table and stored.scenario.data.model_dump(exclude={"hold_out"}) == as_read
        whole = Examples.unpack(stored) if stored and kept else examples_of(scenario)
        examples, _ = whole.split(scenario.data.hold_out, scenario.seed)
        if isinstance(scenario, NeuronScenario):
            neuron_training.check(
                scenario.neuron, AddedInputs.of(scenario.neuron, examples, scenario.seed).extend(examples)
            )
        else:
            network_training.check(network_training.with_defaults(scenario, examples), examples)
            for settings in comparisons.settings_by_width(scenario, examples):
                network_training.check(settings, examples, scenario.compare.seeds, ("compare", "widths"))
        original = None if request.changed else stored
        return cls(request.document.name, scenario.model, scenario, whole, request.document, original)

    def run(self, trace: Callable[[Any], None] | None = None, progress: Reporter = silent) -> "NeuronRun | NetworkRun":
        with held_back() as interrupted, self.document.blamed():

            def watch(done: int, limit: int) -> bool:
                progress("training", done, limit)
                return not interrupted.is_set()

            run = (
                NeuronRun(run_neuron(self.name, self.scenario, self.examples, watch, trace))
                if isinstance(self.scenario, NeuronScenario)
                else NetworkRun(run_network(self.name, self.scenario, self.examples, watch, trace))
            )
        # The best weights come from a solver and not from training, so their last digits are no part of a repeat.
        self._conclude(run, interrupted.is_set(), run.record.arrays.keys() - {"best_weights"})
        return run

    def inputs(self) -> tuple[Scenario, list[Array]]:
        return self.scenario, [self.examples.inputs, self.examples.targets]

    def measures(self) -> list[str]:
        """Every column that `headline` can have."""
        return list((NeuronRun if isinstance(self.scenario, NeuronScenario) else NetworkRun).HEADLINE)


class TextbookRun(Run):
    HEADLINE: tuple[str, ...]

    @classmethod
    def prepare(cls, request: Request) -> ReadyTextbook:
        return ReadyTextbook.of(request)

    def headline(self) -> dict[str, Any]:
        return {key: self.summary[key] for key in self.HEADLINE if key in self.summary}


class NeuronRun(TextbookRun, NeuronOutcome):
    """A run of the single perceptron."""

    HEADLINE = ("accuracy", "test_accuracy", "updates", "passes", "ended_by", "separable", "radius", "margin", "bound")

    @property
    def figures(self) -> Catalogue:
        figures = CATALOGUES["neuron"]
        return {"updates": figures["updates"]} | figures if self.cycle else figures

    def tables(self) -> dict[str, Table]:
        compare = self.record.scenario.compare
        tables: dict[str, Table] = {"updates": self.updates, "passes": self.passes, "predictions": self.predictions}
        if compare.gates:
            tables["gates"] = self.gates
        if compare.bound:
            tables["bounds"] = self.bounds
        return tables

    def report_content(self) -> ReportContent:
        return report_text.of_neuron(self)


class NetworkRun(TextbookRun, NetworkOutcome):
    """A run of the multilayer perceptron."""

    HEADLINE = ("accuracy", "test_accuracy", "rms_error", "test_rms_error", "loss", "passes", "ended_by")

    def headline(self) -> dict[str, Any]:
        return {key: value for key, value in super().headline().items() if value is not None}

    @property
    def figures(self) -> Catalogue:
        others = ("fit", "approximation") if self.examples.classes else ("regions", "hidden", "widths", "two-units")
        return {name: drawing for name, drawing in CATALOGUES["mlp"].items() if name not in others}

    def tables(self) -> dict[str, Table]:
        tables: dict[str, Table] = {"passes": self.passes, "weights": self.connections, "predictions": self.predictions}
        measure = "accuracy" if self.examples.classes else "rms_error"
        rows = [
            {"hidden": starts.width, "seed": seed, measure: score}
            for starts in self.widths
            for seed, score in zip(starts.seeds, starts.scores.tolist(), strict=True)
        ]
        return tables | ({"widths": columns(rows)} if rows else {})

    def report_content(self) -> ReportContent:
        return report_text.of_network(self)
