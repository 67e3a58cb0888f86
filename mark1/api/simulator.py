"""A Mark I that a program can hold: show it a card, teach it, let time pass, and ask for the run so far."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta
from functools import cached_property
from typing import Any

import numpy as np
from pydantic import ValidationError

from mark1.analysis.curve import AccuracyCurve, measured_deck
from mark1.api import entry
from mark1.api.classify_input import ClassifyInput
from mark1.api.interrupts import held_back
from mark1.api.perceptron import PerceptronRun, result_of, run_to, with_result_on_failure
from mark1.api.perceptron_setup import going_on, perceptron_setup
from mark1.api.run import Run
from mark1.arrays import Floats, Light
from mark1.errors import InputError, quoted
from mark1.machine.clock import seconds
from mark1.machine.laws import Law
from mark1.machine.reading import Reading
from mark1.reporter import Reporter, silent
from mark1.rng import stream
from mark1.scenario import limits
from mark1.scenario.cards import class_number
from mark1.scenario.document import ScenarioSource
from mark1.scenario.reader import explain, model_of
from mark1.scenario.section import Section
from mark1.scenario.steps import Action, Step
from mark1.scenario.values import is_empty
from mark1.scenario.yaml_tree import from_python
from mark1.simulation import editing, script
from mark1.simulation.rules import Rule
from mark1.simulation.setup import PerceptronSetup, StoredMachine
from mark1.simulation.simulation import END, Listener, Simulation
from mark1.simulation.tasks.by_hand import ByHandTask, check_action

GO_ON = "To go on, start another: mark1.Simulator(sim.result())."


class Simulator:
    """The machine of a scenario (a built-in name, a path or a dict), or the one that a `Run` left.

    All that is done to it is written down as steps, so that `result()` can be saved and repeated.
    """

    def __init__(
        self,
        scenario: ScenarioSource | Run | PerceptronSetup,
        seed: int | str | None = None,
        overrides: Mapping[str, Any] | None = None,
        *,
        rule: Rule | None = None,
        law: Law | None = None,
        trace: Listener | None = None,
    ) -> None:
        setup = scenario if isinstance(scenario, PerceptronSetup) else _setup(scenario, seed, overrides, rule, law)
        self._simulation = Simulation.recorded(setup, trace)
        self._actions: list[Action] = []  # done in an empty `by_hand` step, which is given them when it ends
        self._size = 0  # of what was done by hand, in a scenario's values

    @property
    def classes(self) -> list[str]:
        return list(self._simulation.setup.classes)

    @property
    def time_s(self) -> float:
        return seconds(self._simulation.now)

    @property
    def finished(self) -> bool:
        """Whether the scenario has no step left."""
        simulation = self._simulation
        return simulation.finished or simulation.place[0] + bool(self._actions) == len(simulation.setup.tasks)

    @property
    def weights(self) -> Floats:
        """Each potentiometer's position. Assign a whole array to turn them; the ledger books that as a reset."""
        weights = self._simulation.weights
        weights.flags.writeable = False
        return weights

    @weights.setter
    def weights(self, weights: Sequence[float] | Floats) -> None:
        self.do({"weights": weights})

    def look(self, card: Any) -> Reading:
        """The reading for a card, or for a stack of them. It takes no time and changes nothing."""
        lights, _ = self._cards(card)
        return self._simulation.look(lights[0] if len(lights) == 1 and getattr(card, "ndim", 2) < 3 else lights)

    def show(self, card: Any) -> Reading:
        """Put up an array, a picture, or a card of the class of that name, and read the lamps."""
        lights, name = self._cards(card)
        if len(lights) != 1:
            raise InputError(f"show takes one card, and this is {len(lights):,}. Show them in turn, or use look.")
        known: dict[str, Any] = {} if name is None else {"class_": name}
        return self._act(Action.model_construct(light=lights[0].tobytes(), **known))

    def teach(self, name: str) -> bool:
        """Apply the training rule to the card that is up, as one of this class. Gives whether the button was held."""
        classes, began = self._simulation.setup.classes, self._simulation.now
        self._act(Action.model_construct(teach=classes[class_number(str(name), classes, ())]))
        return self._simulation.now > began

    def press(self, directions: Sequence[float] | Floats, duration: str | timedelta = "1 s") -> None:
        """Hold the button, with a drive from −1 to 1 for each R-unit. Motors run for the card that is up."""
        self._act(_read(Action, {"press": directions, "for": _typed(duration)}))

    def wait(self, duration: str | timedelta) -> None:
        self._perform(_read(Step, {"wait": _typed(duration)}))

    def do(self, step: Mapping[str, Any] | str) -> Any:
        """Do any step of a scenario. Gives its entry of the summary; for a `repeat`, a list of them."""
        stated = _read(Step, step)
        self._grow(len(stated.weights or ()) + 4 * len(stated.by_hand or ()) + 20)
        entries = [self._entry(number) for number in self._perform(stated)]
        return entries if stated.repeat else entries[0]

    def step(self) -> None:
        """Do the scenario's next trial, or its next step if that shows no deck."""
        if self.finished:
            raise InputError("the scenario has no step left. Give the machine one with do().")
        simulation = self._simulation
        with self._uninterrupted():
            self._end_actions()
            number, trial = simulation.place
            if simulation.task.has_trials and simulation.task.kind != "by_hand":
                simulation.advance((number, trial + 1))
                return
        run_to(simulation, (number + 1, 0))

    def finish(self, progress: Reporter | None = None) -> None:
        """Do the rest of the scenario. `progress` is called with the step's label, the work done, and the total."""
        with self._uninterrupted():
            self._end_actions()
        run_to(self._simulation, END, progress or silent)

    def fork(self) -> "Simulator":
        """An independent copy."""
        self._check_alive()
        return self._copy()

    def result(self) -> PerceptronRun:
        """The run so far. The simulator is left as it was."""
        ended = self._copy()
        simulation, simulation.listener = ended._simulation, None
        if simulation.abandoned:
            return result_of(simulation)
        ended._end_actions()
        if not simulation.finished:
            simulation.follow(editing.ended(simulation.setup, simulation.place, simulation.bench.elapsed))
        if not simulation.setup.tasks:
            simulation.follow(editing.inserted(simulation.setup, [script.IDLE], (0, 0), 0)[0])
        simulation.advance()
        return result_of(simulation)

    def _copy(self) -> "Simulator":
        other = object.__new__(Simulator)
        vars(other).update(vars(self), _simulation=self._simulation.fork(), _actions=list(self._actions))
        return other

    def __copy__(self) -> "Simulator":
        return self.fork()

    def __deepcopy__(self, _: object) -> "Simulator":
        return self.fork()

    def _repr_png_(self) -> bytes:
        from mark1.figures.perceptron.notebook import machine_png

        simulation, log = self._simulation, self._simulation.log
        assert log
        trials = sum(step.trials for step in log.results) + (len(log.by_hand) or simulation.place[1])
        return machine_png(simulation.setup, simulation.instant(), trials)

    def __repr__(self) -> str:
        setup = self._simulation.setup
        return f"<Simulator {setup.scenario.title!r}, seed {setup.seed}, at {self.time_s:g} s>"

    @cached_property
    def _input(self) -> ClassifyInput:
        return ClassifyInput(self._simulation.setup)

    def _cards(self, card: Any) -> tuple[Light, str | None]:
        """The light of each card that is meant, and their class if it was named."""
        simulation, setup = self._simulation, self._simulation.setup
        may_be_a_path = isinstance(card, str) and any(sign in card for sign in "./\\")
        if isinstance(card, str | int | np.integer) and (str(card) in setup.classes or not may_be_a_path):
            number = class_number(str(card), setup.classes, ())
            deck = setup.library.named("", False, simulation.conditions.vary)
            if not len(own := np.flatnonzero(deck.classes == number)):
                raise InputError(f"the scenario has no card of class {quoted(card)}. Give an array or a picture.")
            address = setup.apparatus.address(limits.STEPS), simulation.now + 1
            return deck.light(stream(setup.seed, "by hand", *address).choice(own, 1), *address), setup.classes[number]
        if isinstance(card, list | tuple) and any(isinstance(each, str) and each in setup.classes for each in card):
            raise InputError("give one class's name at a time.")
        if not len(lights := self._input.stack(card)):
            raise InputError("there is no card here. Give an array, a picture or a class's name.")
        return lights, None

    def _act(self, action: Action) -> Reading:
        simulation = self._simulation
        check_action(action, simulation.setup.apparatus, bool(simulation.operator.card))
        self._grow(3 + len(action.press or ()) + len(action.light or ()) // 120)
        with self._uninterrupted():
            if not self._actions:
                self._insert(Step.model_construct(by_hand=()))
            task = simulation.task
            assert isinstance(task, ByHandTask)
            self._actions.append(action)
            try:
                return simulation.act(task.act(action, simulation.bench))
            finally:
                if simulation.abandoned:  # its run must still say what was done
                    self._write_actions(simulation.place[0] - 1)

    def _end_actions(self) -> None:
        """End the `by_hand` step that is under way, if there is one."""
        if self._actions:
            self._write_actions(number := self._simulation.place[0])
            self._simulation.advance((number + 1, 0))

    def _write_actions(self, number: int) -> None:
        step, self._actions = Step.model_construct(by_hand=tuple(self._actions)), []
        self._simulation.follow(editing.replaced(self._simulation.setup, number, step))

    def _perform(self, step: Step) -> range:
        if len(self._simulation.setup.tasks) + 2 > limits.STEPS:
            raise InputError(f"one run has at most {limits.STEPS:,} steps, and each wait is one. {GO_ON}")
        with self._uninterrupted():
            numbers = self._insert(step)
        run_to(self._simulation, (numbers.stop, 0))
        return numbers

    def _insert(self, step: Step) -> range:
        """Put a step into the script here, and go to its start. Gives the numbers of its tasks."""
        self._end_actions()
        simulation = self._simulation
        setup, numbers = editing.inserted(simulation.setup, [step], simulation.place, simulation.bench.elapsed)
        simulation.follow(setup)
        simulation.advance((numbers.start, 0))
        return numbers

    @contextmanager
    def _uninterrupted(self) -> Iterator[None]:
        """Hold Ctrl-C back until some brief work is done, so that the simulator can still be used afterwards."""
        self._check_alive()
        with held_back() as interrupted, with_result_on_failure(self._simulation):
            yield
        if interrupted.is_set():
            raise KeyboardInterrupt

    def _entry(self, number: int) -> dict[str, Any]:
        simulation = self._simulation
        assert simulation.log
        result = simulation.log.results[number]
        if result.kind == "wait" and (deck := measured_deck(simulation.setup)) is not None:
            curve = AccuracyCurve(simulation.setup, deck)
            result = result.plus(**curve.wait_measures(curve.of_recorded_wait(simulation, number)))
        return result.entry()

    def _check_alive(self) -> None:
        if self._simulation.abandoned:
            raise InputError(f"this run was broken off. {GO_ON}")

    def _grow(self, size: int) -> None:
        """Count some more values of the scenario, which must stay small enough to be read back when it is stored."""
        if self._size + size > 0.9 * limits.NODES:
            raise InputError(f"one run can keep no more of what is done by hand. {GO_ON}")
        self._size += size


def _setup(
    source: ScenarioSource | Run, seed: int | str | None, overrides: Mapping[str, Any] | None, rule: Any, law: Any
) -> PerceptronSetup:
    """The setup of a scenario whose steps may be absent, or of the machine that a run left."""
    not_a_mark_i = InputError("a Simulator is a Mark I, and this is a textbook model. Use mark1.run.")
    like: Any
    if isinstance(source, PerceptronRun):
        like, stored = source.setup, StoredMachine.left_by(source.record)
        rule, law = rule or source.rule, law or source.law
        document, _ = entry.open_document(going_on(like, stored), seed, overrides)
        document.name = like.name
    elif isinstance(source, Run):
        raise not_a_mark_i
    else:
        (document, like), stored = entry.open_document(source, seed, overrides), None
    if model_of(document) != "mark1":
        raise not_a_mark_i
    steps = document.get("steps")
    if blank := steps is None or steps == [] or is_empty(steps):
        document.override("steps", [script.IDLE.written()])
    with document.blamed():
        setup = perceptron_setup(document, like, silent, rule, law, stored)
    return replace(setup, tasks=()) if blank else setup


def _typed(duration: str | timedelta) -> str:
    return f"{duration.total_seconds()} s" if isinstance(duration, timedelta) else duration


def _read(section: type[Section], given: Any) -> Any:
    try:
        return section.model_validate(from_python(given))
    except ValidationError as failure:
        raise explain(failure) from None
