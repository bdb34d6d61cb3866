import re
from collections import Counter
from math import log2
from random import Random
from statistics import mean, pvariance

import pytest
from pytest import approx

from chalkstep.engine.exercises import NoFairExercise, variants
from chalkstep.exports.solution import updates
from tests.support.paper_variants import answers, key_of, papers, rows_of
from tests.support.scenes import scene_of, text_of


def shares(cells):
    return [number / len(cells) for number in Counter(cells).values()]


def entropy(cells):
    return -sum(p * log2(p) for p in shares(cells))


IMPURITIES = {
    "entropy": entropy,
    "gain_ratio": entropy,
    "gini": lambda cells: 1 - sum(p * p for p in shares(cells)),
    "error": lambda cells: 1 - max(shares(cells)),
    "variance": lambda cells: pvariance(map(float, cells)),
}


class ByHand:
    """ID3 on rows of text. A test is a function from a row to its branch."""

    def __init__(self, rows, settings, criterion, depth=0):
        self.rows, self.labels = rows, [row[-1] for row in rows]
        self.measure, self.children = IMPURITIES[criterion], {}
        if len(set(self.labels)) == 1 or depth == settings.max_depth:
            return
        varying = [j for j in range(3) if len({row[j] for row in rows}) > 1]
        tests = {j: max(self.tests(j, settings.branching), key=self.gain) for j in varying}
        gains = self.scores = {j: self.gain(test) for j, test in tests.items()}
        if criterion == "gain_ratio":
            self.scores = {j: gains[j] / entropy([*map(tests[j], rows)]) for j in tests}
        floor = mean(gains.values()) if settings.contenders != "all" else -1
        self.best, *others = sorted(
            (j for j in tests if gains[j] >= floor), key=self.scores.get, reverse=True
        )
        assert all(self.scores[j] < self.scores[self.best] - 0.009 for j in others)
        self.test = tests[self.best]
        for branch in set(map(self.test, rows)):
            part = [row for row in rows if self.test(row) == branch]
            self.children[branch] = ByHand(part, settings, criterion, depth + 1)

    def tests(self, j, branching):
        if branching != "binary":
            return [lambda row: row[j]]
        return [lambda row, v=v: row[j] == v for v in sorted({row[j] for row in self.rows})]

    def gain(self, test):
        parts = [[r[-1] for r in self.rows if test(r) == b] for b in set(map(test, self.rows))]
        left = sum(len(part) * self.measure(part) for part in parts) / len(self.rows)
        return self.measure(self.labels) - left

    def leaves(self):
        return sum(child.leaves() for child in self.children.values()) or 1

    def predict(self, row):
        if self.children:
            return self.children[self.test(row)].predict(row)
        return Counter(self.labels).most_common(1)[0][0]


@pytest.mark.parametrize(
    ("query", "criterion"),
    [
        ("", "entropy"),
        ("max_depth=1", "entropy"),
        ("criterion=gini&branching=binary", "gini"),
        ("criterion=error", "error"),
        ("criterion=gain_ratio", "gain_ratio"),
        ("criterion=gain_ratio&contenders=above_average", "gain_ratio"),
        ("data=wave", "variance"),
    ],
)
def test_variants_agree_with_id3_by_hand(query, criterion):
    for paper in papers("decision_tree", query):
        rows, names = rows_of(paper), paper.data_table().head[1:]
        tree = ByHand(rows, paper.settings, criterion)
        *_, finishing, predicting = (question.prompt for question in paper.questions())
        if row := re.search(r"row (\d+)", finishing):
            below = tree.children[tree.test(rows[int(row[1]) - 1])]
            amount = below.scores[below.best]
        else:
            amount = sum(tree.predict(row) != row[-1] for row in rows)
        case = re.findall(r"= (\w+)", predicting)
        assert case not in [row[:-1] for row in rows]
        assert answers(paper) == [
            approx([tree.measure(tree.labels)]),
            approx([*tree.scores.values()], abs=1e-9),
            names[tree.best],
            approx([tree.leaves(), amount]),
            [float(tree.predict(case))] if criterion == "variance" else tree.predict(case),
        ]
        assert ("max_depth" in query) != bool(row)


def test_any_column_may_be_the_root_and_either_class_the_prediction():
    made = papers("decision_tree", number=20)
    assert {paper.questions()[2].right[0] for paper in made} == {0, 1, 2}
    assert {answers(paper)[4] for paper in made} == {"yes", "no"}


def test_pruning_is_refused_with_a_remedy():
    with pytest.raises(NoFairExercise, match="Hold none out"):
        next(variants(scene_of("decision_tree", "prune=0.3"), Random(0), {}))


def test_the_weather_tree_s_key():
    paper = key_of("decision_tree", "data=weather")
    listing = text_of(updates(paper))
    assert "outlook: 0.247, humidity: 0.152, windy: 0.048, temperature: 0.029" in listing
    assert "humidity: 0.971, temperature: 0.571, windy: 0.020" in listing
    assert listing.count("leaf:") == 5
    assert "outlook = rainy and windy = true | " in text_of(paper.answer())
    assert paper.figures() == ["tree"]
    assert paper.flaw() is None


def test_the_restaurant_s_tie_is_a_flaw_and_an_overruled_split_is_stated():
    assert (
        "tie"
        in key_of("decision_tree", "data=restaurant&features=Patrons,Hungry,Type,Price").flaw()
    )
    said = text_of(key_of("decision_tree", "data=weather&force=1").statement())
    assert "At the root, split on temperature" in said
