"""`sweep`: check, share out the runs that are not done yet, and gather them."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from mark1.errors import InputError, quoted
from mark1.reporter import Reporter, silent
from mark1.scenario.document import ScenarioSource
from mark1.studies.sweep.grid import Grid, checked_grid
from mark1.studies.sweep.journal import Journal
from mark1.studies.sweep.order import Order, perform
from mark1.studies.sweep.sweep import FIGURE, InterruptedSweep, Sweep
from mark1.studies.workers import shared_out


def sweep(
    scenario: ScenarioSource,
    over: Mapping[str, Iterable[Any]] | None = None,
    seeds: int | Iterable[int] = 10,
    *,
    overrides: Mapping[str, Any] | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    out: str | os.PathLike[str] | None = None,
    keep_runs: bool = False,
    progress: Reporter = silent,
) -> Sweep:
    """Run a scenario for every combination of the values in `over`, and every seed.

    `seeds` is a count, starting at the scenario's own seed, or the seeds themselves. `jobs` is a number of processes,
    by default one for each core; `scheduler` is a Dask scheduler's address. Nothing is written without `out`: a
    folder in which each result is kept as it comes, and from which a sweep resumes.
    """
    grid = checked_grid(scenario, over or {}, seeds, overrides or {}, progress)
    folder = None if out is None else Path(out)
    done = run_grid(grid, jobs, scheduler, folder, keep_runs, progress)
    if folder:
        done.plot(folder / FIGURE, replace=True)
    return done


def run_grid(
    grid: Grid, jobs: int | None, scheduler: str | None, folder: Path | None, keep_runs: bool, progress: Reporter
) -> Sweep:
    """However it ends, the folder's tables hold every run that finished."""
    if jobs is not None and (not isinstance(jobs, int) or jobs < 1):
        raise InputError(f"jobs: {quoted(jobs)} is not a number of processes. Give 1 or more, or leave it out.")
    if keep_runs and not folder:
        raise InputError("keep_runs needs a folder to keep them in. Give `out`.")
    journal = Journal(folder, grid) if folder else None
    finished = dict(journal.finished) if journal else {}
    # Seed by seed, so that an unfinished sweep already covers every combination.
    orders = [Order(grid.name, grid.source, each, seed, keep_runs) for seed in grid.seeds for each in grid.combinations]
    kept: Sequence[Path] = ()
    if journal and keep_runs:
        kept = [journal.run_folder(each, seed) for each in grid.combinations for seed in grid.seeds]
        orders = [replace(each, keep=not journal.run_folder(each.combination, each.seed).exists()) for each in orders]
    orders = [each for each in orders if each.keep or each.key not in finished]
    try:
        progress("running", len(grid) - len(orders), len(grid))
        with shared_out(perform, orders, jobs, scheduler) as results:
            for count, result in enumerate(results, len(grid) - len(orders) + 1):
                if journal:
                    journal.enter(result)
                finished[result.key] = replace(result, run=None)
                progress("running", count, len(grid))
    except KeyboardInterrupt:
        raise InterruptedSweep(Sweep(grid, finished)) from None
    finally:
        done = Sweep(grid, finished, kept)
        if folder and finished:
            done.write_tables(folder)
            if orders:  # an earlier figure no longer shows the tables
                (folder / FIGURE).unlink(missing_ok=True)
    return done
