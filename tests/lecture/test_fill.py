"""`mark1 fill` replaces our marks and nothing else, and pandoc takes what it writes."""

import re
import shutil
import subprocess
from urllib.parse import unquote

import pptx
import pytest
from playwright.sync_api import expect

import mark1
from mark1.errors import InputError
from mark1.lecture.fill import fill
from mark1.wording import percent
from tests.console.conftest import open_panel  # noqa: F401 (a fixture)

KEPT = """\
---
marp: true
---
class: center

.red[{{< meta x >}}] {{ a ? b : c }} [@minsky] $\\frac{{1}}{2}$ `{{tiny: trials}}` ``a ` mark1:lamps``

````markdown
```figure
scenario: nothing
```
![](mark1:nothing) {{nothing: trials}}
````
"""
TALK = """\
## It got {{e-vs-x: accuracy}} right

The rule of @rosenblatt1958 is $w + x$.

## A figure

- A point

  ```figure
  scenario: tiny
  description: Four [dials]
  ```

## The panel

```panel
scenario: parity
```

## The machine

![](mark1:cabinets)
"""


def filled(folder, text, name="out.md", **options):
    (folder / "talk.md").write_bytes(text.encode())
    fill(folder / "talk.md", folder / name, **options)
    return (folder / name).read_bytes().decode()


def files_named(text, folder):
    return [folder / unquote(name) for name in re.findall(r'[("]([\w%-]+-media/[^)"]+)', text)]


@pytest.mark.parametrize(("start", "end"), [("", "\n"), ("\ufeff", "\r\n")], ids=["plain", "windows"])
def test_every_other_byte_stays(tmp_path, start, end):
    text = filled(tmp_path, start + (KEPT + TALK + KEPT).replace("\n", end), "my talk.md")
    before, after = start + KEPT.replace("\n", end), KEPT.replace("\n", end)
    assert text.startswith(f"{before}## It got {percent(mark1.run('e-vs-x').steps[-1].accuracy)} right{end}")
    assert text.endswith(after) and f"{end}  ![Four \\[dials\\]](" in text and text.count("\n") == text.count(end)
    files = files_named(text, tmp_path)
    assert [file.suffix for file in files] == [".png", ".html", ".svg"] and all(file.is_file() for file in files)


def test_every_mistake_is_named_by_its_line_and_no_copy_is_written(tmp_path):
    with pytest.raises(InputError) as refusal:
        filled(tmp_path, "{{tiny: acuracy}}\n![](mark1:lamp)\n```figure\nscenario: tiny\nfigur: a\n```\n```panel\n")
    assert re.findall(r"talk.md:(\d+): ", str(refusal.value)) == ["1", "2", "5", "7"]
    assert not (tmp_path / "out.md").exists()


@pytest.mark.parametrize(
    "slip", ["{{tiny:accuracy}}", "{{tiny accuracy}}", "{{tiny: accuracy}", "$a={{tiny: trials}}$"]
)
def test_a_result_that_would_reach_the_slides_unfilled_is_refused(tmp_path, slip):
    with pytest.raises(InputError, match=r"talk.md:2: "):
        filled(tmp_path, f"Text\n{slip}")


def test_a_block_stays_apart_from_the_heading_and_the_notes_that_touch_it(tmp_path):
    lines = filled(tmp_path, "## One\n```figure\nscenario: tiny\n```\n::: notes\nHush\n:::\n").splitlines()
    assert [line[:2] for line in lines] == ["##", "", "![", "", "::", "Hu", "::"]


def test_it_replaces_only_its_own_unedited_copy_and_leaves_another_copys_files(tmp_path):
    other = filled(tmp_path, TALK, "out.qmd")
    first = filled(tmp_path, TALK)
    assert "lamps" in filled(tmp_path, "![](mark1:lamps)")
    assert all(file.exists() for file in files_named(other, tmp_path))
    assert not any(file.exists() for file in files_named(first, tmp_path))
    (tmp_path / "out.md").write_text("Mine")
    for name, force in (("out.md", False), ("talk.md", True), ("slides.pptx", True)):
        with pytest.raises(InputError):
            filled(tmp_path, TALK, name, force=force)
    assert ((tmp_path / "out.md").read_text(), (tmp_path / "talk.md").read_text()) == ("Mine", TALK)


@pytest.mark.skipif(not shutil.which("pandoc"), reason="needs pandoc")
def test_pandoc_makes_powerpoint_and_beamer_of_a_still_copy(tmp_path, command):
    (tmp_path / "works.bib").write_text("@article{rosenblatt1958, author={Rosenblatt, Frank}, year={1958}}")
    (tmp_path / "talk.md").write_text("---\nbibliography: works.bib\n---\n" + TALK)
    command("fill", "talk.md", "-o", "slides.md", "--still")
    assert not list(tmp_path.glob("slides-md-media/*.html"))
    for options in (["-o", "slides.pptx"], ["-t", "beamer", "-o", "slides.tex"]):
        subprocess.run(["pandoc", "slides.md", "--citeproc", *options], cwd=tmp_path, check=True)
    slides = [slide.element for slide in pptx.Presentation(tmp_path / "slides.pptx").slides]
    assert "Rosenblatt (1958)" in "".join(slides[0].xpath(".//a:t/text()"))
    assert sum(len(slide.xpath(".//p:pic")) for slide in slides) >= 2
    assert len(re.findall(r"includegraphics.*\.png", (tmp_path / "slides.tex").read_text("utf-8"))) == 3


def test_a_bare_panel_keeps_its_layout_in_a_small_frame_and_plays(tmp_path, open_panel):  # noqa: F811
    (file,) = files_named(filled(tmp_path, "```panel\nscenario: parity\n```"), tmp_path)
    panel = open_panel(file.as_uri(), viewport={"width": 900, "height": 400})
    expect(panel.page.get_by_role("button", name="Help")).to_be_hidden()
    for part in ("rack", "sentence", "play"):
        expect(panel.text(part)).to_be_in_viewport(ratio=1)
    panel.press("End")
    expect(panel.text("score")).to_be_in_viewport()
