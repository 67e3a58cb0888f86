"""The panel in a student's hands, in a real browser: teaching, losing nothing, the camera and small screens."""

import re

import numpy as np
from playwright.sync_api import expect

import mark1
from mark1.console.blank import BLANK_WIRING
from mark1.console.replay import write_replay
from tests.console import drawings
from tests.console.panel import CUT_OFF

expect.set_options(timeout=30_000)
BLANK = {"cards": {"classes": {"ring": [], "cross": [], "tree": []}}, "steps": [{"wait": 0}]}
BLANK["machine"] = {"association": BLANK_WIRING | {"units": 64}}
LINE = [[(4, 4), (16, 4)]]
PHONE = {"viewport": {"width": 390, "height": 720}, "has_touch": True, "is_mobile": True}


def lit(panel):
    return np.reshape(panel["cells"], (20, 20)) > 0


def test_a_class_teaches_a_blank_machine_and_finds_it_after_a_crash(start_console, open_panel, tmp_path):
    console, chance = start_console("tiny"), np.random.default_rng(1)
    panel = open_panel(console.address, reduced_motion="reduce")
    page, sentence, names = panel.page, panel.text("sentence"), panel.page.get_by_label("Names of the classes")
    panel.click("Scenario")
    names.fill("ring, cross, ring")
    panel.press("Enter")
    expect(panel.text("refusal")).to_contain_text('"ring" is there twice')
    expect(names).to_have_value("ring, cross, ring")
    names.fill("ring, cross, tree")
    panel.press("Enter")
    for name in ("ring", "cross", "tree"):  # nobody clears the card, or waits for the rehearsal
        panel.draw(drawings.strokes(name, chance))
        assert lit(panel).sum() < 130
        panel.click("Erase")
        panel.click(f"Teach {name}")
    expect(sentence).to_have_text(re.compile(r"Rehearsed 3 cards: 150 trials, .* Draw the next card\."))
    expect(panel.text("learning-note")).to_have_text("100% on 3 cards taught")
    expect(panel.text("scores")).to_have_text("Right at first sight, before the lesson: 0 of 3")
    panel.draw(drawings.strokes("cross", chance))
    expect(panel.text("answer")).to_have_text("cross")

    panel.click("3 by hand")
    page.get_by_role("button", name="Remove card 2, cross").dblclick(delay=150)
    expect(page.locator("#lesson-list button")).to_have_text(["Remove", "Removed", "Remove"])
    expect(panel.text("taught")).to_have_text("2 by hand")
    panel.click("Close")
    weights = panel["weights"]
    panel.press("Space")
    expect(panel.text("notice")).to_contain_text("has come to its end")
    for _ in range(3):
        page.keyboard.down("z")
    page.keyboard.up("z")
    expect(panel.text("notice")).to_contain_text("Took back removing a card of “cross”")
    expect(panel.text("taught")).to_have_text("3 by hand")
    panel.click("Redo")
    assert panel["weights"] == weights

    console.kill()
    expect(panel.text("link")).to_contain_text("The server is lost")
    restarted = start_console("e-vs-x", port=console.address.rstrip("/").rpartition(":")[2])
    assert str(tmp_path / "kept") in restarted.stdout.readline()
    expect(panel.text("notice")).to_contain_text("this is a new machine")
    panel.click("Open it")
    expect(panel.text("taught")).to_have_text("2 by hand")
    assert panel["weights"] == weights
    panel.problems[:] = [problem for problem in panel.problems if "WebSocket connection" not in problem]


def test_a_typed_name_opens_its_scenario_and_a_dropped_file_is_opened_or_refused(serve, open_panel):
    panel = open_panel(serve("e-vs-x"))
    panel.draw(LINE)
    panel.draw([[(4, 10), (10, 10), (16, 10)]])
    panel.press("z")
    expect(panel.text("notice")).to_contain_text("Took back the stroke")
    assert lit(panel).any(axis=1).sum() == 2
    panel.page.keyboard.type("otiny\n")
    expect(panel.text("title")).to_have_text("Small enough for paper")
    panel.drop("own.yaml", "title: Свой\ncards: {letters: AB}\nsteps: [test]".encode("utf-16"))
    expect(panel.text("title")).to_have_text("Свой")
    for name, content, refusal in (
        ("own.yaml", b"cards: {letters: AB}\nstep: [test]", 'own:2: no setting "step"'),
        ("notes.pdf", b"%PDF", "notes.pdf is a .pdf file"),
    ):
        panel.drop(name, content)
        expect(panel.text("notice")).to_contain_text(refusal)
    panel.click("Help")
    panel.click("Close")
    expect(panel.text("help")).to_be_hidden()


def test_quick_keys_and_a_cyrillic_keyboard_lose_nothing_and_a_far_end_is_not_feigned(serve, open_panel):
    panel = open_panel(serve("e-vs-x", None, {"steps.0.train.trials": 900_000_000}), reduced_motion="reduce")
    keys = [("+", "Equal")] * 3 + [("ш", "KeyI")] * 3 + [("е", "KeyT")] * 2
    panel.page.evaluate(
        "keys => keys.forEach(([key, code]) => "
        "document.body.dispatchEvent(new KeyboardEvent('keydown', {key, code, bubbles: true})))",
        keys,
    )
    panel.answered()
    assert (panel["speed"], panel["withTwin"], panel["position"]) == (4, True, [0, 2])
    panel.page.keyboard.press("End")
    expect(panel.text("sentence")).to_contain_text("Not there yet")
    panel.press("Space")
    assert not panel["moving"]


def test_a_digit_teaches_the_class_of_that_name_and_long_names_are_whole(serve, open_panel):
    names = ["0", "1", "a class whose name is much too long, A", "a class whose name is much too long, B"]
    scenario = BLANK | {"cards": {"classes": {name: [] for name in names}}, "title": "A title of many words. " * 3}
    panel = open_panel(serve(scenario), reduced_motion="reduce")
    for key in "1024":
        panel.draw(LINE)
        panel.press(key)
        if key == "2":  # the second place is taken by the class “1”, whose key is its name
            expect(panel.text("notice")).to_contain_text("teaches none")
    panel.draw(LINE)
    assert panel.page.evaluate(CUT_OFF) == []
    panel.click("3 by hand")
    removes = panel.page.locator("#lesson-list button").all()
    assert [each.get_attribute("aria-label").partition(", ")[2] for each in removes] == ["1", "0", names[3]]


def test_an_arabic_name_keeps_its_place_beside_a_number(serve, open_panel):
    scenario = {"cards": {"letters": "AB"}, "decks": {"قطة": {}}, "steps": [{"test": {"deck": "قطة"}}]}
    panel = open_panel(serve(scenario))
    name, number = panel.page.locator("#scores span").last.evaluate(
        """span => [span.textContent.indexOf("ق"), span.textContent.indexOf("0")].map(at => {
            const range = new Range();
            range.setStart(span.firstChild, at);
            range.setEnd(span.firstChild, at + 1);
            return range.getBoundingClientRect().left;
        })"""
    )
    assert name < number


def write_video(path, pictures):
    """Grey pictures as a Y4M film, of five a second."""
    height, width = pictures[0].shape
    frames = (b"FRAME\n" + each.astype(np.uint8).tobytes() + b"\x80" * (each.size // 2) for each in pictures)
    path.write_bytes(f"YUV4MPEG2 W{width} H{height} F5:1 Ip A1:1 C420jpeg\n".encode() + b"".join(frames))


def test_the_lamps_follow_the_camera_and_a_taught_card_keeps_only_its_cells(browser, serve, open_panel, tmp_path):
    chance = np.random.default_rng(2)
    cards = [np.isin(np.arange(400), drawings.cells(name, chance)).reshape(20, 20) for name in ("ring", "cross")]
    paper = np.linspace(130, 180, 320)  # lit from one side
    pictures = [paper - 90 * np.pad(np.kron(card, np.ones((12, 12))), ((0, 0), (40, 40))) for card in cards]
    write_video(browser.video, [pictures[0]] * 3 + [pictures[1]] * 3)
    panel = open_panel(serve(BLANK), reduced_motion="reduce")
    panel.click("Camera")
    expect(panel.text("notice")).to_contain_text(re.compile("The camera (was refused|cannot be used)"))

    panel.page.context.grant_permissions(["camera"])
    panel.page.evaluate("document.addEventListener('sent', ({detail}) => (window.largest = JSON.stringify(detail)))")
    panel.click("Camera")
    expect(panel.text("viewfinder")).to_be_visible()
    for card in cards:
        panel.until(f"frame.cells.join() === '{','.join(map(str, card.ravel() * 1))}'")
    assert len(panel.page.evaluate("largest")) < 600
    panel.click("Teach cross")
    panel.until("frame.position[0] === 1 && frame.inHand && frame.answer === 1")
    (kept,) = (tmp_path / "kept").iterdir()
    bitmap = mark1.run(kept).scenario["steps"][0]["show"]["bitmap"]
    assert [[cell == "X" for cell in row] for row in bitmap] in [card.tolist() for card in cards]
    panel.page.get_by_label("The ink on the card").select_option("light")
    panel.until(f"!frame.cells[{np.flatnonzero(cards[0] & cards[1])[0]}]")
    track = panel.page.evaluate_handle("viewfinder.srcObject.getTracks()[0]")
    panel.click("Break")
    panel.click("Jolt")
    panel.until("frame.sentence.includes('A jolt knocks') && frames_drawn.at(-3).sentence.includes('A jolt knocks')")
    panel.click("Undo")
    assert track.evaluate("track => track.readyState") == "live"
    panel.draw(LINE)
    assert track.evaluate("track => track.readyState") == "ended"
    expect(panel.text("notice")).to_contain_text("The camera is now off")


TOO_SMALL = """() => [...document.querySelectorAll("body *")].filter((element) => {
    const { width, height, right } = element.getBoundingClientRect();
    if (!width || !element.checkVisibility()) return false;
    const hasText = [...element.childNodes].some((node) => node.nodeType === 3 && node.data.trim());
    const target = element.matches("button, select, input:not([type=checkbox]), #timeline");
    return (hasText && parseFloat(getComputedStyle(element).fontSize) < 14)
        || (target && Math.min(width, height) < 39.9) || right > document.documentElement.clientWidth + 0.5;
}).map((element) => element.cloneNode().outerHTML)"""


def test_text_and_targets_are_large_enough_on_phones_and_tablets(serve, open_panel):
    panel = open_panel(serve("alphabet"), **PHONE)
    for key in "ock?wg":
        panel.press(key)
        assert panel.page.evaluate(TOO_SMALL) == [], key
        panel.press("Escape")
    panel.press("t", "i", "a")
    for width, height in ((390, 720), (820, 1180), (1024, 768)):
        panel.page.set_viewport_size({"width": width, "height": height})
        panel.answered()
        assert panel.page.evaluate(TOO_SMALL) == [], width


def test_a_phone_draws_moves_and_teaches_by_touch_alone(serve, open_panel, tmp_path):
    panel = open_panel(serve(BLANK), reduced_motion="reduce", **PHONE)
    touch, box = panel.page.context.new_cdp_session(panel.page), panel.text("retina").bounding_box()

    def fingers(kind, *cells):
        pitch = box["width"] / 20.3
        points = [{"x": box["x"] + pitch * x, "y": box["y"] + pitch * y, "id": n} for n, (x, y) in enumerate(cells)]
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
        panel.answered()

    fingers("Start", (5, 4))
    fingers("Start", (5, 4), (5, 15))
    fingers("Move", (12, 4), (12, 15))
    fingers("End")
    drawn = lit(panel)
    assert (drawn[:6].sum() >= 14, drawn[6:].any()) == (True, False)
    panel.page.get_by_role("button", name="Move").tap()
    fingers("Start", (8, 8))
    fingers("Move", (11, 13))
    fingers("End")
    assert np.array_equal(lit(panel), np.roll(drawn, (5, 3), (0, 1)))
    teach = panel.page.get_by_role("button", name="Teach tree")
    assert teach.bounding_box()["y"] + 40 < panel.text("sentence").bounding_box()["y"]  # in sight, with no scrolling
    teach.tap()
    expect(panel.text("taught")).to_have_text("1 by hand")
    for count in range(2, 7):  # a quick stroke must not swallow the tap that follows it
        for kind, x in (("Start", 2), ("Move", 8), ("Move", 14), ("Move", 19)):
            point = {"x": box["x"] + box["width"] * x / 20, "y": box["y"] + 20 * count}
            touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": [point]})
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        teach.tap()
    expect(panel.text("taught")).to_have_text("6 by hand")
    panel.text("rack").tap()
    expect(panel.text("inspector")).to_be_in_viewport()

    replay = open_panel(write_replay(mark1.run("tiny"), tmp_path / "tiny.html").as_uri(), **PHONE)
    assert replay.page.evaluate(TOO_SMALL) == []
    expect(replay.text("teaching")).to_be_hidden()
