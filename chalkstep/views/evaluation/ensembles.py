"""An ensemble as a model to judge: its settings, and how it is fitted."""

from chalkstep.algorithms.core.settings import declare
from chalkstep.algorithms.decision_tree.id3 import DEEPEST, Depth
from chalkstep.algorithms.ensemble import methods
from chalkstep.algorithms.ensemble.members import Ensemble
from chalkstep.algorithms.ensemble.methods import Recipe
from chalkstep.algorithms.preparation.examples import Examples
from chalkstep.settings.controls import Control
from chalkstep.settings.sliders import Extent
from chalkstep.settings.typed import Settings

from ..ensemble.methods import CRITERIA, DEPTH_HELP, METHODS
from .budget import Budget

# A tree counts its work in units so much smaller than a budget's.
TREE_WORK_PER_UNIT = 8
PER_STEP, PER_QUERY = 60, 0.1


def is_boosted(settings: Settings) -> bool:
    return "boost" in settings["ensemble"]


ENSEMBLE_SETTINGS = {
    declare("rounds", methods.Rounds, 10): Control("Trees", main=True, extent=Extent(1, 100)),
    declare("ensemble", methods.Method, "forest"): Control("Ensemble", main=True, names=METHODS),
    declare("member_depth", Depth | None, None): Control(
        "Depth of each tree",
        DEPTH_HELP,
        extent=Extent(1, 20),
        names={str(DEEPEST): "No limit"},
    ),
    declare("rate", methods.Rate | None, None): Control(
        "Boosting's learning rate",
        "Auto is 1 for AdaBoost, and else 0.3.",
        extent=Extent(0.01, 1),
        shown=is_boosted,
    ),
    declare("criterion", methods.Criterion | None, None): Control(
        "Criterion of each split", names=CRITERIA, of_data=True
    ),
}


def recipe_of(settings: Settings, classes: int, shape: tuple[int, ...]) -> Recipe:
    return methods.recipe_for(
        classes,
        shape,
        method=settings["ensemble"],
        rounds=settings["rounds"],
        rate=settings["rate"],
        max_depth=settings["member_depth"],
        criterion=settings["criterion"],
    )


def fit_ensemble(rows: Examples, settings: Settings, budget: Budget) -> Ensemble:
    recipe, work = recipe_of(settings, rows.classes, rows.X.shape), budget.allowance
    data = rows.X, rows.y, rows.classes
    trees = methods.grower_for(
        *data, recipe, rows.is_word, settings["seed"], TREE_WORK_PER_UNIT * work
    )
    model: Ensemble = budget.drain(methods.train(trees, recipe), PER_STEP)
    budget.spent += trees.spent / TREE_WORK_PER_UNIT + PER_QUERY * budget.queries * len(
        model.members
    )
    budget.kept += (
        sum(len(node.rows) + 100 for one in model.members for node in one.tree.walk()) // 2
    )
    return model
