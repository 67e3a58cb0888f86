"""What happened in a run of the Mark I, in sentences made from its numbers."""

from collections import Counter
from itertools import islice

import numpy as np

from mark1.analysis.accuracy import is_matched
from mark1.analysis.outcome import Outcome
from mark1.analysis.summing_up import over_time
from mark1.analysis.tables import STEP_HEADINGS, STEP_NUMBERS, step_rows
from mark1.errors import InputError
from mark1.figures.page import TextTable
from mark1.figures.report import ReportContent
from mark1.machine.ledger import cause_name
from mark1.scenario.parameters import parameters
from mark1.wording import amount, counted, joined, percent, span

TOLD_ONE_BY_ONE, ROWS = 12, 200  # steps
TWIN_TRIALS = 20_000  # the twin is a second run, so a longer one has it only on request
USUAL = ("commanded", "motor_error", "reset")  # the ledger is shown if any other cause moved a weight


def report_content(run: Outcome) -> ReportContent:
    summary, scenario = run.record.summary, run.record.scenario
    steps = run.steps
    worn = bool(summary["faults"]) or any(moved.any() for cause, moved in run.ledger.items() if cause not in USUAL)
    tests = [steps[number] for number in run.tests]
    twinned = worn and bool(run.decks) and sum(step.trials for step in steps) <= TWIN_TRIALS
    shown = {
        "drift": True,
        "learning": True,
        "ledger": worn,
        "twin": twinned,
        "histogram": bool(run.ledger["stops"].any()),
        "confusion": len(run.classes) > 2 and bool(tests),
        "mistakes": bool(tests) and tests[-1].accuracy < 1 and tests[-1].matched_accuracy is None,
        "cards": bool(run.setup.test_decks),
    }
    if (
        run.setup.library.from_files.has_read_pictures
    ):  # no score means much until the reader has seen how they were read
        shown = {"cards": True} | shown
    paragraphs = [
        _machine(run),
        _steps(run),
        *islice(over_time(run), TOLD_ONE_BY_ONE),
        _faults(run),
        _movement(run),
        _twin(run) if twinned else "",
    ]
    sections = ("machine", "operator", "training")
    return ReportContent(
        f"A simulation of the Mark I Perceptron: scenario {run.record.name}, seed {summary['seed']}",
        [paragraph for paragraph in paragraphs if paragraph],
        [name for name, wanted in shown.items() if wanted],
        TextTable(STEP_HEADINGS, step_rows(run.setup, steps, ROWS), STEP_NUMBERS),
        [each for name in sections for each in parameters(getattr(scenario, name), (name,))],
    )


def _machine(run: Outcome) -> str:
    summary, retina, names = run.record.summary, run.record.scenario.machine.retina, run.classes
    classes = joined(names) if 1 < len(names) <= 6 else counted(len(names), "class")
    text = (
        f"A machine of {retina.rows}×{retina.columns} photocells, {counted(summary['a_units'], 'A-unit')} and "
        f"{counted(summary['r_units'], 'R-unit')} ran for {span(summary['machine_time_s'])} of machine time, "
        f"with cards of {classes}."
    )
    if summary["beyond_mark1"]:
        text += f" It has more than the real Mark I had: {'; '.join(summary['beyond_mark1'])}."
    return text + " The run was interrupted before its end." * bool(summary["interrupted"])


def _steps(run: Outcome) -> str:
    steps = run.steps
    if len(steps) <= TOLD_ONE_BY_ONE:
        return " ".join(filter(None, (task.sentence(step) for task, step in zip(run.setup.tasks, steps, strict=False))))
    text = f"The operator went through {len(steps):,} steps."
    if taught := [step for step in steps if step.reinforced]:
        trials, corrections = sum(step.trials for step in taught), sum(step.corrections for step in taught)
        text += f" Training took {counted(trials, 'trial')} in all, with {counted(corrections, 'correction')}."
    if waited := sum(step.length_s for step in steps if step.kind == "wait"):
        text += f" The machine stood idle for {span(waited)}."
    tests: dict[str, list[int]] = {}
    for number in run.tests:
        tests.setdefault(steps[number].name, []).append(number)
    for name, rounds in list(tests.items())[:TOLD_ONE_BY_ONE]:
        last = steps[rounds[-1]]
        if len(rounds) == 1:
            text += f" {run.setup.tasks[rounds[0]].sentence(last)}"
            continue
        scores, which = [steps[number].best_accuracy for number in rounds], f" “{name}”" * last.is_named
        text += f" In {len(rounds):,} rounds of the test{which} it scored from {percent(min(scores))} to "
        text += f"{percent(max(scores))}, and in the last it was {last.score()}."
    return text


def _faults(run: Outcome) -> str:
    summary = run.record.summary
    if not summary["faults"]:
        return ""
    kinds = [f"{kind.replace('-', ' ')}: {count:,}" for kind, count in Counter(run.faults["kind"]).most_common()]
    repairs = counted(summary["repairs"], "repair")
    return f"{counted(summary['faults'], 'fault')} struck ({'; '.join(kinds)}), with {repairs}."


def _movement(run: Outcome) -> str:
    sizes = {cause: float(abs(movement).mean()) for cause, movement in run.ledger.items() if movement.any()}
    if not sizes:
        return "No weight moved." if (run.weights == run.weights[0]).all() else "The weights ended where they began."
    causes = [f"{cause_name(cause)} {amount(size)}" for cause, size in sorted(sizes.items(), key=lambda pair: -pair[1])]
    last = run.weights[-1]
    return (
        "A weight is measured in the seconds that a motor must turn to take it there from 0. "
        f"The weights ended between {amount(last.min(), True)} and "
        f"{amount(last.max(), True)}, on average {amount(abs(last - run.weights[0]).mean())} from where they began. "
        f"By cause, the mean movement was: {'; '.join(causes)}."
    )


def _twin(run: Outcome) -> str:
    try:
        twin, deck = run.twin, run.used_decks[0]
    except InputError:  # the report gives the reason, in place of the twin's figure
        return ""
    own, its, angle = run.accuracy_at(twin["sample"][-1:])[deck][0], twin["accuracy"][deck][-1], twin["angle_deg"][-1]
    relabelled = " Both are scored under the best relabelling." * is_matched(run.setup)
    apart = f" Their weights point {angle:.0f}° apart." * bool(np.isfinite(angle))
    return (
        f"A twin with perfect parts and no faults, given the same cards, ends {percent(its)} right on "
        f"{run.cards_scored(deck)}, where this machine is {percent(own)} right.{relabelled}{apart}"
    )
