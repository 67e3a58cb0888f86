"""From a picture's page to a retina-sized card."""

import numpy as np
from PIL import Image
from scipy import ndimage

from mark1.arrays import Array, Light
from mark1.cards import clutter, fitting, ink
from mark1.cards.page import Page, open_page
from mark1.scenario.cards import Look
from mark1.scenario.machine import Retina

USUAL = Look.model_construct()


def card_from_bytes(data: bytes, retina: Retina, look: Look = USUAL, name: str = "the picture") -> Light:
    """The light, rows × columns, that a picture file's contents throw on the retina."""
    return to_card(open_page(data, name), retina, look)


def to_card(page: Page, retina: Retina, look: Look) -> Light:
    stated = page.ink or look.ink
    if look.fit == "auto" and page.grey.size == (retina.columns, retina.rows):
        return cell_for_cell(page, look)
    colour: ink.Ink = "dark"
    if (paper := _squared_up(page, stated)) and _lies_within(strength := ink.find(paper.small, colour)):
        page = paper
    else:
        colour = ink.colour(page.small, stated)
        strength = ink.find(page.small, colour)
    if look.fit == "page":
        return fitting.page(strength, retina)
    return fitting.figure(_closer(page, strength, colour), retina, look.picture_size)


def cell_for_cell(page: Page, look: Look) -> Light:
    """A small picture's own pixels, with the figure lit."""
    return fitting.light_of(ink.stretched(page.small, ink.colour(page.small, page.ink or look.ink)))


def _squared_up(page: Page, stated: ink.Ink) -> Page | None:
    """The paper alone and seen squarely, if the picture shows it lying on a desk."""
    if stated == "light" or page.ink or min(page.small.shape) < 2 * ink.SMALL:
        return None
    if (corners := clutter.paper_corners(page.small, float(np.median(ink.border(page.small))))) is None:
        return None
    corners = (0.95 * corners + 0.05 * corners.mean(axis=0)) * page.reduction  # without its ragged edge
    left, bottom, right, top = np.linalg.norm(corners - np.roll(corners, -1, axis=0), axis=1)
    size = round((top + bottom) / 2), round((left + right) / 2)
    grey = page.grey.transform(size, Image.Transform.QUAD, corners.ravel().tolist(), Image.Resampling.BILINEAR)
    return Page(grey, "dark")


def _lies_within(strength: Array) -> bool:
    return bool(strength.max() >= 0.5 > ink.border(strength).max())


def _closer(page: Page, strength: Array, colour: ink.Ink) -> Array:
    """A small figure on a large page, looked at again with all of its pixels."""
    if page.reduction == 1 or not (found := strength >= 0.5).any():
        return strength
    rows, columns = fitting.box(near := ndimage.maximum_filter(found, 3))
    if max(near[rows, columns].shape) > ink.SMALL:
        return strength
    times = page.reduction
    whole = np.asarray(page.grey)[rows.start * times : rows.stop * times, columns.start * times : columns.stop * times]
    near = near[rows, columns].repeat(times, 0).repeat(times, 1)[: len(whole), : whole.shape[1]]
    closer: Array = (ink.stretched(whole / np.float32(255), colour) / (2 * ink.EDGE)).clip(0, 1) * near
    return closer
