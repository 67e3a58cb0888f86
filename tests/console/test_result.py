"""The result that the panel shows, Why?, and the race of 1958, through a session as a page works it."""

import base64

import numpy as np
import pytest
import yaml

import mark1
from mark1.console.constants import RESULT_S
from mark1.console.panel import panel_class
from mark1.console.session import Session
from mark1.page import links
from mark1.wording import percent
from tests.console.sessions import do, frame, opened, settle


def ended(source):
    do(session := opened(source), "seek", step=99, done=0)
    return settle(session)


def unpacked(text):
    return np.frombuffer(base64.b64decode(text), np.uint8)


@pytest.mark.parametrize("name", ["parity", "overnight", "eight-letters"])
def test_it_quotes_the_runs_own_tests_and_answers_and_a_replay_has_the_same(name):
    session, run = ended(name), mark1.run(name)
    result, tests = frame(session)["result"], [step for step in run.steps if step.is_test]
    assert result["score"].split()[0] == percent(tests[-1].accuracy)
    assert [bar["share"] for bar in result["bars"]] == [test.accuracy for test in tests] + [1 / len(run.classes)]
    first = slice(-tests[-1].trials, 8 - tests[-1].trials or None)
    right = run.trials["class"][first] == run.trials["answer"][first]
    assert sorted(card["right"] for card in result["cards"]) == sorted(right)
    assert panel_class("mark1").film(session.panel.setup)["frames"][-1]["result"] == result


def test_a_scenario_that_ends_in_a_wait_has_the_accuracy_after_it():
    scenario = {"machine": {"potentiometers": {"creep_spread": "1 per hour"}}, "cards": {"letters": "EXO"}}
    scenario["steps"] = [{"train": {"trials": 60}}, {"wait": "9 h"}]
    assert frame(ended(scenario))["result"]["bars"][0]["share"] == mark1.run(scenario).steps[-1].accuracy_after < 1


@pytest.mark.parametrize("name", ["parity", "xor-direct", "connectedness"])
def test_the_cards_that_clash_light_the_same_dials_between_them(name):
    session = ended(name)
    sides, setup = frame(session)["result"]["evidence"]["sides"], session.panel.setup
    now = session.panel.cursor.event().instant
    fired = [
        sum(setup.look(now, unpacked(card["light"])).firing.astype(int) for card in side["cards"]) for side in sides
    ]
    assert fired[0].any() and (fired[0] == fired[1]).all() and (unpacked(sides[0]["dials"]) == fired[0]).all()


def test_the_a_unit_that_is_pointed_to_fires_more_for_one_class_of_xor():
    session = ended("xor-a-units")
    evidence, now = frame(session)["result"]["evidence"], session.panel.cursor.event().instant
    for card in (card for side in evidence["sides"] for card in side["cards"]):
        assert session.panel.setup.look(now, unpacked(card["light"])).firing[evidence["aUnit"]] == card["marked"]
    assert len({sum(card["marked"] for card in side["cards"]) for side in evidence["sides"]}) == 2


def test_two_places_are_shown_only_where_the_test_is_in_a_place_that_was_never_taught():
    there, here = (unpacked(side["dials"]) for side in frame(ended("new-positions"))["result"]["evidence"]["sides"])
    assert (there & here).sum() < 0.2 * here.sum()
    barely_taught = {"cards": {"letters": "EX", "size": 9, "vary": {"shift": 5}}}
    barely_taught["steps"] = [{"train": {"trials": 5}}, {"test": {"vary": {"shift": {"x": [3, 4]}}}}]
    result = frame(ended(barely_taught))["result"]
    assert not result["good"] and result["evidence"] is None


def test_play_stands_still_at_a_result_and_then_goes_on():
    do(session := opened("overnight"), "speed", number=5)
    do(session, "play")
    steps = []
    while session.tick(0.1):
        steps.append((frame(session)["result"] or {}).get("step"))
    assert min(steps.count(1), steps.count(3)) >= RESULT_S / 0.1 and frame(session)["result"]["step"] == 5


def test_why_agrees_with_the_command_and_opens_the_changed_machine():
    do(session := ended("overnight"), "why")
    ticks = sum(1 for _ in iter(lambda: session.tick(0.02), False))
    found = mark1.why("overnight", jobs=1)
    assert ticks > 10  # so the panel is drawn meanwhile
    assert [(each.change.words, each.result.mean) for each in session.panel.asking.best] == [
        (row["change"], row["result"]) for row in found.rows[:3]
    ]
    do(session, "open_change", number=0)
    do(session, "seek", step=99, done=0)
    changed = mark1.run("overnight", overrides=found.rows[0]["settings"])
    assert (settle(session).panel.weights()["weight"] == changed.weights[-1]).all()
    with pytest.raises(mark1.InputError):
        do(session, "open_change", number=0)


def test_why_explains_no_test_that_is_still_to_come_and_stops_when_the_panel_moves_on():
    do(session := opened("overnight"), "seek", step=2, done=0)
    do(session, "why")
    assert frame(settle(session))["why"]["changes"] == []
    do(session, "seek", step=4, done=0)
    do(session, "why")
    session.tick(0.02)
    do(session, "seek", step=0, done=3)
    assert not session.tick(0.02) and frame(session)["why"] is None


def test_under_feedback_play_shows_the_means_then_the_winner_and_then_the_teachers_choice():
    do(session := opened("photoperceptron"), "seek", step=0, done=8)
    do(session, "play")
    seen = []
    while frame(session)["position"] < (0, 9):
        session.tick(0.05)
        seen.append(frame(session))
    rising = [each for each in seen if each["race"]["rising"]]
    won = [each for each in seen if each["position"] > (0, 8) and each["sums"] and not each["race"]["turned"]]
    forced = [each for each in seen if each["directions"]]
    assert min(len(rising), len(won), len(forced)) >= 15
    assert rising[0]["race"]["rising"] == won[0]["sums"] and rising[0]["response"] is None
    assert won[0]["response"] == np.argmax(won[0]["sums"]) == forced[0]["race"]["own"] != forced[0]["shown"]
    assert forced[0]["response"] == np.argmax(forced[0]["race"]["turned"]) == forced[0]["shown"]


def test_stepping_rests_as_the_button_goes_down():
    do(session := opened("tiny"), "mistake")
    do(session, "step", stride="event")
    assert frame(settle(session))["directions"] and not session.panel.weights()["weight"].any()
    do(session, "step", stride="event")
    assert not frame(settle(session))["directions"] and session.panel.weights()["weight"].any()


def test_a_card_that_is_drawn_at_the_end_is_not_lost_to_play_or_left_out_of_a_link():
    do(session := ended("e-vs-x"), "draw", cells=[21, 42, 63, 399])
    with pytest.raises(mark1.InputError):
        do(session, "play")
    links.follow(other := Session(session.first), links.to_moment(session))
    assert frame(settle(other))["light"] == frame(session)["light"] and frame(other)["sums"] == frame(session)["sums"]
    assert yaml.safe_load(session.text())["steps"] == yaml.safe_load(other.text())["steps"]


def test_why_is_about_the_test_on_the_panel_if_that_failed():
    steps = [{"train": {"trials": 200}}, {"test": {"vary": {"shift": 8}}}, {"test": {"vary": {"noise": "30%"}}}]
    do(session := ended({"cards": {"letters": "EXO"}, "steps": [*steps, {"reset": "weights"}, "test"]}), "pause")
    with pytest.raises(mark1.InputError):
        do(session, "why")
    do(session, "seek", step=3, done=0)
    do(session, "why")
    assert "steps.2.test.vary.noise" in str([each.change.settings for each in settle(session).panel.asking.best])
