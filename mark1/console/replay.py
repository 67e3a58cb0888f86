"""The replay: the page and a film of frames in one HTML file, which needs no server and no network."""

import base64
import gzip
import json
import os
from pathlib import Path

from mark1.api.run import Ready, Request, Run
from mark1.console.html import page_html
from mark1.console.panel import panel_class
from mark1.reporter import silent
from mark1.results.folder import new_file
from mark1.scenario.document import Document


def write_replay(run: Run, path: str | os.PathLike[str]) -> Path:
    """Write a run's replay to a new file."""
    with new_file(Path(path)) as file:
        file.write(replay_html(run).encode())
    return Path(path)


def replay_html(source: Run | Ready) -> str:
    ready = _ready_again(source) if isinstance(source, Run) else source
    film = json.dumps(panel_class(ready.model).film(ready), separators=(",", ":"))
    packed = base64.b64encode(gzip.compress(film.encode(), 4, mtime=0)).decode()
    return page_html("web/film.js", {"film": packed})


def _ready_again(run: Run) -> Ready:
    document = Document.open(run.scenario)
    document.name = run.record.name
    own_parts = getattr(run, "rule", None), getattr(run, "law", None)
    return type(run).prepare(Request(document, run.record, False, silent, *own_parts))
