"""PCA on paper: the covariance matrix, its eigenvectors, and the points' scores."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from chalkstep.algorithms.core.recorder import Recorded
from chalkstep.algorithms.pca import Centred, Covaried, Found, Projected, Tried
from chalkstep.contract import Fact, ask
from chalkstep.paper.paper import Paper
from chalkstep.paper.preparation import preparation
from chalkstep.running.run import Run
from chalkstep.settings import Settings
from chalkstep.vocabulary.blocks import Block, Note, Table
from chalkstep.vocabulary.notation import Notation
from chalkstep.vocabulary.questions import Question
from chalkstep.vocabulary.text import count, vec

from .panels import loadings
from .rules import COVARIANCE, MEAN, REBUILT, SCORE
from .settings import PcaSettings
from .view import PcaView
from .working import MOST_BY_HAND, MOST_SHOWN

MOST_LISTED = 20
# Amounts that differ by less than this share could be swapped by rounding.
CLOSE = 0.02


class PcaPaper(Paper[PcaView, PcaSettings]):
    tabulated = (Found,)

    def __init__(self, run: Run, settings: Settings) -> None:
        super().__init__(run, settings)
        self.model, self.width, self.sums = (
            self.view.model,
            self.view.width,
            self.view.teller.working,
        )

    def statement(self) -> Iterator[Block]:
        points, kept = count(len(self.problem.X), "point"), self.model.kept
        first = f"first {kept:,}" if kept > 1 else "first"
        yield Note(f"Find the principal components of these {points}, and keep the {first}.")
        # The worksheet asks for the standard deviations, so the statement must not give them.
        steps = list(preparation(self.problem, "column", gives_moments=False))
        if self.problem.plan.standardise:
            steps.append("That deviation is s. From then on, x is a standardised point.")
        if steps:
            yield Note(" ".join(steps))
        notation = Notation(divisor=self.settings.divisor, which="_j")
        yield notation.formula(rf"{MEAN}, \quad {COVARIANCE}")
        yield Note(
            "The components are the unit eigenvectors v of C, largest eigenvalue λ first. Of v and "
            "−v, take the one whose entry of largest size is positive (the first such entry, if "
            "they tie). A point has a score z on each that is kept, and is rebuilt from those:"
        )
        yield notation.formula(rf"{SCORE}, \quad {REBUILT}")
        if self.settings.axis:
            yield Note(
                "For comparison, find the variance u·Cu along the unit vector u that points from "
                f"the mean towards {vec(self.settings.axis)}."
            )

    def columns(self) -> Mapping[str, str]:
        return {
            "component": "component",
            "variance": "λ",
            "direction": "v",
            "share": "share",
            "running_total": "running total",
        }

    def in_full(self) -> Sequence[Recorded]:
        has_axis = bool(self.settings.axis)
        return [kept for kept in super().in_full() if has_axis or not isinstance(kept.step, Tried)]

    def working(self, kept: Recorded) -> Sequence[Block]:
        """With two columns, a key also shows how to solve for the first component."""
        C, is_first = self.model.covariance, isinstance(kept.step, Found) and kept.step.j == 0
        if not (is_first and self.width == 2 and C[0, 1]):
            return super().working(kept)
        along = vec([C[0, 1], self.model.variances[0] - C[0, 0]])
        solving = Note(
            f"(C − λ₁I)v₁ = 0, so v₁ lies along (C₁₂, λ₁ − C₁₁) = {along}. Scale that to "
            "length 1, and choose its sign:"
        )
        return self.sums.eigenvector(0, [solving])

    def answer(self) -> Iterator[Block]:
        yield from loadings(self.problem.names[:MOST_LISTED], self.model)
        if self.width > MOST_SHOWN:
            columns = f"{min(self.width, MOST_LISTED)} of {self.width:,} columns"
            yield Note(f"These are the first {MOST_SHOWN} components, on {columns}.")
        yield from self._points()

    def _points(self) -> Iterator[Block]:
        X, rows = self.problem.X, []
        for i, x in enumerate(X[:MOST_LISTED]):
            z = self.model.project(x)
            vectors = self.sums.centred(x), z, self.model.rebuild(z)
            rows.append([self.problem.point(i, ""), *(vec(one, MOST_SHOWN) for one in vectors)])
        yield Table(["point", "x − μ", "z", "rebuilt"], rows)
        if len(X) > MOST_LISTED:
            yield Note(f"These are the first {MOST_LISTED} of {len(X):,} points.")

    def figures(self) -> Sequence[str]:
        return [*super().figures(), "scores"] if self.width > 2 else super().figures()

    def posed_figure(self) -> str | None:
        return None

    def questions(self) -> Sequence[Question]:
        if self.width != 2:
            return ()
        problem, facts = self.problem, self.view.facts
        (centred,), (covaried,) = map(facts, self.steps(Centred)), map(facts, self.steps(Covaried))
        first, second = map(facts, self.steps(Found))
        (projected,) = map(facts, self.steps(Projected))
        start = ask("Find the mean.", centred["mean"])
        if problem.plan.standardise:
            start = ask("Find each column's standard deviation.", Fact(problem.scale, ["s₁", "s₂"]))
        return [
            start,
            ask("Find the covariance matrix C.", covaried["entries"]),
            ask(
                "Find its eigenvalues, and the first one's share of their sum, from 0 to 1.",
                first["variance"],
                second["variance"],
                first["share"],
            ),
            ask("Find the first principal component, v₁.", first["direction"]),
            ask(
                "Find " + problem.point(0) + "'s score on it, and the point as it is rebuilt.",
                projected["score"],
                projected["rebuilt"],
            ),
        ]

    def flaw(self) -> str | None:
        model, X = self.model, self.problem.X
        if self.width != 2:
            return "Eigenvectors are found by hand for two columns: choose two."
        if len(X) > MOST_BY_HAND:
            return f"More than {MOST_BY_HAND} points take too long by hand."
        if model.kept == 2:
            return "Keeping both components loses nothing: keep one."
        if not model.covariance[0, 1]:
            return "The columns do not vary together, so they are the components already."
        if model.shares[1] < CLOSE:
            return "The points lie on a line, or nearly."
        if model.shares[0] < 0.5 + CLOSE:
            return "The two eigenvalues nearly tie."
        first, second = model.directions[0]
        if 1e-9 < abs(first + second) < CLOSE:
            return "Rounding could turn the first component round."
        if abs(model.project(X[0], 2)).min() < CLOSE * np.sqrt(model.variances[0]):
            return f"Point {self.problem.number(0)} lies on a component, or nearly."
        return None

    def effort(self) -> int:
        return len(self.problem.X)


paper_for = PcaPaper
