"""Data sets in the Keras layout, in a file or in memory."""

import numpy as np
import pytest
from PIL import Image

import mark1
from mark1 import InputError
from mark1.cards.images import scaled
from mark1.scenario.machine import Retina
from tests.cards.showing import light_of, patterns, scenario, setup_of
from tests.readers.drawing import cover, drawn, seen

PIXELS = np.random.default_rng(0).integers(0, 256, (40, 28, 28), np.uint8)
LABELS = np.array([10, 2] * 20)
CLEAN = {"x_train": PIXELS[:32], "y_train": LABELS[:32], "x_test": PIXELS[32:], "y_test": LABELS[32:]}
STEPS = [{"train": {"passes": 1, "order": "listed"}}, "test"]


@pytest.fixture
def cards(tmp_path):
    def write(**changes):
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.npz"
        np.savez(path, **{name: array for name, array in (CLEAN | changes).items() if array is not None})
        return {"dataset": path, "crop": 20}

    return write


def decks(cards, **rest):
    return [plan.deck for plan in setup_of(cards, STEPS, **rest).trial_tasks.values()]


def test_pixels_are_used_as_they_are_in_the_files_order(cards):
    train, test = decks(cards())
    assert (light_of(train) == PIXELS[:32, 4:24, 4:24]).all() and (light_of(test) == PIXELS[32:, 4:24, 4:24]).all()
    assert setup_of(cards()).classes == ("2", "10") and train.classes[:3].tolist() == [1, 0, 1]
    assert test.kind == "held-out"


@pytest.mark.parametrize(
    "changes",
    [
        {"x_train": PIXELS[:32] / 255, "x_test": PIXELS[32:] / 255},
        {"x_train": PIXELS[:32].reshape(32, -1, 1), "x_test": PIXELS[32:].reshape(8, 1, -1)},
        {"x_train": PIXELS[:32].astype(np.int64)},
        {"x_train": PIXELS[:32].reshape(32, -1)},
        {"x_train": PIXELS[:32, :, :, None]},
        {"y_train": LABELS[:32, None].astype(float)},
        {"y_train": np.tile([[0, 1], [1, 0]], (16, 1)), "y_test": np.tile([1, 0], 4)},
        {"y_train": np.array([b"b", b"a"] * 16), "y_test": np.array(["b", "a"] * 4)},
    ],
)
def test_other_usual_layouts_give_the_same_cards(cards, changes):
    for clean, other in zip(decks(cards()), decks(cards(**changes)), strict=True):
        assert (light_of(other) == light_of(clean)).all() and (other.classes == clean.classes).all()


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"x_train": None}, "has no x_train"),
        ({"y_test": None}, "has no y_test"),
        ({"y_train": LABELS[:5]}, "one label for each of its 32"),
        ({"y_train": LABELS[:32] / 3}, "whole numbers or text"),
        ({"y_test": LABELS[32:] + 1}, "which y_train lacks"),
        ({"y_train": LABELS[:32] * 0, "y_test": LABELS[32:] * 0}, "only the one class"),
        ({"x_train": PIXELS[:32] * np.nan}, "runs from nan"),
        ({"x_test": PIXELS[32:] * np.nan, "levels": [0, 255]}, "x_test runs from nan"),
        ({"x_train": PIXELS[:32] / 255}, "x_test runs from 0 to 255.* far too bright"),
        ({"x_test": PIXELS / 255, "y_test": LABELS}, "x_test runs from 0 to 1.* blank"),
        ({"x_train": np.zeros((32, 28, 28, 3))}, "grey pictures"),
        ({"x_train": PIXELS[:0]}, "is empty"),
        ({"x_train": PIXELS[:32, :8, :8]}, "cards.crop: 20 is larger"),
        ({"y_train": LABELS[:32].astype(object)}, "pickled"),
    ],
)
def test_a_bad_data_set_is_refused_with_its_cause(cards, changes, said):
    with pytest.raises(InputError, match=said):
        setup_of(cards(**changes))


def test_a_missing_mnist_says_where_to_get_it(tmp_path):
    with pytest.raises(InputError, match="https://"):
        setup_of({"dataset": tmp_path / "mnist.npz"})


def test_hold_out_splits_the_training_part(cards):
    train, test = map(patterns, decks(cards() | {"hold_out": 0.25}))
    assert (len(train), len(test)) == (24, 8) and train | test == patterns(decks(cards())[0])


def test_without_a_test_part_the_summary_says_so(cards):
    summary = mark1.run(scenario(cards(x_test=None, y_test=None), STEPS)).summary
    assert summary["steps"][1]["cards"] == "training" and "give hold_out" in summary["notes"][0]


def test_a_deck_can_keep_some_classes(cards):
    deck = setup_of(cards(), [{"test": {"deck": "d"}}], decks={"d": {"only": 10}}).trial_tasks[0].deck
    assert (light_of(deck) == PIXELS[32::2, 4:24, 4:24]).all()


def test_classify_crops_the_data_sets_own_arrays(cards):
    run = mark1.run(scenario(cards(), STEPS))
    for given in (PIXELS, PIXELS.reshape(40, -1), PIXELS.reshape(40, -1, 1), PIXELS[:, 4:24, 4:24] / 255):
        assert (np.array([each.lit for each in run.classify(given)]) == (PIXELS[:, 4:24, 4:24] >= 128)).all()


def test_a_new_picture_is_centred_by_mass_where_the_data_set_is(cards):
    squares = np.zeros((40, 28, 28), np.uint8)
    squares[:, 7:21, 7:21] = 255
    run = mark1.run(scenario(cards(x_train=squares[:32], x_test=squares[32:]), STEPS))
    (reading,) = run.classify(drawn("F", pen=0.15))
    assert np.argwhere(reading.lit).mean(axis=0) == pytest.approx([9.5, 9.5], abs=0.4)
    assert np.argwhere(seen(drawn("F", pen=0.15))).mean(axis=0).max() < 8.5


def test_a_class_that_the_test_part_lacks_is_not_tested_on_its_training_pictures(cards):
    _, test = decks(cards(y_test=np.full(8, 10)))
    assert (light_of(test) == PIXELS[32:, 4:24, 4:24]).all() and test.kind == "held-out"
    assert 'leave out class "2"' in test.notes[-1]


def in_memory(x, **cards):
    return {"dataset": {"x_train": x, "y_train": np.arange(len(x)) % 2}, **cards}


def test_arrays_in_memory_give_the_files_cards_and_stay_with_the_run(cards, tmp_path):
    pandas = pytest.importorskip("pandas")
    frames = {
        "X_train": pandas.DataFrame(PIXELS[:32].reshape(32, -1)),
        "y_train": pandas.Series(LABELS[:32], dtype=object),
    }
    for given in (CLEAN, frames | {"x_test": PIXELS[32:].tolist(), "y_test": list(LABELS[32:])}):
        for own, filed in zip(decks({"dataset": given, "crop": 20}), decks(cards()), strict=True):
            assert (light_of(own) == light_of(filed)).all() and (own.classes == filed.classes).all()
    run = mark1.run(scenario({"dataset": CLEAN}, STEPS))
    assert mark1.run(run.save(tmp_path / "run", report=False)).summary["same_as_original"]
    assert mark1.run(tmp_path / "run", seed=1).classes == ["2", "10"]
    with pytest.raises(InputError, match="given as arrays"):
        mark1.run(run.scenario)


@pytest.mark.parametrize(
    ("dataset", "said"),
    [
        ({"x": PIXELS, "y": LABELS}, 'no array "x"'),
        ({"x_train": PIXELS}, "has no y_train"),
        ({"x_train": [[1, 2], [3]], "y_train": [0, 1]}, "different sizes"),
        ({"x_train": PIXELS[:2], "y_train": ["a", None]}, "missing values"),
    ],
)
def test_bad_arrays_are_refused(dataset, said):
    with pytest.raises(InputError, match=said):
        setup_of({"dataset": dataset})


@pytest.mark.parametrize(("low", "high"), [(0, 16), (-1, 1), (0, 65535), (100, 140), (0, 0.01)])
def test_light_is_scaled_to_the_datas_range_in_training_and_in_classify(low, high):
    light = PIXELS[:, :20, :20]
    run = mark1.run(scenario(in_memory(values := low + light / 255 * (high - low)), STEPS))
    assert (light_of(run.setup.trial_tasks[0].deck) == light).all()
    dim = np.minimum(values[0], low + 0.4 * (high - low))
    assert (run.classify(values[0])[0].lit == (light[0] >= 128)).all() and not run.classify(dim)[0].lit.any()


@pytest.mark.parametrize("part", ["x_train", "x_test"])
@pytest.mark.parametrize("value", [-9, 17, 31, 99, 9999])
def test_one_pixel_affects_one_picture(part, value):
    def lights(arrays):
        return np.concatenate([light_of(deck) for deck in decks({"dataset": arrays})])

    clean = CLEAN | {"x_train": PIXELS[:32] % 17.0, "x_test": PIXELS[32:] % 17.0}
    clean[part][0, 14, 14] = 8
    spoilt = clean | {part: clean[part].copy()}
    spoilt[part][0, 14, 14] = value
    assert (lights(spoilt) != lights(clean)).any(axis=(1, 2)).sum() == 1


def test_classify_reads_a_picture_the_same_in_any_batch_and_refuses_another_scale():
    values = PIXELS % 17.0
    run = mark1.run(scenario(in_memory(values), STEPS))
    batch = np.array([values[0], values[1] / 16, values[2]])
    batch[2, 14, 14] = 99
    alone = [run.classify(picture)[0].lit for picture in batch]
    assert [lit.any() for lit in alone] == [True, False, True]
    assert np.array_equal([each.lit for each in run.classify(batch)], alone)
    for given, said in ((values / 16, "blank"), (values + 9, "blank"), (values[0] * 16, "far too bright")):
        with pytest.raises(InputError, match=said):
            run.classify(given)


def test_stated_levels_allow_pictures_that_are_all_dim():
    arrays = CLEAN | {"x_test": PIXELS // 4, "y_test": LABELS, "levels": [0, 255]}
    assert light_of(decks({"dataset": arrays, "crop": 20})[1]).max() == 63


def test_noise_around_zero_stays_dark():
    values = np.random.default_rng(0).normal(0, 0.08, (40, 20, 20))
    values[:, 5:9, 5:9] += 1
    assert ((light_of(decks(in_memory(values))[0]) >= 128).sum(axis=(1, 2)) == 16).all()


@pytest.mark.parametrize(("shape", "lit"), [((8, 8), (10, 10)), ((32, 32), (10, 10)), ((40, 20), (10, 5))])
def test_pictures_are_scaled_to_the_retina_unstretched(shape, lit):
    corner = np.zeros((2, *shape))
    corner[:, : shape[0] // 2, : shape[1] // 2] = 1
    run = mark1.run(scenario(in_memory(corner), STEPS))
    rows, columns = np.nonzero(card := light_of(run.setup.trial_tasks[0].deck)[0] >= 128)
    assert (rows.min(), np.ptp(rows) + 1, np.ptp(columns) + 1) == (0, *lit)
    assert (run.classify(corner[0])[0].lit == card).all()


def test_cutting_ink_is_said():
    bar = np.zeros((2, 32, 32))
    bar[:, 15:17] = 1
    for pixels, crop, said in ((bar, 20, True), (1 - bar, 20, True), (bar, 32, False), (bar, None, False)):
        notes = " ".join(mark1.run(scenario(in_memory(pixels, crop=crop), STEPS)).summary["notes"])
        assert ("cuts off 37.5% of the ink" in notes) == said


def test_a_picture_file_is_fitted_whatever_its_size(tmp_path):
    cards = in_memory(np.array([cover(figure, (28, 28), 0.7, 3) for figure in "FRFR"]))
    run = mark1.run(scenario(cards, STEPS))
    for side in (20, 28, 29):
        page = Image.new("L", (side, side), 255)
        page.paste(drawn("F", (16, 16), 0.8, 2))
        (tmp_path / "own" / "0").mkdir(parents=True, exist_ok=True)
        page.save(tmp_path / "own" / "0" / f"{side}.png")
    lit = [reading.lit for reading in run.classify(tmp_path / "own")]
    assert (lit[0] == lit[1]).all() and (lit[1] == lit[2]).all() and lit[0].any(axis=1).sum() >= 14
    deck = setup_of(cards, decks={"own": {"folder": tmp_path / "own"}}).test_decks["own"]
    assert ((light_of(deck) >= 128) == lit).all()


def test_scaling_does_not_depend_on_the_order_of_its_sums():
    pixels = np.random.default_rng(0).integers(2, size=(300, 8, 8), dtype=np.uint8) * 255  # which gives many ties
    turned = scaled(pixels.swapaxes(1, 2)[:, ::-1], Retina())
    np.testing.assert_array_equal(turned[:, ::-1].swapaxes(1, 2), scaled(pixels, Retina()))
