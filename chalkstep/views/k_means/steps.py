"""Tells each kind of step of k-means."""

from collections.abc import Sequence

import numpy as np

from chalkstep.algorithms import k_means
from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.k_means import (
    Assigned,
    Grouped,
    Moved,
    Picked,
    Refilled,
    Settled,
    Started,
)
from chalkstep.algorithms.numerics.search import squared_distances
from chalkstep.contract import Fact, ask, tells
from chalkstep.models.clustering.clusters import MOST_COORDINATES, brief, mu
from chalkstep.vocabulary.blocks import Block, Formula, Note, Table, Value, formula
from chalkstep.vocabulary.frame import Frame, Role
from chalkstep.vocabulary.marks import Rings
from chalkstep.vocabulary.notation import Terms
from chalkstep.vocabulary.prose import FromPoint, say
from chalkstep.vocabulary.questions import Choice
from chalkstep.vocabulary.sums import all_terms, repeated
from chalkstep.vocabulary.text import as_shown, count, factor, listed, num

from .clustering import Clustering
from .rules import COST, notation_for

MOST_LISTED = 7


class KMeansSteps:
    def __init__(self, clustering: Clustering) -> None:
        self.clustering = clustering
        self.problem, self.X, self.k = clustering.problem, clustering.problem.X, clustering.k
        self.tag, self.is_brief = clustering.tag, len(self.problem.names) <= MOST_COORDINATES

    @tells
    def started(self, step: Started) -> Frame:
        placed = len(self.clustering.own)
        where = "where you put them" if placed else "at points picked at random"
        if 0 < placed < self.k:
            where = f"where you put {placed} of them, and otherwise at random"
        rows = [[self.tag(j), brief(centre)] for j, centre in enumerate(step.model)]
        working: list[Block] = [Table(["cluster", "centre μ"], rows)]
        sentence = (
            "The points have no labels: this is unsupervised learning. "
            f"With k = {self.k}, the centres start {where}."
        )
        return Frame(sentence, working)

    @tells
    def picked(self, step: Picked) -> Frame:
        j, point = len(step.model), self.clustering.point_at(step.i)
        number = self.problem.number(step.i)
        place = formula(rf"\mu_{{{j}}} = @", FromPoint(brief(step.model[-1]), number))
        picked = [Role([step.i], [f"picked as centre {j}"])]
        if (d_squared := step.d_squared) is None:
            chance = formula(r"P = \frac{1}{n} = \frac{1}{@}", str(len(self.X)))
            sentence = say(
                "k-means++ picks the first centre at random from all the points: ", point, "."
            )
            return Frame(sentence, [chance, place], roles=picked)
        gap, total = d_squared[step.i], d_squared.sum()
        chance = formula(
            r"P = \frac{D^2}{\sum_{i} D_i^2} = \frac{@}{@} = @",
            *(FromPoint(num(gap), number), num(total), num(gap / total)),
        )

        def row(i: int) -> list[str]:
            return [self.problem.point(i, ""), num(d_squared[i]), num(d_squared[i] / total)]

        return Frame(
            say(
                f"k-means++ picks centre {j} at random, favouring points far from the centres "
                "so far. It is ",
                point,
                ".",
            ),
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

    @tells
    def assigned(self, step: Assigned, number: int) -> Frame:
        switched = np.flatnonzero(step.switched)
        distances = squared_distances(self.X, step.model)
        i = int(switched[0]) if len(switched) else 0
        if step.round == 1:
            news = f"The cost, the sum of their squared distances, is {num(step.cost)}."
            # A point that a centre starts on would make a dull example.
            i = int((distances.min(axis=1) > 0).argmax())
        elif len(switched):
            verb = "switches" if len(switched) == 1 else "switch"
            change = self._change_in_cost(number)
            news = f"{count(len(switched), 'point')} {verb} cluster, and {change}."
        else:
            news = "None of them switches cluster."
        example = self.clustering.point_at(i)
        if len(self.X) <= MOST_LISTED:
            working: list[Block] = [
                self._distance_table(step, distances),
                *self._ties(step, distances),
            ]
        else:
            verdict = f" is nearest to centre {step.clusters[i] + 1}:"
            lead = Note(say("For example, ", example, verdict))
            working = [lead, *self.distances(self.X[i], step.model, self.problem.number(i))]
        centres = listed([f"{mu(j)} = {brief(centre)}" for j, centre in enumerate(step.model)])
        as_worked = squared_distances(as_shown(self.X[[i]]), as_shown(step.model))[0]
        question = Choice(
            say(f"The centres are {centres}. Which cluster does ", example, " join?"),
            [self.tag(j) for j in range(self.k)],
            np.flatnonzero(k_means.closest(distances[i]) | k_means.closest(as_worked)).tolist(),
        )
        rings = [Rings(switched, "change", "has just switched cluster")]
        if step.round == 1:
            rings = [Rings([i], role="the worked example")] if len(self.X) > MOST_LISTED else []
        return Frame(
            f"Round {step.round}: each point joins its nearest centre. {news}",
            working,
            rings,
            questions=[question] if len(switched) and self.k > 1 and self.is_brief else [],
        )

    def _ties(self, step: Assigned, distances: Array) -> list[Note]:
        return [
            Note(
                self.problem.point(i, "Point") + " is equally near to more than one centre. Any of "
                f"them would do: here it goes with centre {step.clusters[i] + 1}."
            )
            for i, row in enumerate(distances)
            if k_means.closest(row).sum() > 1
        ][:1]

    def _distance_table(self, step: Assigned, distances: Array) -> Table:
        head = ["point", "at", *(f"d² to {mu(j)}" for j in range(self.k)), "joins"]
        rows = [
            [
                self.problem.point(i, ""),
                brief(x),
                *map(num, distances[i]),
                self.tag(step.clusters[i]),
            ]
            for i, x in enumerate(self.X)
        ]
        return Table(head, rows, np.flatnonzero(step.switched).tolist() if step.round > 1 else [])

    def distances(self, x: Array, centres: Array, point: int = 0) -> list[Formula]:
        """Returns the working for d² to each centre. `point` is x's number, if it has one."""
        lines = []
        for j, distance in enumerate(squared_distances(x[None], centres)[0]):
            terms, values = rf"\|x - \mu_{{{j + 1}}}\|^2", list[Value]()
            if len(x) <= MOST_COORDINATES:
                terms = repeated("(@ - @)^2", len(x))
                for own, centre in zip(x, centres[j], strict=True):
                    values += [FromPoint(num(own), point), factor(centre)]
            lines.append(formula(f"d_{{{j + 1}}}^2 = {terms} = @", *values, num(distance)))
        return lines

    @tells
    def refilled(self, step: Refilled, number: int) -> Frame:
        sentence = say(
            f"Cluster {self.tag(step.empty)} is empty, so it has no mean. Its centre jumps to ",
            self.problem.point(step.i),
            f", the furthest from its own centre; {self._change_in_cost(number)}.",
        )
        rings = Rings([step.i], "change", "was the furthest from its centre")
        return Frame(sentence, [self._summary(step, [step.empty])], [rings])

    @tells
    def moved(self, step: Moved, number: int) -> Frame:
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
            given = f"holds {listed([brief(x) for x in members])}"
            worked = as_shown(members).mean(axis=0)
        else:
            given = f"has {len(members):,} points, which add up to {total}"
            worked = as_shown(step.model[j] * len(members)) / len(members)
        asked = f"Cluster {self.tag(j)} {given}. Where does its centre move to?"
        terms = all_terms(
            len(rows),
            ["point", "at"],
            lambda n: [self.problem.point(rows[n], ""), brief(self.X[rows[n]])],
        )
        question = ask(asked, Fact(step.model[j], self.problem.names), worked=worked)
        return Frame(
            (
                f"Round {step.round}: each centre moves to the mean of its points, "
                f"and {self._change_in_cost(number)}."
            ),
            [mean, terms, self._summary(step, [j])],
            questions=[question] if self.is_brief else [],
        )

    @tells
    def settled(self, step: Settled) -> Frame:
        costs = k_means.costs(self.X, step.model, step.clusters)
        if self.k > 1:
            parts: list[Value] = [*map(num, np.bincount(step.clusters, costs, self.k))]
            by_cluster = Terms(repeated("@", self.k), parts)
            cost = notation_for(self.k).worked(COST, num(step.cost), "cost", by_cluster=by_cluster)
        else:
            cost = formula(rf"\text{{cost }} {COST} = @", num(step.cost))

        def row(i: int) -> list[str]:
            number, cluster = self.problem.point(i, ""), self.tag(step.clusters[i])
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

    def _change_in_cost(self, number: int) -> str:
        before, after = num(self.clustering.costs[number - 1]), num(self.clustering.costs[number])
        return (
            f"the cost stays at {after}"
            if before == after
            else f"the cost falls from {before} to {after}"
        )
