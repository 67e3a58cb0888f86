"""The figures show what the run did."""

import shutil
import subprocess

import numpy as np
import pytest
from PIL import Image, ImageSequence
from sklearn import datasets

import mark1

pytestmark = pytest.mark.filterwarnings("error")


def words(fig):
    return " ".join(text.get_text() for text in fig.texts)


def boundary(axes):
    """The two ends of the one solid line that runs from one edge of the frame to another."""
    frame = np.array([axes.get_xlim(), axes.get_ylim()]).T
    solid = (line.get_xydata() for line in axes.lines if line.get_linestyle() == "-")
    (ends,) = [ends for ends in solid if len(ends) == 2 and np.isclose(ends[:, None], frame).any(axis=(1, 2)).all()]
    return ends


def classes(axes):
    """The places of each class's examples."""
    return [line.get_xydata() for line in axes.lines if line.get_linestyle() == "None"]


def test_the_line_normal_and_offset_are_those_of_the_weights():
    axes = mark1.run("and-gate").figure().axes[0]
    assert boundary(axes) @ [3, 2] == pytest.approx([4, 4])
    (arrow,) = axes.texts
    assert np.linalg.norm(arrow.xy) == pytest.approx(4 / 13**0.5)
    along = np.subtract(arrow.xyann, arrow.xy)
    assert along / np.linalg.norm(along) == pytest.approx(np.array([3, 2]) / 13**0.5)


def test_a_projection_is_admitted_and_keeps_each_example_on_its_side(neuron, table):
    run = neuron(table(*datasets.load_iris(return_X_y=True), only=[1, 2]), passes=200)
    fig = run.figure("boundary")
    assert "4 dimensions, projected on w" in words(fig)
    answers = (run.predictions["answer"] == "2").reshape(2, 50)
    beyond = [(places[:, 0] > boundary(fig.axes[0])[0, 0]).tolist() for places in classes(fig.axes[0])]
    assert 0 < answers.sum() < 100 and sorted(beyond) == sorted(answers.tolist())


@pytest.mark.parametrize("figure", ["hidden", "two-units"])
def test_after_the_hidden_layer_a_line_parts_xor(figure):
    after = mark1.run("xor-mlp", overrides={"compare.seeds": 3, "mlp.passes": 300}).figure(figure).axes[1]
    start, end = boundary(after)
    off, on = (np.sign((places - start) @ ((end - start)[::-1] * [1, -1])) for places in classes(after))
    assert abs(off.sum() - on.sum()) == 4


def test_xor_opens_with_its_cycle():
    fig = mark1.run("xor").figure()
    assert "The cycle" in words(fig) and len(fig.axes) == 4
    assert fig.axes[-1].get_xlabel() == "from w = (1, 1), b = 1\nto w = (0, 0), b = 0"


@pytest.mark.parametrize(
    ("model", "data", "settings"),
    [
        ("neuron", {"points": [[0, 0, "a"], [0, 0, "b"]]}, {"bias": False}),
        ("neuron", {"points": [[1, "a"], [2, "b"]]}, {}),
        ("neuron", {"gate": "and"}, {"start": {"weights": [1, 1], "bias": -1.5}}),
        ("mlp", {"points": [[1, 1, 1, "a"], [2, 1, 1, "b"], [3, 1, 1, "c"]]}, {"hidden": 1, "passes": 0}),
    ],
)
def test_odd_examples_still_get_a_report(tmp_path, model, data, settings):
    folder = mark1.run({"model": model, "data": data, model: settings}).save(tmp_path / "run")
    assert (folder / "report.html").read_text(encoding="utf-8").count("<img") == len(list(folder.glob("*.png"))) > 1


@pytest.mark.parametrize(("name", "overrides", "frames"), [("xor", {}, 21), ("xor-mlp", {"mlp.passes": 2}, 3)])
def test_the_animation_has_a_frame_for_each_moment(tmp_path, name, overrides, frames):
    with Image.open(mark1.run(name, overrides=overrides).plot(tmp_path / "a.gif", "animation")) as gif:
        assert gif.n_frames == frames


def test_an_animation_is_short_and_the_same_in_each_format(tmp_path):
    run = mark1.run("convergence")
    with Image.open(run.plot(tmp_path / "a.gif", "animation")) as gif:
        frames = [frame.info["duration"] / 1000 for frame in ImageSequence.Iterator(gif)]
    assert run.summary["updates"] > 15 and sum(frames) < 25
    assert f"/Count {len(frames)} ".encode() in run.plot(tmp_path / "a.pdf", "animation").read_bytes()


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("ffprobe"), reason="needs ffmpeg")
def test_an_mp4_lasts_as_long_as_the_gif(tmp_path):
    run, asking = mark1.run("xor"), ["ffprobe", "-v", "error", "-show_entries", "format=duration", "-of", "csv=p=0"]
    files = [run.plot(tmp_path / name, "animation") for name in ("a.gif", "a.mp4")]
    gif, mp4 = (float(subprocess.check_output([*asking, file])) for file in files)
    assert mp4 == pytest.approx(gif, abs=0.1)


def test_a_figure_with_nothing_to_show_says_why(mlp):
    with pytest.raises(mark1.InputError, match="compares no sizes"):
        mlp({"gate": "and"}).figure("widths")


def test_the_boundary_says_how_far_its_dotted_lines_are_from_the_best_line():
    points = [[9, 0, "a"], [9, 3, "a"], [12, 0, "b"], [12, 3, "b"]]
    run = mark1.run({"model": "neuron", "data": {"points": points}, "neuron": {"passes": 9}})
    (label,) = (text.get_text() for text in run.figure("boundary").legends[0].get_texts() if "best" in text.get_text())
    assert "1.5" in label and run.summary["margin"] < 0.2
