"""The picture of the neighbours has the run's own numbers."""

import numpy as np
import pytest

from chalkstep.algorithms.knn import Counted, Decided, Measured, Ranked
from chalkstep.vocabulary.marks import Dot, Path, Scatter, Text
from chalkstep.vocabulary.text import num
from tests.support.boards import marks_on, texts_on, told
from tests.support.scenes import cloud_table, run_of, table

QUERY = np.array([0.123, -0.457])


def ran(seed, query, **shape):
    result = run_of("knn", f"query=0.123,-0.457&{query}", cloud_table(seed, **shape))
    return result, np.linalg.norm(result.problem.X - QUERY, axis=1)


def listed_in(frame):
    """Each row's number and distance, from the top."""
    texts = [mark for mark in marks_on(frame, "neighbours", Text) if mark.style == "model"]
    numbers = [mark for mark in texts if mark.text.isdigit() and mark.align == "left"]
    distances = {mark.at[1]: mark.text for mark in texts if mark.align == "right"}
    numbers.sort(key=lambda mark: -mark.at[1])
    return [(int(mark.text), distances[mark.at[1]]) for mark in numbers]


@pytest.mark.parametrize("seed", range(4))
def test_while_measuring_the_nearest_so_far_are_in_order(seed):
    result, distances = ran(seed, "k=3", rows=30)
    for step, frame in told(result, Measured):
        order = np.argsort(distances[: step.i + 1])[:9]
        assert listed_in(frame) == [(i + 1, num(distances[i])) for i in order]
        assert texts_on(frame, "neighbours")[-1].startswith(
            f"point {step.i + 1}: d = {num(distances[step.i])}"
        )


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("k", [1, 5, 25])
@pytest.mark.parametrize("weighting", ["equal", "distance"])
def test_the_cut_comes_after_k_and_the_votes_add_up(seed, k, weighting):
    result, distances = ran(seed, f"k={k}&weighting={weighting}", classes=4)
    order, y = np.argsort(distances), result.problem.y
    for step, frame in told(result, Ranked):
        rows = marks_on(frame, "neighbours", Scatter)[0]
        (cut,) = (path for path in marks_on(frame, "neighbours", Path) if path.style == "margin")
        assert (rows.points[:, 1] > cut.points[0, 1]).sum() == k
        assert np.array_equal(rows.colours, y[order[: len(rows.colours)]])
        counted = order[: {Ranked: 0, Decided: k}.get(type(step), getattr(step, "place", 0) + 1)]
        weights = 1 / distances[counted] if weighting == "distance" else None
        votes = np.bincount(y[counted], weights, minlength=4)
        assert {f"c{c}: {num(votes[c])}" for c in range(4)} <= {*texts_on(frame, "neighbours")}
        if not isinstance(step, Counted):
            assert f"and {40 - len(rows.points)} more, further away" in texts_on(
                frame, "neighbours"
            )


@pytest.mark.parametrize("seed", range(3))
def test_a_regression_shows_its_mean_only_at_the_end(seed):
    result, distances = ran(seed, "k=4&columns=all", classes=0)
    mean = result.problem.y[np.argsort(distances)[:4]].mean()
    for step, frame in told(result, Ranked):
        is_last = isinstance(step, Decided)
        assert ({"mean", num(mean)} <= {*texts_on(frame, "neighbours")}) == is_last
        assert len(marks_on(frame, "neighbours", Dot)) == is_last


def test_a_point_that_ties_with_the_last_one_listed_is_not_called_further():
    result = run_of("knn", "query=0,0&k=3", table([(1, 1, "AB"[n % 2]) for n in range(14)]))
    assert texts_on(told(result, Measured)[-1][1], "neighbours")[-1].endswith(", no nearer")
    assert "and 5 more, no nearer" in texts_on(told(result, Decided)[0][1], "neighbours")
