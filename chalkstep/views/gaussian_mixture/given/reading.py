"""The mixture and the point that the settings spell out."""

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.gaussian_mixture import Mixture
from chalkstep.algorithms.numerics.covariances import is_singular
from chalkstep.preparing.case import number_in_case
from chalkstep.preparing.refusal import Refusal
from chalkstep.vocabulary.blocks import Offer
from chalkstep.vocabulary.text import GLYPHS, count

from ..settings import MixtureSettings
from ..variances import NO_VARIANCES, given_matrices

USUAL_GAP = 3.0
MOST_COORDINATES, LEAST = 10, 1e-100
AFRESH = Offer("Start again", {"means": "", "weights": "", "query": "", **NO_VARIANCES})


def given_mixture(settings: MixtureSettings) -> tuple[Mixture, Array]:
    """Returns the mixture and the point. Weights are equal and variances 1, unless they are given.
    The point is then the mixture's mean."""
    means = _means(settings)
    k, width = means.shape
    weights = np.array(settings.weights or np.ones(k), float)
    if len(weights) != k or weights.min() <= LEAST * abs(weights).max():
        raise Refusal(f"The {count(k, 'component')} need a weight each, above 0.", AFRESH)
    typed = settings.changed(k=k, variances=settings.variances or (1,))
    matrices = given_matrices(typed, k, width)
    least = np.full(width, LEAST)
    if len(matrices) != k or (matrices != matrices.mT).any() or is_singular(matrices, least).any():
        raise Refusal(
            f"The {count(k, 'component')} need a variance each, above 0. That may be one for each "
            "coordinate, or a whole matrix that is symmetric and positive definite.",
            AFRESH,
        )
    model = Mixture(weights / weights.sum(), means, matrices)
    point = [number_in_case(one, "x") for one in settings.query]
    return model, np.array(point or (model.weights @ means).round(2), float)


def _means(settings: MixtureSettings) -> Array:
    means, width = settings.means, len(settings.query)
    k = len(settings.weights) or min(len(means), len(settings.variances) or len(means)) or 2
    means = means or tuple(np.repeat(USUAL_GAP * np.arange(k), width or 1))
    width = width or (1 if len(means) % k else len(means) // k)
    if len(means) % width or len(means) // width > len(GLYPHS) or width > MOST_COORDINATES:
        raise Refusal(
            f"There can be up to {len(GLYPHS)} means, each with as many coordinates as the point, "
            f"up to {MOST_COORDINATES}. It has {width}, and the means {len(means):,} in all.",
            AFRESH,
        )
    return np.reshape(means, (-1, width))
