"""What each step of a query says and shows."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from chalkstep.algorithms import knn
from chalkstep.algorithms.core.steps import Array, Step
from chalkstep.algorithms.knn import Counted, Decided, Measured, Neighbours, Ranked
from chalkstep.algorithms.numerics.rounding import TIE_TOLERANCE
from chalkstep.algorithms.numerics.search import rank
from chalkstep.contract.view import View
from chalkstep.preparing.case import Case
from chalkstep.vocabulary.blocks import Block, Note, formula
from chalkstep.vocabulary.frame import Frame, Role
from chalkstep.vocabulary.marks import Box, Dot, Mark, Path, Rings, Spokes
from chalkstep.vocabulary.questions import Choice, Quantity
from chalkstep.vocabulary.sums import MOST_TERMS
from chalkstep.vocabulary.text import as_shown, count, listed, num, some_of, vec

from .working import Working

LAZY = (
    "It is a lazy learner: the work waits for the query. It is also nonparametric: the model is "
    "the examples themselves, and grows with them."
)
MOST_TIES_NAMED = 8
HELD_OUT = Note("The test points were not stored, so their error measures generalisation.")


class Frames:
    def __init__(self, view: View, model: Neighbours, case: Case) -> None:
        self.problem, self.plane, self.settings = view.problem, view.plane, view.settings
        self.case, self.q, self.k_asked = case, case.x, model.k
        # For this query, ties that are kept only make k larger.
        self.model = replace(model, k=model.size_at(case.x))
        self.working = Working(self.problem, self.model, case.x, self.settings["metric"])
        self.query = "the query (?)" if self.plane else "the query"

    def of(self, step: Step[Any]) -> Frame:
        match step:
            case Measured():
                return self._measured(step)
            case Counted():
                frame = self._counted(step)
            case Decided():
                frame = self._voted(step) if self.model.classes else self._averaged(step)
            case Ranked():
                frame = self._ranked(step)
            case _:
                return self._stored()
        nearest = step.order[: self.model.k]
        return replace(frame, focus=self.problem.train[nearest], roles=[self._ranks])

    def _stored(self) -> Frame:
        sentence = (
            f"kNN does no training: it only stores the {count(len(self.model.X), 'example')}. "
            f"To predict at {self.query}, it will find the {self.k_asked} nearest"
            f"{', and any as near as the last' * self.model.keeps_ties}."
        )
        given = f"q has a value for each feature: {some_of(self.case.names)}."
        if self.working.has_words:
            numbers = count(len(self.q), "number")
            given += (
                f" To measure distances, words are written as 0s and 1s, which makes {numbers}."
            )
        if not self.model.classes:
            given += " The answer is a number, an ordered target, so it can be averaged."
        working = [
            formula("q = @", self.case.brief),
            Note(given),
            *self.working.on_units(),
            Note(LAZY),
        ]
        return Frame(sentence, working, self._marks())

    def _measured(self, step: Measured) -> Frame:
        distance, row, x = step.distances[step.i], self.problem.train[step.i], self.model.X[step.i]
        point = f"point {self.problem.number(step.i)}"
        ring = Rings([row], role=f"d = {num(distance)} from the query")
        marks = self._marks(Spokes(self._hub, [row], "focus"), ring)
        tally = Note(f"Distances computed: {step.i + 1:,} of {len(step.distances):,}.")
        working = [*self.working.distance(step.i, distance), *self.working.on_units(), tally]
        asks = step.i < 2 and len(x) <= MOST_TERMS
        sentence = (
            f"The {self.settings['metric'].title()} distance from the query to {point} "
            f"({self.working.answer(step.i)}) is {num(distance)}."
        )
        questions = [self._how_far(point, x, distance)] if asks else []
        return Frame(sentence, working, marks, questions=questions)

    def _how_far(self, point: str, x: Array, distance: float) -> Quantity:
        metric = self.settings["metric"].title()
        power = f" (p = {num(self.model.p)})" * (metric == "Minkowski")
        asked = f"What is the {metric} distance{power} from q = {vec(self.q)} to {point}, {vec(x)}?"
        worked = replace(self.model, X=as_shown(x[None])).distances(as_shown(self.q))
        return Quantity(asked, ["d"], [distance], worked)

    @cached_property
    def _ranks(self) -> Role:
        distances = self.model.distances(self.q)
        nearest = rank(distances)[: self.model.k]
        texts = [f"neighbour {n}, d = {num(distances[i])}" for n, i in enumerate(nearest, 1)]
        return Role(self.problem.train[nearest], texts)

    def _ranked(self, step: Ranked) -> Frame:
        k, nearest = self.model.k, self.problem.train[step.order[: self.model.k]]
        reach = num(step.distances[step.order[k - 1]])
        which = f"The {k} nearest are the query's neighbours, all" if k > 1 else "The nearest is"
        sentence = f"The points are sorted by distance. {which} within {reach}."
        rings = Rings(nearest, "guide", "among the k nearest")
        working = [*self.working.ranking(step), *self._edge_tie(step)]
        return Frame(sentence, working, self._marks(*self._ball(step, k - 1), rings))

    def _counted(self, step: Counted) -> Frame:
        i, counted = step.order[step.place], self.problem.train[step.order[: step.place + 1]]
        weight = f", with weight {num(step.weights[step.place])}" if self.model.weighted else ""
        does = "It votes for" if self.model.classes else "Its value is"
        sentence = (
            f"Neighbour {step.place + 1} of {self.model.k} is point {self.problem.number(i)}, "
            f"at distance {num(step.distances[i])}. {does} {self.working.answer(i)}{weight}."
        )
        ring = Rings(counted[-1:], role="being counted")
        marks = self._marks(*self._ball(step, step.place), Spokes(self._hub, counted), ring)
        working = self.working.ranking(step, step.weights, step.place)
        if self.model.classes:
            votes = self.model.tally(step.order[: step.place + 1], step.weights[: step.place + 1])
            so_far = (f"{tag} {num(v)}" for tag, v in zip(self.problem.tags, votes, strict=True))
            working.insert(0, Note(f"Votes so far: {', '.join(so_far)}"))
        questions = [self._question(step)] if step.place == 0 else []
        return Frame(sentence, working, marks, questions=questions)

    def _question(self, step: Counted) -> Choice | Quantity:
        nearest = step.order[: self.model.k]
        # Storing, a step for each distance, sorting, and a step for each neighbour come first.
        last = 2 + len(step.distances) + self.model.k
        if not self.model.classes:
            answer = float(self.model.decide(nearest, step.weights))
            weights = self.model.weights(as_shown(step.distances[nearest]))
            worked = float(np.average(as_shown(self.model.y[nearest]), weights=weights))
            asked = "What will kNN predict?"
            return Quantity(asked, ["prediction"], [answer], [worked], answered_at=last)
        right = np.flatnonzero(knn.leaders(self.model.tally(nearest, step.weights))).tolist()
        return Choice("Which class wins the vote?", self.problem.tags, right, answered_at=last)

    def _averaged(self, step: Decided) -> Frame:
        k, mean = self.model.k, "weighted mean" if self.model.weighted else "mean"
        whose = f"the {mean} of its {k} nearest points" if k > 1 else "that of its nearest point"
        sentence = f"At {self.query}, kNN predicts the value {num(step.answer)}: {whose}."
        if self._shows_every_prediction:
            sentence += " The curve is its prediction for every other query."
        working = [*self.working.mean(step), *self._evidence(step)]
        return Frame(sentence, working, self._marks(*self._neighbourhood(step), Dot(self._hub)))

    def _voted(self, step: Decided) -> Frame:
        k, tags, winner = self.model.k, self.problem.tags, int(step.answer)
        votes = self.model.tally(step.order[:k], step.weights)
        tied, won = np.flatnonzero(knn.leaders(votes)), num(votes[winner])
        if len(tied) > 1:
            sentence = (
                f"The {k} neighbours vote, and {listed([tags[c] for c in tied])} tie, with {won} "
                f"each. {self._tie_break(step, tied)}: {tags[winner]}."
            )
        else:
            if k == 1:
                why = "the class of its nearest point"
            elif self.model.weighted:
                why = f"the {k} neighbours give it {won} of {num(votes.sum())} weighted votes"
            else:
                share = "all" if votes[winner] == k else f"{won} of"
                why = f"the class of {share} its {k} nearest points"
            sentence = f"At {self.query}, kNN predicts {tags[winner]}: {why}."
            if self._shows_every_prediction:
                sentence += " The shading is its prediction everywhere else."
        marks = self._marks(*self._neighbourhood(step), colour=self.problem.colours[winner])
        return Frame(sentence, [self.working.shares(votes), *self._evidence(step)], marks)

    @property
    def _shows_every_prediction(self) -> bool:
        return bool(self.plane and self.plane.shows_every_input)

    def _evidence(self, step: Decided) -> list[Block]:
        held_out = [HELD_OUT] if len(self.problem.X_test) else []
        return [*self.working.ranking(step, step.weights), *self._edge_tie(step), *held_out]

    def _neighbourhood(self, step: Decided) -> list[Mark]:
        rows = self.problem.train[step.order[: self.model.k]]
        return [*self._ball(step, self.model.k - 1), Spokes(self._hub, rows)]

    def _tie_break(self, step: Decided, tied: Array) -> str:
        nearest = step.order[: self.model.k]
        first, second, *_ = sorted(int(np.argmax(self.model.y[nearest] == c)) for c in tied)
        near, far = step.distances[nearest[[first, second]]]
        if far - near > TIE_TOLERANCE * far:
            return "A tied vote goes to the class with the nearest member"
        return "Their nearest members are equally near, so row order breaks the tie"

    def _edge_tie(self, step: Ranked) -> list[Block]:
        if (k := self.model.k) > self.k_asked:
            tie = f"Points that tie for the last of {count(self.k_asked, 'place')} all count"
            return [Note(f"{tie}, which makes {k} neighbours.")]
        distances = step.distances[step.order]
        gaps = abs(distances - distances[k - 1])
        places = np.flatnonzero(gaps <= TIE_TOLERANCE * np.maximum(distances, distances[k - 1]))
        if places[-1] < k:
            return []
        numbers = [str(self.problem.number(i)) for i in step.order[places[:MOST_TIES_NAMED]]]
        if others := len(places) - len(numbers):
            numbers.append(count(others, "other"))
        counted = int((places < k).sum())
        which = f"the earliest {counted} count" if counted > 1 else "the earliest counts"
        return [Note(f"Points {listed(numbers)} are equally near; {which}.")]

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
        return [Path(rim, "focus", filled=True)]
