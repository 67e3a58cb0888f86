"""A finished sweep: its findings, with their words, tables and figures."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mark1.errors import InputError, check_known
from mark1.figures import markup
from mark1.results.measures import measure_of
from mark1.studies.sweep import words
from mark1.studies.sweep.figures import KINDS
from mark1.studies.sweep.findings import Findings
from mark1.studies.sweep.grid import label

if TYPE_CHECKING:
    from mark1.figures.style import Width
    from mark1.figures.styled_figure import StyledFigure


class Sweep(Findings):
    @property
    def answer(self) -> str:
        """What the sweep found of its first measure, in one sentence."""
        return words.answer(self)

    def markdown(self, *measures: str) -> str:
        """Some measures and their differences from the first combination, as Markdown tables."""
        shown = self._chosen(measures)
        return "\n".join([*map(markup.markdown, words.tables(self, shown)), f"{words.how_to_read(self, shown)}\n"])

    def latex(self, *measures: str) -> str:
        """The same in LaTeX."""
        shown = self._chosen(measures)
        caption = f"{self.plan.title.rstrip('.')}. {words.how_to_read(self, shown)}"
        return "\n".join(markup.latex(table, caption) for table in words.tables(self, shown))

    def figure(
        self,
        *measures: str,
        kind: str = "means",
        style: str = "slide",
        width: "Width" = None,
        title: str | None = None,
        log_time: bool | None = None,
    ) -> "StyledFigure":
        """The `means` of some measures, accuracy over `time`, or a `map` of one measure over two keys.

        `style`, `width` and `title` are as for a run's figure, and the figure has a `caption` likewise.
        """
        from mark1.figures.styled_figure import new_figure
        from mark1.studies.sweep.figures import means, over_time, two_keys

        check_known("kind of figure", kind, KINDS)
        if kind == "time" and measures:
            raise InputError("the time figure always shows accuracy. Leave the measure out, or draw the means.")
        shown = self._chosen(measures)
        has_time = kind == "time" or (kind == "means" and any(measure_of(name).unit == "seconds" for name in shown))
        if log_time is not None and not has_time:
            raise InputError(f"this {kind} figure has no axis of time to make logarithmic or linear.")
        with new_figure(style, self._stamp(), width, title) as fig:
            if kind == "means":
                means.draw(fig, self.data, shown if measures else shown[: means.MOST_MEASURES], log_time)
            elif kind == "time":
                over_time.draw(fig, self.data, self.bands, log_time)
            elif kind == "map":
                two_keys.draw(fig, self.data, shown if measures else [max(shown, key=self._varies)])
        return fig

    def _stamp(self) -> str:
        plan = self.plan
        flags = {"more than the real Mark I had": self.beyond_mark1, "unfinished": len(self) < plan.runs}
        first, count = plan.as_typed(plan.seeds[0]), len(plan.seeds)
        seeds = f"seed {first}" if count == 1 else f"{count:,} seeds from {first}"
        own = " and ".join(f"own {part}" for part in plan.own_parts)
        stated = {key: value for key, value in plan.changes.items() if key != "title"}
        changes = [label({key: value}) if len(str(value)) <= 40 else f"own {key}" for key, value in stated.items()]
        name = "" if plan.name == "scenario" else f"{plan.name}, "  # a dict has no name
        parts = ["mark1 simulation", *filter(flags.get, flags), name + seeds, own, ", ".join(changes)]
        return " · ".join(filter(None, parts))

    def plot(self, path: str | os.PathLike[str], *measures: str, replace: bool = False, **options: Any) -> Path:
        """Write a figure as PNG, SVG or PDF. The options are those of `figure`."""
        from mark1.figures.output import save

        return save(self.figure(*measures, **options), Path(path), replace=replace)

    def _repr_png_(self) -> bytes:
        return self.figure().png()

    def __repr__(self) -> str:
        keys = ", ".join([*self.plan.keys, "seed"])
        return f"<Sweep of {self.plan.title!r} over {keys}: {len(self):,} runs>"


class InterruptedSweep(KeyboardInterrupt):
    """Ctrl-C ended a sweep. `sweep` holds the runs that finished."""

    def __init__(self, sweep: Sweep) -> None:
        super().__init__(sweep)
        self.sweep = sweep
