"""A worksheet as a Moodle XML question bank: a category, with a Cloze question for each variant.

A Moodle that cleans its HTML removes MathML and inline SVG. So formulas are TeX, for its MathJax
filter, and a figure is a file.
"""

import base64
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from html import escape

from chalkstep.figures.svg import svg
from chalkstep.paper.paper import AnyPaper
from chalkstep.progress import reported_as
from chalkstep.vocabulary.blocks import Block, Formula, Note, Table
from chalkstep.vocabulary.marking import Allowance, allowances
from chalkstep.vocabulary.questions import Choice, Quantity, Question, Selection

from .answers import Variant, row_numbers
from .document import SIGNATURE, Beside, Figure
from .markdown import tex
from .worksheet import answered, posed

BANK = """<?xml version="1.0" encoding="UTF-8"?>
<!-- {signature} -->
<quiz>
<question type="category">
  <category><text>{category}</text></category>
</question>
{questions}</quiz>
"""
CLOZE = """<question type="cloze">
  <name><text>{name}</text></name>
  <questiontext format="html">
    <text>{text}</text>{files}
  </questiontext>
  <generalfeedback format="html"><text>{feedback}</text></generalfeedback>
</question>
"""
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
# Options that are longer than this in all are set one under another.
WIDEST_ROW = 50


def question_bank(title: str, variants: Sequence[Variant]) -> str:
    name, questions = escape(title, quote=False), []
    for number, variant in enumerate(variants, 1):
        with reported_as(number / len(variants), "Writing the questions"):
            questions.append(_question(f"{name}: variant {number}", variant))
    # A single slash would begin a subcategory.
    category = f"$course$/top/{' ' if name.startswith('/') else ''}{name.replace('/', '//')}"
    return BANK.format(signature=SIGNATURE, category=_cdata(category), questions="".join(questions))


def _question(name: str, variant: Variant) -> str:
    paper, files = variant.paper, list[str]()
    problem = _html(posed(paper), files)
    parts = (
        f"<p>{_text(f'({letter}) {question.prompt}')}</p>\n<div>{_inputs(question, paper)}</div>"
        for letter, question in variant.parts.items()
    )
    link = f'<a href="{_inert(variant.link)}" target="_blank">The worked solution</a>'
    return CLOZE.format(
        name=_cdata(name),
        text=_cdata("\n".join([problem, *parts])),
        files="".join(files),
        feedback=_cdata(f"{_html(answered(variant), files)}\n<p>{link}</p>"),
    )


def _html(blocks: Iterable[Block], files: list[str]) -> str:
    """Adds each figure to `files`."""
    return "\n".join(piece for block in blocks for piece in _pieces(block, files))


def _pieces(block: Block, files: list[str]) -> Iterator[str]:
    match block:
        case Note() if not block.screen_only:
            yield f"<p>{_text(block.text)}</p>"
        case Formula():
            yield rf"<p>\(\displaystyle {_inert(tex(block))}\)</p>"
        case Table(head, rows):
            yield '<table class="table table-sm" style="width: auto">'
            yield "<tr>" + "".join(f'<th scope="col">{_text(one)}</th>' for one in head) + "</tr>"
            for row in rows:
                yield "<tr>" + "".join(f"<td>{_text(cell)}</td>" for cell in row) + "</tr>"
            yield "</table>"
        case Beside(left, right):
            yield _html([*left, *right], files)
        case Figure(drawing):
            name = f"figure{len(files) + 1}.svg"
            content = base64.b64encode(svg(drawing).encode()).decode()
            files.append(f'\n    <file name="{name}" path="/" encoding="base64">{content}</file>')
            size = f'width="{drawing.width:.0f}" height="{drawing.height:.0f}"'
            alt = _inert(drawing.description)
            yield f'<p><img src="@@PLUGINFILE@@/{name}" alt="{alt}" {size}></p>'


def _inputs(question: Question, paper: AnyPaper) -> str:
    if isinstance(question, Quantity):
        blanks = zip(question.names, allowances(question.values, question.worked), strict=True)
        return "".join(f"<p>{_text(name)} = {_numerical(blank)}</p>" for name, blank in blanks)
    if isinstance(question, Choice):
        # With its mark always given, an option may itself begin with = or %.
        options = [
            ("=" if place in question.right else "%0%") + _option(option)
            for place, option in enumerate(question.options)
        ]
        layout = "H" if sum(map(len, question.options)) <= WIDEST_ROW else "V"
        return _gap(f"MULTICHOICE_{layout}", options)
    assert isinstance(question, Selection)
    right, allowed = row_numbers(paper, question.rows), row_numbers(paper, question.allowed)
    wrong = set(row_numbers(paper)) - {*right, *allowed}
    # A wrong tick cancels at least a right one, and ticking everything earns nothing.
    penalty = f"%-{math.ceil(100 / max(1, min(len(right), len(wrong))))}%"
    marks = dict.fromkeys(right, "=") | dict.fromkeys(wrong, penalty)
    return _gap("MULTIRESPONSE_H", [f"{marks.get(n, '%0%')}{n}" for n in row_numbers(paper)])


def _numerical(accepted: Sequence[Allowance]) -> str:
    return _gap("NUMERICAL", (f"={value + 0:.10g}:{margin:.6g}" for value, margin in accepted))


def _gap(kind: str, alternatives: Iterable[str]) -> str:
    return f"{{1:{kind}:{'~'.join(alternatives)}}}"


def _option(text: str) -> str:
    """Escapes an option of a question. Moodle decodes an option's entities once, and then takes it
    as HTML. Some versions end an option at any #, so a numeric reference cannot be used here."""
    html = _apart(escape(_legal(text), quote=False), r"[$\\@]")
    return re.sub("[}#~]", r"\\\g<0>", html.replace("&", "&amp;"))


def _text(text: str) -> str:
    return _apart(_inert(text), r"[$\\]")


def _apart(html: str, pattern: str) -> str:
    """Splits each match across two elements. MathJax sees through references, but does not join a
    delimiter across elements."""
    return re.sub(pattern, r'<span class="nolink">\g<0></span>', html)


def _inert(text: str) -> str:
    """Escapes text as HTML in which Moodle finds no gap, placeholder or file's address."""
    return re.sub("[{@]", lambda found: f"&#{ord(found[0])};", escape(_legal(text)))


def _legal(text: str) -> str:
    return NOT_IN_XML.sub("\N{REPLACEMENT CHARACTER}", text)


def _cdata(html: str) -> str:
    """Wraps HTML as CDATA. Nothing can end it early, as every > that does not close a tag has been
    escaped."""
    return f"<![CDATA[{html}]]>"
