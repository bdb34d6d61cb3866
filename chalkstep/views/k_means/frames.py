"""What each step of k-means says."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from chalkstep.algorithms import k_means
from chalkstep.algorithms.core.steps import Array, Step
from chalkstep.algorithms.k_means import Assigned, Grouped, Moved, Picked, Refilled, Settled
from chalkstep.algorithms.numerics.search import squared_distances
from chalkstep.models.clusters import MOST_COORDINATES, brief
from chalkstep.vocabulary.blocks import Block, Formula, Note, Table, Value, formula
from chalkstep.vocabulary.frame import Frame, Role
from chalkstep.vocabulary.marks import Rings
from chalkstep.vocabulary.prose import FromPoint
from chalkstep.vocabulary.questions import Choice, Quantity
from chalkstep.vocabulary.sums import all_terms, repeated
from chalkstep.vocabulary.text import as_shown, count, factor, listed, num, subscript

from .clustering import Clustering

MOST_LISTED = 7


class Frames:
    def __init__(self, clustering: Clustering, placed: int) -> None:
        """The user has `placed` this many of the starting centres."""
        self.clustering, self.placed = clustering, placed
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
        sentence = (
            "The points have no labels: this is unsupervised learning. "
            f"With k = {self.k}, the centres start {where}."
        )
        return Frame(sentence, working)

    def _picked(self, step: Picked) -> Frame:
        j, point = len(step.model), self._point(step.i)
        number = self.problem.number(step.i)
        place = formula(rf"\mu_{{{j}}} = @", FromPoint(brief(step.model[-1]), number))
        picked = [Role([step.i], [f"picked as centre {j}"])]
        if (d_squared := step.d_squared) is None:
            chance = formula(r"P = \frac{1}{n} = \frac{1}{@}", str(len(self.X)))
            sentence = f"k-means++ picks the first centre at random from all the points: {point}."
            return Frame(sentence, [chance, place], roles=picked)
        gap, total = d_squared[step.i], d_squared.sum()
        chance = formula(
            r"P = \frac{D^2}{\sum_{i} D_i^2} = \frac{@}{@} = @",
            *(FromPoint(num(gap), number), num(total), num(gap / total)),
        )

        def row(i: int) -> list[str]:
            return [str(self.problem.number(i)), num(d_squared[i]), num(d_squared[i] / total)]

        return Frame(
            f"k-means++ picks centre {j} at random, favouring points far from the centres so far. "
            f"It is {point}.",
            [
                chance,
                all_terms(len(self.X), ["point", "D²", "probability"], row),
                place,
                Note("D is a point's distance from the nearest earlier centre."),
                Note("The larger a point is drawn, the likelier it was.", screen_only=True),
            ],
            sizes=np.round(255 * d_squared / d_squared.max()).astype(np.uint8),
            roles=picked,
        )

    def _assigned(self, number: int, step: Assigned) -> Frame:
        switched = np.flatnonzero(step.switched)
        distances = squared_distances(self.X, step.model)
        i = int(switched[0]) if len(switched) else 0
        if step.round == 1:
            news = f"The cost, the sum of their squared distances, is {num(step.cost)}."
            # A point that a centre starts on would make a dull example.
            i = int((distances.min(axis=1) > 0).argmax())
        elif len(switched):
            verb = "switches" if len(switched) == 1 else "switch"
            news = f"{count(len(switched), 'point')} {verb} cluster, and {self._fall(number)}."
        else:
            news = "None of them switches cluster."
        if len(self.X) <= MOST_LISTED:
            working: list[Block] = [
                self._distance_table(step, distances),
                *self._ties(step, distances),
            ]
        else:
            lead = Note(
                f"For example, {self._point(i)} is nearest to centre {step.clusters[i] + 1}:"
            )
            working = [lead, *self.distances(self.X[i], step.model, self.problem.number(i))]
        centres = listed(
            [f"μ{subscript(j + 1)} = {brief(centre)}" for j, centre in enumerate(step.model)]
        )
        as_worked = squared_distances(as_shown(self.X[[i]]), as_shown(step.model))[0]
        question = Choice(
            f"The centres are {centres}. Which cluster does {self._point(i)} join?",
            [self.tag(j) for j in range(self.k)],
            np.flatnonzero(k_means.closest(distances[i]) | k_means.closest(as_worked)).tolist(),
        )
        rings = [Rings(switched, "change", "has just switched cluster")]
        if step.round == 1:
            rings = [Rings([i], role="the worked example")] * (len(self.X) > MOST_LISTED)
        return Frame(
            f"Round {step.round}: each point joins its nearest centre. {news}",
            working,
            rings,
            questions=[question] if len(switched) and self.k > 1 and self.is_brief else [],
        )

    def _ties(self, step: Assigned, distances: Array) -> list[Note]:
        return [
            Note(
                f"Point {self.problem.number(i)} is equally near to more than one centre. Any of "
                f"them would do: here it goes with centre {step.clusters[i] + 1}."
            )
            for i, row in enumerate(distances)
            if k_means.closest(row).sum() > 1
        ][:1]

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

    def distances(self, x: Array, centres: Array, point: int = 0) -> list[Formula]:
        lines = []
        for j, distance in enumerate(squared_distances(x[None], centres)[0]):
            terms, values = rf"\|x - \mu_{{{j + 1}}}\|^2", list[Value]()
            if len(x) <= MOST_COORDINATES:
                terms = repeated("(@ - @)^2", len(x))
                for own, centre in zip(x, centres[j], strict=True):
                    values += [FromPoint(num(own), point), factor(centre)]
            lines.append(formula(f"d_{{{j + 1}}}^2 = {terms} = @", *values, num(distance)))
        return lines

    def _refilled(self, number: int, step: Refilled) -> Frame:
        sentence = (
            f"Cluster {self.tag(step.empty)} is empty, so it has no mean. "
            "Its centre jumps to point "
            f"{self.problem.number(step.i)}, the furthest from its own centre; "
            f"{self._fall(number)}."
        )
        rings = Rings([step.i], "change", "was the furthest from its centre")
        return Frame(sentence, [self._summary(step, [step.empty])], [rings])

    def _moved(self, number: int, step: Moved) -> Frame:
        j = int(((step.model - step.before) ** 2).sum(axis=1).argmax())
        rows = np.flatnonzero(step.clusters == j)
        members = self.X[rows]
        total = brief(step.model[j] * len(members))
        mean = formula(
            rf"\mu_{{{j + 1}}} = \frac{{1}}{{n_{{{j + 1}}}}} \sum_{{i \in C_{{{j + 1}}}}} x_i "
            r"= \frac{@}{@} = @",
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
        terms = all_terms(
            len(rows),
            ["point", "at"],
            lambda n: [str(self.problem.number(rows[n])), brief(self.X[rows[n]])],
        )
        question = Quantity(asked, self.problem.names, step.model[j].tolist(), worked)
        return Frame(
            (
                f"Round {step.round}: each centre moves to the mean of its points, "
                f"and {self._fall(number)}."
            ),
            [mean, terms, self._summary(step, [j])],
            questions=[question] if self.is_brief else [],
        )

    def _settled(self, step: Settled) -> Frame:
        costs = k_means.costs(self.X, step.model, step.clusters)
        parts = [*map(num, np.bincount(step.clusters, costs, self.k))] * (self.k > 1)
        by_cluster = f"{repeated('@', len(parts))} = " * bool(parts)
        cost = formula(
            rf"\text{{cost }} J = \sum_{{i}} \|x_i - \mu_{{c(i)}}\|^2 = {by_cluster}@",
            *parts,
            num(step.cost),
        )

        def row(i: int) -> list[str]:
            number, cluster = str(self.problem.number(i)), self.tag(step.clusters[i])
            return [number, brief(self.X[i]), cluster, num(costs[i])]

        terms = all_terms(len(self.X), ["point", "at", "cluster", "d² to its centre"], row)
        working = [cost, terms, self._summary(step)]
        working.append(Note("Nothing moves any more: this clustering is a local optimum."))
        return Frame(
            f"k-means has grouped the {count(len(self.X), 'point')} into "
            f"{count(self.k, 'cluster')}. Each point belongs to the nearest centre, and "
            "each centre is the mean of its points.",
            working,
        )

    def _summary(self, step: Grouped, lit: Sequence[int] = ()) -> Table:
        sizes = np.bincount(step.clusters, minlength=self.k)
        costs = np.bincount(step.clusters, k_means.costs(self.X, step.model, step.clusters), self.k)
        rows = [
            [self.tag(j), f"{sizes[j]:,}", brief(step.model[j]), num(costs[j])]
            for j in range(self.k)
        ]
        return Table(["cluster", "points", "centre μ", "cost"], rows, lit)

    def _fall(self, number: int) -> str:
        before, after = num(self.clustering.costs[number - 1]), num(self.clustering.costs[number])
        return (
            f"the cost stays at {after}"
            if before == after
            else f"the cost falls from {before} to {after}"
        )

    def _point(self, i: int) -> str:
        return f"point {self.problem.number(i)} at {brief(self.X[i])}"
