"""The film of a replay: every event of the first trials and of the cards shown by hand, and stills of the rest."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from mark1.api.perceptron import ReadyPerceptron
from mark1.arrays import Floats
from mark1.console.panel import Data, packed
from mark1.console.perceptron import frames, narration
from mark1.console.perceptron.lookahead import Lookahead
from mark1.console.perceptron.playhead import Moment, Playhead
from mark1.console.perceptron.script import Cut, Script
from mark1.errors import InputError
from mark1.machine.clock import ticks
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


def film(ready: ReadyPerceptron) -> Data:
    lookahead = Lookahead(_script_of(ready))
    stills = _stills(lookahead)
    if ready.original:
        _check_same(lookahead, ready.original.arrays["weights"][-1])
    head = Playhead(lookahead)
    shots = [_shot(head)]
    filmed = _filmed_trials(lookahead)
    for place in filmed:
        shots += map(_shot, _events(head, place))
    shots += [still for still in stills if still.beat not in filmed]
    shots.sort(key=lambda shot: shot.beat)
    for shot, following in pairwise(shots):
        _mark(shot, following)
    samples = lookahead.samples
    return {
        "layout": frames.layout(lookahead),
        "timeline": frames.timeline(lookahead),
        "lessons": frames.lessons(lookahead),
        "samples": samples[:-1][:: -(-len(samples) // STILLS)] + samples[-1:],
        "frames": [shot.frame for shot in shots],
    }


def _script_of(ready: ReadyPerceptron) -> Script:
    """A stored run that was interrupted goes as far as it went."""
    script, stored = Script(ready.name, ready.setup), ready.original
    if not (stored and stored.summary["interrupted"] and (entries := stored.summary["steps"])):
        return script
    last = entries[-1]
    part = Cut(len(entries) - 1, last.get("trials", 0), last["end_s"] - last["start_s"])
    return script.ending(part if last.get("trials") or last["kind"] == "wait" else Cut(len(entries)), entries)


def _check_same(lookahead: Lookahead, stored_weights: Floats) -> None:
    if lookahead.samples[-1]["real"]["weights"] != packed(stored_weights[lookahead.dials], "<f4"):
        raise InputError("this run no longer comes out as it was stored, so it cannot be replayed. Run it again first.")


def _stills(lookahead: Lookahead) -> list[Shot]:
    """Run to the end, with a shot of each sample, or of ever fewer if there are too many.

    A trial is shot as the lookahead plays it, so that the run is made only once.
    """
    own, borrowing = Playhead(lookahead), Playhead(lookahead)
    stills: list[Shot] = []
    done, every = 1, 1  # samples
    while done < len(lookahead.samples) or not lookahead.finished:
        if done == len(lookahead.samples):
            lookahead.extend(borrowing.play_trial_of)
            continue
        position = lookahead.samples[done]["position"]
        done += 1
        if done % every == 0 or (lookahead.finished and done == len(lookahead.samples)):
            if borrowing.position != position:
                own.seek(*position)
            stills.append(_shot(borrowing if borrowing.position == position else own))
        if len(stills) > STILLS:
            stills, every = stills[::-2][::-1], 2 * every
    return stills


def _filmed_trials(lookahead: Lookahead) -> list[Place]:
    kinds = [task.kind for task in lookahead.setup.tasks]
    shown = [(number, 0) for number, kind in enumerate(kinds) if kind == "show"][:CARDS_BY_HAND]
    first = next((number for number, kind in enumerate(kinds) if kind in ("train", "by_hand")), None)
    opening = [] if first is None else [(first, n) for n in range(min(OPENING_TRIALS, lookahead.length(first)))]
    return sorted(shown + opening)


def _events(head: Playhead, place: Place) -> Iterator[Playhead]:
    """The playhead at each event of a trial, and at some moments of its pulse."""
    head.go(Moment(place, 0, 0))
    while not head.beat_over:
        head.next_event()
        yield head
        if head.scene().kind == "press":
            pressed = head.moment
            head.next_event()
            lasts = head.now - pressed.now
            head.go(pressed)
            count = min(PULSE_FRAMES, lasts // ticks(FRAME_S))
            for part in range(1, count):
                head.run_to(pressed.now + lasts * part // count)
                yield head


def _shot(head: Playhead) -> Shot:
    scene = head.scene()
    sentence = "Press Play, or drag along the timeline." if head.at_start else narration.narrate(head, scene)
    frame = frames.frame(head, scene, sentence, with_twin=True) | {"mistake": head.mistaken}
    return Shot(frame, head.beat.place, scene.kind)


def _mark(shot: Shot, following: Shot) -> None:
    """Note which strides end at a frame, and how long it stays up. Of a trial's frames, one is its mistake."""
    ends = {
        "event": shot.event != "press",
        "trial": shot.beat != following.beat,
        "step": shot.beat[0] != following.beat[0],
    }
    lasts = following.frame["time"] - shot.frame["time"] or SAME_TICK_S
    shot.frame["ends"] = [stride for stride, here in ends.items() if here]
    shot.frame["lasts"] = TIME_LAPSE_S if following.event in ("wait", "done") else lasts
    following.frame["mistake"] &= following.event == "read" or ends["trial"]
