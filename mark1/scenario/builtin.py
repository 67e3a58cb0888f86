"""Where the built-in scenarios are."""

from pathlib import Path


def paths() -> dict[str, Path]:
    """Each built-in scenario's file, by name."""
    shipped = Path(__file__).with_name("shipped")  # a wheel carries scenarios/ under this name
    folder = shipped if shipped.is_dir() else Path(__file__).parents[2] / "scenarios"
    return {path.stem: path for path in sorted(folder.glob("*.yaml"), key=lambda path: path.stem)}
