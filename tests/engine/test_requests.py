"""The engine remembers no user: a request names all that its answer depends on."""

import subprocess
import sys
from random import Random

import msgspec
import pytest
from msgspec.structs import replace

from chalkstep.engine import HANDLERS, answer_json, films, showing
from chalkstep.engine.protocol import commands, forms, typescript
from chalkstep.engine.protocol.message import Content, Missing, Refusal
from chalkstep.engine.protocol.scenes import Share, Show
from chalkstep.engine.protocol.state import SceneState, Stroke, Table
from chalkstep.engine.protocol.tables import Describe
from chalkstep.engine.sources import source_of
from chalkstep.engine.spare_time import SpareTime
from chalkstep.running.catalogue import PAGES
from tests.support.scenes import scene_of, table
from tests.support.user import User, ask, restart

DATA_PAGES = [name for name, page in PAGES.items() if page.uses_data]
OWN = table([(0, 0, "a"), (1, 1, "b"), (2, 0, "a")])


def link_of(user):
    return f"{user.setup.page}?{user.shown.address.replace('{state}', 'step=0')}"


def test_the_player_s_types_are_those_of_the_protocol():
    for path, text in typescript.declarations(HANDLERS).items():
        assert path.read_text("utf-8") == text, "Run `make types`."


def test_the_engine_needs_neither_streamlit_nor_pandas():
    script = (
        "import sys; sys.modules.update(streamlit=None, starlette=None, pandas=None);"
        "from chalkstep.engine import answer_json;"
        """print(answer_json('{"kind": "Show", "scene": null, "commands": '
        '[{"kind": "Open", "link": "svm"}]}')[:15])"""
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert b'"kind":"Shown"' in done.stdout


def some_command(user, random):
    control = random.choice(list(user.controls.values()))
    match control:
        case forms.Field(stops=[_, *_] as stops):
            # The low end, as more points and epochs only take longer.
            return commands.SetControl(control.name, random.choice(stops[: 1 + len(stops) // 2]))
        case forms.Select(options=options):
            return commands.SetControl(control.name, random.choice(options).value)
        case forms.Switch(on=on):
            return commands.SetControl(control.name, str(int(not on)))
        case forms.Counter():
            return commands.Nudge(control.name, random.choice([-1, 1]))
    return commands.Change({"vs": random.choice(["this", "none"])})


@pytest.mark.parametrize("page", PAGES)
def test_a_restart_a_batch_and_a_link_all_give_the_same_scene(page):
    random, user = Random(page), User(f"{page}?{PAGES[page].exercise}")
    start, orders = user.scene, []
    for _ in range(6):
        orders.append(some_command(user, random))
        assert user.do(orders[-1]).shown.faults == {}
    restart()
    at_once = ask(Show(start, orders))
    assert (at_once.films, at_once.address) == (user.shown.films, user.shown.address)
    assert user.do().shown.films == at_once.films
    assert User(link_of(user)).shown.address == at_once.address


def test_a_table_goes_by_its_hash_until_the_engine_forgets_it():
    user, source = User("knn?k=1"), source_of(OWN)
    named = Show(user.scene, [commands.UseTable(Table(Content(source.hash)))])
    assert ask(named).table.rows == 3
    restart()
    assert ask(named) == Missing()
    assert user.do(commands.UseTable(Table(source))).shown.table.rows == 3
    assert ask(named).table.rows == 3


def test_a_text_cannot_be_passed_off_under_another_s_hash():
    mine, theirs = source_of(OWN), source_of(table([(5, 5, "a")]))
    restart()
    ask(Describe(Table(Content(mine.hash, theirs.text))))
    assert ask(Describe(Table(Content(mine.hash)))) == Missing()


def test_new_rows_follow_in_the_order_of_their_ids_and_keep_them():
    user = User("knn?data=moons&size=4&k=1").draw((10**15 + 1, 1, 1, "A"), (10**15, 2, 2, "C"))
    assert user.draw((2, 0.5, 0.5, "B"), erased=[0]).shown.ids == [1, 2, 3, 10**15, 10**15 + 1]
    data = scene_of("knn", link_of(user).partition("?")[2]).data
    assert list(zip(data["x1"].texts(), data["class"].texts(), strict=True))[1::2] == [
        ("0.5", "B"),
        ("2", "C"),
    ]


def test_a_class_keeps_its_colour_when_an_earlier_one_is_drawn_over():
    user = User("knn?data=and&k=1")
    columns = [*user.table.choices.features, user.table.choices.target]
    stroke = Stroke(columns, [(9, [2, 2, "fourth"])], labels=["third", "fourth"])
    user.table = replace(user.table, changes=[stroke])
    assert user.do().film["stage"]["colours"][-1] == 3


def test_drawing_on_a_sample_brings_in_no_other_column_and_auto_can_be_chosen_after():
    user = User("knn?data=iris")
    columns = ("petal_length", "petal_width", "species")
    assert user.draw((500, 3, 1, "setosa"), columns=columns).settings["columns"] == "plane"
    assert user.go_to("svm").settings["columns"] == "plane"
    assert user.set("columns", "auto").do().settings["columns"] == "auto"


@pytest.mark.parametrize("drawn_before", [False, True])
def test_an_old_address_opens_on_the_newest_drawing_with_its_own_settings(drawn_before):
    user = User("perceptron?data=blobs&size=4&rate=0.5")
    old = link_of(user.draw((7, 1, 1, "A")) if drawn_before else user)
    user.set("rate", "2").draw((7, 1, 1, "A"), (8, 2, 2, "B"))
    user.do(commands.Open(old, user.table))
    assert (user.shown.table.rows, user.shown.table.key, user.settings["rate"]) == (
        6,
        "mine",
        "0.5",
    )


def test_a_private_table_enters_a_link_only_by_share():
    user = User("knn?k=1").do(commands.UseTable(Table(source_of(OWN), key="k", private=True)))
    assert "&stored={table}&" in user.shown.address
    assert "points" not in user.shown.address and "label" not in user.shown.address
    assert "another browser" in ask(Show(None, [commands.Open(link_of(user))])).reason
    assert user.do(commands.Open(link_of(user), user.table)).shown.table.rows == 3
    shared = ask(Share(user.scene, "knn", "step=1"))
    assert "contains your data" in shared.contents
    assert User(shared.link).shown.table.identity == user.shown.table.identity


def test_what_is_made_from_a_private_table_is_private():
    user = User("pca").do(commands.UseTable(Table(source_of(OWN), key="k", private=True)))
    shown = user.do(commands.Keep("derived")).shown
    facts = shown.table
    assert f"“{facts.label}”, is now in use" in shown.notice
    assert (facts.key, facts.private, facts.choices.features) == ("", True, ("PC1", "PC2"))


def test_a_forced_split_lapses_when_another_page_changes_the_features():
    user = User("decision_tree?data=weather&force=1&max_depth=3").go_to("naive_bayes")
    assert user.go_to("decision_tree").settings["force"] == "1"
    user.go_to("naive_bayes").do(commands.Change({"features": "temperature,humidity"}))
    settings = user.go_to("decision_tree", same_table=False).settings
    assert (settings["force"], settings["max_depth"]) == ("", "3")


def test_a_shape_s_seed_does_not_stay_behind_on_another_page():
    user = User("svm?data=moons&size=10&seed=7").go_to("knn").do(commands.UseSample("iris"))
    assert user.go_to("svm", same_table=False).settings["seed"] == "0"


@pytest.mark.parametrize("page", DATA_PAGES)
def test_a_page_s_own_example_is_known_however_it_is_reached(page):
    user = User(page)
    assert user.shown.example and User(link_of(user)).shown.example
    assert not user.do(commands.UseSample("and")).shown.example


def test_a_bad_command_changes_nothing_and_the_next_is_carried_out():
    user = User("knn?data=moons&size=10")
    user.do(commands.Change({"k": "0"}), commands.SetControl("metric", "manhattan"))
    assert user.shown.notice.startswith("k must be")
    assert (user.settings["k"], user.settings["metric"]) == ("5", "manhattan")


def test_a_lesson_s_scene_on_another_page_stays_presented():
    user = User("knn").do(commands.Open("svm?data=and&step=2", from_file=True), modes=["present"])
    assert (user.setup.page, user.shown.arrival.step) == ("svm", 2)
    assert user.shown.arrival.modes == ["present"]


def test_an_exercise_follows_from_its_seed():
    scene = User("perceptron").scene
    first, again, other = (ask(Show(scene, [commands.NewExercise(n)])) for n in (1, 1, 2))
    assert first.address == again.address != other.address


def test_each_detail_sends_no_more_than_it_must(monkeypatch):
    user = User("perceptron?data=and")

    def sent(detail, rate):
        film = user.do(commands.SetControl("rate", rate), detail=detail, step=10).film
        return [frame[0] for frame in film["frames"]], film["panels"] is not None, film["whole"]

    restart()
    assert sent("frame", "2") == ([10], False, False)
    monkeypatch.setattr(showing, "SPARE_TIME", SpareTime(share=0, most=1e-9))
    assert sent("settled", "3") == (list(range(64)), True, True)
    assert sent("settled", "4") == ([8, 9, 10, 11, 12], True, False)
    assert sent("whole", "4") == (list(range(64)), True, True)


def test_notes_that_take_further_runs_wait_for_the_panels():
    user = User("k_means?data=three&size=30&noise=0&seed=35")
    quick, settled = (user.do(detail=detail).film for detail in ("frame", "settled"))
    assert quick["notes"] == settled["notes"][: settled["dataNotes"]] != settled["notes"]


def test_strokes_do_not_push_out_what_a_link_opened(monkeypatch):
    restart()
    monkeypatch.setattr(films.RUNS.passing, "most_bytes", 3_000_000)
    user = User("knn?data=moons&size=10")
    opened = films.RUNS.opened.bytes
    for row in range(10, 20):
        user.draw((row, row / 10, 0, "A"), detail="frame")
    assert (films.RUNS.opened.bytes, films.RUNS.passing.bytes <= 3_000_000) == (opened, True)


@pytest.mark.parametrize(
    "request_", [b"", b"[]", b'{"kind": "Nothing"}', b'{"kind": "Show", "scene": null}']
)
def test_nonsense_is_refused(request_):
    assert msgspec.json.decode(answer_json(request_), type=Refusal).reason


def test_a_damaged_scene_is_refused():
    user = User("knn")
    damaged = replace(user.setup, settings=user.settings | {"k": "a million"})
    assert "damaged" in ask(Show(SceneState(damaged, user.table))).reason


def test_a_query_that_the_run_is_about_stays_from_shape_to_shape():
    user = User("knn?data=moons&query=1,2").do(commands.UseSample("blank"))
    assert user.settings["query"] == "1,2"
    assert user.do(commands.UseSample("iris")).settings["query"] == ""


@pytest.mark.parametrize("query", ["zoom=1,2,3", "zoom=2,1,0,1", "zoom=0,nan,0,1", "numbers=all"])
def test_a_bad_look_is_named(query):
    assert ask(Show(None, [commands.Open(f"knn?{query}")])).reason.startswith(query.split("=")[0])
