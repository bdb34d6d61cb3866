from urllib.parse import urlencode

from chalkstep.hosts.streamlit.session import Session

from chalkstep.views.catalogue import PAGES
from tests.support import scene_of, table


def test_a_forced_split_lapses_when_another_page_changes_the_features():
    session = Session()
    session.enter(PAGES["decision_tree"], "data=weather&force=1&criterion=gini")
    session.enter(PAGES["naive_bayes"], "")
    session.enter(PAGES["decision_tree"], "")
    assert session.scene.settings["force"] == "1"
    session.enter(PAGES["naive_bayes"], "")
    session.change({"features": "temperature,humidity"})
    session.enter(PAGES["decision_tree"], "")
    assert session.scene.settings["force"] == ""


def test_each_page_opens_on_its_own_example_until_data_is_chosen():
    session = Session()
    session.enter(PAGES["svm"], "")
    session.change({"C": "10"})
    session.enter(PAGES["gradient_descent"], "")
    assert session.scene.data.fingerprint == scene_of("gradient_descent").data.fingerprint


def test_going_back_to_an_example_does_not_choose_it():
    session = Session()
    session.enter(PAGES["knn"], urlencode(scene_of("knn").params()))
    session.enter(PAGES["svm"], "")
    assert session.scene.data.fingerprint == scene_of("svm").data.fingerprint


def test_a_table_keeps_its_place_in_the_list_when_a_link_brings_it_back():
    session, tables = Session(), [table([(0, 0, "a"), (n, 1, "b")]) for n in (1, 2)]
    for data in [*tables, tables[0]]:
        session.enter(PAGES["knn"], urlencode(scene_of("knn", "", data).params()))
    shelved = [draft.data.fingerprint for draft in session.shelf.values()]
    assert shelved == [data.fingerprint for data in tables]


def test_a_stroke_that_reaches_a_new_server_before_its_link_is_kept():
    data = table([(0, 0, "a"), (1, 1, "b")])
    session, query = Session(), urlencode(scene_of("knn", "", data).params())
    session.enter(PAGES["knn"], query)
    stroke = {
        "lineage": "from the old server",
        "basis": session.scene.data.fingerprint,
        "gone": [],
        "columns": ["x1", "x2", "label"],
        "ranges": [],
        "rows": [[2, 5, 5, "a"]],
        "erased": [],
    }
    request = {"patch": {}, "modes": [], "edits": [stroke]}
    session.take(request | {"id": 1})
    session.take(request | {"id": 2, "link": query})
    assert len(session.scene.data) == 3
