"""A person waits between presses, and the session then goes idle. Every action still ends where it says it will."""

import math
from contextlib import suppress

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from mark1.errors import InputError
from tests.console.sessions import do, opened

MACHINE = {
    "machine": {"association": {"units": 24}, "potentiometers": {"decay_time": "3 h"}},
    "cards": {"letters": "EX"},
    "steps": [
        {"train": {"trials": 6}},
        {"wait": "2 h"},
        {"test": {"trials": 4}},
        {"wait": "20 s"},
        {"fault": {"kind": "jolt"}},
        {"wait": "1 h"},
        {"train": {"trials": 3}},
    ],
}
TEXTBOOK = {
    "neuron": ({"model": "neuron", "data": {"gate": "and"}}, ("example", "update", "pass")),
    "network": ({"model": "mlp", "data": {"gate": "xor"}, "mlp": {"passes": 30}}, ("stage", "pass")),
}
MOST_FRAMES = 1000
NEXT_STEP = ("step", {"stride": "step"})


def actions(strides, steps, *more):
    """Each is an action's name and its arguments."""
    return st.one_of(
        st.tuples(st.just("step"), st.fixed_dictionaries({"stride": st.sampled_from(strides)})),
        st.tuples(st.just("step"), st.fixed_dictionaries({"stride": st.sampled_from(strides), "back": st.just(True)})),
        st.tuples(st.just("seek"), st.fixed_dictionaries({"step": st.integers(0, steps), "done": st.integers(0, 3)})),
        st.sampled_from([("play", {}), ("pause", {}), ("undo", {}), *more]),
    )


def visits(action):
    """Actions, each with the frames that pass before the next. None is until the session has gone idle."""
    return st.lists(st.tuples(action, st.sampled_from([None, None, 0, 1, 3])), min_size=1, max_size=8)


def wait(session, frames):
    """Tick as the server does, which stops once the session says that it has no more to do."""
    busy = next((False for _ in range(MOST_FRAMES if frames is None else frames) if not session.tick(0.25)), True)
    assert frames is not None or not busy, f"it never comes to rest, and is at {session.panel.position}"


def frame(session):
    return session.view()["frame"]


def end_of(session, step):
    return step, session.view()["timeline"][step]["length"]


def promised(session, name, arguments, began):
    """Where an action that has just been obeyed is to end. `began` is where the panel rested before it, if it did."""
    steps = len(session.view()["timeline"])
    if session.panel.player.playing:  # which a jolt does not stop
        return lambda: end_of(session, steps - 1)
    if name in ("intervene", "press"):
        step, done = session.panel.note()["at"]
        return lambda: (step, done) if done else end_of(session, step - 1)
    if (name, arguments) == NEXT_STEP and began:
        step = min(began[0] + (began == end_of(session, began[0])), steps - 1)
        return lambda: end_of(session, step)
    if not frame(session)["moving"]:
        here = frame(session)["position"]
        return lambda: here
    return None


BY_HAND = [("intervene", {"name": name}) for name in ("night", "test", "jolt")] + [("press", {"number": 1})]


@settings(max_examples=20)
@given(visits(actions(("event", "trial", "step"), 7, NEXT_STEP, ("mistake", {}), *BY_HAND)))
@example([(NEXT_STEP, None)] * 7)
@example([(("intervene", {"name": "night"}), None), (("intervene", {"name": "test"}), None)])
def test_the_mark_i_comes_to_rest_where_it_said(visit):
    session = opened(MACHINE)
    do(session, "speed", number=4)
    for (name, arguments), frames in visit:
        began = None if frame(session)["moving"] else frame(session)["position"]
        with suppress(InputError):
            do(session, name, **arguments)
            goal = promised(session, name, arguments, began)
            wait(session, frames)
            if goal and frames is None:
                assert frame(session)["position"] == goal()
    wait(session, None)
    assert not frame(session)["moving"]


@pytest.mark.parametrize("model", TEXTBOOK)
@settings(max_examples=15)
@given(data=st.data())
def test_a_textbook_panel_comes_to_rest_where_it_said(model, data):
    scenario, strides = TEXTBOOK[model]
    session = opened(scenario)
    for (name, arguments), frames in data.draw(visits(actions(strides, 1, ("relabel_point", {"point": 1})))):
        with suppress(InputError):
            do(session, name, **arguments)
            _, wanted = session.panel.state()
            goal = math.inf if frame(session)["moving"] else wanted
            wait(session, frames)
            if frames is None:
                assert frame(session)["position"] == (0, min(goal, session.panel.history.length))
    wait(session, None)
    assert not frame(session)["moving"]
