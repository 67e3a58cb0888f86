"""Writes the gallery, and draws its pictures, the tutorial's and the README's: python -m tests.docs.gallery"""

import io
import os
import re
import textwrap
from pathlib import Path

import yaml
from PIL import Image

import mark1
from mark1.scenario import builtin
from mark1.scenario.document import Document

DOCS = Path(__file__).parents[2] / "docs"
OPENING = """\
# Gallery

These are the scenarios that come with mark1, grouped as in `mark1 list`. `mark1 run NAME` runs one, and
`mark1 console NAME` lets you watch it. To change one, copy it with `mark1 new mine --from NAME`.
The [tutorial](tutorial.md) explains the machine's parts and how to read the figures.

<!-- This page is written from the scenarios by: python -m tests.docs.gallery -->"""
# The figure that shows a scenario's point, where that is not its learning curve or its model's first figure.
FIGURES = {
    "tiny": "wiring",
    "shapes": "cards",
    "overnight": "drift",
    "photoperceptron": "wiring",
    "projection-area": "wiring",
    "e-vs-x-noise": "mistakes",
    "aerial-pictures": "cards",
    "left-or-right": "cards",
    "bars": "cards",
    "spontaneous": "drift",
    "xor-direct": "cards",
    "parity": "cards",
    "connectedness": "cards",
    "damage": "drift",
    "end-stops": "drift",
    "worn-machine": "drift",
    "retraining": "drift",
    "phase-change": "drift",
}
# The pictures on other pages, each with its scenario and its figure.
OTHERS = {
    "drift": ("overnight", "drift"),
    "generalisation": ("e-vs-x", "generalisation"),
    "photoperceptron": ("projection-area", "wiring"),
    "textbook-approximation": ("approximation", "approximation"),
    "textbook-bound": ("convergence", "bound"),
    "textbook-gates": ("and-gate", "gates"),
    "textbook-hidden": ("xor-mlp", "two-units"),
}
NEEDS_MNIST = "kussul-mnist"


def page():
    parts = [OPENING]
    for group in builtin.GROUPS:
        parts += [f"## {group.title}", group.about]
        for name in group.names:
            document = Document.open(name)
            about = textwrap.fill(document.get("about"), 130, break_on_hyphens=False)
            picture = f'<img src="images/gallery/{name}.png" width="560" alt="A figure of {name}">'
            parts += [f"### `{name}`: {document.get('title')}", picture, about]
    return "\n\n".join(parts) + "\n"


def draw(run, figure, path, width):
    save(run.figure(figure), path, width)


def save(figure, path, width):
    picture = Image.open(io.BytesIO(figure.png())).convert("RGB")
    picture.thumbnail((width, width), Image.LANCZOS)
    if path.startswith("gallery"):  # fewer colours make a small file, but lose the palest shading
        picture = picture.quantize()
    picture.save(DOCS / "images" / path, optimize=True)


def written_in(page, file):
    return yaml.safe_load(re.search(f"# {file}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)[1])


def draw_drift_page():
    shelf, column = written_in("drift.md", "shelf.yaml"), {"style": "paper", "width": "86mm"}
    times = {"machine.potentiometers.decay_time": ["12 h", "1 day", "2 days", "4 days"]}
    save(mark1.run(shelf).figure(**column), "shelf.png", 620)
    save(mark1.sweep(shelf, times, measures="lasted_s", jobs=1).figure(**column), "sweep.png", 620)


def draw_columns():
    shown = {"drift": "overnight", "learning": "forgetting", "ledger": "overnight", "confusion": "eight-letters"}
    figures = [mark1.run(name).figure(figure, style="paper", width="86mm") for figure, name in shown.items()]
    pictures = [Image.open(io.BytesIO(figure.png())) for figure in figures]
    width, height = (max(sizes) + 60 for sizes in zip(*(each.size for each in pictures), strict=True))
    sheet = Image.new("RGB", (2 * width, 2 * height), "white")
    for place, picture in enumerate(pictures):
        sheet.paste(picture, (place % 2 * width + 30, place // 2 * height + 30))
    sheet.thumbnail((1400, 1400), Image.LANCZOS)
    sheet.save(DOCS / "images/columns.png", optimize=True)


def main():
    (DOCS / "gallery.md").write_text(page(), "utf-8")
    for name in builtin.paths():
        run = mark1.run(name, overrides={"cards.dataset": os.environ["MARK1_MNIST"]} if name == NEEDS_MNIST else {})
        usual = "learning" if run.summary["model"] == "mark1" else None
        draw(run, FIGURES.get(name, usual), f"gallery/{name}.png", 900)
    for picture, (name, figure) in OTHERS.items():
        draw(mark1.run(name), figure, f"{picture}.png", 1280)
    save(mark1.why("overnight").figure(), "why.png", 1280)
    letters = mark1.run("e-vs-x")
    letters.plot(DOCS / "images/learning.gif", "animation", replace=True)
    draw(letters, "wiring", "tutorial-wiring.png", 1280)
    for figure in ("drift", "ledger", "twin"):
        draw(mark1.run(written_in("tutorial.md", "night.yaml")), figure, f"tutorial-{figure}.png", 1280)
    draw_drift_page()
    draw_columns()


if __name__ == "__main__":
    main()
