"""`machine: {from: RUN}`: a scenario that goes on with the machine that an earlier run left."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from mark1.api.retention_table import read_retention_table
from mark1.api.run import Request
from mark1.cards import listing
from mark1.cards.file_cache import FileCache
from mark1.errors import InputError, blaming, quoted
from mark1.results import storage
from mark1.results.record import Record, grouped
from mark1.scenario.experiment import Experiment
from mark1.scenario.machine import Machine
from mark1.scenario.parameters import parameters
from mark1.scenario.plan import plan
from mark1.scenario.reader import read
from mark1.simulation.setup import Setup


def setup_of(request: Request, custom: Mapping[str, str], earlier: Record[Experiment] | None = None) -> Setup:
    """Get ready to run a scenario, with a rule and a law of these `custom` names.

    It may be a stored run's scenario with changes, or be for the machine that an `earlier` run left.
    """
    document, stored = request.document, request.stored
    if stored:
        Setup.again(stored)  # which refuses a run that points at this computer's files
    read_retention_table(document)
    scenario, source = read(document), stored or earlier
    assert isinstance(scenario, Experiment)
    if earlier:
        _check_structure(earlier.scenario.machine, scenario.machine)
    elif stored and scenario.machine.from_ and stored.scenario.machine.from_ == scenario.machine.from_:
        _check_structure(stored.scenario.machine, scenario.machine)
        earlier = _rewound(stored)  # the machine as it came is in this run
    elif scenario.machine.from_:
        scenario, earlier = continued(scenario, document.get("machine"))
        custom = {"law": earlier.scenario.custom.law, **custom}
    names = scenario.custom.model_copy(update={kind: name for kind, name in custom.items() if name})
    scenario = scenario.model_copy(update={"custom": names}) if names.written() else scenario
    return Setup.of(scenario, FileCache(source.group("cards") if source else request.cards, request.progress), earlier)


def going_on(run: Record[Experiment]) -> dict[str, Any]:
    """A scenario with no steps, for the machine that a run left: it has the run's cards, and no timed faults."""
    scenario = {key: value for key, value in run.scenario.resolved().items() if key not in ("steps", "faults")}
    scenario["machine"] = _last_settings(run).written(defaults=True) | {"from": run.name}
    scenario["probe"]["planned_steps"] = None
    return scenario


def _last_settings(run: Record[Experiment]) -> Machine:
    steps_done = len(run.summary["steps"])
    return plan(run.scenario)[steps_done - 1].conditions.machine if steps_done else run.scenario.machine


def _rewound(run: Record[Experiment]) -> Record[Experiment]:
    """A run as if it had ended before its first step."""
    arrays = run.arrays | grouped("last", run.group("first")) | {"weights": run.arrays["weights"][:1]}
    details = run.details | {"last": run.details["first"]}
    return replace(run, summary=run.summary | {"steps": []}, arrays=arrays, details=details)


def continued(scenario: Experiment, typed: dict[str, Any]) -> tuple[Experiment, Record[Experiment]]:
    """The scenario with the stored machine's last settings under those `typed` for it, and the earlier run."""
    assert scenario.machine.from_
    with blaming(("machine", "from")):
        earlier: Record[Any] = storage.load(listing.locate(Path(scenario.relative_to), scenario.machine.from_))
        if not isinstance(earlier.scenario, Experiment):
            raise InputError(f"{quoted(scenario.machine.from_)} is a run of a textbook model, not of the Mark I.")
    stored = _last_settings(earlier)
    own = Machine.model_validate({key: value for key, value in typed.items() if key.lower() != "preset"})
    devices = ("retina", "association", "potentiometers", "response")
    merged = {device: getattr(stored, device).updated(getattr(own, device)) for device in devices}
    machine = stored.updated(scenario.machine).model_copy(update=merged)
    _check_structure(stored, machine)
    return scenario.model_copy(update={"machine": machine}), earlier


def _check_structure(stored: Machine, machine: Machine) -> None:
    for before, now in zip(parameters(stored), parameters(machine), strict=True):
        if now.structural and now.key != ("from",) and now.value != before.value:
            message = f"is built into the stored machine, which has {quoted(before.value)}. Remove it."
            raise InputError(message, ("machine", *now.key))
