"""How long work says how far it has come."""

from collections.abc import Callable

Reporter = Callable[[str, int, int], None]  # what is being done, how much of it is, and out of how much


def silent(what: str, done: int, total: int) -> None:
    """The reporter that tells no one."""
