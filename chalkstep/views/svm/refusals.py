"""Problems that SMO cannot solve, each refused with a way on."""

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.numerics.separability import is_separable, is_small_enough
from chalkstep.algorithms.svm.kernels import LINEAR, Gaussian, Kernel
from chalkstep.algorithms.svm.smo import BinaryProblem
from chalkstep.preparing.problem import Problem
from chalkstep.preparing.refusal import Refusal
from chalkstep.vocabulary.blocks import Offer

from .wording import row_number, sides

LARGEST_KERNEL_VALUE = 1e100
# Beyond this many spreads from the origin, Kᵢᵢ + Kⱼⱼ − 2Kᵢⱼ is mostly rounding error.
FARTHEST = 1e5
MOST_LIFTED_FEATURES = 500
SOFTEN = Offer("Use a soft margin", {"margin": "soft"})
USE_RBF = Offer("Use the RBF kernel", {"kernel": "rbf"})


def check_arithmetic(problem: Problem, kernel: Kernel) -> None:
    if isinstance(kernel, Gaussian):
        return
    offers = [Offer("Standardise", {"scale": "standardise"})] * (not problem.plan.standardise)
    with np.errstate(over="ignore"):
        largest = kernel.diagonal(problem.X).max()
    if largest > LARGEST_KERNEL_VALUE:
        raise Refusal("This kernel's values are too large to compute with.", *offers, USE_RBF)
    if 0 < FARTHEST * np.ptp(problem.X, axis=0).max() < max(problem.X.max(), -problem.X.min()):
        raise Refusal(
            "The points are so far from the origin that rounding would swamp their differences.",
            *offers,
            USE_RBF,
        )


def check_hard_margin(problem: Problem, binary: BinaryProblem) -> None:
    """Where the data is too large to tell, SMO tries, and its budget ends the run."""
    X, kernel = binary.points, binary.kernel
    if twins := _contradiction(X, binary.y):
        first, second = (row_number(problem, binary, i) for i in twins)
        raise Refusal(
            f"No hard margin exists: points {first} and {second} are in the same place, but in "
            "different classes.",
            SOFTEN,
        )
    # A Gaussian kernel can separate any distinct points.
    if isinstance(kernel, Gaussian):
        return
    features = kernel.dimensions(X.shape[1])
    if features > MOST_LIFTED_FEATURES or not is_small_enough(len(X), features):
        return
    if is_separable(kernel.lift(X), binary.y) is False:
        plus, minus = sides(problem, binary)
        flat = "line" if X.shape[1] <= 2 else "flat boundary"
        boundary = flat if kernel is LINEAR else "boundary that this kernel can draw"
        raise Refusal(
            f"No hard margin exists: no {boundary} separates {plus} from {minus}.", SOFTEN, USE_RBF
        )


def _contradiction(X: Array, y: Array) -> tuple[int, int] | None:
    firsts: dict[int, int] = {}
    for i, x in enumerate(X):
        # Adding 0 turns −0 into 0.
        first = firsts.setdefault(hash((x + 0.0).tobytes()), i)
        if y[first] != y[i] and (X[first] == x).all():
            return first, i
    return None
