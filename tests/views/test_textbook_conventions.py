"""The conventions that published exercises need, on seeded problems."""

import warnings

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn import metrics

import chalkstep
from chalkstep.algorithms import knn
from chalkstep.algorithms.evaluation.judging import Decided, Priced
from chalkstep.algorithms.neural_network.backpropagation import mean_loss
from chalkstep.running.run import Refused
from tests.support.paper_variants import key_of
from tests.support.scenes import attempt, clouds, frames_of, run_of, steps_of, table, text_of
from tests.support.scripts import script
from tests.support.user import User


def told(result):
    frames = frames_of(result)
    asked = [question.prompt for frame in frames for question in frame.questions]
    return "\n".join([*(f.sentence + text_of(f.working) for f in frames), *asked])


def lattice(seed, rows=30):
    random = np.random.RandomState(seed)
    return random.randint(0, 4, (rows, 2)).astype(float), random.randint(0, 3, rows)


@pytest.mark.parametrize("weighting", ["equal", "distance"])
@pytest.mark.parametrize(("seed", "k"), [(0, 1), (1, 3), (2, 7)])
def test_every_tied_neighbour_counts(seed, k, weighting):
    (X, y), (queries, _) = lattice(seed), lattice(seed + 9)

    def by_hand(X, y, q):
        d = abs(X - q).sum(axis=1)
        near = d <= np.sort(d)[k - 1]
        if weighting == "equal":
            return y[near].mean()
        return y[d == 0].mean() if 0 in d else np.average(y[near], weights=1 / d[near])

    model = knn.store(X, y, 0, k=k, metric="manhattan", weighting=weighting, ties="all")
    assert model.predict(queries + 0.5) == approx([by_hand(X, y, q + 0.5) for q in queries])
    left_out = [by_hand(np.delete(X, i, 0), np.delete(y, i), X[i]) for i in range(len(X))]
    assert knn.leave_one_out(model, 8)[k - 1] == approx(np.mean((left_out - y) ** 2))
    data = table([(*x, float(c)) for x, c in zip(X, y, strict=True)], ("a", "b", "y"))
    settings = f"task=regression&metric=manhattan&ties=all&k={k}&weighting={weighting}"
    exec(script(run_of("knn", settings, data)), names := {})
    assert names["model"].predict(queries) == approx([by_hand(X, y, q) for q in queries])


def test_the_page_says_that_ties_add_neighbours():
    data = table([(1, 0, "a"), (0, 2, "b"), (2, 0, "b"), (5, 5, "a")])
    result = run_of("knn", "k=2&ties=all&query=0,0", data)
    assert "which makes 3 neighbours" in told(result)
    assert result.trace.last.answer == 1
    paper = key_of("knn", "k=2&ties=all&query=0,0", data)
    assert "as near as the k-th" in text_of(paper.statement())
    assert "1, 2, 3" in text_of(paper.answer())
    assert "tied with the last" in result.view.notation.text(" ".join(result.listing.pseudocode))
    exec(script(result), names := {})
    assert names["model"].predict([[0, 0]]).tolist() == [1]


def test_the_script_takes_batches_in_the_given_order():
    result = run_of("gradient_descent", "data=line&size=7&batch=2&order=given&rate=0.01&epochs=3")
    exec(script(result), names := {})
    assert names["model"].theta_ == approx(result.trace.last.model)
    assert "order" in User("neural_network?batch=1&epochs=1").controls
    assert "order" not in User("gradient_descent").controls


@pytest.mark.parametrize("settings", ["", "&epochs=1", "&penalty=l2", "&scale=standardise"])
@pytest.mark.parametrize("rows", [[(3, 2, 1)], [(3, 2, 0), (1, 4, 0)]])
def test_logistic_regression_on_one_class(rows, settings):
    data = table(rows, ("a", "b", "y"))
    result = run_of("gradient_descent", f"model=logistic{settings}", data)
    assert result.view.predict(result.trace.last.model, result.problem.X)[0] == rows[0][2]
    said = told(result) + result.outcome() + text_of(result.view.notes())
    assert "nan" not in said and "best fit" not in said and "no minimum" in said
    assert "Add an L2 penalty" not in str([*result.view.notes()])
    assert list(result.view.panels())
    assert isinstance(attempt("gradient_descent", "model=softmax", data), Refused)


@pytest.mark.parametrize("optimiser", ["plain", "adam"])
def test_a_network_with_no_biases(optimiser):
    settings = f"data=blobs&size=6&hidden=2&intercept=0&epochs=3&optimiser={optimiser}"
    result = run_of("neural_network", settings)
    setup, theta = result.view.setup, result.trace.last.model
    assert not any(b.any() for b, _ in setup.network.layers(theta))
    update, learnt = steps_of(result, result.view.update_step)[0], setup.network.learnt
    ends = [
        [mean_loss(setup.training, update.before + side * h) for side in (1, -1)]
        for h in 1e-6 * np.eye(len(theta))[learnt]
    ]
    assert update.gradient[learnt] == approx(ends @ np.array([1, -1]) / 2e-6, abs=1e-7)
    assert not any(words in told(result) for words in ("b +", r"\partial b", "bias →", "b ="))
    assert len(next(result.view.entry_lists()).entries) == 6
    exec(script(result), names := {})
    X = result.problem.X
    assert names["model"].predict_proba(X) == approx(result.view.probabilities(theta, X))


def test_several_targets_are_all_predicted():
    frame = pd.DataFrame({"x": [0.5, 1.5], "u": [0.2, 1.1], "v": [2.5, 0.3]})
    settings = {"more_targets": "v", "hidden": "none", "scale": "none", "epochs": 2}
    result = chalkstep.trace("neural_network", frame, target="u", **settings)
    (layer,) = result.model["layers"]
    predicted = result.predict([[2.0]])
    assert list(predicted) == ["u", "v"]
    assert predicted.iloc[0].tolist() == approx(2 * np.ravel(layer["w"]) + layer["b"])


@pytest.mark.parametrize("question", ["errors", "cost"])
@pytest.mark.parametrize(("shift", "own"), [(0, None), (50, None), (-50, -49.5)])
def test_any_real_scores_are_judged(shift, own, question):
    X, y = clouds(3, rows=20, gap=0.5)
    scores = 3 * X[:, 0] + shift
    data = table(
        [(s, ("no", "yes")[c]) for s, c in zip(scores, y, strict=True)], ("score", "class")
    )
    result = run_of("evaluation", f"given=score&question={question}&threshold={own or ''}", data)
    threshold = own or (shift and (scores.min() + scores.max()) / 2)
    model = result.view.describe()
    assert model["threshold"] == approx(threshold)
    assert model["matrix"] == metrics.confusion_matrix(y, scores >= threshold).tolist()
    assert model["roc_area"] == approx(metrics.roc_auc_score(y, scores))
    assert "probability" not in told(result)
    assert not steps_of(result, Priced)
    assert len(steps_of(result, Decided)) == (question == "cost")
    stops = next(result.view.entry_lists()).entries[0].stops
    assert stops[0] <= scores.min() < scores.max() <= stops[-1]


@pytest.mark.parametrize("page", ["gradient_descent", "neural_network"])
@pytest.mark.parametrize(
    ("factor", "words"),
    [(1, "is half the mean"), (10, "is the sum"), (5, "is half the sum"), (3, "")],
)
def test_check_names_another_books_loss(page, factor, words):
    X, y = np.random.RandomState(1).normal(size=(2, 5))
    theta, states = np.zeros(2), []
    for _ in range(4):
        errors = theta[0] + theta[1] * X - y
        theta = theta - 0.05 * factor * np.array([errors.mean(), (errors * X).mean()])
        states.append({"theta": theta})
    settings = {"rate": 0.05, "epochs": 4, "scale": "none", "optimiser": "plain", "start": (0, 0)}
    settings |= {"hidden": "none"} if page == "neural_network" else {}
    with warnings.catch_warnings(action="ignore", category=chalkstep.DataWarning):
        check = chalkstep.trace(page, pd.DataFrame({"x": X, "y": y}), **settings).check(states)
    named = [remark for remark in check.remarks if "would be right" in remark]
    assert (check.result, len(named)) == ("departs", bool(words))
    assert all(f"{words}, but here it is the mean" in remark for remark in named)
