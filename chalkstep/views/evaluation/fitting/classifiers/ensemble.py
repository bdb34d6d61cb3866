"""An ensemble of trees as a model to judge."""

from collections.abc import Iterator, Sequence
from typing import ClassVar

from chalkstep.algorithms.ensemble.members import Ensemble
from chalkstep.algorithms.preparation.examples import Examples
from chalkstep.contract import Estimator, NoScript
from chalkstep.models.ensembles.learner import ModelSettings, TreeEnsemble
from chalkstep.models.ensembles.prediction import leaves_for, member_by_member
from chalkstep.models.trees.wording import TreeWording
from chalkstep.vocabulary.blocks import Block

from ...settings import EvaluationSettings
from ..budget import Budget
from ..case import Case
from ..fitted import Trial
from .base import Classifier

# A budget's unit of work is this many of a tree's.
TREE_WORK_PER_UNIT = 8
PER_STEP, PER_QUERY = 60, 0.1


class JudgedEnsemble(Classifier[TreeEnsemble, Ensemble]):
    title = "Ensemble"
    description = "Its trees are grown as on the Ensembles page, with the same seed."
    symbols: ClassVar = {
        "rounds": "trees",
        "ensemble": "method",
        "member_depth": "depth",
        "rate": "rate",
        "criterion": "criterion",
    }
    regresses = True
    takes_words = True
    scaling = "never"
    in_league = False

    def levels(self, rows: int, columns: int) -> Sequence[float]:
        return 1, 2, 3, 5, 10, 20, 40

    def overfits(self, settings: EvaluationSettings) -> bool:
        return settings.is_boosted

    def learner(self, rows: Examples, settings: EvaluationSettings) -> TreeEnsemble:
        own = ModelSettings(
            method=settings.ensemble,
            rounds=settings.rounds,
            rate=settings.rate,
            max_depth=settings.member_depth,
            criterion=settings.criterion,
            seed=settings.seed,
        )
        return TreeEnsemble(rows, own)

    def train(self, learner: TreeEnsemble, budget: Budget) -> Ensemble:
        limited = TreeEnsemble(
            learner.rows, learner.settings, TREE_WORK_PER_UNIT * budget.allowance
        )
        model: Ensemble = budget.drain(limited.steps(), PER_STEP)
        answering = PER_QUERY * budget.queries * len(model.members)
        budget.spent += limited.grower.spent / TREE_WORK_PER_UNIT + answering
        nodes = (node for member in model.members for node in member.tree.walk())
        budget.kept += sum(len(node.rows) + 100 for node in nodes) // 2
        if not model.averages:
            budget.kept += learner.rows.X.size
        return model

    def to_keep(self, learner: TreeEnsemble, model: Ensemble) -> TreeEnsemble:
        """Boosting keeps its rows, because its script is checked against them."""
        return learner.without_rows() if model.averages else learner

    def equivalent(self, trials: Sequence[Trial], level: str, threshold: float | None) -> Estimator:
        # Bagging is a whole program in scikit-learn, so it cannot be a stage of a pipeline.
        if threshold is not None or trials[0].fitted.model.averages:
            raise NoScript()
        for trial in trials:
            estimator = self.learner_of(trial.fitted).estimator(trial.fitted.model, trial.X, level)
        return estimator

    def reasons(self, case: Case, model: Ensemble) -> Iterator[Block]:
        leaves = leaves_for(model, case.x)
        return member_by_member(model, leaves, TreeWording(case.problem), case.tags)
