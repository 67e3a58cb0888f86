"""The film of a replay: every event of the first trials and of the cards shown by hand, and stills of the rest."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from mark1.console.constants import RACE_S
from mark1.console.panel import Data
from mark1.console.perceptron import narration, view
from mark1.console.perceptron.cursor import Cursor, Moment
from mark1.console.perceptron.timeline import Timeline
from mark1.machine.clock import ticks
from mark1.results.record import check_repeats
from mark1.results.steps import step_results
from mark1.simulation import editing
from mark1.simulation.setup import PerceptronSetup
from mark1.simulation.state import Place

OPENING_TRIALS = 12  # that are filmed event by event, like the first cards shown by hand
CARDS_BY_HAND = 40
STILLS = 700  # of all the rest
PULSE_FRAMES = 10  # the most in one pulse
FRAME_S = 0.1  # the least between them
SAME_TICK_S, TIME_LAPSE_S = 0.6, 0.12  # that a frame stays up, before an event on the same tick and in a wait


class Shot(NamedTuple):
    frame: Data
    beat: Place
    event: str


def film(setup: PerceptronSetup) -> Data:
    timeline = Timeline(_as_far_as_it_went(setup))
    while not timeline.finished:
        timeline.extend()
    every, steps = -(-len(timeline.samples) // STILLS), len(timeline.results)
    ends = {
        (step, timeline.length(step)) for step in range(steps) if timeline.results[step].is_test or step == steps - 1
    }
    samples = [each for number, each in enumerate(timeline.samples) if not number % every or each["position"] in ends]
    frames, filmed = view.Frames(cursor := Cursor(timeline)), _filmed_trials(timeline)
    shots = [_shot(frames)]
    for place in filmed:
        shots += (_shot(frames) for _ in _events(cursor, place))
    for sample in samples[1:]:
        cursor.seek(*sample["position"])
        if cursor.beat.place not in filmed and cursor.position != shots[-1].frame["position"]:
            shots.append(_shot(frames))
    if setup.original:
        check_repeats(cursor.simulation.weights, setup.original.arrays["weights"][-1])
    shots.sort(key=lambda shot: shot.beat)
    for before, (shot, following) in zip([shots[0], *shots], pairwise(shots), strict=False):
        _mark(before, shot, following)
    return {
        "layout": view.layout(timeline),
        **view.steps(timeline),
        "samples": samples,
        "frames": [shot.frame for shot in shots],
    }


def _as_far_as_it_went(setup: PerceptronSetup) -> PerceptronSetup:
    """A stored run that was interrupted is filmed up to there."""
    if not (
        setup.original and setup.original.summary["interrupted"] and (steps := step_results(setup.original.summary))
    ):
        return setup
    last = steps[-1]
    if last.trials or last.kind == "wait":
        return editing.ended(setup, (len(steps) - 1, last.trials), ticks(last.length_s))
    return editing.ended(setup, (len(steps), 0), 0)


def _filmed_trials(timeline: Timeline) -> list[Place]:
    kinds = [task.kind for task in timeline.setup.tasks]
    shown = [(number, 0) for number, kind in enumerate(kinds) if kind == "show"][:CARDS_BY_HAND]
    first = next((number for number, kind in enumerate(kinds) if kind in ("train", "by_hand")), None)
    opening = [] if first is None else [(first, n) for n in range(min(OPENING_TRIALS, timeline.length(first)))]
    return sorted(shown + opening)


def _events(cursor: Cursor, place: Place) -> Iterator[None]:
    """Stop the cursor at each event of a trial, and at some moments of its pulse."""
    cursor.go(Moment(place))
    while not cursor.beat_over:
        cursor.next_event()
        yield
        if cursor.event().kind == "press":
            pressed = cursor.moment
            cursor.next_event()
            lasts = cursor.now - pressed.now
            cursor.go(pressed)
            count = min(PULSE_FRAMES, lasts // ticks(FRAME_S))
            for part in range(1, count):
                cursor.run_to(pressed.now + lasts * part // count)
                yield


def _shot(frames: view.Frames) -> Shot:
    cursor, event = frames.cursor, frames.cursor.event()
    sentence = narration.narrate(cursor, event)
    if cursor.at_start:
        sentence = f"{narration.task_of(cursor.timeline.setup)} Press Play, or drag along the timeline."
    frame = frames.frame(event.instant, sentence, with_twin=True) | {
        "mistake": cursor.mistaken,
        "result": frames.result(),
    }
    return Shot(frame, cursor.beat.place, event.kind)


def _mark(before: Shot, shot: Shot, following: Shot) -> None:
    """Note which strides end at a frame, and how long it stays up. Of a trial's frames, one is its mistake."""
    ends = {
        "event": not before.event == shot.event == "press",
        "trial": shot.beat != following.beat,
        "step": shot.beat[0] != following.beat[0],
    }
    lasts = following.frame["time"] - shot.frame["time"] or SAME_TICK_S
    lasts = RACE_S if shot.event == "fire" else lasts
    shot.frame["ends"] = [stride for stride, here in ends.items() if here]
    shot.frame["lasts"] = TIME_LAPSE_S if following.event in ("wait", "done") else lasts
    following.frame["mistake"] &= following.event == "read" or ends["trial"]
