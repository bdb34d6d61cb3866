"""Problems that SMO cannot solve, each refused with a way on."""

import numpy as np

from algorithms.core.steps import Array
from algorithms.features import expand
from algorithms.kernels import LINEAR, Gaussian, Kernel
from algorithms.separability import is_separable, is_small_enough
from algorithms.svm import Duel

from ..core.problem import Problem
from ..core.view import Refusal
from ..core.working import Offer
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
    if 0 < FARTHEST * np.ptp(problem.X, axis=0).max() < abs(problem.X).max():
        raise Refusal(
            "The points are so far from the origin that rounding would swamp their differences.",
            *offers,
            USE_RBF,
        )


def check_hard_margin(problem: Problem, duel: Duel) -> None:
    """Where the data is too large to tell, SMO tries, and its budget ends the run."""
    X, kernel = duel.X[duel.rows], duel.kernel
    if twins := _contradiction(X, duel.y):
        first, second = (row_number(problem, duel, i) for i in twins)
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
    if is_separable(expand(X, kernel.features(X.shape[1])[0]), duel.y) is False:
        plus, minus = sides(problem, duel)
        boundary = "line" if kernel is LINEAR else "boundary that this kernel can draw"
        raise Refusal(
            f"No hard margin exists: no {boundary} separates {plus} from {minus}.", SOFTEN, USE_RBF
        )


def _contradiction(X: Array, y: Array) -> tuple[int, int] | None:
    _, firsts, places = np.unique(X, axis=0, return_index=True, return_inverse=True)
    earlier = firsts[places.ravel()]
    clashes = np.flatnonzero(y != y[earlier])
    return (int(earlier[clashes[0]]), int(clashes[0])) if len(clashes) else None
