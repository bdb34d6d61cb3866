"""A file on its way in."""

import json
import subprocess
import sys

import pytest

from chalkstep.engine.protocol.commands import SetControl
from chalkstep.engine.protocol.message import Content, Missing
from chalkstep.engine.protocol.tables import Admitted, Decisions, OfferFile, ReadFile
from chalkstep.engine.sources import loaded
from chalkstep.inputs.dataset import BadInput
from chalkstep.inputs.reader import MOST_BYTES, read_table
from chalkstep.inputs.scene_file import write_scene_file
from tests.inputs.test_reader import workbook
from tests.support.asking import ask, preview, table_of

WALKS = b"sky,km,code,go\nsun,1.5,1,yes\n?,2.5,2,no\nfog,3.5,1,yes\nsun,4.5,2,\n"
RECORDS = [{"a": n, "b": "x"} for n in range(5)]


def changed(content, *changes, **options):
    return preview(content, changes=[SetControl(*change) for change in changes], **options)


def labels(reply):
    return [control.label for control in reply.file_controls]


def test_a_file_travels_once_and_its_table_only_when_taken():
    first = preview(WALKS)
    assert first.table is None
    assert first.notes[:3] == [
        "4 rows and 4 columns.",
        "“go” is guessed to be the target, as the last usable column.",
        "1 row with no “go” will be left out (line 5).",
    ]
    taken = ask(ReadFile("t.csv", Content(first.hash), taking=True)).table
    assert taken.private
    assert loaded(table_of(taken)).data.key == read_table(WALKS, "t.csv").data.key
    assert ask(ReadFile("t.csv", Content("0" * 32))) == Missing()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", b"%PDF-1.4\n%\xe2\xe3\xcf\xd3\n" + bytes(range(256)), "not text"),
        ("a.json", json.dumps(RECORDS).encode(), "JSON"),
        ("a.json", json.dumps(RECORDS, indent=2).encode(), "JSON"),
        ("a", json.dumps({"rows": RECORDS}, indent=2).encode(), "JSON"),
        ("a.json", b"[[1, 2],\n[3, 4]]", "JSON"),
        ("a.csv", b"", "empty"),
    ],
)
def test_a_file_is_refused_in_the_command_lines_words(name, content, cause):
    with pytest.raises(BadInput, match=cause) as refusal:
        read_table(content, name)
    reply = preview(content, name, taking=True)
    assert (reply.fault, reply.table) == (f"{refusal.value} Your current data is unchanged.", None)


def test_a_header_in_brackets_is_no_json():
    assert preview(b"[cm],{kg}\n1,2\n3,4\n").notes[0] == "2 rows and 2 columns."


def test_a_large_file_is_refused_by_its_size_alone():
    assert ask(OfferFile(MOST_BYTES)) == Admitted()
    with pytest.raises(BadInput) as refusal:
        read_table(bytes(MOST_BYTES + 1), "t.csv")
    assert ask(OfferFile(MOST_BYTES + 1)).reason.startswith(str(refusal.value))


def test_choices_add_up_and_lapse_with_the_header():
    reply = changed(
        WALKS,
        ("target", "km"),
        ("features", '["sky", "code"]'),
        ("words", '["sky", "code", "go"]'),
        ("gaps", '["?"]'),
        taking=True,
    )
    data = loaded(table_of(reply.table)).data
    assert (data.target, data.features) == ("km", ("sky", "code"))
    assert (data["code"].words, data["sky"].words) == (("1", "2"), ("fog", "sun"))
    headless = changed(WALKS, ("header", "0"), decisions=reply.decisions)
    assert headless.decisions == Decisions(header=False, gaps=["?"])
    assert len(headless.top.rows) == 5


def test_the_decimal_mark_and_the_sheet_can_be_chosen():
    doubtful = b"a;b\n1,250;x\n2,500;y\n"
    assert preview(doubtful).top.rows[0] == ["1.25", "x"]
    assert changed(doubtful, ("decimal", "point")).top.rows[0] == ["1250", "x"]
    book = workbook(One=[["a", "b"], [1.5, 2], [3, 4]], Two=[["c", "d"], [5.5, 6], [7, 8]])
    assert "Sheet" in labels(preview(book, "t.xlsx"))
    assert changed(book, ("sheet", "Two"), name="t.xlsx").top.rows[0] == ["5.5", "6"]


def test_the_language_hints_at_the_encoding_and_a_wrong_one_can_be_undone():
    content = "x,size\n1,mała\n2,mała\n3,duża\n4,duża\n".encode("cp1250")
    assert preview(content, language="pl-PL").top.rows[0][1] == "mała"
    wrong = changed(content, ("encoding", "utf-8"))
    assert (labels(wrong), wrong.top) == (["Encoding"], None)
    mended = changed(content, ("encoding", "cp1250"), decisions=wrong.decisions)
    assert mended.top.rows[2][1] == "duża"


def test_each_way_round_a_stray_cell_leads_to_a_table():
    content = (
        b"cm,kg,go\n1.5,3,yes\n2.5,5,yes\ntall,4,no\n7.5,9,no\n8.5,7,no\n1.5,6,no\n2.5,1,yes\n"
    )
    stuck = preview(content, taking=True)
    assert (stuck.table, stuck.fault[:22]) == (None, "Line 4: “tall” in “cm”")
    tables = [preview(content, decisions=way.decisions, taking=True).table for way in stuck.ways]
    outcomes = [loaded(table_of(table)).data for table in tables]
    assert [(data["cm"].texts()[2], "cm" in data.features) for data in outcomes] == [
        ("", True),
        ("tall", True),
        ("tall", False),
    ]


def test_a_scenes_file_gives_its_link():
    content = write_scene_file("knn", "data=iris&k=3").encode()
    assert preview(content, "a.Chalkstep").link == "knn?data=iris&k=3"
    assert "not a whole Chalkstep scene" in preview(content[:-9], "a.chalkstep").fault


def test_the_engine_needs_no_pandas():
    script = "import sys, chalkstep.engine; sys.exit('pandas' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
