"""What a build writes, and what building again keeps."""

import re
import shutil
from pathlib import Path

import pptx
import pytest
from PIL import Image

import mark1
from mark1.errors import InputError
from mark1.lecture.folder import build
from mark1.lecture.layout import lay_out
from mark1.lecture.outline import OUTLINES, read_outline
from mark1.lecture.slides import unstyled
from mark1.results.folder import WRITTEN, contents
from mark1.wording import percent
from tests.lecture.conftest import SCENARIO, TALK


@pytest.fixture
def home(built_talk, tmp_path):
    """A copy of the talk and its slides, to change."""
    return shutil.copytree(built_talk.parent, tmp_path / "home")


def written(folder):
    return {file.name: file.stat().st_mtime_ns for file in contents(folder)}


def test_a_photograph_is_upright_and_tells_nothing_of_its_camera(built_talk):
    (photo,) = built_talk.glob("media/my-photo-*.jpg")
    with Image.open(photo) as image:
        assert image.size == (40, 80)
    assert b"Secret Camera" not in photo.read_bytes()
    assert str(built_talk.parent) not in (built_talk / "index.html").read_text("utf-8")


def test_the_powerpoint_file_has_text_to_edit_and_the_notes(built_talk):
    cover, points, results, panel, *_ = slides = list(pptx.Presentation(built_talk / "slides.pptx").slides)
    assert len(slides) == 6
    assert cover.shapes.title.text == "My <script>talk</script>"
    assert cover.notes_slide.notes_text_frame.text == "Welcome them."
    lines = points.placeholders[1].text_frame.paragraphs
    assert [(line.text, line.level) for line in lines] == [("One bold point", 0), ("and one inside it", 1)]
    assert [run.text for run in lines[0].runs if run.font.bold] == ["bold"]
    (table,) = (shape.table for shape in results.shapes if shape.has_table)
    assert table.cell(1, 1).text == "12"
    (link,) = (part.target_ref for part in panel.part.rels.values() if part.is_external)
    assert (built_talk / link).is_file()


def test_powerpoint_has_formulas_numbers_that_go_on_and_what_keynote_needs(tmp_path):
    (tmp_path / "talk.md").write_text(
        "## Rule\n3. Add $x_i$\n4. Stop\n\n$$\\frac{1}{n+1}$$\n\n| حرف | عدد |\n|-|-|", "utf-8"
    )
    _, path = build(tmp_path / "talk.md", tmp_path / "out", powerpoint=True)
    deck = pptx.Presentation(path)
    slide = deck.slides[0].element
    assert slide.xpath(".//a:buAutoNum/@startAt") == ["3", "3"]
    assert slide.xpath(".//a:r[a:rPr/@baseline < 0]/a:t/text()") == ["i"]
    assert slide.xpath(".//p:pic//@descr") == ["1/(n + 1)"]
    assert slide.xpath(".//a:tblPr/@rtl") == ["1"]
    (master,) = deck.element.xpath("p:sldMasterIdLst/following-sibling::*[1]/p:notesMasterId/@r:id")
    assert deck.part.related_part(master) is deck.notes_master.part
    assert deck.element.xpath("p:sldSz/@type") == []


@pytest.mark.parametrize(
    ("typed", "width"),
    [
        ("![](a.png){width=25%}", 288),
        ("![](a.png){height=1in}", 192),
        ('<img src="a.png" width="300">', 300),
        ('::: columns\n::: {.column width="25%"}\n![](a.png)\n:::\n::: column\nText\n:::\n:::', 279),
    ],
)
def test_a_picture_takes_the_size_that_it_is_given(tmp_path, typed, width):
    Image.new("RGB", (20, 10)).save(tmp_path / "a.png")
    (tmp_path / "talk.md").write_text(f"## A picture\n{typed}")
    talk, _ = build(tmp_path / "talk.md", tmp_path / "out")
    ((_, box),) = lay_out(talk.slides[0]).pictures
    assert (box.width, box.height) == pytest.approx((width, width / 2))


def test_a_figure_has_the_authors_description_or_else_its_own(tmp_path):
    block = "```figure\nscenario: tiny\nfigure: cards\n{}```\n"
    (tmp_path / "talk.md").write_text("## Cards\n" + block.format("description: A T and an L\n") + block.format(""))
    build(tmp_path / "talk.md", tmp_path / "out")
    given, own = re.findall(r'<img [^>]*alt="(.*?)"', (tmp_path / "out/index.html").read_text("utf-8"))
    assert given == "A T and an L"
    assert own.startswith(mark1.run("tiny").summary["title"]) and "card" in own


@pytest.mark.parametrize(("size", "rows"), [((160, 90), 2), ((90, 160), 1)])
def test_four_pictures_take_two_rows_if_that_makes_them_larger(tmp_path, size, rows):
    Image.new("RGB", size).save(tmp_path / "a.png")
    (tmp_path / "talk.md").write_text("## Four\n" + "![](a.png) " * 4)
    talk, _ = build(tmp_path / "talk.md", tmp_path / "out")
    boxes = [box for _, box in lay_out(talk.slides[0]).pictures]
    assert len({box.top for box in boxes}) == rows
    assert len({box.left for box in boxes}) == 4 / rows


def test_a_table_is_set_smaller_rather_than_break_a_word(tmp_path):
    def size(word):
        (tmp_path / "talk.md").write_text(f"## Table\n| {'a b ' * 20} | {'c d ' * 20} | {word} |\n|-|-|-|")
        (slide,) = read_outline(tmp_path / "talk.md").slides
        (((_, box),),) = lay_out(slide).stacks
        return box.size

    assert size("documented") < size("do cu ment")


def test_an_update_draws_only_what_changed_and_keeps_the_lecturers_files(home):
    out, outline = home / "out", home / "talk.md"
    with pytest.raises(InputError, match="--update"):
        build(outline, out)
    (out / "media/mine.txt").write_text("kept")
    (out / "slides.pptx").write_text("edited by hand")
    before = written(out / "media")
    outline.write_text(TALK.replace("![Three colours](film.gif)", "No film today"))
    (home / "mine.yaml").write_text(SCENARIO + "seed: 5\n")
    build(outline, out, update=True, powerpoint=True)
    after = written(out / "media")
    assert {name.split("-")[0] for name in before.keys() - after.keys()} == {"film", "mine"}
    assert [name[:10] for name, _ in after.items() - before.items()] == ["mine-drift"]
    assert "mine.txt" in after
    assert "No film today" in (out / "index.html").read_text("utf-8")
    assert (out / "slides.pptx").read_text() == "edited by hand"
    assert (out / "slides-2.pptx").is_file()


def test_an_update_removes_only_what_it_wrote_and_nobody_has_changed_or_used(home):
    media = home / "out/media"
    (scan := media / "scan-202701021530.jpg").write_text("the only copy")
    (retouched,), (reused,) = media.glob("my-photo-*"), media.glob("mine-drift-*")
    retouched.write_text("retouched")
    (home / "talk.md").write_text(f"## One picture\n![](out/media/{reused.name})")
    (slide,) = build(home / "talk.md", home / "out", update=True)[0].slides
    assert set(contents(media)) == {scan, retouched, reused, media / slide.pictures[0].media.file}


def test_a_folder_with_no_list_of_our_files_is_updated_and_loses_none(home):
    (home / "out/media" / WRITTEN).unlink()  # as 0.2.0 left it
    before = written(home / "out/media")
    (home / "talk.md").write_text("# No pictures")
    build(home / "talk.md", home / "out", update=True)
    assert "No pictures" in (home / "out/index.html").read_text("utf-8")
    assert written(home / "out/media") == before


def test_an_update_leaves_a_drawing_that_was_changed_in_place(tmp_path):
    (tmp_path / "a.svg").write_text('<svg viewBox="0 0 4 3"/>')
    (tmp_path / "talk.md").write_text("## A drawing\n![](a.svg)")
    build(tmp_path / "talk.md", tmp_path / "out")
    (copy,) = contents(tmp_path / "out/media")
    copy.write_text("changed")
    build(tmp_path / "talk.md", tmp_path / "out", update=True)
    assert copy.read_text() == "changed"


def test_a_failed_update_leaves_the_slides_as_they_were(home):
    page, before = (home / "out/index.html").read_bytes(), written(home / "out/media")
    (home / "talk.md").write_text("# Talk\n{{tiny: nothing}}")
    with pytest.raises(InputError, match="no result"):
        build(home / "talk.md", home / "out", update=True)
    assert (home / "out/index.html").read_bytes() == page
    assert written(home / "out/media") == before


def test_an_update_never_touches_a_folder_that_is_not_a_lectures(home):
    (home / "index.html").write_text("my home page")
    with pytest.raises(InputError, match="already exists"):
        build(home / "talk.md", home, update=True)
    assert (home / "index.html").read_text() == "my home page"


def test_the_outline_in_the_docs_builds(tmp_path):
    manual = (Path(__file__).parents[2] / "docs/lecture.md").read_text("utf-8")
    (outline := tmp_path / "mine.md").write_text(manual.split("~~~")[3].removeprefix("markdown"), "utf-8")
    slides = build(outline, tmp_path / "mine", update=True)[0].slides
    assert unstyled(slides[2].title) == f"It got {percent(mark1.run('e-vs-x').summary_row()['accuracy'])} right"
    assert slides[3].cues == [["E", "E"], ["E", "E"]]


def test_a_folder_is_updated_only_from_its_own_outline(home):
    page, copy = home / "out/index.html", shutil.copy(home / "talk.md", home / "other.md")
    before = page.read_bytes()
    for outline in (OUTLINES["technical"], copy):
        with pytest.raises(InputError, match="another outline"):
            build(outline, home / "out", update=True)
    assert page.read_bytes() == before
    page.write_bytes(re.sub(rb'<meta name="mark1-outline".*', b"", before))  # as 0.3.0 wrote it
    with pytest.raises(InputError, match="another outline"):
        build(OUTLINES["technical"], home / "out", update=True)
    build(home / "talk.md", home / "out", update=True)
    assert page.read_bytes() == before
