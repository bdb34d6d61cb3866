"""kNN's arithmetic, written out: a distance, the ranking, the votes and the mean."""

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.core.typed import write_number
from chalkstep.algorithms.knn import Decided, Neighbours, Ranked
from chalkstep.algorithms.numerics.rounding import zero_if_tiny
from chalkstep.preparing.case import Case
from chalkstep.preparing.problem import Problem
from chalkstep.vocabulary.blocks import Block, Formula, Note, Table, Value, formula
from chalkstep.vocabulary.prose import FromPoint
from chalkstep.vocabulary.sums import MOST_TERMS, all_terms, gathered, repeated, terms_shown
from chalkstep.vocabulary.text import factor, listed, num, vec

MOST_NEIGHBOURS_LISTED = 5


class Working:
    def __init__(self, problem: Problem, model: Neighbours, q: Array, metric: str) -> None:
        self.problem, self.model, self.q, self.metric = problem, model, q, metric
        plan = problem.plan
        self.has_words = any(one.word for one in plan.inputs)
        self.units = listed(
            ["standardised"] * plan.standardise + ["stretched"] * (plan.stretch != 1)
        )

    def on_units(self) -> list[Block]:
        remark = f"Distances use {self.units} coordinates: q = {vec(self.q, MOST_TERMS)}."
        return [Note(remark)] if self.units else []

    def answer(self, i: int) -> str:
        return self.problem.tags[self.model.y[i]] if self.model.classes else num(self.model.y[i])

    def place(self, i: int) -> str:
        if self.has_words:
            return Case.at(self.problem, self.problem.points[self.problem.train[i]]).brief
        return vec(self.model.X[i], MOST_TERMS)

    def distance(self, i: int, distance: float) -> list[Block]:
        """The root or maximum has a line of its own, so that the terms can wrap."""
        q, x, p, number = self.q, self.model.X[i], self.model.p, self.problem.number(i)
        shown, d = terms_shown(len(x)), num(distance)
        parts = abs(q - x) ** (1 if p == np.inf else p)
        pairs = [(num(q[n]), FromPoint(factor(x[n]), number)) for n in range(shown)]
        rest = (
            [num(parts[shown:].max() if p == np.inf else parts[shown:].sum())]
            if shown < len(x)
            else []
        )
        if self.metric == "chebyshev":
            gaps = [num(part) for part in parts[:shown]]
            values = [one for pair, gap in zip(pairs, gaps, strict=True) for one in (*pair, gap)]
            largest = repeated("@", shown + len(rest), ", ")
            lines = [
                formula(repeated(r"\left|@ - @\right| = @", shown, r", \quad "), *values),
                formula(rf"d = \max({largest}) = @", *gaps, *rest, d),
            ]
        else:
            lines = self._root_of_sum([one for pair in pairs for one in pair], rest, parts.sum(), d)

        def row(n: int) -> list[str]:
            return [self.problem.names[n], num(q[n]), num(x[n]), num(parts[n])]

        opened = [all_terms(len(x), ["feature", "q", "x", "term"], row)] if rest else []
        return [*lines, *gathered(len(x), what="terms"), *opened]

    def _root_of_sum(
        self, values: list[Value], rest: list[str], total: float, d: str
    ) -> list[Formula]:
        power = write_number(self.model.p)
        name, term, root = {
            "euclidean": ("d^2", "(%s - %s)^2", r"\sqrt{@}"),
            "manhattan": ("d", r"\left|%s - %s\right|", ""),
            "minkowski": (
                f"d^{{{power}}}",
                rf"{{\left|%s - %s\right|}}^{{{power}}}",
                f"@^{{1/{power}}}",
            ),
        }[self.metric]
        terms = " + ".join([term % ("@", "@")] * (len(values) // 2) + ["@"] * len(rest))
        template = rf"{name} = \sum_{{j}} {term % ('q_j', 'x_j')} = {terms} = @"
        if not root:
            return [formula(template, *values, *rest, d)]
        return [
            formula(template, *values, *rest, num(total)),
            formula(f"d = {root} = @", num(total), d),
        ]

    def ranking(
        self, step: Ranked, weights: Array | None = None, lit: int | None = None
    ) -> list[Block]:
        """A few neighbours, with the one that is `lit` among them. The rest can be opened."""
        k, shown = self.model.k, weights if self.model.weighted else None
        where = "at" if self.has_words else self.units or "at"
        head = ["point", "rank", where, self.problem.plan.target or "", "distance"]
        head += ["weight"] * (shown is not None)

        def row(place: int) -> list[str]:
            i, rank = step.order[place], str(place + 1) if place < k else "next"
            weight = [] if shown is None else [num(shown[place])]
            return [
                str(self.problem.number(i)),
                rank,
                self.place(i),
                self.answer(i),
                num(step.distances[i]),
                *weight,
            ]

        if k > MOST_NEIGHBOURS_LISTED:
            first = max(0, (lit or 0) - MOST_NEIGHBOURS_LISTED + 2)
            places = range(first, first + MOST_NEIGHBOURS_LISTED - 1)
        else:
            # Sorting also shows the nearest point that is left out.
            places = range(min(k + (weights is None), len(step.order)))
        lights = (
            range(min(k, len(places)))
            if weights is None
            else []
            if lit is None
            else [lit - places[0]]
        )
        table = Table(head, [row(place) for place in places], list(lights))
        opened = [all_terms(k, head, row, "neighbours")] if k > MOST_NEIGHBOURS_LISTED else []
        return [*self.on_units(), table, *opened]

    def shares(self, votes: Array) -> Formula:
        tags, total = self.problem.tags, num(votes.sum())
        values = [
            text for tag, won in zip(tags, votes, strict=True) for text in (tag, num(won), total)
        ]
        return formula(repeated("P(@) = @ / @", len(tags), r", \quad "), *values)

    def mean(self, step: Decided) -> list[Block]:
        """The terms of a long sum are in the ranking's table."""
        nearest, weights = step.order[: self.model.k], step.weights
        y = self.model.y[nearest]
        values: list[Value] = []
        for i, weight, value in zip(nearest, weights, y, strict=True):
            texts = [*[num(weight)] * self.model.weighted, factor(value)]
            values += [FromPoint(text, self.problem.number(i)) for text in texts]
        total = float(zero_if_tiny(weights @ y, weights @ abs(y)))
        name, term = (r"w_i\,y_i", r"@ \cdot @") if self.model.weighted else ("y_i", "@")
        if len(y) > MOST_NEIGHBOURS_LISTED or len(y) == 1:
            terms, values = "", []
        else:
            terms = f" = {repeated(term, len(y))}"
        template = rf"\sum_{{i}} {name}{terms} = @, \quad \hat{{y}} = @ / @ = @"
        return [
            formula(template, *values, num(total), num(total), num(weights.sum()), num(step.answer))
        ]
