"""What someone has changed in a scenario, in words: for the list of earlier work, and for whoever marks homework."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from functools import lru_cache
from typing import Any

from mark1.console.blank import blank_machine
from mark1.console.panel import Data
from mark1.errors import InputError
from mark1.scenario.steps import TAUGHT
from mark1.scenario.yaml_tree import as_typed, from_python
from mark1.simulation.script import IDLE
from mark1.wording import counted, first_few, isolated, joined

NO_EFFECT = ("title", "about", "relative_to", "probe.planned_steps")  # on a run's result
MOST_DESCRIBED = 5  # changes in one line
LONGEST_VALUE = 60  # characters


def described(classes: Sequence[str], before: Data | None, after: Data) -> str:
    """One line that tells a demonstration from others, as `Classes E, X; seed: 1960 → 7`."""
    phrases = changes(before, after)
    if len(phrases) > MOST_DESCRIBED:
        phrases[MOST_DESCRIBED - 1 :] = [f"{len(phrases) - MOST_DESCRIBED + 1:,} more changes"]
    named = [f"Classes {first_few([isolated(name) for name in classes])}"] if classes else []
    return "; ".join(named + phrases)


def changes(before: Data | None, after: Data) -> list[str]:
    """A phrase for each difference between two resolved scenarios.

    With no `before`, a machine that began blank is compared with a new blank one. For any other machine, only the
    cards taught are listed.
    """
    steps, classes = after.get("steps", []), after.get("cards", {}).get("classes")
    if before is None and classes and not any(classes.values()):
        before = _blank(tuple(classes))
        steps = [step for step in steps if step != IDLE.written()]
    if before is None:
        return _taught(steps)
    if before["model"] != after["model"]:
        return [f"model: {before['model']} → {after['model']}"]
    keys = [key for key in before | after if key != "steps"]
    settings = [phrase for key in keys for phrase in _differences(key, before.get(key), after.get(key))]
    return settings + _changed_steps(before.get("steps", []), steps)


@lru_cache(maxsize=16)
def _blank(classes: tuple[str, ...]) -> Data | None:
    with suppress(InputError):
        return blank_machine(classes).scenario.resolved() | {"steps": []}
    return None


def _differences(key: str, before: Any, after: Any) -> Iterator[str]:
    if key in NO_EFFECT or before == after:
        return
    if key.endswith(".cut_after") and before is None:
        yield f"{key.removesuffix('.cut_after')} interrupted after {after}"
    elif isinstance(before, dict) and isinstance(after, dict):
        for name in before | after:
            yield from _differences(f"{key}.{name}", before.get(name), after.get(name))
    else:
        old, new = _in_words(before), _in_words(after)
        yield f"{key}: changed" if old == new else f"{key}: {old} → {new}"


def _changed_steps(before: list[Data], after: list[Data]) -> list[str]:
    """A step that stands in the place of another of its kind counts as changed, and any other as added or removed."""
    phrases, added = list[str](), list[Data]()
    old_texts, new_texts = [[json.dumps(step, sort_keys=True) for step in steps] for steps in (before, after)]
    matcher = SequenceMatcher(a=old_texts, b=new_texts, autojunk=False)
    for _, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        unmatched = after[new_start:new_end]
        for number, old in enumerate(before[old_start:old_end], old_start):
            if new := next((step for step in unmatched if step.keys() == old.keys()), None):
                unmatched.remove(new)
                phrases += _differences(f"steps.{number}", old, new)
            else:
                phrases.append(f"removed {_step_in_words(old)}")
        added += unmatched
    others = Counter(_step_in_words(step) for step in added if not _lesson(step) and not _rehearses(step))
    times = {step: f" ({count} times)" if count > 1 else "" for step, count in others.items()}
    return _taught(added) + phrases + [f"added {step}{times[step]}" for step in others]


def _taught(steps: list[Data]) -> list[str]:
    lessons = Counter(filter(None, map(_lesson, steps)))
    cards = [f"{counted(count, 'card')} of {isolated(name)}" for name, count in lessons.items()]
    return [f"taught {joined(cards)}"] if cards else []


def _lesson(step: Data) -> str | None:
    """The class that a step teaches by showing one card."""
    name: str | None = step.get("show", {}).get("teach")
    return name


def _rehearses(step: Data) -> bool:
    return bool(step.get("train", {}).get("deck") == TAUGHT)


def _step_in_words(step: Data) -> str:
    return ", ".join(f"{kind} {_in_words(settings)}" if settings else kind for kind, settings in step.items())


def _in_words(value: Any) -> str:
    text = " ".join(as_typed(from_python(value)).split())
    if len(text) <= LONGEST_VALUE:
        return text
    return f"a list of {len(value):,}" if isinstance(value, list) else f"{text[:LONGEST_VALUE]}…"
