"""Runs of the single neuron and of the multilayer network."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any

from mark1.api.interrupts import held_back
from mark1.api.run import Interrupted, Run
from mark1.arrays import Array
from mark1.figures.catalogue import Catalogue
from mark1.figures.report import ReportContent
from mark1.reporter import Reporter
from mark1.results.export import Columns, columns
from mark1.results.setup import Setup
from mark1.scenario.document import Document
from mark1.scenario.reader import read
from mark1.textbook import comparisons, network_training, neuron_training
from mark1.textbook.added_inputs import AddedInputs
from mark1.textbook.examples import Examples
from mark1.textbook.figures import CATALOGUES, report_text
from mark1.textbook.network_outcome import NetworkOutcome, run_network
from mark1.textbook.neuron_outcome import NeuronOutcome, run_neuron
from mark1.textbook.scenario import NetworkScenario, NeuronScenario
from mark1.textbook.sources import examples_of


@dataclass(frozen=True, eq=False)
class TextbookSetup(Setup):
    scenario: NeuronScenario | NetworkScenario
    examples: Examples  # all of them, held out or not
    document: Document | None = None  # which gives an error in training its file and line

    def arrays_read(self) -> list[Array]:
        return [self.examples.inputs, self.examples.targets]


class TextbookRun(Run):
    HEADLINE: tuple[str, ...]

    @classmethod
    def set_up(cls, document: Document, like: TextbookSetup | None, progress: Reporter) -> TextbookSetup:
        if like and like.original and document.states(like.scenario):
            return like
        scenario = read(document)
        assert isinstance(scenario, NeuronScenario | NetworkScenario)
        as_read = scenario.data.model_dump(exclude={"hold_out"})
        own = scenario.data.table or scenario.data.points  # these stay as a stored run has them, signs and all
        kept = like and own and like.scenario.data.model_dump(exclude={"hold_out"}) == as_read
        whole = like.examples if like and kept else examples_of(scenario)
        examples, _ = whole.split(scenario.data.hold_out, scenario.seed)
        if isinstance(scenario, NeuronScenario):
            added = AddedInputs.of(scenario.neuron, examples, scenario.seed)
            neuron_training.check(scenario.neuron, added.extend(examples))
        else:
            network_training.check(network_training.with_defaults(scenario, examples), examples)
            for settings in comparisons.settings_by_width(scenario, examples):
                network_training.check(settings, examples, scenario.compare.seeds, ("compare", "widths"))
        return TextbookSetup(document.name, scenario, None, whole, document)

    @classmethod
    def perform(cls, setup: TextbookSetup, trace: Callable[[Any], None] | None, progress: Reporter) -> "TextbookRun":
        with held_back() as interrupted, setup.document.blamed() if setup.document else nullcontext():

            def watch(done: int, limit: int) -> bool:
                progress("training", done, limit)
                return not interrupted.is_set()

            train: Any = run_neuron if isinstance(setup.scenario, NeuronScenario) else run_network
            run = cls(train(setup.name, setup.scenario, setup.examples, watch, trace))
        if interrupted.is_set():
            raise Interrupted(run)
        # The best weights come from a solver and not from training, so their last digits are no part of a repeat.
        run.compare_with(setup.original, run.record.arrays.keys() - {"best_weights"})
        return run

    @classmethod
    def measures(cls, setup: TextbookSetup) -> list[str]:
        return list(cls.HEADLINE)

    @property
    def setup(self) -> TextbookSetup:
        return TextbookSetup(self.record.name, self.record.scenario, self.record, Examples.unpack(self.record))

    def headline(self) -> dict[str, Any]:
        return {key: self.summary[key] for key in self.HEADLINE if key in self.summary}


class NeuronRun(TextbookRun, NeuronOutcome):
    """A run of the single perceptron."""

    HEADLINE = ("accuracy", "test_accuracy", "updates", "passes", "ended_by", "separable", "radius", "margin", "bound")

    @property
    def figures(self) -> Catalogue:
        figures = CATALOGUES["neuron"]
        return {"updates": figures["updates"]} | figures if self.cycle else figures

    def tables(self) -> dict[str, Columns]:
        compare = self.record.scenario.compare
        tables: dict[str, Columns] = {"updates": self.updates, "passes": self.passes, "predictions": self.predictions}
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

    def tables(self) -> dict[str, Columns]:
        tables: dict[str, Columns] = {
            "passes": self.passes,
            "weights": self.connections,
            "predictions": self.predictions,
        }
        measure = "accuracy" if self.examples.classes else "rms_error"
        rows = [
            {"hidden": starts.width, "seed": seed, measure: score}
            for starts in self.widths
            for seed, score in zip(starts.seeds, starts.scores.tolist(), strict=True)
        ]
        return tables | ({"widths": columns(rows)} if rows else {})

    def report_content(self) -> ReportContent:
        return report_text.of_network(self)
