"""The parts that the rows are split into, and what is said of them."""

from collections.abc import Iterator, Mapping

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.evaluation import resampling
from chalkstep.algorithms.evaluation.resampling import Split
from chalkstep.algorithms.preparation.examples import Examples
from chalkstep.preparing.problem import Problem
from chalkstep.preparing.refusal import Refusal
from chalkstep.vocabulary.blocks import Note, Offer, Table
from chalkstep.vocabulary.frame import Role
from chalkstep.vocabulary.text import count, in_full

from ..settings import EvaluationSettings

MOST_BY_HAND, MOST_NAMED = 20, 12
FIT_ONCE = Offer("Fit once, and see how wrong it is", {"question": "errors", "rater": "auto"})
FIVE_FOLDS = Offer("Use 5-fold cross-validation", {"method": "kfold", "folds": "5"})

# The rows of each part, by the part's name.
Parts = Mapping[str, Array]


def training_and_held(rows: Examples, settings: EvaluationSettings) -> tuple[Examples, Examples]:
    split = resampling.two_way(rows.groups, settings.holdout, settings.seed)
    return rows.taking(split.training), rows.taking(split.held)


def folds_of(rows: Examples, settings: EvaluationSettings) -> list[Split]:
    seed = settings.seed if settings.shuffle else None
    return resampling.stratified_folds(rows.groups, min(settings.folds, len(rows)), seed)


def share_notes(rows: Examples, held: Examples, share: float) -> Iterator[Note]:
    """Says so if fewer rows are held out than were asked for."""
    if share * len(rows) - len(held) > 0.5:
        each = " of each class" if held.classes else ""
        yield Note(
            f"{len(held):,} of {count(len(rows), 'row')} are held out, less than {in_full(share)} "
            f"of them, to leave a training row{each}."
        )


def fold_notes(rows: Examples, folds: int) -> Iterator[Note]:
    if len(rows) < folds:
        yield Note(f"There are only {len(rows)} rows, so there are as many folds.")


def too_few(purpose: str, rows: Examples, share: float) -> Refusal:
    more = [Offer("Hold out 30%", {"holdout": "0.3"})] if share < 0.3 else []
    return Refusal(
        f"{purpose} needs rows to hold out, and with {count(len(rows), 'row')} there are too few.",
        *more,
        FIT_ONCE,
    )


def roles_of(parts: Parts) -> list[Role]:
    return [Role(rows, [f"{name} row"]) for name, rows in parts.items()]


def class_counts(problem: Problem, parts: Parts) -> Table:
    """Returns a table of how many rows of each class each part has."""
    y, classes, rows = problem.answers, len(problem.classes), []
    for name, part in parts.items():
        counts = np.bincount(y[part], minlength=classes) if classes else np.zeros(0)
        rows.append([name, *(f"{n:,}" for n in (*counts, len(part)))])
    return Table(["rows", *problem.tags, "total"], rows)


def row_numbers(problem: Problem, rows: Array) -> str:
    """Lists the rows' numbers or, if there are many, counts them."""
    if 0 < len(rows) <= MOST_NAMED:
        return ", ".join(str(problem.number(row)) for row in np.sort(rows))
    return count(len(rows), "row") if len(rows) else "none"
