"""The steps that show a deck's cards, one trial after another: `train`, `test` and `show`."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from mark1.cards.deck import Deck
from mark1.errors import InputError, blaming, check_known
from mark1.machine.clock import seconds, ticks
from mark1.machine.response import UNDECIDED, wrong
from mark1.results.steps import StepResult
from mark1.scenario.steps import TAUGHT, Show, Showing, Step, Test, Train, Training, Until
from mark1.simulation import rules
from mark1.simulation.apparatus import Apparatus
from mark1.simulation.batch import BLOCK, TrialBatch
from mark1.simulation.bench import Bench
from mark1.simulation.conditions import HandCard
from mark1.simulation.events import answer_name
from mark1.simulation.logbook import Trials
from mark1.simulation.operator import Procedure
from mark1.simulation.relabelling import lamp_counts, matched_accuracy
from mark1.simulation.state import Progress
from mark1.simulation.tasks.task import Sampling, Task
from mark1.simulation.timing import Process
from mark1.wording import counted, isolated, percent, span

CLOSEST_SAMPLES = ticks(0.25)
FRESH_TRIALS, FRESH_TRIALS_A_CLASS = 200, 20  # the least in a test of freshly placed cards
PATIENCE_PASSES, PATIENCE_TRIALS = 1000, 100_000  # when `until` stands alone, the more of the two
ENDINGS = {
    "trials": "finished all its trials",
    "passes": "finished all its passes",
    "time": "stopped when its time was up",
    "perfect": "stopped after a pass with no mistake",
    "streak": "stopped after its streak with no mistake",
    "accuracy": "stopped when it reached its goal of accuracy",
    "limit": "stopped at the default limit, short of its goal",
}


def checked_procedure(task: Task, training: Training) -> Procedure:
    """The operator's procedure for a step that trains. Settings that cannot go together are refused."""
    if training.pulse == "until-right" and training.rule != "error-correction":
        message = f'the pulse "until-right" needs error correction. Give the {training.rule} rule a duration.'
        raise InputError(message, task.key)
    feedback = task.conditions.machine.response.feedback
    if training.pulse == "until-right" and feedback:
        message = 'under feedback the forced response is on at once, so "until-right" means nothing. Give a duration.'
        raise InputError(message, task.key)
    if training.system == "beta" and not feedback:
        message = "the beta system needs one response to win. Write machine.response.feedback: true, or another system."
        raise InputError(message, task.key)
    return Procedure.of(task.conditions, training)


class TrialsTask(Task):
    """What `train`, `test` and `show` have in common: playing trials, and writing them in the logbook."""

    has_trials = True
    deck: Deck
    procedure: Procedure
    reinforces = False
    shuffled = False
    lies = 0.0  # the chance that the operator takes a card for another class
    time_limit: int | None = None
    mistakes_kept = 0  # how many of the latest mistakes its goal looks at

    def plan_trials(self, most: int, fewest: int, cut_after: int | None = None) -> None:
        """Work out how long the step can take. `cut_after` is ignored, or the probe's times would move."""
        procedure = self.procedure = replace(self.procedure, reinforces=self.reinforces)
        always = (procedure.pulse or 0) if self.reinforces and not self.corrects_errors else 0
        slowest = procedure.to_reading + ((procedure.pulse or procedure.give_up) if self.reinforces else 0)
        self.shortest, self.longest = fewest * (procedure.to_reading + always), most * slowest
        if self.time_limit:
            self.shortest = min(self.shortest, self.time_limit)
            self.longest = min(self.longest, self.time_limit + slowest)
        self.length = min(most, cut_after or most)
        totals = self.totals
        self.totals = totals._replace(trials=totals.trials + self.length, ticks=totals.ticks + self.longest)
        self.conditions = replace(self.conditions, card_is_up=True)
        if self.reinforces and procedure.training.rule == "spontaneous":
            self.conditions = replace(self.conditions, ever_spontaneous=True)

    @property
    def teaches(self) -> bool:
        return self.reinforces

    @property
    def corrects_errors(self) -> bool:
        return self.procedure.corrects_errors

    def check(self, apparatus: Apparatus, tasks: Sequence[Task], number: int) -> None:
        training = self.procedure.training
        if self.reinforces and training.handicap and not self.conditions.machine.response.has_winner:
            own = "handicap" in getattr(self.step, self.kind).model_fields_set
            message = "has no effect where each R-unit decides alone. Remove it, or write decision: largest."
            raise InputError(message, (*self.key, "handicap") if own else ("training", "handicap"))

    def left(self, bench: Bench) -> int:
        """The trials that remain, if none of them is a mistake."""
        return self.length - bench.progress.trial

    def is_over(self, bench: Bench) -> bool:
        return self.left(bench) <= 0

    def perform(self, bench: Bench, at_once: int) -> Process:
        """Play as many trials as fast-forward can, or else have the operator play one."""
        progress, left = bench.progress, self.left(bench)
        if left <= 0:
            return
        batch = self._batch(bench)
        if at_once and not (bench.machine.law or (bench.rule and self.corrects_errors)):
            first, stop = (
                progress.trial - batch.start,
                min(batch.stop, progress.trial + min(left, at_once)) - batch.start,
            )
            end = bench.starts[-1] + self.time_limit if self.time_limit else math.inf
            if played := bench.fast_forward.play(self.procedure, batch, first, stop, end):
                self.count_trials(progress, played.trials, played.mistakes[-(self.mistakes_kept or 1) :].tolist())
                yield bench.operator.pause(played.ticks)
                return
        yield from self._trial(bench, batch)

    def _trial(self, bench: Bench, batch: TrialBatch) -> Process:
        progress, procedure, began = bench.progress, self.procedure, bench.now
        slot = progress.trial - batch.start
        rule = rules.chosen(procedure.training, bench.rule) if self.reinforces else None
        reading = yield from bench.operator.trial(batch.card(slot), batch.wanted[slot], rule, procedure)
        batch.sums[slot], batch.active[slot] = reading.sums, np.count_nonzero(reading.firing)
        batch.held[slot] = bench.now - began - procedure.to_reading
        decision = reading.r_units.decision(procedure.training.handicap)
        mistaken = rule and np.count_nonzero(wrong(reading.sums, batch.wanted[slot], decision))
        self.count_trials(progress, 1, [progress.trial] if mistaken else [])

    def count_trials(self, progress: Progress, played: int, mistakes: list[int]) -> None:
        """Count trials that were `played`. `mistakes` are the numbers of those among them that were read wrongly."""
        progress.trial += played
        progress.streak = progress.trial - 1 - mistakes[-1] if mistakes else progress.streak + played
        if mistakes and self.mistakes_kept:
            progress.mistakes = (*progress.mistakes, *mistakes)[-self.mistakes_kept :]

    def _batch(self, bench: Bench) -> TrialBatch:
        """The batch that the next trial is in."""
        trial, batch = bench.progress.trial, bench.batch
        if not batch or trial == batch.stop:
            self.write_up(bench)
            start, address = trial - trial % BLOCK, bench.address
            trials, signs = range(start, min(start + BLOCK, self.length)), bench.machine.r_units.signs
            noisy = bool(bench.machine.read_noise)
            batch = bench.batch = TrialBatch(self.deck, address, trials, self.shuffled, self.lies, signs, noisy)
            batch.repeats = self.deck.finite and self.length > len(self.deck)
        batch.unwritten = batch.unwritten or (trial - batch.start, bench.now)
        return batch

    def sampling(self, bench: Bench) -> Sampling | None:
        can_change = self.reinforces or bench.machine.shafts.moving or bench.faults.may_act
        return (self.shortest, self.longest, CLOSEST_SAMPLES) if can_change and self.left(bench) else None

    def write_up(self, bench: Bench) -> None:
        batch, progress, machine = bench.batch, bench.progress, bench.machine
        if not batch or not batch.unwritten:
            return
        (first, began), batch.unwritten = batch.unwritten, None
        part = slice(first, progress.trial - batch.start)
        if part.start == part.stop:
            return
        held, classes, answers = batch.held[part], batch.classes[part], machine.r_units.answers(batch.sums[part])
        active = batch.active[part] - machine.sets.always_on
        progress.answer = int(answers[-1])
        progress.right += int(np.count_nonzero((answers == classes) & (answers >= 0)))
        progress.undecided += int(np.count_nonzero(answers == UNDECIDED))
        progress.corrections += int(np.count_nonzero(held))
        progress.active += int(active.sum())
        progress.silent += int(np.count_nonzero(active == 0))
        if self.step.test and self.conditions.spontaneous:
            lamps = lamp_counts(classes, machine.r_units.lamps(batch.sums[part]))
            progress.lamps = dict(Counter(progress.lamps) + lamps)
        if log := bench.log:
            times, cards = began + (self.procedure.to_reading + held).cumsum() - held, batch.cards[part]
            trials = Trials(times, cards, classes, batch.told[part], answers, active, held > 0, held)
            log.enter(batch.start + first, trials)
            log.showings = np.bincount(cards, minlength=len(self.deck)) + (0 if log.showings is None else log.showings)
            if self.step.test:
                log.answers.update(zip(classes.tolist(), answers.tolist(), strict=True))

    def sum_up(self, bench: Bench) -> dict[str, Any]:
        progress, log = bench.progress, bench.log
        if not progress.trial:
            return {}
        if self.reinforces and log and log.showings is not None:
            log.taught.add(self.deck, log.showings)
        shares = {
            "active_share": progress.active / progress.trial / bench.apparatus.scenario.machine.units,
            "silent_share": progress.silent / progress.trial,
        }
        corrections = {"corrections": progress.corrections} if self.reinforces else {}
        return {"trials": progress.trial} | shares | self.findings(bench) | corrections

    def findings(self, bench: Bench) -> dict[str, Any]:
        """What the result of this kind of step adds, once it has had a trial."""
        raise NotImplementedError

    def figures_taught(self) -> list[int]:
        return self.deck.digests.tolist() if self.reinforces else []


class ShowTask(TrialsTask):
    kind = "show"

    def prepare(self, apparatus: Apparatus, before: Sequence[Task]) -> None:
        assert self.step.show
        self.settings: Show = self.step.show
        self.deck = apparatus.library.one_card(self.settings, self.key)
        self.procedure = checked_procedure(self, self.conditions.training.updated(self.settings))
        self.reinforces = self.settings.teach is not None
        self.plan_trials(1, 1)
        if self.reinforces:
            self.conditions = self.conditions.with_lessons([self.card])

    @cached_property
    def card(self) -> HandCard:
        return HandCard(self.deck.typical()[0], int(self.deck.classes[0]))

    @property
    def default_name(self) -> str:
        return self.settings.name or self.kind

    def findings(self, bench: Bench) -> dict[str, Any]:
        return {"answer": answer_name(bench.progress.answer, bench.apparatus.classes)}

    def brief(self, result: StepResult) -> str:
        return f"answered {result.answer}" + ("; button held" if result.corrections else "")

    def sentence(self, result: StepResult) -> str:
        held = ", and the button was held" if result.corrections else ""
        return f"Shown one card, it answered {result.answer}{held}."


class DeckTask(TrialsTask):
    """What training and tests have in common."""

    settings: Showing
    rehearses = False  # whether its deck is `taught`: the cards that `show` steps have taught so far

    def find_deck(self, apparatus: Apparatus, before: Sequence[Task]) -> None:
        name, key = self.settings.deck, (*self.key, "deck")
        self.rehearses = name == TAUGHT and TAUGHT not in apparatus.scenario.decks
        with blaming(self.key):
            if self.rehearses:
                cards = tuple(task.deck for task in before if isinstance(task, ShowTask) and task.reinforces)
                if not cards:
                    raise InputError("no card has been taught yet. Put a show step with teach first.", key)
                self.deck = apparatus.library.joined(cards, self.settings.vary)
            else:
                if name:
                    check_known("deck", name, apparatus.scenario.decks, key)
                self.deck = apparatus.library.named(name, not self.reinforces, self.conditions.vary, self.settings.vary)

    def stated_limits(self) -> list[tuple[int, str]]:
        """Each number of trials at which the settings end the step, with the word for that ending."""
        passes = self.settings.passes and self.settings.passes * len(self.deck)
        return [(count, word) for count, word in ((self.settings.trials, "trials"), (passes, "passes")) if count]

    @property
    def default_name(self) -> str:
        return self.settings.name or self.settings.deck or self.kind

    def split(self, trials: int, elapsed: int) -> tuple[Step, Step]:
        """The first step repeats exactly the trials that were done. The second has those left, with new cards."""
        whole, stated = self.step.written(), self.settings.written()
        rest = {key: value for key, value in stated.items() if key not in ("passes", "cut_after", "if_below")}
        if self.step.test or self.settings.given("trials", "passes", "cut_after"):
            rest["trials"] = self.length - trials
        if self.time_limit:
            rest["for"] = f"{max(0.001, seconds(self.time_limit - elapsed)):.6f} s"
        first = stated | {"cut_after": trials}
        return Step.model_validate(whole | {self.kind: first}), Step.model_validate(whole | {self.kind: rest})

    def findings(self, bench: Bench) -> dict[str, Any]:
        return {"deck": self.settings.deck, "passes": bench.progress.trial / len(self.deck)}

    def quoted_name(self) -> str:
        return "" if self.name == self.kind else f" “{isolated(self.name)}”"


class TestTask(DeckTask):
    kind = noun = "test"
    shuffled = True

    def prepare(self, apparatus: Apparatus, before: Sequence[Task]) -> None:
        assert self.step.test
        self.settings: Test = self.step.test
        self.procedure = Procedure.of(self.conditions, self.conditions.training)
        self.find_deck(apparatus, before)
        least = 1 if self.deck.finite else max(FRESH_TRIALS, FRESH_TRIALS_A_CLASS * len(set(self.deck.classes)))
        most, _ = min(self.stated_limits(), default=(len(self.deck) * math.ceil(least / len(self.deck)), ""))
        self.plan_trials(most, most, self.settings.cut_after)
        self.conditions = replace(self.conditions, tested=True)

    def findings(self, bench: Bench) -> dict[str, Any]:
        progress, deck, log = bench.progress, self.deck, bench.log
        found = super().findings(bench)
        found["accuracy"] = bench.last_score = progress.right / progress.trial
        found["undecided"] = progress.undecided / progress.trial
        found["count"] = min(progress.trial, len(deck)) if deck.finite else progress.trial
        if self.conditions.spontaneous:
            found["matched_accuracy"] = bench.last_score = matched_accuracy(progress.lamps)
        if log and log.showings is not None:
            kept_for_tests = deck.kind == "held-out" or bool(self.settings.deck)
            found["cards"], found["taught"] = log.taught.judge(deck, log.showings, kept_for_tests)
        return found

    def brief(self, result: StepResult) -> str:
        undecided = f"; {percent(result.undecided)} undecided" if result.undecided else ""
        return result.score() + undecided if result.trials else ""

    def sentence(self, result: StepResult) -> str:
        undecided = f", and undecided on {percent(result.undecided)}" if result.undecided else ""
        return f"In the test{self.quoted_name()} it was {result.score()}{undecided}." if result.trials else ""


class TrainTask(DeckTask):
    kind, noun = "train", "training"
    reinforces = True

    def prepare(self, apparatus: Apparatus, before: Sequence[Task]) -> None:
        assert self.step.train
        self.settings: Train = self.step.train
        self.procedure = checked_procedure(self, training := self.conditions.training.updated(self.settings))
        self.shuffled, self.lies = training.order == "shuffled", training.trainer_error
        self.time_limit = ticks(self.settings.for_) if self.settings.for_ else None
        self.goal: Until | None = self.settings.until
        self.if_below: float | None = self.settings.if_below
        self.may_be_skipped = self.if_below is not None
        self.find_deck(apparatus, before)
        if self.may_be_skipped and not self.conditions.tested:
            raise InputError("needs a score to look at. Put a test step before it.", (*self.key, "if_below"))
        if self.goal and self.goal.kind == "perfect" and not self.deck.finite:
            raise InputError(
                '"perfect" needs cards that are the same in every pass, and these are placed afresh each time. '
                "Write until: 95% or until: {streak: 100}, or fix them with copies: 20.",
                (*self.key, "until"),
            )
        limits = self.stated_limits()
        if self.time_limit:  # this many trials are never reached before the time itself is up
            limits.append((-(-self.time_limit // self.procedure.to_reading), "time"))
        most, ending = min(limits, default=(max(PATIENCE_PASSES * len(self.deck), PATIENCE_TRIALS), "limit"))
        if self.goal and self.goal.accuracy:
            self.mistakes_kept = self.goal.mistakes_allowed + 1
        fewest = min(most, self._to_goal(Progress())) if self.goal else most
        self.plan_trials(most, fewest, self.settings.cut_after)
        self._ending = ending if self.length == most else "trials"
        first_deck = self.conditions.first_deck
        if first_deck is None and not self.rehearses:
            first_deck = self.settings.deck
        self.conditions = replace(self.conditions, first_deck=first_deck, spontaneous=training.rule == "spontaneous")

    def skips(self, bench: Bench) -> bool:
        score = bench.last_score
        return self.if_below is not None and score is not None and score >= self.if_below

    def left(self, bench: Bench) -> int:
        if self.skips(bench):
            return 0
        left = super().left(bench)
        if self.time_limit:
            left = min(left, -((bench.elapsed - self.time_limit) // self.procedure.to_reading))
        return min(left, self._to_goal(bench.progress)) if self.goal else left

    def _to_goal(self, progress: Progress) -> int:
        """The trials with no mistake that would reach the goal."""
        assert self.goal
        if self.goal.streak:
            return self.goal.streak - progress.streak
        if self.goal.accuracy:  # the one mistake too many must drop out of the latest trials
            first_counted = progress.mistakes[0] + 1 if len(progress.mistakes) == self.mistakes_kept else 0
            return first_counted + self.goal.over - progress.trial
        to_end_of_pass = -progress.trial % len(self.deck)
        return to_end_of_pass + (len(self.deck) if progress.streak + to_end_of_pass < len(self.deck) else 0)

    @cached_property
    def ideal(self) -> Self:
        """The twin trains for as many trials as the real machine did, so nothing else may end its training."""
        twin = super().ideal
        twin.goal = twin.time_limit = twin.if_below = None
        return twin

    def sum_up(self, bench: Bench) -> dict[str, Any]:
        return {"skipped": True} if self.skips(bench) else super().sum_up(bench)

    def findings(self, bench: Bench) -> dict[str, Any]:
        progress = bench.progress
        if self.left(bench) > 0:
            ending = "interrupted"
        elif self.goal and self._to_goal(progress) <= 0:
            ending = self.goal.kind
        else:
            ending = self._ending if progress.trial >= self.length else "time"
        rule = (self.corrects_errors and bench.apparatus.scenario.custom.rule) or self.procedure.training.rule
        found = {"rule": rule, "running_accuracy": progress.right / progress.trial, "ended_by": ending}
        return super().findings(bench) | found

    def brief(self, result: StepResult) -> str:
        if result.skipped:
            return "not needed"
        return f"{counted(result.corrections, 'correction')}; {ENDINGS.get(result.ended_by, 'was interrupted')}"

    def sentence(self, result: StepResult) -> str:
        if result.skipped:
            return f"Training{self.quoted_name()} was skipped, since the last test was good enough."
        return (
            f"Training{self.quoted_name()} by {rules.NAMES.get(result.rule, f'the rule {result.rule}')} took "
            f"{counted(result.trials, 'trial')} and {counted(result.corrections, 'correction')} in "
            f"{span(result.length_s)}, and {ENDINGS.get(result.ended_by, 'was interrupted')}."
        )
