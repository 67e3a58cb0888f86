"""Rewrites the tables of docs/validation.md from a fresh run: python -m tests.studies.manual"""

import re
import textwrap
from pathlib import Path

from mark1.studies.published.comparisons import reproduce

PAGE = Path(__file__).parents[2] / "docs/validation.md"
HEADINGS = "| Name | What | Source | Standing | Published | Ours | Verdict |\n" + "|---" * 7 + "|"


def filled(page, findings):
    """The page, with each `<!-- rows: NAME... -->` followed by the table and notes of those comparisons."""

    def section(marker):
        rows = [(name, row) for name in marker[1].split() for row in findings[name].rows]
        table = [
            f"| `{name}` | {row.what} | {row.source} | {row.standing} | {row.published_text()} | {row.ours_text()} | "
            f"{'**disagrees**' if row.agrees is False else row.verdict} |"
            for name, row in rows
        ]
        notes = [
            textwrap.fill(f"- `{name}`: {row.note}", 120, subsequent_indent="  ") for name, row in rows if row.note
        ]
        parts = [f"<!-- rows: {marker[1]} -->", "\n".join([HEADINGS, *table]), "\n".join(notes), "<!-- end -->"]
        return "\n\n".join(filter(None, parts))

    return re.sub(r"<!-- rows: (.*?) -->.*?<!-- end -->", section, page, flags=re.DOTALL)


if __name__ == "__main__":
    PAGE.write_text(filled(PAGE.read_text(encoding="utf-8"), reproduce()), encoding="utf-8")
