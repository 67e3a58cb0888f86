"""What the back of the hall sees at the end of each scenario."""

import pytest
from playwright.sync_api import expect

from mark1.scenario import builtin

# The narration and the result: any text in them that is too small, cut off, off the screen, or under something else.
FAULTS = """(least) => {
    const shown = document.querySelector("#result:not([hidden])") ?? document.querySelector("#sentence");
    const texts = [shown, ...shown.querySelectorAll("*")].filter((each) =>
        [...each.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim()) && each.offsetParent);
    const overflows = (each) => each.scrollWidth > each.clientWidth + 1 || each.scrollHeight > each.clientHeight + 4;
    return texts.flatMap((each) => {
        each.scrollIntoView({ block: "center" });
        const { left, right, top, bottom } = each.getClientRects()[0];
        const onTop = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
        const boxes = [each, each.closest("#result-words, #evidence, #result")].filter((box) => box?.clientWidth);
        return Object.entries({
            small: parseFloat(getComputedStyle(each).fontSize) < least,
            clipped: boxes.some(overflows) || left < 0 || right > innerWidth,
            covered: !each.contains(onTop),
        }).filter(([, found]) => found).map(([fault]) => `${fault}: ${each.textContent}`);
    });
}"""
LARGEST = """() => {
    const size = (each) => parseFloat(getComputedStyle(each).fontSize);
    const shown = [...document.querySelectorAll("#panel *")].filter((each) => each.offsetParent);
    return shown.sort((one, other) => size(other) - size(one))[0].id;
}"""
GO = """async (action) => (await import("mark1/web/link.js")).ask(action)"""


def to_the_end(panel, name):
    panel.page.evaluate(GO, {"do": "open_scenario", "name": name})
    panel.page.evaluate(GO, {"do": "seek", "step": 10_000, "done": 0})
    panel.answered()
    panel.until("frame.atEnd || (frame.result && !frame.goesOn)")


def test_every_built_in_scenario_ends_with_nothing_clipped_covered_or_too_small(serve, open_panel):
    panel, faults = open_panel(serve("tiny")), {}
    for name in set(builtin.paths()) - {"kussul-mnist"}:  # which needs a download
        to_the_end(panel, name)
        faults[name] = panel.page.evaluate(FAULTS, 20)
        if panel["result"]:
            assert panel.page.evaluate(LARGEST) == "score"
            panel.press("Escape")
            expect(panel.text("rack")).to_be_visible()
            faults[name] += panel.page.evaluate(FAULTS, 20)
    assert {name: found for name, found in faults.items() if found} == {}


@pytest.mark.parametrize(("size", "least"), [((1280, 720), 20), ((360, 740), 16)], ids=["hall", "phone"])
def test_why_gives_buttons_and_a_tap_puts_the_result_away(serve, open_panel, size, least):
    panel = open_panel(serve("tiny"), viewport=dict(zip(("width", "height"), size, strict=True)))
    for name in ("new-positions", "parity", "overnight"):
        to_the_end(panel, name)
        assert panel.page.evaluate(FAULTS, least) == []
    panel.click("Why?")
    expect(panel.page.locator("#changes button")).to_have_count(3, timeout=60_000)
    assert panel.page.evaluate(FAULTS, least) == [] and panel.violations() == []
    panel.text("score").click()
    expect(panel.text("rack")).to_be_visible()
    panel.click("Show the result")
    panel.click("Without creep")
    assert panel["drift"] == ["decay"] and panel["time"] == 0


def test_a_search_for_drift_finds_overnight(serve, open_panel):
    panel = open_panel(serve("tiny"))
    panel.page.keyboard.type("odrift")
    expect(panel.page.locator("#shelf button:visible", has_text="overnight")).to_have_count(1)
    expect(panel.page.locator("#shelf button:visible", has_text="parity")).to_have_count(0)
