"""What the challenges measure, beyond the facts of the last step."""

from chalkstep.contract import Trial

from .own_line import placed
from .view import SvmView


def own_margin(trial: Trial[SvmView]) -> float:
    """Returns the margin of the user's line as a percentage of the machine's, or 0 if the line does
    not split the classes."""
    machine, line = trial.view.history.first, trial.settings["line"]
    found = placed(line, trial.view.problem, machine.problem.y) if len(line) == 4 else None
    reach = max(found.distances.min(), 0) if found else 0
    return float(100 * 2 * reach / machine.width)


def widening(trial: Trial[SvmView]) -> float:
    """Returns how much wider the margin is than at the start. The optimum is unique, so erasing
    points either widens it or leaves the line where it was."""
    return trial.view.history.first.width - trial.start.history.first.width


def support_vectors(trial: Trial[SvmView]) -> int:
    return len(trial.view.history.first.support)
