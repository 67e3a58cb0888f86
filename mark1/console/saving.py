"""What can be taken away from a demonstration: its scenario, its run with the figures, its replay and its weights."""

import io
import json
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import yaml

from mark1.console.panel import Data, Panel
from mark1.results.export import write_csv
from mark1.results.folder import file_name

NOTE = "# mark1 console: "  # begins the comment that holds what a scenario cannot say
SUFFIX = "-demonstration"


class _Dumper(getattr(yaml, "CSafeDumper", yaml.SafeDumper)):  # type: ignore[misc]
    """Writes a text of several lines, such as a bitmap, as a block, and a step that recurs in full."""

    def ignore_aliases(self, data: Any) -> bool:
        return True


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


def yaml_text(data: Data) -> str:
    stated = _with_bitmaps_as_text(data)
    text: str = yaml.dump(stated, Dumper=_Dumper, sort_keys=False, allow_unicode=True, default_flow_style=None)
    return text


def text_of(panel: Panel, whole: bool) -> str:
    """YAML that `mark1 run` takes to the same weights, and that the console opens where it was."""
    text = yaml_text(panel.scenario(whole))
    return f"{text}{NOTE}{json.dumps(panel.note() | {'name': panel.name, 'whole': whole})}\n"


def note_of(text: str) -> Data:
    """The note in a saved scenario. One that is absent or damaged is empty."""
    with suppress(ValueError, RecursionError):
        if (line := re.search(f"^{NOTE}(.*)", text, re.MULTILINE)) and isinstance(note := json.loads(line[1]), dict):
            return note
    return {}


def name_in(note: Data) -> str:
    name = note.get("name")
    return name[:60] if isinstance(name, str) and name.isprintable() else ""


def stem(name: str) -> str:
    return name.removesuffix(SUFFIX) + SUFFIX


def _scenario_file(panel: Panel, whole: bool) -> bytes:
    return text_of(panel, whole).encode()


def _run_archive(panel: Panel, whole: bool) -> bytes:
    """The folder that `mark1 run` would write, zipped."""
    import zipfile

    ready, archive = panel.ready(whole), io.BytesIO()
    ready.name = stem(panel.name)
    with TemporaryDirectory() as scratch, zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as zipped:
        folder = ready.run().save(Path(scratch, file_name(ready.name)))
        for file in sorted(folder.rglob("*")):
            zipped.write(file, file.relative_to(scratch))
    return archive.getvalue()


def _replay_file(panel: Panel, whole: bool) -> bytes:
    from mark1.console.replay import replay_html

    return replay_html(panel.ready(whole)).encode()


def _weights_file(panel: Panel, whole: bool) -> bytes:
    with TemporaryDirectory() as scratch:
        return write_csv(Path(scratch, "weights.csv"), panel.weights()).read_bytes()


@dataclass(frozen=True)
class Handout:
    """A choice in the Save dialog."""

    label: str
    about: str
    suffix: str
    make: Callable[[Panel, bool], bytes]  # of the whole demonstration, or as far as the panel shows


HANDOUTS = {
    "scenario": Handout(
        "Scenario",
        "YAML with your hand actions. It reopens here, and mark1 run takes it to the same weights.",
        ".yaml",
        _scenario_file,
    ),
    "run": Handout("Run and figures", "A zip of the run's folder, with its report.", ".zip", _run_archive),
    "replay": Handout(
        "Replay", "One HTML file with this panel. It needs no Python and no network.", ".html", _replay_file
    ),
    "weights": Handout("Weights", "A CSV table of the weights at the moment shown.", ".csv", _weights_file),
}
