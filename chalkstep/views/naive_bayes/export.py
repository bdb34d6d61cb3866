"""The model as JSON, and in scikit-learn."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.naive_bayes import (
    CANDIDATES,
    Bag,
    Columns,
    Counts,
    Model,
    Normals,
    Tested,
)
from chalkstep.algorithms.numerics.blocks import by_blocks
from chalkstep.contract.learner import Estimator
from chalkstep.vocabulary.literals import array

from .counting_script import reading_lines
from .setup import Setup

# How far the two libraries' scores may differ, both outright and as a share of their size.
SLACK = 1e-8
IMPORT = "from sklearn.naive_bayes import {}"
CURVES = "GaussianNB(var_smoothing=0)"
BOTH_KINDS = """

def predict(X):
    scores = model.predict_joint_log_proba(X[:, measured])
    # Each part holds the prior, which must count only once.
    scores += counts.predict_joint_log_proba(X[:, counted]) - counts.class_log_prior_
    return labels[scores.argmax(axis=1)]

"""


def description(setup: Setup, model: Model, tested: Tested | None) -> dict[str, Any]:
    def by_class(values: Array) -> dict[str, Any]:
        return dict(zip(setup.problem.classes, values.tolist(), strict=True))

    def column(fit: Counts | Normals, name_of: Callable[[int], str]) -> dict[str, Any]:
        if isinstance(fit, Normals):
            return {"means": by_class(fit.means), "variances": by_class(fit.variances)}
        return {"counts": {name_of(code): by_class(fit.counts[:, code]) for code in fit.seen}}

    fields = {"smoothing": model.smoothing, "priors": by_class(model.priors)}
    if isinstance(model, Bag):
        fields |= {"dictionary_size": len(model.dictionary), "totals": by_class(model.words.totals)}
        fields |= column(model.words, model.dictionary.__getitem__)
    elif isinstance(model, Columns):
        named = enumerate(zip(setup.problem.names, model.columns, strict=True))
        fields["columns"] = {
            name: column(fit, partial(setup.category, j)) for j, (name, fit) in named
        }
    if tested:
        fields["split"] = {
            "rows": [len(part) for part in setup.parts],
            "candidates": list(CANDIDATES),
            "validation_errors": list(tested.errors),
            "test_matrix": tested.matrix.tolist(),
        }
    return fields


def obstacle(setup: Setup) -> str | None:
    """Returns why scikit-learn might not give this run's predictions."""
    model, problem = setup.model, setup.problem
    if isinstance(model, Bag):
        if not (model.smoothing and model.dictionary):
            return "scikit-learn needs some words, and some smoothing."
    elif setup.is_split:
        return "No scikit-learn model makes this split of a table."
    else:
        assert isinstance(model, Columns)
        for fit, x in zip(model.columns, problem.points.T, strict=True):
            if isinstance(fit, Counts) and not (fit.knows(x).all() and fit.counts.any(0).all()):
                return "scikit-learn does not skip a value that training never saw."
    rows = len(problem.points)
    leads = by_blocks(lambda some: _leads(setup, some), rows, 50 * len(problem.classes))
    if not leads.all():
        return "Classes tie for some row, and scikit-learn settles ties in its own way."
    return None


def _leads(setup: Setup, rows: slice) -> Array:
    """For each row, whether one class leads by more than rounding could undo."""
    scores = setup.model.scores(setup.cases(setup.problem.points[rows]))
    second, best = np.sort(scores)[:, -2:].T
    return np.asarray(best - SLACK * (1 + abs(best)) > second)


def estimator(setup: Setup) -> Estimator:
    """For a run with no `obstacle`."""
    if isinstance(setup.model, Bag):
        return _filter(setup, setup.model)
    counting = f"CategoricalNB(alpha={setup.model.smoothing!r})"
    if len(setup.coded) == len(setup.problem.names):
        return Estimator([IMPORT.format("CategoricalNB")], counting)
    if not setup.coded:
        return Estimator([IMPORT.format("GaussianNB")], CURVES, adjustments=_variances(setup))
    measured = [j for j in range(len(setup.problem.names)) if j not in setup.coded]
    program = [
        f"counted, measured = {setup.coded}, {measured}",
        f"counts = {counting}.fit(X[:, counted], y)",
        f"model = {CURVES}.fit(X[:, measured], y)",
        *_variances(setup),
        BOTH_KINDS,
        "predictions = predict(X)\nprint(predictions)",
    ]
    if setup.problem.is_test.any():
        program.append("test_predictions = predict(X_test)\nprint(test_predictions)")
    return Estimator([IMPORT.format("CategoricalNB, GaussianNB")], "", program=program)


def _variances(setup: Setup) -> list[str]:
    """Returns lines that give a GaussianNB the page's variances."""
    assert isinstance(setup.model, Columns)
    normals = [fit for fit in setup.model.columns if isinstance(fit, Normals)]
    lines = []
    if setup.settings["divisor"] == "n-1":
        lines += [
            "n = model.class_count_[:, None]",
            "model.var_ *= n / np.maximum(n - 1, 1)  # scikit-learn divides by n, not n - 1",
        ]
    for j, fit in enumerate(normals):
        for c in np.flatnonzero(fit.spreads == 0):
            place, mean = f"[{c}, {j}]", float(fit.means[c])
            lines.append(
                f"model.theta_{place}, model.var_{place} = {mean!r}, {fit.floor!r}"
                "  # a curve needs some width"
            )
    return lines


def _filter(setup: Setup, bag: Bag) -> Estimator:
    rows, clues = "[training]" * setup.is_split, setup.settings["clues"]
    program = [
        *reading_lines(setup.problem),
        *[f"training = {array(setup.parts[0])}"] * setup.is_split,
        "",
        "model = make_pipeline(",
        f"    CountVectorizer(analyzer=lambda text: tokens_of(text, clues={clues})),",
        f"    MultinomialNB(alpha={bag.smoothing!r}),",
        f").fit(X{rows}, y{rows})",
        "predictions = labels[model.predict(X)]",
        "print(predictions)",
        *["test_predictions = labels[model.predict(X_test)]", "print(test_predictions)"]
        * bool(setup.problem.is_test.any()),
        f"message = {setup.message!a}",
        "print(labels[model.classes_], model.predict_proba([message])[0])",
    ]
    imports = [
        "from sklearn.feature_extraction.text import CountVectorizer",
        "from sklearn.naive_bayes import MultinomialNB",
        "from sklearn.pipeline import make_pipeline",
    ]
    return Estimator(imports, "", program=program)
