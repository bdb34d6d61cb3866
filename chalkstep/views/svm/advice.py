"""Why a run fell short of the exact optimum, and a change with which it would not."""

from collections.abc import Iterator, Sequence

import numpy as np

from chalkstep.algorithms.core.settings import write_number
from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.numerics.rounding import spreads_of
from chalkstep.algorithms.svm.machine import Ending, Machine
from chalkstep.models.svm import Svm
from chalkstep.vocabulary.blocks import Block, Note, Offer
from chalkstep.vocabulary.text import listed, num

# While no sum of α·K can pass this, rounding leaves the margins sure to about eight places.
LARGEST_SUM = 1e8
LEAST_COST = 1e-6
FEW_ROWS = 500


def on_falling_short(learner: Svm, machines: Sequence[Machine]) -> Iterator[Block]:
    endings, binary = {machine.ending for machine in machines}, machines[0].problem
    if Ending.BLURRED in endings:
        yield Note("Rounding hides the exact optimum: α times the kernel's values is too large.")
        yield _smaller_sums(learner, binary.C)
    elif Ending.TOO_COSTLY in endings:
        yield Note("Solving exactly would take more work or memory than a run may have.")
        if len(learner.rows) > FEW_ROWS:
            yield Offer(f"Use a sample of {FEW_ROWS} rows", {"rows": str(FEW_ROWS)})
        else:
            yield _smaller_sums(learner, binary.C)


def _smaller_sums(learner: Svm, C: float) -> Offer:
    """Offers settings with which no sum of α·K is large enough for rounding to spoil it."""

    def safe_cost(X: Array) -> float:
        largest = len(X) * float(learner.kernel_for(X).diagonal(X).max()) or 1
        return float(f"1e{np.floor(np.log10(LARGEST_SUM / largest)):.0f}")

    X, changes, patch = learner.rows.X, [], {}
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
