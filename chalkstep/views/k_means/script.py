"""The script's model: scikit-learn's where it would take the page's steps, or else those steps."""

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.k_means import nearest, unused
from chalkstep.algorithms.numerics.rounding import ROUNDING_ERROR
from chalkstep.algorithms.numerics.search import squared_distances
from chalkstep.contract.abilities import Estimator

from .clustering import Clustering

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


def estimator(clustering: Clustering, rounds: int) -> Estimator:
    X, start = clustering.problem.X, f"np.array({clustering.history[0].tolist()})"
    every = *clustering.assigning_centres.values(), clustering.history[-1]
    if not all(_is_clear_cut(X, centres) for centres in every):
        caveat = "It numbers the clusters from 0, not 1."
        return Estimator(LLOYD.splitlines(), f"Lloyd({start}, rounds={rounds})", caveat)
    return Estimator(
        ["from sklearn.cluster import KMeans"],
        f"KMeans({clustering.k}, init={start}, n_init=1, tol=0, max_iter={rounds})",
        "It starts from the same centres. scikit-learn numbers the clusters from 0, not 1.",
    )


def _is_clear_cut(X: Array, centres: Array) -> bool:
    """Whether every cluster gets a point, and no point is near a tie. scikit-learn finds distances
    from the squares of the coordinates, so its rounding error is a share of those."""
    if len(centres) == 1:
        return True
    first, second = np.sort(squared_distances(X, centres), axis=1).T[:2]
    blur = ROUNDING_ERROR * (np.square(X).sum(axis=1).max() + second)
    return bool((second - first > blur).all()) and not unused(nearest(X, centres), len(centres))
