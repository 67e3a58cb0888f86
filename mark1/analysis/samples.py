"""The machine as it was at each of a run's samples."""

from collections.abc import Iterable, Iterator

from mark1.analysis.tables import fault_log
from mark1.machine.clock import ticks
from mark1.machine.faults import SOUND, Damage
from mark1.results.record import Record
from mark1.scenario.perceptron import PerceptronScenario
from mark1.simulation.events import Instant
from mark1.simulation.setup import PerceptronSetup


def sampled(setup: PerceptronSetup, record: Record[PerceptronScenario], rows: Iterable[int]) -> Iterator[Instant]:
    """The instants of some samples, which must be in order."""
    samples, faults = record.group("samples"), SOUND
    changes = sorted(_changes(record), key=lambda change: -change[0])
    for row in rows:
        while changes and changes[-1][0] <= samples["changes"][row]:
            _, damage, repaired = changes.pop()
            faults = faults.after(damage, setup.parts.count(damage.part, setup.scenario.machine), repaired)
        step, trial = int(samples["step"][row]), int(samples["trial"][row])
        inside = row > 0 and samples["step"][row - 1] == step  # or else it is the end of the step before
        conditions = setup.conditions_at(step + int(inside))
        if conditions.auto_gain:
            conditions = conditions.with_gain(float(samples["gain"][row]))
        yield Instant(
            ticks(record.arrays["times"][row]), step, trial, record.arrays["weights"][row], conditions, faults
        )


def _changes(record: Record[PerceptronScenario]) -> Iterator[tuple[int, Damage, bool]]:
    """Each fault and each repair, with its number, and whether it is a repair."""
    for entry in fault_log(record):
        damage = Damage(**{key: value for key, value in entry.items() if key != "repair"})
        yield damage.number, damage, False
        if entry["repair"]:
            yield entry["repair"][0], damage, True
