"""What reads alike on every page."""

from random import Random

import pytest

from chalkstep.engine.exercises import exercise_after
from chalkstep.figures import legend
from chalkstep.figures.figure import Options, figure
from chalkstep.running.catalogue import PAGES
from chalkstep.running.film import _spare_label
from chalkstep.views.neural_network.epochs import ends
from tests.support.scenes import frames_of, run_of, scene_of, table

DATA_PAGES = [name for name, page in PAGES.items() if page.uses_data]


@pytest.mark.parametrize("page", DATA_PAGES)
def test_an_exercise_names_its_columns_as_a_drawing_does(page):
    names = exercise_after(scene_of(page), Random(0)).data.names
    assert all(name.isascii() for name in names)


@pytest.mark.parametrize("page", DATA_PAGES)
def test_no_two_entries_of_a_black_and_white_legend_look_alike(page, monkeypatch):
    run, settings, swatches, column = run_of(page), scene_of(page).settings, [], legend.column

    def noting(entries, *rest):
        swatches[:] = [repr(entry.swatch) for entry in entries if entry.swatch]
        return column(entries, *rest)

    monkeypatch.setattr(legend, "column", noting)
    figure(run, settings, 2, "stage", Options(colour=False))
    assert len(set(swatches)) == len(swatches) > 0


@pytest.mark.parametrize("names", [("x1", "x2"), ("x₁", "x₂"), ("X1", "x_2")])
def test_the_network_does_not_define_an_input_by_its_own_name(names):
    data = table([(1, 2, "a"), (2, 1, "b")], (*names, "label"))
    setup = run_of("neural_network", "epochs=1", data).view.setup
    assert ends(setup).text.startswith("Inputs: x₁ and x₂.")


@pytest.mark.parametrize("page", ["perceptron", "svm"])
@pytest.mark.parametrize(("labels", "is_told"), [(("+1", "−1"), False), (("b", "a"), True)])
def test_a_class_is_told_its_y_unless_that_is_its_name(page, labels, is_told):
    run = run_of(page, data=table([(1, 2, labels[0]), (2, 1, labels[1])]))
    assert ("(y = +1)" in frames_of(run)[0].sentence) == is_told


def test_a_new_class_is_named_as_the_others_are():
    assert [_spare_label(labels) for labels in (["A", "B"], ["N", "Y"])] == ["C", "class 3"]
