"""One update of SMO, worked out in Platt's notation."""

import numpy as np

from chalkstep.algorithms.svm.smo import SMO_NOISE, Machine, Pair, Updated, bounds
from chalkstep.vocabulary.blocks import Block, Formula, Value, formula
from chalkstep.vocabulary.prose import FromPoint
from chalkstep.vocabulary.text import apart, factor, in_full, num, signed

from .wording import settled, weights_formula


def errors(machine: Machine, pair: Pair) -> list[float]:
    return [settled(machine.unbiased_errors[k] + machine.b) for k in (pair.i, pair.j)]


def tidy(value: float, step: Updated) -> float:
    """0 for what is left when the pair's α cancel."""
    size = max(abs(step.before.weights[k]) for k in (step.pair.i, step.pair.j))
    return value if abs(value) > SMO_NOISE * size else 0.0


def update(step: Updated, first: int, second: int) -> list[Block]:
    """`first` and `second` are the numbers of points i and j."""
    before, (i, j, eta), y = step.before, step.pair, step.model.problem.y
    old_i, old_j, new_i, new_j = (abs(m.weights[k]) for m in (before, step.model) for k in (i, j))
    alpha_i, alpha_j = FromPoint(num(old_i), first), FromPoint(num(old_j), second)
    (E_i, E_j), wanted = errors(before, step.pair), tidy(old_j - y[j] * step.move.wanted, step)
    return [
        formula(
            r"\alpha_j + y_j (E_i - E_j) / \eta = @ + (@) \cdot (@ - @) / @ = @",
            *(alpha_j, FromPoint(signed(y[j]), second)),
            *(FromPoint(num(E_i), first), FromPoint(factor(E_j), second), num(eta), num(wanted)),
        ),
        *_bounds(step, alpha_i, alpha_j),
        _kept_within(step, wanted, new_j, second),
        formula(
            r"\alpha_i \leftarrow \alpha_i - y_i y_j \Delta\alpha_j = @ - (@) \cdot (@ - @) = @",
            *(alpha_i, signed(y[i] * y[j]), FromPoint(num(new_j), second), alpha_j),
            FromPoint(num(new_i), first),
        ),
        weights_formula(step.model),
    ]


def _bounds(step: Updated, alpha_i: Value, alpha_j: Value) -> list[Formula]:
    binary, (i, j, _) = step.model.problem, step.pair
    L, H = (num(tidy(limit, step)) for limit in bounds(step.before, step.pair))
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
