"""The lecture, given in a real browser from the words of docs/lecture.md."""

import re
from pathlib import Path

from playwright.sync_api import expect

NOTES = (Path(__file__).parents[2] / "docs/lecture.md").read_text("utf-8")
CUE = re.compile(r'Press `O` and pick `(?P<scenario>[\w-]+)`|^\| (?P<keys>`.*`) \| "(?P<said>.*)" \|$', re.MULTILINE)
E = [[(14, 3), (6, 3), (6, 17), (14, 17)], [(6, 10), (13, 10)]]


def test_the_panel_says_what_the_notes_quote(start_console, open_panel):
    panel = open_panel(start_console("e-vs-x").address)
    page, sentence = panel.page, panel.text("sentence")
    panel.draw(E)
    panel.press("a")
    expect(page.locator("#working")).to_contain_text("threshold 2: it fires")
    expect(sentence).to_contain_text("The machine is undecided.")
    assert 240 / 10 <= int(re.search(r"fires (\d+)", sentence.inner_text())[1]) <= 240 / 3
    panel.press("Escape")

    cues = list(CUE.finditer(NOTES))
    assert len(cues) > 20
    for cue in cues:
        if cue["scenario"]:
            panel.press("o")
            page.locator(f"#shelf button[title^='{cue['scenario']}:']").click()
            panel.answered()
            continue
        for key in re.findall("`(.+?)`", cue["keys"]):
            panel.press({"→": "ArrowRight", "Enter": "Enter"}.get(key, key.lower()))
            if key != "S":  # a lecturer may press that again without waiting
                panel.until("!frame.moving")
        panel.until("!frame.moving")
        expect(sentence).to_contain_text(cue["said"])


def test_the_slides_turn_and_the_replays_open(command, tmp_path, browser, open_panel):
    command("lecture")
    folder, page = tmp_path / "lecture", browser.new_page(viewport={"width": 1280, "height": 720})
    page.goto((folder / "index.html").as_uri())
    pictures = page.evaluate("[...document.images].map(image => [image.getAttribute('src'), image.naturalWidth])")
    replays = page.locator("a[target]").evaluate_all("links => links.map(link => link.getAttribute('href'))")
    assert {file.name for file in folder.iterdir()} == {"index.html", *dict(pictures), *replays}
    assert min(width for _, width in pictures) >= 800
    for slide in (1, 2):
        page.keyboard.press("PageDown")
        page.wait_for_function(f"scrollY === {720 * slide}")
    replay = open_panel((folder / "3-tiny-replay.html").as_uri())
    replay.press("e", "e")
    expect(replay.text("sentence")).to_contain_text("Card T lights 5 photocells and fires 3 A-units.")
    replay = open_panel((folder / "5-damage-replay.html").as_uri())
    replay.press(*"ssssss")
    expect(replay.text("sentence")).to_contain_text("86% right")
    assert "already exists" in command("lecture", status=2).stderr
