"""Formulas. math-core turns TeX into MathML, or refuses it, and the browser draws that.

ziamath draws the same MathML, to measure it and for PowerPoint. A line of text stands in where no drawing can go.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from mark1.errors import InputError, plain, quoted

UNITS = 100  # of a drawing, to the em
SIZE = 1.1  # the formulas' typeface looks as large as the text's at this many ems

_GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"  # braces, up to three deep
DEFINITION = re.compile(
    rf"\\(?:(?:re)?newcommand|DeclareMathOperator|def)\*?\s*(?:\{{\\\w+\}}|\\\w+)(?:\[\d\]|#\d)*\s*{_GROUP}"
)
# What math-core lacks, or would number, in terms of what it has. They apply in this order.
REWRITTEN = {
    rf"\\DeclareMathOperator(\*?)\s*\{{?(\\\w+)\}}?\s*({_GROUP})": r"\\newcommand{\2}{\\operatorname\1\3}",
    r"\\(?:re)?newcommand\*?\s*(?:\{(\\\w+)\}|(\\\w+))": r"\\providecommand{\1\2}{}\\renewcommand{\1\2}",
    r"\\label\{[^}]*\}|\\no(?:number|tag)\b|\\(?:begin|end)\{equation\*?\}": "",
    r"\\tag\{([^}]*)\}": r"\\qquad\\text{(\1)}",
    r"\\(begin|end)\{(?:(align|gather)\*?|split)\}": lambda env: rf"\{env[1]}{{{env[2] or 'align'}ed}}",
    r"\\\\\[ *-?[\d.]+ *[a-z]{2} *\]": r"\\\\",  # extra space between rows, which it would print
}
MACROS = {"mbox": r"\text{#1}", "substack": r"\begin{subarray}{c}#1\end{subarray}"}
UNSEEN = re.compile("[\u2061-\u2064\ufe00\ufe01]")  # marks that guide a browser, and have no shape
ACCENTS = {"ˆ": "\u0302", "¯": "\u0304", "˜": "\u0303", "˙": "\u0307", "\u0332": "\u0304"}  # as combining marks
ACCENTS |= {mark: mark for mark in "\u0302\u0303\u20d7"}
RELATIONS = "=≠<>≤≥≈≡∈∉←→⇒⇔∝∼"


@dataclass(frozen=True)
class Piece:
    """A piece of a formula as text."""

    text: str
    italic: bool = False
    bold: bool = False
    script: int = 0  # 1 for a superscript, and -1 for a subscript


@dataclass(frozen=True)
class Formula:
    """Its lengths are in ems of the text around it."""

    mathml: str
    svg: str  # in the current colour; empty if it has an array's lines, or letters that the typeface lacks
    width: float
    height: float
    depth: float  # below the baseline
    pieces: tuple[Piece, ...]
    displayed: bool  # on a line of its own

    @property
    def words(self) -> str:
        """The formula as plain text, such as a screen reader can say."""
        return _as_plain_text(self.pieces)


def typeset(tex: str, *, displayed: bool, definitions: str = "") -> Formula:
    """`definitions` are the \\newcommand lines that came before it."""
    from math_core import LatexError, LatexToMathML
    from ziamath.config import config
    from ziamath.zmath import Math

    source = definitions + tex
    for pattern, replacement in REWRITTEN.items():
        source = re.sub(pattern, replacement, source)  # type: ignore[call-overload]
    try:
        converter = LatexToMathML(macros=MACROS, fancy_error=False, allow_unreliable_rendering=True)
        mathml = converter.convert_with_local_state(source, displaystyle=displayed)
    except LatexError as error:
        reason = plain(str(error).partition(": ")[2])
        raise InputError(f"the formula {quoted(tex.strip())} cannot be typeset: {reason}") from None
    config.svg2 = False  # each drawing has its own outlines
    tree = _for_ziamath(mathml)
    pieces = tuple(_pieces(tree))
    try:
        math = Math(tree, size=SIZE * UNITS, margin=4)
        svg = math.svgxml()
    except Exception:  # it has many ways to say that it does not understand
        raise InputError(f"the formula {quoted(tex.strip())} cannot be typeset. Is a part of it missing?") from None
    lacking = any(letter.isalpha() and not math.font.glyphindex(letter) for piece in pieces for letter in piece.text)
    _, top, width, height = (float(length) / UNITS for length in svg.attrib["viewBox"].split())
    drawing = ElementTree.tostring(svg, encoding="unicode").replace('"black"', '"currentColor"')
    return Formula(
        mathml, "" if lacking or "border-" in mathml else drawing, width, height, top + height, pieces, displayed
    )


def _for_ziamath(mathml: str) -> Element:
    """It reads no style sheet, and loses a whole table that has an empty row."""
    tree = ElementTree.fromstring(UNSEEN.sub("", mathml.replace("&ApplyFunction;", "")))
    for parent in tree.iter():
        parent[:] = [each for each in parent if each.tag != "mtr" or "".join(each.itertext())]
        for each in parent:
            if each.tag == "mo" and not each.text:  # only its space is left
                each.tag, each.attrib = "mspace", {"width": each.get("lspace", "0em")}
            if each.tag == "mtext":  # which may hold HTML, for bold or italic
                each.text, each[:] = "".join(each.itertext()), []
            if side := re.search("text-align: (left|right)", each.get("style", "")):
                each.set("columnalign", side[1])
            if each.tag == "mtable":
                each.attrib |= {"columnspacing": "0.3em" if each.get("displaystyle") == "true" else "0.8em"}
    return tree


def _pieces(element: Element) -> Iterator[Piece]:
    """MathML on one line, with fractions as a/b and a table's rows parted by semicolons."""
    text, variant = element.text or "", element.get("mathvariant", "")
    parts = [list(_pieces(child)) for child in element]
    for place, (child, following) in enumerate(zip(element, parts[1:], strict=False)):
        if child.tag.endswith("mfrac") and following and following[0].text.strip() not in set(RELATIONS + "+−,.)]}"):
            parts[place] = _bracketed(parts[place])  # a fraction before a factor or a power
    match element.tag.rpartition("}")[2], parts:
        case "mi", [] if len(text) == 1 and re.match("MATHEMATICAL (BOLD|ITALIC)", name := unicodedata.name(text, "")):
            yield Piece(unicodedata.normalize("NFKC", text), "ITALIC" in name, "BOLD" in name)  # which any font has
        case "mi", []:
            slanted = "italic" in variant or (not variant and len(text) == 1 and (text.islower() or text.isascii()))
            yield Piece(text, italic=slanted and text.isalpha(), bold="bold" in variant)
        case "mo", []:
            spaced = text in set(RELATIONS + "+−×·⋅±") and element.get("lspace") != "0"
            yield Piece(f" {text} " if spaced else f"{text} " if text == "," else f"{text}\u2009" if text[1:] else text)
        case "mspace", []:
            yield Piece(" " if re.match(r"[\d.]*[1-9]", element.get("width", "")) else "")
        case "mover", [[base], [mark]] if mark.text.strip() in ACCENTS:
            yield Piece(base.text + ACCENTS[mark.text.strip()], base.italic, base.bold)
        case "msup", [base, [mark]] if mark.text in "′″":
            yield from [*base, mark]
        case "msub" | "munder", [base, below]:
            yield from base + _shifted(below, -1)
        case "msup" | "mover", [base, above]:
            yield from base + _shifted(above, 1)
        case "msubsup" | "munderover", [base, below, above]:
            yield from base + _shifted(below, -1) + _shifted(above, 1)
        case "mfrac", [above, below] if element.get("linethickness") == "0":  # a binomial coefficient
            yield from [*above, Piece("; "), *below]
        case "mfrac", [above, below]:
            yield from [*_bracketed(above), Piece("/"), *_bracketed(below)]
        case "msqrt", _:
            yield from [Piece("√"), *_bracketed([piece for part in parts for piece in part])]
        case "mroot", [base, degree]:
            yield from [*_shifted(degree, 1), Piece("√"), *_bracketed(base)]
        case "mphantom", _:
            return
        case tag, _:
            yield from [Piece(text, bold="bold" in variant)] if text else []
            between = {"mtable": [Piece("; ")], "mtr": [Piece(" " if _is_aligned(parts) else ", ")]}.get(tag, [])
            for place, part in enumerate(parts):
                yield from between + part if place else part


def _is_aligned(cells: list[list[Piece]]) -> bool:
    """Is this row one equation, which is only parted for alignment, as in a &= b?"""
    texts = [_as_plain_text(cell) for cell in cells]
    return any(not text or text[0] in RELATIONS or text[-1] in RELATIONS + "," for text in texts)


def _bracketed(pieces: list[Piece]) -> list[Piece]:
    return [Piece("("), *pieces, Piece(")")] if sum(not piece.script for piece in pieces) > 1 else pieces


def _shifted(pieces: list[Piece], script: int) -> list[Piece]:
    """Text has one level of scripts, so a script's own scripts are written with ^ and _."""
    if any(piece.script for piece in pieces):
        pieces = [Piece(_as_plain_text(pieces), italic=True)]
    return [Piece(piece.text.strip(), piece.italic, piece.bold, script) for piece in pieces]


def _as_plain_text(pieces: Iterable[Piece]) -> str:
    texts = []
    for script, group in groupby(pieces, lambda piece: piece.script):
        text = "".join(piece.text for piece in group)
        mark = {0: "", 1: "^", -1: "_"}[script]
        texts.append(f"{mark}({text})" if script and len(text) > 1 else mark + text)
    return "".join(texts).strip()
