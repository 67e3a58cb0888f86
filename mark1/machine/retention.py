"""Retention: each write fades along a measured curve, from its own moment.

The weight that some writes Δ leave is Σ Δ · R(t − t_write)^k. To keep every write would take ever more time, so a shaft
keeps a few *stores* for its upward writes, and as many for its downward ones. A store has a total, and fades as if all
of that had been written at one moment.
"""

from collections.abc import Sequence

import numpy as np

from mark1.arrays import Bools, Floats, Ints
from mark1.machine.laws import ALL, Seconds, Which

STORES = 3  # for each direction. With one, retraining would seem to last half as long again on a steep curve
PLACES = np.arange(STORES)[:, None]
TILT = 1e-9  # a fall that is given to a level stretch of the curve, so that each share belongs to one age
LEAST_LOG = -300.0  # of a share that is divided by


class Curve:
    """The share of a write that is left at each age. Each shaft raises it to a power of its own.

    It falls exponentially to its first point. Between its points, and after the last, it is a power law.
    """

    def __init__(self, points: Sequence[tuple[float, float]], powers: Floats, free: Bools) -> None:
        times, shares = np.array([point for point in points if point[0] > 0]).T
        self._sound_powers, self._powers, self._first = (
            powers,
            powers * free,
            np.array(times[0]),
        )  # a stuck shaft loses nothing
        x, y = np.log(times), np.log(shares)
        back = max(0, np.searchsorted(times, times[-1] / 2, "right") - 1)  # far enough for noise not to set the slope
        slope = min(0.0, (y[-1] - y[back]) / (x[-1] - x[back])) if len(times) > 1 else 0.0
        self._x, self._y = np.append(x, x[-1] + 50), np.append(y, y[-1] + 50 * slope)
        self._falling = np.minimum.accumulate(np.minimum(self._y, 0)) - TILT * (1 + self._x - x[0])
        self._is_power_law = len(x) == 2 and y[0] == 0 and slope < 0

    def log_left(self, age: Floats, shafts: Which = ALL, falling: bool = False) -> Floats:
        """The logarithm of the share. A measured curve may rise here and there, which its `falling` form never does."""
        y, powers = (self._falling, self._sound_powers) if falling else (self._y, self._powers)
        logs: Floats = np.log(np.maximum(age, self._first))
        if self._is_power_law and not falling:  # the same as below, in half the time
            logs -= self._x[0]
            logs *= powers[shafts] * (y[1] / (self._x[1] - self._x[0]))
        else:
            logs = np.interp(logs, self._x, y)
            if y[0]:
                logs *= np.minimum(age / self._first, 1)
            logs *= powers[shafts]
        return logs

    def age_at(self, log_left: Floats, shafts: Which) -> Floats:
        """The inverse of the falling form."""
        fall = log_left / -self._sound_powers[shafts]
        age: Floats = np.exp(np.interp(fall, -self._falling, self._x)) * np.minimum(fall / -self._falling[0], 1)
        return age


class Stores:
    """`totals` and `moments` are stores × shafts. Rows take turns to be downward and upward, and the oldest come first.

    Times are in machine seconds.
    """

    def __init__(self, curve: Curve, totals: Floats, moments: Floats) -> None:
        self.curve, self.totals, self.moments = curve, totals.copy("C"), moments.copy("C")

    @classmethod
    def worth_now(cls, curve: Curve, weights: Floats, now: float, age: Floats) -> "Stores":
        """Stores that hold some weights, which were last written so long ago."""
        totals = np.zeros((2 * STORES, len(weights)))
        totals[-2:] = np.minimum(weights, 0), np.maximum(weights, 0)
        totals /= np.exp(np.maximum(curve.log_left(age), LEAST_LOG))
        return cls(curve, totals, np.broadcast_to(now - age, totals.shape))

    def worth(self, now: Seconds, shafts: Which = ALL) -> Floats:
        """What is left of some shafts' writes, at one time or at a time for each."""
        totals, moments = self.totals, self.moments
        if not isinstance(shafts, slice):
            totals, moments = totals.take(shafts, 1), moments.take(shafts, 1)
        left = np.exp(self.curve.log_left(now - moments, shafts))
        left *= totals
        worth: Floats = np.add.reduce(left)
        return worth

    def write(self, now: float, shafts: Ints, amounts: Floats) -> None:
        """Give each write a store of its own. To make room, join the two stores that it changes least to join.

        The joined store has their total, and the age at which that is worth what they are. So a write that is tiny
        joins another, and changes next to nothing.
        """
        count = len(shafts)
        columns = shafts + self.totals.shape[1] * (amounts > 0)
        own_totals, own_moments = self.totals.reshape(STORES, -1), self.moments.reshape(STORES, -1)
        totals, moments = np.empty((2, STORES + 1, count))
        totals[:-1], totals[-1] = own_totals.take(columns, 1), amounts
        moments[:-1], moments[-1] = own_moments.take(columns, 1), now
        lost = np.expm1(self.curve.log_left(now - moments, shafts, falling=True))

        # For each store and the next: their total, the share of it that is the later one's, and the harm in joining.
        both, gap = totals[:-1] + totals[1:], lost[1:] - lost[:-1]
        later = totals[1:] / np.where(both, both, 1)
        joined = abs(totals[:-1] * later * gap * gap).argmin(axis=0)
        mean_lost = (lost[:-1] + later * gap)[joined, np.arange(count)]
        moment = now - self.curve.age_at(np.log1p(np.maximum(mean_lost, 1e-16 - 1)), shafts)

        before, after = joined > PLACES, joined < PLACES
        places = columns + PLACES * own_totals.shape[1]
        self.totals.ravel()[places] = np.where(before, totals[:-1], np.where(after, totals[1:], both))
        self.moments.ravel()[places] = np.where(before, moments[:-1], np.where(after, moments[1:], moment))

    def totals_under(self, curve: Curve, now: float) -> Floats:
        """The totals that would be worth the same under another curve, at the same ages."""
        old, new = (np.maximum(each.log_left(now - self.moments), LEAST_LOG) for each in (self.curve, curve))
        totals: Floats = self.totals * np.exp(old - new)
        return totals
