"""The script's model: scikit-learn's where the run reached the minimum, or else the same steps."""

from collections import deque
from collections.abc import Iterator
from itertools import islice
from textwrap import indent

from chalkstep.algorithms.gradient_descent.losses import ABSOLUTE
from chalkstep.algorithms.gradient_descent.newton import has_one_bottom
from chalkstep.algorithms.gradient_descent.optimisers import ADAM_BETA_2, ADAM_EPSILON
from chalkstep.contract.learner import Estimator

from .sensitivity import NUDGE
from .setup import Setup
from .verdict import Finding, Verdict

# Swings magnify rounding error, so no other program would retrace more of them than this.
MOST_SWINGS_RETRACED = 30


def estimator(verdict: Verdict) -> Estimator | None:
    setup = verdict.setup
    if _has_a_point_on_a_boundary(verdict):
        return None
    is_smooth = setup.objective.loss is not ABSOLUTE
    if verdict.finding is Finding.CONVERGED and is_smooth and has_one_bottom(setup.objective):
        return _in_pipeline(setup, *_solver(setup))
    if not _can_be_retraced(verdict):
        return None
    definition = ["from sklearn.base import BaseEstimator", "", "", *_descent(verdict), ""]
    return _in_pipeline(setup, definition, "Descent()")


def _has_a_point_on_a_boundary(verdict: Verdict) -> bool:
    """Rounding error would decide its class."""
    setup, theta, problem = verdict.setup, verdict.last.model, verdict.setup.problem
    return setup.model != "linear" and any(
        setup.is_on_a_boundary(theta, X) for X in (problem.X, problem.X_test)
    )


def _can_be_retraced(verdict: Verdict) -> bool:
    setup = verdict.setup
    is_linear = setup.measure_name == "MSE" and setup.settings["optimiser"] != "adam"
    if is_linear and setup.objective.penalty != "l1":
        return True
    if verdict.overshoots > MOST_SWINGS_RETRACED and not is_linear:
        return False
    return not verdict.trend.ever_rises or _survives_a_nudge(verdict)


def _survives_a_nudge(verdict: Verdict) -> bool:
    """Whether a change of the size of a rounding error leaves the final scores as they are."""
    setup, last = verdict.setup, verdict.last
    steps = setup.steps(setup.epochs, 1 + NUDGE)
    (end,) = deque(islice(steps, 2 * last.updates + 2), maxlen=1)
    own, others = (setup.scores(theta, setup.problem.X) for theta in (last.model, end.model))
    return bool(abs(own - others).max() <= 1e-7 * abs(own).max())


def _in_pipeline(setup: Setup, lines: list[str], model: str) -> Estimator:
    if (degree := setup.settings["degree"]) > 1:
        scaler = ["StandardScaler"] * setup.problem.plan.standardise
        lines = [
            "from sklearn.pipeline import make_pipeline",
            f"from sklearn.preprocessing import {', '.join(['PolynomialFeatures', *scaler])}",
            *lines,
        ]
        stages = [f"PolynomialFeatures({degree}, include_bias=False)", *(f"{s}()" for s in scaler)]
        model = f"make_pipeline({', '.join(stages)}, {model})"
    order = [1 - setup.plus, setup.plus] if setup.model == "logistic" else []
    return Estimator(lines, model, class_order=order)


def _solver(setup: Setup) -> tuple[list[str], str]:
    model = _regressor(setup) if setup.model == "linear" else _classifier(setup)
    if not setup.intercept:
        model = model.replace("(", "(fit_intercept=False, ", 1).replace(", )", ")")
    imports = [f"from sklearn.linear_model import {model.partition('(')[0]}"]
    if setup.model == "logistic" and (threshold := setup.settings["threshold"]) != 0.5:
        imports.append("from sklearn.model_selection import FixedThresholdClassifier")
        model = f"FixedThresholdClassifier({model}, threshold={threshold!r})"
    return imports, model


def _regressor(setup: Setup) -> str:
    half = setup.objective.as_mean().strength / 2
    return {
        "none": "LinearRegression()",
        "l2": f"Ridge(alpha={half * setup.rows!r})",
        "l1": f"Lasso(alpha={half!r}, tol=1e-10, max_iter=100_000)",
    }[setup.objective.penalty]


def _classifier(setup: Setup) -> str:
    penalty, strength = setup.objective.penalty, setup.objective.as_mean().strength
    if setup.model == "softmax" and len(setup.problem.classes) == 2 and penalty == "l2":
        # Two classes share what scikit-learn holds in one vector, which halves the penalty.
        strength /= 2
    C = repr(1 / (strength * setup.rows)) if strength else "np.inf"
    lasso = ', l1_ratio=1, solver="saga"' * (penalty == "l1")
    return f"LogisticRegression(C={C}{lasso}, tol=1e-10, max_iter=100_000)"


def _descent(verdict: Verdict) -> Iterator[str]:
    setup, outputs = verdict.setup, len(verdict.setup.objective.targets)
    shape = (setup.width, outputs) if setup.model == "softmax" else setup.width
    answer = {
        "linear": "scores",
        "logistic": f"(scores > {setup.cutoff!r}).astype(int)",
        "softmax": "scores.argmax(axis=1)",
    }[setup.model]
    start = f"np.zeros({shape})"
    if setup.start.any():
        start = f"np.array({setup.start.reshape(outputs, -1).T.reshape(shape).tolist()})"
    inputs = "np.ones(len(X)), X])" if setup.intercept else "np.zeros(len(X)), X])  # no bias term"
    yield from [
        "class Descent(BaseEstimator):",
        '    """The page\'s own updates. scikit-learn\'s solvers would end somewhere else."""',
        "",
        "    def fit(self, X, y):",
        f"        X = np.column_stack([{inputs}",
        f"        theta = {start}  # the bias, then the weights",
        indent("\n".join(_loop(setup, verdict.last.updates)), 8 * " "),
        "        self.theta_ = theta",
        "        return self",
        "",
        "    def predict(self, X):",
        "        scores = self.theta_[0] + X @ self.theta_[1:]",
        f"        return {answer}",
    ]


def _loop(setup: Setup, updates: int) -> Iterator[str]:
    method, rows = setup.settings["optimiser"], setup.rows
    if setup.model == "softmax":
        yield f"y = np.eye({len(setup.problem.classes)})[y]"
    if method != "plain":
        yield "m = v = 0" if method == "adam" else "d = 0"
    X, y, body = "X", "y", []
    if setup.batch:
        queue = f"np.arange({rows})"
        if setup.settings["order"] == "shuffled":
            yield f"random = np.random.RandomState({setup.settings['seed']})"
            queue = f"random.permutation({rows})"
        yield "batches = []"
        X, y = "X[rows]", "y[rows]"
        body = [
            "if not batches:",
            f"    batches = np.split({queue}, range({setup.batch}, {rows}, {setup.batch}))",
            "rows = batches.pop(0)",
        ]
    yield f"for update in range(1, {updates + 1}):"
    mean = " / len(errors)" * setup.objective.reduction.endswith("mean")
    body += [f"scores = {X} @ theta", *_errors(setup, y), f"g = {X}.T @ errors{mean}"]
    yield indent("\n".join([*body, *_update(setup)]), 4 * " ")


def _errors(setup: Setup, y: str) -> list[str]:
    if setup.model == "softmax":
        return [
            "p = np.exp(scores - scores.max(axis=1, keepdims=True))",
            f"errors = p / p.sum(axis=1, keepdims=True) - {y}",
        ]
    if setup.model == "logistic":
        return [f"errors = np.exp(-np.logaddexp(0, -scores)) - {y}  # p - y"]
    if setup.objective.loss is ABSOLUTE:
        close = f"np.isclose(scores, {y}, 1e-13, {1e-13 * setup.objective.typical_score:.0e})"
        return [f"errors = np.sign(scores - {y}) * ~{close}"]
    if setup.objective.reduction.startswith("half"):
        return [f"errors = scores - {y}"]
    return [f"errors = 2 * (scores - {y})"]


def _update(setup: Setup) -> Iterator[str]:
    penalty, strength = setup.objective.penalty, repr(setup.objective.strength)
    if penalty != "none" and setup.objective.share(setup.batch) < 1:
        yield f"strength = {strength} * len(rows) / {setup.rows}  # this batch's share"
        strength = "strength"
    method, beta = setup.settings["optimiser"], setup.settings["beta"]
    if penalty == "l2":
        yield f"g[1:] += {strength} * theta[1:]"
    elif penalty == "l1":
        yield f"at_zero = np.clip(-g, -{strength}, {strength})"
        yield f"g[1:] += np.where(theta == 0, at_zero, {strength} * np.sign(theta))[1:]"
        yield "before, side = theta, np.sign(np.where(theta == 0, -g, theta))"
    if method == "momentum":
        yield f"d = {beta!r} * d + g"
    elif method == "adam":
        yield "g[abs(g) < 1e-14] = 0  # Adam would magnify this rounding error"
        yield f"m = {beta!r} * m + (1 - {beta!r}) * g"
        yield f"v = {ADAM_BETA_2} * v + (1 - {ADAM_BETA_2}) * g**2"
        size = f"(np.sqrt(v / (1 - {ADAM_BETA_2}**update)) + {ADAM_EPSILON})"
        yield f"d = m / (1 - {beta!r}**update) / {size}"
    yield f"theta = theta - {setup.rate!r} * {'g' if method == 'plain' else 'd'}"
    if penalty == "l1":
        yield "theta[1:] *= (side * theta > 1e-12 * abs(before))[1:]  # a weight stops at zero"
