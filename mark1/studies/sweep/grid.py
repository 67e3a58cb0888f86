"""What a sweep will run: every combination of its keys' values, each checked before any is run."""

import hashlib
import itertools
import json
import math
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any, TypeVar

import numpy as np
from pydantic import ValidationError

from mark1.api.entry import prepare
from mark1.errors import InputError, plain, quoted
from mark1.figures.labels import key_labels
from mark1.models import code_of
from mark1.reporter import Reporter
from mark1.results.measures import check_measure
from mark1.results.setup import Setup
from mark1.scenario.document import ScenarioSource
from mark1.scenario.perceptron import PerceptronScenario
from mark1.scenario.reader import explain
from mark1.scenario.section import Scenario
from mark1.scenario.values import spelling
from mark1.scenario.yaml_tree import from_python
from mark1.simulation.setup import PerceptronSetup
from mark1.studies.sweep.choices import (
    MOST_RUNS,
    PARTS,
    SCENARIO,
    Choice,
    Frozen,
    Source,
    cell,
    choices,
    listed,
    scenario_choices,
)
from mark1.studies.sweep.curves import deck_of
from mark1.studies.sweep.effect import effective_settings
from mark1.studies.sweep.plan import Plan
from mark1.studies.sweep.user_code import UserCode
from mark1.version import __version__

T = TypeVar("T")
Picked = Mapping[str, Choice]  # one for each swept key


@dataclass(frozen=True)
class Combination:
    cells: dict[str, Any]  # each key's value, as the table shows it
    name: str  # of its scenario
    source: Frozen
    overrides: dict[str, Any]
    code: UserCode
    fingerprint: str  # of everything that decides a result, apart from the run's seed


@dataclass(frozen=True)
class Grid:
    plan: Plan
    combinations: list[Combination]
    scenarios: list[Scenario]  # each one that was given, with the first value of each key


def checked_grid(
    scenarios: Sequence[ScenarioSource],
    over: Mapping[str, Any],
    seeds: int | Iterable[int | str],
    overrides: Mapping[str, Any],
    measures: Sequence[str],
    code: UserCode,
    progress: Reporter,
) -> Grid:
    """A count of seeds starts at the first scenario's own, so that the first run is the one that `mark1 run` gives."""
    seed_key = next((key for key in over if spelling(key) == "seed"), None)
    axes = {key: choices(key, given) for key, given in over.items() if key != seed_key}
    _check_keys([*overrides, *over])
    if twice := axes.keys() & code.parts:
        raise InputError(f"{min(twice)} is both swept and given for every run. Give one of them.")
    if len(scenarios) > 1:  # last, so that a figure has a line for each scenario
        axes[SCENARIO] = scenario_choices(scenarios)
    combinations = math.prod(map(len, axes.values()))
    chosen = checked_seeds(listed("seeds", over[seed_key]) if seed_key else seeds, combinations)
    first_source = Source.of(scenarios[0]) if len(scenarios) == 1 else axes[SCENARIO][0].source
    fixed = {key: from_python(value, tuple(key.split("."))) for key, value in overrides.items()}
    firsts: dict[Any, Setup] = {}  # each scenario's first combination

    def prepared(picked: Picked) -> tuple[Setup, Combination]:
        """Set a combination up. It takes the first scenario's seed, so that all seeds give one fingerprint."""
        cells = {key: choice.cell for key, choice in picked.items()}
        source = picked[SCENARIO].source if SCENARIO in picked else first_source
        assert source
        changes = fixed | {key: each for choice in picked.values() for key, each in choice.overrides.items()}
        parts = code.parts | {kind: part for choice in picked.values() for kind, part in choice.parts.items()}
        own = replace(code, parts={kind: part for kind, part in parts.items() if part is not None})
        seed = None if source is first_source else next(iter(firsts.values())).scenario.seed
        try:
            setup = prepare(source.given, seed, changes, **own.parts)
        except InputError as error:
            raise blamed(error, cells) from None
        # Two functions can have one text, and differ in the numbers that they were made with. Their names differ.
        mark = _fingerprint(setup, [*own.sources(), *(cells[kind] for kind in own.parts if kind in cells)])
        return setup, Combination(cells, setup.name, source.frozen, changes, own, mark)

    checked, known = dict[str, Combination](), dict[str, None]()
    levels, decks, last_tests = set[float | None](), set[str](), set[str]()
    for number, picked in enumerate(_each_combination(axes)):
        progress("checking", number, combinations)
        setup, each = prepared(picked)
        if same := checked.get(each.fingerprint):
            raise InputError(f"{label(each.cells)} is the same scenario as {label(same.cells)}. Remove one.")
        checked[each.fingerprint] = each
        firsts.setdefault(each.cells.get(SCENARIO), setup)
        known |= dict.fromkeys(column_name(name, axes) for name in code_of(setup.model, "run").measures(setup))
        levels.add(good_enough_of(setup.scenario))
        decks.add(deck_of(setup))
        last_tests.add(_in_last_test(setup))
    _check_measures(measures, code, known, axes)
    for key in axes:
        if key not in (SCENARIO, *PARTS):
            _check_effect(key, axes, lambda picked: prepared(picked)[0])

    first, *others = firsts.values()
    plan = Plan(
        name="-vs-".join(dict.fromkeys(setup.name for setup in firsts.values())),
        title=first.scenario.title if not others or "title" in fixed else f"{len(firsts)} scenarios compared",
        labels=key_labels(axes, first.scenario),
        combinations={mark: each.cells for mark, each in checked.items()},
        seeds=[first.scenario.seed + number for number in range(chosen)] if isinstance(chosen, int) else [*chosen],
        seed_texts={} if isinstance(chosen, int) else {key: text for key, text in chosen.items() if text},
        good_enough=_common(levels, None),
        deck=_common(decks, ""),
        in_last_test=_common(last_tests, " in the last test"),
        measures=list(measures),
        changes={key: cell(value) for key, value in fixed.items()},
        own_parts=[kind for kind in PARTS if any(kind in each.code.parts for each in checked.values())],
    )
    return Grid(plan, list(checked.values()), [setup.scenario for setup in firsts.values()])


def _each_combination(axes: Mapping[str, Sequence[Choice]]) -> Iterable[dict[str, Choice]]:
    return (dict(zip(axes, picked, strict=True)) for picked in itertools.product(*axes.values()))


def _common(values: set[T], otherwise: T) -> T:
    """The value that all combinations have, if they agree."""
    return next(iter(values)) if len(values) == 1 else otherwise


def good_enough_of(scenario: Scenario) -> float | None:
    return scenario.probe.good_enough if isinstance(scenario, PerceptronScenario) else None


def checked_seeds(seeds: int | Iterable[int | str], combinations: int) -> int | dict[int, str]:
    """The seeds that were listed, each with its text if it is not a number; or else how many are wanted."""
    given = [] if isinstance(seeds, Integral) else listed("seeds", seeds)
    count = int(seeds) if isinstance(seeds, Integral) else len(given)
    if not 1 <= combinations * count <= MOST_RUNS:
        raise InputError(f"a sweep has from 1 to {MOST_RUNS:,} runs, and this would have {combinations * count:,}.")
    chosen = dict(map(_seed, given))
    if len(chosen) < len(given):
        numbers = [_seed(each)[0] for each in given]
        twice = next(each for place, each in enumerate(given) if numbers[place] in numbers[:place])
        raise InputError(f"the seed {quoted(twice)} is given twice, and would count twice in the means. Remove one.")
    if len(given) == 1 and re.fullmatch(r"\d+\s*(-|\.\.+|:)\s*\d+", str(given[0])):
        raise InputError(f"{quoted(given[0])} would be one seed of text. List the seeds, or give a count as --seeds.")
    return chosen or count


def _in_last_test(setup: Setup) -> str:
    """Words that say which test plain `accuracy` comes from, if there is more than one."""
    tests = [task for task in setup.tasks if task.kind == "test"] if isinstance(setup, PerceptronSetup) else []
    if len(tests) < 2:
        return ""
    return " in the last test" + ("" if tests[-1].name == "test" else f", “{tests[-1].name}”")


def column_name(measure: str, keys: Collection[str]) -> str:
    """A measure's heading in the table. It is marked if a swept key has the same name, as `faults` can."""
    return f"{measure} (result)" if measure in keys else measure


def _check_measures(asked: Sequence[str], code: UserCode, known: Collection[str], keys: Collection[str]) -> None:
    for name in asked:
        if name in code.measures and name in (*known, *keys, "seed"):
            raise InputError(f"measures: the sweep already has a column {quoted(name)}. Give yours another name.")
        if name not in (*code.measures, *known):
            check_measure(name.partition(" = ")[0], known)


def _check_effect(key: str, axes: Mapping[str, list[Choice]], prepared: Callable[[Picked], Setup]) -> None:
    """Refuse a key whose values all give the same run, whatever the other keys are."""
    if len(axes[key]) == 1:
        return
    for start in _each_combination({**axes, key: axes[key][:1]}):
        first = effective_settings(prepared(start))
        if any(effective_settings(prepared(start | {key: choice})) != first for choice in axes[key][1:]):
            return
    raise InputError(
        f"{plain(key)} would change nothing that a sweep measures. Either the run does not use it, or each step, deck "
        "or class has its own value for it: then remove those, or sweep the key that holds them."
    )


def label(cells: Mapping[str, Any]) -> str:
    """A combination as it would be typed: `key=value, key=value`."""
    return plain(", ".join(f"{key}={value}" for key, value in cells.items()))


def blamed(error: InputError, cells: Mapping[str, Any]) -> InputError:
    """The error, saying which combination gave it."""
    return type(error)(f"{error} (With {label(cells)}.)") if cells else error


def _seed(value: object) -> tuple[int, str]:
    """A seed as a scenario reads it, and its text unless it is plainly that number."""
    try:
        number = Scenario.model_validate({"seed": from_python(value)}).seed
    except ValidationError as failure:
        raise InputError(f"seeds: {explain(failure).message}") from None
    return number, "" if str(value).strip() == str(number) else str(value).strip()


def _check_keys(keys: Sequence[str]) -> None:
    """Refuse a key that holds an earlier one, as `machine` holds `machine.preset`. It would undo it unnoticed."""
    for earlier, later in itertools.combinations(keys, 2):
        if f"{spelling(earlier)}.".startswith(f"{spelling(later)}."):
            raise InputError(f"{quoted(later)} would replace {quoted(earlier)}. Give one of them.")


def _fingerprint(setup: Setup, sources: Sequence[str]) -> str:
    scenario, arrays = setup.scenario, setup.arrays_read()
    settings = {key: value for key, value in scenario.resolved().items() if key not in ("title", "about")}
    digest = hashlib.sha256(json.dumps([__version__, settings, *sources]).encode())
    for array in arrays:
        digest.update(np.ascontiguousarray(array).data)
    return digest.hexdigest()[:16]
