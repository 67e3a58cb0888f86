"""Telling ink from paper."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from mark1.arrays import Array

Ink = Literal["auto", "dark", "light"]


@dataclass(frozen=True)
class Found:
    strength: Array


def stretched(grey: Array, ink: Ink) -> Array:
    border = np.median(np.concatenate([grey[0], grey[-1], grey[:, 0], grey[:, -1]]))
    low, high = grey.min(), grey.max()
    dark = ink == "dark" or (ink == "auto" and border > (low + high) / 2)
    strength: Array = (high - grey if dark else grey - low) / max(high - low, 0.05)
    return strength


def find(grey: Array, ink: Ink) -> Found:
    return Found(stretched(grey, ink))
