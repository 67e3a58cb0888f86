"""A scenario with its examples written into it as points, so that it needs no file."""

from typing import Any, TypeVar

from mark1.textbook.data import Data, Point
from mark1.textbook.examples import Examples, coordinates, in_order
from mark1.textbook.network_training import method_of
from mark1.textbook.scenario import NetworkScenario, Textbook

S = TypeVar("S", bound=Textbook)


def points_of(examples: Examples) -> tuple[Point, ...]:
    """Each example's inputs, and then the name of its class."""
    rows = zip(examples.inputs.tolist(), examples.targets.tolist(), strict=True)
    return tuple((*inputs, examples.classes[target]) for inputs, target in rows)


def with_points(scenario: S, examples: Examples) -> S:
    """The scenario with these examples, which must have classes, as its points. It then trains just as before."""
    source: dict[str, Any] = {"points": points_of(examples), "hold_out": scenario.data.hold_out}
    if examples.classes != in_order(set(examples.classes)):
        source["signs"] = False
    if examples.columns != coordinates(len(examples.columns)):
        source["names"] = (*examples.columns, examples.target)
    changes: dict[str, Any] = {"data": Data.model_construct(**source)}
    if isinstance(scenario, NetworkScenario) and scenario.data.table:  # for points, `auto` means another method
        changes["mlp"] = scenario.mlp.model_copy(update={"method": method_of(scenario)})
    return scenario.model_copy(update=changes)
