"""Each topic on paper. There is no table of data, so the statement has every number."""

from chalkstep.paper.paper import Paper
from chalkstep.running.run import Run
from chalkstep.settings.typed import Settings

from .bayes import BayesPaper
from .draws import CoinPaper, DiePaper
from .entropy import EntropyPaper
from .joint import JointPaper
from .normal import NormalPaper
from .scores import SigmoidPaper, SoftmaxPaper

PAPERS: dict[str, type[Paper]] = {
    "joint": JointPaper,
    "bayes": BayesPaper,
    "coin": CoinPaper,
    "die": DiePaper,
    "normal": NormalPaper,
    "entropy": EntropyPaper,
    "softmax": SoftmaxPaper,
    "sigmoid": SigmoidPaper,
}


def paper_for(run: Run, settings: Settings) -> Paper:
    return PAPERS[settings["topic"]](run, settings)
