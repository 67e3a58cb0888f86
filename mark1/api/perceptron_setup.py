"""From a document to the setup of a Mark I, which may be a new machine or one that an earlier run left."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from mark1.api.run import UserCode
from mark1.cards.file_cache import FileCache
from mark1.errors import InputError, blaming, dotted, quoted
from mark1.machine.custom import name_of
from mark1.readers import listing
from mark1.readers.card_files import CardFiles
from mark1.readers.retention_table import read_retention_table
from mark1.reporter import Reporter
from mark1.results import storage
from mark1.results.record import Record
from mark1.scenario.document import Document
from mark1.scenario.machine import Machine
from mark1.scenario.parameters import parameters
from mark1.scenario.perceptron import PerceptronScenario
from mark1.scenario.reader import read
from mark1.scenario.section import Section
from mark1.simulation import checks
from mark1.simulation.setup import PerceptronSetup, StoredMachine


def perceptron_setup(
    document: Document,
    like: PerceptronSetup | None,
    progress: Reporter,
    rule: UserCode = None,
    law: UserCode = None,
    stored: StoredMachine | None = None,
) -> PerceptronSetup:
    """`like` is a setup whose files need not be read again. `stored` takes the place of the run that `from` names."""
    names = names_of(rule, law)
    unchanged = like and like.original and document.states(like.scenario)
    if like and unchanged and names.items() <= like.scenario.custom.written().items():
        setup = like  # a stored run repeats as it ran
    else:
        setup = _new_setup(document, like, progress, names, stored)
        try:
            setup.check_meaning()
        except checks.StrikesNothing as fault:
            if not document.is_from_0_3:  # that release took it, and what it saved still opens
                raise
            document.override(dotted(fault.key), "0")
            return perceptron_setup(document, like, progress, rule, law, stored)
    setup = replace(setup, rule=rule, law=law)
    setup.check_parts()
    return setup


def names_of(rule: UserCode, law: UserCode) -> dict[str, str]:
    """The names of the user's rule and law, under those two words. One that is not given is left out."""
    given = {kind: part for kind, part in (("rule", rule), ("law", law)) if part is not None}
    for kind, part in given.items():
        if not callable(part):
            raise InputError(f"{kind}= takes a function, not {quoted(part)}. Built-in ones are chosen in the scenario.")
    return {kind: name_of(part) for kind, part in given.items()}


def _new_setup(
    document: Document,
    like: PerceptronSetup | None,
    progress: Reporter,
    names: dict[str, str],
    stored: StoredMachine | None,
) -> PerceptronSetup:
    read_retention_table(document)
    scenario = read(document)
    assert isinstance(scenario, PerceptronScenario)
    if (source := scenario.machine.from_) and not stored:
        if like and like.scenario.machine.from_ == source:
            stored, law = like.first_machine, like.scenario.custom.law
        else:
            earlier = _earlier_run(scenario)
            stored, law = StoredMachine.left_by(earlier), earlier.scenario.custom.law
        names = ({"law": law} if law else {}) | names
        machine = _laid_over(stored.settings, scenario, document.get("machine"))
        scenario = scenario.model_copy(update={"machine": machine})
    if stored:
        _check_structure(stored.settings, scenario.machine)
    if names:
        scenario = scenario.model_copy(update={"custom": scenario.custom.model_copy(update=names)})
    files = FileCache(like.library.file_cache.arrays if like else None, CardFiles(scenario, progress))
    return PerceptronSetup.of(document.name, scenario, files, stored)


def going_on(setup: PerceptronSetup, machine: StoredMachine) -> dict[str, Any]:
    """A scenario with no steps, for the machine that a run left: it has the run's cards, and no timed faults."""
    scenario = {key: value for key, value in setup.scenario.resolved().items() if key not in ("steps", "faults")}
    scenario["machine"] = machine.settings.written(defaults=True) | {"from": setup.name}
    scenario["probe"]["planned_steps"] = None
    return scenario


def _earlier_run(scenario: PerceptronScenario) -> Record[PerceptronScenario]:
    assert scenario.machine.from_
    with blaming(("machine", "from")):
        earlier: Record[Any] = storage.load(listing.locate(Path(scenario.relative_to), scenario.machine.from_))
        if not isinstance(earlier.scenario, PerceptronScenario):
            raise InputError(f"{quoted(scenario.machine.from_)} is a run of a textbook model, not of the Mark I.")
    return earlier


def _laid_over(stored: Machine, scenario: PerceptronScenario, typed: dict[str, Any]) -> Machine:
    """A stored machine's settings, with those that were `typed` for it in their place."""
    own = Machine.model_validate({key: value for key, value in typed.items() if key.lower() != "preset"})
    devices = {name: device.updated(getattr(own, name)) for name, device in stored if isinstance(device, Section)}
    return stored.updated(scenario.machine).model_copy(update=devices)


def _check_structure(stored: Machine, machine: Machine) -> None:
    for before, now in zip(parameters(stored), parameters(machine), strict=True):
        if now.structural and now.key != ("from",) and now.value != before.value:
            message = f"is built into the stored machine, which has {quoted(before.value)}. Remove it."
            raise InputError(message, ("machine", *now.key))
