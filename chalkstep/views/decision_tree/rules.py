"""The formulas for impurity and gain, and what their symbols stand for."""

from chalkstep.algorithms.decision_tree.splitting import Contenders, Criterion
from chalkstep.models.trees.wording import CRITERION_NAMES, CriterionNames
from chalkstep.vocabulary.notation import Notation, Rule

ENTROPY = Rule("H =", r"-\sum_{c} p_c \, \log_2 p_c", in_numbers="-$terms")
GINI = Rule("G =", r"1 - \sum_{c} p_c^2", in_numbers="1 - $terms")
ERROR_RATE = Rule("E =", r"1 - \max_c p_c", in_numbers=r"1 - \frac{$most}{$n}")
VARIANCE = Rule("V =", r"\frac{1}{n} \sum_{i} (y_i - \bar{y})^2", in_numbers=r"\frac{$squares}{$n}")
IMPURITIES = {"H": ENTROPY, "G": GINI, "E": ERROR_RATE, "V": VARIANCE}

REMAINDER = Rule(r"\text{weighted $measure} =", r"\sum_{b} \frac{n_b}{n} ${H}_b")
GAIN = Rule(r"\text{$decrease} =", f"$H - {REMAINDER.right}")
GAIN_RATIO = Rule(
    r"\text{gain ratio} =",
    r"\frac{\text{information gain}}{$divisor}",
    in_numbers=r"\frac{$gain}{$divisor}",
)
SPLIT_INFORMATION = r"-\sum_{b} (n_b / n) \, \log_2 (n_b / n)"

BEST_ATTRIBUTE = {
    "all": "the attribute with the most gain",
    "above_average": "the best gain ratio, of those with at least average gain",
}
IMPURITY_TIPS = {
    "H": "entropy, in bits: 0 for one class, and highest when the classes are equally common",
    "G": "Gini impurity: the chance that two examples drawn from the node differ in class",
    "E": "error rate: the share of the node's examples that are not in its commonest class",
    "V": "variance: the mean squared distance of the node's targets from their mean",
}


def notation_for(criterion: Criterion, contenders: Contenders, noun: str) -> Notation:
    """`$H` is the letter of whichever impurity is in use."""
    names = CRITERION_NAMES[criterion]
    return Notation(
        tips=_tips(names, noun),
        H=names.symbol,
        measure=names.measure,
        decrease=names.decrease,
        divisor=r"\text{split information}",
        best_attribute=BEST_ATTRIBUTE[contenders],
    )


def _tips(names: CriterionNames, noun: str) -> dict[str, str]:
    rows, (measure, symbol, decrease, _) = f"{noun}s", names
    return {
        symbol: IMPURITY_TIPS[symbol],
        f"{symbol}_b": f"the {measure} of the {rows} that go down branch b",
        f"weighted {measure}": f"each branch's {measure}, weighted by its share of the {rows}",
        decrease: f"the node's {measure}, less the weighted {measure} of its branches",
        "gain ratio": "the information gain, scaled down for a split with many small branches",
        "average gain": "the mean information gain of the attributes that could split this node",
        "split information": "the entropy of the branches' sizes, whatever their classes",
        "n": f"the number of {rows} at this node",
        "n_b": f"the number of {rows} that go down branch b",
        "b": "a branch",
        "c": "a class",
        "p_c": f"the share of this node's {rows} that have class c",
        "y_i": f"the target value of {noun} i",
        "ȳ": "the mean target value at this node",
        "χ": "chi-squared: how far the branches' class counts are from what chance would give",
        "O_bc": f"observed: the number of {rows} of class c in branch b",
        "E_bc": "expected: that number, if the branch had nothing to do with the class",
        "df": "degrees of freedom: (branches − 1) × (classes − 1)",
        "p": "the p-value: how often chance alone would give a χ² this large",
    }
