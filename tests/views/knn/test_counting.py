"""The answer comes from the count that the steps show, by the functions that the pane shows."""

import pytest

from chalkstep.algorithms.knn import Counted, Neighbours
from chalkstep.views.knn.paper import KnnPaper
from tests.support.scenes import run_of, scene_of, steps_of


@pytest.mark.parametrize("data", ["moons", "line"])
@pytest.mark.parametrize("weighting", ["equal", "distance"])
def test_the_answer_is_decided_from_the_running_total(data, weighting):
    result = run_of("knn", f"data={data}&size=30&k=11&weighting={weighting}")
    view, total = result.view, steps_of(result, Counted)[-1].total
    assert view.last.total is total
    assert view.last.answer == view.model.answer(total, view.query.nearest, view.query.weights)
    assert view.last.answer == pytest.approx(view.model.predict(view.query.q[None])[0], rel=1e-14)
    assert {Neighbours.contribution, Neighbours.answer} <= set(view.code)
    assert Neighbours.tally not in view.code


def test_the_statement_says_that_test_rows_cannot_be_neighbours():
    query = "data=moons&size=12&test=0.25"
    paper = KnnPaper(run_of("knn", query), scene_of("knn", query).settings)
    assert "Test rows cannot be neighbours." in list(paper.statement())[-1].text
