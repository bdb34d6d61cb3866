"""Any number of classes, from two-class support vector machines."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Annotated, Literal

import numpy as np
import scipy

from .core.settings import Range
from .core.steps import Array, Record, Step, Steps, Stop
from .kernels import LINEAR, Kernel, Power
from .svm import ROUNDING, Allowance, Duel, Machine, optimise

Cost = Annotated[float, Range(1e-6, 1e12, log=True)]
Margin = Literal["soft", "hard"]
Multiclass = Literal["one_vs_one", "one_vs_all"]
Positive = Literal["last", "first"]
Handover = Literal["early", "late"]

MOST_NUMBERS_AT_ONCE = 200_000
SMO_WORK, FEWEST_PAIRS, CRAWLING_PAIRS = 60_000_000, 1000, 3000
MOST_ROWS_ON_A_PLANE, LONG_WORK = 2000, 40_000_000_000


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

    @property
    def is_written_out(self) -> bool:
        """Whether every machine has its w, which is quicker and surer than a sum of kernels."""
        return all(m.lifted_w is not None or m.duel.kernel is LINEAR for m in self.machines)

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
        kernel = self.machines[0].duel.kernel
        if isinstance(kernel, Power) and self.is_written_out:
            W = np.array([m.w if m.lifted_w is None else m.lifted_w for m in self.machines])
            for block in _blocks(Z, max(W.shape)):
                yield self._biased(W @ kernel.lift(block).T)
            return
        centres, weights = self._support_vectors()
        for block in _blocks(Z, max(len(centres), len(self.machines))):
            yield self._biased(weights @ kernel(centres, block))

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


def _blocks(Z: Array, numbers_per_row: int) -> Iterator[Array]:
    size = max(1, MOST_NUMBERS_AT_ONCE // numbers_per_row)
    return (Z[start : start + size] for start in range(0, max(1, len(Z)), size))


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


def most_pairs_for(
    duels: Sequence[Duel], work: float = LONG_WORK, *, handover: Handover = "early"
) -> int:
    """When each machine's SMO hands over at the latest. Links name steps, so this must not change.

    Only a table too large for a plane is limited by `work`. It gets longer if that allows, since
    its last step may be too costly to lean on.
    """
    rows = len(duels[0].X)
    pairs = max(FEWEST_PAIRS, SMO_WORK // sum(len(duel.rows) + 2000 for duel in duels))
    if rows <= MOST_ROWS_ON_A_PLANE:
        return pairs if handover == "late" else min(pairs, max(CRAWLING_PAIRS, 10 * rows))
    affordable = int(work / sum(map(_price_of_pair, duels)))
    return max(10, min(5 * rows, affordable), min(pairs, 2 * affordable))


def _price_of_pair(duel: Duel) -> int:
    """In multiplications, or what takes as long."""
    return 50_000 + len(duel.rows) * (40 + len(duel.X.T))


def train(
    duels: Sequence[Duel], classes: int, most_pairs: int, spare: Allowance | None = None
) -> Steps:
    """Each machine may take `most_pairs` pairs, and then has `spare` for its last step."""
    machines = []
    for duel in duels:
        allowance = spare or Allowance(most_pairs * _price_of_pair(duel))
        machines.append((yield from optimise(duel, most_pairs, allowance)))
    if classes > 2:  #: repeat for each machine; most votes, or the top score, wins
        yield Combined(Committee(tuple(machines), classes))
    optimal = all(machine.is_optimal for machine in machines)
    return Stop.CONVERGED if optimal else Stop.OUT_OF_BUDGET
