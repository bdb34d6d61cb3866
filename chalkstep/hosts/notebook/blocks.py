"""A step's working without the player: as plain text, and as HTML that needs no script."""

import re
from html import escape
from xml.etree.ElementTree import Element, fromstring

from chalkstep.views.core.mathml import to_mathml
from chalkstep.views.core.working import Block, Formula, Note, Table

SPACED = set("=←→≈+−<>≤≥")


def as_html(block: Block) -> str:
    match block:
        case Formula():
            return f'<div class="chalkstep-formula">{_mathml(block)}</div>'
        case Table():
            head = "".join(f"<th>{escape(text)}</th>" for text in block.head)
            rows = (
                ('<tr class="chalkstep-lit">' if place in block.lit else "<tr>")
                + "".join(f"<td>{escape(text)}</td>" for text in row)
                + "</tr>"
                for place, row in enumerate(block.rows)
            )
            return f"<table><thead><tr>{head}</tr></thead><tbody>{''.join(rows)}</tbody></table>"
        case Note() if not block.screen_only:
            return f"<p>{escape(block.text)}</p>"
    return ""


def as_text(block: Block) -> str:
    match block:
        case Formula():
            line = _linear(fromstring(f"<mrow>{_mathml(block)}</mrow>"))
            return "  " + " ".join(line.split())
        case Table():
            rows = [block.head, *block.rows]
            widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
            return "\n".join(
                "".join(text.rjust(width + 2) for text, width in zip(row, widths, strict=True))
                + "  ←" * (place in block.lit)
                for place, row in enumerate(rows, -1)
            )
        case Note() if not block.screen_only:
            return block.text
    return ""


def _mathml(formula: Formula) -> str:
    return re.sub(
        r'<mtext data-slot="(\d+)">',
        lambda slot: f"<mtext>{escape(formula.values[int(slot[1])])}",
        to_mathml(formula.template),
    )


def _linear(element: Element) -> str:
    parts, text = [_linear(child) for child in element], element.text or ""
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
