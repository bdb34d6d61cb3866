"""Published exercises with published answers, each typed in and traced on the command line."""

import json
from math import exp, log2

import numpy as np
import pytest
from pytest import approx

from chalkstep.hosts.command_line.trace_command import trace


@pytest.fixture
def solve(tmp_path):
    """Takes rows, and settings, with spaces between them."""

    def solve(page, rows, settings="", target=None, predict=None):
        table, queries, output = (tmp_path / name for name in ("t.csv", "q.csv", "out.json"))
        table.write_text("\n".join(rows.split()), encoding="utf-8")
        options = [f"--set={one}" for one in settings.split()]
        if target:
            options.append(f"--target={target}")
        if predict:
            queries.write_text("\n".join(predict.split()), encoding="utf-8")
            options.append(f"--predict={queries}")
        assert not trace([page, str(table), *options, f"--output={output}"])
        return json.loads(output.read_text(encoding="utf-8"))

    return solve


def numbers(report, kind, name):
    return [step["numbers"][name] for step in report["steps"] if step["kind"] == kind]


def test_lmu_regression_tree(solve):
    """LMU Munich, Introduction to Machine Learning, exercise sheet "CART", exercise 1."""
    for rows, threshold in [
        ("1,1 2,1 7,0.5 10,10 20,11", 8.5),
        ("0,1 0.7,1 1.9,0.5 2.3,10 3,11", 2.1),
    ]:
        report = solve("decision_tree", f"x,y {rows}")
        assert report["model"]["tree"]["threshold"] == approx(threshold)
        assert numbers(report, "Split", "remainder")[0] == approx(0.13, abs=0.005)


MELONS = """色泽,根蒂,敲声,纹理,脐部,触感,好瓜
    青绿,蜷缩,浊响,清晰,凹陷,硬滑,是 乌黑,蜷缩,沉闷,清晰,凹陷,硬滑,是
    乌黑,蜷缩,浊响,清晰,凹陷,硬滑,是 青绿,蜷缩,沉闷,清晰,凹陷,硬滑,是
    浅白,蜷缩,浊响,清晰,凹陷,硬滑,是 青绿,稍蜷,浊响,清晰,稍凹,软粘,是
    乌黑,稍蜷,浊响,稍糊,稍凹,软粘,是 乌黑,稍蜷,浊响,清晰,稍凹,硬滑,是
    乌黑,稍蜷,沉闷,稍糊,稍凹,硬滑,否 青绿,硬挺,清脆,清晰,平坦,软粘,否
    浅白,硬挺,清脆,模糊,平坦,硬滑,否 浅白,蜷缩,浊响,模糊,平坦,软粘,否
    青绿,稍蜷,浊响,稍糊,凹陷,硬滑,否 浅白,稍蜷,沉闷,稍糊,凹陷,硬滑,否
    乌黑,稍蜷,浊响,清晰,稍凹,软粘,否 浅白,蜷缩,浊响,模糊,平坦,硬滑,否
    青绿,蜷缩,沉闷,稍糊,稍凹,硬滑,否"""


def test_zhous_watermelons(solve):
    """Zhou Zhihua, Machine Learning, chapter 4, table 4.1, as readers' notes quote it."""
    root = solve("decision_tree", MELONS)["model"]["tree"]
    colour, *others = root["gains"].values()
    assert (root["attribute"], root["impurity"]) == ("纹理", approx(0.998, abs=5e-4))
    assert others == approx([0.143, 0.141, 0.381, 0.289, 0.006], abs=5e-4)
    clear = root["branches"]["纹理 = 清晰"]["gains"]
    assert [*clear.values()] == approx([0.043, 0.458, 0.331, 0.458, 0.458], abs=5e-4)

    def gain(digits):
        def entropy(p):
            return round(-p * log2(p) - (1 - p) * log2(1 - p), digits)

        return entropy(8 / 17) - (6 * entropy(3 / 6) + 6 * entropy(4 / 6) + 5 * entropy(1 / 5)) / 17

    # The book's 0.109 comes of rounding each entropy first.
    assert (round(gain(3), 3), round(gain(15), 3)) == (0.109, 0.108)
    assert colour == approx(gain(15))


def test_cornell_perceptron_for_or(solve):
    """Cornell CS 472, 2004, perceptron-example.txt: its first three updates."""
    rows = "x1,x2,x3,l 0,0,-1,0 0,1,-1,1 1,0,-1,1 1,1,-1,1"
    report = solve("perceptron", rows, "rate=0.5 zero=positive intercept=0")
    assert numbers(report, "Checked", "score")[:7] == [0, -0.5, 0, 0.5, 0, 0, -0.5]
    assert numbers(report, "Updated", "w")[:3] == [[0, 0, 0.5], [0, 0.5, 0], [0, 0.5, 0.5]]


def test_jurafsky_and_martins_logistic_step(solve):
    """Speech and Language Processing, 3rd edition draft, section 4.6.3."""
    report = solve("gradient_descent", "x1,x2,y 3,2,1", "model=logistic rate=0.1 epochs=1")
    assert numbers(report, "Measured", "gradient_w") == [[-1.5, -1]]
    assert numbers(report, "Measured", "gradient_b") == [-0.5]
    assert [*report["model"]["w"], report["model"]["b"]] == approx([0.15, 0.1, 0.05])


def test_delta_rule_for_and(solve):
    """Lecture slides on learning AND by the delta rule: slideplayer.com, presentation 16002288."""
    settings = "model=linear scale=none reduction=half_sum batch=1 order=given rate=0.3 epochs=4"
    rows = "x1,x2,d -1,-1,-1 -1,1,-1 1,-1,-1 1,1,1"
    report = solve("gradient_descent", rows, f"{settings} start=1,1,-1")
    weights = np.column_stack([numbers(report, "Updated", name) for name in "bw"])
    published = {
        1: (0.4, 1.6, -0.4),
        2: (0.58, 1.42, -0.22),
        3: (-0.386, 0.454, 0.746),
        4: (-0.3302, 0.5098, 0.8018),
        8: (-0.50922, 0.6383, 0.787681),
        15: (-0.77287, 0.363529, 0.499794),
    }
    for update, expected in published.items():
        assert weights[update - 1] == approx(expected, abs=1e-5)


@pytest.mark.parametrize(
    ("nearest", "margin", "w", "b"),
    [("6,1,1", 1, 1, -5), ("5.5,1,1", 0.75, 4 / 3, -6.33), ("", 1.25, 4 / 5, -4.2)],
)
def test_lmu_hard_margin(solve, nearest, margin, w, b):
    """LMU Munich, Supervised Learning, the exercise on the linear hard-margin SVM."""
    rows = f"x1,x2,y 4,1,-1 {nearest} 6.5,1,1 2,0.5,-1 7,2,1 3,2,-1"
    model = solve("svm", rows, "kernel=linear margin=hard")["model"]
    assert [model["margin_width"] / 2, *model["w"]] == approx([margin, w, 0])
    assert (model["b"], model["support_rows"]) == (approx(b, abs=0.005), [1, 2])


@pytest.mark.parametrize(
    ("k", "circles", "mean", "weighted"),
    [(3, 2 / 3, 8 / 3, 8 / 3), (5, 3 / 6, 3, 44 / 15), (7, 3 / 7, 22 / 7, 100 / 33)],
)
def test_lmu_neighbours(solve, k, circles, mean, weighted):
    """LMU Munich, Introduction to Machine Learning, sheet "Evaluation III", exercise 2.
    Circles are 2 and triangles 4. At k = 5 it counts six neighbours."""

    def at_the_square(settings):
        rows = "x,y,z 4,6,4 7,3,4 9,8,4 4,9,2 6,5,2 7,8,2 9,7,2 8,5,4"
        return solve("knn", rows, f"metric=manhattan ties=all k={k} {settings}", predict="x,y 7,6")

    assert at_the_square("task=classification")["probabilities"][0]["2"] == approx(circles)
    for weighting, expected in ("equal", mean), ("distance", weighted):
        report = at_the_square(f"task=regression weighting={weighting}")
        assert report["predictions"] == numbers(report, "Decided", "answer") == approx([expected])


def test_ucsd_titanic(solve):
    """UC San Diego DSC 40A, final exam of autumn 2021, problem 11."""
    rows = """survived,sex,class,age
        0,female,Third,adult 0,male,First,adult 0,male,Third,adult 1,female,First,adult
        1,female,First,adult 1,female,First,child 1,female,Second,adult 1,female,Second,adult
        1,female,Third,adult 1,female,Third,child 1,male,First,child 1,male,Second,adult"""
    plain = solve("naive_bayes", rows, "smoothing=0 query=female,Third,adult", "survived")
    assert np.exp(numbers(plain, "Decided", "scores")[0]) == approx([1 / 18, 7 / 81])
    smoothed = solve("naive_bayes", rows, "query=female,Third,child", "survived")
    assert np.exp(numbers(smoothed, "Weighed", "log_likelihood")[-1]) == approx([1 / 5, 4 / 11])


def test_ucsd_k_means(solve):
    """UC San Diego DSC 40A, final exam of autumn 2022, problem 4."""
    report = solve("k_means", "x1,x2 -8,-6 -6,-2 -4,-6 2,0 4,4 6,0", "k=2 centres=2,1,3,4")
    published = [[(-2, -14 / 5), (4, 4)], [(-6, -14 / 3), (4, 4 / 3)]]
    assert numbers(report, "Moved", "centres") == approx(np.array(published))
    assert numbers(report, "Assigned", "sizes") == [[5, 1], [3, 3], [3, 3]]


def test_smiths_principal_components(solve):
    """Lindsay Smith, A Tutorial on Principal Components Analysis (Otago COSC 453, 2002), as
    Accord.NET's tests quote it. A direction's sign is arbitrary, and hers are the opposite."""
    rows = "x,y 2.5,2.4 0.5,0.7 2.2,2.9 1.9,2.2 3.1,3.0 2.3,2.7 2,1.6 1,1.1 1.5,1.6 1.1,0.9"
    report = solve("pca", rows, "divisor=n-1 components=2", predict="x,y 2.5,2.4 0.5,0.7")
    assert report["model"]["variances"] == approx([1.28402771, 0.0490833989])
    directions = [(-0.677873399, -0.735178656), (-0.735178656, 0.677873399)]
    assert report["model"]["directions"] == approx(-np.array(directions))
    scores = [(-0.827970186, -0.175115307), (1.77758033, 0.142857227)]
    assert report["predictions"] == approx(-np.array(scores))


def test_backpropagation_with_no_biases(solve):
    """The worked example with inputs 0.35 and 0.9, as students' notes and libraries' tests quote
    it. It seems to come from Robert Gordon University's "The Back Propagation Algorithm"."""
    settings = (
        "hidden=2 activation=sigmoid output=sigmoid reduction=half_sum intercept=0 "
        "optimiser=plain rate=1 epochs=1 start=0.1,0.8,0.4,0.6,0.3,0.9"
    )
    report = solve("neural_network", "a,b,target 0.35,0.9,0.5", settings)
    hidden, output = report["model"]["layers"]
    assert numbers(report, "Fed", "outputs")[0] == approx([0.68, 0.6637], abs=5e-4)
    assert numbers(report, "Scored", "deltas") == [approx([0.0406], abs=1e-4)]
    assert output == {"w": [approx([0.272392, 0.87305], abs=1e-4)], "b": [0]}

    def loss(weights):
        a, b = (1 / (1 + exp(-z)) for z in weights @ (0.35, 0.9))
        return (1 / (1 + exp(-0.3 * a - 0.9 * b)) - 0.5) ** 2 / 2

    # Its hidden weights are not a step down the gradient, which is measured here by differences:
    # it passes the error back through output weights that it has already updated.
    start, published = np.array([[0.1, 0.8], [0.4, 0.6]]), [[0.09916, 0.7978], [0.3972, 0.5928]]
    nudges = 1e-6 * np.eye(4).reshape(4, 2, 2)
    gradient = np.reshape([(loss(start + h) - loss(start - h)) / 2e-6 for h in nudges], (2, 2))
    assert hidden == {"w": approx(start - gradient), "b": [0, 0]}
    assert published != approx(start - gradient, abs=1e-4)
    assert published == approx(start - gradient * [[0.272392 / 0.3], [0.87305 / 0.9]], abs=1e-4)


def test_lmu_roc_curve(solve):
    """LMU Munich, Introduction to Machine Learning, sheet "Evaluation III", exercise 1."""
    rows = "score,truth .33,0 .27,0 .11,0 .38,1 .17,1 .63,1 .62,1 .33,1 .15,0 .57,0"
    model = solve("evaluation", rows, "given=score")["model"]
    assert model["matrix"] == [[4, 1], [3, 2]]
    assert model["precision"] == approx([4 / 7, 2 / 3])
    figures = model["recall"][1], model["accuracy"], model["f1"][1], model["roc_area"]
    assert figures == approx((0.4, 0.6, 0.5, 0.78))
    curve = solve("evaluation", rows, "given=score question=cost")
    false_alarms, found = np.array(numbers(curve, "Lowered", "matrix"))[:, :, 1].T / 5
    assert false_alarms == approx([0, 0, 0.2, 0.2, 0.4, 0.6, 0.6, 0.8, 1])
    assert found == approx([0.2, 0.4, 0.4, 0.6, 0.8, 0.8, 1, 1, 1])
