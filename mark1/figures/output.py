"""Sheets as files: PNG, SVG, PDF, and GIF for an animation."""

import io
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from PIL import Image

from mark1.errors import InputError, plain
from mark1.figures.styled_figure import StyledFigure
from mark1.results.folder import new_file

STILL = {".png": {}, ".svg": {"Date": None}, ".pdf": {"CreationDate": None}}  # no date: the same run, the same file
GIF_WIDTH = 1280


def check_name(path: Path, animated: bool = False) -> None:
    endings = [".gif"] if animated else list(STILL)
    if path.suffix.lower() not in endings:
        what = "an animation" if animated else "a figure"
        raise InputError(f"{plain(str(path))}: the name of {what} must end in {' or '.join(endings)}.")


def save(fig: StyledFigure, path: Path, *, replace: bool = False) -> Path:
    """The name's ending gives the format. An existing file is refused unless it is to be replaced."""
    check_name(path)
    with new_file(path, replace=replace) as file:
        if (ending := path.suffix.lower()) == ".png":
            file.write(fig.png())
        else:
            fig.savefig(file, format=ending[1:], metadata=STILL[ending])
    return path


def gif(fig: StyledFigure, frames: Iterable[float]) -> bytes:
    """An animation. `frames` changes the sheet, and yields the seconds for which each frame stands."""
    fig.set_dpi(GIF_WIDTH / fig.get_figwidth())
    canvas = fig.agg
    pictures: list[Image.Image] = []
    milliseconds, backdrop = [], None
    with fig.styled():
        for seconds in frames:
            moving = fig.findobj(lambda artist: artist.get_animated())
            if backdrop is None or not moving:
                canvas.draw()  # type: ignore[no-untyped-call]
                backdrop = canvas.copy_from_bbox(fig.bbox)  # type: ignore[no-untyped-call]
            canvas.restore_region(backdrop)  # type: ignore[no-untyped-call]
            for artist in sorted(moving, key=lambda artist: artist.get_zorder()):
                fig.draw_artist(artist)
            pictures.append(_indexed(fig.picture()))
            milliseconds.append(max(20, 10 * round(100 * seconds)))
    file = io.BytesIO()
    pictures[0].save(file, "gif", save_all=True, append_images=pictures[1:], duration=milliseconds, loop=0)
    return file.getvalue()


def _indexed(picture: Image.Image) -> Image.Image:
    """The picture in 255 colours. Its white stays white, or the paper would flicker from frame to frame."""
    indexed = picture.quantize(255, Image.Quantize.FASTOCTREE)
    colours = np.reshape(indexed.getpalette() or [], (-1, 3))
    colours[(colours >= 250).all(axis=1)] = 255
    indexed.putpalette(colours.ravel().tolist())
    return indexed


def save_gif(fig: StyledFigure, frames: Iterable[float], path: Path, *, replace: bool = False) -> Path:
    check_name(path, animated=True)
    with new_file(path, replace=replace) as file:
        file.write(gif(fig, frames))
    return path
