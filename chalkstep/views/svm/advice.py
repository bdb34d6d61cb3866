"""Why a run fell short of the exact optimum, and a change with which it would not."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from chalkstep.algorithms.core.settings import write_number
from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.numerics.rounding import spreads_of
from chalkstep.algorithms.svm.kernels import Kernel
from chalkstep.algorithms.svm.smo import Ending, Machine
from chalkstep.preparing.problem import Problem
from chalkstep.vocabulary.blocks import Block, Note, Offer
from chalkstep.vocabulary.text import listed, num

# While no sum of α·K can pass this, rounding leaves the margins sure to about eight places.
LARGEST_SUM = 1e8
LEAST_COST = 1e-6
FEW_ROWS = 500


def on_falling_short(
    problem: Problem, machines: Sequence[Machine], kernel_for: Callable[[Array], Kernel]
) -> Iterator[Block]:
    endings, binary = {machine.ending for machine in machines}, machines[0].problem
    if Ending.BLURRED in endings:
        yield Note("Rounding hides the exact optimum: α times the kernel's values is too large.")
        yield _smaller_sums(problem, binary.C, kernel_for)
    elif Ending.TOO_COSTLY in endings:
        yield Note("Solving exactly would take more work or memory than a run may have.")
        if len(problem.X) > FEW_ROWS:
            yield Offer(f"Use a sample of {FEW_ROWS} rows", {"rows": str(FEW_ROWS)})
        else:
            yield _smaller_sums(problem, binary.C, kernel_for)


def _smaller_sums(problem: Problem, C: float, kernel_for: Callable[[Array], Kernel]) -> Offer:
    def safe_cost(X: Array) -> float:
        largest = len(X) * float(kernel_for(X).diagonal(X).max()) or 1
        return float(f"1e{np.floor(np.log10(LARGEST_SUM / largest)):.0f}")

    X, changes, patch = problem.X, [], {}
    safe, if_standardised = safe_cost(X), safe_cost((X - X.mean(axis=0)) / spreads_of(X))
    if if_standardised > safe:
        changes, patch, safe = ["standardised inputs"], {"scale": "standardise"}, if_standardised
    if safe < LEAST_COST:
        return Offer(
            "Use the RBF kernel, with C = 1", {"kernel": "rbf", "margin": "soft", "C": "1"}
        )
    if safe < C or not changes:
        safe = max(LEAST_COST, min(safe, C / 100))
        changes.append(f"a soft margin with C = {num(safe)}" if np.isinf(C) else f"C = {num(safe)}")
        patch |= {"margin": "soft", "C": write_number(safe)}
    return Offer(f"Use {listed(changes)}", patch)
