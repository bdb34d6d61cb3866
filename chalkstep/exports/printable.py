"""Blocks as HTML that needs no script, and a page of them that prints well."""

import base64
from collections.abc import Iterable
from html import escape
from importlib.resources import files

from chalkstep.figures.svg import svg
from chalkstep.vocabulary.blocks import Block, Formula, Note, Table
from chalkstep.vocabulary.mathml import as_mathml

from .document import (
    SIGNATURE,
    Beside,
    Blanks,
    Boxes,
    Figure,
    Heading,
    Link,
    PrintedPage,
    Room,
    Together,
)

PAGE = """<!doctype html>
<!-- {signature} -->
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
{styles}</style>
{body}
<style>{font}</style>
</html>
"""


def document(title: str, blocks: Iterable[Block]) -> str:
    body = _all(blocks)
    styles = (files(__package__) / "printable.css").read_text(encoding="utf-8")
    font = _maths_font() if "<math" in body else ""
    return PAGE.format(
        signature=SIGNATURE, title=escape(title), styles=styles, body=body, font=font
    )


def _all(blocks: Iterable[Block]) -> str:
    return "\n".join(filter(None, map(as_html, blocks)))


def _maths_font() -> str:
    """Returns CSS that embeds a maths font. Few computers have one, and without it roots and sums
    are drawn badly."""
    font = (files("chalkstep") / "player" / "fonts" / "stix-two-math.woff2").read_bytes()
    source = f"data:font/woff2;base64,{base64.b64encode(font).decode()}"
    return f'@font-face {{ font-family: "Chalkstep Math"; src: url("{source}"); }}'


def as_html(block: Block) -> str:
    match block:
        case Heading(text, level):
            return f"<h{level}>{escape(text)}</h{level}>"
        case Note() if not block.screen_only:
            return f"<p>{escape(block.text)}</p>"
        case Formula():
            return f'<div class="chalkstep-formula">{as_mathml(block)}</div>'
        case Table():
            return f'<div class="table">{_table(block)}</div>'
        case Figure(drawing, caption):
            beneath = f"<figcaption>{escape(caption)}</figcaption>" if caption else ""
            return f"<figure>{svg(drawing)}{beneath}</figure>"
        case Link(text, url):
            return f'<p><a href="{escape(url)}">{escape(text)}</a></p>'
        case Blanks(labels, is_long):
            spans = "".join(f"<span>{escape(label)}</span>" for label in labels)
            return f'<div class="blanks{" long" if is_long else ""}">{spans}</div>'
        case Boxes(lead, labels):
            spans = "".join(f"<span>{escape(label)}</span>" for label in labels)
            return f'<div class="boxes">{escape(lead)}{spans}</div>'
        case PrintedPage(blocks):
            return f'<section class="leaf">{_all(blocks)}</section>'
        case Room(shares):
            return f'<div class="room" style="flex-grow: {shares}"></div>'
        case Together(blocks):
            return f'<section class="together">{_all(blocks)}</section>'
        case Beside(left, right):
            return f'<div class="beside"><div>{_all(left)}</div><div>{_all(right)}</div></div>'
    return ""


def _table(table: Table) -> str:
    head = "".join(f"<th>{escape(text)}</th>" for text in table.head)
    rows = (
        ('<tr class="chalkstep-lit">' if place in table.lit else "<tr>")
        + "".join(f"<td>{escape(text)}</td>" for text in row)
        + "</tr>"
        for place, row in enumerate(table.rows)
    )
    return f"<table><thead><tr>{head}</tr></thead><tbody>{''.join(rows)}</tbody></table>"
