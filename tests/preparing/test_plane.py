import pytest

from chalkstep.engine.films import whole_film
from tests.support.scenes import decoded_film, run_of, scene_of, table

PILED = table([(0, 0, "a"), (0, 0, "b"), (0, 0, "b"), (1, 1, "a"), (1, 1, "a"), (2, 0, "b")])


def pile_labels(scene):
    film = decoded_film(whole_film(scene))
    labels = (film["parts"][pile["$"]] for pile in film["content"]["stage"]["marks"])
    return {tuple(label["at"]): label["text"] for label in labels}


@pytest.mark.parametrize(
    ("page", "query", "mixed"), [("knn", "k=1", "1●  2▲"), ("k_means", "k=2", "×3")]
)
def test_points_in_one_place_are_counted(page, query, mixed):
    assert pile_labels(scene_of(page, query, PILED)) == {(0, 0): mixed, (1, 1): "×2"}


def test_a_crowded_plane_has_no_counts():
    assert pile_labels(scene_of("knn", "data=iris")) == {}


def test_amounts_that_are_taken_as_classes_are_mentioned():
    prices = table([(0, 0, 10), (1, 0, 25), (0, 1, 40)], ("x1", "x2", "price"))
    (note,) = run_of("perceptron", data=prices).problem.notes
    assert "price" in note and "taken as a class" in note
    assert run_of("perceptron", "data=and").problem.notes == ()
