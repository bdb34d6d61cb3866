"""What to try after a run that collapses, or that ends at a local optimum."""

from collections.abc import Iterator

import numpy as np

from chalkstep.algorithms.gaussian_mixture import Collapsed, Mixture, Scored
from chalkstep.models.clustering.restarts import local_optimum
from chalkstep.vocabulary.blocks import Block, Note, Offer

from .choosing_k import FROM_K_MEANS, SHORT, Length, best_refit, can_refit
from .collapse import fate_of
from .components import Components
from .start import floor_offer

# Another attempt is mentioned only if its log-likelihood is higher by more than this.
CLEARLY_HIGHER = 0.5


def after_collapse(components: Components, start: Mixture, step: Collapsed) -> Iterator[Block]:
    settings, k, floor = components.settings, components.k, components.spread.floor
    fate = fate_of(components, step)
    if components.problem.plan.staged:
        what = "collapses" if len(fate.rows) else "has no points"
        yield Note(f"Component {step.component + 1} {what} in round {step.round}. Try:")
    else:
        yield Note(
            "The model is the one from before that M step. Try another attempt, a smaller k, "
            f"or a variance floor such as floor={floor:g}."
        )
    if len(fate.rows) and settings.floor < floor:
        yield floor_offer(components, floor)
    if attempt := _attempt_above(-np.inf, components, start):
        yield Offer("Start elsewhere", FROM_K_MEANS.patch(attempt))
    if k > 1:
        yield Offer(f"Use k = {k - 1}", {"k": str(k - 1)})
    if fate.is_flat and settings.covariance != "spherical":
        yield Offer("Use spherical components", {"covariance": "spherical"})


def better_attempt(components: Components, start: Mixture, last: Scored) -> list[Block]:
    """Returns a note and an offer, if another attempt ends clearly higher than this run."""
    if attempt := _attempt_above(last.log_likelihood + CLEARLY_HIGHER, components, start):
        return local_optimum(components.problem, FROM_K_MEANS, attempt, "a higher log-likelihood")
    return []


def _attempt_above(log_likelihood: float, components: Components, start: Mixture) -> int | None:
    """Returns the best attempt from k-means, if it beats this log-likelihood and is another run."""
    if not can_refit(components):
        return None
    settings = components.settings
    own = Length(settings.rounds, settings.tolerance)
    short = Length(min(own.rounds, SHORT.rounds), max(own.tolerance, SHORT.tolerance))
    # Short runs cheaply show that there is usually nothing to offer. One that looks better may yet
    # collapse, so the attempts are then run just as they would be if they were chosen.
    for length in (short, own):
        loss, attempt = best_refit(components, start.weights, start.covariances, length)
        if -loss <= log_likelihood:
            return None
    is_this_run = (settings.start_in_use, settings.attempt) == (FROM_K_MEANS.value, attempt)
    return None if is_this_run else attempt
