"""A lecturer's own talk, with a scenario and a picture of their own."""

import pytest
from PIL import Image

from mark1.lecture.folder import build
from tests.console.conftest import browser  # noqa: F401 (a fixture)
from tests.page.conftest import fetched  # noqa: F401

SCENARIO = """\
title: Bars
machine: {association: {units: 32}}
cards: {letters: IO}
steps: [{train: {trials: 12}}, {test: {trials: 8}}]
"""
TALK = """\
# My <script>talk</script>

### Notes (2 min)

Welcome them.

## A picture

- One **bold** point
  1. and one inside it

![Our kitchen](<my photo.jpg>)

### Source

[The archive](https://example.org/a)

## Results

| Scenario | Trials |
|---|---|
| Mine | {{mine.yaml: trials}} |

## The panel

```panel
scenario: tiny
figure: cards
```

### Notes

| Press | The panel says |
|---|---|
| `E` `E` | Card T lights 5 spots |
| `E` `E` | now it says T |

## A film

![Three colours](film.gif)

## A figure

```figure
scenario: mine.yaml
figure: drift
units: [1, 2]
```
"""


def write_talk(folder):
    (folder / "mine.yaml").write_text(SCENARIO)
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x010F: "Secret Camera"})  # held on its side
    Image.new("RGB", (80, 40), "teal").save(folder / "my photo.jpg", exif=exif)
    first, *rest = (Image.new("RGB", (32, 18), colour) for colour in ("red", "lime", "blue"))
    first.save(folder / "film.gif", save_all=True, append_images=rest, duration=40)
    (folder / "talk.md").write_text(TALK)
    return folder / "talk.md"


@pytest.fixture(scope="session")
def built_talk(tmp_path_factory):
    """The folder of its slides, which is beside the outline."""
    home = tmp_path_factory.mktemp("talk")
    build(write_talk(home), home / "out", powerpoint=True)
    return home / "out"
