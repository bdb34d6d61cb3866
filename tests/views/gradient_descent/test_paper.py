import numpy as np
import pytest

from chalkstep.vocabulary.excerpts import without_excerpts
from tests.support.paper_variants import answers, key_of, numbers_of, papers, summary_of
from tests.support.scenes import table, text_of

PAGE = "gradient_descent"
SHARES = {"mean": 1 / 4, "half_mean": 1 / 8, "sum": 1, "half_sum": 1 / 2}


def loss_of(paper):
    """As the statement defines it, for some of the rows."""
    (x, y), s = numbers_of(paper).T, paper.settings

    def loss(theta, rows=slice(None)):
        b, w = theta if s.intercept else (0, *theta)
        score = b + w * x
        each = abs(score - y) if s.loss == "absolute" else (score - y) ** 2
        if s.model == "logistic":
            each = -np.log(abs(1 - y - 1 / (1 + np.exp(-score))))
        penalty = s.strength * w**2 / 2 * (s.penalty == "l2")
        return SHARES[s.reduction] * 4 * each[rows].mean() + penalty

    return loss


def slope(loss, theta, rows=slice(None)):
    nudges = 1e-6 * np.eye(len(theta))
    return np.array([(loss(theta + h, rows) - loss(theta - h, rows)) / 2e-6 for h in nudges])


@pytest.mark.parametrize(
    "query",
    [
        "",
        "reduction=half_mean&notation=theta",
        "reduction=half_sum&intercept=0",
        "reduction=sum&penalty=l2&strength=2",
        "loss=absolute",
        "optimiser=momentum&beta=0.5",
        "data=study_hours",
    ],
)
def test_a_variant_follows_from_its_table_and_is_fair(query):
    made = papers(PAGE, query)
    for one in made:
        loss, start, rate = loss_of(one), np.array(one.settings.start), one.settings.rate
        g = slope(loss, start)
        first = start - rate * g
        second = first - rate * (slope(loss, first) + 0.5 * g * ("momentum" in query))
        expected = [loss(start)], g, first, second, [loss(second)]
        for found, right in zip(answers(one), expected, strict=True):
            assert found == pytest.approx(right, abs=1e-6)
        assert loss(second) < loss(start)
        assert abs(g).min() > 1e-4
        assert (one.settings.model == "logistic") == ("study" in query)
        assert f"= {rate}" in text_of(one.statement())
    assert len({str(answers(one)) for one in made}) == len(made)


def test_a_stochastic_variant_states_its_order():
    for one in papers(PAGE, "batch=1", 3):
        loss, theta = loss_of(one), np.array(one.settings.start)
        order = text_of(one.statement()).split("in the order ")[1].split(".")[0].split(", ")
        for number in order:
            theta = theta - one.settings.rate * slope(loss, theta, [int(number) - 1])
        assert answers(one)[3] == pytest.approx(theta, abs=1e-6)
        assert summary_of(one)["batch"] == ["", *order]


def test_the_key_to_three_pairs():
    key = key_of(PAGE, "data=three_pairs&rate=0.1")
    columns = summary_of(key)
    assert columns["L"][:2] == ["12.667", "0.2163"]
    assert columns["g"][1] == "(−6.667, −15.333)"
    assert "0.3333" in text_of(key.answer())
    assert key.flaw() is None


def test_ng_s_exercise_can_be_set_for_one_update():
    query = "reduction=half_mean&notation=theta&rate=0.1&epochs=1"
    key = key_of(PAGE, query, table([(1, 300), (2, 500)], ("size", "price")))
    assert answers(key)[:3] == [[85_000], [-400, -650], [40, 65]]
    assert "θ₀ = 0, θ₁ = 0" in text_of(key.statement())


def test_a_small_table_s_gradient_has_every_point():
    key = key_of(PAGE, "data=anscombe_3")
    working = without_excerpts(key.working(key.in_full()[1]))
    (terms,) = (one for one in working if hasattr(one, "head"))
    assert len(terms.rows) == 11
    assert "unscaled" in key_of(PAGE, "data=cars").flaw()
