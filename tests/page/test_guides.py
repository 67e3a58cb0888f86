"""Off the path: a guide stays true of the panel, and an answer stays as it was written."""

import random
import re

import pytest
import yaml
from playwright.sync_api import expect

import mark1
from mark1.console.homework import file as homework_file
from mark1.console.homework.marking import marked
from mark1.wording import percent
from tests.cli.calling import called
from tests.console.conftest import running_console
from tests.console.panel import Panel
from tests.page.test_homework import context, give_name, hand_in  # noqa: F401 (a fixture)

MEDDLING = [("e",), ("t", "t", "1"), ("End",), ("d", "Shift+ArrowDown", "2", "Escape"), ("o", *"xor-mlp", "Enter")]
WATCH_QUOTES = """window.quoted = new Set();
new MutationObserver(() => {
    const shown = [...document.querySelectorAll("#guide-text output")].filter(each => each.checkVisibility());
    if (shown.length) quoted.add(shown.map(each => each.value).join(" "));
}).observe(document, {childList: true, subtree: true, attributes: true});"""


def at_rest(panel):
    for _ in range(3):  # a guide sends each action when the last has ended
        panel.until("!frame.moving")
        panel.page.wait_for_timeout(150)
        panel.answered()


def test_the_tour_goes_on_from_its_own_machine_whatever_the_reader_has_pressed(context, tmp_path):  # noqa: F811
    def visit(stop, meddle):
        """What the panel and the guide show after each press of Next."""
        guide.get_by_label("Go to a stop").select_option(index=stop)
        seen = []
        for turn in range(guide.locator("section:visible [aria-live] > div").count()):
            at_rest(panel)
            if meddle:
                page.evaluate("document.activeElement.blur()")
                panel.press(*MEDDLING[(stop + turn) % len(MEDDLING)])
                at_rest(panel)
                expect(panel.text("guide-changed")).to_be_visible()
            for box in guide.locator("input:visible:read-write").all():
                box.fill("200")
            guide.get_by_role("button", name="Next").click()
            guide.locator("section:visible [aria-live] > div").nth(turn).wait_for()
            at_rest(panel)
            expect(guide.locator("section:visible [aria-live] > div").nth(turn)).not_to_contain_text("…")
            seen.append(
                (panel["weights"], panel["light"], guide.locator("[aria-live] > div:visible").last.inner_text())
            )
        return seen

    with running_console("--port=0", "--keep", tmp_path / "kept") as console:
        panel = Panel(context, console.address)
        page, guide = panel.page, panel.page.get_by_role("complementary")
        panel.click("Tour")
        plain = {stop: visit(stop, meddle=False) for stop in (1, 2, 3, 4, 6)}
        assert {stop: visit(stop, meddle=True) for stop in plain} == plain
        assert str(mark1.run("e-vs-x").headline()["corrections"]) in plain[4][0][2]
        morning = re.search(r"[\d.]+%", plain[6][0][2])[0]  # as it stood before the last button was pressed
        expected = [
            percent(mark1.run("overnight").headline()["accuracy: evening"]),
            morning,
            percent(panel["scores"][0]),
        ]
        expect(guide.locator("output:visible")).to_have_text(expected)
        page.add_init_script(WATCH_QUOTES)
        for _ in range(2):
            page.reload()
            panel.until("frame")
            at_rest(panel)
            assert page.evaluate("[...quoted]") == [" ".join(expected)]  # even while the machine is put back
        panel.problems.clear()

        panel.press("n")
        guide.get_by_label("Go to a stop").select_option(index=4)
        expect(page.locator("#learning")).to_be_visible()

        guide.get_by_label("Go to a stop").select_option(index=3)
        guide.get_by_label("Go to a stop").select_option(index=6)
        at_rest(panel)
        guide.get_by_role("button", name="Leave it overnight").click()
        panel.until("frame.moving")
        panel.click("Pause")
        at_rest(panel)
        assert not guide.locator("[aria-live] > div:visible").count() and panel.problems == []


GUIDE = """\
# {title}
{more}
```button
label: Open it small
scenario: e-vs-x
set: {{machine.association.units: {units}}}
```

**Question 1.** Why?

**Question 2.** How well? {{{{predict: accuracy}}}}

```button
label: Run it
do: end
```
"""
MORE = "```button\nlabel: Another\nscenario: e-vs-x\nseed: 5\n```\n\n**Question 0.** New?\n"


@pytest.fixture(scope="module")
def pages(fetched, tmp_path_factory):
    """One assignment; the same with a question added and a slip mended; and another on the same scenarios."""
    editions = {"first": ("Lab", "", 16), "rebuilt": ("Lab", MORE, 24), "other": ("Lab 2", "", 16)}
    folder = tmp_path_factory.mktemp("pages")
    for name, (title, more, units) in editions.items():
        (folder / "lab.md").write_text(GUIDE.format(title=title, more=more, units=units))
        called(folder, "page", "--guide", "lab.md", "-o", f"{name}.html")
    return {name: (folder / f"{name}.html").as_uri() for name in editions}


def become(panel, name):
    panel.click("Homework")
    if (someone := panel.page.get_by_role("button", name="Someone else")).is_visible():
        someone.click()
    give_name(panel, name)
    panel.press("Escape")


def test_an_answer_changes_only_by_its_own_students_edit(context, pages, tmp_path):  # noqa: F811
    """Two students use two tabs and three pages, in a seeded random order."""
    chance, written = random.Random(1), {}
    tabs = [Panel(context, pages["first"]) for _ in range(2)]
    shown = ["first", "first"]
    for turn in range(14):
        tab, student = chance.randrange(2), chance.choice(["Ann", "Bo"])
        panel = tabs[tab]
        panel.page.bring_to_front()
        if turn % 4 == 3:
            shown[tab] = ["rebuilt", "other", "rebuilt"][turn // 4]
            panel.page.goto(pages[shown[tab]])
            panel.answered()
        become(panel, student)
        panel.click("Open it small")
        panel.press(*"t" * (turn + 1))
        key, box = (student, shown[tab] == "other"), panel.page.locator("[data-question='1']")
        assert box.input_value() == written.get(key, ("",))[0]
        if chance.random() < 0.7 or key not in written:
            box.fill(text := f"{box.input_value()} {turn}.")
            written[key] = text, *written.get(key, (0, turn + 1, 24 if shown[tab] == "rebuilt" else 16))[1:]
        answer = next(each for each in homework_file.read(hand_in(panel, tmp_path).read_bytes()).answers if each.text)
        units = [yaml.safe_load(each)["machine"]["association"]["units"] for each in (answer.scenario, answer.handed)]
        assert (answer.text, units) == (written[key][0], [written[key][2]] * 2)
        assert f'"at": [0, {written[key][1]}]' in answer.scenario
    assert len(written) >= 3 and {*tabs[0].problems, *tabs[1].problems} <= set(pages.values())


def test_work_from_before_a_scenario_was_mended_is_compared_with_the_version_that_it_began_as(context, pages, tmp_path):  # noqa: F811
    panel = Panel(context, pages["first"])
    become(panel, "Ann")
    panel.click("Open it small")
    panel.page.locator("[data-question='1']").fill("First")
    expect(panel.page.locator(".beside:visible")).to_have_count(1)
    panel.page.goto(pages["rebuilt"])
    panel.answered()
    panel.click("Open it small")
    at_rest(panel)
    panel.page.locator("[data-question='1']").focus()
    expect(panel.page.locator(".beside.due")).to_have_count(1)
    panel.page.get_by_role("button", name="Open it", exact=True).click()
    panel.answered()
    panel.click("Use the panel's instead")
    expect(panel.page.locator(".beside.due")).to_have_count(0)
    answer = next(each for each in homework_file.read(hand_in(panel, tmp_path).read_bytes()).answers if each.text)
    assert marked(answer.scenario, answer.handed, "", keep_run=False).changes == "none"


def test_a_prediction_stands_a_wiped_answer_stays_gone_and_a_file_can_be_taken_in(context, pages, tmp_path):  # noqa: F811
    panel = Panel(context, pages["first"])
    page, prediction, box = panel.page, panel.page.get_by_role("spinbutton"), panel.page.locator("[data-question='1']")
    panel.click("Run it")
    assert panel["time"] == 0
    prediction.fill("60")
    panel.click("Run it")
    seen = percent(mark1.run("e-vs-x", overrides={"machine.association.units": 16}).headline()["accuracy"])
    expect(page.locator(".prediction b:visible")).to_have_text(seen, timeout=60_000)
    expect(prediction).not_to_be_editable()
    box.press_sequentially("Secret")
    become(panel, "Ann")
    (handed_in := tmp_path / "in").mkdir()
    path = hand_in(panel, handed_in)
    called(tmp_path, "export", "in", "--out", "marks")
    assert f",60,{seen},accuracy: {seen},none," in (tmp_path / "marks/summary.csv").read_text("utf-8")

    panel.click("Homework")
    panel.click("Wipe my work")
    panel.click("Wipe it for good?")
    panel.press("Escape")
    box.press("Control+z")
    assert box.input_value() == prediction.input_value() == ""

    page.goto(pages["other"])
    panel.answered()
    panel.drop(path.name, path.read_bytes())
    panel.click("Take its answers in")
    expect(box).to_have_value("Secret")
    expect(page.locator("#downloaded")).to_contain_text("not downloaded")
    assert panel.problems == [pages["other"]]


def test_why_explains_a_last_wait_in_the_page(context, pages):  # noqa: F811
    panel = Panel(context, pages["first"])
    text = (
        "machine: {potentiometers: {decay_time: 10 min}}\ncards: {letters: EX}\nsteps: [train: {trials: 20}, wait: 9 h]"
    )
    panel.drop("night.yaml", text.encode())
    expect(panel.text("title")).to_have_text("night")
    panel.press("End")
    panel.click("Show the result")
    panel.click("Why?")
    expect(panel.page.locator("#changes button").first).to_contain_text("decay", timeout=60_000)
