"""Each variant is solved from the numbers in its statement alone."""

import math
import re

import numpy as np
import pytest
from scipy import special, stats

from chalkstep.exports.solution import solution
from chalkstep.views.probability.page import TOPICS
from chalkstep.vocabulary.blocks import Note, Table
from tests.support.paper_variants import answers, key_of, papers, summary_of


def notes(one):
    return [block.text for block in one.statement() if isinstance(block, Note)]


def numbers(text):
    return [float(n) for n in re.findall(r"-?\d+(?:\.\d+)?", text.replace("−", "-"))]


def cells(one):
    (table,) = (block for block in one.statement() if isinstance(block, Table))
    return np.array([numbers(" ".join(row[1:])) for row in table.rows])


def joint(one):
    P = cells(one)
    x, y = P.sum(axis=1), P.sum(axis=0)
    given = P / x[:, None] if one.settings.given == "x" else (P / y).T
    return [x, y, *given[:2], "Yes" if np.allclose(P, np.outer(x, y)) else "No"]


def bayes(one):
    prior, sensitivity, specificity, people = numbers(notes(one)[0].replace(",000", "000"))
    ill, well = prior * sensitivity, (1 - prior) * (1 - specificity)
    if "who tests negative" in notes(one)[0]:
        ill, well = prior - ill, 1 - prior - well
    other = (prior - ill) / (1 - ill - well)
    return [[people * ill, people * well], [ill + well], [ill / (ill + well)], [other]]


def estimates(n, m, chances, asked):
    log, p = n @ np.log(chances), stats.multinomial.pmf(n, n.sum(), chances)
    mle, mode = n / n.sum(), (n + m) / (n + m).sum()
    return [mle[:asked], mode[:asked], [log], [p / math.exp(log)], [p]]


def coin(one):
    (bias, *_, heads, tails), flips = numbers(notes(one)[0]), notes(one)[2]
    n = np.array([flips.count(side) for side in "HT"])
    return estimates(n, np.array([heads, tails]), [bias, 1 - bias], 1)


def die(one):
    (_, _, *chances, _, each), rolls = numbers(notes(one)[0]), notes(one)[2]
    return estimates(np.array([rolls.count(face) for face in "1234"]), each, chances, 4)


def normal(one):
    mean, sd, *ends = numbers(notes(one)[0])
    z, below = (np.array(ends) - mean) / sd, stats.norm.cdf(ends, mean, sd)
    looked_up = cells(one)[0][(4 * abs(z)).astype(int) - 1]
    assert np.where(z > 0, looked_up, 1 - looked_up) == pytest.approx(below, abs=5e-5)
    return [z, below, np.diff(below)]


def entropy(one):
    p, q = cells(one)
    H, KL = stats.entropy(p, base=2), stats.entropy(p, q, base=2)
    return [[H], [1 - p @ p], [H + KL], [KL]]


def softmax(one):
    (z,) = cells(one)
    w = np.exp(z - z.max())
    return [w, [w.sum()], special.softmax(z)]


def sigmoid(one):
    z = numbers(notes(one)[0])[0]
    return [[math.exp(-z)], [special.expit(z)], [special.expit(-z)]]


SOLVERS = {f.__name__: f for f in (joint, bayes, coin, die, normal, entropy, softmax, sigmoid)}


@pytest.mark.parametrize("topic", [*TOPICS, "joint&given=y", "bayes&result=negative"])
def test_a_variant_is_solved_from_its_statement(topic):
    for one in papers("probability", f"topic={topic}", 10):
        expected = SOLVERS[topic.partition("&")[0]](one)
        assert answers(one) == [pytest.approx(part) for part in expected]


@pytest.mark.parametrize("topic", TOPICS)
def test_each_topic_has_two_hundred_variants(topic):
    assert len(papers("probability", f"topic={topic}", 200)) == 200


def test_some_joint_tables_are_independent_and_some_not():
    verdicts = [answers(one)[-1] for one in papers("probability", "topic=joint", 20)]
    assert 5 <= verdicts.count("Yes") <= 15


@pytest.mark.parametrize(
    ("query", "flaw"),
    [
        ("topic=joint&joint=0,0,1,2", "all 0"),
        ("topic=joint&joint=0.251,0.249,0.249,0.251", "nearly independent"),
        ("topic=bayes&sensitivity=1&specificity=0", "0 or 1"),
        ("topic=coin&flips=HHH", "the same"),
        ("topic=coin&flips=HHT&bias=1", "rule these flips out"),
        ("topic=die&draws=200", "too long"),
        ("topic=normal&interval=5,6", "too near"),
        ("topic=entropy&p=1,1&q=0,1", "infinite"),
        ("topic=softmax&scores=2,2", "the same"),
        ("topic=sigmoid&score=0", "nothing"),
    ],
)
def test_an_unfair_scene_is_told_why_and_still_has_a_key(query, flaw):
    key = key_of("probability", query)
    assert flaw in key.flaw()
    assert key.run.outcome()[:3] in solution(key.run, vars(key.settings), "html")


def test_the_keys_of_the_worked_examples():
    table = summary_of(key_of("probability", "topic=joint&joint=0.4,0.2,0.3,0.1"))
    found = dict(zip(table["probability"], table["value"], strict=True))
    assert (found["P(x = 0)"], found["P(y = 1)"]) == ("0.6", "0.3")
    flips = key_of("probability", "topic=coin&bias=0.5&flips=HTTH")
    assert summary_of(flips)["L"] == ["0.5", "0.25", "0.125", "0.0625"]
    assert answers(flips)[-2:] == [[6], [pytest.approx(0.375)]]
