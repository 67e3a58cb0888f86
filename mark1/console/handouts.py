"""What can be taken away from a demonstration: its scenario, its run with the figures, and its replay."""

import io
import zipfile
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import yaml

from mark1.api.perceptron import ReadyPerceptron
from mark1.console.replay import script_page
from mark1.console.script import Script
from mark1.results.folder import file_name


class _Dumper(yaml.SafeDumper):
    """Writes a text of several lines, such as a bitmap, as a block."""


_Dumper.add_representer(
    str, lambda dumper, text: dumper.represent_scalar("tag:yaml.org,2002:str", text, "|" if "\n" in text else None)
)


def _with_bitmaps_as_text(data: Any) -> Any:
    if isinstance(data, list):
        return [_with_bitmaps_as_text(item) for item in data]
    if not isinstance(data, dict):
        return data
    return {
        key: "\n".join([*value, ""]) if key == "bitmap" and _are_rows(value) else _with_bitmaps_as_text(value)
        for key, value in data.items()
    }


def _are_rows(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(row, str) for row in value)


def scenario_file(script: Script) -> bytes:
    """YAML that `mark1 run` takes to the same weights."""
    scenario = script.setup.scenario
    stated = _with_bitmaps_as_text(scenario.resolved())
    if script.setup.library.file_cache.arrays or scenario.machine.from_:  # it names files, and may be saved anywhere
        stated["relative_to"] = Path(scenario.relative_to).resolve().as_posix()
    text: str = yaml.dump(stated, Dumper=_Dumper, sort_keys=False, allow_unicode=True, default_flow_style=None)
    return text.encode()


def run_archive(script: Script) -> bytes:
    """The folder that `mark1 run` would write, zipped."""
    archive = io.BytesIO()
    with TemporaryDirectory() as scratch, zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as zipped:
        folder = ReadyPerceptron(script.name, script.setup).run().save(Path(scratch, stem(script)))
        for file in sorted(folder.rglob("*")):
            zipped.write(file, file.relative_to(scratch))
    return archive.getvalue()


def stem(script: Script) -> str:
    return f"{file_name(script.name.removesuffix('-demonstration'))}-demonstration"


# Each handout's suffix and maker.
HANDOUTS: dict[str, tuple[str, Callable[[Script], bytes]]] = {
    "scenario": (".yaml", scenario_file),
    "run": (".zip", run_archive),
    "replay": (".html", script_page),
}
