"""The settings of EM."""

from chalkstep.algorithms.gaussian_mixture import Learnt, em
from chalkstep.algorithms.numerics.covariances import Covariance
from chalkstep.models.clustering.settings import ROUNDS, ClusteringSettings
from chalkstep.settings import control


class EmSettings(ClusteringSettings, of=[em]):
    covariance: Covariance = control(
        "Covariance",
        "Full ellipses can tilt, diagonal ones follow the axes, and spherical ones are round.",
        main=True,
        names={"full": "Full", "diagonal": "Diagonal", "spherical": "Spherical"},
    )
    learn: Learnt = control(
        "The M step refits",
        "Some exercises take the weights and variances as known.",
        names={"all": "Everything", "means": "Only the means"},
    )
    floor: float = control(
        "Variance floor",
        "No variance may fall below it, in any direction. It stops a component collapsing. If the "
        "columns are standardised, it is in standardised units.",
        names={"0": "None"},
        of_data=True,
    )
    rounds: int = ROUNDS
    tolerance: float = control(
        "Tolerance", "The run ends once a round adds less log-likelihood than this per point."
    )
