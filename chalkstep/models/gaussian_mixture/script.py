"""The same mixture in scikit-learn, where that would retrace the run."""

from collections.abc import Sequence

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.gaussian_mixture import Collapsed, Scored, expectation
from chalkstep.algorithms.numerics.covariances import variances_of
from chalkstep.contract import Estimator, NoScript
from chalkstep.models.origin import moving_to, origin_for

from .settings import EmSettings

SHAPES = {"full": "full", "diagonal": "diag", "spherical": "spherical"}
# A component may be this many of its standard deviations from the origin. Unless the covariance is
# full, scikit-learn squares that distance before it subtracts.
FURTHEST = {"full": 1e10, "diagonal": 1e5, "spherical": 1e5}
# Rounding could swap two responsibilities that are nearer than this.
CLOSE = 1e-6


def _obstacle(X: Array, settings: EmSettings, steps: Sequence[Scored]) -> str | None:
    """Returns the reason why scikit-learn would not give this run's result, if there is one."""
    if settings.floor or settings.learn != "all":
        return "scikit-learn's mixtures have no variance floor, and always refit everything."
    if isinstance(steps[-1], Collapsed):
        return "A component collapses, at which scikit-learn raises an error."
    origin, furthest = origin_for(X), FURTHEST[settings.covariance]
    for model in (step.model for step in steps):
        if (abs(model.means - origin) > furthest * np.sqrt(variances_of(model.covariances))).any():
            return "A component is so narrow for its place that scikit-learn would lose its digits."
    r = np.sort(expectation(X, steps[-1].model)[0], axis=1)
    if (np.diff(r[:, -2:]) < CLOSE).any():
        return "Two components share a point equally, so rounding would decide where it goes."
    return None


def estimator_for(
    X: Array, settings: EmSettings, steps: Sequence[Scored], unit_change: float = 0.0
) -> Estimator:
    """Returns the model that retraces a run from the first of these steps to the last, or raises
    NoScript. The script subtracts the `unit_change` from the log-likelihood that it prints."""
    if reason := _obstacle(X, settings, steps):
        raise NoScript(reason)
    start, last = steps[0].model, steps[-1]
    shape, precisions = settings.covariance, np.linalg.inv(start.covariances)
    if shape != "full":
        precisions = variances_of(precisions)[:, 0 if shape == "spherical" else slice(None)]
    origin = origin_for(X)
    given, means = f"{start.means.tolist()}", "model.means_"
    if origin.any():
        given, means = f"{given} - origin", f"({means} + origin)"
    log_likelihood, units = "model.score_samples(X).sum()", ""
    if unit_change:
        log_likelihood += f" - {unit_change}"
        units = "  # in the data's own units"
    return Estimator(
        ["import warnings", "from sklearn.mixture import GaussianMixture"],
        (
            f"GaussianMixture({len(start.weights)}, covariance_type={SHAPES[shape]!r}, "
            f"weights_init={start.weights.tolist()}, means_init={given}, "
            f"precisions_init=np.array({precisions.tolist()}), init_params='random', "
            f"reg_covar=0, tol=0, max_iter={last.round})"
        ),
        "It makes as many rounds from the same start, with its own test of convergence and "
        "that test's warning switched off. scikit-learn numbers the components from 0, not 1.",
        preparations=[
            "warnings.filterwarnings('ignore', '.*did not converge')",
            *moving_to(origin),
        ],
        adjustments=[
            "print('weights:', model.weights_.tolist())",
            f"print('means:', {means}.tolist())",
            "print('covariances:', model.covariances_.tolist())",
            f"print('log-likelihood:', {log_likelihood}){units}",
        ],
    )
