import numpy as np
import pytest
from pytest import approx
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

from chalkstep.exports.solution import updates
from tests.support.paper_variants import answers, key_of, papers, rows_of
from tests.support.scenes import table, text_of


@pytest.mark.parametrize(
    ("query", "p", "weights"),
    [
        ("", 2, "uniform"),
        ("k=1", 2, "uniform"),
        ("k=3&metric=manhattan", 1, "uniform"),
        ("k=3&metric=chebyshev", np.inf, "uniform"),
        ("k=4&metric=minkowski&weighting=distance", 3, "distance"),
    ],
)
def test_variants_agree_with_scikit_learn_and_turn_on_no_tie(query, p, weights):
    for paper in papers("knn", query):
        rows, q, k = np.array(rows_of(paper)), [paper.settings.query], paper.settings.k
        X, y, other = rows[:, :2].astype(float), rows[:, 2], 1 if k > 1 else 3
        d = np.linalg.norm(X - q, p, axis=1)
        order = d.argsort()
        wide = order[: max(k, other)]
        assert answers(paper) == [
            approx(d[:2]),
            set(order[:k]),
            *(
                KNeighborsClassifier(n, p=p, weights=weights).fit(X, y).predict(q)[0]
                for n in (k, other)
            ),
            approx([sum(1 / d[i] for i in wide if y[i] == c) for c in "AB"]),
        ]
        assert all(d[order[n]] > 1.01 * d[order[n - 1]] for n in (k, other))
        assert set(y[wide]) == {"A", "B"}


def test_a_lecturer_on_regression_gets_regression():
    for paper in papers("knn", "data=wave&k=3"):
        rows, q = np.array(rows_of(paper), float), [paper.settings.query]
        models = [(3, "uniform"), (1, "uniform"), (3, "distance")]
        fitted = (KNeighborsRegressor(k, weights=w).fit(rows[:, :2], rows[:, 2]) for k, w in models)
        assert answers(paper)[2:] == [approx(model.predict(q)) for model in fitted]


def test_either_class_may_win():
    assert {answers(paper)[2] for paper in papers("knn", number=12)} == {"A", "B"}


def test_the_key_to_islr_s_six_points():
    rows = [(0, 3, 0, "Red"), (2, 0, 0, "Red"), (0, 1, 3, "Red")]
    rows += [(0, 1, 2, "Green"), (-1, 0, 1, "Green"), (1, 1, 1, "Red")]
    paper = key_of("knn", "k=3&query=0,0,0", table(rows, ("a", "b", "c", "label")))
    (listing,) = updates(paper)
    assert [row[listing.head.index("d²")] for row in listing.rows] == [
        "9",
        "4",
        "10",
        "5",
        "2",
        "3",
    ]
    assert answers(paper)[2:4] == ["Red", "Green"]
    assert "5, 6, 2" in text_of(paper.answer())
    assert paper.flaw() is None


def test_the_statement_gives_the_units_and_the_whole_query():
    data = table([(*range(n, n + 7), "uvw"[n % 3], "AB"[n % 2]) for n in range(6)], "abcdefghy")
    said = text_of(key_of("knn", "scale=standardise&stretch=2", data).statement())
    assert all(words in said for words in ("standardise", "a by 2", "1 if true", "g = 6 and h = u"))


def test_the_stated_deviation_leaves_out_the_stretch():
    data = table([(0, 1, "A"), (4, 3, "B"), (0, 3, "A"), (4, 1, "B")], "aby")
    said = text_of(key_of("knn", "scale=standardise&stretch=2", data).statement())
    assert "(2, 2) for a and (2, 1) for b" in said
