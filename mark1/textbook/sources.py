"""Examples from each source that a scenario can name."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from mark1.arrays import Array, Floats
from mark1.errors import InputError, blaming, quoted
from mark1.readers.tables.table import check_size
from mark1.rng import stream
from mark1.scenario import limits
from mark1.textbook.data import SOURCES, Curve, Generated, Point
from mark1.textbook.examples import Examples, coordinates
from mark1.textbook.scenario import Textbook
from mark1.textbook.table import table_examples

# Each gate's output, from how many of its n inputs are on.
GATES: dict[str, Callable[[Array, int], Array]] = {
    "and": lambda on, n: on == n,
    "or": lambda on, n: on > 0,
    "xor": lambda on, n: on % 2 == 1,
    "nand": lambda on, n: on < n,
    "nor": lambda on, n: on == 0,
    "xnor": lambda on, n: on % 2 == 0,
    "majority": lambda on, n: 2 * on > n,
}
CURVES: dict[str, Callable[[Floats], Array]] = {
    "wave": lambda x: np.sin(3 * np.pi * x) * (0.7 + 0.3 * x) + 0.4 * x,
    "sine": lambda x: np.sin(np.pi * x),
    "bump": lambda x: np.exp(-16 * x**2),
    "corner": np.abs,
    "jump": lambda x: (x > 0) * 1.0,
}


def examples_of(scenario: Textbook) -> Examples:
    data = scenario.data
    with blaming(("data", *data.given(*SOURCES))):
        if data.gate:
            return gate(data.gate, data.inputs or 2)
        if data.generated:
            return generated(data.generated, scenario.seed)
        if data.curve:
            return curve(data.curve)
        folder = Path(scenario.relative_to)
        examples = typed_points(data.points, data.names, data.signs) if data.points else table_examples(data, folder)
        check_size(*examples.inputs.shape)
        if 0 < max(examples.inputs.max(), -examples.inputs.min()) < 1e-100:
            raise InputError("every input is below 1e-100, too small to multiply. Use smaller units.")
        if len(examples.classes) == 1:
            raise InputError(f"every example is of the class {quoted(examples.classes[0])}. Two classes are needed.")
        if len(examples.classes) > limits.CLASSES:
            raise InputError(
                f"{quoted(examples.target)} holds {len(examples.classes):,} classes, past the limit of "
                f"{limits.CLASSES}. Name the classes' column with label_column, or fit a number with value_column."
            )
        return examples


def typed_points(points: Sequence[Point], names: Sequence[str] | None, signs: bool = True) -> Examples:
    inputs, labels = np.array([point[:-1] for point in points]), [point[-1] for point in points]
    examples = Examples.labelled(inputs, labels, signs=signs)
    return replace(examples, columns=tuple(names[:-1]), target=names[-1]) if names else examples


def gate(name: str, inputs: int = 2) -> Examples:
    """A named gate or a truth table, with its rows in counting order: 00, 01, 10, 11."""
    inputs = inputs if name in GATES else len(name).bit_length() - 1
    bits = np.arange(2**inputs)[:, None] >> np.arange(inputs)[::-1] & 1
    outputs = GATES[name](bits.sum(axis=1), inputs) if name in GATES else np.array(list(name)) == "1"
    return Examples(bits.astype(float), outputs.astype(np.int32), coordinates(inputs), ("0", "1"), "output")


def generated(settings: Generated, seed: int) -> Examples:
    """Points in the unit ball, on either side of a random plane through the origin, and thickest near it."""
    count, dimensions, margin = settings.points, settings.dimensions, settings.margin
    check_size(count, dimensions)
    rng = stream(seed, "generated")
    normal = rng.normal(size=dimensions)
    normal /= np.linalg.norm(normal)
    height = margin + (1 - margin) * rng.random(count) ** 2
    reach = rng.random(count) ** (1 / max(dimensions - 1, 1))
    inputs = rng.normal(size=(count, dimensions))
    # The first two face each other across the plane, on the ball's surface: they fix the margin and the radius.
    height[:2], reach[:2], inputs[1] = margin, 1, inputs[0]
    inputs -= np.outer(inputs @ normal, normal)
    inputs *= (reach * np.sqrt(1 - height**2) / np.linalg.norm(inputs, axis=1).clip(1e-300))[:, None]
    targets = np.arange(count, dtype=np.int32) % 2
    inputs += np.outer(height * (2 * targets - 1), normal)
    order = rng.permutation(count)
    return Examples(inputs[order], targets[order], coordinates(dimensions), ("-1", "+1"))


def curve(settings: Curve) -> Examples:
    check_size(settings.points, 1)
    x = np.linspace(-1, 1, len(settings.values) if settings.values else settings.points)
    y = np.array(settings.values) if settings.values else CURVES[settings.shape](x)
    return Examples(x[:, None], y, ("x",), (), "y")
