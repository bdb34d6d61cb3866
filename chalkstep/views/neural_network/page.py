"""What the page is: its texts, its settings and the data that it takes."""

from chalkstep.contract.page import Page
from chalkstep.inputs.dataset import Dataset
from chalkstep.preparing.scaling import usual_scaling
from chalkstep.running.selection import further_targets
from chalkstep.settings.typed import Settings

from .controls import CONTROLS, DECLARED, EXERCISE
from .exercise import new_exercise
from .view import NeuralNetworkView


class NeuralNetworkPage(Page):
    name = "neural_network"
    order = 8
    title = "Neural network"
    short_title = "Network"
    teaches = "Layers of simple units learn their own features, by passing the error backwards."
    example = "data=circles&size=120&noise=0.25&test=0.25"
    exercise = EXERCISE
    declared = DECLARED
    controls = CONTROLS
    tasks = ("classification", "regression")
    why_no_script = (
        "scikit-learn's networks have no squared loss for classes, and no sigmoid output for "
        "amounts. Scripts have one target."
    )
    view = NeuralNetworkView
    exercise_after = staticmethod(new_exercise)

    def defaults(self, data: Dataset) -> Settings:
        return usual_scaling(data)

    def named_columns(self, data: Dataset, settings: Settings) -> dict[str, list[str]]:
        return {"more_targets": further_targets(data, settings)}
