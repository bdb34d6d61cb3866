"""Problems that SMO cannot solve, each refused with an offer of what to do instead."""

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.numerics.separability import is_separable, is_small_enough
from chalkstep.algorithms.svm.kernels import LINEAR, Gaussian
from chalkstep.algorithms.svm.machine import BinaryProblem
from chalkstep.models.svm import Svm
from chalkstep.preparing.problem import Problem
from chalkstep.preparing.refusal import Refusal
from chalkstep.vocabulary.blocks import Offer
from chalkstep.vocabulary.prose import points, say

from .wording import row_number, sides

MOST_LIFTED_FEATURES = 500
SOFTEN = Offer("Use a soft margin", {"margin": "soft"})
USE_RBF = Offer("Use the RBF kernel", {"kernel": "rbf"})


def check(problem: Problem, learner: Svm) -> None:
    _check_arithmetic(problem, learner)
    if learner.settings.margin == "hard":
        for binary in learner.problems:
            _check_hard_margin(problem, binary)


def _check_arithmetic(problem: Problem, learner: Svm) -> None:
    offers = [] if problem.plan.standardise else [Offer("Standardise", {"scale": "standardise"})]
    if learner.overflows:
        raise Refusal("This kernel's values are too large to compute with.", *offers, USE_RBF)
    if learner.is_far_from_origin:
        raise Refusal(
            "The points are so far from the origin that rounding would swamp their differences.",
            *offers,
            USE_RBF,
        )


def _check_hard_margin(problem: Problem, binary: BinaryProblem) -> None:
    """Refuses classes that cannot be separated. Data that is too large to test is let through."""
    X, kernel = binary.points, binary.kernel
    if twins := _contradiction(X, binary.y):
        both = points([row_number(problem, binary, i) for i in twins])
        raise Refusal(
            say(
                "No hard margin exists: ", both, " are in the same place, but in different classes."
            ),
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
    """Returns two rows that are in the same place but in different classes, if there are any."""
    firsts: dict[int, int] = {}
    for i, x in enumerate(X):
        # Adding 0 turns −0 into 0.
        first = firsts.setdefault(hash((x + 0.0).tobytes()), i)
        if y[first] != y[i] and (X[first] == x).all():
            return first, i
    return None
