"""What the page is: its texts, its settings and the data that it takes."""

from dataclasses import replace
from typing import ClassVar

from chalkstep.contract.page import Page
from chalkstep.inputs.dataset import Dataset
from chalkstep.preparing.problem import Plan
from chalkstep.preparing.scaling import usual_scaling
from chalkstep.settings.shared import Task
from chalkstep.settings.typed import Settings

from .controls import CONTROLS, DECLARED
from .exercise import new_exercise
from .view import GradientDescentView


class GradientDescentPage(Page):
    name = "gradient_descent"
    unit = "learning"
    order = 2
    title = "Gradient descent"
    short_title = "Descent"
    teaches = "Fitting by walking downhill: measure the slope of the loss, take a step, repeat."
    example = "data=line&size=30&start=-3,-1"
    exercise = "data=line&size=3&noise=0.3&grid=1&rate=0.05&epochs=3"
    why_no_script = (
        "Rounding could change a script's result: the steps overshoot, or a point is on a boundary."
    )
    declared = DECLARED
    controls = CONTROLS
    tasks = ("classification", "regression")
    equal_axes = False
    task_settings = ("model", "task")
    invitations: ClassVar = {"amounts": "Fit a line to it on Gradient descent"}
    view = GradientDescentView
    exercise_after = staticmethod(new_exercise)

    def defaults(self, data: Dataset) -> Settings:
        return usual_scaling(data)

    def adjusted(self, plan: Plan, settings: Settings) -> Plan:
        # Books work a step out on a single example, whose y is 0 or 1.
        return replace(plan, knows_zero_and_one=settings["model"] == "logistic")

    def task(self, settings: Settings) -> Task | None:
        if settings["model"] is None:
            return super().task(settings)
        return "regression" if settings["model"] == "linear" else "classification"
