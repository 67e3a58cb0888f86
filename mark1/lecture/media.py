"""Runs the scenarios that an outline names, and fills in its slides' figures, replays and results."""

import json
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from mark1.api import entry
from mark1.api.run import Run
from mark1.console.replay import write_replay
from mark1.errors import InputError, check_known
from mark1.figures.plotting import chosen
from mark1.lecture.pictures import bitmap_media, picture_media, stem, write_once
from mark1.lecture.slides import Figure, Findings, Line, Picture, Result, Slide, Source, Span, Talk
from mark1.reporter import Reporter
from mark1.results.measures import measure_of
from mark1.results.storage import is_run
from mark1.studies.why.entry import why
from mark1.studies.workers import shared_out

WHY = "why"
FEW_SCENARIOS = 4  # up to which workers would take longer to start than they save


@dataclass
class _Job:
    """All that the slides want of one run."""

    key: str
    source: Source
    line: Line  # where it is first named
    figures: list[Figure] = field(default_factory=list)
    results: list[tuple[Span, Result]] = field(default_factory=list)
    findings: Findings = field(default_factory=Findings)


def make_media(talk: Talk, folder: Path, progress: Reporter) -> None:
    """Write the slides' files to `folder`, keeping those that an earlier build left there."""
    updating = folder.exists()
    folder.mkdir(exist_ok=True)
    for picture in (each for slide in talk.slides for each in slide.all_pictures if isinstance(each, Picture)):
        with talk.findings.gathering(picture.line), picture.line.blamed():
            picture.media = picture_media(picture, folder)
    jobs = _jobs(talk.slides)
    workers = 1 if updating or len(jobs) <= FEW_SCENARIOS else None
    with shared_out(partial(_fill_in, folder.resolve()), list(jobs.values()), workers) as all_made:
        for done, made in enumerate(all_made, 1):
            job = jobs[made.key]  # a worker in another process fills in a copy
            for figure, drawn in zip(job.figures, made.figures, strict=True):
                figure.media, figure.description = drawn.media, drawn.description
            for (span, _), (filled, _) in zip(job.results, made.results, strict=True):
                span.text = filled.text
            talk.findings.mistakes += made.findings.mistakes
            progress("drawing", done, len(jobs))


def _jobs(slides: list[Slide]) -> dict[str, _Job]:
    jobs: dict[str, _Job] = {}

    def job(source: Source, line: Line) -> _Job:
        return jobs.setdefault(repr(source), _Job(repr(source), source, line))

    for slide in slides:
        for figure in slide.all_pictures:
            if isinstance(figure, Figure):
                job(figure.source, figure.line).figures.append(figure)
        for each in slide.spans():
            if each.result:
                job(each.result.source, each.result.line).results.append((each, each.result))
    return jobs


def _fill_in(folder: Path, job: _Job) -> _Job:
    """Run the scenario, and fill in its figures and results. One with a mistake is left as it was."""
    path, overrides = job.source.path, job.source.overrides
    with job.findings.gathering(job.line):
        with job.line.blamed():
            run = entry.load(path) if is_run(path) and not overrides else entry.run(path, overrides=overrides)
        for figure in job.figures:
            with job.findings.gathering(figure.line), figure.line.blamed():
                if figure.name == WHY:
                    _explain(job.source, run, figure, folder)
                else:
                    _draw(run, figure, folder)
        for span, result in job.results:
            with job.findings.gathering(result.line), result.line.blamed():
                span.text = _in_words(result.name, run.summary_row())
    return job


def _contents(run: Run) -> list[bytes]:
    described = json.dumps([run.scenario, run.summary_row()]).encode()
    return [described, *(array.tobytes() for array in run.record.arrays.values())]


def _explain(source: Source, run: Run, figure: Figure, folder: Path) -> None:
    """The figure of `mark1 why`, which takes many runs."""
    if figure.panel or figure.options:
        raise InputError(f"the figure {WHY} takes no options, and cannot stand for a panel.")

    def draw(path: Path) -> None:
        why(source.path, overrides=source.overrides, jobs=1).plot(path, title="")

    figure.media = bitmap_media(folder / (stem(f"{run.record.name}-{WHY}", *_contents(run)) + ".png"), draw)
    figure.description = figure.description or f"{run.summary['title']}. Its result after each change that was tried."


def _draw(run: Run, figure: Figure, folder: Path) -> None:
    contents, (name, drawing) = _contents(run), chosen(run, figure.name)
    own = stem(f"{run.record.name}-{name}", repr(figure.options).encode(), *contents)
    file = folder / (own + (".gif" if drawing.animated else ".png"))
    figure.media = bitmap_media(file, lambda path: run.plot(path, name, title="", **figure.options))
    figure.description = figure.description or f"{run.summary['title']}. {drawing.about}"
    if figure.panel:
        replay = folder / (stem(f"{run.record.name}-replay", *contents) + ".html")
        write_once(replay, partial(write_replay, run))
        figure.media = replace(figure.media, replay=replay.name)


def _in_words(name: str, summary: dict[str, Any]) -> str:
    check_known("result", name, summary)
    return str(summary[name]) if name == "seed" else measure_of(name).words(summary[name])
