"""What each step of k-means says."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from chalkstep.algorithms import k_means
from chalkstep.algorithms.core.steps import Array, Step
from chalkstep.algorithms.k_means import Assigned, Grouped, Moved, Picked, Refilled, Settled
from chalkstep.algorithms.search import squared_distances

from ..core.frame import Frame
from ..core.labels import Labels
from ..core.marks import (
    NEUTRAL,
    Rings,
)
from ..core.text import as_shown, count, factor, listed, num, percent, subscript, vec
from ..core.working import Block, Choice, Formula, Note, Quantity, Table, formula, repeated
from .clustering import Clustering

MOST_LISTED = 7
MOST_COORDINATES = 4


def brief(values: Array) -> str:
    return vec(values, MOST_COORDINATES)


class Frames:
    def __init__(self, clustering: Clustering, placed: int, can_drag: bool) -> None:
        """The user has `placed` this many of the starting centres."""
        self.clustering, self.placed, self.can_drag = clustering, placed, can_drag
        self.problem, self.X, self.k = clustering.problem, clustering.problem.X, clustering.k
        self.tag, self.is_brief = clustering.tag, len(self.problem.names) <= MOST_COORDINATES

    def of(self, number: int, step: Step[Any]) -> Frame:
        match step:
            case Picked():
                return self._picked(step)
            case Assigned():
                return self._assigned(number, step)
            case Refilled():
                return self._refilled(number, step)
            case Moved():
                return self._moved(number, step)
            case Settled():
                return self._settled(step)
            case _:
                return self._started(step.model)

    def _started(self, centres: Array) -> Frame:
        where = "where you put them" if self.placed else "at points picked at random"
        if 0 < self.placed < self.k:
            where = f"where you put {self.placed} of them, and otherwise at random"
        rows = [[self.tag(j), brief(centre)] for j, centre in enumerate(centres)]
        working: list[Block] = [Table(["cluster", "centre μ"], rows)]
        if self.can_drag:
            working.append(Note("Drag a numbered centre to start elsewhere.", screen_only=True))
        return Frame(
            f"With k = {self.k}, the centres start {where}. No point has a cluster yet.", working
        )

    def _picked(self, step: Picked) -> Frame:
        j, point = len(step.model), self._point(step.i)
        place = formula(rf"\mu_{{{j}}} = @", brief(step.model[-1]))
        if step.d_squared is None:
            chance = formula(r"P = \frac{1}{@}", str(len(self.X)))
            return Frame(
                f"k-means++ starts with any point, all equally likely: {point}.", [chance, place]
            )
        gap, total = step.d_squared[step.i], step.d_squared.sum()
        chance = formula(
            r"P = \frac{D^2}{\sum D^2} = \frac{@}{@} = @", num(gap), num(total), num(gap / total)
        )
        return Frame(
            (
                f"Centre {j} is drawn with a bias to points far from the centres so far. "
                f"It is {point}."
            ),
            [
                chance,
                place,
                Note("D is a point's distance from the nearest earlier centre."),
                Note("The larger a point is drawn, the likelier it was.", screen_only=True),
            ],
            sizes=np.round(255 * step.d_squared / step.d_squared.max()).astype(np.uint8),
        )

    def _assigned(self, number: int, step: Assigned) -> Frame:
        switched = np.flatnonzero(step.switched)
        distances = squared_distances(self.X, step.model)
        i = int(switched[0]) if len(switched) else 0
        if step.round == 1:
            news = f"The cost is {num(step.cost)}."
            # A point that a centre starts on would make a dull example.
            i = int((distances.min(axis=1) > 0).argmax())
        elif len(switched):
            verb = "switches" if len(switched) == 1 else "switch"
            news = f"{count(len(switched), 'point')} {verb}, and {self._fall(number)}."
        else:
            news = "None of them switches."
        if len(self.X) <= MOST_LISTED:
            working: list[Block] = [self._distance_table(step, distances)]
        else:
            lead = Note(
                f"For example, {self._point(i)} joins cluster {self.tag(step.clusters[i])}:"
            )
            working = [lead, *self.distances(self.X[i], step.model)]
        centres = listed(
            [f"μ{subscript(j + 1)} = {brief(centre)}" for j, centre in enumerate(step.model)]
        )
        as_worked = squared_distances(as_shown(self.X[[i]]), as_shown(step.model))[0]
        question = Choice(
            f"The centres are {centres}. Which cluster does {self._point(i)} join?",
            [self.tag(j) for j in range(self.k)],
            np.flatnonzero(k_means.closest(distances[i]) | k_means.closest(as_worked)).tolist(),
        )
        return Frame(
            f"Round {step.round}: each point joins its nearest centre. {news}",
            working,
            [Rings(switched if step.round > 1 else [i], "change")],
            questions=[question] if len(switched) and self.k > 1 and self.is_brief else [],
        )

    def _distance_table(self, step: Assigned, distances: Array) -> Table:
        head = ["point", "at", *(f"d² to μ{subscript(j + 1)}" for j in range(self.k)), "joins"]
        rows = [
            [
                str(self.problem.number(i)),
                brief(x),
                *map(num, distances[i]),
                self.tag(step.clusters[i]),
            ]
            for i, x in enumerate(self.X)
        ]
        return Table(head, rows, np.flatnonzero(step.switched).tolist() if step.round > 1 else [])

    def distances(self, x: Array, centres: Array) -> list[Formula]:
        lines = []
        for j, distance in enumerate(squared_distances(x[None], centres)[0]):
            if len(x) > MOST_COORDINATES:
                terms, values = rf"\|x - \mu_{{{j + 1}}}\|^2", []
            else:
                terms = repeated("(@ - @)^2", len(x))
                values = [
                    text for a, b in zip(x, centres[j], strict=True) for text in (num(a), factor(b))
                ]
            lines.append(formula(f"d_{{{j + 1}}}^2 = {terms} = @", *values, num(distance)))
        return lines

    def _refilled(self, number: int, step: Refilled) -> Frame:
        sentence = (
            f"Cluster {self.tag(step.empty)} is empty, so it has no mean. "
            "Its centre jumps to point "
            f"{self.problem.number(step.i)}, the furthest from its own centre; "
            f"{self._fall(number)}."
        )
        return Frame(sentence, [self._summary(step, [step.empty])], [Rings([step.i], "change")])

    def _moved(self, number: int, step: Moved) -> Frame:
        j = int(((step.model - step.before) ** 2).sum(axis=1).argmax())
        members = self.X[step.clusters == j]
        total = brief(step.model[j] * len(members))
        mean = formula(
            rf"\mu_{{{j + 1}}} = \frac{{@}}{{@}} = @",
            total,
            str(len(members)),
            brief(step.model[j]),
        )
        if len(members) <= MOST_LISTED:
            facts = f"holds {listed([brief(x) for x in members])}"
            worked = as_shown(members).mean(axis=0)
        else:
            facts = f"has {len(members):,} points, which add up to {total}"
            worked = as_shown(step.model[j] * len(members)) / len(members)
        asked = f"Cluster {self.tag(j)} {facts}. Where does its centre move to?"
        question = Quantity(asked, self.problem.names, step.model[j].tolist(), worked)
        return Frame(
            (
                f"Round {step.round}: each centre moves to the mean of its points, "
                f"and {self._fall(number)}."
            ),
            [mean, self._summary(step, [j])] if self.k < 5 else [self._summary(step)],
            questions=[question] if self.is_brief else [],
        )

    def _settled(self, step: Settled) -> Frame:
        cost = formula(r"\text{cost} = \sum \|x - \mu\|^2 = @", num(step.cost))
        return Frame(
            "No point changed cluster, so no centre would move again: k-means has converged, "
            f"at cost {num(step.cost)}.",
            [cost, self._summary(step)] if self.k < 6 else [self._summary(step)],
        )

    def _summary(self, step: Grouped, lit: Sequence[int] = ()) -> Table:
        sizes = np.bincount(step.clusters, minlength=self.k)
        costs = np.bincount(step.clusters, k_means.costs(self.X, step.model, step.clusters), self.k)
        rows = [
            [self.tag(j), f"{sizes[j]:,}", brief(step.model[j]), num(costs[j])]
            for j in range(self.k)
        ]
        return Table(["cluster", "points", "centre μ", "cost"], rows, lit)

    def agreement(self, step: Grouped, labels: Labels) -> list[Block]:
        counts = np.zeros((self.k, NEUTRAL + 1), int)
        np.add.at(counts, (step.clusters, labels.colours), 1)
        rows = [[self.tag(j), *(str(counts[j, c]) for c in labels.legend)] for j in range(self.k)]
        table, labelled = (
            Table(["cluster", *labels.legend.values()], rows),
            counts[:, :NEUTRAL],
        )
        if not labelled.any():
            return [table]
        agree, total = labelled.max(axis=1).sum(), labelled.sum()
        return [
            table,
            Note(
                f"{agree:,} of {total:,} ({percent(agree / total)}) have their cluster's "
                "commonest label."
            ),
        ]

    def _fall(self, number: int) -> str:
        before, after = num(self.clustering.costs[number - 1]), num(self.clustering.costs[number])
        return (
            f"the cost stays at {after}"
            if before == after
            else f"the cost falls from {before} to {after}"
        )

    def _point(self, i: int) -> str:
        return f"point {self.problem.number(i)} at {brief(self.X[i])}"
