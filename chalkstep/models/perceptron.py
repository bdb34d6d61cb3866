"""The perceptron's settings and its learner."""

from functools import cached_property
from typing import Self

import numpy as np

from chalkstep.algorithms import perceptron
from chalkstep.algorithms.core.settings import Numbers
from chalkstep.algorithms.core.steps import Array, Steps
from chalkstep.algorithms.perceptron import Checked, Line, Order, Passed, Variant, Zero
from chalkstep.algorithms.preparation.examples import Examples
from chalkstep.algorithms.preparation.features import Extra, expand, powers_for
from chalkstep.contract import Estimator, Learner, NoScript
from chalkstep.preparing.limits import MOST_FEATURES, check_copyable
from chalkstep.preparing.refusal import Refusal
from chalkstep.settings import INTERCEPT, POSITIVE, Extent, SeededSettings, control

LARGEST_EXACT = 10_000
ROUNDED_ZERO = "A score here is 0 by hand, and scikit-learn's rounding could give it either sign."


class ModelSettings(SeededSettings, of=[perceptron.train]):
    rate: float = control("Learning rate $rate", main=True, extent=Extent(0.01, 10))
    extra: Extra = control(
        "Extra features",
        "A line in more features is a curve in the plane.",
        main=True,
        names={"product": "x₁x₂", "squares": "x₁² and x₂²", "quadratic": "x₁x₂, x₁² and x₂²"},
        default="none",
    )
    variant: Variant = control(
        "Variant",
        "Pocket answers with the best weights so far; averaged, with the mean of them all.",
        main=True,
    )
    epochs: int = control("Most passes", extent=Extent(1, 1000))
    order: Order = control(
        "Order of points", names={"given": "As given", "shuffled": "Shuffled each pass"}
    )
    start: Numbers = control(
        "Starting weights",
        "The weights, and then any bias.",
        of_data=True,
        shaped_by=("extra", "intercept"),
    )
    zero: Zero = control(
        "A score of zero",
        "Books that predict a class there compare that prediction with the label.",
        names={"mistake": "Is a mistake", "positive": "Predicts +1", "negative": "Predicts −1"},
        # Only two classes have a positive one.
        shown=POSITIVE.control.shown,
        convention=True,
    )
    intercept: bool = INTERCEPT


class Perceptron(Learner[ModelSettings, Line]):
    """`X` has the extra features. With two classes, `y` has the labels −1 and +1."""

    def __init__(self, rows: Examples, settings: ModelSettings) -> None:
        super().__init__(rows, settings)
        _check_width(len(rows), rows.X.shape[1], settings.extra)
        self.powers = powers_for(rows.X.shape[1], settings.extra)
        self.X = expand(rows.X, self.powers)
        self.is_binary = rows.classes == 2
        self.y = np.where(rows.y == rows.positive, 1, -1) if self.is_binary else rows.y
        self.zero: Zero = settings.zero if self.is_binary else "mistake"
        # A bias that was given before the bias term was switched off is ignored.
        self.start = settings.start[: len(self.powers) + settings.intercept]

    def without_rows(self) -> Self:
        light = super().without_rows()
        light.X, light.y = self.X[:0].copy(), self.y[:0].copy()
        return light

    def steps(self) -> Steps:
        train = perceptron.train if self.is_binary else perceptron.train_classes
        return train(self.X, self.y, **self.settings.arguments(train))

    def predict(self, model: Line, X: Array) -> Array:
        answers, plus = model.predict(expand(X, self.powers)), self.rows.positive
        return np.where(answers > 0, plus, 1 - plus) if self.is_binary else answers

    def scores(self, model: Line, X: Array) -> Array:
        scores = model.scores(expand(X, self.powers)) / (np.linalg.norm(model.w) or 1)
        return np.outer(scores, np.eye(2)[self.rows.positive]) if self.is_binary else scores

    def training_errors(self, model: Line) -> int:
        return int(np.sum(model.predict(self.X) != self.y))

    @cached_property
    def noise(self) -> float:
        return perceptron.rounding_noise(self.X, self.settings.rate)

    def rival(self, line: Line, i: int) -> int:
        """Returns the wrong class that scores highest for training row i."""
        return perceptron.rival(line.w @ self.X[i] + line.b, self.y[i], self.noise)[0]

    def estimator(self, model: Line, X: Array) -> Estimator:
        settings = self.settings
        is_plain = settings.variant != "pocket" and settings.order == "given"
        # scikit-learn starts from zero, and updates at every score of zero.
        if not (is_plain and self.is_binary and self.zero == "mistake") or any(self.start):
            raise NoScript()
        passes, met_a_zero = 0, False
        for step in self.steps():
            passes += isinstance(step, Passed)
            met_a_zero |= isinstance(step, Checked) and step.updates > 0 and step.margin == 0
        if self._is_left_to_rounding(model, expand(X, self.powers), met_a_zero):
            raise NoScript(ROUNDED_ZERO)
        imports = ["from sklearn.linear_model import SGDClassifier"]
        bias = "" if settings.intercept else ", fit_intercept=False"
        call = (
            'SGDClassifier(loss="perceptron", penalty=None, learning_rate="constant", '
            f"eta0={settings.rate!r}, max_iter={passes}, tol=None, shuffle=False, "
            f"average={settings.variant == 'averaged'}{bias})"
        )
        if settings.extra != "none":
            imports += [
                "from sklearn.pipeline import make_pipeline",
                "from sklearn.preprocessing import FunctionTransformer",
            ]
            products = f"np.prod(X[:, None, :] ** np.array({self.powers.tolist()}), axis=2)"
            call = f"make_pipeline(FunctionTransformer(lambda X: {products}), {call})"
        return Estimator(imports, call, class_order=(1 - self.rows.positive, self.rows.positive))

    def _is_left_to_rounding(self, model: Line, features: Array, met_a_zero: bool) -> bool:
        """Says whether some score is 0 by hand, but might not be in scikit-learn's arithmetic."""
        ends_on_a_point = not model.scores(features).all()
        if ends_on_a_point and self.settings.variant == "averaged":
            return True
        # Sums and products of small sixteenths have no rounding error.
        numbers = np.append(features, self.settings.rate)
        is_exact = (numbers * 16 % 1 == 0).all() and abs(numbers).max() <= LARGEST_EXACT
        return (met_a_zero or ends_on_a_point) and not is_exact


def _check_width(rows: int, inputs: int, extra: Extra) -> None:
    products = inputs * (inputs - 1) // 2 if extra in ("product", "quadratic") else 0
    squares = inputs if extra in ("squares", "quadratic") else 0
    check_copyable(rows, inputs + products + squares)
    if products and inputs + products > MOST_FEATURES:
        raise Refusal(f"Products of {inputs} columns pass the limit of {MOST_FEATURES:,} features.")
