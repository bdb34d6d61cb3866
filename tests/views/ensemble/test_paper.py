"""Each variant is solved again from what its paper prints."""

import math
from itertools import pairwise

import numpy as np
import pytest

from chalkstep.vocabulary.blocks import Table
from tests.support.paper_variants import answers, key_of, papers, rows_of, summary_of

PAGE = "ensemble"


def data_of(paper):
    """Classes become +1, for the first in the table, and −1."""
    *columns, y = zip(*rows_of(paper), strict=True)
    target = [1 if one == y[0] else -1 for one in y] if y[0].isalpha() else y
    return np.array(columns, float), np.array(target, float)


def stump(x, y, w, classifies):
    """The one best threshold, and that stump's answer for every row."""
    tried = []
    for low, high in pairwise(sorted(set(x[w > 0]))):
        left = x <= (cut := (low + high) / 2)
        means = np.where(left, *(np.average(y[side], weights=w[side]) for side in (left, ~left)))
        said = np.where(means >= 0, 1, -1) if classifies else means
        # For −1 and +1, squared error about the mean ranks splits as Gini impurity does.
        tried.append((w @ (y - (said if classifies == "error" else means)) ** 2, cut, said))
    best, *rest = sorted(tried, key=lambda one: one[0])
    assert not rest or rest[0][0] > best[0] + 1e-9
    return best[1:]


def agrees(paper, expected):
    found = answers(paper)
    assert found == [one if isinstance(one, set) else pytest.approx(one) for one in expected]


@pytest.mark.parametrize(
    ("query", "by", "rate"), [("", "error", 1), ("&criterion=gini&rate=0.5", "gini", 0.5)]
)
def test_adaboost(query, by, rate):
    for paper in papers(PAGE, f"method=adaboost{query}"):
        (x,), y = data_of(paper)
        w, rounds = np.full(len(y), 1 / len(y)), []
        for _ in range(2):
            cut, said = stump(x, y, w, by)
            e = w[said != y].sum()
            alpha = rate * math.log((1 - e) / e) / 2
            w = w * np.exp(-alpha * y * said)
            w /= w.sum()
            rounds.append((cut, np.flatnonzero(said != y), [e, alpha], [w.max(), w.min()]))
        cuts, wrong, says, weights = zip(*rounds, strict=True)
        agrees(paper, [set(wrong[0]), says[0], weights[0], says[1], list(cuts)])


@pytest.mark.parametrize(("query", "rate"), [("", 0.5), ("&rate=1&start=zero", 1)])
def test_gradient_boosting(query, rate):
    for paper in papers(PAGE, f"data=wave&method=gradient_boosting{query}"):
        (x,), y = data_of(paper)
        F0, ones = y * 0 + (0 if "zero" in query else y.mean()), np.ones(len(y))
        first, h = stump(x, y - F0, ones, None)
        F1 = F0 + rate * h
        second, g = stump(x, y - F1, ones, None)
        F2 = F1 + rate * g
        last = [F2[0], ((y - F2) ** 2).sum()]
        agrees(paper, [[y[0] - F0[0]], [h[0], F1[0]], [first, second], last])


@pytest.mark.parametrize("query", ["method=bagging", "method=forest", "data=wave&method=bagging"])
def test_bagging_from_the_given_samples(query):
    classifies = "wave" not in query and "gini"
    for paper in papers(PAGE, query):
        columns, y = data_of(paper)
        (given,) = (block for block in paper.statement() if isinstance(block, Table))
        trees = []
        for _, drawn, *offer in given.rows:
            times = np.bincount([int(n) - 1 for n in drawn.split(", ")], minlength=len(y))
            trees.append((*stump(columns[int(offer == ["x2"])], y, times, classifies), times == 0))
        cuts, said, out = map(np.array, zip(*trees, strict=True))
        judged = out.any(axis=0)
        unseen = (said * out).sum(axis=0)[judged] / out.sum(axis=0)[judged]
        if classifies:
            whole = set(np.flatnonzero(np.sign(said.sum(axis=0)) != y))
            error = np.mean(np.where(unseen >= 0, 1, -1) != y[judged])
        else:
            whole, error = [said[:, 0].mean()], np.mean((unseen - y[judged]) ** 2)
        agrees(paper, [set(np.flatnonzero(out[0])), list(cuts), whole, [error]])


def test_the_key_of_li_hang_s_examples():
    summary = summary_of(key_of(PAGE, "data=ten_signs&method=adaboost&rounds=3"))
    assert summary["α"] == ["0.4236", "0.6496", "0.752"]
    assert summary["training error"] == ["30%", "30%", "0%"]
    query = "data=ten_heights&method=gradient_boosting&rate=1&max_depth=1&rounds=3"
    assert summary_of(key_of(PAGE, query))["sum of squares"] == ["1.93", "0.8007", "0.478"]
