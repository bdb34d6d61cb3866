import re

import numpy as np
import pytest
from pytest import approx

from chalkstep.exports.solution import updates
from tests.support.paper_variants import answers, key_of, papers, rows_of
from tests.support.scenes import text_of


@pytest.mark.parametrize(("query", "given"), [("", {}), ("start=plus_plus", {}), ("", {"k": "3"})])
def test_variants_agree_with_lloyd_by_hand_from_the_stated_start(query, given):
    for paper in papers("k_means", query, **given):
        X = np.array(rows_of(paper), float)
        starts = re.findall(r"at point (\d+)", text_of(paper.statement()))
        centres, rounds = X[[int(number) - 1 for number in starts]], []
        assert len(centres) == int(given.get("k", 2))
        for _ in range(4):
            squares = ((X[:, None] - centres) ** 2).sum(axis=2)
            assert (np.sort(squares)[:, 1] > 1.03 * squares.min(axis=1)).all()
            joined = squares.argmin(axis=1)
            centres = np.array([X[joined == j].mean(axis=0) for j in range(len(centres))])
            rounds.append((joined, centres))
        (first, moved), (second, _) = rounds[:2]
        assert (first != second).any()
        assert answers(paper) == [
            set(np.flatnonzero(first == 0)),
            approx(moved.ravel()),
            set(np.flatnonzero(first != second)),
            approx([*centres.ravel(), squares.min(axis=1).sum()]),
        ]


def test_the_key_lists_each_round_and_the_members():
    paper = key_of("k_means", "data=six_points&k=2&centres=0,2,4,2")
    (listing,) = updates(paper)
    assert listing.rows[-1][-2:] == ["no change", "7.333"]
    (clusters,) = paper.answer()
    X = np.array(rows_of(paper), float)
    members = [[int(n) - 1 for n in row[2].split(", ")] for row in clusters.rows]
    assert sorted(members[0] + members[1]) == [*range(6)]
    assert sum(X[rows].var(axis=0).sum() * len(rows) for rows in members) == approx(22 / 3)


def test_a_large_cluster_s_list_says_how_many_it_leaves_out():
    (clusters,) = key_of("k_means", "data=faithful&k=2").answer()
    assert sorted(row[2].split(" and ")[1] for row in clusters.rows) == ["112 more", "40 more"]


def test_the_statement_gives_own_centres_and_the_rule_for_an_empty_cluster():
    query = "data=three&size=60&noise=0.2&centres=-2,0,2,0,4.5,4.5"
    said = text_of(key_of("k_means", query).statement())
    assert "μ₃ at (4.5, 4.5)" in said
    assert "an empty cluster takes" in said
