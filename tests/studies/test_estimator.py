"""The Mark I among scikit-learn's estimators."""

import pickle

import numpy as np
import pytest
from sklearn.datasets import load_digits
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import RobustScaler, StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import mark1
from mark1.estimator import Mark1Classifier

X, Y = load_digits(return_X_y=True)
FEW = slice(300)


def small(preset="modern", **options):
    return Mark1Classifier(preset, **{"units": 256, "passes": 3, "random_state": 0} | options)


@pytest.fixture(scope="module")
def fitted():
    return small(overrides={"machine.association.bias": True}).fit(X[FEW], Y[FEW])


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("preset", ["mark1", "modern"])
def test_it_passes_scikit_learns_checks(preset):
    check_estimator(small(preset, units=64, passes=2))


def test_the_modern_preset_reads_nine_digits_in_ten():
    assert cross_val_score(Mark1Classifier(preset="modern", random_state=0), X, Y).mean() >= 0.9


def test_it_is_the_machine_of_its_run(fitted, tmp_path):
    readings, run = fitted.run_.classify(X[300:400]), fitted.run_
    sums, firing = fitted.decision_function(X[300:400]), fitted.transform(X[300:400])
    assert sums.tolist() == [each.sums for each in readings] and firing.shape == (100, 256)
    assert all(
        each.answer in (None, str(label)) for each, label in zip(readings, fitted.predict(X[300:400]), strict=True)
    )
    assert firing.sum(axis=1).tolist() == [each.active_units for each in readings]
    assert mark1.run(run.save(tmp_path / "run", report=False)).summary["same_as_original"]


def test_the_mark_i_answers_with_the_nearest_code_and_names_the_preset_that_does_better():
    with pytest.warns(UserWarning, match='preset="modern"'):
        machine = small("mark1").fit(X[FEW], Y[FEW])
    answers = np.array([each.answer or "" for each in machine.run_.classify(X[FEW])])
    given = answers != ""
    assert 0.5 < given.mean() < 1 and (machine.predict(X[FEW]).astype(str) == answers)[given].all()


def test_pictures_may_be_flat_or_not_and_of_any_range_and_labels_of_any_kind(fitted):
    names = np.array(list("abcdefghij"))
    other = small(overrides=fitted.overrides).fit((X[FEW] * 4 - 32).reshape(-1, 8, 8), names[Y[FEW]])
    assert (other.predict(X[300:400] * 4 - 32) == names[fitted.predict(X[300:400])]).all()
    assert (
        small().fit(X[FEW].reshape(-1, 8, 8)[:, :, 1:7], Y[FEW]).score(X[FEW].reshape(-1, 8, 8)[:, :, 1:7], Y[FEW])
        > 0.8
    )


def test_a_dim_picture_among_others_is_read_on_the_scale_of_training(fitted):
    assert fitted.transform(np.vstack([X[:1] / 16, X[:2]])).any(axis=1).tolist() == [False, True, True]


def test_partial_fit_goes_on_with_batches_that_lack_classes_even_after_pickling():
    machine, scores = small(), []
    for batch in (Y[FEW] == 3, *(slice(start, start + 100) for start in (0, 100, 200) * 2)):
        machine.partial_fit(X[FEW][batch], Y[FEW][batch], classes=range(10))
        before, machine = machine, pickle.loads(pickle.dumps(machine))
        assert (before.decision_function(X[:20]) == machine.decision_function(X[:20])).all()
        scores.append(machine.score(X[FEW], Y[FEW]))
    assert scores[0] < 0.2 and scores[-1] > 0.85
    with pytest.raises(ValueError, match="not among the classes"):
        machine.partial_fit(X[:1], [11])


def test_a_grid_search_over_a_pipeline_finds_the_larger_machine():
    pipeline, grid = make_pipeline(StandardScaler(), small()), {"mark1classifier__units": [8, 256]}
    search = GridSearchCV(pipeline, grid, cv=2).fit(X[FEW], Y[FEW])
    assert search.best_params_ == {"mark1classifier__units": 256} and search.best_score_ > 0.7


def test_one_pixel_affects_one_picture():
    spoilt = X[FEW].copy()
    spoilt[0, 0] = 31
    firing = small().fit(X[FEW], Y[FEW]).transform(X[FEW])
    machine = small().fit(spoilt, Y[FEW])
    spoilt[0, 0] = 99
    assert np.flatnonzero((machine.transform(spoilt) != firing).any(axis=1)).tolist() == [0]


@pytest.mark.parametrize(("scaled_on", "centred"), [(FEW, True), (slice(None), True), (FEW, False)])
def test_a_robust_scaler_costs_little_accuracy(scaled_on, centred):
    scaler = RobustScaler(with_centering=centred).fit(X[scaled_on])
    plain, scaled = (small().fit(x[FEW], Y[FEW]).score(x[300:], Y[300:]) for x in (X, scaler.transform(X)))
    assert scaled > plain - 0.05 > 0.65


@pytest.mark.parametrize("shape", [(64, 1), (1, 64), (8, 8, 1), (1, 8, 8)])
def test_an_axis_of_length_one_changes_nothing(fitted, shape):
    pictures = X[FEW].reshape(-1, *shape)
    machine = small(overrides=fitted.overrides).fit(pictures, Y[FEW])
    assert (machine.decision_function(pictures) == fitted.decision_function(X[FEW])).all()


@pytest.mark.parametrize(
    ("given", "said"),
    [(X[:20].reshape(-1, 4, 16), "4×16.* 8×8"), (X[:1] / 16, "blank"), (X[:20] * 16, "far too bright")],
)
def test_pictures_of_another_shape_or_scale_are_refused(given, said):
    machine = small().fit(X[:50].reshape(-1, 8, 8), Y[:50])
    for call in (machine.predict, machine.transform, lambda x: machine.partial_fit(x, Y[: len(x)])):
        with pytest.raises(ValueError, match=said):
            call(given)


def test_partial_fit_shows_each_picture_once():
    machine = small()
    for count in (30, 20):
        machine.partial_fit(X[:count], Y[:count], classes=range(10))
        assert machine.run_.summary["steps"][-1]["trials"] == count


def test_a_row_that_fills_no_square_is_padded_with_dark():
    rows = X[:50, :60] + 5
    square = np.pad(rows, ((0, 0), (0, 4)), constant_values=5)
    firing = [small().fit(x, Y[:50]).transform(x) for x in (rows, square)]
    assert firing[0].any() and np.array_equal(*firing)
