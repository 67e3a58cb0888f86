"""Pictures made as people make them: a pen drawing, and the ways that a phone spoils one."""

import io
from itertools import compress

import numpy as np
from PIL import Image, ImageDraw, ImageFilter
from scipy import ndimage

from mark1.readers.photos import reading
from mark1.readers.photos.picture import open_picture
from mark1.scenario.cards import Look
from mark1.scenario.machine import Retina

RING = [(0.5 + 0.5 * np.cos(turn), 0.5 + 0.5 * np.sin(turn)) for turn in np.linspace(0, 2 * np.pi, 80)]
# Strokes in a unit square. F and R have no symmetry, so any turn or flip shows.
STROKES = {
    "F": [[(0.1, 1), (0.15, 0), (0.85, 0.03)], [(0.13, 0.45), (0.6, 0.47)]],
    "R": [[(0.1, 1), (0.12, 0), (0.6, 0.03), (0.78, 0.22), (0.6, 0.46), (0.12, 0.5)], [(0.4, 0.5), (0.85, 1)]],
    "E": [[(0.85, 0), (0.1, 0), (0.1, 1), (0.85, 1)], [(0.1, 0.5), (0.7, 0.5)]],
    "O": [RING],
}


def cover(figure="F", page=(400, 300), height=0.6, pen=0.08, at=(0.5, 0.5)):
    """How much of each pixel is inked, from 0 to 255. `pen` is a share of the figure's height, or whole pixels."""
    image = Image.new("L", page)
    side = height * min(page)
    draw = ImageDraw.Draw(image)
    for stroke in STROKES.get(figure, [RING]):
        points = [(at[0] * page[0] + (x - 0.5) * side, at[1] * page[1] + (y - 0.5) * side) for x, y in stroke]
        if figure == "disc":
            draw.polygon(points, fill=255)
        else:
            draw.line(points, fill=255, width=pen if isinstance(pen, int) else round(pen * side), joint="curve")
    return image


def drawn(*figure, **options):
    """Black on white."""
    return cover(*figure, **options).point(lambda level: 255 - level)


def photo(inked, paper=0.75, pen=0.25, light="even", ruled=0, squared=False, specks=0, desk=None, grain=0.015, seed=0):
    """`pen` and `ruled` are the share of the light that the ink and the lines reflect."""
    width, height = inked.size
    random = np.random.default_rng(seed)
    y, x = np.ogrid[0 : 1 : height * 1j, 0 : 1 : width * 1j]
    page = 1 - (1 - pen) * np.asarray(inked, np.float32) / 255
    if ruled:
        thickness = 0.003 * max(width, height)
        page *= np.where(((y + 0.03 * x + 0.01 * x * x) * height) % (height / 11) < thickness, ruled, 1)
        spacing = height / 11 if squared else 2 * width
        page *= np.where(((x - 0.02 * y - 0.1) * width) % spacing < thickness, ruled if squared else 0.8 * ruled, 1)
    dirt = Image.new("L", inked.size, 255)
    for across, down, radius in random.random((specks, 3)) * (width, height, max(width, height) / 300):
        ImageDraw.Draw(dirt).circle((across, down), radius + 1, fill=40)
    page *= paper * np.asarray(dirt) / 255
    if desk is not None:
        quad = np.array([-0.27, -0.2, -0.17, 1.17, 1.22, 1.25, 1.18, -0.15]) * ((width, height) * 4)
        page = np.asarray(Image.fromarray(page).transform(inked.size, Image.Transform.QUAD, quad, 2, fillcolor=-1))
        page = np.where(page < 0, desk * (1 + 0.25 * np.sin(150 * y + 9 * np.sin(7 * x))), page)
    page = page * {
        "even": 1,
        "sloping": 1 - 0.55 * x * (0.6 + 0.4 * y),
        "flash": 1.25 - 1.4 * ((x - 0.45) ** 2 + (y - 0.5) ** 2),
        "shadow": np.where(x + 0.4 * y > 0.72, 0.5, 1),
        "phone": 1 - 0.5 * (1 - np.tanh((np.maximum(abs(x - 0.55) - 0.22, 0.45 - y)) * 50)) / 2,
    }[light]  # fmt: skip
    image = Image.fromarray((255 * page.clip(0, 1)).astype(np.uint8)).filter(ImageFilter.GaussianBlur(width / 1500))
    noise = 255 * grain * random.standard_normal((height, width), np.float32)
    return Image.fromarray((np.asarray(image) + noise).clip(0, 255).astype(np.uint8)).convert("RGB")


def with_thumb(picture, at, radius, colour):
    """A thumb that holds the page at its edge. `at` is a place on the border, in shares of the width and height."""
    picture = picture.convert("RGB")
    x, y = at[0] * picture.width, at[1] * picture.height
    across, down = (1.4 * radius, radius) if at[0] in (0, 1) else (radius, 1.4 * radius)
    ImageDraw.Draw(picture).ellipse((x - across, y - down, x + across, y + down), colour)
    return picture


def on_pale_desk(sheet, shadow=150, tilt=0.0, desk=245):
    """A sheet that only the thin shadow along two of its edges sets off from the desk."""
    width, height = sheet.size
    scene = Image.new("RGB", (3 * width // 2, 3 * height // 2), (desk,) * 3)
    scene.paste(Image.new("RGB", sheet.size, (shadow,) * 3), (width // 4 + 4, height // 4 + 4))
    scene.paste(sheet, (width // 4, height // 4))
    return scene.rotate(tilt, Image.Resampling.BILINEAR, fillcolor=(desk,) * 3)


def page_of(figures, across, cell=(150, 170), height=0.55, pen=4, seed=0):
    """The cover of a page with the figures in rows, each a little out of line."""
    random = np.random.default_rng(seed)
    page = Image.new("L", ((across + 1) * cell[0], (-(-len(figures) // across) + 1) * cell[1]))
    for number, figure in enumerate(figures):
        own = cover(figure, cell, height * random.uniform(0.85, 1.15), pen, random.uniform(0.44, 0.56, 2))
        page.paste(own, (int((number % across + 0.5) * cell[0]), int((number // across + 0.5) * cell[1])))
    return page


def saved(image, kind="PNG", **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def cards_of(picture, name="the picture", **look):
    """The cards, for the Mark I's retina, of a picture or of a picture file's contents."""
    data = picture if isinstance(picture, bytes) else saved(picture, compress_level=1)
    cards = reading.cards(open_picture(data, name), name, Retina(), Look(**look))
    return list(compress(cards, reading.usable(cards)))


def seen(picture, **look):
    """The cells that a picture's one card lights."""
    (card,) = cards_of(picture, **look)
    return card.light >= 128


def overlap(one, other):
    return (one & other).sum() / max(1, (one | other).sum())


def agree(one, other):
    """Whether nine tenths of each card's lit cells lie on or beside the other's."""
    near = [ndimage.binary_dilation(each, np.ones((3, 3))) for each in (other, one)]
    return all(lit.any() and (lit & by).sum() >= 0.9 * lit.sum() for lit, by in zip((one, other), near, strict=True))
