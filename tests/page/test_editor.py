"""The scenario editor: its text and controls, and the dialog in the served console."""

import pytest
import yaml
from PIL import Image

from mark1.console.editor.text import CONTROLS, brief, control_values, with_control
from mark1.errors import InputError
from mark1.scenario import builtin
from mark1.scenario.document import Document
from mark1.scenario.reader import read
from tests.console.sessions import do, opened


def resolved(text):
    return read(Document.from_text(text, "x")).resolved()


@pytest.mark.parametrize("name", builtin.paths())
def test_the_text_leaves_out_defaults_and_nothing_else(name):
    whole = resolved(builtin.paths()[name].read_bytes())
    assert resolved(text := brief(whole)) == whole
    assert ": null" not in text


def test_a_setting_that_differs_from_its_preset_stays_though_it_is_the_usual_default():
    whole = resolved("machine: {preset: ideal, retina: {lag: 0.03 s}}\ncards: {letters: AB}\nsteps: [test]")
    machine = yaml.safe_load(brief(whole))["machine"]
    assert machine == {"preset": "ideal", "retina": {"lag": whole["machine"]["retina"]["lag"]}}


@pytest.mark.parametrize(
    "text",
    [
        "# mine\ncards: {letters: AB}\nsteps: [test]",
        "# mine\ncards: {letters: AB}\nsteps: [test]\nMachine:\n  Association: {Units: 9}",
        "machine:\n  association: {units: 9}  # mine\n\n# the cards\ncards: {letters: AB}\nsteps: [test]",
        "{cards: {letters: AB}, machine: {preset: ideal}, steps: [test]}",
    ],
)
def test_each_control_sets_its_value_and_keeps_the_comments(text):
    values = dict(zip(CONTROLS, ["64", "7", "3", "-1", "8 h", "0.5 per hour"], strict=True))
    changed = text
    for control, value in values.items():
        changed = with_control(changed, control, value)
    assert control_values(Document.from_text(changed, "x")) == values
    assert resolved(changed)["machine"]["potentiometers"]["decay_time"] == "8 h"
    assert ("# mine" in changed) == ("# mine" in text)


def test_a_files_comments_outlast_hand_actions_saving_and_undo():
    session = opened("tiny")
    text = "# mine\ntitle: 'a # b'\ncards: {letters: AB}  # two\nsteps:\n  - show:\n      bitmap: |\n        #.\n"
    do(session, "open_text", text=text)
    assert do(session, "source")["text"] == text
    do(session, "intervene", name="jolt")
    do(session, "open_text", text=session.text())
    edited = do(session, "source")["text"]
    assert edited.startswith("# mine\n# cards: {letters: AB}  # two\ntitle:")
    assert ("jolt" in edited, "end_stops" in edited) == (True, False)
    for _ in range(2):
        do(session, "undo")
    assert do(session, "source")["text"] == text
    do(session, "open_scenario", name="e-vs-x")
    assert do(session, "source")["text"] == builtin.paths()["e-vs-x"].read_text("utf-8")


def test_an_edit_does_not_read_the_pictures_again(pictures, monkeypatch):
    session = opened(pictures)
    monkeypatch.setattr(Image, "open", None)
    do(session, "open_edited", text=do(session, "source")["text"].replace("units: 64", "units: 32"))
    assert session.view()["layout"]["aUnits"] == 32


def test_checking_a_text_reads_no_file():
    with pytest.raises(InputError, match=r"scenario:2: .* is a file"):
        do(opened("tiny"), "check_text", text="steps: [test]\ncards: {folder: /home}")


def test_a_slip_is_shown_at_its_line_and_the_mended_scenario_runs(serve, open_panel, tmp_path):
    panel = open_panel(serve("e-vs-x", None, {"steps.0.train.trials": 50}), reduced_motion="reduce")
    page, text = panel.page, panel.page.locator("#editor-text")
    panel.click("Edit")
    page.get_by_label("A-units", exact=True).fill("many")
    panel.click("Run to the end")
    assert "many" in page.locator("#editor-error").inner_text()
    page.get_by_label("A-units", exact=True).fill("48")
    text.focus()
    page.wait_for_function("() => document.getElementById('editor-text').value.includes('units: 48')")

    sound = f"{text.input_value()}# my comment\n"
    text.fill(sound.replace("units: 48", "unitz: 48"))
    panel.click("Run to the end")
    line = next(number for number, line in enumerate(sound.splitlines(), 1) if "units: 48" in line)
    assert page.locator("#editor-error").inner_text().startswith(f"Line {line}: ")
    assert page.locator("#editor-lines mark").inner_text().strip() == str(line)

    text.fill(sound)
    panel.click("Run to the end")
    panel.until("frame.weights.length === 48 && frame.position[0] === 1 && !frame.seeking")
    panel.click("Edit")
    assert text.input_value() == sound
    panel.press("Escape")
    with Image.open(panel.download("Drift plot", tmp_path)) as picture:
        assert picture.height > 400
        assert len(picture.getcolors(1_000_000)) > 100


def test_a_new_title_gives_a_new_name():
    session = opened("tiny")
    do(session, "open_edited", **do(session, "source"))
    assert session.panel.name == "tiny"
    do(session, "open_edited", text="title: My gate\nmodel: neuron\ndata: {gate: and}")
    assert session.panel.name == "my-gate"
