"""What happened in a run of the Mark I, in sentences made from its numbers."""

from collections import Counter
from typing import Any

import numpy as np

from mark1.analysis.accuracy import is_matched
from mark1.analysis.outcome import Outcome
from mark1.analysis.step_words import ENDINGS, STEP_HEADINGS, STEP_NUMBERS, step_rows
from mark1.errors import InputError
from mark1.figures.page import TextTable
from mark1.figures.perceptron.scores import cause_name, curve_score, test_accuracy, test_numbers, test_score
from mark1.figures.report import ReportContent
from mark1.scenario.parameters import parameters
from mark1.wording import amount, counted, joined, percent, span

TOLD_ONE_BY_ONE, ROWS = 12, 200  # steps
TWIN_TRIALS = 20_000  # the twin is a second run, so a longer one has it only on request
USUAL = ("commanded", "motor_error", "reset")  # the ledger is shown if any other cause moved a weight
RULES = {"error-correction": "error correction", "forced": "forced learning", "spontaneous": "spontaneous learning"}


def report_content(run: Outcome) -> ReportContent:
    summary, scenario = run.record.summary, run.record.scenario
    steps = summary["steps"]
    worn = bool(summary["faults"]) or any(moved.any() for cause, moved in run.ledger.items() if cause not in USUAL)
    tests = [step for step in steps if "accuracy" in step]
    twinned = worn and bool(run.decks) and sum(step.get("trials", 0) for step in steps) <= TWIN_TRIALS
    shown = {
        "drift": True,
        "learning": True,
        "ledger": worn,
        "twin": twinned,
        "histogram": bool(run.ledger["stops"].any()),
        "confusion": len(run.classes) > 2 and bool(tests),
        "mistakes": bool(tests) and tests[-1]["accuracy"] < 1 and "matched_accuracy" not in tests[-1],
        "cards": bool(run.decks),
    }
    paragraphs = [
        _machine(run),
        _steps(run),
        _over_time(run),
        _faults(run),
        _movement(run),
        _twin(run) if twinned else "",
    ]
    sections = ("machine", "operator", "training")
    return ReportContent(
        f"A simulation of the Mark I Perceptron: scenario {run.record.name}, seed {summary['seed']}",
        [paragraph for paragraph in paragraphs if paragraph],
        [name for name, wanted in shown.items() if wanted],
        TextTable(STEP_HEADINGS, step_rows(steps, ROWS), STEP_NUMBERS),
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
    steps = run.record.summary["steps"]
    if len(steps) <= TOLD_ONE_BY_ONE:
        return " ".join(filter(None, (_sentence(run, number) for number in range(len(steps)))))
    text = f"The operator went through {len(steps):,} steps."
    if taught := [step for step in steps if "corrections" in step]:
        trials, corrections = (sum(step[key] for step in taught) for key in ("trials", "corrections"))
        text += f" Training took {counted(trials, 'trial')} in all, with {counted(corrections, 'correction')}."
    if waited := sum(step["end_s"] - step["start_s"] for step in steps if step["kind"] == "wait"):
        text += f" The machine stood idle for {span(waited)}."
    tests: dict[str, list[int]] = {}
    for number in test_numbers(run):
        tests.setdefault(steps[number]["name"], []).append(number)
    for name, rounds in list(tests.items())[:TOLD_ONE_BY_ONE]:
        which = "the test" if name == "test" else f"the test “{name}”"
        if len(rounds) == 1:
            text += f" In {which} it was {_result(run, rounds[0])}."
            continue
        scores = [test_accuracy(run, number) for number in rounds]
        text += f" In {len(rounds):,} rounds of {which} it scored from {percent(min(scores))} to {percent(max(scores))}"
        text += f", and in the last it was {_result(run, rounds[-1])}."
    return text


def _sentence(run: Outcome, number: int) -> str:
    step = run.record.summary["steps"][number]
    named, took = f" “{step['name']}”" * (step["name"] != step["kind"]), span(step["end_s"] - step["start_s"])
    if step.get("skipped"):
        return f"Training{named} was skipped, since the last test was good enough."
    if step["kind"] == "by_hand":
        corrections = counted(step["corrections"], "correction")
        return f"It was shown {counted(step['trials'], 'card')} from Python, with {corrections}."
    if "ended_by" in step:
        rule = RULES.get(step["rule"], f"the rule {step['rule']}")
        return (
            f"Training{named} by {rule} took {counted(step['trials'], 'trial')} and "
            f"{counted(step['corrections'], 'correction')} in {took}, and stopped {ENDINGS[step['ended_by']]}."
        )
    if "accuracy" in step:
        return f"In the test{named} it was {_result(run, number)}."
    if step["kind"] == "wait":
        return f"The machine was left alone for {took}.{_forgetting(run, step)}"
    if "answer" in step:
        held = ", and the button was held" if step.get("corrections") else ""
        return f"Shown one card, it answered {step['answer']}{held}."
    return {
        "set": "A setting was changed.",
        "fault": f"A fault ({step['name'].replace('-', ' ')}) was put in.",
        "repair": "Repairs were made.",
        "reset": "The weights were turned back to their start.",
        "weights": "The weights were set from Python.",
    }.get(step["kind"], "")


def _forgetting(run: Outcome, wait: dict[str, Any]) -> str:
    if wait.get("accuracy_before") == wait.get("accuracy_after") and not wait.get("lasted_s"):
        return ""
    after = curve_score(run, _measured_deck(run), wait["accuracy_after"])
    good_enough = percent(run.record.scenario.probe.good_enough)
    fell = f", and first fell below {good_enough} after {span(wait['lasted_s'])}" if wait["lasted_s"] else ""
    return f" It went from {percent(wait['accuracy_before'])} to {after}{fell}."


def _over_time(run: Outcome) -> str:
    summary = run.record.summary
    if summary.get("mean_accuracy") is None or np.isclose(summary["worst_accuracy"], summary["mean_accuracy"]):
        return ""
    mean = curve_score(run, _measured_deck(run), summary["mean_accuracy"])
    good_enough = percent(run.record.scenario.probe.good_enough)
    text = (
        f"Since its first training it has averaged {mean}, with {percent(summary['worst_accuracy'])} at worst. "
        f"It was at least {good_enough} right for {percent(summary['good_share'])} of that time."
    )
    return f"{text} Retraining took {span(summary['retraining_s'])}." if summary["retraining_s"] else text


def _measured_deck(run: Outcome) -> str:
    return next(deck for deck, name in run.decks.items() if name == run.record.summary["measured_on"])


def _result(run: Outcome, number: int) -> str:
    undecided = run.record.summary["steps"][number]["undecided"]
    return test_score(run, number) + (f", and undecided on {percent(undecided)}" if undecided else "")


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
        f"A twin with perfect parts and no faults, given the same cards, ends {curve_score(run, deck, its)}, "
        f"where this machine is {percent(own)} right.{relabelled}{apart}"
    )
