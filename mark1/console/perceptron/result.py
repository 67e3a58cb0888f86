"""The result of a test, or of the whole scenario, as the page shows it to the hall."""

from collections.abc import Iterator
from itertools import dropwhile
from typing import NamedTuple

import numpy as np

from mark1.analysis import evidence
from mark1.analysis.accuracy import Scorer
from mark1.analysis.evidence import Evidence, Side
from mark1.analysis.summing_up import all_waits
from mark1.arrays import Light
from mark1.console.panel import Data, packed
from mark1.console.perceptron.narration import DRIFTS, VERDICTS, drift_of, named
from mark1.console.perceptron.timeline import Timeline
from mark1.machine.response import UNDECIDED
from mark1.results.steps import CARD_NOUNS
from mark1.scenario.faults import KINDS
from mark1.simulation.events import Event, Instant
from mark1.simulation.setup import PerceptronSetup
from mark1.simulation.tasks.trials import TestTask
from mark1.wording import capitalised, counted, joined, percent, span

CARDS, CARDS_A_SIDE, BARS = 8, 3, 4  # the most that are shown
LETTERS = 90  # that fit under the row of cards
DONE_TO_IT = {"repair": "a repair", "reset": "a reset", "weights": "new weights", "set": "a change"}
DIALS = "Its memory is dials. A card lights some, and they vote on the answer."
IMPOSSIBLE = {
    "clash": "Turn the dials to suit some of these cards, and another of them goes wrong. No setting serves them all.",
    "stops": "To get all of these cards right, the dials would have to turn beyond their end stops.",
    "silent": "These cards light none of the dials that must vote on them, so no setting can get them right.",
}


class Answered(NamedTuple):
    light: Light
    shown: int
    answer: int


def result(timeline: Timeline, step: int) -> Data:
    """How the machine stood at the end of a step. It quotes a test, and scores any other step on a sample of cards."""
    setup, task = timeline.setup, timeline.setup.tasks[step]
    most = min(CARDS, max(3, LETTERS // (len("✓ said ") + max(map(len, setup.classes)))))
    answered, now = _first_cards(timeline, step, most)
    if isinstance(task, TestTask):
        tested = timeline.results[step]
        deck, share, count, when = task.deck, tested.best_accuracy, tested.count, f"in {setup.step_name(step)}"
    else:
        scorer = Scorer(setup, [timeline.measured])
        light, classes = scorer.cards(timeline.measured, now.conditions)
        deck, share, count, when = (
            setup.test_decks[timeline.measured],
            scorer.scores([now])[0, 0],
            len(classes),
            "at the end",
        )
        answered = list(map(Answered, light, classes, setup.look(now, light[:most]).class_number))

    level = setup.scenario.probe.good_enough
    verdict, good = timeline.verdict((step + 1, 0)), bool(share >= level)
    found = evidence.of_verdict(setup, verdict, now) if verdict else None
    if not found and not timeline.matched:
        found = evidence.of_success(setup, deck, now) if share == 1 else None
        found = found if good else evidence.of_failure(setup, step, deck, now)
    noun = CARD_NOUNS[deck.kind] if deck.kind == "held-out" else "card"
    relabelled = " Its answers count under the names that fit them best." * timeline.matched
    chance = 1 / max(2, len(setup.classes))
    bars = list(_tests(timeline, step))
    if not isinstance(task, TestTask):
        bars.append({"name": "The end", "after": _since_the_last_test(timeline, step + 1), "share": share})
    beside = _setback(timeline, step) * good or f"Guessing would get {percent(chance)}."
    return {
        "step": step,
        "score": f"{percent(share)} right",
        "good": good,
        "about": f"{capitalised(when)}, on {counted(count, noun)}. {beside}{relabelled}",
        "cards": [_card(timeline, each) for each in sorted(answered, key=lambda each: each.shown)],
        "shownOf": f"{len(answered)} of the {count:,}" if len(answered) < count else f"All {count}",
        "bars": [
            *(
                bar | {"score": percent(bar["share"]), "good": bool(bar["share"] >= level)}
                for bar in bars[:1] + bars[1:][1 - BARS :]
            ),
            {
                "name": "Guessing",
                "after": f"(good enough is {percent(level)})",
                "share": chance,
                "score": percent(chance),
                "good": None,
            },
        ],
        "evidence": found and _shown(timeline, step, found),
        "words": _in_words(setup, found)
        if found
        else VERDICTS[verdict.word]
        if verdict and verdict.word
        else _wear(timeline, step),
    }


def _first_cards(timeline: Timeline, step: int, most: int) -> tuple[list[Answered], Instant]:
    """The first different cards of a test with their answers, and the machine at the end of the step."""
    task, simulation, answered = timeline.setup.tasks[step], None, []

    def hear(event: Event) -> None:
        if event.kind == "read":
            now = event.instant
            assert now.light is not None and now.shown is not None and now.answer is not None
            answered.append(Answered(now.light, now.shown, now.answer))

    if isinstance(task, TestTask):
        simulation = timeline.real_at((step, 0), None)
        simulation.listener = hear
        simulation.advance((step, min(most, timeline.results[step].count)))
    return answered, timeline.real_at((step + 1, 0), simulation).instant(with_card=False)


def _card(timeline: Timeline, card: Answered) -> Data:
    classes = timeline.setup.classes
    said = "undecided" if card.answer == UNDECIDED else "no such code"
    if card.answer >= 0:  # a bare letter would be taken for a second mark
        said = f"said “{name}”" if len(name := classes[card.answer]) == 1 else f"said {name}"
    right = None if timeline.matched else bool(card.answer == card.shown)
    return {"light": packed(card.light, np.uint8), "name": classes[card.shown], "said": said, "right": right}


def _tests(timeline: Timeline, step: int) -> Iterator[Data]:
    """The first and the latest tests up to a step, each with what was done to the machine since the one before."""
    tests = [number for number, each in enumerate(timeline.results[: step + 1]) if each.is_test]
    for number in tests[:1] + tests[1:][-BARS:]:
        own = timeline.results[number]
        name = own.name if own.is_named else "Test"
        yield {"name": name, "after": _since_the_last_test(timeline, number), "share": own.best_accuracy}


def _setback(timeline: Timeline, step: int) -> str:
    """The worst of the earlier tests, if the machine had been good enough before it and was not then."""
    level, tests = timeline.setup.scenario.probe.good_enough, list(_tests(timeline, step))
    since_good = list(dropwhile(lambda test: test["share"] < level, tests))
    worst = min(since_good, key=lambda test: test["share"], default=None)
    return f"Before that, it had fallen to {percent(worst['share'])}." if worst and worst["share"] < level else ""


def _since_the_last_test(timeline: Timeline, step: int) -> str:
    done, seconds = list[str](), {"train": 0.0, "wait": 0.0}
    for task, each in zip(timeline.setup.tasks, timeline.results[:step], strict=False):
        if task.step.fault:
            done.append(KINDS[task.step.fault.kind].noun)
        elif each.is_test:
            done, seconds = [], dict.fromkeys(seconds, 0.0)
        elif each.kind in seconds and each.length_s:
            seconds[each.kind] += each.length_s
            done.append(each.kind)
        elif each.kind in DONE_TO_IT:
            done.append(each.kind)
    words = DONE_TO_IT | {"train": f"{span(seconds['train'])} of training", "wait": f"{span(seconds['wait'])} alone"}
    return f"(after {joined([words.get(kind, kind) for kind in dict.fromkeys(done)][-2:])})" if done else ""


def _wear(timeline: Timeline, step: int) -> str:
    """What befalls this machine besides its training."""
    tasks = timeline.setup.tasks[: step + 1]
    ways = dict.fromkeys(way for task in tasks if task.step.wait for way in drift_of(task.conditions.machine))
    said = (
        f"Its memory is the settings of its dials. Left alone, they {joined([DRIFTS[way] for way in ways])}."
        if ways
        else ""
    )
    if kinds := [KINDS[kind].noun for kind in dict.fromkeys(each.kind for each in timeline.setup.scenario.faults)]:
        said += f" Its faults: {joined(kinds)}."
    return f"{said} {all_waits(timeline.setup, timeline.results[: step + 1], with_first_fall=False)}".strip()


def _shown(timeline: Timeline, step: int, found: Evidence) -> Data:
    """Each side's first cards; and where the dials make the point, how many of its cards light each."""
    setup, units = timeline.setup, timeline.setup.parts.sets.a_unit[timeline.dials]
    most = CARDS_A_SIDE * 2 // len(found.sides)
    labels = [_label(setup, side, most) for side in found.sides]
    if found.kind == "places":
        earlier, taught = timeline.results[:step], {each.deck for each in timeline.results[:step] if each.reinforced}
        scores = [f": {percent(each.accuracy)} right" for each in earlier if each.is_test and each.deck in taught]
        labels = ["".join(["Taught here", *scores[-1:]]), "Tested here"]
    dials = np.flatnonzero(units == found.a_unit)
    with_dials = found.kind in ("same dials", "places")
    return {
        "sign": {"same dials": "=", "places": "≠"}.get(found.kind, ""),
        "aUnit": found.a_unit,
        "dial": int(dials[0]) if len(dials) else None,
        "sides": [
            {
                "label": label,
                "cards": [
                    {"light": packed(light, np.uint8), "marked": found.a_unit is not None and bool(fired[found.a_unit])}
                    for light, fired in zip(side.light[:most], side.firing, strict=False)
                ],
                "dials": packed(side.firing.sum(axis=0)[units].clip(0, 255), np.uint8) if with_dials else None,
            }
            for label, side in zip(labels, found.sides, strict=True)
        ],
    }


def _label(setup: PerceptronSetup, side: Side, most: int) -> str:
    count, names = len(side.classes), np.unique(side.classes)
    cards = counted(count, f"{named(setup.classes[names[0]])} card" if len(names) == 1 else "card")
    return cards if count <= most else f"{most} of {cards}"


def _in_words(setup: PerceptronSetup, found: Evidence) -> str:
    """For a pupil."""
    if found.kind in IMPOSSIBLE:
        return f"{DIALS} {IMPOSSIBLE[found.kind]}"
    one, other = found.sides
    if found.kind == "places":
        shared, lit = int((one.firing & other.firing).sum()), int(other.firing.sum())
        return (
            f"{DIALS} Moved, the same figure lights {lit:,} dials, and only {shared:,} of them were lit where it was "
            "taught. So most of what it learned goes unused."
        )
    if found.kind == "same dials":
        names = [named(setup.classes[side.classes[0]]) for side in found.sides]
        wiring = setup.scenario.machine.association
        sees = "one spot" if wiring.wiring == "direct" else "a small part of the card" if wiring.window else ""
        return (
            f"{DIALS} {f'A dial is wired to only {sees}. ' * bool(sees)}Added up, these {names[0]} cards light the "
            f"same dials as these {names[1]} ones. However the dials are set, both groups get the same total vote, "
            "so it can never get them all right."
        )
    return (
        "Both groups light the same spots, so one dial for each spot could never tell them apart. "
        f"But an A-unit sees several spots at once. A{found.a_unit} lights only where marked, which breaks the tie."
    )
