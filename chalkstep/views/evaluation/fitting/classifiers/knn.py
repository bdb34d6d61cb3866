"""kNN as a model to judge."""

from collections.abc import Iterator, Sequence
from typing import ClassVar

import numpy as np

from chalkstep.algorithms.core.recorder import final_model
from chalkstep.algorithms.knn import Neighbours, leaders
from chalkstep.algorithms.numerics.rounding import zero_if_tiny
from chalkstep.algorithms.preparation.examples import Examples
from chalkstep.contract import Estimator
from chalkstep.models.knn import Knn, ModelSettings, equivalent
from chalkstep.models.knn.metrics import UNSCALED_METRICS
from chalkstep.preparing.problem import Problem
from chalkstep.vocabulary.blocks import Block, Note, Table, formula
from chalkstep.vocabulary.sums import repeated
from chalkstep.vocabulary.text import count, factor, num

from ...settings import EvaluationSettings
from ..budget import Budget
from ..case import MOST_LINES, Case
from ..fitted import Trial
from .base import Classifier


class JudgedKnn(Classifier[Knn, Neighbours]):
    title = "kNN"
    description = (
        "It goes by the k nearest training rows, in Euclidean distance unless another is named; "
        "of rows that are equally near, the earlier comes first."
    )
    symbols: ClassVar = {"k": "k"}
    regresses = True
    votes_by_hand = True
    on_own_rows = "A training row is its own nearest neighbour."

    def levels(self, rows: int, columns: int) -> Sequence[float]:
        return [k for k in (49, 35, 25, 15, 9, 5, 3, 1) if k <= rows]

    def learner(self, rows: Examples, settings: EvaluationSettings) -> Knn:
        return Knn(rows, ModelSettings(k=settings.k, metric=settings.knn_metric, p=settings.p))

    def keeps_words(self, settings: EvaluationSettings) -> bool:
        return settings.knn_metric == "hamming"

    def standardises(self, problem: Problem, settings: EvaluationSettings) -> bool:
        return settings.knn_metric not in UNSCALED_METRICS and super().standardises(
            problem, settings
        )

    def named(self, settings: EvaluationSettings) -> str:
        metric, title = settings.knn_metric, super().named(settings)
        power = f", p = {num(settings.p)}" if metric == "minkowski" else ""
        return title if metric == "euclidean" else f"{title[:-1]}, {metric} distance{power})"

    def train(self, learner: Knn, budget: Budget) -> Neighbours:
        rows = learner.rows
        # The search is quick in few columns. With more, every row is measured.
        scan = 70 + 0.012 * len(rows) + 0.00012 * rows.X.size
        per_query = min(scan, np.inf if learner.model.measure else 2 ** min(rows.X.shape[1], 30))
        budget.spent += 3 * len(rows) + budget.queries * per_query
        budget.kept += rows.X.size
        model: Neighbours = final_model(learner.steps())
        return model

    def rules(self, has_classes: bool) -> Sequence[str]:
        vote = "Each neighbour has one vote. Of classes that tie, the nearest wins."
        return [vote if has_classes else "It predicts their mean."]

    def notes(self, settings: EvaluationSettings, fewest_rows: int) -> Sequence[Note]:
        if settings.tunes or settings.k <= fewest_rows:
            return ()
        rows = count(fewest_rows, "training row")
        return [Note(f"k = {settings.k} is too many for {rows}: all are used.")]

    def equivalent(self, trials: Sequence[Trial], level: str, threshold: float | None) -> Estimator:
        needs_shares = threshold is not None
        for trial in trials:
            self.learner_of(trial.fitted).check_for_ties(trial.fitted.model, trial.X, needs_shares)
        settles_votes = not needs_shares and any(map(_has_a_tied_vote, trials))
        return equivalent(trials[0].fitted.model, f"min({level}, len(X))", settles_votes)

    def reasons(self, case: Case, model: Neighbours) -> Iterator[Block]:
        places, distances = (found[0] for found in model.nearest(case.x[None], model.k))
        y = model.y[places]
        if case.tags:
            votes = np.bincount(y, minlength=len(case.tags))
            yield case.by_class({"votes": votes})
            if (votes == votes.max()).sum() > 1:
                yield Note("Of the classes that tie, the first among the neighbours wins.")
        else:
            terms = y if len(y) <= MOST_LINES else [zero_if_tiny(y.sum(), abs(y).sum()).item()]
            template = rf"\hat{{y}} = \frac{{{repeated('@', len(terms))}}}{{@}} = @"
            answer = model.predict(case.x[None])[0]
            yield formula(template, *map(factor, terms), num(len(y)), num(answer))
        rows = [
            [
                case.point_name(row),
                case.tags[label] if case.tags else num(label),
                num(distance),
            ]
            for row, label, distance in zip(case.fitted.rows[places], y, distances, strict=True)
        ]
        yield Table(["point", "class" if case.tags else "y", "distance"], rows[:MOST_LINES])
        if len(rows) > MOST_LINES:
            yield Note(f"These are the nearest {MOST_LINES} of the {len(rows)}.")


def _has_a_tied_vote(trial: Trial) -> bool:
    if not trial.fitted.classes:
        return False
    return bool((leaders(trial.fitted.confidences(trial.judged.X)).sum(axis=1) > 1).any())
