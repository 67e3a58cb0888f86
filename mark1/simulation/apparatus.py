"""The apparatus: the settings, cards and parts that a run has, whatever its steps are."""

from dataclasses import dataclass
from functools import cached_property

from mark1.cards.library import Library
from mark1.machine.parts import Parts
from mark1.scenario import limits
from mark1.scenario.faults import Fault
from mark1.scenario.perceptron import PerceptronScenario
from mark1.simulation.conditions import Conditions


@dataclass(frozen=True, eq=False)
class Apparatus:
    scenario: PerceptronScenario
    library: Library
    parts: Parts
    generation: int  # earlier runs that this machine has been through

    @property
    def seed(self) -> int:
        return self.scenario.seed

    @property
    def classes(self) -> tuple[str, ...]:
        return self.library.classes

    @property
    def r_units(self) -> int:
        return self.parts.sets.r_units

    @cached_property
    def first_conditions(self) -> Conditions:
        scenario = self.scenario
        return Conditions(scenario.machine, scenario.operator, scenario.training, scenario.cards.placing)

    def address(self, number: int) -> int:
        """The key of a step's or a timed fault's random streams. A machine that goes on from a run gets new ones."""
        return number + self.generation * (limits.STEPS + 1)

    def parts_for(self, fault: Fault) -> int:
        """How many parts there are for a fault to strike."""
        return self.parts.count(fault.part, self.scenario.machine)
