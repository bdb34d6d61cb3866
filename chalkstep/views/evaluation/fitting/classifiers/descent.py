"""A linear, logistic or softmax regression as a model to judge."""

from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.numerics.rounding import zero_if_tiny
from chalkstep.algorithms.preparation.examples import Examples
from chalkstep.algorithms.preparation.polynomials import feature_count
from chalkstep.contract import Estimator, NoScript
from chalkstep.models.descent import scripts
from chalkstep.models.descent.learner import Descent
from chalkstep.models.descent.settings import ModelSettings
from chalkstep.preparing.refusal import Refusal
from chalkstep.vocabulary.blocks import Block, Offer

from ...settings import EvaluationSettings
from ..budget import Budget
from ..case import Case
from ..fitted import Trial
from .base import Classifier, check_ranking, ranking_from_logits

MOST_FEATURES = 500
# The two libraries' probabilities may differ by this much, as their solvers stop in other places.
SLACK = 1e-5


class JudgedDescent(Classifier[Descent, Array]):
    title = "Descent"
    description = "It is a polynomial model with an L2 penalty λ, fitted by descent with momentum."
    symbols: ClassVar = {"degree": "degree", "strength": "λ"}
    regresses = True
    scaling = "always"

    def levels(self, rows: int, columns: int) -> Sequence[float]:
        return _affordable(columns, (1, 2, 3, 4, 5, 7))

    def learner(self, rows: Examples, settings: EvaluationSettings) -> Descent:
        degree = settings.degree
        if (highest := max(_affordable(rows.X.shape[1], range(1, degree + 1)))) < degree:
            raise Refusal(
                f"Descent at degree {degree} makes more than {MOST_FEATURES} features. Lower it.",
                Offer(f"Use degree {highest}", {"degree": str(highest)}),
            )
        fixed = {"penalty": "l2", "optimiser": "momentum", "scale": "standardise"}
        return Descent(rows, ModelSettings(degree=degree, strength=settings.strength, **fixed))

    def train(self, learner: Descent, budget: Budget) -> Any:
        features = len(learner.basis.powers)
        price = 30 + 0.001 * learner.objective.targets.size * (features + 25)
        budget.spent += 0.05 * budget.queries * features
        return budget.drain(learner.run_for(budget.steps_at(price)), price)

    def expansion(self, level: str) -> Sequence[Estimator]:
        return [
            Estimator([f"from sklearn.preprocessing import {name}"], call)
            for name, call in scripts.polynomial_stages(level, standardises=True).items()
        ]

    def ranking(self, positive: int, classes: int) -> Sequence[str]:
        lines = ["logits = model.decision_function(X[test])"]
        if classes == 2:
            lines.append("logits = np.column_stack([np.zeros_like(logits), logits])")
        return [*lines, *ranking_from_logits(positive)]

    def equivalent(self, trials: Sequence[Trial], level: str, threshold: float | None) -> Estimator:
        for trial in trials:
            learner = self.learner_of(trial.fitted)
            if not learner.has_one_minimum:
                raise NoScript()
            if threshold is not None:
                check_ranking(trial, threshold, SLACK)
            elif learner.is_on_a_boundary(trial.fitted.model, trial.X):
                raise NoScript()
        return scripts.linear_model(learner.objective, for_any_rows=True)

    def reasons(self, case: Case, model: Array) -> Iterator[Block]:
        features = zero_if_tiny(self.learner_of(case.fitted).features(case.x[None])[0], 1)
        theta = model.reshape(-1, len(features) + 1)
        return case.linear(theta[:, 1:], theta[:, 0], features)


def _affordable(columns: int, degrees: Sequence[int]) -> list[int]:
    return [d for d in degrees if d == 1 or feature_count(columns, d) <= MOST_FEATURES]
