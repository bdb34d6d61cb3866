"""Formula templates as MathML, which browsers set natively."""

import re
from collections.abc import Iterator
from functools import lru_cache
from html import escape, unescape
from itertools import count
from unicodedata import normalize
from xml.etree.ElementTree import Element, tostring

from .blocks import Formula
from .symbols import COMMON_SYMBOLS

ACCENTS = {"&#x0005E;": "\N{COMBINING CIRCUMFLEX ACCENT}", "&#x000AF;": "\N{COMBINING MACRON}"}
RELATIONS = {"&#x0003D;", "&#x02190;", "&#x02248;"}
SIGNS = {"&#x0002B;", "&#x02212;", "&#x000B1;"}
PRODUCTS = {"&#x000B7;", "&#x000D7;", "&#x0002F;"}
OPENING, CLOSING, COMMA = "&#x00028;", "&#x00029;", "&#x0002C;"
MOST_TOKENS = 18

# A side of an equation, as a <math> element for each term.
Side = list[Element]


@lru_cache(maxsize=2048)
def to_mathml(template: str) -> str:
    """Converts a template to MathML. Each @ becomes an empty <mtext data-slot>, for the player to
    fill with plain text. Browsers do not wrap MathML, so a formula becomes several elements that
    can. A side's terms stay together if they fit on a line: one that ended "= 700" before "− 346"
    would be misread."""
    pieces: list[Element] = []
    for side in _sides(_with_symbols_named(_row(template))):
        terms: list[Element] = []
        for part in (part for term in side for part in _parts(term)):
            _join(terms, part)
        if len(terms) == 1:
            _join(pieces, terms[0])
        else:
            pieces.append(Element("span"))
            pieces[-1].extend(terms)
    markup = "".join(tostring(piece, "unicode", short_empty_elements=False) for piece in pieces)
    # latex2mathml leaves character references as text, which serialising has just escaped.
    markup = markup.replace("&amp;#x", "&#x")
    # Its hat is a keyboard's caret, which is so large that it touches the letter.
    return markup.replace("&#x0005E;</mo></mover>", "&#x002C6;</mo></mover>")


def symbol_name(latex: str) -> str:
    """Returns the name under which a formula's symbol looks up its tip, such as θ_0."""
    return _symbol(_row(latex)[0])


def _row(template: str) -> Element:
    # This takes a tenth of a command's start, and most commands set no formula.
    from latex2mathml.converter import convert_to_element

    slots = count()
    latex = "".join(rf"{{\text{{@{next(slots)}}}}}" if c == "@" else c for c in template)
    row: Element = convert_to_element(latex)[0]
    for element in row.iter():
        if element.tag == "mtext" and (element.text or "").startswith("@"):
            element.attrib, element.text = {"data-slot": (element.text or "")[1:]}, None
    for parent in row.iter():
        # Every element costs layout time at each step, and a row of one adds nothing.
        parent[:] = [
            child[0] if child.tag == "mrow" and len(child) == 1 else child for child in parent
        ]
    return row


def _with_symbols_named(parent: Element) -> Element:
    """Gives each a data-symbol, spelt as it looks: η, ŷ, x̄, w_j, log_2, or the words of a \\text.

    One with a subscript that has no meaning of its own takes that of its letter.
    """
    for element in parent:
        if name := _symbol(element):
            element.set("data-symbol", name)
        else:
            _with_symbols_named(element)
    return parent


def _symbol(element: Element) -> str:
    if element.tag == "mover" and (accent := ACCENTS.get(element[1].text or "")):
        return normalize("NFC", _symbol(element[0]) + accent)
    if element.tag in ("msub", "msubsup", "munder", "munderover") and _symbol(element[0]):
        return f"{_symbol(element[0])}_{_text(element[1])}".rstrip("_")
    text = _text(element)
    is_named = element.tag in ("mi", "mtext") or (element.tag == "mo" and text.isalpha())
    return text if is_named or (element.tag == "mo" and text in COMMON_SYMBOLS) else ""


def _text(element: Element) -> str:
    return " ".join(unescape("".join(element.itertext())).split())


def _sides(row: Element) -> list[Side]:
    sides, depth, opening = [[_math()]], 0, 1
    for element in row:
        # A bracket that is raised to a power is the base of that power.
        closes = (element[0] if element.tag == "msup" else element).text == CLOSING
        depth += (element.text == OPENING) - closes
        term = sides[-1][-1]
        follows_operand = len(term) > 0 and (term[-1].tag != "mo" or term[-1].text == CLOSING)
        if element.text in RELATIONS | SIGNS and follows_operand and depth == 0:
            element.set("form", "infix")
            # A short name stays with what it equals.
            is_first = len(sides) == opening and len(sides[-1]) == 1
            is_name = is_first and _tokens(term) <= MOST_TOKENS / 3
            if element.text in RELATIONS and not (is_name and term.find("mo[@form]") is None):
                sides.append([_math()])
            elif element.text in SIGNS:
                sides[-1].append(_math())
        sides[-1][-1].append(element)
        if element.tag == "mspace" and element.get("width") == "1em":
            sides.append([_math()])
            opening = len(sides)
    return sides


def _parts(term: Element) -> Iterator[Element]:
    """Splits a term that is too long for a phone, within its brackets or beside its words."""
    if _tokens(term) <= MOST_TOKENS:
        yield term
        return
    part = _math()
    for element in term:
        is_operator = element.text in RELATIONS | SIGNS | PRODUCTS and len(part) > 0
        if is_operator and (part[-1].tag != "mo" or part[-1].text == CLOSING):
            element.set("form", "infix")
            yield part
            part = _math()
        part.append(element)
        if element.text == COMMA or (element.tag == "mtext" and len(element.text or "") > 8):
            yield part
            part = _math()
    if len(part):
        yield part


def _math() -> Element:
    return Element("math", displaystyle="true")


def _join(pieces: list[Element], piece: Element) -> None:
    """Appends a piece. Each <math> costs layout time at every step, so short neighbours share
    one."""
    if pieces and pieces[-1].tag == "math" and _tokens(pieces[-1]) + _tokens(piece) <= MOST_TOKENS:
        pieces[-1].extend(piece)
    else:
        pieces.append(piece)


def _tokens(piece: Element) -> int:
    """Estimates a piece's width. A value or a phrase takes the room of several symbols."""
    return sum(
        max(6, len(element.text or "") // 2) if element.tag == "mtext" else len(element) == 0
        for element in piece.iter()
    )


def as_mathml(formula: Formula) -> str:
    """Returns the formula with its values filled in, for a document that has no script."""
    return re.sub(
        r'<mtext data-slot="(\d+)">',
        lambda slot: f"<mtext>{escape(formula.values[int(slot[1])])}",
        to_mathml(formula.template),
    )
