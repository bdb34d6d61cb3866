"""What becomes of the other settings when the data, the mode or one control changes."""

import pytest

from chalkstep.engine.protocol.commands import Change, NewExercise, Open, SetControl, UseSample
from chalkstep.engine.setting import reshaped
from tests.support.scenes import scene_of
from tests.support.user import User


def after(link, *patches):
    scene, notice = scene_of(*link.split("?")), ""
    for patch in patches:
        scene, notice = reshaped(scene, patch)
    return scene.settings, notice


@pytest.mark.parametrize(
    ("link", "patch", "name", "value"),
    [
        ("function=x^2&optimiser=line_search", {"data": "line"}, "optimiser", "plain"),
        ("function=x^2&optimiser=line_search", {"function": ""}, "optimiser", "plain"),
        ("function=x^2&optimiser=newton", {"data": "line"}, "optimiser", "newton"),
        ("optimiser=exact", {"function": "x^2"}, "optimiser", "plain"),
        ("data=blobs&loss=hinge", {"data": "cars"}, "loss", "squared"),
        ("data=blobs&loss=hinge", {"data": "moons"}, "loss", "hinge"),
        ("data=blobs", {"data": "iris", "loss": "hinge"}, "loss", "hinge"),
        ("rate=0.01", {"optimiser": "newton"}, "rate", None),
        ("rate=1&optimiser=newton", {"optimiser": "plain"}, "rate", None),
        ("rate=0.01", {"optimiser": "momentum"}, "rate", 0.01),
        ("rate=0.01", {"optimiser": "newton", "rate": "0.5"}, "rate", 0.5),
        ("data=wave&start=1,2&epochs=1", {"degree": "2"}, "scale", "none"),
        ("data=three_pairs", {"degree": "2"}, "scale", "none"),
        ("data=wave&size=20&degree=3&epochs=1", {"degree": "4"}, "scale", "none"),
    ],
)
def test_descent_keeps_only_the_settings_that_still_suit(link, patch, name, value):
    assert after(f"gradient_descent?{link}", patch)[0][name] == value


def test_raising_the_degree_standardises_and_says_so():
    settings, notice = after("gradient_descent?data=wave&size=20", {"degree": "3"})
    assert settings["scale"] == "standardise"
    assert notice == "Scaling: now Standardise, to suit the change."


@pytest.mark.parametrize("page", ["knn", "evaluation"])
@pytest.mark.parametrize(
    ("metric", "kept"), [("given", "euclidean"), ("jaccard", "euclidean"), ("cosine", "cosine")]
)
def test_a_distance_is_left_behind_if_it_cannot_measure_the_new_table(page, metric, kept):
    assert after(f"{page}?data=weather&metric={metric}", {"data": "iris"})[0]["metric"] == kept


@pytest.mark.parametrize(
    ("query", "absent"), [("epochs=1", "line_search"), ("function=x", "exact")]
)
def test_an_optimiser_that_would_be_refused_is_not_listed(query, absent):
    listed = {one.value for one in User(f"gradient_descent?{query}").controls["optimiser"].options}
    assert {"line_search", "exact"} - listed == {absent}


def test_a_change_of_mode_leaves_the_settings_for_images_alone():
    there_and_back = {"start": "given"}, {"start": "auto"}
    assert after("gaussian_mixture?data=digits&k=4", *there_and_back)[0]["k"] == 4
    settings, _ = after("evaluation?data=digits", {"given_rival": "2"})
    assert (settings["question"], settings["max_depth"]) == ("comparison", 10)


def test_a_given_mixture_outlasts_a_page_that_has_no_data():
    user = User("gaussian_mixture?start=given&means=1,7&variances=2,3&query=4")
    before = user.settings
    assert user.go_to("probability").go_to("gaussian_mixture").settings == before


@pytest.mark.parametrize(
    ("link", "command", "notice"),
    [
        ("gradient_descent?data=blobs&loss=hinge", UseSample("iris"), "Loss: now Squared"),
        ("knn?data=weather&metric=jaccard", UseSample("iris"), "now Euclidean"),
        ("knn?data=weather&metric=jaccard", Change({"data": "iris", "metric": "manhattan"}), ""),
        ("gradient_descent?optimiser=exact", SetControl("function", "x^2"), "Optimiser: now Plain"),
        ("gradient_descent?optimiser=newton&rate=1", SetControl("optimiser", "exact"), ""),
        ("gradient_descent?data=iris&loss=hinge", SetControl("loss", "squared"), ""),
    ],
)
def test_a_setting_that_is_left_behind_is_named(link, command, notice):
    said = User(link).do(command).shown.notice
    assert notice in said if notice else not said
    # A slow server gets both in one request.
    assert User(link).do(Open(link, from_file=True), command).shown.notice == said


@pytest.mark.parametrize("function", ["x^2", "x^2+2y^2"])
def test_an_exercise_on_a_line_search_keeps_the_function(function):
    user = User(f"gradient_descent?function={function}&optimiser=line_search").do(NewExercise(1))
    assert (user.settings["function"], user.settings["optimiser"]) == (function, "line_search")


def test_a_given_mixture_has_a_component_for_each_variance():
    user = User("gaussian_mixture?start=given&means=0,0,2,2,4,4&variances=1,2,3")
    assert user.film["count"] == 5


@pytest.mark.parametrize("page", ["knn", "naive_bayes"])
def test_the_query_stays_put_while_points_are_drawn(page):
    def query():
        return [one.text for one in user.controls["query"].controls]

    user = User(f"{page}?data=moons&size=20&vs=this")
    before = query()
    for row in ((20, -4.9, -4.9, "A"), (21, 4.9, 1, "A")):
        user.draw(row)
        assert query() == before
        assert user.settings["vs.query"] == user.settings["query"]
