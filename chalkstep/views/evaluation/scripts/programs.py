"""Each question as scikit-learn code, on the page's own splits. It ends with `figures`, whose
names are those of the JSON."""

import textwrap
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.evaluation.judging import Contested, Tested, Tried, Validated
from chalkstep.algorithms.numerics.rounding import ROUNDING_ERROR
from chalkstep.algorithms.preparation.examples import MADE_UP, Examples
from chalkstep.vocabulary.literals import array

from ..fitting.classifiers import AnyClassifier
from ..fitting.fitted import Trial, as_fitted
from ..threshold import Threshold

METRICS, STATS = "from sklearn import metrics", "from scipy import stats"
FIT = "model = fit(X[training], y[training])"
PREDICT = "said = model.predict(X[test])"
FIT_EACH_LEVEL = "models = [fit(X[training], y[training], level) for level in levels]"
CURVE = (
    "errors = [error(model, held) for model in models]",
    'figures = {"levels": levels, "validation_errors": errors}',
)


class Program(NamedTuple):
    """Some lines of code, and the `trials` that they repeat, by the name of the function that
    fits them. One that `calls_error` needs a function error(model, rows) too."""

    trials: Mapping[str, Sequence[Trial]]
    lines: Sequence[str]
    imports: Sequence[str] = ()
    calls_error: bool = False


def confusion(trial: Trial, threshold: Threshold | None) -> Program:
    plus, classes = trial.fitted.positive, trial.fitted.classes
    answering = [PREDICT]
    if threshold:
        deciding = f"said = np.where({_reaching(threshold)}, {plus}, {1 - plus})"
        answering = [_probability(plus), deciding]
    answering += [
        "predictions = labels[said]",
        'print(f"{(said != y[test]).sum()} wrong of {len(test)}")',
    ]
    return _one_fit(
        trial,
        answering,
        matrix=f"metrics.confusion_matrix(y[test], said, labels=range({classes})).tolist()",
        accuracy="metrics.accuracy_score(y[test], said)",
    )


def residuals(trial: Trial, has_r_squared: bool) -> Program:
    figures = {
        "mse": "metrics.mean_squared_error(y[test], said)",
        "mae": "metrics.mean_absolute_error(y[test], said)",
    }
    if has_r_squared:
        figures["r_squared"] = "metrics.r2_score(y[test], said)"
    return _one_fit(trial, [PREDICT], **figures)


def costs(trial: Trial, threshold: Threshold, classifier: AnyClassifier) -> Program:
    plus = trial.fitted.positive
    answering = [
        _probability(plus),
        *classifier.ranking(plus, trial.fitted.classes),
        f"is_positive = y[test] == {plus}",
        f"matrix = metrics.confusion_matrix(is_positive, {_reaching(threshold)})",
    ]
    return _one_fit(
        trial,
        answering,
        matrix="matrix.tolist()",
        loss=f"float((matrix * {threshold.losses.tolist()}).sum())",
        roc_area="metrics.roc_auc_score(is_positive, ranking)",
    )


def _one_fit(trial: Trial, answering: Sequence[str], **figures: str) -> Program:
    given = _arrays(training=trial.fitted.rows, test=trial.judged.rows)
    return Program({"fit": [trial]}, [*given, FIT, *answering, *_figures(**figures)], [METRICS])


def _probability(plus: int) -> str:
    return f"p = model.predict_proba(X[test])[:, {plus}]"


def _reaching(threshold: Threshold) -> str:
    return f"p >= {float(threshold.value)!r} * (1 - {ROUNDING_ERROR})"


def validation(rounds: Sequence[Validated], is_bootstrap: bool) -> Program:
    if is_bootstrap:
        given, other, parts = "training", "held", [one.split.training for one in rounds]
    else:
        given, other, parts = "held", "training", [one.split.held for one in rounds]
    score = "1 - error(model, held)" if rounds[0].results.examples.classes else "error(model, held)"
    lines = [
        *_arrays(parts=parts),
        "scores = []",
        f"for {given} in parts:",
        f"    {other} = np.setdiff1d(np.arange(len(y)), {given})",
        f"    {FIT}",
        f"    scores.append({score})",
        'figures = {"scores": scores, "mean": np.mean(scores)}',
    ]
    trials = [Trial(as_fitted(one.model), one.results.examples) for one in rounds]
    return Program({"fit": trials}, lines, calls_error=True)


def tuning(tried: Sequence[Tried], last: Tested, parts: Mapping[str, Array]) -> Program:
    lines = [
        *_arrays(**parts),
        f"levels = {[one.level for one in tried]}  # simplest first",
        FIT_EACH_LEVEL,
        "errors = [error(model, validation) for model in models]",
        "best = np.argmin(errors)",
        *_figures(
            validation_errors="errors",
            chosen="levels[best]",
            test_error="error(models[best], test)",
        ),
    ]
    trials = [*_trials(tried), Trial(as_fitted(last.model), last.test.examples)]
    return Program({"fit": trials}, lines, calls_error=True)


def setting_curve(tried: Sequence[Tried]) -> Program:
    lines = [
        *_arrays(training=tried[0].training.examples.rows, held=tried[0].validation.examples.rows),
        f"levels = {[one.level for one in tried]}  # simplest first",
        FIT_EACH_LEVEL,
        *CURVE,
    ]
    return Program({"fit": _trials(tried)}, lines, calls_error=True)


def data_curve(tried: Sequence[Tried], axis: str) -> Program:
    versions = [one.training.examples for one in tried]
    if any(MADE_UP in version.rows for version in versions):
        name, inputs, given = "X_at_each_level", "inputs", [one.X for one in versions]
    else:
        name, inputs, given = "rows_at_each_level", "X[inputs]", [one.rows for one in versions]
    answers, held = [one.y for one in versions], tried[0].validation.examples.rows
    lines = [
        *_arrays(**{name: given}, y_at_each_level=answers, held=held),
        f"levels = {[one.level for one in tried]}  # {axis}",
        f"models = [fit({inputs}, answers) for inputs, answers in zip({name}, y_at_each_level)]",
        *CURVE,
    ]
    return Program({"fit": _trials(tried)}, lines, calls_error=True)


def _trials(tried: Sequence[Tried]) -> list[Trial]:
    return [Trial(as_fitted(one.model), one.validation.examples) for one in tried]


def bias_and_variance(rounds: Sequence[Validated], held: Examples) -> Program:
    if held.classes:
        centre, gap = "np.array([np.bincount(votes).argmax() for votes in said.T])", "{} != centre"
    else:
        centre, gap = "said.mean(axis=0)", "({} - centre) ** 2"
    trials = [Trial(as_fitted(one.model), held) for one in rounds]
    lines = [
        *_arrays(resamples=[trial.fitted.rows for trial in trials], held=held.rows),
        "said = np.array([fit(X[rows], y[rows]).predict(X[held]) for rows in resamples])",
        f"centre = {centre}",
        *_figures(
            bias_and_noise=f"np.mean({gap.format('y[held]')})",
            variance=f"np.mean({gap.format('said')})",
        ),
    ]
    return Program({"fit": trials}, lines)


def comparison(rounds: Sequence[Contested], examples: Examples, pair: Sequence[str]) -> Program:
    lines = [
        *_arrays(folds=[one.split.held for one in rounds]),
        "right = np.zeros((2, len(y)), bool)",
        "for held in folds:",
        "    training = np.setdiff1d(np.arange(len(y)), held)",
        "    for marks, fit in zip(right, [fit_a, fit_b]):",
        "        marks[held] = fit(X[training], y[training]).predict(X[held]) == y[held]",
        'print(f"A is right on {right[0].mean():.1%}, and B on {right[1].mean():.1%}")',
        "b, c = int((right[0] & ~right[1]).sum()), int((right[1] & ~right[0]).sum())",
        'figures = {"discordant": [b, c], "p": stats.binomtest(b, b + c).pvalue if b + c else 1.0}',
    ]
    trials = {
        function: [
            Trial(as_fitted(one.model[name]), examples.taking(one.split.held)) for one in rounds
        ]
        for function, name in zip(("fit_a", "fit_b"), pair, strict=True)
    }
    return Program(trials, lines, [STATS])


def _arrays(**values: Array | Iterable[Array]) -> list[str]:
    """Returns lines that give these names to arrays, or to lists of arrays."""
    lines = []
    for name, value in values.items():
        if isinstance(value, np.ndarray):
            lines.append(f"{name} = {array(value)}")
        else:
            items = (textwrap.indent(f"{array(one)},", "    ") for one in value)
            lines += [f"{name} = [", *items, "]"]
    return [*lines, ""]


def _figures(**code: str) -> list[str]:
    return ["figures = {", *(f'    "{name}": {value},' for name, value in code.items()), "}"]
