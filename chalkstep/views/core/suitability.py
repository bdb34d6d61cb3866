"""Says why a dataset does not suit a page, before anything is encoded or solved."""

from collections import Counter

import numpy as np

from chalkstep.algorithms.rounding import spreads_of
from chalkstep.inputs.dataset import Dataset, excerpt
from chalkstep.inputs.encoding import Input
from chalkstep.inputs.link import by_position, read_query

from .problem import MOST_NUMBERS, Plan, Problem
from .selection import plan_of, select, set_aside
from .text import GLYPHS, num, some_of
from .view import Refusal, Settings, View
from .working import Note, Offer

MOST_CLASSES = 100


def plan_for(view: type[View], data: Dataset, settings: Settings, staged: bool) -> Plan:
    if not view.uses_data:
        return Plan((Input(data.names[0]),), None, False, staged=staged)
    if view.tasks and data.target is None:
        raise Refusal(
            f"{view.title} learns to predict a target, and no column is the target.",
            Offer(f"Predict {excerpt(data.names[-1])}", {"target": f"@{len(data.names)}"}),
        )
    selection = select(view, data, settings, staged)
    if not selection.features:
        raise _no_features(view, data)
    if not selection.inputs:
        raise _needs_numbers(view, data)
    plan = plan_of(view, data, selection, settings, staged)
    _check_size(view, data, plan)
    return plan


def _check_size(view: type[View], data: Dataset, plan: Plan) -> None:
    rows = min(len(data), plan.most_rows or len(data))
    most = min(view.most_inputs, MOST_NUMBERS // max(1, rows))
    if len(plan.inputs) > most:
        ((widest, words),) = Counter(one.column for one in plan.inputs).most_common(1)
        others = by_position(data.names, (name for name in data.features if name != widest))
        raise Refusal(
            f"One-hot encoding makes {len(plan.inputs):,} columns, {words:,} of them from "
            f"{excerpt(widest)}. The limit here is {most:,}.",
            Offer(f"Leave out {excerpt(widest)}", {"features": others or "none"}),
        )


def check(view: type[View], problem: Problem, settings: Settings) -> None:
    """Raises a Refusal unless the algorithm can run."""
    data, classes, staged = problem.data, problem.classes, problem.plan.staged
    if not view.uses_data:
        return
    if view.tasks:
        _check_task(view, problem, settings)
    # A page shows these notes beside a refusal; the command line has only the one line.
    cause = "" if staged else " ".join(problem.row_notes)
    if len(problem.train) == 0:
        advice = "Click on the plane to add some." if staged and not len(data) else cause
        raise Refusal(f"There are no points to learn from. {advice}".strip())
    if len(classes) > (len(GLYPHS) if staged else MOST_CLASSES):
        largest = np.argsort(-np.bincount(problem.answers), kind="stable")[: len(GLYPHS)]
        most = len(GLYPHS) if staged else MOST_CLASSES
        raise Refusal(
            f"{excerpt(data.target or '')} has {len(classes):,} classes; the limit is {most}.",
            keep_classes("Use the six largest classes", problem, sorted(largest)),
        )
    if view.needs_two_classes and len(classes) == 1:
        advice = "Pick another class above the plane and add some." if staged else cause
        reason = f"Every point is {problem.tags[0]}, so there is nothing to separate."
        raise Refusal(f"{reason} {advice}".strip())


def keep_classes(label: str, problem: Problem, classes: list[int]) -> Offer:
    target = problem.data[problem.plan.target or ""]
    labels = [target.text(value) for value in target.distinct]
    return Offer(label, {"classes": by_position(labels, (problem.classes[c] for c in classes))})


def example_offer(view: type[View]) -> Offer:
    return Offer("Switch to an example (your data is kept)", read_query(view.example))


def scaling_offers(problem: Problem) -> list[Offer]:
    """For pages where distance matters, when one column's units would drown the other's."""
    if problem.plan.standardise or not problem.data.measured:
        return []
    spreads = spreads_of(problem.points) * (np.ptp(problem.points, axis=0) > 0)
    amounts = np.where(
        [one.word is None for one in problem.plan.inputs] & (spreads > 0), spreads, np.inf
    )
    widest, narrowest = int(spreads.argmax()), int(amounts.argmin())
    if spreads[widest] / 5 < amounts[narrowest]:
        return []
    ratio = float(spreads[widest]) / float(amounts[narrowest])
    times = f"{ratio:,.0f}" if ratio < 1e7 else num(ratio)
    label = (
        f"{problem.names[widest]} spreads {times} times as widely as {problem.names[narrowest]}, "
        "so it rules the distances: standardise"
    )
    return [Offer(label, {"scale": "standardise"})]


def _check_task(view: type[View], problem: Problem, settings: Settings) -> None:
    data, target = problem.data, excerpt(problem.data.target or "")
    wanted, found = (
        view.task(settings),
        "classification" if problem.plan.classification else "regression",
    )
    if found not in view.tasks:
        labelled = [c.name for c in data.columns if c.holds_classes and c.name != data.target]
        offers = [
            Offer(f"Predict {excerpt(name)}", {"target": by_position(data.names, [name])})
            for name in labelled[:2]
        ]
        raise Refusal(
            f"{view.title} sorts points into classes, but {target} is an amount.",
            *offers,
            Offer("Fit a line to it on Gradient descent", {"page": "gradient_descent"}),
            example_offer(view),
        )
    if wanted and wanted != found:
        automatic = {
            s.name: "auto" for s in view.declared if s.name in ("task", "model", "criterion")
        }
        raise Refusal(
            f"These settings ask for a regression, but {target} holds words, not amounts.",
            Offer("Classify it instead", automatic),
        )


def _no_features(view: type[View], data: Dataset) -> Refusal:
    texts = [c.name for c in data.columns if c.flag == "free text" and c.name != data.target]
    if not texts:
        remarks = list(set_aside(data, ()))
        why = [remark.text for remark in remarks if isinstance(remark, Note)]
        return Refusal(
            " ".join(["There is no feature column to learn from.", *why]),
            *(remark for remark in remarks if isinstance(remark, Offer)),
            example_offer(view),
        )
    return Refusal(
        f"{excerpt(texts[0])} holds free text, which this algorithm cannot read, and there is no "
        "other feature. Naive Bayes can learn from its words.",
        Offer("Learn from its words on Naive Bayes", {"page": "naive_bayes"}),
        example_offer(view),
    )


def _needs_numbers(view: type[View], data: Dataset) -> Refusal:
    if not len(data):
        return Refusal("There are no points to learn from.", example_offer(view))
    return Refusal(
        f"{view.title} needs numbers, but the values of {some_of(list(data.features))} are words.",
        Offer("One-hot encode the words", {"columns": "all"}),
        Offer("Grow a decision tree instead", {"page": "decision_tree"}),
    )
