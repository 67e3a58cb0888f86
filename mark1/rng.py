"""Randomness that is addressed, not consumed.

Every draw comes from a stream named by the seed, a purpose and an address such as (step, block). So looking
ahead, pausing, or adding a fault never shifts any other draw.
"""

import zlib

import numpy as np


def stream(seed: int, purpose: str, *address: int) -> np.random.Generator:
    """The generator at one address. The same arguments always give the same numbers."""
    key = (zlib.crc32(purpose.encode()), *address)
    return np.random.Generator(np.random.PCG64(np.random.SeedSequence(seed, spawn_key=key)))
