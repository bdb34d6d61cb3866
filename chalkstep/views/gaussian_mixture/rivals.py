"""Other runs on the same points: for the choice of k, and for a way out of a poor end."""

import hashlib
from collections import deque
from typing import NamedTuple

import numpy as np

from chalkstep.algorithms.core.steps import Array, Unsuitable
from chalkstep.algorithms.gaussian_mixture import Collapsed, Mixture, Scored, em
from chalkstep.algorithms.numerics.covariances import Covariance
from chalkstep.cache import Cache
from chalkstep.progress import report_progress
from chalkstep.settings.typed import Settings
from chalkstep.vocabulary import panels
from chalkstep.vocabulary.blocks import Note
from chalkstep.vocabulary.marks import Dot
from chalkstep.vocabulary.panels import Panel
from chalkstep.vocabulary.text import GLYPHS

from .components import Components
from .spread import Spread

ATTEMPTS, ROUNDS, TOLERANCE = 2, 40, 1e-4
# In the units of `work_of`: a table that takes more for one round is not fitted again.
MOST_WORK = 2_000_000


class Rival(NamedTuple):
    """Its log-likelihood is in the model's units, and is −∞ if it collapsed."""

    log_likelihood: float
    attempt: int


# These do not depend on the starting means, so dragging one reuses them.
RIVALS: Cache[Rival] = Cache(100_000, lambda _: 0)


def work_of(X: Array, k: int) -> int:
    """For one round, in about nanoseconds."""
    rows, width = len(X), len(X.T)
    return k * (rows * (60 + 12 * width + width**2 // 6) + width**3 + 20_000)


def best_rival(
    spread: Spread, k: int, settings: Settings, like: Mixture | None = None
) -> Rival | None:
    """The best of a few short runs that start from k-means, if the table is small enough. Their
    weights and covariances start as in the mixture that they are `like`, or else as usual."""
    problem, shape, floor = spread.problem, settings["covariance"], settings["floor"]
    if work_of(problem.X, len(GLYPHS)) > MOST_WORK or settings["learn"] != "all":
        return None
    weights = like.weights if like else np.full(k, 1 / k)
    covariances = like.covariances if like else spread.covariances(k)

    def ended(attempt: int) -> Rival:
        report_progress()
        start = Mixture(weights, problem.to_model(spread.means(k, "k_means", attempt)), covariances)
        steps = em(
            problem.X, start, covariance=shape, floor=floor, rounds=ROUNDS, tolerance=TOLERANCE
        )
        try:
            (last,) = deque(steps, maxlen=1)
        except Unsuitable:
            return Rival(-np.inf, attempt)
        assert isinstance(last, Scored)
        return Rival(-np.inf if isinstance(last, Collapsed) else last.log_likelihood, attempt)

    def best() -> Rival:
        return max(map(ended, range(1, ATTEMPTS + 1)), key=lambda one: one.log_likelihood)

    start = hashlib.sha256(weights.tobytes() + covariances.tobytes()).digest()
    return RIVALS.get((problem.key, shape, floor, start), best)


def bic(log_likelihood: float, X: Array, k: int, shape: Covariance) -> float:
    rows, width = X.shape
    spreads = {"full": width * (width + 1) // 2, "diagonal": width, "spherical": 1}[shape]
    return float((k * (1 + width + spreads) - 1) * np.log(rows) - 2 * log_likelihood)


def choice_of_k(components: Components, spread: Spread, settings: Settings, last: Scored) -> Panel:
    def score(log_likelihood: float, k: int) -> float:
        in_data_units = log_likelihood - components.unit_change
        return bic(in_data_units, components.X, k, settings["covariance"])

    ks = np.arange(1, min(len(GLYPHS), len(spread.distinct)) + 1)
    rivals = [best_rival(spread, k, settings) for k in ks.tolist()]
    scores = np.array([score(one.log_likelihood, k) for k, one in enumerate(rivals, 1) if one])
    if not np.isfinite(scores).any():
        why = "This table is too large to fit again for every k."
        if settings["learn"] != "all":
            why = "Choosing k needs an M step that refits everything."
        elif len(scores):
            why = "A component collapses for every k, so there is nothing to compare."
        return panels.Sheet("bic", "Choosing k", [Note(why)])
    own = [] if isinstance(last, Collapsed) else [score(last.log_likelihood, components.k)]
    layout = {
        "xaxis": panels.axis(
            "k (click to choose; the dot is this run)", (0.5, len(ks) + 0.5), whole=True
        ),
        "yaxis": panels.axis("BIC (lower is better)", panels.padded([*scores, *own], 0.1)),
    }
    name = f"best of {ATTEMPTS} short runs" + "; a gap is a collapse" * bool(np.isinf(scores).any())
    marks = [Dot([components.k, one]) for one in own]
    curve = panels.line(ks, scores, name, dots=True)
    return panels.Chart("bic", "Choosing k", [curve], layout, picks="k", marks=marks)
