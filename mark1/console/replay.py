"""The replay: the panel and a film of frames in one HTML file, which needs no server and no network."""

import base64
import gzip
import json
import os
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from mark1.api.perceptron import PerceptronRun
from mark1.console import frames, narration
from mark1.console.history import History
from mark1.console.playhead import Moment, Playhead
from mark1.console.script import Cut, Script
from mark1.errors import InputError
from mark1.machine.clock import ticks
from mark1.results.folder import new_file
from mark1.simulation.state import Place

PAGE = Path(__file__).with_name("page")
OPENING_TRIALS = 12  # that are filmed event by event, like the first cards shown by hand
CARDS_BY_HAND = 40
STILLS = 700  # of all the rest
PULSE_FRAMES = 10  # the most in one pulse
FRAME_S = 0.1  # the least between them


def write_replay(run: PerceptronRun, path: str | os.PathLike[str]) -> Path:
    """Write a run's replay to a new file."""
    with new_file(Path(path)) as file:
        file.write(run_page(run))
    return Path(path)


def run_page(run: PerceptronRun) -> bytes:
    script, entries = Script(run.record.name, run.setup), run.summary["steps"]
    if run.summary["interrupted"] and entries:
        last = entries[-1]
        part = Cut(len(entries) - 1, last.get("trials", 0), last["end_s"] - last["start_s"])
        script = script.ending(part if last.get("trials") else Cut(len(entries)), entries)
    history = _whole_history(script)
    if not np.array_equal(history.samples[-1].real.weights, run.weights[-1][history.dials].astype(np.float32)):
        raise InputError("this run no longer comes out as it was stored, so it cannot be replayed. Run it again first.")
    return _page(history)


def script_page(script: Script) -> bytes:
    return _page(_whole_history(script))


def _whole_history(script: Script) -> History:
    history = History(script)
    while not history.finished:
        history.extend()
    return history


def _page(history: History) -> bytes:
    film = {
        "layout": frames.layout(history),
        "timeline": frames.timeline(history),
        "samples": [
            frames.sample(sample) for sample in history.samples[:-1][:: _every(history)] + history.samples[-1:]
        ],
        "frames": [_frame(head) for head in _shots(history)],
    }
    packed = base64.b64encode(gzip.compress(json.dumps(film).encode(), 6, mtime=0)).decode()
    modules = {f"mark1/{file.name}": _module_address(file) for file in sorted(PAGE.glob("*.js"))}
    inside = (
        f"<style>{(PAGE / 'panel.css').read_text(encoding='utf-8')}</style>\n"
        f'<script type="importmap">{json.dumps({"imports": modules})}</script>\n'
        f'<script type="application/gzip" id="film">{packed}</script>\n'
        '<script type="module">import "mark1/main.js";</script>\n'
    )
    before, _, after = re.split("<!-- /?served -->", (PAGE / "index.html").read_text(encoding="utf-8"))
    return (before + inside + after).encode()


def _module_address(file: Path) -> str:
    source = file.read_text(encoding="utf-8").replace('from "./', 'from "mark1/')
    return f"data:text/javascript;base64,{base64.b64encode(source.encode()).decode()}"


def _every(history: History) -> int:
    return -(-len(history.samples) // STILLS)


def _frame(head: Playhead) -> frames.Data:
    scene = head.scene()
    sentence = "Press Space to play, or drag along the timeline." if head.at_start else narration.narrate(head, scene)
    return frames.frame(head, scene, sentence, with_twin=True) | {"place": head.beat.place, "event": scene.kind}


def _shots(history: History) -> Iterator[Playhead]:
    """The playhead, at each moment of the film in turn."""
    head, tasks = Playhead(history), history.setup.tasks
    yield head
    shown = [(number, 0) for number, task in enumerate(tasks) if task.kind == "show"][:CARDS_BY_HAND]
    first = next((number for number, task in enumerate(tasks) if task.kind == "train"), None)
    opening = [] if first is None else [(first, n) for n in range(min(OPENING_TRIALS, history.length(first)))]
    filmed = {(step, trial + 1.0) for step, trial in shown + opening}
    stills = {(sample.step, sample.done) for sample in history.samples[:0:-1][:: _every(history)]}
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
