"""Decides how a page reads a dataset, and says why where it cannot."""

from dataclasses import replace

import numpy as np

from inputs.dataset import Column, Dataset, excerpt
from inputs.encoding import Input, one_hot, plane_inputs
from inputs.link import join_names, read_query

from .problem import Plan, Problem
from .text import GLYPHS, count, listed
from .view import Refusal, Settings, View
from .working import Offer

MOST_POINTS = 2000
MOST_TABLE_ROWS = 10_000
MOST_CLASSES = 100


def plan_for(
    view: type[View], data: Dataset, settings: Settings, staged: bool
) -> tuple[Plan, bool]:
    """The plan, and whether it is for a plane. Unless `staged`, it uses all rows and features."""
    if not view.uses_data:
        return Plan((Input(data.names[0]),), None, False), False
    features = view.features(data)
    if view.tasks and data.target is None:
        raise Refusal(
            f"{view.title} learns to predict a target, and no column is the target.",
            Offer(f"Predict {excerpt(data.names[-1])}", {"target": f"@{len(data.names)}"}),
        )
    if not features:
        raise Refusal("There is no feature column to learn from.", example_offer(view))
    target = data[data.target] if data.target else None
    classification = target is not None and _holds_classes(view, data, target, settings)
    if staged and not view.tasks and not classification and data.target:
        # With nothing to predict, an amount is a column like the others.
        axes = (*data.axes, data.target)[:2] if data.axes else ()
        data = replace(data, target=None).with_features([*features, data.target])
        data, features = replace(data, axes=axes), data.features
    if target and classification and not view.tasks and not data.classes:
        # Labels are only for show here, so those that would cost rows stay out of the plan.
        classification = len(target.distinct) <= len(GLYPHS) and not np.isnan(target.values).any()
    on_plane = staged and not view.uses_every_column(data, settings)
    if on_plane:
        inputs = plane_inputs(data)[: 2 if classification or not view.tasks else 1]
        if view.sees_past_the_plane:
            inputs += [one for one in one_hot(data, features) if one not in inputs]
    elif view.takes_words:
        inputs = [Input(name) for name in features]
    else:
        inputs = one_hot(data, features)
    if not inputs:
        raise _needs_numbers(view, data)
    plan = Plan(
        tuple(inputs),
        data.target if view.tasks or classification else None,
        classification,
        settings.get("scale") == "standardise",
        settings.get("stretch", 1.0),
        settings.get("test", 0.0),
        settings.get("prune", 0.0),
        settings["seed"],
        (MOST_POINTS if on_plane else MOST_TABLE_ROWS) if staged else None,
    )
    return plan, on_plane


def check(view: type[View], problem: Problem, settings: Settings, staged: bool) -> None:
    """Raises a Refusal unless the algorithm can run."""
    data, classes = problem.data, problem.classes
    if not view.uses_data:
        return
    if view.tasks:
        _check_task(view, problem, settings)
    if len(problem.X) == 0:
        advice = "Click on the plane to add some." if staged and not len(data) else ""
        raise Refusal(f"There are no points to learn from. {advice}".strip())
    if len(classes) > (len(GLYPHS) if staged else MOST_CLASSES):
        largest = np.argsort(-np.bincount(problem.answers), kind="stable")[: len(GLYPHS)]
        most = len(GLYPHS) if staged else MOST_CLASSES
        raise Refusal(
            f"{excerpt(data.target or '')} has {len(classes):,} classes; the limit is {most}.",
            keep_classes("Use the six largest classes", problem, sorted(largest)),
        )
    if view.needs_two_classes and len(classes) == 1:
        advice = " Pick another class above the plane and add some." if staged else ""
        raise Refusal(f"Every point is {problem.tags[0]}, so there is nothing to separate.{advice}")


def keep_classes(label: str, problem: Problem, classes: list[int]) -> Offer:
    target = problem.data[problem.plan.target or ""]
    labels = [target.text(value) for value in target.distinct]
    positions = (f"@{labels.index(problem.classes[c]) + 1}" for c in classes)
    return Offer(label, {"classes": join_names(positions)})


def example_offer(view: type[View]) -> Offer:
    return Offer("Switch to an example (your data is kept)", read_query(view.example))


def scaling_offers(problem: Problem) -> list[Offer]:
    """For pages where distance matters, when one column's units would drown the other's."""
    spreads = problem.points.std(axis=0)
    if problem.plan.standardise or not problem.data.measured or not (spreads > 0).all():
        return []
    ratio = spreads.max() / spreads.min()
    name = problem.names[int(spreads.argmax())]
    label = f"{name} spreads {ratio:,.0f} times as widely, so it rules the distances: standardise"
    return [Offer(label, {"scale": "standardise"})] if ratio >= 5 else []


def _holds_classes(view: type[View], data: Dataset, target: Column, settings: Settings) -> bool:
    if target.words is not None:
        return True
    if task := view.task(settings):
        return task == "classification"
    if target.name in data.ranges:
        # It has been drawn as a height, so snapping to whole numbers must not make it classes.
        return False
    whole_and_few = len(target.distinct) <= len(GLYPHS) and (target.distinct % 1 == 0).all()
    return target.holds_classes or bool(view.tasks == ("classification",) and whole_and_few)


def _check_task(view: type[View], problem: Problem, settings: Settings) -> None:
    data, target = problem.data, excerpt(problem.data.target or "")
    wanted, found = (
        view.task(settings),
        "classification" if problem.plan.classification else "regression",
    )
    if found not in view.tasks:
        labelled = [c.name for c in data.columns if c.holds_classes and c.name != data.target]
        offers = [
            Offer(f"Predict {excerpt(name)}", {"target": f"@{data.names.index(name) + 1}"})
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


def _needs_numbers(view: type[View], data: Dataset) -> Refusal:
    encoded = one_hot(data, data.features)
    if not encoded:
        return Refusal("There are no points to learn from.", example_offer(view))
    names = listed([excerpt(name) for name in data.features[:4]])
    more = f" and {count(len(data.features) - 4, 'more column')}" * (len(data.features) > 4)
    other = next((n for n, one in enumerate(encoded, 1) if one.column != encoded[0].column), None)
    return Refusal(
        f"{view.title} needs numbers, but the values of {names}{more} are words.",
        Offer("One-hot encode the words", {"x": "@1", "y": f"@{other}" if other else "none"}),
        Offer("Grow a decision tree instead", {"page": "decision_tree"}),
    )
