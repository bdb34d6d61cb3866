import numpy as np
import pytest

from chalkstep.vocabulary.blocks import Table
from tests.support.paper_variants import answers, key_of, number_in, numbers_of, papers, summary_of
from tests.support.scenes import table, text_of
from tests.views.neural_network.test_textbooks import HAN, HAN_AFTER

PAGE = "neural_network"


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


def by_hand(paper, f, is_squashed, share):
    """From the printed tables. A `share` of 0 stands for cross-entropy."""
    tables = [one for one in paper.statement() if isinstance(one, Table)]
    W, (v,) = (np.array([[*map(number_in, row[1:])] for row in one.rows]) for one in tables)
    ((*x, y),), rate = numbers_of(paper), paper.settings.rate
    z = W @ [1, *x]
    output = sigmoid(v @ [1, *f(z)]) if is_squashed else v @ [1, *f(z)]
    loss, delta = -np.log(abs(1 - y - output)), output - y
    if share:
        loss = share * (output - y) ** 2
        delta *= 2 * share * (output * (1 - output) if is_squashed else 1)
    deltas = delta * v[1:] * (f(z + 1e-6) - f(z - 1e-6)) / 2e-6
    changes = -rate * delta * np.array([1, *f(z)]), -rate * np.outer(deltas, [1, *x]).ravel()
    return f(z), [output, loss], [delta, *deltas], *changes


@pytest.mark.parametrize(
    ("query", "rules"),
    [
        ("", (sigmoid, False, 1)),
        ("output=sigmoid&loss=squared&reduction=half_sum", (sigmoid, True, 0.5)),
        ("loss=cross_entropy&notation=theta", (sigmoid, True, 0)),
        ("activation=relu&hidden=3&reduction=half_mean", (lambda z: z * (z > 0), False, 0.5)),
    ],
)
def test_a_variant_follows_from_its_tables(query, rules):
    made = papers(PAGE, query)
    for one in made:
        for found, right in zip(answers(one), by_hand(one, *rules), strict=True):
            assert found == pytest.approx(right, abs=1e-6)


def test_han_and_kamber_s_key_has_every_weight_s_update():
    key = key_of(PAGE, HAN, table([(1, 0, 1, 1)], ("a", "b", "c", "y")))
    assert key.flaw() is None
    _, (output, _), (delta, *_), into_output, into_hidden = answers(key)
    assert [output, delta] == pytest.approx([0.4739, -0.1312], abs=5e-5)
    after = np.add(key.settings.start, [*into_hidden, *into_output])
    assert after == pytest.approx(HAN_AFTER, abs=5e-5)
    (updates,) = (one for one in key.working(key.in_full()[-1]) if isinstance(one, Table))
    assert [number_in(row[-1]) for row in updates.rows] == pytest.approx(HAN_AFTER, abs=5e-5)
    assert summary_of(key)["epoch"] == ["start", "1"]
    assert "0.2181" in text_of(key.answer())
    assert "0.2181" not in text_of(key.statement())


def test_a_large_network_is_not_set_but_its_key_has_the_new_weights():
    key = key_of(PAGE, "data=xor_gate&epochs=2")
    assert "fewer units" in key.flaw()
    tables = [one for one in key.working(key.in_full()[-1]) if isinstance(one, Table)]
    assert sum(len(row) - 1 for one in tables for row in one.rows) == 37


def test_with_no_biases_only_the_weights_are_given_and_asked_for():
    for one in papers(PAGE, "intercept=0", 2):
        W, v = np.reshape(one.settings.start[:4], (2, 2)), one.settings.start[4:]
        activations, (output, _), _, *new = answers(one)
        assert activations == pytest.approx(sigmoid(W @ numbers_of(one)[0, :2]))
        assert output == pytest.approx(np.dot(v, activations))
        assert [*map(len, new)] == [2, 4]
