"""The page's settings: the model's, and how the table is read and the working is shown."""

from typing import Annotated

from chalkstep.algorithms.core.settings import Numbers, Range
from chalkstep.algorithms.gradient_descent.objective import Reduction
from chalkstep.models.descent.settings import ModelSettings
from chalkstep.settings import (
    INHERITED,
    NOTATION,
    POSITIVE,
    QUERY,
    TASK,
    TEST,
    Extent,
    TableSettings,
    control,
)


class DescentSettings(ModelSettings, TableSettings):
    positive = POSITIVE.but(
        label="Class y = 1", shown=lambda settings: settings.model == "logistic"
    )
    point: Annotated[int, Range(1, 100_000)] = control(
        "Point to work out",
        "The row whose scores, probabilities and cross-entropy are shown with each gradient.",
        extent=Extent(1, 100),
        shown=lambda settings: settings.model == "softmax",
        of_data=True,
        default=1,
    )
    # These are the model's. They are named again so that their controls stand here.
    start: Numbers = INHERITED
    reduction: Reduction = INHERITED
    intercept: bool = INHERITED
    test = TEST
    task = TASK.hidden()
    query = QUERY
    notation = NOTATION
