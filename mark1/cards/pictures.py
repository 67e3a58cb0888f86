"""The user's pictures as retina-sized cards, and as text that a scenario can hold in place of their files."""

import base64
import binascii
import struct
import zlib
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from mark1.arrays import Array, Ints, Light
from mark1.errors import InputError
from mark1.scenario.machine import Retina

HEADER = struct.Struct("<IBBB")  # the number of cards, their rows and columns, and their use
MOST_BYTES = 50_000_000  # of one `pixels`, unpacked


class Use(IntEnum):
    """Which steps show some pictures."""

    SPLIT = 0  # training, but for those that `hold_out` keeps for tests
    TESTS = 1  # tests alone: the test part of a folder or a data set
    WHOLE = 2  # as SPLIT, but a test shows all of them: a deck's own folder


@dataclass(frozen=True)
class Pictures:
    light: Light  # cards × rows × columns
    digests: Ints  # the same for copies of a picture, whatever their files are called and however they are fitted
    names: Array  # their files, or their numbers
    use: Use = Use.SPLIT

    def as_text(self) -> str:
        """The value of `pixels`: the header, the digests and the light, packed by zlib, in Base64. It holds no name."""
        data = HEADER.pack(*self.light.shape, self.use) + self.digests.astype("<i8").tobytes() + self.light.tobytes()
        return base64.b64encode(zlib.compress(data)).decode()

    @classmethod
    def from_text(cls, text: str, retina: Retina) -> "Pictures":
        try:
            unpacker = zlib.decompressobj()
            data = unpacker.decompress(base64.b64decode(text), MOST_BYTES)
            if len(data) == MOST_BYTES:
                raise InputError("its pixels are past the limit of 50 MB.")
            count, rows, columns, use = HEADER.unpack_from(data)
            if not (unpacker.eof and count and len(data) == HEADER.size + count * (8 + rows * columns)):
                raise ValueError("cut short")
            digests = np.frombuffer(data, "<i8", count, HEADER.size).astype(np.int64)
            light = np.frombuffer(data, np.uint8, offset=HEADER.size + 8 * count).reshape(count, rows, columns)
            found = cls(light, digests, np.arange(count), Use(use))
        except InputError:
            raise
        except (binascii.Error, zlib.error, struct.error, ValueError):
            raise InputError("its pixels are damaged. Copy the whole text again.") from None
        if (rows, columns) != (retina.rows, retina.columns):
            raise InputError(f"its pixels are for a retina of {rows}×{columns}, not {retina.rows}×{retina.columns}.")
        return found
