"""The page's settings: the model's, the query, and how the table is read."""

from dataclasses import replace
from typing import Annotated, Literal

from chalkstep.algorithms.core.settings import Range
from chalkstep.models.knn import ModelSettings
from chalkstep.models.knn.metrics import UNSCALED_METRICS
from chalkstep.settings import QUERY, SCALE, TASK, TEST, TableSettings, control
from chalkstep.settings.typed import shared


def _can_scale(settings: "KnnSettings") -> bool:
    return settings.metric not in UNSCALED_METRICS


class KnnSettings(ModelSettings, TableSettings):
    stretch: Annotated[float, Range(0.1, 10, log=True)] = control(
        "Stretch the first input",
        "Multiplies it, as a change of its units would.",
        main=True,
        shown=_can_scale,
        default=1.0,
    )
    scale = shared(
        "scale",
        Literal["none", "standardise", "min_max"],
        "none",
        replace(
            SCALE.control,
            names={**SCALE.control.names, "min_max": "Min–max, from 0 to 1"},
            shown=_can_scale,
        ),
    )
    test = TEST
    task = TASK
    query = QUERY.but(label="Query point", help="A value for each column.", refits=True)
