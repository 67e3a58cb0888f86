"""The one file in Firefox and in WebKit, from disk."""

import numpy as np

import mark1
from tests.console.other_browsers import webdriver, window  # noqa: F401

# Downloads go to the test, since each browser's own way to save them differs.
CATCH = """
    window.caught = null;
    const address = URL.createObjectURL;
    URL.createObjectURL = (blob) => (blob.text().then((text) => (window.caught = text)), address(blob));
    HTMLAnchorElement.prototype.click = () => {};
    document.addEventListener("drawn", ({ detail }) => (window.weights = [...detail.weights]));
"""


def test_it_trains_draws_teaches_breaks_rewinds_and_downloads(page_file, window, tmp_path):  # noqa: F811
    window.driver.get(page_file.as_uri())
    window.driver.execute_script(CATCH)
    window.says("task is to tell")
    window.keys(webdriver.Keys.END)
    window.says("In the test it was")
    window.keys(webdriver.Keys.ESCAPE)
    window.draw()
    window.keys("1k")
    window.choose("Jolt")
    window.says("jolt")
    broken = window.until("weights")
    window.keys(webdriver.Keys.HOME)
    window.until("!weights.some(Boolean)")
    window.keys(webdriver.Keys.END)
    window.says("jolt")
    window.keys("w")
    window.choose("Scenario")
    (saved := tmp_path / "saved.yaml").write_text(window.until("caught"), encoding="utf-8")
    run = mark1.run(saved)
    assert [step["kind"] for step in run.summary["steps"]] == ["train", "test", "show", "fault"]
    assert np.allclose(run.weights[-1], broken, atol=1e-5)
    window.until("JSON.stringify({ ...sessionStorage }).includes('jolt')")
