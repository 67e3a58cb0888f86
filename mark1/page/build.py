"""Putting the page together: the console, the scenarios, and the runtime as text."""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from mark1.arrays import Array
from mark1.console.guide.data import Guide
from mark1.console.html import page_html
from mark1.console.source import NO_SOURCE, Source
from mark1.console.untrusted import files_named, untrusted
from mark1.errors import InputError, quoted
from mark1.page import bundle
from mark1.page.portable import portable_text
from mark1.page.tab import Tab, admit, tab_limits
from mark1.reporter import Reporter, silent
from mark1.results.setup import Setup
from mark1.scenario import builtin
from mark1.scenario.document import Document
from mark1.scenario.reader import read

Entry = tuple[str, str]  # a scenario's title and text

PIECE_BYTES = 400_000  # of an archive, in one element. The page shows its progress by them


def live_page(
    own: Mapping[str, Setup],
    progress: Reporter = silent,
    *,
    sources: Mapping[str, Source] = {},
    guides: Sequence[Guide] = (),
    offer_tour: bool = False,
    in_slides: bool = False,
    exhibit: bool = False,
) -> str:
    """The HTML of a page with these scenarios, the first of which opens, and the built-in ones.

    `sources` are the files that the scenarios came from, whose comments go in too.
    With `offer_tour`, the tour opens at a first visit.
    In a lecture's slides, and as an exhibit, it keeps no work, and has no links or homework.
    """
    assignment = _assignment(own, guides)
    own, chosen = dict(own), list(own) if len(own) > 1 else []
    for name, setup in (item for guide in guides for item in guide.scenarios.items()):
        if own.setdefault(name, setup).scenario != setup.scenario:
            raise InputError(f"the guide opens another scenario called {quoted(name)}. Rename one of their files.")
    entries = {name: _entry(name, setup, sources.get(name, NO_SOURCE)) for name, setup in own.items()}
    for name, (title, text) in _built_ins():
        if name not in own or Source(text).states(own[name].scenario.resolved()):  # its file has the comments
            entries[name] = title, text
    scenarios = json.dumps([[name, *entry, name in chosen] for name, entry in entries.items()])
    archives = bundle.archives(progress)
    pieces = [
        f'<script type="text/plain" data-archive="{name}">{base85(archive[start : start + PIECE_BYTES])}!</script>\n'
        for name, archive in archives.items()
        for start in range(0, len(archive), PIECE_BYTES)
    ]
    contents = {
        "scenarios": scenarios,
        "edition": hashlib.sha256(scenarios.encode()).hexdigest()[:12],
        "offersTour": offer_tour,
        "inSlides": in_slides,
        "exhibit": exhibit,
        "keepsWork": not (in_slides or exhibit),
        "firstView": Tab(scenarios).update(),
        "sizes": {name: len(archive) for name, archive in archives.items()},
        "pieces": len(pieces),
        "licences": bundle.licences(),
    }
    here = Path(__file__).parent
    modules = {f"page/{file.name}": file for file in sorted(here.glob("*.js"))}
    data = {"contents": contents, "assignment": assignment}
    html = page_html("page/link.js", data, modules, (here / "page.html").read_text(encoding="utf-8"), guides)
    body, end, rest = html.rpartition("</body>")
    return "".join([body, *pieces, end, rest])


def _assignment(own: Mapping[str, Setup], guides: Sequence[Guide]) -> dict[str, object]:
    """What the page's homework is, unless a guide asks questions. A corrected page keeps the id, and so the answers."""
    titles = {name: setup.scenario.title or name for name, setup in own.items()}
    identity = json.dumps([titles, [guide.id for guide in guides[:-1]]])  # the last guide is the tour
    digest = hashlib.sha256(identity.encode()).hexdigest()[:12]
    return {"id": digest, "title": next(iter(titles.values())), "questions": [], "tasks": list(own)}


def _entry(name: str, setup: Setup, source: Source) -> Entry:
    """A scenario's title and text. One that the page could not open is refused now, while it can be mended."""
    text = portable_text(setup, source)
    with tab_limits():
        admit(untrusted(text, name))
    return setup.scenario.title, text


def _built_ins() -> Iterator[tuple[str, Entry]]:
    """The built-in scenarios that need no file, by name."""
    for name, path in builtin.paths().items():
        scenario = read(Document.open(path))
        if not files_named(scenario):
            yield name, (scenario.title, path.read_text(encoding="utf-8"))


def base85(data: bytes) -> str:
    """Five characters for four bytes, which makes the page 1 MB smaller than base64 would. None of them is a `<`."""
    words = np.frombuffer(data + bytes(-len(data) % 4), ">u4")
    characters: Array = (words[:, None] // 85 ** np.arange(4, -1, -1) % 85 + 40).astype(np.uint8)
    return characters.tobytes().replace(b"<", b"}").decode()
