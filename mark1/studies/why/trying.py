"""Running a scenario with each of some changes, on the same seeds. It is a sweep whose one key is the change."""

import copy
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain
from typing import Any

from mark1.api.entry import prepare
from mark1.errors import InputError, PartError
from mark1.figures.labels import Label
from mark1.reporter import Reporter
from mark1.scenario import limits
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
SLICE = 256  # trials between two pauses, for a caller who must not be kept waiting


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
    in_slices: bool = False  # whether to work in this process, and pause often
    finished: dict[tuple[str, int], Result] = field(default_factory=dict)

    def run(self, changes: Sequence[Change], tests: int | None, doing: str) -> Iterator[None]:
        """It yields at each pause. With `tests`, only so many tests are wanted, and so the runs need record nothing."""
        code, name = UserCode(self.parts), self.plan.name
        tried = [
            Combination(
                {}, name, self.source.frozen, {**self.overrides, **each.settings, **self.unseen}, code, each.words
            )
            for each in changes
        ]
        pending = [Job(each, seed, with_curve=False, keep=False) for each in tried for seed in self.plan.seeds]
        self.progress(doing, 0, len(pending))
        here = chain.from_iterable(_in_slices(tests, SLICE, job) for job in pending)
        done = 0
        with (
            nullcontext(here) if self.in_slices else shared_out(partial(_perform, tests), pending, self.jobs) as coming
        ):
            for result in coming:
                if result:
                    earlier = self.finished.get(result.key, result)
                    self.finished[result.key] = replace(result, measures=earlier.measures | result.measures)
                    self.progress(doing, done := done + 1, len(pending))
                yield

    def findings(self, changes: Sequence[Change]) -> Findings:
        """What came of the scenario as it is, and then of each change."""
        combinations = {each.words: {"change": each.words} for each in (AS_IT_IS, *changes)}
        return Findings(
            replace(self.plan, labels={"change": Label("change")}, combinations=combinations), self.finished
        )


def _perform(tests: int | None, job: Job) -> Result | None:
    with one_thread():
        return deque(_in_slices(tests, limits.TRIALS, job), maxlen=1).pop()


def _in_slices(tests: int | None, trials: int, job: Job) -> Iterator[Result | None]:
    """Yield None after so many trials, and at last the result.

    A change may make a run fail, as too high a rate does. It then has no measures, and its note says why.
    """
    try:
        yield from [perform(job)] if tests is None else _score_tests(job, tests, trials)
    except InputError as error:
        if job.combination.fingerprint == AS_IT_IS.words or isinstance(error, PartError):
            raise
        yield Result(job.key, {}, [str(error)], beyond_mark1=False)


def _score_tests(job: Job, tests: int, trials: int) -> Iterator[Result | None]:
    own = job.combination
    setup = prepare(own.source, job.seed, own.overrides, **copy.deepcopy(own.code.parts))
    assert isinstance(setup, PerceptronSetup)
    simulation, measures = Simulation(setup), dict[str, float]()
    steps = [number for number, task in enumerate(setup.tasks) if task.kind == "test"]
    for number, test in enumerate(steps[:tests]):
        while (place := simulation.place)[0] <= test:
            simulation.advance((place[0], place[1] + trials))
            yield None
        result = simulation.result
        assert result
        measures |= {column_of_test(number): result.best_accuracy, "active_share": result.active_share}
    yield Result(job.key, measures, [], beyond_mark1=False, checksum=float(abs(simulation.weights).sum()))
