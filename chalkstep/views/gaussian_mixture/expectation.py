"""The E step: how a point is shared among the components."""

from collections.abc import Iterator

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.gaussian_mixture import Expected, Mixture, expectation
from chalkstep.models.clusters import brief
from chalkstep.vocabulary.blocks import AllTerms, Block, Formula, Note, Table, formula
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.marks import Rings
from chalkstep.vocabulary.prose import FromPoint
from chalkstep.vocabulary.questions import Quantity, Slip
from chalkstep.vocabulary.sums import all_terms
from chalkstep.vocabulary.text import as_shown, factor, from_log, listed, num, percent, subscript

from .components import Components

# The logarithm of a density that a calculator can still hold.
LARGEST_LOG = 200
# A smaller responsibility is not worth a mention.
SLIGHT = 0.005


def expected(components: Components, step: Expected) -> Frame:
    r = components.sharing(step.model).r
    i = int(r.max(axis=1).round(9).argmin())
    shares = [
        f"{percent(r[i, j])} to {components.tag(j)}"
        for j in np.argsort(-r[i], kind="stable")[:3]
        if r[i, j] >= SLIGHT
    ]
    news = f"Point {components.number(i)} is the most divided: {listed(shares)}."
    if len(shares) < 2:
        news = "Here each belongs almost wholly to one."
    working = Working(components, step.model, components.X[i], components.problem.number(i))
    blocks = [*working.in_brief(), _of_every_point(components, r, i)]
    return Frame(
        f"Round {step.round}, E step: each point is shared among the components. {news}",
        blocks,
        [Rings([i], role="the worked example")],
        questions=[*working.question(components.point(i))],
    )


def _of_every_point(components: Components, r: Array, lit: int) -> Block:
    head = ["point", "at", *(f"r{subscript(j + 1)}" for j in range(components.k))]

    def row(i: int) -> list[str]:
        return [components.number(i), brief(components.X[i]), *map(num, r[i])]

    return all_terms(len(r), head, row, "points' responsibilities")


class Working:
    """One point's responsibilities. It is the table's `point` with that number, if it has one."""

    def __init__(self, components: Components, model: Mixture, x: Array, point: int = 0) -> None:
        self.components, self.model, self.x, self.point = components, model, x, point
        self.r = expectation(x[None], model)[0][0]
        self.log_densities = model.log_densities(x[None])[0]
        self.log_joint = np.log(model.weights) + self.log_densities
        self.is_in_range = abs(self.log_joint.max()) < LARGEST_LOG
        self.j = int(self.r.round(9).argmax())

    def in_brief(self) -> Iterator[Block]:
        """The likeliest component's density and share, with the other densities to open."""
        model, j, k = self.model, self.j, self.components.k
        yield self._density(j)
        rows = [
            [
                self.components.tag(n),
                num(model.weights[n]),
                *map(from_log, (self.log_densities[n], self.log_joint[n])),
                num(self.r[n]),
            ]
            for n in range(k)
        ]
        head = ["j", "weight π", "density N", "π·N", "r"]
        yield Table(head, rows, bars=self.r.round(3).tolist())
        if self.is_in_range:
            joint = np.exp(self.log_joint)
            yield formula(
                r"\text{responsibility } "
                rf"r_{{{j + 1}}} = \frac{{\pi_{{{j + 1}}} N_{{{j + 1}}}}}{{\sum_{{j}} \pi_j N_j}} "
                r"= \frac{@}{@} = @",
                *map(num, (joint[j], joint.sum(), self.r[j])),
            )
        else:
            yield Note("Each r is its row's π·N over their total, worked out in logarithms.")
        yield AllTerms("All the densities", self._densities)

    def _densities(self) -> list[Block]:
        blocks: list[Block] = [self.components.table(self.model)]
        if self.components.width > 1:
            blocks.append(Note("d is the Mahalanobis distance: how many standard deviations away."))
        if self.components.width > 2:
            blocks.append(formula(r"d_j^2 = (x - \mu_j)^\top \Sigma_j^{-1} (x - \mu_j)"))
        for j in range(self.components.k):
            blocks += [*(self._in_the_plane(j) if len(self.x) == 2 else ()), self._density(j)]
        return blocks

    def _density(self, j: int) -> Formula:
        model, name, density = self.model, f"N_{{{j + 1}}}", from_log(self.log_densities[j])
        if len(self.x) == 1:
            variance = num(model.covariances[j, 0, 0])
            return formula(
                name + r" = \frac{1}{\sqrt{2\pi \cdot @}} "
                r"\exp\left(-\frac{(@ - @)^2}{2 \cdot @}\right) = @",
                *(variance, FromPoint(num(self.x[0]), self.point), factor(model.means[j, 0])),
                *(variance, density),
            )
        distance = FromPoint(num(model.squared_distances(self.x[None])[0, j]), self.point)
        d, determinant = f"d_{{{j + 1}}}^2", rf"\det \Sigma_{{{j + 1}}}"
        if len(self.x) == 2:
            return formula(
                rf"{name} = \frac{{\exp(-{d} / 2)}}{{2\pi \sqrt{{{determinant}}}}} "
                r"= \frac{\exp(-@ / 2)}{2\pi \sqrt{@}} = @",
                *(distance, from_log(model.log_determinants[j]), density),
            )
        return formula(
            rf"\ln {name} = -\frac{{{d} + \ln {determinant} + D \ln(2\pi)}}{{2}} "
            r"= -\frac{@ + @ + @ \cdot \ln(2\pi)}{2} = @",
            *(distance, factor(model.log_determinants[j]), str(len(self.x))),
            num(self.log_densities[j]),
        )

    def _in_the_plane(self, j: int) -> Iterator[Formula]:
        """The inverse of a 2 × 2 matrix, written out."""
        (a, b), (_, c) = self.model.covariances[j]
        (u, v), n = self.x - self.model.means[j], j + 1
        determinant = from_log(self.model.log_determinants[j])
        yield formula(
            rf"\det \Sigma_{{{n}}} = @ \cdot @ - @^2 = @", num(a), num(c), factor(b), determinant
        )
        yield formula(
            rf"x - \mu_{{{n}}} = @ - @ = @",
            *(FromPoint(brief(self.x), self.point), brief(self.model.means[j])),
            brief(np.array([u, v])),
        )
        yield formula(
            rf"d_{{{n}}}^2 = (x - \mu_{{{n}}})^\top \Sigma_{{{n}}}^{{-1}} (x - \mu_{{{n}}}) = "
            r"(@ \cdot @^2 + @ \cdot @^2 - 2 \cdot @ \cdot @ \cdot @) / @ = @",
            *map(factor, (c, u, a, v, b, u, v)),
            determinant,
            num(self.model.squared_distances(self.x[None])[0, j]),
        )

    def question(self, point: str) -> Iterator[Quantity]:
        if not self.is_in_range or self.r.max() > 1 - SLIGHT:
            return
        j, weights, densities = self.j, self.model.weights, np.exp(self.log_densities)
        worked = as_shown(weights) * as_shown(densities)
        slips = [
            Slip(
                [weights[j] * densities[j]], "That is π·N. Divide it by the total of all the π·N."
            ),
            *[Slip([densities[j] / densities.sum()], "That leaves out the weights π.")]
            * bool(np.ptp(weights)),
            Slip([1.0], "k-means would give it wholly to one cluster. EM shares it out."),
        ]
        yield Quantity(
            f"The weights are {listed([*map(num, weights)])}. For {point}, the densities are "
            f"{listed([*map(from_log, self.log_densities)])}. What is the responsibility of "
            f"component {self.components.tag(j)} for it?",
            [f"r{subscript(j + 1)}"],
            [float(self.r[j])],
            [float(worked[j] / worked.sum())],
            slips=slips,
        )
