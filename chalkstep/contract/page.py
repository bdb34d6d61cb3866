"""What a page is: its name and texts, its settings, and the data that it takes."""

import tomllib
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from importlib.resources import files
from random import Random
from typing import ClassVar, Literal, NamedTuple

from chalkstep.algorithms.core.settings import Setting
from chalkstep.inputs.dataset import Dataset
from chalkstep.inputs.lesson_file import Lesson, read_lesson
from chalkstep.preparing.plane import Plane
from chalkstep.preparing.problem import Plan, Problem
from chalkstep.settings.controls import SHARED_CONTROLS, Control
from chalkstep.settings.shared import Settings, Task
from chalkstep.vocabulary.blocks import Patch

from .view import View

# What a table may hold that some pages cannot learn from.
Speciality = Literal["amounts", "free text", "words"]
# The parts of the course, as the home page groups them.
Unit = Literal["learning", "judging", "deeper"]


class Term(NamedTuple):
    name: str
    meaning: str
    link: str
    other_names: Sequence[str]


class Page:
    """Each page's folder has one subclass, in page.py. The catalogue holds its only instance."""

    name: ClassVar[str]
    unit: ClassVar[Unit] = "deeper"
    order: ClassVar[int]
    title: ClassVar[str]
    short_title: ClassVar[str]
    teaches: ClassVar[str]
    # The opening scene's data, and data for a new exercise: link queries.
    example: ClassVar[str]
    exercise: ClassVar[str] = "data=blobs&size=6&noise=0.3&grid=1"
    # Choices that do not carry over to an exercise, as `exercise_after` makes them itself.
    exercise_decides: ClassVar[Sequence[str]] = ()
    # Makes the view that tells one run. It may raise a Refusal.
    view: Callable[[Problem, Settings, Plane | None], View]
    why_no_script: ClassVar[str] = "scikit-learn has no model that matches these settings."

    declared: ClassVar[Sequence[Setting]]
    controls: ClassVar[Mapping[str, Control]]
    # The settings that hold rows out for a test, take a case as text, and can demand a task.
    held_out: ClassVar[str] = "test"
    text_case: ClassVar[str | None] = None
    task_settings: ClassVar[Sequence[str]] = ("task",)

    # A page without data has an empty problem, and leaves the user's dataset alone.
    uses_data: ClassVar[bool] = True
    # No task means that the algorithm learns without a target.
    tasks: ClassVar[Sequence[Task]] = ("classification",)
    takes_words: ClassVar[bool] = False
    needs_two_classes: ClassVar[bool] = True
    most_inputs: ClassVar[int] = 2000
    # The label of the offer that leads here from a page that refuses such data.
    invitations: ClassVar[Mapping[Speciality, str]] = {}
    # A page that judges its models itself is not followed by a count of the points that are wrong.
    judges_itself: ClassVar[bool] = False

    equal_axes: ClassVar[bool] = True
    # With more inputs than axes, the stage shows the table if the page `tabulates`, and else a
    # projection. Only a page that `sees_past_the_plane` is given that to draw on.
    tabulates: ClassVar[bool] = False
    sees_past_the_plane: ClassVar[bool] = False
    opens_samples_on_a_plane: ClassVar[bool] = True

    @cached_property
    def idea(self) -> str:
        """As Markdown."""
        return self._text_of("idea.md")

    @cached_property
    def lesson(self) -> Lesson | None:
        text = self._text_of("lesson.txt")
        return read_lesson(text) if text else None

    @cached_property
    def terms(self) -> list[Term]:
        entries = tomllib.loads(self._text_of("terms.toml"))
        return [Term(name, said, link, others) for name, (said, link, *others) in entries.items()]

    @cached_property
    def presets(self) -> Mapping[str, str]:
        """Demonstrations, as link queries by name."""
        return {name: query for name, (_, query) in self._presets.items()}

    @cached_property
    def to_notice(self) -> Mapping[str, str]:
        """A line for each preset."""
        return {name: line for name, (line, _) in self._presets.items()}

    @cached_property
    def legends(self) -> Mapping[str, dict[str, str]]:
        """For each figure, what its marks mean, under keys such as "Contour.margin"."""
        return tomllib.loads(self._text_of("legends.toml"))

    @cached_property
    def _presets(self) -> Mapping[str, Sequence[str]]:
        return tomllib.loads(self._text_of("presets.toml"))

    def _text_of(self, name: str) -> str:
        """A file of the page's folder, or nothing if it has none."""
        path = files(f"chalkstep.views.{self.name}") / name
        return path.read_text(encoding="utf-8") if path.is_file() else ""

    def control(self, name: str) -> Control:
        return self.controls.get(name) or SHARED_CONTROLS[name]

    def exercise_after(self, settings: Settings, random: Random) -> str:
        """The query of a new exercise, where a new seed alone would not make one. If the data's
        target is an amount, the `task` is spelt out."""
        return self.exercise

    def exercise_settings(self, data: Dataset, settings: Settings) -> Settings:
        """What `exercise_after` is given, so that it can set the same kind of data."""
        return settings

    def defaults(self, data: Dataset) -> Settings:
        """Defaults that depend on the dataset."""
        return {}

    def from_format_1(self, settings: Settings) -> Settings:
        """Changes to the page's own settings, so that a link of format 1 gives the same run."""
        return {}

    def from_format_2(self, data: Dataset, settings: Settings) -> Settings:
        """The same for a link of format 1 or 2, where one of the page's defaults has changed."""
        return {}

    def task(self, settings: Settings) -> Task | None:
        """The task that the settings demand, or None to let the target decide."""
        task: Task | None = settings.get("task")
        return task

    def check(self, problem: Problem, settings: Settings) -> None:
        """Raises a Refusal where the page can say better than the core why its task is wrong."""

    def features(self, data: Dataset) -> tuple[str, ...]:
        """The columns to learn from."""
        return data.features

    def reads_as_messages(self, data: Dataset, settings: Settings) -> bool:
        return False

    def retargeted(self, data: Dataset, settings: Settings) -> Dataset:
        """Returns the data with another target, where the settings rule out the guessed one."""
        return data

    def sole_feature(self, data: Dataset, settings: Settings) -> Patch:
        """If a setting picks the only column in use, that setting with the column's name."""
        return {}

    def named_columns(self, data: Dataset, settings: Settings) -> dict[str, list[str]]:
        """Returns the columns that the run reads because a setting names them, by setting."""
        return {}

    def fits_features(self, settings: Settings) -> bool:
        """Whether the run reads the features, and not only the columns that are named."""
        return True

    def scope(self, data: Dataset, settings: Settings) -> str | None:
        """A value of `columns`, or "table" for every feature with the table on the stage."""
        scope: str | None = settings["columns"]
        return scope

    def refitting(self, columns: str) -> Patch:
        """The patch that makes this value of `columns` take effect."""
        return {"columns": columns}

    def adjusted(self, plan: Plan, settings: Settings) -> Plan:
        """The plan, with what the page's own settings say about reading the data."""
        return plan
