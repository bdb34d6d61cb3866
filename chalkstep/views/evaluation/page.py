"""What the page is: its texts, its settings and the data that it takes."""

from chalkstep.contract.page import Page
from chalkstep.inputs.dataset import Dataset
from chalkstep.preparing.scaling import usual_scaling
from chalkstep.settings.typed import Settings
from chalkstep.vocabulary.blocks import Patch

from ..naive_bayes.zero_one import as_in_format_2
from .choosing import inquiry_for
from .controls import CONTROLS, DECLARED
from .exercise import DECIDED, new_exercise
from .given_column import column_named, is_given
from .messages import BAYES, message_column
from .threshold import EVEN
from .true_classes import with_true_classes


class EvaluationPage(Page):
    name = "evaluation"
    unit = "judging"
    order = 6
    title = "Evaluation"
    short_title = "Evaluation"
    teaches = "Is the model any good? Count its mistakes on rows that it has never seen."
    example = "data=moons&size=100&noise=0.6"
    exercise = "data=blobs&size=16&noise=1&grid=1&holdout=0.5&k=1"
    exercise_decides = DECIDED
    declared = DECLARED
    controls = CONTROLS
    tasks = ("classification", "regression")
    takes_words = True
    sees_past_the_plane = True
    opens_samples_on_a_plane = False
    held_out = "holdout"
    judges_itself = True
    why_no_script = (
        "scikit-learn has no model that matches these settings, or a tie could make it answer "
        "differently."
    )
    text_case = "message"
    view = staticmethod(inquiry_for)
    exercise_after = staticmethod(new_exercise)

    def defaults(self, data: Dataset) -> Settings:
        if message_column(data):
            return BAYES
        return usual_scaling(data)

    def features(self, data: Dataset) -> tuple[str, ...]:
        return (column,) if (column := message_column(data)) else data.features

    def reads_as_messages(self, data: Dataset, settings: Settings) -> bool:
        return bool(message_column(data))

    def retargeted(self, data: Dataset, settings: Settings) -> Dataset:
        return with_true_classes(data, settings)

    def sole_feature(self, data: Dataset, settings: Settings) -> Patch:
        if is_given(settings):
            return {"given": column_named(data, settings["given"]).name}
        if settings["question"] == "errors" and settings["rater"]:
            return {"given": column_named(data, f"@{settings['rater']}").name}
        return {}

    def named_columns(self, data: Dataset, settings: Settings) -> dict[str, list[str]]:
        if not (judged := list(self.sole_feature(data, settings).values())):
            return {}
        return {"given" if is_given(settings) else "rater": judged}

    def fits_features(self, settings: Settings) -> bool:
        return not is_given(settings)

    def scope(self, data: Dataset, settings: Settings) -> str | None:
        if message_column(data) or is_given(settings):
            return "table"
        has_words = any(data[name].words is not None for name in data.features)
        return "table" if has_words and settings["columns"] != "plane" else settings["columns"]

    def from_format_1(self, settings: Settings) -> Settings:
        """Counting the mistakes took no notice of the threshold or the losses."""
        return {"threshold": (), "losses": EVEN} if settings["question"] == "errors" else {}

    def from_format_2(self, data: Dataset, settings: Settings) -> Settings:
        return as_in_format_2(data)
