"""The sheets that follow the step: KKT states, w and b, and the two objectives."""

from collections.abc import Iterator

import numpy as np

from chalkstep.algorithms.kernels import LINEAR
from chalkstep.algorithms.rounding import zero_if_tiny
from chalkstep.algorithms.svm import Machine

from ..core.problem import Problem
from ..core.text import count, in_full, num, signed, vec, vec_factor
from ..core.working import Block, Note, Table, formula, repeated
from .wording import MOST_COORDINATES, bias_formula, leeway, row_number, settled, width_formula

MOST_TERMS = 4


def kkt(problem: Problem, machine: Machine, most_rows: int) -> Iterator[Block]:
    """Each point's condition, with the support vectors lit."""
    alpha, margins, slack, C = machine.alpha, machine.margins, machine.slack, machine.problem.C
    breach = np.maximum((alpha < C) * (1 - margins), (alpha > 0) * (margins - 1))
    broken = breach > leeway(machine)
    verb = "breaks" if broken.sum() == 1 else "break"
    closeness = " exactly" if machine.is_exact else f", to within {num(leeway(machine))}"
    summary = (
        f"{count(int(broken.sum()), 'point')} {verb} the KKT conditions."
        if broken.any()
        else f"Every point meets its KKT condition{closeness}."
    )
    shown, is_soft = np.arange(len(alpha)), bool(np.isfinite(C))
    if len(alpha) > most_rows:
        shown = np.lexsort((margins, -breach * broken))[:most_rows]
        which = "the worst" if broken.any() else "the lowest y·f(x)"
        summary += f" Showing {most_rows:,} of {len(alpha):,}, {which} first."
    rows = [
        [
            str(row_number(problem, machine.problem, i)),
            num(alpha[i]) + " = C" * bool(alpha[i] == C),
            num(settled(margins[i])),
            "≥ 1" if alpha[i] == 0 else "= 1" if alpha[i] < C else "≤ 1",
            *[num(slack[i])] * is_soft,
            "broken" if broken[i] else _whereabouts(settled(margins[i]), leeway(machine)),
        ]
        for i in shown.tolist()
    ]
    yield Note(summary)
    head = ["point", "α", "y·f(x)", "must be", *["slack ξ"] * is_soft, "state"]
    yield Table(head, rows, np.flatnonzero(alpha[shown]).tolist())


def _whereabouts(margin: float, leeway: float) -> str:
    if abs(margin - 1) <= leeway:
        return "on the margin"
    return (
        "outside"
        if margin > 1
        else "inside"
        if margin > 0
        else "wrong side"
        if margin
        else "on the boundary"
    )


def rebuilt(machine: Machine) -> Iterator[Block]:
    """w and b, from the α's alone."""
    if not len(machine.support):
        yield Note("Every α is 0, so w = 0 and there is no margin yet.")
        return
    if machine.problem.kernel is LINEAR:
        yield from _weight_vector(machine)
    else:
        yield formula(
            r"\|w\|^2 = \Sigma_s \Sigma_t\,\alpha_s \alpha_t\,y_s y_t\,K(x_s, x_t) = @",
            num(machine.norm_squared),
        )
        yield Note("w = Σ α y φ(x) lives in the lifted space, and is never written out.")
    yield bias_formula(machine)
    yield width_formula(machine)
    yield Note("A point is free when 0 < α < C. It belongs on its margin, where b = r.")


def every_weight(problem: Problem, machine: Machine) -> list[Block]:
    """For a w that is too long to be written as a vector."""
    if machine.problem.kernel is not LINEAR or len(problem.names) < MOST_COORDINATES:
        return []
    return [Table(["input", "w"], list(zip(problem.names, map(num, machine.w), strict=True)))]


def _weight_vector(machine: Machine) -> Iterator[Block]:
    binary, alpha = machine.problem, machine.alpha
    largest = machine.support[np.argsort(-alpha[machine.support], kind="stable")]
    shown, rest, most = largest[:MOST_TERMS], largest[MOST_TERMS:], MOST_COORDINATES - 1
    values = [
        text
        for i in shown.tolist()
        for text in (num(alpha[i]), signed(binary.y[i]), vec_factor(binary.X[binary.rows[i]], most))
    ]
    terms = repeated(r"@ \cdot (@) \cdot @", len(shown))
    if len(rest):
        terms += " + @"
        parts = machine.weights[shown, None] * binary.X[binary.rows[shown]]
        others = zero_if_tiny(machine.w - parts.sum(axis=0), abs(parts).sum(axis=0))
        values.append(vec_factor(others, most))
    yield formula(rf"w = \Sigma\,\alpha\,y\,x = {terms} = @", *values, vec(machine.w, most))
    if len(rest):
        yield Note(f"The last term is the sum for {count(len(rest), 'more support vector')}.")


def objectives(machine: Machine) -> Iterator[Block]:
    half, primal, dual = num(machine.norm_squared / 2), machine.primal, machine.dual
    yield formula(
        r"D = \Sigma\,\alpha - \tfrac{1}{2}\|w\|^2 = @ - @ = @",
        *(num(machine.alpha.sum()), half, num(dual)),
    )
    if np.isinf(primal):
        yield Note("A hard margin has no primal value until every point is on its own side.")
        return
    if np.isinf(machine.problem.C):
        least = num(machine.margins.min())
        yield formula(r"m = \text{least } y\,f(x) = @", least)
        yield formula(r"P = \tfrac{1}{2}\|w\|^2 / m^2 = @ / @^2 = @", half, least, num(primal))
    else:
        yield formula(
            r"P = \tfrac{1}{2}\|w\|^2 + C\,\Sigma\,\xi = @ + @ \cdot @ = @",
            *(half, in_full(machine.problem.C), num(machine.slack.sum()), num(primal)),
        )
    is_closed = machine.is_exact or not primal
    yield formula("P - D = @", num(0 if is_closed else primal * settled(1 - dual / primal)))
