"""A view tells one run of a page.

It must give its `steps`, and have a `@tells` method for each kind of them. All else is optional.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from chalkstep.algorithms.core.listing import Listing, listing_of
from chalkstep.algorithms.core.recorder import Trace
from chalkstep.algorithms.core.steps import Step, Steps, Stop
from chalkstep.inputs.dataset import Dataset
from chalkstep.preparing.plane import HAND_SIZED, Plane
from chalkstep.preparing.problem import Problem
from chalkstep.settings.entries import EntryList
from chalkstep.settings.sliders import Extent
from chalkstep.settings.typed import Settings
from chalkstep.vocabulary.blocks import Block
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.marks import Mark
from chalkstep.vocabulary.notation import Notation
from chalkstep.vocabulary.panels import Board, Chart, Panel, Range, Sheet
from chalkstep.vocabulary.text import count

from .facts import Facts, exported, own_facts
from .learner import Estimator, NoScript, SettingsT
from .pictures import Gauge, Profiles

StepT = TypeVar("StepT", bound=Step[Any])


class Moment(NamedTuple, Generic[SettingsT, StepT]):
    """The step that is being shown. Its `settings` include those that do not refit, which a view's
    own leave at their defaults. A frame that `is_rough` is for use during a drag, so it may have
    coarser shading, and nothing for the panels or the points' tooltips."""

    number: int
    step: StepT
    settings: SettingsT
    is_rough: bool = False


class Deferred(Mark):
    """Stands among a frame's marks for one that is slow to make. It is drawn only when the frame is
    shown, and `draw` is told whether the frame is rough."""

    draw: Callable[[bool], Mark]


class View(Generic[SettingsT, StepT]):
    """`plane` is None on the command line, and where the stage cannot show the model. Marks that
    only name rows, such as rings, are drawn even then.

    The run's `trace` and its `last` step exist from the end of the run, before any step is told.
    """

    trace: Trace
    last: StepT
    notation = Notation()

    def __init__(self, problem: Problem, settings: SettingsT, plane: Plane | None) -> None:
        self.problem, self.settings, self.plane = problem, settings, plane

    # Running

    def steps(self) -> Steps:
        """Starts a fresh run. Every call gives the same steps."""
        raise NotImplementedError(f"{type(self).__name__} needs a method `steps`.")

    def watch(self, number: int, step: StepT) -> str | None:
        """Sees every step once, in order, to gather curves. Returns the name of an event, such as
        "mistake", if the player should be able to jump to the step."""
        return None

    @property
    def step_limit(self) -> int:
        return 200_000

    @property
    def frame_budget(self) -> int:
        """How many steps are kept and sent. The rest are replayed on demand."""
        return 6000 if len(self.problem.X) <= HAND_SIZED else 1200

    # Each step

    def tellers(self) -> Sequence[object]:
        """Returns the objects that have the `@tells` methods, for a view that splits them out."""
        return [self]

    def complete(self, frame: Frame, moment: Moment[SettingsT, StepT]) -> Frame:
        """Adds what every kind of step shows, such as the model's picture."""
        return frame

    def facts(self, step: StepT) -> Facts:
        """Returns the step's numbers. By default they are its fields that are single numbers."""
        return own_facts(step, self.problem)

    # The whole run

    @property
    def code(self) -> Sequence[Callable[..., Any]]:
        """The functions in the code panes. With none, they are those that yielded the steps."""
        return ()

    def listing(self) -> Listing:
        return listing_of(*self.code or dict.fromkeys(kept.code for kept in self.trace.kept))

    def outcome(self) -> str:
        """Says in one line how the run ended."""
        ending = "Finished" if self.trace.stop is Stop.CONVERGED else "Not converged"
        return f"{ending} after {count(self.trace.count, 'step')}."

    def notes(self) -> Iterable[Block]:
        """Returns what the user should know about the whole run."""
        return ()

    def panels(self) -> Iterable[Panel]:
        return ()

    def gauge(self) -> Gauge:
        """Returns the data's picture, for a page whose `Intake.picture` is "model"."""
        raise NotImplementedError(f"{type(self).__name__} needs a method `gauge`.")

    def profiles(self) -> Profiles | None:
        """Returns the model's picture, for where the stage cannot show every input."""
        return None

    def describe(self) -> dict[str, Any]:
        """Returns the final model, for the JSON. By default it is the last step's facts."""
        return {name: array.tolist() for name, array in exported(self.facts(self.last)).items()}

    def estimator(self) -> Estimator:
        """Returns the same run in scikit-learn, or raises NoScript."""
        raise NoScript()

    # Controls that depend on the run

    def resolved(self) -> Settings:
        """Returns the value in use for each setting that was left to "auto"."""
        return {}

    def extents(self) -> Mapping[str, Extent]:
        """Returns the useful extent of each slider that depends on the run."""
        return {}

    def entry_lists(self) -> Iterable[EntryList]:
        """Returns a field for each entry of the settings that are lists."""
        return ()

    # Few pages need the rest.

    def derived(self) -> Dataset | None:
        """Returns the new table that an offer to keep "derived" switches to."""
        return None

    def stage(self) -> Board | Chart | Sheet | None:
        """Returns a panel named "stage" to show in place of the data. A board or a chart takes each
        frame's marks."""
        return None

    def rival_marks(self, current: "View[Any, Any]") -> Sequence[Mark]:
        """Returns marks for the `current` run's stage, while this one is pinned beside it."""
        return ()

    def upright(self) -> tuple[str, Range] | None:
        """With one input, returns the name and range of a vertical axis for the view's curves."""
        return None

    def colour_names(self) -> Mapping[int, str]:
        """Returns what the points' colours stand for, in a figure's legend."""
        return dict(zip(self.problem.colours, self.problem.classes, strict=True))

    @property
    def posed_step(self) -> int:
        """The first step that shows all that the problem gives."""
        return 0


AnyView = View[Any, Any]
