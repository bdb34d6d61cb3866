"""What the first step says, and the last: the start, the result, or a collapse."""

from typing import NamedTuple

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.gaussian_mixture import NO_POINTS, Collapsed, Scored, Settled, Started
from chalkstep.models.clusters import brief
from chalkstep.settings.typed import Settings
from chalkstep.vocabulary.blocks import AllTerms, Block, Note, Table, formula
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.marks import Rings
from chalkstep.vocabulary.sums import all_terms
from chalkstep.vocabulary.text import count, factor, from_log, listed, num

from .components import Components
from .maximisation import Refit
from .start import Start

# A point with less of a component's largest responsibility is not what it collapsed onto.
HOLD = 1e-3
MOST_NAMED = 3


def started(components: Components, start: Start, step: Started) -> Frame:
    k, placed = components.k, len(start.own)
    where = "at points picked at random"
    if start.how == "k_means":
        where = "at the centres that k-means finds"
    elif placed:
        where = "where you put them" if placed >= k else "where you put them, or else at random"
    return Frame(
        f"A mixture of {count(k, 'Gaussian')} is to be fitted by expectation-maximisation (EM), "
        f"without labels. The means start {where}.",
        [components.summary(step.model), *log_likelihood(components, step)],
    )


def settled(components: Components, step: Settled) -> Frame:
    shape = "curve" if components.width == 1 else "pair of ellipses"
    working = [components.summary(step.model), *log_likelihood(components, step)]
    if components.k == 1:
        points = count(len(components.X), "point")
        return Frame(f"A single Gaussian is centred on the mean of the {points}.", working)
    return Frame(
        f"EM has fitted a mixture of {count(components.k, 'Gaussian')} to the "
        f"{count(len(components.X), 'point')}. Each {shape} is a component, and points are shared "
        "where they overlap.",
        [
            *working,
            Note("Another round would change almost nothing. Another start may end higher."),
        ],
    )


def log_likelihood(components: Components, step: Scored) -> list[Block]:
    template = r"\text{log-likelihood } \ell = \sum_{i} \ln \sum_{j} \pi_j N_j(x_i)"
    values = [num(components.log_likelihood(step))]
    if components.problem.plan.standardise:
        template += r" - n \sum_{m} \ln s_m = @ - @"
        values[:0] = num(step.log_likelihood), factor(components.unit_change)

    def row(i: int) -> list[str]:
        log_p = components.sharing(step.model).log_p[i]
        return [components.number(i), brief(components.X[i]), from_log(log_p), num(log_p)]

    terms = all_terms(len(components.X), ["point", "at", "p = total of π·N", "ln p"], row)
    return [formula(template + " = @", *values), terms]


class Fate(NamedTuple):
    """What became of a component, and the points that it was left with."""

    words: str
    rows: Array
    is_flat: bool = False


def fate_of(components: Components, step: Collapsed) -> Fate:
    r = components.sharing(step.model).r[:, step.component]
    if r.sum() < NO_POINTS:
        return Fate("has no share of any point", np.zeros(0, int))
    rows = np.flatnonzero(r >= HOLD * r.max())
    points = count(len(rows), "point")
    if len(rows) <= MOST_NAMED:
        points = f"point{'s' * (len(rows) > 1)} {listed([*map(components.number, rows.tolist())])}"
    if not np.ptp(components.X[rows], axis=0).any():
        return Fate(f"collapses onto {points}{', all at one place' * (len(rows) > 1)}", rows)
    flat = "lie on a line" if components.width == 2 else "have no spread in some direction"
    return Fate(f"collapses onto {points}, which {flat}", rows, is_flat=True)


def collapsed(components: Components, settings: Settings, step: Collapsed) -> Frame:
    j, fate = step.component, fate_of(components, step)
    opening = f"Round {step.round}, M step: component {components.tag(j)} {fate.words}"
    sizes = components.sharing(step.model).r.sum(axis=0)
    fitted = np.flatnonzero(sizes >= NO_POINTS).tolist()
    whole = components.table(step.refitted)
    rows = [whole.rows[other] for other in fitted if other != j]
    others = [Table(["also refitted", *whole.head[1:]], rows)] if rows else []
    terms = AllTerms("Every component's terms", lambda: _terms(components, settings, step, fitted))
    kept = "The run stops, and keeps the mixture from before."
    if not len(fate.rows):
        sentence = f"{opening}, as it is too far from them all. So it cannot be refitted."
        return Frame(sentence, [*others, Note(kept), terms])
    refit = Refit(components, settings, step.model, step.refitted, j)
    what = "Its variance across them" if fate.is_flat else "Its variance"
    why = "This is a singularity, not a good fit: the likelihood has no upper limit."
    return Frame(
        f"{opening}. {what} falls to 0, or as good as, and its density there becomes infinite.",
        [*refit.formulas(), *others, Note(f"{why} {kept}"), terms],
        [Rings(fate.rows, "change", f"component {j + 1} collapses onto it")],
    )


def _terms(
    components: Components, settings: Settings, step: Collapsed, fitted: list[int]
) -> list[Block]:
    """The collapsed component's formulas are in view already, so it has its points' terms here."""
    blocks: list[Block] = []
    for j in fitted:
        refit = Refit(components, settings, step.model, step.refitted, j)
        blocks.append(Note(f"For component {components.tag(j)}:"))
        blocks += refit.terms().blocks() if j == step.component else refit.formulas()
    return blocks
