"""What came of a sweep: a row for each run, the means over seeds, and a figure."""

import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mark1.errors import InputError, quoted, suggest
from mark1.results.export import columns, write_csv
from mark1.studies.estimate import Estimate, estimate
from mark1.studies.sweep.grid import Grid, label
from mark1.studies.sweep.order import Result

if TYPE_CHECKING:
    from mark1.figures.styled_figure import StyledFigure

TABLE, MEANS, FIGURE = "sweep.csv", "means.csv", "sweep.png"
USUAL_MEASURES, MOST_PANELS = 4, 6


class Sweep:
    """Rows are in the order of the values and then of the seeds, however the runs were shared out."""

    def __init__(self, grid: Grid, finished: Mapping[tuple[str, int], Result], runs: Sequence[Path] = ()) -> None:
        self.grid = grid
        self.runs = list(runs)  # the folder of each row's whole run, if they were kept
        groups = (
            (each.cells, [finished[key] for seed in grid.seeds if (key := (each.fingerprint, seed)) in finished])
            for each in grid.combinations
        )
        self._groups = [(cells, results) for cells, results in groups if results]
        self._results = [result for _, results in self._groups for result in results]

    def __len__(self) -> int:
        return len(self._results)

    @cached_property
    def rows(self) -> list[dict[str, Any]]:
        """For each run: the swept keys, `seed`, and the model's main results."""
        return [
            cells | {"seed": result.key[1]} | result.measures for cells, results in self._groups for result in results
        ]

    @cached_property
    def table(self) -> dict[str, list[Any]]:
        """The rows as columns, ready for `pandas.DataFrame`."""
        return columns(self.rows)

    @cached_property
    def estimates(self) -> list[tuple[dict[str, Any], dict[str, Estimate]]]:
        """For each combination: its values, and each measure's mean. A word's mean is the share of runs that had it."""
        words = {
            f"{name} = {value}": (name, value)
            for result in self._results
            for name, value in result.measures.items()
            if isinstance(value, str)
        }
        found = []
        for cells, results in self._groups:
            measured = columns(result.measures for result in results)
            numbers = {name: list(filter(_is_number, values)) for name, values in measured.items()}
            for heading, (name, word) in words.items():
                numbers[heading] = [value == word for value in measured.get(name, ())]
            found.append((cells, {name: estimate(list(map(float, own))) for name, own in numbers.items() if own}))
        return found

    @cached_property
    def means(self) -> dict[str, list[Any]]:
        """Columns, with a row for each combination and `measure`: `count`, `mean`, `sd`, `low` and `high`."""
        return columns(
            cells | {"measure": name} | asdict(each) for cells, own in self.estimates for name, each in own.items()
        )

    @property
    def notes(self) -> list[str]:
        """What the runs' own summaries warned of, run by run."""
        return [
            f"{label(cells | {'seed': result.key[1]})}: {note}"
            for cells, results in self._groups
            for result in results
            for note in result.notes
        ]

    @property
    def beyond_mark1(self) -> bool:
        return any(result.beyond_mark1 for result in self._results)

    def measures(self, asked: Sequence[str] = ()) -> list[str]:
        """Those asked for, checked; or else the model's first, and the next few that are not the same in every run."""
        known = columns(own for _, own in self.estimates)
        for name in asked:
            if name not in known:
                raise InputError(f"the sweep has no measure {quoted(name)}. {suggest(name, known)}")
        if asked:
            return list(dict.fromkeys(asked))
        shown: dict[tuple[Estimate | None, ...], str] = {}  # a measure that repeats another adds nothing
        for name, own in known.items():
            ends = [each.mean + side * (each.sd or 0) for each in own if each for side in (-1, 1)]
            if not shown or not math.isclose(min(ends), max(ends)):
                shown.setdefault(tuple(own), name)
        return list(shown.values())[:USUAL_MEASURES]

    def figure(self, *measures: str, style: str = "slide") -> "StyledFigure":
        """A panel for each measure: the first key along the foot, and a line for each combination of the others."""
        from mark1.figures.studies.sweep import draw_sweep
        from mark1.figures.styled_figure import new_sheet

        grid, shown = self.grid, self.measures(measures)
        if len(shown) > MOST_PANELS:
            raise InputError(f"a figure shows at most {MOST_PANELS} measures, not {len(shown)}.")
        flags = {"beyond the Mark I": self.beyond_mark1, "unfinished": len(self) < len(grid)}
        first, count = grid.seeds[0], len(grid.seeds)
        seeds = f"seed {first}" if count == 1 else f"{count:,} seeds from {first}"
        parts = ["mark1 simulation", *filter(flags.get, flags), f"{grid.name}, {seeds}", label(grid.fixed)]
        with new_sheet(style, " · ".join(filter(None, parts))) as fig:
            draw_sweep(fig, grid.title, grid.short_keys, shown, self.table, self.means)
        return fig

    def plot(self, path: str | os.PathLike[str], *measures: str, style: str = "slide", replace: bool = False) -> Path:
        """Write the figure as PNG, SVG or PDF."""
        from mark1.figures.output import save

        return save(self.figure(*measures, style=style), Path(path), replace=replace)

    def write_tables(self, folder: Path) -> None:
        write_csv(folder / TABLE, self.table, replace=True)
        write_csv(folder / MEANS, self.means, replace=True)

    def __repr__(self) -> str:
        return f"<Sweep of {self.grid.title!r} over {', '.join([*self.grid.keys, 'seed'])}: {len(self):,} runs>"


class InterruptedSweep(KeyboardInterrupt):
    """Ctrl-C ended a sweep. `sweep` holds the runs that finished."""

    def __init__(self, sweep: Sweep) -> None:
        super().__init__(sweep)
        self.sweep = sweep


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and math.isfinite(value)
