"""PCA on paper: the covariance matrix, its eigenvectors, and the points' scores."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from chalkstep.algorithms.core.recorder import Recorded
from chalkstep.algorithms.core.steps import Step
from chalkstep.algorithms.pca import Components, Covaried, Found, Tried
from chalkstep.paper.paper import Paper
from chalkstep.running.run import Run
from chalkstep.settings.typed import Settings
from chalkstep.vocabulary.blocks import AllTerms, Block, Note, Table, formula
from chalkstep.vocabulary.questions import Quantity, Question
from chalkstep.vocabulary.text import count, num, vec

from .frames import portion
from .sheets import loadings
from .sums import MOST_SHOWN, Sums

MOST_LISTED, MOST_BY_HAND = 20, 8
# Amounts that differ by less than this share could be swapped by rounding.
CLOSE = 0.02


class PcaPaper(Paper):
    def __init__(self, run: Run, settings: Settings) -> None:
        super().__init__(run, settings)
        self.model: Components = run.trace.last.model
        self.width = len(self.problem.names)

    def statement(self) -> Iterator[Block]:
        divisor, kept = self.settings["divisor"], self.model.kept
        yield Note(
            f"Find the principal components of these {count(len(self.problem.X), 'point')}, and "
            f"keep the first{f' {kept:,}' * (kept > 1)}."
        )
        if self.problem.plan.standardise:
            yield Note(
                "First standardise each column: subtract its mean, and divide by its standard "
                f"deviation s, whose variance divides by {divisor.replace('-', ' − ')}. From then "
                "on, x is a standardised point."
            )
        yield formula(
            r"\mu = \frac{1}{n} \sum_{i} x_i, \quad "
            rf"C_{{jk}} = \frac{{1}}{{{divisor}}} \sum_{{i}} (x_{{ij}} - \mu_j)(x_{{ik}} - \mu_k)"
        )
        yield Note(
            "The components are the unit eigenvectors v of C, largest eigenvalue λ first. Of v and "
            "−v, take the one whose entry of largest size is positive (the first such entry, if "
            "they tie). A point has a score z on each that is kept, and is rebuilt from those:"
        )
        yield formula(r"z_j = v_j \cdot (x - \mu), \quad \hat{x} = \mu + \sum_{j} z_j v_j")
        if self.settings["axis"]:
            yield Note(
                "For comparison, find the variance u·Cu along the unit vector u that points from "
                f"the mean towards {vec(self.settings['axis'])}."
            )

    def is_update(self, step: Step[Any]) -> bool:
        return isinstance(step, Found)

    def row(self, number: int, step: Step[Any]) -> Mapping[str, str]:
        assert isinstance(step, Found)
        j, model = step.j, self.model
        return {
            "component": f"PC{j + 1}",
            "λ": num(model.variances[j]),
            "v": vec(model.directions[j], MOST_SHOWN),
            "share": portion(model, slice(j, j + 1)),
            "running total": portion(model, slice(j + 1)),
        }

    def in_full(self) -> Sequence[Recorded]:
        has_axis = bool(self.settings["axis"])
        return [kept for kept in super().in_full() if has_axis or not isinstance(kept.step, Tried)]

    def working(self, kept: Recorded) -> Sequence[Block]:
        blocks, C = list(super().working(kept)), self.model.covariance
        if isinstance(kept.step, Covaried) and len(self.problem.X) <= MOST_BY_HAND:
            (products,) = (one for one in blocks if isinstance(one, AllTerms))
            blocks = [*products.blocks(), *blocks]
        if isinstance(kept.step, Found) and kept.step.j == 0 and self.width == 2 and C[0, 1]:
            along = vec([C[0, 1], self.model.variances[0] - C[0, 0]])
            solved = (
                f"(C − λ₁I)v₁ = 0, so v₁ lies along (C₁₂, λ₁ − C₁₁) = {along}. Scale that to "
                "length 1, and choose its sign:"
            )
            # It follows the equation for λ.
            blocks.insert(2, Note(solved))
        return blocks

    def answer(self) -> Iterator[Block]:
        yield from loadings(self.problem.names[:MOST_LISTED], self.model)
        if self.width > MOST_SHOWN:
            columns = f"{min(self.width, MOST_LISTED)} of {self.width:,} columns"
            yield Note(f"These are the first {MOST_SHOWN} components, on {columns}.")
        yield from self._points()

    def _points(self) -> Iterator[Block]:
        X, sums = self.problem.X, Sums(self.problem, self.model, self.settings["divisor"])
        rows = []
        for i, x in enumerate(X[:MOST_LISTED]):
            z = self.model.project(x)
            vectors = sums.centred(x), z, self.model.rebuild(z)
            rows.append([str(self.problem.number(i)), *(vec(one, MOST_SHOWN) for one in vectors)])
        yield Table(["point", "x − μ", "z", "rebuilt"], rows)
        if len(X) > MOST_LISTED:
            yield Note(f"These are the first {MOST_LISTED} of {len(X):,} points.")

    def figures(self) -> Sequence[str]:
        return [*super().figures(), *["scores"] * (self.width > 2)]

    def posed_figure(self) -> str | None:
        return None

    def questions(self) -> Sequence[Question]:
        if self.width != 2:
            return ()
        model, problem = self.model, self.problem
        start = Quantity("Find the mean.", ["μ₁", "μ₂"], model.mean.tolist())
        if problem.plan.standardise:
            prompt = "Find each column's standard deviation."
            start = Quantity(prompt, ["s₁", "s₂"], problem.scale.tolist())
        z = model.project(problem.X[0])
        return [
            start,
            Quantity(
                "Find the covariance matrix C.",
                ["C₁₁", "C₁₂", "C₂₂"],
                model.covariance[np.triu_indices(2)].tolist(),
            ),
            Quantity(
                "Find its eigenvalues, and the first one's share of their sum, from 0 to 1.",
                ["λ₁", "λ₂", "share"],
                [*model.variances.tolist(), float(model.shares[0])],
            ),
            Quantity(
                "Find the first principal component, v₁.",
                ["first entry", "second entry"],
                model.directions[0].tolist(),
            ),
            Quantity(
                f"Find point {problem.number(0)}'s score on it, and the point as it is rebuilt.",
                ["z₁", "rebuilt x₁", "rebuilt x₂"],
                [float(z[0]), *model.rebuild(z).tolist()],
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
