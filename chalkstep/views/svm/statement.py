"""The SVM's problem, as a textbook sets it."""

from collections.abc import Iterator

import numpy as np

from chalkstep.algorithms.svm.kernels import LINEAR, Gaussian, Kernel
from chalkstep.algorithms.svm.smo import BinaryProblem
from chalkstep.paper.preparation import named, preparation, signs
from chalkstep.preparing.problem import Problem
from chalkstep.vocabulary.blocks import Block, Formula, Note, formula
from chalkstep.vocabulary.text import in_full, num


def statement(problem: Problem, binary: BinaryProblem) -> Iterator[Block]:
    """`binary` is the first two-class problem. Any others have its kernel and its cost."""
    is_hard, is_linear = bool(np.isinf(binary.C)), binary.kernel is LINEAR
    task = f"Train a {'linear ' * is_linear}SVM with a {'hard' if is_hard else 'soft'} margin"
    said = [f"{task} on {named(problem.names)}.", *_classes(problem, binary), *preparation(problem)]
    yield Note(" ".join(said))
    x = "x" if is_linear else r"\varphi(x)"
    x_i = x.replace("x", "x_i")
    aim = r"\text{minimise } \tfrac{1}{2}\|w\|^2"
    limit = r"\quad \text{subject to } y_i\,f(x_i) \ge 1"
    if is_hard:
        yield formula(rf"f(x) = w \cdot {x} + b, \quad {aim} {limit}")
    else:
        yield formula(rf"f(x) = w \cdot {x} + b, \quad C = @", in_full(binary.C))
        yield formula(rf"{aim} + C \sum_{{i}} \xi_i {limit} - \xi_i, \quad \xi_i \ge 0")
    if not is_linear:
        yield _kernel(binary.kernel)
    yield Note("Each point has a multiplier α, and the support vectors are those with α > 0:")
    bounds = r"\alpha_i \ge 0" if is_hard else r"0 \le \alpha_i \le C"
    yield formula(
        rf"w = \sum_{{i}} \alpha_i\,y_i\,{x_i}, \quad \sum_{{i}} \alpha_i\,y_i = 0, \quad {bounds}"
    )


def _classes(problem: Problem, binary: BinaryProblem) -> Iterator[str]:
    if len(problem.classes) == 2:
        yield from signs(problem, binary.plus)
    elif binary.minus is None:
        yield "Train one for each class (y = +1) against the rest. The highest score wins."
    else:
        yield (
            f"Train one for each pair of the classes {named(problem.tags)}, with y = +1 for the "
            f"{'later' if binary.plus > binary.minus else 'earlier'}. They vote, and a tie goes "
            "to the earliest class."
        )


def _kernel(kernel: Kernel) -> Formula:
    lead = r"K(x, z) = \varphi(x) \cdot \varphi(z)"
    # A γ that was worked out from the data has no last digit.
    gamma = min(in_full(kernel.gamma), num(kernel.gamma), key=lambda text: len(text) > 10)
    if isinstance(kernel, Gaussian):
        return formula(rf"{lead} = \exp({{-}}\gamma\,\|x - z\|^2), \quad \gamma = @", gamma)
    scale = [gamma] * (kernel.gamma != 1)
    product = r"@\," * len(scale) + r"x \cdot z"
    return formula(f"{lead} = ({product} + @)^{{{kernel.degree}}}", *scale, in_full(kernel.coef0))
