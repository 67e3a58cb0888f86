"""An animation as a file: a GIF, an MP4, or a PDF with a page for each frame.

In each, `frames` changes the figure, and yields the seconds for which the frame stands.
"""

import io
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from PIL import Image

from mark1.arrays import Array, Bools
from mark1.errors import InputError
from mark1.figures.styled_figure import StyledFigure

WIDTH = 1280  # pixels
UNCHANGED = 255  # a GIF's transparent colour
SAMPLED = 20_000  # the most pixels of one frame from which the palette is chosen
RATE = 15  # an MP4's frames a second


def mp4(fig: StyledFigure, frames: Iterable[float]) -> bytes:
    from matplotlib.animation import FFMpegWriter
    from matplotlib.figure import Figure

    if not FFMpegWriter.isAvailable():
        raise InputError("an MP4 needs the program ffmpeg. Install that, or end the name in .gif.")
    fig.set_dpi(WIDTH / fig.get_figwidth())
    # The writer saves a whole figure for each of its frames, so it is given one that holds only the pixels.
    height = round(fig.bbox.height / 2) * 2
    screen, writer = Figure((WIDTH / 100, height / 100)), FFMpegWriter(RATE, "h264")
    picture, elapsed, written = screen.figimage(np.zeros((1, 1, 4), np.uint8), origin="upper"), 0.0, 0
    with TemporaryDirectory() as scratch:
        with fig.styled(), writer.saving(screen, path := Path(scratch, "film.mp4"), 100):
            for seconds, pixels in _drawn(fig, frames):
                picture.set_data(pixels[..., None].view(np.uint8))
                elapsed += seconds
                while written < elapsed * RATE:
                    writer.grab_frame()
                    written += 1
        return path.read_bytes()


def pdf(fig: StyledFigure, frames: Iterable[float]) -> bytes:
    from matplotlib.backends.backend_pdf import PdfPages

    file = io.BytesIO()
    with fig.styled(), PdfPages(file, metadata={"CreationDate": None}) as pages:
        for _ in frames:
            for artist in fig.findobj():
                artist.set_animated(False)
            pages.savefig(fig)
    return file.getvalue()


def gif(fig: StyledFigure, frames: Iterable[float]) -> bytes:
    """All frames share one palette, and each holds only the pixels that changed, so it is quick and small."""
    fig.set_dpi(WIDTH / fig.get_figwidth())
    changes: list[tuple[Bools, Array]] = []
    milliseconds, before = [], None
    with fig.styled():
        for seconds, pixels in _drawn(fig, frames):
            changed = np.ones(pixels.shape, bool) if before is None else pixels != before
            changes.append((changed, pixels[changed]))
            milliseconds.append(max(20, 10 * round(100 * seconds)))
            before = pixels
    palette = _palette(np.concatenate([colours[:: len(colours) // SAMPLED + 1] for _, colours in changes]))
    first, *later = (_indexed(changed, colours, palette) for changed, colours in changes)
    file = io.BytesIO()
    layers = {"transparency": UNCHANGED, "disposal": 1, "optimize": False}
    first.save(file, "gif", save_all=True, append_images=later, duration=milliseconds, loop=0, **layers)
    return file.getvalue()


def _drawn(fig: StyledFigure, frames: Iterable[float]) -> Iterator[tuple[float, Array]]:
    """Each frame's seconds, and its pixels as one number each. If any artists are `animated`, only they are redrawn."""
    canvas: Any = fig.agg
    moving: list[Artist] = []
    for number, seconds in enumerate(frames):
        if number == 0:
            fig.lay_out()
        if not moving:
            moving = sorted(fig.findobj(lambda artist: artist.get_animated()), key=lambda artist: artist.get_zorder())
            canvas.draw()
            backdrop = canvas.copy_from_bbox(fig.bbox)
        canvas.restore_region(backdrop)
        for artist in moving:
            fig.draw_artist(artist)
        yield seconds, np.array(canvas.buffer_rgba()).view(np.uint32)[..., 0]


def _row(colours: Array) -> Image.Image:
    return Image.frombuffer("RGBX", (len(colours), 1), colours.tobytes(), "raw", "RGBX", 0, 1).convert("RGB")


def _palette(colours: Array) -> Image.Image:
    """A picture whose 255 colours suit these. Its white is pure white."""
    picture = _row(colours).quantize(UNCHANGED, Image.Quantize.FASTOCTREE)
    table = np.reshape(picture.getpalette() or [], (-1, 3))
    table[(table >= 248).all(axis=1)] = 255
    picture.putpalette(table.ravel().tolist())
    return picture


def _indexed(changed: Bools, colours: Array, palette: Image.Image) -> Image.Image:
    indices = np.full(changed.shape, UNCHANGED, np.uint8)
    if len(colours):
        indices[changed] = np.asarray(_row(colours).quantize(palette=palette, dither=Image.Dither.NONE))[0]
    picture = Image.fromarray(indices)
    picture.putpalette(bytes(palette.getpalette() or []).ljust(768, b"\1"))
    return picture


FORMATS = {".gif": gif, ".mp4": mp4, ".pdf": pdf}
