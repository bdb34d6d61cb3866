"""What a view may do besides telling its run. It inherits from those that it has."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar

from chalkstep.algorithms.core.steps import Array, Record, Step
from chalkstep.inputs.dataset import MOST_ROWS, Dataset
from chalkstep.settings.shared import Settings
from chalkstep.vocabulary.blocks import Block
from chalkstep.vocabulary.marks import Mark

from .view import View


class Explanation(Record):
    """One prediction, worked out: its class's `colour`, or a regression's `value`."""

    working: Sequence[Block]
    marks: Sequence[Mark] = ()
    colour: int | None = None
    value: float | None = None


class Estimator(Record):
    """The same model in scikit-learn: import lines, an expression, and any caveat.

    It is fitted to class numbers, in `class_order` if there is one. `preparations` come before
    the fit, and `adjustments` follow it.
    A page that splits, scales and fits for itself gives a `program` in place of the expression,
    to run on every row in the data's units.
    """

    imports: Sequence[str]
    expression: str
    caveat: str = ""
    method: str = "predict"
    class_order: Sequence[int] = ()
    adjustments: Sequence[str] = ()
    program: Sequence[str] = ()
    preparations: Sequence[str] = ()


class State(Record):
    """One way to write down what an update changes. The `remark` says which, if it is not plain."""

    parts: Mapping[str, Array | float]
    remark: str = ""


class Iterates(View):
    """It improves a state update by update, so a student's own code can be checked against it."""

    update_step: ClassVar[type[Step[Any]]]
    update_name: ClassVar[str] = "update"

    @abstractmethod
    def states(self, step: Step[Any]) -> Sequence[State]:
        """Each way that a student might keep the state at this step, the likeliest first."""

    def other_books(self) -> Iterator[tuple[Settings, str]]:
        """Settings that a student's code may follow in place of these, and what to say of each."""
        return iter(())


class Predicts(View):
    """Its models answer for new rows, so their errors can be counted."""

    @abstractmethod
    def predict(self, model: Any, X: Array) -> Array:
        """Class numbers, or amounts."""

    def answers(self, model: Any, X: Array) -> Array:
        """All that is predicted: for several targets, a column for each of the `answer_names`."""
        return self.predict(model, X)

    @property
    def answer_names(self) -> Sequence[str]:
        return ()

    def probabilities(self, model: Any, X: Array) -> Array | None:
        return None

    def read(self, rows: Dataset, any_case: bool) -> Array:
        """Another table's rows, as `predict` takes them."""
        return self.problem.to_model(self.problem.read(rows, any_case))

    @property
    def trained_on(self) -> Array | slice:
        """Which of the problem's training rows, for a view that holds more of them out."""
        return slice(None)

    @property
    def most_judged(self) -> int:
        """How many rows can be predicted in a moment, to count the mistakes."""
        return MOST_ROWS


class Explains(Predicts):
    """It works a prediction out, in the Prediction tab."""

    @abstractmethod
    def explain(self, model: Any, x: Array) -> Explanation | None:
        """The prediction at one point, given in the model's units."""


class Exports(View):
    """It hands its model to other programs."""

    @abstractmethod
    def describe(self, model: Any) -> dict[str, Any]:
        """The model, for JSON."""

    def estimator(self) -> Estimator | None:
        """None where scikit-learn has no such model."""
        return None

    def why_no_script(self) -> str | None:
        """The cause in this run, where the page's general reason would not do."""
        return None


class Derives(View):
    """It makes a new dataset, which an offer to keep "derived" switches to."""

    @abstractmethod
    def derived(self) -> Dataset: ...
