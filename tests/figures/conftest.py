import pytest

import mark1

NAMES = ["<b>", "$5 to $6", "_x", "=1+1", "猫", "a name that goes on, and on, and on, and on, and on, and on"]


@pytest.fixture(scope="session")
def week():
    """Ten minutes of training, and then a week of decay and creep."""
    return mark1.run("overnight", overrides={"steps": [{"train": {"for": "10 min"}}, {"wait": "1 week"}, {"test": {}}]})


@pytest.fixture(scope="session")
def awkward():
    """A run with every kind of step and some faults, whose names would be markup or formulas."""
    faults = [{"kind": kind, "share": "20%", "at": "3 s", "lasts": "1 min"} for kind in ("stuck-motor", "dead-unit")]
    scenario = {
        "title": r"<script>$\frac$ and $5",
        "machine": {"association": {"units": 90}},
        "cards": {"classes": {name: {"letter": letter} for name, letter in zip(NAMES, "ABCDEF", strict=True)}},
        "decks": {"_$a$": {"only": NAMES[:2]}},
        "steps": [
            {"train": {"trials": 60, "name": r"$\oops$"}},
            {"set": {"machine.potentiometers.end_stops": [-1, 1]}},
            {"show": {"letter": "Z"}},
            {"fault": {"kind": "jolt"}},
            {"wait": "1 day"},
            {"test": {"passes": 2}},
        ],
        "faults": faults,
    }
    return mark1.run(scenario)
