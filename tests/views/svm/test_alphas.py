"""The picture of the α's and margins has the run's own numbers."""

import numpy as np
import pytest

from chalkstep.algorithms.svm.multiclass import Combined
from chalkstep.algorithms.svm.smo import Chosen, Finished, Updated
from chalkstep.vocabulary.marks import Arrow, Dot, Label, Scatter
from chalkstep.vocabulary.text import num
from tests.support.boards import marks_on, told
from tests.support.scenes import cloud_table, run_of


def labels_of(marks):
    return [mark.text for mark in marks if isinstance(mark, Label)]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("query", ["kernel=linear&C=0.3", "kernel=rbf&C=5"])
def test_each_point_is_at_its_margin_and_its_alpha(seed, query):
    result = run_of("svm", query, cloud_table(seed, rows=20))
    X, picture = result.problem.X, result.view._alphas
    for step, frame in told(result, Chosen | Updated | Finished):
        machine, binary = step.model, step.model.problem
        margins = binary.y * (binary.kernel(X, X) @ machine.weights + machine.b)
        places = np.c_[margins, abs(machine.weights)].clip(picture.low, picture.high)
        rings, points = marks_on(frame, "alphas", Scatter)
        assert (abs(points.points - places) <= (picture.high - picture.low) / 500).all()
        assert np.array_equal(rings.points, points.points[machine.weights != 0])
        beyond = (margins > picture.high[0] + 1e-9).sum()
        assert not beyond or f"{beyond} further →" in labels_of(marks_on(frame, "alphas"))
        if isinstance(step, Finished):
            continue
        dots = marks_on(frame, "alphas", Dot)
        for letter, i, dot in zip("ij", step.pair[:2], dots, strict=True):
            assert dot.at == pytest.approx(places[i], abs=2e-3)
            text = f"{letter}: point {i + 1}, α = {num(abs(machine.weights[i]))}"
            assert text in labels_of(marks_on(frame, "alphas"))
        starts = [arrow.start[1] for arrow in marks_on(frame, "alphas", Arrow)]
        before = step.before.alpha[list(step.pair[:2])] if isinstance(step, Updated) else []
        assert starts == pytest.approx(before, rel=1e-3)


def test_a_crowd_loses_no_place_that_can_be_seen():
    result = run_of("svm", "kernel=linear", cloud_table(0, rows=400))
    ((step, frame),) = told(result, Finished)
    picture, (_, points) = result.view._alphas, marks_on(frame, "alphas", Scatter)
    places = np.c_[step.model.margins, step.model.alpha].clip(picture.low, picture.high)
    for place, colour in zip(places, result.problem.y, strict=True):
        gaps = abs(points.points[points.colours == colour] - place) / (picture.high - picture.low)
        assert gaps.max(axis=1).min() < 0.01


@pytest.mark.parametrize(
    ("query", "limit"),
    [
        ("C=0.05", "limit C = 0.05"),
        ("C=1000", "limit C = 1000 ↑"),
        ("margin=hard", "α has no limit"),
    ],
)
def test_the_limit_is_named_even_where_it_is_out_of_sight(query, limit):
    ((_, frame),) = told(run_of("svm", f"data=six_points&kernel=linear&{query}"), Finished)
    assert limit in labels_of(marks_on(frame, "alphas"))


def test_several_machines_end_in_one_picture():
    ((_, frame),) = told(run_of("svm", "data=three&size=30"), Combined)
    _, points = marks_on(frame, "alphas", Scatter)
    assert len(points.points) == 60 and "all 3 SVMs" in labels_of(marks_on(frame, "alphas"))


def test_the_player_can_jump_to_each_pair_that_brings_a_point_in():
    result = run_of("svm", "kernel=linear", cloud_table(3))
    kept = result.trace.kept
    joins = [
        one.number - 1
        for one in kept
        if isinstance(one.step, Updated) and {*one.step.model.support} - {*one.step.before.support}
    ]
    assert joins and result.events["new point picked"] == joins


def test_the_lift_keeps_the_shapes_and_rings_the_support_vectors():
    result = run_of("svm", "data=circles&size=40&C=10&kernel=quadratic")
    lift = next(panel for panel in result.panels({}) if panel.name == "lifted")
    first, second, rings, _ = lift.traces
    assert lift.leads and (first["text"], second["text"]) == ("●", "▲")
    support = result.problem.X[result.trace.last.model.support]
    assert np.c_[rings["x"], rings["y"]] == pytest.approx(support)
