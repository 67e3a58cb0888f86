"""A textbook demonstration: a scenario with its examples. Each change by hand makes another, which can be saved."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self, TypeVar

import numpy as np
from pydantic import ValidationError

from mark1.arrays import Array, Bools, Floats, Ints
from mark1.console.panel import Data
from mark1.console.textbook import words
from mark1.console.textbook.window import Window, in_steps
from mark1.errors import InputError, quoted
from mark1.scenario.document import at_home
from mark1.scenario.reader import explain
from mark1.scenario.section import Section
from mark1.scenario.yaml_tree import from_python
from mark1.textbook import data
from mark1.textbook.examples import Examples
from mark1.textbook.inline import with_points
from mark1.textbook.projection import DRAWN, Plane, sample
from mark1.textbook.scenario import NetworkScenario, NeuronScenario
from mark1.textbook.sources import examples_of

FEW = 16  # points: they get more room around them, since the boundary often passes outside
TABLE_INPUTS = 3  # the most in a truth table that is shown
EDITED_VALUES = 20_000  # more would not fit a scenario file
CHANGED = ", changed by hand"
S = TypeVar("S", bound=Section)


@dataclass(frozen=True, eq=False)
class Demonstration:
    name: str
    scenario: NeuronScenario | NetworkScenario
    examples: Examples  # with those that are held out. A class keeps its name and number when its last point goes
    window: Window  # which stays as it is while points are moved
    last_trainable: "Demonstration | None" = None  # while these examples have a `problem`

    @classmethod
    def of(cls, name: str, scenario: NeuronScenario | NetworkScenario, examples: Examples) -> Self:
        rows = sample(len(examples))
        inputs, targets = examples.inputs[rows], examples.targets[rows]
        if examples.classes:
            room = 0.55 if len(examples) <= FEW else 0.1
            return cls(name, scenario, examples, Window.around(Plane.of(inputs, examples.columns), inputs, room))
        curve = len(examples.columns) == 1
        points = np.column_stack([inputs if curve else targets, targets])
        plane = Plane.of(points, (examples.columns[0] if curve else "the network's output", examples.target))
        window = Window.around(plane, points, 0.04, equal=False)
        room = np.array([0, 0.25]) * window.span  # above and below, to draw in
        return cls(name, scenario, examples, Window(plane, window.low - room, window.span + 2 * room))

    # What is trained on, and what is drawn

    @cached_property
    def problem(self) -> str:
        """Why nothing can be trained, if that is so."""
        if not len(self.examples):
            return "There are no points, so there is nothing to learn. Add some of each class."
        if self.scenario.data.points and len(self.present) == 1:
            return f"{self._one_class()} Add a point of another class."
        try:
            self.examples.split(self.scenario.data.hold_out, self.scenario.seed)
        except InputError:
            return "There are too few points to hold any out for a test. Add more."
        return ""

    @cached_property
    def present(self) -> Array:
        """The numbers of the classes that a run of the scenario would know."""
        examples = self.examples
        return np.unique(examples.targets) if self.scenario.data.points else np.arange(len(examples.classes))

    @cached_property
    def training_rows(self) -> Ints:
        numbers = np.arange(len(self.examples))
        if self.problem:
            return numbers
        kept, _ = replace(self.examples, inputs=numbers.astype(float)).split(
            self.scenario.data.hold_out, self.scenario.seed
        )
        return kept.inputs.astype(np.intp)

    @cached_property
    def training(self) -> Examples:
        """The examples as a run of the scenario would train on them."""
        examples = self.examples.where(~self._held)
        if len(self.present) == len(examples.classes):
            return examples
        classes = tuple(examples.classes[number] for number in self.present)
        return replace(examples, targets=np.searchsorted(self.present, examples.targets), classes=classes)

    @cached_property
    def _held(self) -> Bools:
        return ~np.isin(np.arange(len(self.examples)), self.training_rows)

    @cached_property
    def drawn(self) -> Examples:
        rows = sample(len(self.examples))
        return replace(self.examples, inputs=self.examples.inputs[rows], targets=self.examples.targets[rows])

    @cached_property
    def drawn_held(self) -> Bools:
        """Which of the drawn examples are held out."""
        return self._held[sample(len(self.examples))]

    @property
    def is_curve(self) -> bool:
        return not self.examples.classes and len(self.examples.columns) == 1

    @property
    def editable(self) -> bool:
        """Whether points can be relabelled and deleted. They can be added and moved if they are not projected."""
        examples = self.examples
        return bool(examples.classes) and len(examples) <= DRAWN and examples.inputs.size <= EDITED_VALUES

    @property
    def places(self) -> Floats:
        """Where the drawn examples are in the window."""
        drawn = self.drawn
        if drawn.classes:
            return self.window.places(drawn.inputs)
        return self.window.places(np.column_stack([drawn.inputs if self.is_curve else drawn.targets, drawn.targets]))

    def row_of(self, point: int) -> int:
        """The row, among all the examples, of a point that is drawn."""
        return int(sample(len(self.examples))[point])

    def about_point(self, point: int, answer: float) -> str:
        """A drawn example in words, with the model's answer: a number, the number of a class, or −1 for a tie."""
        drawn, row = self.drawn, self.row_of(point)
        held = ", held out" if self.drawn_held[point] else ""
        subject, target = f"Example {row + 1:,}{held}: {words.vector(drawn.inputs[point])}", drawn.targets[point]
        if not drawn.classes:
            return f"{subject} has the target {words.number(target)}. The answer is {words.number(answer)}."
        given = "a tie" if answer < 0 else words.name(drawn.classes[int(answer)])
        verdict = "right" if answer == target else "wrong"
        return f"{subject} is of class {words.name(drawn.classes[target])}. The answer is {given}, which is {verdict}."

    @cached_property
    def points(self) -> Data:
        """What the page needs to draw the examples and to change them."""
        drawn, window = self.drawn, self.window
        bits = (
            0 < len(drawn) <= 2**TABLE_INPUTS
            and len(drawn.columns) <= TABLE_INPUTS
            and np.isin(drawn.inputs, (0, 1)).all()
        )
        return window.axes() | {
            "places": in_steps(self.places),
            "classes": drawn.targets.tolist() if drawn.classes else None,
            "held": np.flatnonzero(self.drawn_held).tolist(),
            "truthTable": drawn.inputs.tolist() if bits and drawn.classes else None,
            "editable": self.editable,
            "movable": self.editable and not window.plane.caption,
            "drawable": bool(self.scenario.data.curve) and len(self.examples) <= DRAWN,
            "caption": " ".join(self._left_out()),
            "warning": self.warning,
        }

    def _left_out(self) -> list[str]:
        examples, said = self.examples, []
        if self.window.plane.caption:
            said.append(
                f"Only 2 of {len(examples.columns):,} dimensions are shown, where the points spread most, "
                "so a point can hide another, or be right on the wrong colour."
            )
        elif not examples.classes and not self.is_curve:
            said.append(f"The {len(examples.columns):,} inputs are not shown: only each true value against the output.")
        elif examples.classes and not self.window.equal:
            said.append("The two axes have different scales.")
        if len(examples) > DRAWN:
            said.append(f"{DRAWN:,} of {len(examples):,} examples are drawn and scored.")
        if self._held.any():
            said.append("Hollow points are held out of training.")
        return said

    @cached_property
    def warning(self) -> str:
        """Why no model can learn these examples, if that is so."""
        if self.problem or not self.examples.classes:
            return ""
        first_class: dict[bytes, int] = {}
        for point, number in zip(self.training.inputs + 0.0, self.training.targets.tolist(), strict=True):
            if first_class.setdefault(point.tobytes(), number) != number:
                return f"The point {words.vector(point)} is in two classes, so no weights can get every example right."
        return self._one_class() if len(set(first_class.values())) == 1 else ""

    def _one_class(self) -> str:
        name = self.examples.classes[self.examples.targets[0]]
        return f"Every point is of the class {quoted(name)}, so there is nothing to tell apart."

    def stated(self, **settings: object) -> Data:
        """The scenario as `mark1.run` takes it, with some of the model's settings changed."""
        scenario, table = self.scenario, self.scenario.data.table
        folder = {}
        if isinstance(table, str) and Path(scenario.relative_to, at_home(table)).is_file():
            folder = {"relative_to": Path(scenario.relative_to).resolve().as_posix()}
        elif table and self.editable:  # the examples came from a stored run
            scenario = with_points(scenario, self.examples)
        stated: Data = scenario.resolved() | {"title": self.scenario.title}
        stated[scenario.model] |= settings
        return stated | folder

    # Changes

    def with_settings(self, **changes: object) -> Self:
        model = self.scenario.model
        section = getattr(self.scenario, model)
        return self._changed(**{model: read_section(type(section), section.written(defaults=True) | changes)})

    def with_next_seed(self) -> Self:
        changed = self._changed(seed=self.scenario.seed + 1)
        if not self.scenario.data.generated:
            return changed
        return self.of(self.name, changed.scenario, examples_of(changed.scenario))

    def with_data(self, title: str, stated: Data) -> Self:
        """Other examples altogether."""
        changes = {"title": title, "about": "", "data": read_section(data.Data, stated)}
        scenario = self.scenario.model_copy(update=changes)
        return self.of(self.name, scenario, examples_of(scenario))

    def with_point(self, place: Floats, class_number: int) -> Self:
        examples = self.examples
        if len(examples) >= DRAWN:
            raise InputError(f"The plane holds no more than {DRAWN:,} points.")
        inputs = np.vstack([examples.inputs, self._point_at(place)])
        return self._with_points(inputs, np.append(examples.targets, self._class(class_number)))

    def with_point_moved(self, row: int, place: Floats) -> Self:
        inputs = self.examples.inputs.copy()
        inputs[self._row(row)] = self._point_at(place)
        return self._with_points(inputs, self.examples.targets)

    def with_point_relabelled(self, row: int) -> Self:
        targets = self.examples.targets.copy()
        targets[row] = (targets[self._row(row)] + 1) % len(self.examples.classes)
        return self._with_points(self.examples.inputs, targets)

    def without_points(self, row: int | None = None) -> Self:
        """Without the point in one row, or else without any."""
        self._check_editable()
        gone = slice(None) if row is None else self._row(row)
        return self._with_points(np.delete(self.examples.inputs, gone, 0), np.delete(self.examples.targets, gone))

    def with_stroke(self, places: Floats) -> Self:
        """The curve, redrawn where a stroke passes over it."""
        if not self.points["drawable"]:
            raise InputError("Only a curve can be drawn. Choose one under Data.")
        x, heights = self.examples.inputs[:, 0], self.examples.targets.copy()
        stroke = self.window.rounded(places)
        nearest = abs(x[:, None] - stroke[:, 0]).argmin(axis=0)
        heights[nearest[0]] = stroke[0, 1]
        for n in range(1, len(stroke)):
            under = np.arange(nearest[n - 1], nearest[n], 1 if nearest[n] > nearest[n - 1] else -1)
            heights[under] = np.linspace(stroke[n - 1, 1], stroke[n, 1], len(under), endpoint=False).round(4)
            heights[nearest[n]] = stroke[n, 1]
        curve = data.Curve.model_construct(values=tuple(heights.tolist()))
        source = data.Data.model_construct(curve=curve, hold_out=self.scenario.data.hold_out)
        return replace(self._changed(data=source), examples=replace(self.examples, targets=heights))

    def with_examples(self, examples: Examples) -> Self:
        """Other points in the same window."""
        changed = replace(self._changed(), examples=examples, last_trainable=None)
        changed = replace(changed, scenario=with_points(changed.scenario, examples))
        if changed.problem:
            return replace(changed, last_trainable=self.last_trainable or self)
        return changed

    def _with_points(self, inputs: Floats, targets: Array) -> Self:
        return self.with_examples(replace(self.examples, inputs=inputs, targets=targets))

    def _changed(self, **changes: object) -> Self:
        title = self.scenario.title.removesuffix(CHANGED) + CHANGED
        return replace(self, scenario=self.scenario.model_copy(update=changes | {"title": title}))

    def _point_at(self, place: Floats) -> Floats:
        self._check_editable()
        if self.window.plane.caption:
            raise InputError("The picture shows only two of the inputs, so a point cannot be placed on it.")
        point: Floats = self.window.rounded(place[None])[0]
        return point

    def _row(self, row: int) -> int:
        self._check_editable()
        if row >= len(self.examples):
            raise InputError("That point is no longer there.")
        return row

    def _class(self, number: int) -> int:
        if number >= len(self.examples.classes):
            raise InputError(f"There are only {len(self.examples.classes)} classes.")
        return number

    def _check_editable(self) -> None:
        if not self.editable:
            why = "are too many to change by hand" if self.examples.classes else "have no classes"
            raise InputError(f"These examples {why}. Choose others under Data.")


def read_section(kind: type[S], stated: Data) -> S:
    try:
        return kind.model_validate(from_python(stated))
    except ValidationError as failure:
        raise explain(failure) from None
