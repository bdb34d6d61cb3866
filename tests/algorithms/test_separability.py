import numpy as np
import pytest
from pytest import approx
from scipy.optimize import linprog, nnls

from chalkstep.algorithms.numerics import separability
from chalkstep.algorithms.numerics.nonnegative import nearest_mixture
from chalkstep.algorithms.numerics.separability import (
    is_partly_separable,
    is_separable,
    mistake_bound,
)
from tests.support.scenes import clouds


def small_problem(seed):
    """Whole numbers, so that classes often touch and points often repeat."""
    random = np.random.RandomState(seed)
    rows, columns, classes = random.randint(3, 14), random.randint(1, 5), random.randint(2, 4)
    y = np.arange(rows) % classes
    shifts = random.randint(-2, 3, (classes, columns))
    return (random.randint(0, 4, (rows, columns)) + shifts[y]).astype(float), y


def by_linear_programs(X, y):
    Z = separability._constraints(X, y)
    strict = linprog(np.zeros(Z.shape[1]), -Z, -np.ones(len(Z)), bounds=(None, None))
    mixture = linprog(np.zeros(len(Z)), A_eq=Z.T, b_eq=np.zeros(Z.shape[1]), bounds=(1, None))
    return strict.status == 0, mixture.status == 2


def test_nearest_mixture_agrees_with_scipy():
    for seed in range(100):
        random = np.random.RandomState(seed)
        rows = random.normal(0.3, 1, random.randint(1, 30, 2))
        target = random.normal(size=rows.shape[1])
        amounts, residual = nearest_mixture(rows, target, 1e9)
        assert amounts.min() >= 0
        assert residual == approx(target - amounts @ rows, abs=1e-9)
        assert np.linalg.norm(residual) == approx(nnls(rows.T, target)[1], abs=1e-9)


def test_both_questions_agree_with_linear_programs_in_any_units():
    answers = set()
    for seed in range(200):
        X, y = small_problem(seed)
        expected = by_linear_programs(X, y)
        for moved in (X, X * 1e-200, X * 1000.0 ** np.arange(X.shape[1]) + 1.7e9):
            assert (is_separable(moved, y), is_partly_separable(moved, y)) == expected, seed
        answers.add(expected)
    assert answers == {(True, True), (False, True), (False, False)}


@pytest.mark.parametrize(("height", "separable"), [(1e-9, True), (0, False), (-1e-9, False)])
def test_a_hair_decides(height, separable):
    X = np.array([(0, 0), (2, 2), (2, 0), (1, 1 + height), (0, 2)])
    assert is_separable(X, np.array([0, 0, 0, 1, 1])) is separable


def test_one_far_point_hides_no_gap():
    assert is_separable(np.array([[0], [1], [2], [3], [1e15]]), np.array([0, 0, 1, 1, 1]))


def test_the_bound_for_and():
    bound = mistake_bound(np.array([(0, 0), (0, 1), (1, 0), (1, 1)]), np.array([0, 0, 0, 1]))
    assert bound.mistakes == approx(3 * (2**2 + 2**2 + 3**2))


@pytest.mark.parametrize("limits", [["MOST_WORK"], ["MOST_NUMBERS", "MOST_NUMBERS_FOR_PARTLY"]])
def test_too_large_to_tell(monkeypatch, limits):
    for limit in limits:
        monkeypatch.setattr(separability, limit, 0)
    X, y = clouds(3, gap=5)
    assert [ask(X, y) for ask in (is_separable, mistake_bound, is_partly_separable)] == [None] * 3
