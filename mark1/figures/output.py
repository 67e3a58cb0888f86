"""Figures as files: PNG, SVG and PDF."""

from pathlib import Path

from mark1.errors import InputError, plain
from mark1.figures import films
from mark1.figures.page import Picture
from mark1.figures.styled_figure import StyledFigure
from mark1.results.folder import new_file

STILL = {".png": {}, ".svg": {"Date": None}, ".pdf": {"CreationDate": None}}  # no date: the same run, the same file


def check_name(path: Path, animated: bool = False) -> None:
    endings = list(films.FORMATS if animated else STILL)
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


def save_picture(fig: StyledFigure, path: Path, *, replace: bool = False) -> Picture:
    """Write a figure as a PNG file, and give it with its caption for a report."""
    picture = Picture(fig.png(), fig.caption)
    with new_file(path, replace=replace) as file:
        file.write(picture.png)
    return picture
