"""The actions of a `by_hand` step: cards that a program shows, teaches and reinforces one call at a time."""

import numpy as np

from mark1.cards.library import NO_CLASS
from mark1.machine.clock import ticks
from mark1.machine.reading import Reading
from mark1.scenario.steps import Action
from mark1.simulation import rules
from mark1.simulation.batch import coins
from mark1.simulation.logbook import Logbook
from mark1.simulation.operator import Operator
from mark1.simulation.setup import Setup
from mark1.simulation.state import Card, Progress
from mark1.simulation.timing import Process
from mark1.simulation.trial_plan import BLOCK, Procedure


class HandActions:
    def __init__(self, operator: Operator, logbook: Logbook, progress: Progress) -> None:
        self.operator, self.logbook, self.progress = operator, logbook, progress
        self.reading: Reading | None = None  # of the card shown last
        self._step: int | None = None
        self._read_by: int | None = None  # the action that took that reading, if it was in this step

    def perform(self, action: Action, setup: Setup) -> Process:
        if self._step != self.progress.step:
            conditions = setup.tasks[self.progress.step].conditions
            self._step, self._read_by = self.progress.step, None
            self._procedure = Procedure(conditions.operator, conditions.training)
            self._rule = rules.chosen(conditions.training, setup.rule)
        if action.light is not None:
            return self._show(action.light, NO_CLASS if action.class_ is None else setup.classes.index(action.class_))
        return self._press(action) if action.teach is None else self._teach(setup.classes.index(action.teach), setup)

    def _show(self, light: bytes, number: int) -> Process:
        card = Card(np.frombuffer(light, np.uint8), number, number)
        self.reading = yield from self.operator.show(card, self._procedure)
        self._read_by = self.progress.trial
        self.logbook.enter_shown(self.operator.now, number, self.reading)

    def _teach(self, number: int, setup: Setup) -> Process:
        operator, action, began = self.operator, self.progress.trial, self.operator.now
        assert operator.card
        operator.card = operator.card._replace(told=number)
        reading = self.reading if self.reading and self._read_by == action - 1 else operator.glance(began)
        wanted = operator.machine.r_units.signs[number]
        address = setup.address(self.progress.step)
        reading.coins = coins(setup.seed, address, action // BLOCK, len(wanted))[action % BLOCK]
        yield from operator.teach(reading, wanted, self._rule, self._procedure)
        self.logbook.enter_lesson(number, operator.now - began)

    def _press(self, action: Action) -> Process:
        directions, held = np.array(action.press), ticks(action.for_ or 1.0)
        yield from self.operator.reinforce(directions, directions, self._procedure.with_pulse(held))
        self.logbook.enter_lesson(NO_CLASS, held)
