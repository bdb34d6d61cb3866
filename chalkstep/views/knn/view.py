"""How one run of kNN is told."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from chalkstep.algorithms import knn
from chalkstep.algorithms.core.steps import Array, Step, Steps
from chalkstep.algorithms.knn import Counted, Decided, Neighbours
from chalkstep.algorithms.numerics import search
from chalkstep.contract.abilities import Exports
from chalkstep.contract.facts import answer_of
from chalkstep.contract.learner import Estimator
from chalkstep.contract.numbers import Numbers
from chalkstep.contract.predicting import Predicts
from chalkstep.preparing.case import Case
from chalkstep.preparing.limits import check_measurable
from chalkstep.preparing.offers import scaling_offers
from chalkstep.preparing.plane import RASTER_SIZE, Plane
from chalkstep.preparing.problem import Problem
from chalkstep.preparing.refusal import Refusal
from chalkstep.settings.entries import EntryList
from chalkstep.settings.typed import Settings
from chalkstep.vocabulary import panels
from chalkstep.vocabulary.blocks import Block, Note, Offer
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.marks import AxisLine, Caption, Mark, Rings
from chalkstep.vocabulary.panels import Chart
from chalkstep.vocabulary.text import count, num, percent

from . import export
from .cached import Arguments, leave_one_out, mistakes, most_queries, regions, store
from .frames import Frames
from .symbols import SYMBOLS

MOST_POINTS_MARKED = 500
TIED = "A tie decides some row's prediction, and scikit-learn settles ties in its own way."


class KnnView(Predicts, Exports):
    def __init__(self, problem: Problem, settings: Settings, plane: Plane | None) -> None:
        super().__init__(problem, settings, plane)
        query = settings["query"]
        self.case = Case.read(problem, query) if query else Case.typical(problem)
        self.stored_with: Arguments = tuple(self.arguments(knn.store).items())
        self.model = store(problem, self.stored_with)
        self.frames = Frames(self, self.model, self.case)
        check_measurable(problem.X, 1 if self.model.p == np.inf else self.model.p)
        is_slow = problem.plan.staged and len(problem.points) > 2 * self.most_judged
        if is_slow and len(problem.X_test) and self.most_judged < len(problem.X):
            raise Refusal(
                f"Testing is too slow with this distance in {len(problem.names):,} inputs.",
                Offer("Use Euclidean distance", {"metric": "euclidean"}),
                Offer("Hold no rows out", {"test": "0"}),
            )

    @property
    def most_judged(self) -> int:
        return most_queries(self.model)

    @property
    def code(self) -> Sequence[Callable[..., Any]]:
        answer = Neighbours.tally if self.problem.classes else knn.weighted_mean
        return [knn.ask, search.distance, Neighbours.weights, answer]

    def steps(self) -> Steps:
        return knn.ask(self.model, self.case.x)

    def watch(self, number: int, step: Step[Any]) -> str | None:
        return "neighbour" if isinstance(step, Counted) else None

    def numbers(self, step: Step[Any]) -> Numbers:
        numbers = super().numbers(step)
        if isinstance(step, knn.Measured):
            numbers["distance"] = step.distances[step.i]
        elif isinstance(step, Counted):
            i = step.order[step.place]
            numbers |= {"row": self.problem.number(i), "distance": step.distances[i]}
            numbers["weight"] = step.weights[step.place]
        elif isinstance(step, knn.Decided):
            numbers["answer"] = answer_of(self.problem, step.answer)
        return numbers

    def resolved(self) -> Mapping[str, Any]:
        return {"query": self.case.values}

    def notes(self) -> Iterator[Block]:
        if self.model.k < self.settings["k"]:
            rows = count(self.model.k, "training row")
            yield Note(
                f"k = {self.settings['k']} is capped at {self.model.k}: there are only {rows}."
            )
        yield from self.case.warnings
        same = np.flatnonzero(np.equal(self.model.X, self.case.x).all(axis=1))
        if len(same) and not self.settings["query"]:
            yield Note(
                f"The query is row {self.problem.number(same[0])} of the training data, so that "
                "row is its own neighbour, at distance 0. Change the query to predict a new case."
            )
        if self.frames.working.units:
            yield Note(f"The working's coordinates and distances are {self.frames.working.units}.")
        yield from scaling_offers(self.problem)

    def frame(self, number: int, step: Step[Any]) -> Frame:
        return self._shaded(step, RASTER_SIZE)

    def sketch(self, number: int, step: Step[Any]) -> Frame:
        return self._shaded(step, RASTER_SIZE // 2)

    def _shaded(self, step: Step[Any], size: int) -> Frame:
        frame = self.frames.of(step)
        if not (isinstance(step, Decided) and self.plane and self.plane.shows_every_input):
            return frame
        # The last step is about every prediction, so no point is faded.
        marks = [regions(self.plane, self.stored_with, size), *self._mistakes(), *frame.marks]
        return replace(frame, marks=marks, focus=None)

    def _mistakes(self) -> list[Mark]:
        if not self.model.classes or len(self.problem.points) > MOST_POINTS_MARKED:
            return []
        rows = mistakes(self.problem, self.stored_with)
        marks = [
            Rings(rows, "change", "predicted wrongly"),
            Caption("red rings: wrong", "change", screen_only=True),
        ]
        return marks if len(rows) else []

    def entry_lists(self) -> Iterator[EntryList]:
        return self.case.entry_lists()

    def respelt(self, line: str) -> str:
        if self.model.keeps_ties:
            return line.replace("the k nearest", "the k nearest, and any tied with the last")
        return line

    def symbols(self) -> Mapping[str, str]:
        return SYMBOLS

    def outcome(self) -> str:
        last = self.trace.last
        assert isinstance(last, Decided)
        answer = self.problem.tags[int(last.answer)] if self.model.classes else num(last.answer)
        return f"With k = {self.model.k}, the prediction at {self.case.brief} is {answer}."

    def panels(self) -> Iterator[panels.Panel]:
        if len(self.model.X) > 1:
            yield self._error_chart()
        yield self.case.form(leads=not (self.plane and self.plane.shows_every_input))

    def _error_chart(self) -> Chart:
        errors = leave_one_out(self.problem, self.stored_with)
        ks, best = np.arange(1, len(errors) + 1), int(errors.argmin())
        score = percent(errors[best]) if self.model.classes else num(errors[best])
        measure = "error rate" if self.model.classes else "MSE"
        if self.most_judged < len(self.model.X):
            measure += f" (first {self.most_judged:,} rows)"
        layout = {
            "xaxis": panels.axis(
                f"k (click to choose; lowest at k = {best + 1}: {score})",
                (0.4, len(ks) + 0.6),
                whole=True,
            ),
            "yaxis": panels.axis(measure, panels.padded(errors, 0.1, floor=0)),
        }
        trace = panels.line(ks, errors, dots=True)
        return panels.Chart(
            "loo",
            "Leave-one-out error",
            [trace],
            layout,
            picks="k",
            marks=[AxisLine(x=self.model.k)],
        )

    def predict(self, model: Neighbours, X: Array) -> Array:
        return model.predict(X)

    def probabilities(self, model: Neighbours, X: Array) -> Array | None:
        return model.probabilities(X) if model.classes else None

    def describe(self, model: Neighbours) -> dict[str, Any]:
        return {
            "inputs": self.problem.names,
            "k": model.k,
            "metric": self.settings["metric"],
            "weighting": self.settings["weighting"],
            "ties": self.settings["ties"],
            "stored_rows": len(model.X),
        }

    @cached_property
    def _obstacle(self) -> str | None:
        X = self.problem.to_model(self.problem.points)
        if self.problem.plan.staged and len(X) > 3 * self.most_judged:
            return (
                "This table is too large to check for ties, which scikit-learn settles its own way."
            )
        return TIED if export.is_left_to_a_tie(self.model, X) else None

    def estimator(self) -> Estimator | None:
        return None if self._obstacle else export.estimator(self.model)

    def why_no_script(self) -> str | None:
        return self._obstacle
