"""Pictures as people save them give the card that the clean file gives."""

import io
import os
import struct
import sys
import zlib
from pathlib import Path

import matplotlib
import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image, ImageDraw, ImageFont, ImageOps
from scipy import ndimage
from sklearn.datasets import load_digits

from mark1 import InputError
from mark1.readers.photos.morphology import dilated, eroded
from tests.readers.drawing import (
    agree,
    cards_of,
    cover,
    drawn,
    on_pale_desk,
    overlap,
    page_of,
    photo,
    saved,
    seen,
    with_thumb,
)

CLEAN = drawn()
LETTERS = {letter: seen(drawn(letter)) for letter in "FREO"}
PAGE = (800, 600)


def extent(lit):
    rows, columns = np.nonzero(lit)
    return np.ptp(rows) + 1, np.ptp(columns) + 1


def nearest_letter(card):
    return max(LETTERS, key=lambda letter: overlap(LETTERS[letter], card.light >= 128))


def in_colours(ink, paper):
    return ImageOps.colorize(CLEAN, ink, paper)


def on_nothing(colour, hidden):
    """The drawing on a transparent background, whose unseen pixels are `hidden`."""
    image = in_colours(colour, hidden)
    image.putalpha(cover())
    return image


def test_the_clean_picture_is_an_f_that_fills_four_fifths_of_the_retina():
    lit = seen(CLEAN)
    assert extent(lit)[0] == 16 and not lit[:2].any()
    assert lit[3:17, 4:6].any(axis=1).all() and lit[2:4, 6:15].any(axis=0).all() and lit[8:11, 6:12].any(axis=0).all()
    assert not lit[5:8, 8:].any() and not lit[12:, 8:].any()


FORMS = {
    "light on dark": lambda: saved(cover()),
    "blue on cream": lambda: saved(in_colours("navy", "cornsilk")),
    "yellow on white": lambda: saved(in_colours("yellow", "white")),
    "grey on grey": lambda: saved(in_colours("#666", "#999")),
    "black on nothing": lambda: saved(on_nothing("black", "black")),
    "white on nothing": lambda: saved(on_nothing("white", "white")),
    "red on nothing": lambda: saved(on_nothing("red", "black"), "WEBP", lossless=True),
    "grey with alpha": lambda: saved(on_nothing("black", "black").convert("LA")),
    "transparent GIF": lambda: saved(on_nothing("black", "black"), "GIF"),
    "opaque alpha": lambda: saved(CLEAN.convert("RGBA")),
    "clear margin": lambda: saved(ImageOps.expand(CLEAN.convert("RGBA"), 20, (0, 0, 0, 0))),
    "16-bit": lambda: saved(Image.fromarray(np.asarray(CLEAN).astype(np.uint16) * 200 + 3000)),
    "16-bit TIFF": lambda: saved(Image.fromarray(np.asarray(CLEAN).astype(np.uint16) * 257), "TIFF"),
    "floating TIFF": lambda: saved(Image.fromarray(np.asarray(CLEAN, np.float32) / 255), "TIFF"),
    "palette": lambda: saved(in_colours("black", "white").quantize(4)),
    "1-bit": lambda: saved(CLEAN.convert("1")),
    "fax TIFF": lambda: saved(CLEAN.convert("1"), "TIFF", compression="group4"),
    "CMYK JPEG": lambda: saved(CLEAN.convert("CMYK"), "JPEG"),
    "CMYK TIFF": lambda: saved(CLEAN.convert("CMYK"), "TIFF"),
    **{kind: lambda kind=kind: saved(CLEAN.convert("RGB"), kind) for kind in ("JPEG", "GIF", "BMP", "WEBP", "PPM")},
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_clean_card(form):
    assert overlap(seen(FORMS[form]()), seen(CLEAN)) >= 0.97


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "WEBP"])
@pytest.mark.parametrize(
    ("orientation", "stored"),
    [(2, "FLIP_LEFT_RIGHT"), (3, "ROTATE_180"), (5, "TRANSPOSE"), (6, "ROTATE_90"), (8, "ROTATE_270")],
)
def test_a_photo_is_turned_upright(kind, orientation, stored):
    exif = Image.Exif()
    exif[0x0112] = orientation
    sideways = photo(cover(), paper=0.6).transpose(Image.Transpose[stored])
    assert overlap(seen(sideways), seen(CLEAN)) < 0.5
    assert overlap(seen(saved(sideways, kind, exif=exif)), seen(CLEAN)) >= 0.88


def test_grey_paper_is_dark_and_its_ink_full_light():
    light = cards_of(saved(photo(cover(pen=0.15), paper=0.55, pen=0.4), "JPEG"))[0].light
    assert light.max() == 255 and not light[12:, 10:].any()


def test_heic_needs_its_extra(monkeypatch):
    pytest.importorskip("pillow_heif").register_heif_opener()
    data = saved(CLEAN.convert("RGB"), "HEIF")
    assert overlap(seen(data), seen(CLEAN)) >= 0.95
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    with pytest.raises(InputError, match=r"HEIC.*mark1 install heic"):
        seen(data)


def test_ink_can_be_stated():
    half = Image.new("L", (100, 100), 255)
    ImageDraw.Draw(half).rectangle((0, 0, 29, 99), fill=0)
    dark, light = seen(half, ink="dark", fit="page"), seen(half, ink="light", fit="page")
    assert dark[:, :6].all() and not dark[:, 6:].any() and (light == ~dark).all()
    assert (seen(half, fit="page") == dark).all()


@pytest.mark.parametrize("page", [(2000, 1500), (3000, 700), (500, 2500)])
def test_a_thin_pen_on_a_large_page_is_seen_and_not_stretched(page):
    ring = drawn("O", page, 0.8, 1)
    assert np.asarray(ImageOps.invert(ring).resize((20, 20), Image.Resampling.BOX)).max() < 128
    lit = seen(ring)
    assert extent(lit) == (16, 16) and not lit[6:14, 6:14].any()
    assert ndimage.label(lit, np.ones((3, 3)))[1] == 1 and ndimage.binary_fill_holes(lit)[10, 10]


def test_a_small_figure_on_a_large_page_keeps_its_detail():
    assert overlap(seen(drawn("R", (4000, 3000), 0.015, 0.08, (0.3, 0.8))), seen(drawn("R"))) >= 0.75


def test_fit_page_keeps_place_and_size_and_size_scales_the_figure():
    left = seen(drawn("disc", (400, 400), 0.3, at=(0.25, 0.75)), fit="page")
    assert extent(left) == (6, 6) and left[12:18, 2:8].sum() == left.sum()
    assert extent(seen(drawn("disc"), size=10)) == (10, 10)
    with pytest.raises(InputError, match="cut off"):
        seen(CLEAN, size=21)


def test_a_retina_sized_picture_is_used_cell_for_cell():
    cells = np.random.default_rng(0).random((20, 20)) < 0.1
    assert (seen(Image.fromarray(cells)) == cells).all() and (seen(Image.fromarray(~cells)) == cells).all()


@pytest.mark.parametrize("light", ["even", "sloping", "flash", "shadow", "phone"])
@pytest.mark.parametrize(
    ("figure", "width", "pen"), [("R", 4, 0.25), ("F", 3, 0.55), ("R", 0.12, 0.2), ("disc", 1, 0.2)], ids=str
)
def test_uneven_light_is_not_ink(light, figure, width, pen):
    taken = photo(cover(figure, PAGE, 0.55, width), pen=pen, light=light)
    assert overlap(seen(saved(taken, "JPEG")), seen(drawn(figure, PAGE, 0.55, width))) >= 0.8


@pytest.mark.parametrize(
    "spoilt",
    [
        {"ruled": 0.7},
        {"ruled": 0.7, "squared": True, "light": "sloping"},
        {"ruled": 0.65, "pen": 0.5},
        {"specks": 60},
        {"specks": 3, "seed": 2},
        {"grain": 0.08},
    ],
    ids=str,
)
def test_ruling_specks_and_grain_are_not_ink(spoilt):
    figure = "R", (1200, 900), 0.55, 5
    assert overlap(seen(saved(photo(cover(*figure), **spoilt), "JPEG")), seen(drawn(*figure))) >= 0.8


@pytest.mark.parametrize("light", ["even", "phone"])
def test_a_sheet_on_a_desk_gives_what_is_on_the_sheet(light):
    taken = photo(cover("F", PAGE, 0.55, 0.1), desk=0.15, light=light)
    assert overlap(seen(saved(taken, "JPEG")), seen(drawn("F", PAGE, 0.55, 0.1))) >= 0.7


def test_the_light_beside_a_hard_shadow_is_not_a_sheet():
    inked = cover("F", (600, 450), 0.25, 8, (0.25, 0.4))
    assert overlap(seen(photo(inked, pen=0.45, light="shadow")), seen(ImageOps.invert(inked))) >= 0.8


def test_a_scanners_dark_edge_is_not_ink():
    scan = CLEAN.copy()
    ImageDraw.Draw(scan).rectangle((0, 0, 14, 299), 30)
    assert overlap(seen(scan), seen(CLEAN)) >= 0.97


def test_a_pale_pen_is_not_lost_beside_a_black_one():
    both, black = Image.new("RGB", (800, 300)), Image.new("RGB", (800, 300))
    for image, second in ((both, "orange"), (black, "black")):
        image.paste(CLEAN)
        image.paste(in_colours(second, "white"), (400, 0))
    assert overlap(seen(both, fit="figure"), seen(black, fit="figure")) >= 0.9


def test_chalk_on_an_unevenly_lit_board():
    taken = ImageOps.invert(photo(cover("R", PAGE, 0.55, 10), light="sloping"))
    assert overlap(seen(saved(taken, "JPEG")), seen(drawn("R", PAGE, 0.55, 10))) >= 0.8


def test_figures_that_look_like_clutter_are_kept():
    square, frame, dotted, stripes, edge = (Image.new("L", (300, 300)) for _ in range(5))
    ImageDraw.Draw(square).rectangle((50, 50, 249, 249), fill=255)
    ImageDraw.Draw(frame).rectangle((50, 50, 249, 249), outline=255, width=25)
    ImageDraw.Draw(dotted).line((150, 120, 150, 270), 255, 6)
    ImageDraw.Draw(dotted).circle((150, 80), 5, 255)
    for y in range(30, 300, 60):
        ImageDraw.Draw(stripes).line((0, y, 300, y), 255, 2)
    ImageDraw.Draw(edge).rectangle((0, 100, 300, 199), fill=255)
    assert seen(square).sum() == 256 and seen(frame).sum() == 256 - 144
    assert ndimage.label(seen(dotted))[1] == 2 and ndimage.label(seen(stripes))[1] == 5
    assert extent(seen(edge)) == (6, 16)


@pytest.mark.parametrize("light", ["even", "sloping", "flash"])
def test_a_blank_page_stays_blank(light):
    assert not seen(saved(photo(Image.new("L", (800, 600)), light=light), "JPEG")).any()


@pytest.mark.parametrize("size", [(1, 1), (2, 900), (3000, 1), (64, 64), (65, 5000)])
def test_odd_sizes_give_a_card(size):
    image = Image.new("L", size, 255)
    assert not seen(image).any()
    ImageDraw.Draw(image).circle((size[0] // 2, size[1] // 2), 3, 0)
    assert seen(image).any() == (size != (1, 1))


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP"])
def test_a_truncated_picture_is_refused_by_name(kind):
    data = saved(photo(cover()), kind)
    with pytest.raises(InputError, match=r"half\.x is damaged"):
        cards_of(data[: len(data) // 2], name="half.x")


@pytest.mark.parametrize("data", [b"", b"just text", b"%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 9 9\n"])
def test_what_is_no_picture_is_refused(data):
    with pytest.raises(InputError, match="Save it as PNG or JPEG"):
        seen(data)


@pytest.mark.parametrize("side", [9000, 100_000])
def test_too_many_pixels_are_refused_from_the_header_alone(side):
    data = bytearray(saved(CLEAN))
    data[16:24] = struct.pack(">II", side, side)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    with pytest.raises(InputError, match="80 megapixels"):
        seen(bytes(data))


@pytest.mark.parametrize("size", [(44, 38), (400, 300), (900, 700)])
@pytest.mark.parametrize("sides", [(2, 2, 2, 2), (1, 1, 1, 1), (1, 1, 0, 0), (0, 2, 2, 2), (5, 0, 1, 6)])
def test_a_rim_is_not_the_figure(size, sides):
    for clean, rim in ((cover("F", size), 255), (drawn("F", size), 90)):
        assert overlap(seen(ImageOps.expand(clean, sides, rim)), seen(clean)) >= 0.85


@pytest.mark.parametrize("colours", ["gray", "gray_r", "viridis"])
def test_a_plots_axes_are_not_the_figure(colours):
    plot, file = Figure(dpi=70), io.BytesIO()
    plot.subplots().imshow(cover("F", (200, 200)), colours)
    plot.savefig(file, format="png")
    assert overlap(seen(file.getvalue()), seen(CLEAN)) >= 0.85


@pytest.mark.parametrize(("side", "margin", "line"), [(40, 0, 1), (40, 2, 2), (300, 0, 3), (300, 9, 2), (300, 9, 40)])
def test_a_drawn_square_stays_a_square(side, margin, line):
    square = Image.new("L", (side, side))
    ImageDraw.Draw(square).rectangle((margin, margin, side - margin - 1, side - margin - 1), outline=255, width=line)
    lit = seen(square, ink="light")
    assert extent(lit) == (16, 16) and not lit[6:14, 6:14].any()


def test_a_stroke_along_the_edge_of_a_close_crop_is_no_rim():
    letter = np.zeros((30, 24), bool)
    letter[:2] = letter[-2:] = letter[:, :2] = letter[14:16, :18] = True
    assert ndimage.label(seen(Image.fromarray(letter), ink="light")[:, 8:])[1] == 3


@pytest.mark.parametrize(("at", "radius"), [((0, 0.8), 45), ((1, 0.3), 30), ((0.8, 1), 60)])
@pytest.mark.parametrize("skin", [(200, 150, 120), (110, 75, 50)])
def test_a_thumb_is_not_ink(at, radius, skin):
    held = with_thumb(photo(cover("R", (500, 400), 0.4, 5), paper=0.9), at, radius, skin)
    assert overlap(seen(saved(held, "JPEG")), seen(drawn("R", (500, 400), 0.4, 5))) >= 0.8


@pytest.mark.parametrize(("shadow", "tilt"), [(170, 0), (50, 0), (50, 7)])
def test_the_edge_of_a_sheet_on_a_pale_desk_is_not_ink(shadow, tilt):
    sheet = photo(cover("R", (400, 340), 0.4, 5), paper=0.9, pen=0.15)
    assert agree(seen(on_pale_desk(sheet, shadow, tilt)), seen(sheet.rotate(tilt, fillcolor=(230,) * 3)))


def test_a_sheet_that_is_greyer_than_its_desk_is_not_a_filled_figure():
    sheet = photo(cover("R", (400, 340), 0.4, 5), paper=0.8, pen=0.15)
    assert agree(seen(on_pale_desk(sheet, 200, 3)), seen(sheet))


def test_a_bold_light_figure_is_not_a_sheet_on_a_desk(mnist):
    with np.load(mnist) as data:
        digits = [Image.fromarray(digit) for digit in data["x_test"][[19, 20, 22, 50, 54, 549]]]
    assert all(agree(seen(digit.resize((500, 500))), seen(digit)) for digit in digits)


@pytest.mark.parametrize("spoilt", [{}, {"light": "phone", "ruled": 0.75}, {"desk": 0.15}], ids=str)
def test_a_page_gives_a_card_for_each_figure_in_reading_order(spoilt):
    figures = "FREOORFEEFRO"
    page = saved(photo(page_of(figures, 4), **spoilt), "JPEG")
    cards = cards_of(page, "page", fit="each")
    assert "".join(map(nearest_letter, cards)) == figures
    assert cards[11].name == "page #12" and len(cards_of(page, fit="figure")) == 1
    with pytest.raises(InputError, match="seems to hold 12 figures"):
        seen(page)


@pytest.mark.parametrize("text", ["i", "=", "%", "Ä", "☺", "⚄", "÷", "42", "j"])
def test_a_figure_in_several_pieces_is_one_figure(text):
    page = Image.new("L", (300, 240), 255)
    font = ImageFont.truetype(Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSans.ttf"), 150)
    ImageDraw.Draw(page).text((150, 120), text, 0, font, "mm")
    assert (seen(page) == seen(page, fit="figure")).all()


def test_a_dot_well_above_its_stem_belongs_to_it():
    page = Image.new("L", (300, 300), 255)
    ImageDraw.Draw(page).line((150, 140, 150, 220), 0, 4)
    ImageDraw.Draw(page).circle((150, 80), 8, 0)
    assert ndimage.label(seen(page))[1] == 2


def test_small_pictures_enlarged_give_their_own_cards():
    digits = [Image.fromarray(np.uint8(255 - 15.9 * digit)) for digit in load_digits().images[3:100:5]]
    assert all(agree(seen(saved(each.resize((128, 128)), "JPEG")), seen(each.resize((48, 48)))) for each in digits)


def in_a_grid(figures, across, side, margin, outer_lines=True):
    """The cover of a page with each figure in a box of its own."""
    boxes = np.array([cover(figure, (side, side), 0.5, 3) for figure in figures])
    boxes[:, :2] = boxes[:, :, :2] = 255
    page = np.vstack([np.hstack(row) for row in boxes.reshape(-1, across, side, side)])
    page = np.pad(page, (0, 2), constant_values=255) if outer_lines else page[2:, 2:]
    return ImageOps.expand(Image.fromarray(page), margin)


def test_a_dense_grid_is_not_cut_out_as_a_sheet_and_loses_no_figure():
    page = in_a_grid("E" * 600, 40, 36, 30).rotate(0.5, Image.Resampling.BILINEAR)
    cards = cards_of(ImageOps.invert(page), fit="each")
    assert len(cards) == 600 and all(agree(card.light >= 128, LETTERS["E"]) for card in cards[::60])


@pytest.mark.parametrize(
    ("across", "margin", "outer_lines"), [(2, 30, True), (2, 200, True), (2, 9, False), (4, 30, True)]
)
def test_a_small_grid_gives_a_card_for_each_figure_and_is_never_one_figure(across, margin, outer_lines):
    page = in_a_grid("FREO", across, 150, margin, outer_lines)
    for picture in (ImageOps.invert(page), photo(page.rotate(2, Image.Resampling.BILINEAR), light="sloping")):
        cards = cards_of(picture, fit="each")
        assert sorted(map(nearest_letter, cards)) == sorted("FREO")
        with pytest.raises(InputError, match="seems to hold 4 figures"):
            seen(picture)


def test_a_card_that_is_blank_or_solid_where_its_picture_is_not_is_refused():
    lattice = Image.new("L", (300, 300), 255)
    for at in range(90, 211, 12):
        ImageDraw.Draw(lattice).line((at, 90, at, 210), 0, 2)
        ImageDraw.Draw(lattice).line((90, at, 210, at), 0, 2)
    with pytest.raises(InputError, match="nearly solid card, as a grid"):
        seen(lattice)
    assert seen(lattice, fit="figure").sum() == 256
    shaded = np.array(drawn("F", pen=4, at=(0.75, 0.5))) * np.linspace(1.5, -0.7, 400).clip(0.25, 1)
    with pytest.raises(InputError, match="blank card, though it is not blank"):
        seen(Image.fromarray(shaded.astype(np.uint8)), ink="dark")


def test_real_photographs_give_their_plain_ink():
    """Each is one figure, cropped to its paper, so a threshold in its middle gives the right card."""
    if not (folder := os.environ.get("MARK1_PHOTOS")):
        pytest.skip("needs photographs of single handwritten figures: set MARK1_PHOTOS to their folder")
    paths = sorted(Path(folder).glob("*.jpg"))
    assert paths
    for path in paths:
        with Image.open(path) as image:
            grey = np.asarray(ImageOps.exif_transpose(image).convert("L"))
        darkest, paper = np.quantile(grey, [0.003, 0.7])
        plain = Image.fromarray(np.pad(grey < darkest + 0.55 * (paper - darkest), len(grey) // 4))
        assert agree(seen(path.read_bytes()), seen(plain, fit="figure")), path.name


@pytest.mark.parametrize("size", [1, 3, 11, (1, 7), (41, 5)], ids=str)
def test_dilation_and_erosion_are_scipys(size):
    picture = np.random.default_rng(0).random((17, 23), np.float32)
    assert np.array_equal(dilated(picture, size), ndimage.maximum_filter(picture, size))
    assert np.array_equal(eroded(picture.T > 0.05, size), ndimage.minimum_filter(picture.T > 0.05, size))
