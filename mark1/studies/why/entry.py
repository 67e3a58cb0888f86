"""`why`: run the scenario as it is, then with each change, and if need be with the best two together."""

import os
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from mark1.api.entry import open_document, prepare, set_up
from mark1.errors import InputError, quoted
from mark1.reporter import Reporter, silent
from mark1.results.folder import check_result_folder, new_folder
from mark1.results.measures import each_memory, measure_of
from mark1.results.setup import Setup
from mark1.scenario.document import ScenarioSource
from mark1.simulation.setup import PerceptronSetup
from mark1.studies.estimate import Estimate
from mark1.studies.sweep.choices import Source
from mark1.studies.sweep.grid import checked_seeds, good_enough_of
from mark1.studies.sweep.plan import Plan
from mark1.studies.why.change import Change
from mark1.studies.why.explanation import Explanation
from mark1.studies.why.outcomes import Outcome, centre, outcomes
from mark1.studies.why.perceptron_changes import PerceptronChanges
from mark1.studies.why.question import Question, check_question, ends_in_a_wait, question, tests_after_training
from mark1.studies.why.textbook_changes import textbook_changes
from mark1.studies.why.trying import AS_IT_IS, Trying
from mark1.studies.workers import check_jobs
from mark1.textbook.run import TextbookSetup

SEEDS, MOST_CHANGES = 8, 40
PERFECT = "with perfect parts"
Changes = Generator[None, None, list[Change]]  # work that pauses now and then, and gives a list


def why(
    scenario: ScenarioSource,
    seeds: int | Iterable[int | str] = SEEDS,
    *,
    overrides: Mapping[str, Any] | None = None,
    measure: str | None = None,
    rule: Any = None,
    law: Any = None,
    jobs: int | None = None,
    out: str | os.PathLike[str] | None = None,
    progress: Reporter = silent,
) -> Explanation:
    """Find out why a scenario, or a stored run, comes out as it does, by changing one thing at a time.

    `measure` is what to explain. By default that is the worst test after training, or the accuracy after a wait that
    follows them, if that is worse. The other arguments are as for `mark1.sweep`. Nothing is written without `out`.
    """
    check_jobs(jobs)
    if out is not None:
        check_result_folder(Path(out))
    parts = {name: part for name, part in (("rule", rule), ("law", law)) if part is not None}
    *_, explanation = inquiry(scenario, seeds, overrides or {}, measure, parts, jobs, progress)
    assert explanation
    if out is not None:
        with new_folder(Path(out)) as draft:
            explanation.write(draft)
    return explanation


def inquiry(
    scenario: ScenarioSource,
    seeds: int | Iterable[int | str] = SEEDS,
    overrides: Mapping[str, Any] = {},
    measure: str | None = None,
    parts: dict[str, Any] = {},  # noqa: B006 (it is only read)
    jobs: int | None = None,
    progress: Reporter = silent,
    up_to: int | None = None,
) -> Iterator[Explanation | None]:
    """The work of `why`. It yields None at each pause, and at last the explanation.

    The panel asks about the steps `up_to` the one that it shows. The work is then done here, in short slices.
    """
    setup = prepare(scenario, None, overrides, progress, **parts)
    check_question(setup, measure, up_to)
    few_samples = isinstance(setup, PerceptronSetup) and measure_of(measure or "").of is not each_memory
    unseen = {"probe.samples": 2} if few_samples else {}
    plan = _plan(setup, seeds)
    trying = Trying(Source.of(scenario), overrides, parts, plan, jobs, progress, unseen, in_slices=up_to is not None)

    tests = tests_after_training(setup, up_to) if measure is None else {}
    if not tests or ends_in_a_wait(setup, up_to):
        yield from trying.run([AS_IT_IS], None, "running it as it is")
    if tests:
        yield from trying.run([AS_IT_IS], max(tests) + 1, "running it as it is")
    asked = question(setup, measure, trying.findings([]), up_to)
    changes = yield from _changes(trying, asked)
    yield from trying.run(changes, asked.tests, "trying one change at a time")
    found = outcomes(trying.findings(changes), changes, asked)

    before = centre(trying.findings([]).summaries[0][1][asked.column])
    if asked.good_enough is not None and before < asked.good_enough and not any(each.enough for each in found):
        changes += yield from _together(trying, asked, found)
    yield Explanation(asked, trying.findings(changes), changes, overrides)


def _plan(setup: Setup, seeds: int | Iterable[int | str]) -> Plan:
    chosen, scenario = checked_seeds(seeds, MOST_CHANGES), setup.scenario
    texts = dict.fromkeys(range(scenario.seed, scenario.seed + chosen), "") if isinstance(chosen, int) else chosen
    if len(texts) < 2:
        raise InputError(f"seeds: {quoted(seeds)} cannot tell a cause from luck. Give 2 or more.")
    named = {seed: text for seed, text in texts.items() if text}
    return Plan(setup.name, scenario.title, {}, {}, list(texts), good_enough_of(scenario), seed_texts=named)


def _changes(trying: Trying, asked: Question, first: Change = AS_IT_IS) -> Changes:
    """What can be tried after a `first` change. One that the scenario has no use for, or would refuse, is left out."""
    overrides = {**trying.overrides, **first.settings}
    document, stored = open_document(trying.source.given, None, overrides)
    setup = set_up(document, stored, **trying.parts)
    changes: Iterable[Change]
    if isinstance(setup, PerceptronSetup):
        tests = [number for number, task in enumerate(setup.tasks) if task.kind == "test"]
        firing = trying.findings([]).summaries[0][1].get("active_share")
        last = tests[asked.tests - 1] if asked.tests else len(setup.tasks) - 1
        changes = PerceptronChanges(setup, document, last, firing.mean if isinstance(firing, Estimate) else None)
    else:
        assert isinstance(setup, TextbookSetup)
        changes = textbook_changes(setup)

    possible = []
    for change in (each for each in changes if each.settings):
        with suppress(InputError):
            set_up(open_document(trying.source.given, None, overrides | change.settings)[0], setup, **trying.parts)
            possible.append(change)
        yield
    return possible


def _together(trying: Trying, asked: Question, found: Sequence[Outcome]) -> Changes:
    """Try the best change with each of the others, and all imperfections taken away at once.

    One cause can hide another, so the best partner need not be the second best alone. Only the best pair is kept.
    """
    ranked = [each.change for each in sorted(found, key=lambda each: not each.clear or each.gain < 0)]
    later = (yield from _changes(trying, asked, ranked[0])) if ranked else []
    pairs = [pair for other in ranked[1:] if (pair := _joined(ranked[0], other, later))]
    perfect = []
    if len(flaws := [each for each in ranked if not each.is_remedy]) > 2:
        so_far = flaws[0]
        for flaw in flaws[1:]:
            so_far = _joined(so_far, flaw, (yield from _changes(trying, asked, so_far))) or so_far
        perfect.append(Change(PERFECT, so_far.settings, all(flaw.assumed for flaw in flaws), False, len(flaws)))
    yield from trying.run(pairs + perfect, asked.tests, "trying changes together")
    tried = [each for each in outcomes(trying.findings(pairs), pairs, asked) if each.matters]
    best = sorted(tried, key=lambda each: not each.enough or each.change.is_remedy)[:1]
    return [each.change for each in best] + perfect


def _joined(first: Change, second: Change, later: Sequence[Change]) -> Change | None:
    """Two changes as one. The first may have moved the second's keys, so that is taken from those that come `later`."""
    for again in later:
        if again.words == second.words and not first.settings.keys() & again.settings.keys():
            words, settings = f"{first.words} and {again.words}", first.settings | again.settings
            return Change(words, settings, first.assumed and again.assumed, first.is_remedy or again.is_remedy, 2)
    return None
