"""What every page's answer key does. A new page is picked up by itself."""

import re

import pytest

from chalkstep.exports.solution import solution
from chalkstep.exports.step_range import read_range
from chalkstep.inputs.dataset import BadInput
from chalkstep.running.run import Run
from tests.exports.test_formats import HOSTILE, HOSTILE_DATA
from tests.support.films import AWKWARD, DATA_PAGES
from tests.support.scenes import attempt, run_of, scene_of, table


@pytest.mark.parametrize(
    ("text", "steps"),
    [
        ("3:10", range(3, 11)),
        (" 3 to 10 ", range(3, 11)),
        ("3–10", range(3, 11)),
        ("7", range(7, 8)),
        ("0:0", range(1)),
        (":2", range(3)),
        ("18:", range(18, 20)),
        ("0:end", range(20)),
        ("5:900", range(5, 20)),
    ],
)
def test_a_range_includes_both_its_ends(text, steps):
    assert read_range(text, 20) == steps


@pytest.mark.parametrize(
    ("text", "reason"), [("20:30", "ends at step 19"), ("9:3", "backwards"), ("1,2", "such as")]
)
def test_a_bad_range_says_why(text, reason):
    with pytest.raises(BadInput, match=reason):
        read_range(text, 20)


def test_a_range_has_each_of_its_steps_in_full_even_in_a_long_run_s_gap():
    result, settings = run_of("perceptron", "data=xor"), scene_of("perceptron", "data=xor").settings
    kept = {one.number for one in result.trace.kept}
    start = next(number for number in range(result.trace.count) if number not in kept)
    text = solution(result, settings, "markdown", steps=range(start, start + 4))
    assert re.findall(r"### Step ([\d,]+)", text) == [f"{start + n:,}" for n in range(4)]


@pytest.mark.parametrize("page", DATA_PAGES)
def test_users_text_stays_text_in_a_printable_key(page):
    result = attempt(page, "", HOSTILE_DATA)
    text = solution(result, scene_of(page, "", HOSTILE_DATA).settings, "html", HOSTILE)
    assert "<img" not in text
    assert "&lt;img src=x" in text


@pytest.mark.sweep
@pytest.mark.parametrize("page", DATA_PAGES)
def test_any_awkward_table_that_runs_has_a_key(page):
    for name, rows in AWKWARD.items():
        if isinstance(result := attempt(page, "", table(rows)), Run):
            text = solution(result, scene_of(page, "", table(rows)).settings, "latex")
            assert "{Answer}" in text
            assert not re.search(r"\b(nan|inf)\b", text), name


@pytest.mark.parametrize(
    ("page", "query", "wanted"),
    [
        ("decision_tree", "data=restaurant", "| Bar | 1.000 | 0.000 |"),
        ("knn", "data=moons&k=45", "of the 45 neighbours."),
        ("ensemble", "data=moons&rounds=50&query=0,0", "Shown: 6 of the 50 trees."),
    ],
)
def test_a_key_has_a_whole_table_or_counts_what_it_leaves_out(page, query, wanted):
    assert wanted in solution(run_of(page, query), scene_of(page, query).settings, "markdown")
