"""A problem and its settings, turned into a network to train."""

from functools import cached_property

import numpy as np

from chalkstep.algorithms.core.settings import settings_of
from chalkstep.algorithms.core.steps import Array, Steps
from chalkstep.algorithms.gradient_descent.losses import sigmoid, softmax
from chalkstep.algorithms.neural_network.backpropagation import outputs_of, train
from chalkstep.algorithms.neural_network.layers import Training, training_for
from chalkstep.algorithms.neural_network.output_layer import Scoring, scoring_for
from chalkstep.algorithms.numerics.rounding import mean_of, spreads_of, zero_if_tiny
from chalkstep.algorithms.preparation.features import expand, powers_for
from chalkstep.preparing.problem import MOST_NUMBERS, Problem
from chalkstep.preparing.refusal import Refusal
from chalkstep.settings.typed import Settings
from chalkstep.vocabulary.blocks import Offer
from chalkstep.vocabulary.text import monomial, num, subscript

from .letters import LETTERS
from .targets import further_of

MOST_COLUMNS_TO_COMBINE = 100
# Work is counted in multiplications. A layer's update on no data at all costs about this many,
# and a unit's activation at one point about this many.
WORK_OF_A_LAYER = 80_000
WORK_OF_A_UNIT = 60
# Past a few, weights are quicker to multiply, and their updates begin to count.
FEW_WEIGHTS = 200
WORK_OF_A_WEIGHT = 60
MOST_WORK = 4_000_000_000


class Setup:
    """The network predicts (target − `y_shift`) / `y_scale`. `row` is the point to work out."""

    def __init__(self, problem: Problem, settings: Settings) -> None:
        self.problem, self.settings = problem, settings
        self.powers = _extra_powers(problem, settings)
        self.letters = LETTERS[settings["notation"]]
        self.conventions = {name: settings[name] for name in ("loss", "output", "reduction")}
        self.further, further = further_of(problem, settings)
        amounts = np.column_stack([problem.answers, further])
        if not problem.classes and not ((amounts >= 0) & (amounts <= 1)).all():
            # A sigmoid could never reach these targets.
            self.conventions["output"] = "linear"
        self.scoring = scoring_for(len(problem.classes), **self.conventions)
        is_linear = self.scoring.output == "linear"
        self.squashes_amounts = not (is_linear or problem.classes)
        can_scale = is_linear and len(problem.y) > 1 and not self.further
        self.scales_target = problem.plan.standardise and can_scale
        self.y_shift, self.y_scale = 0.0, 1.0
        if self.scales_target:
            amounts = problem.y[:, None]
            self.y_shift, self.y_scale = mean_of(amounts).item(), spreads_of(amounts).item()
        # With one output, the classes that have y = 0 and y = 1.
        self.pair = [1 - problem.plus, problem.plus] if len(problem.classes) == 2 else []
        self.training = self._training(problem.X, problem.y, further[problem.train])
        self.testing = self._training(problem.X_test, problem.y_test, further[problem.is_test])
        self.network = self.training.network
        self.row = int((problem.rows[problem.train] + 1 == settings["point"]).argmax())
        self.point = problem.number(self.row)
        self.inspected = min(settings["inspect"], settings["epochs"])
        self.updates_per_epoch = -(-len(problem.X) // (settings["batch"] or len(problem.X)))
        self.loss_name, self.short_loss_name = _loss_names(self.scoring)
        if self.scales_target:
            self.loss_name = f"standardised {self.short_loss_name}"
        self.feature_names = self.names_from(
            [f"x{subscript(n)}" for n, _ in enumerate(problem.names, 1)]
            if len(problem.names) > 1
            else ["x"]
        )

    @cached_property
    def work_of_an_epoch(self) -> int:
        network = self.network
        few, many = min(network.size, FEW_WEIGHTS), max(network.size - FEW_WEIGHTS, 0)
        per_update = (network.depth + 1) * WORK_OF_A_LAYER + WORK_OF_A_WEIGHT * many
        overhead = (self.updates_per_epoch + 1) * per_update
        per_point = 4 * few + many + WORK_OF_A_UNIT * sum(network.widths[1:])
        return int(overhead + len(self.problem.points) * per_point)

    @cached_property
    def baseline(self) -> float:
        return self.scoring.baseline(self.training.targets)

    def steps(self, epochs: int, rate_factor: float = 1.0) -> Steps:
        chosen = {setting.name: self.settings[setting.name] for setting in settings_of(train)}
        chosen |= {"epochs": epochs, "rate": chosen["rate"] * rate_factor}
        return train(self.training, self.row, **chosen)

    def in_data_units(self, loss: float) -> float:
        return loss * self.y_scale**2

    def wrong(self, theta: Array) -> int:
        return int((self.predict(theta, self.problem.X) != self.problem.y).sum())

    def names_from(self, inputs: list[str]) -> list[str]:
        return inputs if self.powers is None else [monomial(row, inputs) for row in self.powers]

    def features(self, X: Array) -> Array:
        return X if self.powers is None else expand(X, self.powers)

    def outputs(self, theta: Array, X: Array) -> list[Array]:
        if X is self.problem.X or X is self.problem.X_test:
            ready = self.training if X is self.problem.X else self.testing
            return outputs_of(self.network, theta, ready.features)
        return outputs_of(self.network, theta, self.features(X).T)

    def amounts(self, theta: Array, X: Array) -> Array:
        """A row for each target, in the data's units."""
        scores = self.outputs(theta, X)[-1]
        if self.squashes_amounts:
            return sigmoid(scores)
        return zero_if_tiny(scores * self.y_scale + self.y_shift, abs(self.y_shift))

    def predict(self, theta: Array, X: Array) -> Array:
        if not self.problem.classes:
            return np.asarray(self.amounts(theta, X)[0])
        scores = self.outputs(theta, X)[-1]
        return np.asarray(np.take(self.pair, scores[0] > 0) if self.pair else scores.argmax(axis=0))

    def probabilities(self, theta: Array, X: Array) -> Array:
        scores = self.outputs(theta, X)[-1]
        return (
            sigmoid(np.vstack([-scores, scores]))[self.pair] if self.pair else softmax(scores)
        ).T

    def layer_name(self, layer: int) -> str:
        if layer == self.network.depth:
            return "the output layer"
        return "the hidden layer" if self.network.depth == 2 else f"hidden layer {layer}"

    def unit_names(self, layer: int) -> list[str]:
        """Short names, for tables."""
        width = self.network.widths[layer]
        if layer == 0:
            return self.feature_names
        if layer < self.network.depth:
            return [f"unit\N{NO-BREAK SPACE}{n}" for n in range(1, width + 1)]
        if self.further:
            return [self.problem.plan.target or "", *self.further]
        return list(self.problem.tags) if width > 1 else ["output"]

    def unit_labels(self, layer: int) -> list[str]:
        """Short names, for tables of several layers."""
        where = f", layer {layer}" * (layer < self.network.depth > 2)
        return [name + where for name in self.unit_names(layer)]

    def unit_name(self, layer: int, unit: int) -> str:
        """A name that can stand alone in a sentence."""
        name = self.unit_names(layer)[unit]
        if layer == self.network.depth:
            return f"the output for {name}" if self.network.widths[layer] > 1 else "the output"
        return f"{name} of {self.layer_name(layer)}" if layer else name

    def weighted_sum(self, b: float, terms: str) -> tuple[str, list[str]]:
        """A template and its first values: the terms, after any bias."""
        return (f"@ + {terms}", [num(b)]) if self.network.intercept else (terms, [])

    def worked_unit(self, layer: int) -> int:
        return int(min(self.settings["unit"], self.network.widths[layer])) - 1

    def _training(self, X: Array, y: Array, further: Array) -> Training:
        classes = len(self.problem.classes)
        names = "hidden", "activation", "penalty", "strength", "intercept"
        targets = y == self.problem.plus if self.pair else y
        if self.scales_target:
            nearness = min(abs(self.y_shift), 1e3 * self.y_scale)
            targets = zero_if_tiny(y - self.y_shift, nearness) / self.y_scale
        chosen = {name: self.settings[name] for name in names}
        return training_for(
            self.features(X), targets, classes, further, **chosen, **self.conventions
        )


def _loss_names(scoring: Scoring) -> tuple[str, str]:
    """In full, and in short."""
    if not scoring.is_squared:
        name = "summed " * scoring.is_summed + "cross-entropy"
        return name, name
    name, short = "mean squared error", "MSE"
    if scoring.is_summed:
        name, short = "sum of squared errors", "SSE"
    return "halved " * scoring.is_halved + name, "half-" * scoring.is_halved + short


def _extra_powers(problem: Problem, settings: Settings) -> Array | None:
    """None where the features are just the inputs."""
    if settings["extra"] == "none":
        return None
    if len(problem.names) <= MOST_COLUMNS_TO_COMBINE:
        powers = powers_for(len(problem.names), settings["extra"])
        if len(powers) * len(problem.points) <= MOST_NUMBERS:
            return powers
    raise Refusal(
        f"{len(problem.names):,} inputs would make too many extra features.",
        Offer("Use no extra features", {"extra": "none"}),
    )
