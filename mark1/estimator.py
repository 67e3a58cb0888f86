"""The Mark I as a scikit-learn classifier. docs/estimator.md describes it."""

import math
import warnings
from collections.abc import Iterator, Mapping
from numbers import Integral
from typing import Any, Self

import numpy as np

from mark1.api.entry import prepare
from mark1.api.perceptron import PerceptronRun
from mark1.api.simulator import Simulator
from mark1.arrays import Array, Floats
from mark1.errors import needs_extra
from mark1.machine.reading import Reading
from mark1.readers.levels import MANY, check_scale, gives_blanks, levels_of
from mark1.scenario.values import spelling
from mark1.simulation.setup import PerceptronSetup

try:
    from sklearn.base import BaseEstimator, ClassifierMixin, ClassNamePrefixFeaturesOutMixin, TransformerMixin
    from sklearn.utils import check_random_state
    from sklearn.utils.multiclass import check_classification_targets, unique_labels
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError as error:
    raise ImportError(needs_extra("mark1.estimator", "sklearn")) from error

MODERN = {"machine.association.units": 2048, "training.handicap": "50%"}  # chosen on scikit-learn's digits
AT_ONCE = 2**21  # cards × A-units
POOR, SAMPLE = 0.85, 300  # a score on so many training pictures that is worth a warning


class Mark1Classifier(ClassNamePrefixFeaturesOutMixin, ClassifierMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """A simulated Mark I Perceptron that learns grey pictures, flat or not, of any size and range.

    Parameters
    ----------
    preset : "mark1" for the machine of 1960, "modern" for an R-unit for each class, or any other `machine.preset`.
    units : The number of A-units: by default 512, or 2,048 for "modern", which also trains with a handicap of 50%.
    passes : How many times `fit` shows each picture.
    overrides : Dotted keys of a scenario with their values, such as `{"cards.vary.shift": 1}`.
    random_state : The scenario's seed, a NumPy `RandomState`, or None for a new machine at each fit.

    Attributes
    ----------
    classes_ : The labels, sorted.
    run_ : The last `fit` or `partial_fit` as a `mark1.Run`, which can be plotted and saved.
    """

    _given_shape: tuple[int, ...] | None = None  # of the first pictures, unless they were flat

    def __init__(
        self,
        preset: str = "mark1",
        *,
        units: int | None = None,
        passes: int = 10,
        overrides: Mapping[str, Any] | None = None,
        random_state: Any = None,
    ) -> None:
        self.preset = preset
        self.units = units
        self.passes = passes
        self.overrides = overrides
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        """Build a new machine and train it."""
        if self.__sklearn_is_fitted__():
            del self._simulator
        rows, y = self._first_pictures(X, y)
        self._start(rows, y, unique_labels(y), self.passes)
        self._warn_of_codes(rows, y)
        return self

    def partial_fit(self, X: Any, y: Any, classes: Any = None) -> Self:
        """Show these pictures once. The first call needs all the `classes`, and sets the range of the light."""
        if not self.__sklearn_is_fitted__():
            if classes is None:
                raise ValueError("classes must be passed on the first call to partial_fit.")
            self._start(*self._first_pictures(X, y), unique_labels(classes), passes=1)
            return self
        if classes is not None and not np.array_equal(unique_labels(classes), self.classes_):
            raise ValueError(f"classes={classes!r} is not the same as on the first call, {self.classes_!r}.")
        rows, y = validate_data(self, _flattened(X)[0], y, reset=False)
        self._check_like_the_first(X, rows)
        simulator = Simulator(self.run_, overrides={"cards.dataset": self._dataset(rows, y)})
        simulator.do({"train": {"passes": 1}})
        self._keep(simulator)
        return self

    def predict(self, X: Any) -> Array:
        """The class whose code the sums favour most: the machine's answer, wherever it gives one."""
        scores = self.decision_function(X)
        predicted: Array = self.classes_[(scores > 0).astype(int) if scores.ndim == 1 else scores.argmax(axis=1)]
        return predicted

    def decision_function(self, X: Any) -> Floats:
        """Pictures × classes; for two classes, one score, which is positive for the second."""
        return self._scores(self._rows(X))

    def transform(self, X: Any) -> Array:
        """Pictures × A-units: 1 where a unit fires, and otherwise 0."""
        firing = [reading.firing[:, : self._n_features_out] for reading in self._readings(self._rows(X))]
        return np.concatenate(firing, dtype=np.float32)

    @property
    def run_(self) -> PerceptronRun:
        check_is_fitted(self)
        if not self._run:  # its notes and verdict take time, which a grid search need not spend
            self._run.append(self._simulator.result())
        return self._run[0]

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_simulator")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.three_d_array = True
        tags.classifier_tags.poor_score = True  # a photocell is on or off, so two features make only four pictures
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags

    def _first_pictures(self, X: Any, y: Any) -> tuple[Array, Array]:
        """The checked rows and labels. Their shape and range hold for all later pictures."""
        flat, self._given_shape = _flattened(X)
        rows, y = validate_data(self, flat, y)
        side = math.isqrt(rows.shape[1] - 1) + 1
        self._shape, self._levels = self._given_shape or (side, side), levels_of(rows, "X")
        check_classification_targets(y)
        return rows, y

    def _start(self, rows: Array, y: Array, classes: Array, passes: int) -> None:
        self.classes_ = classes
        scenario = {
            "title": type(self).__name__,
            "machine": {"preset": self.preset},
            "cards": {"dataset": self._dataset(rows, y)},
            "steps": [{"train": {"passes": passes}}],
            "probe": {"samples": 30},  # enough for the run's figures; each one interrupts a batch of trials
        }
        state = self.random_state
        seed = int(state) if isinstance(state, Integral) else check_random_state(state).randint(2**31 - 1)
        changes = dict(MODERN) if spelling(self.preset) == "modern" else {}
        if self.units is not None:
            changes["machine.association.units"] = self.units
        setup = prepare(scenario, seed, changes | dict(self.overrides or {}))
        assert isinstance(setup, PerceptronSetup)
        self._machine = setup.scenario.machine
        self._n_features_out = self._machine.units
        self._has_blanks = len(rows) < MANY or gives_blanks(rows, self._levels, self._machine.retina.threshold)
        simulator = Simulator(setup)
        simulator.finish()
        self._keep(simulator)

    def _keep(self, simulator: Simulator) -> None:
        self._simulator = simulator
        self._run: list[PerceptronRun] = []  # filled in place by `run_`, since reading must not set an attribute

    def _dataset(self, rows: Array, y: Array) -> dict[str, Any]:
        if not (known := np.isin(y, self.classes_)).all():
            raise ValueError(f"y has the label {y[~known][0]!r}, which is not among the classes {self.classes_!r}.")
        names = self.classes_.astype(str)
        labels = names[np.searchsorted(self.classes_, y)]
        return {"x_train": self._pictures(rows), "y_train": labels, "classes": names, "levels": self._levels}

    def _rows(self, X: Any) -> Array:
        check_is_fitted(self)
        rows: Array = validate_data(self, _flattened(X)[0], reset=False)
        self._check_like_the_first(X, rows)
        return rows

    def _check_like_the_first(self, X: Any, rows: Array) -> None:
        """Refuse pictures of another shape or scale than the first ones."""
        shape, first = _flattened(X)[1], self._given_shape
        if shape and first and shape != first:
            raise ValueError(
                f"X has pictures of {shape[0]}×{shape[1]}, but the machine was fitted on {first[0]}×{first[1]}."
            )
        check_scale(rows, "X", self._levels, self._machine.retina.threshold, self._has_blanks)

    def _pictures(self, rows: Array) -> Array:
        """Rows that do not fill a square are laid out in the next one, and the rest of it is dark."""
        if missing := math.prod(self._shape) - rows.shape[1]:
            rows = np.pad(rows.astype(float), ((0, 0), (0, missing)), constant_values=self._levels[0])
        return rows.reshape(-1, *self._shape)

    def _readings(self, rows: Array) -> Iterator[Reading]:
        step = max(1, AT_ONCE // self._n_features_out)
        for start in range(0, len(rows), step):
            yield self._simulator.look(self._pictures(rows[start : start + step]))

    def _scores(self, rows: Array) -> Floats:
        one_hot = self._machine.response.coding == "one-hot"
        scores = np.concatenate([r.sums if one_hot else r.sums @ r.r_units.signs.T for r in self._readings(rows)])
        return (scores[:, 1] - scores[:, 0]) / 2 if len(self.classes_) == 2 else scores

    def _warn_of_codes(self, rows: Array, y: Array) -> None:
        if len(self.classes_) < 3 or self._machine.response.source_sets == "shared":
            return
        sample = slice(None, None, 1 + len(rows) // SAMPLE)
        if (score := np.mean(self.classes_[self._scores(rows[sample]).argmax(axis=1)] == y[sample])) < POOR:
            warnings.warn(
                f"The machine gets {score:.0%} of its training pictures right. The Mark I shares its A-units out among "
                'a few R-units, which suits many classes badly. Try preset="modern", which has more than the real '
                "Mark I had.",
                stacklevel=3,
            )


def _flattened(X: Any) -> tuple[Any, tuple[int, ...] | None]:
    """A row for each picture, and the pictures' shape if they were not flat. An axis of length 1 is passed over."""
    if isinstance(X, list | tuple):
        X = np.asarray(X)
    shape = getattr(X, "shape", ())
    sides = tuple(side for side in shape[1:] if side != 1)
    if len(shape) > 2 and len(sides) <= 2:
        return np.reshape(X, (len(X), math.prod(sides))), sides if len(sides) == 2 else None
    return X, None
