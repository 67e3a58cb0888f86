"""One run of a sweep: what a worker is told, and what it sends back."""

import gc
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from mark1.api.entry import prepare
from mark1.api.run import Run
from mark1.errors import InputError
from mark1.studies.sweep.grid import Combination, blamed

LARGE = 20_000_000  # bytes in a run's record


@dataclass(frozen=True)
class Order:
    name: str
    source: dict[str, Any] | Path
    combination: Combination
    seed: int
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
    run: Run | None = None  # sent back whole, so that a cluster needs no shared disk to keep it


def perform(order: Order) -> Result:
    try:
        run = prepare(order.source, order.seed, order.combination.overrides).run()
    except InputError as error:
        raise blamed(error, order.combination.cells | {"seed": order.seed}) from None
    if sum(array.nbytes for array in run.record.arrays.values()) > LARGE:
        gc.collect()  # or what the run worked with lingers beside the next one's, which doubles the memory
    kept = type(run)(replace(run.record, name=order.name)) if order.keep else None
    summary, swept = run.summary, order.combination.cells
    measures = {f"{name} (result)" if name in swept else name: value for name, value in run.headline().items()}
    return Result(order.key, measures, summary.get("notes", []), bool(summary.get("beyond_mark1")), kept)
