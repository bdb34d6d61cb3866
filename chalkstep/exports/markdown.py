"""Plain text and formulas as Markdown that GitHub, MathJax and KaTeX all read alike."""

import re

from chalkstep.vocabulary.blocks import Formula, Table
from chalkstep.vocabulary.latex import PLAIN_NUMBERS

# MathJax and KaTeX disagree about escapes inside \text, so these are set outside it.
SPECIALS = {
    **{character: f"\\{character}" for character in "#$%&_"},
    "{": r"\lbrace",
    "}": r"\rbrace",
    "[": r"\lbrack",
    "]": r"\rbrack",
    "<": r"\lt",
    ">": r"\gt",
    "|": r"\vert",
    "*": r"\ast",
    "~": r"\sim",
    "\\": r"\backslash",
    "^": r"\hat{\enspace}",
    "`": r"\grave{\enspace}",
}
# Two hyphens or apostrophes in one \text would be joined into a dash or a quotation mark.
PIECES = re.compile(f"([{re.escape(''.join(SPECIALS))}])|(?<=-)(?=-)|(?<=')(?=')")
# GitHub reads what lies between $$ as Markdown first, which would spoil these.
RESPELT = {
    r"\,": r"\thinspace ",
    r"\;": r"\mkern5mu ",
    r"\!": r"\negthinspace ",
    r"\|": r"\Vert ",
    r"\{": r"\lbrace ",
    r"\}": r"\rbrace ",
    r"\\": r"\cr ",
    "<": r"\lt ",
    ">": r"\gt ",
    "*": r"\ast ",
    "_": " _ ",
}
SPOILT = re.compile(r"\\text\{[^{}]*\}|\\.|[<>*]|(?<![A-Za-z0-9])_")


def escape(text: str) -> str:
    """Escapes text, so that Markdown shows it as it is."""
    line = (
        " ".join(re.split(r"[ \t\r\n]+", text.strip())).replace("&", "&amp;").replace("<", "&lt;")
    )
    return re.sub(r"[\\`*_\[\]|$~>#]|^[-+=]|(?<=^\d)[.)](?= )", r"\\\g<0>", line)


def table(block: Table) -> str:
    rows = [
        [f"**{cell}**" if cell and place in block.lit else cell for cell in map(escape, row)]
        for place, row in enumerate(block.rows)
    ]
    lines = [list(map(escape, block.head)), ["---"] * len(block.head), *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def tex(formula: Formula) -> str:
    values = map(_value, formula.values)
    template = SPOILT.sub(lambda found: RESPELT.get(found[0], found[0]), formula.template)
    return re.sub("@", lambda _: f"{{{next(values)}}}", template)


def displayed(formula: Formula) -> str:
    """Writes a formula on its own line. More viewers know $$, but only a fence keeps GitHub from
    undoing an escape such as \\%."""
    maths = tex(formula)
    return f"```math\n{maths}\n```" if re.search(r"\\[^A-Za-z ]", maths) else f"$$\n{maths}\n$$"


def _value(text: str) -> str:
    if PLAIN_NUMBERS.fullmatch(text):
        return text.replace("−", "-")
    pieces = filter(None, PIECES.split(" ".join(text.split())))
    return "".join(f"{{{SPECIALS[p]}}}" if p in SPECIALS else rf"\text{{{p}}}" for p in pieces)
