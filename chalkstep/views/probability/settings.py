"""The page's settings: those of every topic, so that each keeps its values while another shows."""

from chalkstep.settings import SEED

from .bayes.settings import BayesSettings
from .draws.settings import CoinSettings, DieSettings, draws_at_random
from .entropy.settings import EntropySettings
from .joint.settings import JointSettings
from .normal.settings import NormalSettings
from .sigmoid.settings import SigmoidSettings
from .softmax.settings import SoftmaxSettings


class ProbabilitySettings(
    JointSettings,
    BayesSettings,
    CoinSettings,
    DieSettings,
    NormalSettings,
    EntropySettings,
    SoftmaxSettings,
    SigmoidSettings,
):
    seed = SEED.but(help="Decides the random draws.", shown=draws_at_random)
