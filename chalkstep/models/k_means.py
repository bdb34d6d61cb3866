"""The learner of k-means."""

from collections.abc import Sequence

import numpy as np

from chalkstep.algorithms import k_means
from chalkstep.algorithms.core.steps import Array, Steps
from chalkstep.algorithms.k_means import Assigned, nearest, unused
from chalkstep.algorithms.numerics.rounding import ROUNDING_ERROR
from chalkstep.algorithms.numerics.search import squared_distances
from chalkstep.algorithms.preparation.examples import Examples
from chalkstep.contract import Estimator, Learner

from .clustering.settings import ROUNDS, ClusteringSettings

# A script has these steps where scikit-learn would not take the page's.
LLOYD = f'''

class Lloyd:
    """The page's own steps. scikit-learn settles close calls and empty clusters its own way."""

    def __init__(self, centres, rounds):
        self.cluster_centers_, self.rounds = centres, rounds

    def predict(self, X):
        d = ((X[:, None] - self.cluster_centers_) ** 2).sum(axis=2)
        return (d <= d.min(axis=1, keepdims=True) * (1 + {ROUNDING_ERROR})).argmax(axis=1)

    def fit(self, X):
        centres, clusters = self.cluster_centers_, None
        for _ in range(self.rounds):
            previous, clusters = clusters, self.predict(X)
            if np.array_equal(previous, clusters):
                break
            for j in range(len(centres)):
                if j not in clusters:  # it takes the furthest point that can be spared
                    costs = ((X - centres[clusters]) ** 2).sum(axis=1)
                    clusters[np.where(np.bincount(clusters)[clusters] > 1, costs, -1).argmax()] = j
            for j in range(len(centres)):
                own = X[clusters == j]
                centres[j] = own[0] + (own - own[0]).mean(axis=0)
        return self
'''


class LloydSettings(ClusteringSettings, of=[k_means.lloyd]):
    rounds: int = ROUNDS


class KMeans(Learner[LloydSettings, Array]):
    """Starts from the given `centres`, or else from k that k-means++ draws."""

    def __init__(
        self, rows: Examples, settings: LloydSettings, centres: Array | None = None
    ) -> None:
        super().__init__(rows, settings)
        self.centres = centres

    def steps(self) -> Steps:
        X, settings = self.rows.X, self.settings
        if self.centres is None:
            start = k_means.plus_plus(X, settings.k, settings.random())
        else:
            start = k_means.given(self.centres)
        return k_means.lloyd(X, start, rounds=settings.rounds)

    def predict(self, model: Array, X: Array) -> Array:
        """Returns clusters' numbers from 1, as on the page."""
        return np.asarray(k_means.nearest(X, model) + 1, int)

    def estimator(self, model: Array, X: Array) -> Estimator:
        assigning = [step.model for step in self.steps() if isinstance(step, Assigned)]
        return estimator_for(self.rows.X, [*assigning, model], self.settings.rounds)


def estimator_for(X: Array, centres: Sequence[Array], rounds: int) -> Estimator:
    """Returns the model that retraces a run. `centres` has those that each round assigned the
    points to, and then the final ones."""
    start = f"np.array({centres[0].tolist()})"
    if not all(_is_clear_cut(X, one) for one in centres):
        caveat = "It numbers the clusters from 0, not 1."
        return Estimator(LLOYD.splitlines(), f"Lloyd({start}, rounds={rounds})", caveat)
    return Estimator(
        ["from sklearn.cluster import KMeans"],
        f"KMeans({len(centres[0])}, init={start}, n_init=1, tol=0, max_iter={rounds})",
        "It starts from the same centres. scikit-learn numbers the clusters from 0, not 1.",
    )


def _is_clear_cut(X: Array, centres: Array) -> bool:
    """Says whether every cluster gets a point, and no point is near a tie. scikit-learn finds
    distances from the squares of the coordinates, so its rounding error is a share of those."""
    if len(centres) == 1:
        return True
    first, second = np.sort(squared_distances(X, centres), axis=1).T[:2]
    blur = ROUNDING_ERROR * (np.square(X).sum(axis=1).max() + second)
    return bool((second - first > blur).all()) and not unused(nearest(X, centres), len(centres))
