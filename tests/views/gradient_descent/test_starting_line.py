"""The handles on the starting line lie on it, and each turns it about the other."""

import numpy as np
import pytest

from chalkstep.views.gradient_descent.starting_line import handles_of
from tests.support.scenes import clouds, run_of, table


def handles_in(result):
    return handles_of(result.view.setup, result.plane)


def pulled(handle, move):
    changes = [
        np.array(rates) * by for rates, by in zip(handle.pull.rates, move, strict=True) if rates
    ]
    return np.array(handle.values) + sum(changes)


@pytest.mark.parametrize("seed", range(12))
def test_a_line_follows_its_handles(seed):
    random, has_bias = np.random.default_rng(seed), seed % 3 > 0
    xs = 10.0 ** random.integers(-1, 3) * random.normal(2, 1, 8)
    data = table(list(zip(xs, random.normal(size=8), strict=True)), ("x", "y"))
    start = ",".join(map(str, random.normal(size=1 + has_bias).round(2)))
    scale = "standardise" if seed % 2 else "none"
    query = f"model=linear&epochs=1&scale={scale}&intercept={int(has_bias)}&start={start}"
    result = run_of("gradient_descent", query, data)

    def height(values, x):
        theta = np.array([0, *values][-2:])
        return result.view.predict(theta, result.problem.to_model(np.array([[x]])))[0]

    handles = handles_in(result)
    assert len(handles) == 1 + has_bias
    for moved in handles:
        after = pulled(moved, (0, 0.7))
        for handle in handles:
            x, y = handle.pull.at
            assert result.plane.window[0, 0] < x < result.plane.window[0, 1]
            assert height(handle.values, x) == pytest.approx(y)
            assert height(after, x) == pytest.approx(y + (0.7 if handle is moved else 0))


@pytest.mark.parametrize("seed", range(12))
def test_a_boundary_follows_its_handles(seed):
    random, (X, y) = np.random.default_rng(seed), clouds(seed, gap=0.3)
    data = table([(a, 3 * b, "AB"[label]) for (a, b), label in zip(X, y, strict=True)])
    w = random.choice([-1, 1], 2) * random.uniform(0.5, 2, 2) * (seed > 0, seed != 1)
    scale = "standardise" if seed % 2 else "none"
    query = f"epochs=1&scale={scale}&threshold=0.6&start=0.1,{w[0]:.2f},{w[1]:.2f}"
    result = run_of("gradient_descent", query, data)

    def probability(theta, place):
        return 1 / (1 + np.exp(-theta[0] - result.problem.to_model(np.array(place)) @ theta[1:]))

    first, second = handles_in(result)
    for moved, other in (first, second), (second, first):
        move = random.normal(0, 0.2, 2)
        after = pulled(moved, move)
        assert probability(np.array(moved.values), moved.pull.at) == pytest.approx(0.6)
        assert probability(after, moved.pull.at + move) == pytest.approx(0.6)
        assert probability(after, other.pull.at) == pytest.approx(0.6)


@pytest.mark.parametrize("query", ["data=line&degree=2", "data=blobs", "data=three&start=1,2,3"])
def test_only_a_straight_start_has_handles(query):
    assert handles_in(run_of("gradient_descent", f"{query}&epochs=1")) == []
