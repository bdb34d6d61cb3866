"""A textbook's conventions follow the user from page to page, and links carry them."""

import pytest

from chalkstep.engine.protocol import commands
from tests.support.asking import preview, table_of
from tests.support.user import User


def test_only_a_chosen_convention_goes_in_the_book():
    user = User("pca?divisor=n-1")
    assert user.shown.book == user.set("components", "1").shown.book == {}
    assert user.set("divisor", "n").shown.book == {"divisor": "n"}


def test_a_page_takes_the_conventions_that_it_has():
    book = {"divisor": "n-1", "components": "1", "nonsense": "1"}
    user = User("svm").do(commands.GoTo("pca", book=book))
    assert (user.settings["divisor"], user.settings["components"]) == ("n-1", "auto")
    assert "divisor=n-1" in user.shown.address
    assert "conventions are in use" in user.shown.notice
    assert user.do(commands.GoTo("pca", book={"divisor": "n-2"})).settings["divisor"] == "n"


@pytest.mark.parametrize("page", ["gradient_descent", "neural_network", "evaluation"])
@pytest.mark.parametrize(("rows", "scale"), [(6, "none"), (21, "standardise")])
def test_a_hand_sized_table_is_not_scaled(page, rows, scale):
    lines = ["size,price", *(f"{n * n % 7 + 0.5},{300.5 + 7 * n}" for n in range(rows))]
    facts = preview("\n".join(lines).encode(), taking=True).table
    user = User("knn").do(commands.UseTable(table_of(facts))).go_to(page)
    assert user.settings["scale"] == scale


@pytest.mark.parametrize("away", [commands.UseSample("moons"), commands.SetControl("given", "")])
def test_a_threshold_goes_with_the_column_that_it_was_typed_for(away):
    marks = preview(b"mark,passed\n40,no\n55,no\n70,yes\n90,yes\n", taking=True).table
    user = User("evaluation").do(commands.UseTable(table_of(marks)))
    assert user.set("given", "mark").set("threshold", "60").settings["threshold"] == "60"
    assert user.do(away).settings["threshold"] == ""
