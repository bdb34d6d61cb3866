"""A classifier's equivalent in scikit-learn, where that is sure to give the same answers.

It is not where a tie, or a solver's last digits, could decide one of them.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from chalkstep.algorithms import naive_bayes
from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.preparation.examples import Examples
from chalkstep.settings.typed import Settings

from ..ensemble.export import booster, is_settled
from ..knn.export import NEAREST_WINS, NEAREST_WINS_REMARK, is_left_to_a_tie
from .ensembles import recipe_of
from .trainer import Fitted

# How far the two libraries' numbers may differ: by rounding, or by where a solver stops.
ROUNDING_SLACK, DESCENT_SLACK, SVM_SLACK = 1e-8, 1e-5, 2e-5
# libsvm keeps its kernel in single precision.
SINGLE = 1e-7
# It also squares each point's length, which blurs points this many spreads from the origin.
FARTHEST = 1e4
# scikit-learn takes a column for constant if it varies by less than this share of its size.
LEAST_SPREAD, LEAST_SIZE = 1e-7, 1e-100


class Trial(NamedTuple):
    fitted: Fitted
    judged: Examples

    @property
    def X(self) -> Array:
        return self.fitted.encoding(self.judged.X)


class Equivalent(NamedTuple):
    """A pipeline's `stages`, each a module and a call. They may use `X`, the training rows,
    and `helpers`, each a module and a name. One that `takes_raw_inputs` is never standardised."""

    stages: Sequence[tuple[str, str]]
    remark: str = ""
    helpers: Sequence[tuple[str, str]] = ()
    takes_raw_inputs: bool = False


def equivalent_of(
    name: str, trials: Sequence[Trial], settings: Settings, level: str, threshold: float | None
) -> Equivalent | None:
    """`level` is the code for the main setting. With a `threshold`, probabilities must agree."""
    first, is_word = trials[0].fitted, trials[0].judged.is_word
    if trials[0].judged.holds_messages:
        return _filter(trials, level, threshold)
    if name not in EQUIVALENTS or not all(_is_ordinary(trial.fitted) for trial in trials):
        return None
    if (equivalent := EQUIVALENTS[name](trials, settings, level, threshold)) is None:
        return None
    is_scaled = first.encoding.standardises and not equivalent.takes_raw_inputs
    stages = [("preprocessing", "StandardScaler()")] if is_scaled else []
    if any(is_word):
        encoder = 'OneHotEncoder(drop="if_binary", handle_unknown="ignore", sparse_output=False)'
        words = f'({encoder}, {np.flatnonzero(is_word).tolist()}), remainder="passthrough"'
        stages.insert(0, ("compose", f"make_column_transformer({words})"))
    return equivalent._replace(stages=[*stages, *equivalent.stages])


def _is_ordinary(fitted: Fitted) -> bool:
    least = np.maximum(LEAST_SPREAD * np.abs(fitted.encoding.shift), LEAST_SIZE)
    is_scalable = np.all(fitted.encoding.scale > least)
    return bool(is_scalable) and not fitted.ran_out and (len(fitted.seen) > 1 or not fitted.classes)


def _neighbours(
    trials: Sequence[Trial], settings: Settings, level: str, threshold: float | None
) -> Equivalent | None:
    exact_shares = threshold is not None
    if any(is_left_to_a_tie(trial.fitted.model, trial.X, exact_shares) for trial in trials):
        return None
    kind = "Classifier" if trials[0].fitted.classes else "Regressor"
    call = f'KNeighbors{kind}(min({level}, len(X)), algorithm="kd_tree"'
    if kind == "Classifier" and not exact_shares and not all(map(_has_winners, trials)):
        weights = f"lambda d: {NEAREST_WINS}"
        return Equivalent([("neighbors", f"{call}, weights={weights})")], NEAREST_WINS_REMARK)
    return Equivalent([("neighbors", f"{call})")])


def _has_winners(trial: Trial) -> bool:
    """Whether one class is clearly the likeliest for every row."""
    return bool((_leads(trial.fitted.confidences(trial.judged.X)) > ROUNDING_SLACK).all())


def _machines(
    trials: Sequence[Trial], settings: Settings, level: str, threshold: float | None
) -> Equivalent | None:
    if threshold is not None:
        return None
    for trial in trials:
        svm = trial.fitted.model.svm
        is_exact = all(machine.is_exact for machine in svm.machines)
        binary = svm.machines[0].problem
        if abs(binary.X).max() > FARTHEST * np.ptp(binary.X, axis=0).max():
            return None
        sizes = np.array([np.linalg.norm(machine.alpha) for machine in svm.machines])
        slack = SVM_SLACK + SINGLE * sizes * binary.kernel.diagonal(binary.X).max()
        if not is_exact or (abs(svm.scores(trial.X)) <= slack).any():
            return None
    kernel = {
        "quadratic": '"poly", degree=2, gamma=1, coef0=1',
        "poly": '"poly", degree=3, coef0=1',
    }.get(settings["kernel"], f'"{settings["kernel"]}"')
    return Equivalent([("svm", f"SVC(kernel={kernel}, C={level}, tol=1e-6, max_iter=10**7)")])


def _descent(
    trials: Sequence[Trial], settings: Settings, level: str, threshold: float | None
) -> Equivalent | None:
    strength, classes = settings["strength"], trials[0].fitted.classes
    if not strength and (classes or not all(map(_has_one_best_fit, trials))):
        return None
    if classes and not all(_is_clear(trial, threshold, DESCENT_SLACK) for trial in trials):
        return None
    stages = [
        ("preprocessing", f"PolynomialFeatures({level}, include_bias=False)"),
        ("preprocessing", "StandardScaler()"),
    ] * (level != "1")
    if classes:
        call = f'LogisticRegression(C=1 / ({strength!r} * len(X)), solver="newton-cg", tol=1e-10)'
    else:
        call = f"Ridge(alpha={strength!r} * len(X) / 2)" if strength else "LinearRegression()"
    return Equivalent([*stages, ("linear_model", call)])


def _has_one_best_fit(trial: Trial) -> bool:
    return len(np.unique(trial.fitted.rows)) > len(trial.fitted.model.theta)


def _bayes(
    trials: Sequence[Trial], settings: Settings, level: str, threshold: float | None
) -> Equivalent | None:
    if not all(_is_clear(trial, threshold, ROUNDING_SLACK) for trial in trials):
        return None
    if all(map(_is_bernoulli, trials)):
        return Equivalent([("naive_bayes", f"BernoulliNB(alpha={level})")], takes_raw_inputs=True)
    columns = [column for trial in trials for column in trial.fitted.model.columns]
    are_curves = all(isinstance(one, naive_bayes.Normals) and _has_width(one) for one in columns)
    if are_curves and settings["divisor"] == "n":
        return Equivalent([("naive_bayes", "GaussianNB(var_smoothing=0)")])
    return None


def _has_width(normals: naive_bayes.Normals) -> bool:
    return bool((np.sqrt(normals.spreads) > LEAST_SPREAD * abs(normals.means)).all())


def _is_bernoulli(trial: Trial) -> bool:
    """Whether every column is of 0s and 1s alone, with both seen in training, and smoothed."""
    model = trial.fitted.model
    return (
        model.smoothing > 0
        and not any(trial.judged.is_word)
        and bool(np.isin(trial.X, (0, 1)).all())
        and all(
            isinstance(one, naive_bayes.Counts)
            and one.seen.tolist() == [0, 1]
            and np.array_equal(one.totals, model.sizes)
            for one in model.columns
        )
    )


def _ensemble(
    trials: Sequence[Trial], settings: Settings, level: str, threshold: float | None
) -> Equivalent | None:
    """Only boosting: scikit-learn draws other samples for bagging."""
    first = trials[0]
    if threshold is not None or any(first.judged.is_word):
        return None
    recipe = recipe_of(settings, first.fitted.classes, first.X.shape)
    calls = {booster(recipe, trial.fitted.model, level) for trial in trials}
    if None in calls or not all(is_settled(trial.fitted.model, trial.X) for trial in trials):
        return None
    helpers = [("tree", "DecisionTreeClassifier")] * bool(first.fitted.classes)
    return Equivalent([("ensemble", str(calls.pop()))], helpers=helpers)


def _filter(trials: Sequence[Trial], level: str, threshold: float | None) -> Equivalent | None:
    """Without smoothing every class can get zero, which scikit-learn does not allow for."""
    for trial in trials:
        if not _is_ordinary(trial.fitted):
            return None
        bag = trial.fitted.model.bag
        if not (bag.smoothing and bag.dictionary and _is_clear(trial, threshold, ROUNDING_SLACK)):
            return None
    counting = "feature_extraction.text", "CountVectorizer(analyzer=tokens_of)"
    return Equivalent([counting, ("naive_bayes", f"MultinomialNB(alpha={level})")])


def _is_clear(trial: Trial, threshold: float | None, slack: float) -> bool:
    """Whether probabilities that are out by `slack` give the same answers, in the same order."""
    shares = trial.fitted.confidences(trial.judged.X)
    if threshold is None:
        return bool((_leads(shares) > slack).all())
    p, is_positive = shares[:, trial.fitted.positive], trial.judged.y == trial.fitted.positive
    log_odds = trial.fitted.log_odds(trial.judged.X)
    if not np.isfinite(log_odds).all():
        return False
    order = np.argsort(log_odds)
    gaps, leeway = np.diff(log_odds[order]), 4 * slack * np.maximum(1, abs(log_odds[order][1:]))
    # The same row gets the same score from both libraries, so that tie is safe.
    are_alike = (trial.X[order][1:] == trial.X[order][:-1]).all(axis=1)
    is_close = (gaps < leeway) & ~are_alike
    # Rows that are close only matter in a run that holds both classes.
    runs = np.cumsum(np.append(0, gaps >= leeway))
    is_mixed = np.isin(runs, runs[1:][(gaps < leeway) & np.diff(is_positive[order])])
    is_at_threshold = abs(p - threshold) <= slack * 4 * p * (1 - p)
    return not ((is_close & is_mixed[1:]).any() or is_at_threshold.any())


def _leads(scores: Array) -> Array:
    """How far each row's highest is ahead of its second."""
    return np.diff(np.sort(scores)[:, -2:])[:, 0]


EQUIVALENTS = {
    "knn": _neighbours,
    "svm": _machines,
    "gradient_descent": _descent,
    "naive_bayes": _bayes,
    "ensemble": _ensemble,
}
