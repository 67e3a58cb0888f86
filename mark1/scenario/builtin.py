"""Where the built-in scenarios are, and their groups by what they teach."""

from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple


class Group(NamedTuple):
    title: str
    about: str
    names: tuple[str, ...]  # in the order in which to try them
    aside: bool = False  # a list shows such a group only when asked
    also: tuple[str, ...] = ()  # that are listed in another group, and that a search for this one finds too


GROUPS = (
    Group("Start here", "A first look at how the machine learns.", ("e-vs-x", "tiny", "shapes", "overnight")),
    Group(
        "The experiments of 1958 to 1961",
        "Re-enactments of what the perceptron is said to have done.",
        (
            "left-or-right", "photoperceptron", "square-or-circle", "e-vs-x-noise", "eight-letters", "alphabet",
            "second-typeface", "two-typefaces", "aerial-pictures",
        ),
    ),
    Group(
        "Other ways to wire and teach",
        "Variations on the machine and its training.",
        ("bars", "projection-area", "lying-trainer", "spontaneous"),
    ),
    Group(
        "What it cannot learn",
        "The limits that Minsky and Papert studied, and one that is a myth.",
        ("new-positions", "xor-direct", "xor-a-units", "parity", "connectedness"),
    ),
    Group(
        "Drift, damage and forgetting",
        "What happens to a memory that is held in real parts.",
        ("forgetting", "damage", "end-stops", "worn-machine", "retraining", "phase-change"),
        also=("overnight",),
    ),
    Group(
        "From one neuron to a network",
        "The textbook's perceptron, and backpropagation.",
        ("and-gate", "convergence", "xor", "xor-mlp", "approximation"),
    ),
    Group(
        "For specialists",
        "Variants that were fitted to the reported results, and a much larger machine.",
        (
            "e-vs-x-fitted", "e-vs-x-noise-fitted", "eight-letters-fitted", "alphabet-fitted", "second-typeface-fitted",
            "two-typefaces-fitted", "kussul-mnist",
        ),
        aside=True,
    ),
)  # fmt: skip


def paths() -> dict[str, Path]:
    """Each built-in scenario's file, by name."""
    shipped = Path(__file__).with_name("shipped")  # a wheel carries scenarios/ under this name
    folder = shipped if shipped.is_dir() else Path(__file__).parents[2] / "scenarios"
    return {path.stem: path for path in sorted(folder.glob("*.yaml"), key=lambda path: path.stem)}


def grouped(names: Collection[str], chosen: Collection[str] = ()) -> list[Group]:
    """Some scenarios in their groups. Those that a lecturer has written or `chosen` make the first group."""
    usual = {name for group in GROUPS for name in group.names if name in names and name not in chosen}
    groups = [Group("Chosen for you", "", tuple(name for name in names if name not in usual))]
    groups += [group._replace(names=tuple(name for name in group.names if name in usual)) for group in GROUPS]
    return [group for group in groups if group.names]
