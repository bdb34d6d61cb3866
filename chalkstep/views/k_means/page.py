"""What the page is: its texts, its settings and the data that it takes."""

from typing import ClassVar, Literal

from chalkstep.algorithms import k_means
from chalkstep.algorithms.core.settings import Numbers, declare
from chalkstep.contract.page import Page
from chalkstep.settings.controls import Control
from chalkstep.settings.shared import ASIDE, ATTEMPT, QUERY, REVEAL, SCALE, K, declared
from chalkstep.settings.sliders import Extent
from chalkstep.vocabulary.text import GLYPHS

from .exercise import new_exercise
from .view import KMeansView

START = declare("start", Literal["random", "plus_plus", "dragged"] | None, None)
CENTRES = declare("centres", Numbers, ())


class KMeansPage(Page):
    name = "k_means"
    order = 10
    title = "k-means"
    short_title = "k-means"
    teaches = "No labels: points join the nearest centre, and centres move to their points' mean."
    example = "data=three&size=90&noise=0.3&attempt=2"
    exercise = "data=blobs&size=6&noise=0.5&grid=1&k=2"
    declared = declared(K, START, ATTEMPT, CENTRES, REVEAL, k_means.lloyd, ASIDE, SCALE, QUERY)
    controls: ClassVar = {
        "k": Control("Clusters k", main=True, extent=Extent(1, len(GLYPHS))),
        "start": Control(
            "Start",
            "Auto starts at random points, until you drag a centre.",
            main=True,
            names={"random": "Random points", "plus_plus": "k-means++", "dragged": "Your centres"},
        ),
        "attempt": Control(
            "Attempt",
            "Each attempt draws another start, on the same data.",
            main=True,
            shown=lambda settings: settings["start"] != "dragged",
            of_data=True,
        ),
        "reveal": Control("Show the true labels", "k-means never sees them.", main=True),
        "centres": Control(
            "Your centres",
            "Each centre's coordinates in turn. You can also drag them.",
            of_data=True,
        ),
        "rounds": Control("Most rounds"),
    }
    tasks = ()
    needs_two_classes = False
    sees_past_the_plane = True
    view = KMeansView
    exercise_after = staticmethod(new_exercise)
