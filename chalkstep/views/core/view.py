"""The contract between an algorithm's page and everything that pages share."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Annotated, Any, ClassVar, Literal

from chalkstep.algorithms.core.recorder import Trace
from chalkstep.algorithms.core.settings import Range, Seed, Setting, Values, declare, settings_of
from chalkstep.algorithms.core.steps import Array, Record, Step, Steps, Unsuitable
from chalkstep.inputs.dataset import MOST_ROWS, Dataset

from .marks import Mark
from .panels import Board, Panel, Sheet
from .plane import HAND_SIZED, Plane
from .problem import Problem
from .working import Block, Offer, Patch, Question

Task = Literal["classification", "regression"]
Settings = Mapping[str, Any]

SEED = declare("seed", Seed, 0)
TASK = declare("task", Task | None, None)
SCALE = declare("scale", Literal["none", "standardise"], "none")
TEST = declare("test", Annotated[float, Range(0, 0.5)], 0.0)
QUERY = declare("query", Values, ())
POSITIVE = declare("positive", Literal["last", "first"] | None, None)
COLUMNS = declare("columns", Literal["all", "plane", "plane_first"] | None, None)
ROWS = declare("rows", Annotated[int, Range(2, MOST_ROWS)] | None, None)
MISSING = declare("missing", Literal["fill", "drop"], "fill")
ASIDE = declare("aside", Literal["target", "none"] | None, None)


class Refusal(Unsuitable):
    """Why the data does not suit the page, with one-click ways on."""

    def __init__(self, reason: str, *offers: Offer) -> None:
        super().__init__(reason)
        self.offers = offers


@dataclass(frozen=True)
class Control:
    """How a setting meets the user. One with no label has no widget: the stage sets it.
    A choice whose name is empty is not offered.

    A setting `of_data` returns to its default with a new dataset. One that `refits` is an input
    of the run; the others only change what is shown.
    """

    label: str = ""
    help: str = ""
    main: bool = False
    names: Mapping[str, str] = field(default_factory=dict)
    suggestions: Sequence[float] = ()
    shown: Callable[[Settings], bool] = lambda settings: True
    of_data: bool = False
    refits: bool = True
    long_text: bool = False


SHARED_CONTROLS = {
    "scale": Control(
        "Scaling",
        "Standardising subtracts each input's training mean and divides by its standard deviation.",
        names={"none": "None", "standardise": "Standardise"},
        of_data=True,
    ),
    "test": Control(
        "Test share",
        "The share of rows held out from training. They are drawn hollow.",
        suggestions=(0, 0.1, 0.2, 0.3, 0.5),
    ),
    "task": Control("Task", "Whether a numeric target holds classes or amounts.", of_data=True),
    "positive": Control(
        "Class +1",
        "Auto takes the label that says so, such as + or yes, or else the one that sorts last.",
        shown=lambda settings: settings["positive"] is not None,
        of_data=True,
    ),
    "columns": Control(
        "Columns",
        "A boundary can be drawn only if the model has no column that is out of sight.",
        names={"all": "Every feature", "plane": "Only those drawn", "plane_first": ""},
        of_data=True,
    ),
    "rows": Control(
        "Most rows",
        "More rows than this are sampled. A picture takes up to 2,000, and a table 10,000.",
        shown=lambda settings: settings["rows"] is not None,
        of_data=True,
    ),
    "missing": Control(
        "Gaps",
        "A missing number is filled with the training rows' median, and a missing word with a "
        "value of its own.",
        names={"fill": "Fill them", "drop": "Leave their rows out"},
        of_data=True,
    ),
    "aside": Control(
        "Set aside",
        "This page predicts nothing, so a numeric target can be a feature like the others.",
        names={"target": "The target", "none": "Nothing"},
        shown=lambda settings: settings["aside"] is not None,
        of_data=True,
    ),
    "seed": Control("Seed", "Decides the shapes, the test rows and every other random choice."),
    "query": Control(of_data=True, refits=False),
}


class Frame(Record):
    """One step, as the player shows it.

    `focus` lists the points to keep bright and `hollow` those held out; `sizes` (0 to 255) and
    `colours` restyle each point, and `columns` lights columns of a table on the stage.
    `over` holds, by panel name, marks for a chart, blocks
    for a sheet, or the branches to light in a diagram. While its `questions` are asked, the stage
    shows the `cue`, or else the step before.
    """

    sentence: str
    working: Sequence[Block] = ()
    marks: Sequence[Mark] = ()
    over: Mapping[str, Sequence[Mark] | Sequence[Block] | Sequence[int]] | None = None
    focus: Array | None = None
    sizes: Array | None = None
    colours: Array | None = None
    hollow: Array | None = None
    columns: Sequence[int] = ()
    questions: Sequence[Question] = ()
    cue: Sequence[Mark] | None = None


class Explanation(Record):
    """One prediction, worked out: its class's `colour`, or a regression's `value`."""

    working: Sequence[Block]
    marks: Sequence[Mark] = ()
    colour: int | None = None
    value: float | None = None


class Estimator(Record):
    """The same model in scikit-learn: import lines, an expression, and any caveat.

    It is fitted to class numbers, in `class_order` if there is one. `adjustments` follow the fit.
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


class View(ABC):
    """One run of one algorithm. The class attributes describe the page."""

    name: ClassVar[str]
    order: ClassVar[int]
    title: ClassVar[str]
    short_title: ClassVar[str]
    teaches: ClassVar[str]
    # The opening scene's data, named demonstrations, and data for a new exercise: link queries.
    example: ClassVar[str]
    presets: ClassVar[Mapping[str, str]] = {}
    exercise: ClassVar[str] = "data=blobs&size=6&noise=0.3&grid=1"
    declared: ClassVar[Sequence[Setting]]
    controls: ClassVar[Mapping[str, Control]]
    # No task means that the algorithm learns without a target.
    tasks: ClassVar[Sequence[Task]] = ("classification",)
    takes_words: ClassVar[bool] = False
    needs_two_classes: ClassVar[bool] = True
    equal_axes: ClassVar[bool] = True
    # With more inputs than axes, the stage shows the table if the view `tabulates`, and else a
    # projection. Only a view that `sees_past_the_plane` is given that to draw on.
    tabulates: ClassVar[bool] = False
    sees_past_the_plane: ClassVar[bool] = False
    opens_samples_on_a_plane: ClassVar[bool] = True
    most_inputs: ClassVar[int] = 2000
    # The setting that holds rows out for a test.
    held_out: ClassVar[str] = "test"
    # A view that judges its models itself is not followed by a count of the points that are wrong.
    judges_itself: ClassVar[bool] = False
    # A page without data has an empty problem, and leaves the user's dataset alone.
    uses_data: ClassVar[bool] = True
    # What to say when there is no `estimator`.
    why_no_script: ClassVar[str] = "scikit-learn has no model that matches these settings."

    def __init__(self, problem: Problem, settings: Settings, plane: Plane | None) -> None:
        """`plane` is None on the command line, and where the stage cannot show the model.
        Marks that only name rows, such as rings, are drawn even then."""
        self.problem, self.settings, self.plane = problem, settings, plane

    @classmethod
    def defaults(cls, data: Dataset) -> Settings:
        """Defaults that depend on the dataset."""
        return {}

    @classmethod
    def exercise_after(cls, settings: Settings, random: Random) -> str:
        """The query of a new exercise, where a new seed alone would not make one."""
        return cls.exercise

    @classmethod
    def task(cls, settings: Settings) -> Task | None:
        """The task that the settings demand, or None to let the target decide."""
        task: Task | None = settings.get("task")
        return task

    @classmethod
    def scope(cls, data: Dataset, settings: Settings) -> str | None:
        """A value of `columns`, or "table" for every feature with the table on the stage."""
        scope: str | None = settings["columns"]
        return scope

    @classmethod
    def refitting(cls, columns: str) -> Patch:
        return {"columns": columns}

    @classmethod
    def features(cls, data: Dataset) -> tuple[str, ...]:
        """The columns to learn from."""
        return data.features

    def stage(self) -> Board | Sheet | None:
        """A panel named "stage" to show in place of the data. A board takes each frame's marks."""
        return None

    def read(self, rows: Dataset, any_case: bool) -> Array:
        """Another table's rows, as `predict` takes them."""
        return self.problem.to_model(self.problem.read(rows, any_case))

    def derived(self) -> Dataset:
        """The dataset that the patch {"keep": "derived"} switches to."""
        return self.problem.table

    def arguments(self, function: Callable[..., Any]) -> dict[str, Any]:
        """The settings that `function` declares."""
        return {setting.name: self.settings[setting.name] for setting in settings_of(function)}

    @property
    def frame_budget(self) -> int:
        """How many steps are sent whole; the rest are replayed on demand."""
        return 6000 if len(self.problem.X) <= HAND_SIZED else 1200

    @property
    def step_limit(self) -> int:
        return 200_000

    @property
    def trained_on(self) -> Array | slice:
        """Which of the problem's training rows, for a view that holds more of them out."""
        return slice(None)

    @property
    def most_judged(self) -> int:
        """How many rows can be predicted in a moment, to count the mistakes."""
        return MOST_ROWS

    @abstractmethod
    def steps(self) -> Steps:
        """A fresh run. Every call gives the same steps."""

    @abstractmethod
    def code(self) -> Sequence[Callable[..., Any]]:
        """The functions whose pseudocode is shown."""

    def watch(self, number: int, step: Step[Any]) -> str | None:
        """Sees every step once, in order, to gather curves. Names its event, if any."""
        return None

    def finish(self, trace: Trace) -> None:
        """Called when the run is over, before any frame is asked for."""
        self.trace = trace

    @abstractmethod
    def frame(self, number: int, step: Step[Any]) -> Frame: ...

    @abstractmethod
    def outcome(self) -> str:
        """How the run ended, in one line."""

    def opening_step(self) -> int:
        return self.trace.count - 1

    def panels(self) -> Iterator[Panel]:
        return iter(())

    def notes(self) -> Iterator[Block]:
        """What the user should know about the whole run."""
        return iter(())

    def resolved(self) -> Mapping[str, Any]:
        """The value in use for each setting that was left to "auto"."""
        return {}

    def decorate(self, frame: Frame, step: Step[Any], settings: Settings) -> Frame:
        """Adds what depends on settings that do not refit, which `self.settings` leaves out."""
        return frame

    def explain(self, model: Any, x: Array) -> Explanation | None:
        """The prediction at one point, given in the model's units."""
        return None

    @abstractmethod
    def predict(self, model: Any, X: Array) -> Array:
        """Class numbers, or amounts."""

    def probabilities(self, model: Any, X: Array) -> Array | None:
        return None

    @abstractmethod
    def describe(self, model: Any) -> dict[str, Any]:
        """The model, for JSON."""

    def estimator(self) -> Estimator | None:
        return None


def declared(*sources: Callable[..., Any] | Setting, uses_data: bool = True) -> tuple[Setting, ...]:
    """The settings of these functions, and these further ones; and those that every page has."""
    settings = [SEED, COLUMNS, ROWS, MISSING] if uses_data else [SEED]
    for source in sources:
        settings += [source] if isinstance(source, Setting) else settings_of(source)
    return tuple({setting.name: setting for setting in settings}.values())


def control_of(view: type[View], name: str) -> Control:
    return view.controls.get(name) or SHARED_CONTROLS[name]
