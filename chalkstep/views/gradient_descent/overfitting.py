"""Names overfitting where the numbers show it, and offers the cures that have been tried."""

from collections.abc import Iterator

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.core.typed import write_number
from chalkstep.algorithms.gradient_descent.losses import ABSOLUTE
from chalkstep.algorithms.gradient_descent.penalties import Penalty
from chalkstep.algorithms.numerics.rounding import ROUNDING_ERROR
from chalkstep.vocabulary.blocks import Block, Note, Offer
from chalkstep.vocabulary.text import in_full, num, percent

from .degrees import errors_at_degree
from .limits import EXACT
from .rules import MSE
from .setup import Setup
from .strengths import errors_of, fits_along

# A model overfits if its test error is this many times its training error,
GAP = 1.5
# and a simpler model brings that down to this share.
CURED = 0.75
# Among classes, the simpler model must also get this many more test points right.
FEWEST_RIGHTED = 2
HIGH_DEGREE = 4


def hold_out_offer(setup: Setup) -> Iterator[Offer]:
    if setup.settings.degree >= HIGH_DEGREE and not setup.problem.is_test.any():
        yield Offer("Hold out 30%, to see whether it overfits", {"test": "0.3"})


def notes(setup: Setup, theta: Array) -> Iterator[Block]:
    problem = setup.problem
    if not problem.is_test.any() or setup.objective.size <= 2:
        return
    training, test = errors_of(setup, theta)
    y = problem.y
    of_a_constant = 1 - np.bincount(y).max() / len(y) if problem.classes else y.var()
    if training <= ROUNDING_ERROR * of_a_constant:
        training = 0.0
    if test <= max(GAP * training, ROUNDING_ERROR * of_a_constant) or training > of_a_constant / 2:
        return
    bar = CURED * test
    if problem.classes:
        bar = min(bar, test - (FEWEST_RIGHTED - 0.5) / len(problem.y_test))
    # A model that fits the training rows better than this one is no simpler.
    if cures := [offer for (own, error), offer in _cures(setup) if error < bar and own >= training]:
        name, write = ("error", percent) if problem.classes else ("MSE", num)
        yield Note(
            f"Overfitting: the test {name} is {write(test)}, against {write(training)} on the "
            "training points. A simpler model does better."
        )
        yield from cures


def _cures(setup: Setup) -> Iterator[tuple[tuple[float, float], Offer]]:
    """Yields the best lower degree and the best stronger penalty, each with its exact fit's
    training and test errors."""
    penalty = setup.objective.penalty
    exactly = "" if setup.settings.optimiser == "exact" else ", and solve exactly"
    if setup.measure is MSE and penalty != "l1":
        tried = ((errors_at_degree(setup, d), d) for d in range(1, setup.settings.degree))
        if lower := [(errors[1], degree, errors) for errors, degree in tried if errors]:
            _, degree, errors = min(lower)
            patch = {"degree": str(degree), **EXACT.patch}
            yield errors, Offer(f"Lower the degree to {degree}{exactly}", patch)
    # The absolute loss has no exact fit with an L2 penalty.
    usual: Penalty = "l1" if setup.objective.loss is ABSOLUTE else "l2"
    used, now = (usual, 0) if penalty == "none" else (penalty, setup.settings.strength)
    if (fits := fits_along(setup, used)) and fits.strengths.max() > now:
        best = np.where(fits.strengths > now, fits.test, np.inf).argmin()
        strength = fits.strengths[best]
        lead = f"Add an {used.upper()} penalty, with" if penalty == "none" else "Try"
        patch = {"penalty": used, "strength": write_number(strength), **EXACT.patch}
        yield (
            (fits.training[best], fits.test[best]),
            Offer(f"{lead} λ = {in_full(strength)}{exactly}", patch),
        )
