"""The settings of a model that finds k groups from a random start."""

from numpy.random import RandomState

from chalkstep.settings import ATTEMPT, REVEAL, Extent, K, SeededSettings, control
from chalkstep.vocabulary.text import GLYPHS

ROUNDS = control("Most rounds")
# Each page adds its own words to these two, with `but`.
GROUP_COUNT = K.but(main=True, extent=Extent(1, len(GLYPHS)))
SHOW_LABELS = REVEAL.but(label="Show the true labels", main=True)
# This is for a page with a `start`, which the user can drag.
START_ATTEMPT = ATTEMPT.but(
    label="Attempt",
    help="Each attempt draws another start, on the same data.",
    main=True,
    shown=lambda settings: settings.start != "dragged",
)


class ClusteringSettings(SeededSettings):
    k = K
    attempt = ATTEMPT

    def random(self) -> RandomState:
        """Returns a fresh source for this attempt's random choices."""
        return RandomState([self.seed, self.attempt])
