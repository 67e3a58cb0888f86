"""What the page is sent, as JSON data: a machine's layout, its steps, its lessons, and the frame of one instant."""

from importlib.util import find_spec
from typing import Any

import numpy as np

from mark1.arrays import Array
from mark1.console.constants import DOWN, FAULTY, FIRING, LIT, PULLED, REVERSED, SILENCED, STUCK, UP
from mark1.console.panel import Data, packed
from mark1.console.perceptron import hand
from mark1.console.perceptron.cursor import Cursor
from mark1.console.perceptron.narration import drift_of
from mark1.console.perceptron.result import result
from mark1.console.perceptron.timeline import Accuracy, Timeline
from mark1.machine.association import thresholds
from mark1.machine.ledger import cause_name
from mark1.machine.plugboard import NO_WIRE
from mark1.machine.source_sets import SourceSets
from mark1.results.steps import CARD_NOUNS, StepResult
from mark1.scenario.cards import SHAPES
from mark1.scenario.machine import Machine
from mark1.simulation.events import Instant
from mark1.simulation.setup import PerceptronSetup
from mark1.wording import span


def layout(timeline: Timeline) -> Data:
    """All that stays the same from the first frame to the last."""
    setup, dials = timeline.setup, timeline.dials
    scenario, parts, sets = setup.scenario, setup.parts, setup.parts.sets
    board, units = parts.plugboard, sets.a_unit[dials].tolist()

    def wires(table: Array) -> list[list[int]]:
        return [table[unit][table[unit] != NO_WIRE].tolist() if unit < len(table) else [] for unit in units]

    return {
        "model": "mark1",
        "name": setup.name,
        "title": scenario.title,
        "about": scenario.about,
        "seed": setup.seed,
        "beyond": (beyond := parts.beyond_mark1(scenario.machine)),
        "remark": scenario.remark or _remark(scenario.machine, beyond),
        "goodEnough": scenario.probe.good_enough,
        "rows": scenario.machine.retina.rows,
        "columns": scenario.machine.retina.columns,
        "aUnits": scenario.machine.units,
        "potentiometers": len(sets),
        "wires": sum(int((table != NO_WIRE).sum()) for table in (board.excitatory, board.inhibitory)),
        "centres": parts.projection and _listed(parts.projection.centres),
        "classes": setup.classes,
        "codes": parts.codes,
        "largest": scenario.machine.response.has_winner,
        "compared": scenario.machine.response.compared,
        "feedback": scenario.machine.response.feedback,
        "direct": scenario.machine.association.wiring == "direct",
        "oneHot": len(parts.codes[0]) > 1 and all(code.count("1") == 1 for code in parts.codes),
        "readsPictures": all(map(find_spec, ("PIL", "scipy"))),
        "matched": timeline.matched,
        "hasCards": setup.library.has_cards,
        "hasTwin": timeline.has_twin,
        "decks": [[name, _kind_of_cards(setup, name)] for name in setup.test_decks],
        "shapes": SHAPES,
        "aUnit": units,
        "rUnit": sets.r_unit[dials].tolist(),
        "excitatory": wires(board.excitatory),
        "inhibitory": wires(board.inhibitory),
    }


def _remark(settings: Machine, beyond: list[str]) -> str:
    """How a machine differs from the Mark I, in one line."""
    if settings.response.feedback or settings.response.decision == "mean" or settings.projection:
        return "This one follows his theory of 1958, and is not how the Mark I was wired."
    if beyond:
        return "This one has more than the real Mark I had."
    return "This one has perfect parts, as no real machine does." if settings == settings.with_perfect_parts else ""


def _kind_of_cards(setup: PerceptronSetup, deck: str) -> str:
    kind = setup.test_decks[deck].kind
    trained_on = any(task.step.train and task.step.train.deck == deck for task in setup.tasks)
    return "fixed cards" if kind == "training" and not trained_on else f"{CARD_NOUNS[kind]}s"


def steps(timeline: Timeline) -> Data:
    """Each step, with its length in beats; and the cards taught by hand, with whether each was known already."""
    setup, results = timeline.setup, timeline.results
    return {
        "timeline": [
            {
                "kind": task.kind,
                "name": task.name,
                "length": timeline.length(number),
                "byHand": task.added,
                "instant": not task.has_trials and not task.step.wait,
                "wait": task.step.wait,
            }
            | (_times(setup, number, results[number]) if number < len(results) else {})
            for number, task in enumerate(setup.tasks)
        ],
        "lessons": [
            {
                "step": step,
                "class": task.card.number,
                "light": packed(task.card.light, np.uint8),
                "known": results[step].answer == setup.classes[task.card.number] if step < len(results) else None,
            }
            for step, task in hand.lessons(setup).items()
        ],
    }


def _times(setup: PerceptronSetup, number: int, result: StepResult) -> Data:
    """When a step that has been run ended, and where in a wait the accuracy fell below good enough, if it did."""
    if not result.lasted_s:
        return {"ends": result.end_s, "fall": None}
    when = f"{span(result.lasted_s)} into {setup.step_name(number)}"
    return {"ends": result.end_s, "fall": {"done": result.lasted_s / result.length_s, "when": when}}


class Frames:
    """Makes the frames of one cursor."""

    def __init__(self, cursor: Cursor) -> None:
        self.cursor = cursor
        self._accuracy, self._twin_accuracy = Accuracy(cursor.timeline.setup), Accuracy(cursor.timeline.setup)
        self._result: tuple[object, Data] | None = None  # the latest, with the step's own result that it was made for

    def result(self) -> Data | None:
        if (step := self.cursor.result_of) is None:
            return None
        timeline = self.cursor.timeline
        if not self._result or self._result[0] is not timeline.results[step]:
            self._result = timeline.results[step], result(timeline, step)
        return self._result[1]

    def frame(self, now: Instant, sentence: str, with_twin: bool) -> Data:
        cursor, timeline, settings = self.cursor, self.cursor.timeline, now.conditions.machine
        dials, sets = timeline.dials, timeline.setup.parts.sets
        needed = thresholds(settings.association, settings.units).take(sets.a_unit[dials], mode="clip")
        verdict, first = cursor.verdict(), cursor.simulation.machine.a_units.projection
        twin = timeline.twin_at(cursor.finished_up_to) if with_twin and timeline.has_twin else None
        return {
            "time": now.time_s,
            "position": cursor.position,
            "sentence": sentence,
            "light": packed(now.light, np.uint8),
            "cells": packed(_cell_states(now), np.uint8),
            "projection": packed(first.firing(now.lit), np.uint8) if first and now.lit is not None else None,
            "dials": packed(_dial_states(now, sets)[dials], np.uint8),
            "weights": packed(now.weights[dials], "<f4"),
            "scores": self._accuracy.scores(now),
            "cards": self._accuracy.cards(now),
            "twin": twin and packed(twin.weights[dials], "<f4"),
            "twinDistance": twin and float(np.abs(now.weights - twin.weights).mean()),
            "twinScores": twin and self._twin_accuracy.scores(twin),
            "ledger": {
                cause_name(cause): packed(np.rint(100 * moved[dials]), "<i4")
                for cause, moved in cursor.simulation.machine.shafts.causes(cursor.now).items()
            },
            "verdict": verdict and verdict.word,
            "thresholds": (needed if np.ptp(needed) else needed[:1]).tolist(),
            "firing": None if now.active is None else len(now.active) - len(now.silenced(sets)),
            "sums": _listed(now.sums),
            "lamps": _listed(now.lamps),
            "response": now.response,
            "race": _race(cursor, now) if settings.response.feedback else None,
            "directions": _listed(now.directions),
            "answer": now.answer,
            "corrected": cursor.mistaken and now.answer == now.shown,
            "shown": now.shown,
            "told": now.told,
            "lamp": now.faults.lamp,
            "deadZone": settings.response.dead_zone,
            "gain": settings.response.gain,
            "drift": drift_of(settings),
            "readNoise": bool(settings.potentiometers.read_noise),
            "writeNoise": bool(settings.potentiometers.write_noise),
        }


def _race(cursor: Cursor, now: Instant) -> Data:
    """Under feedback: what is rising while no response is on, which came on by itself, and whose dials have turned."""
    setup, in_trial = cursor.timeline.setup, now.shown is not None
    racing = now.active is not None and now.sums is None
    presses = [each.instant.directions for each in cursor.on_panel.so_far if each.kind == "press" and in_trial]
    return {
        "rising": _listed(setup.machine(now).read(now.lit, 0).sums) if racing and now.lit is not None else None,
        "own": cursor.reading.response if in_trial and cursor.reading else now.response,
        "turned": _listed(presses[0]) if presses else None,
    }


def _listed(array: Array | None) -> Any:
    return None if array is None else array.tolist()


def _cell_states(now: Instant) -> Array:
    states = np.zeros(now.conditions.machine.retina.cells, np.uint8)
    if now.lit is not None:
        states[now.lit] = LIT
    states[now.faults.levels("photocell")[0]] |= FAULTY
    return states


def _dial_states(now: Instant, sets: SourceSets) -> Array:
    of_units = np.zeros(sets.a_units, np.uint8)
    if now.active is not None:
        of_units[now.active] = FIRING
        of_units[now.silenced(sets)] = SILENCED
    units, levels = now.faults.levels("A-unit")
    of_units[units[levels == 0]] = PULLED
    states = of_units[sets.a_unit]
    if now.motors:
        shafts, drive = now.motors
        states[shafts] |= np.where(drive > 0, UP, DOWN).astype(np.uint8)
    shafts, levels = now.faults.levels("motor")
    states[shafts] |= np.where(levels < 0, REVERSED, STUCK).astype(np.uint8)
    return states
