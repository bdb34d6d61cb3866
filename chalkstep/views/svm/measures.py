"""What the challenges measure, beyond the facts of the last step."""

import numpy as np

from chalkstep.contract import Trial

from .view import SvmView


def own_margin(trial: Trial[SvmView]) -> float:
    """Returns the margin of the user's line as a percentage of the machine's, or 0 if the line does
    not split the classes."""
    machine, line = trial.view.history.first, trial.settings["line"]
    if len(line) != 4 or line[:2] == line[2:]:
        return 0
    start, end = trial.view.problem.to_model(np.reshape(line, (2, 2)))
    normal = np.array([start[1] - end[1], end[0] - start[0]]) / np.hypot(*(end - start))
    distances = machine.problem.y * ((machine.problem.X - start) @ normal)
    # Either side may be the positive one.
    reach = max(distances.min(), (-distances).min(), 0)
    return float(100 * 2 * reach / machine.width)


def widening(trial: Trial[SvmView]) -> float:
    """Returns how much wider the margin is than at the start. The optimum is unique, so erasing
    points either widens it or leaves the line where it was."""
    return trial.view.history.first.width - trial.start.history.first.width


def support_vectors(trial: Trial[SvmView]) -> int:
    return len(trial.view.history.first.support)
