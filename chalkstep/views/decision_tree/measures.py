"""What the challenges measure, beyond the facts of the last step."""

from chalkstep.contract import Trial

from .view import TreeView


def leaves(trial: Trial[TreeView]) -> int:
    return len(trial.view.last.model.leaves())
