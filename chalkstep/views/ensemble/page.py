"""What the page is: its texts, its settings and the data that it takes."""

from collections.abc import Callable
from typing import ClassVar

from chalkstep.algorithms.decision_tree.id3 import DEEPEST
from chalkstep.algorithms.ensemble import methods
from chalkstep.contract.page import Page
from chalkstep.inputs.dataset import Dataset
from chalkstep.preparing.problem import Problem
from chalkstep.settings.controls import Control
from chalkstep.settings.shared import QUERY, TASK, TEST, Task, declared
from chalkstep.settings.sliders import Extent
from chalkstep.settings.typed import Settings

from ..decision_tree.scope import scope_of_trees
from .choosing import STUMPS
from .exercise import new_exercise
from .methods import CRITERIA, DEPTH_HELP, METHODS, check_suits
from .view import EnsembleView


def _using(*methods: str) -> Callable[[Settings], bool]:
    return lambda settings: settings["method"] in methods


class EnsemblePage(Page):
    name = "ensemble"
    order = 9
    title = short_title = "Ensembles"
    teaches = "Many trees, each wrong in its own way, do better together than any does alone."
    example = "data=circles&size=60&noise=0.35&seed=1"
    exercise = "data=blobs&size=7&noise=1&grid=1&rounds=3&max_depth=1"
    declared = declared(methods.recipe_for, STUMPS, TEST, TASK, QUERY)
    controls: ClassVar = {
        "method": Control(
            "Method",
            "Bagging and forests grow their trees independently. In boosting, each tree mends "
            "the mistakes of those before it.",
            main=True,
            names=METHODS,
        ),
        "rounds": Control("Trees M", "Each round adds one.", main=True, extent=Extent(1, 200)),
        "max_depth": Control(
            "Greatest depth",
            DEPTH_HELP,
            main=True,
            extent=Extent(1, 20),
            names={str(DEEPEST): "No limit"},
        ),
        "rate": Control(
            "Learning rate η",
            "Each tree's part is multiplied by this. Auto is 1 for AdaBoost, and else 0.3.",
            main=True,
            extent=Extent(0.01, 1),
            shown=_using("adaboost", "gradient_boosting"),
        ),
        "offered": Control(
            "Features on offer",
            "Each split chooses among this many, drawn at random. Auto is the square root of "
            "their number for classes, and a third of it for amounts, rounded down.",
            main=True,
            extent=Extent(1, 20),
            shown=_using("forest"),
            of_data=True,
        ),
        "criterion": Control(
            "Criterion",
            "What each split lowers. Auto is the weighted error for AdaBoost, the variance for "
            "amounts, and else Gini impurity.",
            names=CRITERIA,
            of_data=True,
        ),
        "start": Control(
            "The sum starts at",
            names={"mean": "The mean", "zero": "Zero"},
            shown=_using("gradient_boosting"),
        ),
        STUMPS.name: Control(of_data=True),
    }
    tasks = ("classification", "regression")
    takes_words = tabulates = True
    needs_two_classes = False
    equal_axes = False
    view = EnsembleView
    exercise_after = staticmethod(new_exercise)

    def task(self, settings: Settings) -> Task | None:
        is_boosted_sum = settings["method"] == "gradient_boosting"
        return super().task(settings) or ("regression" if is_boosted_sum else None)

    def check(self, problem: Problem, settings: Settings) -> None:
        method, criterion = settings["method"], settings["criterion"]
        check_suits(method, criterion, problem.plan.classification, "method")

    def scope(self, data: Dataset, settings: Settings) -> str | None:
        return scope_of_trees(data, settings["columns"])
