"""A step's working as plain text."""

import re
from collections.abc import Mapping
from xml.etree.ElementTree import Element, fromstring

from .blocks import Block, Formula, Note, Table
from .mathml import as_mathml

SPACED = set("=←→≈+−<>≤≥")
LOWERED = dict(zip("0123456789ijk", "₀₁₂₃₄₅₆₇₈₉ᵢⱼₖ", strict=True))
RAISED = dict(zip("0123456789−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻", strict=True))
SCRIPTS = {"msub": [LOWERED], "munder": [LOWERED], "msup": [RAISED], "msubsup": [LOWERED, RAISED]}


def as_text(block: Block) -> str:
    match block:
        case Formula():
            line = _linear(fromstring(f"<mrow>{as_mathml(block)}</mrow>"), {})
            return "  " + " ".join(line.split())
        case Table():
            rows = [block.head, *block.rows]
            widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
            return "\n".join(
                "".join(text.rjust(width + 2) for text, width in zip(row, widths, strict=True))
                + ("  ←" if place in block.lit else "")
                for place, row in enumerate(rows, -1)
            )
        case Note() if not block.screen_only:
            return block.text
    return ""


def with_scripts(formula: Formula) -> str:
    """Writes a formula on one line, with indices and powers in small characters where those
    exist."""
    line = " ".join(_linear(fromstring(f"<mrow>{as_mathml(formula)}</mrow>"), SCRIPTS).split())
    return line.replace("( − ", "(−")


def _linear(element: Element, scripts: Mapping[str, list[dict[str, str]]]) -> str:
    parts, text = [_linear(child, scripts) for child in element], element.text or ""
    pairs = zip(parts[1:], scripts.get(element.tag, ()), strict=False)
    small = [sizes.get(character) for part, sizes in pairs for character in part.replace(" ", "")]
    if small and all(small):
        return parts[0] + "".join(filter(None, small))
    match element.tag:
        case "mfrac":
            return f"{_grouped(parts[0])}/{_grouped(parts[1])} "
        case "msub" | "munder":
            return f"{parts[0]}_{_grouped(parts[1])}"
        case "msup":
            return f"{parts[0]}^{_grouped(parts[1])}"
        case "msubsup" | "munderover":
            return f"{parts[0]}_{_grouped(parts[1])}^{_grouped(parts[2])} "
        case "msqrt":
            return f"√{_grouped(''.join(parts))}"
        case "mspace":
            return " "
        case "mo" if text in SPACED:
            return f" {text} "
        case "mo" if text == ",":
            return ", "
    return text + "".join(parts)


def _grouped(text: str) -> str:
    text = text.strip()
    return text if re.fullmatch(r".|[\w.]+|\([^()]*\)", text) else f"({text})"
