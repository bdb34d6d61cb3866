"""A model with hundreds of weights, or a table with many columns, has a key in every format."""

import re

import numpy as np
import pytest

from chalkstep.exports.document import SUFFIXES
from chalkstep.exports.solution import solution
from tests.support.scenes import clouds, run_of, scene_of, table

WIDE = [
    ("gradient_descent", 4, 3, "degree=4&epochs=3"),
    ("gradient_descent", 250, 2, "epochs=3&optimiser=adam&batch=4&penalty=l1"),
    ("gradient_descent", 250, 0, "epochs=3&intercept=0&notation=theta"),
    ("neural_network", 60, 3, "hidden=8,8,8&epochs=3"),
    ("k_means", 250, 2, "start=plus_plus"),
    ("gaussian_mixture", 60, 2, "k=2&covariance=diagonal&rounds=2"),
    ("gaussian_mixture", 60, 2, "k=2"),
    ("pca", 250, 2, "components=30"),
]


def wide_table(columns, classes, rows=12):
    """With no classes, the target is an amount."""
    X, y = clouds(columns, rows, columns, max(classes, 1))
    target = [f"class {label}" for label in y] if classes else X.sum(axis=1)
    return table(list(zip(*X.T, target, strict=True)), [*(f"c{n}" for n in range(columns)), "y"])


@pytest.mark.parametrize("staged", [True, False])
@pytest.mark.parametrize(("page", "columns", "classes", "query"), WIDE)
def test_a_wide_model_has_a_key_in_every_format(page, columns, classes, query, staged):
    data, query = wide_table(columns, classes), f"{query}&columns=all"
    result, settings = run_of(page, query, data, staged), scene_of(page, query, data).settings
    keys = {form: solution(result, settings, form) for form in SUFFIXES}
    assert all("Answer" in key for key in keys.values())
    assert not re.search(r"\b(nan|inf)\b", keys["markdown"])


def test_a_key_says_how_many_weights_it_leaves_out():
    query = "data=iris&columns=all&degree=4&epochs=2"
    result, settings = (
        run_of("gradient_descent", query),
        scene_of("gradient_descent", query).settings,
    )
    assert np.size(result.trace.last.model) == 210
    assert "The first 40 of 210 weights" in solution(result, settings, "markdown")
