"""One run of a sweep: what a worker is told, and what it sends back."""

import copy
import gc
import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mark1.api import entry
from mark1.api.run import Run
from mark1.errors import InputError
from mark1.studies.sweep.curves import RunCurve, curve_of
from mark1.studies.sweep.grid import Combination, blamed, column_name

LARGE = 20_000_000  # bytes in a run's record


@dataclass(frozen=True)
class Job:
    combination: Combination
    seed: int
    with_curve: bool
    keep: bool

    @property
    def key(self) -> tuple[str, int]:
        return self.combination.fingerprint, self.seed


@dataclass(frozen=True)
class Result:
    key: tuple[str, int]
    measures: dict[str, Any]
    notes: list[str]
    beyond_mark1: bool
    curve: RunCurve | None = None
    checksum: float = 0.0  # of its weights, which tells runs apart that measure the same
    run: Run | None = None  # sent back whole, so that a cluster needs no shared disk to keep it

    def repeats(self, other: "Result") -> bool:
        return self.measures == other.measures and math.isclose(self.checksum, other.checksum)


def perform(job: Job) -> Result:
    own, swept = job.combination, job.combination.cells
    parts = copy.deepcopy(own.code.parts)  # so that one which keeps a state starts every run alike
    try:
        run = entry.run(own.source, job.seed, own.overrides, **parts)
        measures = {column_name(name, swept): value for name, value in run.headline().items()} | own.code.measure(run)
    except InputError as error:
        raise blamed(error, swept | {"seed": job.seed}) from error.__cause__
    if sum(array.nbytes for array in run.record.arrays.values()) > LARGE:
        gc.collect()  # or what the run worked with lingers beside the next one's, which doubles the memory
    curve = curve_of(run) if job.with_curve else None
    kept = type(run)(replace(run.record, name=own.name)) if job.keep else None
    notes, beyond_mark1 = run.summary.get("notes", []), bool(run.summary.get("beyond_mark1"))
    return Result(job.key, measures, notes, beyond_mark1, curve, _checksum(run), kept)


def _checksum(run: Run) -> float:
    """The total size of a run's weights. Another processor's rounding hardly changes it."""
    arrays = (array for name, array in run.record.arrays.items() if name.endswith(("weights", "parameters")))
    return float(sum(np.nan_to_num(abs(array).sum(dtype=float)) for array in arrays))
