"""The same cells give the same problem, however they are brought."""

import csv
import io
from random import Random

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import chalkstep
from chalkstep.engine.protocol.tables import CheckDraft, Draft, Edit, Outline, SaveDraft
from chalkstep.engine.sources import loaded
from chalkstep.hosts.notebook.data_frames import read_frame
from chalkstep.inputs.dataset import LONGEST_NAME, BadInput
from chalkstep.inputs.reader import Choices, read_table
from chalkstep.running.catalogue import PAGES
from chalkstep.running.scene import Scene
from tests.support.asking import ask, preview, table_of
from tests.support.scenes import ROOT

pytestmark = pytest.mark.filterwarnings("ignore::chalkstep.DataWarning")
FEATURES = [
    ["1", "2.5", "3", "−4", "1/2", "NA", ""],
    ["0,5", "1,25", "3", "7,5", "?"],
    ["0,5", "1.5", "2", "9.25"],
    ["20%", "35%", "5%", "12.5%"],
    ["$1,200", "$950", "$13,000.50"],
    ["red", "Red", "red", " blue", "blue."],
    ["01", "02", "010"],
    ["2", "4", "more"],
]
TARGETS = [["Yes", "yes", "yes", "no", "?"], ["+", "-", "−"], ["+1", "-1"], ["1.5", "20", "7.25"]]


def random_columns(seed):
    random = Random(seed)
    kinds = [*random.sample(FEATURES, 3), random.choice(TARGETS)]
    rows = random.choice([14, 30])
    return {
        name: random.sample((texts * rows)[:rows], rows)
        for name, texts in zip(["a", "b", "c", "result"], kinds, strict=True)
    }


def written(columns, separator):
    text = io.StringIO()
    rows = [list(columns), *zip(*columns.values(), strict=True)]
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue().encode()


def brought(content, name):
    return loaded(table_of(preview(content, name, taking=True).table)).data


def meaning(data):
    cells = [(column.name, column.words is None, column.texts()) for column in data.columns]
    settings = Scene.of(PAGES["gradient_descent"], data).settings
    return cells, data.target, data.features, settings


def read(text, **choices):
    return read_table(text.encode(), "t.csv", Choices(**choices))


def sample(name):
    return read_table((ROOT / "tests" / "files" / name).read_bytes(), name)


@pytest.mark.parametrize("seed", range(40))
def test_typed_pasted_uploaded_and_framed_cells_agree(seed):
    columns = random_columns(seed)
    rows = list(enumerate(map(list, zip(*columns.values(), strict=True))))
    draft = Draft(Outline(", ".join(columns)), [Edit(list("0123"), rows)], 1000)
    typed = loaded(table_of(ask(CheckDraft(draft, taking=True)).table)).data
    others = [
        brought(written(columns, "\t"), "Pasted table.txt"),
        brought(written(columns, ","), "t.csv"),
        brought(ask(SaveDraft(draft)).content, "chalkstep.csv"),
        read_frame(pd.DataFrame(columns), Choices()).checked(),
    ]
    assert [meaning(data) for data in others] == [meaning(typed)] * len(others)


@pytest.mark.parametrize(
    ("text", "scale"),
    [
        ("x,y\n1,2\n2,4\n3,7\n", "none"),
        ("x,y\n0.05,2\n0.1,4\n", "none"),
        ("area,y\n500,110\n1000,210\n1500,310\n", "standardise"),
        ("dose,y\n0.001,1\n0.002,3\n0.004,4\n", "standardise"),
        ("x,y\n" + "".join(f"{row % 7},{row}\n" for row in range(21)), "standardise"),
    ],
)
def test_only_a_table_that_is_easy_by_hand_keeps_its_own_units(text, scale):
    assert Scene.of(PAGES["gradient_descent"], read(text).data).settings["scale"] == scale


@pytest.mark.parametrize(
    ("text", "target", "reason"),
    [
        ("Survived,Age,Embarked\n0,22,S\n1,38,C\n1,26,S\n", "Survived", "by its name"),
        ("x,y,CLASS,w\n1,2,a,5\n3,4,b,6\n", "CLASS", "by its name"),
        ("y,x1,x2\n1.5,2,3\n4.5,5,7\n", "y", "by its name"),
        ("x,y,colour\n1,2,red\n3,4,blue\n5,1,red\n", "colour", "as the last usable column"),
        ("y,x,colour\n1,2,red\n3,4,blue\n5,1,red\n", "colour", "as the last usable column"),
        (
            "go,x,mail\n" + "".join(f"{n % 2},{n % 2 * 9},p{n}@a.org\n" for n in range(6)),
            "x",
            "as the last usable column",
        ),
        ("a,go,source\n1,yes,web\n5,no,web\n3,no,web\n", "go", "as the last usable column"),
    ],
)
def test_the_target_is_guessed_and_the_guess_is_named(text, target, reason):
    reading = read(text)
    assert reading.data.target == target
    assert reading.every_note[0] == f"“{target}” is guessed to be the target, {reason}."
    assert read(text, target=target).target_guess == ""
    assert reading.target_guess in chalkstep.trace("knn", pd.read_csv(io.StringIO(text))).notes


def test_the_preview_asks_for_the_target_first():
    assert preview(b"a,b\n1,2\n3,4\n").column_controls[0].name == "target"


def test_a_last_column_that_numbers_the_classes_is_the_target():
    data = sample("class_id_last.csv").data
    assert (data.features, data.target) == (("x1", "x2"), "class_id")


def test_letters_that_name_the_rows_are_left_out():
    data = sample("lettered_rows.csv").data
    assert (data.features, data.target) == (("X", "Y"), "Class")
    assert read("size,x,go\nS,1,a\nM,5,b\nL,2,a\nXL,9,b\n").data.features == ("size", "x")


def test_a_word_among_the_first_rows_numbers_is_no_second_header():
    with pytest.raises(BadInput, match="Line 2: “absent” in “Mark” is not a number"):
        sample("word_in_first_row.csv").checked()
    assert len(read("Name,Height,Team\n,cm,\nAnn,150,a\nBo,160,b\nCy,170,a\n").checked()) == 3


@pytest.mark.parametrize(
    "text",
    [
        "| x | go |\n| --- | --- |\n| 1 | yes |\n| 5 | no |\n",
        "|x|go|\n|:-|-:|\n|1|yes|\n|5|no|\n",
        "x | go\n--- | :---:\n1 | yes\n5 | no\n",
        "+---+-----+\n| x | go  |\n+===+=====+\n| 1 | yes |\n| 5 | no  |\n+---+-----+\n",
        "x    go\n---  ---\n1    yes\n5    no\n",
    ],
)
def test_the_rules_of_a_markdown_table_are_no_rows(text):
    assert meaning(read(text).checked()) == meaning(read("x,go\n1,yes\n5,no\n").checked())


def test_a_printed_polars_frame_is_read():
    frame = pl.DataFrame({"a": [1, 5, 2, 7], "b": [3, 1, 4, 9], "go": ["yes", "no"] * 2})
    assert meaning(read(str(frame)).checked()) == meaning(read(frame.write_csv()).checked())


def test_markdown_in_bold_is_a_slip():
    assert read("x,go\n1,yes\n2,yes\n3,**yes**\n9,no\n").data["go"].words == ("no", "yes")


def test_a_markdown_row_of_minus_signs_is_a_row():
    text = "| a | b |\n|-|-|\n| - | + |\n| - | - |\n| + | + |\n|-|-|\n"
    assert read(text).checked()["b"].texts() == ["+", "-", "+", "-"]


def test_among_both_decimal_marks_a_doubtful_cell_is_a_fault():
    with pytest.raises(BadInput, match=r"Line 4: “1\.250” in “x” could be 1\.25 or 1250"):
        read("x;y\n1,5;a\n2,5;b\n1.250;a\n3.5;b\n").checked()


def test_text_that_is_read_as_numbers_is_named():
    frame = pd.DataFrame({"x": [1, 2, 3], "size": ["10", "20", "35"]})
    with pytest.warns(chalkstep.DataWarning, match="“size” is text, and is read as numbers"):
        chalkstep.trace("knn", frame, k=1)
    worded = chalkstep.trace("knn", frame.astype({"size": "category"}), k=1)
    assert worded.predict([2]).tolist() == ["20"]


def test_an_identifier_that_was_the_target_does_not_become_a_feature():
    data = sample("class_list.csv").data.with_target("Name").with_target("Passed")
    assert data.features == ("Hours", "Sleep")


def test_a_name_past_the_limit_is_refused():
    with pytest.raises(BadInput, match="limit of 1,000 characters"):
        read(f"{'a' * (LONGEST_NAME + 1)},b\n1,2\n")


@pytest.mark.parametrize("page", ["knn", "decision_tree", "ensemble"])
def test_three_signs_are_classes(page):
    frame = pd.DataFrame({"a": [3, 4, 1], "b": [3, 3, 1], "y": [1, 1, -1]})
    assert set(chalkstep.trace(page, frame).predict([[3, 2], [0, 0]])) <= {-1, 1}


def test_pca_sets_aside_a_column_called_target():
    frame = pd.DataFrame({"a": [3, 4, 1, 0], "b": [3, 3, 1, 2], "target": [0, 0, 1, 1]})
    assert chalkstep.trace("pca", frame).features == ["a", "b"]
    assert chalkstep.trace("pca", frame.rename(columns={"target": "y"})).features == list("aby")


@pytest.mark.parametrize("make", [pl.DataFrame, pl.LazyFrame, pa.table])
def test_frames_of_other_libraries_are_read_as_pandas_are(make):
    cells = {"a": [3, 4, 1, None], "b": [3.5, 3, 1, 0], "go": ["yes", "yes", "no", "no"]}
    rows = {"b": [3.0, 0.0], "a": [4, 1]}
    result = chalkstep.trace("perceptron", make(cells))
    assert result.model == chalkstep.trace("perceptron", pd.DataFrame(cells)).model
    assert result.predict(make(rows)).tolist() == ["yes", "no"]


@pytest.mark.parametrize("page", ["decision_tree", "naive_bayes", "knn"])
def test_zero_and_one_stand_for_false_and_true(page):
    frame = pd.DataFrame({"member": [True, False] * 3, "go": ["in", "out"] * 3})
    settings = {"k": 1} if page == "knn" else {}
    assert chalkstep.trace(page, frame, **settings).predict([1, 0]).tolist() == ["in", "out"]
    numbered = chalkstep.trace(page, frame.astype({"member": int}), **settings)
    assert numbered.predict([True, False]).tolist() == ["in", "out"]


def test_a_merged_label_is_given_back_in_its_usual_spelling():
    frame = pd.DataFrame({"x": [1, 2, 3, 8, 9], "go": ["yes", "yes", "Yes", "no", "no"]})
    assert chalkstep.trace("knn", frame, k=1).predict([3, 9]).tolist() == ["yes", "no"]
