"""The machine that a program holds."""

import _thread
import copy
import pickle
import tempfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mark1
from tests.cli.calling import default_ctrl_c
from tests.simulation.random_scenarios import SCENARIOS, STEPS, allowed, assert_same, some, spans

BLANK = {"machine": {"preset": "ideal", "association": {"units": 64}}, "cards": {"letters": "EX"}}
CALLS = st.lists(
    st.one_of(
        st.tuples(some("show"), some("E", "X", 0, 1)),
        st.tuples(some("teach"), some("E", "X")),
        st.tuples(some("press"), some(-1, 0.5)),
        st.tuples(some("wait"), spans(0, 50)),
        st.tuples(
            some("do"), STEPS | some({"repeat": {"for": "2 min", "every": "50 s", "steps": [{"test": {"trials": 3}}]}})
        ),
        st.tuples(some("step"), st.integers(1, 8)),
        st.tuples(some("weights"), st.integers(0, 9)),
        st.tuples(some("finish"), st.none()),
    ),
    max_size=8,
)


def call(sim, scenario, name, value):
    r_units = len(sim.look("E").sums)
    if name == "show":
        sim.show(value if isinstance(value, str) else np.random.default_rng(value).integers(256, size=(20, 20)))
    elif name in ("teach", "press"):
        try:
            sim.teach(value) if name == "teach" else sim.press([value] * r_units, "0.7 s")
        except mark1.InputError as error:
            assert "no card is up" in str(error)
    elif name == "step":
        for _ in range(value):
            if not sim.finished:
                sim.step()
    elif name == "weights":
        sim.weights = np.random.default_rng(value).random(len(sim.weights))
    elif name == "finish":
        sim.finish()
    elif name == "wait":
        sim.wait(value)
    else:
        sim.do(allowed(value, scenario))


@given(SCENARIOS, CALLS, CALLS)
def test_any_mix_of_calls(scenario, calls, others):
    """One machine is left alone. Another is forked, looked at and asked for results, and a third is a fork's fork."""
    sim, disturbed, forked = (mark1.Simulator(scenario) for _ in range(3))
    for each in calls:
        child, forked = disturbed.fork(), forked.fork()
        for other in others[:1]:
            call(child, scenario, *other)
        disturbed.look(np.ones((3, 20, 20)))
        for machine in (sim, disturbed, forked):
            call(machine, scenario, *each)
        if each == calls[len(calls) // 2]:
            disturbed.result()
    run = sim.result()
    assert_same(disturbed.result(), run)
    assert_same(forked.result(), run)
    assert_it_saves_and_repeats(sim, run)


def assert_it_saves_and_repeats(sim, run):
    assert run.times[-1] == sim.time_s
    np.testing.assert_array_equal(run.weights[-1], sim.weights)
    np.testing.assert_allclose(sum(run.ledger.values()), run.weights[-1] - run.weights[0], atol=1e-9)
    with tempfile.TemporaryDirectory() as folder:
        again = mark1.run(run.save(Path(folder, "run"), report=False))
    assert again.summary["same_as_original"]
    np.testing.assert_equal(again.trials, run.trials)
    assert len(run.twin["times"]) and run.report_content().paragraphs
    for number, step in enumerate(run.summary["steps"]):
        assert run.trials["corrected"][run.trials["step"] == number].sum() == step.get("corrections", 0)


def test_a_lesson_worked_by_hand():
    sim = mark1.Simulator(BLANK)
    reading = sim.show("X")
    assert (reading.answer, reading.lamps, reading.lit.shape, sim.time_s) == (None, "?", (20, 20), 2.5)
    assert sim.teach("X") and sim.time_s == 3.5
    assert sim.weights.tolist() == reading.firing.tolist() and reading.firing.any()
    assert not sim.teach("X")
    sim.press([-0.5], "3 s")
    after = sim.look("X")
    assert (after.answer, after.lamps, after.sums.tolist()) == ("E", "0", [-0.5 * reading.firing.sum()])
    run = sim.result()
    assert {key: run.trials[key].tolist() for key in ("class", "answer", "pulse_s")} == {
        "class": ["X"],
        "answer": ["(undecided)"],
        "pulse_s": [4.0],
    }


def test_assigned_weights_are_used_at_once_and_booked_as_a_reset():
    sim = mark1.Simulator(BLANK)
    sim.do({"train": {"trials": 20}})
    trained = sim.weights
    assert sim.do("test")["accuracy"] == 1
    sim.weights = -trained
    assert sim.look("E").answer == "X"
    assert sim.do("test")["accuracy"] == 0
    np.testing.assert_array_equal(sim.result().ledger["reset"], -2 * trained)
    with pytest.raises(ValueError, match="read-only"):
        sim.weights[0] = 1


def test_a_step_put_into_a_repeat_keeps_its_schedule_and_its_settings_carry_on():
    rounds = {"repeat": {"times": 3, "every": "1 min", "steps": [{"train": {"trials": 4, "rule": "forced"}}]}}
    sim = mark1.Simulator(BLANK | {"steps": [rounds]})
    sim.step()
    sim.do({"set": {"training.pulse": "2 s"}})
    sim.finish()
    run = sim.result()
    assert [(step["start_s"], step["trials"]) for step in run.summary["steps"] if step["kind"] == "train"] == [
        (0, 1),
        (3.5, 3),
        (60, 4),
        (120, 4),
    ]
    assert run.trials["pulse_s"].tolist() == [1] + [2] * 11


def test_a_run_gives_a_machine_that_goes_on(tmp_path):
    first = mark1.run("e-vs-x", overrides={"steps.0.train.trials": 100, "faults": [{"kind": "dead-unit", "count": 9}]})
    sim = mark1.Simulator(first)
    assert sim.time_s == 0
    np.testing.assert_array_equal(sim.weights, first.weights[-1])
    card = sim.look("E").lit
    assert sim.look(card).sums.tolist() == first.classify(card)[0].sums
    sim.do({"train": {"trials": 50}})
    assert mark1.run(sim.result().save(tmp_path / "more", report=False)).summary["same_as_original"]


@pytest.mark.parametrize("moment", ["change", "read", "press"])
def test_ctrl_c_in_a_loop_of_lessons_waits_for_the_call_to_end(moment):
    def interrupt(event):
        if event.kind == moment and event.instant.time_s < 3:
            _thread.interrupt_main()

    sim = mark1.Simulator(BLANK, trace=interrupt)
    with default_ctrl_c(), pytest.raises(KeyboardInterrupt):
        sim.show("E")
        sim.teach("E")
    assert sim.time_s == (3.5 if moment == "press" else 2.5)
    sim.wait("1 s")
    assert not sim.result().summary["interrupted"]


def test_a_trace_that_raises_ends_the_run_and_keeps_it():
    sim = mark1.Simulator("tiny", trace=lambda event: event.instant.time_s < 5 or 1 / 0)
    with pytest.raises(ZeroDivisionError):
        sim.finish()
    assert sim.result().summary["steps"][0]["trials"] == 1


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy])
def test_a_copy_is_a_fork(duplicate):
    sim = mark1.Simulator(BLANK)
    duplicate(sim).wait("1 h")
    assert sim.time_s == 0


def test_a_pickled_simulator_goes_on_where_it_was():
    sim = mark1.Simulator("overnight", overrides={"steps.0.train.for": "2 min"})
    sim.step()
    sim.show("X")
    other = pickle.loads(pickle.dumps(sim))
    for each in (sim, other):
        each.teach("E")
        each.finish()
    assert_same(other.result(), sim.result())


@pytest.mark.parametrize("name", ["X", "none"])
def test_an_array_that_was_shown_has_no_class_when_the_run_is_made_again(name, tmp_path):
    sim = mark1.Simulator({"cards": {"classes": {"E": {"letter": "E"}, name: {"letter": "X"}}}})
    sim.show(np.eye(20))
    sim.show(np.tri(20))
    sim.wait("1 h")
    sim.teach("E")
    run = sim.result()
    assert "from Python, with 0 corrections" in " ".join(run.report_content().paragraphs)
    run.save(tmp_path / "run", report=False)
    stored_before = copy.deepcopy(run.scenario)
    stored_before["steps"][0]["by_hand"][0]["class"] = None
    for again in (mark1.run(run.scenario), mark1.run(stored_before), mark1.run(tmp_path / "run", seed=4)):
        assert (again.trials["class"].tolist(), again.trials["corrected"].tolist()) == (["", "", "E"], [0, 0, 1])


def test_a_simulator_that_did_nothing_has_a_run():
    assert mark1.Simulator(BLANK).result().summary["machine_time_s"] == 0
    assert mark1.Simulator("tiny").result().summary["machine_time_s"] == 0


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda sim: sim.teach("E"), "no card is up"),
        (lambda sim: sim.show("Q"), 'no class "Q"'),
        (lambda sim: sim.show(np.zeros((2, 20, 20))), "one card"),
        (lambda sim: sim.wait(8), "has no unit"),
        (lambda sim: sim.press([2]), "1"),
        (lambda sim: sim.do({"train": {"trails": 3}}), 'Did you mean "trials"'),
        (lambda sim: sim.do({"fault": {"kind": "dead-unit", "units": [64]}}), "no part 64"),
        (lambda sim: setattr(sim, "weights", [1, 2]), "Give 64"),
        (lambda sim: setattr(sim, "weights", np.full(64, np.nan)), "not a finite number"),
        (lambda sim: sim.do({"test": {"vary": {"shift": {"x": -4}}}}), "has no sign"),
        (lambda sim: sim.do({"set": {"cards.vary.rotate": -10}}), "has no sign"),
        (lambda sim: sim.do({"set": {"cards.vary.scale": 3}}), "always 3 times"),
        (lambda sim: sim.do({"set": {"machine.potentiometers.decay_spread": "9%"}}), "no effect without decay_time"),
        (lambda sim: sim.do({"wait": "1 s", "steps_back": 2}), "only 1 step"),
        (lambda sim: sim.step(), "no step left"),
        (lambda sim: mark1.Simulator("xor"), "textbook model"),
    ],
)
def test_a_mistaken_call_is_refused_and_loses_nothing(mistake, message):
    sim = mark1.Simulator(BLANK)
    sim.wait("1 s")
    with pytest.raises(mark1.InputError, match=message):
        mistake(sim)
    sim.show("E")
    assert [step["kind"] for step in sim.result().summary["steps"]] == ["wait", "by_hand"]


def test_a_simulators_picture_counts_the_trials_so_far(monkeypatch):
    monkeypatch.setattr("mark1.figures.perceptron.notebook.machine_png", lambda setup, now, trials: trials)
    sim = mark1.Simulator("e-vs-x")
    sim.do({"train": {"trials": 200}})
    sim.step()
    sim.show("X")
    sim.teach("E")
    assert sim._repr_png_() == 202
