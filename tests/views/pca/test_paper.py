import numpy as np
import pytest
from sklearn.decomposition import PCA

from chalkstep.algorithms.pca import Found
from chalkstep.vocabulary.text import num
from tests.support.paper_variants import answers, key_of, numbers_of, papers, summary_of
from tests.support.scenes import table, text_of


@pytest.mark.parametrize("scale", ["none", "standardise"])
@pytest.mark.parametrize(("divisor", "lost"), [("n", 0), ("n-1", 1)])
def test_a_variant_is_solved_from_its_printed_table(scale, divisor, lost):
    for one in papers("pca", f"divisor={divisor}&scale={scale}"):
        X = numbers_of(one)
        start = X.mean(axis=0)
        assert not (start % 1).any()
        if scale == "standardise":
            start = X.std(axis=0, ddof=lost)
            X = (X - X.mean(axis=0)) / start
        C, fitted = np.cov(X.T, ddof=lost), PCA(2).fit(X)
        v = fitted.components_[0]
        v = v * np.sign(v[abs(v).round(9).argmax()])
        z = (X[0] - fitted.mean_) @ v
        variances = fitted.explained_variance_ * (len(X) - 1) / (len(X) - lost)
        if scale == "none":
            assert variances == pytest.approx(variances.round(3))
        expected = [
            start,
            [C[0, 0], C[0, 1], C[1, 1]],
            [*variances, fitted.explained_variance_ratio_[0]],
            v,
            [z, *(fitted.mean_ + z * v)],
        ]
        assert answers(one) == [pytest.approx(list(part)) for part in expected]


@pytest.mark.parametrize(
    ("rows", "query", "flaw"),
    [
        ([(0, 0), (1, 2), (2, 4)], "", "on a line"),
        ([(2, 1), (-2, 1), (2, -1), (-2, -1)], "", "do not vary together"),
        ([(1, 1), (0, 0), (2, 1), (1, 2)], "", "Point 1 lies on"),
        ([(0, 0), (1, 3), (4, 2)], "components=2", "keep one"),
        ([(n, n**2 % 7) for n in range(9)], "", "too long"),
    ],
)
def test_an_unfair_table_is_told_why(rows, query, flaw):
    assert flaw in key_of("pca", f"aside=none&{query}", table(rows, ("a", "b"))).flaw()


def test_the_key_of_iris_has_its_shares_and_says_what_it_leaves_out():
    key = key_of("pca", "data=iris")
    assert summary_of(key)["share"] == ["92.5%", "5.3%", "1.7%", "0.5%"]
    assert "the first 20 of 150 points" in text_of(key.answer())
    assert "two columns" in key.flaw()


def test_the_statement_gives_the_users_axis_but_not_the_deviations_that_are_asked_for():
    key = key_of("pca", "data=six_points&scale=standardise&axis=4,5")
    said = text_of(key.statement())
    assert "towards (4, 5)" in said
    assert not any(num(deviation) in said for deviation in key.questions()[0].values)


def test_the_key_solves_for_the_first_component_after_the_equation_for_its_eigenvalue():
    key = key_of("pca", "data=six_points")
    (found,) = (kept for kept in key.in_full() if isinstance(kept.step, Found))
    said = text_of(key.working(found))
    assert said.index(r"\det(C") < said.index("so v₁ lies along") < said.index("v_{1} =")
