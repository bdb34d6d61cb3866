"""Any number of classes, from two-class support vector machines."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Annotated, Literal

import numpy as np
import scipy

from .core.settings import Range
from .core.steps import Array, Record, Step, Steps, Stop
from .kernels import Kernel
from .svm import ROUNDING, Duel, Machine, optimise

Cost = Annotated[float, Range(1e-6, 1e12, log=True)]
Margin = Literal["soft", "hard"]
Multiclass = Literal["one_vs_one", "one_vs_all"]
Positive = Literal["last", "first"]

MOST_NUMBERS_AT_ONCE = 200_000


class Committee(Record):
    """The machines trained so far. Two classes need only one."""

    machines: tuple[Machine, ...]
    classes: int

    @property
    def votes(self) -> bool:
        return self.machines[0].duel.minus is not None

    def scores(self, Z: Array) -> Array:
        """f(z), in a column for each machine."""
        return np.concatenate(list(self._blocks_of_scores(Z)))

    def scores_given(self, K: Array) -> Array:
        """The same, from the kernel between every training row and each z."""
        weights = np.zeros((len(self.machines), len(K)))
        for row, machine in zip(weights, self.machines, strict=True):
            row[machine.duel.rows] = machine.weights
        return self._biased(weights @ K)

    def tally(self, scores: Array) -> Array:
        """Each class's votes or, in one-vs-all, its own machine's score."""
        tally = np.full((len(scores), self.classes), 0.0 if self.votes else -np.inf)
        for machine, f in zip(self.machines, scores.T, strict=True):
            if self.votes:
                tally[:, machine.duel.plus] += f > 0
                tally[:, machine.duel.minus] += f <= 0
            else:
                tally[:, machine.duel.plus] = f
        return tally

    def predict(self, Z: Array) -> Array:
        """A tie goes to the class that sorts first."""
        return np.concatenate([self.tally(f).argmax(axis=1) for f in self._blocks_of_scores(Z)])

    def _blocks_of_scores(self, Z: Array) -> Iterator[Array]:
        centres, weights = self._support_vectors()
        kernel = self.machines[0].duel.kernel
        size = max(1, MOST_NUMBERS_AT_ONCE // max(len(centres), len(self.machines)))
        for start in range(0, max(1, len(Z)), size):
            yield self._biased(weights @ kernel(centres, Z[start : start + size]))

    def _biased(self, sums: Array) -> Array:
        f = sums.T + [machine.b for machine in self.machines]
        return np.where(abs(f) > ROUNDING, f, 0.0)

    def _support_vectors(self) -> tuple[Array, "scipy.sparse.csr_array"]:
        """Every support vector once, however many machines use it, and each machine's weights."""
        rows = [machine.duel.rows[machine.support] for machine in self.machines]
        used, places = np.unique(np.concatenate(rows), return_inverse=True)
        values = np.concatenate([machine.weights[machine.support] for machine in self.machines])
        starts = np.cumsum([0, *map(len, rows)])
        weights = scipy.sparse.csr_array((values, places, starts), shape=(len(rows), len(used)))
        return self.machines[0].duel.X[used], weights


class Combined(Step[Committee]):
    pass


def arrange(
    X: Array,
    y: Array,
    kernel: Kernel,
    *,
    C: Cost = 1.0,
    margin: Margin = "soft",
    multiclass: Multiclass = "one_vs_one",
    positive: Positive = "last",
) -> list[Duel]:
    """The two-class problems that the classes 0, 1, 2, … come down to."""

    def duel(plus: int, minus: int | None) -> Duel:
        rows = np.arange(len(y)) if minus is None else np.flatnonzero((y == plus) | (y == minus))
        signs = np.where(y[rows] == plus, 1.0, -1.0)
        return Duel(X.view(), rows, signs, plus, minus, kernel, C if margin == "soft" else np.inf)

    classes = range(y.max() + 1)
    if multiclass == "one_vs_all" and len(classes) > 2:
        return [duel(one, None) for one in classes]
    return [duel(b, a) if positive == "last" else duel(a, b) for a, b in combinations(classes, 2)]


def train(duels: Sequence[Duel], classes: int, most_pairs: int) -> Steps:
    machines = []
    for duel in duels:
        machines.append((yield from optimise(duel, most_pairs)))
    if classes > 2:  #: repeat for each machine; most votes, or the top score, wins
        yield Combined(Committee(tuple(machines), classes))
    optimal = all(machine.is_optimal for machine in machines)
    return Stop.CONVERGED if optimal else Stop.OUT_OF_BUDGET
