"""The source sets: which A-unit and which R-unit each potentiometer stands between.

Documented: many A-units fed each R-unit. Inferred: each A-unit had one potentiometer, and so served one R-unit.
"""

import numpy as np

from mark1.arrays import Array, Bools, Floats, Ints


class SourceSets:
    """Its length is the number of potentiometers. With a `bias`, always-on A-units follow the `wired` ones."""

    def __init__(self, wired: int, r_units: int, shared: bool, bias: bool) -> None:
        self.r_units, self.shared = r_units, shared
        self.always_on = (1 if shared else r_units) if bias else 0
        self.a_units = wired + self.always_on
        self.a_unit: Ints  # of each potentiometer
        self.r_unit: Ints
        if shared:  # all of R-unit 0's potentiometers, then all of R-unit 1's
            self.r_unit, self.a_unit = np.divmod(np.arange(r_units * self.a_units), self.a_units)
        else:
            self.a_unit = np.arange(self.a_units)
            self.r_unit = np.concatenate([np.arange(wired) * r_units // wired, np.arange(self.always_on)])
        self.slots = self.a_unit * r_units + self.r_unit  # each one's place in a flat table of A-units × R-units
        self.sizes = np.bincount(self.r_unit)  # of the source sets
        # A-units × R-units: 1 where it is in that set. One column serves all shared sets.
        self.members = np.ones((self.a_units, 1)) if shared else np.eye(r_units)[self.r_unit]

    def __len__(self) -> int:
        return len(self.a_unit)

    def table(self, weights: Floats) -> Floats:
        """The weights, or each row of them, as A-units × R-units, with 0 where there is no potentiometer."""
        table: Floats = np.zeros((*weights.shape[:-1], self.a_units * self.r_units))
        table[..., self.slots] = weights
        return table.reshape((*weights.shape[:-1], self.a_units, self.r_units))

    def sums(self, firing: Array, weights: Floats) -> Floats:
        """Each R-unit's sum, for one card or a row for each."""
        if firing.ndim > 1:
            return np.asarray(firing.astype(float).dot(self.table(weights)))
        sums: Floats = self.own_sums(self.in_use(firing[None]), weights[None])[0]
        return sums

    def in_use(self, firing: Bools) -> Bools:
        """Which potentiometers count for each of some cards: those whose A-units fire."""
        return np.tile(firing, self.r_units) if self.shared else firing

    def own_sums(self, in_use: Bools, weights: Floats) -> Floats:
        """The R-units' sums for some cards, of which each meets a row of weights of its own."""
        sums: Floats = (weights * in_use).reshape(-1, self.a_units).dot(self.members)
        return sums.reshape(len(weights), -1)

    def motors_to_run(self, system: str, active: Ints, directions: Floats) -> tuple[Ints, Floats]:
        """The shafts that a system of reinforcement drives, and each one's drive."""
        if system == "alpha" and self.shared:
            driven = directions.nonzero()[0]
            return (driven[:, None] * self.a_units + active).ravel(), directions[driven].repeat(len(active))
        if system == "alpha":  # A-unit n has shaft n
            drive = directions[self.r_unit[active]]
            if np.count_nonzero(directions) == len(directions):
                return active, drive
            running = drive != 0
            return active[running], drive[running]
        firing = np.zeros(self.a_units)
        firing[active] = 1
        firing, sets = firing[self.a_unit], self.r_unit
        counts = np.bincount(sets, firing)
        if system == "gamma":  # the rest of a set gives up what its active units gain
            drive = directions[sets] * (firing - (counts / self.sizes)[sets])
        else:  # every set gains the same. The driven one shares that among its active units, and any other among all
            gaining = np.where(((directions != 0) & (counts > 0))[sets], firing, 1.0)
            drive = directions.sum() * gaining / np.bincount(sets, gaining)[sets]
        shafts = (drive != 0).nonzero()[0]
        return shafts, drive[shafts]
