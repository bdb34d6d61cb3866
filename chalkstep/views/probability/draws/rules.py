"""The rules for a sequence of draws, and what their symbols stand for."""

from chalkstep.vocabulary.notation import Notation, Rule

MLE = Rule(r"\text{MLE} =", r"\frac{$n}{$N}")
MAP = Rule(r"\text{MAP} =", r"\frac{$n + $m}{$N + $M}")
LIKELIHOOD = Rule("L =", r"\prod_{i} \theta_i^{n_i}")
IN_ANY_ORDER = Rule(r"P(\text{counts}) =", r"\frac{$N!}{$factorials} \, L")
TIPS = {
    "L": "the likelihood: the probability of this exact sequence, given the chances θ",
    "P": "the probability of these counts, in any order",
    "MLE": "maximum likelihood estimate: the chance that makes the data most probable",
    "MAP": "maximum a posteriori estimate: the most probable chance, once the prior is counted too",
}
NOTATION = Notation(tips=TIPS, factorials=r"\prod_{i} n_i!")
