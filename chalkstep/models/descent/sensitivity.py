"""Tests whether a run magnifies rounding error, so that another computer would end elsewhere."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from chalkstep.progress import report_progress

# The second run's rate differs by this share, which is about what processors differ by in a sum.
# Unlike a change to the weights, it leaves equal weights equal, and zeros at zero.
NUDGE = 1e-14
# Two losses are clearly different when they are this share apart.
APART = 0.01
# A loss under this share of that of a model that has learnt nothing is as good as 0.
NEGLIGIBLE = 1e-5
# Steps that magnify an error overshoot, which raises the loss. Of 2,500 random runs, none was
# sensitive unless the rises in the loss's logarithm added up to twice this.
LEAST_CLIMB = 0.3

CHAOTIC = (
    "This run is chaotic: its steps magnify rounding error, so another computer may get "
    "different numbers. A smaller learning rate usually steadies it."
)


def is_chaotic(
    losses: Sequence[float], baseline: float, rerun: Callable[[float], Iterable[float]]
) -> bool:
    """Says whether a second run, at a slightly different rate, has clearly different losses.

    `rerun` gives the losses again, with the learning rate multiplied by a factor. It is called
    only if the loss has climbed, and is followed only until the two runs part.
    """
    floor = max(NEGLIGIBLE * baseline, np.finfo(float).tiny)
    rises = np.maximum(np.diff(np.log(np.add(losses, floor))), 0)
    if rises.sum() < LEAST_CLIMB:
        return False
    for place, (own, other) in enumerate(zip(losses, rerun(1 + NUDGE), strict=False)):
        report_progress(place / len(losses), "Checking the effect of rounding")
        if abs(own - other) > APART * max(own, other) + floor:
            return True
    return False
