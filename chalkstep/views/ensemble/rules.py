"""The rules of boosting, and how symbols and pseudocode are spelt for each method."""

from chalkstep.algorithms.ensemble.methods import Recipe
from chalkstep.vocabulary.notation import Notation, Rule, Symbol

REWEIGHTING = Rule(
    r"w_{$i} \leftarrow", r"w_{$i} \exp(\pm\alpha) / Z", in_numbers=r"$w \cdot \exp($power) / $Z"
)
RESIDUAL = Rule("r =", "y - F(x)", in_numbers="$y - $F")
CORRECTION = Rule(r"F(x) \leftarrow", "F(x) + $rate h(x)", in_numbers=r"$F + $rate \cdot $h")

TIPS = {
    "n": "the number of training points",
    "i": "a point's number",
    "m": "a round, which adds one tree",
    "P": "the probability that one point is never drawn",
    "w": "a point's weight: how much a mistake on it counts. The weights add up to 1",
    "e": "the weighted error: the total weight of the points that this tree gets wrong",
    "α": "the tree's say in the vote: 0 at chance, and larger as its error falls",
    "K": "the number of classes",
    "Z": "the sum of the new weights, before they are divided by it",
    "η": "the learning rate: the share of each tree that is kept",
    "x": "a point's features",
    "y": "a point's target",
    "ŷ": "the prediction",
    "F": "the sum so far, which is the prediction",
    "F_0": "the first guess, before any tree",
    "r": "a residual: the target less the prediction",
    "h": "the new tree's answer: the mean residual in the point's leaf",
    "h_m": "what tree m says",
    "MSE": "the mean squared error: the mean of the squared residuals",
}


def _say(rate: float, classes: int) -> Symbol:
    """Returns a tree's say, for pseudocode and formulas alike. It has η and K only where they make
    a difference."""
    half = Symbol("½", r"\frac{1}{2}") if rate == 1 else Symbol("½ $rate", r"\frac{$rate}{2}")
    log = Symbol("ln((1 − e)/e)", r"\ln\frac{1 - $e}{$e}")
    if classes > 2:
        log = Symbol(f"({log.text} + ln(K − 1))", rf"\left({log.latex} + \ln($K - 1)\right)")
    return Symbol(f"{half.text} {log.text}", f"{half.latex} {log.latex}")


def alpha_rule(rate: float, classes: int) -> Rule:
    return Rule(r"\alpha =", _say(rate, classes).latex)


def notation_for(recipe: Recipe, classes: int) -> Notation:
    """`$whole` is what the members make together."""
    of_amounts = "sum" if recipe.method == "gradient_boosting" else "mean"
    return Notation(
        tips=TIPS,
        whole="vote" if classes else of_amounts,
        with_offers=", with random features on offer" if recipe.method == "forest" else "",
        half_log_odds=_say(recipe.rate, classes),
        first_guess="the mean of y" if recipe.start == "mean" else "0",
    )
