"""Outlines as people type them, and their mistakes."""

import re

import pytest

from mark1.errors import InputError
from mark1.lecture.folder import build
from mark1.lecture.outline import OUTLINES, read_outline
from mark1.lecture.slides import unstyled
from tests.lecture.conftest import TALK, write_talk


def block(*lines, kind="figure"):
    return "\n".join([f"```{kind}", *lines, "```"])


# Each follows two lines of heading, so its first line is the third.
MISTAKES = [
    ("### Ntoes", 3, "are these the speaker's notes"),
    ('Text <aside class="notes">Hush</aside>', 3, "would be shown to the hall"),
    ('<aside class="notes">\nHush\n</aside>', 3, "would be shown to the hall"),
    ("::: notes\nHush\n\n## Next", 3, "never closed"),
    ("One\n$\\lamda$", 4, '"\\lamda"'),
    ("$$\n\\frac{1}{2\n$$", 3, "cannot be typeset"),
    ("$x^$", 3, "cannot be typeset"),
    ("$a = {{tiny: accuracy}}$", 3, "outside any formula"),
    (":: notes\nHush\n:::", 3, "would be shown to the hall"),
    ("$ \\alpha $", 3, "not inside a formula"),
    ("$$\nx = 1", 3, "not inside a formula"),
    ("## Notes (2 min)\nDo not show this", 3, "Speaker's notes go under"),
    ("He said so.[^1]", 3, "footnote has no text"),
    ("### Notes\nOne\n\n---\nTwo", 6, "a slide, or more notes"),
    ("<!-- a remark\n\n## Next", 3, "comment is never closed"),
    ("{{" + "long" * 100 + ": accuracy}}", 3, '"longlong'),
    ("##Next", 3, "space after the #"),
    ("+---+---+\n| a | b |\n+===+===+", 3, "grid table"),
    ("![" + "Long " * 900 + "](mark1:lamps){#fig-lamps}", 3, "no room for its picture"),
    ("![A cat](my cat.jpg)", 3, "angle brackets"),
    ("One\n![A cat](cat.jpg)", 4, 'no picture "cat.jpg"'),
    ("![A cat](https://example.org/cat.jpg)", 3, "no network"),
    ("![Not one](talk.md)", 3, "not a picture"),
    ("![Ours](mark1:cabinet)", 3, 'Did you mean "cabinets"'),
    ("![](mark1:lamps) " * 5, 3, "room for 4"),
    ("### Notes\n![Ours](mark1:lamps)", 4, "above its"),
    (block("scenario: tiny", kind="figur"), 3, "did you mean ```figure"),
    ("```figure\nscenario: tiny\n\n## Next", 3, "never closed"),
    (block("tiny"), 3, "holds settings"),
    (block("figure: drift"), 3, "needs a line such as"),
    (block("scenario: tiny", "figur: drift"), 5, 'Did you mean "figure"'),
    (block("scenario: tiny", "seed: [1]"), 5, "seed"),
    (block("scenario: tiny", "set: [a"), 5, "not valid YAML"),
    (block("scenario: e-vs-y"), 3, 'Did you mean "e-vs-x"'),
    (block("scenario: tiny", "figure: drfit"), 3, 'Did you mean "drift"'),
    (block("scenario: tiny", "figure: cards", "trial: 2"), 3, 'no option "trial"'),
    (block("scenario: tiny", "set: {machine.asociation.units: 3}"), 3, 'Did you mean "association"'),
    ("Text\n" + block("scenario: tiny", kind="panel"), 4, "fills its slide"),
    (block("scenario: tiny", kind="panel") + "\n### Notes\n| Press |\n|-|\n| E |\n| Spcae |", 10, "not a key"),
    ("| A |\n|-|\n| 1 |\n| {{tiny: acuracy}} |", 6, 'Did you mean "accuracy"'),
    ("{{accuracy}}", 3, "{{e-vs-x: accuracy}}"),
    ("- A point\n" * 40, 2, "more text than fits"),
]


@pytest.mark.parametrize(("typed", "line", "advice"), MISTAKES, ids=[advice for *_, advice in MISTAKES])
def test_a_mistake_is_refused_with_its_line_and_nothing_is_written(tmp_path, typed, line, advice):
    (outline := tmp_path / "talk.md").write_text(f"# Talk\n## Slide\n{typed}\n", "utf-8")
    with pytest.raises(InputError, match=f"talk.md:{line}: .*{re.escape(advice)}"):
        build(outline, tmp_path / "out")
    assert list(tmp_path.iterdir()) == [outline]


def test_one_run_names_every_mistake_in_order(tmp_path):
    lines = ["## One", "![](lost.png)", "$\\lamda$ {{tiny: nothing}}", "## Two", *["- A point"] * 40, "##Three"]
    (outline := tmp_path / "talk.md").write_text("\n".join(lines), "utf-8")
    with pytest.raises(InputError) as refusal:
        build(outline, tmp_path / "out")
    assert re.findall(r"talk.md:(\d+): ", str(refusal.value)) == ["2", "3", "3", "4", "45"]


@pytest.mark.parametrize(
    ("contents", "advice"),
    [(b"", "no slides"), (b"#Talk", ":1: put a space"), ("# é".encode("utf-16"), "UTF-8")],
)
def test_what_is_no_outline_is_refused(tmp_path, contents, advice):
    (outline := tmp_path / "talk.md").write_bytes(contents)
    with pytest.raises(InputError, match=advice):
        read_outline(outline)


def test_an_outline_reads_the_same_from_windows_and_with_rules_between_slides(tmp_path):
    def contents():
        slides = read_outline(outline).slides
        return [([span.text for span in slide.spans()], slide.cues, slide.minutes) for slide in slides]

    outline = write_talk(tmp_path)
    clean = contents()
    assert len(clean) == 6
    assert clean[3][1] == [["E", "E"], ["E", "E"]]
    typed = "<!-- private -->\n" + TALK.replace("\n\n## ", "\n---\n## ").replace("### Notes", "### NOTES:")
    typed = typed.replace("Welcome them", "Welcome\vthem").replace("  1. ", "\xa0\xa01.\xa0")
    typed = typed.replace("## A ", "##\xa0A ")
    outline.write_bytes(typed.replace("\n", " \r\n").encode("utf-8-sig"))
    assert contents() == clean


@pytest.mark.parametrize("name", OUTLINES)
def test_our_lectures_take_fifty_minutes_and_give_each_slide_its_source(name):
    slides = (talk := read_outline(OUTLINES[name])).slides
    assert (talk.findings.mistakes, talk.findings.remarks) == ([], {})
    assert sum(slide.minutes for slide in slides) == 50
    stating = [slide for slide in slides if (slide.body or slide.pictures) and not slide.opens_part]
    assert [unstyled(slide.title) for slide in stating if not (slide.footer and slide.notes)] == []


def test_new_copies_an_outline_to_edit(command, tmp_path):
    command("new", "mine.md", "--from", "history")
    assert (tmp_path / "mine.md").read_bytes() == OUTLINES["history"].read_bytes()
