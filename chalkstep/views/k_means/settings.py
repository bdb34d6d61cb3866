"""The page's settings."""

from typing import Literal

from chalkstep.algorithms import k_means
from chalkstep.algorithms.core.settings import Numbers
from chalkstep.models.k_means import LloydSettings
from chalkstep.settings import (
    ASIDE,
    ATTEMPT,
    QUERY,
    REVEAL,
    SCALE,
    Extent,
    K,
    TableSettings,
    control,
)
from chalkstep.vocabulary.text import GLYPHS

Start = Literal["random", "plus_plus", "dragged"]


class KMeansSettings(LloydSettings, TableSettings, of=[k_means.lloyd]):
    k = K.but(label="Clusters k", main=True, extent=Extent(1, len(GLYPHS)))
    start: Start | None = control(
        "Start",
        "Auto starts at random points, until you drag a centre.",
        main=True,
        names={"random": "Random points", "plus_plus": "k-means++", "dragged": "Your centres"},
        default=None,
    )
    attempt = ATTEMPT.but(
        label="Attempt",
        help="Each attempt draws another start, on the same data.",
        main=True,
        shown=lambda settings: settings.start != "dragged",
    )
    reveal = REVEAL.but(label="Show the true labels", help="k-means never sees them.", main=True)
    centres: Numbers = control(
        "Your centres",
        "Each centre's coordinates in turn. You can also drag them.",
        of_data=True,
        default=(),
    )
    rounds: int = control("Most rounds")
    aside = ASIDE
    scale = SCALE
    query = QUERY
