"""The one file in Firefox and in WebKit, from disk."""

import numpy as np
import pytest

import mark1
from tests.console.test_other_browsers import firefox, webdriver, webkit

# Downloads go to the test, since each browser's own way to save them differs.
CATCH = """
    window.caught = null;
    const address = URL.createObjectURL;
    URL.createObjectURL = (blob) => (blob.text().then((text) => (window.caught = text)), address(blob));
    HTMLAnchorElement.prototype.click = () => {};
    document.addEventListener("drawn", ({ detail }) => (window.weights = [...detail.weights]));
"""


@pytest.mark.parametrize("engine", [firefox, webkit])
def test_it_trains_draws_teaches_breaks_rewinds_and_downloads(engine, page_file, tmp_path, monkeypatch):
    from selenium.webdriver.support.wait import WebDriverWait

    monkeypatch.setenv("SE_OFFLINE", "true")
    with engine() as driver:

        def until(condition):
            return WebDriverWait(driver, 60, 0.1).until(
                lambda _: driver.execute_script(f"return {condition}"), condition
            )

        def says(text):
            until(f"document.body.dataset.link === 'ready' && sentence.textContent.includes('{text}')")

        def keys(typed):
            webdriver.ActionChains(driver).send_keys(typed).perform()

        def click(text):
            driver.find_element("xpath", f"//dialog[@open]//button[starts-with(., '{text}')]").click()

        driver.get(f"{page_file.as_uri()}#scenario=e-vs-x")
        driver.execute_script(CATCH)
        says("240 A-units wait")
        keys(webdriver.Keys.END)
        says("The test is over")
        pen = webdriver.ActionChains(driver, duration=0).move_to_element(driver.find_element("id", "retina"))
        pen.click_and_hold().move_by_offset(50, 50).move_by_offset(0, -90).release().perform()
        says("Your card lights")
        keys("1")
        until("taught.textContent.startsWith('1') && !play.matches('.moving')")
        keys("k")
        click("Jolt")
        says("jolted")
        broken = driver.execute_script("return weights")
        keys(webdriver.Keys.HOME)
        until("!weights.some(Boolean)")
        keys(webdriver.Keys.END)
        says("jolted")
        keys("w")
        click("Scenario")
        (saved := tmp_path / "saved.yaml").write_text(until("caught"), encoding="utf-8")
        assert np.allclose(mark1.run(saved).weights[-1], broken, atol=1e-5)
        until("JSON.stringify({ ...sessionStorage }).includes('jolt')")
        driver.refresh()
        says("jolted")
