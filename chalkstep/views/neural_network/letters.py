"""The letters for the weights and the rate, which follow `notation`."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from chalkstep.vocabulary.blocks import Block, Formula

IN_LATEX = {"w": r"\theta", "b": r"\theta_0", r"\eta": r"\alpha"}
# Whole commands and words are matched, so that their letters are left alone.
TOKEN = re.compile(r"\\text\{[^}]*\}|\\[a-zA-Z]+|[a-zA-Z]+")


class Letters(NamedTuple):
    w: str
    b: str
    rate: str
    matrix: str

    def respelt(self, line: str) -> str:
        """For the page's own words, and never the user's."""
        line = re.sub(r"W(?![a-z]{2})", self.matrix, line)
        return re.sub(r"\bb\b", self.b, line).replace("η", self.rate)

    def in_formulas(self, blocks: Iterable[Block]) -> list[Block]:
        """Templates are written with w, b and η."""
        if self.w == "w":
            return list(blocks)
        return [
            replace(one, template=TOKEN.sub(_in_theta, one.template))
            if isinstance(one, Formula)
            else one
            for one in blocks
        ]


def _in_theta(token: re.Match[str]) -> str:
    return IN_LATEX.get(token[0], token[0])


LETTERS = {"w": Letters("w", "b", "η", "W"), "theta": Letters("θ", "θ₀", "α", "Θ")}
