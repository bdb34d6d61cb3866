from tests.support import scene_of
from ui.session import Session
from views.catalogue import VIEWS


def test_a_forced_split_lapses_when_another_page_changes_the_features():
    session = Session()
    session.enter(VIEWS["decision_tree"], "data=weather&force=1&criterion=gini")
    session.enter(VIEWS["naive_bayes"], "")
    session.enter(VIEWS["decision_tree"], "")
    assert session.scene.settings["force"] == "1"
    session.enter(VIEWS["naive_bayes"], "")
    session.change({"features": "temperature,humidity"})
    session.enter(VIEWS["decision_tree"], "")
    assert session.scene.settings["force"] == ""


def test_each_page_opens_on_its_own_example_until_data_is_chosen():
    session = Session()
    session.enter(VIEWS["svm"], "")
    session.change({"C": "10"})
    session.enter(VIEWS["gradient_descent"], "")
    assert session.scene.data.fingerprint == scene_of("gradient_descent").data.fingerprint
