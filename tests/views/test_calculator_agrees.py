"""A calculator agrees with every equation on the page, and what is zero by hand is 0."""

import re

import pytest

from chalkstep.running.catalogue import PAGES
from chalkstep.running.run import Run, run
from chalkstep.vocabulary.blocks import Formula, formula
from chalkstep.vocabulary.marking import is_right
from chalkstep.vocabulary.questions import Quantity
from chalkstep.vocabulary.text import apart, as_shown, factor, fixed, in_full, num, vec
from tests.support.calculator import NUMBER, disagreements, numbers_in
from tests.support.hand_sized import all_that_is_shown, hand_sized
from tests.support.scenes import frames_of, run_of, scene_of, text_of

SCENES_OF_A_PAGE = 30
DUST = re.compile("×10⁻(¹[⁴⁵⁶⁷⁸⁹]|³[⁰¹²³⁴])(?![⁰¹²³⁴⁵⁶⁷⁸⁹])")
# Elsewhere, an exponential can truly be that small.
WITHOUT_EXPONENTIALS = ("decision_tree", "perceptron", "knn", "k_means", "pca")


@pytest.mark.parametrize("page", PAGES)
@pytest.mark.sweep
def test_a_calculator_agrees_with_every_equation(page):
    worked = 0
    for seed in range(SCENES_OF_A_PAGE):
        scene = hand_sized(page, seed)
        sentences, blocks = all_that_is_shown(scene)
        sides, missed = disagreements(blocks)
        assert missed == [], seed
        worked += sides
        is_polynomial = scene.settings.get("kernel") in ("linear", "quadratic") and page == "svm"
        is_regression = page == "gradient_descent" and scene.data.target == "y"
        if page in WITHOUT_EXPONENTIALS or is_polynomial or is_regression:
            assert not DUST.search(" ".join([*sentences, text_of(blocks)])), seed
    assert worked > 4 * SCENES_OF_A_PAGE


def test_the_second_calculator_can_disagree():
    rounded = Formula(r"\left(\frac{@}{@}\right)^2 = @", ("5.536", "0.2431", "518.405"))
    assert disagreements([rounded]) == (1, [(rounded.template, rounded.values)])


def test_a_difference_of_near_numbers_gets_its_digits():
    query = "data=blobs&size=5&noise=0.3&grid=1&kernel=linear&seed=344&margin=hard"
    frames = frames_of(run_of("svm", f"{query}&scale=standardise"))
    sides, missed = disagreements([block for frame in frames for block in frame.working])
    assert sides > 50
    assert missed == []


@pytest.mark.parametrize(
    ("template", "values", "shown"),
    [
        ("@ - @ = @", (fixed(0.94029), fixed(0.69354), fixed(0.24675)), "0.940 0.694 0.247"),
        (
            "@ - @ = @",
            (num(1 / 3), num(0.33321), num(1 / 3 - 0.33321)),
            "0.3333333 0.33321 0.0001233",
        ),
        (r"@ \cdot @ = @", (num(1 / 3), num(3000), num(1000)), "0.333333 3000 1000"),
        ("@ - @ = @", (num(1700003600), num(1.7e9), num(3600)), "1.7000036×10⁹ 1.7×10⁹ 3600"),
        (r"\ln\,@ = @", (num(1.00004), num(3.99992e-5)), "1.00004 0.00004"),
        (
            "@ + @ = @",
            (vec([1, 2.00004]), factor(-2), vec([-1, 4e-5])),
            "(1, 2.00004) (−2) (−1, 0.00004)",
        ),
        (r"w \cdot @ = @", (num(1 / 3), num(7)), "0.3333 7"),
    ],
)
def test_operands_get_only_the_digits_that_are_needed(template, values, shown):
    assert " ".join(formula(template, *values).values) == shown


def test_given_and_compared_numbers_keep_their_digits():
    assert (num(1.0001), in_full(1.0001), in_full(0.1 + 0.2)) == ("1", "1.0001", "0.3")
    assert apart(1.0001, 1) == ("1.0001", "1")
    assert apart(0.5, 0.5) == ("0.5", "0.5")
    assert as_shown([1 / 3, -1234.56789]).tolist() == [0.3333, -1234.568]
    assert vec(range(9), 4) == "(0, 1, 2, …)"


@pytest.mark.parametrize("page", PAGES)
def test_a_question_worked_from_the_page_stays_near_its_answer(page):
    """A page either says what its rounded numbers lead to, or shows the answer in its working."""
    compared = 0
    for scene in [scene_of(page, PAGES[page].exercise), *(hand_sized(page, n) for n in range(6))]:
        result = run(scene.page, scene.data, scene.settings)
        for kept in result.trace.kept[:40] if isinstance(result, Run) else ():
            for question in result.frame(kept, scene.settings).questions:
                if isinstance(question, Quantity):
                    compare_with_the_page(question, result, kept, scene)
                    compared += 1
    assert compared


def compare_with_the_page(question, result, kept, scene):
    if len(question.worked):
        assert list(question.worked) == pytest.approx(question.values, rel=0.01, abs=0.01)
        return
    (answering,) = (
        [kept] if question.answered_at is None else result.around(question.answered_at, 0)
    )
    frame = result.frame(answering, scene.settings)
    panels = [block for over in (frame.over or {}).values() for block in over]
    text = f"{frame.sentence} {text_of([*frame.working, *panels])}"
    shown = [numbers_in(found)[0][0] for found in re.findall(NUMBER, text)]
    shown += [number / 100 for number in shown if "%" in text]
    for value in question.values:
        assert any(is_right(number, float(value)) for number in shown), question.prompt
