"""A Mark I that a program can hold: show it a card, teach it, let time pass, and ask for the run so far."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta
from functools import cached_property
from itertools import accumulate
from typing import Any, NoReturn

import numpy as np
from pydantic import ValidationError

from mark1.analysis import retention
from mark1.analysis.recording import record_of
from mark1.analysis.taught import with_test_cards
from mark1.api import entry
from mark1.api.classify_input import ClassifyInput
from mark1.api.interrupts import held_back
from mark1.api.perceptron import PerceptronRun, ReadyPerceptron
from mark1.api.run import Interrupted, Run
from mark1.api.stored_machine import going_on
from mark1.arrays import Floats, Light
from mark1.errors import InputError, PartError, quoted
from mark1.machine.clock import seconds
from mark1.machine.laws import Law
from mark1.machine.reading import Reading
from mark1.reporter import Reporter, silent
from mark1.rng import stream
from mark1.scenario import limits
from mark1.scenario.cards import class_number
from mark1.scenario.document import ScenarioSource
from mark1.scenario.messages import explain
from mark1.scenario.reader import model_of
from mark1.scenario.section import Section
from mark1.scenario.steps import Action, Step
from mark1.scenario.values import is_empty
from mark1.scenario.vary import check_placements
from mark1.scenario.yaml_tree import from_python
from mark1.simulation import checks, splice
from mark1.simulation.rules import Rule
from mark1.simulation.simulation import END, Listener, Simulation
from mark1.simulation.state import Place
from mark1.simulation.trial_plan import BLOCK
from mark1.threads import one_thread

GO_ON = "To go on, start another: mark1.Simulator(sim.result())."


class Simulator:
    """The machine of a scenario (a built-in name, a path or a dict), or the one that a `Run` left.

    All that is done to it is written down as steps, so that `result()` can be saved and repeated.
    """

    def __init__(
        self,
        scenario: ScenarioSource | Run | ReadyPerceptron,
        seed: int | None = None,
        overrides: Mapping[str, Any] | None = None,
        *,
        rule: Rule | None = None,
        law: Law | None = None,
        trace: Listener | None = None,
    ) -> None:
        ready = scenario if isinstance(scenario, ReadyPerceptron) else _ready(scenario, seed, overrides, rule, law)
        if trace is not None and not callable(trace):
            raise InputError(f"trace takes a function, such as print, not {quoted(trace)}.")
        self._name, self._simulation = ready.name, Simulation(ready.setup, listener=trace)
        self._as_written = bool(ready.setup.tasks)  # whether only the scenario's own steps have been done
        self._actions: list[Action] | None = None  # of the `by_hand` step that is open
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
        return simulation.finished or simulation.place[0] + (self._actions is not None) == len(simulation.setup.tasks)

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
        self._act(Action.model_construct(light=lights[0].tobytes(), class_=name))
        assert self._simulation.hand.reading
        return self._simulation.hand.reading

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
        check_placements(stated)
        self._grow(len(stated.weights or ()) + 4 * len(stated.by_hand or ()) + 20)
        entries = [self._entry(number) for number in self._perform(stated)]
        return entries if stated.repeat else entries[0]

    def step(self) -> None:
        """Do the scenario's next trial, or its next step if that shows no deck."""
        if self.finished:
            raise InputError("the scenario has no step left. Give the machine one with do().")
        with self._between_calls():
            self._close()
            number, trial = self._simulation.place
            if number in self._simulation.setup.plans:
                self._advance((number, trial + 1))
                return
        self._run_to((number + 1, 0))

    def finish(self, progress: Reporter | None = None) -> None:
        """Do the rest of the scenario. `progress` is called with what is being done, how much is, and of how much."""
        with self._between_calls():
            self._close()
        self._run_to(END, progress or silent)

    def fork(self) -> "Simulator":
        """An independent copy."""
        self._check_alive()
        other = object.__new__(Simulator)
        vars(other).update(vars(self))
        other._simulation = simulation = self._simulation.fork()
        simulation.listener = self._simulation.listener
        if self._actions is not None:
            other._actions, tasks, number = list(self._actions), list(simulation.setup.tasks), simulation.place[0]
            tasks[number] = replace(tasks[number], step=Step.model_construct(by_hand=other._actions))
            simulation.setup = replace(simulation.setup, tasks=tasks)
        return other

    def result(self) -> PerceptronRun:
        """The run so far. The simulator is left as it was."""
        simulation = self._simulation
        if not simulation.finished:
            ended = self.fork()
            simulation, simulation.listener = ended._simulation, None
            ended._insert([])
            done = simulation.place[0]
            simulation.setup = simulation.setup.with_tasks(simulation.setup.tasks[:done], done)
        setup = simulation.setup
        if not self._as_written or simulation is not self._simulation:
            simulation.setup = replace(setup, scenario=splice.performed(setup, simulation.entries))
        if not setup.tasks:
            return ReadyPerceptron(self._name, simulation.setup.with_tasks(splice.idle(setup), 0)).run()
        with held_back() as interrupted, one_thread():
            try:
                run = PerceptronRun(record_of(simulation, self._name, interrupted.is_set), setup.rule, setup.law)
            except PartError as error:  # the measures ask a law about other times than the run did
                error.run = PerceptronRun(record_of(simulation, self._name, lambda: True), setup.rule, setup.law)
                raise
        if interrupted.is_set():
            raise Interrupted(run)
        return run

    def __copy__(self) -> "Simulator":
        return self.fork()

    def __deepcopy__(self, _: object) -> "Simulator":
        return self.fork()

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Simulator cannot be pickled. Pickle sim.result(), and go on with mark1.Simulator(run).")

    def _repr_png_(self) -> bytes:
        from mark1.figures.perceptron.notebook import machine_png

        return machine_png(self._simulation.setup, self._simulation.instant(self._simulation.now))

    def __repr__(self) -> str:
        setup = self._simulation.setup
        return f"<Simulator {setup.scenario.title!r}, seed {setup.seed}, at {self.time_s:g} s>"

    @cached_property
    def _input(self) -> ClassifyInput:
        return ClassifyInput(self._simulation.setup)

    def _cards(self, card: Any) -> tuple[Light, str | None]:
        """The light of each card that is meant, and their class if it was named."""
        simulation, setup = self._simulation, self._simulation.setup
        if isinstance(card, str | int | np.integer) and (
            str(card) in setup.classes or not set("./\\") & set(str(card))
        ):
            number = class_number(str(card), setup.classes, ())
            deck = setup.library.named("", False, setup.conditions_at(simulation.place[0]).vary)
            if not len(own := np.flatnonzero(deck.classes == number)):
                raise InputError(f"the scenario has no card of class {quoted(card)}. Give an array or a picture.")
            address = setup.address(limits.STEPS), simulation.now + 1
            return deck.light(stream(setup.seed, "by hand", *address).choice(own, 1), *address), setup.classes[number]
        if isinstance(card, list | tuple) and any(isinstance(each, str) and each in setup.classes for each in card):
            raise InputError("give one class's name at a time.")
        if not (lights := [light.ravel() for _, light in self._input.cards(card)]):
            raise InputError("there is no card here. Give an array, a picture or a class's name.")
        return np.array(lights), None

    def _act(self, action: Action) -> None:
        simulation = self._simulation
        checks.check_action(action, simulation.setup.scenario, simulation.setup.parts, bool(simulation.operator.card))
        self._grow(3 + len(action.press or ()) + len(action.light or ()) // 120)
        with self._between_calls():
            if self._actions is None:
                actions: list[Action] = []
                self._insert([Step.model_construct(by_hand=actions)])
                self._actions = actions
            self._actions.append(action)
            self._advance((simulation.place[0], len(self._actions)))

    def _perform(self, step: Step) -> range:
        if len(self._simulation.setup.tasks) + 2 > limits.STEPS:
            raise InputError(f"one run has at most {limits.STEPS:,} steps, and each wait is one. {GO_ON}")
        with self._between_calls():
            numbers = self._insert([step])
        self._run_to((numbers.stop, 0))
        return numbers

    @contextmanager
    def _between_calls(self) -> Iterator[None]:
        """For brief work. Ctrl-C is held back until it is done, and leaves the simulator fit for use."""
        self._check_alive()
        with held_back() as interrupted:
            yield
        if interrupted.is_set():
            raise KeyboardInterrupt

    def _insert(self, steps: Sequence[Step]) -> range:
        """Put steps into the scenario here, and go to the start of the first. Gives the numbers of their tasks."""
        simulation = self._simulation
        elapsed = simulation.now - simulation.starts[-1] if simulation.place[1] else 0
        simulation.setup, numbers = splice.inserted(simulation.setup, steps, simulation.place, seconds(elapsed))
        self._as_written, self._actions = False, None
        self._advance((numbers.start, 0))
        return numbers

    def _close(self) -> None:
        if self._actions is not None:
            self._actions = None
            self._advance((self._simulation.place[0] + 1, 0))

    def _run_to(self, end: Place, progress: Reporter = silent) -> None:
        """Ctrl-C ends the run, as it does under `mark1.run`."""
        simulation, setup = self._simulation, self._simulation.setup
        sizes = (plan.most if (plan := setup.plans.get(number)) else 1 for number in range(len(setup.tasks)))
        before = [0, *accumulate(sizes)]
        with held_back() as interrupted, one_thread():
            while not simulation.finished and simulation.place < end and not interrupted.is_set():
                number, trial = simulation.place
                progress(setup.tasks[number].label, before[number] + trial, before[-1])
                self._advance(min(end, (number, trial + BLOCK - trial % BLOCK)), interrupted.is_set)
            if not interrupted.is_set():
                return
            simulation.abandon()
            run = self.result()
        raise Interrupted(run)

    def _advance(self, place: Place, stop: Callable[[], bool] | None = None) -> None:
        try:
            self._simulation.advance(place, stop)
        except PartError as error:
            error.run = self.result()
            raise

    def _entry(self, number: int) -> dict[str, Any]:
        simulation, deck = self._simulation, retention.measured_deck(self._simulation.setup)
        if number in simulation.before_waits and deck is not None:
            return simulation.entries[number] | retention.Waits(simulation, deck).measure(number)[0]
        if simulation.entries[number]["kind"] == "test":
            return with_test_cards(simulation.setup, simulation.entries, simulation.logbook.columns(), number)[number]
        return dict(simulation.entries[number])

    def _check_alive(self) -> None:
        if self._simulation.abandoned:
            raise InputError(f"this run was broken off. {GO_ON}")

    def _grow(self, size: int) -> None:
        if self._size + size > 0.9 * limits.NODES:
            raise InputError(f"one run can keep no more of what is done by hand. {GO_ON}")
        self._size += size


def _ready(
    source: ScenarioSource | Run, seed: int | None, overrides: Mapping[str, Any] | None, rule: Any, law: Any
) -> ReadyPerceptron:
    """A scenario whose steps may be absent."""
    if isinstance(source, PerceptronRun):
        request = entry.request(
            going_on(source.record), seed, overrides, silent, rule or source.rule, law or source.law
        )
        request.document.name = source.record.name
    elif (
        isinstance(source, Run)
        or model_of((request := entry.request(source, seed, overrides, silent, rule, law)).document) != "mark1"
    ):
        raise InputError("a Simulator is a Mark I, and this is a textbook model. Use mark1.run.")
    steps = request.document.get("steps")
    if blank := steps is None or steps == [] or is_empty(steps):
        request.document.override("steps", [splice.IDLE.written()])
    with request.document.blamed():
        ready = ReadyPerceptron.of(request, source.record if isinstance(source, PerceptronRun) else None)
    return replace(ready, setup=replace(ready.setup, tasks=[])) if blank else ready


def _typed(duration: str | timedelta) -> str:
    return f"{duration.total_seconds()} s" if isinstance(duration, timedelta) else duration


def _read(section: type[Section], given: Any) -> Any:
    try:
        return section.model_validate(from_python(given))
    except ValidationError as failure:
        raise explain(failure) from None
