"""Published exercises for the perceptron, the tree, the SVM and kNN, as their books set them."""

import re
from itertools import product

import numpy as np
import pytest
from scipy.optimize import linprog
from sklearn.linear_model import SGDClassifier

from chalkstep.algorithms import perceptron
from chalkstep.algorithms.core.recorder import final_model
from chalkstep.algorithms.core.steps import Stop
from chalkstep.algorithms.decision_tree import id3
from chalkstep.algorithms.decision_tree.id3 import Compared, Scored, Visited
from chalkstep.algorithms.numerics import separability
from chalkstep.algorithms.perceptron import Checked, Updated
from chalkstep.engine.protocol import commands
from chalkstep.vocabulary.blocks import Formula
from chalkstep.vocabulary.mathml import to_mathml
from tests.support.scenes import (
    clouds,
    facts_of,
    frames_of,
    pseudocode_of,
    run_of,
    steps_of,
    table,
    text_of,
)
from tests.support.scripts import script
from tests.support.user import User

MIT = table([(-1, -1, "+"), (1, 0, "-"), (-1, 1.5, "+")])
BERKELEY = table([(1, 1, "-"), (3, 2, "+"), (2, 4, "+"), (3, 4, "+"), (2, 3, "-")])


def model_of(result):
    return result.view.describe()


def slips_in(frame):
    return {slip.remark: list(slip.values) for slip in frame.questions[0].slips}


def slip_about(frame, words):
    (values,) = (values for remark, values in slips_in(frame).items() if words in remark)
    return values


def test_mit_perceptron_through_the_origin():
    result = run_of("perceptron", "intercept=0&notation=theta", MIT)
    assert result.outcome().startswith("Converged after 2 passes and 2 updates: θ = (−2, 0.5).")
    question = frames_of(result, Updated)[1].questions[0]
    assert question.answer == "θ for x1 = −2, θ for x2 = 0.5"


def test_berkeley_perceptron_shows_scores():
    result = run_of("perceptron", "zero=positive&start=0,0,-1&epochs=1", BERKELEY)
    scores = [facts_of(result, step)["score"] for step in steps_of(result, Checked)]
    assert scores == [-1, -1, 14, 17, 12]
    assert (model_of(result)["w"], model_of(result)["b"]) == ([1, -1], -1)
    assert not any("margin" in text_of(frame.working) for frame in frames_of(result))
    assert "ŷ ← +1 if w·x + b ≥ 0" in " ".join(pseudocode_of(result))
    assert script(result) is None


def test_islr_maximal_margin():
    red, blue = [(3, 4), (2, 2), (4, 4), (1, 4)], [(2, 1), (4, 3), (4, 1)]
    data = table([(*x, "Red") for x in red] + [(*x, "Blue") for x in blue])
    model = model_of(run_of("svm", "kernel=linear&margin=hard", data))
    assert [*model["w"], model["b"]] == pytest.approx([-2, 2, 1])


@pytest.mark.parametrize(("k", "answer"), [(1, "Green"), (3, "Red")])
def test_islr_nearest_neighbours(k, answer):
    points = [(0, 3, 0), (2, 0, 0), (0, 1, 3), (0, 1, 2), (-1, 0, 1), (1, 1, 1)]
    labels = ["Red", "Red", "Red", "Green", "Green", "Red"]
    rows = [(*x, label) for x, label in zip(points, labels, strict=True)]
    result = run_of("knn", f"k={k}&query=0,0,0", table(rows, ("x1", "x2", "x3", "label")))
    (predicted,) = result.view.predict(result.trace.last.model, np.zeros((1, 3)))
    assert result.problem.classes[predicted] == answer
    assert answer in result.view.outcome()


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("zero", ["positive", "negative"])
def test_a_zero_score_predicts_a_class(zero, intercept):
    for seed in range(20):
        random = np.random.RandomState(seed)
        X, y = random.randint(-2, 3, (6, 2)), random.choice([-1, 1], 6)
        w, b = np.zeros(2), 0
        for step in perceptron.train(X, y, zero=zero, intercept=intercept, epochs=5):
            if isinstance(step, Checked):
                x, label = X[step.i], y[step.i]
                guess = np.sign(w @ x + b) or (1 if zero == "positive" else -1)
                assert (step.mistake, step.line.predict([x])[0]) == (guess != label, guess)
                if guess != label:
                    w, b = w + label * x, b + label * intercept
        assert [*step.line.w, step.line.b] == [*w, b]


@pytest.mark.parametrize("variant", ["plain", "averaged"])
def test_the_script_without_a_bias_agrees(variant):
    for seed in range(5):
        X, y = clouds(seed)
        data = table([(*x, "ab"[c]) for x, c in zip(X, y, strict=True)])
        result = run_of("perceptron", f"intercept=0&epochs=3&variant={variant}", data)
        theirs = eval(result.view.estimator().expression, {"SGDClassifier": SGDClassifier})
        assert model_of(result)["w"] == pytest.approx(theirs.fit(X, y).coef_[0])


def test_separability_through_the_origin_agrees_with_a_linear_program():
    for seed in range(60):
        X, y = np.random.RandomState(seed).randint(-2, 3, (4, 2)) * 1.0, np.array([1, -1, 1, -1])
        program = linprog([0, 0], -X * y[:, None], -np.ones(4), bounds=(None, None))
        assert separability.is_separable(X, y, intercept=False) == program.success


def test_verdicts_know_that_the_line_is_held_to_the_origin():
    result = run_of("perceptron", "data=and&intercept=0")
    assert result.trace.stop is Stop.CYCLING
    assert "No line through the origin separates" in result.outcome()
    or_gate = table([(0, 0, "-"), (0, 1, "+"), (1, 0, "+"), (1, 1, "+")])
    touching = run_of("perceptron", "intercept=0&zero=negative", or_gate)
    assert (touching.trace.stop, model_of(touching)["separable"]) == (Stop.CONVERGED, False)
    assert "point on the boundary" in text_of(touching.view.verdict.guarantee())


def test_starting_weights_survive_a_change_of_bias():
    user = User("perceptron?data=and&start=1,2,3")
    assert user.set("intercept", "0").settings["start"] == "1,2"
    assert user.set("intercept", "1").settings["start"] == "1,2,0"
    first = run_of("perceptron", "data=and&start=1,2,3&intercept=0").trace.kept[0].step
    assert [*first.line.w, first.line.b] == [1, 2, 0]


@pytest.mark.parametrize("data", ["data=li_hang", "data=three&size=9", "data=and&variant=pocket"])
def test_every_text_follows_the_letters_and_the_bias(data):
    for intercept, zero in product("01", ["mistake", "positive"]):
        query = f"{data}&epochs=2&notation=theta&intercept={intercept}&zero={zero}"
        result = run_of("perceptron", query)
        symbols, frames = result.view.notation.tips, frames_of(result, query=(1.0, 1.0))
        said = [result.outcome(), *pseudocode_of(result)]
        said += [*symbols, *symbols.values()]
        for frame in frames:
            blocks = [*frame.working, *frame.over.get("prediction", [])]
            said += [frame.sentence, text_of(blocks)]
            for question in frame.questions:
                said += [question.prompt, question.answer, *slips_in(frame)]
            for block in (one for one in blocks if isinstance(one, Formula)):
                for name in re.findall(r'<mi data-symbol="(.*?)"', to_mathml(block.template)):
                    assert name in symbols
        unwanted = r"\b[wb]\b|η|\\eta" + r"|θ₀|theta_0|, 1\)x" * (intercept == "0")
        assert [text for text in said if re.search(unwanted, text)] == []


def test_the_users_own_letters_are_not_respelt():
    data = table([(1, 2, "w"), (2, 0, "b")], ("w", "b", "label"))
    names = frames_of(run_of("perceptron", "notation=theta", data), Updated)[0].questions[0].names
    assert names == ["θ for w", "θ for b", "θ₀"]


def test_conventions_are_ignored_where_they_have_no_bearing():
    plain, other = (run_of("perceptron", f"data=three{more}") for more in ("", "&zero=positive"))
    assert model_of(plain) == model_of(other)
    assert not any(model_of(run_of("perceptron", "data=three&intercept=0"))["b"])
    user = User("svm").do(commands.GoTo("decision_tree", book={"contenders": "above_average"}))
    assert user.settings["contenders"] == "above_average"
    plain, other = (
        run_of("decision_tree", f"data=iris&contenders={c}") for c in ("all", "above_average")
    )
    assert model_of(plain) == model_of(other)


def test_perceptron_slips():
    result = run_of("perceptron", "rate=0.5", BERKELEY)
    assert slip_about(frames_of(result, Checked)[0], "zero predicts −1, but here") == [1]
    update = frames_of(result, Updated)[0]
    assert slip_about(update, "learning rate") == [-1, -1, -1]
    assert slip_about(update, "the label") == [0.5, 0.5, 0.5]
    assert slip_about(update, "bias") == [-0.5, -0.5, 0]
    for frame in frames_of(run_of("perceptron", "", BERKELEY), Updated):
        assert frame.questions[0].values not in slips_in(frame).values()


@pytest.mark.parametrize("sample", ["iris", "penguins"])
def test_quinlans_rule_changes_the_tree(sample):
    query = f"data={sample}&columns=all&criterion=gain_ratio"
    plain = run_of("decision_tree", query)
    result = run_of("decision_tree", f"{query}&contenders=above_average")
    assert model_of(plain)["tree"] != model_of(result)["tree"]
    for step, frame in zip(steps_of(result, Compared), frames_of(result, Compared), strict=True):
        if type(step) is Compared:
            assert all(name in frame.sentence for name in facts_of(result, step)["ruled_out"])
    asked = [frame for frame in frames_of(result, Scored) if frame.questions]
    assert any("below average" in remark for frame in asked for remark in slips_in(frame))


def test_quinlans_rule_on_random_tables():
    for seed in range(10):
        X, y = clouds(seed, columns=5, gap=0.4)
        steps = id3.train(X, y, 2, criterion="gain_ratio", contenders="above_average")
        for step in (one for one in steps if isinstance(one, Compared)):
            average = np.mean([one.gain for one in step.candidates])
            able = [one for one in step.candidates if one.gain >= average - 1e-9]
            assert step.best.gain >= average - 1e-9
            assert step.best.score == pytest.approx(max(one.score for one in able))
        tree = final_model(id3.train(X, y, 2, contenders="above_average"))
        assert (tree.predict(X) == y).all()


def test_the_weather_tree_says_who_is_ruled_out():
    query = "data=weather&criterion=gain_ratio&contenders=above_average"
    frame = frames_of(run_of("decision_tree", query), Compared)[0]
    assert frame.sentence.lower().startswith("below-average gain rules out temperature and wind")
    assert "{4} = 0.119" in text_of(frame.working)


def test_entropy_slips():
    root = frames_of(run_of("decision_tree", "data=weather"), Visited)[0]
    for words, value in {"natural": 0.652, "10": 0.283, "minus": -0.94, "Gini": 0.459}.items():
        assert slip_about(root, words) == pytest.approx([value], abs=1e-3)
    assert len(slips_in(root)) == 4


def test_an_unweighted_mean_favours_a_tiny_pure_branch():
    rows = zip("abbbbbbbbb", "ccccdcdddd", "+++++-----", strict=True)
    contest = frames_of(run_of("decision_tree", "", table(list(rows))), Scored)[0]
    assert contest.questions[0].right == [1]
    assert slip_about(contest, "weighted by its size") == [0]
