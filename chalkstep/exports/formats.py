"""A document, in whichever format is wanted."""

import base64
from collections.abc import Iterable, Sequence

from chalkstep.figures.svg import svg
from chalkstep.figures.tikz import tikz
from chalkstep.progress import report_progress
from chalkstep.vocabulary import latex
from chalkstep.vocabulary.blocks import Block, Formula, Note, Table

from . import latex_table, markdown, printable
from .document import (
    SIGNATURE,
    Beside,
    Blanks,
    Boxes,
    Figure,
    Format,
    Heading,
    Link,
    PrintedPage,
    Room,
    Together,
)
from .latex_table import LINE

GUTTER, NARROWEST_PROSE, PIXELS_IN_AN_EM = 1, 18, 13.3
SECTIONS = {1: "section", 2: "subsection", 3: "subsubsection"}


def written(title: str, blocks: Iterable[Block], form: Format) -> str:
    """Writes a document. Only HTML has a `title` apart from its headings."""
    if form == "html":
        return printable.document(title, blocks)
    if form == "markdown":
        return "\n\n".join(filter(None, map(_markdown, blocks))) + "\n"
    body = _all_latex(blocks)
    return f"% {SIGNATURE}\n{latex.PREAMBLE}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"


def _markdown(block: Block) -> str:
    escape = markdown.escape
    match block:
        case Heading(text, level):
            return f"{'#' * level} {escape(text)}"
        case Note() if not block.screen_only:
            return escape(block.text)
        case Formula():
            return markdown.displayed(block)
        case Table():
            return markdown.table(block)
        case Figure(drawing, caption):
            source = f"data:image/svg+xml;base64,{base64.b64encode(svg(drawing).encode()).decode()}"
            return f"![{escape(drawing.description)}]({source})\n\n{escape(caption)}".rstrip()
        case Link(text, url):
            return f"[{escape(text)}](<{url}>)"
    return ""


def _all_latex(blocks: Iterable[Block]) -> str:
    return "\n\n".join(filter(None, map(_latex, blocks)))


def _latex(block: Block) -> str:
    report_progress()
    escape = latex.escape
    match block:
        case Heading(text, level):
            return rf"\{SECTIONS[level]}*{{{escape(text)}}}"
        case Note() if not block.screen_only:
            return escape(block.text)
        case Formula():
            return latex.displayed(block)
        case Table():
            return latex_table.typeset(block)
        case Figure(drawing, caption):
            beneath = rf"\\*{{\small {escape(caption)}}}" if caption else ""
            return tikz(drawing) + beneath
        case Link(text, url):
            return rf"\href{{{latex.escape_url(url)}}}{{\underline{{{escape(text)}}}}}"
        case Blanks(labels, is_long):
            rule = rf"\rule[-2pt]{{{24 if is_long else 6}em}}{{0.4pt}}"
            line = r"\qquad ".join(rf"\mbox{{{escape(label)}~{rule}}}" for label in labels)
            return line if is_long else rf"{{\raggedleft\baselineskip=2em {line}\par}}"
        case Boxes(lead, labels):
            boxes = "".join(rf"\quad $\square$~{escape(label)}" for label in labels)
            return rf"{{\raggedleft {escape(lead)}{boxes}\par}}"
        case PrintedPage(blocks):
            return _all_latex(blocks) + "\n\\clearpage"
        case Room(shares):
            return rf"\vspace{{\stretch{{{shares}}}}}"
        case Together(blocks):
            return _minipage(LINE, r"\hrule\medskip" + "\n" + _all_latex(blocks))
        case Beside(left, right):
            return _beside(left, right)
    return ""


def _beside(left: Sequence[Block], right: Sequence[Block]) -> str:
    needs = [max(map(_ems, side), default=0) for side in (left, right)]
    if not right or sum(needs) + GUTTER > LINE:
        return _all_latex([*left, *right])
    widths = LINE - GUTTER - needs[1], needs[1]
    sides = _minipage(widths[0], _all_latex(left)), _minipage(widths[1], _all_latex(right))
    return r"\hfill".join(sides)


def _ems(block: Block) -> float:
    """Returns the width that the block needs, in ems."""
    if isinstance(block, Figure):
        return block.drawing.width / PIXELS_IN_AN_EM
    return latex_table.span(block) if isinstance(block, Table) else NARROWEST_PROSE


def _minipage(ems: float, content: str) -> str:
    opening = rf"\begin{{minipage}}[t]{{{ems / LINE:.3f}\linewidth}}\vspace{{0pt}}\raggedright"
    return f"{opening}\\parskip=2pt \\LTpre=0pt \\LTpost=0pt\n{content}\n\\end{{minipage}}"
