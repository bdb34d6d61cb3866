"""What the page is: its texts, its settings and the data that it takes."""

from typing import Annotated, ClassVar, Literal

from chalkstep.algorithms import gaussian_mixture
from chalkstep.algorithms.core.settings import Numbers, Range, declare
from chalkstep.algorithms.core.steps import Unsuitable
from chalkstep.algorithms.k_means import distinct_rows
from chalkstep.contract.page import Page
from chalkstep.inputs.dataset import Dataset
from chalkstep.preparing.problem import prepare
from chalkstep.running.selection import plan_of, select
from chalkstep.settings.controls import Control
from chalkstep.settings.shared import ASIDE, ATTEMPT, QUERY, REVEAL, SCALE, K, declared
from chalkstep.settings.sliders import Extent
from chalkstep.settings.typed import Settings
from chalkstep.vocabulary.text import GLYPHS

from .exercise import new_exercise
from .variances import keeping_their_components
from .view import MixtureView

START = declare("start", Literal["k_means", "random", "dragged"] | None, None)
GIVEN = [declare(name, Numbers, ()) for name in ("means", "variances", "weights")]
VARIANCES_FOR = declare("variances_for", Annotated[int, Range(1, 50)] | None, None)


class GaussianMixturePage(Page):
    name = "gaussian_mixture"
    order = 11
    title = "Gaussian mixtures"
    short_title = "Mixtures"
    teaches = "Soft clusters: bell curves share out the points, and are refitted to their shares."
    example = "data=stretched&size=120&noise=0.2&seed=5"
    exercise = "data=blobs&size=6&noise=0.9&grid=1&k=2&rounds=1"
    declared = declared(
        K, START, ATTEMPT, *GIVEN, VARIANCES_FOR, REVEAL, gaussian_mixture.em, ASIDE, SCALE, QUERY
    )
    controls: ClassVar = {
        "k": Control(
            "Components k",
            main=True,
            extent=Extent(1, len(GLYPHS)),
            preserves=keeping_their_components,
        ),
        "covariance": Control(
            "Covariance",
            "Full ellipses can tilt, diagonal ones follow the axes, and spherical ones are round.",
            main=True,
            names={"full": "Full", "diagonal": "Diagonal", "spherical": "Spherical"},
        ),
        "start": Control(
            "Start",
            "Auto starts the means where k-means ends, until you drag one.",
            main=True,
            names={"k_means": "From k-means", "random": "Random points", "dragged": "Your means"},
        ),
        "attempt": Control(
            "Attempt",
            "Each attempt draws another start, on the same data.",
            main=True,
            shown=lambda settings: settings["start"] != "dragged",
            of_data=True,
        ),
        "reveal": Control("Show the true labels", "The mixture never sees them.", main=True),
        "means": Control(
            "Starting means",
            "Each mean's coordinates in turn. You can also drag them.",
            of_data=True,
        ),
        "variances": Control(
            "Starting variances",
            "Not standard deviations. Unless given, each is its column's variance divided by k.",
            of_data=True,
        ),
        "variances_for": Control(of_data=True),
        "weights": Control("Starting weights", "They are scaled to add up to 1.", of_data=True),
        "learn": Control(
            "The M step refits",
            "Some exercises take the weights and variances as known.",
            names={"all": "Everything", "means": "Only the means"},
        ),
        "floor": Control(
            "Variance floor",
            "No variance may fall below it, in any direction. It stops a component collapsing.",
            names={"0": "None"},
            of_data=True,
        ),
        "rounds": Control("Most rounds"),
        "tolerance": Control(
            "Tolerance", "The run ends once a round adds less log-likelihood than this per point."
        ),
    }
    tasks = ()
    needs_two_classes = False
    equal_axes = False
    sees_past_the_plane = True
    view = MixtureView
    exercise_after = staticmethod(new_exercise)

    def from_format_2(self, data: Dataset, settings: Settings) -> Settings:
        """A list of weights or variances was ignored unless it fitted the k that the run used."""
        if not (settings["weights"] or settings["variances"]):
            return {}
        try:
            plan = plan_of(self, data, select(self, data, settings), settings, staged=True)
            problem = prepare(data, plan)
        except Unsuitable:
            return {}
        k, width = min(settings["k"], len(distinct_rows(problem.X))), len(problem.names)
        lengths = {"weights": [k], "variances": [1, k, k * width, k * width**2]}
        return {name: () for name, fits in lengths.items() if len(settings[name]) not in fits}
