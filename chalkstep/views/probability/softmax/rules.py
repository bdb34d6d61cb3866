"""The rules of softmax, and what their symbols stand for."""

from chalkstep.vocabulary.notation import Notation, Rule

SOFTMAX = Rule("p_i =", r"\frac{\exp(z_i)}{\sum_{j} \exp(z_j)}")
# These three give the same answer as SOFTMAX, and cannot overflow.
WEIGHT = Rule("w_i =", r"\exp($lowered)")
TOTAL = Rule("S =", r"\sum_{i} w_i")
SHARE = Rule("p_i =", r"\frac{$weight}{$S}")
TIPS = {
    "z": "a class's score, which can be any number",
    "w": "a class's weight: exp of its score, once the highest score is taken off",
    "S": "the sum of the weights",
    "p": "a class's probability",
}
NOTATION = Notation(tips=TIPS, lowered=r"z_i - \max z", weight="w_i")
