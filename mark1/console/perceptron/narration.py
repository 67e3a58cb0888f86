"""A sentence or two on what is happening now, and advice on what to do next.

They use the panel's plain words: the eye and its spots, the dials and their motors, a card, and the teacher.
"""

from collections import Counter

from mark1.analysis.summing_up import all_waits
from mark1.console.perceptron.cursor import Cursor
from mark1.console.perceptron.hand import HeldCard, rehearses
from mark1.machine.clock import seconds
from mark1.machine.faults import Damage
from mark1.machine.response import INVALID, UNDECIDED, lamp_text
from mark1.results.measures import teaches
from mark1.scenario.machine import Machine
from mark1.simulation.events import Event, Instant
from mark1.simulation.setup import PerceptronSetup
from mark1.simulation.tasks.task import Task
from mark1.simulation.tasks.trials import TrialsTask
from mark1.simulation.tasks.upkeep import WaitTask
from mark1.wording import capitalised, counted, isolated, joined, percent, span

NAMED_CLASSES, NAMED_LETTERS = 4, 30  # the most that the opening sentence lists, and their most letters in all
SLOW_S = 120  # of the wall clock, for one step
ADVICE_EVERY, ADVICE_DURING = 20, range(2, 6)  # trials
STEP_SENTENCES = {  # for the steps whose own sentences speak of shafts
    "reset": "Every free dial was turned back to its start, so the memory is gone.",
    "weights": "Every free dial was turned to a given position.",
}
VERDICTS = {
    "impossible": "No setting of these dials gets every card right.",
    "not yet": "A setting of the dials gets every card right, but training has not reached it.",
}
DRIFTS = {"decay": "slip back toward zero (decay)", "creep": "turn slowly by themselves (creep)"}


def narrate(cursor: Cursor, event: Event) -> str:
    setup, step = cursor.timeline.setup, cursor.on_panel.place[0]
    if event.kind == "start" and event.instant.now > setup.start.now:
        return "The first card is going up."
    if event.kind == "start" and setup.trial_tasks:
        return f"{task_of(setup)} Press Play: each trial shows it one card."
    if event.kind == "start":
        return f"{task_of(setup)} Draw one on its eye, then press its name."
    if event.kind in ("expose", "fire", "read", "press", "release"):
        return _trial(cursor, event)
    task = setup.tasks[step]
    if task.kind == "repair" and (event.kind == "done" or (task.step.repair == "all" and cursor.panel_beat_over)):
        return _repair(cursor, event, task)
    if event.damage:
        return _damage(event.damage, repaired=event.kind == "repair")
    if isinstance(task, WaitTask):
        return _wait(cursor, event, task)
    if event.kind == "done" and task.kind == "by_hand":
        return "The machine is right already, so there is nothing to correct."
    return STEP_SENTENCES.get(task.kind) or task.sentence(cursor.timeline.results[step])


def task_of(setup: PerceptronSetup) -> str:
    names = [named(name) for name in setup.classes]
    listed = 1 < len(names) <= NAMED_CLASSES and sum(map(len, names)) <= NAMED_LETTERS
    kinds = joined(names) if listed else f"{counted(len(names), 'kind')} of card"
    return f"The machine's task is to tell {kinds} apart."


def advice(cursor: Cursor, speed: float | None) -> str:
    """What to try at the end of a run, or now and then in a slow one. `speed` is None unless the run is playing."""
    timeline, (step, trial) = cursor.timeline, cursor.on_panel.place
    if cursor.at_end and timeline.setup.library.has_cards:
        return "That is the end." + " Next, draw on the eye, or try Break." * (not cursor.verdict())
    if speed and trial % ADVICE_EVERY in ADVICE_DURING:
        takes = seconds(cursor.now - timeline.began(step)) / trial * (timeline.length(step) - trial) / speed
        if takes > SLOW_S:
            return f"{counted(timeline.length(step), 'trial')} take long at this speed. Choose a faster one below."
    return ""


def drift_of(settings: Machine) -> list[str]:
    """The ways in which a shaft at rest moves."""
    shafts = settings.potentiometers
    ways = {"decay": shafts.decay_time or shafts.retention, "creep": shafts.creep or shafts.creep_spread}
    return [way for way, on in ways.items() if on]


def by_hand(card: HeldCard, instant: Instant, classes: tuple[str, ...]) -> str:
    if not card.ink.any():
        return "The card is blank. Draw on the eye."
    seen = card.cells.sum()
    cut_off = "" if seen == card.ink.sum() else f", {'partly ' if seen else ''}out of sight,"
    return f"Your card{cut_off} {_effect(instant)}. The machine {says(instant, classes)}."


def says(instant: Instant, classes: tuple[str, ...], past: bool = False) -> str:
    assert instant.answer is not None and instant.lamps is not None
    if instant.answer == UNDECIDED:
        return "was undecided" if past else "is undecided"
    verb = "said" if past else "says"
    if instant.answer == INVALID:
        return f"{verb} {lamp_text(instant.lamps)}, a code that stands for no card"
    return f"{verb} {named(classes[instant.answer])}"


def named(name: str) -> str:
    return name if len(name) == 1 and name.isupper() else f"“{isolated(name)}”"


def _effect(instant: Instant) -> str:
    """An A-unit that serves several R-units has a dial for each, so then it is the A-units that are counted."""
    assert instant.lit is not None and instant.active is not None
    shared = instant.conditions.machine.response.source_sets == "shared"
    lit = f"the dials of {counted(len(instant.active), 'A-unit')}" if shared else counted(len(instant.active), "dial")
    return f"lights {counted(int(instant.lit.sum()), 'spot')} in the eye, and through the wires, {lit}"


def _judged(cursor: Cursor, reading: Instant) -> str:
    """What the machine says, and whether that is right. With no teacher, no name is the right one."""
    answer = says(reading, cursor.timeline.setup.classes)
    if reading.shown is None or cursor.timeline.matched:
        return answer
    if reading.answer in (UNDECIDED, INVALID):
        return f"{answer}, which counts as wrong"
    return f"{answer}, which is {'right' if reading.answer == reading.shown else 'wrong'}"


def _trial(cursor: Cursor, event: Event) -> str:
    beat, timeline, now = cursor.on_panel, cursor.timeline, event.instant
    (step, trial), classes = beat.place, timeline.setup.classes
    task = timeline.setup.tasks[step]
    card = "the card" if now.shown is None else named(classes[now.shown])
    subject = "The card" if now.shown is None else f"Card {card}"
    if event.kind == "expose":
        return f"{subject} goes up in front of the eye."
    if event.kind == "fire":
        compared = now.conditions.machine.response.compared
        return f"{subject} {_effect(now)}. Each answer's {compared} is rising, and the largest will come on."
    if event.kind == "press":
        return _press(cursor, now, task)
    if cursor.panel_beat_over and task.kind in ("train", "test") and timeline.after(beat.place)[0] > step:
        return _outcome(cursor, step)
    if rehearses(task) and cursor.panel_beat_over:
        cards = counted(len(timeline.setup.trial_tasks[step].deck.sources), "card")
        return f"The teacher rehearses the {cards} taught so far, each slightly moved."
    if event.kind == "release":
        return _release(cursor, now, card)
    if task.kind == "test":
        right = beat.right + (now.answer == now.shown)
        tally = "" if now.shown is None or timeline.matched else f" Right so far: {right:,} of {trial + 1:,}."
        return f"A test, with no teaching. Shown {card}, the machine {_judged(cursor, now)}.{tally}"
    if task.step.show and task.step.show.teach is not None and cursor.panel_beat_over:
        return f"The machine {says(now, classes)} already, so there is nothing to correct."
    if now.response is not None:
        return f"The largest wins the race, and silences its rivals' dials. The machine {_judged(cursor, now)}."
    return f"{subject} {_effect(now)}. The machine {_judged(cursor, now)}."


def _dials_driven(cursor: Cursor) -> list[int]:
    motors = next(each.instant.motors for each in cursor.on_panel.so_far if each.kind == "press")
    return list(motors[0]) if motors else []


def _press(cursor: Cursor, now: Instant, task: Task) -> str:
    """The verdict on the answer comes first, and then what the teacher does about it."""
    classes, read = cursor.timeline.setup.classes, cursor.reading
    assert read and now.active is not None
    rule = (task.procedure.training if isinstance(task, TrialsTask) else task.conditions.training).rule
    driven = _dials_driven(cursor)
    all_lit = set(cursor.timeline.setup.parts.sets.a_unit[driven]) <= set(now.active)  # not so in the gamma system
    turning = f"motors turn {counted(len(driven), 'lit dial' if all_lit else 'dial')}"
    if now.told is None:
        return f"The teacher holds a button, and {turning}."
    if rule == "spontaneous":
        return f"With no teacher, {turning} toward the machine's own answer."
    aim, agrees = named(classes[now.told]), read.answer == now.told
    if now.shown is not None and now.shown != now.told:
        verdict = f"The teacher mistakes {named(classes[now.shown])} for {aim}."
    elif agrees:
        verdict = f"Right: this is {aim}."
    else:
        verdict = _wrong(read, now.told, classes)
    if rule == "reward" and read.answer == UNDECIDED:
        return f"Undecided, so a coin picks the answer. The teacher says only right or wrong, and {turning}."
    if rule == "reward":
        return f"{verdict} The teacher says only “{'right' if agrees else 'wrong'}”, and {turning}."
    if now.response is not None:
        return f"{verdict} The teacher forces {aim} on, which silences its rivals' dials, and {turning}."
    return f"{verdict} The teacher holds the button{' all the same' if agrees else ''}, and {turning} toward {aim}."


def _wrong(read: Instant, truth: int, classes: tuple[str, ...]) -> str:
    return f"Wrong: it {says(read, classes, past=True)}, but this is {named(classes[truth])}."


def _release(cursor: Cursor, now: Instant, card: str) -> str:
    classes, read, driven = cursor.timeline.setup.classes, cursor.reading, _dials_driven(cursor)
    assert read
    before = f"Shown {card}, the machine {says(read, classes, past=True)}."
    if cursor.mistaken and read.shown is not None:  # as when the button went down, so that there is time to read it
        before = _wrong(read, read.shown, classes)
    if not driven:
        return f"{before} No motor ran, so it has learned nothing."
    lasted = span(seconds(cursor.on_panel.so_far[-1].instant.now - read.now))
    return f"{before} Motors turned {counted(len(driven), 'dial')} for {lasted}, and now it {says(now, classes)}."


def _outcome(cursor: Cursor, step: int) -> str:
    task, result = cursor.timeline.setup.trial_tasks[step], cursor.timeline.results[step]
    if rehearses(task):
        counts = f"{counted(result.trials, 'trial')}, {counted(result.corrections, 'correction')}"
        return f"Rehearsed {counted(len(task.deck.sources), 'card')}: {counts}."
    if task.deck.kind in ("fresh", "held-out"):  # the other kinds depend on a log of what was taught, which runs keep
        result = result.plus(cards=task.deck.kind)
    if verdict := cursor.verdict():
        return f"{task.sentence(result)} {VERDICTS.get(verdict.word or '', '')}".rstrip()
    whole_run = all_waits(cursor.timeline.setup, cursor.timeline.results, with_first_fall=False) * cursor.at_end
    return f"{task.sentence(result)} {whole_run}".rstrip()


def _damage(damage: Damage, repaired: bool) -> str:
    if damage.kind == "jolt":
        return f"A jolt knocks {counted(len(damage.parts), 'dial')} out of place."
    return damage.sentence(repaired)


def _repair(cursor: Cursor, event: Event, task: Task) -> str:
    """A repair mends parts and turns no dial, so it says what is left for teaching to do."""
    setup, results, step = cursor.timeline.setup, cursor.timeline.results, cursor.on_panel.place[0]
    said = task.sentence(results[step]) if event.damage else "No part is broken."
    cure = "train it, under Break" if setup.library.has_cards else "teach it again"
    for earlier, result in zip(reversed(setup.tasks[:step]), reversed(results[:step]), strict=True):
        if teaches(result) or result.resets:
            break
        if earlier.step.fault and earlier.step.fault.kind == "jolt":
            return f"{said} The jolt moved the dials, which no repair turns back: {cure}."
        if earlier.step.wait and drift_of(earlier.conditions.machine):
            return f"{said} The dials have drifted, and no repair turns them back: {cure}."
    return said


def _wait(cursor: Cursor, event: Event, task: WaitTask) -> str:
    result, ways = cursor.timeline.results[cursor.on_panel.place[0]], drift_of(task.conditions.machine)
    lasts, passed = span(result.length_s), seconds(cursor.now - cursor.on_panel.began)
    line = f"the “good enough” line of {percent(task.good_enough)}"
    if event.kind != "done":
        if result.lasted_s and passed >= result.lasted_s:
            return f"Left alone for {span(passed)} so far. It fell below {line} after {span(result.lasted_s)}."
        alone = f"Left alone for {span(passed)} so far" if passed else f"The machine is left alone for {lasts}"
        return alone + (f". Its dials {joined([DRIFTS[way] for way in ways])}." if ways else ".")
    names = Counter(
        "repair" if each.kind == "repair" else "jolt" if each.damage.kind == "jolt" else "fault"
        for each in cursor.on_panel.events
        if each.damage
    )
    happened = f", with {joined([counted(count, name) for name, count in names.items()])}" if names else ""
    said = f"{lasts} {'has' if lasts.split()[::2] == ['1'] else 'have'} passed{happened}."
    if not (names or ways or cursor.timeline.setup.law):
        return f"{said} Nothing has changed, since this machine's dials stay put."
    before, after = percent(result.accuracy_before), percent(result.accuracy_after)
    change = f"it is still {after} right" if before == after else f"it went from {before} right to {after}"
    if len(cursor.timeline.setup.test_decks) > 1:
        change = f"on {named(cursor.timeline.measured or 'cards')} {change}"
    so_far = cursor.timeline.results[: cursor.on_panel.place[0] + 1]
    if whole_run := all_waits(cursor.timeline.setup, so_far, with_first_fall=False):
        line = percent(task.good_enough)
    fall = f"fell below {line} after {span(result.lasted_s)}" if result.lasted_s else f"began below {line}"
    if result.lasted_s is None:
        return f"{said} {capitalised(change)}" + (f". {whole_run}" if whole_run else f", and never fell below {line}.")
    return f"{said} {capitalised(change)}, and {fall}. {whole_run}".rstrip()
