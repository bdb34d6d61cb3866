"""Which inquiry the settings ask for, if the data suits it."""

from chalkstep.preparing.plane import Plane
from chalkstep.preparing.problem import Problem
from chalkstep.preparing.refusal import Refusal
from chalkstep.settings.typed import Settings
from chalkstep.vocabulary.blocks import Offer

from ..ensemble.methods import check_suits
from .amounts import Amounts
from .bias_and_variance import BiasAndVariance
from .classifiers import CLASSIFIERS
from .comparison import Comparison
from .complexity import DataCurve, SettingCurve
from .costs import Costs
from .given import given_inquiry
from .given_column import is_given
from .hold_out import HoldOut
from .inquiry import FIT_ONCE, Inquiry
from .messages import check_messages, message_column
from .mistakes import Mistakes
from .raters import Raters
from .sizes import check_size
from .validation import Bootstrap, KFold, LeaveOneOut

METHODS: dict[str, type[Inquiry]] = {
    "holdout": HoldOut,
    "kfold": KFold,
    "leave_one_out": LeaveOneOut,
    "bootstrap": Bootstrap,
}
STUDIES: dict[str, type[Inquiry]] = {"setting": SettingCurve, "resample": BiasAndVariance}


def inquiry_for(problem: Problem, settings: Settings, plane: Plane | None) -> Inquiry:
    if is_given(settings):
        return given_inquiry(problem, settings)
    (check_messages if message_column(problem.data) else _check)(problem, settings)
    return _kind_of(problem, settings)(problem, settings, plane)


def _kind_of(problem: Problem, settings: Settings) -> type[Inquiry]:
    match settings["question"]:
        case "cost":
            return Costs
        case "validation":
            return METHODS[settings["method"]]
        case "complexity":
            return STUDIES.get(settings["vary"], DataCurve)
        case "comparison":
            return Comparison
    if not problem.classes:
        return Amounts
    return Raters if settings["rater"] else Mistakes


def _check(problem: Problem, settings: Settings) -> None:
    classifier = CLASSIFIERS[settings["classifier"]]
    if not problem.classes and settings["question"] in ("cost", "comparison"):
        raise Refusal("This question is about classes, and the target is an amount.", FIT_ONCE)
    if not problem.classes and not classifier.regresses:
        raise Refusal(
            f"{classifier.title} sorts points into classes, and the target is an amount.",
            *(
                Offer(f"Use {other.title}", {"classifier": name})
                for name, other in CLASSIFIERS.items()
                if other.regresses
            ),
        )
    is_rival = settings["question"] == "comparison" and settings["rival"] == "ensemble"
    if is_rival or settings["classifier"] == "ensemble":
        check_suits(
            settings["ensemble"], settings["criterion"], problem.plan.classification, "ensemble"
        )
    check_size(problem, settings)
