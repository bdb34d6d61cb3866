"""Judging a model on rows that it has not seen. A `Fit` is only ever handed training rows."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Protocol

import numpy as np

from ..core.arguments import ClassNumbers, checked
from ..core.steps import Array, Record, Step, Steps, Stop
from ..preparation.examples import Examples
from .metrics import (
    Confusion,
    Curves,
    Residuals,
    bias_and_variance,
    error_of,
    least_loss_threshold,
    mcnemar,
    reaches,
)
from .resampling import Split


class Predictor(Hashable, Protocol):
    def predict(self, X: Array) -> Array: ...

    def confidences(self, X: Array) -> Array:
        """A number from 0 to 1 for each class."""

    def log_odds(self, X: Array) -> Array:
        """Returns ln(p / (1 − p)) for the positive class, even where p rounds to 0 or 1."""


Fit = Callable[[Examples], Predictor]
# The same, at one level of whatever is being varied.
FitAt = Callable[[Examples, float], Predictor]


class Results(Record):
    """A model's answers on some rows."""

    examples: Examples
    predicted: Array

    @property
    def error(self) -> float:
        return error_of(self.examples.y, self.predicted, self.examples.classes)

    @property
    def missed(self) -> Array:
        return np.asarray(self.examples.rows[self.predicted != self.examples.y])


def evaluate(model: Predictor, examples: Examples) -> Results:
    return Results(examples, model.predict(examples.X) if len(examples) else examples.y)


class Trained(Step[Predictor]):
    pass


class MatrixStep(Step[Predictor | None]):
    predicted: Array
    matrix: Confusion


class Tallied(MatrixStep):
    i: int


class Totalled(MatrixStep):
    pass


class Singled(MatrixStep):
    positive: int


class Averaged(MatrixStep):
    pass


class Discounted(MatrixStep):
    pass


def count_mistakes(fit: Fit, training: Examples, test: Examples) -> Steps:
    model = fit(training)  #: fit the model to the training rows
    yield Trained(model)
    return (yield from tally(model, test.y, model.predict(test.X), test.classes))


@checked
def tally(
    model: Predictor | None, truth: ClassNumbers, predicted: ClassNumbers, classes: int
) -> Steps:
    matrix = Confusion(np.zeros((classes, classes), int))
    for i in range(len(truth)):  #: for each test row
        matrix = matrix.adding(truth[i], predicted[i])  #: add 1 at (true, predicted class)
        yield Tallied(model, predicted, matrix, i)
    yield Totalled(model, predicted, matrix)  #: accuracy ← right / all
    for positive in range(classes):  #: for each class: precision, recall and F1
        yield Singled(model, predicted, matrix, positive)
    yield Averaged(model, predicted, matrix)  #: average them over the classes
    yield Discounted(model, predicted, matrix)  #: κ ← the agreement beyond chance
    return Stop.CONVERGED


class Subtracted(Step[Predictor]):
    residuals: Residuals
    i: int


class Summed(Step[Predictor]):
    residuals: Residuals


class Explained(Summed):
    pass


def measure_residuals(fit: Fit, training: Examples, test: Examples) -> Steps:
    model = fit(training)  #: fit the model to the training rows
    yield Trained(model)
    residuals = Residuals(test.y, model.predict(test.X))
    for i in range(len(test)):  #: for each test row
        yield Subtracted(model, residuals, i)  #: e ← y − ŷ
    yield Summed(model, residuals)  #: MSE ← the mean of e²,  MAE ← the mean of |e|
    yield Explained(model, residuals)  #: R² ← 1 − MSE / (MSE of predicting the mean)
    return Stop.CONVERGED


class ThresholdStep(Step[Predictor | None]):
    """In the `matrix`, class 1 is the positive one and class 0 is all the others."""

    scores: Array
    curves: Curves
    threshold: float
    matrix: Confusion


class Lowered(ThresholdStep):
    """`place` is this threshold's among those of the curves."""

    place: int


class Priced(ThresholdStep):
    pass


class Decided(ThresholdStep):
    loss: float


def weigh_mistakes(
    fit: Fit, training: Examples, test: Examples, positive: int, losses: Array, own: float | None
) -> Steps:
    model = fit(training)  #: fit the model; p ← its probability that a row is positive
    yield Trained(model)
    p, truth = model.confidences(test.X)[:, positive], test.y == positive
    return (yield from sweep(model, truth, p, losses, own, model.log_odds(test.X)))


def sweep(
    model: Predictor | None,
    truth: Array,
    p: Array,
    losses: Array,
    own: float | None,
    log_odds: Array | None = None,
) -> Steps:
    curves = Curves.of(truth, p, log_odds)

    def matrix_at(threshold: float) -> Confusion:
        return Confusion.of(truth, reaches(p, threshold), 2)

    for n, t in enumerate(curves.thresholds):  #: for each threshold t, from high to low
        matrix = Confusion.of(truth, curves.places <= n, 2)
        yield Lowered(model, p, curves, t, matrix, n)  #: predict positive if p ≥ t; plot it
    t = least_loss_threshold(losses)  #: t ← the threshold of least expected loss
    yield Priced(model, p, curves, t, matrix_at(t))
    t = t if own is None else own  #: decide at t, or at your own threshold
    matrix = matrix_at(t)
    yield Decided(model, p, curves, t, matrix, float((matrix.counts * losses).sum()))
    return Stop.CONVERGED


def sweep_scores(truth: Array, s: Array, losses: Array, chosen: float) -> Steps:
    """Scores that are not probabilities: the losses can price a threshold, but not set one."""
    curves = Curves.of(truth, s)
    for n, t in enumerate(curves.thresholds):  #: for each threshold t, from high to low
        matrix = Confusion.of(truth, curves.places <= n, 2)
        yield Lowered(None, s, curves, t, matrix, n)  #: predict positive if the score ≥ t; plot it
    matrix = Confusion.of(truth, reaches(s, chosen), 2)  #: decide at the chosen threshold
    yield Decided(None, s, curves, chosen, matrix, float((matrix.counts * losses).sum()))
    return Stop.CONVERGED


class Validated(Step[Predictor]):
    place: int
    split: Split
    results: Results


class Pooled(Step[None]):
    """A bootstrap sample that leaves no row out has no error, and is not among the `errors`."""

    errors: Array


def cross_validate(fit: Fit, examples: Examples, splits: Iterable[Split]) -> Steps:
    errors = []
    for place, split in enumerate(splits):  #: for each way to split the rows
        model = fit(examples.taking(split.training))  #: fit a new model on one part
        results = evaluate(model, examples.taking(split.held))  #: score the model on the other
        yield Validated(model, place, split, results)
        errors += [results.error] if len(split.held) else []
    yield Pooled(None, np.array(errors))  #: report the scores' mean and their spread
    return Stop.CONVERGED


class Divided(Step[None]):
    pass


class Tried(Step[Predictor]):
    level: float
    training: Results
    validation: Results


class Chosen(Step[Predictor]):
    best: Tried


class Tested(Chosen):
    test: Results


def attempt(fit: FitAt, level: float, training: Examples, validation: Examples) -> Tried:
    model = fit(training, level)
    return Tried(model, level, evaluate(model, training), evaluate(model, validation))


def tune(
    fit: FitAt, levels: Sequence[float], training: Examples, validation: Examples, test: Examples
) -> Steps:
    yield Divided(None)  #: split the rows: training, validation and test
    tried = []
    for level in levels:  #: for each value of the setting, simplest first
        tried.append(attempt(fit, level, training, validation))  #: fit, and score on validation
        yield tried[-1]
    best = min(tried, key=lambda step: step.validation.error)  #: keep the simplest of the best
    yield Chosen(best.model, best)
    yield Tested(best.model, best, evaluate(best.model, test))  #: score it on the test rows, once
    return Stop.CONVERGED


def vary(
    fit: FitAt, levels: Sequence[float], training_at: Callable[[float], Examples], held: Examples
) -> Steps:
    for level in levels:  #: for each value to be tried
        training = training_at(level)  #: prepare the training rows
        yield attempt(fit, level, training, held)  #: fit; measure training and validation error
    return Stop.CONVERGED


class Decomposed(Step[None]):
    bias: float
    variance: float


def refit(fit: Fit, training: Examples, samples: Iterable[Split], held: Examples) -> Steps:
    answers = []
    for place, sample in enumerate(samples):  #: for each resample of the training rows
        model = fit(training.taking(sample.training))  #: fit a model to it
        results = evaluate(model, held)  #: predict the validation rows
        yield Validated(model, place, sample, results)
        answers.append(results.predicted)
    parts = bias_and_variance(held.y, np.array(answers), held.classes)
    yield Decomposed(None, *parts)  #: bias ← their joint error; variance ← their spread
    return Stop.CONVERGED


class ContestStep(Step[Mapping[str, Predictor]]):
    """The models of the latest fold. `right` says, for each, which rows it has got right so far."""

    right: Mapping[str, Array]


class Contested(ContestStep):
    place: int
    split: Split


class Paired(ContestStep):
    """`table` is by whether the first is right (row 1) and whether the second is (column 1)."""

    table: Confusion


class Doubted(Paired):
    p: float


class Weighed(Doubted):
    difference: float


def compare(
    fits: Mapping[str, Fit], examples: Examples, folds: Iterable[Split], first: str, second: str
) -> Steps:
    right = {name: np.zeros(len(examples), bool) for name in fits}
    for place, split in enumerate(folds):  #: for each fold
        training, held = examples.taking(split.training), examples.taking(split.held)
        models = {name: fit(training) for name, fit in fits.items()}  #: fit all on the other folds
        right = {name: rows.copy() for name, rows in right.items()}
        for name, model in models.items():
            right[name][split.held] = model.predict(held.X) == held.y  #: test them on this one
        yield Contested(models, right, place, split)
    table = Confusion.of(right[first], right[second], 2)
    b, c = table.counts[1, 0], table.counts[0, 1]  #: b, c ← the rows only A, only B got right
    yield Paired(models, right, table)
    p = mcnemar(b, c)  #: p ← how often fair coins split so unevenly
    yield Doubted(models, right, table, p)
    yield Weighed(models, right, table, p, (b - c) / table.total)  #: ask if the gap matters
    return Stop.CONVERGED
