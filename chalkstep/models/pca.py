"""The learner of principal components."""

from typing import Annotated

import numpy as np

from chalkstep.algorithms import pca
from chalkstep.algorithms.core.settings import Range
from chalkstep.algorithms.core.steps import Array, Steps
from chalkstep.algorithms.numerics.rounding import ROUNDING_ERROR
from chalkstep.algorithms.pca import Components, Divisor
from chalkstep.algorithms.preparation.examples import Examples
from chalkstep.contract import Estimator, Learner, NoScript
from chalkstep.settings import Extent, SeededSettings, control

from .origin import moving_to, origin_for

# Variances that are nearer than this share of the largest leave their directions to rounding.
LEAST_GAP = 1e-11
AS_ON_THE_PAGE = [
    "for v in model.components_:  # as on the page, the first of its largest entries is positive",
    "    v *= np.sign(v[abs(v).round(9).argmax()])",
]
TIED = (
    "Two components have the same variance, to within rounding, so scikit-learn could choose "
    "other directions for them."
)


class ComponentSettings(SeededSettings, of=[pca.analyse]):
    components: Annotated[int, Range(1, 200)] | None = control(
        "Components kept", main=True, extent=Extent(1, 20), of_data=True, default=None
    )
    divisor: Divisor = control(
        "Covariance divides by",
        "Standardising follows it. The directions and the shares are the same either way.",
        names={"n": "n", "n-1": "n − 1, as scikit-learn does"},
        convention=True,
    )


class Pca(Learner[ComponentSettings, Components]):
    """Its steps also try the unit vector `u`, which by default lies along the first column."""

    def __init__(self, rows: Examples, settings: ComponentSettings, u: Array | None = None) -> None:
        super().__init__(rows, settings)
        width = rows.X.shape[1]
        self.kept = min(settings.components or (2 if width > 2 else 1), width)
        self.u = np.eye(width)[0] if u is None else u

    def steps(self) -> Steps:
        return pca.analyse(self.rows.X, self.kept, self.u, divisor=self.settings.divisor)

    def predict(self, model: Components, X: Array) -> Array:
        """Returns each row's scores on the components that are kept."""
        return model.project(X)

    def estimator(self, model: Components, X: Array) -> Estimator:
        if _has_arbitrary_scores(X, model):
            raise NoScript(TIED)
        return Estimator(
            ["from sklearn.decomposition import PCA"],
            f"PCA(n_components={min(model.kept, len(self.rows))}, svd_solver='full')",
            "This prints each row's scores. scikit-learn's variances divide by n − 1.",
            method="transform",
            preparations=moving_to(origin_for(self.rows.X)),
            adjustments=AS_ON_THE_PAGE,
        )


def _has_arbitrary_scores(X: Array, model: Components) -> bool:
    """Says whether the scores depend on a choice among components of equal variance. They do
    unless every point scores 0 on those."""
    ties = -np.diff(model.variances) < LEAST_GAP * model.variances[0]
    if not ties[: model.kept].any():
        return False
    sizes = abs(model.project(X, len(model.variances))).max(axis=0)
    return bool(sizes[ties.argmax() :].max() > ROUNDING_ERROR * sizes.max())
