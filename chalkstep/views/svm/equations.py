"""The linear equations that the optimum satisfies, written so that they can be checked by hand."""

from collections.abc import Iterator, Sequence
from typing import cast

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.numerics.rounding import zero_if_tiny
from chalkstep.algorithms.svm.machine import Machine
from chalkstep.preparing.problem import Problem
from chalkstep.vocabulary.blocks import Block, Formula, Note, formula
from chalkstep.vocabulary.text import MOST_FIGURES, Written, count, num, signed

from .wording import kernel_values, row_number

MOST_EQUATIONS = 4


def equations(problem: Problem, machine: Machine) -> Iterator[Block]:
    """Gives an equation for each point with 0 < α < C, one for Σαy = 0, and their solution."""
    binary, free = machine.problem, machine.free
    at_cost = np.setdiff1d(machine.support, free)
    K = kernel_values(binary, free, np.concatenate([free, at_cost]))
    K = np.vstack([K, np.ones(K.shape[1])])
    fixed = K[:, len(free) :] * machine.weights[at_cost]
    constants = zero_if_tiny(fixed.sum(axis=1), abs(fixed).sum(axis=1))
    bias = np.append(np.ones(len(free)), 0)
    # A row has a factor for each free α, then one for b, then what the points at C add.
    system = np.column_stack([K[:, : len(free)] * binary.y[free], bias, constants])
    sides, answer = np.append(binary.y[free], 0), np.append(machine.alpha[free], machine.b)
    numbers = [row_number(problem, binary, i) for i in free]
    names = [rf"\alpha_{{{number}}}" for number in numbers]
    labels = [*(rf"\text{{point {n}: }}" for n in numbers), r"\text{the classes balance: }"]
    digits, answer_digits = _digits_needed(system, sides, answer)
    for label, row, side in zip(labels, system, sides, strict=True):
        template, values = _sum_of(row, [*names, "b", ""], digits)
        yield Formula(rf"{label}\;{template} = @", [*values, signed(side)])
    solved = r", \quad ".join(f"{name} = @" for name in [*names, "b"])
    yield formula(rf"\text{{so }}\;{solved}", *(_written(v, answer_digits) for v in answer))
    if constants.any():
        yield Note(f"The plain numbers come from the {count(len(at_cost), 'point')} with α = C.")


def _written(value: float, digits: int) -> Written:
    """Writes a finite number with this many more digits than usual."""
    return cast(Written, num(value)).longer(digits)


def _digits_needed(system: Array, sides: Array, answer: Array) -> tuple[int, int]:
    """Returns how many more digits the equations and their answer need. With those, the equations
    as shown lead to the answer, and the answer as shown satisfies them."""
    allowed = 5e-5 * np.where(answer, np.minimum(abs(answer), 10), 1)
    for digits in range(MOST_FIGURES):
        shown = _shown(system, digits)
        misses = sides - shown @ np.append(answer, 1)
        if (abs(np.linalg.lstsq(shown[:, :-1], misses)[0]) > allowed).any():
            continue
        for answer_digits in range(MOST_FIGURES):
            if abs(sides - shown @ np.append(_shown(answer, answer_digits), 1)).max() <= 1e-3:
                return digits, answer_digits
    return MOST_FIGURES, MOST_FIGURES


def _shown(values: Array, digits: int) -> Array:
    shown = [_written(value, digits).figures[0].shown for value in values.ravel()]
    return np.reshape(shown, values.shape)


def _sum_of(factors: Array, names: Sequence[str], digits: int) -> tuple[str, list[str]]:
    """Writes a sum as a textbook does: no term for a factor of 0, and no number for one of 1."""
    parts: list[str] = []
    values: list[str] = []
    for size, name in zip(factors, names, strict=True):
        if not size:
            continue
        if size < 0 or parts:
            parts.append("-" if size < 0 else "+")
        text = _written(abs(size), digits)
        if name and text == "1":
            parts.append(name)
        else:
            parts.append(rf"@\,{name}")
            values.append(text)
    return " ".join(parts), values
