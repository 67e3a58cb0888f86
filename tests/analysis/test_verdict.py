"""A failed run's summary says whether it could ever have succeeded."""

import itertools

import pytest

import mark1


def verdict(scenario, overrides=None, seed=None):
    summary = mark1.run(scenario, seed=seed, overrides=overrides).summary
    return summary["verdict"], " ".join(summary["notes"])


def gate(outputs, machine=None, train=None):
    """Two cells and a bias, wired straight to the weights."""
    cards = [{"bitmap": ["".join(cells)]} for cells in itertools.product(".X", repeat=2)]
    classes = {name: [card for card, out in zip(cards, outputs, strict=True) if out == name] for name in "01"}
    direct = {"retina": {"rows": 1, "columns": 2}, "association": {"wiring": "direct", "bias": True}}
    return {
        "machine": {"preset": "ideal"} | direct | (machine or {}),
        "cards": {"classes": classes},
        "steps": [{"train": train or {"until": "perfect", "passes": 1}}],
    }


@pytest.mark.parametrize("response", [{}, {"decision": "largest", "source_sets": "shared"}])
def test_only_xor_and_its_opposite_are_impossible(response):
    gates = ["".join(bits) for bits in itertools.product("01", repeat=4) if len(set(bits)) == 2]
    verdicts = {outputs: verdict(gate(outputs, {"response": response}))[0] for outputs in gates}
    assert {outputs for outputs, word in verdicts.items() if word != "not yet"} == {"0110", "1001"}
    assert verdicts["0110"] == verdicts["1001"] == "impossible"


def test_not_yet_comes_true_with_more_training():
    word, notes = verdict("alphabet", {"steps.0.train.passes": 2})
    assert word == "not yet"
    assert "of 26 cards came out wrong" in notes
    assert verdict("alphabet", {"steps.0.train.passes": 500}) == (None, "")


def test_the_step_and_the_clashing_cards_are_named():
    summary = mark1.run("xor-direct").summary
    assert [step.get("verdict") for step in summary["steps"]] == ["impossible", None]
    assert '4 cards (of "same", "different")' in summary["notes"][-1]


def test_a_step_without_a_goal_is_judged_only_if_it_left_cards_wrong():
    assert verdict(gate("0110", train={"passes": 20}))[0] == "impossible"
    assert verdict(gate("0001", train={"passes": 20}))[0] is None


@pytest.mark.parametrize(("stop", "word"), [(1.4, "impossible"), (1.6, "not yet")])
def test_the_stops_must_leave_room_for_the_dead_zone(stop, word):
    # AND needs b < −d, w + b < −d and 2w + b > d, so b < −3d.
    machine = {"potentiometers": {"end_stops": [-stop, stop]}, "response": {"dead_zone": 0.5}}
    found, notes = verdict(gate("0001", machine))
    assert found == word
    assert ("between the end stops" in notes) == (word == "impossible")


def test_weights_of_one_sign_are_blamed_only_if_others_would_do():
    machine = {"potentiometers": {"end_stops": [0, None]}}
    assert "between the end stops" in verdict(gate("0001", machine))[1]
    assert "with this wiring" in verdict(gate("0110", machine))[1]


def test_a_card_that_fires_nothing_is_the_cause():
    word, notes = verdict(gate("0001", {"association": {"wiring": "direct"}}))
    assert word == "impossible"
    assert 'no A-unit of the R-unit fires for 1 card (of "0")' in notes


def test_forced_learning_is_not_told_to_go_on():
    word, notes = verdict("alphabet", {"training.rule": "forced"})
    assert word == "not yet"
    assert "weights exist" in notes and "mark1 why" in notes


def test_fresh_cards_and_huge_decks_get_no_verdict():
    assert verdict("e-vs-x", {"steps.0.train.trials": 3})[0] is None
    word, notes = verdict("e-vs-x", {"cards.copies": 5000, "steps.0.train": {"trials": 3, "until": "perfect"}})
    assert word is None
    assert "10,000 cards are too many" in notes


def test_an_unlucky_wiring_is_blamed_and_another_seed_learns_the_cards():
    alphabet = {"cards": {"letters": "A-Z"}, "steps": [{"train": {"until": "perfect", "passes": 100}}]}
    word, notes = verdict(alphabet)
    assert word == "impossible" and "Impossible with this wiring" in notes
    assert verdict(alphabet, seed=1) == (None, "")


def test_a_goal_that_allows_mistakes_is_not_called_impossible():
    alphabet = {"cards": {"letters": "A-Z"}, "steps": [{"train": {"until": "80%", "trials": 120}}]}
    word, notes = verdict(alphabet)
    assert word is None and "Getting every card right is impossible with this wiring" in notes
    longer = mark1.run(alphabet, overrides={"steps.0.train.trials": 5000})
    assert longer.summary["steps"][0]["ended_by"] == "accuracy"


def test_a_wiring_that_fires_nothing_for_a_lit_card_is_blamed():
    scenario = {"cards": {"letters": "EX"}, "steps": [{"train": {"passes": 1}}]}
    notes = verdict(scenario, {"machine.association.threshold": 10})[1]
    assert "with this wiring: no A-unit" in notes


@pytest.mark.parametrize(("other", "cause"), [({"letter": "E"}, "no wiring can"), ({"bitmap": ["."]}, "A blank card")])
def test_another_seed_is_not_advised_where_the_cards_are_at_fault(other, cause):
    cards = {"classes": {"a": {"letter": "E"}, "b": other}}
    word, notes = verdict({"cards": cards, "steps": [{"train": {"passes": 1}}]})
    assert word == "impossible" and cause in notes and "seed" not in notes


def test_another_seed_is_not_advised_for_a_fixed_wiring():
    notes = verdict("xor-direct")[1]
    assert "More training cannot help" in notes and "seed" not in notes
