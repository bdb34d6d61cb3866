"""The numbers of each of the SVM's steps."""

from collections.abc import Sequence

from chalkstep.algorithms.svm.kernels import LINEAR
from chalkstep.algorithms.svm.machine import SMO_NOISE, BinaryProblem
from chalkstep.algorithms.svm.smo import Chosen, Finished, SmoStep, Updated, bounds
from chalkstep.contract import Fact, Facts, State, facts_from, linear_states, states_of, unexported
from chalkstep.preparing.problem import Problem
from chalkstep.vocabulary.text import num

from .wording import row_number, settled


def facts_of(problem: Problem, binaries: Sequence[BinaryProblem], step: SmoStep) -> Facts:
    machine = step.model
    facts = facts_from(pairs=machine.pairs)
    if len(binaries) > 1:
        facts["machine"] = Fact(binaries.index(machine.problem) + 1, write=str)
    if isinstance(step, Chosen | Updated):
        facts |= facts_of_pair(problem, step)
    if isinstance(step, Updated):
        facts["t"] = Fact(step.move.change)
    if isinstance(step, Finished):
        facts["width"] = Fact(machine.width, ["width"], exported=False)
    if machine.problem.kernel is LINEAR:
        facts["w"] = Fact(machine.w)
    return facts | facts_from(
        b=Fact(machine.b, ["b"]),
        dual=machine.dual,
        gap=machine.gap,
        alpha=Fact(machine.alpha, exported=False),
    )


def facts_of_pair(problem: Problem, step: Chosen | Updated) -> Facts:
    """Returns the two points' rows and α, their errors E before any update, and an update's
    limits L and H. The key's table shows the two rows in one cell, and the two α in another."""
    machine, pair = step.model, (step.pair.i, step.pair.j)
    rows = [row_number(problem, machine.problem, k) for k in pair]
    alphas = [abs(machine.weights[k]) for k in pair]
    before = step.before if isinstance(step, Updated) else machine
    E_i, E_j = (settled(before.unbiased_errors[k] + before.b) for k in pair)
    worked = unexported(E_i=E_i, E_j=E_j)
    if isinstance(step, Updated):
        L, H = (zero_if_cancelled(limit, step) for limit in bounds(before, step.pair))
        worked |= unexported(L=Fact(L, write=num), H=Fact(H, write=num))
    return worked | facts_from(
        row_i=rows[0],
        alpha_i=Fact(alphas[0], ["αᵢ"]),
        row_j=rows[1],
        alpha_j=Fact(alphas[1], ["αⱼ"]),
        both_rows=Fact(rows, write=lambda both: ", ".join(map(str, both)), exported=False),
        both_alphas=Fact(alphas, write=lambda both: ", ".join(map(num, both)), exported=False),
    )


def zero_if_cancelled(value: float, step: Updated) -> float:
    """Returns 0 for a value that is only rounding error beside the pair's old α."""
    size = max(abs(step.before.weights[k]) for k in (step.pair.i, step.pair.j))
    return value if abs(value) > SMO_NOISE * size else 0.0


def states_from(facts: Facts) -> list[State]:
    """Returns the ways to write a machine down: by its α or, if it is linear, by w."""
    duals = [*states_of(facts, "alpha", "b"), *states_of(facts, "alpha")]
    if "w" not in facts:
        return duals
    return [*duals, *linear_states(facts), *states_of(facts, "alpha", "w", "b")]
