"""What the page is sent, as JSON data: a machine's layout, the timeline, samples for the curves, and frames."""

from importlib.util import find_spec
from typing import Any

import numpy as np

from mark1.analysis.step_words import CAUSE_NAMES
from mark1.analysis.taught import NOUNS
from mark1.arrays import Array
from mark1.console.panel import Data, packed
from mark1.console.perceptron.hand import only_card
from mark1.console.perceptron.lookahead import Lookahead
from mark1.console.perceptron.narration import drift_of
from mark1.console.perceptron.playhead import Playhead
from mark1.console.perceptron.scene import Scene
from mark1.machine.plugboard import NO_WIRE
from mark1.scenario.cards import SHAPES
from mark1.simulation.setup import Setup

# The bits of a dial's and of a cell's state. decode.js has the same.
FIRING, UP, DOWN, PULLED, STUCK, REVERSED = 1, 2, 4, 8, 16, 32
LIT, FAULTY = 1, 2


def layout(lookahead: Lookahead) -> Data:
    """All that stays the same from the first frame to the last."""
    setup, dials = lookahead.setup, lookahead.dials
    scenario, parts, sets = setup.scenario, setup.parts, setup.parts.sets
    board, units = parts.plugboard, sets.a_unit[dials].tolist()

    def wires(table: Array) -> list[list[int]]:
        return [table[unit][table[unit] != NO_WIRE].tolist() if unit < len(table) else [] for unit in units]

    return {
        "model": "mark1",
        "name": lookahead.script.name,
        "title": scenario.title,
        "about": scenario.about,
        "seed": setup.seed,
        "beyond": parts.beyond_mark1(scenario.machine),
        "rows": scenario.machine.retina.rows,
        "columns": scenario.machine.retina.columns,
        "aUnits": scenario.machine.units,
        "potentiometers": len(sets),
        "wires": sum(int((table != NO_WIRE).sum()) for table in (board.excitatory, board.inhibitory)),
        "classes": setup.classes,
        "codes": parts.codes,
        "largest": scenario.machine.response.decision == "largest",
        "oneHot": len(parts.codes[0]) > 1 and all(code.count("1") == 1 for code in parts.codes),
        "readsPictures": all(map(find_spec, ("PIL", "scipy"))),
        "matched": lookahead.matched,
        "hasCards": setup.library.has_cards,
        "hasTwin": lookahead.has_twin,
        "decks": [[name, _kind_of_cards(setup, name)] for name in setup.test_decks],
        "shapes": SHAPES,
        "aUnit": units,
        "rUnit": sets.r_unit[dials].tolist(),
        "excitatory": wires(board.excitatory),
        "inhibitory": wires(board.inhibitory),
    }


def _kind_of_cards(setup: Setup, deck: str) -> str:
    kind = setup.test_decks[deck].kind
    trained_on = any(task.step.train and task.step.train.deck == deck for task in setup.tasks)
    return "fixed cards" if kind == "training" and not trained_on else f"{NOUNS[kind]}s"


def timeline(lookahead: Lookahead) -> list[Data]:
    """Each step, with its length in beats."""
    return [
        {
            "kind": task.kind,
            "name": task.name,
            "length": lookahead.length(number),
            "byHand": number in lookahead.script.by_hand,
            "instant": not lookahead.has_trials(number) and not task.step.wait,
        }
        for number, task in enumerate(lookahead.setup.tasks)
    ]


def lessons(lookahead: Lookahead) -> list[Data]:
    """The cards taught by hand, and whether the machine had each right before its lesson."""
    setup, entries = lookahead.setup, lookahead.entries

    def lesson(step: int) -> Data:
        deck = setup.plans[step].deck
        number = int(deck.classes[0])
        known = entries[step]["answer"] == setup.classes[number] if step < len(entries) else None
        return {"step": step, "class": number, "light": packed(only_card(deck), np.uint8), "known": known}

    return [lesson(step) for step in lookahead.script.lessons]


def frame(head: Playhead, scene: Scene, sentence: str, with_twin: bool) -> Data:
    """The panel at one instant."""
    now, dials = scene.instant, head.lookahead.dials
    units = head.lookahead.setup.parts.sets.a_unit[dials]
    thresholds = scene.thresholds.take(units, mode="clip")
    verdict = head.verdict()
    twin = head.twin() if with_twin and head.lookahead.has_twin else None
    return {
        "time": now.time_s,
        "position": head.position,
        "sentence": sentence,
        "light": packed(now.light, np.uint8),
        "cells": packed(_cell_states(scene), np.uint8),
        "dials": packed(_dial_states(scene, head)[dials], np.uint8),
        "weights": packed(now.weights[dials], "<f4"),
        "twin": None if twin is None else packed(twin[dials], "<f4"),
        "twinDistance": None if twin is None else float(np.linalg.norm(now.weights - twin)),
        "ledger": {
            CAUSE_NAMES.get(cause, cause): packed(np.rint(100 * moved[dials]), "<i4")
            for cause, moved in head.ledger().items()
        },
        "verdict": verdict and verdict.word,
        "thresholds": (thresholds if np.ptp(thresholds) else thresholds[:1]).tolist(),
        "firing": None if now.active is None else len(now.active),
        "sums": _listed(now.sums),
        "lamps": _listed(now.lamps),
        "directions": _listed(now.directions),
        "answer": now.answer,
        "shown": now.shown,
        "told": now.told,
        "lamp": scene.lamp,
        "deadZone": scene.settings.response.dead_zone,
        "drift": drift_of(scene.settings),
    }


def _listed(array: Array | None) -> Any:
    return None if array is None else array.tolist()


def _cell_states(scene: Scene) -> Array:
    states = np.zeros(scene.settings.retina.cells, np.uint8)
    if scene.instant.lit is not None:
        states[scene.instant.lit] = LIT
    for kind in scene.broken.keys() & {"dead-photocell", "stuck-photocell"}:
        states[scene.broken[kind]] |= FAULTY
    return states


def _dial_states(scene: Scene, head: Playhead) -> Array:
    now, sets = scene.instant, head.lookahead.setup.parts.sets
    of_units = np.zeros(sets.a_units, np.uint8)
    if now.active is not None:
        of_units[now.active] = FIRING
    if "dead-unit" in scene.broken:
        of_units[scene.broken["dead-unit"].nonzero()] = PULLED
    states = of_units[sets.a_unit]
    if now.motors:
        shafts, drive = now.motors
        states[shafts] |= np.where(drive > 0, UP, DOWN).astype(np.uint8)
    for kind, parts in scene.broken.items():
        if bit := {"stuck-motor": STUCK, "reversed-motor": REVERSED}.get(kind):
            states[parts] |= bit
    return states
