"""Words and units for a scenario's dotted keys, on axes and in legends."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from mark1.scenario.section import Scenario, Section, facts
from mark1.scenario.values import spelling

# By the end of the key. Any other key goes by its last word.
WORDS = {
    "association.units": "A-units",
    "association.threshold": "A-unit threshold",
    "association.excitatory": "excitatory wires",
    "association.inhibitory": "inhibitory wires",
    "association.window": "wiring window",
    "retina.threshold": "S-unit threshold",
    "retina.lag": "photocell lag",
    "potentiometers.start": "first weight",
    "cards.size": "card size",
    "shift.x": "horizontal shift",
    "shift.y": "vertical shift",
    "rotate": "rotation",
    "vary.scale": "change of size",
    "rule": "training rule",
    "system": "reinforcement system",
    "pulse": "length of a pulse",
    "train.for": "training time",
    "train.trials": "training trials",
    "train.passes": "training passes",
    "test.trials": "test trials",
    "if_below": "accuracy that calls for training",
    "wait": "length of the wait",
    "repeat.every": "time between rounds",
    "repeat.times": "rounds",
    "repeat.for": "time spent repeating",
    "kind": "kind of fault",
    "about_every": "mean time between faults",
    "lasts": "time until repair",
    "share": "share of parts struck",
    "count": "parts struck",
    "fault.size": "size of a jolt",
    "faults.size": "size of a jolt",
    "neuron.rate": "learning rate",
    "mlp.rate": "learning rate",
    "hidden": "hidden units",
}
OWNERS = {"decks": "in deck", "classes": "of class"}  # groups whose keys are the user's names
EVIDENT = ("duration", "share", "factor", "units", "parts")  # units that the values or the words already make plain


@dataclass(frozen=True)
class Label:
    words: str
    unit: str = ""

    def __str__(self) -> str:
        return f"{self.words} ({self.unit})" if self.unit else self.words

    def of(self, value: object) -> str:
        """As `rotation: 10 degrees`. Only a bare number needs the unit."""
        needs_unit = self.unit and isinstance(value, int | float) and value
        text = f"{self.words}: {value_text(value, 6)}"
        unit = re.sub(r"^(\w+)s\b", r"\1", self.unit) if value == 1 else self.unit
        return f"{text} {unit}" if needs_unit else text


def value_text(value: object, digits: int = 4) -> str:
    """A key's value, without the long tail that a computed number has, and with `8h` as `8 h`."""
    if isinstance(value, float):
        return f"{value:.{digits}g}"
    return re.sub(r"^([\d.]+)([a-z]+)$", r"\1 \2", str(value))


def key_labels(keys: Iterable[str], scenario: Scenario) -> dict[str, Label]:
    """Keys that would get the same words keep their dotted names."""
    words = {key: _words(key.split(".")) for key in keys}
    labels = {}
    for key, own in words.items():
        unit = _unit(key.split("."), scenario)
        shared = list(words.values()).count(own) > 1
        labels[key] = Label(key if shared else own, "" if unit in EVIDENT or unit in own else unit)
    return labels


def _words(parts: Sequence[str]) -> str:
    named = [spelling(part) for part in parts if not part.isdecimal()] or ["value"]
    words = WORDS.get(".".join(named[-2:])) or WORDS.get(named[-1]) or named[-1].replace("_", " ")
    for group, name in pairwise(parts[:-1]):
        if spelling(group) in OWNERS:
            words += f" {OWNERS[spelling(group)]} {name}"
    return words


def _unit(parts: Sequence[str], scenario: Scenario) -> str:
    """The unit that the key's setting declares."""
    node: Any = scenario
    unit = ""
    for part in parts:
        if isinstance(node, tuple) and node:  # one item may be typed where a list can stand
            node = node[int(part) if part.isdecimal() and int(part) < len(node) else 0]
            if part.isdecimal():
                continue
        if isinstance(node, dict):
            node = node.get(part)
        elif part == "set":  # the keys of a `set` step start from the top again
            node = scenario
        elif isinstance(node, Section):
            for name, field in type(node).model_fields.items():
                if (field.alias or name) == spelling(part):
                    node, unit = getattr(node, name), facts(field).get("unit", "")
                    break
    return unit
