"""A lecturer's own questions, and the links that carry a lesson or choose a scene's parts."""

import numpy as np
import pytest
from hypothesis import given, strategies
from sklearn.neighbors import KNeighborsClassifier

from chalkstep.engine.protocol.commands import Open, UsePreset
from chalkstep.engine.protocol.lessons import ReadLesson, RenderSlide, ShareLesson
from chalkstep.engine.protocol.scenes import Show
from chalkstep.inputs.dataset import BadInput
from chalkstep.inputs.lesson_file import Lesson, OwnQuestion, Slide, read_lesson, write_lesson
from chalkstep.running.catalogue import PAGES
from chalkstep.running.look import Framing
from tests.support.rich import text_in
from tests.support.scenes import run_of, scene_of, seeds
from tests.support.user import User, ask

UPDATES = "perceptron?data=li_hang"
words = strategies.lists(
    strategies.sampled_from(["a $x$", "answer: 2", "- b\n  - c  \nd", "scene: knn", "é"]),
    min_size=1,
).map("\n".join)


def lesson_with(link, fields):
    return ask(ReadLesson(f"chalkstep lesson 4\nscene: {link}\nquestion: Well?\n{fields}".encode()))


def posed(link, fields, scene=None):
    return ask(RenderSlide(lesson_with(link, fields).slides[0], scene)).question


@given(words, words, strategies.lists(words, max_size=3), words)
def test_a_question_reads_back(caption, prompt, choices, because):
    question = OwnQuestion(prompt, "point", "3", tuple(choices), (0,) if choices else (), because)
    lesson = Lesson("T", (Slide("knn?v=3", f"{caption}\n\n  - nested\n\nz", 2, True, question),))
    assert read_lesson(write_lesson(lesson)) == lesson


@pytest.mark.parametrize(
    ("fields", "accepted"),
    [
        ("answer: 12", [[(12, 0)]]),
        ("answer: 1,000", [[(1000, 0)]]),
        ("answer: 1/4, −2.0", [[(0.25, 0.005)], [(-2, 0.02)]]),
        ("answer: 0,5 ± 0,1", [[(0.5, 0.1)]]),
        ("answer: 1,2,3", [[(1, 0)], [(2, 0)], [(3, 0)]]),
        ("answer: 3 ± 0.5", [[(3, 0.5)]]),
        ("answer: 200 +- 5%", [[(200, 10)]]),
        ("answer: {w at step 2}", [[(3, 0.03)], [(3, 0.03)]]),
        ("answer: {b}", [[(-3, 0.03)]]),
        ("answer: {w_2}", [[(1, 0.01)]]),
        ("answer: {wrong}", [[(0, 0)]]),
    ],
)
def test_what_a_number_accepts(fields, accepted):
    assert np.array(posed(UPDATES, fields).accepted) == pytest.approx(np.array(accepted))


@given(seeds)
def test_an_answer_that_names_a_fact_follows_the_scene(seed):
    query = f"data=moons&size=40&noise=0.8&test=0.3&k=3&seed={seed}"
    problem, scene = run_of("knn", query).problem, User(f"knn?{query}").scene
    oracle = KNeighborsClassifier(3).fit(problem.X, problem.y).predict(problem.X_test)
    wrong = int((oracle != problem.y_test).sum())
    assert text_in(posed("knn?test=0.2", "answer: {test_wrong}", scene).answer) == str(wrong)
    assert posed("knn?test=0.2", "goal: {test_wrong} <= 2", scene).is_met == (wrong <= 2)


def test_choices_points_and_places():
    assert posed(UPDATES, "choice: a\nright: b\nright: c").right == [1, 2]
    assert posed(UPDATES, "choice: 3\nchoice: $-3$\nchoice: −3.01\nanswer: {b}").right == [1]
    assert posed("svm?data=li_hang&kernel=linear&margin=hard", "point: {ringed}").points == [1, 3]
    assert posed(UPDATES, "goal: {b} = 0 ± 10").is_met
    either = posed(UPDATES, "point: 1 or 3")
    assert posed(UPDATES, "point: any of {ringed at step 1}").any_one
    assert (either.points, either.any_one) == ([1, 3], True)
    place = posed(UPDATES, "place: (1, 2) ± 0.5")
    assert (place.places, place.reach) == ([[1, 2]], [0.5, 0.5])
    assert posed(UPDATES, "place: 1,2").places == [[1, 2]]


@pytest.mark.parametrize(
    ("fields", "fault"),
    [
        ("", "no answer yet"),
        ("answer: soon", "is no answer"),
        ("answer: 1,234", "is no answer"),
        ("answer: {speed}", "no fact called “speed”. It has"),
        ("answer: {w at step 999}", "ends at step 31"),
        ("answer: {w_3}", "no entry 3"),
        ("choice: a\nchoice: b", "No choice is marked"),
        ("choice: 7\nanswer: {b}", "none of the choices"),
        ("point: 0", "no point 0"),
        ("place: 1", "two coordinates"),
        ("goal: {wrong}", "a fact and its bound"),
    ],
)
def test_a_question_without_an_answer_says_why(fields, fault):
    assert fault in posed(UPDATES, fields).fault
    assert fault in lesson_with(UPDATES, fields).fault


@pytest.mark.parametrize("page", PAGES)
def test_every_fact_that_the_editor_offers_can_be_asked(page):
    link = f"{page}?step=1"
    facts = ask(RenderSlide(lesson_with(link, "").slides[0], lists_facts=True)).facts
    faults = [posed(link, f"answer: {fact.value}").fault for fact in facts]
    assert "" in faults
    assert [fault for fault in faults if fault and "is a word" not in fault] == []


@pytest.mark.parametrize(
    ("fields", "line"),
    [("answer: 1", 3), ("question: a\nanswer: 1\npoint: 2", 5), ("question: a\nbecuase: b", 4)],
)
def test_a_misplaced_field_is_named_by_its_line(fields, line):
    with pytest.raises(BadInput, match=f"Line {line}"):
        read_lesson(f"chalkstep lesson 4\nscene: knn\n{fields}")


def test_a_link_holds_a_whole_lesson():
    lesson = lesson_with(UPDATES, "answer: {w}\nbecause: $x$")
    link = ask(ShareLesson(lesson, "https://a.test/ml/svm/#")).link
    assert link.startswith("https://a.test/ml/perceptron/#v=3&")
    opening = f"perceptron?{link.partition('#')[2]}"
    assert User(opening).shown.arrival.lesson == lesson
    assert "damaged" in ask(Show(None, [Open(opening.replace("lesson=~", "lesson=~A"))])).reason
    long = lesson_with(UPDATES, f"because: {np.random.default_rng(0).bytes(9000).hex()}")
    assert "too large" in ask(ShareLesson(long, "https://a.test")).reason


def test_only_a_link_changes_the_parts():
    user = User("svm?show=stage,player&controls=C,noise&theme=dark&clicks=2")
    assert user.shown.arrival.framing == Framing(("stage", "player"), ("C", "noise"), "dark", 2)
    assert user.do(UsePreset(next(iter(PAGES["svm"].texts.presets)))).shown.arrival.framing is None
    assert User("svm?controls=none").shown.arrival.framing == Framing(controls=())


@pytest.mark.parametrize("query", ["show=plot", "controls=k", "theme=blue", "clicks=-1"])
def test_a_bad_choice_of_parts_is_named(query):
    with pytest.raises(BadInput, match=query.partition("=")[0]):
        scene_of("svm", query)
