"""The film of a replay: every event of the first trials and of the cards shown by hand, and stills of the rest."""

from collections.abc import Iterator
from itertools import pairwise

from mark1.api.perceptron import ReadyPerceptron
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


def film(ready: ReadyPerceptron) -> Data:
    lookahead = _run_through(ready)
    samples = lookahead.samples[:-1][:: _every(lookahead)] + lookahead.samples[-1:]
    shots = [(_frame(head), head.beat.place, head.scene().kind) for head in _shots(lookahead)]
    for (frame, place, event), (next_frame, next_place, next_event) in pairwise(shots):
        ends = {"event": event != "press", "trial": place != next_place, "step": place[0] != next_place[0]}
        frame["ends"] = [stride for stride, here in ends.items() if here]
        waiting = next_event in ("wait", "done")
        frame["lasts"] = TIME_LAPSE_S if waiting else next_frame["time"] - frame["time"] or SAME_TICK_S
        next_frame["mistake"] &= next_event == "read" or place != next_place  # once for each trial
    return {
        "layout": frames.layout(lookahead),
        "timeline": frames.timeline(lookahead),
        "lessons": frames.lessons(lookahead),
        "samples": samples,
        "frames": [frame for frame, _, _ in shots],
    }


def _run_through(ready: ReadyPerceptron) -> Lookahead:
    """Run the scenario. A stored run goes as far as it went, and must come out as it did."""
    script, stored = Script(ready.name, ready.setup), ready.original
    if stored and stored.summary["interrupted"] and (entries := stored.summary["steps"]):
        last = entries[-1]
        part = Cut(len(entries) - 1, last.get("trials", 0), last["end_s"] - last["start_s"])
        script = script.ending(part if last.get("trials") else Cut(len(entries)), entries)
    lookahead = Lookahead(script)
    while not lookahead.finished:
        lookahead.extend()
    weights = lookahead.samples[-1]["real"]["weights"]
    if stored and weights != packed(stored.arrays["weights"][-1][lookahead.dials], "<f4"):
        raise InputError("this run no longer comes out as it was stored, so it cannot be replayed. Run it again first.")
    return lookahead


def _every(lookahead: Lookahead) -> int:
    return -(-len(lookahead.samples) // STILLS)


def _frame(head: Playhead) -> Data:
    scene = head.scene()
    sentence = "Press Space to play, or drag along the timeline." if head.at_start else narration.narrate(head, scene)
    return frames.frame(head, scene, sentence, with_twin=True) | {"mistake": head.mistaken}


def _shots(lookahead: Lookahead) -> Iterator[Playhead]:
    """The playhead, at each moment of the film in turn."""
    head, tasks = Playhead(lookahead), lookahead.setup.tasks
    yield head
    shown = [(number, 0) for number, task in enumerate(tasks) if task.kind == "show"][:CARDS_BY_HAND]
    first = next((number for number, task in enumerate(tasks) if task.kind == "train"), None)
    opening = [] if first is None else [(first, n) for n in range(min(OPENING_TRIALS, lookahead.length(first)))]
    filmed = {(step, trial + 1.0) for step, trial in shown + opening}
    stills = {sample["position"] for sample in lookahead.samples[:0:-1][:: _every(lookahead)]}
    for step, done in sorted(filmed | stills):
        if (step, done) in filmed:
            yield from _events(head, (step, int(done) - 1))
        else:
            head.seek(step, done)
            yield head


def _events(head: Playhead, place: Place) -> Iterator[Playhead]:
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
