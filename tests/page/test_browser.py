"""The one file in Chromium, from disk and with the network off."""

import numpy as np
import pytest
from playwright.sync_api import expect

import mark1
from mark1.console.homework import file as homework_file
from mark1.scenario import builtin
from tests.console.panel import Panel
from tests.page.parity import largest_difference

OPEN = """async (name) => {
    const { ask } = await import("mark1/web/link.js");
    await ask({ do: "open_scenario", name });
}"""


@pytest.fixture(scope="module")
def started(browser, page_file):
    with browser.new_context(viewport={"width": 1280, "height": 720}, offline=True, reduced_motion="reduce") as context:
        context.set_default_timeout(60_000)
        yield Panel(context, page_file.as_uri())


@pytest.fixture
def panel(started):
    """The one page that these tests share. It must log nothing, and make no request."""
    yield started
    assert started.problems == []


def test_the_file_is_small_and_holds_no_path(page_file, pictures):
    text = page_file.read_text(encoding="utf-8")
    assert page_file.stat().st_size <= 15_000_000
    assert "private-" not in text
    assert pictures.parent.name not in text


def test_the_lecturers_scenario_opens_and_ends_as_on_the_desktop(panel, pictures):
    assert panel.text("title").inner_text() == "Ours </script><b>"
    assert not panel.text("notice").inner_text()
    assert "Pyodide" in panel.text("licences").text_content()
    assert largest_difference(panel.page, "ours", pictures) < 1e-9


def test_every_built_in_scenario_opens(panel):
    panel.click("Scenario")
    titles = panel.page.locator("#shelf button").evaluate_all("buttons => buttons.map((button) => button.title)")
    listed = {title.split(":")[0] for title in titles}
    panel.press("Escape")
    assert set(builtin.paths()) - listed == {"kussul-mnist"}
    for name in listed:
        panel.page.evaluate(OPEN, name)


@pytest.mark.parametrize("name", sorted(set(builtin.paths()) - {"kussul-mnist", "approximation"}))
def test_a_built_in_scenario_ends_as_on_the_desktop(panel, name):
    """The long training of `approximation` magnifies rounding, so it may end a pass apart."""
    assert largest_difference(panel.page, name) < 1e-9


@pytest.mark.parametrize("pulse", ["1 s", "until-right"])
@pytest.mark.parametrize("retention", [None, [["1 h", "90%"], ["1 year", "40%"]]])
@pytest.mark.parametrize(
    "more", [{}, {"decay_time": "2 years", "creep_spread": 1e-8, "write_noise": "10%", "read_noise": 0.1}]
)
def test_every_kind_of_part_outlasts_the_pages_32_bit_indices(panel, pulse, retention, more):
    train = {"train": {"trials": 300, "pulse": pulse}}
    parts = more | ({"retention": retention, "retention_spread": "20%"} if retention else {})
    scenario = {
        "machine": {"association": {"units": 64}, "potentiometers": parts},
        "cards": {"letters": "EX", "vary": {"shift": 2}},
        "steps": [train, {"wait": "1 year"}, train, {"test": {"trials": 50}}],
    }
    assert largest_difference(panel.page, "", scenario) < 1e-9


def test_a_table_opens_in_the_networks_panel(panel):
    panel.drop("sizes.csv", "Länge;Breite;class\n1,5;2;a\n2;1;a\n4;5;b\n5;4,5;c\n".encode("cp1252"))
    expect(panel.text("tb-diagram-words")).to_contain_text("The inputs are Länge, Breite.", timeout=60_000)


def test_a_student_works_reloads_and_hands_in(panel, tmp_path):
    page = panel.page
    page.evaluate("location.hash = 'scenario=e-vs-x&at=0:40'")
    panel.until("frame.position[1] === 40 && !frame.seeking")
    trained = panel["weights"]
    panel.draw([[(4, 4), (16, 4), (16, 16)]])
    panel.click("Teach X")
    panel.click("Break")
    panel.click("Jolt every dial")
    broken, position = panel["weights"], panel["position"]
    assert broken != trained
    panel.click("Homework")
    page.get_by_label("Your name").fill("Zoë")
    panel.press("Enter")
    page.get_by_label("Your answers").fill("1a. T")

    page.wait_for_function("() => JSON.stringify(sessionStorage).includes('jolt')")
    page.reload()
    panel.answered()
    assert (panel["weights"], panel["position"]) == (broken, position)
    panel.press("Home")
    assert not any(panel["weights"])
    panel.press("End")
    panel.click("Homework")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the file").click()
    download.value.save_as(path := tmp_path / download.value.suggested_filename)
    assert path.stat().st_size < 10_000
    homework = homework_file.read(path.read_bytes())
    assert (homework.student, homework.answers[-1].text) == ("Zoë", "1a. T")
    assert np.allclose(mark1.run(path).weights[-1], panel["weights"], atol=1e-5)
    panel.click("Wipe my work")
    panel.click("Wipe it for good?")
    expect(page.get_by_label("Your answers")).to_have_value("")
    panel.drop(path.name, path.read_bytes())
    expect(page.get_by_label("Your answers")).to_have_value("1a. T")
    assert panel.download("Replay", tmp_path).stat().st_size > 100_000


def test_a_file_that_was_cut_short_says_so(browser, page_file, tmp_path):
    (cut := tmp_path / "cut.html").write_bytes(page_file.read_bytes()[:2_000_000])
    with browser.new_context() as context:
        (page := context.new_page()).goto(cut.as_uri())
        page.locator("#link").get_by_text("This file is incomplete").wait_for()


IPAD = (
    "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.3 Safari/605"
)
# Runs before the worker's own code, and notes the names that each WebAssembly module exports.
SPY = """{
    const spy = `self.exported = []; WebAssembly.Instance = new Proxy(WebAssembly.Instance, { construct(Real, given) {
        const made = new Real(...given); exported.push(...Object.keys(made.exports)); return made; } });`;
    const module = (text) => JSON.stringify(`data:text/javascript,${encodeURIComponent(text)}`);
    window.Worker = new Proxy(Worker, { construct: (Real, [url, options]) =>
        new Real(JSON.parse(module(`import ${module(spy)}; import ${JSON.stringify(url)};`)), options) });
}"""


@pytest.mark.parametrize(("agent", "used"), [(None, True), (IPAD, False)], ids=["Chromium", "iPad"])
def test_the_trampoline_that_crashes_ios_is_not_used_in_webkit(browser, page_file, agent, used):
    with browser.new_context(user_agent=agent) as context:
        page = context.new_page()
        page.add_init_script(SPY)
        page.goto(page_file.as_uri())
        expect(page.locator("body")).to_have_attribute("data-link", "ready", timeout=120_000)
        assert ("trampoline_call" in page.workers[0].evaluate("exported")) == used


def test_why_runs_in_the_page_and_gives_the_desktops_results(panel):
    panel.page.evaluate(OPEN, "new-positions")
    panel.press("End")
    panel.until("frame.result")
    panel.click("Why?")
    panel.until("frame.why?.answer")
    best = mark1.why("new-positions", jobs=1).rows[0]
    change, result = panel["why"]["changes"][0].lower().split(": ")
    assert change == best["change"] and float(result.rstrip("%")) == pytest.approx(100 * best["result"], abs=0.5)
    assert panel.page.evaluate("frames_drawn.filter((frame) => frame.why).length") > 5
