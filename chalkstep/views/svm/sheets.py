"""The sheets that follow the step: the margin, KKT states, and the two objectives."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from chalkstep.algorithms.core.settings import write_number
from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.svm.kernels import LINEAR
from chalkstep.algorithms.svm.smo import Machine
from chalkstep.preparing.problem import Problem
from chalkstep.vocabulary.blocks import AllTerms, Block, Note, Offer, Table, formula
from chalkstep.vocabulary.sums import all_terms
from chalkstep.vocabulary.text import count, in_full, num

from .wording import leeway, row_number, settled, whereabouts

# The values of C that the margin's sheet offers stay within those of the slider.
OFFERED_COSTS = 0.001, 10_000


def margin(problem: Problem, machine: Machine, most_rows: int) -> Iterator[Block]:
    """Its width, the points that hold it, their slack, and what C buys."""
    binary, support = machine.problem, machine.support
    if len(support):
        space = "" if binary.kernel is LINEAR else " in feature space"
        width = f"The margin is 2/‖w‖ = {num(machine.width)} wide{space}. Its"
        lead = width if np.isfinite(machine.width) else "With w = 0 there is no margin. The"
        yield Note(f"{lead} support vectors, and their weights α:")
        alpha, margins, slack = machine.alpha, machine.margins, machine.slack
        order, is_soft = support[np.argsort(margins[support], kind="stable")], slack.any()

        def row(place: int) -> list[str]:
            i = order[place]
            where = whereabouts(machine, margins[i])
            number = str(row_number(problem, binary, i))
            return [number, num(alpha[i]), *([num(slack[i])] if is_soft else []), where]

        head = ["point", "α", *(["slack ξ"] if is_soft else []), "lies"]
        yield Table(head, [row(place) for place in range(min(len(order), most_rows))])
        if len(order) > most_rows:
            yield all_terms(len(order), head, row, "support vectors")
    else:
        yield Note("The margin will run from f(x) = −1 to +1. There is no support vector yet.")


def what_cost_buys(C: float) -> list[Block]:
    if np.isinf(C):
        return [
            Note("A hard margin allows no slack: no point may end up inside it."),
            Offer("Use a soft margin", {"margin": "soft"}, screen_only=True),
        ]
    others = [float(f"{C * times:.6g}") for times in (0.1, 10)]
    return [
        Note(
            f"A point that crosses the margin's edge pays C = {in_full(C)} for each unit that it "
            "goes: its slack ξ, or hinge loss. A smaller C can buy a wider margin."
        ),
        *(
            Offer(f"Try C = {num(other)}", {"C": write_number(other)}, screen_only=True)
            for other in others
            if OFFERED_COSTS[0] <= other <= OFFERED_COSTS[1]
        ),
    ]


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
    order, is_soft = np.arange(len(alpha)), bool(np.isfinite(C))
    if len(alpha) > most_rows:
        order = np.lexsort((margins, -breach * broken))
        summary += f" The {'worst' if broken.any() else 'lowest y·f(x)'} come first."
    shown = order[:most_rows]

    def row(place: int) -> list[str]:
        i = order[place]
        return [
            str(row_number(problem, machine.problem, i)),
            num(alpha[i]) + " = C" * bool(alpha[i] == C),
            num(settled(margins[i])),
            "≥ 1" if alpha[i] == 0 else "= 1" if alpha[i] < C else "≤ 1",
            *[num(slack[i])] * is_soft,
            "broken" if broken[i] else whereabouts(machine, margins[i]),
        ]

    yield Note(summary)
    head = ["point", "α", "y·f(x)", "must be", *["slack ξ"] * is_soft, "state"]
    yield Table(head, [*map(row, range(len(shown)))], np.flatnonzero(alpha[shown]).tolist())
    if len(shown) < len(alpha):
        yield all_terms(len(alpha), head, row, "conditions")


def objectives(problem: Problem, machine: Machine) -> Iterator[Block]:
    P, D = machine.primal, machine.dual
    yield from primal(problem, machine)
    yield formula(
        r"D = \sum_{i} \alpha_i - \tfrac{1}{2}\|w\|^2 = @ - @ = @",
        *(num(machine.alpha.sum()), num(machine.norm_squared / 2), num(D)),
    )
    if len(machine.support):
        yield _terms(problem, machine, machine.alpha, "α")
    if np.isfinite(P):
        yield formula("P - D = @", num(0 if machine.is_exact or not P else P * settled(1 - D / P)))
    yield Note("The primal P is never below the dual D. They meet at the optimum.")


def primal(problem: Problem, machine: Machine) -> list[Block]:
    half, P, C = num(machine.norm_squared / 2), machine.primal, machine.problem.C
    if np.isinf(P):
        return [Note("A hard margin has no primal value until every point is on its own side.")]
    if np.isinf(C):
        least = num(machine.margins.min())
        return [
            formula(r"m = \text{least } y_i\,f(x_i) = @", least),
            formula(r"P = \tfrac{1}{2}\|w\|^2 / m^2 = @ / @^2 = @", half, least, num(P)),
        ]
    slack = machine.slack
    total = formula(
        r"P = \tfrac{1}{2}\|w\|^2 + C \sum_{i} \xi_i = @ + @ \cdot @ = @",
        *(half, in_full(C), num(slack.sum()), num(P)),
    )
    return [total, _terms(problem, machine, slack, "slack ξ")] if slack.any() else [total]


def _terms(problem: Problem, machine: Machine, values: Array, name: str) -> AllTerms:
    """Of a sum over the points, leaving out those that add 0."""
    places = np.flatnonzero(values)

    def row(n: int) -> list[str]:
        return [str(row_number(problem, machine.problem, places[n])), num(values[places[n]])]

    return replace(all_terms(len(places), ["point", name], row), label=f"Each {name} above 0")
