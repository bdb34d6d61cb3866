"""The page's settings."""

from typing import Literal

from chalkstep.algorithms import k_means
from chalkstep.algorithms.core.settings import Numbers
from chalkstep.models.clustering.settings import GROUP_COUNT, SHOW_LABELS, START_ATTEMPT
from chalkstep.models.k_means import LloydSettings
from chalkstep.settings import ASIDE, INHERITED, QUERY, SCALE, TableSettings, control

Start = Literal["random", "plus_plus", "dragged"]


class KMeansSettings(LloydSettings, TableSettings, of=[k_means.lloyd]):
    k = GROUP_COUNT.but(label="Clusters k")
    start: Start | None = control(
        "Start",
        "Auto starts at random points, until you drag a centre.",
        main=True,
        names={"random": "Random points", "plus_plus": "k-means++", "dragged": "Your centres"},
        default=None,
    )
    attempt = START_ATTEMPT
    reveal = SHOW_LABELS.but(help="k-means never sees them.")
    centres: Numbers = control(
        "Your centres",
        "Each centre's coordinates in turn. You can also drag them.",
        of_data=True,
        default=(),
    )
    rounds: int = INHERITED
    aside = ASIDE
    scale = SCALE
    query = QUERY
