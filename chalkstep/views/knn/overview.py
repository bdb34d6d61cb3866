"""What the model predicts everywhere. It is cached, so that dragging the query costs little."""

import numpy as np

from chalkstep.algorithms import knn
from chalkstep.algorithms.core.steps import Array
from chalkstep.cache import Cache
from chalkstep.models.knn import Knn
from chalkstep.preparing.plane import Plane
from chalkstep.preparing.problem import Problem
from chalkstep.vocabulary import panels
from chalkstep.vocabulary.areas import REACH
from chalkstep.vocabulary.marks import AxisLine, Caption, Group, Mark, Path, Rings
from chalkstep.vocabulary.text import num, percent

from .shading import Shading

LARGEST_K_CHARTED = 30
MOST_POINTS_MARKED = 500
CURVE_POINTS = 600
# This share of the window is far less than a pixel, at any zoom.
BESIDE = 1e-7

CURVES: Cache[Path] = Cache(1_000_000, lambda curve: curve.points.nbytes)
ERRORS: Cache[Array] = Cache(500_000, lambda errors: errors.nbytes)
MISTAKES: Cache[Array] = Cache(500_000, lambda rows: 100 + rows.nbytes)


class Overview:
    def __init__(self, problem: Problem, learner: Knn) -> None:
        self.problem, self.learner, self.model = problem, learner, learner.model
        self.key = problem.key, tuple(learner.settings.arguments(knn.store).items())

    def predictions(self, plane: Plane, is_rough: bool) -> Group:
        """Returns the classes' regions, or a regression's curve."""
        if self.model.classes:
            return Group(Shading(self.model, plane, self.key).regions(is_rough), spoiler=True)
        curve = CURVES.get((self.key, is_rough), lambda: self._curve(plane, is_rough))
        return Group([curve], spoiler=True)

    def _curve(self, plane: Plane, is_rough: bool) -> Path:
        (left, right), k = plane.window[0], self.model.k
        x = np.linspace(left, right, CURVE_POINTS)
        if not (is_rough or self.model.measure):
            # The curve jumps midway between rows that are k apart, so it is asked on both sides.
            rows, span = np.sort(self.problem.to_data(self.model.X)[:, 0]), right - left
            # Far from the origin, a smaller step than this would be lost in rounding.
            step = max(BESIDE * span, 2 * np.spacing(abs(rows).max()))
            jumps = np.add.outer((rows[k:] + rows[:-k]) / 2, [-step, step])
            beyond = span * np.geomspace(0.01, REACH, 40)
            bends = [*x, *rows] if self.model.weighted else []
            x = np.unique([*jumps.ravel(), *(left - beyond), *(right + beyond), *bends])
        return Path(np.column_stack([x, self.model.predict(self.problem.to_model(x[:, None]))]))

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
        across = f"k (click to choose; best: {best + 1}, at {lowest})"
        layout = {
            "xaxis": panels.axis(across, (0.4, len(ks) + 0.6), whole=True),
            "yaxis": panels.axis(measure, panels.padded(errors, 0.1, floor=0)),
        }
        traces, cursor = [panels.line(ks, errors, dots=True)], [AxisLine(x=model.k)]
        return panels.Chart("loo", "Leave-one-out error", traces, layout, picks="k", marks=cursor)
