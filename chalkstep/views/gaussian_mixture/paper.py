"""A mixture on paper: the start, and each round's weights, means and variances."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from chalkstep.algorithms.core.recorder import Recorded
from chalkstep.algorithms.core.steps import Step, Stop
from chalkstep.algorithms.gaussian_mixture import Collapsed, Maximised, Scored, Settled, Started
from chalkstep.algorithms.numerics.covariances import variances_of
from chalkstep.models.clusters import MOST_COORDINATES, brief
from chalkstep.paper.paper import Paper, opened
from chalkstep.running.run import Run
from chalkstep.settings.typed import Settings
from chalkstep.vocabulary.blocks import Block, Note, Table, formula
from chalkstep.vocabulary.questions import Quantity, Question
from chalkstep.vocabulary.text import count, listed, num, subscript

from .view import MixtureView

MOST_BY_HAND, MOST_TERMS, MOST_IN_A_ROW = 12, 40, 6
# A point is divided if no component has more of it than this.
DIVIDED = 0.95
# Answers are marked to about 0.005, so a smaller variance or weight could not be told from 0.
SMALLEST_ANSWER = 0.1
SHAPES = {
    "full": "",
    "diagonal": " Keep only the diagonal of each Σ.",
    "spherical": " Then give each Σ the mean of its diagonal all along it, and 0 elsewhere.",
}


class MixturePaper(Paper):
    def __init__(self, run: Run, settings: Settings) -> None:
        super().__init__(run, settings)
        assert isinstance(run.view, MixtureView)
        self.view, self.components, self.last = run.view, run.view.components, run.view.last
        start = run.trace.kept[0].step
        assert isinstance(start, Started)
        self.start, self.k, self.width = start, run.view.k, self.components.width
        self.first = next((k.step for k in run.trace.kept if isinstance(k.step, Maximised)), None)
        self.learns_all = settings["learn"] == "all"

    def statement(self) -> Iterator[Block]:
        problem, settings = self.problem, self.settings
        if problem.plan.standardise:
            yield Note(
                "First standardise each column: subtract its mean, and divide by its standard "
                "deviation (with divisor n). Work in those units, in which the start is given."
            )
        if words := [one.name for one in problem.plan.inputs if one.word]:
            yield Note(f"Words become inputs that are 1 if true and 0 if not: {listed(words)}.")
        yield Note(f"Fit a mixture of {count(self.k, 'Gaussian')} by EM, from this start:")
        yield self.components.table(self.start.model)
        covariances = self.start.model.covariances
        if self.width > 2 and not np.triu(covariances, 1).any():
            yield Note("Every covariance between two inputs starts at 0.")
        yield Note("The E step finds the responsibility of each component j for each point i:")
        yield formula(
            r"r_{ij} = \frac{\pi_j N_j(x_i)}{\sum_{m} \pi_m N_m(x_i)}, \quad N_j(x) = "
            + (
                r"\frac{1}{\sqrt{2\pi\sigma_j^2}} "
                r"\exp\left(-\frac{(x - \mu_j)^2}{2\sigma_j^2}\right)"
                if self.width == 1
                else r"\frac{\exp(-(x - \mu_j)^\top \Sigma_j^{-1} (x - \mu_j) / 2)}"
                r"{\sqrt{\det(2\pi\Sigma_j)}}"
            )
        )
        yield from self._m_step()
        ending = f"Stop after {count(self.last.round, 'round')}."
        if self.run.trace.stop is not Stop.OUT_OF_BUDGET:
            ending = (
                f"Stop when a round raises ℓ by less than {num(settings['tolerance'])} per point, "
                "or if a component collapses."
            )
        units = ", in the table's own units," * problem.plan.standardise
        yield Note(f"{ending} The log-likelihood{units} is:")
        yield formula(r"\ell = \sum_{i} \ln \sum_{j} \pi_j N_j(x_i)")

    def _m_step(self) -> Iterator[Block]:
        means = r"n_j = \sum_{i} r_{ij}, \quad \mu_j = \frac{1}{n_j} \sum_{i} r_{ij} x_i"
        if not self.learns_all:
            yield Note("The weights and variances are known, so the M step moves only the means:")
            yield formula(means)
            return
        spread = r"\sigma_j^2 = \frac{1}{n_j} \sum_{i} r_{ij} (x_i - \mu_j)^2"
        if self.width > 1:
            spread = r"\Sigma_j = \frac{1}{n_j} \sum_{i} r_{ij} (x_i - \mu_j)(x_i - \mu_j)^\top"
        yield Note("The M step refits each component, with its variance about the new mean:")
        yield formula(rf"{means}, \quad {spread}, \quad \pi_j = \frac{{n_j}}{{n}}")
        rules = SHAPES[self.settings["covariance"]] * (self.width > 1)
        if floor := self.settings["floor"]:
            rules += f" Raise a variance below {num(floor)}, in any direction, to that."
        if rules:
            yield Note(rules.strip())

    def is_update(self, step: Step[Any]) -> bool:
        return isinstance(step, Started | Maximised)

    def row(self, number: int, step: Step[Any]) -> Mapping[str, str]:
        assert isinstance(step, Scored)
        model, cells = step.model, {"round": str(step.round or "start")}
        cells["weights π"] = ", ".join(map(num, model.weights[:MOST_IN_A_ROW]))
        cells["weights π"] += ", …" * (self.k > MOST_IN_A_ROW)
        if model.means.size <= MOST_IN_A_ROW:
            cells["means μ"] = ", ".join(map(brief, model.means))
        if self.width == 1 and self.k <= MOST_IN_A_ROW:
            cells["variances σ²"] = ", ".join(map(num, model.covariances.ravel()))
        return cells | {"ℓ": num(self.components.log_likelihood(step))}

    def in_full(self) -> Sequence[Recorded]:
        """The statement gives the start, and the answer the result."""
        return [one for one in super().in_full() if not isinstance(one.step, Started | Settled)]

    def working(self, kept: Recorded) -> Sequence[Block]:
        blocks = super().working(kept)
        if len(self.problem.X) > MOST_BY_HAND:
            return blocks
        return opened(opened(blocks, "responsibilities"), "terms")

    def answer(self) -> Iterator[Block]:
        if self.problem.plan.standardise:
            yield Note("In the table's own units:")
        yield self.components.table(self.components.in_data_units(self.last.model))

    def posed_figure(self) -> str | None:
        """Points on a line say no more than their table."""
        return super().posed_figure() if self.width > 1 else None

    def questions(self) -> Sequence[Question]:
        if not self.first or len(self.problem.X) > MOST_BY_HAND or self.width > MOST_COORDINATES:
            return ()
        components, model = self.components, self.first.model
        r = components.sharing(self.start.model).r[:, 0]
        parts = [
            Quantity(
                "First E step: find the responsibility of component 1 for each point.",
                [f"r for point {components.number(i)}" for i in range(len(r))],
                r.tolist(),
            ),
            Quantity(
                "What is the log-likelihood at the start?",
                ["ℓ"],
                [components.log_likelihood(self.start)],
            ),
            Quantity(
                "First M step: find the new means.",
                self._names("μ{}"),
                model.means.ravel().tolist(),
            ),
        ]
        if self.learns_all:
            variances = variances_of(model.covariances).ravel().tolist()
            names = [f"π{subscript(j + 1)}" for j in range(self.k)]
            parts += [
                Quantity("Find the new variances.", self._names("σ{}²"), variances),
                Quantity("Find the new weights.", names, model.weights.tolist()),
            ]
        return parts

    def _names(self, symbol: str) -> list[str]:
        symbols = [symbol.format(subscript(j + 1)) for j in range(self.k)]
        if self.width == 1:
            return symbols
        return [f"{one} for {name}" for one in symbols for name in self.problem.names]

    def beside_answers(self) -> Sequence[Block]:
        """The products that a student finds on the way to the first responsibilities."""
        components = self.components
        sharing = components.sharing(self.start.model)
        products = (f"π{subscript(j)}·N{subscript(j)}" for j in range(1, self.k + 1))
        rows = [
            [components.number(i), *map(num, p * r), num(p)]
            for i, (r, p) in enumerate(zip(sharing.r, np.exp(sharing.log_p), strict=True))
        ]
        return [Table(["point", *products, "total"], rows)]

    def flaw(self) -> str | None:
        if self.k == 1:
            return "One component leaves nothing to share out. Use a larger k."
        if (
            len(self.problem.X) > MOST_BY_HAND
            or self.effort() > MOST_TERMS
            or self.width > MOST_COORDINATES
        ):
            return "There are too many densities to work by hand. Use fewer rows or a smaller k."
        if not self.first or isinstance(self.last, Collapsed):
            return "A component collapses."
        r, model = self.components.sharing(self.start.model).r, self.first.model
        if (r.max(axis=1) < DIVIDED).sum() < 2:
            return "Nearly every point belongs wholly to one component."
        spreads = variances_of(model.covariances) / variances_of(self.start.model.covariances)
        if min(model.weights.min(), spreads.min()) < SMALLEST_ANSWER:
            return "A component is left with too little to fit."
        return None

    def effort(self) -> int:
        return self.problem.X.size * self.k


paper_for = MixturePaper
