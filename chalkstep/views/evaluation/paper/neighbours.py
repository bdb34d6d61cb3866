"""The votes of kNN on paper. It is the only model that is quick to fit by hand many times."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from chalkstep.algorithms.evaluation.judging import Predictor, Results
from chalkstep.algorithms.knn import Neighbours, leaders
from chalkstep.paper.preparation import NOT_BY_HAND
from chalkstep.vocabulary.blocks import Block, Table
from chalkstep.vocabulary.marking import nearly_tie
from chalkstep.vocabulary.prose import say
from chalkstep.vocabulary.questions import Choice

from ..fitting.fitted import as_fitted
from ..inquiry.parts import MOST_BY_HAND
from .inquiry import NEEDS_A_COMPUTER, TOO_LONG, InquiryPaper


def votes_by_hand(paper: InquiryPaper[Any]) -> bool:
    return paper.view.classifier.votes_by_hand and bool(paper.problem.classes)


def one_prediction(paper: InquiryPaper[Any], lead: str, results: Results) -> Choice:
    """Asks about the middle row, because the class of a sorted table's first is easy to guess."""
    i = len(results.examples) // 2
    point = paper.problem.point(results.examples.rows[i])
    prompt = say(f"{lead}, which class is predicted for ", point, "?")
    return Choice(prompt, paper.problem.tags, [int(results.predicted[i])])


def votes(paper: InquiryPaper[Any], asked: Iterable[tuple[Predictor, Results]]) -> Iterator[Block]:
    """Yields the neighbours behind each answer, if the table is small."""
    if not votes_by_hand(paper) or len(paper.problem.rows) > MOST_BY_HAND:
        return
    rows, tags, number = [], paper.problem.tags, paper.problem.number
    for predictor, results in asked:
        fitted = as_fitted(predictor)
        if isinstance(model := fitted.model, Neighbours):
            held = results.examples
            nearest, _ = model.nearest(fitted.encoding(held.X), model.k)
            for i, near in enumerate(fitted.rows[nearest]):
                classes = tags[results.predicted[i]], tags[held.y[i]]
                neighbours = ", ".join(str(number(row)) for row in near)
                rows.append([str(model.k), str(number(held.rows[i])), neighbours, *classes])
    if rows:
        yield Table(["k", "point", "neighbours, nearest first", "predicted", "true"], rows)


def flaw_of_votes(
    paper: InquiryPaper[Any], asked: Iterable[tuple[Predictor, Results]]
) -> str | None:
    """`asked` pairs each model with the answers that a student must work out from it."""
    if not votes_by_hand(paper):
        return NEEDS_A_COMPUTER
    if len(paper.problem.rows) > MOST_BY_HAND:
        return TOO_LONG
    if paper.problem.plan.standardise:
        return NOT_BY_HAND
    for predictor, results in asked:
        fitted = as_fitted(predictor)
        if not isinstance(model := fitted.model, Neighbours):
            return "One model learns from a single class."
        k, queries = model.k, fitted.encoding(results.examples.X)
        if k >= len(model.X) and not paper.settings.tunes:
            return "Every training row is a neighbour. Use a smaller k."
        rows, distances = model.nearest(queries, min(k + 1, len(model.X)))
        if nearly_tie(distances[:, k - 1 : k], distances[:, k:]):
            return "A last neighbour ties with the next point."
        if (leaders(model.tally(rows[:, :k], np.ones(k))).sum(axis=1) > 1).any():
            return "A vote is tied. With two classes, an odd k avoids that."
    return None
