"""A network's output function and its loss, which differ from one textbook to another."""

from typing import Literal

import numpy as np

from ..core.steps import Array, Record
from ..gradient_descent.losses import LOGISTIC, SOFTMAX, SQUARED, baseline_of, sigmoid, softmax
from ..gradient_descent.objective import Reduction, is_halved, is_summed

LossName = Literal["cross_entropy", "squared"]
OutputName = Literal["sigmoid", "linear"]


class Scoring(Record):
    """How the last layer's scores become a loss. The points' losses are summed, or else averaged.
    Only a squared loss is ever halved."""

    output: Literal["sigmoid", "linear", "softmax"]
    is_squared: bool
    is_halved: bool
    is_summed: bool
    has_classes: bool

    @property
    def share(self) -> float:
        return 0.5 if self.is_halved else 1.0

    @property
    def reduction(self) -> Reduction:
        if self.is_halved:
            return "half_sum" if self.is_summed else "half_mean"
        return "sum" if self.is_summed else "mean"

    def divisor(self, points: int) -> int:
        return 1 if self.is_summed else points

    def outputs(self, z: Array) -> Array:
        """Returns what the output function makes of the scores."""
        if self.output == "linear":
            return z
        return softmax(z) if self.output == "softmax" else sigmoid(z)

    def measure(self, z: Array, y: Array) -> tuple[Array, Array]:
        """Returns the loss at each output and point, and δ = ∂loss/∂z."""
        if self.is_squared and self.output == "sigmoid":
            a = sigmoid(z)
            return self.share * (a - y) ** 2, 2 * self.share * (a - y) * a * sigmoid(-z)
        if self.is_squared:
            squares, residuals = SQUARED.measure(z, y)
            return self.share * squares, 2 * self.share * residuals
        if self.has_classes:
            return (SOFTMAX if self.output == "softmax" else LOGISTIC).measure(z, y)
        return y * np.logaddexp(0, -z) + (1 - y) * np.logaddexp(0, z), sigmoid(z) - y

    def baseline(self, y: Array) -> float:
        """Returns the loss of giving every point the same answer."""
        if self.is_squared:
            mean = self.share * len(y) * baseline_of(SQUARED, y)
        else:
            mean = baseline_of(SOFTMAX if self.output == "softmax" else LOGISTIC, y)
        return mean * y.shape[1] if self.is_summed else mean


def scoring_for(
    classes: int, loss: LossName | None, output: OutputName | None, reduction: Reduction
) -> Scoring:
    """Returns the nearest scoring that makes sense. Classes never have a linear output, and a
    linear output never has a cross-entropy."""
    kind: Literal["sigmoid", "linear", "softmax"] = "sigmoid"
    is_squared = loss == "squared"
    if classes > 2:
        is_squared = is_squared or (loss is None and output == "sigmoid")
        kind = "sigmoid" if is_squared else "softmax"
    elif not classes:
        kind = output or ("sigmoid" if loss == "cross_entropy" else "linear")
        is_squared = kind == "linear" or loss != "cross_entropy"
    halves = is_squared and is_halved(reduction)
    return Scoring(kind, is_squared, halves, is_summed(reduction), classes > 0)
