"""The choice of a pair and its update, worked out in Platt's notation."""

import numpy as np

from chalkstep.algorithms.svm.smo import FLATTEST, Chosen, Updated
from chalkstep.contract import Facts
from chalkstep.vocabulary.blocks import Block, Formula, Table, Value, formula
from chalkstep.vocabulary.prose import FromPoint, point
from chalkstep.vocabulary.text import apart, factor, in_full, num, signed, vec

from .facts import zero_if_cancelled
from .rules import BEST_ALPHA, CURVATURE, ERRORS, PLAIN
from .wording import MOST_COORDINATES, kernel_values, settled, weights_formula


def choice(step: Chosen, facts: Facts) -> list[Block]:
    """Lists the pair, and works out its errors and η."""
    binary, (i, j, eta) = step.model.problem, step.pair
    numbers = facts["both_rows"].value
    rows, worked = [], []
    for name, k, number in zip("ij", (i, j), numbers, strict=True):
        E, alpha = facts[f"E_{name}"].value, facts[f"alpha_{name}"].text
        x, y = vec(binary.X[binary.rows[k]], MOST_COORDINATES - 1), binary.y[k]
        rows.append([point(number, ""), name, x, signed(y), alpha])
        f, label = FromPoint(num(settled(E + y)), number), FromPoint(factor(y), number)
        worked.append(PLAIN.worked(ERRORS[name], FromPoint(num(E), number), f=f, y=label))
    K = kernel_values(binary, np.array([i, j]), np.array([i, j]))
    gives = r"= 0 \to" if eta == FLATTEST else "="
    curvature = formula(
        rf"{CURVATURE} = @ + @ - 2 \cdot @ {gives} @",
        FromPoint(num(K[0, 0]), numbers[0]),
        FromPoint(num(K[1, 1]), numbers[1]),
        factor(K[0, 1]),
        num(eta),
    )
    return [Table(["point", "called", "x", "y", "α"], rows), *worked, curvature]


def update(step: Updated, facts: Facts) -> list[Block]:
    """Works out the best αⱼ, clips it, and finds the αᵢ that goes with it."""
    before, (i, j, eta), y = step.before, step.pair, step.model.problem.y
    first, second = facts["both_rows"].value
    old_i, old_j = (abs(before.weights[k]) for k in (i, j))
    new_i, new_j = facts["both_alphas"].value
    alpha_i, alpha_j = FromPoint(num(old_i), first), FromPoint(num(old_j), second)
    E_i, E_j = facts["E_i"].value, facts["E_j"].value
    best = zero_if_cancelled(old_j - y[j] * step.move.wanted, step)
    return [
        formula(
            rf"{BEST_ALPHA.right} = @ + (@) \cdot (@ - @) / @ = @",
            *(alpha_j, FromPoint(signed(y[j]), second)),
            *(FromPoint(num(E_i), first), FromPoint(factor(E_j), second), num(eta), num(best)),
        ),
        *_bounds(step, facts, alpha_i, alpha_j),
        _kept_within(step, best, new_j, second),
        formula(
            r"\alpha_i \leftarrow \alpha_i - y_i y_j \Delta\alpha_j = @ - (@) \cdot (@ - @) = @",
            *(alpha_i, signed(y[i] * y[j]), FromPoint(num(new_j), second), alpha_j),
            FromPoint(num(new_i), first),
        ),
        weights_formula(step.model),
    ]


def _bounds(step: Updated, facts: Facts, alpha_i: Value, alpha_j: Value) -> list[Formula]:
    binary, (i, j, _) = step.model.problem, step.pair
    L, H = facts["L"].text, facts["H"].text
    is_hard, C = np.isinf(binary.C), in_full(binary.C)
    if binary.y[i] != binary.y[j]:
        low = formula(r"L = \max(0, \alpha_j - \alpha_i) = \max(0, @ - @) = @", alpha_j, alpha_i, L)
        high = r"H = \min(C, C + \alpha_j - \alpha_i) = \min(@, @ + @ - @) = @"
        if is_hard:
            return [low, formula(r"H = @, \text{ as a hard margin has no upper limit}", H)]
        return [low, formula(high, C, C, alpha_j, alpha_i, H)]
    if is_hard:
        return [formula(r"L = 0, \quad H = \alpha_i + \alpha_j = @ + @ = @", alpha_i, alpha_j, H)]
    low_of_sum = r"L = \max(0, \alpha_i + \alpha_j - C) = \max(0, @ + @ - @) = @"
    high = r"H = \min(C, \alpha_i + \alpha_j) = \min(@, @ + @) = @"
    return [formula(low_of_sum, alpha_i, alpha_j, C, L), formula(high, C, alpha_i, alpha_j, H)]


def _kept_within(step: Updated, wanted: float, new: float, number: int) -> Formula:
    if not step.move.is_cut_short:
        template = r"L \le @ \le H, \quad \text{so } \alpha_j \leftarrow @"
        return formula(template, num(wanted), FromPoint(num(new), number))
    sign, bound = (">", "H") if wanted > new else ("<", "L")
    beyond, limit = apart(wanted, new)
    template = rf"@ {sign} {bound}, \quad \text{{so }} \alpha_j \leftarrow {bound} = @"
    return formula(template, beyond, FromPoint(limit, number))
