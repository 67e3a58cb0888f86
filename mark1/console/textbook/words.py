"""Numbers and arithmetic as the panels write them."""

from mark1.arrays import Bools, Floats
from mark1.wording import score, true_minus

# The most letters of a vector and of a sum. What does not fit becomes "…".
VECTOR_LETTERS, SUM_LETTERS = 22, 48


def number(value: float, figures: int = 4) -> str:
    return true_minus(f"{value + 0.0:.{figures}g}")


def factor(value: float, figures: int = 4) -> str:
    """A number that follows a sign of multiplication."""
    return f"({number(value, figures)})" if value < 0 else number(value, figures)


def term(value: float, figures: int = 4) -> str:
    """As `+ 3` or `− 3`."""
    return f"{'−' if value < 0 else '+'} {number(abs(value), figures)}"


def vector(values: Floats) -> str:
    figures = 4 if len(values) <= 2 else 3
    return f"({_abridged([number(value, figures) for value in values[:VECTOR_LETTERS]], ', ', VECTOR_LETTERS, '…')})"


def products(weights: Floats, inputs: Floats, figures: int = 4) -> str:
    """As `2×1 − 3×(−1)`."""
    terms = [f"{number(weights[0], figures)}×{factor(inputs[0], figures)}"]
    terms += [
        f"{term(w, figures)}×{factor(x, figures)}" for w, x in zip(weights[1:SUM_LETTERS], inputs[1:], strict=False)
    ]
    return _abridged(terms, " ", SUM_LETTERS, "+ …")


def _abridged(items: list[str], between: str, letters: int, more: str) -> str:
    kept = len(items)
    while kept > 2 and len(between.join(items[:kept])) > letters:
        kept -= 1
    return between.join(items if kept == len(items) else [*items[:kept], more])


def accuracies(right: Bools, held: Bools) -> list[str]:
    """How many of the training examples are right, and how many of any that are held out."""
    lines = [f"{right[~held].sum():,} of {(~held).sum():,} right"]
    if held.any():
        lines.append(score(float(right[held].mean()), int(held.sum()), "held-out example"))
    return lines
