"""Draw docs/images/pictures.png: python -m tests.readers.gallery"""

from pathlib import Path

from matplotlib.figure import Figure
from PIL import ImageOps

from tests.readers.drawing import cover, photo, saved, seen


def main():
    def taken(figure, pen, **spoilt):
        return photo(cover(figure, (900, 900), 0.5, pen), paper=0.85, **spoilt)

    photographs = {
        "thin pen": taken("R", 5, light="sloping"),
        "shadow": taken("F", 0.1, light="phone"),
        "squared paper": taken("R", 8, ruled=0.7, squared=True),
        "specks": taken("E", 8, specks=60, light="flash"),
        "on a desk": taken("O", 0.06, desk=0.15),
        "chalk": ImageOps.invert(taken("F", 12, light="sloping")),
    }
    figure = Figure((9, 3.3), layout="constrained")
    for (name, picture), (above, below) in zip(photographs.items(), figure.subplots(2, 6).T, strict=True):
        above.imshow(picture)
        above.set_title(name)
        below.imshow(seen(saved(picture, "JPEG")), cmap="gray")
        above.set_axis_off()
        below.set_axis_off()
    figure.savefig(Path(__file__).parents[2] / "docs" / "images" / "pictures.png", dpi=100)


if __name__ == "__main__":
    main()
