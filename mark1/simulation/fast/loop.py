"""The one loop that plays a window of training trials, on plain arrays. It gives exactly what the operator would.

It calls the same functions for the rules, the motors, the stops and the wipers as the devices do.
"""

from typing import NamedTuple

import numpy as np

from mark1.arrays import Floats, Ints
from mark1.compiled import Loop
from mark1.machine.activity import Activity, active_units, card_sums
from mark1.machine.laws import drift_velocity
from mark1.machine.ledger import Counters
from mark1.machine.mechanics import Motors, travel
from mark1.machine.potentiometers import run_motors, turn, wipers, with_read_noise
from mark1.machine.response import Decision, means, one_response, wrong
from mark1.machine.source_sets import Layout, motors_to_run, own_sums
from mark1.simulation.rules import ERROR_CORRECTION, directions_by


class Window(NamedTuple):
    """The trials, with a row for each. The loop fills in the last two arrays."""

    wanted: Floats
    coins: Floats
    noise: Floats  # of one wiper, for each R-unit; empty if there is no read noise
    sums: Floats
    held: Ints  # ticks of the button


class Teaching(NamedTuple):
    rule: int
    system: int
    decision: Decision
    to_reading: int  # ticks
    pulse: int
    pulse_s: Floats
    ahead: int  # cards to read at once, at first and at most
    most_ahead: int


class Rack(NamedTuple):
    """The loop changes `position`, `counters` and, for shafts that do not drift, `table`."""

    layout: Layout
    motors: Motors
    gain: float
    position: Floats
    table: Floats  # what the wipers read, as A-units × R-units
    counters: Counters


class Drift(NamedTuple):
    """Decay and creep; or empty arrays, for shafts that do not drift.

    `reach` has a row for each reading that can follow the first anchor, one for each that can follow a pulse, and last
    one for the pulse. The loop notes in `intervals` each shaft's position and velocity, before a pulse and in it.
    """

    creep: Floats
    leak: Floats
    reach: Floats
    intervals: Floats


def play_trials(
    cards: Activity, first: int, stop: int, ticks: int, window: Window, teaching: Teaching, rack: Rack, drift: Drift
) -> int:
    """Play the cards from `first` to `stop`, as far as they fit in so many ticks. Gives the first that is left."""
    layout, motors, gain, position, table, counters = rack
    rule, system, decision, to_reading, pulse, pulse_s, ahead, most_ahead = teaching
    wanted, coins, noise, sums, held = window
    drifts, readings = len(drift.creep) > 0, table.reshape(-1)
    trial, row, noted = first, 0, 0
    velocity = drift_velocity(position, drift.creep, drift.leak) if drifts else position
    mistaken = np.zeros((1, wanted.shape[1]), np.bool_)
    drifted = position.reshape(1, -1)
    while trial < stop and ticks >= to_reading + pulse:
        # Read some cards. The weights stay as they are until one of them is corrected.
        end = min(stop, trial + ahead, trial + (ticks - pulse) // to_reading)
        if drifts:
            drifted = travel(position, velocity, drift.reach[row : row + end - trial], motors)
            sums[trial:end] = own_sums(layout, cards.table[trial:end], wipers(drifted, gain))
        else:
            sums[trial:end] = card_sums(cards, trial, end, table)
        if len(noise) or decision.mean:
            counts = card_sums(cards, trial, end, layout.members)
            if len(noise):
                sums[trial:end] = with_read_noise(sums[trial:end], counts, noise[trial:end])
            if decision.mean:
                sums[trial:end] = means(sums[trial:end], counts)

        # Go past those that need no correction, and read further ahead the more there are.
        right = 0
        if rule == ERROR_CORRECTION:
            mistaken = wrong(sums[trial:end], wanted[trial:end], decision)
            right, r_unit = divmod(int(mistaken.argmax()), mistaken.shape[1])
            if not mistaken[right, r_unit]:
                ticks, row = ticks - (end - trial) * to_reading, row + end - trial
                trial, ahead = end, min(2 * ahead, most_ahead)
                continue
            ahead = min((ahead + right) // 2 + 4, most_ahead)
        trial += right

        # Hold the button.
        directions = directions_by(rule, sums[trial], wanted[trial], mistaken[right], coins[trial], decision)
        if decision.feedback:
            directions = one_response(directions)
        shafts, drive = motors_to_run(layout, system, active_units(cards, trial), directions)
        speed = run_motors(shafts, drive, pulse_s, motors, counters)
        if drifts:
            push = drift.creep.copy()
            push[shafts] += speed
            driven = drift_velocity(drifted[right], push, drift.leak)
            notes = drift.intervals[noted]
            notes[0], notes[1], notes[2], notes[3] = position, velocity, drifted[right], driven
            position[:] = travel(drifted[right], driven, drift.reach[-1], motors)
            velocity = drift_velocity(position, drift.creep, drift.leak)
            row, noted = stop - first, noted + 1
        else:
            readings[layout.slots[shafts]] = wipers(turn(position, shafts, speed * pulse_s, motors, counters), gain)
        held[trial] = pulse
        trial, ticks = trial + 1, ticks - (right + 1) * to_reading - pulse
    return trial


LOOP = Loop(play_trials, compiling_s=25)
