"""Gaps are filled from the training rows, shown, and never written into the user's table."""

import numpy as np
import pytest
from sklearn.impute import SimpleImputer

from chalkstep.algorithms.preparation.gaps import filled, medians
from chalkstep.engine import strokes
from chalkstep.engine.protocol.state import Stroke
from chalkstep.exports.report import gap_notes, predictions, report
from chalkstep.exports.solution import solution
from chalkstep.inputs.link import write_query
from chalkstep.inputs.reader import Choices, read_table
from chalkstep.preparing.gaps import DROP, FILL
from chalkstep.running.catalogue import PAGES
from chalkstep.running.film import render
from chalkstep.running.scene import Scene
from tests.support.scenes import (
    attempt,
    decoded_film,
    outside_file,
    run_of,
    scene_of,
    table,
    text_of,
)

GAP = np.nan
NAMES = ("size", "sky", "label")
MIXED = table(
    [
        (1, "sun", "a"),
        (2, "", "a"),
        (GAP, "rain", "c"),
        (9, "rain", "b"),
        (GAP, "", "b"),
        (50, "sun", ""),
    ],
    NAMES,
)
FILLED = (
    "Gaps filled: 1 in size with 2 and 1 in sky with “(missing)”. "
    "A missing number takes the training rows' median."
)
PAGE_NAMES = [page for page, view in PAGES.items() if view.uses_data]


def riddled(seed):
    random = np.random.RandomState(seed)
    points = random.normal(size=(40, 3))
    points[:, 1:][random.random_sample((40, 2)) < 0.3] = GAP
    return table([(*x, "ab"[n % 2]) for n, x in enumerate(points)], (*"uvw", "label")), points


def test_a_row_goes_only_without_a_target_or_any_feature():
    problem = run_of("knn", "", MIXED).problem
    assert problem.names == ("size", "sky=rain", "sky=sun", "sky=(missing)")
    assert problem.points.tolist() == [[1, 0, 1, 0], [2, 0, 0, 1], [2, 1, 0, 0], [9, 1, 0, 0]]
    assert np.argwhere(problem.is_filled).tolist() == [[2, 0]]
    assert problem.notes[-2:] == ("2 rows left out: no label or feature at all.", FILLED)
    assert problem.remarks()[-1] is DROP


def test_dropping_names_the_class_that_is_lost():
    problem = run_of("knn", "missing=drop", MIXED).problem
    assert (problem.rows.tolist(), problem.names) == ([0, 3], ("size", "sky=sun"))
    assert problem.row_notes == (
        "4 rows left out: no size, sky or label.",
        "That loses every row of “c”.",
    )
    assert problem.remarks()[-1] is FILL


def test_a_refusal_on_the_command_line_says_where_the_rows_went():
    data = table([(1, 2, "a"), (GAP, 3, "b")])
    refusal = attempt("svm", "missing=drop", data, staged=False).refusal
    assert str(refusal).endswith("1 row left out: no x1. That loses every row of “b”.")


@pytest.mark.parametrize("seed", range(4))
def test_only_training_rows_decide_the_medians(seed):
    data, points = riddled(seed)
    problem = run_of("decision_tree", f"test=0.3&prune=0.3&seed={seed}", data).problem
    imputer = SimpleImputer(strategy="median").fit(points[problem.train])
    assert len(problem.train) < 21
    assert problem.points == pytest.approx(imputer.transform(points))
    assert problem.read(data) == pytest.approx(problem.points)


def test_a_column_with_no_training_value_is_constant():
    points, is_filled = np.array([[GAP, 1], [GAP, 4]]), np.array([[True, False]] * 2)
    assert filled(points, is_filled, medians(points, is_filled)).tolist() == [[0, 1], [0, 4]]
    problem = run_of("knn", "", table([(GAP, 1, "a"), (GAP, 4, "b")])).problem
    assert problem.notes == ("Gaps filled: 2 in x1 with 0 (no training row has one).",)


def test_a_table_without_gaps_pays_nothing():
    problem = run_of("knn", "data=iris").problem
    assert (problem.is_filled.strides, problem.fills) == ((0, 0), [])


def test_a_gap_differs_from_a_word_of_its_spelling():
    data = table([(1, "(Missing)", "a"), (2, "", "b"), (3, "sun", "a")], NAMES)
    problem = run_of("decision_tree", "", data).problem
    assert problem.data["sky"].texts() == ["(Missing)", "((missing))", "sun"]


def test_gaps_in_rows_that_go_add_no_word():
    data = table([(1, "sun", "a"), (2, "rain", "b"), (3, "", "")], NAMES)
    assert run_of("knn", "", data).problem.names == ("size", "sky=sun")
    assert run_of("naive_bayes", "", data).problem.words[1] == ("rain", "sun")


@pytest.mark.parametrize("page", PAGE_NAMES)
@pytest.mark.parametrize("axes", ["", "x=size&y=@2", "x=size&y=@2&columns=plane"])
@pytest.mark.parametrize("words", [("sun", ""), ("sun", "rain", "")])
def test_every_page_takes_gaps_on_any_axes(page, axes, words):
    rows = [(GAP if n == 0 else n, words[n % len(words)], "ab"[n > 9]) for n in range(20)]
    result = run_of(page, axes, table(rows, NAMES))
    assert np.isfinite(result.problem.points).all()
    assert len(result.problem.rows) >= 19
    assert render(result, scene_of(page, axes, table(rows, NAMES)).settings).count


def test_the_page_and_the_exports_show_what_was_filled():
    result, settings = run_of("decision_tree", "", MIXED), scene_of("decision_tree").settings
    size, sky, _ = decoded_film(render(result, settings))["content"]["stage"]["columns"]
    assert [size["texts"], sky["texts"][-1]] == [["1", "2", "9", "2"], "(missing)"]
    assert [size["filled"], sky["filled"]] == [[2], [1]]
    (sheet,) = (panel for panel in result.panels(settings) if panel.tab == "Gaps")
    assert "2 | sky | (missing)\n3 | size | 2" in text_of(sheet.blocks)
    document = report(result, settings, [], {})
    assert FILLED in document["notes"]
    assert {"text": DROP.label, "set": {"missing": "drop"}} in document["advice"]
    assert "(filled)" in solution(result, settings, "md", [])


def test_a_case_and_rows_to_predict_are_filled_alike():
    result = run_of("knn", "k=1&query=,", MIXED)
    assert result.view.case.point.tolist() == [2, 0, 0, 1]
    assert "size with 2 and sky with (missing)" in text_of(result.view.notes())
    queries = table([(GAP, "", ""), (GAP, "rain", "")], NAMES)
    assert predictions(result, queries, True, False)["predictions"] == ["a", "c"]
    assert gap_notes(result, queries)[0].startswith("Gaps filled: 2 in size with 2 and 1 in sky")


def test_an_old_link_still_drops_rows_and_can_be_shared_again():
    old = "v=1&data=penguins&features=bill_length_mm,sex&vs=naive_bayes"
    for query in (old, write_query(scene_of("decision_tree", old).params())):
        assert len(run_of("decision_tree", query).problem.rows) == 333
        assert scene_of("decision_tree", query).pinned.settings["missing"] == "drop"


def test_compared_runs_treat_gaps_alike():
    scene = Scene.of(PAGES["knn"], MIXED).beside(scene_of("decision_tree", "missing=drop", MIXED))
    assert scene.settings["missing"] == "drop"
    assert scene.patched(FILL.patch).pinned.settings["missing"] == "fill"


def test_an_edit_can_keep_a_gap():
    stroke = Stroke(["x1", "x2", "label"], [(0, [None, 1, "b"])])
    edited = strokes.edited(table([(GAP, 1, "a"), (2, 3, "b")]), [stroke]).data
    assert [column.texts() for column in edited.columns] == [["", "2"], ["1", "3"], ["b", "b"]]


@pytest.mark.parametrize("missing", ["fill", "drop"])
def test_components_are_kept_for_the_rows_in_use(missing):
    result = run_of("pca", f"missing={missing}", riddled(0)[0])
    has_score = ~np.isnan(result.view.derived()["PC1"].values)
    assert np.flatnonzero(has_score).tolist() == result.problem.rows.tolist()


def test_blank_votes_count_as_question_marks_do():
    content = outside_file("congress_votes.csv").read_bytes()
    marked, blank = (
        read_table(text, "votes.csv", Choices()).checked()
        for text in (content, content.replace(b"?", b""))
    )
    ours = run_of("decision_tree", "max_depth=1", blank)
    # One member cast no vote at all.
    assert len(ours.problem.rows) == 434
    theirs = run_of("decision_tree", "max_depth=1", marked.taking(ours.problem.rows))
    gains = [one.view.describe()["tree"]["gains"] for one in (ours, theirs)]
    assert gains[0] == pytest.approx(gains[1])


def test_labor_keeps_every_row():
    data = read_table(outside_file("labor.arff").read_bytes(), "labor.arff", Choices()).checked()
    assert len(run_of("decision_tree", "", data).problem.X) == 57
    assert len(attempt("decision_tree", "missing=drop", data).problem.X) < 57
