"""The page's settings."""

from typing import Annotated, Literal

from chalkstep.algorithms.core.settings import Numbers, Range
from chalkstep.algorithms.gaussian_mixture import em
from chalkstep.algorithms.numerics.covariances import Covariance
from chalkstep.models.clustering.settings import GROUP_COUNT, SHOW_LABELS, START_ATTEMPT
from chalkstep.models.gaussian_mixture.settings import EmSettings
from chalkstep.settings import ASIDE, INHERITED, QUERY, SCALE, TableSettings, control
from chalkstep.vocabulary.blocks import Patch

StartName = Literal["k_means", "random", "dragged", "given"]


class TypedStart(TableSettings):
    """The parts of the starting mixture that the user can type, in the data's units."""

    means: Numbers = control(
        "Starting means",
        "Each mean's coordinates in turn. You can also drag them.",
        of_data=True,
        default=(),
    )
    variances: Numbers = control(
        "Starting variances",
        "Not standard deviations. Unless given, each is its column's variance divided by k.",
        of_data=True,
        default=(),
    )
    # This is the number of components that `variances` was written for.
    variances_for: Annotated[int, Range(1, 50)] | None = control(of_data=True, default=None)
    weights: Numbers = control(
        "Starting weights", "They are scaled to add up to 1.", of_data=True, default=()
    )


def _pin_variances(settings: "MixtureSettings") -> Patch:
    """Returns the patch that stops a new k from changing what the list of variances means."""
    if len(settings.variances) <= 1:
        return {}
    return {"variances_for": str(settings.variances_for or settings.k)}


class MixtureSettings(TypedStart, EmSettings, of=[em]):
    k = GROUP_COUNT.but(label="Components k", preserves=_pin_variances)
    covariance: Covariance = INHERITED
    start: StartName | None = control(
        "Start",
        "Auto starts the means where k-means ends, until you drag one.",
        main=True,
        names={
            "k_means": "From k-means",
            "random": "Random points",
            "dragged": "Your means",
            "given": "A given mixture, with no data",
        },
        default=None,
    )
    attempt = START_ATTEMPT
    reveal = SHOW_LABELS.but(help="The mixture never sees them.")
    aside = ASIDE
    scale = SCALE
    query = QUERY.but(
        label="Point x", help="Its coordinates.", shown=lambda settings: settings.is_given
    )

    def uses(self, name: str) -> bool:
        return not self.is_given or name in ("start", "means", "variances", "weights", "query")

    @property
    def is_given(self) -> bool:
        return self.start == "given"

    @property
    def start_in_use(self) -> StartName:
        return self.start or ("dragged" if self.means else "k_means")
