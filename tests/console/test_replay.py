"""Writing replays. test_panel.py opens them."""

import base64
import gzip
import json
import math
import re

import numpy as np
import pytest

import mark1
from mark1.analysis.recording import record_of
from mark1.api.entry import prepare
from mark1.api.perceptron import PerceptronRun
from mark1.console.replay import write_replay
from mark1.simulation.simulation import Simulation


def film(path):
    return json.loads(gzip.decompress(base64.b64decode(re.search('id="film">"([^"]*)', path.read_text("utf-8"))[1])))


def test_an_interrupted_run_is_filmed_as_far_as_it_went(tmp_path):
    simulation = Simulation.recorded(prepare("e-vs-x"))
    simulation.advance((0, 40))
    simulation.abandon()
    run = PerceptronRun(record_of(simulation))
    frames = film(write_replay(run, tmp_path / "cut.html"))["frames"]
    assert (frames[-1]["position"], frames[-1]["time"]) == ([0, 40], run.times[-1])
    assert [frame["position"] for frame in frames] == sorted(frame["position"] for frame in frames)


def test_a_run_that_would_come_out_differently_is_refused(tmp_path):
    run = mark1.run("tiny")
    run.record.arrays["weights"] = np.zeros_like(run.weights)
    with pytest.raises(mark1.InputError, match="no longer comes out"):
        write_replay(run, tmp_path / "tiny.html")
    assert not list(tmp_path.iterdir())


def test_every_filmed_mistake_is_marked_once(tmp_path):
    run = mark1.run("alphabet")
    wrong = {int(trial) + 1 for trial in run.trials["trial"][(run.trials["right"] == 0) & (run.trials["step"] == 0)]}
    frames = [each for each in film(write_replay(run, tmp_path / "a.html"))["frames"] if each["position"][0] == 0]
    filmed = {math.ceil(frame["position"][1]) for frame in frames}
    marked = [math.ceil(frame["position"][1]) for frame in frames if frame["mistake"]]
    assert marked == sorted(wrong & filmed)
    assert len(marked) > 40
