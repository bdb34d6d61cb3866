"""What the model predicts everywhere. It is cached, so that dragging the query costs little."""

import numpy as np

from chalkstep.algorithms import knn
from chalkstep.algorithms.core.steps import Array
from chalkstep.cache import Cache
from chalkstep.models.knn import Knn
from chalkstep.preparing.plane import RASTER_SIZE, Plane
from chalkstep.preparing.problem import Problem
from chalkstep.vocabulary import panels
from chalkstep.vocabulary.marks import AxisLine, Caption, Group, Mark, Path, Rings
from chalkstep.vocabulary.text import num, percent

LARGEST_K_CHARTED = 30
MOST_POINTS_MARKED = 500

REGIONS: Cache[Group] = Cache(2_000_000, lambda _: 2 * RASTER_SIZE**2)
ERRORS: Cache[Array] = Cache(500_000, lambda errors: errors.nbytes)
MISTAKES: Cache[Array] = Cache(500_000, lambda rows: 100 + rows.nbytes)


class Overview:
    def __init__(self, problem: Problem, learner: Knn) -> None:
        self.problem, self.learner, self.model = problem, learner, learner.model
        self.key = problem.key, tuple(learner.settings.arguments(knn.store).items())

    def predictions(self, plane: Plane, size: int) -> Group:
        """Returns the classes' regions on a grid of this size, or a regression's curve."""

        def drawn() -> Group:
            mark = self._regions(plane, size) if self.model.classes else self._curve(plane)
            return Group([mark], spoiler=True)

        return REGIONS.get((self.key, size), drawn)

    def _curve(self, plane: Plane) -> Mark:
        x = np.linspace(plane.window[0, 0], plane.window[0, 1], 600)
        return Path(np.column_stack([x, self.model.predict(self.problem.to_model(x[:, None]))]))

    def _regions(self, plane: Plane, size: int) -> Mark:
        parts = [self._winners(*found) for found in self.model.around(plane.grid(size))]
        winners, shares = map(np.concatenate, zip(*parts, strict=True))
        chance = 1 / max(2, self.model.classes)
        return plane.raster(winners, (shares - chance) / (1 - chance))

    def _winners(self, rows: Array, distances: Array) -> tuple[Array, Array]:
        """Returns each query's winning class, and that class's share of the vote."""
        weights = self.model.weights(distances)
        votes = self.model.tally(rows, weights)
        winners, tied = votes.argmax(axis=1), knn.leaders(votes).sum(axis=1) > 1
        winners[tied] = knn.winner(votes[tied], self.model.y[rows[tied]])
        return winners, votes.max(axis=1) / votes.sum(axis=1)

    def mistakes(self) -> list[Mark]:
        """Rings the training and test points whose class is predicted wrongly."""
        problem = self.problem
        if not self.model.classes or len(problem.points) > MOST_POINTS_MARKED:
            return []

        def wrong_rows() -> Array:
            answers = self.model.predict(problem.to_model(problem.points))
            return np.flatnonzero(answers != problem.answers)

        if not len(rows := MISTAKES.get(self.key, wrong_rows)):
            return []
        caption = Caption("red rings: wrong", "change", screen_only=True)
        return [Rings(rows, "change", "predicted wrongly"), caption]

    def error_chart(self) -> panels.Chart:
        """Charts the leave-one-out error for each k."""
        model, judged = self.model, self.learner.most_queries
        largest_k = max(LARGEST_K_CHARTED, model.k)
        errors = ERRORS.get(self.key, lambda: knn.leave_one_out(model, largest_k, judged))
        ks, best = np.arange(1, len(errors) + 1), int(errors.argmin())
        lowest = percent(errors[best]) if model.classes else num(errors[best])
        measure = "error rate" if model.classes else "MSE"
        if judged < len(model.X):
            measure += f" (first {judged:,} rows)"
        across = f"k (click to choose; lowest at k = {best + 1}: {lowest})"
        layout = {
            "xaxis": panels.axis(across, (0.4, len(ks) + 0.6), whole=True),
            "yaxis": panels.axis(measure, panels.padded(errors, 0.1, floor=0)),
        }
        traces, cursor = [panels.line(ks, errors, dots=True)], [AxisLine(x=model.k)]
        return panels.Chart("loo", "Leave-one-out error", traces, layout, picks="k", marks=cursor)
