"""What each step of a query says and shows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from chalkstep.algorithms import knn
from chalkstep.algorithms.core.steps import Array, Step
from chalkstep.algorithms.core.typed import write_number
from chalkstep.algorithms.knn import Counted, Decided, Measured, Neighbours, Ranked
from chalkstep.algorithms.rounding import TIE_TOLERANCE

from ..core.case import Case
from ..core.frame import Frame
from ..core.marks import Box, Dot, Label, Mark, Path, Rings, Spokes
from ..core.text import as_shown, count, factor, listed, num, vec
from ..core.view import View
from ..core.working import (
    MOST_TERMS,
    Block,
    Choice,
    Formula,
    Note,
    Quantity,
    Table,
    formula,
    gathered,
    repeated,
    terms_shown,
)


class Frames:
    def __init__(self, view: View, model: Neighbours, case: Case) -> None:
        self.problem, self.plane, self.settings = view.problem, view.plane, view.settings
        self.model, self.case, self.q = model, case, case.x
        plan = self.problem.plan
        self.units = listed(
            ["standardised"] * plan.standardise + ["stretched"] * (plan.stretch != 1)
        )

    def of(self, step: Step[Any]) -> Frame:
        match step:
            case Measured():
                return self._measured(step)
            case Counted():
                return self._counted(step)
            case Decided():
                return self._decided(step)
            case Ranked():
                return self._ranked(step)
        rows = len(self.model.X)
        sentence = (
            f"kNN does no training: it stores all {count(rows, 'example')} and waits for a query. "
        )
        cost = Note(f"The work comes later: {count(rows, 'distance')} for every query.")
        return Frame(
            sentence, [formula("q = @", self.case.brief), *self._units(), cost], self._marks()
        )

    def _measured(self, step: Measured) -> Frame:
        distance, row, x = step.distances[step.i], self.problem.train[step.i], self.model.X[step.i]
        point = f"point {self.problem.number(step.i)}"
        marks = self._marks(Spokes(self._hub, [row], "focus"), Rings([row]))
        tally = Note(f"Distances computed: {step.i + 1:,} of {len(step.distances):,}.")
        working = [*self._distance_working(x, distance), *self._units(), tally]
        questions = (
            [self._how_far(point, x, distance)] if step.i < 2 and len(x) <= MOST_TERMS else []
        )
        sentence = (
            f"The distance from the query to {point} ({self._answer(step.i)}) is {num(distance)}."
        )
        return Frame(sentence, working, marks, questions=questions)

    def _how_far(self, point: str, x: Array, distance: float) -> Quantity:
        metric = self.settings["metric"].title()
        power = f" (p = {num(self.model.p)})" * (metric == "Minkowski")
        asked = f"What is the {metric} distance{power} from q = {vec(self.q)} to {point}, {vec(x)}?"
        worked = replace(self.model, X=as_shown(x[None])).distances(as_shown(self.q))
        return Quantity(asked, ["d"], [distance], worked)

    def _ranked(self, step: Ranked) -> Frame:
        k, nearest = self.model.k, self.problem.train[step.order[: self.model.k]]
        reach = num(step.distances[step.order[k - 1]])
        sentence = (
            f"The points are sorted by distance. Reaching the nearest {k} takes a radius of "
            f"{reach}.{self._edge_tie(step)}"
        )
        marks = self._marks(*self._ball(step, k - 1), Rings(nearest, "guide"))
        return Frame(sentence, self._ranking(step, None, range(k)), marks, focus=nearest)

    def _counted(self, step: Counted) -> Frame:
        i, counted = step.order[step.place], self.problem.train[step.order[: step.place + 1]]
        weight = f" with weight {num(step.weights[step.place])}" if self.model.weighted else ""
        does = f"votes {self._answer(i)}" if self.model.classes else f"brings {self._answer(i)}"
        sentence = (
            f"Neighbour {step.place + 1} of {self.model.k} is point {self.problem.number(i)}, "
            f"at distance {num(step.distances[i])}. It {does}{weight}."
        )
        marks = self._marks(
            *self._ball(step, step.place), Spokes(self._hub, counted), Rings(counted[-1:])
        )
        working = self._ranking(step, step.weights, [step.place])
        if self.model.classes:
            votes = self.model.tally(step.order[: step.place + 1], step.weights[: step.place + 1])
            so_far = (f"{tag} {num(v)}" for tag, v in zip(self.problem.tags, votes, strict=True))
            working.insert(0, Note(f"Votes so far: {', '.join(so_far)}"))
        questions = [self._question(step)] if step.place == 0 else []
        return Frame(
            sentence,
            working,
            marks,
            focus=self.problem.train[step.order[: self.model.k]],
            questions=questions,
        )

    def _question(self, step: Counted) -> Choice | Quantity:
        nearest = step.order[: self.model.k]
        if not self.model.classes:
            answer = float(self.model.decide(nearest, step.weights))
            weights = self.model.weights(as_shown(step.distances[nearest]))
            worked = float(np.average(as_shown(self.model.y[nearest]), weights=weights))
            return Quantity("What will kNN predict?", ["prediction"], [answer], [worked])
        right = np.flatnonzero(knn.leaders(self.model.tally(nearest, step.weights)))
        return Choice("Which class wins the vote?", self.problem.tags, right.tolist())

    def _decided(self, step: Decided) -> Frame:
        nearest = step.order[: self.model.k]
        rows, ranking = self.problem.train[nearest], self._ranking(step, step.weights, [])
        extra: list[Mark] = [*self._ball(step, self.model.k - 1), Spokes(self._hub, rows)]
        cost = Note(f"This one answer took {count(len(step.distances), 'distance')}.")
        if not self.model.classes:
            sentence = (
                f"The prediction is the {'weighted ' * self.model.weighted}mean of the "
                f"{count(len(nearest), 'neighbour')}: {num(step.answer)}."
            )
            marks = self._marks(*extra, Dot(self._hub))
            return Frame(
                sentence + self._edge_tie(step),
                [self._mean_formula(step), *ranking, cost],
                marks,
                focus=rows,
            )
        votes, winner = self.model.tally(nearest, step.weights), int(step.answer)
        tags, tied = self.problem.tags, np.flatnonzero(knn.leaders(votes))
        if len(tied) > 1:
            sentence = (
                f"{listed([tags[c] for c in tied])} tie, with {num(votes[winner])} each. "
                f"{self._tie_break(step, tied)}: {tags[winner]}."
            )
        else:
            sentence = (
                f"{tags[winner]} wins the vote, with {num(votes[winner])} of {num(votes.sum())}."
            )
        shares = formula(
            repeated(r"P(@) = \frac{@}{@}", len(tags), r", \quad "),
            *(
                text
                for c, tag in enumerate(tags)
                for text in (tag, num(votes[c]), num(votes.sum()))
            ),
        )
        marks = self._marks(*extra, colour=self.problem.colours[winner])
        return Frame(sentence + self._edge_tie(step), [shares, *ranking, cost], marks, focus=rows)

    def _tie_break(self, step: Decided, tied: Array) -> str:
        nearest = step.order[: self.model.k]
        first, second, *_ = sorted(int(np.argmax(self.model.y[nearest] == c)) for c in tied)
        near, far = step.distances[nearest[[first, second]]]
        if far - near > TIE_TOLERANCE * far:
            return "A tied vote goes to the class with the nearest member"
        return "Their nearest members are equally near, so row order breaks the tie"

    def _edge_tie(self, step: Ranked) -> str:
        edge = step.distances[step.order[self.model.k - 1 : self.model.k + 1]]
        if len(edge) < 2 or edge[1] - edge[0] > TIE_TOLERANCE * edge[1]:
            return ""
        return (
            f" Point {self.problem.number(step.order[self.model.k])} is just as near as the last, "
            "but the earlier row counts."
        )

    def _ranking(self, step: Ranked, weights: Array | None, lit: Sequence[int]) -> list[Block]:
        k, weighed = self.model.k, weights is not None and self.model.weighted
        head = [
            "rank",
            "point",
            f"at ({self.units})" if self.units else "at",
            self.problem.plan.target or "",
            "distance",
            *["weight"] * weighed,
        ]
        rows = []
        for place, i in enumerate(step.order[: k + 1]):
            row = [
                str(place + 1) if place < k else "next",
                str(self.problem.number(i)),
                vec(self.model.X[i], MOST_TERMS),
            ]
            row += [self._answer(i), num(step.distances[i])]
            rows.append(
                row
                + (
                    [num(weights[place]) if place < k else ""]
                    if weighed and weights is not None
                    else []
                )
            )
        return [*self._units(), Table(head, rows, list(lit))]

    def _distance_working(self, x: Array, distance: float) -> Iterator[Block]:
        shown, p = terms_shown(len(x)), self.model.p
        pairs = zip(self.q[:shown], x, strict=False)
        values = [text for q, value in pairs for text in (num(q), factor(value))]
        if len(rest := abs(self.q - x)[shown:]):
            values.append(num(rest.max() if p == np.inf else (rest**p).sum()))
        power, gap = write_number(p), r"\left|@ - @\right|"
        term, between, whole = {
            "euclidean": ("(@ - @)^2", " + ", r"\sqrt{%s}"),
            "manhattan": (gap, " + ", "%s"),
            "chebyshev": (gap, ", ", r"\max\left(%s\right)"),
            "minkowski": (f"{{{gap}}}^{{{power}}}", " + ", rf"\left(%s\right)^{{1/{power}}}"),
        }[self.settings["metric"]]
        terms = between.join([term] * shown + ["@"] * (len(rest) > 0))
        yield formula(f"d = {whole % terms} = @", *values, num(distance))
        yield from gathered(len(x), what="terms")

    def _mean_formula(self, step: Decided) -> Formula:
        y, weights = self.model.y[step.order[: self.model.k]], step.weights
        if len(y) > 5:
            top, values = "@", [num(float(weights @ y))]
        elif self.model.weighted:
            top = repeated(r"@ \cdot @", len(y))
            values = [factor(number) for pair in zip(weights, y, strict=True) for number in pair]
        else:
            top, values = repeated("@", len(y)), [factor(value) for value in y]
        return formula(
            rf"\hat{{y}} = \frac{{{top}}}{{@}} = @", *values, num(weights.sum()), num(step.answer)
        )

    def _units(self) -> list[Block]:
        remark = f"Distances use {self.units} coordinates: q = {vec(self.q, MOST_TERMS)}."
        return [Note(remark)] if self.units else []

    def _answer(self, i: int) -> str:
        return self.problem.tags[self.model.y[i]] if self.model.classes else num(self.model.y[i])

    @cached_property
    def _hub(self) -> list[float]:
        if not self.plane:
            return []
        height = None if self.model.classes else float(self.model.predict(self.q[None])[0])
        return self.plane.place(self.q, height)

    def _marks(self, *marks: Mark, colour: int | None = None) -> list[Mark]:
        if not self.plane:
            return [mark for mark in marks if isinstance(mark, Rings)]
        height = self._hub[1] if self.model.classes else float(self.plane.window[1] @ (0.93, 0.07))
        shown = [m for m in marks if self.model.classes or not isinstance(m, Spokes)]
        return [*shown, self.case.handle(colour, height)]

    def _ball(self, step: Ranked, place: int) -> list[Mark]:
        """Everywhere as near as this neighbour: the metric's true shape."""
        if not (self.plane and self.plane.shows_every_input):
            return []
        radius, plane = step.distances[step.order[place]], self.plane
        if not plane.has_two_inputs:
            left, right = (plane.place(self.q + side * radius)[0] for side in (-1, 1))
            return [Box(plane.clipped([left, right, -np.inf, np.inf]), style="focus")]
        angles = np.linspace(0, 2 * np.pi, 97)
        rays = np.column_stack([np.cos(angles), np.sin(angles)])
        rim = self.problem.to_data(
            self.q + radius * rays / np.linalg.norm(rays, self.model.p, axis=1)[:, None]
        )
        return [Path(rim, "focus", filled=True), Label(rim[24], f"d = {num(radius)}", "focus")]
