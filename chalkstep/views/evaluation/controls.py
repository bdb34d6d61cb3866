"""The page's settings."""

from collections.abc import Callable
from dataclasses import replace
from typing import Annotated

from chalkstep.algorithms.core.settings import Numbers, Pattern, Range, Setting, declare
from chalkstep.algorithms.naive_bayes import Divisor
from chalkstep.inputs.dataset import MOST_COLUMNS
from chalkstep.settings.controls import SHARED_CONTROLS, Control
from chalkstep.settings.shared import POSITIVE, QUERY, SCALE, TASK, declared
from chalkstep.settings.sliders import Extent
from chalkstep.settings.typed import Settings

from ..naive_bayes.divisor import DIVISOR_CONTROL
from ..naive_bayes.zero_one import ZERO_ONE
from .classifiers import CLASSIFIERS
from .comparison import contestants, pair_of
from .data_changes import CHANGES
from .given_column import is_given
from .threshold import EVEN, is_moved

QUESTIONS = {
    "errors": "How wrong is it?",
    "cost": "What does a mistake cost?",
    "validation": "Will it hold on new data?",
    "complexity": "Too simple or too complex?",
    "comparison": "Is A really better than B?",
}
METHODS = {
    "holdout": "Train, validation, test",
    "kfold": "Stratified k-fold",
    "leave_one_out": "Leave-one-out",
    "bootstrap": "Bootstrap",
}
STUDIES = {
    "setting": "The model's setting",
    "resample": "The sample: bias and variance",
    **{name: change.title for name, change in CHANGES.items()},
}
TITLES = {name: classifier.title for name, classifier in CLASSIFIERS.items()} | {
    "gradient_descent": "Descent (logistic or linear)",
    "naive_bayes": "Naive Bayes",
}

DECLARED = declared(
    Setting("question", str, "errors", choices=tuple(QUESTIONS)),
    Setting("classifier", str, "knn", choices=tuple(CLASSIFIERS)),
    *(setting for classifier in CLASSIFIERS.values() for setting in classifier.settings),
    declare("divisor", Divisor, "n"),
    ZERO_ONE,
    declare("holdout", Annotated[float, Range(0, 0.8)], 0.3),
    declare("cell", Numbers, ()),
    declare("rater", Annotated[int, Range(1, MOST_COLUMNS)] | None, None),
    declare("given", Annotated[str, Pattern(r"(?s).*", "a column's name or number")], ""),
    declare("threshold", Numbers, ()),
    declare("losses", Numbers, EVEN),
    Setting("method", str, "kfold", choices=tuple(METHODS)),
    declare("folds", Annotated[int, Range(2, 20)], 5),
    declare("shuffle", bool, False),
    declare("resamples", Annotated[int, Range(10, 200)], 30),
    Setting("vary", str, "setting", choices=tuple(STUDIES)),
    Setting("rival", str, None, optional=True, choices=tuple(CLASSIFIERS)),
    declare("league", bool, True),
    declare("matters", Annotated[float, Range(0, 100)], 2.0),
    declare("message", str, ""),
    *(POSITIVE, SCALE, TASK, QUERY),
)


def _asking(*questions: str) -> Callable[[Settings], bool]:
    return lambda settings: settings["question"] in questions


def _validating(settings: Settings, method: str) -> bool:
    return bool(settings["question"] == "validation" and settings["method"] == method)


def _has_folds(settings: Settings) -> bool:
    return settings["question"] == "comparison" or _validating(settings, "kfold")


def _has_model(settings: Settings) -> bool:
    return not (is_given(settings) or (settings["question"] == "errors" and settings["rater"]))


def _has_threshold(settings: Settings) -> bool:
    is_counting = settings["question"] == "errors" and (_has_model(settings) or is_given(settings))
    return settings["question"] == "cost" or (is_counting and is_moved(settings))


def _fits_curves(settings: Settings) -> bool:
    names = [settings["classifier"]]
    if settings["question"] == "comparison":
        names = contestants(settings)
    return _has_model(settings) and "naive_bayes" in names and not settings["message"]


def _in_use(name: str, setting: Setting, control: Control) -> Callable[[Settings], bool]:
    """A classifier's setting is shown with it, as A or B, unless the run tries every value."""

    def shown(settings: Settings) -> bool:
        is_curve = settings["question"] == "complexity" and settings["vary"] == "setting"
        is_tuned = is_curve or _validating(settings, "holdout")
        in_use = (
            pair_of(settings) if settings["question"] == "comparison" else [settings["classifier"]]
        )
        is_chosen = _has_model(settings) and name in in_use and control.shown(settings)
        return is_chosen and not (is_tuned and setting.name == CLASSIFIERS[name].main_setting)

    return shown


CONTROLS = {
    "question": Control("Question", main=True, names=QUESTIONS),
    "method": Control("Method", main=True, names=METHODS, shown=_asking("validation")),
    "vary": Control("What varies", main=True, names=STUDIES, shown=_asking("complexity")),
    "classifier": Control("Model", main=True, names=TITLES, shown=_has_model),
    "rival": Control("Against (B)", main=True, names=TITLES, shown=_asking("comparison")),
    **{
        setting.name: replace(control, shown=_in_use(name, setting, control))
        for name, classifier in CLASSIFIERS.items()
        for setting, control in classifier.settings.items()
    },
    "message": Control(
        "Message",
        "The text to classify.",
        main=True,
        shown=lambda settings: bool(settings["message"]),
        of_data=True,
    ),
    "holdout": Control(
        "Share held out",
        "These rows take no part in training. They are drawn hollow.",
        names={"0": "None"},
        shown=lambda settings: (
            _asking("errors", "cost", "complexity")(settings) and not is_given(settings)
        ),
    ),
    "given": Control(
        "Judge a column",
        "The name or number of a column of predicted labels, or of scores of any size. It is "
        "judged on every row, and no model is fitted. Leave it empty to fit one.",
        shown=lambda settings: _asking("errors", "cost")(settings) or is_given(settings),
        of_data=True,
        # A threshold that was typed for one column's scores means nothing for another's.
        preserves=lambda settings: {"threshold": ""},
    ),
    "threshold": Control(
        "Threshold",
        "For probabilities, it is the threshold of least expected loss until you set it.",
        main=True,
        shown=_has_threshold,
    ),
    "losses": Control(
        "Losses",
        "Of a true negative, a false alarm, a miss and a true positive.",
        shown=_has_threshold,
    ),
    "positive": replace(SHARED_CONTROLS["positive"], label="Positive class", shown=_has_threshold),
    "folds": Control("Folds", shown=_has_folds),
    "shuffle": Control("Shuffle before folding", shown=_has_folds),
    "resamples": Control(
        "Resamples",
        shown=lambda settings: _validating(settings, "bootstrap"),
    ),
    "league": Control("Fit the other models too", shown=_asking("comparison")),
    "matters": Control(
        "Smallest gap that matters",
        "In percentage points of accuracy. Only you can say: it depends on what is at stake.",
        extent=Extent(0, 20),
        shown=_asking("comparison"),
    ),
    **{
        name: replace(SHARED_CONTROLS[name], shown=lambda settings: not is_given(settings))
        for name in ("columns", "missing", "scale")
    },
    "divisor": replace(DIVISOR_CONTROL, shown=_fits_curves),
    ZERO_ONE.name: Control(of_data=True),
    "cell": Control(of_data=True, refits=False),
    "rater": Control(of_data=True),
}
