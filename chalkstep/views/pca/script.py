"""The same components in scikit-learn."""

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.numerics.rounding import ROUNDING_ERROR
from chalkstep.algorithms.pca import Components
from chalkstep.contract.learner import Estimator
from chalkstep.models.origin import moving_to, origin_for

# Variances that are nearer than this share of the largest leave their directions to rounding.
LEAST_GAP = 1e-11
AS_ON_THE_PAGE = [
    "for v in model.components_:  # as on the page, the first of its largest entries is positive",
    "    v *= np.sign(v[abs(v).round(9).argmax()])",
]


def estimator(X: Array, model: Components) -> Estimator | None:
    if _has_arbitrary_scores(X, model):
        return None
    return Estimator(
        ["from sklearn.decomposition import PCA"],
        f"PCA(n_components={min(model.kept, len(X))}, svd_solver='full')",
        "This prints each row's scores. scikit-learn's variances divide by n − 1.",
        method="transform",
        preparations=moving_to(origin_for(X)),
        adjustments=AS_ON_THE_PAGE,
    )


def _has_arbitrary_scores(X: Array, model: Components) -> bool:
    """Components of equal variance may be turned together, which matters unless all score 0."""
    ties = -np.diff(model.variances) < LEAST_GAP * model.variances[0]
    if not ties[: model.kept].any():
        return False
    sizes = abs(model.project(X, len(model.variances))).max(axis=0)
    return bool(sizes[ties.argmax() :].max() > ROUNDING_ERROR * sizes.max())
