"""The page's settings: the model's, and how the table is read and the working is shown."""

from typing import Annotated, Literal

from chalkstep.algorithms.core.settings import Numbers, Pattern, Range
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

FOR_FUNCTIONS = {"function", "start", "rate", "optimiser", "beta", "epochs", "notation"}


class DescentSettings(ModelSettings, TableSettings):
    function: Annotated[str, Pattern(r"(?s).*", "a formula")] = control(
        "Function f",
        "Type one to minimise, such as (x-3)^2 + 2xy + sin(y). Leave it empty to fit the data.",
        main=True,
        of_data=True,
        # A start and a rate that suit the data mean nothing for a function.
        preserves=lambda settings: {} if settings.has_function else {"start": "", "rate": "auto"},
        default="",
    )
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
    divisor: Literal["n", "n-1"] = control(
        "Standardising divides by",
        names={"n": "n", "n-1": "n − 1"},
        shown=lambda settings: settings.scale == "standardise",
        convention=True,
        default="n",
    )
    test = TEST
    task = TASK.hidden()
    query = QUERY
    notation = NOTATION

    def uses(self, name: str) -> bool:
        return name in FOR_FUNCTIONS or not self.has_function

    def offers(self, name: str, choice: str) -> bool:
        return (name, choice) != ("optimiser", "exact" if self.has_function else "line_search")

    @property
    def has_function(self) -> bool:
        return bool(self.function.strip())
