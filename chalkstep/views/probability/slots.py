"""Writes a rule with numbers in place of its symbols, where the working does not restate it."""

from collections import defaultdict
from string import Template

from chalkstep.vocabulary.blocks import Formula, formula
from chalkstep.vocabulary.notation import Rule


def with_slots(template: Rule | str) -> str:
    """Returns the LaTeX with an @ for each `$name`."""
    return Template(str(template)).substitute(defaultdict(lambda: "@"))


def filled_in(rule: Rule, *values: str, gives: str) -> Formula:
    """Returns the rule with a value for each `$name` in turn, and then what that `gives`."""
    return formula(f"{with_slots(rule)} = @", *values, gives)
