"""Tells a machine's last step: the optimum, and how it was reached."""

import numpy as np

from chalkstep.algorithms.svm.machine import SMO_NOISE, TOLERANCE, Ending, Machine
from chalkstep.algorithms.svm.smo import Finished
from chalkstep.contract import tells
from chalkstep.preparing.plane import HAND_SIZED, Plane
from chalkstep.preparing.problem import Problem
from chalkstep.vocabulary.blocks import AllTerms, Block, Formula, Note, formula
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.text import count, num

from . import verdict
from .equations import MOST_EQUATIONS, equations
from .objectives import primal
from .wording import violators, weights_formula, width_formula


class LastStep:
    def __init__(self, problem: Problem, plane: Plane | None) -> None:
        self.problem, self.plane = problem, plane

    @tells
    def finished(self, step: Finished) -> Frame:
        machine = step.model
        width = [width_formula(machine)] if np.isfinite(machine.width) else []
        result = [*width, weights_formula(machine)]
        if not machine.is_exact:
            return Frame(_shortfall(machine), [*result, _objectives(machine)])
        working = [*result, verdict.why_these(self.problem, machine), *self._method(step)]
        return Frame(verdict.sentence(self.problem, machine, self.plane), working)

    def _method(self, step: Finished) -> list[Block]:
        """Says how the optimum was reached, with its equations if they can be solved by hand."""
        problem, machine, pairs = self.problem, step.model, _handover(step.before)
        if not _is_solved_by_hand(machine):
            return [*_trade(problem, machine), Note(pairs)]
        if step.before.gap <= SMO_NOISE:
            label = "The equations that it satisfies"
            check = AllTerms(label, lambda: [*equations(problem, machine)], in_key=True)
            return [*_trade(problem, machine), Note(pairs), check]
        all_are_free = len(machine.free) == len(machine.support)
        which = "support vector" if all_are_free else "point with 0 < α < C"
        method = f"That step, an active-set method, gives each {which} a score of exactly y:"
        return [Note(f"{pairs} {method}"), *equations(problem, machine)]


def _trade(problem: Problem, machine: Machine) -> list[Block]:
    if not len(violators(machine)):
        return []
    aim = Note("Slack ξ is how far a point crosses. The SVM minimises P, trading it for width:")
    return [aim, *primal(problem, machine)]


def _handover(before: Machine) -> str:
    pairs = count(before.pairs, "pair")
    if before.gap <= SMO_NOISE:
        return f"The solver found this by adjusting {pairs} of points."
    how = "close" if before.is_optimal else "still far off"
    return f"After adjusting {pairs} of points, the solver was {how}. A last step made it exact."


def _shortfall(machine: Machine) -> str:
    why = "is too much work" if machine.ending is Ending.TOO_COSTLY else "is spoilt by rounding"
    if machine.is_optimal:
        reached = f"The KKT conditions hold to within {num(TOLERANCE)}: this is near the optimum."
    else:
        reached = f"The KKT conditions may be out by {num(machine.gap)}: this is not the optimum."
    return f"After {count(machine.pairs, 'pair')}, solving exactly {why}. {reached}"


def _is_solved_by_hand(machine: Machine) -> bool:
    return 0 < len(machine.free) <= MOST_EQUATIONS and len(machine.weights) <= HAND_SIZED


def _objectives(machine: Machine) -> Formula:
    template = r"\text{primal } P = @, \quad \text{dual } D = @"
    return formula(template, num(machine.primal), num(machine.dual))
