"""The page of gradient descent."""

from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar, get_args

from chalkstep.algorithms.gradient_descent.optimisers import SELF_SCALING, Method
from chalkstep.contract import OldLinks, Page
from chalkstep.contract.view import AnyView
from chalkstep.models.messages import CountsWords
from chalkstep.preparing.plane import Plane
from chalkstep.preparing.problem import Plan, Problem
from chalkstep.preparing.scaling import is_for_working_by_hand, usual_scaling
from chalkstep.settings import Settings, Task
from chalkstep.vocabulary.blocks import Offer, Patch

from .exercise import new_exercise
from .functions.view import FunctionView
from .rules import idea_formulas
from .settings import DescentSettings
from .view import GradientDescentView

# Standardising would magnify rare ink and rare words, and without it plain descent would crawl.
FOR_SPARSE = {"scale": "none", "optimiser": "momentum", "epochs": 300}


class DescentIntake(CountsWords[DescentSettings]):
    tasks = ("classification", "regression")
    equal_axes = False
    without_features = (Offer("Fit a constant", {"degree": "0"}),)
    for_images = for_messages = FOR_SPARSE
    task_settings = ("model", "task")
    invitations: ClassVar = {"amounts": "Fit a line to it on Gradient descent"}

    def defaults(self) -> Settings:
        return usual_scaling(self.data)

    def suited(self) -> Settings:
        return {"degree": 0} if len(self.data.columns) == 1 else super().suited()

    def misfits(self) -> Sequence[str]:
        data, settings = self.data, self.settings
        names = [] if settings.offers("optimiser", settings.optimiser) else ["optimiser"]
        answers = data.classes or (data[data.target].distinct if data.target else ())
        if settings.loss == "hinge" and len(answers) > 2 and self.reads_data():
            names.append("loss")
        return names

    def following(self, changes: Settings) -> Patch:
        before, after, patch = self.settings, self.settings.changed(**changes), {}
        # A rate means something else to a method that works out its own steps.
        methods = {before.optimiser, after.optimiser}
        if after.rate and len(methods) > 1 and not methods.isdisjoint(SELF_SCALING):
            patch["rate"] = "auto"
        # Unscaled powers make descent crawl. But an exercise must keep its round numbers, and
        # typed weights their units.
        gains_powers = before.degree <= 1 < after.degree and after.optimiser in get_args(Method)
        keeps_units = after.start or is_for_working_by_hand(self.data)
        if gains_powers and after.scale == "none" and not keeps_units:
            patch["scale"] = "standardise"
        return patch

    def reads_data(self) -> bool:
        return not self.settings.has_function

    @property
    def _has_only_a_target(self) -> bool:
        return bool(self.data.target) and not super().features() and not self.settings.degree

    def features(self) -> tuple[str, ...]:
        """A run needs a column, so a constant is given the target, and takes no notice of it."""
        return (self.data.target or "",) if self._has_only_a_target else super().features()

    def scope(self) -> str | None:
        return "table" if self._has_only_a_target else super().scope()

    def task(self) -> Task | None:
        if self.settings.model is None:
            return "classification" if self.settings.loss == "hinge" else self.settings.task
        return "regression" if self.settings.model == "linear" else "classification"

    def adjusted(self, plan: Plan) -> Plan:
        # Books work a step out on a single example, whose y is 0 or 1.
        is_logistic, lost = self.settings.model == "logistic", int(self.settings.divisor == "n-1")
        return replace(plan, knows_zero_and_one=is_logistic, lost_degrees=lost)


def _view(problem: Problem, settings: DescentSettings, plane: Plane | None) -> AnyView:
    kind = FunctionView if settings.has_function else GradientDescentView
    return kind(problem, settings, plane)


def _in_view(settings: DescentSettings) -> Sequence[str]:
    if settings.has_function:
        return "function", "rate", "optimiser"
    return (
        ("degree", "strength", "optimiser")
        if settings.optimiser == "exact"
        else ("rate", "optimiser")
    )


page = Page(
    title="Gradient descent",
    short_title="Descent",
    teaches="Fitting by walking downhill: measure the slope of the loss, take a step, repeat.",
    in_view=_in_view,
    example="data=line&size=30&start=-3,-1",
    view=_view,
    settings=DescentSettings,
    takes=DescentIntake,
    unit="learning",
    order=2,
    idea_formulas=idea_formulas,
    idea_follows=("notation", "reduction", "intercept", "ridge"),
    exercise="data=line&size=3&noise=0.3&grid=1&rate=0.05&epochs=3",
    new_exercise=new_exercise,
    old_links=OldLinks(format_1_step=lambda view: min(6, view.trace.count - 1)),
)
