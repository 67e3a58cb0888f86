"""Letters, shapes, bitmaps and dots, and what the camera does with them."""

import hashlib
from pathlib import Path

import matplotlib
import numpy as np
import pytest
from scipy import ndimage

import mark1
from mark1 import InputError
from tests.cards.showing import light_of, patterns, scenario, setup_of, shown
from tests.readers.drawing import overlap

FONTS = Path(matplotlib.get_data_path(), "fonts", "ttf")
HOOK = {"bitmap": ["XX..", "X...", "X...", "X..."]}
EX = {"E": {"letter": "E"}, "X": {"letter": "X"}}


def centres(light):
    """(x, y) of each card's light, from the retina's middle."""
    return np.array([ndimage.center_of_mass(card)[::-1] for card in light.astype(float)]) - 9.5


@pytest.mark.parametrize(
    ("shape", "area"),
    [
        ("square", 1),
        ("circle", np.pi / 4),
        ("triangle", 1 / 2),
        ("diamond", 1 / 2),
        ("cross", 5 / 9),
        ("ring", 0.64 * np.pi / 4),
        ("horizontal-bar", 1 / 3),
        ("vertical-bar", 1 / 3),
    ],
)
def test_a_shape_has_the_area_of_its_formula(shape, area):
    assert shown({"shape": shape, "size": 15}).sum() / 255 == pytest.approx(area * 15**2, rel=0.02)


@pytest.mark.parametrize("size", [8, 12, 16])
def test_a_letter_is_as_high_as_its_size_and_centred(size):
    rows = np.flatnonzero((shown({"letter": "E", "size": size})[0] >= 128).any(axis=1))
    assert (rows[0], rows[-1]) == (10 - size // 2, 9 + size // 2)


def test_letters_and_digits_all_differ_in_both_typefaces():
    assert len(patterns(setup_of({"letters": "A-Z0-9", "typeface": ["sans", "Serif"]}).trial_tasks[0].deck)) == 72


def test_letters_are_the_same_on_every_platform():
    light = light_of(setup_of({"letters": "A-Z", "typeface": ["sans", "serif"]}).trial_tasks[0].deck)
    assert hashlib.sha256(light.tobytes()).hexdigest()[:16] == "d1d5160d28c8dd85"


def test_a_font_file_draws_its_own_letters_and_stays_with_the_run(tmp_path):
    font = tmp_path / "my font.ttf"
    font.write_bytes((FONTS / "DejaVuSerif-Bold.ttf").read_bytes())
    own, serif, sans = (shown({"letter": "K", "typeface": name}) >= 128 for name in (font, "serif", "sans"))
    assert overlap(own, serif) > 0.95 > 0.8 > overlap(own, sans)
    mark1.run(scenario({"letters": "KŁ", "typeface": font}, [{"train": {"trials": 9}}])).save(
        tmp_path / "r", report=False
    )
    font.unlink()
    assert mark1.run(tmp_path / "r").summary["same_as_original"]


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ({"letter": "漢"}, 'sans has no "漢"'),
        ({"letter": "漢", "typeface": FONTS / "DejaVuSans.ttf"}, 'has no "漢"'),
        ({"letter": "A", "typeface": "serf"}, 'Did you mean "serif"'),
        ({"letter": "A", "typeface": __file__}, "cannot be read as a TrueType"),
        ({"bitmap": ["X" * 21]}, "would be cut off"),
    ],
)
def test_what_cannot_be_drawn_is_refused(source, said):
    with pytest.raises(InputError, match=said):
        shown(source)


def test_a_bitmap_is_centred_cell_for_cell():
    light = shown(HOOK)[0]
    assert np.argwhere(light).tolist() == [[8, 8], [8, 9], [9, 8], [10, 8], [11, 8]] and light.sum() == 5 * 255


def test_a_bitmap_may_be_drawn_with_stars():
    assert (shown({"bitmap": "**..\n*...\n*...\n*..."}) == shown({"bitmap": ["* * - -", *["* - - -"] * 3]})).all()


def test_a_whole_shift_moves_cells_and_a_half_shift_shares_them():
    assert (shown(HOOK, vary={"shift": {"x": [3, 3], "y": [-2, -2]}}) == np.roll(shown(HOOK), (-2, 3), (1, 2))).all()
    assert shown(HOOK, vary={"shift": {"x": [0.5, 0.5]}})[0, 8, 7:12].tolist() == [0, 128, 255, 128, 0]


@pytest.mark.parametrize("source", [HOOK, {"letter": "F"}], ids=["bitmap", "letter"])
def test_turning_is_anticlockwise(source):
    turned = shown(source, vary={"rotate": [90, 90]})[0].astype(int)
    assert abs(turned - np.rot90(shown(source)[0])).max() <= 1


def test_scale_multiplies_the_area_by_its_square():
    disc = {"shape": "circle", "size": 10}
    assert shown(disc, vary={"scale": [1.5, 1.5]}).sum() / shown(disc).sum() == pytest.approx(2.25, rel=0.02)


def test_shifts_are_continuous_uniform_and_independent():
    x, y = centres(shown({"shape": "square", "size": 6}, 2000, {"shift": {"x": 3, "y": [0, 2]}})).T
    assert (x.min(), x.max(), y.min(), y.max()) == pytest.approx((-3, 3, 0, 2), abs=0.07)
    assert x.std() == pytest.approx(6 / 12**0.5, rel=0.04) and abs(np.corrcoef(x, y)[0, 1]) < 4 / 2000**0.5
    assert len(np.unique(x.round(2))) > 50


def test_wrap_brings_back_what_leaves():
    assert (shown(HOOK, vary={"shift": [11, 11], "wrap": True}) == np.roll(shown(HOOK), (11, 11), (1, 2))).all()


@pytest.mark.parametrize(("source", "vary"), [({"dots": "20%"}, {}), ({"letter": "E"}, {"noise": "20%"})])
def test_dots_and_noise_strike_their_share_afresh(source, vary):
    changed = shown(source, 500, vary) != (shown(source) if vary else 0)
    assert changed.mean() == pytest.approx(0.2, abs=4 * (0.16 / changed.size) ** 0.5)
    assert len({card.tobytes() for card in changed}) == 500


def test_a_batch_is_the_start_of_a_longer_one():
    vary = {"shift": 2, "rotate": 20, "scale": "10%", "noise": "5%"}
    assert (shown({"letter": "E"}, 1000, vary)[:300] == shown({"letter": "E"}, 300, vary)).all()


def test_the_inner_vary_wins_key_by_key_and_a_steps_lasts_for_that_step():
    cards = {"classes": {"A": HOOK, "B": HOOK | {"vary": {"shift": [2, 2]}}}, "vary": {"shift": [1, 1]}}
    steps = [{"test": {"vary": {"shift": [4, 4]}}}, {"test": {"deck": "d"}}, {"test": {"vary": {"wrap": True}}}, "test"]
    plans = setup_of(cards, steps, decks={"d": {"vary": {"shift": [3, 3]}}}).trial_tasks.values()
    moved = [(centres(light_of(plan.deck)) - centres(shown(HOOK)))[:, 0].round(3).tolist() for plan in plans]
    assert moved == [[4, 4], [3, 3], [1, 2], [1, 2]]


def test_copies_fix_training_cards_and_tests_are_placed_afresh():
    plans = setup_of({"classes": EX, "vary": {"shift": 2}, "copies": 5}, [{"train": {"passes": 1}}, "test"]).trial_tasks
    assert plans[0].deck.finite and len(patterns(plans[0].deck)) == 10
    assert plans[1].deck.kind == "fresh" and not patterns(plans[0].deck) & patterns(plans[1].deck)


def test_a_deck_can_leave_classes_out_and_replace_their_sources():
    decks = {"d": {"only": ["X"], "classes": {"X": HOOK}}}
    deck = setup_of({"classes": EX}, [{"test": {"deck": "d"}}], decks=decks).trial_tasks[0].deck
    assert deck.classes.tolist() == [1] and (light_of(deck) == shown(HOOK)).all()


@pytest.mark.parametrize(
    ("vary", "told"),
    [({"shift": 2}, False), ({"shift": 3}, True), ({"shift": 3, "wrap": True}, False), ({"rotate": 45}, True)],
)
def test_the_user_is_told_exactly_when_a_card_can_be_cut_off(vary, told):
    square = {"shape": "square", "size": 16}
    notes = mark1.run(scenario({"classes": {"A": square, "B": []}, "vary": vary})).summary["notes"]
    assert any('cut off class "A"' in note for note in notes) == told
    assert (shown(square, 300, vary).sum(axis=(1, 2)).min() < 0.97 * 255 * 256) == told


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"cards.classes.X": {"bitmap": "."}}, 'Blank cards in class "X"'),
        ({"operator.exposure": "5 ms"}, "exposure is too short"),
        ({"cards.classes.X": {"letter": "E"}}, 'classes "E", "X" look the same'),
        ({"machine.association.threshold": 10}, "Almost no A-units fire"),
        ({"machine.association.threshold": -9}, "Almost all A-units fire"),
        ({"training.rule": "forced", "training.pulse": "1 min"}, "sit at an end stop"),
        ({"steps": ["test"]}, "was undecided"),
    ],
)
def test_results_that_could_mislead_are_said_with_their_cause(changes, said):
    sound = scenario({"classes": EX}, [{"train": {"trials": 20}}, "test"])
    assert mark1.run(sound).summary["notes"] == []
    assert said in " ".join(mark1.run(sound, overrides=changes).summary["notes"])


def test_a_sum_of_rounding_error_is_no_decision():
    machine = {
        "preset": "ideal",
        "retina": {"rows": 1, "columns": 3},
        "association": {"wiring": "direct"},
        "potentiometers": {"start": [0.1, 0.2, -0.3]},
    }
    run = mark1.run(scenario({"classes": {"A": {"bitmap": "XXX"}, "B": {"bitmap": "XX."}}}, machine=machine))
    assert 0.1 + 0.2 - 0.3 > 0 and [each.answer for each in run.classify([[[1, 1, 1]], [[1, 1, 0]]])] == [None, "B"]
