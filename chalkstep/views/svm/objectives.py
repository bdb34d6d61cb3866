"""The primal and dual objectives, worked out."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.svm.machine import Machine
from chalkstep.preparing.problem import Problem
from chalkstep.vocabulary.blocks import AllTerms, Block, Note, formula
from chalkstep.vocabulary.sums import all_terms
from chalkstep.vocabulary.text import in_full, num

from .rules import DUAL, PLAIN, PRIMAL, notation_of
from .wording import point_of, settled


def objectives(problem: Problem, machine: Machine) -> Iterator[Block]:
    P, D = machine.primal, machine.dual
    yield from primal(problem, machine)
    total, half = num(machine.alpha.sum()), num(machine.norm_squared / 2)
    yield PLAIN.worked(DUAL, num(D), total=total, half=half)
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
        least, notation = num(machine.margins.min()), notation_of(machine.problem)
        return [
            formula(r"m = \text{least } y_i\,f(x_i) = @", least),
            notation.formula("P = $primal / m^2 = @ / @^2 = @", half, least, num(P)),
        ]
    slack = machine.slack
    total = PLAIN.worked(PRIMAL, num(P), half=half, C=in_full(C), slack=num(slack.sum()))
    return [total, _terms(problem, machine, slack, "slack ξ")] if slack.any() else [total]


def _terms(problem: Problem, machine: Machine, values: Array, name: str) -> AllTerms:
    """Returns a button for the terms of a sum over the points, without those that are 0."""
    places = np.flatnonzero(values)

    def row(n: int) -> list[str]:
        return [point_of(problem, machine.problem, places[n], ""), num(values[places[n]])]

    return replace(all_terms(len(places), ["point", name], row), label=f"Each {name} above 0")
