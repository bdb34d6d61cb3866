"""What the challenges measure, beyond the facts of the last step."""

from chalkstep.contract import Trial

from .view import NeuralNetworkView


def hidden_units(trial: Trial[NeuralNetworkView]) -> int:
    return sum(trial.view.setup.network.widths[1:-1])
