"""Picture files for the media folder: the lecturer's own, our drawings, and the record's figures.

A file's name ends in a digest of all that went into it, so one that is already there need not be made again.
"""

import hashlib
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from PIL import Image, ImageOps, ImageSequence

from mark1.errors import InputError, check_known, needs_extra, plain, quoted
from mark1.lecture.slides import Media, Picture
from mark1.results.folder import file_name, new_file
from mark1.results.written import record_writing
from mark1.version import __version__

DRAWINGS = {path.stem: path for path in sorted(Path(__file__).with_name("drawings").glob("*.svg"))}
LONGEST_SIDE = 2560  # pixels
MOST_FRAMES = 1000


def stem(name: str, *ingredients: bytes) -> str:
    digest = hashlib.sha256(b"".join([__version__.encode(), *ingredients]))
    return f"{file_name(name)}-{digest.hexdigest()[:12]}"


def picture_media(picture: Picture, folder: Path) -> Media:
    if isinstance(picture.origin, Path):
        return _from_file(picture.origin, folder)
    if (name := picture.origin) in DRAWINGS:
        return _from_file(DRAWINGS[name], folder)
    from mark1.figures.output import save
    from mark1.studies.published.figures.record import READY

    check_known("built-in picture", name, [*DRAWINGS, *READY])
    return bitmap_media(folder / f"{stem(name)}.png", lambda path: save(READY[name](title=""), path))


def as_png(drawing: Path, width: int, wanted_for: str) -> bytes:
    """An SVG drawing as a bitmap, so many pixels wide."""
    try:
        import resvg_py

        return resvg_py.svg_to_bytes(svg_path=str(drawing), width=width, dpi=96)
    except ImportError:
        raise InputError(needs_extra(f"a drawing under {wanted_for}", "powerpoint")) from None
    except ValueError as error:
        raise InputError(f"this drawing cannot be converted for PowerPoint ({error}). Save it as PNG.") from None


def write_once(file: Path, write: Callable[[Path], object]) -> None:
    """Have a file written and listed as ours, unless an earlier build left it there."""
    if not file.exists():
        write(file)
        record_writing(file)


def bitmap_media(file: Path, draw: Callable[[Path], object]) -> Media:
    """Have a bitmap drawn, unless it is there already. A browser cannot pause a GIF, so its frames are written too."""
    write_once(file, draw)
    frames = []
    with Image.open(file) as image:
        for number, frame in enumerate(ImageSequence.Iterator(image) if file.suffix == ".gif" else ()):
            still = file.with_name(f"{file.stem}-{number}.webp")
            write_once(still, partial(_save, [frame.convert("RGBA")]))
            frames.append((still.name, frame.info.get("duration") or 100))
        return Media(file.name, image.width / image.height, tuple(frames))


def _from_file(path: Path, folder: Path) -> Media:
    """A copy that is upright, no larger than a screen needs, and without the camera's record of time and place."""
    name = quoted(path.name)
    if not path.is_file():
        raise InputError(f"there is no picture {name} in {plain(str(path.parent))}.")
    if path.suffix.lower() == ".svg":
        shape = _svg_shape(path)
        copy = folder / f"{stem(path.stem, path.read_bytes())}.svg"
        write_once(copy, partial(_copy, path))
        return Media(copy.name, shape)
    from mark1.readers.photos.picture import opened  # it brings SciPy, which the console's tour need not wait for

    with opened(path, name) as image:
        count = getattr(image, "n_frames", 1) if image.format == "GIF" else 1
        if count > MOST_FRAMES:
            raise InputError(f"{name} is past the limit of {MOST_FRAMES:,} frames.")
        ending = ".gif" if count > 1 else ".jpg" if image.format in ("JPEG", "MPO", "HEIF") else ".png"
        file = folder / (stem(path.stem, path.read_bytes()) + ending)
        frames = [] if file.exists() else [_for_screen(ImageSequence.Iterator(image)[n]) for n in range(count)]
    return bitmap_media(file, partial(_save, frames))


def _copy(path: Path, file: Path) -> None:
    with new_file(file) as stream:
        stream.write(path.read_bytes())


def _for_screen(image: Image.Image) -> Image.Image:
    upright = ImageOps.exif_transpose(image)
    if upright.mode.startswith("I"):  # a scan in 16-bit grey
        upright = Image.fromarray((np.asarray(upright) >> 8).astype(np.uint8))
    copy = upright.convert("RGBA" if upright.has_transparency_data else "RGB")
    copy.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    copy.info = {"duration": image.info.get("duration", 100)}
    return copy


def _save(frames: list[Image.Image], file: Path) -> None:
    with new_file(file) as stream:
        if file.suffix == ".gif":
            lasting = [frame.info["duration"] for frame in frames]
            frames[0].save(stream, "gif", save_all=True, append_images=frames[1:], duration=lasting, loop=0)
        elif file.suffix == ".jpg":
            frames[0].convert("RGB").save(stream, "jpeg", quality=90)
        elif file.suffix == ".webp":
            frames[0].save(stream, "webp", lossless=True, method=1, quality=0)  # quality is effort here
        else:
            frames[0].save(stream, "png")


def _svg_shape(path: Path) -> float:
    try:
        svg = ElementTree.parse(path).getroot()
        sides = svg.get("viewBox") or f"{svg.get('width')} {svg.get('height')}"
        width, height = map(float, re.findall(r"\d*\.?\d+", sides)[-2:])
    except (ElementTree.ParseError, ValueError):
        width = height = 0
    if not (width and height):
        raise InputError(f"{quoted(path.name)} is not an SVG drawing with a size. Save it as PNG.")
    return width / height
