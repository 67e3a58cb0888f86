"""The frame rate of the textbook's panels with 500 points in Chromium, in the console and in the one-file page."""

import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from mark1.api.entry import prepare
from mark1.console.session import Session
from mark1.page.build import live_page
from mark1.rng import stream
from tests.benchmarks.console import TIMED, row
from tests.console.conftest import chromium_path, serving

# The frames of the session that are drawn in a second, while it plays or while a point is dragged in a circle.
FRAME_RATE = """async (dragging) => {
    const { send } = await import("mark1/web/link.js");
    const { state } = await import("mark1/web/state.js");
    const seen = new Set();
    const note = () => seen.add(dragging ? state.parts.points : state.frame.position[1]);
    document.addEventListener("drawn", note);
    for (const began = performance.now(); performance.now() < began + 3000; await new Promise(requestAnimationFrame)) {
        const [across, up] = [Math.cos, Math.sin].map((wave) => 0.5 + 0.3 * wave(performance.now() / 300));
        if (dragging) send({ do: "move_point", point: 0, across, up, continues: true }, { latest: true });
    }
    document.removeEventListener("drawn", note);
    return seen.size / 3;
}"""


def scenarios():
    """The classes overlap, so that training never ends early."""
    inputs = stream(0, "benchmark").normal(size=(500, 2))
    data = {"points": [[x + n % 2, y, n % 2] for n, (x, y) in enumerate(inputs.tolist())]}
    return {model: prepare({"model": model, "data": data}) for model in ("neuron", "mlp")}


def frame_rates(browser, address, what):
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    page.goto(address)
    page.wait_for_selector("body[data-link=ready]", timeout=120_000)
    for action in ({"do": "speed", "number": 4}, {"do": "play"}):
        page.evaluate(TIMED, action)
    playing = page.evaluate(FRAME_RATE, False)
    page.evaluate(TIMED, {"do": "seek", "step": 1, "done": 0})
    for doing, rate in (("playing", playing), ("dragging a point", page.evaluate(FRAME_RATE, True))):
        row(f"{what}: frames a second, {doing}", rate, "", "30", rate >= 30)
    page.context.close()


def main():
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path())
        for model, ready in scenarios().items():
            with serving(Session(ready), Path(scratch)) as address:
                frame_rates(browser, address, f"{model}, console")
            file = Path(scratch, "mark1.html")
            file.write_text(live_page({model: ready}), encoding="utf-8")
            frame_rates(browser, file.as_uri(), f"{model}, page")


if __name__ == "__main__":
    main()
