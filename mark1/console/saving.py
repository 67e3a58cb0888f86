"""What can be taken away from a demonstration: its scenario, its run with the figures, its replay and its weights."""

import io
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from mark1.api.entry import perform
from mark1.console.panel import Panel
from mark1.console.source import NO_SOURCE, Source
from mark1.results.export import write_csv
from mark1.results.folder import file_name
from mark1.results.setup import Setup
from mark1.scenario.saved import note_line
from mark1.scenario.yaml_text import yaml_text
from mark1.version import __version__

SUFFIX = "-demonstration"
Job = Callable[[], bytes]  # makes a file. It needs the panel no more, so it may run in another thread


def text_of(panel: Panel, whole: bool, source: Source = NO_SOURCE, **noted: str) -> str:
    """YAML that `mark1 run` takes to the same weights, and that the console opens where it was.

    It is the text that was opened while that still holds, and after that it keeps the text's comments.
    `noted` is whatever more the console's note is to hold.
    """
    scenario = panel.scenario(whole)
    typed = source.states(scenario)
    text = source.text if typed else source.comments + yaml_text(source.with_typed_seed(scenario))
    note = panel.note() | {"name": panel.name, "whole": whole, "typed": typed, "release": __version__}
    note |= {key: words for key, words in ({"origin": source.origin} | noted).items() if words}
    return text + note_line(note)


def stem(name: str) -> str:
    return name.removesuffix(SUFFIX) + SUFFIX


def _scenario_file(panel: Panel, whole: bool, source: Source) -> Job:
    return text_of(panel, whole, source).encode


def _run_archive(panel: Panel, whole: bool, source: Source) -> Job:
    return partial(_zipped_run, panel.saved_setup(whole), stem(panel.name))


def _zipped_run(setup: Setup, name: str) -> bytes:
    """The folder that `mark1 run` would write, zipped."""
    import zipfile

    archive = io.BytesIO()
    with TemporaryDirectory() as scratch, zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as zipped:
        folder = perform(replace(setup, name=name)).save(Path(scratch, file_name(name)))
        for file in sorted(folder.rglob("*")):
            zipped.write(file, file.relative_to(scratch))
    return archive.getvalue()


def _replay_file(panel: Panel, whole: bool, source: Source) -> Job:
    from mark1.console.replay import replay_html

    setup = panel.saved_setup(whole)
    return lambda: replay_html(setup).encode()


def _weights_file(panel: Panel, whole: bool, source: Source) -> Job:
    with TemporaryDirectory() as scratch:
        table = write_csv(Path(scratch, "weights.csv"), panel.weights()).read_bytes()
    return lambda: table


@dataclass(frozen=True)
class Handout:
    """A choice in the Save dialog."""

    label: str
    about: str
    suffix: str
    prepare: Callable[[Panel, bool, Source], Job]  # of the whole demonstration, or as far as the panel shows


HANDOUTS = {
    "scenario": Handout(
        "Scenario",
        "YAML with your hand actions. It reopens at this moment, and mark1 run takes it too.",
        ".yaml",
        _scenario_file,
    ),
    "run": Handout("Run and figures", "A zip of the run's folder, with its report.", ".zip", _run_archive),
    "replay": Handout(
        "Replay", "One HTML file with this panel. It needs no Python and no network.", ".html", _replay_file
    ),
    "weights": Handout("Weights", "A CSV table of the weights at the moment shown.", ".csv", _weights_file),
}
