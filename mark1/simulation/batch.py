"""A batch: one block of a step's trials, laid out in advance, with room for the result of each."""

from functools import cached_property, lru_cache

import numpy as np

from mark1.arrays import Floats, Ints, Light
from mark1.rng import stream
from mark1.simulation.setup import Setup
from mark1.simulation.state import Card
from mark1.simulation.trial_plan import BLOCK, TrialPlan


@lru_cache(maxsize=2)
def _shuffled(seed: int, step: int, number: int, size: int) -> Ints:
    """As many whole passes as fit a block, or else one, each in an order of its own."""
    passes = np.tile(np.arange(size), (max(1, BLOCK // size), 1))
    return stream(seed, "order", step, number).permuted(passes, axis=1).ravel()


def _cards(plan: TrialPlan, seed: int, step: int, start: int, stop: int) -> Ints:
    if not plan.shuffled or plan.size == 1:
        return np.arange(start, stop) % plan.size
    span = plan.size * max(1, BLOCK // plan.size)
    first, last = start // span, (stop - 1) // span
    parts = [_shuffled(seed, step, number, plan.size) for number in range(first, last + 1)]
    return (np.concatenate(parts) if len(parts) > 1 else parts[0])[start - first * span : stop - first * span]


@lru_cache(maxsize=2)
def coins(seed: int, step: int, block: int, r_units: int) -> Floats:
    """A number from 0 to 1 for each trial of a block and each R-unit."""
    tossed = stream(seed, "coins", step, block).random((BLOCK, r_units))
    tossed.flags.writeable = False
    return tossed


class TrialBatch:
    """Its arrays are indexed by slot: the trial's number less `start`. `step` is the address of its draws."""

    def __init__(self, setup: Setup, number: int, trial: int, signs: Floats) -> None:
        plan, seed, step = setup.plans[number], setup.seed, setup.address(number)
        self.with_coins = plan.training.rule == "spontaneous" or setup.rule is not None
        self.plan, self.seed, self.step, self.block = plan, seed, step, trial // BLOCK
        self.start = self.block * BLOCK
        self.stop = min(self.start + BLOCK, plan.most)
        self.cards = _cards(plan, seed, step, self.start, self.stop)
        self.classes = self.told = plan.deck.classes[self.cards]  # `told` is what the operator takes it for
        if plan.lies and len(signs) > 1:
            lie, other = stream(seed, "lies", step, self.block).random((len(self.cards), 2)).T
            mistaken = (self.classes + 1 + (other * (len(signs) - 1)).astype(int)) % len(signs)
            self.told = np.where(lie < plan.lies, mistaken, self.classes)
        self.wanted = signs[self.told]
        self.sums = np.zeros_like(self.wanted)
        self.active = np.zeros(len(self.cards), np.int32)
        self.held = np.zeros(len(self.cards), np.int64)  # ticks of the button

    @cached_property
    def light(self) -> Light:
        return self.plan.deck.light(self.cards, self.step, self.block)

    def coins(self, slot: int) -> Floats | None:
        return coins(self.seed, self.step, self.block, self.wanted.shape[1])[slot] if self.with_coins else None

    def card(self, slot: int) -> Card:
        return Card(self.light[slot], self.classes.item(slot), self.told.item(slot), self.coins(slot))
