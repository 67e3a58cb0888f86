"""The console and a replay in Firefox and in WebKit, Safari's engine. Selenium drives them."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

import mark1
from mark1.console.replay import write_replay

webdriver = pytest.importorskip("selenium.webdriver", reason="needs selenium")
LIT_PIXELS = """
    const canvas = document.getElementById(arguments[0]);
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return new Uint32Array(data.buffer).filter((pixel) => pixel === 0xffbff2ff).length;
"""  # in the colour of a lamp


def program(*names):
    if not (path := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip(f"needs {names[0]} on PATH")
    return path


@contextmanager
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("-headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver"))) as driver:
        yield driver


@contextmanager
def webkit():
    path, options = program("WebKitWebDriver"), webdriver.WebKitGTKOptions()
    options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser")))
    options.add_argument("--automation")
    with subprocess.Popen([program("Xvfb"), "-displayfd", "1"], stdout=subprocess.PIPE, text=True) as screen:
        try:
            environment = os.environ | {"DISPLAY": f":{screen.stdout.readline().strip()}"}
            with webdriver.WebKitGTK(options, webdriver.WebKitGTKService(path, env=environment)) as driver:
                yield driver
        finally:
            screen.terminate()


@pytest.mark.parametrize("engine", [firefox, webkit])
def test_it_steps_draws_teaches_undoes_and_replays(engine, serve, tmp_path, monkeypatch):
    from selenium.webdriver.support.wait import WebDriverWait

    monkeypatch.setenv("SE_OFFLINE", "true")
    with engine() as driver:

        def shows(name, text):
            content = f"return document.getElementById('{name}')?.textContent ?? ''"
            WebDriverWait(driver, 30, 0.05).until(lambda _: text in driver.execute_script(content), text)

        def keys(typed):
            webdriver.ActionChains(driver).send_keys(typed).perform()

        driver.get(serve("e-vs-x"))
        shows("sentence", "wait for the first card")
        assert driver.execute_script(LIT_PIXELS, "retina") == 0
        pen = webdriver.ActionChains(driver, duration=0).move_to_element(driver.find_element("id", "retina"))
        pen.click_and_hold().move_by_offset(50, 50).move_by_offset(0, -90).release().perform()
        shows("sentence", "Your card lights")
        assert driver.execute_script(LIT_PIXELS, "retina") > 100
        keys("2")
        shows("sentence", "and now it says X")
        keys("z")
        shows("notice", "Took back the lesson X")
        keys("o")
        shows("shelf", "tiny")
        driver.execute_script("document.querySelector(`#shelf [title^='tiny:']`).click()")
        shows("title", "Small enough for paper")

        driver.get(write_replay(mark1.run("tiny"), tmp_path / "tiny.html").as_uri())
        shows("sentence", "Press Play")
        keys("ee")
        shows("sentence", "Card T lights 5 photocells and fires 3 A-units.")
        assert driver.execute_script(LIT_PIXELS, "rack") > 100
