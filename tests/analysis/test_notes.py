"""The notes name the true cause when few A-units fire, and say when weights sit at their stops."""

import pytest

import mark1


def notes(**association):
    scenario = {"machine": {"association": association}, "cards": {"letters": "EX", "vary": {"shift": 2}}}
    run = mark1.run(scenario | {"steps": ["test"]})
    return run.summary["steps"][0]["active_share"], " ".join(run.summary["notes"])


def test_a_tiny_machine_is_told_that_it_has_too_few_units():
    share, said = notes(units=4)
    assert 0.05 < share < 1 / 4
    assert "too few A-units" in said and "Almost no" not in said


def test_a_high_threshold_is_blamed_in_a_large_machine():
    share, said = notes(threshold=9)
    assert share < 0.002
    assert "Almost no A-units fire" in said and "too few A-units" not in said


def test_a_usual_machine_gets_no_note_on_firing():
    assert "A-units" not in notes()[1]


@pytest.mark.parametrize(("stuck", "said"), [(4, False), (5, True)])
def test_weights_at_a_stop_are_noted_from_one_in_twenty(stuck, said):
    shafts = {"end_stops": [-30, 30], "start": [30] * stuck + [0] * (100 - stuck), "start_spread": 0}
    machine = {"association": {"units": 100}, "potentiometers": shafts}
    summary = mark1.run({"machine": machine, "cards": {"letters": "EX"}, "steps": ["test"]}).summary
    assert (f"{stuck}% of the weights sit at an end stop" in " ".join(summary["notes"])) == said
