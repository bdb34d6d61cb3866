"""What the challenges measure, beyond the facts of the last step."""

import numpy as np

from chalkstep.contract import Trial

from .view import PerceptronView


def piled(trial: Trial[PerceptronView]) -> int:
    """Counts the points that lie on an earlier one."""
    X = trial.view.problem.X
    return len(X) - len(np.unique(X, axis=0))
