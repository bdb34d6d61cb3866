"""Problems in the forms in which exams set them. Each published one names its source."""

import json
from io import StringIO
from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from pytest import approx
from scipy import stats
from scipy.optimize import linprog
from scipy.spatial.distance import cdist
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import MinMaxScaler

import chalkstep
from chalkstep.algorithms import knn
from chalkstep.exports.solution import solution
from chalkstep.hosts.command_line.trace_command import trace
from chalkstep.inputs.dataset import BadInput
from chalkstep.inputs.reader import Choices, read_table
from chalkstep.running.run import Run, run
from tests.support.films import check_film
from tests.support.scenes import (
    attempt,
    cloud_table,
    facts_of,
    frames_of,
    run_of,
    scene_of,
    seeds,
    table,
    text_of,
)
from tests.support.user import User

PREDICTIONS = "truth,m1,m2,n\nyes,yes,yes,100\nyes,yes,no,28\nno,yes,no,35\nno,yes,yes,7\n"
MATRIX = (
    "id,O1,O2,O3,O4,O5,class\nO1,0,2,5,6,1,a\nO2,2,0,4,7,3,b\nO3,5,4,0,1.5,8,b\n"
    "O4,6,7,1.5,0,9,b\nO5,1,3,8,9,0,a\n"
)
MIXTURE = "weights=0.13,0.55,0.32&means=18.347,14.997,18.421&variances=1.48669,0.972196,1.28913"


def read(text, **choices):
    return read_table(text.encode(), "t.csv", Choices(**choices)).checked()


def test_a_function_from_michigan_eecs_398():
    query = "function=x₁² − 2x₁x₂ + 3x₂² − 1&start=1,1&rate=5/4&epochs=1"
    result = run_of("gradient_descent", query)
    assert result.trace.kept[1].step.gradient.tolist() == [0, 4]
    assert result.view.describe()["point"] == [1, -4]


def test_a_constant_from_ucsd_dsc_40a():
    data = read("y\n-2\n-1\n2\n4\n")
    runs = (run_of("gradient_descent", f"start=-1.25&rate=1/4&epochs={n}", data) for n in (1, 2))
    assert [one.view.describe()["b"] for one in runs] == approx([-0.25, 0.25])


def test_the_hinge_loss_from_stanford_cs221():
    data = read(
        "pretty,good,bad,plot,not,scenery,y\n"
        "0,1,0,0,1,0,-1\n1,0,1,0,0,0,-1\n0,1,0,1,0,0,1\n1,0,0,0,0,1,1\n"
    )
    query = "loss=hinge&batch=1&order=given&rate=0.1&intercept=0&epochs=1"
    found = run_of("gradient_descent", query, data).view.describe()
    assert found["w"] == approx([0, 0, -0.1, 0.1, -0.1, 0.1])


def test_ridge_from_dtu_02450():
    query = "scale=standardise&divisor=n-1&reduction=sum&penalty=l2&strength=2&ridge=whole"
    data = read("x,y\n1,6\n2,2\n3,3\n4,4\n")
    for optimiser in ("exact", "plain"):
        found = run_of("gradient_descent", f"{query}&optimiser={optimiser}", data).view.describe()
        assert found["standardised"]["w"] == approx([-0.3873], abs=5e-5)


def test_a_split_of_counts_from_dtu_02450():
    counts = zip(product(["left", "right"], "abc"), (143, 137, 54, 120, 222, 304), strict=True)
    text = "side,class,count\n" + "".join(f"{side},{c},{n}\n" for (side, c), n in counts)
    result = run_of("decision_tree", "criterion=error", read(text, counts=["count"]))
    assert len(result.problem.rows) == 980
    assert facts_of(result, result.trace.kept[1].step)["gain"] == approx(0.0898, abs=5e-5)


def test_two_columns_of_predictions_from_dtu_02450():
    found = run_of("evaluation", "counts=n&given=m1&given_rival=m2", read(PREDICTIONS))
    assert found.problem.plan.target == "truth"
    assert found.view.describe()["discordant"] == [28, 35]
    assert found.view.describe()["p"] == approx(stats.binomtest(28, 63).pvalue)
    assert "p = 0.45" in found.outcome()


def test_three_hypotheses_from_dtu_02450():
    result = run_of("probability", "topic=bayes&priors=0.44,0.36,0.20&likelihoods=0,0.85,0.16")
    assert result.view.describe()["posteriors"][2] == approx(0.0947, abs=5e-5)


@pytest.mark.parametrize("lead", ["data=blank", "start=given"])
def test_a_given_mixture_from_dtu_02450(lead):
    result = run_of("gaussian_mixture", f"{lead}&{MIXTURE}&query=15.38")
    assert result.view.describe()["responsibilities"][1] == approx(0.9749, abs=5e-5)


def test_alphas_that_are_not_unique_from_gate_2024():
    data = read("x1,x2,c\n1,0,+\n0,1,+\n2,2,+\n-1,0,-\n0,-1,-\n-2,-2,-\n")
    assert (
        "w = (1, 1), b = 0. The α’s are not unique: these give 2 support vectors, and 4 points "
        "lie on the margin."
    ) in run_of("svm", "kernel=linear&margin=hard", data).outcome()


@pytest.mark.parametrize("seed", range(40))
def test_alphas_are_unique_unless_linear_programming_finds_others(seed):
    random = np.random.RandomState(seed)
    X, C = random.randint(-2, 3, (8, 2)), (0.5, 10)[seed % 2]
    y = np.where(X.sum(axis=1) + random.normal(0, 0.7, 8) > 0, 1, -1)
    y[:2] = 1, -1
    data = table([(*x, "ab"[int(c > 0)]) for x, c in zip(X, y, strict=True)])
    found = run_of("svm", f"kernel=linear&C={C}", data).view.describe()
    # Every optimum has the same w, the same Σαy and the same Σα.
    A = np.vstack([(X * y[:, None]).T, y, np.ones(8)])
    b = [*found["w"], 0, sum(found["alpha"])]
    reach = [
        -sum(linprog(side * axis, A_eq=A, b_eq=b, bounds=(0, C)).fun for side in (1, -1))
        for axis in np.eye(8)
    ]
    assert found["alpha_is_unique"] == (max(reach) < 1e-5)


@given(seeds)
def test_counts_read_as_the_long_table_does(seed):
    random = np.random.RandomState(seed)
    rows = [f"{random.choice(['red', 'blue', 'tan'])},{random.randint(9)},{c}" for c in "ababab"]
    counts = [1, *random.randint(0, 5, 5)]
    pairs = list(zip(counts, rows, strict=True))
    short = read("n,colour,size,kind\n" + "".join(f"{n},{row}\n" for n, row in pairs), counts=["1"])
    long = read("colour,size,kind\n" + "".join(f"{row}\n" * n for n, row in pairs))
    assert short.key == long.key


def test_a_column_of_counts_for_each_class_reads_as_the_long_table_does():
    wide = "X,Y,+,-\nT,T,2,0\nT,F,1,3\nF,F,0,1\n"
    long = read("X,Y,class\n" + "T,T,+\n" * 2 + "T,F,+\n" + "T,F,-\n" * 3 + "F,F,-\n")
    assert "name “+” and “-” as the counts" in read_table(wide.encode(), "t.csv").notes[-1]
    assert read(wide, counts=["+", "-"]).key == long.key
    assert (
        scene_of("decision_tree", "counts=%2B,-", read(wide)).data.fingerprint == long.fingerprint
    )
    with pytest.warns(UserWarning, match="makes 7 rows"):
        traced = chalkstep.trace("decision_tree", pd.read_csv(StringIO(wide)), counts=["+", "-"])
    assert traced.predict([["T", "T"]]).tolist() == ["+"]


@pytest.mark.parametrize("labels", [("1", "-1"), ("yes", "no")])
def test_question_marks_are_no_class(labels):
    data = read("x,y\n1,{}\n2,{}\n3,???\n".format(*labels))
    assert np.isnan(data["y"].values).tolist() == [False, False, True]


@pytest.mark.parametrize("seed", range(3))
def test_min_max_scaling_agrees_with_scikit_learn(seed):
    result = run_of("knn", "scale=min_max&query=0.5,-1,2", cloud_table(seed, columns=3))
    scaler = MinMaxScaler().fit(points := result.problem.points)
    expected = cdist(scaler.transform([[0.5, -1, 2]]), scaler.transform(points))[0]
    assert result.view.last.distances == approx(expected)


def test_a_table_on_its_side_reads_as_an_upright_one():
    assert read("x,1,2,3,4\ny,4.5,4.7,5,8\n").key == read("x,y\n1,4.5\n2,4.7\n3,5\n4,8\n").key


def test_counts_come_through_every_interface(tmp_path, capfd):
    (path := tmp_path / "t.csv").write_text("x,count,y\n1,3,2\n2,0,9\n3,1,5\n5,2,4\n")
    slope = np.polyfit([1, 1, 1, 3, 5, 5], [2, 2, 2, 5, 4, 4], 1)[0]
    options = "--counts", "count", "--target", "3", "--set=optimiser=exact", "--set=model=linear"
    assert trace(["gradient_descent", str(path), *options]) == 0
    assert json.loads(capfd.readouterr().out)["model"]["w"] == approx([slope])
    settings = {"counts": "count", "optimiser": "exact", "model": "linear"}
    for data in (path, pd.read_csv(path)):
        with pytest.warns(UserWarning, match="makes 6 rows"):
            traced = chalkstep.trace("gradient_descent", data, **settings)
        assert np.diff(traced.predict([[0], [1]])) == approx([slope])


def test_the_weights_of_an_arff_file_are_counts():
    text = "@relation r\n@attribute x real\n@attribute k {a,b}\n@data\n1,a,{2}\n2,b\n{0 3}, {3}\n"
    data = read(text)
    assert (data.names, data["x"].values.tolist()) == (("x", "k"), [1, 1, 2, 3, 3, 3])


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        ("-1", "row 2 of “n” is “-1”"),
        ("1.5", "whole numbers"),
        ("", "is empty"),
        ("1e12", "not 1 to 100,000"),
    ],
)
def test_bad_counts_are_refused(cell, cause):
    with pytest.raises(BadInput, match=cause):
        read(f"x,n,y\n1,2,a\n2,{cell},b\n3,1,b\n", counts=["n"])


@pytest.mark.parametrize("metric", ["cosine", "hamming", "jaccard"])
@given(seeds)
def test_distances_agree_with_scipy(metric, seed):
    random = np.random.RandomState(seed)
    X = random.normal(size=(30, 6)) if metric == "cosine" else 1.0 * (random.rand(30, 6) < 0.5)
    model = knn.store(X[5:], np.arange(25) % 2, 2, k=4, metric=metric)
    expected = cdist(X[:5], X[5:], metric) * (6 if metric == "hamming" else 1)
    assert model.distances(X[0]) == approx(expected[0])
    rows, distances = model.nearest(X[:5], 4)
    assert rows.tolist() == np.argsort(expected.round(9), kind="stable")[:, :4].tolist()
    assert distances == approx(np.sort(expected)[:, :4])


@pytest.mark.parametrize("page", ["knn", "evaluation"])
def test_hamming_counts_a_different_word_once(page):
    result = run_of(page, "data=weather&metric=hamming")
    model = result.view.model if page == "knn" else result.view.final.model
    # Row 1 is sunny, hot, high and false; row 6 is rainy, cool, normal and true.
    assert model.distances(model.X[0])[[1, 2, 5]].tolist() == [1, 1, 4]


@pytest.mark.parametrize("seed", range(4))
def test_a_matrix_of_distances_gives_what_its_points_give(seed):
    points = cloud_table(seed, rows=12)
    X, labels = (
        np.column_stack([points[x].values for x in points.features]),
        points["label"].texts(),
    )
    rows = [(*row, label) for row, label in zip(cdist(X, X), labels, strict=True)]
    matrix = table(rows, [*(f"O{n + 1}" for n in range(12)), "label"])
    query = "question=validation&method=leave_one_out&k=3&scale=none"
    plain, looked_up = (
        run_of("evaluation", query, points),
        run_of("evaluation", f"{query}&metric=given", matrix),
    )
    assert plain.view.findings() == looked_up.view.findings()
    others = KNeighborsClassifier(3).fit(np.delete(X, 4, 0), np.delete(labels, 4))
    asked = run_of("knn", "metric=given&k=3&query=O5", matrix)
    assert asked.problem.classes[int(asked.view.last.answer)] == others.predict(X[[4]])[0]
    assert asked.view.last.distances == approx(np.delete(cdist(X, X)[4], 4))


def test_a_matrix_may_have_a_column_that_looks_like_an_index():
    rows = [[*(abs(i - j) for j in range(12)), "ab"[i > 5]] for i in range(12)]
    text = "\n".join(",".join(map(str, row)) for row in [[*"ABCDEFGHIJKL", "class"], *rows])
    assert run_of("knn", "metric=given&k=1&query=L", read(text)).view.query.nearest.tolist() == [10]


def test_the_row_with_no_class_is_the_query_of_a_matrix():
    result = run_of("knn", "metric=given&k=1", read(MATRIX.replace("3,b", "3,?")))
    assert "the prediction at O2 is ●\N{NO-BREAK SPACE}a" in result.outcome()


@pytest.mark.parametrize("seed", range(3))
def test_two_settings_of_one_model_score_as_each_does_alone(seed):
    data = cloud_table(seed, rows=60, gap=0.8)
    query = "question=comparison&league=0&classifier=knn"
    both = run_of("evaluation", f"{query}&rival=knn&k=1&rival_level=15", data).view.accuracies
    alone = [run_of("evaluation", f"{query}&k={k}", data).view.accuracies["knn"] for k in (1, 15)]
    assert list(both.values()) == alone


@given(seeds)
def test_a_given_mixture_agrees_with_scipy(seed):
    random = np.random.RandomState(seed)
    k, width = random.randint(2, 5), random.randint(1, 4)
    lists = {"means": (k, width), "variances": (k, width), "weights": k, "query": width}
    means, variances, weights, x = drawn = [
        random.randint(1, 9, size) / 2 for size in lists.values()
    ]
    typed = "&".join(f"{n}={','.join(map(str, v.flat))}" for n, v in zip(lists, drawn, strict=True))
    joint = weights * stats.norm.pdf(x, means, np.sqrt(variances)).prod(axis=1)
    found = run_of("gaussian_mixture", f"start=given&{typed}").view.describe()
    assert found["responsibilities"] == approx(joint / joint.sum())


def test_every_components_m_step_can_be_opened():
    frame = frames_of(run_of("gaussian_mixture", "data=three&size=12&k=3"))[2]
    (button,) = [one for one in frame.working if getattr(one, "label", "") == "Every component"]
    assert text_of(button.blocks()).count("Component ") == 3


@pytest.mark.parametrize(
    ("page", "query", "text"),
    [
        ("knn", "metric=given&k=3", MATRIX),
        ("knn", "data=weather&metric=hamming", None),
        ("knn", "data=weather&metric=jaccard", None),
        ("knn", "data=blobs&size=8&metric=cosine", None),
        ("evaluation", "counts=n&given=m1&given_rival=m2", PREDICTIONS),
        ("evaluation", "data=moons&size=30&question=comparison&rival=knn&league=0", None),
        ("probability", "priors=1,2,3&likelihoods=0.5,0.2,0.1", None),
        ("probability", "likelihoods=" + ",".join(["0.1"] * 20), None),
        ("gaussian_mixture", "start=given&means=0,0,2,2&query=1,0.5", None),
        ("gaussian_mixture", "start=given&query=1,2,3", None),
    ],
)
def test_each_form_has_a_film_a_key_and_questions(page, query, text):
    data = text and read(text)
    result, settings = run_of(page, query, data), scene_of(page, query, data).settings
    check_film(result, settings)
    assert any(frame.questions for frame in frames_of(result)) or "1,2,3" in query
    assert "\\end{document}" in solution(result, settings, "latex", [], None)


@pytest.mark.parametrize(
    ("page", "query", "text", "cause"),
    [
        ("knn", "data=iris&metric=jaccard", None, "needs 0s and 1s"),
        ("knn", "data=iris&metric=given", None, "150 rows and 4 features"),
        ("knn", "metric=given", MATRIX.replace("0,2,5", "0,,5"), "row 1 of “O2”"),
        ("knn", "metric=given", MATRIX.replace("2,0,4", "2,1,4"), "0 from each row to itself"),
        ("evaluation", "target=truth&given=m1&question=comparison", PREDICTIONS, "Name another"),
        ("evaluation", "question=comparison&rival=knn&rival_level=1.5", None, "a whole number"),
        ("probability", "priors=0.5,0.5&likelihoods=0.1", None, "2 priors and 1 likelihood"),
        ("knn", "metric=given&query=Z", MATRIX, "must name a point"),
        ("knn", "metric=hamming", "a,b,y\n0,1,p\n1,,q\n1,0,p\n", "cannot fill a gap"),
        ("gaussian_mixture", "start=given&weights=0,0", None, "a weight each"),
        ("gradient_descent", "loss=absolute&penalty=l2&optimiser=exact", None, "No exact method"),
        ("probability", "priors=1,0&likelihoods=0,1", None, "impossible"),
        ("gaussian_mixture", "start=given&variances=1,-1", None, "a variance each"),
        ("gaussian_mixture", "start=given&means=1,2,3&query=1,2", None, "as many coordinates"),
    ],
)
def test_a_refusal_names_its_cause_and_offers_a_way_on(page, query, text, cause):
    data = text and read(text)
    refusal = attempt(page, query, data).refusal
    assert cause in str(refusal)
    mended = scene_of(page, query, data).patched(refusal.offers[0].patch)
    assert isinstance(run(mended.page, mended.data, mended.settings), Run)


def test_a_given_mixture_outlasts_a_visit_to_another_page_but_not_a_new_table():
    user = User(f"gaussian_mixture?data=moons&start=given&{MIXTURE}&query=15.38")
    before = user.settings
    assert user.go_to("knn").go_to("gaussian_mixture").settings == before
    given = scene_of("gaussian_mixture", f"start=given&{MIXTURE}")
    assert given.patched({"data": "moons"}).reads_data


@pytest.mark.parametrize(
    ("page", "text", "outcome"),
    [
        ("knn", MATRIX, "the prediction at O1"),
        ("evaluation", MATRIX, "wrong"),
        (
            "evaluation",
            "truth,A,B\n" + "1,1,0\n0,0,0\n0,1,1\n1,0,1\n" * 3,
            "“A” 50% (6 wrong), “B” 50%",
        ),
    ],
)
def test_the_first_offer_takes_the_table_as_it_was_meant(page, text, outcome):
    scene = scene_of(page, "", read(text))
    offer = next(iter(run_of(page, "", read(text)).view.notes()))
    meant = scene.patched(offer.patch)
    assert outcome in run(meant.page, meant.data, meant.settings).outcome()


def test_likelihoods_above_1_are_said_to_be_densities():
    result = run_of("probability", "priors=0.5,0.5&likelihoods=3,8")
    assert "taken as densities" in text_of(result.view.notes())


@pytest.mark.parametrize(
    ("typed", "components"),
    [("0,2,4,6,8,10", 6), ("0,2,4,6&k=2", 4), ("0,2,4,6&weights=1,1", 2), ("0,2,4,6&query=1,1", 2)],
)
def test_a_given_mixtures_shape_does_not_depend_on_the_hidden_k(typed, components):
    found = run_of("gaussian_mixture", f"start=given&means={typed}").view.describe()
    assert len(found["responsibilities"]) == components


@pytest.mark.parametrize("query", ["iris&metric=hamming", "weather&metric=jaccard"])
def test_the_default_query_of_a_distance_between_cells_is_a_new_case(query):
    view = run_of("knn", f"data={query}").view
    assert view.query.distances.min() > 0
    assert len(view.model.X) == len(view.problem.table)
