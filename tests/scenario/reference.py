"""Write the docs' tables of settings and of measures: python -m tests.scenario.reference"""

import re
from pathlib import Path
from typing import get_args

from mark1.models import MODELS, code_of
from mark1.results.measures import MEASURES
from mark1.scenario.json_schema import typed_default
from mark1.scenario.presets import IDEAL
from mark1.scenario.section import Section, facts

PAGE = Path(__file__).parents[2] / "docs" / "settings.md"
SWEEPS = PAGE.with_name("sweeps.md")
MARK = "<!-- The rest is written from the schema by: python -m tests.scenario.reference -->\n"


# The page names these in one sentence, since people do not type them.
WRITTEN_BY_SIMULATOR = ("by_hand", "cut_after", "planned_steps", "custom")
# The rows of these say all that tables of their own would.
WITHOUT_A_TABLE = ("shift", "until", "start")


def sections_in(kind):
    if isinstance(kind, type) and issubclass(kind, Section):
        yield kind
    for inner in get_args(kind):
        yield from sections_in(inner)


def words_in(kind):
    return [each for each in get_args(kind) if isinstance(each, str)]


def as_typed(value):
    if isinstance(value, list):
        return as_typed(value[0]) if len(value) == 1 else f"[{', '.join(map(as_typed, value))}]"
    return (
        f"{value:g}"
        if isinstance(value, float)
        else str(value).lower()
        if isinstance(value, bool | None)
        else str(value)
    )


def default(field, device, name):
    if field.is_required():
        return "required"
    if isinstance(field.default, Section) or field.default in (None, "", (), {}):
        return ""
    ideal = f"; ideal `{as_typed(IDEAL[device][name])}`" if name in IDEAL.get(device, ()) else ""
    return f"`{as_typed(typed_default(field))}`{ideal}"


def meaning(key, field):
    """A setting's description, with its unit and its choices where it does not name them itself."""
    text, known = field.description, facts(field)
    unit = re.sub("^of ", "a share of ", known.get("unit", ""))
    if unit.removesuffix("s") not in f"{key} {text.lower()}":
        text = re.sub(r"\.(?= |$)", f" ({unit}).", text, count=1)
    choices = [f"`{word}`" for word in words_in(field.annotation)]
    if len(choices) > 1 and not all(choice in text for choice in choices):
        text += f" ({', '.join(choices)})"
    return text + " Structural." * bool(known.get("structural"))


def anchor(title):
    return "#" + "".join(sign for sign in title.lower().replace(" ", "-") if sign.isalnum() or sign in "-_")


def tables(section, path, title, titles, rows_seen, its_row=""):
    """A section's table, and then those of the sections inside it that have not been given yet."""
    rows, inner_tables, same = [], [], {}
    for name, field in section.model_fields.items():
        key = field.alias or name
        if key in WRITTEN_BY_SIMULATOR:
            continue
        inner = None if key in WITHOUT_A_TABLE else next(sections_in(field.annotation), None)
        if inner and inner not in titles:
            listed = {"classes": ".NAME", "decks": ".NAME", "steps": ".N", "faults": ".N"}.get(key, "")
            inner_path = f"{path}.{key}{listed}".lstrip(".")
            taken = f"`{inner_path}`" in titles.values()
            titles[inner] = f"`{inner_path}`" + f" of {title.removeprefix('Model ')}" * taken
            inner_tables.append((inner, inner_path, field.description))
        cells = [
            f"[`{key}`]({anchor(titles[inner])})" if inner else f"`{key}`",
            default(field, path.rpartition(".")[2], name),
            meaning(key, field),
            facts(field).get("standing", ""),
        ]
        if (first := rows_seen.setdefault(tuple(cells), title)) == title:
            rows.append([cell.replace("|", "\\|") for cell in cells])
        else:
            same.setdefault(first, []).append(f"`{key}`")
    rows.insert(0, ["Key", "Default", "Meaning", "Standing"])
    used = [column for column in range(4) if any(row[column] for row in rows[1:])]
    lines = [f"| {' | '.join(row[column] for column in used)} |" for row in rows]
    opening = " ".join(section.__doc__.split()).removeprefix(its_row).strip()  # less what its row has said
    parts = [f"### {title}", opening] if opening else [f"### {title}"]
    parts += ["\n".join([lines[0], "|" + "---|" * len(used), *lines[1:]])] if used else []
    also = [f"{', '.join(keys)}, as in [{first}]({anchor(first)})" for first, keys in same.items()]
    parts += [f"{'Also' if used else 'It takes'} {'; '.join(also)}."] if also else []
    yield "\n\n".join(parts)
    for inner, inner_path, its_row in inner_tables:
        yield from tables(inner, inner_path, titles[inner], titles, rows_seen, its_row)


def updated(page):
    titles, rows_seen = {}, {}
    parts = [
        part
        for model in MODELS
        for part in tables(code_of(model, "scenario"), "", f"Model `{model}`", titles, rows_seen)
    ]
    return page[: page.index(MARK)] + MARK + "\n" + "\n\n".join(parts) + "\n"


def with_measures(page):
    rows = "".join(f"\n| `{each.name}` | {each.about} |" for each in MEASURES if each.of)
    return re.sub(r"\| Measure \|.*?(?=\n\n)", "| Measure | Meaning |\n|---|---|" + rows, page, flags=re.DOTALL)


if __name__ == "__main__":
    SWEEPS.write_text(with_measures(SWEEPS.read_text("utf-8")), "utf-8", newline="\n")
    PAGE.write_text(updated(PAGE.read_text("utf-8")), "utf-8", newline="\n")
