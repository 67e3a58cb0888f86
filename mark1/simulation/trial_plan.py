"""A step that shows cards, worked out in ticks and trials: how it shows them, which, and when it is over."""

import math
from copy import copy

from mark1.cards.deck import Deck
from mark1.errors import InputError
from mark1.machine.clock import ticks
from mark1.scenario.machine import Pace
from mark1.scenario.plan import Task
from mark1.scenario.steps import Training
from mark1.simulation.state import Progress

BLOCK = 1024  # trials whose random draws share an address
FRESH_TRIALS, FRESH_TRIALS_A_CLASS = 200, 20  # the least in a test of freshly placed cards
PATIENCE_PASSES, PATIENCE_TRIALS = 1000, 100_000  # when `until` stands alone, the more of the two


class Procedure:
    """How the operator goes about a trial. Times are in ticks, and `pulse` is None for `until-right`."""

    def __init__(self, pace: Pace, training: Training) -> None:
        self.training, self.gamma = training, training.system == "gamma"
        self.change_card, self.exposure = ticks(pace.change_card), ticks(pace.exposure)
        self.glance, self.give_up = ticks(pace.glance), ticks(pace.give_up)
        self.to_reading = self.change_card + self.exposure
        self.pulse = None if training.pulse == "until-right" else ticks(training.pulse)

    def with_pulse(self, pulse: int) -> "Procedure":
        other = copy(self)
        other.pulse = pulse
        return other


class TrialPlan(Procedure):
    def __init__(self, number: int, task: Task, deck: Deck, after_spontaneous: bool) -> None:
        super().__init__(task.conditions.operator, task.training)
        self.number, self.deck, self.size = number, deck, len(deck)
        self.matching = after_spontaneous and task.kind == "test"
        train, test, show = task.step.train, task.step.test, task.step.show
        self.reinforces = bool(train or (show and show.teach is not None))
        self.only_mistakes = self.training.rule == "error-correction"
        self.lies = self.training.trainer_error if train else 0.0
        self.shuffled = bool(test) or self.training.order == "shuffled"
        self.time_limit = ticks(train.for_) if train and train.for_ else None
        self.goal = train.until if train else None
        if self.goal and not self.goal.streak and not deck.finite:
            raise InputError(
                '"perfect" needs cards that are the same in every pass, and these are placed afresh each time. '
                "Write until: {streak: 100}, or fix them with copies: 20.",
                (*task.key, "until"),
            )

        limits = {}
        if showing := train or test:
            limits = {"trials": showing.trials, "passes": showing.passes and showing.passes * self.size}
        stated = [(count, name) for name, count in limits.items() if count is not None]
        if self.time_limit:  # never reached before the time itself is up
            stated.append((-(-self.time_limit // self.to_reading), "time"))
        if stated:
            self.most, self._limit = min(stated)
        elif train:
            self.most, self._limit = max(PATIENCE_PASSES * self.size, PATIENCE_TRIALS), "limit"
        else:
            least = max(FRESH_TRIALS, FRESH_TRIALS_A_CLASS * len(set(deck.classes))) if test else 1
            self.most, self._limit = self.size * (1 if deck.finite else math.ceil(least / self.size)), "passes"

        # The least and the most time that it can take. A cut leaves these, and so the probe's times, as they were.
        fewest = min(self.most, self.goal.streak or self.size) if self.goal else self.most
        always = (self.pulse or 0) if self.reinforces and not self.only_mistakes else 0
        slowest = self.to_reading + ((self.pulse or self.give_up) if self.reinforces else 0)
        self.shortest, self.longest = fewest * (self.to_reading + always), self.most * slowest
        if self.time_limit:
            self.shortest = min(self.shortest, self.time_limit)
            self.longest = min(self.longest, self.time_limit + slowest)
        if showing and showing.cut_after and showing.cut_after < self.most:
            self.most, self._limit = showing.cut_after, "trials"

    def left(self, progress: Progress, elapsed: int) -> int:
        """The trials that remain if none of them is a mistake."""
        left = self.most - progress.trial
        if self.time_limit:
            left = min(left, -((elapsed - self.time_limit) // self.to_reading))
        return min(left, self._to_goal(progress)) if self.goal else left

    def _to_goal(self, progress: Progress) -> int:
        assert self.goal
        if self.goal.streak:
            return self.goal.streak - progress.streak
        to_end_of_pass = -progress.trial % self.size
        return to_end_of_pass + (self.size if progress.streak + to_end_of_pass < self.size else 0)

    def ended_by(self, progress: Progress, elapsed: int) -> str:
        if self.left(progress, elapsed) > 0:
            return "interrupted"
        if self.goal and self._to_goal(progress) <= 0:
            return "streak" if self.goal.streak else "perfect"
        return self._limit if progress.trial >= self.most else "time"
