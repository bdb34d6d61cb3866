"""What a model's scores cost. Scores and targets have a row per output and a column per point."""

from collections.abc import Callable

import numpy as np

from .core.steps import Array, Record

# A residual this small beside its target is rounding error, and by hand would be zero.
ROUNDING = 1e-13


class Loss(Record):
    """`measure` gives each point's loss and its error e, where ∂loss/∂score = `factor` · e.

    The second derivative by the scores never exceeds `curvature`.
    """

    measure: Callable[[Array, Array], tuple[Array, Array]]
    factor: int
    curvature: float


def sigmoid(scores: Array) -> Array:
    return np.asarray(np.exp(-np.logaddexp(0, -scores)))


def log_softmax(scores: Array, axis: int = 0) -> Array:
    # Taking off the highest score changes nothing, and keeps exp from overflowing.
    lowered = scores - scores.max(axis=axis, keepdims=True)
    return np.asarray(lowered - np.log(np.exp(lowered).sum(axis=axis, keepdims=True)))


def softmax(scores: Array, axis: int = 0) -> Array:
    return np.asarray(np.exp(log_softmax(scores, axis)))


def _squared(scores: Array, targets: Array) -> tuple[Array, Array]:
    residuals = scores - targets
    return residuals**2, residuals


def _absolute(scores: Array, targets: Array) -> tuple[Array, Array]:
    sizes = abs(residuals := scores - targets)
    return sizes, np.sign(residuals) * (sizes > ROUNDING * abs(targets))


def _logistic(scores: Array, targets: Array) -> tuple[Array, Array]:
    """The error is p − y, written so that it stays accurate when p is nearly y."""
    signs = 2 * targets - 1
    losses = np.logaddexp(0, -signs * scores)
    return losses, signs * np.expm1(-losses)


def _softmax(scores: Array, targets: Array) -> tuple[Array, Array]:
    logs = log_softmax(scores, axis=-2)
    return -targets * logs, np.exp(logs) - targets


SQUARED = Loss(_squared, factor=2, curvature=2.0)
ABSOLUTE = Loss(_absolute, factor=1, curvature=0.0)
LOGISTIC = Loss(_logistic, factor=1, curvature=0.25)
SOFTMAX = Loss(_softmax, factor=1, curvature=0.5)
