"""The neuron's training as its panel shows it. A moment is the number of examples that have been shown."""

from bisect import bisect_left, bisect_right
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from mark1.arrays import Floats
from mark1.console.constants import TEXTBOOK_A_UNITS
from mark1.console.panel import Data
from mark1.console.textbook import words
from mark1.console.textbook.demonstration import Demonstration
from mark1.console.textbook.history import Choice, History, thinned
from mark1.console.textbook.window import in_steps, regions
from mark1.results.record import Record
from mark1.textbook.added_inputs import AddedInputs
from mark1.textbook.figures.report_text import bound_text
from mark1.textbook.margin import measure
from mark1.textbook.neuron import answers, signed_rows, sums
from mark1.textbook.neuron_training import Trainer, check
from mark1.textbook.outcome import ending
from mark1.textbook.scenario import PASSES, Neuron, NeuronScenario
from mark1.wording import counted

PATH = 24  # the latest updates, whose path is drawn
LOOP = 200  # the most updates of a cycle that are drawn
CELLS = 80  # each way, where added inputs bend the boundary
BENT_INPUTS = 200  # with more, that boundary is not worked out
DRAWN_A_UNITS = 24
PRODUCT_INPUTS = 16  # with more, products are too many to be offered
LISTED = 6  # the most updates of a cycle that are written out
TERMS = 4  # the most products of a sum that are written one by one
FILMED = 400  # moments of each kind: examples, updates and ends of passes


def settings_of(demonstration: Demonstration) -> Neuron:
    assert isinstance(demonstration.scenario, NeuronScenario)
    return demonstration.scenario.neuron


class NeuronHistory(History):
    def __init__(self, demonstration: Demonstration) -> None:
        super().__init__(demonstration)
        self.settings, seed = settings_of(demonstration), demonstration.scenario.seed
        self.added = AddedInputs.of(self.settings, demonstration.training, seed)
        self.examples = self.added.extend(demonstration.training)
        check(self.settings, self.examples)
        self.geometry = measure(signed_rows(self.examples, self.settings.bias))
        self.trainer = Trainer(self.settings, self.examples, seed, self.geometry.separable)
        self._replay = lru_cache(PATH)(self.trainer.replay)
        self._drawn = self.added.append_to(demonstration.drawn.inputs)

    @property
    def length(self) -> int:
        return self.trainer.shown

    @property
    def ended_by(self) -> str | None:
        return self.trainer.ended_by

    def extend(self) -> None:
        self.trainer.train_pass()

    def next_stop(self, moment: float, stride: str, back: bool) -> float:
        now, count = int(moment), len(self.examples)
        if stride == "example":
            return self.reach(now - 1 if back else now + 1)
        if stride == "pass":
            return self.reach((now - 1) // count * count if back else (now // count + 1) * count)
        # Every pass but the last has an update, so the nearest is no further off than the next pass.
        self.reach((now // count + 2) * count)
        near = [at for number in range(now // count - 2, now // count + 2) for at in self._updates_in(number)]
        if back:
            return max((at for at in near if at < now), default=0)
        return min((at for at in near if at > now), default=self.length)

    def strides_ending(self, moment: float) -> list[str]:
        number, _ = self._place(moment)
        ends = {"example": True, "update": moment in self._updates_in(number), "pass": moment % len(self.examples) == 0}
        return [stride for stride, ending in ends.items() if ending]

    def filmed(self) -> list[float]:
        count, passes = len(self.examples), len(self.trainer.mistakes)
        ends = thinned([min(number * count, self.length) for number in range(1, passes + 1)], FILMED // 2)
        updates: list[float] = [at for end in ends for at in self._updates_in(self._place(end)[0])]
        examples = range(self.length if self.length <= FILMED else FILMED // 10)
        return sorted({*examples, *thinned(updates, FILMED), *ends, self.length})

    def ways_on(self, at_end: bool) -> list[tuple[str, Data]]:
        settings, inputs = self.settings, len(self.demonstration.examples.columns)
        if self.ended_by == "converged" or self.demonstration.warning:
            return []
        if self.geometry.separable:
            return [("Train for longer", {"do": "train_longer"})] if at_end and settings.passes < PASSES else []
        ways: list[tuple[str, Data]] = []
        if not settings.bias:
            ways.append(("Add a bias", {"do": "set", "key": "bias", "value": "true"}))
        if not settings.products and 2 <= inputs <= PRODUCT_INPUTS:
            label = "Add x₁x₂" if inputs == 2 else "Add products"
            ways.append((label, {"do": "add_inputs", "products": True, "a_units": settings.a_units}))
        if more := next((count for count in TEXTBOOK_A_UNITS if count > settings.a_units), None):
            label = f"Try {more} A-units" if settings.a_units else f"Add {more} A-units"
            ways.append((label, {"do": "add_inputs", "products": settings.products, "a_units": more}))
        return [*ways, ("Add a hidden layer", {"do": "add_hidden_layer"})]

    def limit_to_stop(self, moment: float) -> int:
        return self._updates_by(moment)

    def weights(self, moment: float) -> Data:
        return {"input": [*self.examples.columns, "bias"], "weight": self.weights_at(moment).tolist()}

    def stored_weights(self, record: Record[Any]) -> Floats:
        last: Floats = record.arrays["passes/weights"][-1]
        return last

    def weights_at(self, moment: float) -> Floats:
        number, place = self._place(moment)
        done = self._replay(number)
        weights: Floats = done.weights[bisect_right(done.mistakes, place) if moment else 0]
        return weights

    def frame(self, moment: float, choice: Choice) -> Data:
        demonstration, weights = self.demonstration, self.weights_at(moment)
        given = answers(self.settings.form, self._drawn, weights)
        right = given == demonstration.drawn.targets
        scores = words.accuracies(right, demonstration.drawn_held)
        bias = f", b = {words.number(weights[-1])}" if self.settings.bias else ""
        frame: Data = self._boundary(weights) | {
            "wrong": np.flatnonzero(~right).tolist() if moment or weights.any() else None,
            "scores": scores,
            "updates": self._updates_by(moment),
            "weights": f"w = {words.vector(weights[:-1])}{bias}",
            "path": self._flat(self._path(moment)),
        }
        if moment:
            frame |= self._example(moment, weights)
        else:
            frame |= {
                "where": "Before the first example",
                "working": self._rule(),
                "sentence": self._opening(scores[0]),
            }
        if self.ended_by and moment == self.length and (moment or self.ended_by == "converged"):
            frame["sentence"] = self._ending()
            if self.ended_by == "cycle" and self._cycle_updates() <= LOOP:
                loop = self._path(moment, self._cycle_updates())
                frame["loop"] = self._flat(loop)
                frame["working"] += self._loop_in_words(loop)
        if choice.point is not None:
            frame["chosen"] = demonstration.about_point(choice.point, given[choice.point])
        return frame

    def overview(self) -> Data:
        return self._theorem | {"updates": self.trainer.updates, "endedBy": self.ended_by}

    def _place(self, moment: float) -> tuple[int, int]:
        """The pass of the example that was shown last, and its place in that pass, both counted from 0."""
        return divmod(max(0, int(moment) - 1), len(self.examples))

    def _updates_in(self, number: int) -> list[int]:
        """The moments just after each update of a pass."""
        start = number * len(self.examples)
        if not 0 <= start < self.length:
            return []
        return [start + place + 1 for place in self._replay(number).mistakes if start + place < self.length]

    def _updates_by(self, moment: float) -> int:
        number, _ = self._place(moment)
        return sum(self.trainer.mistakes[:number]) + bisect_right(self._updates_in(number), moment)

    def _path(self, moment: float, most: int = PATH) -> Floats:
        """The weights before each of the latest updates, and after the last."""
        number, _ = self._place(moment)
        path = self._replay(number).weights[: bisect_right(self._updates_in(number), moment) + 1]
        while number and len(path) <= most:
            number -= 1
            path = np.vstack([self._replay(number).weights[:-1], path])
        return path[-most - 1 :]

    def _loop_in_words(self, stops: Floats) -> list[list[str]]:
        """The weights that go round, if they are few, with the bias last if there is one."""
        if len(stops) > LISTED + 1 or len(self.examples.columns) > 2:
            return []
        label, stops = ("(w, b)", stops) if self.settings.bias else ("w", stops[:, :-1])
        return [[f"cycle of {label}", " → ".join(map(words.vector, stops)), "wrong"]]

    def _cycle_updates(self) -> int:
        return sum(self.trainer.mistakes[self.trainer.cycle_from :])

    def _flat(self, weights: Floats) -> list[list[float]]:
        """The first two weights and the bias, of each row."""
        second = weights[:, 1] if weights.shape[1] > 2 else np.zeros(len(weights))
        rows: list[list[float]] = np.column_stack([weights[:, 0], second, weights[:, -1]]).tolist()
        return rows

    def _boundary(self, weights: Floats) -> Data:
        """A line; or, where added inputs bend it, the regions."""
        own = len(self.demonstration.examples.columns)
        if not weights[own:-1].any():
            return {"line": self.demonstration.window.line(np.append(weights[:own], weights[-1]))}
        if len(weights) > BENT_INPUTS:
            return {}
        totals = self._grid @ weights[:-1] + weights[-1]
        return {"regions": regions(totals > 0, np.tanh(16 * abs(totals) / (abs(totals).max() or 1)))}

    @cached_property
    def _grid(self) -> Floats:
        window = self.demonstration.window
        return self.added.append_to(window.points(window.grid(CELLS)))

    def _example(self, moment: float, after: Floats) -> Data:
        """The example in hand, and the rule's arithmetic for it."""
        number, place = self._place(moment)
        done, window = self._replay(number), self.demonstration.window
        row = done.order[place]
        before = done.weights[bisect_left(done.mistakes, place)]
        x, own = self.examples.inputs[row], self.demonstration.training.inputs[row]
        positive, total = self.examples.targets[row] == 1, float(sums(x, before))
        name, mistake = words.name(self.examples.classes[int(positive)]), moment in self._updates_in(number)
        arithmetic = words.weighted_sum(before[:-1], x, before[-1] if self.settings.bias else None, TERMS)
        needed = "above 0" if positive else "below 0" if self.settings.form == "signed" else "of 0 or below"
        working = [
            ["x", f"{words.vector(x)} needs a sum {needed}"],
            ["sum", f"{arithmetic} = {words.number(total, words.FIGURES)}", "wrong" if mistake else "right"],
        ]
        subject = f"{words.vector(own)} is of the class {name}"
        sentence = f"{subject}, and on the right side, so nothing changes."
        if mistake:
            sign, rate = "+" if positive else "−", words.number(self.settings.rate)
            added = words.vector(x) if self.settings.rate == 1 else f"{rate}×{words.vector(x)}"
            working.append(["w", f"{words.vector(before[:-1])} {sign} {added} = {words.vector(after[:-1])}", "added"])
            if self.settings.bias:
                working.append(["b", f"{words.number(before[-1])} {sign} {rate} = {words.number(after[-1])}", "added"])
            change = "added to" if positive else "taken from"
            sentence = f"{subject}, but its sum is {words.number(total, words.FIGURES)}, so it is {change} the weights."
        return {
            "where": f"Pass {number + 1:,}, example {place + 1:,} of {len(self.examples):,}",
            "example": in_steps(window.places(own)),
            "mistake": mistake,
            "added": ("+ " if positive else "− ") + ("x" if self.settings.rate == 1 else "ηx"),
            "before": window.line(before) if mistake and not self.added else None,
            "working": working,
            "sentence": sentence,
        }

    def _rule(self) -> list[list[str]]:
        bias = self.settings.bias
        total = "w·x + b" if bias else "w·x"
        if self.settings.form == "signed":
            rule = [
                ["x", "each example in turn, with its class y = ±1"],
                ["sum", f"{total} should have the sign of y"],
                ["w", "if it has not, add ηyx to w"],
                ["b", "and ηy to b"],
            ]
        else:
            rule = [
                ["x", "each example in turn, with its class y = 0 or 1"],
                ["sum", f"the answer ŷ is 1 if {total} is above 0, and else 0"],
                ["w", "add η(y − ŷ)x to w"],
                ["b", "and η(y − ŷ) to b"],
            ]
        return rule if bias else rule[:-1]

    def _opening(self, score: str) -> str:
        if self.weights_at(0).any():
            return f"This line gets {score}. Step forward, and the rule goes on from it."
        return "The weights start at zero, so there is no line yet. Step forward to show the first example."

    def _ending(self) -> str:
        done = ending(self.ended_by or "", len(self.trainer.mistakes), self.trainer.updates)
        if self.ended_by == "converged":
            bound = self.geometry.bound if not self.weights_at(0).any() else None
            allowed = f" The theorem allows {bound_text(bound)}." if bound else ""
            return f"{done}: the last had no mistake.{allowed}"
        if self.ended_by == "cycle":
            updates = counted(self._cycle_updates(), "update")
            return f"A cycle: {updates} brought the weights back to where they were. The rule can never converge here."
        outlook = "More would converge" if self.geometry.separable else "No boundary parts the classes"
        return f"{done}. {outlook}."

    @cached_property
    def _theorem(self) -> Data:
        """R, γ and the bound, and how they and the A-units are drawn."""
        geometry, window, inputs = self.geometry, self.demonstration.window, self.demonstration.training.inputs
        theorem: Data = {
            "radius": words.number(geometry.radius, 3),
            "inputs": len(self.examples.columns),
            "aUnits": [window.line(unit) for unit in self.added.a_units[:DRAWN_A_UNITS]],
            "note": self._note_on_bound(),
        }
        if geometry.direction is None or geometry.margin is None or geometry.bound is None:
            return theorem
        theorem |= {"margin": words.number(geometry.margin, 3), "bound": geometry.bound}
        theorem["boundText"] = bound_text(geometry.bound)
        if len(self.examples.columns) <= 2 and not self.added:
            shift = np.zeros(len(geometry.direction))
            shift[-1] = geometry.margin
            furthest = inputs[np.einsum("ij,ij->i", inputs, inputs).argmax()]
            theorem["edges"] = [window.line(geometry.direction + way * shift) for way in (-1, 0, 1)]
            theorem["reach"] = in_steps(window.places(np.array([0 * furthest, furthest]))) if window.equal else None
        return theorem

    def _note_on_bound(self) -> str:
        if not self.geometry.separable:
            boundary = "boundary" if self.added or len(self.examples.columns) != 2 else "line"
            through = "" if self.settings.bias else " through the origin"
            return f"No {boundary}{through} parts these classes, so there is no margin and no bound."
        if self.weights_at(0).any():
            return "The bound holds for a start from zero weights, which this is not."
        if not self.geometry.exact:
            return "The gap is too thin to measure exactly, so the best margin may be wider."
        if len(self.examples.columns) > 2 or self.added:
            return f"R and γ are measured among all {len(self.examples.columns):,} inputs, and are not drawn."
        if self.settings.bias:
            return "The bias counts as an input of 1, so R and γ are drawn as they cut the plane."
        return ""
