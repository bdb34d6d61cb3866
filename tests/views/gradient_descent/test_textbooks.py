"""Gradient descent under other textbooks' conventions."""

import re

import numpy as np
import pytest
from pytest import approx
from sklearn.linear_model import Lasso, LogisticRegression, Ridge

from chalkstep.algorithms.core.steps import Stop
from chalkstep.algorithms.gradient_descent.descent import Measured, Updated
from chalkstep.algorithms.gradient_descent.objective import objective_for
from chalkstep.running.film import render
from chalkstep.vocabulary.blocks import Formula
from chalkstep.vocabulary.mathml import to_mathml
from chalkstep.vocabulary.panels import Sheet
from chalkstep.vocabulary.symbols import COMMON_SYMBOLS
from tests.support.scenes import clouds, decoded_film, frames_of, run_of, steps_of, table, text_of

NG = table([(1, 300), (2, 500)], ("x", "y"))
# Over 20 points, as multiples of the mean.
SCALES = {"half_mean": 0.5, "sum": 20, "half_sum": 10}


def descend(query, data=None):
    return run_of("gradient_descent", query, data)


def random_table(model):
    X, y = clouds(3, rows=20, classes=3 if model == "softmax" else 2, gap=0.4)
    target = (X @ [2, 0.05] + y + 0.5).tolist() if model == "linear" else ["abc"[c] for c in y]
    return table([(*x, answer) for x, answer in zip(X, target, strict=True)])


def everything_told(result):
    """A run's blocks, and all its text."""
    view, frames = result.view, frames_of(result)
    blocks = [block for frame in frames for block in frame.working]
    blocks += [b for panel in view.panels() if isinstance(panel, Sheet) for b in panel.blocks]
    blocks += view.explain(view.last.model, result.problem.X[0]).working
    said = [view.outcome(), text_of(blocks), *(frame.sentence for frame in frames)]
    said += [question.prompt for frame in frames for question in frame.questions]
    return blocks, "\n".join(said)


def test_ngs_two_houses():
    result = descend("model=linear&reduction=half_mean&rate=0.01&epochs=2", NG)
    first = steps_of(result, Measured)[0]
    assert first.overall.loss == 85_000
    assert first.on_batch.gradient.tolist() == [-400, -650]
    start, gradient = frames_of(result)[:2]
    assert r"\frac{1}{2n}" in text_of(start.working)
    assert r"\frac{1}{2} \cdot (−800) = −400" in text_of(gradient.working)


@pytest.mark.parametrize(
    ("query", "name", "loss", "gradient"),
    [
        ("reduction=half_mean", "½MSE", 38 / 6, [-10 / 3, -23 / 3]),
        ("reduction=sum", "SSE", 38, [-20, -46]),
        ("reduction=half_sum", "½SSE", 19, [-10, -23]),
        ("reduction=half_mean&loss=absolute", "MAE", 10 / 3, [-1, -2]),
        ("reduction=half_sum&loss=absolute", "total absolute error", 10, [-3, -6]),
    ],
)
def test_three_pairs_by_hand(query, name, loss, gradient):
    result = descend(f"data=three_pairs&epochs=3&{query}")
    first = steps_of(result, Measured)[0].overall
    assert (first.loss, *first.gradient) == approx([loss, *gradient])
    assert f", {name} " in result.view.outcome()
    assert not re.search(
        "(?<!½)MSE", "".join(text_of(f.working) + f.sentence for f in frames_of(result))
    )


@pytest.mark.parametrize("reduction", SCALES)
@pytest.mark.parametrize("penalty", ["l2", "l1"])
def test_the_penalty_is_added_to_the_reduced_loss(reduction, penalty):
    result = descend(
        f"reduction={reduction}&penalty={penalty}&strength=0.7", random_table("linear")
    )
    alpha = 0.7 / SCALES[reduction] / 2
    oracle = Ridge(alpha * 20) if penalty == "l2" else Lasso(alpha, tol=1e-12)
    oracle.fit(result.problem.X, result.problem.y)
    assert result.trace.stop is Stop.CONVERGED
    assert result.trace.last.model == approx([oracle.intercept_, *oracle.coef_], abs=1e-6)


def test_a_summed_cross_entropy_is_never_halved():
    result = descend("reduction=half_sum&penalty=l2&strength=2", random_table("logistic"))
    oracle = LogisticRegression(C=0.5, tol=1e-10).fit(result.problem.X, result.problem.y)
    assert result.trace.last.model == approx([*oracle.intercept_, *oracle.coef_[0]], abs=1e-5)
    assert result.trace.kept[0].step.overall.loss == approx(20 * np.log(2))


@pytest.mark.parametrize("reduction", SCALES)
@pytest.mark.parametrize("penalty", ["none", "l2"])
def test_the_largest_stable_rate_is_the_edge(reduction, penalty):
    query, data = f"reduction={reduction}&penalty={penalty}", random_table("linear")
    limit = descend(query, data).view.learner.stable_rate
    stops = [descend(f"{query}&rate={limit * k}", data).trace.stop for k in (0.95, 1.05)]
    assert stops == [Stop.CONVERGED, Stop.DIVERGED]


def test_batches_of_a_sum_add_up_to_the_whole():
    X, y = clouds(1, rows=7)
    whole, theta = objective_for(X, y, "linear", penalty="l2", reduction="sum"), np.arange(3.0)
    parts = [whole.at(theta, rows).gradient for rows in np.split(np.arange(7), [3, 6])]
    assert sum(parts) == approx(whole.at(theta).gradient)
    assert whole.slice_through(theta, (1, 2))(theta[None, 1:]) == approx([whole.at(theta).loss])


@pytest.mark.parametrize("reduction", SCALES)
@pytest.mark.parametrize("model", ["linear", "logistic", "softmax"])
@pytest.mark.parametrize(
    "query",
    ["penalty=l2", "epochs=4", "batch=6&epochs=3&penalty=l2", "batch=6&epochs=3&penalty=l1"],
)
def test_the_script_finds_the_same_weights(reduction, model, query):
    result = descend(f"reduction={reduction}&{query}", random_table(model))
    estimator, names = result.view.estimator(), {"np": np}
    exec("\n".join([*estimator.imports, f"model = {estimator.expression}"]), names)
    fit = names["model"].fit(result.problem.X, result.problem.y)
    theta = result.trace.last.model.reshape(-1, 3)
    if hasattr(fit, "theta_"):
        assert fit.theta_.T.ravel() == approx(theta.ravel())
    else:
        assert fit.coef_.ravel() == approx(theta[:, 1:].ravel(), abs=1e-4)


def test_slips_name_the_convention_or_the_mistake():
    result = descend("data=three_pairs&rate=0.1&epochs=2&start=1,0&reduction=half_sum")
    (gradient,), (update,) = (frames_of(result, kind)[0].questions for kind in (Measured, Updated))
    assert gradient.values == [-7, -17]
    slips = {slip.remark: slip.values for slip in gradient.slips}
    assert slips["That is right if the loss is the sum, but here it is half the sum."] == [-14, -34]
    assert len(slips) == 4
    expected = [[0.3, -1.7], [8, 17], [0.7, 1.7]]
    assert np.array([slip.values for slip in update.slips]) == approx(np.array(expected))


def test_no_slip_is_the_right_answer():
    # With two points, half the sum is the mean.
    for frame in frames_of(descend("model=linear&rate=1&epochs=2", NG), Measured | Updated):
        (question,) = frame.questions
        assert question.slips
        assert all(slip.values != approx(question.values) for slip in question.slips)


@pytest.mark.parametrize(
    "query",
    [
        "data=three_pairs&rate=5&reduction=half_mean",
        "data=three_pairs&epochs=2&optimiser=adam&penalty=l1&batch=2&reduction=sum",
        "data=line&degree=3&epochs=2&penalty=l2&reduction=half_sum",
        "data=iris&epochs=2&penalty=l2&reduction=sum",
        "data=blobs&epochs=2",
    ],
)
def test_theta_changes_every_letter_and_no_number(query):
    usual, result = descend(query), descend(f"{query}&notation=theta")
    assert result.trace.last.model.tolist() == usual.trace.last.model.tolist()
    blocks, said = everything_told(result)
    assert re.findall(r"η|\\eta|\b[wb](?:\b|_|[₁-₉])", said) == []
    known = {**COMMON_SYMBOLS, **result.view.notation.tips}
    for template in {block.template for block in blocks if isinstance(block, Formula)}:
        for name in re.findall(r'data-symbol="([θα].*?)"', to_mathml(template)):
            assert name in known or name.startswith("θ_@"), template


def test_theta_respells_the_pseudocode_but_not_the_users_words():
    data = table([(1, 2), (2, 3), (4, 4.5)], ("w", "η"))
    result = descend("notation=theta&model=linear&epochs=1", data)
    assert "Features: w. The target y is η." in text_of(frames_of(result)[0].working)
    assert "θ ← θ − αd" in str(decoded_film(render(result, {})))


def test_a_line_through_the_origin_by_hand():
    result = descend("data=three_pairs&intercept=0&reduction=half_sum&rate=0.05&start=1")
    start, gradient, update = frames_of(result)[:3]
    assert "starts from w = 1." in start.sentence
    assert [(q.names, q.values) for q in gradient.questions] == [(["∂L/∂w"], [-9])]
    assert update.questions[0].values == approx([1.45])
    assert result.trace.last.model == approx([0, 23 / 14])
    assert result.view.learner.stable_rate == approx(2 / 14)
    (starts,) = result.view.entry_lists()
    assert [entry.value for entry in starts.entries] == [1]


@pytest.mark.parametrize("model", ["linear", "logistic", "softmax"])
@pytest.mark.parametrize(
    "query",
    [
        "",
        "penalty=l2&reduction=sum",
        "penalty=l1&strength=0.01",
        "epochs=3&optimiser=adam&batch=6&start=1,2,3",
    ],
)
def test_with_no_bias_the_script_finds_the_same_weights(model, query):
    result = descend(f"intercept=0&{query}", random_table(model))
    estimator, names = result.view.estimator(), {"np": np}
    exec("\n".join([*estimator.imports, f"model = {estimator.expression}"]), names)
    fit = names["model"].fit(result.problem.X, result.problem.y)
    theta = result.trace.last.model.reshape(-1, 3)
    assert not theta[:, 0].any()
    if "epochs" in query:
        assert fit.theta_.T.ravel() == approx(theta.ravel())
    else:
        assert fit.coef_.ravel() == approx(theta[:, 1:].ravel(), abs=1e-4)
        best = descend(f"intercept=0&{query}&epochs=1", random_table(model)).view.verdict.optimum
        assert best.loss == approx(result.trace.last.overall.loss)


@pytest.mark.parametrize(("xs", "separable"), [((1, 2, 4, 5), False), ((-2, -1, 4, 5), True)])
def test_with_no_bias_only_a_split_at_the_origin_leaves_no_minimum(xs, separable):
    result = descend("intercept=0", table(list(zip(xs, "aabb", strict=True)), ("x", "label")))
    assert result.view.verdict.no_minimum is separable
    assert (result.trace.stop is Stop.CONVERGED) is not separable


@pytest.mark.parametrize(
    ("query", "data"),
    [
        ("data=three_pairs&rate=1000", None),
        ("data=three_pairs&loss=absolute&epochs=3", None),
        ("data=line&degree=12&epochs=3&optimiser=adam&notation=theta", None),
        ("data=iris&scale=none&epochs=2", None),
        ("data=blobs&epochs=2&optimiser=momentum", None),
        ("epochs=2", table([(1, "a"), (2, "c"), (3, "d")], ("x", "label"))),
        ("model=linear", table([(0, 1), (0, 2)], ("x", "y"))),
        ("model=linear&optimiser=adam&batch=1", table([(0, 1), (0, 2)], ("x", "y"))),
    ],
)
def test_no_bias_is_ever_mentioned(query, data):
    result = descend(f"{query}&intercept=0", data)
    _, said = everything_told(result)
    assert re.findall(r".*(?:\bb\b|b_c|θ₀|theta_0|nan).*", said) == []
    assert "(b, w)" not in str(decoded_film(render(result, {})))


def test_standardising_moves_the_origin_and_says_so():
    result = descend("data=three_pairs&intercept=0&scale=standardise")
    assert "b = −3, w = 1.5" in result.view.outcome()
    assert "0 at the features' mean" in text_of(result.view.notes())
