"""The panels besides the landscape: the loss curve, the weights, the degree and the threshold."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from algorithms.best_fit import least_squares
from algorithms.core.steps import Array
from algorithms.losses import SQUARED, sigmoid
from algorithms.polynomials import MOST_DEGREE, basis_for

from ..core import panels
from ..core.marks import Rule
from ..core.text import num
from ..core.working import Block, Note, Offer, Table, formula
from .setup import Setup

THRESHOLDS = (0.1, 0.3, 0.5, 0.7, 0.9)


def loss_curve(setup: Setup, losses: Array) -> panels.Chart:
    # An update takes two steps: the gradient, then the move.
    steps = 2 * np.arange(len(losses))
    traces = [panels.line(steps, losses)]
    log = bool(losses.min() > 0 and losses.max() > 20 * losses.min())
    if setup.target and not (log and setup.target.loss < losses.min() / 1000):
        ends = np.array([0, steps[-1] + 1])
        traces.insert(0, panels.line(ends, np.full(2, setup.target.loss), style="target"))
    return panels.progress("loss", "Descent", setup.loss_name, traces, log)


def weights_sheet(setup: Setup, theta: Array) -> panels.Sheet:
    standardised, target = setup.problem.plan.standardise, setup.target
    columns = {"last step": theta}
    if target:
        columns[setup.target_name] = target.theta
    if standardised:
        columns = {f"{title}, standardised": values for title, values in columns.items()}
        columns["last step, data's units"] = setup.basis.in_data_units(theta).ravel()
    names = [
        f"{weight} ({feature})" if feature else weight
        for weight, feature in zip(setup.weight_names, ["", *setup.feature_names], strict=True)
    ]
    if setup.model == "softmax":
        names = [f"{tag}: {name}" for tag in setup.problem.tags for name in names]
    rows = [
        [name, *map(num, values)] for name, *values in zip(names, *columns.values(), strict=True)
    ]
    blocks = [Table(["weight", *columns], rows), *_closed_form(setup)]
    return panels.Sheet("weights", "Weights", blocks)


def _closed_form(setup: Setup) -> Iterator[Block]:
    objective = setup.objective
    if not (objective.loss is SQUARED and objective.penalty == "none" and objective.size == 2):
        return
    x, y = setup.points[:, 0], objective.targets[0]
    if np.ptp(x) == 0 or not setup.target:
        yield Note("Every point has the same x, so many lines fit equally well.")
        return
    b, w = setup.target.basis.in_data_units(setup.target.weights)[0]
    n, above = len(x), (x - x.mean()) @ (y - y.mean())
    yield formula(
        r"w = \frac{n \sum xy - \sum x \sum y}{n \sum x^2 - (\sum x)^2} = "
        r"\frac{@}{@} = @,"
        r" \quad b = \frac{\sum y - w \sum x}{n} = @",
        *map(num, (n * above, n * n * x.var(), w, b)),
    )


def degree_panels(setup: Setup) -> Iterator[panels.Panel]:
    problem, degrees = setup.problem, np.arange(1, MOST_DEGREE + 1)
    training, test = np.array([errors_at_degree(setup, int(degree)) for degree in degrees]).T
    # An interpolating curve's error is zero, for which a log axis has no place.
    floor = 1e-6 * (training[0] or 1.0)
    curves = {("training", "model"): training}
    if problem.is_test.any():
        curves["test", "change"] = test
    heights = np.maximum(floor, list(curves.values()))
    traces = [
        panels.line(degrees, errors, *look, dots=True)
        for look, errors in zip(curves, heights, strict=True)
    ]
    log = bool(heights.max() > 50 * heights.min())
    extent = (heights.min() / 2, heights.max() * 2) if log else (0, heights.max() * 1.1)
    if heights.min() == floor:
        traces[0]["name"] += f" (drawn at {num(floor)} where lower)"
    layout = {
        "xaxis": panels.axis("degree (click to choose)", (0.5, MOST_DEGREE + 0.5)) | {"dtick": 1},
        "yaxis": panels.axis("least-squares MSE", extent, log=log),
    }
    marks = [Rule(x=setup.settings["degree"])]
    yield panels.Chart("degree", "Degree", traces, layout, picks="degree", marks=marks)
    if not problem.is_test.any():
        advice = Note(
            "Training error can only fall as the degree rises. Test points tell the rest."
        )
        yield panels.Sheet("hold_out", "Degree", [advice, Offer("Hold out 30%", {"test": "0.3"})])


def errors_at_degree(setup: Setup, degree: int) -> tuple[float, float]:
    """The training and test MSE of unpenalised least squares."""
    problem, basis = setup.problem, basis_for(setup.points, degree, standardise=True)
    theta = least_squares(replace(setup.objective_on(basis), penalty="none", strength=0.0))
    with np.errstate(over="ignore", invalid="ignore"):
        squares = (theta[0] + basis.features(problem.points) @ theta[1:] - problem.answers) ** 2
    squares = np.minimum(np.nan_to_num(squares, nan=np.inf), 1e200)
    test = squares[problem.is_test]
    return float(squares[problem.train].mean()), float(test.mean()) if len(test) else 0.0


def threshold_panels(setup: Setup, theta: Array) -> Iterator[panels.Panel]:
    problem, chosen = setup.problem, setup.settings["threshold"]
    scores, positive = setup.scores(theta, problem.X)[0], problem.y == setup.plus
    reach = 1.1 * max(5.0, float(abs(scores).max()), abs(setup.cutoff))
    along = reach * np.linspace(-1, 1, 121) ** 3
    traces = [panels.line(along, sigmoid(along))]
    for label, colour in enumerate(problem.colours):
        own = scores[problem.y == label]
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "x": panels.plain(own),
                "y": [int(label == setup.plus)] * len(own),
                "marker": {"color": f"@{colour}", "size": 7, "opacity": 0.7},
                "showlegend": False,
            }
        )
    layout = {
        "xaxis": panels.axis("score at the last step", (-reach, reach)),
        "yaxis": panels.axis("p = σ(score)", (-0.08, 1.08)),
    }
    marks = [Rule(y=chosen), Rule(x=setup.cutoff, style="margin")]
    yield panels.Chart("sigmoid", "Threshold", traces, layout, marks=marks)
    thresholds = sorted({*THRESHOLDS, chosen})
    calls = [scores > np.log(threshold / (1 - threshold)) for threshold in thresholds]
    rows = [
        [num(threshold), num(np.sum(called & ~positive)), num(np.sum(~called & positive))]
        for threshold, called in zip(thresholds, calls, strict=True)
    ]
    patches = [{"threshold": repr(threshold)} for threshold in thresholds]
    table = Table(
        ["threshold", "false +", "false −"], rows, [thresholds.index(chosen)], (), patches
    )
    yield panels.Sheet("thresholds", "Threshold", [table])
