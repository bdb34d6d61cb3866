"""Any number of classes, from two-class support vector machines."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Annotated, Literal

import numpy as np

from ..core.arguments import ClassNumbers, Queries, Table, checked
from ..core.settings import Range
from ..core.steps import Array, Record, Step, Steps, Stop
from ..numerics.blocks import blocks
from .finishing import WorkLimit
from .kernels import LINEAR, Kernel, Power
from .machine import SMO_NOISE, BinaryProblem, Machine
from .smo import optimise

Cost = Annotated[float, Range(1e-6, 1e12, log=True)]
Margin = Literal["soft", "hard"]
Multiclass = Literal["one_vs_one", "one_vs_all"]
Positive = Literal["last", "first"]
Handover = Literal["early", "late"]

SMO_WORK, FEWEST_PAIRS, CRAWLING_PAIRS = 60_000_000, 1000, 3000
MOST_ROWS_ON_A_PLANE, LONG_WORK = 2000, 40_000_000_000


class SvmClassifier(Record):
    """The machines trained so far. Two classes need only one."""

    machines: tuple[Machine, ...]
    classes: int

    @property
    def votes(self) -> bool:
        return self.machines[0].problem.minus is not None

    @checked
    def scores(self, Z: Queries) -> Array:
        """Returns f(z), in a column for each machine."""
        return np.concatenate(list(self._blocks_of_scores(Z)))

    def scores_given(self, K: Array) -> Array:
        """Returns the scores, given the kernel between every training row and each z."""
        weights = np.zeros((len(self.machines), len(K)))
        for row, machine in zip(weights, self.machines, strict=True):
            row[machine.problem.rows] = machine.weights
        return self._biased(weights @ K)

    @property
    def is_written_out(self) -> bool:
        """Says whether every machine has its w, which is quicker and more exact than a sum."""
        return all(m.lifted_w is not None or m.problem.kernel is LINEAR for m in self.machines)

    def tally(self, scores: Array) -> Array:
        """Returns each class's votes or, in one-vs-all, its own machine's score."""
        tally = np.full((len(scores), self.classes), 0.0 if self.votes else -np.inf)
        for machine, f in zip(self.machines, scores.T, strict=True):
            if self.votes:
                tally[:, machine.problem.plus] += f > 0
                tally[:, machine.problem.minus] += f <= 0
            else:
                tally[:, machine.problem.plus] = f
        return tally

    @checked
    def predict(self, Z: Queries) -> Array:
        """Returns each row's class. A tie goes to the class that sorts first."""
        return np.concatenate([self.tally(f).argmax(axis=1) for f in self._blocks_of_scores(Z)])

    def _blocks_of_scores(self, Z: Array) -> Iterator[Array]:
        kernel = self.machines[0].problem.kernel
        if isinstance(kernel, Power) and self.is_written_out:
            W = np.array([m.w if m.lifted_w is None else m.lifted_w for m in self.machines])
            for rows in blocks(len(Z), max(W.shape)):
                yield self._biased(W @ kernel.lift(Z[rows]).T)
            return
        # Each support vector meets the kernel once, however many machines use it.
        own = [machine.problem.rows[machine.support] for machine in self.machines]
        used = np.unique(np.concatenate(own))
        terms = [
            (machine.weights[machine.support], np.searchsorted(used, rows))
            for machine, rows in zip(self.machines, own, strict=True)
        ]
        centres = self.machines[0].problem.X[used]
        for rows in blocks(len(Z), max(len(centres), len(self.machines))):
            K = kernel(centres, Z[rows])
            yield self._biased(np.array([weights @ K[places] for weights, places in terms]))

    def _biased(self, sums: Array) -> Array:
        f = sums.T + [machine.b for machine in self.machines]
        return np.where(abs(f) > SMO_NOISE, f, 0.0)


class Combined(Step[SvmClassifier]):
    pass


@checked
def arrange(
    X: Table,
    y: ClassNumbers,
    kernel: Kernel,
    positive: Positive = "last",
    *,
    C: Cost = 1.0,
    margin: Margin = "soft",
    multiclass: Multiclass = "one_vs_one",
) -> list[BinaryProblem]:
    """Splits the classes 0, 1, 2, … into two-class problems."""

    def problem(plus: int, minus: int | None) -> BinaryProblem:
        rows = np.arange(len(y)) if minus is None else np.flatnonzero((y == plus) | (y == minus))
        signs = np.where(y[rows] == plus, 1.0, -1.0)
        return BinaryProblem(
            X.view(), rows, signs, plus, minus, kernel, C if margin == "soft" else np.inf
        )

    classes = range(y.max() + 1)
    if multiclass == "one_vs_all" and len(classes) > 2:
        return [problem(one, None) for one in classes]
    return [
        problem(b, a) if positive == "last" else problem(a, b) for a, b in combinations(classes, 2)
    ]


def most_pairs_for(
    problems: Sequence[BinaryProblem], work: float = LONG_WORK, *, handover: Handover = "early"
) -> int:
    """Returns how many pairs each machine may adjust. Links name steps, so this must not change.

    Only a table that is too large for a plane is limited by `work`. It gets more pairs if the work
    allows, because its last step may be too costly to run.
    """
    rows = len(problems[0].X)
    pairs = max(FEWEST_PAIRS, SMO_WORK // sum(len(problem.rows) + 2000 for problem in problems))
    if rows <= MOST_ROWS_ON_A_PLANE:
        return pairs if handover == "late" else min(pairs, max(CRAWLING_PAIRS, 10 * rows))
    affordable = int(work / sum(map(_price_of_pair, problems)))
    return max(10, min(5 * rows, affordable), min(pairs, 2 * affordable))


def _price_of_pair(problem: BinaryProblem) -> int:
    """Returns the time that one pair takes, counted in multiplications."""
    return 50_000 + len(problem.rows) * (40 + len(problem.X.T))


def train(
    problems: Sequence[BinaryProblem], classes: int, most_pairs: int, limit: WorkLimit | None = None
) -> Steps:
    """Trains each machine for up to `most_pairs` pairs. Its last step then has the `limit`."""
    machines = []
    for problem in problems:  #: repeat for each two-class SVM
        last_step_limit = limit or WorkLimit(most_pairs * _price_of_pair(problem))
        machines.append((yield from optimise(problem, most_pairs, last_step_limit)))
    svm = SvmClassifier(tuple(machines), classes)  #: they vote, or the top score wins
    if classes > 2:
        yield Combined(svm)
    optimal = all(machine.is_optimal for machine in machines)
    return Stop.CONVERGED if optimal else Stop.OUT_OF_BUDGET
