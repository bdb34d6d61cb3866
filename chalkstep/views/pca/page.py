"""What the page is: its texts, its settings and the data that it takes."""

from dataclasses import replace
from typing import Annotated, ClassVar

from chalkstep.algorithms import pca
from chalkstep.algorithms.core.settings import Numbers, Range, declare
from chalkstep.contract.page import Page
from chalkstep.preparing.problem import Plan
from chalkstep.settings.controls import SHARED_CONTROLS, Control
from chalkstep.settings.shared import ASIDE, QUERY, SCALE, declared
from chalkstep.settings.sliders import Extent
from chalkstep.settings.typed import Settings

from .exercise import new_exercise
from .view import PcaView

COMPONENTS = declare("components", Annotated[int, Range(1, 200)] | None, None)
AXIS = declare("axis", Numbers, ())
REVEAL = declare("reveal", bool, True)


class PcaPage(Page):
    name = "pca"
    order = 12
    title = "Principal components"
    short_title = "PCA"
    teaches = "Turn the axes to where the data spreads most, and keep only the first few."
    example = "data=blobs&size=50&noise=0.25&axis=4,-1"
    exercise = "data=blobs&size=4&noise=0.5&grid=1"
    declared = declared(COMPONENTS, SCALE, REVEAL, AXIS, pca.analyse, ASIDE, QUERY)
    controls: ClassVar = {
        "components": Control("Components kept", main=True, extent=Extent(1, 20), of_data=True),
        "scale": replace(SHARED_CONTROLS["scale"], main=True),
        "reveal": Control("Show the true labels", "PCA never sees them.", main=True),
        "axis": Control("Your axis", "It runs from the mean through this point.", of_data=True),
        "divisor": Control(
            "Covariance divides by",
            "Standardising follows it. The directions and the shares are the same either way.",
            names={"n": "n", "n-1": "n − 1, as scikit-learn does"},
            convention=True,
        ),
    }
    tasks = ()
    needs_two_classes = False
    sees_past_the_plane = True
    opens_samples_on_a_plane = False
    most_inputs = 500
    why_no_script = (
        "Two components have the same variance, to within rounding, so scikit-learn could choose "
        "other directions for them."
    )
    view = PcaView
    exercise_after = staticmethod(new_exercise)

    def adjusted(self, plan: Plan, settings: Settings) -> Plan:
        return replace(plan, lost_degrees=int(settings["divisor"] == "n-1"))
