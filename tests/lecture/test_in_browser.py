"""The slides in a real browser, from disk and with no network."""

import re

import pytest
from playwright.sync_api import expect

from mark1.lecture.folder import build
from tests.lecture.conftest import TALK, write_talk

# The slides on which some text reaches outside its box, or the box outside the slide.
OVERFLOWING = """[...document.querySelectorAll("section > :is(div, h2, footer)")].filter(box => {
    const parts = [box, box.firstElementChild ?? box, box.parentElement];
    const [own, text, slide] = parts.map(part => part.getBoundingClientRect());
    return text.height > own.height + 8 || box.scrollWidth > own.width + 8 || own.bottom > slide.bottom;
}).map(box => box.closest("article").id)"""
SCRIPTS = [
    "Персептрон обучается только на своих ошибках, изменяя веса связей между элементами",
    "WHEN THE MACHINE MAKES A WRONG ANSWER WE MOVE EVERY WEIGHT",
    "Ο αισθητήρας μαθαίνει μόνο από τα λάθη του και αλλάζει τα βάρη των συνδέσεων",
    "感知机只在出错的时候才改变权重，而且只改变被激活的单元的权重，直到不再出错为止。",
    "يتعلم الجهاز من أخطائه فقط، ويغير أوزان الوصلات بين الوحدات بعد كل خطأ",
    r"A sum $\sum_{i=1}^n \frac{w_i}{\|w\|}$ in a line, with `some code` and **bold words** after it",
]

HURRIED = """{  // time passes twenty times as fast, so that the replays do not take the lecture's own minutes
    const [now, later] = [performance.now.bind(performance), setTimeout];
    performance.now = () => 20 * now();
    window.setTimeout = (work, delay) => later(work, delay / 20);
}"""
HURRIED_WORKER = "{ const now = performance.now.bind(performance); performance.now = () => 10 * now(); }"


@pytest.fixture
def open_slides(browser):
    """Open a lecture's folder. It must log nothing, and ask for nothing from anywhere else."""
    context, problems = browser.new_context(viewport={"width": 1280, "height": 720}, offline=True), []
    context.on("console", lambda message: problems.append(message.text))
    context.on("weberror", lambda raised: problems.append(raised.error.stack))
    context.on("requestfailed", lambda request: request.url.endswith(".webp") or problems.append(request.url))

    def opened(folder, slide=1, script=""):
        page = context.new_page()
        page.add_init_script(script)
        page.goto(f"{(folder / 'index.html').as_uri()}#{slide}")
        page.locator("article.current").wait_for(state="attached")  # it starts once its typefaces have loaded
        return page

    yield opened
    context.close()
    assert problems == []


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def expect_slide(page, number):
    expect(page.locator("article.current")).to_have_id(f"slide-{number}")


def expect_said(page, words):
    expect(page.frame_locator("iframe").locator("#sentence")).to_contain_text(words, timeout=120_000)


def come_to_rest(page):
    """Wait as a lecturer does while speaking, so that the panel's session goes idle."""
    panel = page.frame_locator("iframe")
    expect(panel.locator("body")).to_have_attribute("data-link", "ready", timeout=120_000)
    expect(panel.locator("#play")).to_have_attribute("aria-label", "Play", timeout=60_000)
    page.wait_for_timeout(300)


def give(page, from_rest=False):
    """Give a whole lecture with a clicker's one key, and count the cues. The panel must say what the notes quote."""
    page.emulate_media(media="print")  # which shows every slide
    assert page.evaluate(OVERFLOWING) == []
    page.emulate_media(media="screen")
    cues = 0
    for number in range(1, page.locator("article").count() + 1):
        expect_slide(page, number)
        for place, said in enumerate(page.locator(".current .cues td:nth-child(2)").all_text_contents()):
            if from_rest and not place:
                come_to_rest(page)
            press(page, "PageDown")
            expect_said(page, said)
            if from_rest:  # the sentence must last
                come_to_rest(page)
                expect_said(page, said)
            cues += 1
        press(page, "PageDown")
    page.wait_for_function("[...document.images].every(image => image.naturalWidth)")
    return cues


@pytest.mark.parametrize(("name", "cues"), [("technical", 11), ("history", 6)])
def test_a_lecture_can_be_given_with_a_clicker_with_replays_and_live(
    fetched, command, tmp_path, open_slides, name, cues
):
    command("lecture", name, "--replays")
    assert give(open_slides(tmp_path / "lecture", script=HURRIED)) >= cues
    command("lecture", name, "--live", "--update")
    page = open_slides(tmp_path / "lecture")
    page.on("worker", lambda worker: worker.evaluate(HURRIED_WORKER))
    assert give(page, from_rest=True) >= cues


def test_no_text_is_clipped_in_any_script_even_where_the_typefaces_are_wider(tmp_path, open_slides):
    slides = [f"## {line}\n" + f"- {line}\n" * count for line in SCRIPTS for count in (6, 7)]
    slides += [f"## Table\n| {line} | {line} |\n|-|-|\n" + f"| {line} | 1 |\n" * 3 for line in SCRIPTS]
    (tmp_path / "talk.md").write_text("".join(slides), "utf-8")
    build(tmp_path / "talk.md", tmp_path / "out")
    file = tmp_path / "out/index.html"
    html = file.read_text("utf-8")

    def printed(text):
        file.write_text(text, "utf-8")
        page = open_slides(file.parent)
        page.emulate_media(media="print")
        return page.evaluate(OVERFLOWING)

    as_built = html.replace("\nfitText();", "")  # as PowerPoint has it, where nothing is measured again
    wider = "<style>section { letter-spacing: 0.12em; }</style><main>"
    assert printed(as_built) == []
    assert printed(as_built.replace("<main>", wider)) != []
    assert printed(html.replace("<main>", wider)) == []


def test_lists_are_lists_and_a_table_has_one_direction(tmp_path, open_slides):
    text = "## النتائج\n3. اعرض البطاقة\n   - IBM\n4. صحح\n\n| الحرف | الصواب |\n|-|-|\n| E | 98 |"
    (tmp_path / "talk.md").write_text(f"# Talk\n{text}", "utf-8")
    build(tmp_path / "talk.md", tmp_path / "out")
    page = open_slides(tmp_path / "out")
    press(page, "PageDown")
    expect(page.get_by_role("status")).to_have_text("Slide 2 of 2. النتائج")
    assert [item.get_attribute("value") for item in page.get_by_role("listitem").all()] == ["3", None, "4"]
    expect(page.locator("ol > li > ul[dir=rtl]")).to_have_text("IBM")
    ends = [round(box["x"] + box["width"]) for cell in page.locator("bdi").all() if (box := cell.bounding_box())]
    assert ends[:2] == ends[2:]  # each cell is under its heading
    assert ends[0] > ends[1]


def test_quick_keys_land_on_whole_slides_and_a_reload_stays_there(built_talk, open_slides):
    page = open_slides(built_talk)
    expect(page.locator(".current h2")).to_have_text("My <script>talk</script>")
    press(page, "PageDown", "PageDown")
    assert page.locator("#slide-3 section").bounding_box() == {"x": 0, "y": 0, "width": 1280, "height": 720}
    for key, slide in (("ArrowLeft", 2), ("End", 6), ("ArrowRight", 6), ("Home", 1), ("PageUp", 1), ("Space", 2)):
        press(page, key)
        expect_slide(page, slide)
    page.reload()
    expect_slide(page, 2)
    press(page, "b")
    expect(page.locator("#slide-2")).to_be_hidden()
    press(page, "PageDown", "F5")  # the first only brings the slide back
    expect(page.locator("#slide-2")).to_be_visible()
    page.wait_for_function("document.fullscreenElement")
    press(page, "g")
    page.locator("#slide-6").click()
    expect_slide(page, 6)
    expect(page.locator("#slide-5")).to_be_hidden()


def test_a_reader_can_zoom_the_text_and_switch_off_single_keys(built_talk, open_slides):
    page = open_slides(built_talk, 2)
    size = "Number.parseFloat(getComputedStyle(document.querySelector('.current li')).fontSize)"
    press(page, "t")
    before = page.evaluate(size)
    page.set_viewport_size({"width": 320, "height": 180})  # as at a zoom of 400%
    assert page.evaluate(size) == before
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    press(page, "ArrowDown")
    page.wait_for_function("scrollY > 0")
    press(page, "Escape", "?")
    page.get_by_role("checkbox").press("Space")
    press(page, "Escape", "b", "g", "PageDown")
    expect_slide(page, 3)
    expect(page.locator("#slide-2")).to_be_hidden()
    press(page, "PageDown")
    come_to_rest(page)
    sentence = page.frame_locator("iframe").locator("#sentence")
    at_the_start = sentence.inner_text()
    sentence.click()  # the panel now hears the keys itself
    press(page, "m")
    come_to_rest(page)
    assert sentence.inner_text() == at_the_start


def test_a_clicker_works_a_panel_and_leaves_it_even_after_the_mouse_has_used_it(built_talk, open_slides):
    page = open_slides(built_talk, 4)
    press(page, "PageDown", "PageDown")
    expect_said(page, "now it says T")
    press(page, "PageUp", "PageDown")  # back to its start
    expect_said(page, "Card T lights 5 spots")
    press(page, "m")  # one of its own keys
    expect_said(page, "which is wrong")
    press(page, "PageDown")  # which goes on from the last cue, and not from there
    expect_said(page, "now it says T")
    page.frame_locator("iframe").locator("#sentence").click()
    press(page, "b")
    expect(page.locator("iframe")).to_be_hidden()
    press(page, "b")
    expect(page.frame_locator("iframe").locator("#play")).to_have_attribute("aria-label", "Play")
    expect_said(page, "now it says T")
    press(page, "PageUp", "PageUp")
    expect_slide(page, 3)
    press(page, "Home")
    expect_slide(page, 1)


def test_live_panels_share_one_runtime_and_take_a_drawing(fetched, tmp_path, open_slides):
    outline = write_talk(tmp_path)
    outline.write_text(TALK.replace("## A film", "## Mine\n```panel\nscenario: mine.yaml\nseed: 3\n```\n## A film"))
    build(outline, tmp_path / "out", live=True)
    assert 5e6 < (tmp_path / "out/index.html").stat().st_size < 20e6
    assert tmp_path.name not in (tmp_path / "out/index.html").read_text("utf-8")
    page = open_slides(tmp_path / "out", 4)
    press(page, "PageDown", "PageDown")
    expect_said(page, "now it says T")
    press(page, "PageDown")
    panel = page.frame_locator("iframe")
    expect(panel.locator("#title")).to_have_text("Bars")
    panel.locator("#retina").click()
    expect_said(page, "lights")
    press(page, "ArrowRight")  # which moves the drawing
    expect_slide(page, 5)
    press(page, "PageUp", "PageDown")
    expect_said(page, "Card T lights 5 spots")


def test_the_presenters_view_follows_a_rebuild(tmp_path, open_slides):
    (outline := tmp_path / "talk.md").write_text("## One\nText\n### Notes\nOld words")
    build(outline, tmp_path / "out")
    page = open_slides(tmp_path / "out")
    with page.expect_popup() as popup:
        press(page, "p")
    expect(popup.value.locator("#notes")).to_contain_text("Old words")
    outline.write_text("## One\nText\n### Notes\nNew words")
    build(outline, tmp_path / "out", update=True)
    page.reload()
    expect(popup.value.locator("#notes")).to_contain_text("New words")


def test_an_animation_plays_pauses_and_winds(built_talk, open_slides):
    page = open_slides(built_talk, 5)
    film = page.locator(".current img")
    page.wait_for_function("document.querySelector('.current img').src.endsWith('-1.webp')")
    press(page, "k")
    paused = film.get_attribute("src")
    for _ in range(3):
        page.wait_for_timeout(50)
        assert film.get_attribute("src") == paused
    for place, frame in (("100", 2), ("0", 0)):
        page.locator("#frame").fill(place)
        expect(film).to_have_attribute("src", re.compile(f"-{frame}.webp$"))


def test_the_presenters_view_follows_and_turns_the_slides(built_talk, open_slides):
    page = open_slides(built_talk)
    with page.expect_popup() as opening:
        press(page, "p")
    view = opening.value
    expect(view.locator("#notes")).to_have_text("Welcome them.")
    expect(page.get_by_text("Welcome them.")).to_be_hidden()
    expect(view.locator("#next h2")).to_have_text("A picture")
    view.wait_for_function("document.querySelector('#next img').naturalWidth")
    press(view, *["PageDown"] * 4)
    expect_slide(page, 4)
    expect(view.locator("#plan")).to_have_text("Slide 4 of 6, planned to start at 2:00")
    expect(view.locator("#said")).to_contain_text("Card T lights 5 spots")
    expect(view.locator(".shown")).to_contain_text("Card T lights 5 spots")
    expect(view.locator(".due")).to_contain_text("now it says T")
    page.reload()
    view.reload()
    expect(view.locator("#said")).to_contain_text("Card T lights 5 spots")
    press(view, "b")
    expect(view.locator("#warning")).to_contain_text("blank")
    press(view, "b", "PageDown")
    expect_said(page, "now it says T")
    view.close()
    page.wait_for_timeout(500)  # for the slides to learn of it
    with page.expect_popup() as opening:
        press(page, "p")  # on a panel's slide
    expect(opening.value.locator(".shown")).to_contain_text("now it says T")


def test_printing_gives_a_page_to_each_slide(built_talk, open_slides):
    page = open_slides(built_talk, 4)
    for size in (rb"960 540", rb"59[45][.\d]* 84[12][.\d]*"):  # in points: the slide, and then A4 for its notes
        pages = re.findall(rb"/MediaBox \[0 0 (.*?)\]", page.pdf(prefer_css_page_size=True))
        assert [bool(re.fullmatch(size, each)) for each in pages] == [True] * 6
        press(page, "PageUp", "n")
