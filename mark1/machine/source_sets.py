"""The source sets: which A-unit and which R-unit each potentiometer stands between.

Documented: many A-units fed each R-unit. Inferred: each A-unit had one potentiometer, and so served one R-unit.
"""

from functools import cached_property

import numpy as np

from mark1.arrays import Array, Floats, Ints


class SourceSets:
    def __init__(self, wired: int, r_units: int, shared: bool, bias: bool) -> None:
        self.r_units, self.shared = r_units, shared
        self.always_on = (1 if shared else r_units) if bias else 0
        self.a_units = wired + self.always_on
        self.a_unit: Ints  # of each potentiometer
        self.r_unit: Ints
        if shared:  # all of R-unit 0's potentiometers, then all of R-unit 1's
            self.r_unit, self.a_unit = np.divmod(np.arange(r_units * self.a_units), self.a_units)
            self._firsts = np.arange(r_units)[:, None] * self.a_units
        else:
            self.a_unit = np.arange(self.a_units)
            self.r_unit = np.concatenate([np.arange(wired) * r_units // wired, np.arange(self.always_on)])
        self.slots = self.a_unit * r_units + self.r_unit  # in a flat table of A-units × R-units
        self.sizes = np.bincount(self.r_unit)

    @cached_property
    def members(self) -> Floats:
        """Potentiometers × R-units: 1 where it is in that R-unit's set."""
        members: Floats = np.eye(self.r_units)[self.r_unit]
        return members

    def __len__(self) -> int:
        return len(self.slots)

    def table(self, weights: Floats) -> Floats:
        """The weights, or each row of them, as A-units × R-units, with 0 where there is no potentiometer."""
        table: Floats = np.zeros((*weights.shape[:-1], self.a_units * self.r_units))
        table[..., self.slots] = weights
        return table.reshape((*weights.shape[:-1], self.a_units, self.r_units))

    def sums(self, firing: Array, weights: Floats) -> Floats:
        """Each R-unit's sum, for one card or a row for each. Each card may meet a row of weights of its own."""
        if firing.ndim > weights.ndim:
            return np.asarray(firing.astype(float).dot(self.table(weights)))
        if self.shared:
            by_r_unit = weights.reshape(*weights.shape[:-1], self.r_units, -1)
            return np.asarray(np.vecdot(by_r_unit, firing[..., None, :].astype(float)))
        return np.asarray((weights * firing).dot(self.members))

    def alpha(self, active: Ints, directions: Floats) -> tuple[Ints, Floats]:
        """The motors to run, and their drive, when only those of active units do."""
        if self.shared:
            driven = directions.nonzero()[0]
            return (self._firsts.take(driven, axis=0) + active).ravel(), directions[driven].repeat(len(active))
        drive = directions[self.r_unit[active]]
        running = drive.nonzero()[0]
        return active[running], drive[running]

    def gamma(self, active: Ints, directions: Floats) -> tuple[Ints, Floats]:
        """The same when the rest of a set gives up what its active units gain."""
        firing = np.zeros(self.a_units)
        firing[active] = 1
        firing = firing[self.a_unit]
        share = np.bincount(self.r_unit, firing) / self.sizes
        drive = directions[self.r_unit] * (firing - share[self.r_unit])
        running = drive.nonzero()[0]
        return running, drive[running]
