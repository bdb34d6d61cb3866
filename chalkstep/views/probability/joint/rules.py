"""The rules of a joint table, and what their symbols stand for."""

from chalkstep.vocabulary.notation import Notation, Rule

ROW_SUM = Rule("P(x) =", r"\sum_{y} P(x, y)")
COLUMN_SUM = Rule("P(y) =", r"\sum_{x} P(x, y)")
CONDITIONAL = Rule(r"P($other \mid $given) =", r"\frac{$joint}{$marginal}")
TIPS = {"P": "the probability of what is in the brackets"}


def notation_for(given: str, other: str) -> Notation:
    return Notation(tips=TIPS, given=given, other=other, joint="P(x, y)", marginal="P($given)")
