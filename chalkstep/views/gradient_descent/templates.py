"""How the loss, its gradient and the update are written, here and for the neural network."""

from collections.abc import Sequence

from chalkstep.algorithms.gradient_descent.objective import LossAndGradient, Reduction
from chalkstep.vocabulary.blocks import Formula, Value, formula
from chalkstep.vocabulary.sums import repeated
from chalkstep.vocabulary.text import num

PREDICTIONS = {
    "linear": r"\hat{y} = b + w \cdot x",
    "logistic": r"p = \sigma(b + w \cdot x)",
    "softmax": r"s_c = b_c + w_c \cdot x",
}
SOFTMAX = r"p_c = \frac{\exp(s_c)}{\sum_{k} \exp(s_k)}"
POINT_LOSSES = {
    "MSE": r"(\hat{y}_i - y_i)^2",
    "MAE": r"\left|\hat{y}_i - y_i\right|",
    "cross-entropy": r"({-}\ln\,p_{i,\text{true}})",
}
# By a linear model's measure, or else by the model: in a formula, and at the head of a column.
ERRORS = {
    "MSE": (r"(\hat{y}_i - y_i)", "ŷ − y"),
    "MAE": (r"\text{sign}(\hat{y}_i - y_i)", "sign(ŷ − y)"),
    "logistic": ("(p_i - y_i)", "p − y"),
    "softmax": ("(p_{ic} - y_{ic})", "p − y"),
}
PENALTIES = {"l2": r"\lambda \|w\|^2 / 2", "l1": r"\lambda \sum_{j} \left|w_j\right|"}
PENALTY_SLOPES = {"l2": r"\lambda\,{w}", "l1": r"\lambda\,\text{{sign}}({w})"}


def loss_in_symbols(term: str, reduction: Reduction, penalty: str) -> str:
    """From one point's loss."""
    below = "2" * reduction.startswith("half") + "n" * reduction.endswith("mean")
    symbols = rf"\frac{{1}}{{{below}}} " * bool(below) + rf"\sum_{{i}} {term}"
    return symbols if penalty == "none" else f"{symbols} + {PENALTIES[penalty]}"


def loss_formula(
    measure: str, penalty: str, rows: int, mean: float, cost: float, terms: Sequence[Value] = ()
) -> Formula:
    """The points' losses are added up in view if their `terms` are given."""
    terms = terms or [num(mean * rows)]
    symbols = loss_in_symbols(POINT_LOSSES[measure], "mean", penalty)
    numbers = rf"\frac{{{repeated('@', len(terms))}}}{{@}}"
    if penalty == "none":
        template = rf"L = \text{{{measure}}} = {symbols} = {numbers} = @"
        return formula(template, *terms, f"{rows:,}", num(mean))
    template = f"L = {symbols} = {numbers} + @ = @"
    return formula(template, *terms, f"{rows:,}", num(cost), num(mean + cost))


def reduced_loss_formula(
    measure: str,
    penalty: str,
    rows: int,
    reduction: Reduction,
    at: LossAndGradient,
    terms: Sequence[Value],
) -> Formula:
    """As `loss_formula`, under any reduction."""
    if reduction == "mean":
        return loss_formula(measure, penalty, rows, at.mean_loss, at.penalty, terms)
    values = [*(terms or [num(at.mean_loss * rows)])]
    symbols = loss_in_symbols(POINT_LOSSES[measure], reduction, penalty)
    numbers = repeated("@", len(values))
    if reduction == "half_mean":
        numbers = rf"\frac{{{numbers}}}{{2 \cdot @}}"
        values.append(f"{rows:,}")
    elif reduction == "half_sum":
        numbers = rf"\frac{{{numbers}}}{{2}}"
    if penalty != "none":
        numbers += " + @"
        values.append(num(at.penalty))
    if numbers == "@":
        return formula(f"L = {symbols} = @", num(at.loss))
    return formula(f"L = {symbols} = {numbers} = @", *values, num(at.loss))


def coefficient(times: int, reduction: Reduction, size: str) -> str:
    """What a gradient's sum is multiplied by, where a point's slope is `times` its error."""
    top = times // 2 if reduction.startswith("half") else times
    if reduction.endswith("mean"):
        return rf"\frac{{{top}}}{{{size}}}"
    return "" if top == 1 else str(top)


def derivative(
    weight: str, error: str, times: int, penalty: str, is_batch: bool, reduction: Reduction = "mean"
) -> str:
    """∂L/∂b or ∂L/∂w, in symbols."""
    size, index = (r"\left|B\right|", r"i \in B") if is_batch else ("n", "i")
    mean = rf"{coefficient(times, reduction, size)} \sum_{{{index}}} {ERRORS[error][0]}".lstrip()
    if weight.startswith("w"):
        mean += r"\,x_i"
    if penalty != "none":
        share = rf"\frac{{{size}}}{{n}} " * (is_batch and reduction.endswith("sum"))
        mean += f" + {share}{PENALTY_SLOPES[penalty].format(w=weight)}"
    return rf"\frac{{\partial L}}{{\partial {weight}}} = {mean}"


def update_rule(weights: str, optimiser: str) -> str:
    """Its values are the old weights, the rate, the direction and the new weights."""
    direction = "g" if optimiser == "plain" else "d"
    return rf"{weights} \leftarrow {weights} - \eta\,{direction} = @ - @ \cdot @ = @"
