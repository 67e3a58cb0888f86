"""Python, the console and a written scenario work each fact out in one place, and so agree on it."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mark1
from mark1.console.constants import GLIDE_S
from mark1.console.perceptron.panel import INTERVENTIONS
from tests.console.sessions import do, frame, opened, saved_run, settle, weights

ROUND = [{"train": {"trials": 6}}, {"test": {"trials": 3}}]
SHAFTS = {"creep_spread": "1 per h", "read_noise": 0.2, "write_noise": "20%"}
SCHEDULED = {
    "machine": {"association": {"units": 48}, "potentiometers": SHAFTS},
    "cards": {"letters": "EXT", "vary": {"shift": 1}},
    "steps": [{"train": {"trials": 12}}, {"repeat": {"times": 3, "every": "10 min", "steps": ROUND}}],
    "faults": [{"kind": "dead-unit", "count": 9, "about_every": "20 min", "lasts": "3 min"}],
}
BITMAP = ["X" * 20 if row % 5 == 2 else "X" + "." * 19 for row in range(20)]
CELLS = [cell for cell, mark in enumerate("".join(BITMAP)) if mark == "X"]
ACTIONS = st.lists(st.tuples(st.integers(0, 7), st.sampled_from([*INTERVENTIONS, "E", "T"])), min_size=1, max_size=4)


def agreed_run(actions):
    """Do some actions in Python and in the console, check that every way in agrees, and give the run."""
    sim, session = mark1.Simulator(SCHEDULED), opened(SCHEDULED)
    for trials, name in actions:
        for _ in range(trials):
            if not sim.finished:
                sim.step()
                do(session, "step", stride="trial")
        if name in INTERVENTIONS:
            sim.do(INTERVENTIONS[name][1])
            do(session, "intervene", name=name)
        else:
            sim.do({"show": {"bitmap": BITMAP, "teach": name}})
            do(session, "clear")
            do(session, "draw", cells=CELLS)
            do(session, "press", number="EXT".index(name), how="correct")
        do(settle(session), "put_down")
        assert (frame(session)["time"], weights(session).tolist()) == (sim.time_s, sim.weights.tolist())
    sim.finish()
    do(session, "seek", step=99, done=0)
    runs = sim.result(), saved_run(settle(session), whole=True), mark1.run(sim.result().scenario)
    for run in runs:
        assert (run.times[-1], run.weights[-1].tolist()) == (frame(session)["time"], weights(session).tolist())
        assert [run.accuracy["cards"][-1]] == frame(session)["scores"]
        assert run.headline() == runs[0].headline()
    return runs[0]


@settings(max_examples=6)
@given(ACTIONS)
def test_the_same_actions_give_the_same_machine_by_every_way_in(actions):
    agreed_run(actions)


def test_a_run_with_every_kind_of_hand_action_has_a_report(tmp_path):
    run = agreed_run([(1, name) for name in ["E", *INTERVENTIONS]])
    assert (run.save(tmp_path / "run") / "report.html").is_file()


def test_rounds_keep_their_times_after_a_hand_action():
    session = opened(SCHEDULED | {"steps": SCHEDULED["steps"][1:]})
    do(session, "seek", step=0, done=2)
    do(session, "intervene", name="jolt")
    do(session, "intervene", name="test")
    steps = saved_run(settle(session), whole=True).summary["steps"]
    assert [step["start_s"] for step in steps if step["kind"] == "train"][-2:] == [600, 1200]


FADING = {
    "machine": {"potentiometers": {"retention": [["20 s", 1], ["1 year", 0.343]], "retention_spread": "40%"}},
    "cards": {"letters": "A-Z"},
    "steps": [{"train": {"passes": 30}}, {"wait": "1 year"}],
    "faults": [{"kind": "dead-photocell", "share": "10%", "at": "200 days", "lasts": "1 day"}],
}


@pytest.mark.parametrize("days", [0.01, 12, 200.5, 364])
def test_the_accuracy_at_any_moment_is_a_count_made_card_by_card(days):
    session = opened(FADING)
    do(session, "seek", step=1, done=days / 365)
    settle(session)
    sim = mark1.Simulator(FADING | {"steps": FADING["steps"][:1]})
    sim.finish()
    wait = sim.do({"wait": f"{frame(session)['time'] - sim.time_s:.6f} s"})
    counted = np.mean([sim.look(name).answer == name for name in sim.classes])
    run = sim.result()
    assert 0 < counted < 1
    assert frame(session)["scores"] == [counted] == [run.accuracy["cards"][-1]] == [wait["accuracy_after"]]
    assert run.accuracy_curve()[1][-1] == counted


def test_a_jolt_shows_its_loss_at_once_and_the_curve_has_both_sides_of_it():
    faults = [{"kind": "jolt", "size": 30, "at": "9 s"}]
    changes = {"machine.potentiometers.start": [-1.5, 2, 0, -1.5], "steps": [{"test": {"trials": 8}}], "faults": faults}
    session = opened(mark1.run("tiny", overrides=changes).scenario)
    scores = {}
    while not session.panel.cursor.at_end:
        session.panel.cursor.next_event()
        scores[frame(session)["time"]] = frame(session)["scores"][0]
    assert scores[7.5] == 1 > scores[9]
    samples = [sample["real"]["scores"][0] for sample in session.view()["samples"] if sample["position"] == (0, 3.5)]
    assert samples == [1, scores[9]]


def test_a_noisy_reading_stays_on_the_lamps_until_the_next_card_is_up():
    session = opened(mark1.run("tiny", overrides={"machine.potentiometers.read_noise": 2}).scenario)
    do(session, "step", stride="trial")
    read = frame(session)
    do(session, "play")
    session.panel.tick(1)
    assert frame(session)["time"] == read["time"] + 1
    assert frame(session) | {"time": read["time"]} == read


@pytest.mark.parametrize(("action", "arguments"), [("play", {}), ("step", {"stride": "step"})])
@pytest.mark.parametrize(("wait", "halfway_s"), [("16 h", 8 * 3600), ("1 year", 137_000)])
def test_a_wait_is_crossed_at_an_even_pace_on_the_timelines_scale(action, arguments, wait, halfway_s):
    session = opened({"cards": {"letters": "EX"}, "machine": {"association": {"units": 8}}, "steps": [{"wait": wait}]})
    do(session, action, **arguments)
    for _ in range(6):
        session.panel.tick(GLIDE_S / 12)
    assert frame(session)["time"] == pytest.approx(halfway_s, rel=0.01)
    assert frame(settle(session))["position"] == (0, 1)


def test_a_set_step_is_told_in_words():
    changes = {"machine.potentiometers.retention": [["20 s", "100%"], ["1 h", "50%"]], "training.pulse": "2 s"}
    session = opened({"cards": {"letters": "EX"}, "steps": [{"set": changes}]})
    do(session, "step", stride="event")
    assert frame(session)["sentence"] == "The operator set retention to a curve of 2 points and training pulse to 2 s."


def test_a_verdict_is_worked_out_again_after_an_edit():
    session = opened({"seed": 1, "cards": {"letters": "A-Z"}, "steps": [{"train": {"passes": 3}}]})
    verdicts = []
    for name in ("jolt", "pull"):  # either makes the training step 1
        do(session, "seek", step=0, done=0)
        do(session, "intervene", name=name)
        do(session, "put_down")
        do(settle(session), "seek", step=9, done=0)
        verdicts.append(session.panel.cursor.verdict().reason)
        assert verdicts[-1] in saved_run(session).summary["notes"][-1]
        do(session, "undo")
    assert all(verdicts) and verdicts[0] != verdicts[1]
