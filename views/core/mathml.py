"""Formula templates as MathML, which browsers set natively."""

from functools import lru_cache
from itertools import count
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element

BREAKS = {"&#x0003D;", "&#x0002B;", "&#x02212;", "&#x02190;", "&#x02248;"}
MOST_TOKENS = 18
OPENING, CLOSING = "&#x00028;", "&#x00029;"


@lru_cache(maxsize=2048)
def to_mathml(template: str) -> str:
    """Each @ becomes an empty <mtext data-slot>, for the player to fill with plain text.

    Browsers do not wrap MathML, so a formula becomes several <math> elements that can.
    """
    slots = count()
    latex = "".join(rf"{{\text{{@{next(slots)}}}}}" if c == "@" else c for c in template)
    row = convert_to_element(latex)[0]
    for element in row.iter():
        if element.tag == "mtext" and (element.text or "").startswith("@"):
            element.attrib, element.text = {"data-slot": (element.text or "")[1:]}, None
    for parent in row.iter():
        # Every element costs layout time at each step, and a row of one adds nothing.
        parent[:] = [
            child[0] if child.tag == "mrow" and len(child) == 1 else child for child in parent
        ]
    pieces, depth = [Element("math", displaystyle="true")], 0
    for element in row:
        depth += (element.text == OPENING) - (element.text == CLOSING)
        follows_operand = len(pieces[-1]) > 0 and (
            pieces[-1][-1].tag != "mo" or pieces[-1][-1].text == CLOSING
        )
        if element.tag == "mspace" and element.get("width") == "1em":
            pieces[-1].append(element)
            pieces.append(Element("math", displaystyle="true"))
            continue
        if element.text in BREAKS and follows_operand and depth == 0:
            element.set("form", "infix")
            pieces.append(Element("math", displaystyle="true"))
        pieces[-1].append(element)
    pieces = _merged(pieces)
    markup = "".join(tostring(piece, "unicode", short_empty_elements=False) for piece in pieces)
    # latex2mathml leaves character references as text, which serialising has just escaped.
    return markup.replace("&amp;#x", "&#x")


def _merged(pieces: list[Element]) -> list[Element]:
    """Each <math> costs layout time at every step, so short neighbours share one."""
    merged = pieces[:1]
    for piece in pieces[1:]:
        if len(piece) and _tokens(merged[-1]) + _tokens(piece) <= MOST_TOKENS:
            merged[-1].extend(piece)
        else:
            merged.append(piece)
    return merged


def _tokens(piece: Element) -> int:
    """A measure of width: a value takes the room of several symbols."""
    return sum(
        5 if "data-slot" in element.attrib else len(element) == 0 for element in piece.iter()
    )
