"""How the page takes a table."""

from collections.abc import Sequence
from typing import ClassVar

from chalkstep.contract import Intake
from chalkstep.inputs.dataset import Dataset
from chalkstep.models.bayes.settings import FOR_IMAGES
from chalkstep.models.knn.metrics import UNSCALED_METRICS, can_measure, check_metric, matrix_columns
from chalkstep.models.messages import message_column
from chalkstep.preparing.problem import Problem
from chalkstep.preparing.refusal import Refusal
from chalkstep.preparing.scaling import usual_scaling
from chalkstep.settings import Settings
from chalkstep.vocabulary.blocks import Offer, Patch

from .columns.judged import judged_column, rival_column
from .columns.messages import BAYES
from .columns.true_classes import with_true_classes
from .fitting.sizes import AUGMENTATIONS
from .settings import EvaluationSettings


class EvaluationIntake(Intake[EvaluationSettings]):
    tasks = ("classification", "regression")
    judges_itself = True
    sees_past_the_plane = True
    opens_samples_on_a_plane = False
    held_out = "holdout"
    text_case = "message"
    for_images: ClassVar = {**FOR_IMAGES, "scale": "none", "max_depth": 10, "units": 12}

    def keeps_words(self) -> bool:
        return True

    def defaults(self) -> Settings:
        return BAYES if self.reads_as_messages() else usual_scaling(self.data)

    def misfits(self) -> Sequence[str]:
        return [] if can_measure(self.data, self.settings.metric) else ["metric"]

    def implied(self, given: Settings) -> Settings:
        return {"question": "comparison"} if given.get("given_rival") else {}

    def features(self) -> tuple[str, ...]:
        if self.settings.knn_metric == "given":
            return matrix_columns(self.data)
        return (column,) if (column := message_column(self.data)) else self.data.features

    def scope(self) -> str | None:
        data, settings = self.data, self.settings
        if self.reads_as_messages() or settings.is_given or settings.knn_metric in UNSCALED_METRICS:
            return "table"
        has_words = any(data[name].words is not None for name in data.features)
        return "table" if has_words and settings.columns != "plane" else settings.columns

    def check(self, problem: Problem) -> None:
        settings = self.settings
        if len(problem.points) and problem.names:
            check_metric(problem, settings.knn_metric)
        is_augmented = settings.question == "complexity" and settings.vary in AUGMENTATIONS
        if is_augmented and settings.knn_metric in UNSCALED_METRICS:
            offer = Offer("Vary the model's setting", {"vary": "setting"})
            raise Refusal("This distance cannot measure points that have been moved.", offer)

    def reads_as_messages(self) -> bool:
        return bool(message_column(self.data))

    def retargeted(self) -> Dataset:
        return with_true_classes(self.data, self.settings)

    def named_columns(self) -> dict[str, list[str]]:
        column = judged_column(self.data, self.settings)
        named = {"given" if self.settings.is_given else "rater": column}
        named["given_rival"] = rival_column(self.data, self.settings)
        return {setting: [one.name] for setting, one in named.items() if one}

    def sole_feature(self) -> Patch:
        column = judged_column(self.data, self.settings)
        return {"given": column.name} if column else {}

    def fits_features(self) -> bool:
        return not self.settings.is_given
