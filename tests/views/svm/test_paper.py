import numpy as np
import pytest
from sklearn.svm import SVC

from tests.support.paper_variants import answers, key_of, numbers_of, papers
from tests.support.scenes import table, text_of


def fitted(paper, **kernel):
    rows = numbers_of(paper)
    model = SVC(C=1e6, tol=1e-9, **kernel).fit(rows[:, :2], rows[:, 2])
    order = model.support_.argsort()
    margins = rows[:, 2] * model.decision_function(rows[:, :2])
    return model, model.support_[order], abs(model.dual_coef_[0, order]), margins


def test_a_variant_has_scikit_learn_s_answer_in_short_decimals():
    made = papers("svm", number=20)
    for one in made:
        model, support, alpha, margins = fitted(one, kernel="linear")
        chosen, line, (width,), alphas = answers(one)
        assert chosen == set(support)
        assert line == pytest.approx([*model.coef_[0], *model.intercept_], abs=1e-4)
        assert width == pytest.approx(2 / np.linalg.norm(model.coef_), abs=1e-4)
        assert np.take(alphas, support) == pytest.approx(alpha, abs=1e-4)
        assert not np.delete(alphas, support).any()
        assert [*line, *alphas] == pytest.approx(np.round([*line, *alphas], 3), abs=1e-9)
        assert np.delete(margins, support).min() > 1.3
    assert len({str(answers(one)[0]) for one in made}) > 8


@pytest.mark.parametrize(
    ("query", "kernel"),
    [
        ("kernel=quadratic", {"kernel": "poly", "degree": 2, "gamma": 1, "coef0": 1}),
        ("kernel=rbf&gamma=0.2", {"kernel": "rbf", "gamma": 0.2}),
    ],
)
def test_a_kernel_s_variant_is_given_its_support_vectors(query, kernel):
    for one in papers("svm", query, 4):
        model, support, alpha, _ = fitted(one, **kernel)
        K, alphas, b, _ = answers(one)
        x, z = numbers_of(one)[support[:2], :2]
        assert K[1] == pytest.approx(
            np.exp(-0.2 * (x - z) @ (x - z)) if "rbf" in query else (1 + x @ z) ** 2
        )
        assert [*alphas, *b] == pytest.approx([*alpha, *model.intercept_], abs=1e-3)
        assert one.questions()[1].names == ["α" + "₁₂₃₄"[i] for i in support]


def test_the_keys_to_the_textbooks_exercises():
    li_hang = key_of("svm", "data=li_hang&kernel=linear&margin=hard")
    assert li_hang.flaw() is None
    assert answers(li_hang) == [{0, 2}, [0.5, 0.5, -2], [pytest.approx(8**0.5)], [0.25, 0, 0.25]]
    assert "1 | (3, 3) | +1 | 0.25 | 1 | on the margin" in text_of(li_hang.answer())
    xor = key_of("svm", "data=xor_corners&kernel=quadratic")
    assert xor.flaw() is None
    assert answers(xor)[1:3] == [[0.125] * 4, [0]]


@pytest.mark.parametrize(
    ("query", "reason"),
    [
        ("data=six_points&margin=hard", "is no support vector"),
        ("data=li_hang&C=0.1", "larger C"),
        ("data=three&size=9", "two classes"),
    ],
)
def test_an_unfair_problem_says_why(query, reason):
    assert reason in key_of("svm", f"{query}&kernel=linear").flaw()


def test_a_square_on_the_margin_is_not_set():
    rows = [(0, 0, "a"), (0, 1, "a"), (2, 0, "b"), (2, 1, "b"), (4, 4, "b")]
    assert key_of("svm", "kernel=linear&margin=hard", table(rows)).flaw()


def test_the_first_choice_is_explained_once_and_keeps_its_error_rates():
    paper = key_of("svm", "data=moons&size=20&test=0.3")
    said = text_of(paper.working(paper.run.trace.kept[1]))
    assert "Of the points whose yα can rise" in said and "most useful partner" not in said
    assert "test error" in said
