"""What courses ask of an SVM by hand: its answer, and not its solver's steps."""

from collections.abc import Sequence

import numpy as np

from chalkstep.algorithms.svm.kernels import LINEAR
from chalkstep.algorithms.svm.machine import Machine
from chalkstep.contract import Fact, Facts, ask
from chalkstep.paper.preparation import NOT_BY_HAND
from chalkstep.preparing.problem import Problem
from chalkstep.vocabulary.marking import TOO_DELICATE, agrees, to_three_figures
from chalkstep.vocabulary.prose import say
from chalkstep.vocabulary.questions import Quantity, Question, Selection
from chalkstep.vocabulary.text import subscript

from .equations import MOST_EQUATIONS
from .wording import kernel_values, points_of

MOST_POINTS, MOST_INPUTS = 12, 4
# A point with y·f(x) under this looks as if it were on the margin.
CLEAR = 1.05
SMALLEST_ALPHA = 0.02


def is_found_by_eye(machine: Machine) -> bool:
    """Says whether the support vectors can be found by eye. Otherwise they are given."""
    return machine.problem.kernel is LINEAR and machine.problem.X.shape[1] <= 2


def questions(problem: Problem, machine: Machine, facts: Facts) -> Sequence[Question]:
    """Returns the parts for a finished machine, whose last step has these facts."""
    support, b = machine.support, facts["b"]
    width = ask("Find the margin's whole width, 2/‖w‖.", facts["width"])
    names = [f"α{subscript(problem.number(i))}" for i in range(len(machine.weights))]
    alpha = facts["alpha"]._replace(names=names)
    if is_found_by_eye(machine):
        w = facts["w"]._replace(names=[f"w{subscript(n + 1)}" for n in range(len(problem.names))])
        return [
            Selection("Which points are the support vectors?", support.tolist()),
            ask("Find w and b.", w, b),
            width,
            ask("Find each point's α.", alpha),
        ]
    prompt = points_of(problem, machine.problem, support, "Point") + " each have y·f(x) = 1."
    return [
        _kernel_part(problem, machine),
        ask(prompt + " Find their α.", Fact(alpha.value[support], [names[i] for i in support])),
        ask("Find b.", b),
        width,
    ]


def _kernel_part(problem: Problem, machine: Machine) -> Quantity:
    binary, support = machine.problem, machine.support
    numbers = [problem.number(i) for i in support.tolist()]
    K, pairs = kernel_values(binary, support, support), np.triu_indices(len(support))
    product = "x·z" if binary.kernel is LINEAR else "K"
    named = points_of(problem, binary, support)
    return Quantity(
        say("The support vectors are ", named, f". Find {product} for each pair."),
        [f"{product} of {numbers[i]} and {numbers[j]}" for i, j in zip(*pairs, strict=True)],
        K[pairs].tolist(),
    )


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
    if is_found_by_eye(machine) and len(support) == len(alpha):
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
    is_sound = is_found_by_eye(machine) or agrees(
        worked, np.append(machine.weights[support], machine.b)
    )
    return None if is_sound else TOO_DELICATE
