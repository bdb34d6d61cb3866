import math

import pytest
from pytest import approx

from chalkstep.vocabulary.text import num
from tests.support.paper_variants import answers, key_of, number_in, numbers_of, papers, summary_of
from tests.support.scenes import table, text_of

PAGE = "gaussian_mixture"


def stated_start(paper):
    table = next(block for block in paper.statement() if hasattr(block, "rows"))
    return [[*map(number_in, row[1:])] for row in table.rows]


def bell(x, mean, variance):
    return math.exp(-((x - mean) ** 2) / (2 * variance)) / math.sqrt(2 * math.pi * variance)


@pytest.mark.parametrize(("query", "given"), [("", {}), ("learn=means", {}), ("", {"k": "3"})])
def test_variants_agree_with_one_round_by_hand_from_the_stated_start(query, given):
    for paper in papers(PAGE, query, **given):
        xs = numbers_of(paper)[:, 0]
        joints = [[w * bell(x, m, v) for x in xs] for w, m, v in stated_start(paper)]
        totals = [sum(column) for column in zip(*joints, strict=True)]
        shares = [[p / total for p, total in zip(row, totals, strict=True)] for row in joints]
        means = [xs @ r / sum(r) for r in shares]
        variances = [(xs - m) ** 2 @ r / sum(r) for m, r in zip(means, shares, strict=True)]
        parts = [shares[0], [sum(map(math.log, totals))], means]
        if not query:
            parts += [variances, [sum(r) / len(xs) for r in shares]]
        assert answers(paper) == [approx(part, abs=2e-3 if given else 1e-6) for part in parts]
        assert sum(max(column) < 0.95 for column in zip(*shares, strict=True)) >= 2


def test_the_key_lists_each_round_and_the_components():
    paper = key_of(PAGE, "data=faithful&k=2")
    assert summary_of(paper)["ℓ"][-1] == "−1130.264"
    (components,) = paper.answer()
    assert [row[1:3] for row in components.rows] == [
        ["0.3559", "(2.036, 54.479)"],
        ["0.6441", "(4.29, 79.968)"],
    ]


def test_the_statement_gives_starting_covariances_among_three_inputs():
    data = table([(n, n * n % 7, n % 3, "a") for n in range(9)], ("a", "b", "c", "label"))
    query = "columns=all&k=1&variances=2,0,0.5,0,3,0,0.5,0,4"
    said = text_of(key_of(PAGE, query, data).statement())
    assert "a and c | 0.5" in said
    assert "Every other covariance between two inputs starts at 0." in said


@pytest.mark.parametrize(("data", "is_opened"), [("five_values", True), ("faithful", False)])
def test_a_key_opens_every_points_terms_for_a_small_table_only(data, is_opened):
    paper = key_of(PAGE, f"data={data}&k=2&rounds=1")
    for kept in paper.in_full():
        heads = [block.head[0] for block in paper.working(kept) if hasattr(block, "head")]
        assert ("point" in heads) == is_opened


def test_the_key_gives_the_whole_of_each_covariance_matrix():
    paper = key_of(PAGE, "data=iris&columns=all&rounds=1")
    a, b = paper.problem.names[:2]
    row = " | ".join([f"{a} and {b}", *map(num, paper.last.model.covariances[:, 0, 1])])
    working = text_of(paper.working(paper.in_full()[-1]))
    assert "only the diagonal of Σ" in working
    assert row in working
    assert row in text_of(paper.answer())
