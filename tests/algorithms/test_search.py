"""The quick search for neighbours gives just what ranking every row gives."""

import numpy as np
import pytest

from chalkstep.algorithms.numerics import search


@pytest.mark.parametrize("p", [1, 2, 3, np.inf])
@pytest.mark.parametrize("decimals", [0, 6])
@pytest.mark.parametrize(
    ("rows", "columns", "k"),
    [(5, 2, 5), (200, 2, 1), (200, 2, 5), (600, 1, 70), (6000, 7, 5), (300, 12, 9), (9, 12, 9)],
)
def test_it_agrees_with_ranking_every_row(rows, columns, k, decimals, p):
    # Whole numbers make many ties, and the offset leaves the estimates few digits.
    random = np.random.RandomState(rows + k)
    X, queries = (1000 + random.normal(0, 2, (n, columns)).round(decimals) for n in (rows, 300))
    found, distances = search.nearest(X, queries, k, p)
    for place in range(0, len(queries), 7):
        gaps = search.distance(X, queries[place], p)
        assert found[place].tolist() == search.rank(gaps)[:k].tolist()
        assert distances[place] == pytest.approx(gaps[found[place]])
