"""k-means on paper: the clusters and their centres, round by round."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from chalkstep.algorithms.core.recorder import Recorded
from chalkstep.algorithms.core.steps import Array, Step, Stop
from chalkstep.algorithms.k_means import Assigned, Grouped, Moved, Refilled, Settled, Started
from chalkstep.algorithms.numerics.search import squared_distances
from chalkstep.models.clusters import brief
from chalkstep.paper.paper import Paper
from chalkstep.running.run import Run
from chalkstep.settings.shared import Settings
from chalkstep.vocabulary.blocks import Block, Note, Table, formula
from chalkstep.vocabulary.questions import Quantity, Question, Selection
from chalkstep.vocabulary.text import count, in_full, listed, num, subscript, vec

from .view import KMeansView

MOST_BY_HAND, MOST_DISTANCE_TERMS, MOST_ROUNDS = 12, 250, 4
MOST_MEMBERS, MOST_COORDINATES, MOST_IN_A_ROW = 60, 12, 12
# Squared distances within this share of each other may change places when they are rounded.
CLOSE = 0.03


class KMeansPaper(Paper):
    def __init__(self, run: Run, settings: Settings) -> None:
        super().__init__(run, settings)
        assert isinstance(run.view, KMeansView)
        assert isinstance(run.trace.last, Grouped)
        self.view, self.k, self.last = run.view, run.view.k, run.trace.last
        self.steps = [kept.step for kept in run.trace.kept]
        self.rounds = [step for step in self.steps if isinstance(step, Assigned)]

    def statement(self) -> Iterator[Block]:
        problem, centres = self.problem, enumerate(self.view.clustering.history[0])
        starts = listed([f"{_mu(j)} at {self._start(centre)}" for j, centre in centres])
        drawn = ", which k-means++ has drawn" * (self.view.start == "plus_plus")
        yield Note(
            f"Group the points into k = {count(self.k, 'cluster')} by k-means. Start with "
            f"{'centres' if self.k > 1 else 'the centre'} {starts}{drawn}."
        )
        if problem.plan.standardise:
            yield Note(
                "First standardise each column: subtract its mean, and divide by its standard "
                "deviation (with divisor n). Work in those units, with the centres too."
            )
        if words := [one.name for one in problem.plan.inputs if one.word]:
            yield Note(f"Words become inputs that are 1 if true and 0 if not: {listed(words)}.")
        is_cut = self.run.trace.stop is not Stop.CONVERGED
        limit = f", or after {count(self.last.round, 'round')}" * is_cut
        refills = any(isinstance(step, Refilled) for step in self.steps)
        refilling = (
            " Before that, an empty cluster takes the point that is furthest from its own centre, "
            "of those that are not alone."
        )
        yield Note(
            "In each round, every point joins the nearest centre by Euclidean distance (the "
            "lowest-numbered, if they tie). Then each centre moves to the mean of its points."
            f"{refilling * refills} Stop when no point changes cluster{limit}. The cost adds up "
            "each point's squared distance from its own centre:"
        )
        yield formula(r"J = \sum_{i} \|x_i - \mu_{c(i)}\|^2")

    def _start(self, centre: Array) -> str:
        if len(same := np.flatnonzero(np.equal(self.problem.X, centre).all(axis=1))):
            return f"point {self.problem.number(same[0])}"
        given = (float(f"{x:.10g}") for x in self.problem.to_data(centre))
        return f"({', '.join(map(in_full, given))})"

    def is_update(self, step: Step[Any]) -> bool:
        return isinstance(step, Moved | Settled)

    def row(self, number: int, step: Step[Any]) -> Mapping[str, str]:
        assert isinstance(step, Grouped)
        cells = {"round": str(step.round)}
        if len(step.clusters) <= MOST_BY_HAND:
            cells["clusters"] = ", ".join(f"{{{self._members(step, j)}}}" for j in range(self.k))
        else:
            cells["sizes"] = ", ".join(map(str, np.bincount(step.clusters, minlength=self.k)))
        if isinstance(step, Settled):
            cells["new centres"] = "no change"
        elif step.model.size <= MOST_IN_A_ROW:
            cells["new centres"] = ", ".join(map(brief, step.model))
        return cells | {"cost J": num(step.cost)}

    def _members(self, step: Grouped, j: int) -> str:
        rows = np.flatnonzero(step.clusters == j)
        numbers = ", ".join(str(self.problem.number(i)) for i in rows[:MOST_MEMBERS])
        return numbers + f" and {len(rows) - MOST_MEMBERS:,} more" * (len(rows) > MOST_MEMBERS)

    def in_full(self) -> Sequence[Recorded]:
        """The statement gives the start. The second pick of k-means++ is the first to weigh."""
        firsts = [kept for kept in super().in_full() if isinstance(kept.step, Grouped)]
        second = self.run.trace.kept[1]
        return firsts if isinstance(second.step, Grouped | Started) else [second, *firsts]

    def answer(self) -> Iterator[Block]:
        problem, tag = self.problem, self.view.clustering.tag
        rows = [
            [tag(j), vec(centre, MOST_COORDINATES), self._members(self.last, j)]
            for j, centre in enumerate(problem.to_data(self.last.model))
        ]
        centre = "centre, in the table's units" if problem.plan.standardise else "centre"
        yield Table(["cluster", centre, "points"], rows)

    def questions(self) -> Sequence[Question]:
        if len(self.rounds) < 2:
            return ()
        first, second = self.rounds[:2]
        names = [f"{name} of {_mu(j)}" for j in range(self.k) for name in self.problem.names]
        return [
            Selection(
                f"In round 1, which points join {_mu(0)}?",
                np.flatnonzero(first.clusters == 0).tolist(),
            ),
            Quantity("Where do the centres then move to?", names, second.model.ravel().tolist()),
            Selection(
                "In round 2, which points change cluster?", np.flatnonzero(second.switched).tolist()
            ),
            Quantity(
                "Carry on until no point changes cluster. Give the final centres and the cost.",
                [*names, "J"],
                [*self.last.model.ravel().tolist(), self.last.cost],
            ),
        ]

    def flaw(self) -> str | None:
        if self.k == 1:
            return "One cluster leaves nothing to decide. Use a larger k."
        if self.run.trace.stop is not Stop.CONVERGED:
            return "The run is cut short before it settles. Allow more rounds."
        if self.effort() > MOST_DISTANCE_TERMS or self.last.round > MOST_ROUNDS:
            return "There are too many distances to work by hand. Use fewer rows or a smaller k."
        if self.last.round < 3:
            return "No point changes cluster after the first round."
        for step in self.rounds:
            nearest, second = np.sort(squared_distances(self.problem.X, step.model)).T[:2]
            if (nearest >= (1 - CLOSE) * second).any():
                return "A point is as near to one centre as to another."
            sizes = np.bincount(step.clusters, minlength=self.k)
            if not sizes.all() or (sizes > 1).sum() < 2:
                return "Too few points join a cluster for its mean to be worth finding."
        return None

    def effort(self) -> int:
        """Beyond the first round, whose centres are points and whose sums are whole."""
        return self.problem.X.size * self.k * (self.last.round - 1)


def _mu(j: int) -> str:
    return f"μ{subscript(j + 1)}"


paper_for = KMeansPaper
