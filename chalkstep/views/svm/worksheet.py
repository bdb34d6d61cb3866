"""What courses ask of an SVM by hand: its answer, and not its solver's steps."""

from collections.abc import Sequence

import numpy as np

from chalkstep.algorithms.svm.kernels import LINEAR
from chalkstep.algorithms.svm.smo import Machine
from chalkstep.paper.preparation import NOT_BY_HAND
from chalkstep.preparing.problem import Problem
from chalkstep.vocabulary.marking import TOO_DELICATE, agrees, to_three_figures
from chalkstep.vocabulary.questions import Quantity, Question, Selection
from chalkstep.vocabulary.text import listed, subscript

from .last_step import MOST_EQUATIONS
from .wording import kernel_values

MOST_POINTS, MOST_INPUTS = 12, 4
# A point with y·f(x) under this looks as if it were on the margin.
CLEAR = 1.05
SMALLEST_ALPHA = 0.02


def is_seen(machine: Machine) -> bool:
    """Whether the support vectors can be found by eye. Otherwise they are given."""
    return machine.problem.kernel is LINEAR and machine.problem.X.shape[1] <= 2


def questions(problem: Problem, machine: Machine) -> Sequence[Question]:
    support, inputs = machine.support, len(problem.names)
    width = Quantity("Find the margin's whole width, 2/‖w‖.", ["width"], [machine.width])
    alphas = [f"α{subscript(problem.number(i))}" for i in range(len(machine.alpha))]
    if is_seen(machine):
        names = [*(f"w{subscript(n + 1)}" for n in range(inputs)), "b"]
        return [
            Selection("Which points are the support vectors?", support.tolist()),
            Quantity("Find w and b.", names, [*machine.w.tolist(), machine.b]),
            width,
            Quantity("Find each point's α.", alphas, machine.alpha.tolist()),
        ]
    numbers = [str(problem.number(i)) for i in support.tolist()]
    K, pairs = kernel_values(machine.problem, support, support), np.triu_indices(len(support))
    product = "x·z" if machine.problem.kernel is LINEAR else "K"
    return [
        Quantity(
            f"The support vectors are points {listed(numbers)}. Find {product} for each pair.",
            [f"{product} of {numbers[i]} and {numbers[j]}" for i, j in zip(*pairs, strict=True)],
            K[pairs].tolist(),
        ),
        Quantity(
            f"Points {listed(numbers)} each have y·f(x) = 1. Find their α.",
            [alphas[i] for i in support],
            machine.alpha[support].tolist(),
        ),
        Quantity("Find b.", ["b"], [machine.b]),
        width,
    ]


def flaw(problem: Problem, machine: Machine) -> str | None:
    support, alpha = machine.support, machine.alpha
    if len(problem.classes) > 2:
        return "An SVM is worked by hand for two classes. Keep only two."
    if problem.plan.standardise:
        return NOT_BY_HAND
    if len(alpha) > MOST_POINTS or len(problem.names) > MOST_INPUTS:
        return "There is too much to do by hand. Use fewer rows or columns."
    if not machine.is_exact or len(machine.free) < len(support):
        return "An α reaches C, which is hard to solve by hand. Use a hard margin, or a larger C."
    # A symmetry, as in XOR, makes one more equation easy.
    is_symmetric = np.allclose(alpha[support], alpha.max())
    if len(support) > (MOST_EQUATIONS if is_symmetric else MOST_EQUATIONS - 1):
        return "There are too many support vectors to solve for. Use fewer rows."
    if (machine.margins[alpha == 0] < CLEAR).any():
        return "A point is on the margin, or nearly, but is no support vector."
    if is_seen(machine) and len(support) == len(alpha):
        return "Every point is a support vector."
    if alpha[support].min() < SMALLEST_ALPHA:
        return "An α is too small to mark. Use smaller coordinates, or a lower degree."
    return _flaw_in_the_equations(machine)


def _flaw_in_the_equations(machine: Machine) -> str | None:
    support = machine.support
    system = np.ones((len(support) + 1, len(support) + 1))
    system[:-1, :-1], system[-1, -1] = kernel_values(machine.problem, support, support), 0
    if np.linalg.matrix_rank(system) < len(system):
        return "More than one set of α gives this margin."
    worked = np.linalg.lstsq(to_three_figures(system), [*machine.problem.y[support], 0])[0]
    is_sound = is_seen(machine) or agrees(worked, np.append(machine.weights[support], machine.b))
    return None if is_sound else TOO_DELICATE
