"""A quick, seeded run of the fuzzing in benchmarks/, and the files that once took a server down."""

import json
from random import Random

import pytest

from benchmarks import costly
from benchmarks.fuzzing import FEW, attempt, damaged, parsers, swollen
from chalkstep.engine import answer_json
from chalkstep.inputs.dataset import LONGEST_NAME
from chalkstep.running.run import Refused
from tests.support.asking import preview
from tests.support.scenes import attempt as run_of
from tests.support.scenes import table

PARSERS = parsers()


@pytest.mark.parametrize("name", PARSERS)
def test_a_damaged_input_is_read_or_plainly_refused(name):
    parser, random = PARSERS[name], Random(name)
    assert all(attempt(parser, sample) for sample in parser.samples)
    texts = [damaged(random.choice(parser.samples), random) for _ in range(200)]
    texts += [swollen(random.choice(parser.samples), random)(FEW) for _ in range(10)]
    assert True in {attempt(parser, text) for text in texts}


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("unclosed.xlsx", "nested deeper than the limit of 100|may be damaged"),
        ("hidden.xlsx", "more rows than the limit"),
        ("sheets.xlsx", "more sheets than the limit of 1,000"),
        ("nest.ods", "nested deeper than the limit of 100"),
        ("tables.ods", "more sheets than the limit of 1,000"),
        ("long_names.chalkstep", "a name of 400,000 characters"),
    ],
)
def test_a_costly_file_is_refused_by_its_cause(name, cause):
    fault = preview(costly.FILES[name](), name).fault
    assert any(one in fault for one in cause.split("|")), fault


def test_a_workbook_with_entities_is_refused():
    texts = '<!DOCTYPE a [<!ENTITY b "c">]><sst><si><t>&b;</t></si></sst>'
    assert "may be damaged" in preview(costly.xlsx(texts=texts), "t.xlsx").fault


@pytest.mark.parametrize("column", range(2))
def test_a_long_category_or_class_is_refused_but_a_long_message_is_not(column):
    rows = [["sun", "yes"], ["fog", "no"], ["sun", "yes"], ["fog", "no"]]
    rows[0][column] = "x" * (LONGEST_NAME + 1)
    refused = run_of("decision_tree", data=table(rows, ("sky", "go")))
    assert "The limit for a name, a class or a category is 1,000." in str(refused.refusal)
    messages = table([("win a prize " * 200, "spam"), ("see you at six", "ham")], ("text", "kind"))
    assert not isinstance(run_of("naive_bayes", data=messages), Refused)


@pytest.mark.parametrize("place", ["request", "source", "change"])
def test_deep_json_is_refused_by_its_cause(place):
    deep = '{"kind": "Stroke", "unknown": ' + "[" * 100_000
    source = {"kind": "Content", "text": deep if place == "source" else '{"name": "and"}'}
    changes = [{"kind": "Content", "text": f"[{deep}"}]
    request = json.dumps({"kind": "Describe", "table": {"source": source, "changes": changes}})
    reply = answer_json(deep.replace("Stroke", "Describe") if place == "request" else request)
    assert "nested too deeply" in json.loads(reply)["reason"]
