"""The sigmoid's rule, and what its symbols stand for."""

from chalkstep.vocabulary.notation import Notation, Rule

SIGMOID = Rule(r"\sigma($z) =", r"\frac{1}{1 + $odds}")
TIPS = {
    "z": "the score, which can be any number",
    "σ": "the sigmoid, or logistic function, which squashes a score into a probability",
    "softmax": "exp of each score, divided by the sum of those",
}
NOTATION = Notation(tips=TIPS, odds=r"\exp(-z)")
