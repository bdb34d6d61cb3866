"""A mixture on paper: the start, and each round's weights, means and variances."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from chalkstep.algorithms.core.recorder import Recorded
from chalkstep.algorithms.core.steps import Stop
from chalkstep.algorithms.gaussian_mixture import Collapsed, Expected, Maximised, Settled, Started
from chalkstep.algorithms.numerics.covariances import variances_of
from chalkstep.contract import ask
from chalkstep.models.clustering.clusters import MOST_COORDINATES
from chalkstep.paper.paper import AnyPaper, Paper
from chalkstep.paper.preparation import preparation
from chalkstep.running.run import Run
from chalkstep.settings import Settings
from chalkstep.vocabulary.blocks import Block, Note, Table
from chalkstep.vocabulary.questions import Question
from chalkstep.vocabulary.text import count, num, subscript

from .components import mixture_table
from .facts import MOST_IN_A_ROW
from .given.paper import GivenPaper
from .rules import (
    COVARIANCE_MATRIX,
    DENSITY,
    DENSITY_IN_A_PLANE,
    DENSITY_ON_A_LINE,
    IN_GENERAL,
    LOG_LIKELIHOOD,
    MEAN,
    RESPONSIBILITY,
    SIZE,
    VARIANCE,
    WEIGHT,
)
from .settings import MixtureSettings
from .view import MixtureView

MOST_TERMS = 40
# A point is divided if no component has more of it than this.
DIVIDED = 0.95
# Answers are marked to about 0.005, so a smaller variance or weight could not be told from 0.
SMALLEST_ANSWER = 0.1
SHAPES = {
    "full": "",
    "diagonal": " Keep only the diagonal of each Σ.",
    "spherical": " Then give each Σ the mean of its diagonal all along it, and 0 elsewhere.",
}


class MixturePaper(Paper[MixtureView, MixtureSettings]):
    tabulated = (Started, Maximised)

    def __init__(self, run: Run, settings: Settings) -> None:
        super().__init__(run, settings)
        self.components, self.last = self.view.components, self.view.last
        self.k, self.width = self.components.k, self.components.width
        (self.start,) = self.steps(Started)
        self.first = next(iter(self.steps(Maximised)), None)
        self.learns_all = self.settings.learn == "all"

    def statement(self) -> Iterator[Block]:
        problem, settings = self.problem, self.settings
        steps = list(preparation(problem))
        if problem.plan.standardise:
            steps.append("Work in those units, in which the start is given.")
        if steps:
            yield Note(" ".join(steps))
        yield Note(f"Fit a mixture of {count(self.k, 'Gaussian')} by EM, from this start:")
        yield mixture_table(self.start.model, self.components.tags)
        if self.width > 2:
            yield from self.components.covariances(self.start.model, "starts at")
        yield Note("The E step finds the responsibility of each component j for each point i:")
        density = {1: DENSITY_ON_A_LINE, 2: DENSITY_IN_A_PLANE}.get(self.width, DENSITY)
        yield IN_GENERAL.formula(rf"{RESPONSIBILITY}, \quad {density}")
        yield from self._m_step()
        ending = f"Stop after {count(self.last.round, 'round')}."
        if self.run.trace.stop is not Stop.OUT_OF_BUDGET:
            ending = (
                f"Stop when a round raises ℓ by less than {num(settings.tolerance)} per point, "
                "or if a component collapses."
            )
        units = ", in the table's own units," if problem.plan.standardise else ""
        yield Note(f"{ending} The log-likelihood{units} is:")
        yield IN_GENERAL.formula(LOG_LIKELIHOOD)

    def _m_step(self) -> Iterator[Block]:
        if not self.learns_all:
            yield Note("The weights and variances are known, so the M step moves only the means:")
            yield IN_GENERAL.formula(rf"{SIZE}, \quad {MEAN}")
            return
        spread = VARIANCE if self.width == 1 else COVARIANCE_MATRIX
        yield Note("The M step refits each component, with its variance about the new mean:")
        yield IN_GENERAL.formula(rf"{SIZE}, \quad {MEAN}, \quad {spread}, \quad {WEIGHT}")
        rules = SHAPES[self.settings.covariance] if self.width > 1 else ""
        if floor := self.settings.floor:
            rules += f" Raise a variance below {num(floor)}, in any direction, to that."
        if rules:
            yield Note(rules.strip())

    def columns(self) -> Mapping[str, str]:
        columns = {"round": "round", "weights": "weights π"}
        if self.k * self.width <= MOST_IN_A_ROW:
            columns["means"] = "means μ"
            if self.width == 1:
                columns["variances"] = "variances σ²"
        return columns | {"log_likelihood": "ℓ"}

    def in_full(self) -> Sequence[Recorded]:
        """Leaves out the start and the result, which the statement and the answer give."""
        return [one for one in super().in_full() if not isinstance(one.step, Started | Settled)]

    def answer(self) -> Iterator[Block]:
        if self.problem.plan.standardise:
            yield Note("In the table's own units:")
        model = self.components.in_data_units(self.last.model)
        yield mixture_table(model, self.components.tags)
        if self.components.has_unlisted_covariances:
            yield Note("The variances are the diagonal of each Σ. Off its diagonal:")
            yield from self.components.covariances(model)

    def posed_figure(self) -> str | None:
        """Gives no figure for one input, as points on a line say no more than their table."""
        return super().posed_figure() if self.width > 1 else None

    def questions(self) -> Sequence[Question]:
        if not self.first or not self._is_by_hand:
            return ()
        expected, refitted = self.view.facts(self.steps(Expected)[0]), self.view.facts(self.first)
        parts = [
            ask(
                "First E step: find the responsibility of component 1 for each point.",
                expected["first_responsibilities"],
            ),
            ask("What is the log-likelihood at the start?", expected["log_likelihood"]),
            ask("First M step: find the new means.", refitted["means"]),
        ]
        if self.learns_all:
            parts += [
                ask("Find the new variances.", refitted["variances"]),
                ask("Find the new weights.", refitted["weights"]),
            ]
        return parts

    @property
    def _is_by_hand(self) -> bool:
        return self.components.is_worked_in_full and self.width <= MOST_COORDINATES

    def beside_answers(self) -> Sequence[Block]:
        """Returns the products that a student finds on the way to the first responsibilities."""
        sharing = self.components.sharing(self.start.model)
        products = (f"π{subscript(j)}·N{subscript(j)}" for j in range(1, self.k + 1))
        rows = [
            [self.problem.point(i, ""), *map(num, p * r), num(p)]
            for i, (r, p) in enumerate(zip(sharing.r, np.exp(sharing.log_p), strict=True))
        ]
        return [Table(["point", *products, "total"], rows)]

    def flaw(self) -> str | None:
        if self.k == 1:
            return "One component leaves nothing to share out. Use a larger k."
        if not self._is_by_hand or self.effort() > MOST_TERMS:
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


def paper_for(run: Run, settings: Settings) -> AnyPaper:
    return (MixturePaper if run.reads_data else GivenPaper)(run, settings)
