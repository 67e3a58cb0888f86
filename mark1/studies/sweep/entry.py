"""`sweep`: check, share out the runs that are not done yet, and gather them."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from mark1.errors import InputError
from mark1.reporter import Reporter, silent
from mark1.results.written import remove_written
from mark1.scenario.document import ScenarioSource
from mark1.studies.sweep import files
from mark1.studies.sweep.choices import listed
from mark1.studies.sweep.curves import MOST_CURVES
from mark1.studies.sweep.grid import Grid, checked_grid
from mark1.studies.sweep.journal import Journal, locked_journal
from mark1.studies.sweep.one_run import Job, Result, perform
from mark1.studies.sweep.sweep import InterruptedSweep, Sweep
from mark1.studies.sweep.user_code import Measures, UserCode, named_measures
from mark1.studies.workers import check_jobs, shared_out
from mark1.wording import counted


def sweep(
    scenario: ScenarioSource | Sequence[ScenarioSource],
    over: Mapping[str, Iterable[Any]] | None = None,
    seeds: int | Iterable[int | str] = 10,
    *,
    overrides: Mapping[str, Any] | None = None,
    measures: Measures = (),
    rule: Any = None,
    law: Any = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    out: str | os.PathLike[str] | None = None,
    keep_runs: bool = False,
    report: bool = True,
    progress: Reporter = silent,
) -> Sweep:
    """Run a scenario, or each of a list of scenarios, for every combination of the values in `over` and every seed.

    A key's values are a list, or a dict that names them.
    `seeds` is a count, starting at the scenario's own seed, or the seeds themselves. `measures` are those to show:
    names of columns, or functions of a run, which add a column each. `rule` and `law` are as for `mark1.run`.
    To compare several, give a list of them, or a dict that names them.
    `jobs` is a number of processes, by default one for each core; `scheduler` is a Dask scheduler's address.
    Nothing is written without `out`: a folder in which each result is kept as it comes, and from which a sweep resumes.
    """
    shown, functions = named_measures(measures)
    parts = {name: part for name, part in (("rule", rule), ("law", law)) if part is not None}
    swept = {kind: parts.pop(kind) for kind in list(parts) if isinstance(parts[kind], list | tuple | dict)}
    if twice := swept.keys() & (over or {}):
        raise InputError(f"{min(twice)} is given twice: as {min(twice)}= and in `over`. Give one of them.")
    scenarios: list[Any] = listed("scenario", scenario) if isinstance(scenario, list | tuple) else [scenario]
    code = UserCode(parts, functions)
    grid = checked_grid(scenarios, {**(over or {}), **swept}, seeds, overrides or {}, shown, code, progress)
    return run_grid(grid, jobs, scheduler, None if out is None else Path(out), keep_runs, report, progress)


def run_grid(
    grid: Grid,
    jobs: int | None,
    scheduler: str | None,
    folder: Path | None,
    keep_runs: bool,
    report: bool,
    progress: Reporter,
) -> Sweep:
    """Do a checked sweep's runs. However that ends, the folder's tables hold every run that finished."""
    check_jobs(jobs)
    if keep_runs and not folder:
        raise InputError("keep_runs needs a folder to keep them in. Give `out`.")
    plan, finished = grid.plan, dict[tuple[str, int], Result]()

    def gather(pending: list[Job], journal: Journal | None) -> None:
        progress("running", plan.runs - len(pending), plan.runs)
        with shared_out(perform, pending, jobs, scheduler) as results:
            for count, result in enumerate(results, plan.runs - len(pending) + 1):
                finished[result.key] = replace(result, run=None)
                if journal:
                    journal.enter(result)
                progress("running", count, plan.runs)

    try:
        if not folder:
            gather(_jobs(grid), None)
            return Sweep(plan, finished)
        with locked_journal(folder, grid) as journal:
            finished |= journal.finished
            _check_unchanged(grid, journal, jobs, scheduler)
            pending = _still_to_do(grid, journal, keep_runs)
            kept = [journal.run_folder(each, seed) for each in grid.combinations for seed in plan.seeds if keep_runs]
            if pending:
                remove_written(folder)  # the figures and the report, which no longer show the tables
            try:
                gather(pending, journal)
            finally:
                done = Sweep(plan, finished, kept)
                files.write_tables(done, folder)
            if report:
                files.write_report(done, grid, folder)
            return done
    except KeyboardInterrupt:
        raise InterruptedSweep(Sweep(plan, finished)) from None
    except InputError as error:
        error.sweep = Sweep(plan, finished)
        if not folder and finished:
            error.add_note(f"This error's `sweep` holds what had finished: {counted(len(finished), 'run')}.")
        raise


def _jobs(grid: Grid) -> list[Job]:
    """Seed by seed, so that an unfinished sweep already covers every combination."""
    seeds_with_curves = MOST_CURVES // len(grid.combinations)
    return [
        Job(combination, seed, with_curve=number < seeds_with_curves, keep=False)
        for number, seed in enumerate(grid.plan.seeds)
        for combination in grid.combinations
    ]


def _check_unchanged(grid: Grid, journal: Journal, jobs: int | None, scheduler: str | None) -> None:
    """Refuse a folder whose runs now come out differently.

    A function can change without its text changing, through a variable that it reads. So one run of each combination
    is done again.
    """
    done = (job for job in _jobs(grid) if job.combination.code and job.key in journal.finished)
    again = {job.combination.fingerprint: replace(job, with_curve=False) for job in done}
    with shared_out(perform, list(again.values()), jobs, scheduler) as results:
        if not all(result.repeats(journal.finished[result.key]) for result in results):
            raise journal.different("one of its runs now comes out differently, so one of your functions has changed")


def _still_to_do(grid: Grid, journal: Journal, keep_runs: bool) -> list[Job]:
    """The runs that the folder lacks."""
    jobs = _jobs(grid)
    if keep_runs:
        jobs = [replace(job, keep=not journal.run_folder(job.combination, job.seed).exists()) for job in jobs]
    return [job for job in jobs if job.keep or job.key not in journal.finished]
