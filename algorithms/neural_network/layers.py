"""The shape of a neural network, and what it is trained on.

θ is flat: layer by layer and unit by unit, a bias and then a weight for each input.
With no `intercept`, the biases keep their places, and stay at zero.
"""

import re
from collections.abc import Callable
from functools import cached_property
from itertools import pairwise
from typing import Annotated, Literal

import numpy as np

from ..core.arguments import Answers, Table, checked
from ..core.settings import Numbers, Pattern
from ..core.steps import Array, Record
from ..gradient_descent.losses import sigmoid
from ..gradient_descent.objective import Reduction
from ..gradient_descent.penalties import Penalised, Penalty, Strength
from .output_layer import LossName, OutputName, Scoring, scoring_for

MOST_NUMBERS_COPIED = 1_000_000
UNITS = "([1-9]|[1-5][0-9]|6[0-4])"

ActivationName = Literal["sigmoid", "tanh", "relu"]
Hidden = Annotated[
    str,
    Pattern(
        rf" *({UNITS}([, ]+{UNITS}){{0,2}}|0|none) *",
        "up to three numbers from 1 to 64, such as 4,4, or none",
    ),
]


class Activation(Record):
    """a = f(z). `slope` is f′(z), worked out from a."""

    name: ActivationName
    apply: Callable[[Array], Array]
    slope: Callable[[Array], Array]


ACTIVATIONS = {
    "sigmoid": Activation("sigmoid", sigmoid, lambda a: a * (1 - a)),
    "tanh": Activation("tanh", np.tanh, lambda a: 1 - a**2),
    "relu": Activation("relu", lambda z: np.maximum(z, 0), np.sign),
}


class Architecture(Record):
    """A network's shape. `widths` counts the features, and then each layer's units."""

    widths: tuple[int, ...]
    activation: Activation
    intercept: bool = True

    @cached_property
    def depth(self) -> int:
        return len(self.widths) - 1

    @cached_property
    def places(self) -> list[Array]:
        """Where each layer's numbers lie in θ: a row for each unit, with the bias first."""
        places, first = [], 0
        for inputs, units in pairwise(self.widths):
            places.append(first + np.arange(units * (1 + inputs)).reshape(units, -1))
            first += places[-1].size
        return places

    @cached_property
    def size(self) -> int:
        return sum(place.size for place in self.places)

    @cached_property
    def learnt(self) -> Array:
        """The places in θ that training changes."""
        first = 0 if self.intercept else 1
        return np.concatenate([place[:, first:].ravel() for place in self.places])

    def tables(self, theta: Array) -> list[Array]:
        return [theta[place] for place in self.places]

    def as_table(self, b: Array, W: Array) -> Array:
        """Returns a layer's numbers as they lie in θ. With no intercept, the biases' are zero."""
        return np.concatenate([(b if self.intercept else np.zeros(len(b)))[:, None], W], axis=1)

    def layers(self, theta: Array) -> list[tuple[Array, Array]]:
        """Returns each layer's column of biases b, and its weights W."""
        return [(table[:, :1], table[:, 1:]) for table in self.tables(theta)]

    def starting_weights(self, start: Numbers, seed: int) -> Array:
        """Returns θ with the given numbers first. The rest are Glorot's uniform draw, in the order
        in which scikit-learn makes it."""
        random, theta = np.random.RandomState(seed), np.empty(self.size)
        for place, (inputs, units) in zip(self.places, pairwise(self.widths), strict=True):
            bound = np.sqrt((2 if self.activation.name == "sigmoid" else 6) / (inputs + units))
            theta[place[:, 1:]] = random.uniform(-bound, bound, (inputs, units)).T
            theta[place[:, 0]] = random.uniform(-bound, bound, units) if self.intercept else 0
        theta[self.learnt[: len(start)]] = start[: len(self.learnt)]
        return theta


class Training(Record, Penalised):
    """A network and its data. `features` and `targets` have a column for each point."""

    network: Architecture
    features: Array
    targets: Array
    scoring: Scoring
    penalty: Penalty
    strength: float

    @property
    def rows(self) -> int:
        return int(self.features.shape[1])

    @cached_property
    def strengths(self) -> Array:
        strengths = np.zeros(self.network.size)
        for place in self.network.places:
            strengths[place[:, 1:]] = self.strength
        return strengths

    def batch(self, rows: Array | None) -> tuple[Array, Array]:
        if rows is None:
            return self.features, self.targets
        return self.features[:, rows], self.targets[:, rows]


@checked
def training_for(
    features: Table,
    y: Answers,
    classes: int,
    further: Array | None = None,
    *,
    hidden: Hidden = "4,4",
    activation: ActivationName = "tanh",
    penalty: Penalty = "none",
    strength: Strength = 0.001,
    loss: LossName | None = None,
    output: OutputName | None = None,
    reduction: Reduction = "mean",
    intercept: bool = True,
) -> Training:
    """Returns a network with its data. `features` has a row for each point. `y` holds class
    numbers or, with no classes, amounts. Any `further` amounts have a column for each output."""
    targets = np.eye(classes)[:, y] if classes > 2 else y[None].astype(float)
    if further is not None and further.size:
        targets = np.vstack([targets, further.T])
    scoring = scoring_for(classes, loss, output, reduction)
    widths = features.shape[1], *map(int, re.findall(r"[1-9]\d?", hidden)), len(targets)
    if penalty == "none" or strength == 0:
        penalty, strength = "none", 0.0
    network = Architecture(widths, ACTIVATIONS[activation], intercept)
    # A contiguous copy is quicker to multiply, but a large table is not worth copying.
    columns = (
        np.ascontiguousarray(features.T) if features.size <= MOST_NUMBERS_COPIED else features.T
    )
    return Training(network, columns, targets, scoring, penalty, strength)
