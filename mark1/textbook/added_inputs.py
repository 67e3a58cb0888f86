"""Fixed inputs that a neuron can be given beside its own: products of pairs, and random A-units as in the Mark I."""

import math
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from mark1.arrays import Floats
from mark1.errors import blaming
from mark1.readers.tables.table import check_size
from mark1.rng import stream
from mark1.textbook.examples import Examples
from mark1.textbook.scenario import Neuron


@dataclass(frozen=True, eq=False)
class AddedInputs:
    pairs: list[tuple[int, int]]  # of the inputs that are multiplied
    a_units: Floats  # a row for each: its weights, and its bias last

    @classmethod
    def of(cls, settings: Neuron, examples: Examples, seed: int) -> "AddedInputs":
        """Each A-unit fires on one side of a random plane through the box that holds the examples."""
        count = len(examples.columns)
        if not settings.products and not settings.a_units:
            return cls([], np.zeros((0, count + 1)))
        with blaming(("neuron", "products" if settings.products else "a_units")):
            check_size(len(examples), count + settings.products * math.comb(count, 2) + settings.a_units)
        low, span = examples.inputs.min(axis=0), np.ptp(examples.inputs, axis=0)
        a_units = np.empty((settings.a_units, count + 1))
        for number, unit in enumerate(a_units):
            rng = stream(seed, "a-unit", number)
            unit[:-1] = rng.normal(size=count) / np.where(span > 0, span, 1)
            unit[-1] = -unit[:-1] @ (low + span * rng.random(count))
        return cls(list(combinations(range(count), 2)) if settings.products else [], a_units)

    def __len__(self) -> int:
        return len(self.pairs) + len(self.a_units)

    def append_to(self, inputs: Floats) -> Floats:
        """Each row of inputs, followed by those that are added."""
        if not self:
            return inputs
        products = [inputs[:, first] * inputs[:, second] for first, second in self.pairs]
        firing = inputs @ self.a_units[:, :-1].T + self.a_units[:, -1] > 0
        return np.column_stack([inputs, *products, firing])

    def extend(self, examples: Examples) -> Examples:
        """The examples as the neuron sees them."""
        names = examples.columns
        products = [f"{names[first]}·{names[second]}" for first, second in self.pairs]
        a_units = [f"A{number + 1}" for number in range(len(self.a_units))]
        return replace(examples, inputs=self.append_to(examples.inputs), columns=(*names, *products, *a_units))
