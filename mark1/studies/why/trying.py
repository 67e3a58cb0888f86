"""Running a scenario with each of some changes, on the same seeds. It is a sweep whose one key is the change."""

import copy
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from mark1.api.entry import prepare
from mark1.errors import InputError, PartError
from mark1.figures.labels import Label
from mark1.reporter import Reporter
from mark1.simulation.setup import PerceptronSetup
from mark1.simulation.simulation import Simulation
from mark1.studies.sweep.choices import Source
from mark1.studies.sweep.findings import Findings
from mark1.studies.sweep.grid import Combination
from mark1.studies.sweep.one_run import Job, Result, perform
from mark1.studies.sweep.plan import Plan
from mark1.studies.sweep.user_code import UserCode
from mark1.studies.why.change import Change
from mark1.studies.workers import shared_out
from mark1.threads import one_thread

AS_IT_IS = Change("as it is", {})


def column_of_test(number: int) -> str:
    """The measure of a run's first test is number 0. A change may add a step, but never a test."""
    return f"accuracy: {number}"


@dataclass
class Trying:
    source: Source
    overrides: Mapping[str, Any]
    parts: dict[str, Any]  # the user's rule and law
    plan: Plan
    jobs: int | None
    progress: Reporter
    unseen: Mapping[str, Any]  # overrides that save time, and change no result that is wanted
    finished: dict[tuple[str, int], Result] = field(default_factory=dict)

    def run(self, changes: Sequence[Change], tests: int | None, doing: str) -> None:
        """With `tests`, only so many tests are wanted, and so the runs need record nothing."""
        code, name = UserCode(self.parts), self.plan.name
        tried = [
            Combination(
                {}, name, self.source.frozen, {**self.overrides, **each.settings, **self.unseen}, code, each.words
            )
            for each in changes
        ]
        pending = [Job(each, seed, with_curve=False, keep=False) for each in tried for seed in self.plan.seeds]
        self.progress(doing, 0, len(pending))
        with shared_out(partial(_perform, tests), pending, self.jobs) as results:
            for count, result in enumerate(results, 1):
                self.finished[result.key] = result
                self.progress(doing, count, len(pending))

    def findings(self, changes: Sequence[Change]) -> Findings:
        """What came of the scenario as it is, and then of each change."""
        combinations = {each.words: {"change": each.words} for each in (AS_IT_IS, *changes)}
        return Findings(
            replace(self.plan, labels={"change": Label("change")}, combinations=combinations), self.finished
        )


def _perform(tests: int | None, job: Job) -> Result:
    """A change may make a run fail, as too high a rate does. It then has no measures, and its note says why."""
    try:
        return perform(job) if tests is None else _score_tests(job, tests)
    except InputError as error:
        if job.combination.fingerprint == AS_IT_IS.words or isinstance(error, PartError):
            raise
        return Result(job.key, {}, [str(error)], beyond_mark1=False)


def _score_tests(job: Job, tests: int) -> Result:
    own = job.combination
    setup = prepare(own.source, job.seed, own.overrides, **copy.deepcopy(own.code.parts))
    assert isinstance(setup, PerceptronSetup)
    simulation, measures = Simulation(setup), dict[str, float]()
    steps = [number for number, task in enumerate(setup.tasks) if task.kind == "test"]
    with one_thread():
        for number, step in enumerate(steps[:tests]):
            simulation.advance((step + 1, 0))
            result = simulation.result
            assert result
            measures |= {column_of_test(number): result.best_accuracy, "active_share": result.active_share}
    return Result(job.key, measures, [], beyond_mark1=False, checksum=float(abs(simulation.weights).sum()))
