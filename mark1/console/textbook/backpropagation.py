"""One step of backpropagation, stage by stage, with the numbers of one example and of one unit in each layer."""

import numpy as np

from mark1.arrays import Array
from mark1.console.panel import Data
from mark1.console.textbook import words
from mark1.textbook.network import OUTPUTS, Network
from mark1.textbook.network_training import Step, Trainer
from mark1.wording import counted

DRAWN_UNITS = 16  # of each layer
FIGURES = 3
SLOPES = {"sigmoid": "{0}×(1 − {0})", "tanh": "1 − {0}²"}  # from a unit's output; the others' are just 0 or 1
Stage = tuple[str, list[list[str]]]  # a sentence, and labelled lines of arithmetic


def count_stages(network: Network) -> int:
    """The inputs, each layer forward, each layer back, the gradient and the change."""
    return 2 * len(network.layers) + 3


def _number(value: float) -> str:
    return words.number(value, FIGURES)


def _factor(value: float) -> str:
    return words.factor(value, FIGURES)


class FollowedStep:
    """A step that the trainer took from these parameters. Every number comes from the network's own methods.

    `row` is the example to follow. If it is not in the batch, the one with the largest error is followed.
    """

    def __init__(self, trainer: Trainer, parameters: Array, step: Step, row: int | None, unit: int) -> None:
        self.trainer, self.change = trainer, trainer.working.with_parameters(step.change)
        self.network = network = trainer.working.with_parameters(parameters)
        rows = np.arange(len(trainer.examples)) if step.rows is None else step.rows
        signals, targets = network.forward(trainer.scaled.inputs[rows]), trainer.scaled.targets[rows]
        outputs = OUTPUTS[network.output](signals[-1])
        place = int((rows == row).argmax() if row in rows else abs(outputs - targets).sum(axis=1).argmax())
        self.row, self.batch = int(rows[place]), len(rows)
        self.gradient = network.with_parameters(network.backward(signals, targets))
        self.target = targets[place]
        self.loss = float(network.loss(signals[-1][[place]], targets[[place]]))
        self.values = [signal[place] for signal in (*signals[:-1], outputs)]  # the inputs, and each layer's outputs
        self.deltas = [delta[place] * len(rows) for delta in network.deltas(signals, targets)]  # of its own loss
        self.units = [min(unit, size - 1) for size in network.sizes[1:]]
        self.input = int(abs(self.values[0][:DRAWN_UNITS]).argmax())  # whose weight into the first layer is followed

    def stage(self, number: int) -> Data:
        """Stages are counted from 1."""
        count = len(self.network.layers)
        forward = min(number - 1, count)  # the layers that are done each way
        back = min(max(number - 1 - count, 0), count)
        layer = count - back if back else forward - 1
        wires = None  # of the unit in view, which the diagram picks out
        if number == 1:
            sentence, working = self._inputs()
        elif not back:
            (sentence, working), wires = self._forward(layer), "in"
        elif number == count + 2:
            sentence, working = self._error()
        elif number <= 2 * count + 1:
            (sentence, working), wires = self._back(layer), "out"
        elif number == 2 * count + 2:
            (sentence, working), wires = self._gradient(), "in"
        else:
            (sentence, working), wires = self._change(), "in"
        followed = {
            "values": [_shown(values) if n <= forward else None for n, values in enumerate(self.values)],
            "deltas": [_shown(deltas) if n >= count - back else None for n, deltas in enumerate(self.deltas)],
            "unit": [layer + 1, self.units[layer]] if number > 1 else None,
            "wires": wires,
            "input": self.input if number > 2 * count + 1 else None,
        }
        return {"sentence": sentence, "working": working, "followed": followed}

    def _inputs(self) -> Stage:
        given = self.trainer.examples.inputs[self.row]
        working = [
            ["x", words.vector(given)],
            ["target", words.vector(self.target) if len(self.target) > 1 else _number(self.target[0])],
        ]
        if not self.trainer.scaled.standard:
            return "One example goes in.", working
        working.insert(1, ["scaled", words.vector(self.values[0])])
        return "One example goes in. For training, each input is scaled to mean 0 and deviation 1.", working

    def _forward(self, layer: int) -> Stage:
        (weights, biases), unit, inputs = self.network.layers[layer], self.units[layer], self.values[layer]
        total = inputs @ weights[:, unit] + biases[0, unit]
        last = layer == len(self.units) - 1
        kind = self.network.output if last else self.network.hidden
        arithmetic = f"{words.products(weights[:, unit], inputs, FIGURES)} {words.term(biases[0, unit], FIGURES)}"
        working = [
            ["sum", f"{arithmetic} = {_number(total)}"],
            ["output", f"{kind}({_number(total)}) = {_number(self.values[layer + 1][unit])}"],
        ]
        return f"Forward: {self._name(layer)} adds up its weighted inputs and its bias.", working

    def _error(self) -> Stage:
        unit = self.units[-1]
        difference = f"{_number(self.values[-1][unit])} − {_factor(self.target[unit])}"
        step = self.network.output == "step"
        formula = f"(output − target) × slope = ({difference}) × 0" if step else f"output − target = {difference}"
        working = [["loss", _number(self.loss)], ["δ", f"{formula} = {_number(self.deltas[-1][unit])}", "added"]]
        if step:
            return "A step has no slope: a small change of its sum changes nothing, so δ is zero.", working
        return "The error δ says how the loss changes with the output's sum. It now goes back.", working

    def _back(self, layer: int) -> Stage:
        unit = self.units[layer]
        weights = self.network.layers[layer + 1][0][unit]
        deltas, output = self.deltas[layer + 1], self.values[layer + 1][unit]
        slope, back = float(self.network.slope(np.asarray(output))), float(weights @ deltas)
        formula = SLOPES.get(self.network.hidden, "").format(_factor(output))
        working = [
            ["back", f"weight × δ = {words.products(weights, deltas, FIGURES)} = {_number(back)}"],
            ["slope", f"{formula} = {_number(slope)}" if formula else _number(slope)],
            ["δ", f"{_number(back)}×{_factor(slope)} = {_number(self.deltas[layer][unit])}", "added"],
        ]
        return f"Back: {self._name(layer)} gets the error through its outgoing weights, times its own slope.", working

    def _gradient(self) -> Stage:
        x, delta = self.values[0][self.input], self.deltas[0][self.units[0]]
        mean = _number(self._of(self.gradient))
        working = [
            ["this one", f"input × δ = {_number(x)}×{_factor(delta)} = {_number(x * delta)}"],
            ["gradient", f"the mean over {counted(self.batch, 'example')} = {mean}", "added"],
        ]
        return "A weight's gradient is its input times its unit's δ, averaged over the batch.", working

    def _change(self) -> Stage:
        weight, gradient, change = self._of(self.network), self._of(self.gradient), -self._of(self.change)
        rate, settings = self.trainer.rate, self.trainer.settings
        if settings.method == "adam":
            how = [["Adam", f"makes {_number(change)} of this gradient and the earlier ones"]]
        else:
            how = [["step", f"−rate × gradient = −{_number(rate)}×{_factor(gradient)} = {_number(-rate * gradient)}"]]
            if settings.momentum:
                carried = round(change + rate * gradient, 7)
                how.append(["carried", f"{_number(settings.momentum)} of the last change = {_number(carried)}"])
        result = f"{words.number(weight)} {words.term(change, FIGURES)} = {words.number(weight + change)}"
        if not self.change.parameters.any():
            return "Every gradient is zero, so no weight moves.", [*how, ["weight", result, "added"]]
        return "The gradient gives this weight its change, and every other likewise.", [
            *how,
            ["weight", result, "added"],
        ]

    def _of(self, network: Network) -> float:
        """The followed weight's entry."""
        return float(network.layers[0][0][self.input, self.units[0]])

    def _name(self, layer: int) -> str:
        if layer < len(self.units) - 1:
            where = f" of layer {layer + 1}" if len(self.units) > 2 else ""
            return f"hidden unit {self.units[layer] + 1}{where}"
        return "the output" if self.network.sizes[-1] == 1 else f"output {self.units[layer] + 1}"


def _shown(values: Array) -> list[str]:
    return [words.number(value, 2) for value in values[:DRAWN_UNITS]]
