"""Which model answers a case, what it says, and the working behind that."""

from collections.abc import Iterator, Sequence

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.evaluation.metrics import consensus, reaches
from chalkstep.contract import Explanation
from chalkstep.preparing.problem import Problem
from chalkstep.vocabulary.blocks import Block, Note, Table
from chalkstep.vocabulary.text import apart, count, num, vec

from ..rules import numbers
from .case import MOST_LINES, Case
from .classifiers import classifier_for
from .fitted import Fitted


def explained(
    fitted: Fitted, point: Array, problem: Problem, threshold: float | None = None, lead: str = ""
) -> Explanation:
    """Works out one model's answer. A `threshold` sets the positive class against the others."""
    answer = fitted.predict(point[None])[0]
    said = problem.tags[answer] if fitted.classes else num(answer)
    working = list(_working(Case(fitted, point, problem)))
    if (threshold := fitted.threshold if threshold is None else threshold) is not None:
        p, tag = fitted.confidences(point[None])[0, fitted.positive], problem.tags[fitted.positive]
        other = problem.tags[1 - fitted.positive] if fitted.classes == 2 else f"not {tag}"
        said, side = (tag, "reaches") if reaches(p, threshold) else (other, "is under")
        shown, bar = apart(p, threshold)
        working.append(Note(f"For {tag}, p = {shown}, which {side} the threshold of {bar}."))
    drawn, total = len(fitted.rows), len(problem.points)
    is_all = np.array_equal(fitted.rows, np.arange(total))
    rows = f"all {count(total, 'row')}" if is_all else count(drawn, "training row")
    verdict = f"{fitted.title}, fitted to {rows}, says {said}."
    return Explanation(
        [Note(lead + f": {verdict}" if lead else verdict), *working],
        colour=_colour(problem, answer),
    )


def polled(models: Sequence[Fitted], point: Array, problem: Problem) -> Explanation:
    """Works out the consensus of models that were fitted to resamples."""
    answers = np.array([model.predict(point[None]) for model in models])
    answer, whose = consensus(answers, len(problem.classes))[0], f"{len(models)} models"
    if not problem.classes:
        mean = numbers(r"\hat{y} = \frac{@}{@} = @", answers.sum(), len(models), answer)
        return Explanation([Note(f"The {whose} say {vec(answers.ravel())}. Their mean is:"), mean])
    votes = np.bincount(answers.ravel(), minlength=len(problem.classes))
    table = Table(["class", "votes"], list(zip(problem.tags, map(str, votes), strict=True)))
    verdict = Note(f"The vote of the {whose} says {problem.tags[answer]}.")
    return Explanation([verdict, table], colour=_colour(problem, answer))


def _colour(problem: Problem, answer: int) -> int | None:
    return problem.colours[answer] if problem.classes else None


def _working(case: Case) -> Iterator[Block]:
    fitted, encoding = case.fitted, case.fitted.encoding
    if len(case.tags) == 1:
        yield Note("Its training rows are all of that class.")
        return
    if encoding.standardises or any(words is not None for words in encoding.words):
        how = "Standardised" if encoding.standardises else "Encoded"
        yield Note(f"{how}, the case is {vec(case.x, MOST_LINES)}.")
    yield from classifier_for(fitted.kind, fitted.learner.rows).reasons(case, fitted.model)
