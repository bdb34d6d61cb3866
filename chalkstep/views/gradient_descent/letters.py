"""The letters for the weights and the rate: b, w and η, or θ and α."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from chalkstep.vocabulary.blocks import Block, Formula
from chalkstep.vocabulary.text import subscript

_IN_A_TEMPLATE = re.compile(r"\\eta|(?<![\\a-zA-Z])(?:w_j|[wb]_c|[wb])(?![a-zA-Z])")
_A_BIAS_TERM = re.compile(r"\bb(_c)? \+ ")


@dataclass(frozen=True)
class Letters:
    is_theta: bool
    features: int
    intercept: bool

    @property
    def rate(self) -> str:
        return "α" if self.is_theta else "η"

    @property
    def bias(self) -> str:
        return "θ₀" if self.is_theta else "b"

    @property
    def weights(self) -> str:
        """All but the bias, together."""
        if not self.is_theta:
            return "w"
        last = f"θ{subscript(self.features)}"
        return last if self.features == 1 else f"(θ₁, {'…, ' * (self.features > 2)}{last})"

    @property
    def span(self) -> str:
        """The subscript of θ that picks out all but the bias."""
        return "1" if self.features == 1 else f"1:{self.features}"

    def names(self) -> list[str]:
        if self.features == 1:
            return [self.bias, self.weights]
        letter = "θ" if self.is_theta else "w"
        return [self.bias, *(letter + subscript(j + 1) for j in range(self.features))]

    def in_line(self, line: str) -> str:
        """For pseudocode and labels, which hold none of the user's words."""
        if not self.intercept:
            line = line.replace("θ = (b, w)", "θ" if self.is_theta else "θ = w")
        return line.replace("η", "α").replace("(b, w)", "(θ₀, θ₁, …)") if self.is_theta else line

    def in_formulas(self, blocks: Iterable[Block]) -> list[Block]:
        """Only templates change, and the user's words are never in those."""
        if self.intercept and not self.is_theta:
            return list(blocks)
        return [
            replace(one, template=self._in_template(one.template))
            if isinstance(one, Formula)
            else one
            for one in blocks
        ]

    def _in_template(self, template: str) -> str:
        if not self.intercept:
            template = _A_BIAS_TERM.sub("", template).replace("(b, w)", "w")
        if not self.is_theta:
            return template
        spelling = {
            r"\eta": r"\alpha",
            "b": r"\theta_0",
            "w": rf"\theta_{{{self.span}}}",
            "w_j": r"\theta_j",
            "b_c": r"\theta_{c,0}",
            "w_c": rf"\theta_{{c,{self.span}}}",
        }
        return _IN_A_TEMPLATE.sub(lambda old: spelling[old[0]], template)
