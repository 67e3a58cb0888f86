"""What the lectures' notes say of a scenario holds on most wirings, and not only on the one that the hall sees."""

import re
from pathlib import Path

import pytest

import mark1
from mark1.lecture.outline import OUTLINES

NOTES = " ".join(word for outline in OUTLINES.values() for word in outline.read_text("utf-8").split())
SEEDS = range(200, 210)


def results(scenario, seed, **changes):
    overrides = {key.replace("__", "."): value for key, value in changes.items()}
    return mark1.run(scenario, seed, overrides).summary_row()


def known_near_and_lost_far(seed):
    def moved(cells):
        return {"test": {"name": str(cells), "vary": {"shift": {"x": [cells, cells], "y": 0}}}}

    row = results("e-vs-x", seed, steps=[{"train": {"trials": 1000}}, moved(2), moved(5)])
    return row["accuracy: 2"] == 1 and row["accuracy: 5"] <= 0.5


def spread_memory(seed):
    row = results("damage", seed)
    return row["accuracy: 50% out"] > 0.7 and row["accuracy: retrained"] > 0.85


def decay_alone(seed):
    alone = results("overnight", seed, machine__potentiometers__creep_spread=0)
    return alone["accuracy: morning"] > 0.9 > results("overnight", seed)["accuracy: morning"]


def under_the_bound(seed):
    row = results("convergence", seed)
    return 0 < row["updates"] <= row["bound"]


def parity_with_wires(seed, of_each_kind, threshold):
    wiring = {"window": None, "excitatory": of_each_kind, "inhibitory": of_each_kind, "threshold": threshold}
    return results("parity", seed, machine__association=wiring)


CLAIMS = {
    "Between a tenth and a third of the units fire": lambda s: 1 / 10 < results("e-vs-x", s)["active_share"] < 1 / 3,
    "Most other wirings need 15 to 35": lambda seed: 15 <= results("e-vs-x", seed)["corrections"] <= 35,
    "The E is known two cells to the right": known_near_and_lost_far,
    "about as good as a coin": lambda seed: results("new-positions", seed)["accuracy: elsewhere"] < 0.7,
    "over 70% right, where guessing gives 25%. The last quarter can be retrained to over 85%": spread_memory,
    "Decay alone does little harm": decay_alone,
    "no errors after 40 showings of each letter": lambda seed: results("alphabet", seed)["accuracy"] == 1,
    "two typefaces at once, which ours learns": lambda seed: results("two-typefaces", seed)["accuracy"] == 1,
    r"The updates stay under $(R/\gamma)^2$": under_the_bound,
    "the Mark I had a layer in between": lambda seed: results("xor-a-units", seed)["ended_by"] == "perfect",
    "can decide parity": lambda seed: results("parity", seed)["verdict"] == "impossible",
    "Connectedness is beyond": lambda seed: results("connectedness", seed)["verdict"] == "impossible",
    "Without the window, these few cards are simply memorised": lambda seed: (
        results("connectedness", seed, machine__association__window=None)["accuracy"] == 1
    ),
    "no unit can read all three blocks": lambda seed: parity_with_wires(seed, 1, 1)["verdict"] == "impossible",
    "With twenty wires to a unit, these few cards are learned": lambda s: parity_with_wires(s, 10, 2)["accuracy"] == 1,
    "It defeats a machine with no middle units": lambda seed: results("xor-direct", seed)["verdict"] == "impossible",
    "backpropagation moves the four points": lambda seed: results("xor-mlp", seed)["accuracy"] == 1,
}


@pytest.mark.parametrize("words", CLAIMS)
def test_a_claim_holds_on_most_seeds(words):
    assert words in NOTES
    assert sum(map(CLAIMS[words], SEEDS)) >= 8


def test_what_matters_for_eight_letters_is_how_far_they_move():
    first, *others = mark1.why("eight-letters", 4).rows
    assert "What matters is how far our letters move" in NOTES and "move" in first["change"]
    assert all(abs(row["difference"]) < 0.05 for row in others if row["assumed"])


def test_what_is_said_of_the_fit_is_what_validation_found():
    found = " ".join((Path(__file__).parents[2] / "docs/validation.md").read_text("utf-8").split())
    assert f"we tried {re.search(r'Of ([0-9]+) random candidates', found)[1]} machines" in NOTES
    for words in re.search(r"(agrees with . of the 8 results on 12 wirings) .*?(with . on 96)", found).groups():
        assert words in NOTES
    rows = {
        "eight letters": "Eight letters that move",
        "two typefaces": "Two typefaces",
        "alphabet learned": "alphabet",
    }
    for result, row in rows.items():
        on_96_wirings = float(re.search(rf"\| {result} \| [^|]+ \| ([\d.]+)%", found)[1])
        assert re.search(rf"{row} \| [^|]+ \| [^|]+ \| {on_96_wirings:.0f}% \|", NOTES)
