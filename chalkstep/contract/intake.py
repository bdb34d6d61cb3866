"""How a page takes a table. By default it sorts rows of numbers into classes."""

from collections.abc import Mapping, Sequence
from typing import ClassVar, Generic, Literal

from chalkstep.inputs.dataset import Dataset
from chalkstep.preparing.problem import Plan, Problem
from chalkstep.settings.shared import Picture, Task
from chalkstep.settings.typed import Settings
from chalkstep.vocabulary.blocks import Offer, Patch

from .learner import SettingsT

# What a table may hold that some pages cannot learn from.
Speciality = Literal["amounts", "free text", "words"]


class Intake(Generic[SettingsT]):
    """A page subclasses this only to say how it differs."""

    # No task means that the algorithm learns without a target.
    tasks: ClassVar[Sequence[Task]] = ("classification",)
    needs_two_classes: ClassVar[bool] = True
    most_inputs: ClassVar[int] = 2000
    # The label of the offer that leads here from a page that refuses such data.
    invitations: ClassVar[Mapping[Speciality, str]] = {}
    # What to offer where a table has no feature.
    without_features: ClassVar[Sequence[Offer]] = ()
    # A page that judges its models itself is not followed by a count of the wrong points.
    judges_itself: ClassVar[bool] = False

    # Whether two columns have one scale on the stage, and whether two principal components do.
    equal_axes: ClassVar[bool] = True
    equal_components: ClassVar[bool] = True
    # What the stage shows by default where the inputs outnumber its axes: the "model", by its
    # view's gauge; the first two principal "components"; or two of the "columns".
    picture: ClassVar[Picture] = "columns"
    # In place of two of many columns, the stage shows the table if the page `tabulates`.
    tabulates: ClassVar[bool] = False
    # A view is given a plane that leaves inputs out only if the page `sees_past_the_plane`,
    # which means that its marks are right in any number of dimensions.
    sees_past_the_plane: ClassVar[bool] = False
    opens_samples_on_a_plane: ClassVar[bool] = True

    # These name the settings that hold rows out for a test, that take a case as text, and that
    # can demand a task.
    held_out: ClassVar[str] = "test"
    text_case: ClassVar[str | None] = None
    task_settings: ClassVar[Sequence[str]] = ("task",)

    # The defaults that differ where the features are pixels, or messages. They are undone when
    # other data comes.
    for_images: ClassVar[Settings] = {}
    for_messages: ClassVar[Settings] = {}

    def __init__(self, data: Dataset, settings: SettingsT) -> None:
        self.data, self.settings = data, settings

    def defaults(self) -> Settings:
        """Returns the defaults that depend on the dataset."""
        return {}

    def keeps_words(self) -> bool:
        """Says whether a column of words stays one input, of codes, and is not one-hot encoded."""
        return False

    def reads_data(self) -> bool:
        """A page may also take problems that have no table, such as a function to minimise."""
        return True

    def suited(self) -> Settings:
        """Returns the defaults for this kind of data, such as pixels. They are undone when the kind
        changes, so they must depend on the data alone."""
        if self.data.image:
            return self.for_images
        return self.for_messages if self.for_messages and self.reads_as_messages() else {}

    def misfits(self) -> Sequence[str]:
        """Names the settings whose values cannot serve this data. If they are left over from other
        data, they return to their defaults. If the user asks for them, the run may refuse."""
        return ()

    def implied(self, given: Settings) -> Settings:
        """Returns the settings that a link means without naming them, when it gives these."""
        return {}

    def following(self, changes: Settings) -> Patch:
        """Returns what else should change when the user makes these changes on the page. A notice
        says so. Links are not affected."""
        return {}

    def task(self) -> Task | None:
        """Returns the task that the settings demand, or None to let the target decide."""
        task: Task | None = getattr(self.settings, "task", None)
        return task

    def features(self) -> tuple[str, ...]:
        """Returns the columns to learn from."""
        return self.data.features

    def scope(self) -> str | None:
        """Says which features are fitted: a value of the setting `columns`, or "table" to fit them
        all and show the table in place of a plane."""
        scope: str | None = getattr(self.settings, "columns", None)
        return scope

    @staticmethod
    def refitting(columns: str) -> Patch:
        """Returns the settings to change to fit "all" the columns, or those of the "plane"."""
        return {"columns": columns}

    def adjusted(self, plan: Plan) -> Plan:
        """Returns the plan, with what the page's own settings say about reading the data."""
        return plan

    def check(self, problem: Problem) -> None:
        """Raises a Refusal where the page can explain an unsuitable task better than usual."""

    # The rest are for pages that read messages, or whose settings name columns.

    def reads_as_messages(self) -> bool:
        return False

    def retargeted(self) -> Dataset:
        """Returns the data with another target, where the settings rule out the guessed one."""
        return self.data

    def named_columns(self) -> dict[str, list[str]]:
        """Returns the columns that the run reads because a setting names them, by setting."""
        return {}

    def sole_feature(self) -> Patch:
        """If a setting picks the only column in use, returns it with that column's name."""
        return {}

    def fits_features(self) -> bool:
        """Says whether the run reads the features, and not only the columns that are named."""
        return True

    def for_an_exercise(self) -> Settings:
        """Returns any settings that a new exercise needs, to set the same kind of data."""
        return {}


class Unsupervised(Intake[SettingsT]):
    """Learns without a target, in any number of dimensions."""

    tasks: ClassVar[Sequence[Task]] = ()
    needs_two_classes = False
    sees_past_the_plane = True
    picture = "components"
