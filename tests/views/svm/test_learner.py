"""The SVM's learner, used apart from its page."""

import numpy as np
import pytest
from pytest import approx
from sklearn.svm import SVC

from chalkstep.algorithms.core.recorder import final_model
from chalkstep.algorithms.preparation.examples import Examples
from chalkstep.contract import NoScript
from chalkstep.models.svm import ModelSettings, Svm
from tests.support.scenes import clouds


def trained(X, y, positive=1, **settings):
    rows = Examples(X, y, np.arange(len(y)), int(y.max()) + 1, (False,) * X.shape[1], positive)
    learner = Svm(rows, ModelSettings(**settings))
    return learner, final_model(learner.steps())


@pytest.mark.parametrize("positive", [0, 1])
def test_the_positive_class_gets_the_one_score(positive):
    X, y = clouds(0)
    learner, model = trained(X, y, positive)
    scores, theirs = learner.scores(model, X), SVC(tol=1e-8).fit(X, y).decision_function(X)
    assert not scores[:, 1 - positive].any()
    assert scores[:, 1] - scores[:, 0] == approx(theirs, abs=1e-4)
    assert (scores.argmax(axis=1) == learner.predict(model, X)).all()


def test_several_classes_are_scored_as_in_scikit_learn():
    X, y = clouds(0, classes=3)
    learner, model = trained(X, y)
    theirs = SVC(tol=1e-8).fit(X, y).decision_function(X)
    assert learner.scores(model, X) == approx(theirs, abs=1e-4)


def test_libsvm_is_not_trusted_very_near_the_boundary():
    learner, model = trained(np.array([[-1.0], [1.0]]), np.array([0, 1]), kernel="linear")
    clear, near = np.array([[0.1]]), np.array([[1e-8]])
    assert learner.agrees_with_libsvm(model, clear, tolerance=1e-6)
    assert not learner.agrees_with_libsvm(model, near, tolerance=1e-6)
    assert learner.estimator(model, clear).expression.startswith("SVC(")
    with pytest.raises(NoScript):
        learner.estimator(model, near)


@pytest.mark.parametrize(("kernel", "offset"), [("rbf", 1e8), ("linear", 1e4)])
def test_libsvm_is_not_trusted_far_from_the_origin(kernel, offset):
    X, y = clouds(0)
    X = X + offset
    learner, model = trained(X, y, kernel=kernel)
    assert not learner.agrees_with_libsvm(model, X, tolerance=1e-6)
