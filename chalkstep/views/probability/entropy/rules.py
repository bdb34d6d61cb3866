"""The measures of uncertainty, and what their symbols stand for."""

from chalkstep.algorithms.probability.entropy import Measure
from chalkstep.vocabulary.notation import Notation, Rule

ENTROPY = Rule("H(p) =", r"-\sum_{i} p_i \log_2 p_i")
GINI = Rule("G(p) =", r"\sum_{i} p_i (1 - p_i)")
CROSS_ENTROPY = Rule("H(p, q) =", r"-\sum_{i} p_i \log_2 q_i")
DIVERGENCE = Rule(r"\text{KL} =", "$cross_entropy - $entropy")

# For each measure, these write its symbol, one of its terms, and that term's factor beside p.
SYMBOLS = {"entropy": "H(p)", "gini": "G(p)", "cross_entropy": "H(p, q)"}
TERMS: dict[Measure, str] = {
    "entropy": "−p log₂ p",
    "gini": "p (1 − p)",
    "cross_entropy": "−p log₂ q",
}
COSTS = {"entropy": "−log₂ p", "gini": "1 − p", "cross_entropy": "−log₂ q"}

TIPS = {
    "p": "the true distribution: how often each outcome happens",
    "q": "the model's distribution: how often it expects each outcome",
    "H": "H(p) is the entropy, and H(p, q) the cross-entropy: mean surprise, in bits",
    "G": "the Gini impurity: the chance that two draws differ",
    "KL": "the Kullback–Leibler divergence: the extra surprise from believing q when p is true",
}
NOTATION = Notation(tips=TIPS, entropy=SYMBOLS["entropy"], cross_entropy=SYMBOLS["cross_entropy"])
