import numpy as np
import pytest

from tests.support.paper_variants import answers, key_of, numbers_of, papers, summary_of
from tests.support.scenes import table, text_of


def by_hand(rows, rate=1, intercept=True, right_at_zero=0, orders=None):
    """For each point that is checked: the pass, the point, its score, any mistake, the weights."""
    X = np.column_stack([rows[:, :-1], np.ones(len(rows))]) if intercept else rows[:, :-1]
    w, log = np.zeros(X.shape[1]), []
    for epoch, order in enumerate(orders or [range(len(X))] * 3):
        for i in order:
            score, y = w @ X[i], rows[i, -1]
            is_wrong = y * score < 0 if score else y != right_at_zero
            w = w + is_wrong * rate * y * X[i]
            log.append((epoch, i, score, is_wrong, w.tolist()))
    return log


@pytest.mark.parametrize(
    ("query", "rules"),
    [
        ("", {}),
        ("rate=0.5&zero=positive", {"rate": 0.5, "right_at_zero": 1}),
        ("zero=negative", {"right_at_zero": -1}),
        ("intercept=0&notation=theta", {"intercept": False}),
    ],
)
def test_a_variant_follows_from_its_table_and_is_fair(query, rules):
    made = papers("perceptron", query)
    for one in made:
        log = by_hand(numbers_of(one), **rules)
        wrong = [entry for entry in log if entry[3]]
        first_pass = {i for epoch, i, *_ in wrong if epoch == 0}
        assert answers(one) == [wrong[0][4], first_pass, log[4][4], [len(wrong)], log[-1][4]]
        assert wrong[-1][0] == 1
        assert all(score for _, _, score, *_ in log[log.index(wrong[0]) + 1 :])
        assert ("θ" in text_of(one.statement())) == ("theta" in query)
    assert len({str(answers(one)) for one in made}) == len(made)


def test_a_shuffled_variant_states_its_orders():
    for one in papers("perceptron", "order=shuffled", 2):
        told = text_of(one.statement()).split("these orders: ")[1].split(".")[0]
        orders = np.reshape([int(c) - 1 for c in told if c.isdigit()], (3, 5)).tolist()
        assert answers(one)[-1] == by_hand(numbers_of(one), orders=orders)[-1][4]


def test_the_averaged_answer_is_the_mean_after_each_point():
    for one in papers("perceptron", "variant=averaged", 2):
        weights = [entry[4] for entry in by_hand(numbers_of(one))]
        assert answers(one)[-1] == pytest.approx(np.mean(weights, axis=0))


def test_li_hang_s_key_has_his_table():
    key = key_of("perceptron", "data=li_hang")
    columns = summary_of(key)
    assert columns["point"] == list("1333133")
    assert columns["new b"] == ["1", "0", "−1", "−2", "−1", "−2", "−3"]
    assert columns["new w"][-1] == "(1, 1)"
    assert "w = (1, 1)" in text_of(key.answer())
    assert [type(kept.step).__name__ for kept in key.in_full()] == ["Checked", "Checked", "Updated"]


def test_a_lecturer_s_own_table_may_be_set_for_one_pass():
    rows = [(1, 1, "−"), (3, 2, "+"), (2, 4, "+"), (3, 4, "+"), (2, 3, "−")]
    one = key_of("perceptron", "zero=positive&start=0,0,-1&epochs=1", table(rows))
    assert one.flaw() is None
    assert answers(one) == [[3, 2, 0], {1, 4}, [1, -1, -1]]


def test_three_classes_have_a_row_of_weights_each():
    one = key_of("perceptron", "epochs=1", table([(2, 0, "a"), (0, 1, "b"), (-1, -3, "c")]))
    assert answers(one)[0] == [2, 0, 1, -2, 0, -1, 0, 0, 0]
    assert summary_of(one)["rival's new (w, b)"][0] == "(−2, 0, −1)"


@pytest.mark.parametrize(
    ("query", "reason"), [("data=and", "too long"), ("data=and&scale=standardise", "unscaled")]
)
def test_an_unfair_run_says_why(query, reason):
    assert reason in key_of("perceptron", query).flaw()
