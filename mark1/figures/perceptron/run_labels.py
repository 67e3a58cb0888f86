"""Names for several runs in one figure."""

from collections.abc import Iterator, Sequence
from typing import Any

from mark1.analysis.outcome import Outcome


def labels(runs: Sequence[Outcome]) -> list[str]:
    """What sets each run apart: its scenario's name, or else the settings in which they differ."""
    names = [run.record.name for run in runs]
    if len(set(names)) == len(runs):
        return names
    settings = [dict(_flat(run.record.scenario.resolved())) for run in runs]
    keys = dict.fromkeys(key for each in settings for key in each)
    differing = [key for key in keys if len({str(each.get(key)) for each in settings}) > 1][:2]
    if len(set(names)) > 1:
        return [f"{number}: {run.record.name}, seed {run.setup.seed}" for number, run in enumerate(runs, 1)]
    told = [", ".join(f"{key[-1]}: {_shown(each.get(key))}" for key in differing) for each in settings]
    return told if len(set(told)) == len(runs) else [f"run {n} {own}".strip() for n, own in enumerate(told, 1)]


def _shown(value: object) -> str:
    return "none" if value is None else f"{value:.3g}" if isinstance(value, float) else str(value)


def _flat(settings: Any, key: tuple[Any, ...] = ()) -> Iterator[tuple[tuple[Any, ...], Any]]:
    if isinstance(settings, dict):
        for name, inner in settings.items():
            yield from _flat(inner, (*key, name))
    elif isinstance(settings, list | tuple) and any(isinstance(item, dict) for item in settings):
        for place, inner in enumerate(settings):
            yield from _flat(inner, (*key, place))
    else:
        yield key, settings
