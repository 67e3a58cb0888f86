"""Colours that stay apart under the common kinds of colour blindness. The hues are Okabe and Ito's."""

from typing import Literal, get_args

Dashes = Literal["-", "--", ":", "-."]
DASHES: tuple[Dashes, ...] = get_args(Dashes)

BLUE, ORANGE, GREEN, PINK, SKY, RED = "#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00"
INK, GREY, FAINT, PAPER = "#1F2328", "#656D76", "#E3E6EA", "#FFFFFF"

SERIES = (BLUE, ORANGE, GREEN, PINK, SKY, RED, INK)  # for things that differ in kind, in this order
SIGNED = "RdBu_r"  # the colour map for a weight: blue below zero, white at it, red above
AMOUNT = "Blues"  # and for a count or a share


def colour(number: int) -> str:
    return SERIES[number % len(SERIES)]


def dashes(number: int) -> Dashes:
    """The line style that goes with `colour`: it changes each time that the colours start again."""
    return DASHES[number // len(SERIES) % len(DASHES)]
