"""Predict, papers and Moodle mark a number by one rule."""

import json
import zlib
from random import Random

import pytest

from chalkstep.vocabulary.marking import is_right
from chalkstep.vocabulary.questions import Quantity
from chalkstep.vocabulary.serialiser import serialise
from tests.exports.test_moodle import accepts, gaps_in, imported, text_in


def marks(value, typed):
    """Returns whether Predict, a marker with the key and Moodle take it as right."""
    question = Quantity("Find x.", ["x"], [value])
    (sent,) = json.loads(zlib.decompress(serialise({"question": question})))["parts"]
    ((_, alternatives),) = gaps_in(text_in(imported([question])))
    in_predict = any(abs(typed - right) <= margin for right, margin in sent["accepted"][0])
    return in_predict, is_right(typed, value), accepts(alternatives, typed)


@pytest.mark.parametrize(
    ("value", "typed", "is_accepted"),
    [(1.44, 1.4, False), (1.44, 1.43, True), (2.0, 1.999, True), (2, 1.999, False), (0.0, 0, True)],
)
def test_the_rule(value, typed, is_accepted):
    assert marks(value, typed) == (is_accepted,) * 3


def test_all_three_agree_on_random_answers():
    random, verdicts = Random(0), set()
    for _ in range(60):
        value = random.choice([-1, 1]) * 10 ** random.uniform(-4, 4)
        verdicts.add(marks(value, float(f"{value:.{random.randint(1, 3)}g}")))
    assert verdicts == {(True,) * 3, (False,) * 3}
