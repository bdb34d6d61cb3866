"""The question bank, read as Moodle's importer reads it. No live Moodle takes part."""

import base64
import re
from html import unescape
from itertools import islice
from random import Random
from xml.etree.ElementTree import fromstring

import pytest

from chalkstep.engine.exercises import variants
from chalkstep.exports.answers import Variant, row_numbers
from chalkstep.exports.moodle import question_bank
from chalkstep.paper.paper import Paper
from chalkstep.running.catalogue import PAGES
from chalkstep.vocabulary.blocks import Note, formula
from chalkstep.vocabulary.questions import Choice, Quantity, Selection
from tests.support.scenes import run_of, scene_of, table

LINK = "https://example.edu/knn?a=1&b=@2"
# Within a gap, ~ # and } are special unless they follow a backslash. Only some versions also
# spare them after an ampersand.
UNESCAPED = r"(?<!\\)"
GAP = re.compile(rf"\{{\d*:([A-Z_]+):(.+?){UNESCAPED}\}}", re.DOTALL)
AWKWARD = [
    *("{1:NM:=3}", "{#1}", "$$x$$", r"\(x\)", r"\[x\]", "@@PLUGINFILE@@/a.png", "]]>"),
    *(
        "<script>a</script>",
        "=a~b#c}",
        "%50%",
        "&amp;",
        "&#125;",
        "a&",
        "<=50K",
        "it's",
        "b\\",
        "\\}",
    ),
]


def gaps_in(text):
    """Each gap's type, and its alternatives as (share of the mark, text)."""
    for kind, body in GAP.findall(text):
        assert not re.search(UNESCAPED + "#", body), "It would be taken as feedback."
        found = (
            re.fullmatch(r"(=|%(-?\d+)%)?(.+)", one) for one in re.split(UNESCAPED + "~", body)
        )
        yield kind, [(1 if m[1] == "=" else int(m[2] or 0) / 100, decoded(m[3])) for m in found]


def decoded(option):
    return re.sub(r"\\([}#~])", r"\1", unescape(option))


def shown(html):
    return unescape(re.sub("<[^>]*>", "", html))


def accepts(alternatives, typed):
    pairs = (map(float, text.split(":")) for share, text in alternatives if share == 1)
    return any(abs(typed - value) <= margin for value, margin in pairs)


def imported(questions, statement=(), title="Quiz", data=None):
    class Made(Paper):
        def statement(self):
            return iter(statement)

        def questions(self):
            return questions

    query = "" if data else "data=and"
    paper = Made(run_of("perceptron", query, data), scene_of("perceptron", query, data).settings)
    return fromstring(question_bank(title, [Variant(paper, LINK)]))


def text_in(bank):
    return bank.findtext("question[@type='cloze']/questiontext/text")


@pytest.mark.parametrize("page", PAGES)
def test_the_key_s_answers_earn_full_marks_and_others_do_not(page):
    papers = [one.paper for one in islice(variants(scene_of(page), Random(1), {}), 2)]
    category, *questions = fromstring(question_bank("Week 1", [Variant(p, LINK) for p in papers]))
    assert category.findtext("category/text") == "$course$/top/Week 1"
    for paper, element in zip(papers, questions, strict=True):
        text = element.findtext("questiontext/text")
        gaps = gaps_in(text)
        for question in paper.questions():
            assert question.prompt in shown(text)
            if isinstance(question, Quantity):
                assert len(set(question.names)) == len(question.values)
                for value in question.values:
                    kind, alternatives = next(gaps)
                    typed = value if isinstance(value, int) else float(f"{value:.3g}")
                    assert kind == "NUMERICAL" and accepts(alternatives, typed)
                    wrong = [0, -value, 1.3 * value] if value else [0.01]
                    assert not any(accepts(alternatives, one) for one in wrong)
                continue
            kind, alternatives = next(gaps)
            right = [shown(option) for share, option in alternatives if share == 1]
            if isinstance(question, Choice):
                assert kind.startswith("MULTICHOICE") and len(alternatives) > 1
                assert right == [question.options[place] for place in question.right]
            else:
                assert kind.startswith("MULTIRESPONSE")
                assert right == [str(number) for number in row_numbers(paper, question.rows)]
        assert next(gaps, None) is None
        assert not re.search("example.edu|<a |<math|<svg", text)
        assert LINK in unescape(element.findtext("generalfeedback/text"))
        files = {one.get("name"): one.text for one in element.iterfind("questiontext/file")}
        assert re.findall('src="@@PLUGINFILE@@/(.*?)"', text) == list(files)
        assert len(files) == bool(paper.posed_figure())
        assert all(fromstring(base64.b64decode(one)).tag.endswith("svg") for one in files.values())


@pytest.mark.parametrize(
    ("value", "worked", "right", "wrong"),
    [
        (12.34, (), [12.3, 12.45], [12.2, 12.5]),
        (0.1234, (), [0.12, 0.128], [0.13, 0.118]),
        (0.002, (), [0.002, 0.0021], [0, -0.002, 0.003]),
        (-3e-9, (), [-3e-9], [0, 3e-9]),
        (0.0, (), [0, 0.004], [0.01]),
        (1.0, (), [0.999], [0.98]),
        (2375.0, (), [2375, 2380], [2400]),
        (2375, (), [2375], [2375.1, 2380]),
        (0.5, [0.53], [0.5, 0.53], [0.55]),
    ],
)
def test_tolerances(value, worked, right, wrong):
    ((_, alternatives),) = gaps_in(text_in(imported([Quantity("Find x.", ["x"], [value], worked)])))
    assert [one for one in right + wrong if accepts(alternatives, one)] == right


def test_ticking_every_row_earns_nothing_and_an_allowed_row_costs_nothing():
    ((_, alternatives),) = gaps_in(text_in(imported([Selection("Which?", [0, 3], [1])])))
    assert alternatives == [(1, "1"), (0, "2"), (-1, "3"), (1, "4")]


@pytest.mark.parametrize("awkward", AWKWARD)
def test_users_text_stays_text(awkward):
    data = table([(0, 1, awkward), (1, 0, "other\x01")], (awkward, "x", "label"))
    statement = [Note(awkward), formula("y = @", awkward)]
    questions = [Choice(awkward, [awkward, "b"], [1]), Quantity("Find it.", [awkward], [1.5])]
    bank = imported(questions, statement, f"a/{awkward}", data)
    text = text_in(bank)
    (_, options), _ = gaps_in(text)
    assert [(share, shown(option)) for share, option in options] == [(0, awkward), (1, "b")]
    assert shown(GAP.sub("", text)).count(awkward) >= 5
    # MathJax looks for its delimiters in each stretch of text between tags.
    html = GAP.sub(options[0][1].replace("\\", r"\\"), text)
    stretches = "\n".join(map(unescape, re.split("<[^>]*>", html)))
    assert re.findall(r"\$\$|\\[][()]", stretches) == [r"\(", r"\)"]
    assert "{#" not in text and "<script" not in html and html.count("@@PLUGINFILE@@") == 1
    _, _, name = re.split("(?<!/)/(?!/)", bank.findtext("question/category/text"))
    assert unescape(name.replace("//", "/")) == f"a/{awkward}"
