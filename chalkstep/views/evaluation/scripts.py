"""A question as a scikit-learn program, on the page's own splits. It ends with `figures`, whose
names are those of the JSON."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, cast

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.numerics.rounding import ROUNDING_ERROR
from chalkstep.algorithms.preparation.examples import MADE_UP
from chalkstep.contract.learner import Estimator
from chalkstep.vocabulary.literals import array

from ..naive_bayes.counting_script import reading_lines
from .amounts import Amounts
from .bias_and_variance import BiasAndVariance
from .classifiers import CLASSIFIERS
from .comparison import Comparison
from .complexity import DataCurve, SettingCurve
from .costs import Costs
from .equivalents import Equivalent, Trial, equivalent_of
from .hold_out import HoldOut
from .inquiry import Inquiry, OneFit
from .raters import Raters
from .trainer import Fitted
from .validation import Bootstrap, KFold

CURVE = """errors = [error(model, held) for model in models]
figures = {"levels": levels, "validation_errors": errors}"""
ERRORS = {
    True: "np.mean(model.predict(X[rows]) != y[rows])",
    False: "np.mean((model.predict(X[rows]) - y[rows]) ** 2)",
}
IMPUTER = "impute", 'SimpleImputer(strategy="median", keep_empty_features=True)'


class Program(NamedTuple):
    """The `trials` of each classifier, by the name of the function that fits it."""

    trials: dict[str, Sequence[Trial]]
    code: str


def estimator_for(inquiry: Inquiry) -> Estimator | None:
    if (program := _program(inquiry)) is None:
        return None
    settings = inquiry.settings
    names = inquiry.pair if isinstance(inquiry, Comparison) else [settings["classifier"]]
    threshold = inquiry.threshold.value if inquiry.threshold else None
    imports, lines = {("pipeline", "make_pipeline")}, _as_given(inquiry)
    for name, (function, trials) in zip(names, program.trials.items(), strict=True):
        main_setting = CLASSIFIERS[name].main_setting
        level = main_setting if inquiry.tunes else repr(settings[main_setting])
        if (equivalent := equivalent_of(name, trials, settings, level, threshold)) is None:
            return None
        if inquiry.problem.is_filled.any():
            equivalent = equivalent._replace(stages=[IMPUTER, *equivalent.stages])
        imports |= set(_imports(equivalent))
        lines += _definition(f"{function}(X, y{f', {main_setting}' * inquiry.tunes})", equivalent)
    if "error(model" in program.code:
        error = ERRORS[bool(inquiry.examples.classes)]
        lines += ["", "def error(model, rows):", f"    return float({error})", ""]
    lines += [
        "",
        program.code,
        "for name, figure in figures.items():",
        '    print(f"{name}: {figure}")',
    ]
    heading = [f"from sklearn.{module} import {name}" for module, name in sorted(imports)]
    heading[:0] = ["from scipy import stats"] * ("stats." in program.code)
    heading[:0] = ["from sklearn import metrics"] * ("metrics." in program.code)
    return Estimator(sorted(heading), "", program=lines)


def _as_given(inquiry: Inquiry) -> list[str]:
    """Lines that make X what each fit starts from."""
    if inquiry.examples.holds_messages:
        return [*reading_lines(inquiry.problem), ""]
    if not inquiry.problem.is_filled.any():
        return []
    reopening = "X[tuple(gaps.T)] = np.nan  # each fit fills them from its own training rows"
    return [_code(reopening, gaps=np.argwhere(inquiry.problem.is_filled)), ""]


def _imports(equivalent: Equivalent) -> Iterator[tuple[str, str]]:
    yield from equivalent.helpers
    for module, call in equivalent.stages:
        yield module, call.partition("(")[0]
        if module == "compose":
            yield "preprocessing", "OneHotEncoder"


def _definition(signature: str, equivalent: Equivalent) -> list[str]:
    return [
        "",
        f"def {signature}:",
        *[f"    # {equivalent.remark}"] * bool(equivalent.remark),
        "    return make_pipeline(",
        *(f"        {call}," for _, call in equivalent.stages),
        "    ).fit(X, y)",
        "",
    ]


def _program(inquiry: Inquiry) -> Program | None:
    match inquiry:
        case Raters():
            return None
        case OneFit():
            return _one_fit(inquiry)
        case KFold():
            return _validation(inquiry)
        case HoldOut():
            return _tuning(inquiry)
        case DataCurve():
            return _data_curve(inquiry)
        case SettingCurve():
            return _setting_curve(inquiry)
        case BiasAndVariance():
            return _resampled(inquiry)
    assert isinstance(inquiry, Comparison)
    return _comparison(inquiry)


def _code(text: str, **values: Array | Iterable[Array]) -> str:
    """Some lines, after the arrays, and the lists of arrays, that they use."""
    lines = []
    for name, value in values.items():
        if isinstance(value, np.ndarray):
            lines.append(f"{name} = {array(value)}")
        else:
            items = (textwrap.indent(f"{array(one)},", "    ") for one in value)
            lines += [f"{name} = [", *items, "]"]
    return "\n".join([*lines, "", re.sub(r"(?m)^ {8}", "", text).strip()])


def _one_fit(inquiry: OneFit) -> Program:
    plus, classes, threshold = inquiry.problem.plus, inquiry.examples.classes, inquiry.threshold
    answering = "said = model.predict(X[test])"
    if threshold:
        called = f"p >= {float(threshold.value)!r} * (1 - {ROUNDING_ERROR})"
        answering = f"p = model.predict_proba(X[test])[:, {plus}]\n"
        answering += f"said = np.where({called}, {plus}, {1 - plus})"
    if isinstance(inquiry, Costs):
        answering = f"""{answering.splitlines()[0]}
        {_ranking(inquiry)}
        is_positive = y[test] == {plus}
        matrix = metrics.confusion_matrix(is_positive, {called})"""
        figures = f"""
            "matrix": matrix.tolist(),
            "loss": float((matrix * {inquiry.losses.tolist()}).sum()),
            "roc_area": metrics.roc_auc_score(is_positive, ranking),"""
    elif isinstance(inquiry, Amounts):
        figures = """
            "mse": metrics.mean_squared_error(y[test], said),
            "mae": metrics.mean_absolute_error(y[test], said),"""
        if inquiry.last.residuals.about_the_mean:
            figures += '\n    "r_squared": metrics.r2_score(y[test], said),'
    else:
        answering += (
            '\npredictions = labels[said]\nprint(f"{(said != y[test]).sum()} wrong of {len(test)}")'
        )
        figures = f"""
            "matrix": metrics.confusion_matrix(y[test], said, labels=range({classes})).tolist(),
            "accuracy": metrics.accuracy_score(y[test], said),"""
    text = f"model = fit(X[training], y[training])\n{answering}\nfigures = {{{figures}\n}}"
    code = _code(text, training=inquiry.training.rows, test=inquiry.test.rows)
    return Program({"fit": [Trial(cast(Fitted, inquiry.last.model), inquiry.test)]}, code)


def _ranking(inquiry: Costs) -> str:
    """Returns lines that rank the test rows: by log-odds, where p could round to 0 or 1."""
    plus, name = inquiry.positive, inquiry.settings["classifier"]
    if name == "knn":
        return "ranking = p"
    method = "predict_log_proba" if name == "naive_bayes" else "decision_function"
    lines = [f"logits = model.{method}(X[test])"]
    if name != "naive_bayes" and inquiry.is_binary:
        lines.append("logits = np.column_stack([np.zeros_like(logits), logits])")
    lines += [
        f"others = np.logaddexp.reduce(np.delete(logits, {plus}, axis=1), axis=1)",
        f"ranking = (logits[:, {plus}] - others).round(9)  # log-odds, as p may round to 0 or 1",
    ]
    return "\n".join(lines)


def _validation(inquiry: KFold) -> Program:
    rounds = [one for one in inquiry.rounds if len(one.split.held)]
    if isinstance(inquiry, Bootstrap):
        given, other, parts = "training", "held", [one.split.training for one in rounds]
    else:
        given, other, parts = "held", "training", [one.split.held for one in rounds]
    text = f"""
        scores = []
        for {given} in parts:
            {other} = np.setdiff1d(np.arange(len(y)), {given})
            model = fit(X[training], y[training])
            scores.append({"1 - " * bool(inquiry.examples.classes)}error(model, held))
        figures = {{"scores": scores, "mean": np.mean(scores)}}"""
    trials = [Trial(one.model, one.results.examples) for one in rounds]
    return Program({"fit": trials}, _code(text, parts=parts))


def _tuning(inquiry: HoldOut) -> Program:
    text = f"""
        levels = {list(inquiry.candidates)}  # simplest first
        models = [fit(X[training], y[training], level) for level in levels]
        errors = [error(model, validation) for model in models]
        best = np.argmin(errors)
        figures = {{
            "validation_errors": errors,
            "chosen": levels[best],
            "test_error": error(models[best], test),
        }}"""
    trials = [Trial(one.model, inquiry.validation) for one in inquiry.tried]
    trials.append(Trial(cast(Fitted, inquiry.last.model), inquiry.test))
    parts = {name: getattr(inquiry, name).rows for name in ("training", "validation", "test")}
    return Program({"fit": trials}, _code(text, **parts))


def _setting_curve(inquiry: SettingCurve) -> Program:
    text = f"""
        levels = {list(inquiry.values)}  # simplest first
        models = [fit(X[training], y[training], level) for level in levels]
        {CURVE}"""
    code = _code(text, training=inquiry.training.rows, held=inquiry.held.rows)
    return Program({"fit": [Trial(one.model, inquiry.held) for one in inquiry.seen]}, code)


def _data_curve(inquiry: DataCurve) -> Program:
    versions = [one.training.examples for one in inquiry.seen]
    if any(MADE_UP in version.rows for version in versions):
        name, inputs, given = "X_at_each_level", "inputs", [one.X for one in versions]
    else:
        name, inputs, given = "rows_at_each_level", "X[inputs]", [one.rows for one in versions]
    text = f"""
        levels = {list(inquiry.values)}  # {inquiry.axis}
        models = [fit({inputs}, answers) for inputs, answers in zip({name}, y_at_each_level)]
        {CURVE}"""
    code = _code(
        text,
        **{name: given},
        y_at_each_level=(rows.y for rows in versions),
        held=inquiry.held.rows,
    )
    return Program({"fit": [Trial(one.model, inquiry.held) for one in inquiry.seen]}, code)


def _resampled(inquiry: BiasAndVariance) -> Program:
    if inquiry.examples.classes:
        centre, gap = "np.array([np.bincount(votes).argmax() for votes in said.T])", "{} != centre"
    else:
        centre, gap = "said.mean(axis=0)", "({} - centre) ** 2"
    text = f"""
        said = np.array([fit(X[rows], y[rows]).predict(X[held]) for rows in resamples])
        centre = {centre}
        figures = {{
            "bias_and_noise": np.mean({gap.format("y[held]")}),
            "variance": np.mean({gap.format("said")}),
        }}"""
    code = _code(text, resamples=(one.model.rows for one in inquiry.seen), held=inquiry.held.rows)
    return Program({"fit": [Trial(one.model, inquiry.held) for one in inquiry.seen]}, code)


def _comparison(inquiry: Comparison) -> Program:
    text = """
        right = np.zeros((2, len(y)), bool)
        for held in folds:
            training = np.setdiff1d(np.arange(len(y)), held)
            for marks, fit in zip(right, [fit_a, fit_b]):
                marks[held] = fit(X[training], y[training]).predict(X[held]) == y[held]
        print(f"A is right on {right[0].mean():.1%}, and B on {right[1].mean():.1%}")
        b, c = int((right[0] & ~right[1]).sum()), int((right[1] & ~right[0]).sum())
        figures = {"discordant": [b, c], "p": stats.binomtest(b, b + c).pvalue if b + c else 1.0}"""
    parts = [(one.model, inquiry.examples.taking(one.split.held)) for one in inquiry.rounds]
    trials: dict[str, Sequence[Trial]] = {
        function: [Trial(models[name], held) for models, held in parts]
        for function, name in zip(("fit_a", "fit_b"), inquiry.pair, strict=True)
    }
    return Program(trials, _code(text, folds=(fold.held for fold in inquiry.folds)))
