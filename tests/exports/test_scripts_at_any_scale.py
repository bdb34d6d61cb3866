"""The SVM's and the ensembles' scripts give the page's result, or there is no script."""

import numpy as np
import pytest

from chalkstep.running.run import Run
from tests.support.scenes import attempt, clouds, run_of, table
from tests.support.scripts import script, why_no_script

# A column's offset and its spread: ordinary, years, timestamps, tiny and huge.
SCALES = [(0, 1), (2000, 10), (1.7e9, 1), (1.7e9, 1e6), (1.7e12, 10), (0, 1e-9), (0, 1e40)]


def scaled_table(seed, has_amounts):
    random = np.random.RandomState(seed)
    X, y = clouds(seed, rows=24, columns=1 + seed % 2, gap=1)
    offsets, spreads = np.array(SCALES)[random.randint(len(SCALES), size=X.shape[1] + 1)].T
    amounts = offsets[-1] + spreads[-1] * (np.sin(X[:, 0]) + y)
    target = amounts if has_amounts else ["ab"[c] for c in y]
    columns = (offsets[:-1] + spreads[:-1] * X).T
    return table([*zip(*columns, target, strict=True)], [*["t", "u"][: len(columns)], "y"])


@pytest.mark.parametrize(
    ("page", "query"),
    [
        ("svm", "kernel=rbf&C=100"),
        ("svm", "kernel=rbf&gamma=1"),
        ("svm", "kernel=linear"),
        ("ensemble", "method=adaboost&criterion=gini&rounds=2"),
        ("ensemble", "method=bagging&max_depth=1&rounds=2&task=regression"),
        ("ensemble", "method=gradient_boosting&start=zero&rounds=2&task=regression"),
    ],
)
def test_a_script_agrees_with_the_page(page, query):
    offered = 0
    for seed in range(40):
        data = scaled_table(seed, has_amounts="regression" in query)
        result = attempt(page, query, data, staged=False)
        if isinstance(result, Run) and (source := script(result)):
            exec(source, variables := {})
            problem = result.problem
            ours = result.view.predict(result.trace.last.model, problem.X)
            if problem.classes:
                assert variables["predictions"].tolist() == [problem.classes[c] for c in ours]
            else:
                assert abs(variables["predictions"] - ours).max() < 1e-5 * np.ptp(problem.y)
            offered += 1
    assert offered >= 3


def test_timestamps_are_named_as_the_cause():
    data = table([(1_700_000_000 + n, "AB"[n >= 10]) for n in range(20)], ("t", "y"))
    result = run_of("ensemble", "method=adaboost&criterion=gini", data)
    assert script(result) is None
    assert "seven digits" in why_no_script(result)
