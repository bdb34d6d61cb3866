"""The numbers of each of an ensemble's steps, and of the finished model."""

from typing import Any

import numpy as np

from chalkstep.algorithms.core.steps import Array, Step
from chalkstep.algorithms.decision_tree.id3 import Node
from chalkstep.algorithms.ensemble.members import Ensemble, Fit
from chalkstep.algorithms.ensemble.methods import (
    Added,
    Corrected,
    Finished,
    Fitted,
    Grown,
    Measured,
    Reweighted,
    Sampled,
    Tested,
    Voted,
    Weighed,
)
from chalkstep.contract import Fact, Facts, answer_of, own_facts, unexported
from chalkstep.preparing.problem import Problem

from .history import History
from .wording import Wording

# With more rows than this, the JSON leaves out samples, weights and residuals.
MOST_ROWS_IN_JSON = 1000


def facts_of(wording: Wording, history: History, step: Step[Ensemble]) -> Facts:
    problem = wording.problem
    found = own_facts(step, problem)
    if isinstance(step, Tested | Weighed):
        found["error"] = Fact(step.error, ["e"])
    if isinstance(step, Weighed | Reweighted):
        found["alpha"] = Fact(step.alpha, ["α"])
    if isinstance(step, Grown):
        found |= first_split_of(problem, step.member.tree)
    if isinstance(step, Added):
        found["gist"] = Fact(wording.gist(step.member.tree), exported=False)
    if isinstance(step, Added | Reweighted):
        found |= _errors_after(history, step)
    return found | _about_the_rows(history, step)


def _about_the_rows(history: History, step: Step[Ensemble]) -> Facts:
    """Returns the facts that have a number for each training row, or that pick out some rows."""
    problem = history.problem
    is_short = len(problem.y) <= MOST_ROWS_IN_JSON
    match step:
        case Sampled():
            missed = np.flatnonzero(np.bincount(step.rows, minlength=len(problem.y)) == 0)
            sample = {"sample": Fact(_row_numbers(problem, step.rows))} if is_short else {}
            return sample | unexported(missed=missed)
        case Voted():
            return unexported(judged=step.judged, out_of_bag_answers=step.answers)
        case Tested():
            weights = Fact(step.weights, exported=is_short)
            return {"weights": weights} | unexported(mistakes=np.flatnonzero(step.is_wrong))
        case Measured():
            return {"residuals": Fact(step.residuals, exported=is_short)}
        case Fitted():
            return unexported(residuals=step.residuals, corrections=step.corrections)
        case Corrected():
            return unexported(
                residuals=step.residuals, corrections=step.corrections, predictions=step.predictions
            )
        case Finished():
            answers = history.training.answers(step.model)
            if problem.classes:
                return unexported(mistakes=np.flatnonzero(answers != problem.y))
            return unexported(predictions=answers, residuals=Fit(problem.y, answers).residuals())
    return {}


def entry_of(fact: Fact, place: int, name: str) -> Fact:
    """Returns one of a fact's numbers, for a question that calls it by this name."""
    return Fact(float(fact.value[place]), [name])


def first_split_of(problem: Problem, tree: Node) -> Facts:
    if not tree.test:
        return {}
    found = {"feature": Fact(problem.names[tree.test.feature])}
    if tree.test.kind == "threshold":
        found["threshold"] = Fact(tree.test.values[0])
    return found


def _errors_after(history: History, step: Added | Reweighted) -> Facts:
    done, written = history.rounds[step.round - 1], history.written
    found = {"training_error": Fact(done.training, write=written)}
    if done.test is not None:
        found["test_error"] = Fact(done.test, write=written)
    if isinstance(step, Voted):
        # It is None until some row has been left out, and the key says so.
        is_known = done.out_of_bag is not None
        found["out_of_bag_error"] = Fact(done.out_of_bag, ["error"], written, exported=is_known)
    if isinstance(step, Reweighted) and done.bound is not None:
        found["bound"] = Fact(done.bound)
    if not step.model.classes:
        found["sum_of_squares"] = Fact(done.training * len(history.problem.y), ["sum"])
    return found


def _row_numbers(problem: Problem, rows: Array) -> list[int]:
    return [*(problem.rows[problem.train[rows]] + 1).tolist()]


def description(wording: Wording, history: History, model: Ensemble) -> dict[str, Any]:
    """Returns the finished model, for the JSON."""
    problem, recipe = wording.problem, wording.recipe
    rounds = history.rounds[: len(model.members)]
    entry: dict[str, Any] = {
        "method": recipe.method,
        "criterion": recipe.criterion,
        "max_depth": recipe.max_depth,
        "training_errors": [done.training for done in rounds],
    }
    if len(problem.y_test):
        entry["test_errors"] = [done.test for done in rounds]
    if model.averages:
        entry["out_of_bag_errors"] = [done.out_of_bag for done in rounds]
        if len(problem.y) <= MOST_ROWS_IN_JSON:
            entry["samples"] = [_row_numbers(problem, one.tree.rows) for one in model.members]
    elif model.classes:
        entry["alphas"] = [one.weight for one in model.members]
        entry["errors"] = [done.error for done in rounds]
    else:
        entry |= {"start": model.start, "rate": recipe.rate}
    return entry | {"trees": [_described(one.tree, wording) for one in model.members]}


def _described(node: Node, wording: Wording) -> dict[str, Any]:
    problem = wording.problem
    entry = {"rows": len(node.rows), "answer": answer_of(problem, node.answer)}
    if not (test := node.test):
        return entry
    branches = {
        wording.condition(test, branch): _described(child, wording)
        for branch, child in enumerate(node.children)
    }
    threshold = {"threshold": test.values[0]} if test.kind == "threshold" else {}
    return entry | {"attribute": problem.names[test.feature], **threshold, "branches": branches}
