"""Whole scenarios for the textbook's models: the single neuron and the multilayer network."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from mark1.errors import InputError
from mark1.scenario.section import REQUIRED, Scenario, Section, setting
from mark1.scenario.values import Number, OrNone, Several, Switch, Whole, accepts, is_none, listed
from mark1.textbook.data import Data

PASSES = 1_000_000
Count = Annotated[Whole, Field(ge=1)]
Margin = Annotated[Number, Field(ge=0.01, lt=1)]


class Start(Section):
    """The weights before the first example."""

    weights: Several[Number] = setting((), "One for each input; by default all 0.")
    bias: Number = setting(0.0, "The bias.")

    @classmethod
    def expand(cls, given: Any) -> Any:
        if is_none(given) or given in ("0", "zero"):
            return {}
        return {"weights": given} if isinstance(given, list) else given


class Neuron(Section):
    """One threshold unit, and how it is corrected."""

    rate: Number = setting(1.0, "The learning rate η.", ge=1e-12)
    form: Literal["signed", "binary"] = setting(
        "signed", "`signed` counts a sum of 0 as a mistake for both classes; `binary` reads it as the negative class."
    )
    bias: Switch = setting(True, "Learn a bias. Without one, the boundary goes through the origin.")
    order: Literal["listed", "shuffled"] = setting("listed", "The order of the examples in each pass.")
    passes: Whole = setting(1000, "The most passes through the examples.", "passes", ge=1, le=PASSES)
    updates: OrNone[Annotated[Whole, Field(ge=0)]] = setting(
        None, "Stop before making more updates than this.", "updates"
    )
    start: Start = setting(
        Start.model_construct(), "The first `weights` and `bias`, by default 0. A bare list gives the weights."
    )
    products: Switch = setting(False, "Add the product of each pair of inputs, such as x₁x₂, as an input.")
    a_units: Whole = setting(0, "Add inputs that are 1 on one side of a random line, else 0.", "units", ge=0, le=5000)

    @model_validator(mode="after")
    def _bias_to_start(self) -> Self:
        if self.start.bias and not self.bias:
            raise InputError("is given, but the neuron has bias: false. Remove one.", ("start", "bias"))
        return self


class NeuronComparisons(Section):
    """Further figures, each of which trains the same neuron on other examples."""

    gates: Switch = setting(False, "Try all 16 gates of two inputs.")
    bound: Switch = setting(False, "Try generated sets of each margin and dimension, against the bound.")
    margins: Several[Margin] = setting(
        (0.4, 0.2, 0.1, 0.05, 0.025), "The margins that `bound` tries.", min_length=1, max_length=7
    )
    dimensions: Several[Annotated[Count, Field(le=2000)]] = setting(
        (2, 10, 100, 1000), "The dimensions that `bound` tries.", min_length=1, max_length=7
    )
    seeds: Whole = setting(5, "The sets generated for each margin and dimension.", ge=1, le=100)


class Layer(Section):
    """The connections into one layer of units."""

    weights: tuple[Several[Number], ...] = setting(REQUIRED, "A row for each unit, with a weight for each input.")
    biases: Several[Number] = setting(REQUIRED, "One for each unit.")


class Network(Section):
    """Layers of units, trained by backpropagation."""

    hidden: Annotated[
        tuple[Count, ...],
        BeforeValidator(lambda value: [] if is_none(value) else listed(value)),
        accepts("integer", "string", "array", "null"),
    ] = setting((4,), "The units in each hidden layer, as `4` or `[8, 4]`; or `none`.", "units", max_length=100)
    activation: Literal["sigmoid", "tanh", "relu", "step"] = setting(
        "sigmoid", "What hidden units make of their sums. With `step`, the outputs for classes are steps too."
    )
    method: Literal["auto", "gradient-descent", "adam"] = setting(
        "auto", "How a gradient changes the weights. `auto` is `adam` for a table or a curve, else `gradient-descent`."
    )
    rate: OrNone[Annotated[Number, Field(gt=0)]] = setting(
        None, "The learning rate; by default 0.3, or 0.05 for `adam`, and less if a layer is wider than 16."
    )
    momentum: Number = setting(0.9, "The share of the last change that carries over.", ge=0, lt=1)
    batch: Whole = setting(200, "The most examples used for one change of weights.", "examples", ge=1)
    passes: OrNone[Annotated[Whole, Field(ge=0, le=PASSES)]] = setting(
        None, "The most passes; by default enough for 3,000 changes of weights, and at least 20.", "passes"
    )
    goal: OrNone[Annotated[Number, Field(ge=0)]] = setting(
        None, "Stop once every class is right and the loss is this low; by default 0.01, or 0.0001 for a curve."
    )
    start: OrNone[tuple[Layer, ...]] = setting(
        None, "Each layer's first `weights`, a row for each unit, and `biases`; by default random."
    )


class NetworkComparisons(Section):
    """Further figures, each of which trains other networks on the same examples."""

    widths: Several[Count] = setting((), "Try one hidden layer of each of these sizes.", "units", max_length=8)
    seeds: Whole = setting(5, "The random starts for each width.", ge=1, le=1000)
    step_units: Switch = setting(False, "Try the same network with step units.")


class Textbook(Scenario):
    """What both textbook models share."""

    data: Data = setting(REQUIRED, "The examples.")

    def resolved(self) -> dict[str, Any]:
        whole = super().resolved()
        data = {key: value for key, value in whole["data"].items() if value is not None}  # the other sources' keys
        return whole | {"data": data}


class NeuronScenario(Textbook):
    """A scenario for the single perceptron."""

    model: Literal["neuron"] = setting(REQUIRED, "What is simulated: `mark1`, `neuron` or `mlp`.")
    neuron: Neuron = setting(Neuron.model_construct(), "One threshold unit, and how it is corrected.")
    compare: NeuronComparisons = setting(NeuronComparisons.model_construct(), "Further figures.")

    @model_validator(mode="after")
    def _classes_only(self) -> Self:
        if stray := self.data.given("curve", "value_column"):
            raise InputError("is for model: mlp. One neuron parts two classes, and fits no curve.", ("data", stray[0]))
        return self


class NetworkScenario(Textbook):
    """A scenario for the multilayer perceptron."""

    model: Literal["mlp"] = setting(REQUIRED, "What is simulated: `mark1`, `neuron` or `mlp`.")
    mlp: Network = setting(Network.model_construct(), "Layers of units, trained by backpropagation.")
    compare: NetworkComparisons = setting(NetworkComparisons.model_construct(), "Further figures.")
