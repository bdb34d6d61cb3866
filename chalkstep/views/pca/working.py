"""PCA's formulas with their numbers, and buttons that open the terms that they leave out."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.numerics.rounding import zero_if_tiny
from chalkstep.algorithms.pca import Components, Divisor
from chalkstep.preparing.problem import Problem
from chalkstep.vocabulary.blocks import AllTerms, Block, Note, formula
from chalkstep.vocabulary.notation import Notation
from chalkstep.vocabulary.prose import FromPoint
from chalkstep.vocabulary.sums import all_terms, gathered_products, products, repeated
from chalkstep.vocabulary.text import factor, num, subscript, vec_factor

from .rules import COVARIANCE, MEAN, REBUILT, SCORE

MOST_SHOWN = 4
# A worksheet has at most this many points, and a key shows each one's product.
MOST_BY_HAND = 8
FOR_PC1 = Notation(which="_1")


class Working:
    def __init__(self, problem: Problem, model: Components, divisor: Divisor) -> None:
        self.problem, self.model, self.divisor = problem, model, divisor
        self.X, self.width = problem.X, len(model.mean)

    def centred(self, x: Array) -> Array:
        return zero_if_tiny(x - self.model.mean, np.abs(x))

    def mean(self) -> Iterator[Block]:
        rows, mean = len(self.X), self.model.mean
        if self.width > 2:
            yield formula(f"{MEAN} = @", brief(mean))
        else:
            yield Notation().worked(MEAN, brief(mean), total=brief(mean * rows), n=str(rows))

        def line(i: int) -> list[str]:
            return [self._number(i), brief(self.X[i]), brief(self.centred(self.X[i]))]

        yield all_terms(rows, ["point", "x", "x − μ"], line, "points")

    def covariance(self, divisor: int) -> Iterator[Block]:
        """Gives the covariance of the first two columns, or of the only one with itself."""
        k = min(2, self.width)
        entry = self.model.covariance[0, k - 1]
        notation = Notation(j="1", k=str(k), divisor=self.divisor)
        yield notation.worked(COVARIANCE, num(entry), total=num(entry * divisor), n=str(divisor))
        if self.width == 2:
            variances = self.model.covariance.diagonal()
            yield formula(
                r"C_{11} = @ / @ = @, \quad C_{22} = @ / @ = @",
                *(text for v in variances for text in (num(v * divisor), str(divisor), num(v))),
            )

        def line(i: int) -> list[str]:
            a, b = self.centred(self.X[i])[[0, k - 1]]
            return [self._number(i), num(a), num(b), num(a * b)]

        head = ["point", "x₁ − μ₁", f"x{subscript(k)} − μ{subscript(k)}", "product"]
        yield all_terms(len(self.X), head, line, "points", in_key=len(self.X) <= MOST_BY_HAND)

    def eigenvector(self, j: int, solving: Sequence[Block] = ()) -> list[Block]:
        """Returns the working of component j. Any blocks on `solving` for it follow the equation
        for λ, and lead up to the vector itself."""
        name, v = f"PC{j + 1}", f"v_{{{j + 1}}}"
        variance, direction = self.model.variances[j], self.model.directions[j]
        equation = []
        if self.width == 2 and j == 0:
            (a, b), (_, d) = self.model.covariance
            roots = r"\det(C - \lambda I) = (@ - \lambda)(@ - \lambda) - @^2 = 0"
            equation = [formula(roots, num(a), num(d), factor(b))]
        image, values = "@", [brief(variance * direction)]
        if self.width > 2:
            image, values = rf"\lambda_{{{j + 1}}} {v}", []
        return [
            Note(f"{name} is an eigenvector of C, and its variance is the eigenvalue λ."),
            *equation,
            *solving,
            formula(f"{v} = @", brief(direction)),
            formula(rf"C{v} = {image} = @\, {v}", *values, num(variance)),
            *self._share(j),
            *self.other_columns({name: direction}),
        ]

    def _share(self, j: int) -> Iterator[Block]:
        variances = self.model.variances
        terms = variances if self.width <= 2 else [variances.sum()]
        yield formula(
            rf"\text{{share}} = \frac{{\lambda_{{{j + 1}}}}}{{\sum_{{j}} \lambda_j}} = "
            rf"\frac{{@}}{{{repeated('@', len(terms))}}} = @",
            *map(num, (variances[j], *terms, self.model.shares[j])),
        )
        if self.width > 2:
            yield self._by_component("eigenvalue λ", variances, "eigenvalues")

    def scores(self, x: Array, point: int = 0) -> Iterator[Block]:
        scores, centred = self.model.project(x), self.centred(x)
        v = self.model.directions[0]
        yield FOR_PC1.worked(
            SCORE, num(scores[0]), products=products(v, centred, MOST_SHOWN, point)
        )
        yield from gathered_products(v, centred, self.problem.names, MOST_SHOWN)
        if len(scores) > 1:
            yield formula("z = @", brief(scores))
            yield self._all_scores(scores, centred)

    def _all_scores(self, scores: Array, centred: Array) -> AllTerms:
        def line(j: int) -> list[str]:
            return [f"PC{j + 1}", brief(self.model.directions[j]), brief(centred), num(scores[j])]

        return all_terms(len(scores), ["component", "v", "x − μ", "score z"], line, "scores")

    def rebuilt(self, scores: Array, point: int = 0) -> Iterator[Block]:
        rebuilt = self.model.rebuild(scores)
        if len(scores) > MOST_SHOWN:
            yield formula(f"{REBUILT} = @", brief(rebuilt))
            yield self._by_component("score z", scores, "terms")
        else:
            terms = " + ".join(rf"@\, v_{j + 1}" for j in range(len(scores)))
            values = [FromPoint(factor(z), point) for z in scores]
            yield formula(rf"{REBUILT} = \mu + {terms} = @", *values, brief(rebuilt))
        yield from self.other_columns({"rebuilt": rebuilt})

    def error(self, scores: Array) -> Iterator[Block]:
        lost = self.model.variances[self.model.kept :].sum()
        mean = rf"\frac{{1}}{{{self.divisor}}} \sum_{{i}} \|x_i - \hat{{x}}_i\|^2"
        yield formula(rf"\text{{error}} = {mean} = @", num(lost))

        def line(i: int) -> list[str]:
            x, rebuilt = self.X[i], self.model.rebuild(scores[i])
            miss = zero_if_tiny(x - rebuilt, abs(x).max()) if lost else np.zeros_like(x)
            return [self._number(i), brief(x), brief(rebuilt), num(float(miss @ miss))]

        yield all_terms(len(self.X), ["point", "x", "rebuilt", "squared distance"], line, "points")

    def other_columns(self, vectors: Mapping[str, Array]) -> list[Block]:
        """Returns a button for every entry of these vectors, if they are too long to write out."""

        def line(j: int) -> list[str]:
            return [self.problem.names[j], *(num(one[j]) for one in vectors.values())]

        opened = all_terms(self.width, ["column", *vectors], line, "columns")
        return [opened] if self.width > MOST_SHOWN else []

    def _by_component(self, title: str, values: Array, what: str) -> AllTerms:
        return all_terms(
            len(values), ["component", title], lambda j: [f"PC{j + 1}", num(values[j])], what
        )

    def _number(self, i: int) -> str:
        return self.problem.point(i, "")


def brief(values: Array) -> str:
    return vec_factor(values, MOST_SHOWN)
