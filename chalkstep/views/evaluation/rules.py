"""The measures' formulas, and what the symbols in them stand for."""

from collections.abc import Mapping

from chalkstep.vocabulary.blocks import Formula, formula
from chalkstep.vocabulary.notation import Notation, Rule, with_slots
from chalkstep.vocabulary.text import num

PRECISION = Rule(r"\text{precision} =", r"\frac{$TP}{$TP + $FP}")
RECALL = Rule(r"\text{recall} =", r"\frac{$TP}{$TP + $FN}")
F1 = Rule("F_1 =", r"\frac{2\,$TP}{2\,$TP + $FP + $FN}")
KAPPA = Rule(r"\kappa =", r"\frac{$p_o - $p_e}{1 - $p_e}")
TPR = Rule(r"\text{TPR} =", RECALL.right)
FPR = Rule(r"\text{FPR} =", r"\frac{$FP}{$FP + $TN}")
MAE = Rule(r"\text{MAE} =", r"\frac{1}{n} \sum_{i} \left|e_i\right|", r"\frac{$total}{$n}")
MSE = Rule(r"\text{MSE} =", r"\frac{1}{n} \sum_{i} e_i^2", r"\frac{$total}{$n}")
R_SQUARED = Rule(
    "R^2 =",
    r"1 - \frac{\sum_{i} e_i^2}{\sum_{i} (y_i - \bar{y})^2}",
    r"1 - \frac{$squared}{$about_the_mean}",
)
MCNEMAR = Rule(
    "p =",
    r"\min\left(1,\; 2 \sum_{i=0}^{$fewer} \binom{$tosses}{i} \frac{1}{2^{$tosses}}\right)",
)

SYMBOLS = {
    **{name: rf"\text{{{name}}}" for name in ("TP", "FP", "FN", "TN")},
    "p_o": "p_o",
    "p_e": "p_e",
    "fewer": r"\min(b, c)",
    "tosses": "b + c",
}
TIPS = {
    "TP": "true positives: rows of the positive class that are predicted positive",
    "FP": "false positives: rows predicted positive that are not; false alarms, or type I errors",
    "FN": "false negatives: positive rows that are predicted negative; misses, or type II errors",
    "TN": "true negatives: rows that are not positive, and are not predicted to be",
    "TPR": "true positive rate, or recall: the share of the positive rows that are found",
    "FPR": "false positive rate: the share of the negative rows that raise a false alarm",
    "accuracy": "the share of the rows that are predicted correctly",
    "error rate": "the share of the rows that are predicted wrongly: 1 − accuracy",
    "precision": "of the rows predicted positive, the share that really are",
    "recall": "the share of the positive rows that are found; also called sensitivity",
    "F_1": "the harmonic mean of precision and recall: high only if both are",
    "F_0": "gradient boosting's first guess, before any tree",
    "h_m": "what tree m of the ensemble says",
    "η": "the learning rate: the share of each tree that is kept",
    "macro F1": "the mean of the classes' F1 scores",
    "p_o": "observed agreement: the share of the rows on the matrix's diagonal",
    "p_e": "agreement by chance: the sum of each class's row total times its column total, over n²",
    "κ": "Cohen's kappa: agreement beyond chance, where 0 is chance and 1 is perfect",
    "loss": "the total cost: each count in the confusion matrix times the loss of that outcome",
    "p": "the model's probability that a row is positive",
    "n": "the number of rows that are judged",
    "y": "the true value of the target",
    "ŷ": "the model's prediction",
    "ȳ": "the mean of the true values, over the rows that are judged",
    "e": "the residual: the true value minus the prediction",
    "R": "R² is the share of squared error removed, compared with always predicting the mean",
    "MSE": "mean squared error: the mean of the squared residuals",
    "MAE": "mean absolute error: the mean size of the residuals",
    **{
        f"{rows} MSE": f"the mean squared error on the {rows} rows"
        for rows in ("training", "validation", "test", "out-of-bag")
    },
    "MSE so far": "the mean squared error on the rows left out so far",
    "bias": "how far the models' average prediction is from the truth",
    "variance": "how far one model's predictions stray from those of the models together",
    "noise": "the part of the target that no model could predict",
    # The rest are in the working of one prediction.
    "x": "the case to predict, as the model receives it",
    "x_i": "the training point i, a support vector",
    "y_i": "the true target of point i; to an SVM, its class as +1 or −1",
    "w": "the model's weights, one for each input",
    "b": "the bias term, which is added to the weighted sum",
    "z": "the score: the weighted sum of the inputs, plus the bias term",
    "f": "the SVM's score: its sign gives the class",
    "α": "how much a support vector counts",
    "K": "the kernel: how alike two points are",
    "P": "the model's probability for this class",
    "σ": "the sigmoid, which squashes a score into a probability",
}
VALIDATION_TIPS = {
    "s_i": "the score of the model that was fitted in round i",
    "s̄": "the mean of the scores",
    "n": "the number of scores",
}
COMPARISON_TIPS = {
    "p": "the p-value: the chance of a split this uneven, if the two models were equally good",
    "i": "a number of the disputed rows that the weaker model might have won",
    "accuracy of A": "the share of all the rows that model A got right while they were held out",
    "accuracy of B": "the share of all the rows that model B got right while they were held out",
}


def notation_with(tips: Mapping[str, str]) -> Notation:
    return Notation("w", {**TIPS, **tips}, **SYMBOLS)


NOTATION = notation_with({})


def stated(*rules: Rule | str) -> Formula:
    """Returns the rules side by side, as a problem on paper gives them."""
    return NOTATION.formula(r", \quad ".join(map(str, rules)))


def worked(rule: Rule, gives: float, lead: str = "", **operands: float) -> Formula:
    """Returns the rule, the same with numbers for its symbols, and what that `gives`."""
    written = {name: num(value) for name, value in operands.items()}
    return NOTATION.worked(rule, num(gives), lead, **written)


def with_blanks(rule: Rule) -> str:
    """Returns a template with an @ for each of the rule's symbols, and one for its result."""
    return f"{with_slots(rule)} = @"


def numbers(template: str, *values: float) -> Formula:
    return formula(template, *map(num, values))
