"""What keeps a challenge, and what leaves it."""

from dataclasses import replace

import msgspec
import pytest

from chalkstep.engine.context import Context
from chalkstep.engine.protocol import commands
from chalkstep.engine.protocol.scenes import Share, Show
from chalkstep.engine.sharing import address_of
from chalkstep.running.catalogue import PAGES
from tests.challenges.student import PAGE_OF, Student
from tests.challenges.wins import WINS
from tests.support.user import User, ask, restart


def test_the_menu_lists_them_and_the_command_opens_one():
    user = User("knn?k=9")
    assert user.shown.attempt is None
    first = user.shown.menu.challenges[0]
    assert (first.name, first.goal) == ("fool-knn", "Fool kNN with three points: make it answer B.")
    shown = user.do(commands.UseChallenge(first.name)).shown
    assert shown.arrival and shown.setup == Student(first.name).setup
    assert shown.attempt.goal == first.goal


def test_an_empty_name_leaves_it_and_keeps_the_scene():
    student = WINS["fool-knn"](Student("fool-knn"))
    settings, cells = student.settings, student.data.fingerprint
    shown = student.do(commands.UseChallenge("")).shown
    assert (shown.attempt, shown.arrival) == (None, None) and "challenge" not in shown.address
    assert (student.settings, student.data.fingerprint) == (settings, cells)


def test_a_link_may_add_a_mode_a_step_or_a_setting_to_the_start():
    shown = User("gradient_descent?challenge=fifteen-updates&rate=0.5&present=1&step=2").shown
    assert shown.attempt.status == "It took 1 update."
    assert (shown.arrival.modes, shown.arrival.step) == (["present"], 2)


@pytest.mark.parametrize("name", PAGE_OF)
def test_the_address_and_share_carry_an_attempt_on(name):
    student = WINS[name](Student(name))
    page, attempt = PAGE_OF[name], student.attempt
    address = f"{page}?{student.shown.address.format(state='step=0')}"
    shared = ask(Share(student.scene, page, "step=0")).link
    restart()
    assert User(address).shown.attempt == User(shared).shown.attempt == attempt
    if student.table:
        assert student.do(commands.Open(address, student.table)).attempt == attempt


def test_a_reload_with_a_stored_table_carries_it_on():
    student = WINS["fool-knn"](Student("fool-knn"))
    attempt, address = student.attempt, address_of(Context.of(student.scene).scene, private=True)
    link = f"knn?{address.format(state='step=0', table='mine')}"
    assert student.do(commands.Open(link, student.table)).attempt == attempt


def test_undo_goes_back_to_it():
    student = Student("fifteen-updates")
    before = student.setup, student.table, student.attempt
    assert student.do(commands.UseSample("wave")).attempt is None
    student.setup, student.table, attempt = before
    assert student.do().attempt == attempt


def test_a_point_that_is_drawn_and_erased_again_does_no_harm():
    student = Student("three-points").add((2, 2, "maybe")).erase(1000)
    assert not student.attempt.is_tried
    assert WINS["stop-early"](Student("stop-early")).add((0, 0, "C")).erase(1000).attempt.is_won


def test_looking_about_is_not_a_try():
    student = Student("fifteen-updates").set("notation", "theta")
    attempt = student.do(commands.Change({"query": "1", "vs": "this"})).attempt
    assert attempt.score == 153 and not attempt.is_tried


LEAVING = {
    "a sample": lambda student: student.do(commands.UseSample("blobs")),
    "a preset": lambda student: student.do(commands.UsePreset("A tied vote")),
    "an exercise": lambda student: student.do(commands.NewExercise(1)),
    "a table": lambda student: student.do(commands.UseTable(student.table)),
    "its old table": lambda student: student.do(commands.UseTable(student.table, student.setup)),
    "a page": lambda student: student.go_to("svm"),
    "a page and back": lambda student: student.go_to("svm").go_to("knn"),
    "a page without data and back": lambda student: student.go_to("probability").go_to("knn"),
    "a link": lambda student: student.do(commands.Open("knn?k=3")),
}


@pytest.mark.parametrize("choice", LEAVING)
def test_choosing_something_else_leaves_it(choice):
    student = LEAVING[choice](Student("fool-knn"))
    assert student.attempt is None and "challenge" not in student.shown.address


@pytest.mark.parametrize("rest", ["", "&data=moons"])
def test_an_unknown_name_is_refused(rest):
    refusal = ask(Show(None, [commands.Open(f"knn?challenge=beat-id3{rest}")]))
    assert refusal.reason.startswith(
        "challenge: this page has none called “beat-id3”. Try fool-knn"
    )
    student = Student("fool-knn").do(commands.UseChallenge("nothing"))
    assert "none called “nothing”" in student.shown.notice and student.attempt.name == "fool-knn"


def test_a_folder_without_the_file_has_none():
    texts = replace(PAGES["probability"], name="probability.bayes").texts
    assert texts.challenges == {}


def test_a_misspelt_field_is_named(monkeypatch):
    texts = replace(PAGES["pca"]).texts
    declared = texts._read("challenges.toml").replace("overlooked", "overlook")
    monkeypatch.setattr(texts, "_read", lambda name: declared)
    with pytest.raises(msgspec.ValidationError, match="overlook"):
        _ = texts.challenges
