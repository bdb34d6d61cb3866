"""The numbers in the explanations are true, and the scores agree with what the pages say."""

from functools import cache
from itertools import product

import numpy as np
import pytest
from sklearn.svm import SVC

from chalkstep.algorithms.decision_tree.id3 import Compared
from tests.challenges.student import PAGE_OF, Student
from tests.challenges.wins import WINS
from tests.support.scenes import facts_of, run_of, steps_of


def run(name, changes=""):
    return run_of(PAGE_OF[name], f"challenge={name}&{changes}")


def score(name, **settings):
    student = Student(name)
    for setting, value in settings.items():
        student.set(setting, str(value))
    return student.attempt.score


def assert_says(name, *phrases):
    for phrase in phrases:
        assert phrase in Student(name).attempt.explanation


def test_beat_id3():
    result = run("beat-id3")
    X, y, names = result.problem.X, result.problem.y, result.problem.names

    @cache
    def fewest_leaves(rows):
        if len(set(y[list(rows)])) < 2:
            return 1
        splits = [[tuple(r for r in rows if x[r] == v) for v in set(x)] for x in X.T]
        return min(sum(map(fewest_leaves, parts)) for parts in splits if rows not in parts)

    step = next(one for one in steps_of(result, Compared) if one.node.path == (0, 1))
    gains = {names[one.test.feature]: one.gain for one in step.candidates}
    above = [names[result.view.last.model.at(path).test.feature] for path in [(), (0,)]]
    fewest = fewest_leaves(tuple(range(len(y))))
    assert score("beat-id3") == 8 and score("beat-id3", force="0.1.7") == fewest
    assert_says(
        "beat-id3",
        f"After {above[0]} and {above[1]}, Type gains {gains['Type']:.1f}",
        f"{names[7]} only {gains[names[7]]:.3f}",
        f"leads to {fewest} leaves",
    )


def test_stop_early():
    full, two, one = (int(score("stop-early", max_depth=depth)) for depth in (200, 2, 1))
    assert f"({full} of 60)" in run("stop-early").outcome()
    assert_says("stop-early", f"gets {full} test", f"2 it gets only {two} wrong", f"gets {one}.")


def test_fifteen_updates():
    X = run("fifteen-updates").problem.X
    design = np.column_stack([np.ones(len(X)), X])
    assert 2 * design.T @ design / len(X) == pytest.approx(np.eye(2) / 0.5)
    assert score("fifteen-updates", rate=0.5) == 1
    assert_says("fifteen-updates", "At η = 0.5, one update")


def test_narrow_valley():
    limit = run("narrow-valley").view.describe()["largest_stable_rate"]
    updates = score("narrow-valley", optimiser="momentum", beta=0.6, rate=0.25)
    assert_says(
        "narrow-valley", f"about {limit:.2f}", f"β = 0.6 and η = 0.25, it takes {updates:g}"
    )
    assert all(score("narrow-valley", rate=rate) > 200 for rate in (0.15, 0.17, 0.176))


def test_one_outlier():
    problem = run("one-outlier").problem
    x, y = problem.X[:, 0], problem.y
    slope = np.polyfit([*x, 4.5], [*y, -4.5], 1)[0]
    assert WINS["one-outlier"](Student("one-outlier")).attempt.score == round(slope, 2)
    assert Student("one-outlier").add((float(x.mean()), 5)).attempt.score == score("one-outlier")
    assert len(x) == 8
    assert_says("one-outlier", "eight near ones")


def test_be_the_perceptron():
    assert [x for x in product((0, 1), repeat=2) if sum(x) - 1.5 > 0] == [(1, 1)]
    assert score("be-the-perceptron", start="1,1,-1.5") == 0
    assert_says("be-the-perceptron", "w = (1, 1) and b = −1.5")


def test_widest_margin():
    problem = run("widest-margin").problem
    oracle = SVC(kernel="linear", C=1e6, tol=1e-8).fit(problem.X, problem.y)
    first, second = sorted(oracle.support_)
    width = np.linalg.norm(problem.X[first] - problem.X[second])
    assert 2 / np.linalg.norm(oracle.coef_) == pytest.approx(width, 1e-5)
    assert_says("widest-margin", f"is {width:.3f}", f"{first + 1} and {second + 1}")


@pytest.mark.parametrize("seed", range(5))
def test_the_margin_is_the_one_that_the_page_shows(seed):
    ends = np.array([(2.5, -3), (0, 3)]) + np.random.RandomState(seed).uniform(-0.4, 0.4, (2, 2))
    student = Student("widest-margin").drag("line", *ends.round(2).tolist()[:: (-1) ** seed])
    captions = " ".join(part["text"] for part in student.parts("Caption"))
    assert f"{student.attempt.score:g}% of the widest" in captions


def test_only_the_support():
    problem = run("only-the-support").problem
    oracle = SVC(kernel="linear", C=1e6).fit(problem.X, problem.y)
    assert len(oracle.support_) == 3
    assert_says("only-the-support", "three support vectors", f"other {len(problem.X) - 3} points")
    for row in range(len(problem.X)):
        is_needed = Student("only-the-support").erase(row).attempt.score is None
        assert is_needed == (row in oracle.support_)


def test_few_support_vectors():
    problem = run("few-support-vectors").problem
    many, few = (
        len(SVC(gamma=gamma, C=C, tol=1e-8).fit(problem.X, problem.y).support_)
        for gamma, C in [(5, 1), (0.05, 1000)]
    )
    assert score("few-support-vectors") == many
    assert score("few-support-vectors", gamma=0.05, C=1000) == few
    assert_says(
        "few-support-vectors", f"5 each point reaches only its neighbours, so {many} of the 60"
    )
    assert_says("few-support-vectors", f"γ = 0.05 and C = 1000, {few} will do")


def test_fool_knn():
    problem = run("fool-knn").problem
    third = np.sort(np.linalg.norm(problem.X[problem.y == 0] - (-2, -1.5), axis=1))[2]
    assert_says("fool-knn", f"inside {third:.2f}")
    inside, outside = (
        Student("fool-knn").add(*[(-2, -1.5 + reach, "B")] * 3).attempt for reach in (1.83, 1.84)
    )
    assert (inside.score, outside.score) == (1.83, None)


def test_miss_nothing():
    result = run("miss-nothing")
    before = facts_of(result, result.view.last)["fp"]
    scores = [score("miss-nothing", threshold=t / 100) for t in range(20, 50, 2)]
    assert_says("miss-nothing", f"from {before:g} to {min(filter(None, scores)):g}")


def test_sneak_past():
    def odds(extra):
        result = run("sneak-past", f"message=Win a free cash prize {extra}")
        ham, spam = facts_of(result, result.view.last)["posteriors"]
        return spam / ham

    assert_says(
        "sneak-past", f"{odds(''):.0f} to 1", "“I” and “the” each divide that by more than 7"
    )
    assert all(7 < odds("") / odds(word) < 8 for word in ("I", "the"))


def test_smallest_network():
    assert score("smallest-network", hidden=3) == 3
    assert score("smallest-network", hidden=2) is None
    assert score("smallest-network", hidden="none", extra="squares") == 0


def test_small_steps():
    best = score("small-steps", rate=0.08)
    assert f"Test MSE {best}." in run("small-steps", "rate=0.08").outcome()
    assert score("small-steps", rate=0.01) > 2
    assert_says("small-steps", f"0.08 shares the work among them all, and gives {best}")


def test_get_stuck():
    problem = run("get-stuck").problem
    groups = [problem.X[group::3] for group in range(3)]
    cost = sum(((group - group.mean(axis=0)) ** 2).sum() for group in groups)
    assert_says("get-stuck", f"a cost of {cost:.0f} is possible")


def test_rescue_em():
    stuck, rescued = score("rescue-em"), WINS["rescue-em"](Student("rescue-em")).attempt.score
    assert_says("rescue-em", f"ends at −{-stuck}", f"reaches −{-rescued}")


def test_flattest_axis():
    variances = np.linalg.eigvalsh(np.cov(run("flattest-axis").problem.X.T))
    least, most = variances / variances.sum()
    assert_says("flattest-axis", f"keeps is {least:.1%}", f"other {most:.1%}")
    assert WINS["flattest-axis"](Student("flattest-axis")).attempt.score == round(100 * least, 1)


def test_better_test():
    def positives(changes):
        result = run("better-test", changes)
        return facts_of(result, result.view.last)["with_result"]

    start = positives("")
    assert positives("sensitivity=0.85") - start == pytest.approx([1, 0])
    assert positives("specificity=0.99") - start == pytest.approx([0, -49])
    assert positives("sensitivity=1&specificity=0") == pytest.approx([20, 980])
    assert_says("better-test", "980 are well and only 20", "removes 49", "just one more")
