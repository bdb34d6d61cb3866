"""Named symbols and rules, and sentences that name their points."""

from chalkstep.vocabulary.notation import Notation, Rule, Terms
from chalkstep.vocabulary.prose import FromPoint, joined, point, points, say
from chalkstep.vocabulary.text import num
from tests.support.films import points_named

UPDATE = Rule(r"$w \leftarrow", r"$w + $rate\,$x")
SCORE = Rule("s =", r"$w \cdot x$plus_bias", in_numbers="$terms")


def test_one_rule_is_stated_and_worked_in_either_letters():
    assert Notation().latex(UPDATE) == r"w \leftarrow w + \eta\,x"
    worked = Notation("theta").worked(UPDATE, "7", w="1", rate="2", x=FromPoint("3", 5))
    assert worked.template == r"\theta \leftarrow \theta + \alpha\,x = @ + @ \cdot @ = @"
    assert (worked.values, worked.points) == (("1", "2", "3", "7"), [0, 0, 5, 0])


def test_a_worked_rule_gets_the_digits_that_a_calculator_needs():
    worked = Notation().worked(UPDATE, num(1000), w=num(0), rate=num(1 / 3), x=num(3000))
    assert worked.values[1] == "0.333333"


def test_a_rule_is_spelt_in_tips_and_sentences():
    notation = Notation("theta", {"s": "is $score", "$b": "a bias"}, score=SCORE, plus_bias=" + $b")
    assert notation.tips == {"s": "is θ·x + θ₀", "θ_0": "a bias"}
    assert Notation(score=SCORE, plus_bias="").text("$score") == "w·x"
    worked = notation.worked(SCORE, "3", "score", terms=Terms("@ + @", ["1", "2"]))
    assert worked.template == r"\text{score } s = \theta \cdot x + \theta_0 = @ + @ = @"


def test_a_sentence_keeps_its_points_and_the_users_text_names_none():
    sentence = joined(["Row 5 has" + point(3, " row"), say("and ", points([1, 2, 4])) + "."])
    assert sentence == "Row 5 has row 3 and points 1, 2 and 4."
    assert points_named(sentence) == [3, 1, 2, 4]
    assert points_named("point 3") == []
