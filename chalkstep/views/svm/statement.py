"""The SVM's problem, as a textbook sets it."""

from collections.abc import Iterator

import numpy as np

from chalkstep.algorithms.svm.kernels import LINEAR, Gaussian, Kernel
from chalkstep.algorithms.svm.machine import BinaryProblem
from chalkstep.paper.preparation import named, preparation, signs
from chalkstep.preparing.problem import Problem
from chalkstep.vocabulary.blocks import Block, Formula, Note, formula
from chalkstep.vocabulary.text import in_full, num

from .rules import BALANCE, CONSTRAINT, INNER_PRODUCT, RBF, SCORE, WEIGHTS, notation_of


def statement(problem: Problem, binary: BinaryProblem) -> Iterator[Block]:
    """States the first two-class problem, `binary`. Any others have its kernel and its cost."""
    is_hard, is_linear = bool(np.isinf(binary.C)), binary.kernel is LINEAR
    kind, margin = "linear SVM" if is_linear else "SVM", "hard" if is_hard else "soft"
    task = f"Train a {kind} with a {margin} margin"
    said = [f"{task} on {named(problem.names)}.", *_classes(problem, binary), *preparation(problem)]
    yield Note(" ".join(said))
    notation = notation_of(binary)
    aim = rf"\text{{minimise }} $primal \quad \text{{subject to }} {CONSTRAINT}"
    if is_hard:
        yield notation.formula(rf"{SCORE}, \quad {aim}")
    else:
        yield notation.formula(rf"{SCORE}, \quad C = @", in_full(binary.C))
        yield notation.formula(rf"{aim}, \quad \xi_i \ge 0")
    if not is_linear:
        yield _kernel(binary.kernel)
    yield Note("Each point has a multiplier α, and the support vectors are those with α > 0:")
    yield notation.formula(rf"{WEIGHTS}, \quad {BALANCE}, \quad $box")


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
    # A γ that was worked out from the data has too many digits to write in full.
    gamma = min(in_full(kernel.gamma), num(kernel.gamma), key=lambda text: len(text) > 10)
    if isinstance(kernel, Gaussian):
        return formula(rf"{INNER_PRODUCT} = {RBF.right}, \quad \gamma = @", gamma)
    scale, values = ("", []) if kernel.gamma == 1 else (r"@\,", [gamma])
    template = rf"{INNER_PRODUCT} = ({scale}x \cdot z + @)^{{{kernel.degree}}}"
    return formula(template, *values, in_full(kernel.coef0))
