"""What the engine computes for itself, against scipy."""

import numpy as np
import pytest
from scipy import optimize, spatial, special

from chalkstep.algorithms.gradient_descent.least_deviations import least_deviations
from chalkstep.algorithms.numerics.search import squared_distances
from chalkstep.algorithms.numerics.special import (
    at_most_heads,
    chi_squared_above,
    normal_below,
    times_log,
)


def test_the_normal_curve_keeps_its_digits_far_into_the_tail():
    zs = np.linspace(-30, 9, 400)
    assert [normal_below(z) for z in zs] == pytest.approx(special.ndtr(zs), rel=1e-12, abs=0)


@pytest.mark.parametrize("freedom", [1, 2, 3, 4, 11, 200, 5001])
def test_chi_squared(freedom):
    statistics = [0, 1e-9, 0.3, 3.841, 40, freedom, 1.1 * freedom, 900]
    ours = [chi_squared_above(statistic, freedom) for statistic in statistics]
    assert ours == pytest.approx(special.chdtrc(freedom, statistics), rel=1e-9, abs=1e-300)


@pytest.mark.parametrize(("heads", "tosses"), [(0, 0), (0, 1), (2, 12), (40, 100), (2400, 5000)])
def test_a_fair_coin(heads, tosses):
    assert at_most_heads(heads, tosses) == pytest.approx(special.bdtr(heads, tosses, 0.5), rel=1e-9)


def test_zero_log_zero_is_zero():
    x, y = np.meshgrid([0, 1, 2.5], [0, 0.3, 1])
    assert times_log(x, y) == pytest.approx(special.xlogy(x, y))


@pytest.mark.parametrize(
    "shape", [(9, 7, 2), (1, 40, 30), (9000, 3, 30), (50, 60, 20), (0, 4, 30), (4, 0, 2)]
)
def test_squared_distances(shape):
    X, Z = (np.random.RandomState(n).normal(size=(n, shape[2])) + 1e6 for n in shape[:2])
    assert squared_distances(X, Z) == pytest.approx(spatial.distance.cdist(X, Z, "sqeuclidean"))


@pytest.mark.parametrize("seed", range(120))
def test_least_deviations_match_a_linear_program_on_ties_and_repeated_columns_too(seed):
    random = np.random.RandomState(seed)
    rows, size = random.choice([1, 3, 6, 30, 200]), random.randint(1, 9)
    X, y = random.normal(size=(rows, size)), random.normal(size=rows)
    if seed % 2:
        X, y = X.round(), y.round()
    if seed % 3 == 0:
        X[:, -1] = X[:, 0]
    if seed % 7 == 0:
        X = X[:, :1].clip(-2, 2) ** np.arange(size) / 2 ** np.arange(size)
    penalties = random.choice([0, 0, 0.5, 3]) * np.ones(size)
    dual = optimize.linprog(
        np.append(-y, np.zeros(size)),
        A_eq=np.hstack([X.T, np.eye(size)]),
        b_eq=np.zeros(size),
        bounds=[(-limit, limit) for limit in [*np.ones(rows), *penalties]],
    )
    theta = least_deviations(X, y, penalties)
    assert abs(y - X @ theta).sum() + penalties @ abs(theta) == pytest.approx(-dual.fun, abs=1e-7)
