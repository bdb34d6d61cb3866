"""Named symbols, and the rules that are written with them.

A page writes `$w` or `${rate}` in its formulas, its `#:` pseudocode and its fixed words, and its
`Notation` spells them as the user's book does. The user's own text never goes into a template.
"""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from string import Template
from typing import Literal, NamedTuple

from .blocks import Formula, Value, formula
from .mathml import symbol_name
from .plain_text import with_scripts

Letters = Literal["w", "theta"]


class Symbol(NamedTuple):
    """How something is spelt in a sentence and in a formula. Either may name other symbols."""

    text: str
    latex: str


LETTERS: dict[Letters, dict[str, Symbol]] = {
    "w": {"rate": Symbol("η", r"\eta")},
    "theta": {
        "w": Symbol("θ", r"\theta"),
        "b": Symbol("θ₀", r"\theta_0"),
        "rate": Symbol("α", r"\alpha"),
    },
}


class Verbatim(str):
    """Text that holds the user's words, and so is never read as a template."""


class Terms(NamedTuple):
    """An operand that is written out as several numbers, such as the products of w·x."""

    template: str
    values: list[Value]


@dataclass(frozen=True)
class Rule:
    r"""A formula that is written once: `Rule(r"$w \leftarrow", r"$w + $rate\,$y\,$x")`.

    The working repeats the `right` side with numbers for its symbols, and a dot for each `\,`.
    Where the arithmetic has another shape than that, `in_numbers` gives it.
    """

    left: str
    right: str
    in_numbers: str = ""

    def __str__(self) -> str:
        return f"{self.left} {self.right}"


Spelling = Symbol | Rule | str


class Notation:
    """Spells `$names`. A single letter stands for itself unless it is given, and `$rate` is η.

    A symbol that is a plain string is spelt the same in both ways, which suits a phrase of
    pseudocode. One that is a rule stands for the rule's right side. `tips` says what each symbol
    means, under its `$name` or as mathml.py spells it.
    """

    def __init__(
        self,
        letters: Letters = "w",
        tips: Mapping[str, str] | None = None,
        **symbols: Spelling,
    ) -> None:
        self._symbols = frozenset({**LETTERS[letters], **symbols}.items())
        self._tips = tips or {}

    def text(self, template: str) -> str:
        if isinstance(template, Verbatim):
            return template
        return _spelt(template, self._symbols, is_latex=False)

    def latex(self, template: str | Rule) -> str:
        return _spelt(str(template), self._symbols, is_latex=True)

    def formula(self, template: str | Rule, *values: Value) -> Formula:
        return formula(self.latex(template), *values)

    def worked(
        self, rule: Rule, gives: Value, lead: str = "", **operands: Value | Terms
    ) -> Formula:
        """Returns the rule, the same with numbers for its symbols, and what that `gives`.
        The `lead` is a few fixed words to put before it."""
        arithmetic, names = _arithmetic(rule)
        slots: dict[str, str] = {}
        values: list[Value] = []
        for name in names:
            operand = operands[name]
            terms = operand if isinstance(operand, Terms) else Terms("@", [operand])
            slots[name] = terms.template
            values += terms.values
        stated = self.latex(rf"\text{{{lead} }} {rule}" if lead else rule)
        return formula(f"{stated} = {arithmetic.substitute(slots)} = @", *values, gives)

    @property
    def tips(self) -> dict[str, str]:
        return {
            symbol_name(self.latex(name)) if "$" in name else name: self.text(meaning)
            for name, meaning in self._tips.items()
        }


@lru_cache(maxsize=4096)
def _spelt(template: str, symbols: frozenset[tuple[str, Spelling]], is_latex: bool) -> str:
    known = dict(symbols)

    def spelling(name: str) -> str:
        match known.get(name):
            case Symbol(text, latex):
                return _spelt(latex if is_latex else text, symbols, is_latex)
            case Rule(right=right):
                latex = _spelt(right, symbols, is_latex=True)
                return latex if is_latex else with_scripts(Formula(latex))
            case str(both):
                return _spelt(both, symbols, is_latex)
        if len(name) > 1:
            raise LookupError(f"The page's notation has no ${name}, which “{template}” uses.")
        return name

    named = Template(template)
    return named.substitute({name: spelling(name) for name in named.get_identifiers()})


@lru_cache(maxsize=256)
def _arithmetic(rule: Rule) -> tuple[Template, list[str]]:
    """Returns the side of a rule that takes numbers, and its operands in order."""
    template = rule.in_numbers or rule.right.replace(r"\,", r" \cdot ")
    names = [one["named"] or one["braced"] for one in re.finditer(Template.pattern, template)]
    return Template(template), names


def with_slots(template: Rule | str) -> str:
    """Returns the LaTeX with an @ for each `$name`."""
    return Template(str(template)).substitute(defaultdict(lambda: "@"))


def filled_in(rule: Rule, *values: Value, gives: Value | None = None) -> Formula:
    """Returns a rule with a value for each `$name` in turn, and any result. Unlike
    `Notation.worked`, it does not state the rule first."""
    template = with_slots(f"{rule.left} {rule.in_numbers or rule.right}")
    return (
        formula(template, *values) if gives is None else formula(f"{template} = @", *values, gives)
    )
