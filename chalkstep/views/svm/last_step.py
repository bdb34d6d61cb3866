"""What the last step says, and the equations that it solves."""

from collections.abc import Iterator, Sequence

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.numerics.rounding import zero_if_tiny
from chalkstep.algorithms.svm.smo import SMO_NOISE, TOLERANCE, Ending, Finished, Machine
from chalkstep.preparing.plane import HAND_SIZED, Plane
from chalkstep.preparing.problem import Problem
from chalkstep.vocabulary.blocks import AllTerms, Block, Formula, Note, formula
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.text import MOST_FIGURES, Written, count, num, signed

from . import verdict
from .sheets import primal
from .wording import kernel_values, row_number, violators, weights_formula, width_formula

MOST_EQUATIONS = 4
EQUATIONS = "The equations that it satisfies"


def told(problem: Problem, step: Finished, plane: Plane | None) -> Frame:
    machine = step.model
    width = [width_formula(machine)] if np.isfinite(machine.width) else []
    result = [*width, weights_formula(machine)]
    if not machine.is_exact:
        return Frame(_shortfall(machine), [*result, _objectives(machine)])
    how, pairs = verdict.why_these(problem, machine), _handover(step.before)
    if not _is_solved_by_hand(machine):
        how += [*_trade(problem, machine), Note(pairs)]
    elif step.before.gap > SMO_NOISE:
        which = (
            "support vector"
            if len(machine.free) == len(machine.support)
            else "point with 0 < α < C"
        )
        method = f"That step, an active-set method, gives each {which} a score of exactly y:"
        how += [Note(f"{pairs} {method}"), *_equations(problem, machine)]
    else:
        check = AllTerms(EQUATIONS, lambda: [*_equations(problem, machine)])
        how += [*_trade(problem, machine), Note(pairs), check]
    return Frame(verdict.sentence(problem, machine, plane), [*result, *how])


def _trade(problem: Problem, machine: Machine) -> list[Block]:
    if not len(violators(machine)):
        return []
    aim = Note("Slack ξ is how far a point crosses. The SVM minimises P, trading it for width:")
    return [aim, *primal(problem, machine)]


def _handover(before: Machine) -> str:
    pairs = count(before.pairs, "pair")
    if before.gap <= SMO_NOISE:
        return f"The solver found this by adjusting {pairs} of points."
    how = "close" if before.is_optimal else "still far off"
    return f"After adjusting {pairs} of points, the solver was {how}. A last step made it exact."


def _shortfall(machine: Machine) -> str:
    why = "is too much work" if machine.ending is Ending.TOO_COSTLY else "is spoilt by rounding"
    if machine.is_optimal:
        reached = f"The KKT conditions hold to within {num(TOLERANCE)}: this is near the optimum."
    else:
        reached = f"The KKT conditions may be out by {num(machine.gap)}: this is not the optimum."
    return f"After {count(machine.pairs, 'pair')}, solving exactly {why}. {reached}"


def _is_solved_by_hand(machine: Machine) -> bool:
    return 0 < len(machine.free) <= MOST_EQUATIONS and len(machine.weights) <= HAND_SIZED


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
    text = num(value)
    assert isinstance(text, Written)
    return text.longer(digits)


def _digits_needed(system: Array, sides: Array, answer: Array) -> tuple[int, int]:
    """Further digits for the equations and for their answer, with which the equations as shown
    lead to the answer, and the answer as shown satisfies them."""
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
    """As a textbook writes it: no term for a factor of 0, and no number for a factor of 1."""
    template, values = "", list[str]()
    for size, name in zip(factors, names, strict=True):
        if size:
            text = _written(abs(size), digits)
            is_plain = bool(name) and text == "1"
            template += (" - " if size < 0 else " + ") + ("" if is_plain else r"@\,") + name
            values += [] if is_plain else [text]
    return template.removeprefix(" + ").strip(), values


def _objectives(machine: Machine) -> Formula:
    template = r"\text{primal } P = @, \quad \text{dual } D = @"
    return formula(template, num(machine.primal), num(machine.dual))
