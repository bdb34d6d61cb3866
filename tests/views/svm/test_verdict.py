"""What the SVM says at its last step is true of the machine and of its picture."""

import numpy as np
import pytest

from chalkstep.algorithms.svm.smo import Chosen, Finished
from chalkstep.figures.painter import flattened
from chalkstep.vocabulary.marks import Contour
from tests.support.scenes import frames_of, run_of, table, text_of


def small_problem(seed):
    random = np.random.RandomState(seed)
    rows = random.randint(2, 10)
    X, labels = random.randint(4, size=(rows, 2)), ["a", "b", *random.choice(["a", "b"], rows - 2)]
    kernel = random.choice(["linear", "rbf", "quadratic"])
    query = f"kernel={kernel}&C={random.choice([0.001, 0.1, 100])}"
    return query, table([*zip(*X.T, labels, strict=True)])


PROBLEMS = [
    *((f"data=circles&size={size}&C=0.001", None) for size in (60, 61)),
    ("data=xor_corners&kernel=linear", None),
    ("data=xor_corners&kernel=quadratic", None),
    *map(small_problem, range(40)),
]


@pytest.mark.parametrize(("query", "data"), PROBLEMS)
def test_the_last_step_describes_only_what_there_is(query, data):
    result = run_of("svm", query, data)
    machine, (frame,) = result.trace.last.model, frames_of(result, Finished)
    said = f"{frame.sentence}\n{text_of([*frame.working, *frame.over['margin']])}"
    at_points = set(result.view.predict(machine, result.problem.X))
    in_sight = at_points | set(result.view.predict(machine, result.plane.grid()))
    assert "∞" not in said
    assert ("predicts" in frame.sentence) == (len(at_points) == 1)
    assert ("no boundary" in frame.sentence) == (len(in_sight) == 1)
    if len(at_points) == 1:
        assert f"predicts {result.problem.tags[at_points.pop()]}" in frame.sentence
        assert "solid" not in said
    assert "w is 0" not in said or " on the " not in said
    others = len(machine.weights) - len(machine.support)
    assert others > 1 or "other points" not in said
    assert others == 1 or "other point " not in said
    has_lines = any(isinstance(mark, Contour) for mark in flattened(frame.marks))
    assert has_lines == ("w is 0" not in said)


def test_edges_that_are_out_of_sight_are_not_called_dashed():
    wide, narrow = (
        frames_of(run_of("svm", f"data=blobs&kernel=linear&C={C}"), Finished)[0].sentence
        for C in (0.00001, 1)
    )
    assert ("dashed" in wide, "dashed" in narrow) == (False, True)


@pytest.mark.parametrize(("degree", "bends"), [(1, False), (2, True)])
def test_a_kernel_of_degree_one_bends_nothing(degree, bends):
    (frame,) = frames_of(run_of("svm", f"data=blobs&kernel=poly&degree={degree}"), Finished)
    assert ("bend" in frame.sentence) == bends


def test_no_weights_bring_two_copies_of_a_point_closer():
    result = run_of("svm", "kernel=linear", table([(1, 1, "a"), (1, 1, "b"), (3, 2, "b")]))
    assert "cannot tell the two apart" in frames_of(result, Chosen)[0].sentence
