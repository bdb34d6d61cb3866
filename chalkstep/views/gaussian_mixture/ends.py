"""Tells the first step of EM, and the last step of a run that converges."""

from chalkstep.algorithms.gaussian_mixture import Scored, Settled, Started
from chalkstep.contract import tells
from chalkstep.models.clustering.clusters import brief
from chalkstep.vocabulary.blocks import Block, Note, formula
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.sums import all_terms
from chalkstep.vocabulary.text import count, factor, from_log, num

from .components import Components
from .rules import LOG_LIKELIHOOD

# If the last round added more log-likelihood than this, only a loose tolerance ended the run.
NOTICEABLE_GAIN = 0.01


class StartAndEnd:
    def __init__(self, components: Components) -> None:
        self.components = components

    @tells
    def started(self, step: Started) -> Frame:
        components = self.components
        k, placed = components.k, len(components.own)
        where = "at points picked at random"
        if components.settings.start_in_use == "k_means":
            where = "at the centres that k-means finds"
        elif placed:
            where = "where you put them" if placed >= k else "where you put them, or else at random"
        return Frame(
            f"A mixture of {count(k, 'Gaussian')} is to be fitted by expectation-maximisation "
            f"(EM), without labels. The means start {where}.",
            [components.summary(step.model), *_log_likelihood(components, step)],
        )

    @tells
    def settled(self, step: Settled) -> Frame:
        components = self.components
        points = count(len(components.X), "point")
        working = [components.summary(step.model), *_log_likelihood(components, step)]
        if components.k == 1:
            return Frame(f"A single Gaussian is centred on the mean of the {points}.", working)
        shape = "curve" if components.width == 1 else "pair of ellipses"
        outlook = "Another round would change almost nothing."
        if step.gain > NOTICEABLE_GAIN:
            outlook = "The log-likelihood was still rising, so a smaller tolerance may end higher."
        return Frame(
            f"EM has fitted a mixture of {count(components.k, 'Gaussian')} to the {points}. "
            f"Each {shape} is a component, and points are shared where they overlap.",
            [*working, Note(f"{outlook} Another start may end higher.")],
        )


def _log_likelihood(components: Components, step: Scored) -> list[Block]:
    template = rf"\text{{log-likelihood }} {LOG_LIKELIHOOD}"
    values = [num(components.log_likelihood(step))]
    if components.problem.plan.standardise:
        template += r" - n \sum_{m} \ln s_m = @ - @"
        values[:0] = num(step.log_likelihood), factor(components.unit_change)

    def row(i: int) -> list[str]:
        log_p = components.sharing(step.model).log_p[i]
        return [
            components.problem.point(i, ""),
            brief(components.X[i]),
            from_log(log_p),
            num(log_p),
        ]

    head = ["point", "at", "p = total of π·N", "ln p"]
    terms = all_terms(len(components.X), head, row, in_key=components.is_worked_in_full)
    return [formula(template + " = @", *values), terms]
