"""PCA's formulas, each with a way to open what it leaves out."""

from collections.abc import Iterator, Mapping

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.numerics.rounding import zero_if_tiny
from chalkstep.algorithms.pca import Components
from chalkstep.preparing.problem import Problem
from chalkstep.vocabulary.blocks import AllTerms, Block, formula
from chalkstep.vocabulary.prose import FromPoint
from chalkstep.vocabulary.sums import all_terms, gathered_products, products, repeated
from chalkstep.vocabulary.text import factor, num, subscript, vec_factor

MOST_SHOWN = 4


class Sums:
    """`divisor` is n or n-1."""

    def __init__(self, problem: Problem, model: Components, divisor: str) -> None:
        self.problem, self.model, self.divisor = problem, model, divisor
        self.X, self.width = problem.X, len(model.mean)

    def centred(self, x: Array) -> Array:
        return zero_if_tiny(x - self.model.mean, np.abs(x))

    def mean(self) -> Iterator[Block]:
        rows, mean = len(self.X), self.model.mean
        symbols = r"\mu = \frac{1}{n} \sum_{i} x_i"
        if self.width > 2:
            yield formula(f"{symbols} = @", brief(mean))
        else:
            yield formula(
                rf"{symbols} = \frac{{@}}{{@}} = @", brief(mean * rows), str(rows), brief(mean)
            )

        def line(i: int) -> list[str]:
            return [self._number(i), brief(self.X[i]), brief(self.centred(self.X[i]))]

        yield all_terms(rows, ["point", "x", "x − μ"], line, "points")

    def covariance(self, divisor: int) -> Iterator[Block]:
        """Of the first two columns, or of the only one with itself."""
        k = min(2, self.width)
        entry = self.model.covariance[0, k - 1]
        yield formula(
            rf"C_{{1{k}}} = \frac{{1}}{{{self.divisor}}} \sum_{{i}} "
            rf"(x_{{i1}} - \mu_1)(x_{{i{k}}} - \mu_{k}) = \frac{{@}}{{@}} = @",
            *(num(entry * divisor), str(divisor), num(entry)),
        )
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
        yield all_terms(len(self.X), head, line, "points")

    def share(self, j: int) -> Iterator[Block]:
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
        terms, values = products(v, centred, MOST_SHOWN, point)
        yield formula(rf"z_1 = v_1 \cdot (x - \mu) = {terms} = @", *values, num(scores[0]))
        yield from gathered_products(v, centred, self.problem.names, MOST_SHOWN)
        if len(scores) > 1:
            yield formula("z = @", brief(scores))
            yield self._all_scores(scores, centred)

    def _all_scores(self, scores: Array, centred: Array) -> AllTerms:
        def line(j: int) -> list[str]:
            return [f"PC{j + 1}", brief(self.model.directions[j]), brief(centred), num(scores[j])]

        return all_terms(len(scores), ["component", "v", "x − μ", "score z"], line, "scores")

    def rebuilt(self, scores: Array, point: int = 0) -> Iterator[Block]:
        symbols, rebuilt = r"\hat{x} = \mu + \sum_{j} z_j v_j", self.model.rebuild(scores)
        if len(scores) > MOST_SHOWN:
            yield formula(f"{symbols} = @", brief(rebuilt))
            yield self._by_component("score z", scores, "terms")
        else:
            terms = " + ".join(rf"@\, v_{j + 1}" for j in range(len(scores)))
            values = [FromPoint(factor(z), point) for z in scores]
            yield formula(rf"{symbols} = \mu + {terms} = @", *values, brief(rebuilt))
        yield from self.other_columns({"rebuilt": rebuilt})

    def error(self, scores: Array) -> Iterator[Block]:
        lost = self.model.variances[self.model.kept :].sum()
        mean = rf"\frac{{1}}{{{self.divisor}}} \sum_{{i}} \|x_i - \hat{{x}}_i\|^2"
        yield formula(rf"\text{{error}} = {mean} = @", num(lost))

        def line(i: int) -> list[str]:
            x, rebuilt = self.X[i], self.model.rebuild(scores[i])
            miss = zero_if_tiny(x - rebuilt, abs(x).max()) * bool(lost)
            return [self._number(i), brief(x), brief(rebuilt), num(miss @ miss)]

        yield all_terms(len(self.X), ["point", "x", "rebuilt", "squared distance"], line, "points")

    def other_columns(self, vectors: Mapping[str, Array]) -> list[Block]:
        """Opens vectors that are too long to write out."""

        def line(j: int) -> list[str]:
            return [self.problem.names[j], *(num(one[j]) for one in vectors.values())]

        opened = all_terms(self.width, ["column", *vectors], line, "columns")
        return [opened] if self.width > MOST_SHOWN else []

    def _by_component(self, title: str, values: Array, what: str) -> AllTerms:
        return all_terms(
            len(values), ["component", title], lambda j: [f"PC{j + 1}", num(values[j])], what
        )

    def _number(self, i: int) -> str:
        return str(self.problem.number(i))


def brief(values: Array) -> str:
    return vec_factor(values, MOST_SHOWN)
