"""The step `by_hand`: cards that a program shows, teaches and reinforces, one call at a time."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mark1.arrays import Floats
from mark1.cards.library import NO_CLASS
from mark1.errors import InputError, Key, check_known
from mark1.machine.clock import ticks
from mark1.machine.reading import Reading
from mark1.results.steps import StepResult
from mark1.scenario.steps import Action, Step
from mark1.simulation import rules
from mark1.simulation.apparatus import Apparatus
from mark1.simulation.batch import BLOCK, coins, read_noise
from mark1.simulation.bench import Bench
from mark1.simulation.conditions import HandCard
from mark1.simulation.logbook import HandTrial, Trials
from mark1.simulation.state import Card
from mark1.simulation.tasks.task import Sampling, Task
from mark1.simulation.tasks.trials import CLOSEST_SAMPLES, checked_procedure
from mark1.simulation.timing import Process, Returning
from mark1.wording import counted


def check_action(action: Action, apparatus: Apparatus, card_is_up: bool, key: Key = ()) -> None:
    cells = apparatus.scenario.machine.retina.cells
    if action.light is None and not card_is_up:
        raise InputError("no card is up. Show one first.", key)
    if action.light is not None and len(action.light) != cells:
        raise InputError(f"the card has {len(action.light)} cells, not the retina's {cells}.", key)
    for name in (action.class_, action.teach):
        if name is not None:
            check_known("class", name, apparatus.classes, key)
    if action.press is not None and len(action.press) != apparatus.r_units:
        message = f"there are {counted(len(action.press), 'direction')} for {counted(apparatus.r_units, 'R-unit')}."
        raise InputError(f"{message} Give one for each.", key)


def _card_of(action: Action, apparatus: Apparatus) -> HandCard:
    number = NO_CLASS if action.class_ is None else apparatus.classes.index(action.class_)
    return HandCard(np.frombuffer(action.light or b"", np.uint8), number)


def _drawn(draws: Callable[[int, int, int, int], Floats], bench: Bench) -> Floats:
    """The present action's row of a block of random draws."""
    apparatus, (block, slot) = bench.apparatus, divmod(bench.progress.trial, BLOCK)
    row: Floats = draws(apparatus.seed, bench.address, block, apparatus.r_units)[slot].copy()
    return row


class ByHandTask(Task):
    """The operator can halt after each action, so a place inside this step counts actions, and not cards."""

    kind = "by_hand"

    def prepare(self, apparatus: Apparatus, before: Sequence[Task]) -> None:
        self.actions = self.step.by_hand or ()
        self.has_trials, self.length = bool(self.actions), max(1, len(self.actions))
        self.procedure = checked_procedure(self, self.conditions.training)
        self._library = apparatus.library
        self._taught: list[HandCard] = []
        card, card_is_up, lessons = self.conditions.hand_card, self.conditions.card_is_up, []
        for place, action in enumerate(self.actions):
            check_action(action, apparatus, card_is_up, (*self.key, place))
            card_is_up = True
            if action.light is not None:
                card = _card_of(action, apparatus)
            elif card:
                self._taught.append(card)
                if action.teach is not None:
                    lessons.append(HandCard(card.light, apparatus.classes.index(action.teach)))
                card = None
        self.conditions = replace(self.conditions.with_lessons(lessons), hand_card=card, card_is_up=card_is_up)

    @property
    def teaches(self) -> bool:
        return True

    @property
    def corrects_errors(self) -> bool:
        return self.procedure.training.rule == "error-correction"

    def perform(self, bench: Bench, at_once: int) -> Process:
        if not self.is_over(bench):
            yield from self.act(self.actions[bench.progress.trial], bench)

    def is_over(self, bench: Bench) -> bool:
        return bench.progress.trial >= len(self.actions)

    def act(self, action: Action, bench: Bench) -> Returning[Reading]:
        """Do one action. Gives the reading of the card that it shows or teaches."""
        operator, progress, log = bench.operator, bench.progress, bench.log
        if action.light is not None:
            light, number = _card_of(action, bench.apparatus)
            noise = _drawn(read_noise, bench) if bench.machine.read_noise else None
            reading = yield from operator.show(Card(light, number, number, None, noise), self.procedure)
        else:
            reading = operator.glance()
        assert operator.card
        if log and (action.light is not None or not log.by_hand):  # or else the card came up in an earlier step
            shown, active = operator.card.shown, len(bench.machine.latched) - bench.machine.sets.always_on
            log.by_hand.append(HandTrial(bench.now, shown, shown, reading.sums.copy(), active))
        if action.light is None:
            yield from self._reinforce(action, reading, bench)
        progress.trial += 1
        return reading

    def _reinforce(self, action: Action, reading: Reading, bench: Bench) -> Process:
        operator, progress, apparatus, began = bench.operator, bench.progress, bench.apparatus, bench.now
        assert operator.card
        if action.teach is None:
            told, directions = NO_CLASS, np.array(action.press)
            procedure = replace(self.procedure, pulse=ticks(action.for_ or 1))
            yield from operator.reinforce(directions, directions, procedure)
        else:
            told = apparatus.classes.index(action.teach)
            operator.card = operator.card._replace(told=told)
            reading.coins = _drawn(coins, bench)
            rule = rules.chosen(self.procedure.training, bench.rule)
            yield from operator.teach(reading, bench.machine.r_units.signs[told], rule, self.procedure)
        held = bench.now - began
        progress.corrections += held > 0
        if log := bench.log:
            trial = log.by_hand.pop()
            told = trial.told if told == NO_CLASS else told
            shown = told if trial.shown == NO_CLASS else trial.shown
            corrections, held = trial.corrections + (held > 0), trial.held + held
            log.by_hand.append(trial._replace(shown=shown, told=told, corrections=corrections, held=held))

    def sampling(self, bench: Bench) -> Sampling:
        return 1, 1, 10 * CLOSEST_SAMPLES

    def split(self, trials: int, elapsed: int) -> tuple[Step, Step]:
        first, rest = self.actions[:trials], self.actions[trials:]
        return self.step.model_copy(update={"by_hand": first}), self.step.model_copy(update={"by_hand": rest})

    def sum_up(self, bench: Bench) -> dict[str, Any]:
        found = {"trials": sum(action.light is not None or not place for place, action in enumerate(self.actions))}
        if (log := bench.log) and log.by_hand:
            times, shown, told, sums, active, corrections, held = map(np.array, zip(*log.by_hand, strict=True))
            answers = bench.machine.r_units.answers(sums)
            log.enter(0, Trials(times, np.arange(len(times)), shown, told, answers, active, corrections, held))
            log.taught.digests.update(self.figures_taught())
            found["trials"] = len(times)
        if bench.progress.corrections or any(action.light is None for action in self.actions):
            found["corrections"] = bench.progress.corrections
        return found

    def figures_taught(self) -> list[int]:
        return [digest for card in self._taught for digest in self._library.figures_behind(*card)]

    def brief(self, result: StepResult) -> str:
        return counted(result.corrections, "correction") if result.reinforced else ""

    def sentence(self, result: StepResult) -> str:
        cards, corrections = counted(result.trials, "card"), counted(result.corrections, "correction")
        return f"It was shown {cards} from Python, with {corrections}."
