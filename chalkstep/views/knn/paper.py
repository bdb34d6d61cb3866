"""kNN on paper: the distances, the neighbours and their vote."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from chalkstep.algorithms.core.recorder import Recorded
from chalkstep.algorithms.core.steps import Array, Step
from chalkstep.algorithms.knn import Counted, Decided, Measured
from chalkstep.paper.paper import Paper
from chalkstep.running.run import Run
from chalkstep.settings.typed import Settings
from chalkstep.vocabulary.blocks import Block, Note, formula
from chalkstep.vocabulary.marking import nearly_tie
from chalkstep.vocabulary.questions import Choice, Quantity, Question, Selection
from chalkstep.vocabulary.text import in_full, listed, num, some_of

from .view import KnnView

MOST_MEASURED, MOST_NUMBERS_BY_HAND = 20, 60
DISTANCES = {
    "euclidean": r"\sqrt{\sum_{j} (q_j - x_j)^2}",
    "manhattan": r"\sum_{j} \left|q_j - x_j\right|",
    "chebyshev": r"\max_j \left|q_j - x_j\right|",
    "minkowski": r"\left(\sum_{j} {\left|q_j - x_j\right|}^{p}\right)^{1/p}",
}


class KnnPaper(Paper):
    def __init__(self, run: Run, settings: Settings) -> None:
        super().__init__(run, settings)
        assert isinstance(run.view, KnnView)
        assert isinstance(run.trace.last, Decided)
        self.case, self.written = run.view.case, run.view.frames.working
        self.model, self.last = run.view.model, run.trace.last
        self.nearest = self.last.order[: len(self.last.weights)]
        # The worksheet also asks what another k would predict.
        self.other_k = 1 if self.model.k > 1 else min(3, len(self.model.X))

    def statement(self) -> Iterator[Block]:
        model, metric = self.model, self.settings["metric"]
        power = f", with p = {in_full(model.p)}" * (metric == "minkowski")
        target = self.problem.plan.target
        yield Note(
            f"The query q has {listed(self.case.named_values)}. Predict “{target}” "
            f"there from its k = {model.k} nearest neighbours, by {metric.title()} distance{power}:"
        )
        yield formula(f"d = {DISTANCES[metric]}")
        yield Note(" ".join([*self._units(), *self._rules()]))

    def _units(self) -> Iterator[str]:
        plan = self.problem.plan
        if self.problem.is_test.any():
            yield "Test rows cannot be neighbours."
        if words := [one.name for one in plan.inputs if one.word]:
            yield f"Words become inputs that are 1 if true and 0 if not: {some_of(words, 12)}."
        if plan.standardise:
            yield (
                "First standardise each input, the query's too: subtract its training mean, and "
                "divide by its standard deviation (with divisor n)."
            )
        if plan.stretch != 1:
            yield f"Multiply {self.problem.names[0]} by {in_full(plan.stretch)} before measuring."

    def _rules(self) -> Iterator[str]:
        model = self.model
        if model.classes:
            vote = "a vote of weight 1/d" if model.weighted else "one vote"
            yield f"Each neighbour has {vote}."
            yield "A tied vote goes to the class with the nearest member."
        else:
            yield f"Predict the neighbours' mean value{', weighted by 1/d' * model.weighted}."
        if model.weighted and not self.last.distances.all():
            yield "Neighbours at distance 0 decide alone."
        yield "Of two points that are equally near, the earlier one comes first."
        if model.keeps_ties:
            yield "Every point that is as near as the k-th is a neighbour too."

    def is_update(self, step: Step[Any]) -> bool:
        """Every distance if they are few, and otherwise the neighbours'."""
        return isinstance(step, Measured if len(self.model.X) <= MOST_MEASURED else Counted)

    def row(self, number: int, step: Step[Any]) -> Mapping[str, str]:
        assert isinstance(step, Measured | Counted)
        i = step.i if isinstance(step, Measured) else step.order[step.place]
        distance, place = step.distances[i], int(np.argmax(self.last.order == i))
        cells = {"point": str(self.problem.number(i)), "at": self.written.place(i)}
        cells["class" if self.model.classes else "value"] = self.written.answer(i)
        if self.model.p == 2:
            cells["d²"] = num(distance**2)
        cells |= {"d": num(distance), "rank": str(place + 1)}
        if self.model.weighted:
            cells["weight"] = num(self.last.weights[place]) if place < len(self.nearest) else ""
        return cells

    def in_full(self) -> Sequence[Recorded]:
        """Counting a neighbour has no working of its own."""
        return [kept for kept in super().in_full() if isinstance(kept.step, Measured | Decided)]

    def answer(self) -> Iterator[Block]:
        numbers = ", ".join(str(self.problem.number(i)) for i in self.nearest)
        yield Note(f"The neighbours' numbers, nearest first: {numbers}.")

    def questions(self) -> Sequence[Question]:
        model, firsts = self.model, range(min(2, len(self.model.X)))
        numbers = [str(self.problem.number(i)) for i in firsts]
        nearest = f"{len(self.nearest)} points are" if len(self.nearest) > 1 else "point is"
        return [
            Quantity(
                f"Find the distance from q to point {' and to point '.join(numbers)}.",
                [f"d to point {number}" for number in numbers],
                self.last.distances[firsts].tolist(),
            ),
            Selection(f"Which {nearest} nearest to q?", self.nearest.tolist()),
            self._prediction(f"What is the prediction at q with k = {model.k}?", model.k),
            self._prediction(f"What would it be with k = {self.other_k}?", self.other_k),
            self._weighted_part(),
        ]

    def _neighbours(self, k: int, weighted: bool) -> tuple[Array, Array]:
        model = replace(self.model, k=k, weighted=weighted)
        rows = self.last.order[: model.size_at(self.case.x)]
        return rows, model.weights(self.last.distances[rows])

    def _prediction(self, prompt: str, k: int) -> Question:
        answer = self.model.decide(*self._neighbours(k, self.model.weighted))
        if self.model.classes:
            return Choice(prompt, self.problem.tags, [int(answer)])
        return Quantity(prompt, ["prediction"], [float(answer)])

    def _weighted_part(self) -> Quantity:
        k = max(self.model.k, self.other_k)
        rows, weights = self._neighbours(k, weighted=True)
        weigh = f"Give each of the {len(rows)} nearest points the weight 1/d."
        if self.model.classes:
            totals = self.model.tally(rows, weights).tolist()
            return Quantity(f"{weigh} Find each class's total.", self.problem.tags, totals)
        if self.model.weighted:
            return Quantity(f"{weigh} Find their total.", ["total"], [float(weights.sum())])
        mean = float(self.model.decide(rows, weights))
        return Quantity(f"{weigh} Find their weighted mean.", ["mean"], [mean])

    def flaw(self) -> str | None:
        model, distances = self.model, self.last.distances[self.last.order]
        ks = sorted([model.k, self.other_k])
        if model.X.size > MOST_NUMBERS_BY_HAND:
            return "There are too many numbers to measure by hand. Use fewer rows or columns."
        if ks[-1] >= len(distances):
            return "Every point is a neighbour. Use a smaller k, or more rows."
        if model.classes and model.k == 2 and not model.weighted:
            return "Two equal votes either agree or tie. Use an odd k, or weight the votes."
        if distances[0] == 0:
            return "The query is one of the points."
        if any(nearly_tie(distances[k - 1], distances[k]) for k in ks):
            return "The last neighbour ties with the next point."
        if not np.ptp(model.y[self.last.order[: ks[-1]]]):
            return "The neighbours all agree."
        if model.classes and any(map(self._vote_is_close, ks)):
            return "The vote is tied."
        return None

    def _vote_is_close(self, k: int) -> bool:
        *_, second, first = np.sort(self.model.tally(*self._neighbours(k, self.model.weighted)))
        return nearly_tie(second, first)

    def effort(self) -> int:
        return self.model.X.size


paper_for = KnnPaper
