"""The features and labels that the perceptron is given."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from chalkstep.algorithms import perceptron
from chalkstep.algorithms.core.settings import settings_of
from chalkstep.algorithms.core.steps import Array, Steps
from chalkstep.algorithms.perceptron import Line, Zero
from chalkstep.algorithms.preparation.features import expand, powers_for
from chalkstep.preparing.limits import MOST_FEATURES
from chalkstep.preparing.problem import Problem
from chalkstep.preparing.refusal import Refusal
from chalkstep.settings.shared import Settings
from chalkstep.vocabulary.blocks import Offer, Value
from chalkstep.vocabulary.digits import Digits, digits_for
from chalkstep.vocabulary.sums import MOST_TERMS, products, sum_of_products
from chalkstep.vocabulary.text import count, monomial, num, vec, vec_factor

from .spelling import Spelling


class Setup:
    def __init__(self, problem: Problem, settings: Settings) -> None:
        self.problem, self.settings = problem, settings
        inputs = len(problem.names)
        has_products = settings["extra"] in ("product", "quadratic")
        if has_products and inputs * (inputs + 1) > 2 * MOST_FEATURES:
            raise Refusal(
                f"Products of {inputs} columns pass the limit of {MOST_FEATURES:,} features."
            )
        self.powers = powers_for(inputs, settings["extra"])
        self.X = expand(problem.X, self.powers)
        self.binary = len(problem.classes) == 2
        self.plus = problem.plus
        self.y = np.where(problem.y == self.plus, 1, -1) if self.binary else problem.y
        self.intercept: bool = settings["intercept"]
        self.zero: Zero = settings["zero"] if self.binary else "mistake"
        self.spelling = Spelling(settings["notation"] == "theta", self.intercept)
        self._check_start()
        # A bias that was given before the bias term was switched off is ignored.
        self.start = settings["start"][: len(self.powers) + self.intercept]

    def steps(self) -> Steps:
        train = perceptron.train if self.binary else perceptron.train_classes
        chosen = {setting.name: self.settings[setting.name] for setting in settings_of(train)}
        return train(self.X, self.y, **chosen)

    def _check_start(self) -> None:
        start, needed = self.settings["start"], len(self.powers) + self.intercept
        from_zero = Offer("Start from zero", {"start": ""})
        if start and not self.binary:
            raise Refusal("With more than two classes, the weights start at zero.", from_zero)
        if start and len(start) not in (needed, len(self.powers) + 1):
            which = self.spelling("the weights, then b") if self.intercept else "the weights"
            raise Refusal(f"The start needs {count(needed, 'number')} here: {which}.", from_zero)

    @cached_property
    def names(self) -> list[str]:
        return [monomial(row, self.problem.names) for row in self.powers]

    @cached_property
    def noise(self) -> float:
        return perceptron.rounding_noise(self.X, self.settings["rate"])

    def rival(self, line: Line, i: int) -> int:
        return perceptron.rival(line.w @ self.X[i] + line.b, self.y[i], self.noise)[0]

    def weights(self, line: Line) -> Array:
        """With the bias last, if there is one."""
        return np.append(line.w, line.b) if self.intercept else line.w

    def score_terms(self, line: Line, x: Array, point: int = 0) -> tuple[str, list[Value]]:
        if self.intercept:
            return sum_of_products(line.w, x, float(line.b), point)
        return products(line.w, x, point=point)

    def weights_text(self, line: Line, more: int = 0) -> str:
        full, say = Digits(more), self.spelling
        bias = f", {say('b')} = {full(num(float(line.b)))}" if self.intercept else ""
        return f"{say('w')} = {full(vec(line.w, MOST_TERMS))}{bias}"

    def digits(self, line: Line) -> Digits:
        return digits_for(line.w, float(line.b), self.X)

    def errors(self, model: Line) -> int:
        return int(np.sum(model.predict(self.X) != self.y))

    def predict(self, model: Line, X: Array) -> Array:
        answers = model.predict(expand(X, self.powers))
        return np.where(answers > 0, self.plus, 1 - self.plus) if self.binary else answers


def brief(values: Iterable[float]) -> str:
    return vec_factor(values, MOST_TERMS)
