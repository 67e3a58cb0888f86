"""The page as one HTML text that needs no other file: for the server, for a replay and for the one-file page."""

import json
import posixpath
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from urllib.parse import quote

from mark1.console import constants
from mark1.console.guide.data import Guide, as_data

CONSOLE = Path(__file__).parent
RELATIVE_IMPORT = re.compile(r"""\b(from |import\(?\s*)"(\.\.?/[^"]+)\"""")


def page_html(
    link: str = "web/socket.js",
    data: Mapping[str, object] | None = None,
    modules: Mapping[str, Path] | None = None,
    head: str = "",
    guides: Sequence[Guide] = (),
) -> str:
    """The page, with every script, style sheet and template under this folder, and any more `modules`.

    `link` names the module that connects it to a session or a film. Each value in `data` becomes an element
    with that id, which holds it as JSON.
    """
    styles = sorted(_files("css").items(), key=lambda item: not item[0].startswith("web/"))  # the shell's come first
    templates = _files("html")
    index = _read(templates.pop("web/index.html"))
    start = f'import {{ start }} from "mark1/web/main.js"; import * as link from "mark1/{link}"; start(link);'
    in_head = ["<style>", *(_read(file) for _, file in styles), "</style>", head]
    shared = {name: value for name, value in vars(constants).items() if name.isupper()}
    texts = {key: json.dumps(value) for key, value in {"guides": as_data(guides), **(data or {})}.items()}
    texts["constants"] = json.dumps(shared).replace("Infinity", "1e999")  # JSON has no infinity
    texts = {key: text.replace("<", "\\u003c") for key, text in texts.items()}
    in_body = [
        *(f'<template id="{name.removesuffix(".html")}">{_read(file)}</template>' for name, file in templates.items()),
        import_map(_files("js") | dict(modules or {})),
        *(f'<script type="text/plain" id="{key}">{text}</script>' for key, text in texts.items()),
        f'<script type="module" async>{start}</script>',
    ]
    index = index.replace("</body>", "\n".join([*in_body, "</body>"]))
    return index.replace("</head>", "\n".join([*in_head, "</head>"]), 1)


def as_bare(page: str) -> str:
    """A page or a replay for a frame on a slide: only the cabinets, the sentence and the transport."""
    return page.replace('<html lang="en">', '<html lang="en" class="bare framed">', 1)


def import_map(modules: Mapping[str, Path]) -> str:
    """An element that holds JavaScript modules, each of which can then be imported as `mark1/NAME`."""
    imports = {f"mark1/{name}": _address(name, _read(file)) for name, file in modules.items()}
    return f'<script type="importmap">{json.dumps({"imports": imports})}</script>'


def _address(name: str, source: str) -> str:
    def absolute(match: re.Match[str]) -> str:
        path = posixpath.normpath(posixpath.join(posixpath.dirname(name), match[2]))
        return f'{match[1]}"mark1/{re.sub(r"^(../)*console/", "", path)}"'

    source = f"{RELATIVE_IMPORT.sub(absolute, source)}\n//# sourceURL=mark1/{name}"
    return f"data:text/javascript;charset=utf-8,{quote(source, safe=' !$&()*+,/:;=>@[]{|}')}"


def _files(suffix: str) -> dict[str, Path]:
    return {file.relative_to(CONSOLE).as_posix(): file for file in sorted(CONSOLE.rglob(f"*.{suffix}"))}


def _read(file: Path) -> str:
    return file.read_text(encoding="utf-8")
