"""A picture file's contents as one card."""

from mark1.arrays import Light
from mark1.cards.photos import reading
from mark1.cards.photos.picture import open_picture
from mark1.scenario.cards import Look
from mark1.scenario.machine import Retina


def card_from_bytes(data: bytes, retina: Retina, look: Look, name: str = "the picture") -> Light:
    return reading.cards(open_picture(data, name), name, retina, look)[0].light
