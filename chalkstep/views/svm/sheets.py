"""The sheets that follow the step, and the working of two of them: the margin and the checks."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from chalkstep.algorithms.core.settings import write_number
from chalkstep.algorithms.svm.machine import Machine
from chalkstep.preparing.plane import HAND_SIZED
from chalkstep.preparing.problem import Problem
from chalkstep.vocabulary.blocks import Block, Note, Offer, Table
from chalkstep.vocabulary.sums import all_terms
from chalkstep.vocabulary.text import count, in_full, num

from . import weights
from .objectives import objectives
from .rules import PLAIN, notation_of
from .wording import leeway, point_of, settled, whereabouts

# The values of C that the margin's sheet offers stay within those of the slider.
OFFERED_COSTS = 0.001, 10_000
KKT_ROWS, FINAL_KKT_ROWS = 6, 500
SUPPORT_ROWS = 3


def of_machine(problem: Problem, machine: Machine) -> dict[str, list[Block]]:
    """Returns each sheet's blocks, by the sheet's name."""
    is_final = machine.ending is not None
    kkt_rows = FINAL_KKT_ROWS if is_final or len(machine.weights) <= HAND_SIZED else KKT_ROWS
    every_weight = weights.every_weight(problem, machine) if is_final else []
    return {
        "margin": [*_margin(problem, machine), *what_cost_buys(machine.problem.C)],
        "gap": list(objectives(problem, machine)),
        "kkt": list(_kkt(problem, machine, kkt_rows)),
        "weights": [*weights.rebuilt(problem, machine), *every_weight],
    }


def _margin(problem: Problem, machine: Machine) -> Iterator[Block]:
    """Gives the margin's width, and lists the support vectors with any slack."""
    binary, support = machine.problem, machine.support
    if not len(support):
        yield Note("The margin will run from f(x) = −1 to +1. There is no support vector yet.")
        return
    wide = notation_of(binary).text("wide$in_space")
    width = f"The margin is {PLAIN.text('$width')} = {num(machine.width)} {wide}. Its"
    lead = width if np.isfinite(machine.width) else "With w = 0 there is no margin. The"
    yield Note(f"{lead} support vectors, and their weights α:")
    alpha, margins, slack = machine.alpha, machine.margins, machine.slack
    order, has_slack = support[np.argsort(margins[support], kind="stable")], slack.any()

    def row(place: int) -> list[str]:
        i = order[place]
        return [
            point_of(problem, binary, i, ""),
            num(alpha[i]),
            *([num(slack[i])] if has_slack else []),
            whereabouts(machine, margins[i]),
        ]

    head = ["point", "α", *(["slack ξ"] if has_slack else []), "lies"]
    table = Table(head, [row(place) for place in range(min(len(order), SUPPORT_ROWS))])
    yield table
    if len(order) > SUPPORT_ROWS:
        yield all_terms(len(order), head, row, "support vectors", excerpt=table)


# Every step has these same blocks, so a film sends them once.
@lru_cache(maxsize=8)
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


def _kkt(problem: Problem, machine: Machine, most_rows: int) -> Iterator[Block]:
    """Lists each point's KKT condition, with the support vectors lit."""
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
            point_of(problem, machine.problem, i, ""),
            f"{num(alpha[i])} = C" if alpha[i] == C else num(alpha[i]),
            num(settled(margins[i])),
            "≥ 1" if alpha[i] == 0 else "= 1" if alpha[i] < C else "≤ 1",
            *([num(slack[i])] if is_soft else []),
            "broken" if broken[i] else whereabouts(machine, margins[i]),
        ]

    yield Note(summary)
    head = ["point", "α", "y·f(x)", "must be", *(["slack ξ"] if is_soft else []), "state"]
    table = Table(head, [*map(row, range(len(shown)))], np.flatnonzero(alpha[shown]).tolist())
    yield table
    if len(shown) < len(alpha):
        yield all_terms(len(alpha), head, row, "conditions", excerpt=table)
