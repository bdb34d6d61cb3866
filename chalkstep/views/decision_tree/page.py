"""What the page is: its texts, its settings and the data that it takes."""

from dataclasses import replace
from typing import Annotated, ClassVar

from chalkstep.algorithms.core.settings import Range, declare
from chalkstep.algorithms.decision_tree import id3
from chalkstep.contract.page import Page
from chalkstep.inputs.dataset import Dataset
from chalkstep.preparing.problem import Plan
from chalkstep.settings.controls import OFF, Control
from chalkstep.settings.shared import QUERY, TASK, TEST, Task, declared
from chalkstep.settings.sliders import Extent
from chalkstep.settings.typed import Settings

from .exercise import new_exercise
from .forcing import FORCE
from .scope import scope_of_trees
from .view import TreeView

PRUNE = declare("prune", Annotated[float, Range(0, 0.5)], 0.0)


class TreePage(Page):
    name = "decision_tree"
    unit = "learning"
    order = 1
    title = "Decision tree"
    short_title = "Tree"
    teaches = "ID3 asks the question that removes the most uncertainty, and then asks again."
    example = "data=three&size=60&noise=0.35&seed=1"
    exercise = "data=blobs&size=7&noise=1&grid=1"
    declared = declared(id3.train, PRUNE, FORCE, TEST, TASK, QUERY)
    controls: ClassVar = {
        "criterion": Control(
            "Criterion",
            "How mixed a node is. Variance is for a numeric target.",
            main=True,
            names={"error": "Error rate"},
            of_data=True,
        ),
        "max_depth": Control(
            "Greatest depth",
            main=True,
            extent=Extent(1, 20),
            names={str(id3.DEEPEST): "No limit"},
        ),
        "prune": Control(
            "Validation share, for pruning",
            "Rows held out from growing the tree and used to prune it.",
            main=True,
            names=OFF,
        ),
        "branching": Control(
            "Branches for a column of words",
            names={"per_value": "One branch per value", "binary": "In two"},
        ),
        "min_rows": Control("Fewest rows to split", extent=Extent(2, 200)),
        "min_impurity": Control("Stop below impurity", extent=Extent(0.001, 2), names=OFF),
        "min_gain": Control("Stop below gain", extent=Extent(0.001, 1), names=OFF),
        "significance": Control(
            "χ² test level",
            "A split must have p at or below this.",
            names={"1": "Off"},
        ),
        "contenders": Control(
            "Attributes that compete",
            "Quinlan takes the best gain ratio among the attributes of at least average gain.",
            names={"all": "All", "above_average": "Those of at least average gain"},
            shown=lambda settings: settings["criterion"] == "gain_ratio",
            convention=True,
        ),
        "force": Control(of_data=True),
    }
    tasks = ("classification", "regression")
    takes_words = tabulates = True
    needs_two_classes = False
    equal_axes = False
    why_no_script = (
        "scikit-learn's trees split only numbers, by entropy, Gini or variance. They have no "
        "forced splits, χ² test or pruning on held-out rows, and other rules for stopping."
    )
    task_settings = ("criterion", "task")
    invitations: ClassVar = {"words": "Grow a decision tree instead"}
    view = TreeView
    exercise_after = staticmethod(new_exercise)

    def task(self, settings: Settings) -> Task | None:
        if settings["task"] or not settings["criterion"]:
            return super().task(settings)
        return "regression" if settings["criterion"] == "variance" else "classification"

    def scope(self, data: Dataset, settings: Settings) -> str | None:
        return scope_of_trees(data, settings["columns"])

    def adjusted(self, plan: Plan, settings: Settings) -> Plan:
        return replace(plan, validation_share=settings["prune"])
