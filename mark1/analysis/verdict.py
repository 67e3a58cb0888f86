"""Why training failed on a finite deck: was it impossible, or has it just not happened yet?

The question is put to the wiring, the end stops and the dead zone, with every part sound.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from mark1.analysis.card_notes import lookalikes
from mark1.arrays import Bools, Floats, Ints
from mark1.cards.deck import Deck
from mark1.machine.perceptron import Perceptron
from mark1.machine.potentiometers import RackState
from mark1.machine.response import TIE, wrong
from mark1.results.steps import StepResult
from mark1.scenario.machine import Machine
from mark1.simulation.setup import PerceptronSetup
from mark1.simulation.tasks.trials import TrainTask
from mark1.theory.separability import NO_ROOM, clearance
from mark1.wording import counted

# Inequalities × weights in the linear programs. The first takes seconds, and the second a moment.
LARGEST_FOR_A_MISSED_GOAL, LARGEST_OTHERWISE = 1_000_000, 300_000
ANYWHERE = (-math.inf, math.inf)


@dataclass(frozen=True, eq=False)
class Proof:
    """Cards that cannot all be right: they clash, need weights beyond the stops, or fire no A-unit."""

    cause: Literal["clash", "stops", "silent"]
    deck: Deck
    cards: Ints


@dataclass(frozen=True)
class Verdict:
    word: Literal["impossible", "not yet"] | None  # None: it is not known whether the goal can be reached
    reason: str
    proof: Proof | None = None


def verdicts(setup: PerceptronSetup, steps: list[StepResult], times: Floats, weights: Floats) -> dict[int, Verdict]:
    """The verdicts by step number. The last training on each finite deck gets one, if it failed."""
    found = {}
    for number in last_trainings(setup, [number for number, step in enumerate(steps) if step.trials]):
        if judged := verdict(setup, number, steps[number], weights[np.searchsorted(times, steps[number].end_s)]):
            found[number] = judged
    return found


def last_trainings(setup: PerceptronSetup, numbers: Iterable[int]) -> list[int]:
    """Among some steps, the last that trains on each finite deck, with a teacher."""
    last = {}
    for number in numbers:
        task = setup.tasks[number]
        if isinstance(task, TrainTask) and task.deck.finite and task.procedure.training.rule != "spontaneous":
            last[task.deck] = number
    return sorted(last.values())


def verdict(setup: PerceptronSetup, number: int, result: StepResult, weights: Floats) -> Verdict | None:
    """Why a training missed its goal or left a card wrong, given its result and the weights at its end."""
    task = setup.tasks[number]
    assert isinstance(task, TrainTask)
    if result.reached_goal or result.ended_by in ("interrupted", ""):
        return None
    found = _judge(setup, task, task.conditions.with_gain(result.gain).machine, weights)
    if found and found.word == "impossible" and task.goal and task.goal.mistakes_allowed:
        reason = found.reason.replace("Impossible", "impossible", 1)
        return Verdict(None, f"The goal allows some mistakes. Getting every card right is {reason}")
    return found


def _judge(setup: PerceptronSetup, task: TrainTask, settings: Machine, weights: Floats) -> Verdict | None:
    deck, sets = task.deck, setup.parts.sets
    rivals = sets.r_units - 1 if settings.response.has_winner else 1
    if len(deck) * rivals * len(sets) > (LARGEST_FOR_A_MISSED_GOAL if task.goal else LARGEST_OTHERWISE):
        too_many = f"{len(deck):,} cards are too many to work out whether this wiring could ever learn them."
        return Verdict(None, too_many) if task.goal else None

    machine = Perceptron(settings, setup.parts, RackState(weights))
    reading = machine.read(machine.lit(deck.light(np.arange(len(deck)), 0, 0), task.procedure.exposure), 0)
    firing, wanted = reading.firing, machine.r_units.signs[deck.classes]
    left = int(wrong(reading.sums, wanted, machine.r_units.decision(0)).any(axis=1).sum())
    if not left and not task.goal:
        return None

    needed = (TIE + settings.response.dead_zone_in_use) / settings.response.gain
    for who, rows, cards in _programs(machine, firing, wanted) if left else ():
        if len(silent := np.unique(cards[~rows.any(axis=1)])):
            cause = f"no A-unit of {who} fires for {_cards(setup, task, silent)}."
            proof = Proof("silent", deck, silent)
            if not reading.lit[silent].any():
                return Verdict("impossible", f"Impossible: {cause} A blank card lights no S-unit.", proof)
            return _blame_the_wiring(cause, proof)
        best = clearance(rows, settings.potentiometers.stops, needed + 1)
        if best.size > needed:
            continue
        stops_to_blame = best.size > NO_ROOM or (
            math.prod(map(np.sign, settings.potentiometers.stops)) >= 0  # weights of one sign only
            and clearance(rows, ANYWHERE, 1).size > NO_ROOM
        )
        proof = Proof("stops" if stops_to_blame else "clash", deck, np.unique(cards[best.binding]))
        clash = _cards(setup, task, proof.cards)
        if stops_to_blame:
            cause = f"no weights between the end stops make {who} decide rightly for {clash}."
            return Verdict("impossible", f"Impossible: {cause}", proof)
        if len(alike := lookalikes(np.packbits(reading.lit.reshape(len(deck), -1), axis=1), deck.classes)):
            cause = (
                f"some cards of {setup.class_names(alike)} look the same on the retina, so no wiring can learn them."
            )
            return Verdict("impossible", f"Impossible: {cause}", proof)
        return _blame_the_wiring(f"no weights make {who} right for {clash} at once.", proof)
    state = f"{left:,} of {counted(len(deck), 'card')} came out wrong" if left else "the goal was not reached"
    return Verdict("not yet", f"Not yet: {state}, but weights exist that get every card right.")


def _blame_the_wiring(cause: str, proof: Proof) -> Verdict:
    return Verdict("impossible", f"Impossible with this wiring: {cause} More training cannot help.", proof)


def _programs(machine: Perceptron, firing: Bools, wanted: Floats) -> Iterator[tuple[str, Floats, Ints]]:
    """Yield the linear programs that must all be solved, if every card is to be right.

    Each is the name of its R-units, rows that each need row · weights > 0, and the card that each row is for.
    """
    sets, everyone = machine.sets, np.arange(len(firing))
    if machine.r_units.largest:  # the right R-unit must beat each rival
        cards, rivals = np.nonzero(wanted < 0)
        contest = (wanted[cards] > 0) - np.eye(sets.r_units)[rivals]
        shares = machine.compared(np.ones(wanted.shape), firing)[cards]  # of each firing unit's weight
        yield "the R-units", firing[cards][:, sets.a_unit] * (shares * contest)[:, sets.r_unit], cards
        return
    for r_unit in range(sets.r_units):
        own = firing[:, sets.a_unit[sets.r_unit == r_unit]]
        yield f"R-unit {r_unit}" if sets.r_units > 1 else "the R-unit", own * wanted[:, r_unit, None], everyone


def _cards(setup: PerceptronSetup, task: TrainTask, cards: Ints) -> str:
    return f"{counted(len(cards), 'card')} (of {setup.class_names(task.deck.classes[cards])})"
