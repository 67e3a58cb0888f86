"""The panel in a notebook: its result, and two of them in a real JupyterLab."""

import json
import os
import socket
import subprocess
import sys

import nbformat
import pytest
from playwright.sync_api import expect

import mark1


def send(panel, **message):
    panel._hear(None, {"page": "a", "kind": "connect"}, [])
    panel._hear(None, {"page": "a", "kind": "message", "text": json.dumps(message)}, [])


def test_the_result_is_the_run_so_far():
    panel = mark1.panel("e-vs-x")
    assert not panel.result().weights[-1].any()
    send(panel, do="seek", step=0, done=30)
    whole = mark1.run("e-vs-x", overrides={"steps": [{"train": {"trials": 30}}]})
    assert (panel.result().weights[-1] == whole.weights[-1]).all()


@pytest.mark.parametrize("name", ["overnight", "and-gate"])
def test_a_run_opens_at_its_end(name):
    run = mark1.run(name)
    assert (mark1.panel(run).result().weights[-1] == run.weights[-1]).all()


def test_a_simulator_opens_with_what_was_done_to_it():
    simulator = mark1.Simulator("tiny")
    simulator.show("T")
    simulator.teach("T")
    assert simulator.weights.any() and (mark1.panel(simulator).result().weights[-1] == simulator.weights).all()


CELLS = [
    "import mark1\nmine = mark1.panel(classes=['ell', 'tee'])\nmine",
    "other = mark1.panel('tiny')\nother",
    "",
]
ASKED = "run = mine.result(); print('weights', run.weights[-1].any(), other.result().weights[-1].any()); run.figure()"


@pytest.fixture
def lab(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python"}}
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, CELLS)), metadata=kernel)
    nbformat.write(notebook, tmp_path / "a.ipynb")
    homes = {f"JUPYTER{name}_DIR": str(tmp_path / "home") for name in ("_CONFIG", "_RUNTIME", "LAB_WORKSPACES")}
    options = ["--no-browser", "--allow-root", f"--port={port}", "--IdentityProvider.token=t"]
    options += ["--LabApp.news_url=None", "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    options += ["--LabApp.extension_manager=readonly"]
    command = [sys.executable, "-m", "jupyterlab", *options]
    with subprocess.Popen(command, cwd=tmp_path, env=os.environ | homes, stderr=subprocess.PIPE, text=True) as server:
        try:
            next(line for line in server.stderr if "is running at" in line)
            yield f"http://127.0.0.1:{port}/doc/tree/a.ipynb?token=t"
        finally:
            server.terminate()
            server.communicate()


def test_two_panels_in_jupyterlab_keep_apart_from_each_other_and_from_typing(browser, lab):
    with browser.new_context(viewport={"width": 1400, "height": 2400}) as context:
        context.set_default_timeout(90_000)
        page = context.new_page()
        page.goto(lab)
        cells = page.locator(".jp-Cell .cm-content")
        page.get_by_text("| Idle").wait_for()
        page.wait_for_timeout(1000)  # until then, JupyterLab may say that the kernel is still starting
        for number in range(2):
            cells.nth(number).click()
            page.keyboard.press("Control+Enter")
            page.frame_locator(f"iframe >> nth={number}").locator("#retina").wait_for()
        mine = page.frame_locator("iframe >> nth=0")
        box = mine.locator("#retina").bounding_box()
        page.mouse.move(box["x"] + 0.3 * box["width"], box["y"] + 0.2 * box["height"])
        page.mouse.down()
        page.mouse.move(box["x"] + 0.3 * box["width"], box["y"] + 0.8 * box["height"], steps=5)
        page.mouse.up()
        mine.get_by_role("button", name="Teach ell").click()
        expect(mine.locator("#sentence")).to_contain_text("Rehearsed", timeout=60_000)
        cells.nth(2).click()
        page.keyboard.type("# e s t z ")  # each of which is a key of the panel's
        page.keyboard.press("Enter")
        page.keyboard.insert_text(ASKED)
        page.keyboard.press("Control+Enter")
        expect(page.locator(".jp-OutputArea-output pre").last).to_contain_text("weights True False", timeout=60_000)
        expect(page.locator(".jp-RenderedImage img")).to_be_visible(timeout=60_000)
