"""The algorithms as a library: tables as people have them, and labels that would go wrong."""

import numpy as np
import pandas as pd
import pytest

from chalkstep.algorithms import k_means, knn, naive_bayes, pca, perceptron
from chalkstep.algorithms.core.recorder import final_model
from chalkstep.algorithms.decision_tree import id3
from chalkstep.algorithms.gradient_descent import descent
from chalkstep.algorithms.gradient_descent.objective import objective_for
from chalkstep.algorithms.neural_network import backpropagation
from chalkstep.algorithms.neural_network.layers import training_for
from chalkstep.algorithms.svm import kernels, multiclass


def svm(X, y):
    problems = multiclass.arrange(X, y, kernels.choose(X))
    return multiclass.SvmClassifier((final_model(multiclass.train(problems, 2, 99)),), 2)


def descended(X, y, model):
    return final_model(descent.train(objective_for(X, y, model), epochs=5))


CLASSIFIERS = {
    "perceptron": lambda X, y: final_model(perceptron.train_classes(X, y)).predict(X),
    "tree": lambda X, y: final_model(id3.train(X, y, 2, validation=(X, y))).predict(X),
    "knn": lambda X, y: knn.store(X, y, 2, k=3).predict(X),
    "naive Bayes": lambda X, y: final_model(naive_bayes.train(X, y, 2)).predict(X),
    "svm": lambda X, y: svm(X, y).predict(X),
    "logistic": lambda X, y: descended(X, y, "logistic"),
    "softmax": lambda X, y: descended(X, y, "softmax"),
    "network": lambda X, y: final_model(backpropagation.train(training_for(X, y, 2), epochs=3)),
}
OTHERS = {
    "linear": lambda X, y: descended(X, y, "linear"),
    "k-means": lambda X, y: final_model(
        k_means.lloyd(X, k_means.plus_plus(X, 2, np.random.RandomState(0)))
    ),
    "pca": lambda X, y: final_model(pca.analyse(X, 1, np.array([1.0, 0]))).project(X),
}


def problem(seed):
    random = np.random.RandomState(seed)
    return random.randint(-9, 9, (12, 2)), random.permutation(12) % 2


@pytest.mark.parametrize("name", CLASSIFIERS | OTHERS)
@pytest.mark.parametrize("seed", range(3))
def test_frames_and_lists_give_what_arrays_do(name, seed):
    fit, (X, y) = (CLASSIFIERS | OTHERS)[name], problem(seed)
    expected, index = fit(X.astype(float), y), np.arange(12)[::-1] + 5
    frame = pd.DataFrame(X, index=index)
    for given in [
        (X.tolist(), y.tolist()),
        (frame, pd.Series(y, index=index)),
        (frame.astype("Int64"), pd.DataFrame({"y": y * 1.0})),
        (frame, pd.Series(y == 1).astype("category")),
    ]:
        assert fit(*given) == pytest.approx(expected)


@pytest.mark.parametrize("name", CLASSIFIERS)
@pytest.mark.parametrize("labels", [(-1, 1), (1, 2), ("no", "yes"), (0, 0.5), (0, np.nan)])
def test_labels_that_are_not_class_numbers_are_refused(name, labels):
    X, y = problem(0)
    with pytest.raises(ValueError, match="y must hold class numbers from 0"):
        CLASSIFIERS[name](X, pd.Series([labels[one] for one in y]))


@pytest.mark.parametrize("labels", [[1, 1, 0], [True, True, False], ["a", "a", "b"], [2, 2, 1]])
def test_the_perceptron_wants_signs_before_it_takes_a_step(labels):
    with pytest.raises(ValueError, match=r"y must hold −1 and \+1, but it has"):
        perceptron.train([[3, 3], [4, 3], [1, 1]], labels)


def test_the_perceptron_takes_a_data_frame():
    frame = pd.DataFrame({"a": [3, 4, 1], "b": [3, 3, 1], "y": [1, 1, -1]}, index=[7, 8, 9])
    line = final_model(perceptron.train(frame[["a", "b"]], y=frame["y"]))
    assert (line.w.tolist(), line.b) == ([1, 1], -3)


@pytest.mark.parametrize(
    ("X", "cause"),
    [
        ([[1, 2], [3, np.nan]], "X has a gap"),
        (pd.DataFrame({"a": pd.array([1, None], "Int64"), "b": 1.5}), "gap"),
        (pd.DataFrame({"a": ["red", "blue"]}), "X must hold numbers"),
        ([[1, 2], [3]], "X must hold numbers"),
        ([[1], [2], [3]], "X has 3 and y has 2"),
    ],
)
def test_a_table_that_cannot_be_used_is_refused(X, cause):
    with pytest.raises(ValueError, match=cause):
        perceptron.train(X, [1, -1])
