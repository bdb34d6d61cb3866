"""Ensembles agree with Li Hang's examples and with scikit-learn, and say why they end."""

import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from sklearn.ensemble import AdaBoostClassifier, GradientBoostingRegressor
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from chalkstep.algorithms.core.recorder import final_model
from chalkstep.algorithms.core.steps import Stop, Unsuitable
from chalkstep.algorithms.decision_tree import id3
from chalkstep.algorithms.decision_tree.id3 import Training
from chalkstep.algorithms.ensemble import methods
from chalkstep.algorithms.preparation.examples import Examples
from chalkstep.contract import NoScript
from chalkstep.exports.solution import solution
from chalkstep.models.ensembles.learner import ModelSettings, TreeEnsemble
from chalkstep.models.trees.learner import DecisionTree
from chalkstep.models.trees.learner import ModelSettings as TreeSettings
from chalkstep.running.run import Refused, Run, run
from chalkstep.views.ensemble import view
from tests.support.films import AWKWARD, check_film
from tests.support.regions import check_agreement, colours_by
from tests.support.scenes import (
    ROOT,
    attempt,
    clouds,
    frames_of,
    run_of,
    scene_of,
    steps_of,
    table,
    text_of,
)
from tests.support.scripts import figures_of, script, why_no_script

PAGE = "ensemble"
SIGNS = "data=ten_signs&method=adaboost&rounds=3"
HEIGHTS = "data=ten_heights&method=gradient_boosting&rate=1&max_depth=1&rounds=6"
seeded = pytest.mark.parametrize("seed", range(4))


def steps(X, y, classes, seed=0, **settings):
    recipe = methods.recipe_for(classes, X.shape, **settings)
    return methods.train(methods.grower_for(X, y, classes, recipe, seed=seed), recipe)


def described(result):
    return result.view.describe()


def as_table(X, y):
    target = ["abc"[c] for c in y] if y.dtype.kind == "i" else y
    return table(list(zip(*X.T, target, strict=True)), [f"c{n}" for n in range(X.shape[1] + 1)])


def test_li_hang_s_adaboost_on_the_command_line(tmp_path):
    signs = "+++---+++-"
    (data := tmp_path / "signs.csv").write_text(
        "x,y\n" + "".join(f"{x},{sign}1\n" for x, sign in enumerate(signs))
    )
    (new := tmp_path / "new.csv").write_text("x\n1\n4\n7\n9\n")
    flags = ["--set", "method=adaboost", "--set", "rounds=3", "--predict", new]
    command = [sys.executable, "cli.py", "trace", PAGE, data, *flags]
    traced = json.loads(subprocess.run(command, cwd=ROOT, capture_output=True, check=True).stdout)
    model = traced["model"]
    assert [tree["threshold"] for tree in model["trees"]] == [2.5, 8.5, 5.5]
    assert model["errors"] == pytest.approx([0.3, 0.2143, 0.1818], abs=5e-5)
    assert model["alphas"] == pytest.approx([0.4236, 0.6496, 0.7520], abs=5e-5)
    assert model["training_errors"][-1] == 0
    assert [int(one) for one in traced["predictions"]] == [1, -1, 1, -1]


@pytest.mark.parametrize("start", ["mean", "zero"])
def test_li_hang_s_boosted_stumps(start):
    result = run_of(PAGE, f"{HEIGHTS}&start={start}")
    facts = [*map(result.view.facts, steps_of(result, methods.Corrected))]
    assert [one["threshold"].value for one in facts] == [6.5, 3.5, 6.5, 4.5, 6.5, 2.5]
    sums = [1.9300, 0.8007, 0.4780, 0.3056, 0.2289, 0.1722]
    assert [one["sum_of_squares"].value for one in facts] == pytest.approx(sums, abs=5e-5)


@seeded
@pytest.mark.parametrize(("classes", "rate"), [(2, 1), (2, 0.4), (3, 1), (4, 0.5)])
def test_adaboost_agrees_with_scikit_learn(seed, classes, rate):
    X, y = clouds(seed, 80, 3, classes, gap=0.7)
    settings = {"method": "adaboost", "rounds": 8, "criterion": "gini", "rate": rate}
    ours = final_model(steps(X, y, classes, **settings))
    theirs = AdaBoostClassifier(n_estimators=8, learning_rate=rate, random_state=0).fit(X, y)
    assert [2 * one.weight for one in ours.members] == pytest.approx(theirs.estimator_weights_)
    assert (ours.predict(X) == theirs.predict(X)).all()
    assert (ours.probabilities(X).argmax(axis=1) == ours.predict(X)).all()


@seeded
def test_each_stump_has_the_least_weighted_error_and_the_bound_holds(seed):
    X, y = clouds(seed, 30, 2, gap=0.5)
    sides = [X[:, f] <= cut for f in range(2) for cut in X[:, f]]
    bound = 1.0
    for step in steps(X, y, 2, method="adaboost", rounds=10):
        if isinstance(step, methods.Reweighted):
            errors = np.array([step.before[side != y].sum() for side in sides])
            assert step.error == pytest.approx(min(errors.min(), 1 - errors.max()))
            assert step.weights[step.is_wrong].sum() == pytest.approx(0.5)
            bound *= step.normaliser
            assert np.mean(step.model.predict(X) != y) <= bound < 1
    assert bound < 1


@seeded
def test_gradient_boosting_agrees_with_scikit_learn_and_never_gets_worse(seed):
    X, _ = clouds(seed, 60, 3)
    y = np.sin(X[:, 0]) + X[:, 1] * X[:, 2]
    every = steps(X, y, 0, method="gradient_boosting", rounds=10)
    sums = [step for step in every if isinstance(step, methods.Corrected)]
    theirs = GradientBoostingRegressor(n_estimators=10, learning_rate=0.3, max_depth=2).fit(X, y)
    for step, staged in zip(sums, theirs.staged_predict(X), strict=True):
        assert step.model.predict(X) == pytest.approx(staged)
    assert (np.diff([((y - step.predictions) ** 2).sum() for step in sums]) < 0).all()


@seeded
@pytest.mark.parametrize("classes", [0, 2, 3])
def test_bagging_agrees_with_scikit_learn_s_trees_on_the_same_samples(seed, classes):
    # With one feature and no limit of depth, the order of tied splits changes no answer.
    X, labels = clouds(seed, 30, 1, classes or 2)
    y = labels if classes else X[:, 0] ** 2 + labels
    result = run_of(PAGE, f"method=bagging&rounds=7&seed={seed}", as_table(X, y))
    samples = np.array(described(result)["samples"]) - 1
    kind = DecisionTreeClassifier if classes else DecisionTreeRegressor
    said = np.array([kind().fit(X[rows], y[rows]).predict(X) for rows in samples])
    is_out = np.array([~np.isin(range(len(y)), rows) for rows in samples])

    def combined(answers):
        return np.bincount(answers).argmax() if classes else answers.mean()

    assert result.trace.last.model.predict(X) == pytest.approx([*map(combined, said.T)])
    judged = np.flatnonzero(is_out.any(axis=0))
    gaps = np.array([combined(said[is_out[:, i], i]) - y[i] for i in judged])
    expected = np.mean(gaps != 0 if classes else gaps**2)
    assert described(result)["out_of_bag_errors"][-1] == pytest.approx(expected)


@seeded
def test_a_forest_s_split_is_scikit_learn_s_best_among_the_features_on_offer(seed):
    X, _ = clouds(seed, 60, 7)
    y = X.sum(axis=1)
    forest, bagged = (
        final_model(steps(X, y, 0, seed, method=method, rounds=4, max_depth=2))
        for method in ("forest", "bagging")
    )
    for member, other in zip(forest.members, bagged.members, strict=True):
        assert (member.tree.rows == other.tree.rows).all()
        for path, offer in member.offers.items():
            node = member.tree.at(path)
            seen, wanted = X[node.rows][:, offer], y[node.rows]
            theirs = DecisionTreeRegressor(max_depth=1).fit(seen, wanted).predict(seen)
            assert len(offer) == 2
            assert node.test.feature in offer
            branches = node.test.branches(X[node.rows, node.test.feature])
            assert [node.children[b].answer for b in branches] == pytest.approx(theirs)
    assert len({tuple(offer) for one in forest.members for offer in one.offers.values()}) > 3


@seeded
@pytest.mark.parametrize("criterion", ["gini", "entropy", "error", "variance"])
def test_a_weight_counts_as_that_many_copies_of_a_row(seed, criterion):
    X, labels = clouds(seed, 25, 2, 3, gap=0.5)
    X[:, 1] = labels + np.arange(25) % 2
    classes, y = (0, X[:, 0] ** 2 + labels) if criterion == "variance" else (3, labels)
    times = np.random.RandomState(seed).randint(1, 4, 25)
    plain = Training.of(X, y, classes, (False, True), np.inf, criterion, 3)

    def answers(training, rows):
        root = training.node((), rows)
        return final_model(id3.grow(training, root, root)).predict(X)

    weighted = answers(replace(plain, weights=times / 700), np.arange(25))
    assert weighted == pytest.approx(answers(plain, np.arange(25).repeat(times)))


@pytest.mark.parametrize(
    ("query", "reason", "members"),
    [
        ("data=blobs&noise=0&method=adaboost", "stump 1 is perfect", 1),
        ("data=xor_gate&method=adaboost", "stump 1 is no better than chance", 0),
        ("data=three_pairs&method=gradient_boosting&rate=1", "every residual is 0", 1),
    ],
)
def test_boosting_says_why_it_ends_early(query, reason, members):
    result = run_of(PAGE, query)
    assert reason in result.outcome()
    assert len(result.trace.last.model.members) == members


def test_a_perfect_tree_that_comes_late_decides_alone():
    query = "size=10&noise=0.5&method=adaboost&criterion=gini&max_depth=2"
    runs = (run_of(PAGE, f"data=xor&{query}&seed={seed}") for seed in range(40))
    late = next(
        one
        for one in runs
        if one.trace.last.ending == "perfect" and len(one.trace.last.model.members) > 1
    )
    model, X = late.trace.last.model, late.plane.grid(20)
    assert (model.predict(X) == model.members[-1].tree.predict(X)).all()
    assert script(late) is None


@pytest.mark.parametrize(
    ("page", "query"),
    [
        (PAGE, "data=wave&method=adaboost"),
        (PAGE, "data=moons&method=gradient_boosting"),
        (PAGE, "data=wave&criterion=gini"),
        ("evaluation", "data=wave&classifier=ensemble&ensemble=adaboost"),
    ],
)
def test_what_does_not_suit_the_target_is_refused_with_offers_that_do(page, query):
    result = attempt(page, f"{query}&size=20&rounds=2")
    assert isinstance(result, Refused)
    assert result.refusal.offers
    for offer in result.refusal.offers:
        scene = scene_of(page, f"{query}&size=20&rounds=2").patched(offer.patch)
        assert isinstance(run(scene.page, scene.data, scene.settings), Run)


def test_the_algorithm_refuses_the_wrong_kind_of_target():
    X, y = clouds(0)
    with pytest.raises(Unsuitable, match="needs a numeric target"):
        steps(X, y, 2, method="gradient_boosting")
    with pytest.raises(Unsuitable, match="class numbers"):
        steps(X, 2 * y - 1, 2, method="adaboost")


@pytest.mark.sweep
@pytest.mark.parametrize("method", ["bagging", "adaboost", "gradient_boosting"])
def test_every_method_tells_any_awkward_table_or_refuses_it(method):
    query, told = f"method={method}&rounds=3&test=0.3&query=1,1", 0
    for rows in AWKWARD.values():
        amounts = [
            (x1, x2, x1 if isinstance(x1, float) else n % 3 / 2)
            for n, (x1, x2, _) in enumerate(rows)
        ]
        for data in (table(rows), table([row[1:] for row in amounts], ("x", "y"))):
            result, settings = attempt(PAGE, query, data), scene_of(PAGE, query, data).settings
            check_film(result, settings)
            if isinstance(result, Run):
                json.dumps(described(result), allow_nan=False)
                told += "Answer" in solution(result, settings, "markdown")
    assert told >= 12


def test_a_large_table_s_trees_have_a_limit_of_depth_and_the_page_says_so():
    X, y = clouds(0, 3000, 4, gap=9)
    result = run_of(PAGE, "method=bagging&rounds=2", as_table(X, y))
    assert result.resolved()["max_depth"] == 8
    assert "stops at depth 8" in text_of(result.view.notes())


def test_work_is_limited_and_the_page_says_so(monkeypatch):
    monkeypatch.setattr(view, "MOST_WORK", 100_000)
    result = run_of(PAGE)
    assert result.trace.stop is Stop.OUT_OF_BUDGET
    assert 0 < len(result.trace.last.model.members) < 15
    assert "limit of work" in result.outcome()
    monkeypatch.setattr(view, "MOST_WORK", 3000)
    assert attempt(PAGE).refusal.offers[0].patch == {"max_depth": "4"}


@pytest.mark.parametrize(
    "query",
    [
        "data=three&size=30",
        "data=moons&method=adaboost",
        "data=wave&size=20&method=bagging",
        "data=ten_heights&method=gradient_boosting",
    ],
)
def test_the_picture_and_the_working_give_the_model_s_answers_at_every_step(query):
    result = run_of(PAGE, f"{query}&rounds=4")
    picture, problem = result.view.display.picture, result.problem
    for step in reversed(steps_of(result, methods.Added)):
        drawn, x = picture.whole(step.model), problem.X[3]
        explained, answer = result.view.explain(step.model, x), step.model.predict(x[None])[0]
        if problem.classes:
            check_agreement(drawn, colours_by(result.plane, step.model.predict), 0, 1e-6)
            assert explained.colour == answer
        else:
            middles = drawn.points.reshape(-1, 2, 2).mean(axis=1)
            assert middles[:, 1] == pytest.approx(step.model.predict(middles[:, :1]))
            assert explained.value == pytest.approx(answer)


def test_a_prediction_is_worked_out_member_by_member():
    said = text_of(run_of(PAGE, SIGNS).predictions.final_working((4.0,)))
    assert "0.4236 + 0.752 = 1.176" in said
    assert "2 | x ≤ 8.5 | ▲\N{NO-BREAK SPACE}positive | 0.6496" in said


@pytest.mark.parametrize(
    ("name", "claim"),
    [
        ("One tree against a forest", "Test error 15.6%"),
        ("AdaBoost, by hand", "0 wrong of 10"),
        ("Stumps surround a ring", "0 wrong of 80"),
        ("Boosted stumps, by hand", "0.1722"),
        ("Boosting overfits", "with 6 trees"),
    ],
)
def test_a_preset_shows_what_it_promises(name, claim):
    query = run_of(PAGE, SIGNS).page.texts.presets[name]
    result = run_of(PAGE, query)
    assert claim in result.outcome() + frames_of(result, methods.Finished)[0].sentence
    if "vs=" in query:
        assert "Test error 23.4%" in run_of("decision_tree", query.split("&rounds")[0]).outcome()


@pytest.mark.parametrize(
    ("classes", "query"),
    [
        (3, "method=adaboost&criterion=entropy&rate=0.5"),
        (2, "method=bagging&max_depth=1"),
        (0, "method=bagging&max_depth=1"),
        (0, "method=gradient_boosting&start=zero&max_depth=1"),
    ],
)
def test_the_script_predicts_as_the_page_does(classes, query):
    offered = 0
    for seed in range(6):
        X, labels = clouds(seed, 90, 2, classes or 2, gap=0.8)
        data = as_table(X, labels if classes else X[:, 0] ** 2)
        result = run_of(PAGE, f"{query}&rounds=4&test=0.3", data)
        if source := script(result):
            exec(source, variables := {})
            ours = result.trace.last.model.predict(result.problem.X_test)
            expected = ["abc"[c] for c in ours] if classes else pytest.approx(ours)
            assert variables["test_predictions"].tolist() == expected
            offered += 1
    assert offered


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("data=weather&method=bagging", "holds words"),
        ("data=moons", "a forest's features"),
        (SIGNS, "error rate"),
        ("data=xor_gate&method=adaboost&criterion=gini", "no better than chance"),
        ("data=moons&method=bagging", "tie here"),
    ],
)
def test_a_run_with_no_script_names_its_own_cause(query, cause):
    result = run_of(PAGE, query)
    assert script(result) is None
    assert cause in why_no_script(result)


@pytest.mark.parametrize(
    ("classes", "method"), [(2, "adaboost&criterion=gini"), (0, "gradient_boosting")]
)
def test_evaluation_tunes_an_ensemble_and_its_script_agrees(classes, method):
    X, labels = clouds(2, 120, 1, gap=0.5)
    data = as_table(X, labels if classes else np.sin(3 * X[:, 0]) + labels)
    query = (
        f"classifier=ensemble&ensemble={method}&member_depth=1&question=validation&method=holdout"
    )
    assert len(figures_of(run_of("evaluation", query, data))["validation_errors"]) == 7


def test_an_ensemble_joins_a_comparison_only_when_it_is_asked_for():
    query = "data=moons&size=20&question=comparison&folds=2&rounds=3"
    assert PAGE not in run_of("evaluation", query).view.accuracies
    assert PAGE in run_of("evaluation", f"{query}&rival=ensemble").view.accuracies


def test_a_point_on_a_threshold_does_not_prevent_a_script():
    result = run_of(PAGE, "data=cars")
    model, X = result.trace.last.model, result.problem.X
    tests = [node.test for member in model.members for node in member.tree.walk() if node.test]
    assert any(test.values[0] in X for test in tests)
    exec(script(result), variables := {})
    assert variables["predictions"] == pytest.approx(model.predict(X))


def test_numbers_that_single_precision_would_merge_have_no_script():
    data = table([(1e9 + n, "ab"[n > 3]) for n in range(8)], ("x", "label"))
    assert "seven digits" in why_no_script(run_of(PAGE, "method=adaboost&criterion=gini", data))


@pytest.mark.parametrize(
    ("make", "settings"),
    [
        (DecisionTree, TreeSettings(max_depth=2)),
        (TreeEnsemble, ModelSettings(method="adaboost", criterion="gini", rounds=3)),
    ],
)
def test_a_learner_needs_only_examples_and_settings(make, settings):
    X, y = clouds(0, 90, 2, 2, gap=0.8)
    learner = make(Examples(X, y, np.arange(len(y)), 2, (False, False)), settings)
    model = final_model(learner.steps())
    estimator = learner.estimator(model, X)
    exec("\n".join(estimator.imports), variables := {})
    theirs = eval(estimator.expression, variables).fit(X, y).predict(X)
    assert learner.predict(model, X).tolist() == theirs.tolist()
    with pytest.raises(NoScript):
        learner.estimator(model, X * 1e40)
