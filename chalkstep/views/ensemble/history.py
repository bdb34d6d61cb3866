"""The errors after each round, and their chart."""

from dataclasses import dataclass

import numpy as np

from chalkstep.algorithms.core.steps import Array, Step
from chalkstep.algorithms.decision_tree.id3 import Node
from chalkstep.algorithms.ensemble.members import Ensemble
from chalkstep.algorithms.ensemble.methods import Added, Grown, Reweighted, Voted, Weighed
from chalkstep.algorithms.numerics.rounding import zero_if_tiny
from chalkstep.preparing.problem import Problem
from chalkstep.vocabulary import panels
from chalkstep.vocabulary.text import num, percent

from .running import RunningTotals

# A rise in the test error must be this many standard errors to count as more than chance.
CLEAR_RISE = 2


@dataclass
class Round:
    """The errors after one round, as shares or mean squares. `judged` rows have been out of bag.
    AdaBoost's tree has a weighted `error`, and for two classes the training error has a `bound`."""

    step: int
    training: float
    test: float | None
    out_of_bag: float | None = None
    judged: int = 0
    error: float | None = None
    bound: float | None = None


class History:
    def __init__(self, problem: Problem) -> None:
        self.problem, self.rounds = problem, list[Round]()
        self.training, self.test = RunningTotals(problem.X), RunningTotals(problem.X_test)
        self.latest_tree: Node | None = None
        self._least_test = np.inf
        self._least_losses = self._latest_losses = np.zeros(0)
        self.measure = "error" if problem.classes else "MSE"

    def note(self, number: int, step: Step[Ensemble]) -> None:
        problem, model = self.problem, step.model
        if isinstance(step, Grown):
            self.latest_tree = step.member.tree
        if isinstance(step, Added):
            training = self.loss(self.training.answers(model), problem.y)
            test = self._tested(model) if len(problem.y_test) else None
            self.rounds.append(Round(number, training, test))
        if isinstance(step, Voted) and len(judged := step.judged):
            self.rounds[-1].out_of_bag = self.loss(step.answers, problem.y[judged])
            self.rounds[-1].judged = len(judged)
        if isinstance(step, Weighed):
            self.rounds[-1].error = step.error
        if isinstance(step, Reweighted) and model.classes == 2:
            self.rounds[-1].bound = self.bound_before(step.round) * step.normaliser

    def _tested(self, model: Ensemble) -> float:
        self._latest_losses = self._losses(self.test.answers(model), self.problem.y_test)
        if (test := float(self._latest_losses.mean())) < self._least_test:
            self._least_test, self._least_losses = test, self._latest_losses
        return test

    @property
    def has_test_error_risen(self) -> bool:
        """Says whether the test error is further above its least than chance would explain, row by
        row. For classes this is McNemar's test, which needs at least five more mistakes."""
        rises = self._latest_losses - self._least_losses
        return bool(rises.sum() > CLEAR_RISE * np.linalg.norm(rises))

    def bound_before(self, m: int) -> float:
        return 1.0 if m == 1 else self.rounds[m - 2].bound or 0.0

    def loss(self, answers: Array, y: Array) -> float:
        return float(self._losses(answers, y).mean())

    def _losses(self, answers: Array, y: Array) -> Array:
        if self.problem.classes:
            return np.asarray(answers != y, float)
        return zero_if_tiny(answers - y, abs(self.problem.y).max()) ** 2

    def written(self, loss: float | None) -> str:
        return "none" if loss is None else percent(loss) if self.problem.classes else num(loss)

    def curves(self) -> dict[str, list[float | None]]:
        """Returns each error after every round, leaving out those that this run lacks."""
        curves: dict[str, list[float | None]] = {
            "training": [one.training for one in self.rounds],
            "test": [one.test for one in self.rounds],
            "out-of-bag": [one.out_of_bag for one in self.rounds],
            "bound": [one.bound for one in self.rounds],
        }
        return {name: curve for name, curve in curves.items() if set(curve) - {None}}

    def chart(self) -> panels.Chart:
        styles = {"training": "model", "test": "change", "out-of-bag": "focus", "bound": "target"}
        trees, curves = np.arange(1, len(self.rounds) + 1), self.curves()
        heights = np.array(list(curves.values()), float)
        traces = [
            panels.line(trees, curve, name, styles[name], dots=len(trees) <= 10)
            for name, curve in zip(curves, heights, strict=True)
        ]
        title = "error rate" if self.problem.classes else "MSE"
        layout = {
            "xaxis": panels.axis("trees", panels.padded([0, len(trees)], 0.02), whole=True),
            "yaxis": panels.axis(title, panels.padded(heights.ravel(), floor=0)),
        }
        stops = np.array([0, *(one.step for one in self.rounds)])
        return panels.Chart("errors", "Error", traces, layout, stops=stops, stays=True)
