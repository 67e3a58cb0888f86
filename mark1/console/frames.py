"""What the page is sent, as JSON data: a machine's layout, the timeline, samples for the curves, and frames."""

import base64
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from mark1.arrays import Array
from mark1.console.history import History, Sample, Scored
from mark1.console.playhead import Playhead
from mark1.console.scene import Scene
from mark1.machine.plugboard import NO_WIRE
from mark1.scenario.cards import SHAPES

Data = dict[str, Any]
# The bits of a dial's and of a cell's state. page/decode.js has the same.
FIRING, UP, DOWN, PULLED, STUCK, REVERSED = 1, 2, 4, 8, 16, 32
LIT, FAULTY = 1, 2


def packed(array: Array | None, kind: DTypeLike) -> str | None:
    return None if array is None else base64.b64encode(array.astype(kind).tobytes()).decode()


def layout(history: History) -> Data:
    """All that stays the same from the first frame to the last."""
    setup, dials = history.setup, history.dials
    scenario, parts, sets = setup.scenario, setup.parts, setup.parts.sets
    board, units = parts.plugboard, sets.a_unit[dials].tolist()

    def wires(table: Array) -> list[list[int]]:
        return [table[unit][table[unit] != NO_WIRE].tolist() if unit < len(table) else [] for unit in units]

    return {
        "name": history.script.name,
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
        "matched": history.matched,
        "hasCards": setup.library.has_cards,
        "hasTwin": history.has_twin,
        "decks": [name or "sample cards" for name in setup.test_decks] or ["the cards taught"],
        "shapes": SHAPES,
        "aUnit": units,
        "rUnit": sets.r_unit[dials].tolist(),
        "excitatory": wires(board.excitatory),
        "inhibitory": wires(board.inhibitory),
    }


def timeline(history: History) -> list[Data]:
    """Each step, with its length in beats."""
    return [
        {
            "kind": task.kind,
            "name": task.name,
            "length": history.length(number),
            "byHand": number in history.script.by_hand,
            "instant": number not in history.setup.plans and not task.step.wait,
        }
        for number, task in enumerate(history.setup.tasks)
    ]


def sample(taken: Sample) -> Data:
    def reading(own: Scored | None) -> Data | None:
        return {"weights": packed(own.weights, "<f4"), "scores": own.scores} if own else None

    position = taken.step, taken.done
    return {"position": position, "time": taken.time_s, "real": reading(taken.real), "twin": reading(taken.twin)}


def frame(head: Playhead, scene: Scene, sentence: str, with_twin: bool) -> Data:
    """The panel at one instant."""
    now, dials = scene.instant, head.history.dials
    units = head.history.setup.parts.sets.a_unit[dials]
    thresholds = scene.thresholds.take(units, mode="clip")
    twin = head.twin() if with_twin and head.history.has_twin else None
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
        "decay": scene.settings.potentiometers.decay_time,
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
    now, sets = scene.instant, head.history.setup.parts.sets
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
