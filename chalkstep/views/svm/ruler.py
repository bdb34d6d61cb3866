"""The margin's width, measured across it on the stage."""

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.svm.kernels import LINEAR
from chalkstep.algorithms.svm.machine import Machine
from chalkstep.preparing.plane import Plane
from chalkstep.vocabulary.marks import Arrow, Label, Mark
from chalkstep.vocabulary.text import num

from .rules import PLAIN

# These are the places to try along the boundary, and the part of the stage that a ruler may use.
ALONG = np.linspace(0.6, -0.6, 25)
LOWEST, HIGHEST = (0.05, 0.1), (0.95, 0.88)
# In Present, the label reaches this share of the stage from the ruler's upper end.
LABEL_REACH = 0.17, 0.1


def ruler(plane: Plane, machine: Machine) -> list[Mark]:
    """Returns arrows across the margin, unless it is curved or does not fit on the stage."""
    if machine.problem.kernel is not LINEAR or not machine.w.any() or np.isinf(machine.width):
        return []
    corner, size = plane.window[:, 0], np.ptp(plane.window, axis=1)
    ends = _crossings(plane, machine)
    shares = (ends - corner) / size
    fits = ((shares > LOWEST) & (shares < HIGHEST)).all(axis=(0, 2))
    if not fits.any():
        return []
    points, tips = (plane.places - corner) / size, shares[1, fits]
    across, up = (abs(tips[:, n, None] - points[:, n]) / LABEL_REACH[n] for n in (0, 1))
    clearance = np.maximum(across, up).min(axis=1)
    # The ruler takes the first place that is clear of points, so that it seldom jumps.
    lower, upper = ends[:, fits][:, np.minimum(clearance, 1).argmax()].tolist()
    middle = [(a + b) / 2 for a, b in zip(lower, upper, strict=True)]
    label = Label(upper, f"{PLAIN.text('$width')} = {num(machine.width)}")
    return [Arrow(middle, lower), Arrow(middle, upper), label]


def _crossings(plane: Plane, machine: Machine) -> Array:
    """Returns the lower ends, then the upper ends, of lines straight across the margin."""
    problem, w = plane.problem, machine.w
    low, high = problem.to_model(plane.window.T[:, : len(w)])
    centre, half = (low + high) / 2, w / (w @ w)
    foot = centre - (w @ centre + machine.b) * half
    if not plane.has_two_inputs:
        heights = plane.window[1].mean() + ALONG * np.ptp(plane.window[1])
        edges = (problem.to_data(foot + side * half)[0] for side in (-1, 1))
        return np.array([np.column_stack([np.full(len(ALONG), x), heights]) for x in edges])
    along = np.array([-w[1], w[0]]) * np.copysign((high - low)[0] / np.linalg.norm(w), w[0])
    middles, upwards = foot + np.outer(ALONG, along), half * np.copysign(1, w[1])
    return np.array([problem.to_data(middles + side * upwards) for side in (-1, 1)])
