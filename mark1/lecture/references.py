"""Cross-references: the label {#eq-rule} numbers a formula, and @eq-rule then becomes "Equation 1"."""

import re
from collections import Counter

from markdown_it.tree import SyntaxTreeNode as Node

from mark1.errors import quoted
from mark1.lecture.pandoc import LABEL
from mark1.lecture.slides import Findings, Line, Span

KINDS = {"eq": "Equation", "fig": "Figure", "tbl": "Table", "sec": "Section"}


def label_in(node: Node | None, kind: str) -> str:
    """The label of this kind in a node of attributes, or else ""."""
    found = node and node.type == "attributes" and re.search(rf"#(?={kind}-)({LABEL})", node.content)
    return found[1] if found else ""


class References:
    """A reference may come before its label, so its words are filled in once the whole outline has been read."""

    def __init__(self) -> None:
        self.targets: dict[str, str] = {}  # by label: the number, or a section's title
        self.counts: Counter[str] = Counter()  # by kind
        self.waiting: list[tuple[Line, Span]] = []  # each span holds its reference as it was typed

    def number(self, label: str) -> str:
        """Give a label the next number of its kind."""
        kind = label.partition("-")[0]
        self.counts[kind] += 1
        self.targets[label] = str(self.counts[kind])
        return self.targets[label]

    def fill_in(self, findings: Findings) -> None:
        for line, span in self.waiting:
            kind, _, name = span.text.strip("[-@]").partition("-")
            label = f"{kind.lower()}-{name}"
            number_only = span.text.startswith("[-")
            word = "" if number_only else f"{KINDS[kind.lower()]}\xa0"
            span.text = word + self.targets.get(label, "?")
            if label not in self.targets:
                findings.remark(line, f"no formula, picture, table or heading is {quoted(label)}. A ? is shown for it.")
