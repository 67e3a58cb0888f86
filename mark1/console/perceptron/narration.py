"""One sentence, or two, on what is happening now."""

from collections import Counter
from typing import Any

import numpy as np

from mark1.analysis.step_words import ENDINGS
from mark1.console.perceptron.hand import HeldCard
from mark1.console.perceptron.playhead import Playhead
from mark1.console.perceptron.scene import Scene
from mark1.machine.clock import seconds
from mark1.machine.response import INVALID, UNDECIDED, lamp_text
from mark1.scenario.machine import Machine
from mark1.simulation.events import Instant
from mark1.simulation.state import Damage
from mark1.wording import counted, isolated, joined, percent, span

FAULTS = {  # the part, what befalls it, and its repair
    "stuck-motor": ("motor", "stuck", "freed"),
    "reversed-motor": ("motor", "wired backwards", "wired rightly again"),
    "jolt": ("shaft", "jolted", ""),
    "dead-unit": ("A-unit", "pulled out", "put back"),
    "dead-photocell": ("photocell", "dead", "replaced"),
    "stuck-photocell": ("photocell", "stuck on", "replaced"),
}


def narrate(head: Playhead, scene: Scene) -> str:
    setup, step = head.lookahead.setup, head.on_panel.place[0]
    if scene.kind == "start" and scene.now:
        return "The first card is going up."
    if scene.kind == "start":
        first = "Press Play, or draw on the retina" if setup.plans else "Draw on the retina, then press its name"
        return f"{counted(setup.scenario.machine.units, 'A-unit')} wait for the first card. {first}."
    if scene.kind in ("expose", "read", "press", "release"):
        return _trial(head, scene)
    task = setup.tasks[step]
    if scene.kind == "repair" and task.step.repair == "all" and head.panel_beat_over:
        return "The faults are repaired."
    if scene.damage:
        return _fault(scene, scene.damage)
    if task.kind == "wait":
        return _wait(head, scene)
    if scene.kind == "set" and any("decay_time" in key for key in task.step.set or ()):
        decay = scene.settings.potentiometers.decay_time
        return f"Decay is on: a weight left alone falls to 37% in {span(decay)}." if decay else "Decay is off."
    return {
        "set": f"Changed: {scene.text}.",
        "reset": "Every free shaft is turned back to its start: the memory is gone.",
        "weights": "Every free shaft is turned to a given position.",
        "repair": "There was nothing to repair.",
        "train": "The last test went well enough, so this training is skipped.",
        "by_hand": "The machine is right already, so there is nothing to correct.",
    }[task.kind]


def drift_of(settings: Machine) -> list[str]:
    """The ways in which a shaft at rest moves."""
    shafts = settings.potentiometers
    ways = {"decay": shafts.decay_time or shafts.retention, "creep": shafts.creep or shafts.creep_spread}
    return [way for way, on in ways.items() if on]


def by_hand(card: HeldCard, instant: Instant, classes: tuple[str, ...]) -> str:
    if not card.ink.any():
        return "The card is blank. Draw on the retina."
    seen = card.cells.sum()
    cut_off = "" if seen == card.ink.sum() else f", {'partly ' if seen else ''}off the retina,"
    return f"Your card{cut_off} {_effect(instant)}. The machine {says(instant, classes)}."


def says(instant: Instant, classes: tuple[str, ...], past: bool = False) -> str:
    assert instant.answer is not None and instant.lamps is not None
    if instant.answer == UNDECIDED:
        return "was undecided" if past else "is undecided"
    answer = (
        f"{lamp_text(instant.lamps)}, no class's code" if instant.answer == INVALID else named(classes[instant.answer])
    )
    return f"{'said' if past else 'says'} {answer}"


def named(name: str) -> str:
    return name if len(name) == 1 and name.isupper() else f"“{isolated(name)}”"


def _effect(instant: Instant) -> str:
    assert instant.lit is not None and instant.active is not None
    return f"lights {counted(int(instant.lit.sum()), 'photocell')} and fires {counted(len(instant.active), 'A-unit')}"


def _trial(head: Playhead, scene: Scene) -> str:
    beat, lookahead, now = head.on_panel, head.lookahead, scene.instant
    (step, trial), classes = beat.place, lookahead.setup.classes
    task = lookahead.setup.tasks[step]
    card = "the card" if now.shown is None else named(classes[now.shown])
    if scene.kind == "expose":
        return f"Light falls on {card}, and the photocells begin to respond."
    so_far = beat.scenes[: beat.shown]
    reading = next(each for each in so_far if each.kind in ("read", "press"))
    presses = [each.instant.motors for each in so_far if each.kind == "press"]
    driven = len(presses[0][0]) if presses and presses[0] else 0
    motors = counted(driven, "motor")
    if scene.kind == "press":
        assert now.directions is not None
        ways = [f"R{unit} {'up' if now.directions[unit] > 0 else 'down'}" for unit in np.flatnonzero(now.directions)]
        held = f"The button is held: {motors} drive {', '.join(ways[:8])}"
        if now.told is None:
            return f"{held}."
        aim = "its own answer" if task.training.rule == "spontaneous" else named(classes[now.told])
        slip = "" if now.shown in (None, now.told) else f" The operator has taken {card} for {aim}."
        return f"{held}, toward {aim}.{slip}"
    if head.panel_beat_over and task.kind in ("train", "test") and lookahead.after(beat.place)[0] > step:
        verdict = head.verdict()
        return _outcome(lookahead.entries[step], len(task.lessons)) + (f" {verdict.reason}" if verdict else "")
    if task.lessons and task.kind == "train" and head.panel_beat_over:
        return f"The operator rehearses the {counted(len(task.lessons), 'card')} taught so far, each slightly moved."
    if scene.kind == "release":
        lasted = span(seconds(so_far[-1].now - reading.now))
        before = says(reading.instant, classes, past=True)
        if not driven:
            return f"Shown {card}, the machine {before}. No motor ran, so it has learned nothing."
        return f"Shown {card}, the machine {before}. {motors} ran for {lasted}, and now it {says(now, classes)}."
    right = now.answer == now.shown
    judged = now.shown is not None and not lookahead.matched  # with no teacher, no name is the right one
    judgement = ", which is right" if right else ", which is wrong"
    answer = f"{says(now, classes)}{judgement if judged and now.answer not in (UNDECIDED, INVALID) else ''}"
    if task.kind == "test":
        tally = f" So far {beat.right + right:,} of {trial + 1:,}." if judged else ""
        return f"A test, with no button. Shown {card}, the machine {answer}.{tally}"
    if task.step.show and task.step.show.teach is not None and head.panel_beat_over:
        return f"The machine {says(now, classes)} already, so there is nothing to correct."
    return f"{'The card' if now.shown is None else f'Card {card}'} {_effect(now)}. The machine {answer}."


def _outcome(entry: dict[str, Any], lessons: int) -> str:
    trials = counted(entry["trials"], "trial")
    if entry["kind"] == "train":
        corrections = counted(entry["corrections"], "correction")
        if lessons:
            return f"Rehearsed {counted(lessons, 'card')}: {trials}, {corrections}."
        return f"Training ended {ENDINGS[entry['ended_by']]}: {trials}, {corrections}."
    matched = "matched_accuracy" in entry
    share = percent(entry["matched_accuracy" if matched else "accuracy"])
    return f"The test is over: {share} right in {trials}{', under the best relabelling' * matched}."


def _fault(scene: Scene, damage: Damage) -> str:
    repaired = scene.kind == "repair"
    if damage.kind == "dim-lamp":
        return f"The lamp is {'back at' if repaired else 'dimmed to'} {percent(scene.lamp)} of its light."
    part, fate, repair = FAULTS[damage.kind]
    count = len(damage.parts)
    return f"{counted(count, part)} {'is' if count == 1 else 'are'} {repair if repaired else fate}."


def _wait(head: Playhead, scene: Scene) -> str:
    lasts, ways = span(seconds(head.lasts(head.on_panel.place[0]))), drift_of(scene.settings)
    if scene.kind != "done":
        return f"The machine is left alone for {lasts}" + (f", and its weights {joined(ways)}." if ways else ".")
    names = [
        "repair" if each.kind == "repair" else "jolt" if each.damage.kind == "jolt" else "fault"
        for each in head.on_panel.scenes
        if each.damage
    ]
    if names:
        return f"{lasts} have passed, with {joined([counted(count, name) for name, count in Counter(names).items()])}."
    return f"{lasts} have passed." + ("" if ways or head.simulation.setup.law else " A sound shaft at rest stays put.")
