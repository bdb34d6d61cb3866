"""The panels besides the landscape: the loss curve, the weights, the degree and the threshold."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.gradient_descent.best_fit import least_squares
from chalkstep.algorithms.gradient_descent.losses import SQUARED, sigmoid
from chalkstep.algorithms.numerics.rounding import zero_if_tiny
from chalkstep.algorithms.preparation.polynomials import MOST_DEGREE, basis_for
from chalkstep.models.descent.learner import Optimum
from chalkstep.vocabulary import panels
from chalkstep.vocabulary.blocks import Block, Note, Offer, Table
from chalkstep.vocabulary.marks import AxisLine
from chalkstep.vocabulary.sums import all_terms
from chalkstep.vocabulary.text import factor, in_full, num

from .limits import LARGEST_FEATURE
from .setup import Setup
from .verdict import DescentVerdict
from .writing import digits_in_data_units, digits_of

THRESHOLDS = (0.1, 0.3, 0.5, 0.7, 0.9)
MOST_WEIGHTS_LISTED = 200


def loss_curve(verdict: DescentVerdict) -> panels.Chart:
    setup, optimum, losses = verdict.setup, verdict.optimum, np.array(verdict.losses)
    # An update takes two steps: the gradient, then the move.
    steps = 2 * np.arange(len(losses))
    traces = [panels.line(steps, losses)]
    log = bool(losses.min() > 0 and losses.max() > 20 * losses.min())
    if optimum and not (log and optimum.loss < losses.min() / 1000):
        ends = np.array([0, steps[-1] + 1])
        traces.insert(0, panels.line(ends, np.full(2, optimum.loss), style="target"))
    chart = panels.progress("loss", "Loss", setup.loss_name, traces, log)
    return replace(
        chart, stays=True, describes="The dashed line is the best fit." if len(traces) > 1 else ""
    )


def weights_sheet(verdict: DescentVerdict) -> panels.Sheet:
    size = len(verdict.setup.slots)
    numbers = f"these {size:,} numbers" if size > 1 else "this one number"
    blocks = [
        *weights_table(verdict, MOST_WEIGHTS_LISTED),
        Note(f"A parametric model: it has {numbers}, however many points there are."),
        *closed_form(verdict),
    ]
    return panels.Sheet("weights", "Weights", blocks)


def weights_table(verdict: DescentVerdict, most: int) -> Iterator[Block]:
    setup, theta, optimum = verdict.setup, verdict.model, verdict.optimum
    columns = {"last step": theta}
    digits = [digits_of(setup, theta)]
    if optimum:
        columns["best fit"] = optimum.theta
        digits.append(digits_of(setup, optimum.theta))
    if setup.problem.plan.standardise:
        columns = {f"{title}, standardised": values for title, values in columns.items()}
        columns["last step, data's units"] = setup.basis.in_data_units(theta).ravel()
        digits.append(digits_in_data_units(setup, theta))
    slots = np.flatnonzero(setup.objective.learnt | setup.has_bias_in_data_units)
    names = [setup.weight_label(slot) for slot in slots[:most]]
    listed = zip(names, *(column[slots] for column in columns.values()), strict=False)
    rows = [
        [name, *(full(num(v)) for full, v in zip(digits, values, strict=True))]
        for name, *values in listed
    ]
    if len(rows) < len(slots):
        yield Note(f"The first {most} of {len(slots):,} weights. The command line's JSON has all.")
    yield Table(["weight", *columns], rows)


def closed_form(verdict: DescentVerdict) -> Iterator[Block]:
    """Works out the least-squares line, if that is what the run is descending to."""
    setup, objective, optimum = verdict.setup, verdict.setup.objective, verdict.optimum
    if not (objective.loss is SQUARED and objective.penalty == "none" and objective.size == 2):
        return
    if not setup.intercept:
        yield from _line_through_the_origin(setup, optimum) if optimum else ()
    elif optimum and np.ptp(setup.points) > 0:
        yield from _line(setup, optimum)
    else:
        yield Note("Every point has the same x, so many lines fit equally well.")


def _line_through_the_origin(setup: Setup, optimum: Optimum) -> Iterator[Block]:
    x, y = setup.objective.X[:, 0], setup.objective.targets[0]
    above, below = float(zero_if_tiny(x @ y, abs(x) @ abs(y))), float(x @ x)
    if below:
        yield Note("Least squares gives the best line without descent:")
        yield setup.notation.formula(
            r"$w = \frac{\sum_{i} x_i y_i}{\sum_{i} x_i^2} = \frac{@}{@} = @",
            *map(num, (above, below, optimum.theta[1])),
        )


def _line(setup: Setup, optimum: Optimum) -> Iterator[Block]:
    x, y = setup.points[:, 0], setup.objective.targets[0]
    b, w = optimum.basis.in_data_units(optimum.weights)[0]
    n, across, up = len(x), x - x.mean(), y - y.mean()
    above, below = n * zero_if_tiny(across @ up, abs(across) @ abs(up)), n * across @ across
    sum_x, sum_y = (float(zero_if_tiny(v.sum(), abs(v).sum())) for v in (x, y))
    yield Note("Least squares gives the best line without descent, in the data's units:")
    if below:
        yield setup.notation.formula(
            r"$w = \frac{n \sum_{i} x_i y_i - \sum_{i} x_i \sum_{i} y_i}"
            r"{n \sum_{i} x_i^2 - (\sum_{i} x_i)^2} = \frac{@}{@} = @",
            *map(num, (float(above), below, w)),
        )
    yield setup.notation.formula(
        r"$b = \frac{\sum_{i} y_i - $w \sum_{i} x_i}{n} = \frac{@ - @ \cdot @}{@} = @",
        *(num(sum_y), factor(w), factor(sum_x), f"{n:,}", num(b)),
    )

    def line(i: int) -> list[str]:
        return [setup.problem.point(i, ""), *map(num, (x[i], y[i], x[i] * y[i], x[i] ** 2))]

    yield all_terms(n, ["point", "x", "y", "x·y", "x²"], line, "points")


def degree_panels(setup: Setup) -> Iterator[panels.Panel]:
    problem, penalty = setup.problem, setup.objective.penalty
    found = {d: errors for d in range(1, MOST_DEGREE + 1) if (errors := errors_at_degree(setup, d))}
    if not found:
        return
    degrees, (training, test) = np.array(list(found)), np.array(list(found.values())).T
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
        "yaxis": panels.axis(
            "ridge MSE" if penalty == "l2" else "least-squares MSE", extent, log=log
        ),
    }
    marks = [AxisLine(x=setup.settings.degree)]
    yield panels.Chart("degree", "Degree", traces, layout, picks="degree", marks=marks)
    if remarks := list(_degree_remarks(setup)):
        yield panels.Sheet("hold_out", "Degree", remarks)


def _degree_remarks(setup: Setup) -> Iterator[Block]:
    objective = setup.objective
    if objective.penalty == "l2":
        yield Note(f"Each degree's best fit, with the L2 penalty of {in_full(objective.strength)}.")
    elif objective.penalty == "l1":
        yield Note("This chart leaves out the L1 penalty.")
    if objective.loss is not SQUARED:
        yield Note("This chart uses the squared loss, not the absolute loss.")
    if not setup.problem.is_test.any():
        yield Note("A higher degree can hug the training points. Only test points show the cost.")
        yield Offer("Hold out 30%", {"test": "0.3"})


def errors_at_degree(setup: Setup, degree: int) -> tuple[float, float] | None:
    """Returns the training and test MSE of least squares, with any L2 penalty."""
    problem, is_ridge = setup.problem, setup.objective.penalty == "l2"
    # A penalty depends on the units. Without one, standardising only spares rounding error,
    # provided that a bias takes up the shift.
    standardise = problem.plan.standardise or (setup.intercept and not is_ridge)
    if not standardise and abs(setup.points).max() ** degree > LARGEST_FEATURE:
        return None
    basis, penalty = basis_for(setup.points, degree, standardise), "l2" if is_ridge else "none"
    theta = least_squares(
        setup.learner.objective_on(basis.features(setup.points), loss="squared", penalty=penalty)
    )
    with np.errstate(over="ignore", invalid="ignore"):
        squares = (theta[0] + basis.features(problem.points) @ theta[1:] - problem.answers) ** 2
    squares = np.minimum(np.nan_to_num(squares, nan=np.inf), 1e200)
    test = squares[problem.is_test]
    return float(squares[problem.train].mean()), float(test.mean()) if len(test) else 0.0


def threshold_panels(setup: Setup, theta: Array) -> Iterator[panels.Panel]:
    problem, chosen = setup.problem, setup.settings.threshold
    scores, positive = setup.learner.outputs(theta, problem.X)[0], problem.y == setup.problem.plus
    reach = 1.1 * max(5.0, float(abs(scores).max()), abs(setup.settings.cutoff))
    along = reach * np.linspace(-1, 1, 121) ** 3
    traces = [panels.line(along, sigmoid(along))]
    for label, colour in enumerate(problem.colours):
        own = scores[problem.y == label]
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "x": panels.plain(own),
                "y": [int(label == setup.problem.plus)] * len(own),
                "marker": {"color": f"@{colour}", "size": 7, "opacity": 0.7},
                "showlegend": False,
            }
        )
    layout = {
        "xaxis": panels.axis("score at the last step", (-reach, reach)),
        "yaxis": panels.axis(f"{setup.output_name} = sigmoid(score)", (-0.08, 1.08)),
    }
    marks = [AxisLine(y=chosen), AxisLine(x=setup.settings.cutoff, style="margin")]
    yield panels.Chart("sigmoid", "Threshold", traces, layout, marks=marks)
    thresholds = sorted({*THRESHOLDS, chosen})
    calls = [scores > np.log(threshold / (1 - threshold)) for threshold in thresholds]
    rows = [
        [in_full(threshold), num(np.sum(called & ~positive)), num(np.sum(~called & positive))]
        for threshold, called in zip(thresholds, calls, strict=True)
    ]
    patches = [{"threshold": repr(threshold)} for threshold in thresholds]
    table = Table(
        ["threshold", "false positives", "false negatives"],
        rows,
        [thresholds.index(chosen)],
        (),
        patches,
    )
    yield panels.Sheet("thresholds", "Threshold", [table])
