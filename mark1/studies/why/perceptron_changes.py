"""What can be tried on a Mark I: taking away each of its imperfections, and each remedy.

A setting can stand in several places, such as at the top and in a `set` step, and a change reaches all of them. No step
or fault is removed, since those after it would then get other random draws.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from mark1.errors import dotted
from mark1.machine.clock import seconds
from mark1.scenario import limits
from mark1.scenario.document import Document
from mark1.scenario.faults import KINDS
from mark1.scenario.machine import Association
from mark1.scenario.parameters import Parameter, parameters
from mark1.scenario.steps import Step
from mark1.scenario.values import duration_text, spelling
from mark1.scenario.vary import Vary
from mark1.simulation.setup import PerceptronSetup
from mark1.simulation.tasks.trials import DeckTask, TrainTask
from mark1.studies.why.change import Change

MORE, LESS = 4, 3  # times the training or the A-units; and the factor by which the cards' movement is cut
FEW_FIRE, MANY_FIRE = 0.05, 0.6  # shares of the A-units, beyond which another threshold is tried


class PerceptronChanges:
    """`explained` is the number of the step that is to be explained. What comes after it cannot matter."""

    def __init__(self, setup: PerceptronSetup, document: Document, explained: int, firing: float | None) -> None:
        self.setup, self.scenario, self.document, self.firing = setup, setup.scenario, document, firing
        self.tasks = setup.tasks[: explained + 1]
        performed = {dotted(task.key[:-1]) for task in self.tasks}
        self.steps = {key: step for key, step in _steps(self.scenario.steps) if key in performed}
        self.trainings = {f"{key}.train": step.train for key, step in self.steps.items() if step.train}
        sections = (parameters(getattr(self.scenario, name), (name,)) for name in ("machine", "training"))
        self.parameters = {dotted(each.key): each for section in sections for each in section}

    def __iter__(self) -> Iterator[Change]:
        for name in dict.fromkeys(each.imperfection for each in self.parameters.values() if each.imperfection):
            yield self._without(name, [each for each in self.parameters.values() if each.imperfection == name])
        inherited = {damage.kind for damage in self.setup.start.damage}
        kinds = [kind for kind in KINDS if self._faults(kind) or kind in inherited]
        for kind in kinds:
            yield self._without_faults(f"the {KINDS[kind].noun}", [kind])
        if len(kinds) > 1:
            yield self._without_faults("any faults", kinds)
        yield from self._other_training()
        yield from self._other_machines()
        yield from self._other_cards()

    def _everywhere(self, key: str, value: Any) -> dict[str, Any]:
        """A value for a setting, in each place where the scenario gives it another."""
        group, _, name = key.rpartition(".")
        places = {key: self.parameters[key].value}
        for path, step in self.steps.items():
            places |= {f"{path}.set.{typed}": each for typed, each in (step.set or {}).items() if _spelt(typed) == key}
            if group == "training" and (own := step.train or step.show) and name in own.model_fields_set:
                places[f"{path}.{step.kind}.{name}"] = getattr(own, name)
        same = (value, str(value), None, [None, None]) if value in (0, "none") else (value,)
        return {place: value for place, now in places.items() if now not in same}

    def _is_assumed(self, key: str) -> bool:
        return self.parameters[key].standing in ("assumed", "fitted")

    def _without(self, name: str, settings: Sequence[Parameter]) -> Change:
        keys = {dotted(each.key): each.perfect for each in settings}
        if self.scenario.machine.response.has_winner:
            keys.pop("machine.response.dead_zone", None)  # which has no effect there
        changed = {
            place: value for key, perfect in keys.items() for place, value in self._everywhere(key, perfect).items()
        }
        return Change(f"without {name}", changed, all(map(self._is_assumed, keys)), is_remedy=False)

    def _faults(self, kind: str) -> list[str]:
        """The keys of the faults of one kind."""
        is_list = isinstance(self.document.get("faults"), list)
        timed = [
            f"faults.{n}" if is_list else "faults" for n, each in enumerate(self.scenario.faults) if each.kind == kind
        ]
        return timed + [f"{key}.fault" for key, step in self.steps.items() if step.fault and step.fault.kind == kind]

    def _without_faults(self, noun: str, kinds: Sequence[str]) -> Change:
        settings: dict[str, Any] = {key: {"kind": kind, "share": 0} for kind in kinds for key in self._faults(kind)}
        if inherited := [kind for kind in kinds if any(damage.kind == kind for damage in self.setup.start.damage)]:
            changed = Document.open(self.document.tree, settings)
            settings = {key: value for key, value in settings.items() if not key.startswith("steps.")}
            settings["steps"] = [*({"repair": kind} for kind in inherited), *changed.get("steps")]
        return Change(f"without {noun}", settings, is_remedy=False)

    def _other_training(self) -> Iterator[Change]:
        longer: dict[str, Any] = {}
        for key, train in self.trainings.items():
            counts = {f"{key}.{name}": getattr(train, name) for name in train.given("trials", "passes")}
            longer |= {place: min(MORE * count, limits.TRIALS) for place, count in counts.items()}
            longer |= {f"{key}.for": duration_text(MORE * train.for_)} if train.for_ else {}
        yield Change(f"with {MORE} times the training", longer)
        yield Change("with error correction", self._everywhere("training.rule", "error-correction"))
        last = next((task for task in reversed(self.tasks) if isinstance(task, TrainTask)), None)
        if last and len(self.trainings) > 1 and (pulse := last.procedure.pulse):
            gentler = {dotted((*last.key, "pulse")): duration_text(seconds(pulse) / MORE)}
            yield Change("with smaller corrections in its last training", gentler, self._is_assumed("training.pulse"))
        if last and isinstance(test := self.tasks[-1], DeckTask):
            own, wanted = (
                {"deck": each.deck, "vary": each.written().get("vary", {})} for each in (last.settings, test.settings)
            )
            settings = {dotted((*last.key, name)): wanted[name] for name in own if own[name] != wanted[name]}
            yield Change("with its last training on the cards of that test", settings)

    def _other_machines(self) -> Iterator[Change]:
        machine, key = self.scenario.machine, "machine.association."
        association = machine.association
        if association.wiring == "random":
            words = f"with {MORE} times the A-units"
            yield Change(words, {key + "units": MORE * association.units}, self._is_assumed(key + "units"))
            settings = self._everywhere(key + "window", "none")
            yield Change("without the A-units' window", settings, self._is_assumed(key + "window"))
        elif association.wiring == "direct":
            yield Change("with A-units that are wired at random", {key + "wiring": "random"})
        if self.firing is not None and not FEW_FIRE <= self.firing <= MANY_FIRE:
            now = self.tasks[-1].conditions.machine.association.threshold
            usual = Association.model_construct().threshold
            threshold = max(now + 1, usual) if self.firing > MANY_FIRE else min(now - 1, usual)
            words = f"with a {'higher' if threshold > now else 'lower'} threshold in the A-units"
            yield Change(words, self._everywhere(key + "threshold", threshold), self._is_assumed(key + "threshold"))
        if len(self.setup.classes) > 2 and not machine.response.has_winner:
            modern = {"coding": "one-hot", "decision": "largest", "source_sets": "shared"}
            settings = {f"machine.response.{name}": value for name, value in modern.items()}
            yield Change("with an R-unit per class that reads all A-units (unlike the Mark I)", settings)

    def _other_cards(self) -> Iterator[Change]:
        steadier: dict[str, Any] = {}
        cleaner: dict[str, Any] = {}
        for key, typed in _placings(self.document.tree):
            name = _spelt(key).rpartition(".")[2]
            vary = Vary.model_validate({name: typed})
            if name == "noise" and vary.noise:
                cleaner[key] = 0
            elif name == "shift" and vary.moves:
                x, y = _narrowed(vary.shift.x), _narrowed(vary.shift.y)
                steadier[key] = x if x == y and not isinstance(x, list) else {"x": x, "y": y}
            elif vary.moves:
                steadier[key] = _narrowed(getattr(vary, name))
        yield Change("with cards that move a third as much", steadier)
        yield Change("without the noise on the cards", cleaner)
        if self.scenario.cards and self.scenario.cards.fit == "page":
            yield Change("with each picture cut down to its figure", {"cards.fit": "figure"})


def _spelt(key: str) -> str:
    return ".".join(map(spelling, key.split(".")))


def _steps(steps: Sequence[Step], key: str = "steps") -> Iterator[tuple[str, Step]]:
    """Each step as it was typed, with its dotted key."""
    for place, step in enumerate(steps):
        if step.repeat:
            yield from _steps(step.repeat.steps, f"{key}.{place}.repeat.steps")
        else:
            yield f"{key}.{place}", step


def _placings(node: Any, key: str = "") -> Iterator[tuple[str, Any]]:
    """Each `shift`, `rotate`, `scale` and `noise` that was typed under a `vary`, with its dotted key."""
    *_, owner, name = ["", "", *_spelt(key).split(".")]
    if owner == "vary" and name in ("shift", "rotate", "scale", "noise"):
        yield key, node
    elif isinstance(node, dict | list):
        for part, inner in node.items() if isinstance(node, dict) else enumerate(node):
            yield from _placings(inner, f"{key}.{part}".lstrip("."))


def _narrowed(ends: tuple[float, float]) -> float | list[float]:
    """A range cut down about its middle, as it would be typed."""
    middle, reach = sum(ends) / 2, (ends[1] - ends[0]) / 2 / LESS
    return [round(middle - reach, 3), round(middle + reach, 3)] if middle else round(reach, 3)
