"""The panel in a real browser, worked as a lecturer would."""

import io
import re

import numpy as np
import pytest
from PIL import Image, ImageDraw
from playwright.sync_api import expect

import mark1
from mark1.wording import span
from tests.console.panel import CUT_OFF

expect.set_options(timeout=30_000)
L = [[(5, 3), (5, 16), (14, 16)]]  # strokes, in cells
SMALL = {"machine": {"association": {"units": 48, "threshold": 1}}}


def single(weights):
    return weights.astype(np.float32).tolist()


def test_a_forced_lesson_turns_the_shafts_for_as_long_as_the_button_is_held(serve, open_panel):
    panel = open_panel(serve({"cards": {"classes": {"<b>ell</b>": [], "tee": []}}, "steps": [{"wait": 0}]} | SMALL))
    panel.page.get_by_label("How to teach").select_option("force")
    panel.draw(L)
    panel.page.get_by_role("button", name="Teach <b>ell</b>").hover()
    panel.page.mouse.down()
    panel.until("frame.time > 3.7 && new Set(frames_drawn.filter(f => f.directions).map(f => f.sums[0])).size > 2")
    panel.page.mouse.up()
    panel.until("!frame.directions")
    turning = panel.page.evaluate("() => frames_drawn.filter(f => f.directions).map(f => f.sums[0])")
    assert turning == sorted(turning, reverse=True)
    assert 2.5 + 1.2 <= panel["time"] < 2.5 + 10
    expect(panel.text("answer")).to_have_text("<b>ell</b>")
    cells, sums = np.reshape(panel["cells"], (20, 20)), panel["sums"]
    panel.press("ArrowRight")
    assert np.array_equal(np.reshape(panel["cells"], (20, 20)), np.roll(cells, 1, axis=1))
    assert panel["sums"] != sums


def test_a_saved_demonstration_comes_to_the_same_weights(serve, open_panel, tmp_path):
    panel = open_panel(serve("tiny"))
    panel.press("End")
    panel.text("timeline").click(position={"x": 20, "y": 15})
    panel.press("t", "a")
    panel.click("Stick")
    panel.click("Break")
    panel.click("Switch on decay")
    panel.press("t")
    reopened = open_panel(serve(whole := panel.download("Scenario", tmp_path)))
    run = mark1.run(whole)
    assert [step.kind for step in run.steps] == ["train", "fault", "set", "train", "test"]
    for each in (panel, reopened):
        each.page.bring_to_front()
        each.press("End")
    assert reopened["weights"] == panel["weights"]
    assert single(run.weights[-1]) == panel["weights"]
    replay = open_panel(panel.download("Replay", tmp_path).as_uri(), offline=True)
    replay.press("End")
    assert replay["weights"] == panel["weights"]


def test_the_replay_of_a_stored_run_needs_no_server(open_panel, command, tmp_path):
    title = "</script><b>E & X"
    run = mark1.run("e-vs-x", overrides={"title": title})
    command("replay", run.save(tmp_path / "run", report=False))
    panel = open_panel((tmp_path / "e-vs-x-replay.html").as_uri(), offline=True)
    expect(panel.text("title")).to_have_text(title)
    expect(panel.page.get_by_role("button", name="Break")).to_have_count(0)
    panel.press("m")
    assert panel["time"] == run.trials["time_s"][0]
    panel.press("PageDown")
    assert panel["directions"] and panel["time"] == run.trials["time_s"][0]
    panel.press("PageDown")
    expect(panel.text("sentence")).to_contain_text("dials for 1 s")
    panel.text("timeline").click()
    panel.answered()
    assert 0.3 < panel["time"] / run.times[-1] < 0.7
    panel.press("i", "r", "End")
    expect(panel.text("sentence")).to_contain_text("In the test it was")
    assert (panel["weights"], panel["twin"]) == (single(run.weights[-1]), single(run.twin["weights"][-1]))


def test_a_clicker_steps_and_the_inspector_does_the_paper_machines_arithmetic(serve, open_panel):
    panel = open_panel(serve("tiny"))
    panel.press("PageDown", "PageDown", "PageDown", "PageDown")
    expect(panel.text("sentence")).to_contain_text("dials for 1 s")
    box = panel.text("rack").bounding_box()
    panel.text("rack").click(position={"x": 0.39 * box["width"], "y": box["height"] / 2})
    expect(panel.text("inspected")).to_have_text("A-unit 1")  # cells 0, 3 and 6 against 1, and T lights 0 and 1
    expect(panel.text("working")).to_contain_text("1 − 1 = 0 < threshold 2: silent")
    panel.press("a")
    expect(panel.text("working")).to_contain_text("2 − 0 = 2 ≥ threshold 2: it fires")
    panel.click("R-unit 0")
    expect(panel.text("working")).to_contain_text("Sum −3.00 < 0.0: lamp 0")
    panel.press("PageUp")
    expect(panel.text("working")).to_contain_text("a tie: undecided")
    expect(panel.text("announced")).to_contain_text("Sum −3.00")  # only when it is chosen
    panel.press("d", "Shift+ArrowDown")
    assert panel["cells"] == [0, 0, 0, 0, 1, 0, 0, 1, 0]
    expect(panel.text("announced")).to_have_text("Pen down, row 3, column 2")
    expect(panel.text("sensory-words")).to_contain_text("Lit: 2, within rows 2 to 3 and columns 2 to 2.")
    panel.press("?")
    expect(panel.text("help")).to_contain_text("Go to the next mistake")


TICKS = """async () => {
    const { timeTicks } = await import("mark1/web/axis.js");
    const { state } = await import("mark1/web/state.js");
    const x = (position) => (1000 * state.axis.at(position)) / state.axis.length;
    const ticks = timeTicks(state.timeline, state.samples, x, 45).sort((one, other) => one.x - other.x);
    const textsIn = (step) => ticks.filter((tick) => tick.step === step).map((tick) => tick.text);
    return state.timeline.map((_, step) => [...new Set(textsIn(step))]);
}"""


def test_ticks_are_even_within_a_step_and_an_early_hour_of_a_year_is_reached(serve, open_panel):
    panel = open_panel(serve("tiny", None, {"steps": [{"wait": "3 min"}, {"wait": "1 year"}]}))
    panel.text("timeline").click(position={"x": 0.35 * panel.text("timeline").bounding_box()["width"], "y": 15})
    panel.answered()
    assert 1800 < panel["time"] < 7200
    minutes, year = panel.page.evaluate(TICKS)
    assert minutes == ["0", "1 min", "2 min"] and {"1 h", "1 d", "100 d", "1 y"} < set(year)


def test_noise_is_named_and_is_a_term_of_the_inspectors_sum(serve, open_panel):
    noisy = {"machine.potentiometers.read_noise": 2, "machine.potentiometers.write_noise": "30%"}
    panel = open_panel(serve("tiny", None, noisy | {"machine.response.gain": 2}))
    expect(panel.text("damage")).to_have_text("noise on")
    expect(panel.text("learning-note")).to_contain_text("≈")
    expect(panel.text("beyond")).to_be_empty()
    panel.press("t", "r")
    written = panel.text("working").locator("p").nth(1).text_content()
    *weights, noise = (float(term.replace("−", "-")) for term in re.findall(r"[−+]?\d+\.\d", written))
    assert "and noise" in written and abs(noise) > 0.5
    assert 2 * (sum(weights) + noise) == pytest.approx(panel["sums"][0], abs=0.4)


def test_cards_come_from_the_list_or_a_dropped_picture(serve, open_panel):
    panel = open_panel(serve("e-vs-x"), reduced_motion="reduce")
    panel.press("End", "c")
    panel.page.locator("#own-cards").get_by_role("button", name="E").click()
    panel.until("frame.inHand && frame.answer === 0")
    picture, file = Image.new("RGB", (300, 300), "white"), io.BytesIO()
    for ends in ((60, 40, 240, 260), (240, 40, 60, 260)):
        ImageDraw.Draw(picture).line(ends, "navy", 45)
    picture.save(file, "PNG")
    panel.drop("x.png", file.getvalue())
    expect(panel.text("answer")).to_have_text("X")


def test_a_reload_or_a_second_tab_loses_nothing(serve, open_panel):
    address = serve("tiny")
    panel = open_panel(address)
    panel.press("t", "a", "d")
    shown = [panel[key] for key in ("weights", "cells", "time")]
    panel.page.reload()
    panel.answered()
    second = open_panel(address)
    assert [[each[key] for key in ("weights", "cells", "time")] for each in (panel, second)] == [shown, shown]
    expect(panel.text("inspector")).to_be_visible()
    second.press("Home")
    panel.until("frame.time === 0")


def test_less_motion_is_shown_to_someone_who_asks_for_it(serve, open_panel):
    panel = open_panel(serve("tiny"), reduced_motion="reduce")
    expect(panel.text("beyond")).to_contain_text("perfect parts")
    panel.press("s")
    expect(panel.text("sentence")).to_contain_text("stopped after a pass with no mistake")
    assert panel.page.evaluate("() => frames_drawn.filter(frame => frame.racing).length") < panel.page.evaluate(
        "() => 1 + performance.now() / 1000"
    )


OUT_OF_PLACE = """() => [...document.querySelectorAll("main :is(button, select, canvas, p, h2)")].filter((element) => {
    const own = element.getBoundingClientRect();
    const around = (element.closest("section") ?? document.body).getBoundingClientRect();
    const inside = own.left >= around.left && own.right <= around.right && own.bottom <= around.bottom;
    const named = !element.matches("button, select") || element.ariaLabel || element.textContent;
    return own.width && !(named && inside);
}).map((element) => element.outerHTML)"""


def test_the_panel_fits_the_window_and_every_control_has_a_name(serve, open_panel):
    panel = open_panel(serve("alphabet", None, {"machine.association.units": 3000}))
    panel.press("t", "i", "a")
    for width, height in ((1280, 720), (1024, 768)):
        panel.page.set_viewport_size({"width": width, "height": height})
        panel.answered()
        assert panel.page.evaluate(OUT_OF_PLACE) == []
    expect(panel.text("beyond")).to_contain_text("more than the real Mark I had")
    for heading, explained in (("A simulation of", "3,000 A-units (it had 512)"), ("Memory A-units", "its weight")):
        panel.click(heading)
        expect(panel.page.locator(".about:visible")).to_contain_text(explained)
    panel.press("Escape")
    expect(panel.page.locator(".about:visible")).to_have_count(0)


def test_the_panel_gives_a_dials_own_ledger_a_verdict_and_whole_scores(serve, open_panel):
    creeping = {"machine.potentiometers.creep": "0.5 per hour"}
    panel = open_panel(serve("overnight", None, creeping), reduced_motion="reduce")
    run = mark1.run("overnight", None, creeping)
    panel.press("End", "i")
    lasted = span(run.summary["steps"][2]["lasted_s"])
    expect(panel.text("scores")).to_contain_text(f"good enough: 90%fell below it {lasted}")
    expect(panel.text("learning-words")).to_contain_text(f"It fell below that {lasted} into {run.setup.step_name(2)}.")
    apart = np.abs(run.weights[-1] - run.twin["weights"][-1]).mean()
    expect(panel.text("drift-note")).to_contain_text(f"on average {apart:.2f} from")
    panel.press("n")
    ledger = {cause: run.record.arrays[f"ledger/{cause}"][0] for cause in ("commanded", "decay", "creep")}
    terms = dict(re.findall(r"(\w+)\xa0([−+][\d.]+)", panel.text("working").text_content()))
    assert [float(terms[name].replace("−", "-")) for name in ("training", "decay", "creep")] == pytest.approx(
        list(ledger.values()), abs=0.006
    )
    distance = f"{run.weights[-1][0] - run.twin['weights'][-1][0]:+.2f}".replace("-", "−")
    expect(panel.text("drift-note")).to_contain_text(f"{distance} from its twin")
    expect(panel.text("damage")).to_have_text("decay, creep on")
    for name in ("forgetting", "projection-area", "worn-machine", "xor-direct"):
        panel.page.keyboard.type(f"o{name}\n")
        panel.until("frame.time === 0")
        panel.press("i", "End", "Escape")
        assert panel.page.evaluate(CUT_OFF) == []
    expect(panel.text("scores")).to_contain_text("Impossible")
    assert panel["verdict"] == "impossible"
    expect(panel.page.locator(".r-unit small")).to_have_text(["same", "different"])
