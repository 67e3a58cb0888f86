"""Working a session with no browser."""

import yaml

import mark1
from mark1.api.entry import prepare
from mark1.console import saving
from mark1.console.blank import blank_machine
from mark1.console.session import Session
from tests.console import drawings

CONTROLS = ("furthest", "moving", "racing", "advice")


def do(session, action, **arguments):
    reply = session.obey({"do": action, **arguments})
    return reply() if callable(reply) else reply


def settle(session):
    while session.tick(0.25):
        pass
    return session


def opened(source):
    return settle(Session(prepare(source)))


def frame(session):
    return {key: value for key, value in session.panel.view()["frame"].items() if key not in CONTROLS}


def weights(session):
    return session.panel.weights()["weight"]


def saved_run(session, whole=False):
    return mark1.run(yaml.safe_load(saving.text_of(session.panel, whole)))


def taught(names, each, chance, how="rehearse"):
    """A blank machine that has been taught so many drawings of each class, one class after another."""
    session = Session(blank_machine(names))
    for number, name in enumerate(names):
        for _ in range(each):
            do(session, "draw", cells=drawings.cells(name, chance))
            do(session, "press", number=number, how=how)
    do(session, "clear")
    return session


def accuracy(session, names, chance, each=20):
    right = 0
    for number, name in [*enumerate(names)] * each:
        do(session, "clear")
        do(session, "draw", cells=drawings.cells(name, chance))
        right += frame(session)["answer"] == number
    return right / each / len(names)
