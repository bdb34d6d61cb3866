"""Each inquiry on paper."""

from chalkstep.paper.paper import Paper
from chalkstep.running.run import Run
from chalkstep.settings.typed import Settings

from ..amounts import Amounts
from ..bias_and_variance import BiasAndVariance
from ..comparison import Comparison
from ..complexity import DataCurve, SettingCurve
from ..costs import Costs
from ..given import GivenScores
from ..hold_out import HoldOut
from ..mistakes import Mistakes
from ..raters import Raters
from ..validation import Bootstrap, KFold
from .folds import BootstrapPaper, ComparisonPaper, FoldsPaper
from .matrix import AmountsPaper, MatrixPaper, RatersPaper
from .scores import CostsPaper, ScoresPaper
from .studies import DataCurvePaper, HoldOutPaper, RefitsPaper, SettingCurvePaper

PAPERS: dict[type, type[Paper]] = {
    Mistakes: MatrixPaper,
    Raters: RatersPaper,
    GivenScores: ScoresPaper,
    Amounts: AmountsPaper,
    Costs: CostsPaper,
    KFold: FoldsPaper,
    Bootstrap: BootstrapPaper,
    Comparison: ComparisonPaper,
    HoldOut: HoldOutPaper,
    SettingCurve: SettingCurvePaper,
    DataCurve: DataCurvePaper,
    BiasAndVariance: RefitsPaper,
}


def paper_for(run: Run, settings: Settings) -> Paper:
    nearest = next(kind for kind in type(run.view).__mro__ if kind in PAPERS)
    return PAPERS[nearest](run, settings)
