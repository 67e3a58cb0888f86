"""The network's training as its panel shows it.

A moment is the number of passes made, and a fraction is a stage of the next step.
"""

import math
from bisect import bisect_right
from copy import copy
from functools import cached_property
from typing import Any

import numpy as np

from mark1.arrays import Array, Floats
from mark1.console.panel import Data
from mark1.console.textbook import words
from mark1.console.textbook.backpropagation import DRAWN_UNITS, FollowedStep, Snapshot, count_stages
from mark1.console.textbook.demonstration import Demonstration
from mark1.console.textbook.history import Choice, History
from mark1.console.textbook.window import Window, in_steps, regions
from mark1.results.record import Record
from mark1.textbook.margin import measure
from mark1.textbook.network import OUTPUTS, Network, class_scores, connections
from mark1.textbook.network_training import Trainer, check, with_defaults
from mark1.textbook.neuron import signed_rows
from mark1.textbook.outcome import ending
from mark1.textbook.projection import Plane
from mark1.textbook.scenario import PASSES, NetworkScenario
from mark1.wording import counted

KEPT_VALUES = 5_000_000  # past this, only every second pass is kept, or every third...
CELLS = 48  # of the regions, each way
SAMPLES = 160  # along a curve
THREADS, KNOTS = 7, 25  # of the net that shows how the hidden layer bends the plane
LOSSES = 200  # points of the chart
FILMED = 150  # passes
LONG_STRIDE = 20


def scenario_of(demonstration: Demonstration) -> NetworkScenario:
    assert isinstance(demonstration.scenario, NetworkScenario)
    return demonstration.scenario


class NetworkHistory(History):
    def __init__(self, demonstration: Demonstration) -> None:
        super().__init__(demonstration)
        examples = demonstration.training
        self.settings = with_defaults(scenario_of(demonstration), examples)
        check(self.settings, examples)
        self.trainer = Trainer(self.settings, examples, demonstration.scenario.seed)
        parameters = self.trainer.working.parameters
        self.every = max(1, math.ceil(self.trainer.limit * (2 * parameters.size + len(examples)) / KEPT_VALUES))
        self._snapshots = [Snapshot(0, parameters.copy(), copy(self.trainer.optimiser), float(self.trainer.loss()))]
        self._stages = count_stages(self.trainer.working)

    @property
    def length(self) -> int:
        """The newest snapshot counts only once a pass has shown that its weights have not diverged."""
        return self._snapshots[-1 if self.ended_by or len(self._snapshots) == 1 else -2].passes

    @property
    def ended_by(self) -> str | None:
        return self.trainer.ended_by

    def extend(self) -> None:
        trainer, last = self.trainer, self._snapshots[-1]
        batch = trainer.train_pass()
        if last.batch is None:
            last.batch, last.loss = batch, float(trainer.losses[-1])
        if trainer.ended_by == "diverged":  # drop the last snapshot too, whose loss overflowed
            del self._snapshots[max(1, len(self._snapshots) - 1) :]
        elif trainer.ended_by or len(trainer.losses) % self.every == 0:
            loss = float(trainer.loss()) if trainer.ended_by else math.nan
            parameters = trainer.working.parameters.copy()
            self._snapshots.append(Snapshot(len(trainer.losses), parameters, copy(trainer.optimiser), loss))

    def moment_near(self, done: float) -> float:
        """A link may name a stage exactly. A hand on the timeline means a whole pass."""
        stages = done * (self._stages + 1)
        return done if abs(stages - round(stages)) < 1e-4 else round(done)

    def next_stop(self, moment: float, stride: str, back: bool) -> float:
        parts = self._stages + 1 if stride == "stage" else 1 if stride == "pass" else 1 / LONG_STRIDE
        now = round(moment * parts, 6)
        stop = self.reach(round((math.ceil(now) - 1 if back else math.floor(now) + 1) / parts, 9))
        kept = self._snapshot(stop).passes
        if kept == int(stop):
            return stop
        return kept + stop % 1 if back else self.reach(kept + self.every)

    def strides_ending(self, moment: float) -> list[str]:
        ends = {"stage": True, "pass": moment % 1 == 0, f"{LONG_STRIDE} passes": moment % LONG_STRIDE == 0}
        return [stride for stride, ending in ends.items() if ending]

    def filmed(self) -> list[float]:
        if not self.length:
            return [0]
        stages = [stage / (self._stages + 1) for stage in range(self._stages + 1)]
        passes = np.geomspace(1, self.length, FILMED).round().astype(int).tolist()
        strides = range(0, self.length, LONG_STRIDE * math.ceil(self.length / LONG_STRIDE / FILMED))
        return sorted({*stages, *passes, *strides})

    def ways_on(self, at_end: bool) -> list[tuple[str, Data]]:
        if self._needs_layer:
            return [("Add a hidden layer", {"do": "set", "key": "hidden", "value": "4"})]
        if not at_end or self.ended_by != "limit" or self.demonstration.warning:
            return []
        stuck = self._got_worse or (self.settings.activation == "step" and self.trainer.examples.classes)
        return [] if stuck or self.trainer.limit == PASSES else [("Train for longer", {"do": "train_longer"})]

    @cached_property
    def _got_worse(self) -> bool:
        """Whether the loss ended higher than it began. The answer is kept, so ask only after training has ended."""
        return self.trainer.got_worse

    @cached_property
    def _needs_layer(self) -> bool:
        """Whether there is no hidden layer, and two classes that no line parts."""
        examples = self.demonstration.training
        if self.settings.hidden or len(examples.classes) != 2 or self.demonstration.warning:
            return False
        return not measure(signed_rows(examples, bias=True)).separable

    def limit_to_stop(self, moment: float) -> int:
        return self._snapshot(moment).passes

    def _snapshot(self, moment: float) -> Snapshot:
        """The latest snapshot at or before a moment."""
        return self._snapshots[bisect_right(self._snapshots, moment, key=lambda snapshot: snapshot.passes) - 1]

    def weights(self, moment: float) -> Data:
        return connections(self.trainer.in_own_units(self._snapshot(moment).parameters))

    def stored_weights(self, record: Record[Any]) -> Array:
        return connections(self.trainer.working.with_parameters(record.arrays["snapshots/parameters"][-1]))["weight"]

    def overview(self) -> Data:
        shown = {each.passes: each.loss for each in map(self._snapshot, np.linspace(0, self.length, LOSSES).round())}
        losses = [[passes, loss] for passes, loss in shown.items() if math.isfinite(loss)]
        examples = self.trainer.examples
        outputs = examples.classes or (examples.target,)
        if len(outputs) == 2:  # one unit speaks for the second class
            outputs = (f"class {outputs[1]}" if len(outputs[1]) < 3 else outputs[1],)
        return {"losses": losses, "goal": self.trainer.goal, "passes": self.length, "outputs": outputs[:DRAWN_UNITS]}

    @np.errstate(over="ignore", invalid="ignore")
    def frame(self, moment: float, choice: Choice) -> Data:
        snapshot = self._snapshot(moment)
        network = self.trainer.in_own_units(snapshot.parameters)
        signals = network.forward(self.demonstration.drawn.inputs)
        frame = self._classes(network, choice) if self.demonstration.examples.classes else self._fit(network, signals)
        frame |= {
            "where": f"After {counted(snapshot.passes, 'pass')}" if snapshot.passes else "Before the first pass",
            "loss": words.number(snapshot.loss, 3),
            "sizes": network.sizes,
            "layers": _drawn_layers(self.trainer.working.with_parameters(snapshot.parameters)),
            "scaled": self.trainer.scaled.standard,
            "working": self._method(),
            "sentence": self._sentence(moment, frame["scores"][0]),
        }
        if self.settings.hidden and not self.demonstration.is_curve:
            frame["inside"] = self._inside(network, signals[-2])
        if choice.point is not None:
            frame |= self._chosen(network, choice.point)
        if stage := min(self._stages, round(moment % 1 * (self._stages + 1))):
            frame |= self._stage(snapshot, stage, choice)
        return frame

    def _chosen(self, network: Network, point: int) -> Data:
        """An example's values by name, and what the network makes of them."""
        demonstration, x = self.demonstration, self.demonstration.drawn.inputs[[point]]
        classes, outputs = self.trainer.examples.classes, OUTPUTS[network.output](network.sums(x))[0]
        working = [["inputs", words.by_name(demonstration.examples.columns, x[0])]]
        if classes:
            shares = outputs if len(outputs) > 1 else np.append(1 - outputs, outputs)
            likeliest = np.argsort(-shares, kind="stable")
            names = [words.name(classes[number]) for number in likeliest]
            working.append(["answer", words.by_name(names, shares[likeliest], words.FIGURES), "added"])
        else:
            working.append(["answer", words.by_name([demonstration.examples.target], outputs), "added"])
        answer = self._answers(network, x)[0] if classes else outputs[0]
        return {"chosen": demonstration.about_point(point, answer), "working": working}

    def _stage(self, snapshot: Snapshot, stage: int, choice: Choice) -> Data:
        demonstration, examples = self.demonstration, self.demonstration.examples
        step = FollowedStep(demonstration, self.trainer, snapshot, choice)
        point = examples.inputs[step.row]
        if not examples.classes:
            output = self.trainer.in_own_units(snapshot.parameters).sums(point[None]).item()
            point = np.array([point[0] if demonstration.is_curve else output, examples.targets[step.row]])
        return step.stage(stage) | {
            "where": f"Pass {snapshot.passes + 1:,}, stage {stage} of {self._stages}",
            "layers": _drawn_layers(
                step.network.with_parameters(snapshot.parameters + step.change * (stage == self._stages))
            ),
            "example": in_steps(demonstration.window.places(point)),
        }

    def _answers(self, network: Network, inputs: Floats) -> Array:
        """Each one's number among all the demonstration's classes, or −1 for a tie."""
        answers: Array = np.append(self.demonstration.present, -1)[network.answers(inputs)]
        return answers

    def _classes(self, network: Network, choice: Choice) -> Data:
        demonstration, window = self.demonstration, self.demonstration.window
        # With its first layer cut by the plane, the network takes places in the window as its inputs.
        first = np.vstack(network.layers[0])
        lines = window.lines(first)
        parameters = np.concatenate([lines.ravel(), network.parameters[first.size :]])
        on_plane = Network((2, *network.sizes[1:]), network.hidden, network.output, parameters)
        _, *hidden, totals = on_plane.forward(window.grid(CELLS))
        given = demonstration.present[class_scores(totals.round(9)).argmax(axis=1)]
        right = self._answers(network, demonstration.drawn.inputs) == demonstration.drawn.targets
        return {
            "regions": regions(given, network.confidence(totals)),
            "shading": self._shading(hidden, choice) if 0 < choice.layer <= len(hidden) else None,
            "lines": [window.line(unit) for unit in first.T[:DRAWN_UNITS]] if self.settings.hidden else [],
            "wrong": np.flatnonzero(~right).tolist(),
            "scores": words.accuracies(right, demonstration.drawn_held),
        }

    def _shading(self, hidden: list[Array], choice: Choice) -> Data:
        """The chosen unit's output all over the plane, from the least that its kind of unit can give."""
        layer = np.nan_to_num(hidden[choice.layer - 1], posinf=0)
        unit = min(choice.unit, layer.shape[1] - 1)
        low = -1.0 if self.settings.activation == "tanh" else 0.0
        high = float(layer[:, unit].max() or 1) if self.settings.activation == "relu" else 1.0
        where = f" of layer {choice.layer}" * (len(hidden) > 1)
        return {
            "levels": in_steps((layer[:, unit] - low) / (high - low)),
            "words": f"Shaded: the output of hidden unit {unit + 1}{where}, from {words.number(low)} (dark) to "
            f"{words.number(high, 2)} (bright). Tap the unit again for the answer.",
        }

    def _inside(self, network: Network, outputs: Floats) -> Data:
        """The examples after the last hidden layer."""
        last, inputs = np.vstack(network.layers[-1]), self.demonstration.drawn.inputs
        one_output = last.shape[1] == 1
        plane = Plane.of(outputs, ("unit 1", "unit 2"), last[:-1, 0] if one_output else None)
        window = Window.around(plane, outputs, 0.18, least=0.8)
        inside = {"places": in_steps(window.places(outputs)), "labels": plane.labels, "projected": bool(plane.caption)}
        if one_output and self.demonstration.examples.classes:
            inside |= {"line": window.line(last[:, 0]), "sides": self.demonstration.present.tolist()}
        if inputs.shape[1] == 2:
            along, beside = np.meshgrid(np.linspace(0, 1, KNOTS), np.linspace(0, 1, THREADS))
            net = np.vstack(
                [np.column_stack([along.ravel(), beside.ravel()]), np.column_stack([beside.ravel(), along.ravel()])]
            )
            bent = network.forward(inputs.min(axis=0) + net * np.ptp(inputs, axis=0))[-2]
            inside["threads"] = [in_steps(thread) for thread in window.places(bent).reshape(-1, KNOTS, 2)]
        return inside

    def _fit(self, network: Network, signals: list[Array]) -> Data:
        demonstration, window = self.demonstration, self.demonstration.window
        outputs, targets, held = signals[-1][:, 0], demonstration.drawn.targets, demonstration.drawn_held
        scores = [
            f"RMS error {np.sqrt(np.mean((outputs - targets)[rows] ** 2)):.3g} on {counted(rows.sum(), noun)}"
            for rows, noun in ((~held, "example"), (held, "held-out example"))
            if rows.any()
        ]
        if not demonstration.is_curve:
            return {"scores": scores, "places": in_steps(window.places(np.column_stack([outputs, targets])))}
        x = window.low[0] + np.linspace(0, 1, SAMPLES) * window.span[0]
        *_, last_hidden, total = network.forward(x[:, None])
        parts = (last_hidden * network.layers[-1][0][:, 0]).T[:DRAWN_UNITS] if len(network.layers) > 1 else total.T[:0]
        parts = (parts - parts.mean(axis=1, keepdims=True)) / window.span[1]  # the bias makes up for the means
        curve = (total[:, 0] - window.low[1]) / window.span[1]
        return {"scores": scores, "curve": in_steps(curve), "parts": [in_steps(part) for part in parts]}

    def _method(self) -> list[list[str]]:
        settings, count = self.settings, len(self.demonstration.training)
        method = "Adam" if settings.method == "adam" else "gradient descent"
        steps = math.ceil(count / settings.batch)
        return [
            ["pass", f"{counted(steps, 'step')}, for {counted(min(count, settings.batch), 'example')} at once"],
            ["step", f"{method}, at a rate of {self.trainer.rate:.3g} with momentum {settings.momentum:g}"],
            ["end", f"at a loss of {self.trainer.goal:g}, or after {counted(self.trainer.limit, 'pass')}"],
        ]

    def _sentence(self, moment: float, score: str) -> str:
        trainer, passes = self.trainer, self._snapshot(moment).passes
        ended_by = trainer.ended_by if moment == self.length else None
        if ended_by == "converged":
            return f"{ending(ended_by, passes)}: {score}."
        if ended_by == "diverged":
            return f"At a rate of {trainer.rate:g} the weights grow without end. Choose a smaller rate."
        if self.settings.activation == "step" and (self.settings.hidden or trainer.examples.classes):
            moves = "no weight moves" if trainer.examples.classes else "only the output's weights move"
            return f"A step unit has no slope, so the gradient behind it is zero and {moves}."
        if ended_by and self._got_worse:
            return f"At a rate of {trainer.rate:g} the loss ends higher than it began. Choose a smaller rate."
        if ended_by:
            hopeless = " No line parts these classes, so they need a hidden layer." if self._needs_layer else ""
            return f"{ending(ended_by, passes)}: {score}.{hopeless}"
        if not moment:
            start = "as they were given" if self.settings.start else "at random"
            return f"The weights start {start}. Play to train, or follow one step with its numbers."
        return f"Each step moves every weight a little against the gradient of the loss. So far: {score}."


def _drawn_layers(network: Network) -> list[list[list[float]]]:
    """For each unit that is drawn, its weights from those that are drawn, and then its bias."""
    shown = slice(DRAWN_UNITS)
    blocks = (np.vstack([weights[shown, shown], biases[:, shown]]).T for weights, biases in network.layers)
    return [np.nan_to_num(block).tolist() for block in blocks]
