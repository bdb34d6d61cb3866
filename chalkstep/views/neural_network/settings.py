"""The page's settings: the model's, and how the table is read and the working is shown."""

from typing import Annotated

from chalkstep.algorithms.core.settings import Numbers, Range
from chalkstep.algorithms.gradient_descent.objective import Reduction
from chalkstep.algorithms.neural_network.output_layer import LossName, OutputName
from chalkstep.models.network.settings import ModelSettings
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


class NetworkSettings(ModelSettings, TableSettings):
    """Some of the model's settings are named again, so that their controls stand in this order."""

    positive = POSITIVE.but(label="Class y = 1")
    point: Annotated[int, Range(1, 100_000)] = control(
        "Point to work out",
        "The row whose forward pass and backpropagation are shown.",
        extent=Extent(1, 100),
        of_data=True,
        default=1,
    )
    inspect: int = INHERITED
    loss: LossName | None = INHERITED
    output: OutputName | None = INHERITED
    more_targets: str = control(
        "Further targets",
        "Columns of amounts, with commas between. Each gets an output of its own.",
        of_data=True,
        default="",
    )
    # A click on a table's column chooses the unit to work out.
    unit: Annotated[int, Range(1, 8)] = control(default=1)
    start: Numbers = INHERITED
    reduction: Reduction = INHERITED
    intercept: bool = INHERITED
    test = TEST
    task = TASK
    query = QUERY
    notation = NOTATION
