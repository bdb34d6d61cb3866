"""What links of earlier formats need, to open as they did."""

from chalkstep.contract import OldLinks
from chalkstep.inputs.dataset import Dataset
from chalkstep.models.bayes.zero_one import as_in_format_2
from chalkstep.settings import Settings

from .inquiry.view import AnyInquiry
from .questions.complexity import SettingCurve
from .questions.mistakes import Mistakes
from .questions.raters import Raters
from .settings import EVEN, EvaluationSettings


def _from_format_1(data: Dataset, settings: EvaluationSettings) -> Settings:
    """Counting the mistakes took no notice of the threshold or the losses."""
    return {"threshold": (), "losses": EVEN} if settings.question == "errors" else {}


def _format_1_step(view: AnyInquiry) -> int:
    if isinstance(view, Mistakes) and not isinstance(view, Raters):
        return view.accuracy_step
    if isinstance(view, SettingCurve):
        return view.best
    return view.trace.count - 1


OLD_LINKS = OldLinks(_from_format_1, lambda data, _: as_in_format_2(data), _format_1_step)
