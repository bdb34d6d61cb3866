"""The decision tree's page."""

from dataclasses import replace
from typing import ClassVar

from chalkstep.contract import OldLinks, Page
from chalkstep.models.trees.intake import TreesIntake
from chalkstep.models.trees.ties import COMES_FIRST
from chalkstep.preparing.problem import Plan
from chalkstep.settings import Task
from chalkstep.vocabulary.notation import Notation

from .exercise import new_exercise
from .rules import ENTROPY, ERROR_RATE, GAIN, GINI, VARIANCE
from .settings import TreeSettings
from .view import TreeView


class TreeIntake(TreesIntake[TreeSettings]):
    task_settings = ("criterion", "task")
    invitations: ClassVar = {"words": "Grow a decision tree instead"}

    def task(self) -> Task | None:
        if self.settings.task or not self.settings.criterion:
            return self.settings.task
        return "regression" if self.settings.criterion == "variance" else "classification"

    def adjusted(self, plan: Plan) -> Plan:
        return replace(plan, validation_share=self.settings.prune)


def _early_choice(view: TreeView) -> int:
    """Returns the step of the first choice. On the plane it is the second, which shows a cut."""
    choices = [*view.history.compared_at.values()][: 2 if view.plane else 1]
    return choices[-1] if choices else 0


page = Page(
    title="Decision tree",
    short_title="Tree",
    teaches="ID3 asks the question that removes the most uncertainty, and then asks again.",
    in_view=("max_depth", "criterion"),
    example="data=three&size=60&noise=0.35&seed=1",
    view=TreeView,
    settings=TreeSettings,
    takes=TreeIntake,
    unit="learning",
    order=1,
    idea_formulas={
        "entropy": str(ENTROPY),
        "gini": str(GINI),
        "error_rate": str(ERROR_RATE),
        "variance": str(VARIANCE),
        "gain": Notation(decrease="gain").latex(GAIN),
        "comes_first": COMES_FIRST,
    },
    exercise="data=blobs&size=7&noise=1&grid=1",
    new_exercise=new_exercise,
    old_links=OldLinks(format_1_step=_early_choice),
)
