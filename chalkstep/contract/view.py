"""How one run is told: its steps, a frame for each, and what is said of the whole."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from chalkstep.algorithms.core.recorder import Trace
from chalkstep.algorithms.core.settings import settings_of
from chalkstep.algorithms.core.steps import Step, Steps
from chalkstep.preparing.plane import HAND_SIZED, Plane
from chalkstep.preparing.problem import Problem
from chalkstep.settings.entries import EntryList
from chalkstep.settings.shared import Settings
from chalkstep.settings.sliders import Extent
from chalkstep.vocabulary.blocks import Block
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.panels import Board, Panel, Range, Sheet

from .numbers import Numbers, numbers_of, with_model


class View(ABC):
    """abilities.py has what a view may do besides. `last` is the last step, once there is one."""

    last: Any

    def __init__(self, problem: Problem, settings: Settings, plane: Plane | None) -> None:
        """`plane` is None on the command line, and where the stage cannot show the model.
        Marks that only name rows, such as rings, are drawn even then."""
        self.problem, self.settings, self.plane = problem, settings, plane

    def arguments(self, function: Callable[..., Any]) -> dict[str, Any]:
        """The settings that `function` declares."""
        return {setting.name: self.settings[setting.name] for setting in settings_of(function)}

    @property
    @abstractmethod
    def code(self) -> Sequence[Callable[..., Any]]:
        """The functions whose pseudocode is shown."""

    @abstractmethod
    def steps(self) -> Steps:
        """A fresh run. Every call gives the same steps."""

    @property
    def step_limit(self) -> int:
        return 200_000

    @property
    def frame_budget(self) -> int:
        """How many steps are sent whole; the rest are replayed on demand."""
        return 6000 if len(self.problem.X) <= HAND_SIZED else 1200

    def watch(self, number: int, step: Step[Any]) -> str | None:
        """Sees every step once, in order, to gather curves. Names its event, if any."""
        return None

    def finish(self, trace: Trace) -> None:
        """Called when the run is over, before anything below is asked for."""
        self.trace, self.last = trace, trace.last

    @abstractmethod
    def frame(self, number: int, step: Step[Any]) -> Frame: ...

    def numbers(self, step: Step[Any]) -> Numbers:
        """The step for programs to read: in the data's terms, and counted as its sentence is."""
        has_table = len(self.problem.rows) > 0
        return numbers_of(step, self.problem.number) if has_table else with_model(step)

    def sketch(self, number: int, step: Step[Any]) -> Frame:
        """For a hand that is still moving: the same numbers, perhaps with rougher shading and
        nothing for the panels."""
        return self.frame(number, step)

    def decorate(self, frame: Frame, step: Step[Any], settings: Settings) -> Frame:
        """Adds what depends on settings that do not refit, which `self.settings` leaves out."""
        return frame

    @abstractmethod
    def outcome(self) -> str:
        """How the run ended, in one line."""

    def format_1_step(self) -> int:
        """Where a link of format 1 opens if it names no step."""
        return self.trace.count - 1

    def symbols(self) -> Mapping[str, str]:
        """What each symbol in the formulas stands for. `mathml.py` says how they are spelt."""
        return {}

    def respelt(self, line: str) -> str:
        """A line of pseudocode or a control's label, in the letters that the user has chosen."""
        return line

    def stage(self) -> Board | Sheet | None:
        """A panel named "stage" to show in place of the data. A board takes each frame's marks."""
        return None

    def upright(self) -> tuple[str, Range] | None:
        """With one input, the name and range of a vertical axis to draw curves against."""
        return None

    def colour_names(self) -> Mapping[int, str]:
        """What the points' colours stand for, in a figure's legend."""
        return dict(zip(self.problem.colours, self.problem.classes, strict=True))

    @property
    def posed_step(self) -> int:
        """The first step that shows all that the problem gives."""
        return 0

    def panels(self) -> Iterator[Panel]:
        return iter(())

    def notes(self) -> Iterator[Block]:
        """What the user should know about the whole run."""
        return iter(())

    def resolved(self) -> Mapping[str, Any]:
        """The value in use for each setting that was left to "auto"."""
        return {}

    def extents(self) -> Mapping[str, Extent]:
        """For each setting whose slider's useful extent depends on the run."""
        return {}

    def entry_lists(self) -> Iterator[EntryList]:
        """For the settings that are lists."""
        return iter(())
