"""The docs are run: each page's blocks in order, in one empty folder.

An `sh` block is a list of commands, and a `python` block continues the page's earlier ones. A `yaml` block whose
first line is `# NAME.yaml` is saved under that name. Each line of an `output` block must be in what the block before
it printed, with `...` standing for anything.
"""

import contextlib
import io
import re
import shlex
import subprocess
import sys
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import nbformat
import pytest
from nbclient import NotebookClient

from mark1.scenario import builtin
from tests.docs import gallery, works
from tests.page.conftest import fetched  # noqa: F401

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
RUNNABLE = [page for page in PAGES if re.search(r"^```(sh|python)$", page.read_text("utf-8"), re.MULTILINE)]
CODE = re.compile(r"^(```|~~~).*?^\1$|`[^`\n]*`", re.MULTILINE | re.DOTALL)


def serve(arguments):
    """Start the console, fetch its page, and stop it."""
    with subprocess.Popen([sys.executable, "-m", *arguments, "--no-browser", "--port=0"], stdout=subprocess.PIPE) as up:
        try:
            said = up.stdout.readline().decode()
            address = re.search(r"http://127\.0\.0\.1:\d+", said)[0]
            assert b"<canvas" in build_opener(ProxyHandler({})).open(address, timeout=60).read()
        finally:
            up.kill()
    return said


def shell(block, command):
    printed = ""
    for line in block.replace("\\\n", " ").splitlines():
        if not (arguments := shlex.split(line, comments=True)):
            continue
        assert arguments[0] == "mark1", f"only mark1's commands work alike on every system: {line}"
        if arguments[1] == "console":
            printed += serve(arguments)
            continue
        words = [sorted(map(str, Path().glob(word))) if "*" in word else [word] for word in arguments[1:]]
        done = command(*(word for matches in words for word in matches), status=2 if "# refused" in line else 0)
        printed += done.stdout + done.stderr
    return printed


def python(block, names):
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(block, names)
    return printed.getvalue()


def check_quoted(block, printed):
    for line in filter(str.strip, block.splitlines()):
        pattern = ".*?".join(re.escape(" ".join(part.split())) for part in line.split("..."))
        assert re.search(pattern, " ".join(printed.split())), f"{line!r} is not in:\n{printed}"


def follow(page, command):
    """Do what a page says, and give all that was printed."""
    names, printed = {}, [""]
    for language, block in BLOCK.findall(page.read_text("utf-8")):
        if language in ("sh", "python"):
            printed.append(shell(block, command) if language == "sh" else python(block, names))
        elif language == "output":
            check_quoted(block, printed[-1])
        elif language == "yaml" and (named := re.match(r"# (\S+\.yaml)\n", block)):
            Path(named[1]).write_text(block, "utf-8")
    return "".join(printed)


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", RUNNABLE, ids=lambda page: page.name)
def test_a_page_runs_and_prints_what_it_quotes(page, command, request):
    if re.search(r"^mark1 page", page.read_text("utf-8"), re.MULTILINE):
        request.getfixturevalue("fetched")
    assert follow(page, command) or "assert " in page.read_text("utf-8")


def test_the_notebook_runs_and_prints_what_it_shows():
    notebook = nbformat.read(ROOT / "docs/drift-study.ipynb", 4)

    def printed():
        return "".join(output.get("text", "") for cell in notebook.cells for output in cell.get("outputs", ()))

    shown = printed()
    NotebookClient(notebook, timeout=300).execute()
    assert printed() == shown != ""


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    def anchors(text):
        headings = re.findall(r"^#+ (.*)", BLOCK.sub("", text), re.MULTILINE)
        return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}

    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", CODE.sub("", page.read_text("utf-8"))):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target.read_text("utf-8")), anchor


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_the_gallery_shows_every_built_in_scenario():
    assert (ROOT / "docs/gallery.md").read_text("utf-8") == gallery.page(), "run: python -m tests.docs.gallery"
    assert {path.stem for path in ROOT.glob("docs/images/gallery/*.png")} == builtin.paths().keys()


@pytest.mark.parametrize("outline", works.OUTLINES.values(), ids=list(works.OUTLINES))
def test_a_lecture_lists_the_history_pages_works_and_cites_no_other(outline):
    text = outline.read_text("utf-8")
    assert text == works.updated(text), "run: python -m tests.docs.works"
    footers = " ".join(re.findall(r"### Source\n\n(.*?)\n\n", text, re.DOTALL))
    cited = re.findall(r"([A-Z][a-z]+)\*?, ((?:19|20)\d\d)", footers)
    listed = "".join(works.slides())
    assert cited and [(name, year) for name, year in cited if not re.search(f"{name}.*{year}", listed)] == []
