"""A model's training and its answers, apart from any page. Each model has one `Learner`, which
its own page, Evaluation, Compare and the scripts all use."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from copy import copy
from typing import Generic, Self, TypeVar

import numpy as np

from chalkstep.algorithms.core.steps import Array, Record, Steps
from chalkstep.algorithms.preparation.examples import Examples
from chalkstep.inputs.dataset import BadInput
from chalkstep.settings.typed import PageSettings

SettingsT = TypeVar("SettingsT", bound=PageSettings)
Model = TypeVar("Model")


class Estimator(Record):
    """The same model in scikit-learn: import lines, an expression, and any caveat.

    It is fitted to class numbers, in `class_order` if there is one. `preparations` come before
    the fit, and `adjustments` follow it.
    A page that splits, scales and fits for itself gives a `program` in place of the expression,
    to run on every row in the data's units.
    """

    imports: Sequence[str]
    expression: str
    caveat: str = ""
    method: str = "predict"
    class_order: Sequence[int] = ()
    adjustments: Sequence[str] = ()
    program: Sequence[str] = ()
    preparations: Sequence[str] = ()


class NoScript(BadInput):
    """scikit-learn cannot be trusted to give the same answers. The message says why."""

    def __init__(
        self, reason: str = "scikit-learn has no model that matches these settings."
    ) -> None:
        super().__init__(reason)


class Learner(ABC, Generic[SettingsT, Model]):
    """Learns from the training `rows`, which are already encoded and scaled. A `Model` is what
    its steps carry, so it can answer with the model of any step."""

    def __init__(self, rows: Examples, settings: SettingsT) -> None:
        self.rows, self.settings = rows, settings

    def __repr__(self) -> str:
        return f"{type(self).__name__}({vars(self.settings)})"

    @abstractmethod
    def steps(self) -> Steps:
        """Starts a fresh run. Every call gives the same steps."""

    @abstractmethod
    def predict(self, model: Model, X: Array) -> Array:
        """Returns class numbers, or amounts."""

    def probabilities(self, model: Model, X: Array) -> Array | None:
        """Returns a column for each class, if the model has probabilities."""
        return None

    def logits(self, model: Model, X: Array) -> Array | None:
        """Returns the probabilities' logarithms up to a constant for each row, for a model whose
        probabilities can be too small for a float."""
        return None

    def scores(self, model: Model, X: Array) -> Array | None:
        """Returns a column for each class, in which higher is likelier, or None if the model has
        no such scores. They rank the rows even where there are no probabilities."""
        return None

    def without_rows(self) -> Self:
        """Returns a copy that still answers but cannot train, for a caller that keeps many fits.
        A learner that makes large arrays from its rows must also drop those."""
        light = copy(self)
        light.rows = self.rows.taking(np.arange(0))
        return light

    def estimator(self, model: Model, X: Array) -> Estimator:
        """Returns scikit-learn's equivalent, if that is sure to answer as the final `model` does
        for the rows `X`. Otherwise it raises NoScript.

        Where the script depends on how the run went, the view must override its own `estimator`.
        """
        raise NoScript()
