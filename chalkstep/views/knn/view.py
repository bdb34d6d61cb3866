"""One run of kNN, which answers one query."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from chalkstep.algorithms import knn
from chalkstep.algorithms.core.steps import Array, Steps
from chalkstep.algorithms.knn import Counted, Decided, KnnStep, Neighbours, Ranked
from chalkstep.algorithms.numerics import search
from chalkstep.contract import (
    Estimator,
    Facts,
    Gauge,
    Moment,
    NoScript,
    Predicts,
    Profiles,
    Recognition,
)
from chalkstep.models.knn import Knn
from chalkstep.models.knn.metrics import (
    EUCLIDEAN,
    UNSCALED_METRICS,
    check_binary,
    check_metric,
    matrix_offers,
)
from chalkstep.preparing.case import FORGET, Case
from chalkstep.preparing.limits import check_measurable
from chalkstep.preparing.offers import scaling_offers
from chalkstep.preparing.plane import HAND_SIZED, Plane
from chalkstep.preparing.problem import Problem
from chalkstep.preparing.refusal import Refusal
from chalkstep.settings import Settings
from chalkstep.settings.entries import EntryList
from chalkstep.vocabulary.blocks import Block, Note, Offer
from chalkstep.vocabulary.frame import Frame, Role
from chalkstep.vocabulary.panels import Panel
from chalkstep.vocabulary.prose import say
from chalkstep.vocabulary.text import count, num, some_of

from . import cost, many_inputs, matrix, neighbours
from .decision import DecisionStep
from .overview import Overview
from .picture import QueryPicture
from .query import Query
from .rules import notation_for
from .settings import KnnSettings
from .steps import SearchSteps
from .working import Working, units_of

TOO_LARGE = "This table is too large to check for ties, which scikit-learn settles its own way."


class KnnView(Predicts[KnnSettings, KnnStep]):
    learner: Knn
    last: Decided

    def __init__(self, problem: Problem, settings: KnnSettings, plane: Plane | None) -> None:
        super().__init__(problem, settings, plane)
        check_metric(problem, settings.metric)
        self.case = _case(problem, settings)
        self.learner = Knn(problem.examples, settings)
        self.model, self.overview = self.learner.model, Overview(problem, self.learner)
        self.notation = notation_for(self.model.keeps_ties)
        check_measurable(problem.X, 1 if self.model.p == np.inf else self.model.p)
        is_slow = problem.plan.staged and len(problem.points) > 2 * self.most_judged
        if is_slow and len(problem.X_test) and self.most_judged < len(problem.X):
            raise Refusal(
                f"Testing is too slow with this distance in {len(problem.names):,} inputs.",
                EUCLIDEAN,
                Offer("Hold no rows out", {"test": "0"}),
            )

    @property
    def most_judged(self) -> int:
        return self.learner.most_queries

    @property
    def code(self) -> Sequence[Callable[..., Any]]:
        counting = Neighbours.weights, Neighbours.contribution, Neighbours.answer
        voting = [knn.winner] if self.problem.classes else []
        return [knn.ask, self.model.measure or search.distance, *counting, *voting]

    def steps(self) -> Steps:
        return knn.ask(self.model, self.case.x)

    def watch(self, number: int, step: KnnStep) -> str | None:
        return "neighbour" if isinstance(step, Counted) else None

    @cached_property
    def query(self) -> Query:
        return Query(self.case, self.last)

    def tellers(self) -> Sequence[object]:
        working = Working(self.query, self.settings.metric)
        picture = QueryPicture(self.query, self.plane)
        return [SearchSteps(working, picture, self.trace.count - 1), DecisionStep(working, picture)]

    def complete(self, frame: Frame, moment: Moment[KnnSettings, KnnStep]) -> Frame:
        if self.problem.plan.staged and not moment.is_rough:
            frame = replace(frame, over={neighbours.NAME: self._neighbours.at(moment.step)})
        if not isinstance(moment.step, Ranked):
            return frame
        if isinstance(moment.step, Decided) and self.plane and self.plane.shows_every_input:
            # The last step is about every prediction, so no point is faded.
            under = [
                self.overview.predictions(self.plane, moment.is_rough),
                *self.overview.mistakes(),
            ]
            return replace(frame, marks=[*under, *frame.marks], roles=[self._ranks])
        return replace(frame, focus=self.problem.train[self.query.nearest], roles=[self._ranks])

    @cached_property
    def _ranks(self) -> Role:
        nearest, distances = self.query.nearest, self.query.distances
        texts = [f"neighbour {n}, d = {num(distances[i])}" for n, i in enumerate(nearest, 1)]
        return Role(self.problem.train[nearest], texts)

    def facts(self, step: KnnStep) -> Facts:
        return self.query.facts(step)

    def outcome(self) -> str:
        answer = self.last.answer
        said = self.problem.tags[int(answer)] if self.model.classes else num(answer)
        return f"With k = {self.model.k}, the prediction at {self.case.brief} is {said}."

    def notes(self) -> Iterator[Block]:
        if self.settings.metric != "given":
            yield from matrix_offers(self.problem)
        elif self.case.title:
            yield Note(f"{self.case.title} is held out, and predicted from the other points.")
        if self.model.k < self.settings.k:
            rows = count(self.model.k, "training row")
            yield Note(f"k = {self.settings.k} is capped at {self.model.k}: there are only {rows}.")
        yield from self.case.warnings
        same = np.flatnonzero(np.equal(self.model.X, self.case.x).all(axis=1))
        if len(same) and not self.settings.query:
            rest = (
                " of the training data, so that row is its own neighbour, at distance 0. "
                "Change the query to predict a new case."
            )
            yield Note(say("The query is ", self.problem.point(same[0], "row"), rest))
        if units := units_of(self.problem.plan):
            yield Note(f"The working's coordinates and distances are {units}.")
        if self.settings.metric not in UNSCALED_METRICS:
            yield from scaling_offers(self.problem)

    @cached_property
    def _neighbours(self) -> neighbours.NeighbourPicture:
        return neighbours.NeighbourPicture(self.query)

    def panels(self) -> Iterator[Panel]:
        if self.problem.plan.staged:
            yield self._neighbours.board()
        if len(self.model.X) > 1:
            yield replace(self.overview.error_chart(), stays=True)
        # A query that cannot be dragged is typed, unless the table is large enough to explore.
        plan, can_drag = self.problem.plan, self.plane and self.plane.shows_every_input
        is_by_hand = len(self.problem.rows) <= HAND_SIZED and not can_drag
        if self.settings.metric == "given":
            yield replace(matrix.chooser(self.problem), leads=is_by_hand)
        else:
            yield self.case.form(leads=is_by_hand or (plan.picture == "columns" and not plan.axes))
        if self.problem.plan.staged and len(self.model.X) > 2 and not self.model.measure:
            yield from cost.panels_for(self.model)

    def gauge(self) -> Gauge:
        return many_inputs.by_distance(self.query)

    def profiles(self) -> Profiles | None:
        return many_inputs.profiles(self.query, self.settings.metric)

    def recognise(self, model: Neighbours, x: Array) -> Recognition:
        return Recognition(int(self.query.answer), "the nearest", rows=self.query.nearest.tolist())

    def resolved(self) -> Settings:
        return {"query": self.case.values}

    def entry_lists(self) -> Iterator[EntryList]:
        return self.case.entry_lists()

    def describe(self) -> dict[str, Any]:
        return {
            "inputs": self.problem.names,
            "k": self.model.k,
            "metric": self.settings.metric,
            "weighting": self.settings.weighting,
            "ties": self.settings.ties,
            "stored_rows": len(self.model.X),
        }

    def estimator(self) -> Estimator:
        if self.problem.plan.staged and len(self.problem.points) > 3 * self.most_judged:
            raise NoScript(TOO_LARGE)
        return super().estimator()


def _case(problem: Problem, settings: KnnSettings) -> Case:
    if (row := problem.plan.held_row) is not None:
        case = Case.read(problem, matrix.distances_of(problem, row))
        return replace(case, title=problem.columns[row])
    if not settings.query:
        is_mean = settings.metric not in UNSCALED_METRICS or problem.images
        return Case.typical(problem) if is_mean else Case.blended(problem)
    if settings.metric == "given" and len(settings.query) == 1:
        raise Refusal(f"The query must name a point: {some_of(problem.names)}.", FORGET)
    case = Case.read(problem, settings.query)
    if settings.metric == "jaccard":
        check_binary(problem, case.point[None], FORGET)
    if settings.metric == "given" and case.point.min() < 0:
        raise Refusal("No distance is below 0.", FORGET)
    return case
