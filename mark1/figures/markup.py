"""A table as Markdown or LaTeX, to paste into a paper. Whatever its cells hold stays text."""

import re

from mark1.errors import plain
from mark1.figures.page import TextTable

LATEX = {mark: f"\\{mark}" for mark in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": "$<$",
    ">": "$>$",
    "|": "$|$",
    "[": "{[}",  # at the start of a row, it would be read as an option of the line break before it
    "*": "{*}",
    "−": "$-$",
    "“": "``",
    "”": "''",
}
# pdfTeX reads accented Latin letters, but not Greek ones, nor most signs of mathematics.
_SMALL = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi o pi rho varsigma sigma tau upsilon"
_GREEK = dict(zip("αβγδεζηθικλμνξοπρςστυφχψω", [*_SMALL.split(), "phi", "chi", "psi", "omega"], strict=True))
_SIGNS = {"≤": "leq", "≥": "geq", "≈": "approx", "≠": "neq", "∞": "infty", "√": "surd", "∑": "Sigma", "‖": "Vert"}
_CAPITALS = {letter: _GREEK[letter.lower()].title() for letter in "ΓΔΘΛΞΠΣΥΦΨΩ"}
LATEX |= {letter: f"$\\{name}$" for letter, name in (_GREEK | _CAPITALS | _SIGNS).items()}
LATEX |= dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True))  # which TeX sets as the Latin letters
BEYOND_PDFTEX = re.compile("[^\0-\u017f\u2010-\u2030→]")
COLUMN, PAGE = 50, 70  # about how many characters of a table fit across one column of two, and across a page


def markdown(table: TextTable) -> str:
    def line(cells: list[str]) -> str:
        return f"| {' | '.join(cells)} |\n"

    def text(cell: object) -> str:
        return re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", plain(str(cell)))

    head, *body = (line(list(map(text, row))) for row in (table.headings, *table.rows))
    return head + line(["---:" if heading in table.numbers else "---" for heading in table.headings]) + "".join(body)


def latex(table: TextTable, caption: str) -> str:
    """It needs the packages booktabs and tabularx."""

    def text(cell: object) -> str:
        return "".join(LATEX.get(character, character) for character in plain(str(cell)))

    widths = [max(len(str(cell)) for cell in column) for column in zip(table.headings, *table.rows, strict=True)]
    float_name, room = ("table*", PAGE) if len(widths) > 3 else ("table", COLUMN)  # table* spans a page's two columns
    kinds = ""
    for heading, width in zip(table.headings, widths, strict=True):
        side, ragged = ("r", "raggedleft") if heading in table.numbers else ("l", "raggedright")
        wraps = sum(widths) > room and width > room / len(widths)  # the wide columns share what the others leave
        kinds += rf">{{\{ragged}\arraybackslash}}X" if wraps else side
    begin, end = (r"{tabularx}{\linewidth}", "{tabularx}") if "X" in kinds else ("{tabular}", "{tabular}")
    head, *body = (" & ".join(map(text, row)) + r" \\" for row in (table.headings, *table.rows))
    lines = [r"% Needs \usepackage{booktabs, tabularx}", rf"\begin{{{float_name}}}", r"\centering\small"]
    lines += [rf"\caption{{{text(caption)}}}", rf"\begin{begin}{{{kinds}}}", r"\toprule", head, r"\midrule", *body]
    source = "\n".join([*lines, r"\bottomrule", rf"\end{end}", rf"\end{{{float_name}}}", ""])
    engine = "% Has letters that pdfTeX lacks: use LuaLaTeX or XeLaTeX, with a font that has them.\n"
    return engine * bool(BEYOND_PDFTEX.search(source)) + source
