"""pandoc's conventions are obeyed, and an outline for another tool is refused."""

import pytest

from mark1.errors import InputError
from mark1.lecture.formulas import typeset
from mark1.lecture.layout import lay_out
from mark1.lecture.outline import read_outline
from mark1.lecture.slides import unstyled


@pytest.fixture
def read(tmp_path):
    def talk(text, name="talk.md"):
        (tmp_path / name).write_text(text, "utf-8")
        talk = read_outline(tmp_path / name)
        talk.findings.check()
        return talk

    return talk


def words(blocks):
    return [unstyled(text).strip() for block in blocks for text in block.texts]


def shown(slide):
    """All that the hall sees, in the order of the page."""
    blocks = [block for stack in lay_out(slide).stacks for block, _ in stack]
    return [text for text in (unstyled(slide.title), *words(blocks), unstyled(slide.footer)) if text]


@pytest.mark.parametrize(
    "marked",
    [
        "::: notes\nHush\n:::",
        "::: {.notes}\n## Hush\n:::",
        "::: ntoes\nHush\n:::",
        "::: columns\n::: column\n::: notes\nHush\n:::\n:::\n:::",
        "  ::: notes\n  Hush\n  :::",
        "### Speaker notes\nHush",
    ],
)
def test_what_is_marked_as_a_note_never_reaches_the_hall(read, marked):
    first, second = read(f"## Quiz\n- Vote\n{marked}\n\n## Next\nMore").slides
    assert (shown(first), words(first.notes), shown(second)) == (["Quiz", "Vote"], ["Hush"], ["Next", "More"])


@pytest.mark.parametrize(
    "typed",
    ["$5 to $6", "5$ or 6$", "2*3 + 4*5 = 26", "w*x + b*y", "List<int>", "a<b and c>d", "the set {x=1}", "x^2+y^2"],
)
def test_text_that_only_looks_like_markup_stays_as_typed(read, typed):
    talk = read(f"## Text\n{typed}")
    assert (shown(talk.slides[0]), talk.findings.remarks) == (["Text", typed], {})


@pytest.mark.parametrize(
    "marked",
    [
        ". . .\n\nText",
        "\\pause\nText",
        "::: {.incremental}\nText\n:::",
        "[Text]{.fragment}",
        '<div class="small">\n    Text\n</div>',
        "<style>\np { color: red }\n\n</style>\nText",
    ],
)
def test_a_mark_that_is_not_obeyed_is_left_out_and_listed_by_line(read, marked):
    talk = read(f"## Slide\n\n{marked}")
    assert shown(talk.slides[0]) == ["Slide", "Text"]
    assert "talk.md:3: left out " in next(talk.findings.notes())


@pytest.mark.parametrize(
    ("typed", "slides"),
    [
        ("---\ntitle: Week 2\nauthor: [{name: A}, B]\nformat: revealjs\n---\n## One", [["Week 2", "A, B"], ["One"]]),
        ("---\ntitle: Week 2\n---\n# Week 2\nText\n\n---\n# One", [["Week 2", "Text"], ["One"]]),
        ("% Week 2\n% A\n\n## One", [["Week 2", "A"], ["One"]]),
        ("---\n# One\n---\n# Two", [["One"], ["Two"]]),
        ("One\n===\n\nTwo\n----\nText\n---\nThree", [["One"], ["Two", "Text"], ["Three"]]),
        ("## One {#first}\n### Under\nText", [["One", "Under", "Text"]]),
        ("## One\nText[^a]\n\n[^a]: A book", [["One", "Text1", "1 A book"]]),
        ("## One\nA[^a]\n\n[^a]: B[^b]\n[^b]: C[^a]\n\n## Two", [["One", "A1", "1 B2 2 C1"], ["Two"]]),
        ("## One\n::: columns\n::: column\nLeft\n:::\n::: column\nRight\n:::\n:::", [["One", "Left", "Right"]]),
    ],
)
def test_an_outline_is_divided_as_its_own_tool_would_divide_it(read, typed, slides):
    assert [shown(slide) for slide in read(typed).slides] == slides


@pytest.mark.parametrize(
    "marked",
    [
        "???\n# Hush",
        "Note:\nHush",
        "Notes: Hush",
        "- Notes: Hush",
        ".pull-left[\nText\n]",
        "So .red[Text]",
        "--",
        "Text [see @rosenblatt, p. 3]",
        "Text {{< include a.md >}}",
        "```{python}\nplot()\n```",
        "<v-click>Text</v-click>",
        '<video src="a.mp4"></video>',
        "<div hidden>Secret</div>",
        "::: hidden\nSecret\n:::",
        '::: {.content-visible when-format="pdf"}\nSecret\n:::',
        '## Secret {visibility="hidden"}',
        "![bg left](a.png)",
    ],
)
def test_what_only_another_tool_can_show_is_refused_by_line_with_the_command_to_use(read, marked):
    with pytest.raises(InputError, match=r"talk.md:3: (?s:.*)mark1 fill"):
        read(f"## Slide\n\n{marked}")


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("---\nmarp: true\n---\n# One\n<!-- Hush -->", "a.md"),
        ("class: center\n\n# One", "a.md"),
        ("# One\n\n---\nhide: true\n---\n# Two", "a.md"),
        ("---\nbibliography: a.bib\n---\n## One\nAs @novikoff showed", "a.md"),
        ("## One", "a.qmd"),
    ],
)
def test_a_file_that_is_plainly_for_another_tool_is_refused(read, typed, name):
    with pytest.raises(InputError, match="mark1 fill"):
        read(typed, name)


@pytest.mark.parametrize(
    ("front", "leftward"),
    [("title: T", [False, True]), ("lang: he", [True, True]), ("lang: he\ndir: ltr", [False] * 2)],
)
def test_the_authors_direction_comes_before_a_guess(read, front, leftward):
    slide = read(f"---\n{front}\n---\n## One\nMultilayer Perceptron הוא\n\nמהו Multilayer Perceptron").slides[-1]
    assert [block.leftward for block in slide.body] == leftward


def test_a_paragraph_is_never_set_a_word_to_a_line(read):
    with pytest.raises(InputError):
        lay_out(
            read('## One\n::: columns\n::: {.column width="10%"}\n' + "A motor turns it. " * 3 + "\n:::\n:::").slides[0]
        )


def test_a_part_with_much_text_is_an_ordinary_slide(read):
    short, long = read("# Week 2\nA line\n# The rule\n" + "- A step\n" * 11).slides
    assert (lay_out(short).kind, lay_out(long).kind) == ("part", "plain")


def test_columns_and_a_tables_alignments_are_obeyed(read):
    text = '## One\n:::: columns\n::: {.column width="25%"}\nA\n:::\n::: column\n|a|b|c|\n|-|:-:|-:|\n:::\n::::'
    ((_, left),), ((table, right),) = lay_out(read(text).slides[0]).stacks
    assert right.left > left.left + left.width
    assert right.width == pytest.approx(3 * left.width)
    assert table.alignments == ["", "center", "right"]


@pytest.mark.parametrize(
    ("typed", "styles", "formula"),
    [
        (r"So $\mathbf{w}_{t+1} \in \{-1, 1\}$", ["plain"], "w_(t+1) ∈ {−1, 1}"),
        (r"So \(\frac{{1}}{1+e^{-s}}\)", ["plain"], "1/(1+e^(−s))"),
        ("So\n$$\ns = x_1\n- \\theta\n$$ {#eq-sum}\nThen", ["plain", "formula", "plain"], "s = x_1 − θ (1)"),
        ("So $$a \\label{one}$$ then", ["plain", "formula", "plain"], "a"),
        ("\\[\n\\frac{a}{b} c\n\\]", ["formula"], "(a/b)c"),
        (r"So $\begin{cases} 1 & z > 0 \\ 0 & z < 0 \end{cases}$", ["plain"], "{1, z > 0; 0, z < 0"),
        ("\\begin{align*}\na &= b\n\\end{align*}", ["formula"], "a = b"),
        ("\\newcommand{\\norm}[1]{\\|#1\\|}\n\nSo $\\norm{w}$", ["plain"], "‖w‖"),
        ("\\DeclareMathOperator*{\\argmax}{best}\n\nSo $x$", ["plain"], "x"),
        ("\\DeclareMathOperator{\\sgn}{sign}\n\\newcommand{\\R}{Q}\n\nSo $\\sgn \\R$", ["plain"], "sign Q"),
        (r"$$\begin{aligned} a &= b \\[1em] \\ c &\not= \textbf{d} \end{aligned}$$", ["formula"], "a = b; c ≠ d"),
    ],
)
def test_a_formula_is_typeset_whole(read, typed, styles, formula):
    (slide,) = read(f"## One\n{typed}").slides
    assert [block.style for block in slide.body] == styles
    assert [" ".join(span.formula.words.split()) for span in slide.spans() if span.formula] == [formula]


def test_a_bar_in_a_formula_does_not_end_a_cell(read):
    (slide,) = read("## One\n| Cost ($) | Price ($) |\n|-|-|\n| $\\|w\\|$ | $|x|$ |\n|$5|$6|").slides
    assert words(slide.body) == ["Cost ($)", "Price ($)", "‖w‖", "|x|", "$5", "$6"]


def test_a_cross_reference_names_what_it_points_to(read):
    talk = read(
        "## One\nSee @eq-b, [-@eq-a], @Fig-a, [@tbl-a], @sec-two and @fig-lost.\n"
        "## Two {#sec-two}\n$$a$$ {#eq-a}\n\nSo $$b$$ {#eq-b}\n\n|c|\n|-|\n: Cases {#tbl-a}\n"
        "## Three\n![The unit](a.png){#fig-a}"
    )
    assert [" ".join(" / ".join(shown(slide)).split()) for slide in talk.slides] == [
        "One / See Equation 2, 1, Figure 1, Table 1, Section “Two” and Figure ?.",
        "Two / a (1) / So / b (2) / c / Table 1: Cases",
        "Three / Figure 1: The unit",
    ]
    (note,) = talk.findings.notes()
    assert "talk.md:2: " in note and "fig-lost" in note


@pytest.mark.parametrize("typed", ["{}", "- Text\n\n{}", "::: columns\n::: column\n{}\n:::\n:::"])
def test_each_caption_stands_under_its_own_picture(read, typed):
    layout = lay_out(read("## One\n" + typed.format("![A](a.png){#fig-a} ![B](b.png){#fig-b}")).slides[0])
    for (picture, place), ((caption, box),) in zip(layout.pictures, layout.stacks[-2:], strict=True):
        assert caption.text == picture.caption and place.bottom <= box.top < box.bottom <= layout.footer.top
        assert box.left + box.width / 2 == pytest.approx(place.left + place.width / 2)


def test_a_drawing_has_the_formulas_own_size():
    letter, fraction = typeset("x", displayed=True), typeset(r"\frac{x+x}{x}", displayed=True)
    assert fraction.height > 2 * letter.height and fraction.width > 2 * letter.width
    assert fraction.depth > 0.5 > letter.depth
