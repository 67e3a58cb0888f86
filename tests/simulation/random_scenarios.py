"""Strategies for machines, steps and faults."""

import numpy as np
from hypothesis import strategies as st

from mark1.scenario.faults import KINDS


def some(*values):
    return st.sampled_from(values)


def group(**required):
    return st.fixed_dictionaries(required)


def merged(*strategies):
    return st.tuples(*strategies).map(lambda groups: {key: value for group in groups for key, value in group.items()})


def spans(least, most):
    """Quarters of a second often fall on the very tick of an operator's event."""
    quarters = st.integers(max(1, 4 * least), 4 * most).map(lambda count: count / 4)
    return (quarters | st.floats(least + 0.01, most)).map(lambda seconds: f"{seconds:.3f} s")


MACHINES = group(
    preset=some("mark1", "ideal"),
    association=group(units=some(24, 60), bias=st.booleans()),
    potentiometers=merged(
        group(end_stops=some([-30, 30], [-1.5, 2], [0, None])),
        some({}, {}, {"decay_time": "40 s"}, {"decay_time": "40 s", "decay_spread": "150%"}),
        some({}, {}, {"creep_spread": "1 per min"}),
        some({}, {}, {}, {"retention": [["2 s", "90%"], ["1 min", "50%"]], "retention_spread": "30%"}),
        some({}, {}, {"read_noise": 0.3}),
        some({}, {}, {"write_noise": "60%"}),
    ),
    response=group(source_sets=some("disjoint", "shared"), decision=some("sign", "largest"))
    | group(decision=some("largest", "mean"), feedback=st.booleans()),
    projection=some(None, None, {"units": 50, "threshold": 1}),
)
LASTING = some(*(kind for kind in KINDS if kind != "jolt"))
FAULTS = group(kind=LASTING, share=some("10%", "60%"), lasts=st.none() | spans(0, 20)) | group(
    kind=some("jolt"), share=some(None, "60%")
)
TIMED = merged(FAULTS, group(at=spans(0, 12)) | group(about_every=spans(5, 40)))
RULES = group(pulse=some("1 s", "0.3 s", "until-right")) | group(rule=some("forced", "spontaneous", "reward"))
GOALS = some(None, {"streak": 6}, {"accuracy": "60%", "over": 8})
LENGTHS = group(trials=st.integers(5, 60)) | group(**{"for": spans(12, 90)}, until=GOALS)
HABITS = group(system=some("alpha", "beta", "gamma"), trainer_error=some(0, "20%"))
TRAIN = group(train=merged(RULES, LENGTHS, HABITS))
STEPS = st.one_of(
    TRAIN,
    group(test=group(trials=st.integers(1, 20))),
    group(wait=spans(0, 100)),
    group(fault=FAULTS),
    some(
        {"repair": "all"},
        {"reset": "weights"},
        {"show": {"letter": "E", "teach": "X"}},
        {"set": {"machine.potentiometers.decay_time": "15 s"}},
        {"set": {"machine.potentiometers.read_noise": 0.1, "machine.potentiometers.write_noise": "20%"}},
        {"set": {"machine.association.threshold": 1}},
        {"set": {"machine.response.gain": "auto"}},
        {"set": {"machine.potentiometers.retention": [["9 s", "70%"]]}},
        {"set": {"operator.exposure": "40 ms"}},
    ),
)
UNCHECKED = group(
    seed=st.integers(0, 999),
    machine=MACHINES,
    cards=group(letters=some("EX", "EXO"), vary=some({}, {"shift": 2, "noise": "2%"})),
    steps=st.builds(lambda first, rest: [first, *rest], TRAIN, st.lists(STEPS, max_size=4)),
    faults=st.lists(TIMED, max_size=4),
)


def allowed(step, scenario):
    """The step, without any setting that the scenario's machine would refuse."""
    refused = ("pulse", "until-right") if scenario["machine"]["response"].get("feedback") else ("system", "beta")
    return {"train": dict(pair for pair in step["train"].items() if pair != refused)} if "train" in step else step


def meaningful(scenario, handicap):
    """The scenario, without the settings that its machine would refuse."""
    steps = [allowed(step, scenario) for step in scenario["steps"]]
    rivals = scenario["machine"]["response"]["decision"] != "sign"
    return scenario | {"steps": steps, "training": {"handicap": handicap if rivals else 0}}


SCENARIOS = st.builds(meaningful, UNCHECKED, some(0, "10%"))


def assert_same(one, other):
    """The ledger adds the same terms in other groups, and so can differ in its last digits. Nothing else may."""
    assert one.summary == other.summary
    ours, theirs = one.record.arrays, other.record.arrays
    for name in ours.keys() | theirs.keys():
        if "ledger" in name:
            np.testing.assert_allclose(ours.get(name, 0), theirs.get(name, 0), rtol=1e-6, atol=1e-9, err_msg=name)
        else:
            np.testing.assert_array_equal(ours[name], theirs[name], name)
