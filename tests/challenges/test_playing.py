"""Every challenge starts unwon, can be won by gestures, and cannot be won by a cheat."""

from dataclasses import replace

import numpy as np
import pytest

from chalkstep.engine.attempts import attempt_of
from chalkstep.engine.protocol import commands, forms
from chalkstep.running.catalogue import PAGES
from tests.challenges.student import PAGE_OF, Student
from tests.challenges.wins import RING, WINS, side_by_side
from tests.support.films import AWKWARD
from tests.support.scenes import ROOT, scene_of, table

CORE = ("decision_tree", "gradient_descent", "perceptron", "svm", "knn")
DECLARED = {name: PAGES[page].texts.challenges[name] for name, page in PAGE_OF.items()}
WITH_DATA = [name for name in DECLARED if PAGES[PAGE_OF[name]].uses_data]
DRAWN = [name for name in DECLARED if DECLARED[name].points in ("add", "draw")]
FOUL = "This does not count: "
each_challenge = pytest.mark.parametrize("name", DECLARED)


def won(name):
    return WINS[name](Student(name))


def does_not_count(student):
    attempt = student.attempt
    assert (attempt.score, attempt.score_text, attempt.is_won) == (None, "", False), attempt.status
    assert len(f"{attempt.goal} {attempt.hint} {attempt.status}") <= 190
    return attempt.status


def test_each_core_page_has_three_and_each_other_page_one():
    for name, page in PAGES.items():
        assert len(page.texts.challenges) >= (3 if name in CORE else 1), name
    assert len(WINS) == sum(len(page.texts.challenges) for page in PAGES.values())


@each_challenge
def test_it_is_declared_briefly_with_one_bound(name):
    challenge, page = DECLARED[name], PAGES[PAGE_OF[name]]
    assert len(challenge.goal) <= 60 and len(challenge.hint) <= 50
    assert 2 <= " ".join(challenge.explanation.split()).count(". ") + 1 <= 3
    assert np.isfinite([challenge.score.at_least, challenge.score.at_most]).sum() == 1
    assert {*challenge.settings, *challenge.overlooked} <= page.settings.fields.keys()


@each_challenge
def test_it_is_not_won_at_the_start_and_can_be(name):
    student = Student(name)
    start = student.attempt
    assert (start.name, start.is_won, start.is_tried) == (name, False, False)
    assert not start.status.startswith(FOUL)
    end = WINS[name](student).attempt
    assert end.is_won and end.is_tried, end.status
    assert end.score_text in end.status
    if start.score is not None:
        assert (end.score < start.score) == end.lower_is_better


@pytest.mark.parametrize(
    "name", ["beat-id3", "widest-margin", "get-stuck", "rescue-em", "flattest-axis"]
)
def test_it_opens_on_a_step_that_has_the_row_or_the_handle(name):
    student = Student(name)
    (setting,) = DECLARED[name].settings
    student.do(step=student.shown.arrival.step, detail="frame")
    patches = [patch for table in student.parts("Table") for patch in table["patches"]]
    patches += [[handle["setting"]] for handle in student.parts("Handle")]
    assert any(setting in patch for patch in patches)


@pytest.mark.sweep
@each_challenge
def test_no_other_setting_can_help(name):
    """A change to any other control either does not count, or leaves the score alone."""
    student = won(name)
    scene, score, fouls = (student.setup, student.table), student.attempt.score, 0
    for control in student.controls.values():
        setting = control.name.partition(" ")[0]
        is_points = setting in ("size", "noise") and DECLARED[name].points == "draw"
        if setting in DECLARED[name].settings or is_points or not (text := _another(control)):
            continue
        student.setup, student.table = scene
        attempt = student.do(commands.SetControl(control.name, text), detail="frame").attempt
        if attempt.score != score:
            assert does_not_count(student).startswith(FOUL), control.name
            fouls += 1
    assert fouls


def _another(control):
    match control:
        case forms.Select():
            return next((one.value for one in control.options if one.value != control.value), "")
        case forms.Switch():
            return "0" if control.on else "1"
        case forms.Field() if control.stops:
            return control.stops[control.at - 1 if control.at else 1]
    return ""


@pytest.mark.parametrize("name", [name for name in WITH_DATA if DECLARED[name].points != "draw"])
def test_the_points_may_change_only_as_it_says(name):
    rule, columns = DECLARED[name].points, Student(name).data.columns
    other = [one.text(one.values[0]) if one.words else 0.125 for one in columns]
    # No win erases row 1.
    assert does_not_count(won(name).put((1, *other))).startswith(FOUL)
    if rule != "add":
        assert does_not_count(won(name).add(other)).startswith(FOUL)
    if rule != "erase":
        assert does_not_count(won(name).erase(1)).startswith(FOUL)


@pytest.mark.parametrize("name", WITH_DATA)
def test_a_link_cannot_bring_another_dataset(name):
    student = Student(name).do(commands.Open(f"{PAGE_OF[name]}?challenge={name}&data=iris"))
    assert does_not_count(student).startswith(FOUL)


CHEATS = [
    ("fifteen-updates", lambda s: s.drag("start", (1, 1.3)), "leave “Starting weights”"),
    ("fifteen-updates", lambda s: s.choose("epochs", "10"), "as it was"),
    ("fifteen-updates", lambda s: s.choose("rate", "10"), "did not settle"),
    ("one-outlier", lambda s: s.add((4.5, -4.5), (4, -4)), "added 2 points"),
    ("beat-id3", lambda s: s.choose("max_depth", "1"), "as it was"),
    ("staircase", lambda s: s.redraw(*[(n, n, "AB"[n % 2]) for n in range(8)]), "No straight"),
    ("staircase", lambda s: s.redraw(*side_by_side(7, 1)), "14 points"),
    ("staircase", lambda s: s.redraw(*[(n, 0, "ABCDEF"[n]) for n in range(6)]), "two classes"),
    ("staircase", lambda s: s.do(commands.Change({"force": "1"})), "only what the hint says"),
    ("fifty-updates", lambda s: s.put((0, 3.3, 0.6, "A")), "never finish"),
    ("fifty-updates", lambda s: s.redraw((4, 4, "A"), (4.01, 4.01, "B")), "too hard"),
    ("fifty-updates", lambda s: WINS["fifty-updates"](s).add((-4, -4, "A")), "7 points"),
    ("three-points", lambda s: s.redraw((0, 0, "true"), (0, 0, "false")), "place of its own"),
    ("three-points", lambda s: s.erase(1), "can still split"),
    ("widest-margin", lambda s: s.drag("line", (-5, -5), (-5, 5)), "must split"),
    ("widest-margin", lambda s: s.drag("line", (1, 1), (1, 1)), "must split"),
    ("widest-margin", lambda s: s.do(commands.Change({"line": ""})), "must split"),
    ("only-the-support", lambda s: s.erase(*range(3, 20)), "has moved"),
    ("only-the-support", lambda s: s.erase(*range(20)), "no run"),
    ("few-support-vectors", lambda s: s.choose("gamma", "0.01"), "must get none"),
    ("fool-knn", lambda s: s.ask_at(2, 2), "leave “Query point”"),
    ("fool-knn", lambda s: s.choose("k", "1").add((-2, -1.5, "B")), "as it was"),
    ("fool-knn", lambda s: s.add(*[(-2, -1.5, "B")] * 4), "added 4 points"),
    ("fool-knn", lambda s: s.add(*[(-2, -1.5, "B")] * 2), "does not answer B"),
    ("all-wrong", lambda s: s.add(*[(*at, "C") for at in RING]), "16 points"),
    ("miss-nothing", lambda s: s.choose("threshold 0", "1"), "still misses"),
    (
        "slanted-streaks",
        lambda s: s.redraw(*[(*at, "AB"[n % 2]) for n, at in enumerate(RING)]),
        "No straight",
    ),
    ("sneak-past", lambda s: s.set("message", "I see the meeting"), "Keep all"),
    ("smallest-network", lambda s: s.press("hidden", -1), "must get none"),
    ("rescue-em", lambda s: s.choose("k", "5"), "as it was"),
    ("rescue-em", lambda s: s.set("means", ""), "yourself"),
    ("better-test", lambda s: s.choose("specificity", "1"), "by 0.06 in all"),
    ("better-test", lambda s: s.choose("prevalence", "0.5"), "leave “Prevalence”"),
]


@pytest.mark.parametrize(("name", "cheat", "reason"), CHEATS)
def test_a_cheat_does_not_count_and_is_told_why(name, cheat, reason):
    assert reason in does_not_count(cheat(Student(name)))


@pytest.mark.sweep
@pytest.mark.parametrize("name", DRAWN)
def test_any_drawing_is_judged(name):
    labels = Student(name).data.columns[-1].words
    random = np.random.RandomState(0)
    scattered = [[(*random.uniform(-5, 5, 2), "ab"[n % 2]) for n in range(size)] for size in (2, 5)]
    for rows in [*AWKWARD.values(), *scattered]:
        if not all(isinstance(x, int | float) and label in ("a", "b") for x, _, label in rows):
            continue
        points = [(float(x), float(y), label) for x, y, label in rows]
        points = [(x, y, labels[label == "b"]) if labels else (x, y) for x, y, label in points]
        student = Student(name)
        student.redraw(*points) if DECLARED[name].points == "draw" else student.add(*points)
        assert student.attempt.status.endswith(".") and "undefined" not in student.attempt.status


def test_the_manual_names_each_one():
    manual = (ROOT / "docs" / "challenges.md").read_text("utf-8")
    for name, page in PAGES.items():
        assert f"| `{name}` | `{'`, `'.join(page.texts.challenges)}` |" in manual


@pytest.mark.parametrize("place", [0, 7, 20])
def test_added_points_are_measured_wherever_they_are_in_the_table(place):
    start = scene_of("knn", "challenge=fool-knn")
    x, y, labels = start.data.columns
    rows = list(zip(x.values, y.values, labels.texts(), strict=True))
    rows[place:place] = [(-2, -1, "B")] * 3
    data = replace(start.data, columns=table(rows, start.data.names).columns, recipe=None)
    assert attempt_of(replace(start, data=data)).score == 0.5


@pytest.mark.parametrize("optimiser", ["exact", "newton"])
def test_a_jump_to_the_bottom_does_not_get_down_the_valley(optimiser):
    attempt = Student("narrow-valley").choose("optimiser", optimiser).attempt
    assert (attempt.is_won, attempt.status) == (False, "Use plain descent, momentum or Adam.")
