"""What `mark1.why` gives: the answer, a row for each change, and the figure."""

import json
import os
import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mark1.figures.page import REPORT, Part, TextTable, write_page
from mark1.results.export import columns, write_csv
from mark1.results.measures import measure_of
from mark1.scenario.yaml_tree import from_python
from mark1.studies.estimate import Estimate, Lifetime
from mark1.studies.sweep.findings import Findings
from mark1.studies.sweep.words import worded
from mark1.studies.why.answer import answer, as_it_is
from mark1.studies.why.change import Change
from mark1.studies.why.outcomes import POINTS, centre, outcomes
from mark1.studies.why.question import Question
from mark1.wording import capitalised, joined, percent

if TYPE_CHECKING:
    from mark1.figures.style import Width
    from mark1.figures.styled_figure import StyledFigure

HEADINGS = ("Change", "Result", "Difference (95% interval)", "Assumed", "To repeat it")
UNLUCKY = 0.1  # so far below the mean of the seeds, the scenario's own seed is remarked on


class Explanation:
    def __init__(
        self, question: Question, findings: Findings, changes: Sequence[Change], overrides: Mapping[str, Any]
    ) -> None:
        self.question, self.plan, self._overrides = question, findings.plan, overrides
        self.before = findings.summaries[0][1][question.column]
        self.outcomes = outcomes(findings, changes, question)
        self.scale = findings.data.scale(question.column)
        if question.where:
            self.scale = replace(self.scale, label=replace(self.scale.label, words=f"accuracy {question.where}"))
        self._failed = [each.words for each in changes if all(each is not done.change for done in self.outcomes)]
        self._by_seed = [row.get(question.column) for row in findings.rows[: len(self.plan.seeds)]]
        self._is_one_run = all(findings.one_run)

    @property
    def result(self) -> float:
        """The measure of the scenario as it is: a mean over the seeds, or for `lasted_s` a median."""
        return centre(self.before)

    @cached_property
    def answer(self) -> str:
        seeds = 1 if self._is_one_run else len(self.plan.seeds)
        state = as_it_is(self.question, self.in_words(self.before), self.scale.label.words, seeds)
        said = answer(self.question, self.before, self.outcomes, state, self.in_words)
        own, level = self._by_seed[0], self.question.good_enough
        if not level or own is None or own >= level:
            return said
        luck = f"On its own seed it is only {percent(own)} right, by bad luck"
        if level <= self.result - POINTS / 3:  # the mean would hide that failure
            poor = sum(each is not None and each < level for each in self._by_seed)
            return f"{luck}: {poor} of {seeds} seeds fall short. {capitalised(said.removeprefix('Nothing is wrong: '))}"
        return f"{luck}. {said}" if own < self.result - UNLUCKY else said

    def in_words(self, found: Estimate | Lifetime) -> str:
        if measure_of(self.question.column).unit == "share":
            return percent(round(centre(found), 2 if centre(found) < 0.99 else 3))
        return worded(replace(found, low=None, high=None), self.scale).partition(";")[0]

    @cached_property
    def rows(self) -> list[dict[str, Any]]:
        """A dict for each change, the most helpful first. Its `settings` are overrides for `mark1.run`."""
        return [
            {
                "change": each.change.words,
                "settings": {**self._overrides, **each.change.settings},
                "result": centre(each.result),
                "difference": centre(each.difference),
                "low": centre(each.difference) if each.difference.count == 1 else each.difference.low,
                "high": centre(each.difference) if each.difference.count == 1 else each.difference.high,
                "assumed": each.change.assumed,
            }
            for each in self.outcomes
        ]

    def table(self) -> TextTable:
        """The changes that clearly make a difference, and those whose gain would be large if it were clear."""
        rows = [
            (
                each.change.words,
                self.in_words(each.result),
                worded(each.difference, self.scale, signed=True),
                "yes" if each.change.assumed else "",
                command_line(each.change.settings),
            )
            for each in self.outcomes
            if each.clear or each.is_large
        ]
        return TextTable(HEADINGS, rows, HEADINGS[1:3])

    def remarks(self) -> list[str]:
        """What stands under the table."""
        idle = [each.change.words for each in self.outcomes if not (each.clear or each.is_large)]
        said = [f"No clear difference: {'; '.join(idle)}."] * bool(idle)
        said += [f"Some runs failed {joined(self._failed, 'or')}."] * bool(self._failed)
        kind, count = "means" if isinstance(self.before, Estimate) else "medians", len(self.plan.seeds)
        if self._is_one_run:
            return [*said, f"The seed changes nothing here: all {count:,} gave the same runs."]
        return [*said, f"Results are {kind} over {count:,} seeds, and differences are taken seed by seed."]

    def figure(self, *, style: str = "slide", width: "Width" = None, title: str | None = None) -> "StyledFigure":
        """Each change's result, beside the scenario's own. The options are those of a run's figure."""
        from mark1.figures.styled_figure import new_figure
        from mark1.studies.why.figure import draw

        plan = self.plan
        name = "" if plan.name == "scenario" else f"{plan.name}, "
        stamp = f"mark1 simulation · {name}{len(plan.seeds):,} seeds from {plan.as_typed(plan.seeds[0])}"
        with new_figure(style, stamp, width, title) as fig:
            fig.heading(plan.title, self.answer)
            draw(fig, self.outcomes, self.result, self.question.good_enough, self.scale, self.in_words)
        return fig

    def plot(self, path: str | os.PathLike[str], *, replace: bool = False, **options: Any) -> Path:
        """Write the figure as PNG, SVG or PDF."""
        from mark1.figures.output import save

        return save(self.figure(**options), Path(path), replace=replace)

    def write(self, folder: Path, report: bool = True, **options: Any) -> None:
        """Fill an empty folder with the rows, the figure and a page that holds both."""
        rows = [row | {"settings": command_line(row["settings"])} for row in self.rows]
        write_csv(folder / "why.csv", columns(rows))
        if report:
            from mark1.figures.output import save_picture

            picture = save_picture(self.figure(**options), folder / "why.png")
            parts = [
                Part(paragraphs=[self.answer], pictures=[picture]),
                Part("What was tried", self.remarks(), table=self.table()),
            ]
            write_page(folder / REPORT, self.plan.title, "Why it comes out as it does", parts)

    def _repr_png_(self) -> bytes:
        return self.figure().png()

    def __repr__(self) -> str:
        return self.answer


def command_line(settings: Mapping[str, Any]) -> str:
    """Overrides as options, in the double quotes that every shell reads alike."""
    typed = (f"{key}={_flow(value)}" for key, value in settings.items())
    return " ".join(f"--set {each if each == shlex.quote(each) else _in_quotes(each)}" for each in typed)


def _flow(value: Any, inside: bool = False) -> str:
    """A value on one line. A text inside brackets is quoted unless it is plainly a word or an amount."""
    if isinstance(value, list | tuple):
        return f"[{', '.join(_flow(each, True) for each in value)}]"
    if isinstance(value, Mapping):
        return f"{{{', '.join(f'{_flow(key, True)}: {_flow(each, True)}' for key, each in value.items())}}}"
    text = str(from_python(value))
    return text if not inside or re.fullmatch(r"-?\w[\w .%-]*(?<! )", text) else json.dumps(text, ensure_ascii=False)


def _in_quotes(text: str) -> str:
    return shlex.quote(text) if set(text) & set('"$`\\!') else f'"{text}"'
