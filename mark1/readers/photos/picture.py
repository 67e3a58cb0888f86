"""A picture file, as people really save one, opened upright and in grey."""

import io
import math
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, reduce
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image, ImageChops, ImageOps, UnidentifiedImageError

from mark1.arrays import Array
from mark1.errors import InputError, needs_extra, plain
from mark1.readers.photos import ink
from mark1.scenario import limits

FORMATS = ["PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP", "AVIF", "PPM"]  # none of their readers starts another program
HEIF_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"mif1", b"msf1")
WORKING_SIDE = 640  # pixels at which a picture is searched for its figure


@dataclass(frozen=True)
class Picture:
    """A picture, upright and in grey."""

    grey: Image.Image
    ink: ink.Ink | None  # known already for a drawing on a transparent background
    side: int = WORKING_SIDE

    @property
    def reduction(self) -> int:
        return math.ceil(max(self.grey.size) / self.side)

    @cached_property
    def small(self) -> Array:
        """No larger than `side`, with greys from 0 to 1."""
        return np.asarray(self.grey.reduce(self.reduction), np.float32) / 255

    def part(self, box: tuple[slice, slice]) -> Image.Image:
        """All the pixels that some rows and columns of `small` stand for."""
        (rows, columns), (width, height) = box, self.grey.size
        edges = (columns.start, rows.start, columns.stop, rows.stop)
        left, top, right, bottom = (int(edge) * self.reduction for edge in edges)  # Pillow takes no NumPy integers
        return self.grey.crop((left, top, min(right, width), min(bottom, height)))

    def squared_up(self, corners: Array) -> "Picture":
        """A four-sided part, seen squarely. Its corners are pixels of `small`, as `frames.sheets` gives them."""
        corners = (corners + np.array([0, 1j, 1 + 1j, 1])) * self.reduction
        left, bottom, right, top = abs(corners - np.roll(corners, -1))
        size, quad = (round((top + bottom) / 2), round((left + right) / 2)), corners.view(float).tolist()
        grey = self.grey.transform(size, Image.Transform.QUAD, quad, Image.Resampling.BILINEAR)
        return Picture(grey, None, self.side)


def open_picture(source: Path | bytes, name: str) -> Picture:
    with opened(source, name) as image:
        image.draft(None, (2 * WORKING_SIDE, 2 * WORKING_SIDE))  # a JPEG can be decoded smaller, and faster
        return from_image(image)


@contextmanager
def opened(source: Path | bytes, name: str) -> Iterator[Image.Image]:
    """A picture file. Any failure to read it, here or in the body, becomes a message that calls it `name`."""
    try:
        with warnings.catch_warnings(), io.BytesIO(source) if isinstance(source, bytes) else source.open("rb") as file:
            warnings.simplefilter("ignore")  # of large pictures, which are judged below, and of odd EXIF data
            opening = file.read(12)
            heif = opening[4:8] == b"ftyp" and opening[8:] in HEIF_BRANDS
            with Image.open(file, formats=_with_heif(name) if heif else FORMATS) as image:
                if image.width * image.height > limits.PICTURE_PIXELS:
                    raise Image.DecompressionBombError
                yield image
    except InputError:
        raise
    except Image.DecompressionBombError:
        raise InputError(f"{name} is past the limit of 80 megapixels. Save it smaller.") from None
    except UnidentifiedImageError:
        raise InputError(f"{name} is damaged, or not a picture that can be read. Save it as PNG or JPEG.") from None
    except Exception as error:  # each of Pillow's readers has its own ways to say that a file is broken
        if isinstance(error, OSError) and error.strerror:
            raise InputError(f"{name} cannot be read: {error.strerror}.") from None
        raise InputError(f"{name} is damaged ({plain(str(error))}). Save it again, or remove it.") from None


def _with_heif(name: str) -> list[str]:
    try:
        from pillow_heif import register_heif_opener
    except ImportError:
        raise InputError(needs_extra(f"{name} is a HEIC picture, not a JPEG. Reading it", "heic")) from None
    register_heif_opener()
    return [*FORMATS, "HEIF"]


def from_image(image: Image.Image) -> Picture:
    grey, colour = _in_grey(image)
    turn = Image.Exif()
    turn[ExifTags.Base.Orientation] = image.getexif().get(ExifTags.Base.Orientation, 1)
    grey.info = {"exif": turn.tobytes()}  # turning it now is cheaper than turning it in colour
    ImageOps.exif_transpose(grey, in_place=True)
    return Picture(grey, colour)


def _greyed(image: Image.Image) -> Image.Image:
    """Strong colours count as darker than they look, so that an orange pen is not lost beside a black one."""
    if image.mode in ("1", "L", "LA"):
        return image.convert("L")
    colours = image if image.mode in ("RGB", "RGBA") else image.convert("RGB")
    return Image.blend(colours.convert("L"), reduce(ImageChops.darker, map(colours.getchannel, "RGB")), 0.5)


def _in_grey(image: Image.Image) -> tuple[Image.Image, ink.Ink | None]:
    image.load()
    if image.mode.startswith(("I", "F")):  # converting would cut off everything above 255
        levels = np.asarray(image)
        low, high = min(0.0, float(levels.min())), float(levels.max())
        rows = [((row - low) * (255 / (high - low or 1)) + 0.5).astype(np.uint8) for row in levels]
        return Image.fromarray(np.array(rows)), None
    if image.mode == "LAB":
        return image.getchannel("L"), None
    if not image.has_transparency_data:
        return _greyed(image), None
    image = image if image.mode in ("RGBA", "LA") else image.convert("RGBA")
    grey, alpha = _greyed(image), image.getchannel("A")
    if alpha.getextrema() == (255, 255):
        return grey, None
    counts = np.cumsum(grey.histogram(alpha.point(lambda opacity: 255 * (opacity > 32))))
    darkest, middle, lightest = np.searchsorted(counts, counts[-1] * np.array([0.002, 0.5, 0.998])).tolist()
    if counts[-1] > grey.width * grey.height / 2 and lightest - darkest > 64:  # a whole page, with clear corners
        return Image.composite(grey, Image.new("L", grey.size, middle), alpha), None
    paper = 255 if darkest < 128 else 0
    return Image.composite(grey, Image.new("L", grey.size, paper), alpha), "dark" if paper else "light"
