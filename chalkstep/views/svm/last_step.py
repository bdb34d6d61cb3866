"""What the last step says, and the equations that it solves."""

from collections.abc import Iterator, Sequence

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.kernels import LINEAR
from chalkstep.algorithms.rounding import zero_if_tiny
from chalkstep.algorithms.svm import SMO_NOISE, TOLERANCE, Ending, Finished, Machine

from ..core.frame import Frame
from ..core.plane import HAND_SIZED
from ..core.problem import Problem
from ..core.text import MOST_FIGURES, Written, count, num, signed, vec
from ..core.working import Block, Formula, Note, formula
from .wording import (
    MOST_COORDINATES,
    bias_formula,
    kernel_values,
    row_number,
    violators,
    width_formula,
)

MOST_EQUATIONS = 4


def told(problem: Problem, step: Finished) -> Frame:
    machine = step.model
    if not machine.is_exact:
        return Frame(_shortfall(machine), [*_result(machine), _objectives(machine)])
    support, inside = len(machine.support), len(violators(machine))
    where = f"{support - inside:,} on the margin, {inside:,} violating it"
    sentence = (
        f"{_reason(step.before)} {count(support, 'support vector')} hold the boundary: "
        f"{where if inside else 'all on the margin'}."
    )
    return Frame(sentence, [*_solution(problem, machine), *_result(machine)])


def _reason(before: Machine) -> str:
    if before.gap <= SMO_NOISE:
        return "One b now suits every point: these α are the exact optimum."
    if before.is_optimal:
        return f"The points agree on b to within {num(TOLERANCE)}, so now solve for it exactly."
    return (
        f"SMO is crawling: after {count(before.pairs, 'pair')}, points still disagree on b by "
        f"{num(before.gap)}. Solving exactly takes over."
    )


def _shortfall(machine: Machine) -> str:
    why = "is too much work" if machine.ending is Ending.TOO_COSTLY else "is spoilt by rounding"
    if machine.is_optimal:
        reached = f"The points agree on b to within {num(TOLERANCE)}, so this is near the optimum."
    else:
        reached = f"Points may still disagree on b by {num(machine.gap)}: this is not the optimum."
    return f"After {count(machine.pairs, 'pair')}, solving exactly {why}. {reached}"


def _solution(problem: Problem, machine: Machine) -> Iterator[Block]:
    free = len(machine.free)
    if not free:
        yield Note("Every α is 0 or C, so there is no equation left to solve.")
        yield bias_formula(machine)
    elif free <= MOST_EQUATIONS and len(machine.r) <= HAND_SIZED:
        yield Note("A point with 0 < α < C is on its margin, so there Σ α y K + b = y.")
        yield from _equations(problem, machine)
    else:
        yield Note(f"The {free:,} points with 0 < α < C lie on their margins. Each gives:")
        yield formula(r"\Sigma_s\,\alpha_s\,y_s\,K(x_s, x) + b = y")
        yield Note(f"With Σ α y = 0, that is {free + 1:,} linear equations for their α and b.")


def _equations(problem: Problem, machine: Machine) -> Iterator[Block]:
    """A row of `system` holds a factor for each free α, then b's, then what those at C add."""
    binary, free = machine.problem, machine.free
    at_cost = np.setdiff1d(machine.support, free)
    K = kernel_values(binary, free, np.concatenate([free, at_cost]))
    K = np.vstack([K, np.ones(K.shape[1])])
    fixed = K[:, len(free) :] * machine.weights[at_cost]
    constants = zero_if_tiny(fixed.sum(axis=1), abs(fixed).sum(axis=1))
    bias = np.append(np.ones(len(free)), 0)
    system = np.column_stack([K[:, : len(free)] * binary.y[free], bias, constants])
    sides, answer = np.append(binary.y[free], 0), np.append(machine.alpha[free], machine.b)
    numbers = [row_number(problem, binary, i) for i in free]
    names = [rf"\alpha_{{{number}}}" for number in numbers]
    labels = [*(rf"\text{{point {n}: }}" for n in numbers), r"\Sigma\,\alpha\,y\text{: }"]
    digits, answer_digits = _digits_needed(system, sides, answer)
    for label, row, side in zip(labels, system, sides, strict=True):
        template, values = _sum_of(row, [*names, "b", ""], digits)
        yield Formula(rf"{label}\;{template} = @", [*values, signed(side)])
    solved = r", \quad ".join(f"{name} = @" for name in [*names, "b"])
    yield formula(rf"\text{{so }}\;{solved}", *(_written(v, answer_digits) for v in answer))
    if constants.any():
        yield Note(f"The plain numbers come from the {count(len(at_cost), 'point')} with α = C.")


def _written(value: float, digits: int) -> Written:
    text = num(value)
    assert isinstance(text, Written)
    return text.longer(digits)


def _digits_needed(system: Array, sides: Array, answer: Array) -> tuple[int, int]:
    """Further digits for the equations and for their answer, with which the equations as shown
    lead to the answer, and the answer as shown satisfies them."""
    leeway = 5e-5 * np.where(answer, np.minimum(abs(answer), 10), 1)
    for digits in range(MOST_FIGURES):
        shown = _shown(system, digits)
        misses = sides - shown @ np.append(answer, 1)
        if (abs(np.linalg.lstsq(shown[:, :-1], misses)[0]) > leeway).any():
            continue
        for answer_digits in range(MOST_FIGURES):
            if abs(sides - shown @ np.append(_shown(answer, answer_digits), 1)).max() <= 1e-3:
                return digits, answer_digits
    return MOST_FIGURES, MOST_FIGURES


def _shown(values: Array, digits: int) -> Array:
    shown = [_written(value, digits).figures[0].shown for value in values.ravel()]
    return np.reshape(shown, values.shape)


def _sum_of(factors: Array, names: Sequence[str], digits: int) -> tuple[str, list[str]]:
    """As a textbook writes it: no term for a factor of 0, and no number for a factor of 1."""
    template, values = "", list[str]()
    for size, name in zip(factors, names, strict=True):
        if size:
            text = _written(abs(size), digits)
            is_plain = bool(name) and text == "1"
            template += (" - " if size < 0 else " + ") + ("" if is_plain else r"@\,") + name
            values += [] if is_plain else [text]
    return template.removeprefix(" + ").strip(), values


def _result(machine: Machine) -> Iterator[Block]:
    if machine.problem.kernel is LINEAR:
        w = vec(machine.w, MOST_COORDINATES)
        yield formula(r"w = \Sigma\,\alpha\,y\,x = @, \quad b = @", w, num(machine.b))
    else:
        yield formula(r"f(x) = \Sigma\,\alpha_s\,y_s\,K(x_s, x) + b, \quad b = @", num(machine.b))
    yield width_formula(machine)


def _objectives(machine: Machine) -> Formula:
    template = r"\text{primal } P = @, \quad \text{dual } D = @"
    return formula(template, num(machine.primal), num(machine.dual))
