"""What the challenges measure, beyond the facts of the last step."""

from chalkstep.algorithms.pca import Tried
from chalkstep.contract import Trial

from .view import PcaView


def own_share(trial: Trial[PcaView]) -> float:
    """Returns the percentage of the variance that lies along the user's axis."""
    tried = next(kept.step for kept in trial.view.trace.kept if isinstance(kept.step, Tried))
    return float(100 * tried.variance / trial.view.model.variances.sum())
