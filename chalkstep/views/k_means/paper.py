"""k-means on paper: the clusters and their centres, round by round."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from chalkstep.algorithms.core.recorder import Recorded
from chalkstep.algorithms.core.steps import Array, Stop
from chalkstep.algorithms.k_means import Assigned, Grouped, Moved, Refilled, Settled, Started
from chalkstep.algorithms.numerics.search import squared_distances
from chalkstep.contract import ask
from chalkstep.models.clustering.clusters import mu
from chalkstep.paper.paper import Paper
from chalkstep.paper.preparation import preparation
from chalkstep.running.run import Run
from chalkstep.settings import Settings
from chalkstep.vocabulary.blocks import Block, Note, Table, formula
from chalkstep.vocabulary.prose import say, series
from chalkstep.vocabulary.questions import Question, Selection
from chalkstep.vocabulary.text import count, in_full, vec

from .rules import COST
from .settings import KMeansSettings
from .view import KMeansView

MOST_BY_HAND, MOST_DISTANCE_TERMS, MOST_ROUNDS = 12, 250, 4
MOST_COORDINATES, MOST_IN_A_ROW = 12, 12
# Squared distances within this share of each other may change places when they are rounded.
CLOSE = 0.03


class KMeansPaper(Paper[KMeansView, KMeansSettings]):
    tabulated = (Moved, Settled)

    def __init__(self, run: Run, settings: Settings) -> None:
        super().__init__(run, settings)
        self.k, self.last, self.rounds = self.view.k, self.view.last, self.steps(Assigned)

    def statement(self) -> Iterator[Block]:
        problem, centres = self.problem, enumerate(self.view.clustering.history[0])
        starts = series([say(f"{mu(j)} at ", self._start(centre)) for j, centre in centres])
        drawn = ", which k-means++ has drawn" if self.view.clustering.start == "plus_plus" else ""
        yield Note(
            say(
                f"Group the points into k = {count(self.k, 'cluster')} by k-means. Start with ",
                "centres " if self.k > 1 else "the centre ",
                starts,
                f"{drawn}.",
            )
        )
        steps = list(preparation(problem))
        if problem.plan.standardise:
            steps.append("Work in those units, with the centres too.")
        if steps:
            yield Note(" ".join(steps))
        limit = refilling = ""
        if self.run.trace.stop is not Stop.CONVERGED:
            limit = f", or after {count(self.last.round, 'round')}"
        if self.steps(Refilled):
            refilling = (
                " Before that, an empty cluster takes the point that is furthest from its own "
                "centre, of those that are not alone."
            )
        yield Note(
            "In each round, every point joins the nearest centre by Euclidean distance (the "
            "lowest-numbered, if they tie). Then each centre moves to the mean of its points."
            f"{refilling} Stop when no point changes cluster{limit}. The cost adds up "
            "each point's squared distance from its own centre:"
        )
        yield formula(str(COST))

    def _start(self, centre: Array) -> str:
        if len(same := np.flatnonzero(np.equal(self.problem.X, centre).all(axis=1))):
            return self.problem.point(same[0])
        given = (float(f"{x:.10g}") for x in self.problem.to_data(centre))
        return f"({', '.join(map(in_full, given))})"

    def columns(self) -> Mapping[str, str]:
        grouping = "clusters" if len(self.problem.X) <= MOST_BY_HAND else "sizes"
        centres = {"centres": "new centres"} if self.last.model.size <= MOST_IN_A_ROW else {}
        return {"round": "round", grouping: grouping, **centres, "cost": "cost J"}

    def in_full(self) -> Sequence[Recorded]:
        """Leaves out the start, which the statement gives. Of the picks of k-means++ it shows the
        second, as that is the first to use distances."""
        firsts = [kept for kept in super().in_full() if isinstance(kept.step, Grouped)]
        second = self.run.trace.kept[1]
        return firsts if isinstance(second.step, Grouped | Started) else [second, *firsts]

    def answer(self) -> Iterator[Block]:
        problem, clustering = self.problem, self.view.clustering
        rows = [
            [
                clustering.tag(j),
                vec(centre, MOST_COORDINATES),
                clustering.members(self.last.clusters, j),
            ]
            for j, centre in enumerate(problem.to_data(self.last.model))
        ]
        centre = "centre, in the table's units" if problem.plan.standardise else "centre"
        yield Table(["cluster", centre, "points"], rows)

    def questions(self) -> Sequence[Question]:
        if len(self.rounds) < 2:
            return ()
        first, second = self.rounds[:2]
        moved, final = self.view.facts(second), self.view.facts(self.last)
        return [
            Selection(
                f"In round 1, which points join {mu(0)}?",
                np.flatnonzero(first.clusters == 0).tolist(),
            ),
            ask("Where do the centres then move to?", moved["centres"]),
            Selection(
                "In round 2, which points change cluster?", np.flatnonzero(second.switched).tolist()
            ),
            ask(
                "Carry on until no point changes cluster. Give the final centres and the cost.",
                final["centres"],
                final["cost"],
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
        """Counts the terms of the distances. It leaves out round 1, whose numbers are whole."""
        return self.problem.X.size * self.k * (self.last.round - 1)


paper_for = KMeansPaper
